"""The Trajectory: captions, a stage and shots, from which poses are baked on first use."""

from collections import defaultdict
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Annotated

import numpy as np
from pydantic import Field, model_validator

from ..limits import MAX_FPS, MAX_FRAMES, MAX_SHOTS, MAX_SIDE, MIN_FPS, MIN_SIDE
from .bake import bake
from .motion import Motion, motion
from .record import Record
from .shot import Shot
from .stage import Stage, Waypoint

DEFAULT_FPS, DEFAULT_SIZE = 16.0, (832, 480)
Side = Annotated[int, Field(ge=MIN_SIDE, le=MAX_SIDE)]


class Trajectory(Record):
    caption: str = ""
    fps: float = Field(default=DEFAULT_FPS, ge=MIN_FPS, le=MAX_FPS)
    size: tuple[Side, Side] = DEFAULT_SIZE  # width, height
    stage: Stage = Field(default_factory=Stage)
    shots: tuple[Shot, ...] = Field(min_length=1, max_length=MAX_SHOTS)

    @model_validator(mode="after")
    def _is_consistent(self) -> "Trajectory":
        shot_ids = {shot.id for shot in self.shots}
        subject_ids = {subject.id for subject in self.stage.subjects}
        if self.frames > MAX_FRAMES:
            raise ValueError(f"{self.frames} frames is over the limit of {MAX_FRAMES}")
        if len(shot_ids) < len(self.shots) or len(subject_ids) < len(self.stage.subjects):
            raise ValueError("two shots or two subjects have the same id")
        for shot in self.shots:
            if shot.subject is not None and shot.subject not in subject_ids:
                raise ValueError(f"shot {shot.id} is on {shot.subject!r}, who is not on the stage")
        for subject in self.stage.subjects:
            if any(mark.shot not in shot_ids for mark in subject.path):
                raise ValueError(f"{subject.id!r} has a waypoint in a shot that does not exist")
            for marks in _by_shot(subject.path).values():
                if any(later.at - mark.at < 1e-9 for mark, later in pairwise(marks)):
                    raise ValueError(f"the waypoints of {subject.id!r} must be in order of time")
        return self

    @property
    def frames(self) -> int:
        return sum(shot.frames for shot in self.shots)

    @property
    def cuts(self) -> list[int]:
        """The first frame of each shot after the first."""
        return list(accumulate(shot.frames for shot in self.shots[:-1]))

    @property
    def worlds(self) -> list[int]:
        """A number a shot; shots with the same number share one coordinate system."""
        return [shot.world for shot in self.shots]

    @property
    def summary(self) -> str:
        count, (width, height) = len(self.shots), self.size
        length = f"{self.frames} frames, {self.frames / self.fps:.1f} s at {self.fps:g} fps"
        return f"{count} shot{'s' * (count > 1)}, {length}, {width}x{height}"

    @property
    def has_surfaces(self) -> bool:
        """Cameras from footage come with points at most, and a floor that is only a guess."""
        return bool(self.stage.subjects or self.stage.props) or all(shot.confidence is None for shot in self.shots)

    @property
    def c2w(self) -> np.ndarray:
        """(frames, 4, 4), read-only."""
        return self._baked[0]

    @property
    def K(self) -> np.ndarray:
        """(frames, 3, 3) in pixels, read-only."""
        return self._baked[1]

    def cameras(self, index: int) -> tuple[np.ndarray, np.ndarray]:
        """`c2w` and `K` of one shot."""
        shot = self.shots[index]
        return bake(shot, self._marks[shot.subject][index] if shot.subject else (), self.size, self.fps)

    def marks(self, subject: str, index: int) -> list[Waypoint]:
        """A subject's waypoints in one shot, or else the one that it was left at."""
        return self._marks[subject][index]

    def motions(self, index: int) -> list[Motion]:
        """Every subject through each frame of one shot."""
        shot = self.shots[index]
        seconds = shot.frames / self.fps
        return [motion(s, self._marks[s.id][index], shot.times, seconds) for s in self.stage.subjects]

    def __eq__(self, other: object) -> bool:
        # pydantic would also compare the cached arrays, which have no truth value.
        return isinstance(other, Trajectory) and self.model_dump() == other.model_dump()

    def __hash__(self) -> int:
        return hash(self.shots)

    @cached_property
    def _baked(self) -> tuple[np.ndarray, np.ndarray]:
        c2w, K = map(np.concatenate, zip(*map(self.cameras, range(len(self.shots))), strict=True))
        c2w.flags.writeable = K.flags.writeable = False
        return c2w, K

    @cached_property
    def _marks(self) -> dict[str, list[list[Waypoint]]]:
        marks: dict[str, list[list[Waypoint]]] = {}
        for s in self.stage.subjects:
            own = _by_shot(s.path)
            last = Waypoint(shot=self.shots[0].id, at=0, position=s.position, facing=s.facing, posture=s.posture)
            marks[s.id] = []
            for shot in self.shots:
                marks[s.id].append(own.get(shot.id, [last]))
                last = marks[s.id][-1][-1]
        return marks


def _by_shot(path: tuple[Waypoint, ...]) -> dict[str, list[Waypoint]]:
    marks = defaultdict(list)
    for mark in path:
        marks[mark.shot].append(mark)
    return marks
