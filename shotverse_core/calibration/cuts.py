"""Where the shots change. Colour cannot tell two views of one room apart; whether points survive can."""

from collections.abc import Callable
from itertools import groupby

import cv2
import numpy as np

from .clip import Clip
from .flow import follow
from .tracks import FEW, Tracks

_LOST = 0.15  # survival under which nothing was followed
_FAST = 0.02  # of the picture's side a frame: a camera that may be about to whip
_REPEAT_PIXELS, _LONGEST_REPEAT = 0.1, 6
_STRAIGHT, _BLURRED, _UNHARMED = 0.85, 0.85, 0.75
_DISSOLVE_HALVES = (3, 6, 12, 20)  # frames


def find_cuts(clip: Clip, tracks: Tracks) -> list[int]:
    thumbnails, sharpnesses = zip(*(_glance(clip.grey(frame)) for frame in range(clip.count)), strict=True)
    differences, sharpness = np.abs(np.diff(np.array(thumbnails, np.int16), axis=0)), np.array(sharpnesses)
    # Not the mean: bars never change, and a person may change a part a great deal.
    change = np.r_[0, np.quantile(differences, [0.5, 0.6, 0.7], axis=(1, 2)).mean(0)]
    lost = ~(tracks.survival >= _LOST) & ~tracks.skipped
    lost[0] = False
    cuts = [frame for frame in range(1, clip.count) if not lost[frame] and _is_jump(tracks, frame, change, clip.side)]
    for is_lost, frames in groupby(range(clip.count), lost.__getitem__):
        if is_lost:
            cuts += _in_gap(list(frames), tracks, change, sharpness, clip.side)
    return sorted(cuts + _dissolves(clip, tracks, sharpness, cuts))


def _glance(grey: np.ndarray) -> tuple[np.ndarray, float]:
    half = cv2.resize(grey, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA)
    sharpness = float(cv2.meanStdDev(cv2.Laplacian(half, cv2.CV_16S))[1][0, 0])
    return cv2.resize(half, (32, 24), interpolation=cv2.INTER_AREA), sharpness


def _beside(values: np.ndarray, frame: int, reach: int = 1) -> np.ndarray:
    """Of the steps before and after this one. The first frame has no step into it."""
    return np.nan_to_num(np.r_[values[max(frame - reach, 1) : frame], values[frame + 1 : frame + 1 + reach]])


def _is_jump(tracks: Tracks, frame: int, change: np.ndarray, side: int) -> bool:
    """Points were followed, but so far and so few, in this step alone, that the camera cannot have moved there."""
    if tracks.skipped[frame - 1 : frame + 1].any() or len(change) < 4:
        return False
    # Footage that was converted to a higher rate repeats its frames, and then takes a long step regularly.
    repeats = _beside(tracks.shift, frame).min() < _REPEAT_PIXELS

    def spike(values: np.ndarray, least: float, worst: Callable[[np.ndarray], np.ndarray] = np.asarray) -> float:
        usual = worst(_beside(values, frame)).max()
        if repeats:
            usual = max(usual, np.sort(worst(_beside(values, frame, 2 * _LONGEST_REPEAT)))[-2])
        return float((worst(values[frame]) + least) / (usual + least))

    leap, unlike = spike(tracks.shift, 0.004 * side), spike(change, 1)
    losses = spike(tracks.survival, 0.1, lambda survival: -np.log(np.maximum(survival, 0.02)))
    # A few dropped frames also make a long step, but one that goes straight on.
    swerves = tracks.straightness[frame] < _STRAIGHT
    sudden = tracks.survival[frame] < _UNHARMED and leap * unlike * losses > (6 if swerves else 25)
    return bool(unlike > 1.2 and (leap > 5 or sudden))


def _in_gap(steps: list[int], tracks: Tracks, change: np.ndarray, sharpness: np.ndarray, side: int) -> list[int]:
    """Cuts among consecutive steps in which nothing was followed."""
    if len(change) < 3:
        return steps
    spikes = [step for step in steps if change[step] > 2 * np.median(_beside(change, step, 2)) + 2]
    edges = [step for step in (steps[0] - 1, steps[-1] + 1) if 0 < step < len(change)]
    dullest = sharpness[steps[:-1] or steps].min() / (sharpness[[steps[0] - 1, steps[-1]]].max() + 1e-3)
    if len(steps) > 1 and dullest < 0.1:
        # A fade through black has no one step that stands out.
        return spikes or ([steps[int(sharpness[steps].argmin())]] if len(edges) == 2 else [])
    near = sharpness[max(steps[0] - 4, 0) : steps[-1] + 4]
    if (
        any(tracks.shift[edges] > _FAST * side)
        and sharpness[steps[0] - 1 : steps[-1] + 1].max() < _BLURRED * near.max()
    ):
        return [step for step in spikes if change[step] > 2 * _beside(change, step).max()]  # a whip pan has none
    worst = max(steps, key=lambda step: change[step])
    stands_out = len(steps) <= 3 and change[worst] >= max(2, 0.8 * change[edges].max(initial=0))
    sudden = bool(edges) and np.nan_to_num(tracks.survival[worst]) < 0.4 * np.nan_to_num(tracks.survival[edges]).max()
    return spikes or [worst] * bool(stands_out and sudden)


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
    if len(points) < FEW or len(tracks.ids[last]) < FEW:
        return False
    steps = [tracks.shared(frame, frame + 1) for frame in range(first, last)]
    drift = sum((np.median(after - before, axis=0) for before, after in steps if len(before)), np.zeros(2))
    moved, found = follow(clip.grey(first), clip.grey(last), points, points + drift)
    # Another view of the same room may hold them too, but not where the camera was taking them.
    found &= np.linalg.norm(moved - points - drift, axis=1) < 2 + 0.6 * tracks.shift[first + 1 : last + 1].sum()
    if found.sum() < FEW:
        return True
    # In a busy picture many points find something like themselves by chance, but those do not move together.
    together = cv2.findHomography(points[found], moved[found], cv2.USAC_FAST, 3.0)[1]
    return together is None or bool(together.sum() < max(FEW, 0.06 * len(points)))
