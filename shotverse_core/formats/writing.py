"""Writing any format, and saying what it could not hold."""

import json
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import ShotVerseError
from ..files import PathLike, replacing
from ..trajectory import Trajectory
from . import cameractrl, chan, colmap, cut_lists, gltf_writer, native, nerfstudio, recammaster, tum, usd
from .exchange import REMARK_KEY, Remark, is_centred
from .options import Options, Up

_STAGE, _CUTS, _LENS, _SHIFT, _CAMERAS = "the stage", "the cuts", "the lens", "an off-centre lens", "the cameras"


class Format(NamedTuple):
    ending: str  # of its usual name
    lacks: tuple[str, ...]
    contents: Callable[[Trajectory, Path, Options], str | bytes | dict[Path, str]]


def _json(fields: Callable[[Trajectory], dict[str, Any]], up: Up) -> Callable[[Trajectory, Path, Options], str]:
    return lambda t, *_: json.dumps(fields(t) | {REMARK_KEY: Remark.on(t, up).model_dump()}) + "\n"


FORMATS = {
    "shotverse": Format(".json", (), lambda t, *_: native.dumps(t)),
    "glb": Format(".glb", (_SHIFT,), lambda t, *_: gltf_writer.dumps(t, binary=True)),
    "gltf": Format(".gltf", (_SHIFT,), lambda t, *_: gltf_writer.dumps(t, binary=False)),
    "usd": Format(".usd", (), lambda t, *_: usd.dumps(t, binary=True)),
    "usda": Format(".usda", (), lambda t, *_: usd.dumps(t, binary=False)),
    "chan": Format(".chan", (_STAGE, _CUTS, _SHIFT), lambda t, _, options: chan.dumps(t, options)),
    "otio": Format(".otio", (_STAGE, _CAMERAS), lambda t, *_: cut_lists.dumps_otio(t)),
    "edl": Format(".edl", (_STAGE, _CAMERAS), lambda t, *_: cut_lists.dumps_edl(t)),
    "colmap": Format("_images.txt", (_STAGE,), lambda t, path, _: colmap.files(t, path)),
    "cameractrl": Format(".txt", (_STAGE,), lambda t, *_: cameractrl.dumps(t)),
    "tum": Format(".tum", (_STAGE, _LENS), lambda t, *_: tum.dumps(t)),
    "recammaster": Format("_extrinsics.json", (_STAGE, _LENS), _json(recammaster.to_fields, "+y")),
    "nerfstudio-path": Format("_camera_path.json", (_STAGE, _SHIFT), _json(nerfstudio.path_fields, "+z")),
    "transforms": Format("_transforms.json", (_STAGE,), _json(nerfstudio.transforms_fields, "+z")),
}


def save(trajectory: Trajectory, path: PathLike, format: str | None = None, **options: Any) -> None:
    """The name tells the format, unless one is given; .json is always ours. `options` are `Options`' fields."""
    write(trajectory, Path(path), format, Options.of(**options))


def write(trajectory: Trajectory, path: Path, format_: str | None, options: Options) -> list[str]:
    """Notes on what the format leaves out."""
    name = format_ or _format_of(path)
    if name not in FORMATS:
        raise ShotVerseError(f"There is no format called {name!r:.40}; choose one of {', '.join(FORMATS)}.")
    contents = FORMATS[name].contents(trajectory, path, options)
    with ExitStack() as stack:
        for own, data in (contents if isinstance(contents, dict) else {path: contents}).items():
            stack.enter_context(replacing(own)).write_bytes(data.encode() if isinstance(data, str) else data)
    stage = trajectory.stage
    has = {_STAGE: stage.subjects or stage.props or stage.clouds, _CUTS: trajectory.cuts}
    lacks = [part for part in FORMATS[name].lacks if has.get(part, part != _SHIFT or not is_centred(trajectory))]
    notes = [f"This format does not hold {' or '.join(lacks)}."] * bool(lacks)
    notes += [f"The rotation order is {options.rotation_order}, at {trajectory.fps:g} fps."] * (name == "chan")
    return notes + (
        [f"Its timecodes are at {cut_lists.timecode_rate(trajectory.fps):.5g} fps."] if name == "edl" else []
    )


def _format_of(path: Path) -> str:
    if path.name.endswith("images.txt"):
        return "colmap"
    suffix = path.suffix.lower().replace(".usdc", ".usd")
    endings = {own.ending: name for name, own in FORMATS.items() if own.ending.startswith(".")}
    if suffix not in endings:
        raise ShotVerseError(f"{path.name} names no format; end it in one of {', '.join(endings)}.")
    return endings[suffix]
