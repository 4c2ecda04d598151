from typing import Any

import folder_paths
from comfy_api.latest import io, ui

from ..shotverse_core import ShotVerseError
from ..shotverse_core.calibration import calibrate_footage, describe, read_cuts, require_solved
from ..shotverse_core.calibration.job import EYE_HEIGHT, Up
from ..shotverse_core.limits import MAX_FPS, MIN_FPS
from .depth_anything import da3_network
from .footage import footage_inputs, footage_of, solver_options
from .render.sampling import to_images
from .sockets import CATEGORY, TRAJECTORY

_NO_PI3, _WEIGHTS_FOLDER = "none", "geometry_estimation"
_USUAL_FPS = 16.0


class CalibrateFootage(io.ComfyNode):
    @classmethod
    def define_schema(cls) -> io.Schema:
        weights = [name for name in folder_paths.get_filename_list(_WEIGHTS_FOLDER) if name.endswith(".safetensors")]
        return io.Schema(
            node_id="ShotVerseCalibrateFootage",
            display_name="Calibrate Footage",
            category=CATEGORY,
            description="Recovers a clip's cuts and cameras, with shots of one scene in one world.",
            is_output_node=True,
            inputs=[
                *footage_inputs(),
                io.String.Input(
                    "cuts", default="",
                    tooltip='Left empty, they are found. Else the first frame of each new shot, "40, 96", or "none".',
                ),
                io.Float.Input(
                    "camera_height", default=EYE_HEIGHT, min=0.01, max=1e4, step=0.01, advanced=True,
                    tooltip="Metres from the floor to the first camera, which sets the size of the world.",
                ),
                io.Combo.Input(
                    "up", options=["scene", "first camera"], advanced=True,
                    tooltip="Level the world by its upright edges, or take the first camera to be level.",
                ),
                io.Float.Input(
                    "images_fps", default=_USUAL_FPS, min=MIN_FPS, max=MAX_FPS, step=0.001, advanced=True,
                    tooltip="The frame rate of images. A video has its own.",
                ),
                io.Combo.Input(
                    "pi3", options=[_NO_PI3, *weights], advanced=True,
                    tooltip=f"Reconstruct with Pi3, if you have installed it: its weights in models/{_WEIGHTS_FOLDER}.",
                ),
                io.Custom("DA3_MODEL").Input(
                    "da3_model", optional=True, tooltip="Reconstruct with Depth Anything 3, Small or Base."
                ),
            ],
            outputs=[
                TRAJECTORY.Output(display_name="trajectory"),
                io.Image.Output(display_name="solve", tooltip="A frame of each shot, with the points that were used."),
                io.String.Output(display_name="report"),
            ],
            hidden=[io.Hidden.unique_id],
        )  # fmt: skip

    @classmethod
    def execute(
        cls, sam2: bool, cuts: str, camera_height: float, up: Up, images_fps: float, pi3: str, video: Any = None,
        images: Any = None, moving: Any = None, da3_model: Any = None,
    ) -> io.NodeOutput:  # fmt: skip
        if da3_model is not None and pi3 != _NO_PI3:
            raise ShotVerseError("Only one network can reconstruct; disconnect da3_model or set pi3 to none.")
        if video is not None and images_fps != _USUAL_FPS:
            raise ShotVerseError(f"A video has its own frame rate; set images_fps back to {_USUAL_FPS:g}.")
        footage, given = footage_of(video, images, images_fps), read_cuts(cuts)
        weights = None if pi3 == _NO_PI3 else folder_paths.get_full_path_or_raise(_WEIGHTS_FOLDER, pi3)
        options = solver_options(cls.hidden.unique_id, moving, sam2, weights)
        options |= {} if da3_model is None else {"network": da3_network(da3_model)}
        found = require_solved(calibrate_footage(footage, cuts=given, up=up, camera_height=camera_height, **options))
        pictures, report = to_images(found.pictures), describe(found)
        shown = ui.PreviewImage(pictures).as_dict() | {"shotverse_report": [report]}
        return io.NodeOutput(found.trajectory, pictures, report, ui=shown)
