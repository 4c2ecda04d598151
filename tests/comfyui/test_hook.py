import json
import subprocess
import sys

import pytest
import torch
from host import PACK, pack_module
from host.tiny_models import adapter_header, trained_adapter, wan_weights
from host.wan import comfy_wan, dense, hooked, shot_hook
from safetensors.torch import save_file

from shotverse_core.controller.adapter import Base, fresh_adapter
from shotverse_core.controller.rope import Rope

CONFIG = {"dim": 256, "ffn_dim": 64, "num_heads": 2, "num_layers": 2, "text_dim": 32, "freq_dim": 32}
BASE = Base(width=256, heads=2, ffn_width=64, blocks=2)
EDGES, SPANS = (0, 2, 6, 7, 9), ((0, 20), (20, 31), (31, 50), (50, 52), (52, 90))


@pytest.fixture(scope="module")
def weights():
    return wan_weights(**CONFIG)


@pytest.fixture
def wan(weights):
    return comfy_wan(weights, **CONFIG)


@pytest.fixture
def inputs():
    generator = torch.Generator().manual_seed(0)
    text = torch.randn(2, 512, 32, generator=generator)
    text[:, 91:] = 0
    return torch.randn(2, 16, 9, 6, 8, generator=generator), torch.tensor([936.0, 500.0]), text


@pytest.fixture
def poses():
    return torch.randn(9, 12, generator=torch.Generator().manual_seed(1))


def difference(a, b):
    return float((a - b).abs().max())


@pytest.mark.parametrize("spans", [SPANS, None], ids=["positive", "negative"])
@pytest.mark.parametrize("sparse", [False, True], ids=["full", "sparse"])
def test_the_hook_equals_dense_masks(wan, inputs, sparse, spans):
    ours = hooked(wan, shot_hook(EDGES, sparse), *inputs, spans)
    assert difference(ours, dense(wan, EDGES, sparse, *inputs, spans)) < 2e-5
    assert (difference(ours, wan(*inputs, transformer_options={})) > 0.01) == bool(sparse or spans)


def test_one_sparse_shot_differs_from_full_since_its_first_frame_counts_twice(wan, inputs):
    ours = hooked(wan, shot_hook((0, 9), True), *inputs)
    assert (
        difference(ours, dense(wan, (0, 9), True, *inputs))
        < 2e-5
        < difference(ours, dense(wan, (0, 9), False, *inputs))
    )


@pytest.mark.parametrize(
    ("token", "shots"), [(10, [0, 1, 2, 3]), (25, [0]), (31, [0, 1]), (90, [3]), (400, [0, 1, 2, 3])]
)
def test_a_text_token_reaches_only_the_shots_whose_window_holds_it(inputs, token, shots):
    config = CONFIG | {"num_layers": 1}
    wan, (latents, timestep, text) = comfy_wan(wan_weights(**config), **config), inputs
    changed = text.clone()
    changed[:, token] += 3
    a, b = (hooked(wan, shot_hook(EDGES, False), latents, timestep, t, SPANS) for t in (text, changed))
    assert [shot for shot, frame in enumerate(EDGES[:-1]) if difference(a[:, :, frame], b[:, :, frame])] == shots


def test_a_fresh_adapter_changes_nothing(wan, inputs, poses):
    adapter = fresh_adapter(adapter_header(base=BASE))
    fresh = shot_hook(EDGES, False, adapter.header.rope, adapter.camera_terms(poses))
    assert difference(hooked(wan, fresh, *inputs), wan(*inputs, transformer_options={})) < 1e-6


