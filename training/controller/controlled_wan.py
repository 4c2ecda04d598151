"""The Controller on diffusers' Wan, through the same tensor functions that the nodes use."""

from dataclasses import dataclass
from typing import Any

import torch
from diffusers import WanTransformer3DModel
from diffusers.models.attention_dispatch import dispatch_attention_fn

from shotverse_core.controller.attention import sparse_self_attention, windowed_cross_attention
from shotverse_core.controller.camera import add_camera, camera_encoder
from shotverse_core.controller.layout import Edges
from shotverse_core.controller.prompt import Spans, text_window
from shotverse_core.controller.rope import Rope, time_angles


@dataclass(frozen=True)
class Shots:
    """A batch shares its cuts and spans. `poses` is (batch, latent frames, 12); no `spans` means no text windows."""

    edges: Edges
    spans: Spans | None
    poses: torch.Tensor


class ControlledWan(torch.nn.Module):
    def __init__(self, wan: WanTransformer3DModel, rope: Rope, sparse: bool, with_camera: bool) -> None:
        super().__init__()
        self.wan = wan
        self.register_buffer("frame_frequencies", torch.tensor(rope.frame, dtype=torch.float64))
        # The additive layout starts with no shot term and learns one; Algorithm 1's is fixed.
        learnt = rope.layout == "additive"
        self.shot_frequencies = torch.nn.Parameter(torch.tensor(rope.shot), requires_grad=learnt)
        self._processor = _Processor(sparse)
        for block in wan.blocks:  # type: ignore[attr-defined]
            block.attn1.camera_encoder = camera_encoder(block.attn1.inner_dim) if with_camera else None
            block.attn1.set_processor(self._processor)
            block.attn2.set_processor(self._processor)
        wan.rope.register_forward_hook(self._with_shot_axis)  # type: ignore[attr-defined]

    def forward(self, latents: torch.Tensor, timestep: torch.Tensor, text: torch.Tensor, shots: Shots) -> torch.Tensor:
        # Kept after the forward: activation checkpointing runs the blocks again during the backward pass.
        self._processor.shots = shots
        return self.wan(latents, timestep, text, return_dict=False)[0]  # type: ignore[operator]

    def _with_shot_axis(self, _module: Any, _inputs: Any, tables: tuple[torch.Tensor, ...]) -> tuple[torch.Tensor, ...]:
        """diffusers' cosines and sines are (1, tokens, 1, channels), each value twice, the time channels first."""
        a = self.get_buffer("frame_frequencies")
        angles = time_angles(a, self.shot_frequencies.to(a), self._processor.shots.edges).repeat_interleave(2, dim=1)
        angles = angles.repeat_interleave(tables[0].shape[1] // len(angles), dim=0)[None, :, None]
        return tuple(
            torch.cat([own.to(table), table[..., angles.shape[-1] :]], dim=-1)
            for own, table in zip((angles.cos(), angles.sin()), tables, strict=True)
        )


class _Processor:
    shots: Shots

    def __init__(self, sparse: bool) -> None:
        self.sparse = sparse

    def __call__(
        self, layer: Any, features: torch.Tensor, text: torch.Tensor | None, _mask: None, rotary: Any
    ) -> torch.Tensor:
        edges, spans = self.shots.edges, self.shots.spans
        if text is None and layer.camera_encoder is not None:
            poses = self.shots.poses.to(layer.camera_encoder.weight)
            features = add_camera(features, layer.camera_encoder(poses).to(features))
        source = features if text is None else text
        q, k, v = layer.norm_q(layer.to_q(features)), layer.norm_k(layer.to_k(source)), layer.to_v(source)
        q, k, v = (tensor.unflatten(2, (layer.heads, -1)) for tensor in (q, k, v))
        if text is None:
            q, k = _rotated(q, *rotary), _rotated(k, *rotary)
        if text is None and self.sparse:
            out = sparse_self_attention(q, k, v, edges, dispatch_attention_fn)
        elif text is not None and spans:
            windows = [torch.tensor(text_window(spans, s, k.shape[1]), device=k.device) for s in range(len(spans) - 1)]
            out = windowed_cross_attention(q, k, v, edges, windows, dispatch_attention_fn)
        else:
            out = dispatch_attention_fn(q, k, v)
        return layer.to_out[0](out.flatten(2))


def _rotated(x: torch.Tensor, cos: torch.Tensor, sin: torch.Tensor) -> torch.Tensor:
    quarter_turn = torch.stack([-x[..., 1::2], x[..., ::2]], dim=-1).flatten(-2)
    return (x * cos + quarter_turn * sin).type_as(x)
