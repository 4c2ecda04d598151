"""Cross-entropy on the pose tokens, plus L2 on the codes."""

from pathlib import Path

import torch
from peft import LoraConfig, inject_adapter_in_model
from torch.nn.functional import cross_entropy, pad
from torch.nn.utils.rnn import pad_sequence
from transformers.modeling_layers import GradientCheckpointingLayer

from shotverse_core.planner.learned.backbone import load_backbone
from shotverse_core.planner.learned.grammar import slot_of
from shotverse_core.planner.learned.header import Header
from shotverse_core.planner.learned.network import BEGIN, Network
from shotverse_core.planner.learned.planner import save_planner
from shotverse_core.planner.learned.tokenizer import BINS
from shotverse_core.store import digest

from ..config import PlannerConfig
from ..engine.loop import forwards_a_step, train
from ..engine.ranks import Ranks
from .samples import Sample, read_samples

_NO_TARGET = -100


class Teaching(Network):
    """The loss is the forward, because FSDP gathers the weights around that alone."""

    @torch.no_grad()
    def initialise(self) -> None:
        self.decoder.embed_tokens.weight[:BINS] = _waves(self.shape.width)
        self.head.weight[:] = 0.3 * _waves(self.head.in_features)
        self.readers.weight *= 0.2
        self.projection.weight *= 0.3
        if self.shape.queries:
            self.queries.normal_(0, float(self.backbone.get_input_embeddings().weight[:1000].std()))

    def forward(self, samples: list[Sample], code_penalty: float) -> torch.Tensor:
        codes, sequences = self.codes([sample.brief for sample in samples]), []
        for own, sample in zip(codes, samples, strict=True):
            prefix, summaries = self.context(own, sample.brief)
            rows = [(token, slot_of(i), n) for n, shot in enumerate(sample.shots) for i, token in enumerate(shot)]
            tokens, slots, shots = torch.tensor(rows, device=prefix.device).T
            inputs = self.inputs(pad(tokens[:-1], (1, 0), value=BEGIN), slots, summaries[shots])
            lead = len(prefix), 0
            parts = torch.cat([prefix, inputs]), pad(slots, lead), pad(tokens, lead, value=_NO_TARGET)
            sequences.append([part[: self.shape.positions] for part in parts])
        inputs, slots, wanted = (
            pad_sequence(list(part), batch_first=True, padding_value=filler)
            for part, filler in zip(zip(*sequences, strict=True), (0, 0, _NO_TARGET), strict=True)
        )
        logits = self.logits(inputs, slots).float()
        size = torch.cat([shot for own in codes for shot in own]).square().mean()
        return cross_entropy(logits.flatten(0, 1), wanted.flatten()) + code_penalty * size


def _waves(width: int) -> torch.Tensor:
    """Near bins start out alike, so what is learnt of one carries over to its neighbours."""
    turns = torch.outer(torch.linspace(-1, 1, BINS), BINS ** torch.linspace(0, 1, width // 2))
    return torch.cat([turns.sin(), turns.cos()], dim=1)


class PlannerTask:
    def __init__(self, config: PlannerConfig, ranks: Ranks) -> None:
        self.config, self.samples = config, read_samples(config.datasets, ranks)
        backbone = load_backbone(config.backbone, torch.bfloat16 if config.loop.bf16 else torch.float32)
        self.header = Header(backbone=config.backbone, backbone_digest=backbone.digest, shape=config.shape)
        torch.manual_seed(config.loop.seed)  # every rank shards the same weights
        rank = config.shape.rank
        inject_adapter_in_model(LoraConfig(r=rank, lora_alpha=rank, target_modules="all-linear"), backbone.model)
        self.model = Teaching(backbone, config.shape)
        self.model.initialise()
        self.blocks = [module for module in self.model.modules() if isinstance(module, GradientCheckpointingLayer)]
        # Scripts of as many shots go through a forward together, which keeps the padding short.
        self.layouts = [len(sample.shots) for sample in self.samples]
        self.recipe = config.model_dump(include={"shape", "code_penalty"})
        self.recipe |= {"backbone": backbone.digest, "dataset": digest(self.samples)}

    def loss(self, samples: list[Sample], generator: torch.Generator, device: torch.device) -> torch.Tensor:
        return self.model(samples, self.config.code_penalty)

    def export(self, weights: dict[str, torch.Tensor]) -> None:
        named = {name.replace(".default", ""): tensor for name, tensor in weights.items()}
        save_planner(self.header, named, planner_path(self.config))


def train_recipe(config: PlannerConfig, ranks: Ranks) -> list[Path]:
    forwards_a_step(config.loop, ranks)
    train(PlannerTask(config, ranks), config.loop, config.output / "planner", ranks)
    return [planner_path(config)]


def planner_path(config: PlannerConfig) -> Path:
    return config.output / "planner.safetensors"
