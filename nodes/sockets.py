"""What the nodes share on their surface."""

from typing import Any, get_args

from comfy_api.latest import io

from ..shotverse_core import ShotVerseError, Trajectory
from ..shotverse_core.formats.options import RotationOrder
from ..shotverse_core.limits import MAX_FPS, MAX_SIDE, MIN_FPS, MIN_SIDE
from ..shotverse_core.trajectory.value import DEFAULT_FPS, DEFAULT_SIZE

CATEGORY = "ShotVerse"
TRAJECTORY = io.Custom("SHOTVERSE_TRAJECTORY")
PLANNER = io.Custom("SHOTVERSE_PLANNER")
CAMERACTRL_POSES = io.Custom("CAMERACTRL_POSES")


def trajectory_input() -> Any:
    return TRAJECTORY.Input("trajectory", tooltip="The plan: its stage, shots and cameras.")


def size_inputs() -> list[Any]:
    return [
        io.Int.Input(name, default=usual, min=MIN_SIDE, max=MAX_SIDE, step=16, tooltip="Of the frame, in pixels.")
        for name, usual in zip(("width", "height"), DEFAULT_SIZE, strict=True)
    ]


def fps_input() -> Any:
    tooltip = "Frames a second. Wan 2.1 and the 14B Wan 2.2 models are trained at 16."
    return io.Float.Input(
        "fps", default=DEFAULT_FPS, min=MIN_FPS, max=MAX_FPS, step=0.001, advanced=True, tooltip=tooltip
    )


def rotation_order_input() -> Any:
    tooltip = "Of a .chan file, which does not store it. Nuke's default is ZXY and Blender's XYZ."
    return io.Combo.Input("rotation_order", options=list(get_args(RotationOrder)), advanced=True, tooltip=tooltip)


def seed_input(tooltip: str) -> Any:
    # The frontend would otherwise change the seed after each run, and every shot would render again.
    fixed = io.ControlAfterGenerate.fixed
    return io.Int.Input("seed", default=0, min=0, max=2**53 - 1, control_after_generate=fixed, tooltip=tooltip)


def negative_input() -> Any:
    tooltip = "What no shot should show. Left empty, it is the negative prompt that Wan ships with."
    return io.String.Input(
        "negative", default="", multiline=True, dynamic_prompts=False, advanced=True, tooltip=tooltip
    )


def shot_index(trajectory: Trajectory, number: int) -> int:
    """Artists count shots from 1."""
    if not 1 <= number <= len(trajectory.shots):
        raise ShotVerseError(f"There is no shot {number}; choose one from 1 to {len(trajectory.shots)}.")
    return number - 1
