from typing import Any

from comfy_api.latest import io, ui

from ..shotverse_core import Trajectory
from ..shotverse_core.evaluation import check_render, plot_paths
from .footage import footage_inputs, footage_of, solver_options
from .render.sampling import to_images
from .sockets import CATEGORY, trajectory_input


class CheckRender(io.ComfyNode):
    @classmethod
    def define_schema(cls) -> io.Schema:
        return io.Schema(
            node_id="ShotVerseCheckRender",
            display_name="Check Render",
            category=CATEGORY,
            description="Recovers a video's cameras and says, shot by shot, whether they followed the plan.",
            is_output_node=True,
            inputs=[trajectory_input(), *footage_inputs()],
            outputs=[
                io.Image.Output(display_name="paths", tooltip="The planned and the recovered path of each shot."),
                io.String.Output(display_name="report"),
                io.Boolean.Output(display_name="followed", tooltip="True when every shot followed."),
            ],
            hidden=[io.Hidden.unique_id],
        )

    @classmethod
    def execute(
        cls, trajectory: Trajectory, sam2: bool, video: Any = None, images: Any = None, moving: Any = None
    ) -> io.NodeOutput:
        footage = footage_of(video, images, trajectory.fps)
        check = check_render(trajectory, footage, **solver_options(cls.hidden.unique_id, moving, sam2))
        paths = to_images(plot_paths(check))
        report, (summary, *details) = check.report, check.report.split("\n")
        if missed := [str(number) for number, shot in enumerate(check.shots, 1) if shot.verdict == "not followed"]:
            advice = f'To take the misses again, add "{", ".join(missed)}" to Render Multi-Shot\'s retakes.'
            report = "\n".join([summary, advice, *details])
        shown = ui.PreviewImage(paths).as_dict() | {"shotverse_report": [report]}
        return io.NodeOutput(paths, report, check.followed, ui=shown)
