"""What a reader finds in another tool's file, and the conventions that several formats share."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol, TypeVar

import numpy as np

from ..errors import ShotVerseError
from ..trajectory import Trajectory
from ..trajectory.geometry import about_axis, lenses_of, poses
from ..trajectory.record import Record
from ..trajectory.value import Side
from .options import Up

REMARK_KEY = "shotverse"
FLIP_Y_Z = np.diag([1.0, -1, -1, 1])  # on the right of a pose, it goes between OpenGL's camera axes and OpenCV's
_TURNS: dict[Up, tuple[int, float]] = {
    "+y": (0, 0), "-y": (0, 180), "+z": (0, -90), "-z": (0, 90), "+x": (2, 90), "-x": (2, -90),
}  # fmt: skip
TO_Y_UP = {up: poses(about_axis(*turn).round(), np.zeros(3)) for up, turn in _TURNS.items()}
_SHOT_NAME = re.compile(r"Shot\d+_f(\d{1,6})_(\d{1,6})_(\d{1,3}(?:p\d+)?)fps_(\d{2,4})x(\d{2,4})")


class _HasName(Protocol):
    @property
    def name(self) -> str: ...


_Named = TypeVar("_Named", bound=_HasName)


class Remark(Record):
    """What we note in a file whose format has no place for it. Other programs skip it."""

    fps: float
    size: tuple[Side, Side]
    cuts: tuple[int, ...]
    up: Up

    @classmethod
    def on(cls, trajectory: Trajectory, up: Up) -> "Remark":
        return cls(fps=trajectory.fps, size=trajectory.size, cuts=tuple(trajectory.cuts), up=up)


@dataclass
class Camera:
    """Poses are in OpenCV's camera axes and the file's own world. `lenses` are fx, fy, cx, cy in picture widths."""

    c2w: np.ndarray
    name: str = ""
    times: np.ndarray | None = None  # seconds, or frames if `Found.counts_frames`
    lenses: np.ndarray | None = None
    aspect: float | None = None
    size: tuple[int, int] | None = None


@dataclass
class Found:
    format: str
    cameras: list[Camera]
    up: Up
    up_is_sure: bool = True  # else it is only the format's custom, and there is no floor either
    fps: float | None = None
    usual_fps: float = 24.0
    counts_frames: bool = False
    remark: Remark | None = None
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class ShotName:
    """A camera's name holds its shot's place in the edit, since that alone survives every 3D program."""

    first: int
    last: int
    fps: float
    size: tuple[int, int]

    @classmethod
    def within(cls, name: str) -> "ShotName | None":
        if not (match := _SHOT_NAME.search(name)):
            return None
        return cls(int(match[1]), int(match[2]), float(match[3].replace("p", ".")), (int(match[4]), int(match[5])))


def shot_names(trajectory: Trajectory) -> list[str]:
    rate, (width, height) = f"{trajectory.fps:.8g}".replace(".", "p"), trajectory.size
    return [
        f"Shot{number:02}_f{first}_{first + shot.frames - 1}_{rate}fps_{width}x{height}"
        for number, (first, shot) in enumerate(zip([0, *trajectory.cuts], trajectory.shots, strict=True), 1)
    ]


def in_world(trajectory: Trajectory, up: Up) -> np.ndarray:
    """Every pose, in a world with that up."""
    return TO_Y_UP[up].T @ trajectory.c2w


def centred_lenses(focals: np.ndarray, aspect: float) -> np.ndarray:
    return np.stack(np.broadcast_arrays(focals, focals, 0.5, 0.5 / aspect), axis=-1)


def lenses_from_fov(vertical_radians: np.ndarray, aspect: float) -> np.ndarray:
    if not np.all((vertical_radians > 0) & (vertical_radians < np.pi)):
        raise ValueError("a field of view is not between 0 and 180 degrees")
    return centred_lenses(0.5 / aspect / np.tan(vertical_radians / 2), aspect)


def vertical_fov(trajectory: Trajectory) -> np.ndarray:
    """Radians, a frame."""
    return 2 * np.arctan(trajectory.size[1] / 2 / trajectory.K[:, 1, 1])


def is_centred(trajectory: Trajectory) -> bool:
    """Whether a field of view alone describes every lens."""
    fx, fy, cx, cy = lenses_of(trajectory.K).T
    return bool(np.allclose(fx, fy, rtol=1e-4) and np.abs(np.c_[cx, cy] - np.divide(trajectory.size, 2)).max() < 0.05)


def chosen(cameras: Sequence[_Named], name: str | None) -> _Named:
    """By its name or the last part of that. A file with just one camera needs none."""
    matches = [camera for camera in cameras if not name or name in (camera.name, camera.name.rpartition("/")[2])]
    if len(matches) == 1:
        return matches[0]
    names = ", ".join(camera.name[:60] for camera in cameras[:12] if camera.name)
    if not names:
        raise ShotVerseError("The file's camera has no name; leave camera empty.")
    raise ShotVerseError(f"Which camera is meant? Set camera to one of {names}{', …' * (len(cameras) > 12)}.")
