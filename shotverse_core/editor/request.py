"""One request from the editor, and its answer."""

from collections.abc import Callable
from functools import cache
from typing import Any

from pydantic import ConfigDict, Field, ValidationError, validate_call

from ..errors import ShotVerseError
from ..limits import MAX_SHOTS
from ..trajectory.edits import read_edits, write_edits
from ..trajectory.record import Record, first_fault
from . import camera_operations, shot_operations, stage_operations
from .session import Session
from .snapshot import unpack_plan
from .view import describe, describe_cast

_MOST_CAST_FRAMES = 64
_OPERATIONS = {
    operation.__name__: operation
    for module in (camera_operations, shot_operations, stage_operations)
    for operation in module.OPERATIONS
}


class Request(Record):
    plan: str = ""
    edits: str = ""
    operation: str | None = None
    arguments: dict[str, Any] = Field(default_factory=dict)
    known: set[str] = Field(default_factory=set, max_length=4 * MAX_SHOTS)
    frame: int = Field(default=0, ge=0)
    cast_frames: int = Field(default=1, ge=1, le=_MOST_CAST_FRAMES)


def answer(body: bytes) -> dict[str, Any]:
    """The edits after the request's operation, the view of them, and the cast from `frame` on."""
    try:
        request = Request.model_validate_json(body)
        session = Session(unpack_plan(request.plan), read_edits(request.edits))
        if request.operation is not None:
            session = operate(session, request.operation, request.arguments)
    except ValidationError as error:
        raise ShotVerseError(f"That value does not fit {first_fault(error)}; enter another.") from None
    t = session.result
    frame = min(request.frame, t.frames - 1)
    index, start = max((i, start) for i, start in enumerate([0, *t.cuts]) if start <= frame)
    return {
        "edits": request.edits if request.operation is None else write_edits(session.edits),
        "view": describe(session, request.known),
        "cast": describe_cast(t, index, frame - start, request.cast_frames),
    }


def operate(session: Session, name: str, arguments: dict[str, Any]) -> Session:
    if name not in _OPERATIONS:
        raise ShotVerseError(f"The editor has no operation {name!r:.40}; reload the page.")
    return _checked(name)(session, **arguments)


@cache
def _checked(name: str) -> Callable[..., Session]:
    return validate_call(config=ConfigDict(allow_inf_nan=False))(_OPERATIONS[name])
