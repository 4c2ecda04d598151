"""Motion-tag F1, as GenDoP defines it. It depends on the scale of travel and ignores zoom."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..trajectory.geometry import to_quaternions

_LEAST_STEP, _LEAST_SHARE, _LEAST_RADIANS = 0.02 / 30, 0.6, 0.005
_TURNS, _TAGS = 7, 7 * 27
_WINDOW, _LEAST_RUN, _GROWTH, _MOST_SEGMENTS = 15, 10, 5, 4


def motion_tags(c2w: np.ndarray) -> np.ndarray:
    """One for each step of one shot: which axes travel, which way, and the main turn."""
    if len(c2w) < 2:
        return np.zeros(0, int)
    steps = np.linalg.inv(c2w[:-1]) @ c2w[1:]
    travel = steps[:, :3, 3]
    active = np.abs(travel) > np.maximum(_LEAST_STEP, _LEAST_SHARE * np.abs(travel).max(1, keepdims=True))
    quaternions = to_quaternions(steps[:, :3, :3])
    turns = 2 * quaternions[:, :3] * np.sign(quaternions[:, 3:])
    axes = np.abs(turns).argmax(1)
    main = turns[np.arange(len(turns)), axes]
    turning = (np.abs(main) > _LEAST_RADIANS) * (1 + 2 * axes + (main < 0))
    tags = _TURNS * ((np.sign(travel) * active + 1) @ [9, 3, 1]).astype(int) + turning
    extra = 0
    while len(_runs(smooth := _merged(_modes(tags, _WINDOW + extra), _LEAST_RUN + extra))) > _MOST_SEGMENTS:
        extra += _GROWTH
    return smooth


def tag_f1(references: Sequence[np.ndarray], paths: Sequence[np.ndarray]) -> float:
    """Of shots' poses, pooled over their frames and weighted by each tag's share of the reference."""
    wanted, got = (np.concatenate([motion_tags(c2w) for c2w in shots]) for shots in (references, paths))
    support, given, right = (np.bincount(tags, minlength=_TAGS) for tags in (wanted, got, wanted[wanted == got]))
    return float((support * 2 * right / np.maximum(support + given, 1)).sum() / max(len(wanted), 1))


def _modes(tags: np.ndarray, window: int) -> np.ndarray:
    kinds, numbers = np.unique(tags, return_inverse=True)
    marks = np.pad(np.eye(len(kinds), dtype=bool)[numbers], ((window // 2, window // 2), (0, 0)))
    return kinds[sliding_window_view(marks, window // 2 * 2 + 1, axis=0).sum(-1).argmax(1)]


def _merged(tags: np.ndarray, least: int) -> np.ndarray:
    """The shortest run joins its longer neighbour, until none is short."""
    while len(runs := _runs(tags)) > 1 and min(length for _, length in runs) < least:
        i = min(range(len(runs)), key=lambda own: runs[own][1])
        runs[i] = max(runs[max(i - 1, 0) : i] + runs[i + 1 : i + 2], key=lambda run: run[1])[0], runs[i][1]
        tags = np.repeat(*np.transpose(runs))
    return tags


def _runs(tags: np.ndarray) -> list[tuple[int, int]]:
    return [(tag, len(list(run))) for tag, run in groupby(tags.tolist())]
