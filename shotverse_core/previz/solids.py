"""Convex solids, the only thing that the rasteriser draws."""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np


class Kind(IntEnum):
    """Unit shapes that fill -1..1 on each axis, upright along y."""

    BOX = 0
    BALL = 1
    CYLINDER = 2
    PYRAMID = 3


class Solids(NamedTuple):
    """A row a solid: the unit shape `kinds`, stretched and turned by `axes`, then moved to `centres`."""

    kinds: np.ndarray
    axes: np.ndarray
    centres: np.ndarray
    materials: np.ndarray

    def moved(self, matrix: np.ndarray, offset: np.ndarray) -> "Solids":
        return Solids(self.kinds, matrix @ self.axes, self.centres @ matrix.T + offset, self.materials)

    def chosen(self, rows: np.ndarray) -> "Solids":
        return Solids(*(column[rows] for column in self))


NOTHING = Solids(np.zeros(0, int), np.zeros((0, 3, 3)), np.zeros((0, 3)), np.zeros(0, int))


def joined(parts: Sequence[Solids]) -> Solids:
    return Solids(*map(np.concatenate, zip(NOTHING, *parts, strict=True)))
