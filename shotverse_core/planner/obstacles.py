"""Upright boxes that cameras and travellers must stay out of, and that can hide a subject."""

from dataclasses import dataclass

import numpy as np

from ..trajectory import Prop
from ..trajectory.geometry import about_axis
from .body import Body


@dataclass(frozen=True)
class Boxes:
    """A row a box. Points are (moments, 3) and results are (boxes, moments)."""

    positions: np.ndarray  # (boxes, moments or 1, 3)
    rotations: np.ndarray
    low: np.ndarray
    high: np.ndarray

    @classmethod
    def of(cls, bodies: list[Body], props: list[Prop], trunks: bool = False) -> "Boxes":
        """With `trunks`, people are only head and torso: their limbs hide next to nothing."""
        bounds = [body.bounds(trunks) for body in bodies]
        bounds += [(np.multiply(prop.size, (-0.5, 0, -0.5)), np.multiply(prop.size, (0.5, 1, 0.5))) for prop in props]
        things: list[Body | Prop] = [*bodies, *props]
        low, high = np.reshape(bounds, (-1, 2, 1, 3)).transpose(1, 0, 2, 3)
        positions = np.reshape([thing.position for thing in things], (-1, 1, 3))
        return cls(positions, about_axis(1, [thing.facing for thing in things]), low, high)

    def moved(self, offsets: np.ndarray) -> "Boxes":
        return Boxes(self.positions + offsets, self.rotations, self.low, self.high)

    def contain(self, points: np.ndarray, margin: float) -> np.ndarray:
        own = self._own(points)
        return ((own > self.low - margin) & (own < self.high + margin)).all(-1)

    def block(self, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        """Whether each box cuts the line of sight. One that holds the far end is what is being looked at."""
        origin = self._own(starts)
        ray = self._own(ends) - origin
        ray = np.where(np.abs(ray) < 1e-9, 1e-9, ray)
        a, b = (self.low - origin) / ray, (self.high - origin) / ray
        enter, leave = np.minimum(a, b).max(-1), np.maximum(a, b).min(-1)
        return (enter < leave) & (leave > 0) & (leave < 1)

    def _own(self, points: np.ndarray) -> np.ndarray:
        return (points - self.positions) @ self.rotations
