"""The Coordinate Alignment Score: frames of different shots that should see the same place look alike."""

from collections.abc import Callable
from itertools import combinations, product

import numpy as np

from ..trajectory import Trajectory
from ..trajectory.geometry import project

_LOOKS = 12  # frames of a shot
_DEPTHS, _LEAST_REACH = np.array([0.5, 1, 2]), 2.0
_GRID = np.array([(x, y, 1.0) for x, y in product(np.linspace(0.1, 0.9, 5), repeat=2)])


def alignment_score(plan: Trajectory, frames: np.ndarray, features: Callable[[np.ndarray], np.ndarray]) -> float | None:
    """The mean cosine, over each two shots of one world, of their frames whose views overlap most."""
    pairs = overlapping_frames(plan)
    if not pairs:
        return None
    first, second = (features(frames[np.minimum(own, len(frames) - 1)]) for own in np.transpose(pairs))
    return float((first * second).sum(1).mean())


def overlapping_frames(plan: Trajectory) -> list[tuple[int, int]]:
    """No depth is known, so each view is probed at distances like those between the cameras."""
    spans = np.split(np.arange(plan.frames), plan.cuts)
    looks = [span[np.linspace(0, len(span) - 1, _LOOKS).astype(int)] for span in spans]
    reach, pairs = max(float(np.linalg.norm(np.ptp(plan.c2w[:, :3, 3], axis=0))), _LEAST_REACH), []
    for i, j in combinations(range(len(spans)), 2):
        overlap = _seen(plan, looks[i], looks[j], reach) + _seen(plan, looks[j], looks[i], reach).T
        if plan.worlds[i] == plan.worlds[j] and overlap.any():
            a, b = np.unravel_index(overlap.argmax(), overlap.shape)
            pairs.append((int(looks[i][a]), int(looks[j][b])))
    return pairs


def _seen(plan: Trajectory, own: np.ndarray, others: np.ndarray, reach: float) -> np.ndarray:
    """(own, others): the share of one frame's view that the other has too."""
    rays = (_GRID * (*plan.size, 1)) @ np.linalg.inv(plan.K[own]).transpose(0, 2, 1)
    local = np.concatenate([rays * reach * depth for depth in _DEPTHS], axis=1)
    points = local @ plan.c2w[own, :3, :3].transpose(0, 2, 1) + plan.c2w[own, None, :3, 3]
    pixels, depths = project(points[:, None], plan.c2w[others], plan.K[others])
    return ((depths > 0) & np.all((pixels >= 0) & (pixels < plan.size), axis=-1)).mean(-1)
