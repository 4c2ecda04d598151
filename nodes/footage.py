"""What the two nodes that read footage share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import comfy.model_management
import comfy.utils
import folder_paths
import numpy as np
import torch
from comfy_api.latest import InputImpl, io
from server import PromptServer

from ..shotverse_core import ShotVerseError
from ..shotverse_core.calibration import optional_models
from ..shotverse_core.calibration.clip import Clip, Progress
from ..shotverse_core.calibration.footage import Footage, from_file, from_frames
from .render.sampling import to_pixels


def footage_inputs() -> list[Any]:
    return [
        io.Video.Input("video", optional=True, tooltip="The clip. Connect this or images."),
        io.Image.Input("images", optional=True, tooltip="The clip's frames. Connect this or video."),
        io.Mask.Input("moving", optional=True, tooltip="1 on whatever moves: one mask, or one a frame."),
        io.Boolean.Input(
            "sam2", default=False, advanced=True,
            tooltip="Mask people, animals and vehicles with SAM 2. The first use downloads 320 MB.",
        ),
    ]  # fmt: skip


def footage_of(video: Any, images: torch.Tensor | None, fps: float) -> Footage:
    """`fps` is that of `images`."""
    if (video is None) == (images is None):
        raise ShotVerseError("The node needs one clip; connect either video or images.")
    if isinstance(video, InputImpl.VideoFromFile):  # streamed, since a long clip does not fit in memory as floats
        return from_file(video.get_stream_source(), *video.get_active_trim_window())
    if images is None:
        parts = video.get_components()
        images, fps = parts.images, float(parts.frame_rate)
    if not len(images):
        raise ShotVerseError("The clip holds no frames; connect another.")
    return from_frames((to_pixels(frame.expand(-1, -1, max(frame.shape[-1], 3))) for frame in images), len(images), fps)


def solver_options(node_id: str, moving: torch.Tensor | None, sam2: bool, pi3: str | None = None) -> dict[str, Any]:
    device = comfy.model_management.get_torch_device()
    if sam2 or pi3:
        comfy.model_management.free_memory((12 if pi3 else 2) * 2**30, device)
    maskers, network = optional_models(sam2, pi3, str(device))
    scratch = Path(folder_paths.get_temp_directory())
    scratch.mkdir(parents=True, exist_ok=True)
    connected = [] if moving is None else [_connected(moving.reshape(-1, *moving.shape[-2:]))]
    return {"maskers": connected + maskers, "network": network, "progress": _progress(node_id), "scratch": scratch}


def _connected(masks: torch.Tensor) -> Callable[[Clip, Progress], None]:
    def add_masks(clip: Clip, progress: Progress) -> None:
        if len(masks) not in (1, clip.count):
            raise ShotVerseError(f"There are {len(masks)} masks for {clip.count} frames; connect one, or one a frame.")
        for frame, mask in enumerate(masks):
            progress("Masking", frame / len(masks))
            clip.add_mask(frame, np.asarray(mask.cpu() > 0.5))

    return add_masks


def _progress(node_id: str) -> Progress:
    bar, shown = comfy.utils.ProgressBar(100), ""

    def progress(stage: str, share: float) -> None:
        nonlocal shown
        comfy.model_management.throw_exception_if_processing_interrupted()
        if round(100 * share) > bar.current:
            bar.update_absolute(round(100 * share))
        if stage != shown:
            shown = stage
            PromptServer.instance.send_progress_text(stage, node_id)

    return progress
