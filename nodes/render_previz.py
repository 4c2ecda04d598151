from collections.abc import Iterator
from typing import Any

import comfy.utils
import numpy as np
import torch
from comfy_api.latest import io
from comfy_execution.graph_utils import ExecutionBlocker, is_link

from ..shotverse_core import ShotVerseError, Trajectory
from ..shotverse_core.limits import MAX_SHOTS
from ..shotverse_core.previz import PASSES, render
from .outputs import memory_shortfall, video_output
from .sockets import CATEGORY, shot_index, trajectory_input

_BYTES_A_PIXEL = 16  # three colours and the mask, as float32


class RenderPreviz(io.ComfyNode):
    @classmethod
    def define_schema(cls) -> io.Schema:
        return io.Schema(
            node_id="ShotVerseRenderPreviz",
            display_name="Render Previz",
            category=CATEGORY,
            description="Draws the stage through the cameras: an animatic, or a control pass for any video model.",
            is_output_node=True,
            inputs=[
                trajectory_input(),
                io.Combo.Input(
                    "render_pass", options=list(PASSES),
                    tooltip="shaded is the animatic. depth+pose gives the set as depth and people as skeletons.",
                ),
                io.Int.Input("shot", default=0, min=0, max=MAX_SHOTS, tooltip="One shot, from 1. 0 draws them all."),
            ],
            outputs=[
                io.Image.Output(display_name="images"),
                io.Mask.Output(display_name="actors", tooltip="1 on people and animals."),
                io.Video.Output(display_name="video"),
            ],
            hidden=[io.Hidden.unique_id, io.Hidden.dynprompt],
        )  # fmt: skip

    @classmethod
    def execute(cls, trajectory: Trajectory, render_pass: str, shot: int) -> io.NodeOutput:
        index = shot_index(trajectory, shot) if shot else None
        count = trajectory.frames if index is None else trajectory.shots[index].frames
        width, height = trajectory.size
        shortfall = memory_shortfall(
            f"{count} frames of {width}x{height} as an IMAGE and MASK",
            count * width * height * _BYTES_A_PIXEL,
            "draw one shot at a time, or use only the video output",
        )
        if shortfall and _tensors_are_connected(cls.hidden.dynprompt, cls.hidden.unique_id):
            raise ShotVerseError(shortfall)
        pictures = render(trajectory, render_pass, index)
        kept = 0 if shortfall else count
        images, masks = torch.empty(kept, height, width, 3), torch.empty(kept, height, width)
        progress = comfy.utils.ProgressBar(count)

        def frames() -> Iterator[np.ndarray]:
            for i, picture in enumerate(pictures):
                if kept:
                    np.divide(picture.pixels, np.float32(255), out=images[i].numpy())
                    masks[i].numpy()[:] = picture.mask
                progress.update(1)
                yield picture.pixels

        video, preview = video_output(frames(), trajectory.fps, quality=18)
        if shortfall:
            # This result is cached, so a node that is connected later must still be told why.
            return io.NodeOutput(ExecutionBlocker(shortfall), ExecutionBlocker(shortfall), video, ui=preview)
        return io.NodeOutput(images, masks, video, ui=preview)


def _tensors_are_connected(prompt: Any, node_id: str) -> bool:
    inputs = (value for other in prompt.all_node_ids() for value in prompt.get_node(other)["inputs"].values())
    return any(is_link(value) and value[0] == node_id and value[1] < 2 for value in inputs)
