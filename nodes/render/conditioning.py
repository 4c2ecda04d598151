"""One window's guidance for each route, built by ComfyUI's own Wan nodes."""

from dataclasses import dataclass
from typing import Any

import comfy.latent_formats
import cv2
import node_helpers
import numpy as np
import torch
from comfy_extras import nodes_wan

from ...shotverse_core.controller.plucker import camera_embedding
from .checkpoint import Checkpoint
from .sampling import Conditioned, to_images


@dataclass(frozen=True)
class Guide:
    """Pictures are uint8 RGB. `opening` holds the frames that the window must start with."""

    length: int
    size: tuple[int, int]
    control: np.ndarray | None
    cameras: tuple[np.ndarray, np.ndarray, float] | None  # c2w, K and units a metre
    opening: np.ndarray | None
    references: tuple[np.ndarray, ...]
    strength: float

    def parts(self) -> tuple[object, ...]:
        """Everything in it, for a digest."""
        return (
            self.length,
            self.size,
            self.control,
            *(self.cameras or ()),
            self.opening,
            *self.references,
            self.strength,
        )


def condition(
    checkpoint: Checkpoint, guide: Guide, positive: Any, negative: Any, vae: Any, clip_vision: Any
) -> Conditioned:
    shared = {
        "positive": positive, "negative": negative, "vae": vae, "width": guide.size[0], "height": guide.size[1],
        "length": guide.length, "batch_size": 1,
    }  # fmt: skip
    references = [vae.encode(to_images(_on_white(picture, guide.size)[None])) for picture in guide.references]
    if checkpoint.route == "VACE":
        return _vace(guide, shared, references)
    start = None if guide.opening is None else to_images(guide.opening)
    if guide.cameras:
        c2w, K, scale = guide.cameras
        node, own = (
            nodes_wan.WanCameraImageToVideo,
            {"camera_conditions": camera_embedding(c2w, K, guide.size, scale)},
        )
    else:
        assert guide.control is not None
        node = nodes_wan.Wan22FunControlToVideo if checkpoint.is_wan_22 else nodes_wan.WanFunControlToVideo
        own = {"control_video": to_images(guide.control)}
    positive, negative, latent = node.execute(**shared, **own, start_image=start).args
    extras: dict[str, Any] = {"reference_latents": references} if references else {}
    if clip_vision is not None:
        seen = next((p for p in (start, *(to_images(r[None]) for r in guide.references)) if p is not None), None)
        extras["clip_vision_output"] = _look_at(clip_vision, seen)
    positive, negative = (node_helpers.conditioning_set_values(c, extras) for c in (positive, negative))
    return Conditioned(positive, negative, latent["samples"])


def _look_at(clip_vision: Any, images: torch.Tensor | None) -> Any:
    """With no picture, the Fun models' own pipeline gives them features of zero."""
    output = clip_vision.encode_image(torch.zeros(1, 224, 224, 3) if images is None else images[:1], crop=False)
    if images is None:
        output.penultimate_hidden_states = torch.zeros_like(output.penultimate_hidden_states)
    return output


def _vace(guide: Guide, shared: dict[str, Any], references: list[torch.Tensor]) -> Conditioned:
    assert guide.control is not None
    control, masks = to_images(guide.control), None
    if guide.opening is not None:
        # A mask of 0 tells VACE to keep those pixels, which is how it continues a video.
        control[: len(guide.opening)] = to_images(guide.opening)
        masks = torch.ones(control.shape[:3])
        masks[: len(guide.opening)] = 0
    result = nodes_wan.WanVaceToVideo.execute(
        **shared, strength=guide.strength, control_video=control, control_masks=masks
    )
    positive, negative, latent, _ = result.args
    if not references:
        return Conditioned(positive, negative, latent["samples"])
    # The stock node takes one reference. VACE itself takes several, each as a latent frame before the video.
    kept = torch.cat(references, dim=2)
    kept = torch.cat([kept, comfy.latent_formats.Wan21().process_out(torch.zeros_like(kept))], dim=1)
    (frames,), (mask,) = positive[0][1]["vace_frames"], positive[0][1]["vace_mask"]
    lead_in = (0, 0, 0, 0, len(references), 0)
    values = {"vace_frames": [torch.cat([kept, frames], dim=2)], "vace_mask": [torch.nn.functional.pad(mask, lead_in)]}
    positive, negative = (node_helpers.conditioning_set_values(c, values) for c in (positive, negative))
    return Conditioned(positive, negative, torch.nn.functional.pad(latent["samples"], lead_in), len(references))


def _on_white(picture: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """Padded as VACE's own code does it: cropping a portrait to a wide frame would cut off its head."""
    scale = min(size[0] / picture.shape[1], size[1] / picture.shape[0])
    width, height = (max(round(side * scale), 1) for side in picture.shape[1::-1])
    canvas = np.full((size[1], size[0], 3), 255, np.uint8)
    left, top = (size[0] - width) // 2, (size[1] - height) // 2
    method = cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
    canvas[top : top + height, left : left + width] = cv2.resize(picture, (width, height), interpolation=method)
    return canvas
