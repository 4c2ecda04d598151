"""The mannequin's skeleton, in its own frame: x to its left, y up, z forward, 1.75 m tall."""

import math
from typing import NamedTuple

import numpy as np

from .stage import Posture

HEIGHT = 1.75
HEAD_HALF_HEIGHT = 0.115
_SPINE, _NECK, _THIGH, _SHIN, _UPPER_ARM, _FOREARM, _HAND, _FOOT = (0.54, 0.145, 0.43, 0.42, 0.29, 0.25, 0.18, 0.19)

JOINTS = (
    "pelvis", "neck", "head", "nose",
    *(f"{side}_{joint}" for side in ("left", "right")
      for joint in ("eye", "ear", "shoulder", "elbow", "wrist", "fingers", "hip", "knee", "ankle", "toe")),
)  # fmt: skip
JOINT = {name: index for index, name in enumerate(JOINTS)}


class Angles(NamedTuple):
    """Degrees forward of hanging straight down; for `lean`, forward of upright."""

    lean: float
    left_thigh: float
    left_shin: float
    right_thigh: float
    right_shin: float
    upper_arm: float
    forearm: float


POSTURES: dict[Posture, Angles] = {
    "stand": Angles(0, 0, 0, 0, 0, -2, 10),
    "sit": Angles(0, 88, 0, 88, 0, 12, 68),
    "kneel": Angles(8, 88, 0, 0, -90, 12, 55),
    "crouch": Angles(30, 85, -38, 85, -38, 25, 70),
    "lie": Angles(-90, 90, 90, 90, 90, 90, 90),
}
_REACHING = (28.0, 98.0)


def posture_angles(posture: Posture, reach: float) -> np.ndarray:
    angles = np.array(POSTURES[posture], dtype=float)
    angles[-2:] += reach * (_REACHING - angles[-2:])
    return angles


def joints(angles: np.ndarray, phase: float = 0.0, stride: float = 0.0) -> np.ndarray:
    """Positions (JOINTS, 3). `stride` is 0 when still, 1 at a walk and up to 2 at a run."""
    lean, left_thigh, left_shin, right_thigh, right_shin, upper_arm, forearm = angles.tolist()
    running = max(stride - 1, 0)
    lean += 10 * running
    up, ahead = -_hanging(-lean), _hanging(90 - lean)
    neck = _SPINE * up
    head = neck + _NECK * up + 0.01 * ahead
    points = [np.zeros(3), neck, head, head + 0.108 * ahead - 0.022 * up]
    for sign, thigh, shin in ((1, left_thigh, left_shin), (-1, right_thigh, right_shin)):
        out = np.array([sign, 0.0, 0.0])
        swing = sign * stride * math.sin(phase)
        # The knee bends while its leg swings forward, which lifts the foot clear.
        bend = stride * (6 + 42 * max(sign * math.cos(phase + 0.5), 0))
        shoulder = neck - 0.06 * up + 0.185 * out
        elbow = shoulder + _UPPER_ARM * _hanging(upper_arm - 20 * swing) + 0.04 * out
        lower_arm = _hanging(forearm - 24 * swing + 65 * running)
        wrist = elbow + _FOREARM * lower_arm - 0.07 * lower_arm[2] * out
        hip = 0.09 * out - 0.03 * up
        knee = hip + _THIGH * _hanging(thigh + 22 * swing + 6 * stride)
        shin += 22 * swing + 6 * stride - bend
        ankle = knee + _SHIN * _hanging(shin)
        toe = ankle + _FOOT * _hanging(78 + (shin if abs(shin) > 40 else shin / 3))
        eye, ear = head + 0.032 * out + 0.087 * ahead + 0.008 * up, head + 0.078 * out - 0.005 * up
        points += [eye, ear, shoulder, elbow, wrist, wrist + _HAND * lower_arm, hip, knee, ankle, toe]
    skeleton = np.array(points)
    skeleton[:, 1] -= (skeleton[_CONTACTS, 1] - _CLEARANCE).min()
    return skeleton


_CONTACTS = [JOINT[name] for name in ("pelvis", "left_knee", "right_knee", "left_ankle", "right_ankle")]
_CLEARANCE = np.array([0.11, 0.055, 0.055, 0.07, 0.07])


def _hanging(degrees: float) -> np.ndarray:
    radians = math.radians(degrees)
    return np.array([0.0, -math.cos(radians), math.sin(radians)])
