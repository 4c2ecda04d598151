from typing import Any

from comfy_api.latest import io
from comfy_execution.graph_utils import ExecutionBlocker

from ..shotverse_core import ShotVerseError, Trajectory
from ..shotverse_core.controller.schedule import WAN_NEGATIVE
from .controller.apply import prepare
from .controller.inputs import adapter_inputs, mode_input
from .render.checkpoint import check_companions, recognise
from .render.job import at_model_size
from .sockets import CATEGORY, negative_input, trajectory_input


class ApplyController(io.ComfyNode):
    @classmethod
    def define_schema(cls) -> io.Schema:
        return io.Schema(
            node_id="ShotVerseApplyController",
            display_name="Apply Controller",
            category=CATEGORY,
            description="Patches a Wan text-to-video model to render all shots in one pass, for any stock sampler.",
            has_intermediate_output=True,
            inputs=[
                trajectory_input(),
                io.Model.Input("model", tooltip="HoloCine or Wan text-to-video; the high-noise one of two."),
                io.Clip.Input("clip", tooltip="Wan's umT5 text encoder."),
                mode_input(advanced=False),
                negative_input(),
                io.Model.Input("low_noise_model", optional=True, tooltip="The low-noise expert."),
                *adapter_inputs(),
            ],
            outputs=[
                io.Model.Output(display_name="model"),
                io.Model.Output(display_name="low_noise_model"),
                io.Conditioning.Output(display_name="positive"),
                io.Conditioning.Output(display_name="negative"),
                io.Latent.Output(display_name="latent"),
                io.String.Output(display_name="report"),
            ],
        )

    @classmethod
    def execute(
        cls, trajectory: Trajectory, model: Any, clip: Any, one_pass: str, negative: str,
        low_noise_model: Any = None, adapter: Any = None, low_noise_adapter: Any = None,
    ) -> io.NodeOutput:  # fmt: skip
        checkpoint = recognise(model, "model")
        if checkpoint.route != "text":
            raise ShotVerseError(
                f"The Controller is for text-to-video models; use Render Multi-Shot for {checkpoint.route}."
            )
        check_companions(checkpoint, low_noise_model, clip)
        trajectory, notes = at_model_size(trajectory, checkpoint)
        models, negative = [model, *filter(None, [low_noise_model])], negative.strip() or WAN_NEGATIVE
        prepared = prepare(trajectory, models, [adapter, low_noise_adapter], one_pass, clip, negative)
        job, report = (
            prepared.conditioned(clip, negative),
            "\n".join([*prepared.report, *notes, f"Prompt: {prepared.prompt}"]),
        )
        absent = ExecutionBlocker("Apply Controller has no low-noise expert to pass on; connect low_noise_model.")
        high, low = [*prepared.models, absent][:2]
        return io.NodeOutput(
            high, low, job.positive, job.negative, {"samples": job.latent}, report, ui={"shotverse_report": [report]}
        )
