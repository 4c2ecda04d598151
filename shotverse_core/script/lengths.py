"""How many frames each shot gets."""

from ..errors import ShotVerseError
from ..limits import MAX_FRAMES
from ..trajectory.grid import STRIDE, snap_lengths
from .draft import DraftShot

DEFAULT_SECONDS = 3.0
LONE_SHOT_SECONDS = 5.0  # one pass of a Wan model


def shot_lengths(
    shots: tuple[DraftShot, ...], fps: float, frames: int | None, total_seconds: float | None
) -> list[int]:
    """`frames` scales the whole script; `total_seconds` is shared among the shots that state no length."""
    stated = [shot.frames if shot.seconds is None else shot.seconds * fps for shot in shots]
    for number, length in enumerate(stated, 1):
        if length is not None and length <= 0:
            raise ShotVerseError(f"Shot {number} has no length; give it more than 0 seconds.")
    known, open_shots = sum(length or 0 for length in stated), stated.count(None)
    share = fps * (LONE_SHOT_SECONDS if len(shots) == 1 else DEFAULT_SECONDS)
    total = frames or (total_seconds and total_seconds * fps)
    if open_shots and total and total > known:
        share = (total - known) / open_shots
    elif open_shots and total_seconds and not frames:
        raise ShotVerseError(
            f"The timed shots use all of the script's {total_seconds:g} s, leaving none for the others; "
            "lengthen the total or time every shot."
        )
    lengths = [float(length or share) for length in stated]
    wanted = frames or sum(lengths)
    if wanted > MAX_FRAMES - STRIDE:
        raise ShotVerseError(
            f"The plan would last {wanted:,.0f} frames, past the limit of {MAX_FRAMES:,}; shorten it or split it."
        )
    if frames and frames < STRIDE * len(shots) + 1:
        raise ShotVerseError(
            f"{frames} frames are too few for {len(shots)} shots; ask for at least {STRIDE * len(shots) + 1}."
        )
    return snap_lengths([length * wanted / sum(lengths) for length in lengths])
