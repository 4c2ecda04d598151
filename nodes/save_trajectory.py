import re
from itertools import count

import folder_paths
from comfy_api.latest import io

from ..shotverse_core import ShotVerseError, Trajectory, formats
from ..shotverse_core.files import inside
from .sockets import CATEGORY, rotation_order_input, trajectory_input

_RESERVED = re.compile(r'[<>:"|?*\x00-\x1f]')


class SaveTrajectory(io.ComfyNode):
    @classmethod
    def define_schema(cls) -> io.Schema:
        return io.Schema(
            node_id="ShotVerseSaveTrajectory",
            display_name="Save Trajectory",
            category=CATEGORY,
            description="Writes the plan to the output folder: whole, as a 3D scene, as cameras or as a cut list.",
            is_output_node=True,
            inputs=[
                trajectory_input(),
                io.Combo.Input(
                    "format", options=list(formats.FORMATS),
                    tooltip="shotverse holds everything. glb and usd open in Blender; otio and edl in an editor.",
                ),
                io.String.Input(
                    "filename_prefix", default="shotverse/scene", tooltip="A number follows, so no file is replaced."
                ),
                rotation_order_input(),
            ],
        )  # fmt: skip

    @classmethod
    def execute(cls, trajectory: Trajectory, format: str, filename_prefix: str, rotation_order: str) -> io.NodeOutput:
        folder = folder_paths.get_output_directory()
        if format not in formats.FORMATS or _RESERVED.search(filename_prefix) or len(filename_prefix) > 150:
            raise ShotVerseError("The format is unknown, or the prefix is no name for a file; change it.")
        stems = (inside(folder, f"{filename_prefix}_{number:05}") for number in count(1))
        paths = (stem.with_name(stem.name + formats.FORMATS[format].ending) for stem in stems)
        path = next(path for path in paths if not path.exists())
        notes = formats.write(trajectory, path, format, formats.Options.of(rotation_order=rotation_order))
        name = path.relative_to(folder).as_posix()
        report = "\n".join([f"Wrote {name}: {trajectory.summary}.", *notes])
        return io.NodeOutput(ui={"shotverse_report": [report], "shotverse_file": [name]})
