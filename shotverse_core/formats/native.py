"""ShotVerse's own JSON file, which holds a trajectory whole."""

import json
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from pydantic_core import from_json

from ..errors import ShotVerseError
from ..files import PathLike, read_text, replacing
from ..trajectory import Trajectory
from ..trajectory.record import first_fault

FORMAT, VERSION = "shotverse-trajectory", 1
_REMEDY = "restore it from a copy or plan it again"


def dumps(trajectory: Trajectory) -> str:
    # Defaults are written too: a later release may choose others.
    fields = trajectory.model_dump(exclude_none=True)
    return json.dumps({"format": FORMAT, "version": VERSION, **fields}, ensure_ascii=False) + "\n"


def loads(text: str, name: str = "The trajectory") -> Trajectory:
    try:
        fields = from_json(text)
    except ValueError as error:
        raise ShotVerseError(f"{name} is damaged or is not JSON ({error}); {_REMEDY}.") from None
    return from_fields(fields, name)


def from_fields(fields: Any, name: str) -> Trajectory:
    if not isinstance(fields, dict) or fields.pop("format", None) != FORMAT:
        raise ShotVerseError(f"{name} is not a ShotVerse trajectory; choose a file that ShotVerse saved.")
    version = fields.pop("version", None)
    if version != VERSION:
        raise ShotVerseError(
            f"{name} has format version {version!r:.20} and this release reads {VERSION}; update ShotVerse."
        )
    try:
        return Trajectory.model_validate(fields)
    except ValidationError as error:
        raise ShotVerseError(f"{name} is damaged {first_fault(error)}; {_REMEDY}.") from None


def save(trajectory: Trajectory, path: PathLike) -> None:
    with replacing(path) as partial:
        partial.write_text(dumps(trajectory), encoding="utf-8")


def load(path: PathLike) -> Trajectory:
    return loads(read_text(path), Path(path).name)
