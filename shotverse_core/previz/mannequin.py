"""A person's skeleton fleshed out with ellipsoids, as an artist's wooden figure is."""

import numpy as np

from ..trajectory.figure import JOINT
from ..trajectory.geometry import unit
from .solids import Kind, Solids

# Along a bone: from, to, the centre's share of the way, half width, half length, half depth, accent.
_TRUNK = [
    ("pelvis", "neck", 0.02, 0.165, 0.125, 0.115, 0),
    ("pelvis", "neck", 0.33, 0.135, 0.180, 0.098, 0),
    ("pelvis", "neck", 0.68, 0.172, 0.185, 0.115, 0),
    ("pelvis", "neck", 0.87, 0.200, 0.068, 0.078, 0),
    ("neck", "head", 0.25, 0.046, 0.095, 0.048, 0),
    ("neck", "head", 1.00, 0.077, 0.115, 0.095, 0),
]
_LIMBS = [
    ("shoulder", "elbow", 0.0, 0.056, 0.060, 0.056, 0),
    ("shoulder", "elbow", 0.45, 0.047, 0.185, 0.050, 0),
    ("elbow", "wrist", 0.0, 0.037, 0.037, 0.037, 0),
    ("elbow", "wrist", 0.45, 0.038, 0.170, 0.040, 0),
    ("wrist", "fingers", 0.28, 0.041, 0.062, 0.018, 0),
    ("hip", "knee", 0.4, 0.080, 0.285, 0.085, 0),
    ("knee", "ankle", 0.0, 0.052, 0.052, 0.052, 0),
    ("knee", "ankle", 0.47, 0.052, 0.265, 0.056, 0),
    ("ankle", "toe", 0.38, 0.047, 0.128, 0.040, 1),
]
# Parts off a bone's line: the same, then an offset across, along and forward. Faces show where one looks.
_FACE = [
    ("neck", "head", 1.0, 0.083, 0.092, 0.094, 1, 0.0, 0.026, -0.020),
    ("neck", "head", 1.0, 0.012, 0.024, 0.020, 0, 0.0, -0.016, 0.090),
    ("neck", "head", 1.0, 0.023, 0.004, 0.012, 1, 0.0, -0.058, 0.073),
    *(("neck", "head", 1.0, 0.013, 0.008, 0.009, 1, x, 0.010, 0.081) for x in (-0.031, 0.031)),
]
_FINGERS = [
    *(("wrist", "fingers", 0.7, 0.010, 0.052, 0.010, 0, x, -abs(x) / 2, 0.0) for x in (-0.029, -0.01, 0.01, 0.029)),
    ("wrist", "fingers", 0.36, 0.012, 0.042, 0.012, 0, -0.046, 0.0, -0.008),
]


def _table() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    centred = (0.0, 0.0, 0.0)
    rows: list[tuple] = [*((*row, *centred) for row in _TRUNK), *_FACE]
    for side, sign in (("left", 1), ("right", -1)):
        sided: list[tuple] = [*((*row, *centred) for row in _LIMBS), *_FINGERS]
        rows += [(f"{side}_{a}", f"{side}_{b}", *rest, sign * x, y, z) for a, b, *rest, x, y, z in sided]
    starts, ends = (np.array([JOINT[row[column]] for row in rows]) for column in (0, 1))
    return starts, ends, np.array([row[2:] for row in rows], dtype=float)


_STARTS, _ENDS, _NUMBERS = _table()


def mannequin_solids(joints: np.ndarray, scale: float) -> Solids:
    """`joints` are in the world, of a figure `scale` times the standard height."""
    bones = joints[_ENDS] - joints[_STARTS]
    along = unit(bones)
    forward = unit(np.cross(joints[JOINT["left_hip"]] - joints[JOINT["right_hip"]], along))
    frames = np.stack([np.cross(along, forward), along, forward], axis=-1) * scale
    offsets = np.einsum("nij,nj->ni", frames, _NUMBERS[:, 5:])
    return Solids(
        np.full(len(bones), Kind.BALL),
        frames * _NUMBERS[:, None, 1:4],
        joints[_STARTS] + _NUMBERS[:, :1] * bones + offsets,
        _NUMBERS[:, 4].astype(int),
    )
