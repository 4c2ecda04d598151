"""How far the nodes' prediction is from the trainer's."""

import shutil

import torch
from safetensors.torch import load_file

import shotverse_core as sv
from host.graphs import plan
from shotverse_core.controller.camera import pose_features
from shotverse_core.controller.layout import latent_edges
from training.controller.controlled_wan import Shots

SCRIPT = "A yard.\n1. (9f) A box, orbit left.\n2. (16f) A ball, truck right."


def gap_to_nodes(server, model, wan_path, adapter_path):
    """The largest difference in velocity, and the largest change that other cameras make."""
    name = f"{adapter_path.parent.name}.safetensors"
    shutil.copy(wan_path, server.base / "models/diffusion_models" / name)
    shutil.copy(adapter_path, server.base / "models/shotverse" / name)
    links = {"trajectory": ["plan", 0], "model": ["unet", 0], "clip": ["clip", 0], "adapter": ["adapter", 0]}
    graph = plan(SCRIPT, 96, 64) | {
        "unet": ("UNETLoader", {"unet_name": name}),
        "clip": ("TinyClipLoader", {"clip_name": "umt5.safetensors"}),
        "adapter": ("ShotVerseLoadAdapter", {"adapter_name": name}),
        "apply": ("ShotVerseApplyController", links),
        "predict": ("Predict", {"model": ["apply", 0], "positive": ["apply", 2], "latent": ["apply", 4]}),
    }
    server.run(graph).output("apply")
    seen, t = load_file(server.base / "prediction.safetensors"), sv.plan(SCRIPT, size=(96, 64))
    edges, spans, poses = latent_edges(t.frames, t.cuts), seen["spans"].tolist(), pose_features(t)[None]
    with torch.no_grad():
        own, other = (
            model(seen["latents"], torch.tensor([900.0]), seen["text"].float(), Shots(edges, spans, cameras))
            for cameras in (poses, poses.flip(1))
        )
    return float((own - seen["velocity"]).abs().max()), float((own - other).abs().max())
