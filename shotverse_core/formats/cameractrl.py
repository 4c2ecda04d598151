"""CameraCtrl and RealEstate10K: microseconds, lens in shares of the picture, two spares, and 3x4 world-to-camera."""

import numpy as np

from ..limits import MAX_FPS, MIN_FPS
from ..trajectory import Trajectory
from ..trajectory.geometry import lenses_of, poses
from .exchange import Camera, Found, Remark, in_world
from .tables import lines, remark_line

COLUMNS = 19


def read(rows: np.ndarray) -> Found:
    w2c = rows[:, 7:].reshape(-1, 3, 4)
    aspect = float(np.median(rows[:, 2] / rows[:, 1]))  # pixels are square
    c2w = np.linalg.inv(poses(w2c[..., :3], w2c[..., 3]))
    camera = Camera(c2w, lenses=rows[:, 1:5] / [1, aspect, 1, aspect], aspect=aspect)
    # Every model takes a row for a frame, so the times give only the rate. Presets have none, or frame numbers.
    fps = round((len(rows) - 1) * 1e6 / max(rows[-1, 0] - rows[0, 0], 1), 3)
    return Found("CameraCtrl", [camera], "-y", False, fps if MIN_FPS <= fps <= MAX_FPS else None, usual_fps=16)


def to_rows(trajectory: Trajectory, scale: float = 1.0) -> np.ndarray:
    w2c = np.linalg.inv(in_world(trajectory, "-y"))[:, :3] * [1, 1, 1, scale]
    times = np.round(np.arange(trajectory.frames) * 1e6 / trajectory.fps)
    lenses = lenses_of(trajectory.K) / (trajectory.size * 2)
    return np.c_[times, lenses, np.zeros((len(times), 2)), w2c.reshape(-1, 12)]


def dumps(trajectory: Trajectory) -> str:
    """Loaders drop the first line, which in RealEstate10K is a URL."""
    return remark_line(Remark.on(trajectory, "-y")) + lines(to_rows(trajectory))
