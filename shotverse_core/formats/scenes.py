"""The cameras of a 3D scene, which can be asked for any moment, as cameras with a pose a frame."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..errors import ShotVerseError
from ..limits import MAX_FPS, MAX_FRAMES, MAX_SHOTS
from ..trajectory.geometry import poses, unit
from ..trajectory.value import DEFAULT_SIZE
from .exchange import FLIP_Y_Z, Camera, Found, Remark, ShotName, chosen
from .options import Options, Up

_USUAL_FPS, _STILL_SECONDS = 24.0, 3.0


@dataclass(frozen=True)
class SceneCamera:
    name: str
    keyed: np.ndarray  # seconds; none if it never moves
    aspect: float | None
    # From seconds and an aspect: transforms with OpenGL's axes, which may be scaled, and lenses.
    at: Callable[[np.ndarray, float], tuple[np.ndarray, np.ndarray]]


def sample_scene(format_: str, cameras: list[SceneCamera], up: Up, fps: float | None, options: Options) -> Found:
    """Cameras that we named, or that move one after another, are the shots of one edit. Else one must be chosen."""
    if not 0 < len(cameras) <= MAX_SHOTS:
        raise ShotVerseError(f"The scene has {len(cameras)} perspective cameras; export from 1 to {MAX_SHOTS}.")
    if options.camera:
        cameras = [chosen(cameras, options.camera)]
    named = sorted(((n, c) for c in cameras if (n := ShotName.within(c.name))), key=lambda pair: pair[0].first)
    notes = [
        f"The camera {c.name:.80} has no shot's name and was left out." for c in cameras if not ShotName.within(c.name)
    ]
    if named:
        fps, size = named[0][0].fps, named[0][0].size
        aspect, spans = size[0] / size[1], [(camera, name.first, name.last) for name, camera in named]
    else:
        cameras, notes = sorted(cameras, key=lambda camera: camera.keyed[:1].tolist()), []
        if not all(len(a.keyed) and len(b.keyed) and a.keyed[-1] < b.keyed[0] for a, b in pairwise(cameras)):
            cameras = [chosen(cameras, None)]
        fps, aspect = (
            options.fps or fps or _rate(cameras[0].keyed),
            float(cameras[0].aspect or np.divide(*DEFAULT_SIZE)),
        )
        size = options.size or (DEFAULT_SIZE[0], round(DEFAULT_SIZE[0] / aspect))
        ends = [c.keyed[[0, -1]] if len(c.keyed) > 1 else (0, _STILL_SECONDS - 1 / fps) for c in cameras]
        spans = [(camera, round(a * fps), round(b * fps)) for camera, (a, b) in zip(cameras, ends, strict=True)]
    lengths = [last + 1 - first for _, first, last in spans]
    if min(lengths) < 1 or sum(lengths) > MAX_FRAMES:
        raise ShotVerseError(f"The scene's cameras span {sum(lengths):,} frames; export from 1 to {MAX_FRAMES:,}.")
    shots = [camera.at(np.arange(first, last + 1) / fps, aspect) for camera, first, last in spans]
    placed, lenses = map(np.concatenate, zip(*shots, strict=True))
    c2w = poses(unit(placed[:, :3, :3].transpose(0, 2, 1)).transpose(0, 2, 1), placed[:, :3, 3]) @ FLIP_Y_Z
    remark = Remark(fps=fps, size=size, cuts=np.cumsum(lengths)[:-1].tolist(), up=up)
    return Found(format_, [Camera(c2w, spans[0][0].name, lenses=lenses)], up, remark=remark, notes=notes)


def _rate(keyed: np.ndarray) -> float:
    """That of baked keys. Keys far apart tell nothing."""
    rate = round(1 / float(np.median(np.diff(keyed))), 2) if len(keyed) > 2 else 0
    return rate if 8 <= rate <= MAX_FPS else _USUAL_FPS
