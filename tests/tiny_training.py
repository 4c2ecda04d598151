"""Random models of the real architectures, and recipes that train them in seconds."""

import torch
import transformers
from safetensors.torch import save_file
from tokenizers import Tokenizer, decoders, models, pre_tokenizers

from training.config import ControllerConfig, Loop, PlannerConfig
from training.controller.wan_checkpoint import wan_name
from training.data.synthetic import Synthesis, synthesise

LOOP = Loop(steps=6, batch=2, learning_rate=0.003, bf16=False, save_every=2, workers=0)
SMALL = {"hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2}


def write_wan(path, seed=0):
    from diffusers import WanTransformer3DModel

    torch.manual_seed(seed)
    weights = WanTransformer3DModel(num_attention_heads=1, ffn_dim=64, num_layers=2).state_dict()
    path.parent.mkdir(parents=True, exist_ok=True)
    save_file({wan_name(name): tensor for name, tensor in weights.items()}, path)
    return path


def byte_tokenizer():
    letters = ["<pad>", "</s>", *sorted(pre_tokenizers.ByteLevel.alphabet())]
    tokenizer = Tokenizer(models.BPE({letter: i for i, letter in enumerate(letters)}, []))
    tokenizer.pre_tokenizer, tokenizer.decoder = pre_tokenizers.ByteLevel(), decoders.ByteLevel()
    return transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer, pad_token="<pad>", eos_token="</s>")


def write_qwen3_vl(folder, seed=0):
    torch.manual_seed(seed)
    rope = {"rope_type": "default", "rope_theta": 1e4, "mrope_section": [4, 2, 2], "mrope_interleaved": True}
    text = SMALL | {"vocab_size": 258, "num_key_value_heads": 1, "head_dim": 16, "rope_parameters": rope}
    vision = {"depth": 1, "hidden_size": 16, "intermediate_size": 16, "num_heads": 1, "out_hidden_size": 32}
    config = transformers.Qwen3VLConfig(text_config=text, vision_config=vision | {"deepstack_visual_indexes": [0]})
    transformers.Qwen3VLForConditionalGeneration(config).save_pretrained(folder)
    byte_tokenizer().save_pretrained(folder)
    return folder


def write_dataset(folder):
    synthesise(folder, 8, Synthesis(17, (32, 32), video=True), test_share=0.3, workers=1)
    return folder


def controller_recipe(root, name, **changes):
    """`root` is the `workshop` fixture's folder."""
    usual = {"experts": {"single": root / "wan.safetensors"}, "encoders": "stand-ins", "attention": "sparse", "rank": 4}
    return ControllerConfig(dataset=root / "dataset", output=root / name, **usual | {"loop": LOOP} | changes)


def planner_recipe(root, name, **changes):
    shape = {"rank": 4, "queries": 2, "layers": 2, "width": 32, "heads": 2, "positions": 1024}
    usual = {"datasets": [root / "dataset"], "backbone": str(root / "qwen"), "shape": shape, "loop": LOOP}
    return PlannerConfig(output=root / name, **usual | changes)
