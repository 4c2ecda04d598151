"""A Wan with its LoRA and camera encoder, to and from the adapter file."""

from typing import Any

import torch
from diffusers import WanTransformer3DModel
from peft import LoraConfig, inject_adapter_in_model
from peft.tuners.lora import LoraLayer

from shotverse_core.controller.adapter import LORA_PREFIX, Adapter, Header

from .controlled_wan import ControlledWan
from .wan_checkpoint import wan_name

_LORA_LAYERS = r"blocks\.\d+\.(attn[12]\.to_(q|k|v|out\.0)|ffn\.net\.(0\.proj|2))"


def adapted(wan: Any, header: Header) -> ControlledWan:
    # The LoRA goes on first, because peft freezes whatever is there already.
    inject_adapter_in_model(LoraConfig(r=header.rank, lora_alpha=header.rank, target_modules=_LORA_LAYERS), wan)
    for layer in wan.modules():
        if isinstance(layer, LoraLayer):
            layer.cast_input_dtype_enabled = False  # else peft keeps a float32 copy of each input, autocast or not
    return ControlledWan(wan, header.rope, header.attention == "sparse", header.has_camera)


def to_adapter(weights: dict[str, torch.Tensor], header: Header) -> Adapter:
    """`weights` are the trained parameters. A part that was left untrained is exported as it started."""
    tensors = {_file_key(name): tensor for name, tensor in weights.items() if ".lora_" in name}
    camera, layers = header.shapes()
    tensors |= {key: torch.tensor(float(header.rank)) for layer in layers for key in layer if key.endswith("alpha")}
    for key, (blocks, *shape) in camera.items():
        tensors[key] = torch.stack([weights.get(_camera_name(i, key), torch.zeros(shape)) for i in range(blocks)])
    if "shot_frequencies" in weights:
        header = header.replace(rope=header.rope.replace(shot=weights["shot_frequencies"].tolist()))
    return Adapter("exported", header, tensors)


def from_adapter(wan: WanTransformer3DModel, adapter: Adapter) -> ControlledWan:
    model = adapted(wan, adapter.header)
    weights = {name: adapter.tensors[_file_key(name)] for name, _ in model.named_parameters() if ".lora_" in name}
    for key in adapter.header.shapes()[0]:
        weights |= {_camera_name(i, key): tensor for i, tensor in enumerate(adapter.tensors[key])}
    model.load_state_dict(weights, strict=False)
    return model.requires_grad_(False)


def _file_key(name: str) -> str:
    return LORA_PREFIX + wan_name(name.removeprefix("wan.")).replace(".default", "")


def _camera_name(block: int, key: str) -> str:
    return f"wan.blocks.{block}.attn1.{key}"
