"""The camera encoder, and the poses that it is given in training and rendering alike."""

from typing import Final

import numpy as np
import torch

from ..trajectory import Trajectory
from ..trajectory.geometry import unturning
from ..trajectory.grid import STRIDE

POSE_NORMALISATION: Final = "level_first_frame_unit_extent"
POSE_NUMBERS = 12
_LEAST_EXTENT = 0.1  # metres, so that the jitter of a tripod is not blown up into travel


def pose_features(trajectory: Trajectory) -> torch.Tensor:
    """(latent frames, 12): the flattened 3x4 camera-to-world of the last frame in each latent frame.

    The shots of a world share one transform, which keeps the relation between them: the first camera goes to the
    origin facing +Z, and the furthest from it is one unit away. Up stays up, so angle and roll survive.
    """
    poses = trajectory.c2w[:, :3].copy()
    worlds = np.repeat(trajectory.worlds, [shot.frames for shot in trajectory.shots])
    for world in set(trajectory.worlds):
        own = poses[worlds == world]
        own[:, :, 3] -= own[0, :, 3].copy()
        own[:, :, 3] /= max(float(np.linalg.norm(own[:, :, 3], axis=1).max()), _LEAST_EXTENT)
        poses[worlds == world] = unturning(own[0]) @ own
    return torch.tensor(poses[::STRIDE].reshape(-1, POSE_NUMBERS), dtype=torch.float32)


def camera_encoder(width: int) -> torch.nn.Linear:
    """One block's. It starts at zero, so a fresh adapter changes nothing."""
    layer = torch.nn.Linear(POSE_NUMBERS, width)
    torch.nn.init.zeros_(layer.weight)
    torch.nn.init.zeros_(layer.bias)
    return layer


def add_camera(features: torch.Tensor, term: torch.Tensor, in_place: bool = False) -> torch.Tensor:
    """Add `term` (..., latent frames, width) to each token of its frame in `features` (batch, tokens, width)."""
    by_frame = features.unflatten(1, (term.shape[-2], -1))
    return (by_frame.add_ if in_place else by_frame.add)(term.unsqueeze(-2)).flatten(1, 2)
