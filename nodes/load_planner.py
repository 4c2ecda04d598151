from collections.abc import Sequence
from typing import Any

import comfy.model_management
import comfy.model_patcher
import comfy.utils
import torch
from comfy_api.latest import io

from ..shotverse_core import Trajectory
from ..shotverse_core.planner.brief import Brief
from .model_folder import FOLDER, backbone_names, backbone_path, changed_at, weight_names, weights_path
from .sockets import CATEGORY, PLANNER


class LoadPlanner(io.ComfyNode):
    @classmethod
    def define_schema(cls) -> io.Schema:
        return io.Schema(
            node_id="ShotVerseLoadPlanner",
            display_name="Load Learned Planner",
            category=CATEGORY,
            description="Loads a trained planner, for Plan Trajectory to take its cameras from.",
            inputs=[
                io.Combo.Input("planner_name", options=weight_names(), tooltip=f"A file in models/{FOLDER}."),
                io.Combo.Input(
                    "backbone", options=backbone_names(),
                    tooltip=f"The folder in models/{FOLDER} with the language model that it was trained on.",
                ),
            ],
            outputs=[PLANNER.Output(display_name="planner")],
        )  # fmt: skip

    @classmethod
    def fingerprint_inputs(cls, planner_name: str | None = None, **_: Any) -> object:
        return changed_at(planner_name)

    @classmethod
    def execute(cls, planner_name: str, backbone: str) -> io.NodeOutput:
        from ..shotverse_core.planner.learned.planner import read_planner

        device = comfy.model_management.text_encoder_device()
        dtype = torch.bfloat16 if comfy.model_management.should_use_bf16(device) else torch.float32
        planner = read_planner(weights_path(planner_name), backbone_path(backbone), dtype, download=False)
        return io.NodeOutput(_Managed(planner, device))


class _Managed:
    """A planner that ComfyUI moves to the GPU when it plans, and off it when a render needs the room."""

    def __init__(self, planner: Any, device: torch.device) -> None:
        self.planner, self.name = planner, planner.name
        home = comfy.model_management.text_encoder_offload_device()
        self.patcher = comfy.model_patcher.ModelPatcher(planner.network, device, home)

    def takes(self, brief: Brief, seeds: Sequence[int]) -> list[Trajectory]:
        comfy.model_management.load_models_gpu([self.patcher], force_full_load=True)
        bar = comfy.utils.ProgressBar(len(brief.lengths))
        return self.planner.takes(brief, seeds, bar.update_absolute)
