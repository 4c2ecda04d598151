"""A calibration in words, and cuts as an artist types them."""

import re
import unicodedata

import numpy as np

from ..errors import ShotVerseError
from ..trajectory.geometry import GATE_MM, degrees_between
from .api import Calibration

_KINDS = {"locked": "locked off", "tripod": "turns on the spot", "zoom": "zooms on the spot", "travelling": "travels"}
_TURN_THAT_TELLS_A_LENS = 2  # degrees


def read_cuts(text: str) -> list[int] | None:
    """Nothing leaves them to be found, and "none" says that there are none."""
    words = re.findall(r"[^\s,;、\[\]]+", unicodedata.normalize("NFKC", text).casefold())
    if words == ["none"]:
        return []
    if wrong := [word for word in words if not re.fullmatch(r"[0-9]{1,7}", word)]:
        raise ShotVerseError(f'cuts has {wrong[0]!r:.30}; list the first frame of each new shot, such as "40, 96".')
    return [int(word) for word in words] or None


def describe(calibration: Calibration) -> str:
    t, worlds = calibration.trajectory, calibration.trajectory.worlds
    count, (width, height) = len(set(worlds)), t.size
    lines = [
        f"{len(t.shots)} shot{'s' * (len(t.shots) > 1)}: {t.frames} frames at {t.fps:.4g} fps, {width}x{height}.",
        "All in one world."
        if count == 1
        else f"In {count} separate worlds: too little was seen in common to link them.",
        "Footage has no size of its own, so metres follow from the first camera's height.",
    ]
    with_depth = {cloud.world for cloud in t.stage.clouds}
    for i, (shot, solve, start) in enumerate(zip(t.shots, calibration.solves, [0, *t.cuts], strict=True)):
        heading = f"Shot {i + 1}, frames {start}-{start + shot.frames - 1}, world {shot.world + 1}"
        if solve.kind == "unsolved":
            lines.append(
                f"{heading}: NOT SOLVED, since too few points stayed on a still scene. A locked camera stands in."
            )
            continue
        c2w, K = t.cameras(i)
        turn, travel = degrees_between(c2w[0], c2w).max(), np.linalg.norm(np.ptp(c2w[:, :3, 3], axis=0))
        lens = " to ".join(dict.fromkeys(f"{focal * GATE_MM / width:.0f}" for focal in K[[0, -1], 0, 0]))
        guessed = turn < _TURN_THAT_TELLS_A_LENS and (worlds.count(shot.world) == 1 or shot.world not in with_depth)
        facts = [
            _KINDS[solve.kind]
            + f" {travel:.2g} m" * (solve.kind == "travelling")
            + f", turning {turn:.0f}°" * bool(turn >= 0.5),
            f"{lens} mm" + " (assumed: such a shot does not show its lens)" * bool(guessed),
            f"confidence {shot.confidence:.2f}",
            *solve.notes,
        ]
        lines.append(f"{heading}: {'; '.join(facts)}.")
    return "\n".join(lines)
