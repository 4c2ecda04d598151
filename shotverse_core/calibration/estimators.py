"""Robust first guesses, from COLMAP. Pixels are from the middle of the picture, and rotations camera to world."""

from typing import Any, NamedTuple

import numpy as np
import pycolmap

from .bundle import TOLERANCE


class Placed(NamedTuple):
    rotation: np.ndarray
    centre: np.ndarray
    focal: float
    inliers: np.ndarray


def relative_pose(a: np.ndarray, b: np.ndarray, focals: tuple[float, float], tolerance: float = 1.0) -> Placed | None:
    """Of the second view, with the first at the origin and one unit away."""
    found = pycolmap.estimate_essential_matrix(a, b, _camera(focals[0]), _camera(focals[1]), _ransac(tolerance))
    return _placed(found["cam2_from_cam1"], focals[1], found) if found else None


def absolute_pose(pixels: np.ndarray, points: np.ndarray, focal: float, find_focal: bool = False) -> Placed | None:
    camera = _camera(focal)
    estimation = pycolmap.AbsolutePoseEstimationOptions(estimate_focal_length=find_focal, ransac=_ransac(2 * TOLERANCE))
    refinement = pycolmap.AbsolutePoseRefinementOptions(refine_focal_length=find_focal)
    found = pycolmap.estimate_and_refine_absolute_pose(pixels, points, camera, estimation, refinement)
    return _placed(found["cam_from_world"], camera.focal_length, found) if found else None


def on_one_scene(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Which matches fit one epipolar geometry."""
    found = pycolmap.estimate_fundamental_matrix(a, b, _ransac(TOLERANCE))
    return found["inlier_mask"] if found else np.zeros(len(a), bool)


def on_one_plane(a: np.ndarray, b: np.ndarray, tolerance: float = TOLERANCE) -> np.ndarray:
    """Which matches fit one homography, as all do when the camera has not travelled."""
    found = pycolmap.estimate_homography_matrix(a, b, _ransac(tolerance))
    return found["inlier_mask"] if found else np.zeros(len(a), bool)


def _camera(focal: float) -> pycolmap.Camera:
    return pycolmap.Camera(model="SIMPLE_PINHOLE", width=1000, height=1000, params=[focal, 0, 0])


def _ransac(tolerance: float) -> pycolmap.RANSACOptions:
    return pycolmap.RANSACOptions(
        max_error=tolerance, min_inlier_ratio=0.15, confidence=0.999, min_num_trials=50, max_num_trials=2000,
        random_seed=0,
    )  # fmt: skip


def _placed(from_world: Any, focal: float, found: dict[str, Any]) -> Placed:
    matrix = from_world.inverse().matrix()
    return Placed(matrix[:, :3], matrix[:, 3], focal, np.asarray(found["inlier_mask"], bool))
