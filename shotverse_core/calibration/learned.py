"""The paper's back end: a network such as Pi3 gives poses and depth, which the tracks then polish and check."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from ..trajectory.geometry import poses
from .adjustment import Freedom, adjust
from .anchors import align, moved
from .backend import Guess, Joining
from .bundle import Bundle, Focal
from .geometric import from_the_same_station
from .job import Estimate
from .tracks import Tracks
from .travelling import polish

_AT_ONCE, _OVERLAP = 24, 4  # frames
_ANCHORS, _PARTNERS = 4, 5


class Learned:
    def __init__(self, estimate: Callable[[Sequence[int]], Estimate], size: tuple[int, int]) -> None:
        self.estimate, self.size = estimate, size

    def solve_travelling(self, tracks: Tracks, keyframes: list[int], focal: Focal) -> Bundle | None:
        bundle = Bundle.of(tracks, keyframes, focal)
        c2w, depths, focals = np.zeros((len(keyframes), 4, 4)), np.zeros(len(bundle.view)), []
        for start in range(0, max(len(keyframes) - _OVERLAP, 1), _AT_ONCE - _OVERLAP):
            found = self.estimate(keyframes[start : start + _AT_ONCE])
            rows = np.flatnonzero((bundle.view >= start) & (bundle.view < start + _AT_ONCE))
            own, into = (
                self._depths_at(found, bundle.view[rows] - start, bundle.pixels[rows]),
                Guess(np.eye(3), 1, np.zeros(3)),
            )
            if start:
                shared = bundle.view[rows] < start + _OVERLAP
                medians = float(np.median(own[shared])), float(np.median(depths[rows[shared]]))
                into = align(found.c2w[:_OVERLAP], c2w[start : start + _OVERLAP], medians)
            c2w[start : start + _AT_ONCE], depths[rows] = moved(found.c2w, into), into.scale * own
            focals += found.focals.tolist()
        bundle.rotations, bundle.centres = c2w[:, :3, :3].copy(), c2w[:, :3, 3].copy()
        bundle.focals[:] = bundle.expected_focals[:] = np.median(focals) * self.size[0]
        rows = bundle.sightings(bundle.views())
        rays = bundle.rays(rows)
        reach = depths / np.einsum("ni,ni->n", rays, bundle.rotations[bundle.view, :, 2])
        bundle.points = bundle.per_point(rows, bundle.centres[bundle.view] + rays * reach[:, None])[1]
        for tolerance in (40.0, 8.0):
            bundle.judge(rows, tolerance)
            adjust(bundle, rows, bundle.views(), Freedom())
        return polish(bundle, bundle.views())

    def guesses(self, joining: Joining) -> Iterator[Guess]:
        """The passage's anchors are reconstructed jointly with those of the passages most like it."""
        bundle, owner = joining.bundle, joining.owner
        if len(set(bundle.station[joining.new])) == 1:
            yield from from_the_same_station(joining)
        counts = np.bincount(owner[bundle.view[joining.links]][joining.world[bundle.view[joining.links]]])
        partners = [owner == partner for partner in np.argsort(-counts)[:_PARTNERS] if counts[partner]]
        new, *old = (_spread(np.flatnonzero(views)) for views in (joining.new, *partners))
        views = np.concatenate([new, *old])
        found, known = (
            self.estimate(bundle.frames[views].tolist()),
            poses(bundle.rotations[views], bundle.centres[views]),
        )
        ours, theirs = slice(len(new)), slice(len(new), None)
        into_world = align(found.c2w[theirs], known[theirs], self._scene_depths(bundle, views, found, theirs))
        depths = self._scene_depths(bundle, views, found, ours)
        guess = align(
            known[ours], moved(found.c2w[ours], into_world), depths and (depths[1], depths[0] * into_world.scale)
        )
        # A camera that neither turned nor travelled has told nothing of its own lens.
        unknown = bundle.focals[new].min() / bundle.expected_focals[new].min()
        zoom = np.median(found.focals[ours] * self.size[0] / bundle.focals[new]) if abs(unknown - 1) < 0.02 else 1
        yield guess._replace(zoom=float(zoom))

    def _scene_depths(
        self, bundle: Bundle, views: np.ndarray, found: Estimate, part: slice
    ) -> tuple[float, float] | None:
        """The network's and the bundle's, at the same pixels of the views that have a depth of their own."""
        travelling = np.bincount(bundle.station)[bundle.station] == 1
        slot = np.full(len(bundle.frames), -1)
        slot[views[part]] = np.arange(len(views))[part]
        rows = np.flatnonzero(
            (travelling & (slot >= 0))[bundle.view] & bundle.good & (bundle.tracks[bundle.point] >= 0)
        )
        if not len(rows):
            return None
        theirs = self._depths_at(found, slot[bundle.view[rows]], bundle.pixels[rows])
        return float(np.median(theirs)), float(np.median(bundle.in_camera(rows)[:, 2]))

    def _depths_at(self, found: Estimate, pictures: np.ndarray, pixels: np.ndarray) -> np.ndarray:
        grid = np.array(found.depths.shape[:0:-1])
        x, y = np.clip(((pixels / self.size + 0.5) * grid).astype(int), 0, grid - 1).T
        return found.depths[pictures, y, x]


def _spread(views: np.ndarray) -> np.ndarray:
    return views[np.unique(np.linspace(0, len(views) - 1, _ANCHORS).round().astype(int))]
