"""One forward of Wan with the Controller, beside the stock forward and dense masks.

python benchmarks/controller.py                      a narrow model at 25,200 tokens, on the CPU
python benchmarks/controller.py --gpu [--holocine]   blocks of the 14B's size at 98,280 tokens

--holocine also times HoloCine's own blocks, whose `diffsynth` package must then be importable.
"""

import argparse
import statistics
import sys
import time
from itertools import pairwise
from pathlib import Path

import torch

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from host import pack_module
from host.wan import comfy_wan, dense, hooked, shot_hook

EDGES = (0, 16, 32, 48, 63)  # 249 frames in four shots
SPANS = ((0, 80), (80, 140), (140, 200), (200, 260), (260, 320))
NARROW = {"dim": 128, "ffn_dim": 344, "num_heads": 1, "num_layers": 2}, (40, 40)
REAL = {"dim": 5120, "ffn_dim": 13824, "num_heads": 40, "num_layers": 4}, (60, 104)


def allowed_speed_up(config, per_frame):
    """By multiplications in a block, full attention over sparse."""
    tokens, width = EDGES[-1] * per_frame, config["dim"]
    rest = tokens * width * (6 * width + 2 * config["ffn_dim"] + 2 * 512) + 2 * 512 * width**2
    pairs = sum((end - start) * (end - start + len(EDGES) - 1) for start, end in pairwise(EDGES)) * per_frame**2
    return (rest + 2 * tokens**2 * width) / (rest + 2 * pairs * width)


def seconds(forward, gpu):
    start = time.perf_counter()
    forward()
    if gpu:
        torch.cuda.synchronize()
    return time.perf_counter() - start


def peak_bytes(forward, gpu):
    """The most that a forward holds at once, beyond its weights and inputs."""
    if gpu:
        torch.cuda.reset_peak_memory_stats()
        before = torch.cuda.memory_allocated()
        forward()
        return torch.cuda.max_memory_allocated() - before
    with torch.profiler.profile(profile_memory=True) as profile:
        forward()
    changes = sorted(
        (e.start_ns(), e.nbytes()) for e in profile.profiler.kineto_results.events() if e.name() == "[memory]"
    )
    return int(torch.tensor([size for _, size in changes]).cumsum(0).max())


def holocine_forwards(wan, config, latents, timestep, text):
    """HoloCine's blocks on the same weights. Its sparse path gets PyTorch's own variable-length flash kernel."""
    from diffsynth.models import wan_video_dit as reference

    def flash_varlen(q, k, v, q_starts, k_starts, q_most, k_most, **_):
        return torch.ops.aten._flash_attention_forward(q, k, v, q_starts, k_starts, q_most, k_most, 0.0, False, False)[
            0
        ]

    reference.flash_attn_varlen_func = reference.flash_attn_varlen_func or flash_varlen
    usual = {"in_dim": 16, "out_dim": 16, "text_dim": 4096, "freq_dim": 256, "eps": 1e-6, "patch_size": (1, 2, 2)}
    dit = reference.WanModel(**config, **usual, has_image_input=False).to(latents).requires_grad_(False)
    dit.load_state_dict(wan.state_dict())
    from diffsynth.pipelines.wan_video_holocine import model_fn_wan_video

    shots = torch.tensor([pack_module("shotverse_core.controller.layout").shot_of_each_frame(EDGES)], device="cuda")

    def forward(sparse):
        dit.use_sparse_self_attn = sparse
        positions = {"global": SPANS[0], "shots": list(SPANS[1:])}
        inputs = {"latents": latents, "timestep": timestep.to(latents), "context": text}
        return model_fn_wan_video(dit, **inputs, shot_indices=shots, text_cut_positions=positions)

    return {"HoloCine full": lambda: forward(False), "HoloCine sparse": lambda: forward(True)}


@torch.inference_mode()
def main(gpu, holocine, repeats):
    (config, (height, width)), device = (REAL, "cuda") if gpu else (NARROW, "cpu")
    dtype = torch.bfloat16 if gpu else torch.float32
    torch.manual_seed(0)
    wan = comfy_wan(device=device, dtype=dtype, **config)
    for name, weight in wan.named_parameters():
        is_gain = weight.ndim == 1 and name.endswith("weight")
        weight.normal_(is_gain, 0.1 if weight.ndim == 1 else weight[0].numel() ** -0.5)
    latents = torch.randn(1, 16, EDGES[-1], height, width, device=device, dtype=dtype)
    inputs = latents, torch.tensor([936.0], device=device), torch.randn(1, 512, 4096, device=device, dtype=dtype)
    rope = pack_module("shotverse_core.controller.rope").Rope.additive()
    # A fresh adapter does all of a trained one's work and leaves the outputs comparable.
    hooks = [
        shot_hook(EDGES, s, rope, torch.zeros(config["num_layers"], EDGES[-1], config["dim"])) for s in (False, True)
    ]
    forwards = {
        "stock": lambda: wan(*inputs, transformer_options={}),
        "full": lambda: hooked(wan, hooks[0], *inputs, SPANS),
        "sparse": lambda: hooked(wan, hooks[1], *inputs, SPANS),
        "dense-mask full": lambda: dense(wan, EDGES, False, *inputs, SPANS),
        "dense-mask sparse": lambda: dense(wan, EDGES, True, *inputs, SPANS),
    } | (holocine_forwards(wan, config, *inputs) if holocine else {})

    outputs = {name: forward().float().cpu() for name, forward in forwards.items()}
    peaks = {name: peak_bytes(forward, gpu) for name, forward in forwards.items()}
    for name, hook in zip(("full", "sparse"), hooks, strict=True):
        hook.release()  # so that its tables are built, and counted, within the measured forward
        peaks[name] = peak_bytes(forwards[name], gpu)
    rounds = [{name: seconds(forward, gpu) for name, forward in forwards.items()} for _ in range(repeats)]
    times = {name: statistics.median(round_[name] for round_ in rounds) for name in forwards}

    print(f"{EDGES[-1] * height * width // 4} tokens, {config}, {torch.cuda.get_device_name() if gpu else 'CPU'}")
    for name in forwards:
        ours = outputs.get(name.split()[-1])
        difference = f", differs from ours by {(outputs[name] - ours).norm() / ours.norm():.1e}" if " " in name else ""
        time_, peak = times[name], peaks[name]
        print(
            f"{name:18} {time_:7.3f} s ({time_ / times['stock']:.3f} of stock), "
            f"{peak / 1e6:8.0f} MB ({peak / peaks['stock']:.3f}){difference}"
        )
    allowed, got = allowed_speed_up(config, height * width // 4), times["full"] / times["sparse"]
    print(f"sparse is {got:.2f}x faster than full; its operation count allows {allowed:.2f}x ({got / allowed:.0%})")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--gpu", action="store_true")
    parser.add_argument("--holocine", action="store_true")
    parser.add_argument("--repeats", type=int, default=5)
    main(**vars(parser.parse_args()))
