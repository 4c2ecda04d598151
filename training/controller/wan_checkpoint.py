"""Wan's text-to-video checkpoints as they are published, and the two sets of names for their weights."""

from pathlib import Path

import torch
from accelerate import init_empty_weights
from diffusers import WanTransformer3DModel
from diffusers.loaders.single_file_utils import convert_wan_transformer_to_diffusers
from safetensors import SafetensorError
from safetensors.torch import load_file

from shotverse_core import ShotVerseError
from shotverse_core.controller.adapter import Base

_HEAD_WIDTH = 128
_WAN_NAMES = {
    "attn1": "self_attn", "attn2": "cross_attn", "to_out.0": "o", "to_": "", "norm2": "norm3",
    "ffn.net.0.proj": "ffn.0", "ffn.net.2": "ffn.2", ".scale_shift_table": ".modulation",
    "scale_shift_table": "head.modulation", "proj_out": "head.head", "condition_embedder.": "",
    "embedder.linear_1": "embedding.0", "embedder.linear_2": "embedding.2", "time_proj.": "time_projection.1.",
}  # fmt: skip


def load_wan(path: Path, dtype: torch.dtype) -> WanTransformer3DModel:
    """One safetensors file or a folder of shards, under Wan's or diffusers' names. Its shape is read from them."""
    files = sorted(path.glob("*.safetensors")) if path.is_dir() else [path]
    try:
        weights = {key: tensor for file in files for key, tensor in load_file(file).items()}
        if any(tensor.element_size() == 1 for tensor in weights.values()):
            raise ShotVerseError(f"{path.name} is quantised; train from its bf16, fp16 or fp32 weights.")
        if "proj_out.weight" not in weights:
            weights = convert_wan_transformer_to_diffusers(weights)
        ffn_width, width = weights["blocks.0.ffn.net.0.proj.weight"].shape
        with init_empty_weights():  # which, unlike the meta device, still fills the RoPE buffers
            wan = WanTransformer3DModel(
                num_attention_heads=width // _HEAD_WIDTH, ffn_dim=ffn_width,
                num_layers=sum(key.endswith(".scale_shift_table") for key in weights),
                text_dim=weights["condition_embedder.text_embedder.linear_1.weight"].shape[1],
            )  # fmt: skip
        exact = wan._keep_in_fp32_modules  # type: ignore[attr-defined]
        weights = {k: v.to(torch.float32 if any(name in k for name in exact) else dtype) for k, v in weights.items()}
        wan.load_state_dict(weights, assign=True)  # type: ignore[attr-defined]
    except (SafetensorError, OSError) as error:
        raise ShotVerseError(f"Cannot read {path} ({error}); check the path or download it again.") from None
    except (KeyError, RuntimeError):
        raise ShotVerseError(f"{path} is not one Wan text-to-video expert; name HoloCine's or Wan T2V's.") from None
    return wan


def base_of(wan: WanTransformer3DModel) -> Base:
    config = wan.config  # type: ignore[attr-defined]
    heads = config["num_attention_heads"]
    return Base(width=heads * _HEAD_WIDTH, heads=heads, ffn_width=config["ffn_dim"], blocks=config["num_layers"])


def wan_name(diffusers_name: str) -> str:
    for theirs, own in _WAN_NAMES.items():
        diffusers_name = diffusers_name.replace(theirs, own)
    return diffusers_name
