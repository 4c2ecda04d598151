"""Where a camera stands to give a shot size, from a given side."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from ..script.directions import Directions
from ..trajectory import figure
from ..trajectory.figure import JOINT
from ..trajectory.geometry import GATE_MM, direction, look_along
from .body import Body

LOWEST_CAMERA = 0.12
# For a person 1.75 m tall: metres of height in the frame, and of width that must fit, and the share above the head.
_PERSON = {
    "extreme_close": (0.13, 0.13, 0.0),
    "close": (0.38, 0.27, 0.06),
    "medium_close": (0.64, 0.46, 0.09),
    "medium": (0.98, 0.62, 0.09),
    "medium_full": (1.45, 0.75, 0.08),
}
_HANDS_OR_FEET = {"extreme_close": 0.2, "close": 0.42, "medium_close": 0.62, "medium": 0.95}
# The share of the frame that the whole subject spans. A close-up holds all of a ring but part of a car.
_FILL = {
    "extreme_close": 6.0, "close": 2.8, "medium_close": 1.9, "medium": 1.3, "medium_full": 1.0,
    "full": 0.8, "wide": 0.4, "extreme_wide": 0.13,
}  # fmt: skip
_SMALL_FILL = {
    "extreme_close": 1.15, "close": 0.7, "medium_close": 0.56, "medium": 0.44, "medium_full": 0.36,
    "full": 0.3, "wide": 0.12, "extreme_wide": 0.04,
}  # fmt: skip
_LENSES = {
    "extreme_close": 100, "close": 75, "medium_close": 58, "medium": 45, "medium_full": 38,
    "full": 32, "wide": 26, "extreme_wide": 22,
}  # fmt: skip
_PITCHES = {"ground": 7.0, "low": 17.0, "high": -30.0, "aerial": -32.0, "overhead": -88.0}
# Parts of a thing, in its unit box; x is towards whichever side the camera is on.
_PARTS = {
    "top": (0, 0.87, 0), "base": (0, 0.2, 0), "body": (0, 0.58, 0), "front": (0.12, 0.42, 0.47),
    "rear": (0.1, 0.45, -0.47), "side": (0.46, 0.52, 0.08), "wheel": (0.46, 0.25, 0.31), "feet": (0.2, 0.15, 0.2),
}  # fmt: skip
_POINTS_OF_INTEREST = {
    "animal": (0, 0.8, 0.32), "bird": (0, 0.8, 0.24), "car": (0.25, 0.42, 0.38), "panel": (0, 0.7, 0),
    "statue": (0, 0.82, 0), "table": (0, 1.05, 0), "plant": (0, 0.72, 0), "lamp": (0, 0.9, 0), "tree": (0, 0.6, 0),
}  # fmt: skip
_CORNERS = np.array(list(product((0, 1), repeat=3)))
_LOOKING_ROOM = 0.11
_EMPTY_STAGE = np.array([[-0.5, 0.0, 0.0], [0.5, 1.75, 0.0]])


@dataclass(frozen=True)
class Setup:
    """A camera `distance` from `aim`, on the side `bearing`, looking `pitch` degrees above the horizon."""

    aim: np.ndarray
    distance: float
    bearing: float
    pitch: float
    lens: float
    interest: np.ndarray  # the point that must not be hidden

    @property
    def position(self) -> np.ndarray:
        return self.aim - self.distance * direction(self.bearing + 180, self.pitch)

    @property
    def width(self) -> float:
        """Metres across the frame at the subject."""
        return self.distance * GATE_MM / self.lens


def natural_lens(shot: Directions, aspect: float) -> float:
    """The same perspective in a portrait frame, whose 36 mm are its short side."""
    lens = _LENSES[shot.size or "medium"] * (0.72 if shot.angle in ("low", "ground") else 1)
    return lens * max(16 / 9 / aspect, 1) ** 0.6


class Framer:
    """Frames `bodies` as they stand, the first being the main subject."""

    def __init__(self, bodies: list[Body], riders: list[Body], shot: Directions, aspect: float) -> None:
        self.bodies, self.shot, self.aspect = bodies, shot, aspect
        self.lead = bodies[0] if bodies else None
        self.joints = [body.to_world(body.joints()) if body.role.is_person else None for body in bodies]
        boxes = [(body, *body.bounds()) for body in (*bodies, *riders)]
        corners = [body.to_world(low + _CORNERS * (high - low)) for body, low, high in boxes]
        self.corners = np.concatenate(corners) if corners else _EMPTY_STAGE
        # The top of each head, or the middle of each thing.
        self.crowns = np.reshape(
            [
                corners[i].mean(0)
                if j is None
                else j[JOINT["head"]] + [0, figure.HEAD_HALF_HEIGHT * bodies[i].scale, 0]
                for i, j in enumerate(self.joints)
            ],
            (-1, 3),
        )

    def setup(self, size: str, bearing: float, lens: float, lift: float = 0.0) -> Setup:
        """`lift` looks down by that many more degrees, to see over something."""
        pitch = _PITCHES.get(self.shot.angle or "", 0.0)
        aim, distance, interest = self._fit(size, bearing, pitch, lens)
        if self.shot.angle in (None, "eye"):
            pitch = self._natural_pitch(aim, distance)
        if self.shot.angle == "ground":
            pitch = max(float(np.degrees(np.arcsin(np.clip((aim[1] - 0.2) / distance, 0, 0.5)))), pitch)
        pitch = max(pitch - lift, _PITCHES["overhead"])
        if pitch > 0 and aim[1] - distance * np.sin(np.radians(pitch)) < LOWEST_CAMERA:
            least = _PITCHES["ground"] if self.shot.angle in ("low", "ground") else 0
            pitch = max(float(np.degrees(np.arcsin(np.clip((aim[1] - LOWEST_CAMERA) / distance, 0, 1)))), least)
        aim, distance, interest = self._fit(size, bearing, pitch, lens)
        # Where the floor is in the way the camera keeps its angle, and the subject sits lower in the frame.
        rise = max(LOWEST_CAMERA - (aim[1] - distance * np.sin(np.radians(pitch))), 0)
        return Setup(aim + np.array([0, rise, 0]), distance, bearing, pitch, lens, interest)

    def _natural_pitch(self, aim: np.ndarray, distance: float) -> float:
        eye = 1.6 if self.joints[:1] == [] or self.joints[0] is None else self.joints[0][JOINT["head"], 1] - 0.06
        limit = 8 if self.shot.angle == "eye" else 24 if self.shot.part in ("hands", "feet") or aim[1] < 0.7 else 13
        return float(np.clip(np.degrees(np.arctan2(aim[1] - eye, distance)), -limit, limit))

    def _fit(self, size: str, bearing: float, pitch: float, lens: float) -> tuple[np.ndarray, float, np.ndarray]:
        axes = look_along(direction(bearing + 180, pitch))
        half_view = np.array([1, 1 / self.aspect]) * GATE_MM / lens / 2
        if self.lead is not None and self.lead.role.is_person and size in _PERSON:
            return self._fit_people(self.lead, size, axes, half_view)
        fill = (_SMALL_FILL if self.lead and self.lead.is_small else _FILL)[size]
        if self.shot.angle == "aerial" and size == "wide" and np.ptp(self.corners[:, 1]) < 3:
            fill /= 2  # or the drone would be no higher than a ladder
        centre = _middle(self.corners, axes)
        seen = (self.corners - centre) @ axes
        if fill <= 1 or self.lead is None or self.lead.is_small:
            aim, distance = centre, _distance_to_hold(seen, half_view * fill)
            interest = centre if self.lead is None else self._point_of_interest(self.lead, axes, 0)
            return aim, distance, interest
        aim = self._point_of_interest(self.lead, axes, 1 if self.shot.part else min((fill - 1) / 1.2, 1))
        distance = float((np.abs(seen[:, :2]) / (half_view * fill)).max())
        return aim, max(distance, 1.15 * _depth_inside(self.lead, aim, -axes[:, 2]) + 0.05), aim

    def _fit_people(
        self, lead: Body, size: str, axes: np.ndarray, half_view: np.ndarray
    ) -> tuple[np.ndarray, float, np.ndarray]:
        height, width, headroom = _PERSON[size]
        joints = self.joints[0]
        assert joints is not None
        if self.shot.part in ("hands", "feet") and size in _HANDS_OR_FEET:
            names = ("wrist", "fingers") if self.shot.part == "hands" else ("ankle", "toe")
            left, right = (joints[[JOINT[f"{side}_{name}"] for name in names]].mean(0) for side in ("left", "right"))
            nearer = min(left, right, key=lambda limb: float(limb @ axes[:, 2]))
            aim = nearer if size == "extreme_close" else (left + right) / 2
            return aim, _HANDS_OR_FEET[size] * lead.scale / 2 / float(half_view.min()), nearer
        eyes = joints[[JOINT["left_eye"], JOINT["right_eye"]]].mean(0)
        distance = float((np.array([width, height]) * lead.scale / 2 / half_view).max())
        if size == "extreme_close":
            return eyes, distance * (1 + 0.35 * lead.stride), eyes  # room for the head to bob
        heads = np.array([j[JOINT["head"]] for j in self.joints if j is not None])
        centre = _middle(heads, axes)
        seen = (heads - centre) @ axes
        shoulders = np.abs(seen[:, :2]) + np.array([width / 2, 0.2]) * lead.scale
        if len(heads) > 1:
            distance = max(distance, _distance_to_hold(np.c_[shoulders, seen[:, 2]], half_view * 0.95))
        frame = 2 * half_view * distance
        top = -seen[:, 1].min() + figure.HEAD_HALF_HEIGHT * lead.scale
        # Seen from above there is no body to make room for below the head.
        drop = (frame[1] * (0.5 - headroom) - top) * min(abs(axes[1, 1]) * 1.3, 1)
        if self.shot.part == "body":
            drop = 0.45 * lead.scale
        # Room goes on the side that a lone subject looks or walks towards.
        room = float(np.clip(2 * direction(lead.facing) @ axes[:, 0], -1, 1)) * (len(heads) == 1)
        room *= min(_LOOKING_ROOM * frame[0], max(frame[0] - width * lead.scale, 0) / 2)
        return centre + drop * axes[:, 1] + room * axes[:, 0], distance, eyes

    def _point_of_interest(self, body: Body, axes: np.ndarray, closeness: float) -> np.ndarray:
        if (joints := self.joints[0]) is not None:
            return joints[JOINT["head"]]
        middle = np.array([0, 0.55, 0])
        own = np.array(_PARTS.get(self.shot.part or "", _POINTS_OF_INTEREST.get(body.role.form, middle)), dtype=float)
        if body.role.form == "car" and self.shot.part is None:
            own[2] *= -np.sign(direction(body.facing) @ axes[:, 2])
        if self.shot.angle == "ground" and self.shot.part is None and not body.role.is_mobile:
            own[1] = min(own[1], 0.4 / body.role.size[1])
        own[0] *= -np.sign(direction(body.facing + 90) @ axes[:, 2])
        return body.to_world((middle + closeness * (own - middle)) * body.role.size)


def _middle(points: np.ndarray, axes: np.ndarray) -> np.ndarray:
    seen = points @ axes
    return axes @ ((seen.min(0) + seen.max(0)) / 2)


def _distance_to_hold(seen: np.ndarray, half_view: np.ndarray) -> float:
    """For points in camera axes about the aim."""
    return float((np.abs(seen[:, :2]) / half_view - seen[:, 2:]).max())


def _depth_inside(body: Body, start: np.ndarray, ray: np.ndarray) -> float:
    """How far a ray from inside a thing's box runs before it is out."""
    axes = np.stack([direction(body.facing + 90), [0, 1, 0], direction(body.facing)], axis=1)
    (low, high), origin, ray = body.bounds(), (start - body.position) @ axes, ray @ axes
    return max(float(((np.where(ray > 0, high, low) - origin) / np.where(ray == 0, -1e-9, ray)).min()), 0)
