from comfy_api.latest import io

from ..shotverse_core import Trajectory
from ..shotverse_core.editor import pack_plan
from ..shotverse_core.trajectory.edits import BLANK, apply_edits, read_edits
from .sockets import CATEGORY, TRAJECTORY


class EditTrajectory(io.ComfyNode):
    @classmethod
    def define_schema(cls) -> io.Schema:
        return io.Schema(
            node_id="ShotVerseEditTrajectory",
            display_name="Edit Trajectory",
            category=CATEGORY,
            description="Direct the cameras, cuts and subjects by hand. The edits are stored in the workflow.",
            # Only an output node can be the end of a partial run, which is what the Update button starts.
            is_output_node=True,
            inputs=[
                TRAJECTORY.Input("trajectory", optional=True, tooltip="The plan to edit. Without one, a bare stage."),
                io.String.Input(
                    "edits", default="", socketless=True, extra_dict={"widgetType": "SHOTVERSE_EDITOR"},
                    tooltip="The edits, as the editor writes them.",
                ),
            ],
            outputs=[TRAJECTORY.Output(display_name="trajectory")],
        )  # fmt: skip

    @classmethod
    def execute(cls, edits: str, trajectory: Trajectory | None = None) -> io.NodeOutput:
        edited = apply_edits(BLANK if trajectory is None else trajectory, read_edits(edits))
        return io.NodeOutput(edited, ui={"shotverse_plan": ["" if trajectory is None else pack_plan(trajectory)]})
