"""A camera that travels: structure from motion over a shot's keyframes."""

from collections.abc import Iterator

import numpy as np

from .adjustment import Freedom, adjust
from .bundle import TOLERANCE, Bundle, Focal
from .estimators import absolute_pose, on_one_plane, relative_pose
from .tracks import FEW, Tracks

_SEEDS, _SEED_VIEWS = 3, 7
_WINDOW = 6  # keyframes that are adjusted as the solve grows
_LEAST_ZOOM = 1.08


def solve_travelling(tracks: Tracks, keyframes: list[int], focal: Focal) -> Bundle | None:
    """Two views can mislead, so a few starts are each grown a little and the best goes on."""
    starts = [start for pair in _seed_pairs(tracks, keyframes) if (start := _start(tracks, keyframes, focal, *pair))]
    if not starts:
        return None
    bundle, known = max(starts, key=lambda start: start[0].closeness(start[1]) * start[1].sum())
    _grow(bundle, known, len(keyframes))
    if known.sum() < 2:
        return None
    # A keyframe that could not be placed has no good sightings, and stays beside its neighbour.
    placed = np.flatnonzero(known)
    nearest = placed[np.abs(np.arange(len(known))[:, None] - placed).argmin(1)]
    bundle.rotations, bundle.centres = bundle.rotations[nearest], bundle.centres[nearest]
    return polish(bundle, known)


def polish(bundle: Bundle, known: np.ndarray) -> Bundle:
    refine(bundle, known, 2)
    return _zooming(bundle, known) or bundle


def refine(bundle: Bundle, known: np.ndarray, rounds: int, free: np.ndarray | None = None, lens: bool = True) -> None:
    rows = bundle.sightings(known, free)
    for _ in range(rounds):
        _retriangulate(bundle, rows)
        adjust(bundle, rows, known if free is None else free, Freedom(lens=lens), iterations=12 if free is None else 4)
    bundle.judge(rows)


def _retriangulate(bundle: Bundle, rows: np.ndarray) -> None:
    bundle.judge(rows)
    settled = np.zeros(len(bundle.points), bool)
    settled[bundle.point[rows[bundle.good[rows]]]] = True
    bundle.triangulate(rows[~settled[bundle.point[rows]]])
    bundle.judge(rows, 1.5 * TOLERANCE)


def _seed_pairs(tracks: Tracks, keyframes: list[int]) -> Iterator[tuple[int, int]]:
    """Keyframes that share many points which no one homography explains."""
    scores = {}
    for first in np.unique(np.linspace(0, len(keyframes) - 2, 8).astype(int)).tolist():
        for last in {min(first + gap, len(keyframes) - 1) for gap in (1, 3, 6)}:
            a, b = (own.astype(float) for own in tracks.shared(keyframes[first], keyframes[last]))
            if len(a) >= 2 * FEW:
                scores[first, last] = (np.sum(~on_one_plane(a, b, 1.5)) + 0.05 * len(a)) * (last - first) ** 0.3
    yield from sorted(scores, key=scores.__getitem__, reverse=True)[:_SEEDS]


def _start(tracks: Tracks, keyframes: list[int], focal: Focal, a: int, b: int) -> tuple[Bundle, np.ndarray] | None:
    in_a, in_b = (own.astype(float) for own in tracks.shared(keyframes[a], keyframes[b]))
    bundle = Bundle.of(tracks, keyframes, focal)
    placed = relative_pose(in_a, in_b, (bundle.focals[a], bundle.focals[b]))
    if placed is None:
        return None
    bundle.rotations[b], bundle.centres[b] = placed.rotation, placed.centre
    known = bundle.views([a, b])
    _retriangulate(bundle, bundle.sightings(known))
    _grow(bundle, known, _SEED_VIEWS)
    if known.sum() > 2:
        refine(bundle, known, 1)
    return (bundle, known) if bundle.good.sum() > 2 * FEW else None


def _grow(bundle: Bundle, known: np.ndarray, most: int) -> None:
    failed, recent, whole_at = bundle.views([]), [], 2 * _SEED_VIEWS
    while known.sum() < most:
        settled = np.zeros(len(bundle.points), bool)
        settled[bundle.point[bundle.good]] = True
        usable = settled[bundle.point]
        counts = np.bincount(bundle.view[usable], minlength=len(known)) * ~(known | failed)
        view = int(counts.argmax())
        if counts[view] < FEW:
            return
        rows = np.flatnonzero(usable & (bundle.view == view))
        placed = absolute_pose(bundle.pixels[rows], bundle.points[bundle.point[rows]], bundle.focals[view])
        if placed is None or placed.inliers.sum() < 0.75 * FEW:
            failed[view] = True
            continue
        bundle.rotations[view], bundle.centres[view], known[view] = placed.rotation, placed.centre, True
        _retriangulate(bundle, bundle.sightings(known, bundle.views([view])))
        recent.append(view)
        if known.sum() >= whole_at:
            refine(bundle, known, 1)
            whole_at *= 2
        elif len(recent) % 2 == 0:
            refine(bundle, known, 1, bundle.views(recent[-_WINDOW:]), lens=False)


def _zooming(fixed: Bundle, known: np.ndarray) -> Bundle | None:
    """The solve with a lens a keyframe, if that explains the pictures much better."""
    if known.sum() < 4 or len(set(fixed.lens)) > 1:
        return None
    bundle, rows = fixed.copy(), fixed.sightings(known)
    bundle.lens = bundle.frames.copy()
    before = adjust(bundle, rows, known, Freedom(), iterations=0)
    if adjust(bundle, rows, known, Freedom(), iterations=6) > 0.9 * before:
        return None
    # The points that show the zoom best are the ones that a fixed lens threw out.
    for tolerance in (12.0, 5.0):
        bundle.triangulate(rows)
        bundle.judge(rows, tolerance)
        adjust(bundle, rows, known, Freedom(), iterations=15)
    refine(bundle, known, 1)
    better = 1 - bundle.closeness(known) < 0.75 * (1 - fixed.closeness(known))
    return bundle if better and bundle.focals[known].max() > _LEAST_ZOOM * bundle.focals[known].min() else None
