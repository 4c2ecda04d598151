"""A trajectory at another frame rate, size or frame grid."""

from itertools import accumulate

import numpy as np

from .geometry import short_way, unit
from .grid import snap_lengths
from .shot import DensePath
from .spline import interpolate
from .value import Trajectory


def conform(
    trajectory: Trajectory, *, fps: float | None = None, size: tuple[int, int] | None = None, on_grid: bool = False
) -> Trajectory:
    """Keeps the duration and the horizontal field of view. `on_grid` moves the cuts to 4n+1."""
    fps, size = fps or trajectory.fps, size or trajectory.size
    if (fps, size) == (trajectory.fps, trajectory.size) and not on_grid:
        return trajectory
    exact = [shot.frames * fps / trajectory.fps for shot in trajectory.shots]
    ends = [0, *(round(end) for end in accumulate(exact))]
    lengths = snap_lengths(exact) if on_grid else np.maximum(np.diff(ends), 1).tolist()
    shots = [
        shot.replace(frames=frames, dense=shot.dense and _resized(resample(shot.dense, frames), trajectory.size, size))
        for shot, frames in zip(trajectory.shots, lengths, strict=True)
    ]
    return trajectory.replace(fps=fps, size=size, shots=shots)


def resample(path: DensePath, frames: int, span: tuple[float, float] = (0, 1)) -> DensePath:
    """`frames` evenly spread over that part of the path."""
    count = len(path.positions)
    if frames == count and span == (0, 1):
        return path

    def resampled(values: np.ndarray) -> np.ndarray:
        return interpolate(np.linspace(0, 1, count), values, ["linear"] * count, np.linspace(*span, frames))

    return DensePath(
        positions=resampled(np.array(path.positions)).tolist(),
        rotations=unit(resampled(short_way(np.array(path.rotations)))).tolist(),
        lenses=resampled(np.array(path.lenses)).tolist(),
    )


def _resized(path: DensePath, old: tuple[int, int], new: tuple[int, int]) -> DensePath:
    if old == new:
        return path
    scale = new[0] / old[0]
    lenses = np.array(path.lenses) * scale
    lenses[:, 3] += (new[1] - old[1] * scale) / 2
    return path.replace(lenses=lenses.tolist())
