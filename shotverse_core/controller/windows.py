"""A long shot as overlapping windows that a model can render one at a time."""

import math
from typing import NamedTuple

import numpy as np

from ..trajectory.grid import STRIDE, covering


class Window(NamedTuple):
    """`length` is 4n+1. The first `overlap` frames repeat the window before; `fresh` frames after them are kept."""

    start: int
    length: int
    overlap: int
    fresh: int

    def of(self, per_frame: np.ndarray) -> np.ndarray:
        """This window's rows of a shot's array. Past the shot's end, the last row is held."""
        return per_frame[np.minimum(np.arange(self.start, self.start + self.length), len(per_frame) - 1)]


def split_into_windows(frames: int, longest: int, overlap: int) -> list[Window]:
    """As few as will do, of nearly equal length. `longest` and `overlap` are 4n+1."""
    steps = max(covering(frames) - overlap, 0) // STRIDE
    count = max(math.ceil(steps / ((longest - overlap) // STRIDE)), 1)
    windows, start = [], 0
    for i in range(count):
        length = min(overlap + STRIDE * (steps // count + (i < steps % count)), covering(frames))
        shared = overlap if i else 0
        windows.append(Window(start, length, shared, min(length, frames - start) - shared))
        start += length - overlap
    return windows
