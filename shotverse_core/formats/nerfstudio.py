"""nerfstudio's camera path, and transforms.json as it, NeRF and GenDoP write it. OpenGL's axes, Z up by custom."""

from typing import Any

import numpy as np

from ..trajectory import Trajectory
from ..trajectory.geometry import lenses_of, poses
from .exchange import FLIP_Y_Z, Camera, Found, in_world, lenses_from_fov, vertical_fov

_LENS_KEYS = ("fl_x", "fl_y", "cx", "cy")


def read_path(fields: dict[str, Any]) -> Found:
    """The baked path is read. The keyframes beside it are only the viewer's."""
    if fields.get("camera_type", "perspective") != "perspective":
        raise ValueError(f"its camera is {fields['camera_type']!s:.30}, and only a perspective one can be used")
    frames, size = fields["camera_path"], (int(fields["render_width"]), int(fields["render_height"]))
    lenses = lenses_from_fov(np.radians([float(frame["fov"]) for frame in frames]), size[0] / size[1])
    fps = fields.get("fps") or (len(frames) / fields["seconds"] if "seconds" in fields else None)
    camera = Camera(_poses(frames, "camera_to_world"), lenses=lenses, size=size)
    return Found("a nerfstudio camera path", [camera], "+z", fps=fps and float(fps))


def read_transforms(fields: dict[str, Any]) -> Found:
    frames = [fields | frame for frame in fields["frames"]]
    if all(isinstance(frame.get("file_path"), str) for frame in frames):  # photogrammetry leaves them in any order
        frames.sort(key=lambda frame: (len(frame["file_path"]), frame["file_path"]))
    camera, first = Camera(_poses(frames, "transform_matrix")), frames[0]
    if "w" in first:
        camera.size = int(first["w"]), int(first["h"])
    if "fl_x" in first or "camera_angle_x" in first:
        camera.lenses = np.array([_lens(frame) for frame in frames], float)
    notes = ["Its lens distortion is left out."] * any(first.get(key) for key in ("k1", "k2", "p1", "p2"))
    return Found("transforms.json", [camera], "+z", up_is_sure=False, notes=notes)


def path_fields(trajectory: Trajectory) -> dict[str, Any]:
    (width, height), matrices = trajectory.size, (in_world(trajectory, "+z") @ FLIP_Y_Z).reshape(-1, 16).tolist()
    frames = zip(matrices, np.degrees(vertical_fov(trajectory)).tolist(), strict=True)
    return {
        "camera_type": "perspective", "render_width": width, "render_height": height, "fps": trajectory.fps,
        "seconds": trajectory.frames / trajectory.fps, "is_cycle": False, "keyframes": [],
        "camera_path": [{"camera_to_world": matrix, "fov": fov, "aspect": width / height} for matrix, fov in frames],
    }  # fmt: skip


def transforms_fields(trajectory: Trajectory) -> dict[str, Any]:
    """A lens that never changes is written once, where GenDoP looks for it."""
    lenses = [dict(zip(_LENS_KEYS, lens, strict=True)) for lens in lenses_of(trajectory.K).tolist()]
    shared = lenses[0] if all(lens == lenses[0] for lens in lenses) else {}
    frames = [
        {"file_path": f"images/{i:05}.png", "transform_matrix": matrix, **({} if shared else lenses[i])}
        for i, matrix in enumerate((in_world(trajectory, "+z") @ FLIP_Y_Z).tolist())
    ]
    return {"w": trajectory.size[0], "h": trajectory.size[1], **shared, "frames": frames}


def _poses(frames: list[dict[str, Any]], key: str) -> np.ndarray:
    rows = np.array([frame[key] for frame in frames], float).reshape(len(frames), -1, 4)
    if rows.shape[1] == 4 and not np.allclose(rows[:, 3], [0, 0, 0, 1], atol=1e-4):
        raise ValueError("a matrix does not end in the row 0 0 0 1, so it may be transposed")
    return poses(rows[:, :3, :3], rows[:, :3, 3]) @ FLIP_Y_Z


def _lens(frame: dict[str, Any]) -> list[float]:
    """With no size in the file, the picture's middle is not known either, and is left as not a number."""
    if "fl_x" not in frame:
        return [*[0.5 / np.tan(frame["camera_angle_x"] / 2)] * 2, np.nan, np.nan]
    usual = {"fl_y": frame["fl_x"], "cx": np.nan, "cy": np.nan}
    return [(usual | frame)[key] / frame["w"] for key in _LENS_KEYS]
