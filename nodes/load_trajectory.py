from pathlib import Path
from typing import Any, get_args

import folder_paths
from comfy_api.latest import io

from ..shotverse_core import Trajectory, formats
from ..shotverse_core.files import inside
from ..shotverse_core.formats.options import Up
from ..shotverse_core.limits import MAX_FPS, MAX_LENS, MAX_SIDE
from .sockets import CATEGORY, TRAJECTORY, rotation_order_input

_AUTO = "auto"
_SUFFIXES = {Path(f"x{own.ending}").suffix for own in formats.FORMATS.values()} | {".usdc", ".csv"}


class LoadTrajectory(io.ComfyNode):
    @classmethod
    def define_schema(cls) -> io.Schema:
        folder = Path(folder_paths.get_input_directory())
        paths = (path for pattern in ("*", "*/*") for path in folder.glob(pattern) if path.suffix.lower() in _SUFFIXES)
        unstated = {"default": 0, "min": 0, "advanced": True}
        return io.Schema(
            node_id="ShotVerseLoadTrajectory",
            display_name="Load Trajectory",
            category=CATEGORY,
            description="Reads cameras or a cut list: glTF, USD, .chan, COLMAP, nerfstudio, OTIO, EDL and more.",
            is_output_node=True,
            inputs=[
                io.Combo.Input(
                    "file", options=sorted(path.relative_to(folder).as_posix() for path in paths),
                    tooltip="In ComfyUI's input folder. Its format is recognised from its content.",
                ),
                io.String.Input("camera", default="", tooltip="Which one, if the file has several."),
                io.Float.Input(
                    "fps", **unstated, max=MAX_FPS, step=0.001,
                    tooltip="The file's rate if it states none; else the rate to convert to. 0 leaves it to the file.",
                ),
                io.Int.Input("width", **unstated, max=MAX_SIDE, tooltip="With height, likewise for the size."),
                io.Int.Input("height", **unstated, max=MAX_SIDE, tooltip="With width, likewise for the size."),
                io.Float.Input(
                    "lens", **unstated, max=MAX_LENS, tooltip="Millimetres. 0 takes the file's, or 35 if it has none."
                ),
                io.Combo.Input(
                    "up", options=[_AUTO, *get_args(Up)], advanced=True, tooltip="The up axis of the file's world."
                ),
                rotation_order_input(),
                TRAJECTORY.Input(
                    "onto", optional=True,
                    tooltip="A plan that keeps its stage and captions, and takes the file's cameras or cuts.",
                ),
            ],
            outputs=[
                TRAJECTORY.Output(display_name="trajectory"),
                io.String.Output(display_name="report", tooltip="What was read, and what had to be assumed."),
            ],
        )  # fmt: skip

    @classmethod
    def fingerprint_inputs(cls, file: str | None = None, **_: Any) -> object:
        """Of the files beside it too: a glTF or a COLMAP model is several."""
        if not file:
            return None
        folder = inside(folder_paths.get_input_directory(), file).parent
        paths = (path for path in folder.glob("*") if path.suffix.lower() in {*_SUFFIXES, ".bin"})
        return sorted((path.name, path.stat().st_mtime_ns) for path in paths)

    @classmethod
    def execute(
        cls, file: str, camera: str, fps: float, width: int, height: int, lens: float, up: str, rotation_order: str,
        onto: Trajectory | None = None,
    ) -> io.NodeOutput:  # fmt: skip
        options = formats.Options.of(
            camera=camera.strip() or None, fps=fps or None, size=(width, height) if width or height else None,
            lens=lens or None, up=None if up == _AUTO else up, rotation_order=rotation_order,
        )  # fmt: skip
        trajectory, report = formats.read(inside(folder_paths.get_input_directory(), file), options, onto)
        return io.NodeOutput(trajectory, report, ui={"shotverse_report": [report]})
