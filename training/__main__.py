"""The training commands: python -m training COMMAND, or torchrun -m training train RECIPE."""

import argparse
import os
import sys
from collections import Counter
from importlib import import_module
from pathlib import Path

from shotverse_core import ShotVerseError, load_planner
from shotverse_core.cli import read_size
from shotverse_core.trajectory.value import DEFAULT_SIZE

from .data.dataset import SCENE_FRAMES, TEST_SHARE, Index


def main(arguments: list[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    try:
        options.run(options)
    except ShotVerseError as error:
        print(f"shotverse: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m training", description="Make the learned stages' weights.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    curate = commands.add_parser("curate", help="turn a folder of footage into a dataset")
    curate.add_argument("footage", type=Path, help="each subfolder, or else each file, is one source")
    curate.add_argument("--captioner", metavar="MODEL", help="a vision-language model, for clips with no NAME.txt")
    curate.add_argument("--sam2", action="store_true", help="mask what moves with SAM 2, which is downloaded")
    curate.set_defaults(run=_curate)
    synthesise = commands.add_parser("synthesise", help="make a dataset with the built-in planner and previz")
    synthesise.add_argument("--count", type=int, default=1100)
    synthesise.add_argument("--seed", type=int, default=0)
    synthesise.add_argument("--no-video", action="store_true", help="for the Planner alone; lengths then vary")
    synthesise.set_defaults(run=_synthesise)
    for command in (curate, synthesise):
        command.add_argument("dataset", type=Path)
        command.add_argument("--frames", type=int, default=SCENE_FRAMES, help="of a scene at 16 fps; 4n+1")
        command.add_argument("--size", type=read_size, default=DEFAULT_SIZE, metavar="WxH")
        command.add_argument("--test-share", type=float, default=TEST_SHARE, help="of the sources")
    train = commands.add_parser("train", help="train the Controller or the Planner, or resume")
    train.add_argument("recipe", type=Path, help="a YAML file; see training/configs")
    train.add_argument("overrides", nargs="*", metavar="KEY=VALUE", help="such as loop.steps=200")
    train.set_defaults(run=_train)
    _add_evaluate(commands.add_parser("evaluate", help="measure the three tracks on a dataset's test split"))
    demo = commands.add_parser("demo", help="show on a CPU that a trainer learns")
    demo.add_argument("name", choices=["controller", "planner"])
    demo.add_argument("folder", type=Path)
    demo.add_argument("--scale", type=float, default=1.0, help="multiplies the data and the steps")
    demo.set_defaults(run=_demo)
    for command in (curate, synthesise, demo):
        command.add_argument("--workers", type=int, default=os.cpu_count() or 1)
    return parser


def _add_evaluate(evaluate: argparse.ArgumentParser) -> None:
    evaluate.add_argument("dataset", type=Path)
    evaluate.add_argument("output", type=Path, help="a folder for evaluation.json and the videos")
    source = evaluate.add_mutually_exclusive_group()
    source.add_argument("--controller", nargs="+", metavar="RECIPE", help="as given to train, with any overrides")
    source.add_argument("--videos", type=Path, metavar="FOLDER", help="ID.mp4 for each test triplet, from any model")
    evaluate.add_argument("--planner", type=Path, metavar="WEIGHTS", help="default: the built-in planner")
    evaluate.add_argument("--steps", type=int, default=50)
    evaluate.add_argument("--cfg", type=float, default=5.0)
    evaluate.add_argument("--dino", default="facebook/dinov2-small", metavar="MODEL", help="for coordinate alignment")
    evaluate.add_argument("--clip", metavar="MODEL", help="CLIP or SigLIP, for text consistency")
    evaluate.add_argument("--aesthetic", type=Path, metavar="HEAD", help="LAION's predictor as safetensors")
    evaluate.add_argument("--fvd", metavar="MODEL", help="VideoMAE or a like model")
    evaluate.add_argument("--rater", metavar="MODEL", help="a vision-language model, for the four questions")
    evaluate.set_defaults(run=_evaluate)


# Each command imports its own libraries, which take seconds to load.
def _curate(options: argparse.Namespace) -> None:
    from .data.curation import Curation, curate

    settings = Curation(options.frames, options.size, options.test_share, options.captioner, options.sam2)
    _report(curate(options.footage, options.dataset, settings, options.workers), options.dataset)


def _synthesise(options: argparse.Namespace) -> None:
    from .data.synthetic import Synthesis, synthesise

    frames = None if options.no_video else options.frames
    settings = Synthesis(frames, options.size, not options.no_video, options.seed)
    _report(synthesise(options.dataset, options.count, settings, options.test_share, options.workers), options.dataset)


def _report(index: Index, dataset: Path) -> None:
    for name, reason in index.skipped.items():
        print(f"Skipped {name}: {reason}")
    if not index.triplets:
        raise ShotVerseError("No triplet could be made; use clips with several shots of one place, or lower --frames.")
    splits = Counter(entry.split for entry in index.triplets)
    print(f"{dataset} has {splits['train']} triplets to train on and {splits['test']} to test on.")


def _train(options: argparse.Namespace) -> None:
    from .config import read_config
    from .engine.ranks import joined

    config = read_config(options.recipe, options.overrides)
    with joined() as ranks:
        paths = import_module(f".{config.kind}.task", __package__).train_recipe(config, ranks)
        if ranks.leads:
            print(f"Wrote {', '.join(map(str, paths))}. The nodes load from ComfyUI/models/shotverse.")


def _evaluate(options: argparse.Namespace) -> None:
    from .config import PlannerConfig, read_config
    from .evaluation.tracks import Evaluation, evaluate
    from .evaluation.videos import Models

    controller = read_config(Path(options.controller[0]), options.controller[1:]) if options.controller else None
    if isinstance(controller, PlannerConfig):
        raise ShotVerseError("--controller was given the Planner's recipe; give the planner's file to --planner.")
    models = Models(options.dino, options.clip, options.aesthetic, options.fvd, options.rater)
    planner = options.planner and load_planner(options.planner)
    settings = Evaluation(planner, controller, options.videos, models, options.steps, options.cfg)
    print(evaluate(options.dataset, options.output, settings))


def _demo(options: argparse.Namespace) -> None:
    print(import_module(f".demos.{options.name}", __package__).run(options.folder, options.scale, options.workers))


if __name__ == "__main__":
    sys.exit(main())
