"""Keys to a pose and a lens a frame."""

from collections.abc import Sequence

import numpy as np

from .geometry import GATE_MM, about_axis, from_quaternions, intrinsics, look_along, poses, short_way
from .motion import positions_at
from .shot import Shot, stable_seed
from .spline import interpolate
from .stage import Waypoint

_SHAKE_HERTZ = np.array([0.31, 0.67, 1.3, 2.3])
_SHAKE_DEGREES = np.array([0.30, 0.20, 0.10, 0.04])


def bake(shot: Shot, marks: Sequence[Waypoint], size: tuple[int, int], fps: float) -> tuple[np.ndarray, np.ndarray]:
    """`c2w` and `K` for each frame. `marks` are the waypoints of the subject that the shot tracks."""
    if shot.dense:
        c2w = poses(from_quaternions(np.array(shot.dense.rotations)), np.array(shot.dense.positions))
        K = intrinsics(*np.array(shot.dense.lenses).T)
    else:
        c2w, lenses = bake_at(shot, marks, shot.times)
        focal = lenses / GATE_MM * size[0]
        K = intrinsics(focal, focal, size[0] / 2, size[1] / 2)
    if shot.shake:
        c2w[:, :3, :3] = c2w[:, :3, :3] @ _shake(shot, fps)
    return c2w, K


def bake_at(shot: Shot, marks: Sequence[Waypoint], times: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Poses and millimetres of a shot with keys at any moments, without its shake."""
    knots = np.array([key.at for key in shot.keys])
    eases = [key.ease for key in shot.keys]

    def curve(values: np.ndarray) -> np.ndarray:
        return interpolate(knots, values.reshape(len(knots), -1), eases, times)

    places = np.array([key.position for key in shot.keys])
    positions = curve(places)
    if shot.keys[0].aim is None:
        rotations = from_quaternions(curve(short_way(np.array([key.rotation for key in shot.keys]))))
    else:
        aims = np.array([key.aim for key in shot.keys])
        # The line of sight is what gets interpolated, so that travel alone never turns the camera.
        sight = curve(aims - places)
        if shot.tracking != "none":
            at_keys, now = positions_at(marks, knots), positions_at(marks, times)
            if shot.tracking == "carry":
                positions = curve(places - at_keys) + now
            else:
                sight = curve(aims - at_keys) + now - positions
        rotations = look_along(sight)
    rolls = curve(np.array([key.roll for key in shot.keys]))[:, 0]
    # A zoom looks even when the lens changes by the same ratio each frame.
    lenses = np.exp(curve(np.log([key.lens for key in shot.keys]))[:, 0])
    return poses(rotations @ about_axis(2, rolls), positions), lenses


def _shake(shot: Shot, fps: float) -> np.ndarray:
    phases = np.array([[stable_seed(shot.id, axis, wave) % 628 / 100 for wave in range(4)] for axis in range(3)])
    seconds = np.arange(shot.frames)[:, None, None] / fps
    waves = np.sin(2 * np.pi * _SHAKE_HERTZ * [[1.0], [0.83], [1.19]] * seconds + phases)
    tilt, pan, roll = shot.shake * (waves @ _SHAKE_DEGREES).T
    return about_axis(0, tilt) @ about_axis(1, pan) @ about_axis(2, roll / 2)
