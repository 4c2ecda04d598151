"""What a file may be unable to tell."""

from typing import Any, Literal

from pydantic import Field, ValidationError

from ..errors import ShotVerseError
from ..limits import MAX_FPS, MAX_LENS, MIN_FPS, MIN_LENS
from ..trajectory.record import Record, first_fault
from ..trajectory.value import Side

Up = Literal["+x", "-x", "+y", "-y", "+z", "-z"]
RotationOrder = Literal["ZXY", "XYZ", "XZY", "YXZ", "YZX", "ZYX"]


class Options(Record):
    """None leaves it to the file, and then to a default that the notes state."""

    fps: float | None = Field(default=None, ge=MIN_FPS, le=MAX_FPS)
    size: tuple[Side, Side] | None = None
    lens: float | None = Field(default=None, ge=MIN_LENS, le=MAX_LENS)
    camera: str | None = None
    up: Up | None = None
    rotation_order: RotationOrder = "ZXY"  # Nuke's; the first axis is turned about first

    @classmethod
    def of(cls, **given: Any) -> "Options":
        try:
            return cls(**given)
        except ValidationError as error:
            raise ShotVerseError(f"An option is wrong {first_fault(error)}; correct it.") from None
