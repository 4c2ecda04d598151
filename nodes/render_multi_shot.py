from typing import Any

import comfy.samplers
from comfy_api.latest import io

from ..shotverse_core import ShotVerseError, Trajectory
from ..shotverse_core.store import digest
from ..shotverse_core.trajectory.grid import covering
from .outputs import video_output
from .render import job
from .render.checkpoint import CHECKPOINTS_THAT_FOLLOW, check_companions, recognise
from .render.identity import UnknownIdentityError, identity
from .render.references import connected_pictures
from .render.sampling import Sampling, stages
from .render.shot_by_shot import Studio, frames_of
from .sockets import CATEGORY, seed_input, trajectory_input

_NEGATIVE = "blurry, low quality, overexposed, deformed, extra limbs, subtitles, watermark, mannequin, 3D render"
_STORE_VERSION = 1  # raise it when the same inputs would give other frames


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
                io.Model.Input("model", tooltip="Wan VACE, Fun Control or Fun Camera; the high-noise one of two."),
                io.Clip.Input("clip", tooltip="Wan's umT5 text encoder."),
                io.Vae.Input("vae", tooltip="The checkpoint's VAE."),
                seed_input("Each shot's noise comes from this, its id and its take."),
                io.String.Input(
                    "retakes", default="",
                    tooltip='Shots to take again, such as "2". Add the number once more, "2, 2", for yet another take.',
                ),
                io.Int.Input("steps", default=20, min=1, max=1000, tooltip="Sampling steps, over both experts."),
                io.Float.Input("cfg", default=5.0, min=0, max=100, step=0.1, tooltip="Use 1 with a distillation LoRA."),
                io.Combo.Input(
                    "sampler", options=comfy.samplers.KSampler.SAMPLERS, default="uni_pc", advanced=True,
                    tooltip="As in KSampler.",
                ),
                io.Combo.Input(
                    "scheduler", options=comfy.samplers.KSampler.SCHEDULERS, default="simple", advanced=True,
                    tooltip="As in KSampler.",
                ),
                io.String.Input(
                    "negative", default=_NEGATIVE, multiline=True, dynamic_prompts=False, advanced=True,
                    tooltip="What no shot should show.",
                ),
                io.Combo.Input(
                    "control", options=[job.DEFAULT_CONTROL, "depth", "pose"], advanced=True,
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
                    "window", default=81, min=17, max=1001, step=4, advanced=True,
                    tooltip="The most frames sampled at once. A longer shot is continued window by window.",
                ),
                io.Model.Input("low_noise_model", optional=True, tooltip="Wan 2.2's low-noise expert."),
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
        cfg: float, sampler: str, scheduler: str, negative: str, control: str, strength: float,
        reference_names: str, cast_take: int, window: int, low_noise_model: Any = None, clip_vision: Any = None,
        references: dict[str, Any] | None = None, start_images: dict[str, Any] | None = None,
    ) -> io.NodeOutput:  # fmt: skip
        checkpoint = recognise(model, "model")
        if checkpoint.route == "text":
            raise ShotVerseError(f"A text-to-video checkpoint cannot follow a camera; load {CHECKPOINTS_THAT_FOLLOW}.")
        check_companions(checkpoint, low_noise_model, clip, vae)
        trajectory, notes = job.at_model_size(job.with_retakes(trajectory, retakes), vae)
        models = [model] if low_noise_model is None else [model, low_noise_model]
        sampling = Sampling(steps, cfg, sampler, scheduler, checkpoint.expert_boundary)
        if len(models) == 2:
            high, low = (len(sigmas) - 1 for _, sigmas, _ in stages(models, sampling))
            notes.append(f"Steps: {high} on the high-noise expert, {low} on the low-noise one.")

        loaded = {
            "model": model,
            "low_noise_model": low_noise_model,
            "clip": clip,
            "vae": vae,
            "clip_vision": clip_vision,
        }
        try:
            weights = identity(cls.hidden.dynprompt, cls.hidden.unique_id, {k: v for k, v in loaded.items() if v})
        except UnknownIdentityError as reason:
            weights = None
            notes.append(f"These shots are not kept for reuse, because {reason}.")
        look = digest(_STORE_VERSION, weights, sampling, negative)
        studio = Studio(
            checkpoint,
            models,
            clip,
            vae,
            clip_vision,
            sampling,
            negative,
            seed,
            control,
            strength,
            covering(window),
            look,
        )
        cast = job.Cast(connected_pictures(references), reference_names, connected_pictures(start_images), cast_take)
        with job.store_folder(lasting=weights is not None) as folder:
            files, lines = job.render_shots(trajectory, studio, cast, folder)
            video, preview = video_output(frames_of(files), trajectory.fps, quality=12)
        report = "\n".join([*lines, *notes])
        return io.NodeOutput(video, report, ui=preview | {"shotverse_report": [report]})
