"""The adapter file: one expert's LoRA and camera encoder, under a header that says how to run them."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import torch
from pydantic import Field

from ..errors import ShotVerseError
from ..files import PathLike
from ..tensor_files import REMEDY, read_tensors, write_tensors
from ..trajectory.record import Record
from .camera import POSE_NORMALISATION, POSE_NUMBERS
from .rope import Rope, time_pairs

HEADER_KEY = "shotverse_adapter"
LORA_PREFIX = "diffusion_model."
Expert = Literal["high", "low", "single"]
Attention = Literal["full", "sparse"]
_ATTENTION_LAYERS = [f"{attention}.{part}" for attention in ("self_attn", "cross_attn") for part in "qkvo"]


class Base(Record):
    """The shape of the Wan that an adapter was trained on."""

    width: int = Field(gt=0)
    heads: int = Field(gt=0)
    ffn_width: int = Field(gt=0)
    blocks: int = Field(gt=0, le=1000)

    def __str__(self) -> str:
        return f"{self.blocks} blocks of width {self.width} ({self.heads} heads, FFN {self.ffn_width})"

    def lora_layers(self) -> dict[str, tuple[int, int]]:
        """The layers that may have a LoRA, by Wan's own names, with their output and input widths."""
        block = dict.fromkeys(_ATTENTION_LAYERS, (self.width, self.width))
        block |= {"ffn.0": (self.ffn_width, self.width), "ffn.2": (self.width, self.ffn_width)}
        return {f"blocks.{i}.{name}": shape for i in range(self.blocks) for name, shape in block.items()}


class Header(Record):
    version: Literal[1] = 1
    expert: Expert
    attention: Attention
    base: Base
    rank: int = Field(default=128, gt=0)
    rope: Rope
    pose_normalisation: Literal["level_first_frame_unit_extent"] = POSE_NORMALISATION

    @property
    def has_camera(self) -> bool:
        return self.expert != "low"

    def shapes(self) -> tuple[dict[str, tuple[int, ...]], list[dict[str, tuple[int, ...]]]]:
        """The camera encoder's tensors, and each layer's three LoRA tensors."""
        camera: dict[str, tuple[int, ...]] = {}
        if self.has_camera:
            camera["camera_encoder.weight"] = self.base.blocks, self.base.width, POSE_NUMBERS
            camera["camera_encoder.bias"] = self.base.blocks, self.base.width
        return camera, [
            {
                f"{LORA_PREFIX}{layer}.lora_A.weight": (self.rank, inputs),
                f"{LORA_PREFIX}{layer}.lora_B.weight": (outputs, self.rank),
                f"{LORA_PREFIX}{layer}.alpha": (),
            }
            for layer, (outputs, inputs) in self.base.lora_layers().items()
        ]


@dataclass(frozen=True, eq=False)
class Adapter:
    name: str
    header: Header
    tensors: dict[str, torch.Tensor]

    def __post_init__(self) -> None:
        if fault := self._fault():
            raise ShotVerseError(f"The adapter {self.name} is damaged ({fault}); {REMEDY}.")

    @property
    def lora(self) -> dict[str, torch.Tensor]:
        """Under the key names that ComfyUI's LoRA loader matches."""
        return {key: tensor for key, tensor in self.tensors.items() if key.startswith(LORA_PREFIX)}

    def camera_terms(self, poses: torch.Tensor) -> torch.Tensor:
        """(blocks, latent frames, width): every block's camera encoder at once."""
        weight, bias = (self.tensors[f"camera_encoder.{name}"].float() for name in ("weight", "bias"))
        return poses @ weight.transpose(1, 2) + bias[:, None]

    def _fault(self) -> str | None:
        base = self.header.base
        if len(self.header.rope.frame) != time_pairs(base.width // base.heads):
            return "its RoPE does not fit its heads"
        expected, layers = self.header.shapes()
        for layer in layers:
            expected |= layer if layer.keys() & self.tensors.keys() else {}
        for key in sorted(expected.keys() | self.tensors.keys()):
            if key not in self.tensors or self.tensors[key].shape != expected.get(key):
                return f"{key:.80} is missing, unknown or of the wrong shape"
        return None


def fresh_adapter(header: Header, seed: int = 0) -> Adapter:
    """Where training starts: with the additive RoPE at gain 0 it changes nothing."""
    generator = torch.Generator().manual_seed(seed)
    camera, layers = header.shapes()
    tensors = {key: torch.zeros(shape) for key, shape in camera.items()}
    for layer in layers:
        (down, down_shape), (up, up_shape), (alpha, _) = layer.items()
        tensors[down] = torch.randn(down_shape, generator=generator) / header.rank
        tensors[up], tensors[alpha] = torch.zeros(up_shape), torch.tensor(float(header.rank))
    return Adapter("fresh", header, tensors)


def save_adapter(adapter: Adapter, path: PathLike) -> None:
    write_tensors(path, HEADER_KEY, adapter.header, adapter.tensors)


def load_adapter(path: PathLike) -> Adapter:
    return Adapter(Path(path).name, *read_tensors(path, HEADER_KEY, Header, "adapter"))
