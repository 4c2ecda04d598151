"""Cameras as other ComfyUI nodes pass them."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ..errors import ShotVerseError
from ..trajectory import Key, Shot, Trajectory
from ..trajectory.fitting import key_from_pose
from ..trajectory.geometry import GATE_MM, from_quaternions, look_along, poses
from . import cameractrl
from .assembly import assemble
from .exchange import FLIP_Y_Z
from .options import Options

_THREE_JS_FOV = 35.0  # Load 3D's own, for a camera that states none


def from_cameractrl_poses(rows: Any, options: Options) -> Trajectory:
    try:
        numbers = np.array(rows, float)
        if numbers.ndim != 2 or numbers.shape[1] != cameractrl.COLUMNS:
            raise ValueError(f"each row needs {cameractrl.COLUMNS} numbers")
        with np.errstate(all="ignore"):
            return assemble(replace(cameractrl.read(numbers), fps=None), options)[0]
    except (ValueError, TypeError, OverflowError) as error:
        raise ShotVerseError(f"The poses cannot be read ({error!s:.120}); connect CameraCtrl's rows.") from None


def to_cameractrl_poses(trajectory: Trajectory, index: int, scale: float) -> list[list[float]]:
    first = [0, *trajectory.cuts][index]
    return cameractrl.to_rows(trajectory, scale)[first : first + trajectory.shots[index].frames].tolist()


def from_load3d(cameras: Sequence[Mapping[str, Any]], frames: int, fps: float, size: tuple[int, int]) -> Trajectory:
    """One shot with a key at each of three.js's cameras, evenly spaced."""
    if any(camera.get("cameraType") == "orthographic" for camera in cameras):
        raise ShotVerseError("An orthographic camera cannot be followed; switch the 3D view to perspective.")
    keys: list[Key] = []
    try:
        for number, camera in enumerate(cameras):
            position, target = (
                np.array([camera[name][axis] for axis in "xyz"], float) for name in ("position", "target")
            )
            c2w = poses(look_along(target - position), position)
            if turn := camera.get("quaternion"):
                c2w = poses(from_quaternions(np.array([turn[axis] for axis in "xyzw"], float)), position) @ FLIP_Y_Z
            half_height = math.tan(math.radians(camera.get("fov", _THREE_JS_FOV)) / 2) / camera.get("zoom", 1)
            lens, distance = GATE_MM * size[1] / size[0] / 2 / half_height, float(np.linalg.norm(target - position))
            at = number / max(len(cameras) - 1, 1)
            keys.append(key_from_pose(at, c2w, lens, max(distance, 0.1), keys[-1].roll if keys else 0))
    except (KeyError, TypeError, ValueError, ArithmeticError):
        raise ShotVerseError("A 3D camera has no usable position, target or view; run its node again.") from None
    return Trajectory(fps=fps, size=size, shots=(Shot(id="load-3d", frames=frames, keys=tuple(keys)),))
