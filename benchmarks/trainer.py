"""The loader's share of a step, each recipe's memory, and an adapter in the nodes beside the trainer.

python benchmarks/trainer.py loader DEMO_FOLDER
python benchmarks/trainer.py parity DEMO_FOLDER
python benchmarks/trainer.py memory

DEMO_FOLDER is what the controller demo wrote.
"""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import save_file
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

sys.path += [str(Path(__file__).parents[1] / "tests"), str(Path(__file__).parents[1])]
from host.prediction import gap_to_nodes
from host.server import Server

from shotverse_core.controller.adapter import Base, load_adapter
from training.controller.adapting import from_adapter
from training.controller.samples import Samples
from training.controller.wan_checkpoint import load_wan

TOKENS = 63 * 30 * 52  # 249 frames of 832x480


def loader(demo):
    log = EventAccumulator(f"{demo}/adapter-1/single/log", {"scalars": 0}).Reload()
    waited, whole = (sum(event.value for event in log.Scalars(name)) for name in ("loading", "seconds"))
    print(f"the demo's adapter, with no loader workers: {waited / whole:.1%} of {whole:.0f} s")
    with tempfile.TemporaryDirectory() as folder:
        samples = Samples.__new__(Samples)
        samples.paths, samples.layouts = [Path(folder, "full")], ["[[0, 63], [[0, 9], [9, 200]], 512, []]"]
        tensors = {
            "latents": torch.randn(16, 63, 60, 104),
            "text": torch.randn(200, 4096),
            "poses": torch.ones(1, 63, 12),
        }
        save_file(tensors, samples.paths[0])
        start = time.perf_counter()
        for _ in range(20):
            samples[0].latents.sum()
        print(f"one full-size sample, from the page cache: {50 * (time.perf_counter() - start):.1f} ms")


def parity(demo):
    wan, adapter = Path(demo, "small_wan.safetensors"), Path(demo, "adapter-1/single.safetensors")
    with tempfile.TemporaryDirectory() as folder:
        server = Server(Path(folder))
        try:
            model = from_adapter(load_wan(wan, torch.float32), load_adapter(adapter))
            print(
                "largest gap {:.1e}; other cameras change it by {:.2f}".format(
                    *gap_to_nodes(server, model, wan, adapter)
                )
            )
        finally:
            server.kill()


def memory():
    """Counted: weights from the shapes, and what one block saves for its backward pass, on fake tensors."""
    from diffusers import WanTransformer3DModel
    from torch._subclasses.fake_tensor import FakeTensorMode

    from shotverse_core.controller.adapter import Header
    from shotverse_core.controller.rope import Rope
    from training.controller.adapting import adapted
    from training.controller.controlled_wan import Shots

    shapes = {
        "1.3B on one card": (Base(width=1536, heads=12, ffn_width=8960, blocks=30), "sparse", 1),
        "14B on 8 cards": (Base(width=5120, heads=40, ffn_width=13824, blocks=40), "full", 8),
    }
    for name, (base, attention, cards) in shapes.items():
        header = Header(expert="single", attention=attention, base=base.replace(blocks=1), rope=Rope.additive())
        with torch.device("meta"):
            wan = WanTransformer3DModel(num_attention_heads=base.heads, ffn_dim=base.ffn_width, num_layers=1)
            model = adapted(wan.bfloat16(), header)
        block, saved = list(wan.blocks[0].parameters()), {}
        frozen, trained = (
            base.blocks * sum(p.numel() for p in block if p.requires_grad == own) for own in (False, True)
        )
        frozen += sum(p.numel() for p in wan.parameters()) - sum(p.numel() for p in block)

        def note(tensor, saved=saved):
            if tensor.numel() >= TOKENS:
                saved[tensor.untyped_storage()._cdata] = tensor
            return tensor

        with (
            FakeTensorMode(allow_non_fake_inputs=True),
            torch.autograd.graph.saved_tensors_hooks(note, lambda own: own),
        ):
            model.to_empty(device="cpu")
            shots = Shots((0, 21, 42, 63), ((0, 40), (40, 80), (80, 120), (120, 160)), torch.zeros(1, 63, 12))
            with torch.autocast("cpu", torch.bfloat16):
                model(torch.zeros(1, 16, 63, 60, 104), torch.ones(1), torch.zeros(1, 512, 4096), shots)
        working = sum(tensor.untyped_storage().nbytes() for tensor in saved.values())
        sizes = (
            np.array([2 * frozen / cards, 16 * trained / cards, working, 2 * TOKENS * base.width * base.blocks]) / 1e9
        )
        print(name, "GB: base {:.1f}, LoRA with AdamW {:.1f}, one block {:.1f}, offloaded inputs {:.1f}".format(*sizes))


if __name__ == "__main__":
    {"loader": loader, "parity": parity, "memory": memory}[sys.argv[1]](*sys.argv[2:])
