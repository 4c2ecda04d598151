import numpy as np
import pytest
import requests
from host import pack_module
from host.graphs import picture, render
from host.server import wait_until
from host.tiny_models import adapter_header
from PIL import Image
from safetensors.torch import load_file

from shotverse_core.controller.adapter import fresh_adapter, save_adapter

SCRIPT = (
    "Anna.\nShot 1 (9f): Anna waits.\n@camera 35mm; {move}\nShot 2 (8f): Anna nods.\n@camera close-up; 50mm; static"
)
HOLOCINE = "HoloCine sparse, no adapter"


def graph(
    adapters=("high", "low"), move="truck left", script=SCRIPT, checkpoint="t2v", low="t2v_low", extra=None, **inputs
):
    nodes = {"red": picture(0xCC2222)}
    for socket, name in zip(("adapter", "low_noise_adapter"), adapters, strict=False):
        nodes[socket] = "ShotVerseLoadAdapter", {"adapter_name": f"{name}.safetensors"}
        inputs[socket] = [socket, 0]
    return render(script.format(move=move), checkpoint, low, nodes | (extra or {}), **inputs)


def change(a, b):
    return np.abs(a.frames("save").astype(int) - b.frames("save")).mean()


def upstream(kind, **inputs):
    return {"patch": (kind, {"model": ["unet", 0], **inputs}), "probe": ("Probe", {"model": ["patch", 0]})}


def test_one_pass_follows_the_poses_and_says_how_it_ran(server):
    left, right = (server.run(graph(move=move)) for move in ("truck left", "truck right"))
    report = left.report("render")
    assert "Route: one pass, sparse attention" in report and "lens and zoom went into each caption" in report
    assert report.splitlines()[-1] == right.report("render").splitlines()[-1], "the prompts are the same"
    assert "[per shot caption] Anna waits. 35mm lens. [shot cut] Anna nods. 50mm lens." in report
    assert left.frames("save").shape == (17, 48, 64, 3) and change(left, right) > 0.5
    assert server.run(graph(move="truck left", retakes=" ")).forwards == []


def test_the_default_is_holocines_schedule_and_fast_needs_under_half_of_it(server):
    exact = server.run(graph((), one_pass=HOLOCINE, steps=0, cfg=5, sampler="auto"))
    u = 1 - np.arange(50) / 50
    assert np.allclose([forward["sigma"] for forward in exact.forwards[::2]], 5 * u / (1 + 4 * u), atol=1e-6)
    assert [forward["expert"] for forward in exact.forwards] == [0] * 42 + [1] * 58
    assert sum("shotverse_spans" in forward["conditions"] for forward in exact.forwards) == 50
    assert "The camera trucks left. 35mm lens." in exact.report("render")
    assert "cannot be followed" in exact.report("render")
    fast = server.run(graph((), one_pass=HOLOCINE, steps=0, cfg=5, sampler="auto", fast=True))
    assert [forward["expert"] for forward in fast.forwards] == [0] * 26 + [1] * 17


def test_full_and_sparse_holocine_differ(server):
    assert change(*(server.run(graph((), one_pass=mode)) for mode in (HOLOCINE, "HoloCine full, no adapter"))) > 0.5


def test_a_fresh_adapters_lora_and_encoder_change_nothing_and_a_trained_one_does(server):
    path = server.base / "models/shotverse/fresh.safetensors"
    save_adapter(fresh_adapter(adapter_header(attention="full")), path)
    single = {"low": None, "steps": 2}
    left, right = (server.run(graph(["fresh"], move, **single)) for move in ("truck left", "truck right"))
    assert right.forwards and change(left, right) == 0
    assert change(left, server.run(graph(["single"], **single))) > 0.5
    assert "lora key not loaded" not in server.log


