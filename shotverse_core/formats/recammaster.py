"""ReCamMaster: for each frame and camera, Unreal's forward, right, up and position in centimetres. It has no lens."""

import re
from typing import Any

import numpy as np

from ..trajectory import Trajectory
from ..trajectory.geometry import poses
from .exchange import Camera, Found

_FRAME = re.compile(r"frame(\d{1,9})")
_WORLD = np.array([[0.0, 1, 0], [0, 0, 1], [-1, 0, 0]])  # from Unreal's left-handed one, with Z up
_CAMERA = np.array([[0.0, 0, 1], [1, 0, 0], [0, -1, 0]])


def fits(fields: dict[str, Any]) -> bool:
    return any(map(_FRAME.fullmatch, fields))


def read(fields: dict[str, Any]) -> Found:
    frames = {int(match[1]): fields[match[0]] for match in map(_FRAME.fullmatch, fields) if match}
    cameras = []
    for name in next(iter(frames.values())):
        numbers = [re.sub(r"[\[\],]", " ", frame[name]).split() for frame in frames.values()]
        rows = np.array(numbers, float).reshape(len(frames), 4, 4)
        c2w = poses(_WORLD @ rows[:, :3, :3].transpose(0, 2, 1) @ _CAMERA, rows[:, 3, :3] @ _WORLD.T / 100)
        cameras.append(Camera(c2w, name, np.array(list(frames), float)))
    return Found("ReCamMaster", cameras, "+y", usual_fps=16, counts_frames=True)


def to_fields(trajectory: Trajectory) -> dict[str, Any]:
    c2w = trajectory.c2w
    matrices = poses(_WORLD.T @ c2w[:, :3, :3] @ _CAMERA.T, 100 * c2w[:, :3, 3] @ _WORLD).transpose(0, 2, 1)
    return {
        f"frame{frame}": {"cam01": "".join(f"[{' '.join(f'{value:.12g}' for value in row)}] " for row in matrix)}
        for frame, matrix in enumerate(matrices.tolist())
    }
