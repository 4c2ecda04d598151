"""A rasterised surface to the shaded animatic or a normal map."""

from functools import cache

import cv2
import numpy as np

from ..trajectory.geometry import project, unit
from . import materials
from .raster import Surface, across, pixel_rays
from .scene import HORIZON_TILES, Scene

_KEY_LIGHT = unit(np.array([0.45, 0.75, 0.5]))
_TEXELS_A_TILE, _TEXTURE_SIDE, _BLOCK_TILES = 16, 1024, 8
_SKY = tuple(float(channel) for channel in materials.PALETTE[materials.SKY, 0])


def camera_normals(nearness: np.ndarray, K: np.ndarray) -> tuple[list[np.ndarray], np.ndarray]:
    """The three components of outward normals in camera axes, and the metres of surface that a pixel spans."""
    height, width = nearness.shape
    du, dv = _slope(nearness, 1), _slope(nearness, 0)
    z = du * (np.arange(width, dtype=np.float32) + np.float32(0.5 - K[0, 2]))
    z += dv * (np.arange(height, dtype=np.float32) + np.float32(0.5 - K[1, 2]))[:, None]
    z -= nearness
    du *= np.float32(-K[0, 0])
    dv *= np.float32(-K[1, 1])
    length: np.ndarray = cv2.magnitude(cv2.magnitude(du, dv), z)
    length += np.float32(1e-12)
    span = length / (nearness * nearness * np.float32(K[0, 0]) + np.float32(1e-12))
    return [du / length, dv / length, z / length], span


def normal_map(surface: Surface, K: np.ndarray) -> np.ndarray:
    """Red is right, green up and blue towards the camera. The sky faces the camera."""
    (x, y, z), _ = camera_normals(surface.nearness, K)
    sky = surface.materials == materials.SKY
    x[sky], y[sky], z[sky] = 0, 0, -1
    channels = [cv2.convertScaleAbs(n, alpha=scale, beta=127.5) for n, scale in ((x, 127.5), (y, -127.5), (z, -127.5))]
    return cv2.merge(channels)


def shaded(surface: Surface, scene: Scene, frame: int) -> np.ndarray:
    c2w, K = scene.c2w[frame], scene.K[frame]
    normals, span = camera_normals(surface.nearness, K)
    rotation = c2w[:3, :3]
    # A key light fixed in the world shows a camera move; a fill from the lens keeps every face readable.
    light = (0.30 * _KEY_LIGHT @ rotation + [0, 0, -0.2]).tolist()
    brightness = normals[0] * light[0] + normals[1] * light[1] + normals[2] * light[2] + 0.66
    nx, ny, nz = (normals[0] * a + normals[1] * b + normals[2] * c for a, b, c in rotation.tolist())

    depth = 1 / (surface.nearness + np.float32(1e-7))
    rays = pixel_rays(c2w, K)
    x, y, z = (across(rays[axis], scene.size) * depth + np.float32(c2w[axis, 3]) for axis in range(3))
    _cast_shadows(brightness, surface, x, z, scene, frame)
    pattern = _tiles((x, y, z), (nx, ny, nz), span, scene.tile)
    pattern *= cv2.LUT(surface.materials, scene.is_textured)
    brightness += brightness * pattern

    # Haze is mixed in as a shortfall from the sky's colour, so that the horizon has no edge.
    clear = np.maximum(1 - depth * np.float32(1 / (HORIZON_TILES * scene.tile)), np.zeros_like(depth))
    clear *= clear
    np.copyto(clear, np.sqrt(clear) * 0.25 + 0.75, where=surface.materials >= materials.FIRST_SUBJECT)
    brightness *= clear
    colours = cv2.applyColorMap(surface.materials, materials.PALETTE)
    lit = cv2.multiply(colours, _three(cv2.convertScaleAbs(brightness, alpha=200)), scale=1 / 200)
    haze = cv2.applyColorMap(cv2.convertScaleAbs(clear, alpha=255), _haze())
    return cv2.GaussianBlur(cv2.add(lit, haze), (3, 3), 0.55)


