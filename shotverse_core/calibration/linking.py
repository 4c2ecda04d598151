"""Gathering passages into worlds. A back end guesses where one lies; only the pictures can confirm it."""

from collections.abc import Iterator
from dataclasses import replace

import cv2
import numpy as np

from .adjustment import Freedom, adjust
from .backend import Backend, Guess, Joining
from .bundle import Bundle
from .clip import Progress
from .estimators import on_one_plane
from .matching import LEAST_MATCHES
from .passages import Passage

_LEAST_AGREEING = 0.4  # of the points that the two have in common
# Of one of the pictures. Less could be a poster, or a person, that two scenes share.
_LEAST_AREA = {"flat": 0.3, "two views": 0.15, "solid": 0.05}
_SAME_LENS = 1.04
_LEAST_KEPT = 0.85  # of the passage's own sightings
_SMALL_WORLD = 6  # passages that are adjusted together at each step


def gather(
    bundle: Bundle, owner: np.ndarray, passages: list[Passage], backend: Backend, area: float, progress: Progress
) -> Iterator[tuple[list[int], Bundle]]:
    """Each world's passages, and the bundle in which they lie together. `area` is a picture's, in pixels."""
    left = sorted(range(len(passages)), key=lambda i: (passages[i].kind != "travelling", -len(passages[i].frames)))
    while left:
        members, tried = [left.pop(0)], dict[int, int]()
        while True:
            progress("Linking shots", 1 - len(left) / len(passages))
            world = np.isin(owner, members)
            counts = _shared_counts(bundle, owner, world)
            # One that failed is tried again once the world has more to offer it.
            hopeful = [i for i in left if counts[i] >= max(LEAST_MATCHES, 1.2 * tried.get(i, 0))]
            if not hopeful:
                break
            chosen = max(hopeful, key=lambda i: counts[i])
            tried[chosen] = counts[chosen]
            joining = Joining(bundle, owner, world, owner == chosen, _links(bundle, world, owner == chosen))
            for guess in backend.guesses(joining):
                if joined := _confirmed(joining, guess, area, len(members) < _SMALL_WORLD):
                    bundle = joined
                    members.append(chosen)
                    left.remove(chosen)
                    break
        if len(members) > 1:
            rows = bundle.sightings(world)
            _share_lenses(bundle, [owner == i for i in members])
            adjust(bundle, rows, world, Freedom(), iterations=12)
            bundle.judge(rows)
        yield members, bundle


def _share_lenses(bundle: Bundle, passages: list[np.ndarray]) -> None:
    """Fixed lenses that are the same as far as can be told are one lens, which all those shots then measure."""
    fixed = sorted((own for own in passages if len(set(bundle.lens[own])) == 1), key=lambda own: bundle.focals[own][0])
    while fixed:
        count = sum(bundle.focals[own][0] < _SAME_LENS * bundle.focals[fixed[0]][0] for own in fixed)
        alike, fixed = np.any(fixed[:count], axis=0), fixed[count:]
        bundle.lens[alike], bundle.focals[alike] = bundle.lens[alike][0], bundle.focals[alike].mean()


def _shared_counts(bundle: Bundle, owner: np.ndarray, world: np.ndarray) -> np.ndarray:
    rows = np.flatnonzero(bundle.tracks[bundle.point] < 0)
    rows = rows[np.isin(bundle.point[rows], bundle.point[rows[world[bundle.view[rows]]]])]
    distinct = np.unique(bundle.point[rows] * len(owner) + owner[bundle.view[rows]])
    return np.bincount(distinct % len(owner), minlength=owner.max() + 1)


def _links(bundle: Bundle, world: np.ndarray, new: np.ndarray) -> np.ndarray:
    rows = bundle.sightings(world | new, new)
    return rows[np.isin(bundle.point[rows], bundle.point[rows[world[bundle.view[rows]]]])]


def _confirmed(joining: Joining, guess: Guess, area: float, all_free: bool) -> Bundle | None:
    bundle, new, links = joining.bundle.copy(), joining.new, joining.links
    both = joining.world | new
    own = np.flatnonzero(new[bundle.view] & (bundle.tracks[bundle.point] >= 0))
    own_before = bundle.good[own].sum()
    bundle.move(new, guess.rotation, guess.scale, guess.offset)
    bundle.focals[new] *= guess.zoom
    if guess.station is not None:
        bundle.station[new] = guess.station
    bundle.triangulate(links)
    if len(set(bundle.station[new])) == 1:
        depths = bundle.in_camera(links)[:, 2]
        depth = float(np.median(depths[depths > 0])) if np.any(depths > 0) else 1.0
        bundle.place_along_rays(own, depth)
        bundle.place_along_rays(links[np.isnan(depths)], depth)
    rows = bundle.sightings(both, None if all_free else new)
    for tolerance in (25.0, 6.0, 2.5):
        bundle.judge(links, tolerance)
        adjust(bundle, rows, both if all_free else new, Freedom(), iterations=6)
    bundle.judge(rows)

    agreeing = links[bundle.good[links]]
    points = np.intersect1d(*(bundle.point[agreeing[side[bundle.view[agreeing]]]] for side in (new, joining.world)))
    if len(points) < max(LEAST_MATCHES, _LEAST_AGREEING * len(set(bundle.point[links]))):
        return None
    agreeing = agreeing[np.isin(bundle.point[agreeing], points)]
    widest = max(
        _covered(bundle.pixels[agreeing[bundle.view[agreeing] == view]]) for view in set(bundle.view[agreeing])
    )
    flat = on_one_plane(*replace(joining, links=agreeing).best_pair()[2:]).mean() > 0.9
    evidence = "flat" if flat else "solid" if len(set(bundle.station[both])) > 2 else "two views"
    return (
        bundle
        if widest >= _LEAST_AREA[evidence] * area and bundle.good[own].sum() >= _LEAST_KEPT * own_before
        else None
    )


def _covered(pixels: np.ndarray) -> float:
    """The area of the points' hull, without the outermost, so that a few chance matches cannot widen it."""
    low, high = np.quantile(pixels, [0.03, 0.97], axis=0)
    inner = pixels[np.all((pixels >= low) & (pixels <= high), axis=1)]
    return cv2.contourArea(cv2.convexHull(inner.astype(np.float32))) if len(inner) >= 3 else 0