@pytest.mark.parametrize("sparse", [False, True], ids=["full", "sparse"])
@pytest.mark.parametrize("rope", [Rope.additive(gain=3.0), Rope.algorithm_1()], ids=lambda rope: rope.layout)
def test_diffusers_agrees_with_comfyui_with_camera_and_rope_on(weights, wan, inputs, poses, rope, sparse):
    from diffusers import WanTransformer3DModel
    from diffusers.loaders.single_file_utils import convert_wan_transformer_to_diffusers

    training = pack_module("training.controller.controlled_wan")
    base = WanTransformer3DModel(num_attention_heads=2, ffn_dim=64, num_layers=2, text_dim=32, freq_dim=32)
    base.load_state_dict(convert_wan_transformer_to_diffusers(dict(weights)))
    model, adapter = training.ControlledWan(base, rope, sparse, with_camera=True), trained_adapter(base=BASE)
    for i, block in enumerate(base.blocks):
        block.attn1.camera_encoder.load_state_dict(
            {n: adapter.tensors[f"camera_encoder.{n}"][i] for n in ("weight", "bias")}
        )
    trained = model(*inputs, training.Shots(EDGES, SPANS, poses.expand(2, -1, -1)))

    terms = adapter.camera_terms(poses)
    rendered = hooked(wan, shot_hook(EDGES, sparse, rope, terms), *inputs, SPANS)
    assert difference(trained.detach(), rendered) < 1e-4
    for without in (shot_hook(EDGES, sparse, None, terms), shot_hook(EDGES, sparse, rope)):
        assert difference(hooked(wan, without, *inputs, SPANS), rendered) > 0.01
    trained.square().mean().backward()
    assert base.blocks[0].attn1.camera_encoder.weight.grad.any()
    assert (model.shot_frequencies.grad is not None) == (rope.layout == "additive")


def test_another_back_end_gets_every_call_and_never_a_mask(wan, inputs):
    calls = []

    def back_end(stock, q, k, v, heads, mask=None, **options):
        calls.append((q.shape[1], k.shape[1], mask))
        return stock(q, k, v, heads, **options)

    hooked(wan, shot_hook(EDGES, True), *inputs, SPANS, optimized_attention_override=back_end)
    assert len(calls) == 2 * 2 * 4 and {mask for *_, mask in calls} == {None}
    assert [(queries, keys) for queries, keys, _ in calls[:4]] == [(12 * n, 12 * (n + 4)) for n in (2, 4, 1, 2)]


def test_the_rotary_table_is_built_once(wan, inputs, poses):
    built = []
    wan.rope_embedder.register_forward_hook(lambda *_: built.append(1))
    hook = shot_hook(EDGES, True, Rope.algorithm_1(), trained_adapter(base=BASE).camera_terms(poses))
    first, second = (hooked(wan, hook, *inputs, SPANS) for _ in range(2))
    assert len(built) == 1 and torch.equal(first, second)


def test_the_model_is_as_it_was_after_an_error(wan, inputs):
    def failing(*arguments, **options):
        raise KeyboardInterrupt

    before = wan(*inputs, transformer_options={})
    with pytest.raises(KeyboardInterrupt):
        hooked(wan, shot_hook(EDGES, True, Rope.algorithm_1()), *inputs, SPANS, optimized_attention_override=failing)
    assert torch.equal(wan(*inputs, transformer_options={}), before)
    assert not any(module._forward_pre_hooks for module in wan.modules()) and "rope_encode" not in vars(wan)


def test_the_parity_command_passes_right_outputs_and_fails_wrong_ones(weights, wan, inputs, tmp_path):
    latents, timestep, text = (tensor[:1].contiguous() for tensor in inputs)
    case = {"latents": latents, "timestep": timestep, "context": text, "context_negative": -text}
    case |= {
        "num_frames": torch.tensor([33]),
        "cut_frames": torch.tensor([5, 21, 25]),
        "text_spans": torch.tensor(SPANS),
    }
    for name, sparse, spans in [
        ("plain", 0, None),
        ("window", 0, SPANS),
        ("sparse", 1, SPANS),
        ("sparse_negative", 1, None),
    ]:
        case[f"out_{name}"] = dense(wan, EDGES, sparse, latents, timestep, -text if "negative" in name else text, spans)
    save_file(weights, tmp_path / "weights.safetensors", {"config": json.dumps(CONFIG)})
    for offset, status in ((0, 0), (1e-3, 1)):
        save_file(case | {"out_sparse": case["out_sparse"] + offset}, tmp_path / "cases.safetensors")
        assert subprocess.run([sys.executable, PACK / "benchmarks/parity.py", tmp_path]).returncode == status
