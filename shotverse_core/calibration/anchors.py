"""Algorithm 2's alignment of one reconstruction to another, through the views that both hold."""

import numpy as np

from ..trajectory.geometry import nearest_rotation, poses
from .backend import Guess

_DEPTH_WEIGHT = 0.15  # travel of this share of the scene's depth counts as much as the ratio of depths


def align(given: np.ndarray, wanted: np.ndarray, depths: tuple[float, float] | None) -> Guess:
    """The similarity from the poses `given` to `wanted`. `depths` are the scene's in each, if both have one.

    The rotation comes from the orientations, since positions on a line leave it open. The scale comes from all
    anchors and the depths, since the first and last anchor coincide in a pan or a closed orbit.
    """
    rotation = nearest_rotation((wanted[:, :3, :3] @ given[:, :3, :3].transpose(0, 2, 1)).sum(0))
    ours, theirs = given[:, :3, 3] @ rotation.T, wanted[:, :3, 3]
    a, b = ours - ours.mean(0), theirs - theirs.mean(0)
    weight = len(a) * _DEPTH_WEIGHT**2
    near, far = depths or (0, 0)
    together, alone = (a * b).sum() + weight * near * far, (a * a).sum() + weight * near * near
    scale = float(together / alone) if together > 0 and alone > 1e-18 else 1.0
    return Guess(rotation, scale, theirs.mean(0) - scale * ours.mean(0))


def moved(c2w: np.ndarray, by: Guess) -> np.ndarray:
    return poses(by.rotation @ c2w[:, :3, :3], by.scale * c2w[:, :3, 3] @ by.rotation.T + by.offset)
