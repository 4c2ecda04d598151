"""Train a small Wan from scratch, adapt it with the real trainer, and measure how well it follows unseen cameras."""

import json
from collections import defaultdict
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import torch
from diffusers import WanTransformer3DModel
from safetensors.torch import save_file

from shotverse_core.controller.rope import Rope
from shotverse_core.evaluation.cuts import cut_accuracy
from shotverse_core.files import replacing
from shotverse_core.video import read_frames

from ..config import RECIPES, ControllerConfig, Loop, read_config
from ..controller.controlled_wan import ControlledWan
from ..controller.samples import Samples, stacked
from ..controller.sampling import Trained
from ..controller.stand_ins import STAND_INS, StandIns
from ..controller.task import FlowTask, train_recipe
from ..controller.wan_checkpoint import wan_name
from ..data.dataset import read_triplets
from ..engine.loop import train
from ..engine.ranks import alone
from ..tables import table
from .controller_stage import make_dataset

_TRAIN, _TEST, _SAMPLING_STEPS = 1500, 96, 10
_ADDITIVE, _SHUFFLED = "camera encoder, additive 4D RoPE", "the same, given shuffled cameras"
_VARIANTS: dict[str, dict[str, Any]] = {
    _ADDITIVE: {},
    "no camera encoder": {"camera": False},
    "camera encoder, 3D RoPE": {"rope": "3d"},
    "camera encoder, Algorithm 1's RoPE": {"rope": "algorithm_1"},
}


def run(folder: Path, scale: float, workers: int) -> str:
    """`scale` multiplies the data and the steps."""
    recipe = read_config(RECIPES / "controller_tiny.yaml")
    assert isinstance(recipe, ControllerConfig)
    dataset, base = folder / "dataset", folder / "small_wan.safetensors"
    loop = recipe.loop.replace(steps=max(round(recipe.loop.steps * scale), 1))
    make_dataset(dataset, max(round(_TRAIN * scale), 2), max(round(_TEST * scale), 8), workers)
    _pretrain(Samples(read_triplets(dataset, "train"), STAND_INS, alone()), loop, base)
    tests = read_triplets(dataset, "test")
    samples, videos = Samples(tests, STAND_INS, alone()), {}
    previz = np.stack([read_frames(triplet.video_path) for triplet in tests])
    videos["the codec alone"] = np.stack([StandIns().frames(samples[i].latents) for i in range(len(samples))])
    for number, (name, changes) in enumerate(_VARIANTS.items(), 1):
        places = {"dataset": dataset, "output": folder / f"adapter-{number}", "experts": {"single": base}}
        config = recipe.replace(loop=loop, **places, **changes)
        train_recipe(config, alone())
        trained = Trained(config, alone().device)
        videos[name] = _generate(trained, samples, shuffled=False)
        if name == _ADDITIVE:
            videos[_SHUFFLED] = _generate(trained, samples, shuffled=True)
        cuts = [triplet.trajectory().cuts for triplet in tests]
        rows = {own: _scores(video, previz, cuts) for own, video in videos.items()}
        print(table(rows), flush=True)
    (folder / "results.json").write_text(json.dumps(rows, indent=1))
    _save_strip(folder / "strip.png", [previz, *(videos[own] for own in (_ADDITIVE, _SHUFFLED, "no camera encoder"))])
    return table(rows)


def _pretrain(samples: Samples, loop: Loop, path: Path) -> None:
    def save(weights: dict[str, torch.Tensor]) -> None:
        with replacing(path) as partial:
            save_file({wan_name(name.removeprefix("wan.")): tensor for name, tensor in weights.items()}, partial)

    torch.manual_seed(0)
    wan = WanTransformer3DModel(num_attention_heads=1, ffn_dim=384, num_layers=4)
    model = ControlledWan(wan, Rope.additive(), sparse=False, with_camera=False)
    model.shot_frequencies.requires_grad_(False)
    task = FlowTask(model, samples, "single", {"triplets": len(samples)}, save)
    train(task, loop.replace(learning_rate=1.5e-3, seed=0), path.with_suffix(""), alone())


def _generate(trained: Trained, samples: Samples, shuffled: bool) -> np.ndarray:
    """Shuffled, each video gets the cameras of another that has the same cuts."""
    groups, videos, codec = defaultdict(list), dict[int, np.ndarray](), StandIns()
    for index, layout in enumerate(samples.layouts):
        groups[layout].append(index)
    for indices in groups.values():
        own = [samples[index] for index in indices]
        noise = torch.randn(len(own), *own[0].latents.shape, generator=torch.Generator().manual_seed(indices[0]))
        shots = stacked([sample.shots for sample in own[shuffled:] + own[:shuffled]])
        latents = trained.sample(noise, torch.stack([sample.text for sample in own]), shots, _SAMPLING_STEPS)
        videos |= dict(zip(indices, map(codec.frames, latents), strict=True))
    return np.stack([videos[index] for index in range(len(samples))])


def _scores(videos: np.ndarray, previz: np.ndarray, cuts: list[list[int]]) -> dict[str, float]:
    """The pictures are too small to track points in, so the cuts are taken to be the largest changes."""
    errors = videos.astype(np.float32) - previz
    changes = np.abs(np.diff(videos.astype(np.float32), axis=1)).mean((2, 3, 4))
    found = [(np.argsort(-change)[: len(own)] + 1).tolist() for change, own in zip(changes, cuts, strict=True)]
    return {
        "squared error": float(np.square(errors).mean()),
        "absolute error": float(np.abs(errors).mean()),
        "cut accuracy": cut_accuracy(cuts, found, tolerance=0),
    }


def _save_strip(path: Path, rows: list[np.ndarray]) -> None:
    """Every fourth frame of the first two unseen videos."""
    sheet = np.vstack([np.hstack([*np.concatenate(videos[:2, 4::4])]) for videos in rows])
    cv2.imwrite(str(path), cv2.resize(sheet[..., ::-1], None, fx=2, fy=2, interpolation=cv2.INTER_NEAREST))
