"""The stage as solids, frame by frame through one shot."""

import math
from collections.abc import Iterable

import numpy as np

from ..trajectory import Prop, Trajectory, figure
from ..trajectory.geometry import about_axis
from ..trajectory.motion import Motion
from ..trajectory.stage import ACTOR_FORMS
from . import materials
from .forms import form_solids
from .mannequin import mannequin_solids
from .raster import Surface, rasterise
from .solids import Solids, joined

HORIZON_TILES = 240  # the set fades into the sky over this many tiles, and is not drawn beyond
_THUMBNAILS, _THUMBNAIL_SIDE = 12, 160
_PROP_MATERIALS = {
    "tree": materials.FOLIAGE,
    "plant": materials.FOLIAGE,
    "table": materials.FURNITURE,
    "seat": materials.FURNITURE,
}


class Scene:
    def __init__(self, trajectory: Trajectory, index: int) -> None:
        self.size, self.tile = trajectory.size, trajectory.stage.tile
        self.c2w, self.K = trajectory.cameras(index)
        self.points = trajectory.stage.points(trajectory.shots[index].world)
        self.motions = trajectory.motions(index)
        self.people = [i for i, motion in enumerate(self.motions) if motion.subject.form == "person"]
        # Tiles are fixed in the world, so they would swim over anything that moves.
        self.is_textured, self.is_actor = np.ones(256, np.uint8), np.zeros(256, np.uint8)
        for i, motion in enumerate(self.motions):
            own = slice(materials.of_subject(i), materials.of_subject(i + 1))
            self.is_actor[own] = actor = motion.subject.form in ACTOR_FORMS
            self.is_textured[own] = not (actor or motion.subject.path or max(motion.subject.size) < 4 * self.tile)
        reach = HORIZON_TILES * self.tile
        low, high = self.c2w[:, :3, 3].min(0) - reach, self.c2w[:, :3, 3].max(0) + reach
        self._set = set_solids(prop for prop in trajectory.stage.props if _within(prop, low, high))

    def solids(self, frame: int) -> Solids:
        return joined([self._set, subject_solids(self.motions, frame, range(len(self.motions)))])

    def surface(self, frame: int, *, people: bool = True, scale: float = 1.0) -> Surface:
        width, height = (max(round(side * scale), 1) for side in self.size)
        shown = [i for i in range(len(self.motions)) if people or i not in self.people]
        solids = joined([self._set, subject_solids(self.motions, frame, shown)])
        return rasterise(solids, self.c2w[frame], self.K[frame] * [[scale], [scale], [1]], (width, height))

    def with_people(self, empty: Surface, frame: int) -> Surface:
        return rasterise(
            subject_solids(self.motions, frame, self.people), self.c2w[frame], self.K[frame], self.size, over=empty
        )

    def repeats(self, frame: int) -> bool:
        """Whether nothing has moved since the frame before."""
        tracks = [self.c2w, self.K]
        for motion in self.motions:
            tracks += [motion.positions, motion.facings, motion.angles, motion.strides]
        return frame > 0 and all(np.array_equal(track[frame], track[frame - 1]) for track in tracks)

    def thumbnails(self, *, people: bool = True) -> list[Surface]:
        """Small surfaces of evenly spread frames, for measuring the shot."""
        frames = np.linspace(0, len(self.c2w) - 1, min(_THUMBNAILS, len(self.c2w))).round().astype(int)
        return [self.surface(frame, people=people, scale=min(_THUMBNAIL_SIDE / max(self.size), 1)) for frame in frames]


def set_solids(props: Iterable[Prop]) -> Solids:
    return joined([_prop_solids(prop) for prop in props])


def subject_solids(motions: list[Motion], frame: int, indices: Iterable[int]) -> Solids:
    return joined([_painted(_one_subject(motions[i], frame), materials.of_subject(i)) for i in indices])


def _within(prop: Prop, low: np.ndarray, high: np.ndarray) -> bool:
    (x, _, z), radius = prop.position, max(prop.size)
    return bool(low[0] - radius < x < high[0] + radius and low[2] - radius < z < high[2] + radius)


def _prop_solids(prop: Prop) -> Solids:
    if prop.form == "person":
        standing = figure.joints(figure.posture_angles("stand", 0))
        solids, size = mannequin_solids(standing, 1), (prop.size[1] / figure.HEIGHT,) * 3
    else:
        solids, size = form_solids(prop.form), prop.size
    placed = solids.moved(about_axis(1, prop.facing) * size, np.array(prop.position))
    return _painted(placed, _PROP_MATERIALS.get(prop.form, materials.SET))


def _one_subject(motion: Motion, frame: int) -> Solids:
    subject = motion.subject
    if subject.form == "person":
        return mannequin_solids(motion.joints(frame), subject.size[1] / figure.HEIGHT)
    solids = form_solids(subject.form, motion.strides[frame] * math.sin(motion.phases[frame]))
    return solids.moved(about_axis(1, motion.facings[frame]) * subject.size, motion.positions[frame])


def _painted(solids: Solids, material: int) -> Solids:
    return solids._replace(materials=solids.materials + material)
