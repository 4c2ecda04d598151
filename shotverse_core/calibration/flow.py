"""Following points from one frame to another."""

import cv2
import numpy as np

_WINDOW = (11, 11)
_STOP = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 20, 0.01)
_PATCH = np.mgrid[-6:7:2, -6:7:2].reshape(2, -1).astype(np.float32)
_ALIKE = 0.8, 0.93  # the least correlation of the two patches, in rough and in clean footage
_UNUSUAL = 4


def follow(
    before: np.ndarray, after: np.ndarray, points: np.ndarray, guess: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """Where the points went, and which of them were found."""
    if not len(points):
        return points, np.zeros(0, bool)
    start = np.array(points if guess is None else guess, np.float32)
    moved, found, _ = cv2.calcOpticalFlowPyrLK(
        before, after, points, start, winSize=_WINDOW, maxLevel=3, criteria=_STOP, flags=cv2.OPTFLOW_USE_INITIAL_FLOW
    )
    inside = np.all((moved >= 4) & (moved < np.subtract(after.shape[::-1], 5)), axis=1)
    likeness = _likeness(before, after, points, moved)
    # A point that changes much more than the others is being dragged along by something passing in front of it.
    least = np.clip(1 - _UNUSUAL * np.median(1 - likeness), *_ALIKE)
    return moved, found[:, 0].astype(bool) & inside & (likeness > least)


def follow_far(before: np.ndarray, after: np.ndarray, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For a large move or a change of exposure: the whole picture is brought near first."""
    gain = before.std() / max(after.std(), 1)
    after = cv2.addWeighted(after, gain, after, 0, before.mean() - gain * after.mean())
    best = follow(before, after, points)
    for warp in _rough_warps(before, after) if len(points) else ():
        warped = cv2.warpPerspective(before, warp, after.shape[::-1], borderMode=cv2.BORDER_REPLICATE)
        tried = follow(warped, after, cv2.perspectiveTransform(points[None], warp)[0])
        best = max(best, tried, key=lambda result: result[1].sum())
    return best


def rough_shift(before: np.ndarray, after: np.ndarray) -> tuple[np.ndarray, float]:
    """Pixels, and how sure that is from 0 to 1. It survives blur that no point does."""
    small = [
        cv2.resize(grey, None, fx=0.125, fy=0.125, interpolation=cv2.INTER_AREA).astype(np.float32)
        for grey in (before, after)
    ]
    window = cv2.createHanningWindow(small[0].shape[::-1], cv2.CV_32F)
    shift, response = cv2.phaseCorrelate(small[0] - small[0].mean(), small[1] - small[1].mean(), window)
    return np.nan_to_num(np.multiply(shift, 8)), float(np.nan_to_num(response))


def _rough_warps(before: np.ndarray, after: np.ndarray) -> list[np.ndarray]:
    (x, y), _ = rough_shift(before, after)
    warps = [np.array([[1, 0, x], [0, 1, y], [0, 0, 1]])]
    orb = cv2.ORB.create(700, 1.3, 4, fastThreshold=8)
    (a, a_codes), (b, b_codes) = (orb.detectAndCompute(grey, None) for grey in (before, after))
    if min(len(a), len(b)) >= 12:
        matches = cv2.BFMatcher(cv2.NORM_HAMMING, crossCheck=True).match(a_codes, b_codes)
        pairs = np.array([[a[m.queryIdx].pt, b[m.trainIdx].pt] for m in matches], np.float32)
        if len(pairs) >= 12:
            warp, inliers = cv2.findHomography(pairs[:, 0], pairs[:, 1], cv2.USAC_FAST, 8.0)
            warps += [warp] if warp is not None and inliers.sum() >= 12 else []
    return warps


def _likeness(before: np.ndarray, after: np.ndarray, points: np.ndarray, moved: np.ndarray) -> np.ndarray:
    patches = []
    for grey, at in ((before, points), (after, moved)):
        patch = cv2.remap(grey, at[:, :1] + _PATCH[0], at[:, 1:] + _PATCH[1], cv2.INTER_LINEAR).astype(np.float32)
        patch -= patch.mean(1, keepdims=True)
        patches.append(patch / np.sqrt((patch * patch).sum(1, keepdims=True) + 4))
    return (patches[0] * patches[1]).sum(1)
