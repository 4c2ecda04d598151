"""The immutable, validated base of everything that a trajectory holds."""

from typing import Annotated, Any, Literal, TypeVar

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from ..limits import MAX_METRES

Metres = Annotated[float, Field(ge=-MAX_METRES, le=MAX_METRES)]
Point = tuple[Metres, Metres, Metres]
Degrees = Annotated[float, Field(ge=-1e6, le=1e6)]
Share = Annotated[float, Field(ge=0, le=1)]
Name = Annotated[str, Field(min_length=1, max_length=200)]
# flow passes through at speed, rest slows to a stop, linear keeps a straight line and an even pace.
Ease = Literal["flow", "rest", "linear"]

_Record = TypeVar("_Record", bound="Record")


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    def replace(self: _Record, **changes: Any) -> _Record:
        """A changed copy. Unlike `model_copy`, it is validated and carries no cached poses over."""
        return type(self)(**{name: getattr(self, name) for name in type(self).model_fields} | changes)


def first_fault(error: ValidationError) -> str:
    """As in "at shots/0/frames (Input should be ...)"."""
    fault = error.errors()[0]
    place = "/".join(map(str, fault["loc"])) or "the top level"
    return f"at {place:.80} ({fault['msg'].removeprefix('Value error, ')})"


def point(values: np.ndarray) -> tuple[float, float, float]:
    """Rounded to a micrometre, which keeps files short."""
    x, y, z = (round(float(value), 6) + 0.0 for value in values)
    return x, y, z
