"""Views, points and the sightings that tie them together."""

from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np

from ..trajectory.geometry import unit
from .tracks import Tracks

Focal = float | np.ndarray  # pixels: one for all views, or one each
TOLERANCE = 2.0  # pixels within which a sighting agrees with its point
_LEAST_SPREAD = np.radians(0.25)  # of the rays to a point about their mean, for its depth to mean anything


@dataclass
class Bundle:
    """Views with the same `station` have one centre, and those with the same `lens` one focal length."""

    frames: np.ndarray
    rotations: np.ndarray  # camera to world
    centres: np.ndarray
    focals: np.ndarray  # pixels
    expected_focals: np.ndarray  # what to believe where the pictures do not tell
    station: np.ndarray
    lens: np.ndarray
    tracks: np.ndarray  # a row a point, as is `points`, which is NaN until placed
    points: np.ndarray
    view: np.ndarray  # a row a sighting, from here on
    point: np.ndarray
    pixels: np.ndarray  # from the middle of the picture
    good: np.ndarray

    @classmethod
    def of(cls, tracks: Tracks, frames: Sequence[int], focal: Focal) -> "Bundle":
        count = len(frames)
        ids, point = np.unique(np.concatenate([tracks.ids[frame] for frame in frames]), return_inverse=True)
        return cls(
            frames=np.array(frames), rotations=np.tile(np.eye(3), (count, 1, 1)), centres=np.zeros((count, 3)),
            focals=np.full(count, focal), expected_focals=np.full(count, focal), station=np.array(frames),
            lens=np.array(frames) if np.ndim(focal) else np.full(count, frames[0]),
            tracks=ids, points=np.full((len(ids), 3), np.nan),
            view=np.repeat(np.arange(count), [len(tracks.ids[frame]) for frame in frames]), point=point,
            pixels=np.concatenate([tracks.pixels[frame] for frame in frames]).astype(float),
            good=np.zeros(len(point), bool),
        )  # fmt: skip

    @classmethod
    def joined(cls, parts: Sequence["Bundle"]) -> "Bundle":
        whole = cls(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(cls)))
        sightings = [len(part.view) for part in parts]
        whole.view += np.repeat(np.cumsum([0, *(len(part.frames) for part in parts[:-1])]), sightings)
        whole.point += np.repeat(np.cumsum([0, *(len(part.points) for part in parts[:-1])]), sightings)
        return whole

    def copy(self) -> "Bundle":
        return Bundle.joined([self])

    def views(self, indices: Sequence[int] | np.ndarray | slice = slice(None)) -> np.ndarray:
        """A mask over the views."""
        mask = np.zeros(len(self.frames), bool)
        mask[indices] = True
        return mask

    def rays(self, rows: np.ndarray) -> np.ndarray:
        """In the world, for some sightings."""
        view = self.view[rows]
        return np.einsum("nij,nj->ni", self.rotations[view], unit(np.c_[self.pixels[rows], self.focals[view]]))

    def in_camera(self, rows: np.ndarray) -> np.ndarray:
        view = self.view[rows]
        return np.einsum("nji,nj->ni", self.rotations[view], self.points[self.point[rows]] - self.centres[view])

    def errors(self, rows: np.ndarray) -> np.ndarray:
        """Pixels; infinite for a point that is behind the camera or not placed."""
        seen = self.in_camera(rows)
        misses = (
            seen[:, :2] * (self.focals[self.view[rows]] / np.maximum(seen[:, 2], 1e-9))[:, None] - self.pixels[rows]
        )
        return np.where(seen[:, 2] > 0, np.linalg.norm(misses, axis=1), np.inf)

    def sightings(self, known: np.ndarray, touching: np.ndarray | None = None) -> np.ndarray:
        """The rows of the `known` views, for the points that the `touching` views see."""
        rows = known[self.view]
        if touching is not None:
            wanted = np.zeros(len(self.points), bool)
            wanted[self.point[touching[self.view]]] = True
            rows &= wanted[self.point]
        return np.flatnonzero(rows)

    def per_point(self, rows: np.ndarray, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The points that these sightings are of, and the mean of `values` for each."""
        points, slot, counts = np.unique(self.point[rows], return_inverse=True, return_counts=True)
        sums = [np.bincount(slot, column, len(points)) for column in values.reshape(len(rows), values[:1].size).T]
        return points, (np.transpose(sums) / counts[:, None]).reshape(len(points), *values.shape[1:])

    def triangulate(self, rows: np.ndarray, least_spread: float = _LEAST_SPREAD) -> None:
        """Points whose rays are too near parallel are left unplaced."""
        if not len(rows):
            return
        rays = self.rays(rows)
        across = np.eye(3) - rays[:, :, None] * rays[:, None]
        points, system = self.per_point(rows, np.c_[across, across @ self.centres[self.view[rows], :, None]])
        solved = np.linalg.solve(system[..., :3] + 1e-12 * np.eye(3), system[..., 3:])[..., 0]
        spread = np.sqrt(np.abs(np.linalg.eigvalsh(system[..., :3])[:, 0]))
        self.points[points] = np.where((spread > least_spread)[:, None], solved, np.nan)

    def place_along_rays(self, rows: np.ndarray, distance: float = 1.0) -> None:
        """For points that are seen from one station only."""
        if len(rows):
            points, places = self.per_point(rows, self.centres[self.view[rows]] + distance * self.rays(rows))
            self.points[points] = places

    def judge(self, rows: np.ndarray, tolerance: float = TOLERANCE) -> None:
        """A point that often disagrees is on something that moves, and goes altogether."""
        agrees = self.errors(rows) < tolerance
        agreeing, seen = (np.bincount(self.point[rows], own, len(self.points)) for own in (agrees, None))
        self.good[rows] = agrees & ((agreeing >= 2) & (agreeing > 0.7 * seen))[self.point[rows]]

    def closeness(self, known: np.ndarray | None = None) -> float:
        """How well the cameras explain all the points that were seen thrice or more, from 0 to 1."""
        known = self.views() if known is None else known
        rows = self.sightings(known)
        rows = rows[np.bincount(self.point[rows])[self.point[rows]] >= min(3, known.sum())]
        errors, other = self.errors(rows), self.copy()
        # A point that is too far away to have been placed is tried where its rays meet, and as a direction.
        if len(set(self.station)) > 1:
            other.triangulate(rows, 0)
            errors = np.minimum(errors, other.errors(rows))
        other.place_along_rays(rows, 1e6)
        return float(np.sum(1 / (1 + np.minimum(errors, other.errors(rows)) ** 2)) / max(len(rows), 1))

    def move(self, views: np.ndarray, rotation: np.ndarray, scale: float, offset: np.ndarray) -> None:
        """The views, and the points that they see."""
        points = np.unique(self.point[views[self.view]])
        self.points[points] = scale * self.points[points] @ rotation.T + offset
        self.centres[views] = scale * self.centres[views] @ rotation.T + offset
        self.rotations[views] = rotation @ self.rotations[views]
