"""The default back end, which needs no weights."""

from collections.abc import Iterator

import numpy as np

from .backend import Guess, Joining
from .bundle import Bundle, Focal
from .estimators import Placed, absolute_pose, on_one_plane, relative_pose
from .matching import LEAST_MATCHES
from .tracks import Tracks
from .travelling import solve_travelling
from .tripod import turn_and_zoom

_ZOOMS = (0.7, 1.0, 1.4, 2.0)  # tried for a lens that its own shot cannot tell
_LEAST_FOR_TWO_TRIPODS = 60  # they have no third view to bear a match out


class Geometric:
    def solve_travelling(self, tracks: Tracks, keyframes: list[int], focal: Focal) -> Bundle | None:
        return solve_travelling(tracks, keyframes, focal)

    def guesses(self, joining: Joining) -> Iterator[Guess]:
        bundle = joining.bundle
        stands_still = len(set(bundle.station[joining.new])) == 1
        if stands_still:
            yield from from_the_same_station(joining)
        if len(set(bundle.station[joining.world])) > 1:
            yield from _against_points(joining, stands_still)
        elif stands_still:
            yield from _against_one_station(joining)


def from_the_same_station(joining: Joining) -> Iterator[Guess]:
    """A camera that was only turned or zoomed between the shots."""
    bundle = joining.bundle
    old, new, a, b = joining.best_pair()
    if len(a) >= LEAST_MATCHES and np.sum(bundle.station == bundle.station[old]) == np.sum(
        joining.owner == joining.owner[old]
    ):
        fits = on_one_plane(a, b)
        if fits.mean() > 0.85:
            turn, focal = turn_and_zoom(a[fits], b[fits], bundle.focals[old])
            placed = Placed(bundle.rotations[old] @ turn, bundle.centres[old], focal, fits)
            yield _placing(bundle, new, placed, 1)._replace(station=int(bundle.station[old]))


def _against_points(joining: Joining, stands_still: bool) -> Iterator[Guess]:
    bundle, links = joining.bundle, joining.links
    own = links[joining.new[bundle.view[links]]]
    theirs = _solid_points(bundle, links[joining.world[bundle.view[links]]])
    rows = own[np.isfinite(theirs[bundle.point[own], 0])]
    counts = np.bincount(bundle.view[rows], minlength=1)
    for view in np.argsort(-counts)[:2]:
        seen = rows[bundle.view[rows] == view]
        if len(seen) < LEAST_MATCHES:
            return
        points = theirs[bundle.point[seen]]
        placed = absolute_pose(bundle.pixels[seen], points, bundle.focals[view], find_focal=stands_still)
        if placed is None or placed.inliers.sum() < 0.75 * LEAST_MATCHES:
            continue
        # The same points, at their distances within the passage, give its scale.
        near = np.linalg.norm(_solid_points(bundle, own)[bundle.point[seen]] - bundle.centres[view], axis=1)
        ratios = (np.linalg.norm(points - placed.centre, axis=1) / near)[placed.inliers & np.isfinite(near)]
        if stands_still or len(ratios) >= LEAST_MATCHES // 2:
            yield _placing(bundle, view, placed, 1 if stands_still else float(np.median(ratios)))


def _against_one_station(joining: Joining) -> Iterator[Guess]:
    bundle = joining.bundle
    old, new, a, b = joining.best_pair()
    # A flat thing, such as a poster, fits two poses, and may hang in two rooms.
    if len(a) < _LEAST_FOR_TWO_TRIPODS or np.sum(~on_one_plane(a, b)) < LEAST_MATCHES:
        return
    tried = [relative_pose(a, b, (bundle.focals[old], zoom * bundle.focals[new])) for zoom in _ZOOMS]
    for placed in sorted(filter(None, tried), key=lambda placed: -placed.inliers.sum())[:2]:
        rotation, centre = bundle.rotations[old], bundle.centres[old]
        yield _placing(
            bundle,
            new,
            placed._replace(rotation=rotation @ placed.rotation, centre=centre + rotation @ placed.centre),
            1,
        )


def _placing(bundle: Bundle, view: int, placed: Placed, scale: float) -> Guess:
    rotation = placed.rotation @ bundle.rotations[view].T
    offset = placed.centre - scale * rotation @ bundle.centres[view]
    return Guess(rotation, scale, offset, placed.focal / bundle.focals[view])


def _solid_points(bundle: Bundle, rows: np.ndarray) -> np.ndarray:
    """All points, NaN but for those to which these sightings alone give a depth."""
    bundle.points[bundle.point[rows]] = np.nan
    bundle.triangulate(rows)
    points, errors = bundle.per_point(rows, bundle.errors(rows))
    solid = np.full_like(bundle.points, np.nan)
    solid[points[errors < 1.5]] = bundle.points[points[errors < 1.5]]
    return solid
