"""Which way a camera moves on each axis, read from its poses."""

from itertools import groupby

import numpy as np

from .geometry import UP

PARTS = 6  # a shot is judged in this many parts, so that "left, then right" is seen
_LEAST_METRES, _LEAST_DEGREES, _LEAST_ZOOM, _LEAST_SHARE = 0.01, 3.0, 0.05, 0.22


def zoom_signs(K: np.ndarray) -> np.ndarray:
    """For each part: 1 in, -1 out, or 0."""
    return _signs(np.diff(np.log(K[np.linspace(0, len(K) - 1, PARTS + 1).astype(int), 0, 0])), _LEAST_ZOOM)


def swings(signs: np.ndarray) -> list[int]:
    """The directions that the parts take, in order."""
    return [int(sign) for sign, _ in groupby(signs[signs != 0].tolist())]


def move_signs(c2w: np.ndarray) -> dict[str, np.ndarray]:
    """By axis and part: 1 in, right, up or clockwise; -1 the other way; or 0. An orbit is a truck and a pan too."""
    rotations, steps = c2w[:-1, :3, :3], np.diff(c2w[:, :3, 3], axis=0)
    change = c2w[1:, :3, :3] @ rotations.transpose(0, 2, 1)
    # For the small turn of one frame, the skew part of the rotation is its axis times its angle.
    turns = np.degrees(change[:, [2, 0, 1], [1, 2, 0]] - change[:, [1, 2, 0], [2, 0, 1]]) / 2
    right, forward = rotations[:, :, 0], rotations[:, :, 2]
    pan = -turns @ UP
    # A tilted camera may travel along its lens or along the floor; the reading with less in it is the one meant.
    level = (steps * np.cross(UP, right)).sum(1), steps @ UP
    own = (steps * forward).sum(1), -(steps * rotations[:, :, 1]).sum(1)
    dolly, pedestal = min(level, own, key=lambda reading: float(np.abs(reading).sum()))
    series = {
        "dolly": dolly, "truck": (steps * right).sum(1), "pedestal": pedestal,
        "pan": pan, "tilt": (turns * right).sum(1), "roll": ((turns + np.outer(pan, UP)) * forward).sum(1),
    }  # fmt: skip
    parts = {axis: np.array([part.sum() for part in np.array_split(values, PARTS)]) for axis, values in series.items()}
    metres = max(
        _LEAST_METRES, _LEAST_SHARE * max(np.abs(parts[axis]).sum() for axis in ("dolly", "truck", "pedestal"))
    )
    signs = {
        a: _signs(values, _LEAST_DEGREES if a in ("pan", "tilt", "roll") else metres) for a, values in parts.items()
    }
    return signs | {"orbit": signs["truck"] * (signs["truck"] * signs["pan"] < 0)}


def _signs(parts: np.ndarray, least: float) -> np.ndarray:
    """Each part's direction, where the run of parts that go that way adds up to `least`."""
    signs = np.sign(parts) * (np.abs(parts) > 0.1 * np.abs(parts).max())
    runs = np.split(np.arange(len(parts)), np.flatnonzero(np.diff(signs)) + 1)
    return np.concatenate([signs[run] * (abs(parts[run].sum()) >= least) for run in runs])
