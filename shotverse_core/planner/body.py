"""A subject's state while a scene is being blocked."""

from dataclasses import dataclass, field
from functools import cache

import numpy as np

from ..script.action import Travel
from ..script.cast import Role
from ..trajectory import figure
from ..trajectory.geometry import about_axis, facing_of
from ..trajectory.stage import Posture

SMALL = 0.6  # metres; anything less is a thing for a table top


@dataclass(eq=False)
class Body:
    role: Role
    position: np.ndarray = field(default_factory=lambda: np.zeros(3))
    facing: float = 0.0
    posture: Posture = "stand"
    reach: float = 0.0
    stride: float = 0.0
    mount: "Body | None" = None  # what it sits on or rides
    attention: "Body | None" = None  # what it faces
    going: Travel | None = None  # travel that carries on into the next shot
    heading: float | None = None  # of its last travel

    @property
    def root(self) -> "Body":
        """What travels when this does."""
        return self.mount if self.mount and self.mount.role.is_mobile else self

    @property
    def radius(self) -> float:
        width, _, depth = self.role.size
        return max(width, depth) / 2

    @property
    def is_small(self) -> bool:
        return max(self.role.size) < SMALL and not self.role.is_mobile

    @property
    def scale(self) -> float:
        return self.role.size[1] / figure.HEIGHT

    def to_world(self, own: np.ndarray) -> np.ndarray:
        return own @ about_axis(1, self.facing).T + self.position

    def joints(self) -> np.ndarray:
        """A person's skeleton in its own frame, averaged over a stride."""
        return _mean_joints(self.posture, self.reach, round(self.stride, 1)) * self.scale

    def bounds(self, trunk: bool = False) -> tuple[np.ndarray, np.ndarray]:
        """The low and high corners of its box, in its own frame."""
        if self.role.is_person:
            joints, flesh = self.joints(), np.array([0.05, figure.HEAD_HALF_HEIGHT, 0.1]) * self.scale
            if trunk:
                joints, flesh = joints[:3], flesh * [3, 1, 1]
            return np.maximum(joints.min(0) - flesh, [-np.inf, 0, -np.inf]), joints.max(0) + flesh
        size = np.array(self.role.size)
        return size * [-0.5, 0, -0.5], size * [0.5, 1, 0.5]

    def face(self, other: "Body") -> None:
        self.attention = other
        self.facing = float(facing_of(other.position - self.position))

    def distance_to(self, other: "Body") -> float:
        return float(np.linalg.norm((other.position - self.position)[::2]))


@cache
def _mean_joints(posture: Posture, reach: float, stride: float) -> np.ndarray:
    angles = figure.posture_angles(posture, reach)
    return np.mean([figure.joints(angles, phase * np.pi / 4, stride) for phase in range(8 if stride else 1)], axis=0)


def speed(body: Body, fast: bool) -> float:
    """Metres a second."""
    if body.role.form in ("person", "animal", "bird"):
        return (2.0 if fast else 0.7) * max(body.role.size[1], 0.3)
    return (2.2 if fast else 1.0) * min(body.role.size[2], 6)


def seat(rider: Body, mount: Body, others: list[Body]) -> np.ndarray:
    """Where `rider` sits on `mount`, beside or behind whoever is on it already."""
    width, height, depth = mount.role.size
    place = sum(body.mount is mount and body is not rider for body in others)
    if mount.role.form == "seat" or mount.role.form == "car":
        sideways = -0.22 * width * (-1) ** place if width > 1 else 0
        own = [sideways, 0 if mount.role.form == "seat" else 0.08 * height, -0.08 * depth - 0.9 * (place // 2)]
    else:
        saddle = {"animal": 0.74, "bike": 0.72, "boat": 0.26}.get(mount.role.form, 0.5) * height
        own = [0, max(saddle - 0.41 * rider.scale * rider.role.is_person, 0), -0.1 * depth - 0.45 * place]
    return mount.to_world(np.array(own, dtype=float))
