"""What stands in front of the cameras."""

from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from ..limits import MAX_METRES, MAX_POINTS, MAX_PROPS, MAX_SHOTS, MAX_SUBJECTS
from .record import Degrees, Ease, Name, Point, Record, Share

Form = Literal[
    "person", "animal", "bird", "car", "bike", "boat", "aircraft", "statue", "building", "tower", "pyramid",
    "tree", "plant", "rock", "table", "seat", "panel", "lamp", "bottle", "ring", "ball", "cylinder", "box",
]  # fmt: skip
Posture = Literal["stand", "sit", "kneel", "crouch", "lie"]
Extent = Annotated[float, Field(ge=1e-4, le=MAX_METRES)]
ACTOR_FORMS = ("person", "animal", "bird")


class Prop(Record):
    """A piece of the set. `position` is the middle of its base; `size` is width, height and depth."""

    form: Form
    position: Point
    size: tuple[Extent, Extent, Extent]
    facing: Degrees = 0.0


class Waypoint(Record):
    """A subject's state at one moment of the shot with the id `shot`."""

    shot: Name
    at: Share
    position: Point
    facing: Degrees = 0.0
    posture: Posture = "stand"
    reach: Share = 0.0  # how far the hands are held out in front
    ease: Ease = "flow"


class Subject(Prop):
    """Someone or something that the script names. It stays where its last waypoint left it."""

    id: Name
    posture: Posture = "stand"
    path: tuple[Waypoint, ...] = ()


class Cloud(Record):
    """Points that were recovered from footage, for the shots of one world."""

    world: int = Field(ge=0)
    points: tuple[Point, ...] = Field(min_length=1, max_length=MAX_POINTS)


class Stage(Record):
    subjects: tuple[Subject, ...] = Field(default=(), max_length=MAX_SUBJECTS)
    props: tuple[Prop, ...] = Field(default=(), max_length=MAX_PROPS)
    clouds: tuple[Cloud, ...] = Field(default=(), max_length=MAX_SHOTS)
    tile: Extent = 0.5  # side of the squares that texture the floor and the set

    def points(self, world: int) -> np.ndarray:
        return np.reshape([point for cloud in self.clouds if cloud.world == world for point in cloud.points], (-1, 3))
