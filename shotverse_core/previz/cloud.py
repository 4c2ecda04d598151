"""Recovered points, drawn over the animatic."""

import cv2
import numpy as np

from ..trajectory.geometry import project
from .raster import Surface
from .scene import Scene

_BANDS_A_METRE = 160  # of the colour map, which runs with height


def draw_points(pixels: np.ndarray, surface: Surface, scene: Scene, frame: int) -> None:
    places, depths = project(scene.points, scene.c2w[frame], scene.K[frame])
    seen = (depths > 0) & np.all((places >= 0) & (places < scene.size), axis=1)
    x, y = places[seen].astype(int).T
    bands: np.ndarray = np.zeros(pixels.shape[:2], np.uint8)
    # Points lie on the floor as well as above it, so they get some room before it hides them.
    bands[y, x] = (1 + np.abs(scene.points[seen, 1] * _BANDS_A_METRE % 508 - 254)) * (
        surface.nearness[y, x] * depths[seen] < 1.2
    )
    bands = cv2.dilate(bands, np.ones((max(scene.size) // 400 + 2,) * 2, np.uint8))
    np.copyto(pixels, cv2.applyColorMap(bands, cv2.COLORMAP_TURBO), where=bands[..., None] > 0)
