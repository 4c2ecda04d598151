"""Recognising a file by its content, and reading it."""

import struct
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import ValidationError
from pydantic_core import from_json

from ..errors import ShotVerseError
from ..files import PathLike, decoded, read_bytes
from ..trajectory import Trajectory, conform
from ..trajectory.record import first_fault
from . import cameractrl, chan, colmap, cut_lists, gltf_reader, native, nerfstudio, recammaster, tum, usd
from .assembly import assemble, from_cut_list
from .cut_lists import CutList
from .exchange import REMARK_KEY, Found, Remark
from .isolation import Loaded, read_in_child
from .merging import onto_plan
from .options import Options
from .tables import Table

# What picking fields out of a stranger's file raises when one is missing or of another kind.
_MALFORMED = (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, StopIteration, struct.error)


def load(path: PathLike, *, onto: Trajectory | None = None, **options: Any) -> Trajectory:
    """Of any format. `onto` keeps that plan's stage and captions; `options` are the fields of `Options`."""
    return read(path, Options.of(**options), onto)[0]


def read(path: PathLike, options: Options, onto: Trajectory | None = None) -> tuple[Trajectory, str]:
    """The trajectory, and a report of what was read and what was assumed."""
    loaded = read_file(Path(path) / "images.txt" if Path(path).is_dir() else Path(path), options)
    trajectory = loaded.trajectory if onto is None else onto_plan(loaded.trajectory, onto, loaded.cuts_only)
    return trajectory, "\n".join([f"Read as {loaded.format}: {trajectory.summary}.", *loaded.notes])


def read_file(path: Path, options: Options, in_child: bool = False) -> Loaded:
    try:
        with np.errstate(all="ignore"):  # whatever is not a number is refused when the trajectory is built
            found = _recognised(path, options, in_child)
            if isinstance(found, Loaded):
                return found
            if isinstance(found, CutList):
                trajectory, kind = from_cut_list(found, options), f"{found.format}, the cuts alone"
                return Loaded(
                    trajectory=trajectory, format=kind, notes=(*found.notes, *_unused(options)), cuts_only=True
                )
            trajectory, notes = assemble(found, options)
            return Loaded(trajectory=trajectory, format=found.format, notes=tuple(notes))
    except ValidationError as error:
        raise ShotVerseError(
            f"{path.name} gives a value out of range {first_fault(error)}; check the export."
        ) from None
    except ShotVerseError:
        raise
    except _MALFORMED as error:
        raise ShotVerseError(f"{path.name} cannot be read: {_cause(error):.200}; mend it or export it again.") from None


def _cause(error: Exception) -> str:
    if isinstance(error, KeyError):
        return f"it lacks {error}"
    words = " ".join(str(error).split())
    return words if isinstance(error, ValueError) else f"a value is missing, or is not of the right kind ({words})"


def _recognised(path: Path, options: Options, in_child: bool) -> Loaded | Found | CutList:
    data = read_bytes(path)
    if data.startswith(gltf_reader.MAGIC):
        return gltf_reader.read_binary(data, path, options)
    if data.startswith(usd.BINARY_MAGIC):
        return usd.read(path, options) if in_child else read_in_child(path, options)
    if data.startswith((b"PK", b"Kaydara", b"Ogawa")) or path.suffix == ".bin":
        raise ShotVerseError(
            f"{path.name} is an archive or a binary format that is not read; export glTF, USD or text."
        )
    text = decoded(data, path.name).strip()
    if text.startswith(usd.TEXT_MAGIC):
        return usd.read(text, options) if in_child else read_in_child(path, options)
    if text.startswith(("{", "[")):
        return _from_json(text, path, options, in_child)
    if cut_lists.is_edl(text):
        return cut_lists.read_edl(text, options)
    return _from_table(Table.of(text), path, options)


def _from_json(text: str, path: Path, options: Options, in_child: bool) -> Loaded | Found | CutList:
    try:
        fields = from_json(text)
    except ValueError as error:
        raise ShotVerseError(f"{path.name} is damaged or is not JSON ({error}); restore it from a copy.") from None
    fields = fields if isinstance(fields, dict) else {}
    if fields.get("format") == native.FORMAT:
        plan = conform(native.from_fields(fields, path.name), fps=options.fps, size=options.size)
        return Loaded(trajectory=plan, format="a ShotVerse plan", notes=_unused(options))
    if "OTIO_SCHEMA" in fields:
        return cut_lists.read_otio(fields, options) if in_child else read_in_child(path, options)
    if "asset" in fields:
        return gltf_reader.read(fields, path, options)
    if "camera_path" in fields:
        found = nerfstudio.read_path(fields)
    elif isinstance(fields.get("frames"), list):
        found = nerfstudio.read_transforms(fields)
    elif recammaster.fits(fields):
        found = recammaster.read(fields)
    else:
        raise ShotVerseError(f"{path.name} is not a ShotVerse trajectory and holds no cameras; choose a camera file.")
    found.remark = Remark.model_validate(fields[REMARK_KEY]) if REMARK_KEY in fields else None
    return found


def _unused(options: Options) -> tuple[str, ...]:
    given = [name for name in ("camera", "lens", "up") if getattr(options, name)]
    return (f"It has no use for {' or '.join(given)}.",) * bool(given)


def _from_table(table: Table, path: Path, options: Options) -> Found:
    if "{" in table.heading and table.remark is None and '":' in table.heading:
        raise ValueError("its JSON has a comment or other text before it")
    if not table.rows:
        raise ShotVerseError(f"{path.name} holds no cameras in a known format; choose a camera file.")
    if colmap.holds_cameras(table) or colmap.holds_images(table):
        return colmap.read(path, table)
    rows = table.numbers()
    if rows.shape[1] == cameractrl.COLUMNS:
        found = cameractrl.read(rows)
    elif tum.fits(rows):
        found = tum.read(rows, table.heading)
    elif chan.fits(rows):
        found = chan.read(rows, options)
    else:
        raise ValueError(
            f"its rows of {rows.shape[1]} numbers are no CameraCtrl (19), TUM (8) or .chan (7 or 8) camera"
        )
    found.remark = table.remark
    return found
