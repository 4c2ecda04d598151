"""TUM: seconds, position, and a quaternion with w last, camera-to-world. It has no lens."""

import re

import numpy as np

from ..trajectory import Trajectory
from ..trajectory.geometry import from_quaternions, poses, short_way, to_quaternions
from .exchange import Camera, Found, Remark, in_world
from .tables import lines, remark_line


def fits(rows: np.ndarray) -> bool:
    """A .chan has eight columns too, but its last is a field of view in degrees."""
    return rows.shape[1] == 8 and bool(np.median(np.abs(np.linalg.norm(rows[:, 4:], axis=1) - 1)) < 0.01)


def read(rows: np.ndarray, heading: str) -> Found:
    if re.search(r"q\w{0,4}w\b.{0,12}q\w{0,4}x\b", heading.lower()):
        raise ValueError("its header puts the quaternion's w first, and TUM has it last")
    if np.abs(np.linalg.norm(rows[:, 4:], axis=1) - 1).max() > 0.01:
        raise ValueError("a quaternion is not of unit length")
    # Some solvers write frame numbers where the seconds should be.
    counts_frames = bool(np.all(rows[:, 0] % 1 == 0))
    camera = Camera(poses(from_quaternions(rows[:, 4:]), rows[:, 1:4]), times=rows[:, 0])
    return Found("TUM", [camera], "+z", up_is_sure=False, counts_frames=counts_frames)


def dumps(trajectory: Trajectory) -> str:
    c2w = in_world(trajectory, "+z")
    rows = np.c_[np.arange(len(c2w)) / trajectory.fps, c2w[:, :3, 3], short_way(to_quaternions(c2w[:, :3, :3]))]
    return remark_line(Remark.on(trajectory, "+z")) + "# timestamp tx ty tz qx qy qz qw\n" + lines(rows)
