"""One shot: a length, and either a few keys or a pose a frame."""

import hashlib
from itertools import pairwise
from typing import Annotated, Literal

import numpy as np
from pydantic import Field, model_validator

from ..limits import MAX_FRAMES, MAX_LENS, MIN_LENS
from .geometry import lenses_of, to_quaternions
from .record import Degrees, Ease, Metres, Name, Point, Record, Share

Unit = Annotated[float, Field(ge=-1.001, le=1.001)]
Quaternion = tuple[Unit, Unit, Unit, Unit]  # x, y, z, w
Tracking = Literal["none", "aim", "carry"]
Focal = Annotated[float, Field(ge=1e-3, le=1e7)]


class Key(Record):
    """A camera at one moment, in world coordinates. It has an `aim` to look at or a `rotation`."""

    at: Share
    position: Point
    aim: Point | None = None
    rotation: Quaternion | None = None
    roll: Degrees = 0.0  # clockwise as the operator sees it
    lens: float = Field(default=35.0, ge=MIN_LENS, le=MAX_LENS)
    ease: Ease = "flow"

    @model_validator(mode="after")
    def _has_one_direction(self) -> "Key":
        if (self.aim is None) == (self.rotation is None):
            raise ValueError("a key needs either an aim or a rotation")
        if self.aim == self.position:
            raise ValueError("a key cannot aim at its own position")
        if self.rotation is not None:
            _check_unit([self.rotation])
        return self

    @property
    def sight(self) -> np.ndarray:
        """From the position to the aim, of a key that has one."""
        return np.array(self.aim) - self.position


class DensePath(Record):
    """A camera a frame, as footage or a file gives it. `lenses` are fx, fy, cx, cy in pixels."""

    positions: tuple[Point, ...]
    rotations: tuple[Quaternion, ...] = Field(min_length=1)
    lenses: tuple[tuple[Focal, Focal, Metres, Metres], ...]

    @classmethod
    def of(cls, c2w: np.ndarray, K: np.ndarray) -> "DensePath":
        """Rounded far below what shows, which keeps files short."""
        return cls(
            positions=c2w[:, :3, 3].round(6).tolist(),
            rotations=to_quaternions(c2w[:, :3, :3]).round(8).tolist(),
            lenses=lenses_of(K).round(6).tolist(),
        )

    @model_validator(mode="after")
    def _is_whole(self) -> "DensePath":
        if not len(self.positions) == len(self.rotations) == len(self.lenses):
            raise ValueError("a dense path needs as many positions as rotations and lenses")
        _check_unit(list(self.rotations))
        return self


class Shot(Record):
    """Between keys, `tracking` "aim" keeps the aim on `subject`, and "carry" moves the camera with it too."""

    id: Name
    frames: int = Field(ge=1, le=MAX_FRAMES)
    caption: str = ""
    direction: str = ""  # the camera in the script's exact form, when a script made it
    take: int = Field(default=1, ge=1)
    world: int = Field(default=0, ge=0)
    keys: tuple[Key, ...] = ()
    dense: DensePath | None = None
    subject: Name | None = None
    tracking: Tracking = "none"
    shake: float = Field(default=0.0, ge=0, le=10)  # 1 is an ordinary handheld camera
    confidence: Share | None = None  # of a camera from footage; 0 where it could not be solved

    @model_validator(mode="after")
    def _has_one_camera(self) -> "Shot":
        if bool(self.keys) == (self.dense is not None):
            raise ValueError("a shot needs either keys or a dense path")
        if self.dense and len(self.dense.positions) != self.frames:
            raise ValueError("a dense path needs one pose a frame")
        if any(later.at - key.at < 1e-9 for key, later in pairwise(self.keys)):
            raise ValueError("keys must be in order of time")
        if len({key.aim is None for key in self.keys}) > 1:
            raise ValueError("a shot's keys must all have an aim or all have a rotation")
        if self.tracking != "none" and not (self.subject and self.keys and self.keys[0].aim):
            raise ValueError("tracking needs a subject and keys with an aim")
        return self

    @property
    def times(self) -> np.ndarray:
        """`at` for each frame."""
        return np.linspace(0, 1, self.frames)

    def seed(self, base: int) -> int:
        """Independent of the shot's position, so that adding a shot changes no other."""
        return stable_seed(base, self.id, self.take)


def stable_seed(*parts: object) -> int:
    """The same 63-bit number for the same parts, in every process."""
    return int.from_bytes(hashlib.sha256(repr(parts).encode()).digest()[:8], "big") >> 1


def _check_unit(quaternions: list[Quaternion]) -> None:
    if not np.allclose(np.linalg.norm(quaternions, axis=1), 1, atol=1e-3):
        raise ValueError("a rotation must be a unit quaternion")
