from typing import Any

from comfy_api.latest import io

from ..shotverse_core import ShotVerseError, Trajectory, to_script
from ..shotverse_core.limits import MAX_FRAMES
from ..shotverse_core.planner import plan_script
from ..shotverse_core.script.rewrite import rewrite
from .sockets import CATEGORY, PLANNER, TRAJECTORY, fps_input, seed_input, size_inputs

_EXAMPLE = """A quiet harbour street at dusk. Mara waits for Tom.

Shot 1 (3s): Wide shot of Mara. The camera cranes down.
Shot 2 (3s): Tracking shot of Tom as he walks toward Mara.
Shot 3 (2s): Close-up of Mara, slow push in."""
_LONGEST_ANSWER = 1024  # tokens


class PlanTrajectory(io.ComfyNode):
    @classmethod
    def define_schema(cls) -> io.Schema:
        return io.Schema(
            node_id="ShotVersePlanTrajectory",
            display_name="Plan Trajectory",
            category=CATEGORY,
            description="Reads a scene and its shots, stages the subjects and plans each shot's camera.",
            is_output_node=True,
            inputs=[
                io.String.Input(
                    "script", multiline=True, dynamic_prompts=False, default=_EXAMPLE,
                    tooltip="The scene, then its shots: numbered, timecoded, a screenplay, JSON or prose.",
                ),
                *size_inputs(),
                seed_input("Another seed gives another take on whatever the script leaves open."),
                io.Int.Input(
                    "frames", default=0, min=0, max=MAX_FRAMES, advanced=True,
                    tooltip="Stretch the script to this length. 0 keeps the lengths that it states.",
                ),
                fps_input(),
                io.Clip.Input(
                    "text_model", optional=True,
                    tooltip="A CLIP that writes text, such as Qwen3, to turn a story in any language into shots.",
                ),
                TRAJECTORY.Input(
                    "cameras", optional=True, tooltip="Cameras from footage or a file, to stage the script in front of."
                ),
                PLANNER.Input("planner", optional=True, tooltip="A learned planner, to take the cameras from."),
            ],
            outputs=[
                TRAJECTORY.Output(display_name="trajectory"),
                io.String.Output(display_name="report", tooltip="What was understood, shot by shot."),
                io.String.Output(display_name="exact_script", tooltip="The plan as a script that gives it again."),
            ],
        )  # fmt: skip

    @classmethod
    def execute(
        cls, script: str, width: int, height: int, seed: int, frames: int, fps: float, text_model: Any = None,
        cameras: Trajectory | None = None, planner: Any = None,
    ) -> io.NodeOutput:  # fmt: skip
        if text_model is not None:
            script = rewrite(script, lambda prompt: _generate(text_model, prompt, seed))
        trajectory, report = plan_script(
            script, frames=frames or None, fps=fps, size=(width, height), seed=seed, cameras=cameras, planner=planner
        )
        if text_model is not None:
            report += f"\n\nThe text model rewrote the script as:\n{script}"
        return io.NodeOutput(trajectory, report, to_script(trajectory), ui={"shotverse_report": [report]})


def _generate(clip: Any, prompt: str, seed: int) -> str:
    # Every text encoder's wrapper has `generate`; only a language model inside one does.
    if not any(hasattr(module, "sample_token") for module in clip.cond_stage_model.modules()):
        raise ShotVerseError(
            "The CLIP on text_model cannot write text; load a language model such as Qwen3, or disconnect it."
        )
    tokens = clip.tokenize(prompt, skip_template=False, min_length=1, thinking=False)
    answer = clip.generate(tokens, do_sample=True, max_length=_LONGEST_ANSWER, temperature=0.4, seed=seed)
    return str(clip.decode(answer))
