"""Wan's frame grid: its first latent frame holds one frame and each later one holds four."""

from collections.abc import Sequence
from itertools import accumulate

STRIDE = 4


def covering(frames: int) -> int:
    """The least 4n+1 that is `frames` or more."""
    return frames + (1 - frames) % STRIDE


def snap_lengths(lengths: Sequence[float]) -> list[int]:
    """Shot lengths whose cuts and total fall on 4n+1, each cut as near as it can be to where it was.

    Ties go to even, as in HoloCine.
    """
    steps = [0]
    for end in accumulate(lengths):
        steps.append(max(round((end - 1) / STRIDE), steps[-1] + 1))
    # Very short shots push later cuts on; take that back from longer shots, so that the total holds.
    steps[-1] = max(round((sum(lengths) - 1) / STRIDE), len(lengths))
    for i in range(len(steps) - 2, 0, -1):
        steps[i] = min(steps[i], steps[i + 1] - 1)
    return [STRIDE * (steps[i + 1] - steps[i]) + (i == 0) for i in range(len(lengths))]
