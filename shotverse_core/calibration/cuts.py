"""Where the shots change. Colour cannot tell two views of one room apart; whether points survive can."""

from itertools import groupby

import cv2
import numpy as np

from .clip import Clip
from .flow import follow
from .tracks import FEW, Tracks

_LOST = 0.15  # survival under which nothing was followed
_FAST = 0.02  # of the picture's side a frame: a camera that may be about to whip
_DISSOLVE_HALVES = (3, 6, 12, 20)  # frames


def find_cuts(clip: Clip, tracks: Tracks) -> list[int]:
    thumbnails, sharpness = zip(*(_glance(clip.grey(frame)) for frame in range(clip.count)), strict=True)
    change = np.r_[0, np.abs(np.diff(np.array(thumbnails, np.int16), axis=0)).mean((1, 2))]
    lost = ~(tracks.survival >= _LOST) & ~tracks.skipped
    lost[0] = False
    cuts = [frame for frame in range(1, clip.count) if not lost[frame] and _is_jump(tracks, frame, change, clip.side)]
    for is_lost, frames in groupby(range(clip.count), lost.__getitem__):
        if is_lost:
            cuts += _in_gap(list(frames), tracks, change, np.array(sharpness), clip.side)
    return sorted(cuts + _dissolves(clip, tracks, np.array(sharpness), cuts))


def _glance(grey: np.ndarray) -> tuple[np.ndarray, float]:
    half = cv2.resize(grey, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA)
    sharpness = float(cv2.meanStdDev(cv2.Laplacian(half, cv2.CV_16S))[1][0, 0])
    return cv2.resize(half, (32, 24), interpolation=cv2.INTER_AREA), sharpness


def _beside(values: np.ndarray, frame: int, reach: int = 1) -> np.ndarray:
    """Of the steps before and after this one. The first frame has no step into it."""
    return np.nan_to_num(np.r_[values[max(frame - reach, 1) : frame], values[frame + 1 : frame + 1 + reach]])


def _is_jump(tracks: Tracks, frame: int, change: np.ndarray, side: int) -> bool:
    """Points were followed, but so far or so few, in this step alone, that the camera cannot have moved there."""
    if tracks.skipped[frame - 1 : frame + 1].any() or len(change) < 4:
        return False
    # Two steps each way, since footage that was converted to a higher rate repeats its frames.
    leap = tracks.shift[frame] / (_beside(tracks.shift, frame, 2).max() + 0.004 * side)
    usual = _beside(tracks.survival, frame).min()
    losses = max((1 - tracks.survival[frame]) / (1.05 - usual), 1)
    stands_out = change[frame] > 1.5 * _beside(change, frame, 2).max() + 1
    return bool(stands_out and ((leap > 1.5 and leap * losses > 5) or tracks.survival[frame] < 0.3 * usual))


def _in_gap(steps: list[int], tracks: Tracks, change: np.ndarray, sharpness: np.ndarray, side: int) -> list[int]:
    """Cuts among consecutive steps in which nothing was followed."""
    spikes = (
        [step for step in steps if change[step] > 2 * np.median(_beside(change, step, 2)) + 2]
        if len(change) > 2
        else []
    )
    edges = [step for step in (steps[0] - 1, steps[-1] + 1) if 0 < step < len(change)]
    if len(steps) == 1:
        struggling = bool(edges) and np.nan_to_num(tracks.survival[edges]).max() < 2.5 * _LOST
        return steps if spikes or not (struggling or change[steps[0]] < 2) else []
    around = sharpness[[steps[0] - 1, steps[-1]]]
    blank = sharpness[steps[:-1]].min() < 0.1 * around.max()
    if not blank and any(tracks.shift[edges] > _FAST * side):
        return [step for step in spikes if change[step] > 2 * _beside(change, step).max()]  # a whip pan has none
    # A fade through black has no one step that stands out.
    return spikes or ([steps[int(sharpness[steps].argmin())]] if blank and len(edges) == 2 else [])


def _dissolves(clip: Clip, tracks: Tracks, sharpness: np.ndarray, cuts: list[int]) -> list[int]:
    """A mix of two pictures has less contrast than either, and the first is gone without having left the frame."""
    found: list[int] = []
    for half in _DISSOLVE_HALVES:
        if clip.count <= 2 * half:
            break
        dips = sharpness[half:-half] / (np.sqrt(sharpness[: -2 * half] * sharpness[2 * half :]) + 1e-3)
        tried: list[int] = []
        for middle in (np.argsort(dips)[: np.sum(dips < 0.85)] + half).tolist():
            if any(abs(middle - other) <= half for other in (*cuts, *found, *tried)):
                continue
            tried.append(middle)
            first, last = middle - half, middle + half
            if tracks.shift[first + 1 : last + 1].sum() < 0.3 * clip.side and _is_replaced(clip, tracks, first, last):
                found.append(middle)
    return found


def _is_replaced(clip: Clip, tracks: Tracks, first: int, last: int) -> bool:
    points = tracks.pixels[first] + clip.middle
    if len(points) < FEW or len(tracks.ids[last]) < FEW or len(tracks.shared(first, last)[0]) > 0.3 * len(points):
        return False
    steps = [tracks.shared(frame, frame + 1) for frame in range(first, last)]
    drift = sum((np.median(after - before, axis=0) for before, after in steps if len(before)), np.zeros(2))
    return bool(follow(clip.grey(first), clip.grey(last), points, points + drift)[1].mean() < 0.03)
