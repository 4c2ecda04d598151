"""Solids to inverse depth and a material a pixel, exactly and with no triangles.

Across a plane, inverse depth is linear in the pixel; across a ball or cylinder it is the root of a quadratic.
A convex solid is hit where the ray enters it before it leaves, so each costs a few array operations over
its own rectangle of the picture.
"""

from itertools import product
from typing import NamedTuple

import numpy as np

from .materials import FLOOR
from .solids import Kind, Solids

_NEAR = 1e-3
_CORNERS = np.array(list(product((-1.0, 1.0), repeat=3)))
_EDGES = np.array([(a, a | bit) for a in range(8) for bit in (1, 2, 4) if not a & bit])
# Each row n bounds the unit shape by n . x <= 1.
_PLANES = {
    Kind.BOX: np.concatenate([np.eye(3), -np.eye(3)]),
    Kind.BALL: np.zeros((0, 3)),
    Kind.CYLINDER: np.array([[0.0, 1, 0], [0, -1, 0]]),
    Kind.PYRAMID: np.array([[2.0, 1, 0], [-2, 1, 0], [0, 1, 2], [0, 1, -2], [0, -1, 0]]),
}
_ROUND_AXES = {Kind.BALL: slice(None), Kind.CYLINDER: slice(None, None, 2)}


class Surface(NamedTuple):
    nearness: np.ndarray  # (height, width) float32: 1 / depth, 0 for the sky
    materials: np.ndarray  # (height, width) uint8


def rasterise(
    solids: Solids, c2w: np.ndarray, K: np.ndarray, size: tuple[int, int], over: Surface | None = None
) -> Surface:
    """Draw on the bare floor, or on a copy of `over`."""
    rays, eye = pixel_rays(c2w, K), c2w[:3, 3]
    if over is None:
        nearness = np.zeros(size[::-1], np.float32)
        if eye[1] > 0:
            np.maximum(across(-rays[1] / eye[1], size), nearness, out=nearness)
        surface = Surface(nearness, (nearness > 0).view(np.uint8) * np.uint8(FLOOR))
    else:
        surface = Surface(over.nearness.copy(), over.materials.copy())

    boxes, depths = _screen_boxes(solids.moved(K @ c2w[:3, :3].T, -K @ c2w[:3, :3].T @ eye), size)
    seen = np.flatnonzero((boxes[:, 2] > boxes[:, 0]) & (boxes[:, 3] > boxes[:, 1]))
    seen = seen[np.argsort(depths[seen], kind="stable")]
    solids, boxes, nearest_corners = solids.chosen(seen), boxes[seen], (1 / depths[seen]).tolist()
    to_unit = np.linalg.inv(solids.axes)
    origins = np.einsum("nij,nj->ni", to_unit, eye - solids.centres)
    directions = to_unit @ rays
    # Pixels count from each rectangle's corner: float32 would lose small, far solids otherwise.
    directions[:, :, 2] += np.einsum("nij,nj->ni", directions[:, :, :2], boxes[:, :2])
    kinds = solids.kinds.tolist()
    ramp = np.arange(max(size), dtype=np.float32)
    with np.errstate(invalid="ignore"):
        for i, (left, top, right, bottom) in enumerate(boxes.tolist()):
            u, v = ramp[: right - left], ramp[: bottom - top, None]
            nearest = surface.nearness[top:bottom, left:right]
            if nearest.min() >= nearest_corners[i]:
                continue  # wholly behind what is drawn already
            entry, exit_ = _crossing(kinds[i], origins[i], directions[i], u, v, nearest)
            if entry is not None:
                hit = entry > exit_
                np.copyto(nearest, entry, where=hit)
                np.copyto(surface.materials[top:bottom, left:right], np.uint8(solids.materials[i]), where=hit)
    return surface


def pixel_rays(c2w: np.ndarray, K: np.ndarray) -> np.ndarray:
    """The matrix from (column, row, 1) to the world ray through that pixel's centre, one unit deep."""
    return c2w[:3, :3] @ np.linalg.inv(K) @ [[1, 0, 0.5], [0, 1, 0.5], [0, 0, 1]]


def across(coefficients: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """a * column + b * row + c for every pixel."""
    a, b, c = coefficients.tolist()
    return (a * np.arange(size[0], dtype=np.float32) + c) + b * np.arange(size[1], dtype=np.float32)[:, None]


def _crossing(
    kind: Kind, origin: np.ndarray, rays: np.ndarray, u: np.ndarray, v: np.ndarray, nearest: np.ndarray
) -> tuple[np.ndarray | None, np.ndarray]:
    """Nearness where each ray enters (None from inside), and where it leaves or meets what is drawn already."""
    entry, exit_ = None, nearest
    if kind in _ROUND_AXES:
        o, d = origin[_ROUND_AXES[kind]], rays[_ROUND_AXES[kind]]
        outside = float(o @ o - 1) or 1e-9
        middle = -(o @ d) / outside
        (uu, uv, u1), (_, vv, v1), (_, _, one) = (np.outer(middle, middle) - d.T @ d / outside).tolist()
        spread = (2 * uv * v) * u
        spread += (uu * u + 2 * u1) * u
        spread += (vv * v + 2 * v1) * v + one
        np.sqrt(spread, out=spread)  # NaN where the ray misses, and NaN compares false
        a, b, c = middle.tolist()
        centre = (a * u + c) + b * v
        if outside > 0:
            entry = centre + spread
        if kind == Kind.BALL:
            return entry, exit_
        exit_ = np.maximum(centre - spread if outside > 0 else centre + spread, exit_)
    planes = _PLANES[kind]
    for height, (a, b, c) in zip((planes @ origin - 1).tolist(), (planes @ rays).tolist(), strict=True):
        scale = -1 / (height or 1e-9)
        plane = (a * scale * u + c * scale) + b * scale * v
        if height < 0:
            exit_ = np.maximum(plane, exit_, out=plane)
        else:
            entry = plane if entry is None else np.minimum(plane, entry, out=plane)
    return entry, exit_


def _screen_boxes(solids: Solids, size: tuple[int, int]) -> tuple[np.ndarray, np.ndarray]:
    """Left, top, right, bottom and least depth of solids given in homogeneous pixels, cut off at the near plane."""
    corners = _CORNERS @ solids.axes.transpose(0, 2, 1) + solids.centres[:, None]
    depths = corners[..., 2]
    with np.errstate(divide="ignore", invalid="ignore"):
        pixels = corners[..., :2] / corners[..., 2:]
        low, high = pixels.min(1), pixels.max(1)
        cut = np.flatnonzero(depths.min(1) < _NEAR)
        start, end = corners[cut][:, _EDGES[:, 0]], corners[cut][:, _EDGES[:, 1]]
        share = (_NEAR - start[..., 2]) / (end[..., 2] - start[..., 2])
        pixels = np.concatenate([pixels[cut], (start + share[..., None] * (end - start))[..., :2] / _NEAR], axis=1)
    real = np.concatenate([depths[cut] >= _NEAR, (share > 0) & (share < 1)], axis=1)[..., None]
    low[cut], high[cut] = np.where(real, pixels, np.inf).min(1), np.where(real, pixels, -np.inf).max(1)
    # A pixel is drawn when its centre is covered.
    edges = np.concatenate([low.clip(0, size), high.clip(0, size)], axis=1)
    return np.round(edges).astype(int), np.maximum(depths.min(1), _NEAR)
