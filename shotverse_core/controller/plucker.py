"""Plücker rays in the layout of Wan's Fun Camera models."""

import numpy as np
import torch

from ..trajectory import Shot
from ..trajectory.grid import STRIDE

# The models' presets dolly 3 units in 81 frames and stay short of their subject.
_SUBJECT_UNITS = 5.0
_UNITS_A_FRAME = 3.0 / 80


def units_a_metre(shot: Shot, c2w: np.ndarray) -> float:
    """The scale at which a ring and a tower both give travel like that which the model was trained on."""
    key = shot.keys[0] if shot.keys else None
    scale = _SUBJECT_UNITS / float(np.linalg.norm(np.subtract(key.aim, key.position))) if key and key.aim else 1.0
    metres_a_frame = np.linalg.norm(np.diff(c2w[:, :3, 3], axis=0), axis=1).sum() / max(len(c2w) - 1, 1)
    return min(scale, _UNITS_A_FRAME / max(float(metres_a_frame), 1e-12))


def camera_embedding(c2w: np.ndarray, K: np.ndarray, size: tuple[int, int], scale: float = 1.0) -> torch.Tensor:
    """(1, 24, latent frames, height, width) for 4n+1 poses, relative to the first.

    Channel 4c + s holds component c of (moment, direction) for the s-th frame of a latent frame.
    """
    width, height = size
    relative = np.linalg.inv(c2w[0]) @ c2w
    rows, columns = torch.meshgrid(torch.arange(height) + 0.5, torch.arange(width) + 0.5, indexing="ij")
    pixels = torch.stack([columns, rows, torch.ones_like(rows)]).flatten(1)
    frames = [0] * (STRIDE - 1) + list(range(len(c2w)))
    embedding = torch.empty(6, STRIDE, len(frames) // STRIDE, height * width)
    for slot, frame in enumerate(frames):
        rays = embedding[:, slot % STRIDE, slot // STRIDE]
        directions = torch.tensor(relative[frame, :3, :3] @ np.linalg.inv(K[frame]), dtype=torch.float32) @ pixels
        rays[3:] = directions * directions.square().sum(0).rsqrt()
        crossing = np.cross(np.eye(3), scale * relative[frame, :3, 3])  # the matrix of origin x direction
        rays[:3] = torch.tensor(crossing, dtype=torch.float32) @ rays[3:]
    return embedding.view(1, 6 * STRIDE, -1, height, width)
