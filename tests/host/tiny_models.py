"""Random checkpoints with the real architectures and key names, small enough to sample in a second."""

import io

import sentencepiece
import torch
from safetensors.torch import save_file

from host import PACK, import_comfyui
from shotverse_core.controller.adapter import Base, Header, fresh_adapter, save_adapter
from shotverse_core.controller.rope import Rope

TINY_BASE = Base(width=128, heads=1, ffn_width=64, blocks=2)
TEXT_CONFIG = {"num_layers": 1, "d_ff": 16, "num_heads": 1, "vocab_size": 600}
WRITER_CONFIG = {
    "num_hidden_layers": 3,
    "hidden_size": 32,
    "intermediate_size": 32,
    "num_attention_heads": 2,
    "num_key_value_heads": 1,
}
# The class in ComfyUI's Wan module, and what sets each published checkpoint apart.
CHECKPOINTS = {
    "t2v": ("WanModel", {}),
    "t2v_low": ("WanModel", {}),
    "i2v": ("WanModel", {"in_dim": 36}),
    "vace": ("VaceWanModel", {"vace_layers": 1, "vace_in_dim": 96}),
    "vace_low": ("VaceWanModel", {"vace_layers": 1, "vace_in_dim": 96}),
    "control_21": ("WanModel", {"model_type": "i2v", "in_dim": 48}),
    "control_22": ("WanModel", {"in_dim": 52, "in_dim_ref_conv": 16}),
    "control_22_low": ("WanModel", {"in_dim": 52, "in_dim_ref_conv": 16}),
    "camera_21": ("CameraWanModel", {"model_type": "camera", "in_dim": 32}),
    "camera_22": ("CameraWanModel", {"model_type": "camera_2.2", "in_dim": 36}),
    "camera_22_low": ("CameraWanModel", {"model_type": "camera_2.2", "in_dim": 36}),
}


def random_weights(module, seed):
    generator = torch.Generator().manual_seed(seed)
    weights = {}
    for name, tensor in module.state_dict().items():
        noise = torch.randn(tensor.shape, generator=generator)
        is_gain = name.endswith("gamma") or (tensor.ndim == 1 and name.endswith("weight"))
        fan_in = tensor[0].numel() if tensor.ndim > 1 and "modulation" not in name else 16
        weights[name] = 1 + noise / 10 if is_gain else noise / fan_in**0.5
    return weights


def wan_weights(kind="WanModel", seed=0, **config):
    import_comfyui()
    import comfy.ldm.wan.model
    import comfy.ops

    config = {"dim": 128, "ffn_dim": 64, "num_heads": 1, "num_layers": 2} | config
    return random_weights(getattr(comfy.ldm.wan.model, kind)(**config, operations=comfy.ops.disable_weight_init), seed)


def write_models(folder):
    import_comfyui()
    import comfy.ldm.wan.vae

    def save(weights, kind, name):
        (folder / kind).mkdir(parents=True, exist_ok=True)
        save_file(weights, folder / kind / f"{name}.safetensors")

    for seed, (name, (kind, config)) in enumerate(CHECKPOINTS.items()):
        save(wan_weights(kind, seed, **config), "diffusion_models", name)
    vae = comfy.ldm.wan.vae.WanVAE(dim=8, z_dim=16, temperal_downsample=[False, True, True])
    save(random_weights(vae, 0), "vae", "vae")
    save(text_encoder_weights(), "text_encoders", "umt5")
    save(writer_weights(), "text_encoders", "qwen3")
    save(lora_weights(), "loras", "style")
    save(scaled_fp8(wan_weights(seed=0)), "diffusion_models", "t2v_scaled_fp8")
    adapters = {
        "high": {"expert": "high"},
        "low": {"expert": "low"},
        "low_full": {"expert": "low", "attention": "full"},
        "single": {"expert": "single", "attention": "full"},
        "wide": {"expert": "single", "base": Base(width=256, heads=2, ffn_width=64, blocks=2)},
    }
    for name, header in adapters.items():
        save_adapter(trained_adapter(**header), folder / f"shotverse/{name}.safetensors")


def adapter_header(**fields):
    usual = {"expert": "single", "attention": "sparse", "base": TINY_BASE, "rank": 4, "rope": Rope.additive()}
    return Header(**usual | fields)


def trained_adapter(**fields):
    """No part of it is zero, as after training."""
    adapter = fresh_adapter(adapter_header(**{"rope": Rope.additive(gain=3.0)} | fields))
    generator = torch.Generator().manual_seed(1)
    for key, tensor in adapter.tensors.items():
        if not tensor.any():
            tensor.normal_(0, 0.3 if key.startswith("camera") else 0.02, generator=generator)
    return adapter


def scaled_fp8(weights):
    """In the layout of the published `_fp8_scaled` files."""
    for key in [key for key, tensor in weights.items() if key.startswith("blocks.") and tensor.ndim == 2]:
        scale = weights[key].abs().max() / 400
        weights[key] = (weights[key] / scale).to(torch.float8_e4m3fn)
        weights[key.removesuffix("weight") + "scale_weight"] = scale
    return weights | {"scaled_fp8": torch.zeros(0, dtype=torch.float8_e4m3fn)}


def lora_weights():
    generator, layer = torch.Generator().manual_seed(0), "diffusion_model.blocks.0.self_attn.v"
    return {
        f"{layer}.lora_A.weight": torch.randn(4, 128, generator=generator) / 4,
        f"{layer}.lora_B.weight": torch.randn(128, 4, generator=generator) / 4,
    }


def text_encoder_weights():
    import json

    import comfy.ops
    import comfy.text_encoders.t5

    from host import COMFYUI

    config = json.loads((COMFYUI / "comfy/text_encoders/umt5_config_xxl.json").read_text()) | TEXT_CONFIG
    weights = random_weights(comfy.text_encoders.t5.T5(config, torch.float32, "cpu", comfy.ops.disable_weight_init), 0)
    vocabulary = io.BytesIO()
    lines = [
        line for path in sorted((PACK / "docs/examples").glob("*.txt")) for line in path.read_text("utf-8").splitlines()
    ]
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter([*lines, "[global caption] [per shot caption] [shot cut]"] * 2),
        model_writer=vocabulary, vocab_size=600,
        hard_vocab_limit=False, byte_fallback=True, pad_id=0, eos_id=1, bos_id=2, unk_id=3, minloglevel=2,
    )  # fmt: skip
    weights["spiece_model"] = torch.frombuffer(bytearray(vocabulary.getvalue()), dtype=torch.uint8)
    # ComfyUI recognises umT5-XXL by this tensor's length.
    weights["encoder.block.23.layer.1.DenseReluDense.wi_1.weight"] = torch.zeros(10240, 1)
    return weights


def writer_weights():
    import comfy.ops
    import comfy.text_encoders.llama

    model = comfy.text_encoders.llama.Qwen3_4B(WRITER_CONFIG, torch.float32, "cpu", comfy.ops.disable_weight_init)
    weights = random_weights(model, 0)
    # Whichever way the last state points, a stop token is likely, so answers are short.
    embeddings, (stop, other_stop) = weights["model.embed_tokens.weight"], model.model.config.stop_tokens
    embeddings[stop], embeddings[other_stop] = 5 * embeddings[stop], -5 * embeddings[stop]
    return weights
