"""What a workflow stores of an artist's edits. A field that is None leaves the plan's value."""

from typing import Literal

from pydantic import Field, ValidationError, model_validator

from ...errors import ShotVerseError
from ...limits import MAX_EDITOR_BYTES, MAX_FRAMES, MAX_SHOTS, MAX_SUBJECTS
from ..record import Degrees, Metres, Name, Point, Record, Share, first_fault
from ..shot import Key, Tracking
from ..stage import Extent, Subject, Waypoint

VERSION = 1
Anchor = tuple[Metres, Metres, Metres, Extent]  # a subject's position and height


class Camera(Record):
    """`anchors` are where the subject was at each key when the keys were set, so that they can follow it since.

    On a dense path, `fitted` are the keys before any edit; the path keeps its difference from them.
    """

    keys: tuple[Key, ...] = Field(min_length=1)
    subject: Name | None = None
    tracking: Tracking = "none"
    anchors: tuple[Anchor, ...] = ()
    fitted: tuple[Key, ...] = ()

    @model_validator(mode="after")
    def _is_whole(self) -> "Camera":
        if len(self.anchors) not in (0, len(self.keys)) or any(key.aim is None for key in self.keys):
            raise ValueError("each key needs an aim, and an anchor if any has one")
        return self


class ShotEdit(Record):
    """An `added` shot is the artist's own. It takes its action, and any dense path, from `span` of `source`."""

    label: str = ""  # the shot's caption when it was edited, to show should the shot be gone
    added: bool = False
    source: Name | None = None
    span: tuple[Share, Share] = (0.0, 1.0)
    removed: bool = False
    frames: int | None = Field(default=None, ge=1, le=MAX_FRAMES)
    caption: str | None = None
    take: int | None = Field(default=None, ge=1)
    shake: float | None = Field(default=None, ge=0, le=10)
    camera: Camera | None = None
    paths: dict[Name, tuple[Waypoint, ...]] = Field(default_factory=dict)  # by subject, before its offset and turn

    @model_validator(mode="after")
    def _is_whole(self) -> "ShotEdit":
        if self.span[0] >= self.span[1] or not all(self.paths.values()):
            raise ValueError("a span or a path is empty")
        return self


class SubjectEdit(Record):
    added: Subject | None = None
    removed: bool = False
    offset: Point = (0.0, 0.0, 0.0)
    turn: Degrees = 0.0
    size: tuple[Extent, Extent, Extent] | None = None


class Edits(Record):
    version: Literal[1] = 1
    caption: str | None = None
    fps: float | None = None
    size: tuple[int, int] | None = None
    order: tuple[Name, ...] = Field(default=(), max_length=4 * MAX_SHOTS)
    shots: dict[Name, ShotEdit] = Field(default_factory=dict, max_length=4 * MAX_SHOTS)
    subjects: dict[Name, SubjectEdit] = Field(default_factory=dict, max_length=4 * MAX_SUBJECTS)


def write_edits(edits: Edits) -> str:
    """Compact: defaults are left out, so they are part of the format and change only with its version."""
    text = edits.model_dump_json(exclude_defaults=True)
    return "" if text == "{}" else f'{{"version":{VERSION},{text[1:]}'


def read_edits(text: str) -> Edits:
    if len(text) > MAX_EDITOR_BYTES:
        raise ShotVerseError(f"The edits are over {MAX_EDITOR_BYTES >> 20} MB; split the scene between two editors.")
    try:
        return Edits.model_validate_json(text.strip() or "{}")
    except ValidationError as error:
        if any(fault["loc"] == ("version",) for fault in error.errors()):
            raise ShotVerseError("The edits were made by a newer release; update ShotVerse.") from None
        raise damaged_edits(error) from None


def damaged_edits(error: ValidationError) -> ShotVerseError:
    return ShotVerseError(f"The edits are damaged {first_fault(error)}; open an earlier save or start over.")
