import numpy as np
import pytest
import torch
import transformers
from diffusers import AutoencoderKLWan
from safetensors.torch import load_file, save_file
from tiny_training import LOOP, byte_tokenizer, controller_recipe
from tokenizers import processors

from shotverse_core import ShotVerseError
from shotverse_core.controller.adapter import load_adapter
from training.controller import samples as samples_module
from training.controller.controlled_wan import ControlledWan
from training.controller.encoders import load_encoders
from training.controller.samples import Samples
from training.controller.task import train_recipe
from training.controller.wan_checkpoint import load_wan
from training.data.dataset import read_triplets
from training.demos import controller as demo
from training.engine.ranks import alone


def test_each_expert_trains_on_its_own_noise_and_only_the_high_one_has_a_camera(workshop, monkeypatch):
    seen, forward = [], ControlledWan.forward
    monkeypatch.setattr(ControlledWan, "forward", lambda *given: seen.append(float(given[2])) or forward(*given))
    experts = dict.fromkeys(("high", "low"), workshop / "wan.safetensors")
    high, low = map(load_adapter, train_recipe(controller_recipe(workshop, "experts", experts=experts), alone()))
    assert len(seen) == 24 and min(seen[:12]) >= 875 > max(seen[12:])
    assert high.tensors["camera_encoder.weight"].any() and "camera_encoder.weight" not in low.tensors
    assert all(tensor.any() for tensor in low.lora.values()) and any(high.header.rope.shot)


def test_a_checkpoint_loads_alike_as_one_file_as_shards_and_from_diffusers(workshop, tmp_path):
    whole = load_wan(workshop / "wan.safetensors", torch.float32)
    weights = list(load_file(workshop / "wan.safetensors").items())
    (tmp_path / "shards").mkdir()
    for part in range(2):
        save_file(
            {f"model.diffusion_model.{k}": v for k, v in weights[part::2]}, tmp_path / f"shards/{part}.safetensors"
        )
    whole.save_pretrained(tmp_path / "diffusers")
    for folder in ("shards", "diffusers"):
        torch.testing.assert_close(load_wan(tmp_path / folder, torch.float32).state_dict(), whole.state_dict())
    others = {
        "quantised": {"head.head.bias": torch.zeros(64, dtype=torch.float8_e4m3fn)},
        "not one Wan": {"vace": torch.zeros(1)},
    }
    for words, extra in others.items():
        save_file(dict(weights) | extra, tmp_path / "other.safetensors")
        with pytest.raises(ShotVerseError, match=words):
            load_wan(tmp_path / "other.safetensors", torch.float32)


def test_wans_own_encoders_fill_the_cache_once(workshop, tmp_path, monkeypatch):
    AutoencoderKLWan(base_dim=4, dim_mult=[1, 1, 1, 1], num_res_blocks=1).save_pretrained(tmp_path / "vae")
    config = transformers.UMT5Config(vocab_size=258, d_model=4096, d_kv=4, d_ff=4, num_layers=1, num_heads=1)
    transformers.UMT5EncoderModel(config).save_pretrained(tmp_path / "text_encoder")
    tokenizer = byte_tokenizer()
    tokenizer.backend_tokenizer.post_processor = processors.TemplateProcessing("$A </s>", special_tokens=[("</s>", 1)])
    tokenizer.save_pretrained(tmp_path / "tokenizer")
    triplets = [own for own in read_triplets(workshop / "dataset", "train") if len(own.trajectory().shots) <= 2][:2]
    sample = Samples(triplets, str(tmp_path), alone())[0]
    end = sample.shots.spans[-1][1]
    assert sample.latents.shape == (16, 5, 4, 4) and sample.text.shape == (512, 4096)
    assert sample.text[end].any() and not sample.text[end + 1 :].any(), "rows after the end token are zero"
    frames = load_encoders(str(tmp_path), torch.device("cpu")).frames(sample.latents)
    assert frames.shape == (17, 32, 32, 3) and frames.dtype == np.uint8
    monkeypatch.setattr(samples_module, "load_encoders", None)
    assert torch.equal(Samples(triplets, str(tmp_path), alone())[0].latents, sample.latents)
    recipe = controller_recipe(workshop, "unused", encoders=str(tmp_path / "none"), loop=LOOP)
    monkeypatch.undo()
    with pytest.raises(ShotVerseError, match="Cannot load the encoders"):
        train_recipe(recipe, alone())


def test_the_demo_runs_from_nothing_to_its_table(tmp_path):
    rows = demo.run(tmp_path, scale=0.001, workers=1).splitlines()
    assert len(rows) == 8 and float(rows[2].split("|")[2]) < 250, "the codec alone is close to previz"
    assert (tmp_path / "strip.png").exists()
