"""Points followed through the whole clip, in one pass, with what that shows of each step from frame to frame."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from ..trajectory.geometry import unit
from .clip import Clip, Progress
from .flow import follow, follow_far
from .overlays import Overlays

_CELL, _PER_CELL = 64, 7  # spread evenly, so that one busy person cannot outvote a plain room
_REFILL_SHARE, _REFILL_FRAMES = 0.85, 12
_LONGEST_FLASH = 4
FEW = 12  # points that are too few to tell anything


@dataclass
class Tracks:
    """A row a frame. The arrays describe the step into that frame."""

    ids: list[np.ndarray]  # ascending
    pixels: list[np.ndarray]  # from the middle of the picture
    survival: np.ndarray  # the share of points that made it; NaN where there were too few to tell
    shift: np.ndarray  # their median travel, in pixels
    straightness: np.ndarray  # the median cosine between that travel and the step before
    skipped: np.ndarray  # a flash, which the points were followed across

    def shared(self, a: int, b: int) -> tuple[np.ndarray, np.ndarray]:
        _, in_a, in_b = np.intersect1d(self.ids[a], self.ids[b], assume_unique=True, return_indices=True)
        return self.pixels[a][in_a], self.pixels[b][in_b]

    def parted_at(self, cuts: Sequence[int]) -> "Tracks":
        """A point that was followed across a cut becomes two."""
        span = max(ids.max(initial=0) for ids in self.ids) + 1
        shots = np.searchsorted(cuts, np.arange(len(self.ids)), "right")
        return replace(self, ids=[ids + span * shot for ids, shot in zip(self.ids, shots, strict=True)])


def track(clip: Clip, overlays: Overlays, progress: Progress) -> Tracks:
    count, none = clip.count, (np.zeros(0, int), np.zeros((0, 2), np.float32))
    tracks = Tracks(
        [none[0]] * count,
        [none[1]] * count,
        np.full(count, np.nan),
        np.zeros(count),
        np.zeros(count),
        np.zeros(count, bool),
    )
    (ids, points), velocity = none, none[1]
    frame, grey, made, filled, filled_at = 0, clip.grey(0), 0, 0, 0
    while True:
        progress("Tracking", frame / count)
        if len(ids) <= _REFILL_SHARE * filled or frame - filled_at >= _REFILL_FRAMES:
            usable = overlays.usable(frame)
            kept = _at(usable, points) > 0
            fresh = _corners(grey, usable, points[kept])
            usual = np.median(velocity[kept], axis=0) if kept.any() else np.zeros(2, np.float32)
            ids, points = np.r_[ids[kept], made + np.arange(len(fresh))], np.r_[points[kept], fresh]
            velocity = np.r_[velocity[kept], np.tile(usual, (len(fresh), 1))]
            made, filled, filled_at = made + len(fresh), len(ids), frame
        tracks.ids[frame], tracks.pixels[frame] = ids, points - clip.middle
        if frame + 1 == count:
            return tracks
        reached, moved, found = _step(clip, frame, grey, points, velocity, tracks.survival[frame])
        tracks.skipped[frame + 1 : reached] = True
        if len(ids) >= FEW:
            tracks.survival[frame + 1 : reached + 1] = found.mean()
        before, velocity = velocity[found], (moved - points)[found] / (reached - frame)
        if found.any():
            tracks.straightness[reached] = np.median((unit(before) * unit(velocity)).sum(1))
            tracks.shift[frame + 1 : reached + 1] = np.median(np.linalg.norm(velocity, axis=1))
        still = _at(clip.moving(reached), moved[found]) == 0
        ids, points, velocity = ids[found][still], moved[found][still], velocity[still]
        frame, grey = reached, clip.grey(reached)


def _step(
    clip: Clip, frame: int, grey: np.ndarray, points: np.ndarray, velocity: np.ndarray, usual: float
) -> tuple[int, np.ndarray, np.ndarray]:
    after = clip.grey(frame + 1)
    moved, found = follow(grey, after, points, points + velocity)
    if len(points) < FEW or found.mean() > np.clip(0.75 * np.nan_to_num(usual, nan=1), 0.3, 0.6):
        return frame + 1, moved, found
    far, found_far = follow_far(grey, after, points)
    if found_far.sum() > found.sum():
        moved, found = far, found_far
    if found.mean() < 0.4:
        for later in range(frame + 2, min(frame + 2 + _LONGEST_FLASH, clip.count)):
            beyond, found_beyond = follow(grey, clip.grey(later), points, points + velocity * (later - frame))
            if found_beyond.mean() > max(0.3, 2 * found.mean()):
                return later, beyond, found_beyond
    return frame + 1, moved, found


def _corners(grey: np.ndarray, usable: np.ndarray, held: np.ndarray) -> np.ndarray:
    free = usable.copy()
    for x, y in held.round().astype(int).tolist():
        cv2.circle(free, (x, y), 10, 0, -1)
    corners, strengths = cv2.goodFeaturesToTrackWithQuality(grey, 3000, 0.001, 10, free, blockSize=5)
    if corners is None:
        return held[:0]
    corners = corners.reshape(-1, 2)[strengths.ravel() > 6e-5]  # weaker ones are noise
    cells = (np.r_[held, corners] // _CELL).astype(int) @ [1, 1000]
    order = np.argsort(cells, kind="stable")
    rank = np.empty(len(cells), int)
    rank[order] = np.arange(len(cells)) - np.searchsorted(cells[order], cells[order])
    return corners[rank[len(held) :] < _PER_CELL]


def _at(image: np.ndarray, points: np.ndarray) -> np.ndarray:
    x, y = points.round().astype(int).T
    return image[y, x]
