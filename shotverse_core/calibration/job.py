"""What passes between a caller and the process that solves."""

from collections.abc import Callable
from typing import Literal, NamedTuple

import numpy as np
from pydantic import Field

from ..trajectory import Trajectory
from ..trajectory.record import Record

Kind = Literal["locked", "tripod", "zoom", "travelling", "unsolved"]
Up = Literal["scene", "first camera"]
EYE_HEIGHT = 1.6


class Job(Record):
    size: tuple[int, int]  # of the result
    fps: float
    cuts: tuple[int, ...] | None = None
    lenses: tuple[float, ...] = ()  # millimetres a frame, to be believed where the pictures do not tell
    up: Up = "scene"
    camera_height: float = Field(default=EYE_HEIGHT, gt=0, le=1e4)
    learned: bool = False


class Solve(Record):
    """How one shot was solved. `depths` are x and y as shares of the picture, and metres, in its frame `depths_at`."""

    kind: Kind
    notes: tuple[str, ...] = ()
    depths_at: int = 0
    depths: tuple[tuple[float, float, float], ...] = ()


class Solution(Record):
    trajectory: Trajectory
    solves: tuple[Solve, ...]


class Estimate(NamedTuple):
    """A network's answer for some pictures: poses in any one world, lenses in picture widths, and depth maps."""

    c2w: np.ndarray
    focals: np.ndarray
    depths: np.ndarray


Network = Callable[[np.ndarray], Estimate]  # from (n, height, width, 3) uint8 RGB
