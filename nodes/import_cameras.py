from typing import Any

from comfy_api.latest import io

from ..shotverse_core import ShotVerseError
from ..shotverse_core.formats import Options
from ..shotverse_core.formats.sockets import from_cameractrl_poses, from_load3d
from ..shotverse_core.limits import MAX_FRAMES
from .sockets import CAMERACTRL_POSES, CATEGORY, TRAJECTORY, fps_input, size_inputs


class ImportCameras(io.ComfyNode):
    @classmethod
    def define_schema(cls) -> io.Schema:
        return io.Schema(
            node_id="ShotVerseImportCameras",
            display_name="Import Cameras",
            category=CATEGORY,
            description="Makes a shot from another node's CameraCtrl poses, or from one or two Load 3D views.",
            inputs=[
                *size_inputs(),
                io.Int.Input(
                    "frames", default=81, min=1, max=MAX_FRAMES, tooltip="For 3D views. Poses are one a frame."
                ),
                fps_input(),
                CAMERACTRL_POSES.Input("poses", optional=True, tooltip="Rows of 19 numbers, world to camera."),
                io.Load3DCamera.Input("camera_info", optional=True, tooltip="Where the shot starts."),
                io.Load3DCamera.Input("end_camera_info", optional=True, tooltip="Where it ends, if it moves."),
            ],
            outputs=[TRAJECTORY.Output(display_name="trajectory")],
        )  # fmt: skip

    @classmethod
    def execute(
        cls, width: int, height: int, frames: int, fps: float, poses: Any = None, camera_info: Any = None,
        end_camera_info: Any = None,
    ) -> io.NodeOutput:  # fmt: skip
        views = [view for view in (camera_info, end_camera_info) if view is not None]
        if (poses is None) == (not views):
            raise ShotVerseError("A shot comes from poses or from camera_info; connect one of the two.")
        if views:
            return io.NodeOutput(from_load3d(views, frames, fps, (width, height)))
        return io.NodeOutput(from_cameractrl_poses(poses, Options.of(fps=fps, size=(width, height))))
