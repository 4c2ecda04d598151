"""A shot's camera as words, for what a model cannot be given as poses. They come from the poses, not the script."""

from itertools import groupby

import numpy as np

from ..trajectory import Trajectory
from ..trajectory.geometry import GATE_MM, UP, project

_PARTS = 6  # a shot is judged in this many parts, so that "left, then right" is seen
_LEAST_METRES, _LEAST_DEGREES, _LEAST_ZOOM, _LEAST_SHARE = 0.01, 3.0, 0.05, 0.22
_VERBS = {
    "orbit": ("orbits left", "orbits right"),
    "dolly": ("dollies out", "dollies in"),
    "truck": ("trucks left", "trucks right"),
    "pedestal": ("moves down", "moves up"),
    "pan": ("pans left", "pans right"),
    "tilt": ("tilts down", "tilts up"),
    "roll": ("rolls counterclockwise", "rolls clockwise"),
}
# The frame's height at the subject, in the subject's own heights, up to which each size holds.
_SIZES = (
    (0.14, "Extreme close-up"), (0.29, "Close-up"), (0.46, "Medium close-up"), (0.95, "Medium shot"),
    (1.8, "Full shot"), (np.inf, "Wide shot"),
)  # fmt: skip
_ANGLES = ((-65, "top-down"), (-20, "high angle"), (6, "eye level"), (np.inf, "low angle"))


def lens_words(trajectory: Trajectory, index: int) -> str:
    lenses = trajectory.cameras(index)[1][:, 0, 0] * GATE_MM / trajectory.size[0]
    steps = np.diff(np.log(lenses[np.linspace(0, len(lenses) - 1, _PARTS + 1).astype(int)]))
    signs = _signs(steps, _LEAST_ZOOM)
    zooms = [("zooms out", "zooms in")[sign > 0] for sign, _ in groupby(signs[signs != 0].tolist())]
    return f"{lenses[0]:.0f}mm lens" + (f", the camera {', then '.join(zooms)}." if zooms else ".")


def camera_words(trajectory: Trajectory, index: int) -> str:
    """Size, angle, moves and lens."""
    shot = trajectory.shots[index]
    steady = (
        trajectory.replace(shots=[other.replace(shake=0) for other in trajectory.shots]) if shot.shake else trajectory
    )
    c2w, K = steady.cameras(index)
    pitch = np.degrees(np.arcsin(np.clip(c2w[0, 1, 2], -1, 1)))
    framing = [next(words for most, words in _ANGLES if pitch <= most), *["handheld"] * bool(shot.shake)]
    motion = next((m for m in trajectory.motions(index) if m.subject.id == shot.subject), None)
    if motion and motion.subject.form == "person":
        depth = project(motion.joints(0)[2:3], c2w[0], K[0])[1][0]
        heights = min(trajectory.size) / K[0, 1, 1] * abs(depth) / motion.subject.size[1]
        framing.insert(0, next(words for most, words in _SIZES if heights <= most))
    moves = ", then ".join(_moves(c2w)) or "is static"
    return f"{', '.join(framing).capitalize()}. The camera {moves}. {lens_words(trajectory, index)}"


def _moves(c2w: np.ndarray) -> list[str]:
    if len(c2w) < 2:
        return []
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
    parts = {axis: np.array([part.sum() for part in np.array_split(values, _PARTS)]) for axis, values in series.items()}
    metres = max(
        _LEAST_METRES, _LEAST_SHARE * max(np.abs(parts[axis]).sum() for axis in ("dolly", "truck", "pedestal"))
    )
    signs = {
        a: _signs(values, _LEAST_DEGREES if a in ("pan", "tilt", "roll") else metres) for a, values in parts.items()
    }
    circling = signs["truck"] * signs["pan"] < 0
    signs["orbit"] = signs["truck"] * circling
    signs["truck"], signs["pan"] = signs["truck"] * ~circling, signs["pan"] * ~circling
    beats = [
        " and ".join(words[int(signs[a][i] > 0)] for a, words in _VERBS.items() if signs[a][i]) for i in range(_PARTS)
    ]
    return [beat for beat, _ in groupby(filter(None, beats))]


def _signs(parts: np.ndarray, least: float) -> np.ndarray:
    """Each part's direction, where the run of parts that go that way adds up to `least`."""
    signs = np.sign(parts) * (np.abs(parts) > 0.1 * np.abs(parts).max())
    runs = np.split(np.arange(len(parts)), np.flatnonzero(np.diff(signs)) + 1)
    return np.concatenate([signs[run] * (abs(parts[run].sum()) >= least) for run in runs])