VARIANTS = {
    "fp8": {"unet": ("UNETLoader", {"unet_name": "t2v.safetensors", "weight_dtype": "fp8_e4m3fn"})},
    "scaled fp8": {"unet": ("UNETLoader", {"unet_name": "t2v_scaled_fp8.safetensors"})},
    "another LoRA": upstream("LoraLoaderModelOnly", lora_name="style.safetensors", strength_model=0.2),
    "EasyCache": upstream("EasyCache"),
}


def camera_effect(server, extra):
    """On the model's own output: in a video, the encoder's noise is as large as a tiny model's response."""
    predict = "Predict", {"model": ["apply", 0], "positive": ["apply", 2], "latent": ["apply", 4]}
    velocities = []
    for move in ("truck left", "truck right"):
        nodes = applied(move) | extra | {"predict": predict}
        server.run({name: node for name, node in nodes.items() if name != "save"}).output("apply")
        velocities.append(load_file(server.base / "prediction.safetensors")["velocity"].flatten().clone())
    return velocities[1] - velocities[0]


@pytest.mark.parametrize("variant", VARIANTS)
def test_the_controller_works_on_a_changed_model(server, variant):
    plain, changed = camera_effect(server, {}), camera_effect(server, VARIANTS[variant])
    assert plain.abs().mean() > 0.003 and (changed - plain).norm() < 0.3 * plain.norm()
    assert len(server.run(graph(extra=VARIANTS[variant], steps=6)).frames("save")) == 17


def stock_sampling(model, positive, negative, latent, **inputs):
    settings = {"steps": 2, "cfg": 1, "sampler_name": "euler", "scheduler": "simple"} | inputs
    return {
        "render": (
            "KSampler",
            {"model": model, "positive": positive, "negative": negative, "latent_image": latent, **settings},
        ),
        "decode": ("VAEDecode", {"samples": ["render", 0], "vae": ["vae", 0]}),
        "video": ("CreateVideo", {"images": ["decode", 0], "fps": 16}),
        "save": ("SaveVideo", {"video": ["video", 0], "format": "auto", "codec": "auto"}),
        "text": ("CLIPTextEncode", {"clip": ["clip", 0], "text": "a man"}),
        "empty": ("EmptyHunyuanLatentVideo", {"width": 64, "height": 48, "length": 9}),
    }


def applied(move="truck left", positive=("apply", 2), latent=("apply", 4), **inputs):
    apply = {"trajectory": ["plan", 0], "model": ["probe", 0], "clip": ["clip", 0], "adapter": ["adapter", 0]}
    nodes = stock_sampling(["apply", 0], list(positive), ["apply", 3], list(latent), **inputs)
    return graph(["single"], move, low=None, extra=nodes | {"apply": ("ShotVerseApplyController", apply)})


def test_the_patched_model_works_with_the_stock_sampler(server):
    left, right = server.run(applied(cfg=5)), server.run(applied("truck right", cfg=5))
    assert "full attention" in left.report("apply")
    assert len(left.frames("save")) == 17 and change(left, right) > 0.5


def test_a_foreign_latent_or_conditioning_is_refused(server):
    assert "plan has 17 frames but the model was given 9" in server.run(applied(latent=("empty", 0))).error
    assert "not this plan's" in server.run(applied(positive=("text", 0))).error


def test_the_stock_model_is_as_it_was_after_a_render_an_error_and_a_cancel(server):
    def stock(run):
        # A second probe makes a new graph each time, so that ComfyUI samples again.
        nodes = stock_sampling(["again", 0], ["text", 0], ["text", 0], ["empty", 0])
        # As a PNG, because the stock video encoder does not give the same file twice.
        nodes["save"] = "SaveImage", {"images": ["decode", 0]}
        result = server.run(graph((), extra=nodes | {"again": ("Probe", {"model": ["unet", 0], "expert": run})}))
        assert result.forwards
        return np.asarray(Image.open(result.file("save", 5)))

    before = stock(1)
    assert np.array_equal(stock(3), before), "this device does not repeat even a stock render, so nothing can be told"
    server.run(graph(seed=90)).output("render")
    server.break_at("memory", 2)
    assert server.run(graph(seed=91)).error
    server.break_at("hang", 2)
    queued = server.queue(graph(seed=92))
    wait_until(lambda: len(server.forwards) == 2)
    requests.post(f"{server.url}/interrupt")
    assert server.result(queued).error == "cancelled"
    assert np.array_equal(stock(2), before)


