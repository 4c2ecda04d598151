"""Turning a world upright, and giving it a floor and a size."""

import cv2
import numpy as np

from ..trajectory.geometry import look_along, unit
from .backend import Guess
from .clip import Clip
from .job import EYE_HEIGHT, Job

_PICTURES, _LONGEST_LINES = 6, 120
_ON_LINE = np.radians(1.5)
_FURTHEST_TILT = np.radians(45)
_DEPTH_WITHOUT_FLOOR = 5.0  # metres, at the usual camera height


def level(clip: Clip, job: Job, frames: np.ndarray, c2w: np.ndarray, focals: np.ndarray, points: np.ndarray) -> Guess:
    """Afterwards the first camera stands over the origin, looking along -Z."""
    up = -c2w[0, :3, 1] if job.up == "first camera" else _up(clip, frames, c2w, focals)
    right = unit(c2w[0, :3, 0] - up * (up @ c2w[0, :3, 0]) + 1e-9 * c2w[0, :3, 2])
    rotation = look_along(np.array([0.0, 0, -1])) @ np.array([right, -up, np.cross(right, -up)])
    cameras, points = (c2w[:, :3, 3] - c2w[0, :3, 3]) @ rotation.T, (points - c2w[0, :3, 3]) @ rotation.T
    height = 1.0
    if len(points):
        distances = np.linalg.norm(points[:, None] - cameras[:: len(cameras) // 16 + 1], axis=2).min(1)
        depth = float(np.median(distances))
        # The lowest things that are near enough to be placed well stand for the floor.
        height = -float(np.quantile(points[distances <= 1.5 * depth, 1], 0.02))
        if height < 0.05 * depth:
            height = depth * EYE_HEIGHT / _DEPTH_WITHOUT_FLOOR
        height = max(height, -1.2 * cameras[:, 1].min())
    scale = job.camera_height / height
    return Guess(rotation, scale, np.array([0, job.camera_height, 0]) - scale * rotation @ c2w[0, :3, 3])


def _up(clip: Clip, frames: np.ndarray, c2w: np.ndarray, focals: np.ndarray) -> np.ndarray:
    """Where upright edges meet. Failing that, operators keep the horizon level, so up is square to their x axes."""
    rights, own_up = c2w[:, :3, 0], unit(-c2w[:, :3, 1].mean(0))
    guess = unit(np.linalg.solve(rights.T @ rights / len(rights) + 0.02 * np.eye(3), own_up))
    chosen = np.unique(np.linspace(0, len(frames) - 1, _PICTURES).astype(int))
    found = [_planes(clip, frames[i], c2w[i, :3, :3], focals[i]) for i in chosen]
    planes, lengths = map(np.concatenate, zip(*found, strict=True))
    steep = np.abs(planes @ guess) < np.sin(_FURTHEST_TILT / 2)
    planes, lengths = planes[steep], lengths[steep] / clip.side
    if len(planes) < 6:
        return guess
    pairs = np.random.default_rng(0).integers(len(planes), size=(2, 500))
    tried = unit(np.cross(planes[pairs[0]], planes[pairs[1]]))
    tried = np.r_[[guess], tried * np.sign(tried @ guess)[:, None]]
    support = (np.abs(tried @ planes.T) < _ON_LINE) @ lengths * np.maximum(tried @ guess - np.cos(_FURTHEST_TILT), 0)
    up = tried[support.argmax()]
    for _ in range(3):
        weights = lengths * (np.abs(planes @ up) < _ON_LINE)
        up = unit(np.linalg.solve(planes.T * weights @ planes + 1e-4 * len(chosen) * np.eye(3), guess))
    return up if weights.sum() > 0.4 * len(chosen) else guess


def _planes(clip: Clip, frame: int, rotation: np.ndarray, focal: float) -> tuple[np.ndarray, np.ndarray]:
    """For each straight edge, the normal of the plane through it and the camera, and its length in pixels."""
    lines = cv2.createLineSegmentDetector(cv2.LSD_REFINE_NONE, 0.6).detect(clip.grey(frame))[0]
    ends = np.zeros((0, 2, 2)) if lines is None else lines.reshape(-1, 2, 2) - clip.middle
    lengths = np.linalg.norm(ends[:, 0] - ends[:, 1], axis=1)
    longest = np.argsort(-lengths)[:_LONGEST_LINES]
    longest = longest[(lengths[longest] > 0.03 * clip.side) & (lengths[longest] < 0.9 * clip.height)]  # not bars
    rays = np.concatenate([ends[longest], np.full((len(longest), 2, 1), focal)], axis=2)
    return unit(np.cross(rays[:, 0], rays[:, 1])) @ rotation.T, lengths[longest]