def _slope(nearness: np.ndarray, axis: int) -> np.ndarray:
    """The gentler of the two one-sided differences, which never reaches across an outline."""
    # On the flattened picture a neighbour is a fixed step away, and every operation runs over plain memory.
    flat, step = nearness.reshape(-1), 1 if axis else nearness.shape[1]
    differences = np.full(flat.size + step, np.inf, np.float32)
    np.subtract(flat[step:], flat[:-step], out=differences[step:-step])
    if axis:
        differences[:: nearness.shape[1]] = np.inf  # a row's end is no neighbour of the next row's start
    sizes = np.abs(differences)
    gentler = (sizes[:-step] < sizes[step:]).view(np.uint8).reshape(nearness.shape)
    ahead = differences[step:].reshape(nearness.shape).copy()
    return cv2.copyTo(differences[:-step].reshape(nearness.shape), gentler, ahead)


def _tiles(point: tuple[np.ndarray, ...], normal: tuple[np.ndarray, ...], span: np.ndarray, tile: float) -> np.ndarray:
    """Tiles of random tone on whichever world plane the surface most nearly lies in; about -0.2..0.2."""
    (x, y, z), (nx, ny, nz) = point, map(np.abs, normal)
    level = (ny > 0.7).view(np.uint8)
    side = ((nx > nz * 1.1) & (ny <= 0.7)).view(np.uint8)
    maps = []
    cv2.copyTo(z, side, x)
    cv2.copyTo(z, level, y)
    for metres in (x, y):
        metres *= np.float32(_TEXELS_A_TILE / tile / _TEXTURE_SIDE)
        metres -= np.floor(metres)
        metres *= np.float32(_TEXTURE_SIDE - 1)
        maps.append(metres)
    pattern = np.zeros_like(span)
    for tones, side_metres in zip(_textures(), (tile, tile * _BLOCK_TILES), strict=True):
        # Each size of tile fades out before it is small enough to shimmer.
        contrast = cv2.threshold(0.2 - span * np.float32(0.6 / side_metres), 0, 0, cv2.THRESH_TOZERO)[1]
        pattern += cv2.remap(tones, maps[0], maps[1], cv2.INTER_LINEAR) * contrast
    return pattern


def _cast_shadows(
    brightness: np.ndarray, surface: Surface, x: np.ndarray, z: np.ndarray, scene: Scene, frame: int
) -> None:
    """A soft pool under each subject on the floor, without which they seem to float."""
    for motion in scene.motions:
        (width, height, depth), centre = motion.subject.size, motion.positions[frame]
        radius = 0.7 * max(width, depth)
        if centre[1] > 0.1 * height:
            continue
        corners = centre * [1, 0, 1] + radius * np.array([[-1, 0, -1], [-1, 0, 1], [1, 0, -1], [1, 0, 1]])
        pixels, depths = project(corners, scene.c2w[frame], scene.K[frame])
        if depths.max() <= 0:
            continue
        bounds = [pixels.min(0), pixels.max(0)] if depths.min() > 0 else [(0, 0), scene.size]
        (left, top), (right, bottom) = np.clip(bounds, 0, scene.size).astype(int)
        area = np.s_[top:bottom, left:right]
        away = (x[area] - np.float32(centre[0])) ** 2 + (z[area] - np.float32(centre[2])) ** 2
        pool = np.maximum(1 - away * np.float32(radius**-2), 0) * (surface.materials[area] == materials.FLOOR)
        brightness[area] *= 1 - 0.45 * pool * pool


@cache
def _textures() -> list[np.ndarray]:
    random = np.random.default_rng(0)
    return [
        np.kron(random.uniform(-strength, strength, (_TEXTURE_SIDE // texels,) * 2), np.ones((texels, texels))).astype(
            np.float32
        )
        for texels, strength in ((_TEXELS_A_TILE, 0.8), (_TEXELS_A_TILE * _BLOCK_TILES, 0.45))
    ]


@cache
def _haze() -> np.ndarray:
    return np.round(np.linspace(1, 0, 256)[:, None, None] * _SKY).astype(np.uint8)


def _three(channel: np.ndarray) -> np.ndarray:
    return cv2.cvtColor(channel, cv2.COLOR_GRAY2RGB)
