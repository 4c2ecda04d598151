from typing import Any

import comfy.samplers
from comfy_api.latest import io
from server import PromptServer

from ..shotverse_core import Trajectory
from ..shotverse_core.controller.schedule import WAN_NEGATIVE
from ..shotverse_core.trajectory.grid import covering
from .controller.inputs import adapter_inputs, mode_input
from .render import job
from .render.checkpoint import check_companions, recognise
from .render.identity import UnknownIdentityError, identity
from .render.references import connected_pictures
from .render.sampling import AUTO, Sampling
from .render.studio import DEFAULT_CONTROL, DEFAULT_WINDOW, Studio
from .sockets import CATEGORY, negative_input, seed_input, trajectory_input


def _images(name: str, prefix: str, most: int, tooltip: str) -> Any:
    names = [f"{prefix}_{number}" for number in range(1, most + 1)]
    template = io.Autogrow.TemplateNames(io.Image.Input(prefix, tooltip=tooltip), names=names, min=0)
    return io.Autogrow.Input(name, template=template, optional=True, tooltip=tooltip)


class RenderMultiShot(io.ComfyNode):
    @classmethod
    def define_schema(cls) -> io.Schema:
        return io.Schema(
            node_id="ShotVerseRenderMultiShot",
            display_name="Render Multi-Shot",
            category=CATEGORY,
            description="Renders the plan as video that follows its cameras. Finished shots are kept and reused.",
            has_intermediate_output=True,
            inputs=[
                trajectory_input(),
                io.Model.Input("model", tooltip="A Wan checkpoint; for Wan 2.2, the high-noise expert."),
                io.Clip.Input("clip", tooltip="Wan's umT5 text encoder."),
                io.Vae.Input("vae", tooltip="The checkpoint's VAE."),
                seed_input("Each shot's noise comes from this, its id and its take."),
                io.String.Input(
                    "retakes", default="",
                    tooltip='Shots to take again, such as "2". Add the number once more, "2, 2", for yet another take.',
                ),
                io.Int.Input("steps", default=0, min=0, max=1000, tooltip="0 is 20, or 50 for one pass."),
                io.Float.Input("cfg", default=5.0, min=0, max=100, step=0.1, tooltip="Use 1 with a distillation LoRA."),
                io.Combo.Input(
                    "sampler", options=[AUTO, *comfy.samplers.KSampler.SAMPLERS], advanced=True,
                    tooltip="auto is uni_pc, or HoloCine's euler for one pass.",
                ),
                io.Combo.Input(
                    "scheduler", options=comfy.samplers.KSampler.SCHEDULERS, default="simple", advanced=True,
                    tooltip="As in KSampler.",
                ),
                io.Boolean.Input(
                    "fast", default=False, advanced=True,
                    tooltip="Guidance in high noise only, and 30 multistep steps for one pass. Quality is unmeasured.",
                ),
                negative_input(),
                mode_input(advanced=True),
                io.Combo.Input(
                    "control", options=[DEFAULT_CONTROL, "depth", "pose"], advanced=True,
                    tooltip="The pass that guides VACE and Fun Control. depth alone also fixes the actors' shape.",
                ),
                io.Float.Input(
                    "strength", default=1.0, min=0.05, max=2, step=0.05, advanced=True,
                    tooltip="How closely VACE keeps to the control pass.",
                ),
                io.String.Input(
                    "reference_names", default="", advanced=True,
                    tooltip='Whom each reference shows, in order: "Anna, Ben". Each goes only to their shots.',
                ),
                io.Int.Input(
                    "cast_take", default=1, min=0, max=9999, advanced=True,
                    tooltip="With no reference connected, later shots copy the cast of the first. "
                    "Raise this to take that picture afresh; 0 takes none.",
                ),
                io.Int.Input(
                    "window", default=DEFAULT_WINDOW, min=17, max=1001, step=4, advanced=True,
                    tooltip="The most frames sampled at once. A longer shot is continued window by window.",
                ),
                io.Model.Input("low_noise_model", optional=True, tooltip="Wan 2.2's low-noise expert."),
                *adapter_inputs(),
                io.ClipVision.Input("clip_vision", optional=True, tooltip="For the Wan 2.1 Fun checkpoints."),
                _images("references", "reference", 16, "A character or thing, best on a plain background."),
                _images("start_images", "start_image", 64, "For Fun Camera: each shot's first frame, in order."),
            ],
            outputs=[
                io.Video.Output(display_name="video"),
                io.String.Output(display_name="report", tooltip="The route taken, and what was sampled or reused."),
            ],
            hidden=[io.Hidden.unique_id, io.Hidden.dynprompt],
        )  # fmt: skip

    @classmethod
    def execute(
        cls, trajectory: Trajectory, model: Any, clip: Any, vae: Any, seed: int, retakes: str, steps: int,
        cfg: float, sampler: str, scheduler: str, fast: bool, negative: str, one_pass: str, control: str,
        strength: float, reference_names: str, cast_take: int, window: int, low_noise_model: Any = None,
        adapter: Any = None, low_noise_adapter: Any = None, clip_vision: Any = None,
        references: dict[str, Any] | None = None, start_images: dict[str, Any] | None = None,
    ) -> io.NodeOutput:  # fmt: skip
        checkpoint = recognise(model, "model")
        check_companions(checkpoint, low_noise_model, clip, vae)
        loaded = {
            "model": model, "low_noise_model": low_noise_model, "adapter": adapter,
            "low_noise_adapter": low_noise_adapter, "clip": clip, "vae": vae, "clip_vision": clip_vision,
        }  # fmt: skip
        try:
            weights, notes = identity(cls.hidden.dynprompt, cls.hidden.unique_id, loaded), []
        except UnknownIdentityError as reason:
            weights, notes = None, [f"These shots are not kept for reuse, because {reason}."]
        studio = Studio(
            checkpoint=checkpoint, models=[model] if low_noise_model is None else [model, low_noise_model],
            adapters=[adapter, low_noise_adapter], clip=clip, vae=vae, clip_vision=clip_vision, weights=weights,
            sampling=Sampling.of(checkpoint, steps, cfg, sampler, scheduler, fast),
            negative=negative.strip() or WAN_NEGATIVE, seed=seed, one_pass=one_pass, control=control,
            strength=strength, window=covering(window),
        )  # fmt: skip
        cast = job.Cast(connected_pictures(references), reference_names, connected_pictures(start_images), cast_take)

        def announce(text: str) -> None:
            PromptServer.instance.send_progress_text(text, cls.hidden.unique_id)

        video, preview, lines = job.render_video(job.with_retakes(trajectory, retakes), studio, cast, announce)
        report = "\n".join([*lines, *notes])
        return io.NodeOutput(video, report, ui=preview | {"shotverse_report": [report]})
