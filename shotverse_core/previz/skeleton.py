"""People as OpenPose's 18-point body, in the colours that control models were trained on."""

import colorsys
import math

import cv2
import numpy as np

from ..trajectory.figure import JOINT
from ..trajectory.geometry import project, unit
from . import materials
from .raster import Surface
from .scene import Scene

_POINTS = [
    JOINT[name]
    for name in (
        "nose", "neck", "right_shoulder", "right_elbow", "right_wrist", "left_shoulder", "left_elbow",
        "left_wrist", "right_hip", "right_knee", "right_ankle", "left_hip", "left_knee", "left_ankle",
        "right_eye", "left_eye", "right_ear", "left_ear",
    )
]  # fmt: skip
_LIMBS = [
    (1, 2), (1, 5), (2, 3), (3, 4), (5, 6), (6, 7), (1, 8), (8, 9), (9, 10),
    (1, 11), (11, 12), (12, 13), (1, 0), (0, 14), (14, 16), (0, 15), (15, 17),
]  # fmt: skip
_FACE = [0, 14, 15, 16, 17]
_COLOURS = np.round([colorsys.hsv_to_rgb(step / 18, 1, 255) for step in range(18)])
_LIMB_DIMMING = 0.6


def draw_skeletons(canvas: np.ndarray, surface: Surface, scene: Scene, frame: int) -> None:
    """Draw on `canvas`, far people first, leaving out the points that a pose detector could not see."""
    c2w, K = scene.c2w[frame], scene.K[frame]
    thickness = max(round(4 * min(scene.size) / 512), 1)
    far_first = sorted(scene.people, key=lambda i: -np.linalg.norm(scene.motions[i].positions[frame] - c2w[:3, 3]))
    for index in far_first:
        joints = scene.motions[index].joints(frame)
        points = joints[_POINTS]
        points[1] = (points[2] + points[5]) / 2  # OpenPose's neck is midway between the shoulders
        pixels, depths = project(points, c2w, K)
        seen = (depths > 0.02) & (np.abs(pixels).max(1) < 4 * max(scene.size))
        outward = unit(points[_FACE] - joints[JOINT["head"]])
        seen[_FACE] &= (outward * unit(c2w[:3, 3] - points[_FACE])).sum(1) > -0.35
        seen &= ~_hidden(pixels, depths, surface, materials.of_subject(index))
        for colour, (a, b) in zip(_COLOURS, _LIMBS, strict=False):
            if seen[a] and seen[b]:
                (x, y), (dx, dy) = (pixels[a] + pixels[b]) / 2, pixels[b] - pixels[a]
                shape = ((float(x), float(y)), (math.hypot(dx, dy), 2.0 * thickness), math.degrees(math.atan2(dy, dx)))
                cv2.ellipse(canvas, shape, (colour * _LIMB_DIMMING).tolist(), cv2.FILLED)
        for colour, pixel in zip(_COLOURS[seen], pixels[seen].astype(int).tolist(), strict=True):
            cv2.circle(canvas, pixel, thickness, colour.tolist(), cv2.FILLED)


def _hidden(pixels: np.ndarray, depths: np.ndarray, surface: Surface, own: int) -> np.ndarray:
    height, width = surface.nearness.shape
    inside = np.asarray(((pixels >= 0) & (pixels < (width, height))).all(1))
    columns, rows = np.where(inside[:, None], pixels, 0).astype(int).T
    other = surface.materials[rows, columns] // 2 != own // 2
    return inside & other & (surface.nearness[rows, columns] * (depths - 0.15) > 1)
