"""Rotations, lenses and projection. Functions broadcast over leading axes."""

import numpy as np
from numpy.typing import ArrayLike

GATE_MM = 36.0
UP = np.array([0.0, 1.0, 0.0])


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)


def direction(facing: ArrayLike, pitch: ArrayLike = 0.0) -> np.ndarray:
    """The unit vector that looks towards `facing`, `pitch` degrees above the horizon."""
    yaw, rise = np.broadcast_arrays(np.radians(facing), np.radians(pitch))
    return np.stack([np.sin(yaw) * np.cos(rise), np.sin(rise), np.cos(yaw) * np.cos(rise)], axis=-1)


def facing_of(vectors: np.ndarray) -> np.ndarray:
    return np.degrees(np.arctan2(vectors[..., 0], vectors[..., 2]))


def wrap(degrees: float) -> float:
    """The same angle within -180..180."""
    return (degrees + 180) % 360 - 180


def about_axis(axis: int, degrees: ArrayLike) -> np.ndarray:
    """Right-handed rotation about x, y or z."""
    radians = np.radians(degrees)
    a, b = (axis + 1) % 3, (axis + 2) % 3
    matrix = np.zeros((*np.shape(radians), 3, 3))
    matrix[..., axis, axis] = 1
    matrix[..., a, a] = matrix[..., b, b] = np.cos(radians)
    matrix[..., b, a] = np.sin(radians)
    matrix[..., a, b] = -matrix[..., b, a]
    return matrix


def look_along(forward: np.ndarray) -> np.ndarray:
    """A level camera's rotation. Straight up or down, its right is +X."""
    forward = unit(np.where(np.any(forward, axis=-1, keepdims=True), forward, [0.0, 0.0, -1.0]))
    right = np.cross(forward, UP)
    right = unit(np.where(np.linalg.norm(right, axis=-1, keepdims=True) > 1e-9, right, [1.0, 0.0, 0.0]))
    return np.stack([right, np.cross(forward, right), forward], axis=-1)


def unturning(c2w: np.ndarray) -> np.ndarray:
    """The rotation about Y after which this camera faces +Z. Its right tells that even when it looks straight down."""
    return about_axis(1, -90 - facing_of(c2w[:3, 0]))


def nearest_rotation(matrix: np.ndarray) -> np.ndarray:
    """Of a sum of outer products `wanted.T @ given`, it is the rotation that best takes the one to the other."""
    left, _, right = np.linalg.svd(matrix)
    return left * [1, 1, np.linalg.det(left @ right)] @ right


def degrees_between(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Of two rotations, or of two poses."""
    chord = np.linalg.norm(a[..., :3, :3] - b[..., :3, :3], axis=(-2, -1)) / np.sqrt(8)
    return np.degrees(2 * np.arcsin(np.minimum(chord, 1)))


def from_quaternions(quaternions: np.ndarray) -> np.ndarray:
    x, y, z, w = np.moveaxis(unit(quaternions), -1, 0)
    rows = [
        [1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w)],
        [2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w)],
        [2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y)],
    ]
    return np.moveaxis(np.array(rows), (0, 1), (-2, -1))


def to_quaternions(rotations: np.ndarray) -> np.ndarray:
    """For (n, 3, 3). Each is the row of 4 q q^T with the largest diagonal, which is the well-conditioned one."""
    trace = np.trace(rotations, axis1=1, axis2=2)
    products = np.empty((len(rotations), 4, 4))
    products[:, :3, :3] = rotations + rotations.transpose(0, 2, 1) + (1 - trace)[:, None, None] * np.eye(3)
    products[:, 3, :3] = products[:, :3, 3] = rotations[:, [2, 0, 1], [1, 2, 0]] - rotations[:, [1, 2, 0], [2, 0, 1]]
    products[:, 3, 3] = 1 + trace
    return unit(products[np.arange(len(products)), products.diagonal(axis1=1, axis2=2).argmax(1)])


def short_way(quaternions: np.ndarray) -> np.ndarray:
    """The same rotations, signed so that blending neighbours takes the short way round."""
    flips = np.where((quaternions[1:] * quaternions[:-1]).sum(-1) < 0, -1.0, 1.0)
    return quaternions * np.concatenate([[1.0], np.cumprod(flips)])[:, None]


def poses(rotations: np.ndarray, positions: np.ndarray) -> np.ndarray:
    c2w = np.zeros((*positions.shape[:-1], 4, 4))
    c2w[..., :3, :3], c2w[..., :3, 3], c2w[..., 3, 3] = rotations, positions, 1
    return c2w


def intrinsics(fx: np.ndarray, fy: np.ndarray, cx: ArrayLike, cy: ArrayLike) -> np.ndarray:
    K = np.zeros((*fx.shape, 3, 3))
    K[..., 0, 0], K[..., 1, 1], K[..., 0, 2], K[..., 1, 2], K[..., 2, 2] = fx, fy, cx, cy, 1
    return K


def lenses_of(K: np.ndarray) -> np.ndarray:
    """fx, fy, cx and cy: the reverse of `intrinsics`."""
    return K[..., [0, 1, 0, 1], [0, 1, 2, 2]]


def project(points: np.ndarray, c2w: np.ndarray, K: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Pixels (..., n, 2) and depths (..., n) of points (..., n, 3). Pixel centres are at +0.5."""
    seen = (points - c2w[..., None, :3, 3]) @ c2w[..., :3, :3] @ np.swapaxes(K, -1, -2)
    depth = seen[..., 2]
    return seen[..., :2] / np.where(np.abs(depth) < 1e-9, 1e-9, depth)[..., None], depth
