"""From poses to keys: one at any moment, or the few that best follow a dense path."""

import numpy as np

from ..limits import MAX_LENS, MIN_LENS
from .bake import bake
from .geometry import GATE_MM, look_along
from .record import point
from .shot import Key, Shot

_MOST_KEYS = 8
_SHARE_OF_TRAVEL, _LEAST_METRES, _RADIANS, _LOG_ZOOM = 0.03, 0.01, np.radians(2), 0.03
_LEAST_AIM_DISTANCE = 2.0


def key_from_pose(at: float, c2w: np.ndarray, lens: float, distance: float, roll_near: float = 0.0) -> Key:
    """Its aim is `distance` away, and its roll the turn that is nearest to `roll_near`."""
    position, forward = c2w[:3, 3], c2w[:3, 2]
    right, down, _ = look_along(forward).T
    roll = float(np.degrees(np.arctan2(c2w[:3, 0] @ down, c2w[:3, 0] @ right)))
    return Key(
        at=round(at, 6), position=point(position), aim=point(position + distance * forward),
        roll=round(roll + 360 * round((roll_near - roll) / 360), 4), lens=round(min(max(lens, MIN_LENS), MAX_LENS), 4),
    )  # fmt: skip


def fit_keys(c2w: np.ndarray, K: np.ndarray, width: int) -> tuple[Key, ...]:
    """Keys are added where the path is missed most, until it is near or there are as many as an artist can handle."""
    count, lenses = len(c2w), K[:, 0, 0] * GATE_MM / width
    travel = float(np.linalg.norm(np.ptp(c2w[:, :3, 3], axis=0)))
    frames = {0, count - 1}
    while True:
        keys: list[Key] = []
        for i in sorted(frames):
            near = keys[-1].roll if keys else 0
            keys.append(key_from_pose(i / max(count - 1, 1), c2w[i], lenses[i], max(travel, _LEAST_AIM_DISTANCE), near))
        fitted, fitted_K = bake(Shot(id="fit", frames=count, keys=tuple(keys)), (), (width, width), 1)
        miss = np.maximum.reduce([
            np.linalg.norm(fitted[:, :3, 3] - c2w[:, :3, 3], axis=1) / max(_SHARE_OF_TRAVEL * travel, _LEAST_METRES),
            np.linalg.norm(fitted[:, :3, :3] - c2w[:, :3, :3], axis=(1, 2)) / np.sqrt(2) / _RADIANS,
            np.abs(np.log(fitted_K[:, 0, 0] / K[:, 0, 0])) / _LOG_ZOOM,
        ])  # fmt: skip
        miss[list(frames)] = 0
        if miss.max() <= 1 or len(frames) >= _MOST_KEYS:
            return tuple(keys)
        frames.add(int(miss.argmax()))
