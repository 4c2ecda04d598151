"""Points of the stage, followed across the picture through one shot."""

import numpy as np

from ..errors import ShotVerseError
from ..trajectory import Trajectory
from ..trajectory.geometry import about_axis, project
from . import materials
from .scene import Scene

_SIDE, _HIDDEN = 320, 1.1  # pixels at which occlusion is judged; how much nearer a surface must be to hide a point


def point_tracks(trajectory: Trajectory, index: int, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Pixels (frames, points, 2), and whether each is seen. A point on a subject moves with it."""
    scene, size = Scene(trajectory, index), np.array(trajectory.size)
    scale = min(_SIDE / size.max(), 1)
    points = _on_surfaces(scene, count, scale) if trajectory.has_surfaces else scene.points
    pixels, depths = project(points, scene.c2w, scene.K)
    seen = (depths > 0) & np.all((pixels >= 0) & (pixels < size), axis=-1)
    opening = np.flatnonzero(seen[0])
    if not len(opening):
        raise ShotVerseError(f"Shot {index + 1} opens on nothing that could be tracked; aim it at the stage.")
    kept = opening[np.linspace(0, len(opening) - 1, min(count, len(opening))).astype(int)]
    pixels, depths, seen = pixels[:, kept], depths[:, kept], seen[:, kept]
    for frame in range(1, len(seen) if trajectory.has_surfaces else 0):
        nearness = scene.surface(frame, scale=scale).nearness
        x, y = np.clip(pixels[frame] * scale, 0, np.array(nearness.shape[::-1]) - 1).astype(int).T
        seen[frame] &= nearness[y, x] * depths[frame] < _HIDDEN
    return np.clip(pixels, -size, 2 * size), seen


def _on_surfaces(scene: Scene, count: int, scale: float) -> np.ndarray:
    """(frames, points, 3), from an even spread over whatever the first frame shows."""
    surface = scene.surface(0, scale=scale)
    shown = surface.nearness > 0.02 * np.median(surface.nearness)  # not the sky, nor the horizon
    step = max(int((shown.sum() / count) ** 0.5), 1)
    y, x = (own * step + step // 2 for own in np.nonzero(shown[step // 2 :: step, step // 2 :: step]))
    rays = np.c_[(x + 0.5) / scale, (y + 0.5) / scale, np.ones(len(x))] @ np.linalg.inv(scene.K[0]).T
    first = (rays / surface.nearness[y, x, None]) @ scene.c2w[0, :3, :3].T + scene.c2w[0, :3, 3]
    points = np.tile(first, (len(scene.c2w), 1, 1))
    for i, motion in enumerate(scene.motions):
        own = np.isin(surface.materials[y, x], (materials.of_subject(i), materials.of_subject(i) + 1))
        turns = about_axis(1, motion.facings - motion.facings[0]).transpose(0, 2, 1)
        points[:, own] = (first[own] - motion.positions[0]) @ turns + motion.positions[:, None]
    return points
