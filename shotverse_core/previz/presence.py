"""Which subjects a shot shows."""

import numpy as np

from ..trajectory import Trajectory
from . import materials
from .scene import Scene


def presence(trajectory: Trajectory, index: int) -> np.ndarray:
    """(moments, subjects): the share of the frame that each fills, at evenly spread moments of the shot."""
    scene = Scene(trajectory, index)
    first, last = materials.of_subject(0), materials.of_subject(len(scene.motions))
    counts = [
        np.bincount(surface.materials.ravel(), minlength=last)[first:last] / surface.materials.size
        for surface in scene.thumbnails()
    ]
    return np.reshape(counts, (len(counts), len(scene.motions), 2)).sum(-1)
