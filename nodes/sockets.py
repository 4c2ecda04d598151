"""What the nodes share on their surface."""

from typing import Any

from comfy_api.latest import io

from ..shotverse_core import ShotVerseError, Trajectory

CATEGORY = "ShotVerse"
TRAJECTORY = io.Custom("SHOTVERSE_TRAJECTORY")


def trajectory_input() -> Any:
    return TRAJECTORY.Input("trajectory", tooltip="The plan: its stage, shots and cameras.")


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
