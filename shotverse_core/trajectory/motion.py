"""Where a subject is, and how it holds itself, through one shot."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from . import figure
from .geometry import about_axis
from .spline import interpolate
from .stage import Subject, Waypoint

_WALKING_SPEED = 0.75  # body heights a second


@dataclass(frozen=True)
class Motion:
    """A row for each asked moment."""

    subject: Subject
    positions: np.ndarray
    facings: np.ndarray
    angles: np.ndarray
    phases: np.ndarray  # of the walk cycle, in radians
    strides: np.ndarray

    def joints(self, moment: int) -> np.ndarray:
        """A person's skeleton in the world."""
        own = figure.joints(self.angles[moment], self.phases[moment], self.strides[moment])
        scaled = own * self.subject.size[1] / figure.HEIGHT
        return scaled @ about_axis(1, self.facings[moment]).T + self.positions[moment]


def positions_at(marks: Sequence[Waypoint], times: np.ndarray) -> np.ndarray:
    return _through(marks, np.array([mark.position for mark in marks]), times)


def stride(pace: np.ndarray | float) -> np.ndarray:
    """From body heights a second."""
    walks = np.divide(pace, _WALKING_SPEED)
    return np.minimum(walks, np.minimum(np.sqrt(walks), 2))


def motion(subject: Subject, marks: Sequence[Waypoint], times: np.ndarray, seconds: float) -> Motion:
    """`marks` are the subject's waypoints in a shot that lasts `seconds`."""
    positions = positions_at(marks, times)
    facings = _through(marks, np.unwrap([mark.facing for mark in marks], period=360)[:, None], times)[:, 0]
    angles = _through(marks, np.array([figure.posture_angles(m.posture, m.reach) for m in marks]), times)
    phases, strides = np.zeros((2, len(times)))
    if len(marks) > 1 and len(times) > 1:
        upright = _through(marks, np.array([[mark.posture == "stand"] for mark in marks], float), times)[:, 0]
        ground = positions[:, ::2] / subject.size[1]
        pace = np.linalg.norm(np.gradient(ground, times * seconds, axis=0), axis=1)
        strides = upright * stride(pace)
        # The cycle advances with distance, so feet keep pace with the floor.
        steps = np.linalg.norm(np.diff(ground, axis=0), axis=1) / (0.92 * np.sqrt(np.maximum(pace[1:], 0.15)))
        phases = 2 * np.pi * np.concatenate([[0], np.cumsum(steps)])
    return Motion(subject, positions, facings, angles, phases, strides)


def _through(marks: Sequence[Waypoint], values: np.ndarray, times: np.ndarray) -> np.ndarray:
    return interpolate(np.array([mark.at for mark in marks]), values, [mark.ease for mark in marks], times)
