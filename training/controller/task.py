"""Flow matching, one expert at a time."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch

from shotverse_core import ShotVerseError
from shotverse_core.controller.adapter import Expert, Header, save_adapter
from shotverse_core.controller.rope import Rope
from shotverse_core.controller.schedule import EXPERT_BOUNDARY, shifted, unshifted
from shotverse_core.store import digest

from ..config import ControllerConfig
from ..data.dataset import read_triplets
from ..engine.loop import forwards_a_step, train
from ..engine.ranks import Ranks
from .adapting import adapted, to_adapter
from .controlled_wan import ControlledWan
from .samples import Sample, Samples, stacked
from .wan_checkpoint import base_of, load_wan

SIGMAS = {"high": (EXPERT_BOUNDARY, 1.0), "low": (0.0, EXPERT_BOUNDARY), "single": (0.0, 1.0)}


@dataclass
class FlowTask:
    model: ControlledWan
    samples: Samples
    expert: Expert
    recipe: dict[str, Any]
    save: Callable[[dict[str, torch.Tensor]], None]

    def __post_init__(self) -> None:
        self.blocks, self.layouts = self.model.wan.blocks, self.samples.layouts  # type: ignore[attr-defined]

    def loss(self, samples: list[Sample], generator: torch.Generator, device: torch.device) -> torch.Tensor:
        """Noise levels are as dense as the sampler's steps are."""
        clean = torch.stack([sample.latents for sample in samples])
        low, high = map(unshifted, SIGMAS[self.expert])
        sigma = shifted(low + (high - low) * torch.rand(len(samples), generator=generator)).to(device)
        clean, noise = clean.to(device), torch.randn(clean.shape, generator=generator).to(device)
        text = torch.stack([sample.text for sample in samples]).to(device, torch.float32)
        noisy = torch.lerp(clean, noise, sigma.view(-1, 1, 1, 1, 1))
        velocity = self.model(noisy, 1000 * sigma, text, stacked([sample.shots for sample in samples]))
        return torch.nn.functional.mse_loss(velocity.float(), noise - clean)

    def export(self, weights: dict[str, torch.Tensor]) -> None:
        self.save(weights)


def train_recipe(config: ControllerConfig, ranks: Ranks) -> list[Path]:
    forwards_a_step(config.loop, ranks)
    if missing := [path for path in config.experts.values() if not path.exists()]:
        raise ShotVerseError(f"There is no checkpoint at {missing[0]}; correct experts.")
    samples = Samples(read_triplets(config.dataset, "train"), config.encoders, ranks)
    for expert in config.experts:
        train(expert_task(config, expert, samples), config.loop, config.output / expert, ranks)
    return [adapter_path(config, expert) for expert in config.experts]


def adapter_path(config: ControllerConfig, expert: Expert) -> Path:
    return config.output / f"{expert}.safetensors"


def expert_task(config: ControllerConfig, expert: Expert, samples: Samples) -> FlowTask:
    wan = load_wan(config.experts[expert], torch.bfloat16 if config.loop.bf16 else torch.float32)
    rope = Rope.algorithm_1() if config.rope == "algorithm_1" else Rope.additive()
    header = Header(expert=expert, attention=config.attention, base=base_of(wan), rank=config.rank, rope=rope)
    torch.manual_seed(config.loop.seed)  # every rank shards the same LoRA
    model = adapted(wan, header)
    for name, parameter in model.named_parameters():
        if ("camera_encoder" in name and not config.camera) or (name == "shot_frequencies" and config.rope == "3d"):
            parameter.requires_grad_(False)
    recipe = config.model_dump(include={"attention", "rope", "camera", "rank"})
    recipe |= {"checkpoint": config.experts[expert].name, "dataset": digest([path.name for path in samples.paths])}
    path = adapter_path(config, expert)
    return FlowTask(model, samples, expert, recipe, lambda weights: save_adapter(to_adapter(weights, header), path))
