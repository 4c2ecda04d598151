"""The curve through keys and waypoints."""

from collections.abc import Sequence

import numpy as np

from .geometry import unit
from .record import Ease


def interpolate(knots: np.ndarray, values: np.ndarray, eases: Sequence[Ease], times: np.ndarray) -> np.ndarray:
    """A cubic through `values` (knots, n), held before the first knot and after the last."""
    if len(knots) == 1:
        return np.repeat(values, len(times), axis=0)
    spans = np.diff(knots)[:, None]
    speeds = np.diff(values, axis=0) / spans
    leaving, arriving = _tangents(speeds, spans, np.array(eases)[:, None])
    i = np.clip(np.searchsorted(knots, times, side="right") - 1, 0, len(spans) - 1)
    u = np.clip((times - knots[i])[:, None] / spans[i], 0, 1)
    bend = (1 - u) * (leaving[i] - speeds[i]) - u * (arriving[i] - speeds[i])
    return values[i] + spans[i] * u * (speeds[i] + (1 - u) * bend)


def _tangents(speeds: np.ndarray, spans: np.ndarray, eases: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The velocity with which each segment starts and ends."""
    before, after = speeds[:-1], speeds[1:]
    inner = (before * spans[1:] + after * spans[:-1]) / (spans[1:] + spans[:-1])
    # The monotone cubic's bound, for vectors: a hold stays still and a reversal does not overshoot.
    agreement = (1 + (unit(before) * unit(after)).sum(-1, keepdims=True)) / 2
    inner = _no_longer_than(inner, 3 * agreement * np.minimum(_length(before), _length(after)))
    inner = np.where(eases[1:-1] == "rest", 0, inner)
    first, last = speeds[:1], speeds[-1:]
    if len(inner):
        # An end segment is a parabola, which keeps an orbit round up to its last key.
        first, last = _end_tangent(first, inner[:1]), _end_tangent(last, inner[-1:])
    through = np.where(eases == "rest", 0, np.concatenate([first, inner, last]))
    linear = eases == "linear"
    return np.where(linear[:-1], speeds, through[:-1]), np.where(linear[1:], speeds, through[1:])


def _end_tangent(speed: np.ndarray, other_end: np.ndarray) -> np.ndarray:
    tangent = 2 * speed - other_end
    return tangent if (tangent * speed).sum() > 0 else np.zeros_like(tangent)


def _length(vectors: np.ndarray) -> np.ndarray:
    return np.linalg.norm(vectors, axis=-1, keepdims=True)


def _no_longer_than(vectors: np.ndarray, limit: np.ndarray) -> np.ndarray:
    return unit(vectors) * np.minimum(_length(vectors), limit)
