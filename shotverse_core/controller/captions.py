"""A shot's camera as words, for what a model cannot be given as poses. They come from the poses, not the script."""

from collections.abc import Callable
from itertools import groupby

import numpy as np

from ..trajectory import Trajectory
from ..trajectory.geometry import GATE_MM, project
from ..trajectory.moves import PARTS, move_signs, swings, zoom_signs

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


def captions_with(trajectory: Trajectory, words: Callable[[Trajectory, int], str]) -> list[str]:
    return [f"{shot.caption} {words(trajectory, index)}" for index, shot in enumerate(trajectory.shots)]


def lens_words(trajectory: Trajectory, index: int) -> str:
    K = trajectory.cameras(index)[1]
    zooms, lens = [("zooms out", "zooms in")[sign > 0] for sign in swings(zoom_signs(K))], K[0, 0, 0] * GATE_MM
    return f"{lens / trajectory.size[0]:.0f}mm lens" + (f", the camera {', then '.join(zooms)}." if zooms else ".")


def camera_words(trajectory: Trajectory, index: int) -> str:
    return f"{move_words(trajectory, index)} {lens_words(trajectory, index)}"


def move_words(trajectory: Trajectory, index: int) -> str:
    """Size, angle and moves."""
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
    return f"{', '.join(framing).capitalize()}. The camera {moves}."


def _moves(c2w: np.ndarray) -> list[str]:
    signs = move_signs(c2w)
    for axis in ("truck", "pan"):
        signs[axis] *= signs["orbit"] == 0
    beats = [
        " and ".join(words[int(signs[a][i] > 0)] for a, words in _VERBS.items() if signs[a][i]) for i in range(PARTS)
    ]
    return [beat for beat, _ in groupby(filter(None, beats))]