def test_cuts_off_the_grid_are_reported_and_spans_come_from_the_real_tokenizer(server):
    core, apply = pack_module("shotverse_core"), pack_module("nodes.controller.apply")
    import comfy.sd
    from host.tiny_models import TEXT_CONFIG

    models = server.base / "models"
    options = {"umt5xxl_model_config": TEXT_CONFIG}
    clip = comfy.sd.load_clip([str(models / "text_encoders/umt5.safetensors")], None, comfy.sd.CLIPType.WAN, options)
    model = comfy.sd.load_diffusion_model(str(models / "diffusion_models/t2v.safetensors"))
    plan = core.plan("A diner (night:1.3) &amp; rain.\n1. Anna sits.\n2. Ben   waits.")
    plan = plan.replace(shots=[shot.replace(frames=frames) for shot, frames in zip(plan.shots, (38, 42), strict=True)])
    prepared = apply.prepare(plan, [model, model], [None, None], HOLOCINE, clip, "")
    assert "the cut at frame 38 moved to 37, 80 frames became 81" in prepared.report[-1]
    assert prepared.edges == (0, 10, 21)

    (pairs,) = apply.tokenize(clip, prepared.prompt)["umt5xxl"]
    ids = [token for token, _ in pairs]
    scene, first, second = (clip.tokenizer.clip_umt5xxl.tokenizer.decode(ids[a:b]) for a, b in prepared.spans)
    assert scene.startswith("[global caption] A diner (night:1.3) & rain. This scene contains 2 shots.")
    assert "per shot caption] Anna sits." in first and first.endswith("[shot cut]")
    assert second.startswith("Ben waits.") and ids[prepared.spans[-1][1]] == 1 and len(ids) == 512
    assert {weight for _, weight in pairs} == {1.0}


REFUSALS = {
    "no adapter and no mode": ({"adapters": ()}, "choose a HoloCine mode"),
    "swapped experts": ({"adapters": ("low", "high")}, "low.safetensors is for the low-noise expert"),
    "one adapter of two": ({"adapters": ("high",)}, "connect the missing one to low_noise_adapter"),
    "an expert's adapter on a single model": ({"adapters": ("high",), "low": None}, "high.safetensors is for the high"),
    "an adapter with no model": ({"adapters": ("single", "low"), "low": None}, "low.safetensors has no model"),
    "another shape": ({"adapters": ("wide",), "low": None}, "wide.safetensors is for a Wan of 2 blocks of width 256"),
    "full beside sparse": ({"adapters": ("high", "low_full")}, "low_full.safetensors uses full attention"),
    "an adapter in HoloCine's mode": ({"one_pass": HOLOCINE}, "would not use high.safetensors"),
    "half of HoloCine": ({"adapters": (), "low": None, "one_pass": HOLOCINE}, "two experts"),
    "an adapter on VACE": ({"checkpoint": "vace", "low": "vace_low"}, "cannot use high.safetensors"),
    "a reference": ({"references.reference_1": ["red", 0]}, "cannot use reference_1"),
    "too much text": ({"script": "1. Anna.\n2. " + "Anna waits. " * 300 + "\n3. Anna."}, "shots 2 to 3 do not fit"),
}


@pytest.mark.parametrize("name", REFUSALS)
def test_what_does_not_fit_is_refused_by_name_before_sampling(server, name):
    inputs, words = REFUSALS[name]
    result = server.run(graph(**inputs))
    assert words in result.error
    assert result.forwards == []
