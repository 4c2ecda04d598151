"""The `shotverse` command."""

import argparse
import re
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from .errors import ShotVerseError
from .files import read_text
from .formats import native
from .planner import plan_script
from .planner.builtin import DEFAULT_FPS, DEFAULT_SIZE
from .previz import PASSES, Picture, render
from .trajectory import Trajectory
from .video import write_video

_PLAN_OPTIONS = ("frames", "fps", "size", "seed")


def main(arguments: list[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    try:
        if options.output.resolve() == options.source.resolve():
            raise ShotVerseError(f"The output would overwrite {options.source.name}; choose another name.")
        options.run(options)
    except ShotVerseError as error:
        print(f"shotverse: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    print(f"Wrote {options.output}")
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="shotverse", description="Plan cameras from a script and preview them.")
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
        command.add_argument("--size", type=_size, metavar="WxH", help="default {}x{}".format(*DEFAULT_SIZE))
        command.add_argument("--seed", type=int, help="another seed gives another take; default 0")
    return parser


def _size(text: str) -> tuple[int, int]:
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


def _require_suffix(path: Path, suffix: str) -> None:
    if path.suffix.lower() != suffix:
        raise ShotVerseError(f"This command writes a {suffix} file, not {path.name}; end the name in {suffix}.")


def _planned(text: str, options: argparse.Namespace) -> Trajectory:
    fps = DEFAULT_FPS if options.fps is None else options.fps
    trajectory, report = plan_script(
        text, frames=options.frames, fps=fps, size=options.size or DEFAULT_SIZE, seed=options.seed or 0
    )
    # A console in a legacy code page cannot show every script.
    encoding = sys.stdout.encoding
    print(report.encode(encoding, "replace").decode(encoding))
    return trajectory


def _with_progress(pictures: Iterator[Picture], total: int) -> Iterator[np.ndarray]:
    for number, picture in enumerate(pictures, 1):
        if sys.stderr.isatty():
            print(f"\rDrawing frame {number} of {total}", end="\n" * (number == total), file=sys.stderr)
        yield picture.pixels


if __name__ == "__main__":
    sys.exit(main())
