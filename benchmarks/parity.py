"""The pack's hook on ComfyUI's Wan against outputs of HoloCine's reference.

python benchmarks/parity.py FOLDER

FOLDER holds weights.safetensors, with the model's `config` in its header, and cases.safetensors.
"""

import json
import sys
from pathlib import Path

import torch
from safetensors import safe_open
from safetensors.torch import load_file

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from host import pack_module
from host.wan import comfy_wan, hooked, shot_hook

TOLERANCE = 2e-4


def errors(folder):
    with safe_open(folder / "weights.safetensors", "pt") as file:
        config = json.loads(file.metadata()["config"])
    config.pop("has_image_input", None)
    wan = comfy_wan({key: value.float() for key, value in load_file(folder / "weights.safetensors").items()}, **config)
    case = load_file(folder / "cases.safetensors")
    total, cuts = int(case["num_frames"]), case["cut_frames"].tolist()
    lengths = [end - start for start, end in zip([0, *cuts], [*cuts, total], strict=True)]
    *cuts, total = torch.tensor(pack_module("shotverse_core.trajectory.grid").snap_lengths(lengths)).cumsum(0).tolist()
    edges = pack_module("shotverse_core.controller.layout").latent_edges(total, cuts)
    spans = tuple(map(tuple, case["text_spans"].tolist()))
    passes = {
        "out_plain": (False, "context", None),
        "out_window": (False, "context", spans),
        "out_sparse": (True, "context", spans),
        "out_sparse_negative": (True, "context_negative", None),
    }
    for name, (sparse, text, own_spans) in passes.items():
        output = hooked(wan, shot_hook(edges, sparse), case["latents"], case["timestep"], case[text], own_spans)
        yield name, float((output - case[name]).abs().max())


if __name__ == "__main__":
    results = dict(errors(Path(sys.argv[1])))
    for name, error in results.items():
        print(f"{name:20} largest error {error:.1e}")
    sys.exit(not all(error <= TOLERANCE for error in results.values()))
