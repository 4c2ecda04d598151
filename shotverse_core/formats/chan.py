""".chan: frame, position, Euler degrees and perhaps a vertical field of view. OpenGL's axes, Y up."""

import warnings

import numpy as np

from ..trajectory import Trajectory
from ..trajectory.geometry import about_axis, poses
from ..trajectory.value import DEFAULT_SIZE
from .exchange import FLIP_Y_Z, Camera, Found, lenses_from_fov, vertical_fov
from .options import Options
from .tables import lines


def fits(rows: np.ndarray) -> bool:
    return rows.shape[1] in (7, 8) and bool(np.all(rows[:, 0] % 1 == 0))


def read(rows: np.ndarray, options: Options) -> Found:
    rotations = np.eye(3)
    for axis in map("XYZ".index, options.rotation_order):
        rotations = about_axis(axis, rows[:, 4 + axis]) @ rotations
    camera = Camera(poses(rotations, rows[:, 1:4]) @ FLIP_Y_Z, times=rows[:, 0])
    if rows.shape[1] == 8:
        camera.lenses = lenses_from_fov(np.radians(rows[:, 7]), np.divide(*options.size or DEFAULT_SIZE))
    note = f"The rotation order was taken to be {options.rotation_order}. Nuke's default is ZXY and Blender's XYZ."
    return Found(".chan", [camera], "+y", counts_frames=True, notes=[note])


def dumps(trajectory: Trajectory, options: Options) -> str:
    from scipy.spatial.transform import Rotation

    c2w, order = trajectory.c2w @ FLIP_Y_Z, options.rotation_order
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # at gimbal lock any of the equal answers will do
        angles = Rotation.from_matrix(c2w[:, :3, :3]).as_euler(order.lower())
    angles = np.unwrap(angles[:, [order.index(axis) for axis in "XYZ"]], axis=0)
    return lines(
        np.c_[1 + np.arange(len(c2w)), c2w[:, :3, 3], np.degrees(angles), np.degrees(vertical_fov(trajectory))]
    )
