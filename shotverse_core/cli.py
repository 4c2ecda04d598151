"""The `shotverse` command."""

import argparse
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import get_args

import cv2
import numpy as np

from . import calibration, formats
from .calibration.footage import from_file
from .calibration.job import EYE_HEIGHT
from .errors import ShotVerseError
from .evaluation import check_render, plot_paths
from .files import read_text, replacing
from .formats import native
from .formats.options import RotationOrder, Up
from .planner import load_planner, plan_script
from .planner.brief import Planner
from .previz import PASSES, Picture, render
from .trajectory import Trajectory
from .trajectory.value import DEFAULT_FPS, DEFAULT_SIZE
from .video import write_video

_PLAN_OPTIONS = ("frames", "fps", "size", "seed", "cameras", "planner")


def main(arguments: list[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    try:
        for name in ("source", "clip", "cameras", "onto"):
            given = getattr(options, name, None)
            if given and options.output and options.output.resolve() == given.resolve():
                raise ShotVerseError(f"The output would overwrite {given.name}; choose another name.")
        status = options.run(options)
    except ShotVerseError as error:
        print(f"shotverse: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    if options.output:
        _show(f"Wrote {options.output}")
    return status or 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="shotverse", description="Plan, preview and recover cameras.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    plan = commands.add_parser("plan", help="turn a script into a trajectory file")
    plan.add_argument("source", type=Path, metavar="SCRIPT", help="a UTF-8 text file")
    plan.set_defaults(run=_plan)
    previz = commands.add_parser("previz", help="draw a script or a trajectory as an MP4")
    previz.add_argument("source", type=Path, metavar="SCRIPT|T.json")
    previz.add_argument("--pass", dest="pass_name", choices=PASSES, default="shaded")
    previz.add_argument("--shot", type=int, help="draw only this shot, counting from 1")
    previz.set_defaults(run=_previz)
    for command in (plan, previz):
        command.add_argument("-o", "--output", type=Path, required=True)
        command.add_argument("--frames", type=int, help="stretch the script to this length")
        command.add_argument("--fps", type=float, help=f"default {DEFAULT_FPS:g}")
        command.add_argument("--size", type=read_size, metavar="WxH", help="default {}x{}".format(*DEFAULT_SIZE))
        command.add_argument("--seed", type=int, help="another seed gives another take; default 0")
        command.add_argument("--cameras", type=Path, metavar="FILE", help="stage the script in front of these")
        command.add_argument("--planner", type=Path, metavar="WEIGHTS", help="take the cameras from a learned planner")
        command.add_argument("--backbone", metavar="FOLDER", help="its language model; default: the one it names")
    calibrate = commands.add_parser("calibrate", help="recover a clip's cuts and cameras")
    calibrate.add_argument("clip", type=Path, metavar="CLIP")
    calibrate.add_argument("-o", "--output", type=Path, required=True, metavar="T.json")
    calibrate.add_argument("--cuts", default="", help='the first frame of each new shot, such as "40,96", or "none"')
    calibrate.add_argument("--up", choices=["scene", "first camera"], default="scene")
    calibrate.add_argument("--camera-height", type=float, default=EYE_HEIGHT, help="metres; sets the world's size")
    calibrate.add_argument("--pi3", type=Path, metavar="WEIGHTS", help="reconstruct with Pi3, if it is installed")
    calibrate.set_defaults(run=_calibrate)
    check = commands.add_parser("check", help="say whether a video followed its plan; the status is 1 if not")
    check.add_argument("source", type=Path, metavar="T.json")
    check.add_argument("clip", type=Path, metavar="CLIP")
    check.add_argument("-o", "--output", type=Path, metavar="PATHS.png", help="plot the planned and recovered paths")
    check.set_defaults(run=_check)
    for command in (calibrate, check):
        command.add_argument("--sam2", action="store_true", help="mask what moves with SAM 2, which is downloaded")
    _add_convert(commands.add_parser("convert", help="turn a camera file or a cut list into another format"))
    return parser


def _add_convert(convert: argparse.ArgumentParser) -> None:
    convert.add_argument("source", type=Path, metavar="IN", help="recognised by its content")
    convert.add_argument("output", type=Path, metavar="OUT", help="its ending tells the format")
    convert.add_argument("--format", choices=formats.FORMATS, help="of OUT, where its ending does not tell")
    convert.add_argument("--onto", type=Path, metavar="T.json", help="keep this plan's stage and captions")
    convert.add_argument("--camera", help="which, if IN has several")
    convert.add_argument("--fps", type=float, help="IN's rate if it states none; else the rate to convert to")
    convert.add_argument("--size", type=read_size, metavar="WxH", help="likewise for the picture's size")
    convert.add_argument("--lens", type=float, help="millimetres, in place of IN's; 35 if it has none")
    convert.add_argument("--up", choices=get_args(Up), help="IN's up axis, written like --up=-y")
    convert.add_argument("--rotation-order", choices=get_args(RotationOrder), default="ZXY", help="of a .chan")
    convert.set_defaults(run=_convert)


def read_size(text: str) -> tuple[int, int]:
    if match := re.fullmatch(r"(\d{1,6}) ?[x×] ?(\d{1,6})", text.lower()):
        return int(match[1]), int(match[2])
    raise argparse.ArgumentTypeError("give a width and height, such as 832x480")


def _plan(options: argparse.Namespace) -> None:
    _require_suffix(options.output, ".json")
    native.save(_planned(read_text(options.source), options), options.output)


def _previz(options: argparse.Namespace) -> None:
    _require_suffix(options.output, ".mp4")
    text = read_text(options.source)
    if native.FORMAT not in text:
        trajectory = _planned(text, options)
    elif given := [name for name in _PLAN_OPTIONS if getattr(options, name) is not None]:
        raise ShotVerseError(f"--{given[0]} applies to a script, and this is a finished plan; leave it out.")
    else:
        trajectory = native.loads(text, options.source.name)
    shot = None if options.shot is None else options.shot - 1
    pictures = render(trajectory, options.pass_name, shot)
    total = trajectory.frames if shot is None else trajectory.shots[shot].frames
    write_video(options.output, _with_progress(pictures, total), trajectory.fps)


def _convert(options: argparse.Namespace) -> None:
    given = formats.Options.of(**{name: getattr(options, name) for name in formats.Options.model_fields})
    trajectory, report = formats.read(options.source, given, options.onto and formats.load(options.onto))
    _show("\n".join([report, *formats.write(trajectory, options.output, options.format, given)]))


def _calibrate(options: argparse.Namespace) -> None:
    _require_suffix(options.output, ".json")
    footage, cuts = from_file(options.clip), calibration.read_cuts(options.cuts)
    maskers, network = calibration.optional_models(options.sam2, options.pi3)
    found = calibration.calibrate_footage(
        footage, cuts=cuts, maskers=maskers, network=network, up=options.up, camera_height=options.camera_height,
        progress=_show_progress,
    )  # fmt: skip
    _show(calibration.describe(calibration.require_solved(found)))
    native.save(found.trajectory, options.output)


def _check(options: argparse.Namespace) -> int:
    if options.output:
        _require_suffix(options.output, ".png")
    plan, footage = formats.load(options.source), from_file(options.clip)
    maskers, _ = calibration.optional_models(options.sam2, None)
    check = check_render(plan, footage, maskers=maskers, progress=_show_progress)
    _show(check.report)
    if options.output:
        with replacing(options.output) as partial:
            partial.write_bytes(cv2.imencode(".png", np.concatenate(plot_paths(check))[..., ::-1])[1].data)
    return int(not check.followed)


def _require_suffix(path: Path, suffix: str) -> None:
    if path.suffix.lower() != suffix:
        raise ShotVerseError(f"This command writes a {suffix} file, not {path.name}; end the name in {suffix}.")


def _planned(text: str, options: argparse.Namespace) -> Trajectory:
    fps = DEFAULT_FPS if options.fps is None else options.fps
    trajectory, report = plan_script(
        text, frames=options.frames, fps=fps, size=options.size or DEFAULT_SIZE, seed=options.seed or 0,
        cameras=options.cameras and formats.load(options.cameras), planner=_learned(options),
    )  # fmt: skip
    _show(report)
    return trajectory


def _learned(options: argparse.Namespace) -> Planner | None:
    if options.backbone and not options.planner:
        raise ShotVerseError("--backbone is the language model of a learned planner; give --planner too.")
    return options.planner and load_planner(options.planner, options.backbone)


def _show(text: str) -> None:
    _show_progress("", 0)
    # A console in a legacy code page cannot show every script.
    print(text.encode(sys.stdout.encoding, "replace").decode(sys.stdout.encoding))


def _show_progress(stage: str, share: float) -> None:
    if sys.stderr.isatty():
        print(f"{stage and f'{stage}, {share:.0%}':32}", end="\r", file=sys.stderr)


def _with_progress(pictures: Iterator[Picture], total: int) -> Iterator[np.ndarray]:
    for number, picture in enumerate(pictures, 1):
        _show_progress("Drawing", number / total)
        yield picture.pixels


if __name__ == "__main__":
    sys.exit(main())
