"""Latents from trained adapters, on HoloCine's schedule."""

from itertools import pairwise

import torch

from shotverse_core import ShotVerseError
from shotverse_core.controller.adapter import Expert, load_adapter
from shotverse_core.controller.schedule import EXPERT_BOUNDARY, shifted

from ..config import ControllerConfig
from .adapting import from_adapter
from .controlled_wan import ControlledWan, Shots
from .task import adapter_path
from .wan_checkpoint import load_wan


class Trained:
    """The experts of a finished run. One is on the device at a time."""

    def __init__(self, config: ControllerConfig, device: torch.device) -> None:
        if len(config.experts) == 1 and "single" not in config.experts:
            raise ShotVerseError("Rendering takes both experts; name high and low under experts.")
        dtype = torch.bfloat16 if config.loop.bf16 else torch.float32
        self.device, self.bf16 = device, config.loop.bf16
        self.models: dict[Expert, ControlledWan] = {
            expert: from_adapter(load_wan(path, dtype), load_adapter(adapter_path(config, expert)))
            for expert, path in config.experts.items()
        }

    @torch.no_grad()
    def sample(
        self, noise: torch.Tensor, text: torch.Tensor, shots: Shots, steps: int,
        guidance: tuple[float, torch.Tensor] | None = None,
    ) -> torch.Tensor:  # fmt: skip
        """`guidance` is its scale and the negative text, which every shot sees whole."""
        latents, text = noise.to(self.device), text.to(self.device, torch.float32)
        for sigma, following in pairwise(shifted(torch.linspace(1, 0, steps + 1)).tolist()):
            model, timestep = self._expert(sigma), latents.new_full((len(latents),), 1000 * sigma)
            with torch.autocast(self.device.type, torch.bfloat16, self.bf16):
                velocity = model(latents, timestep, text, shots).float()
                if guidance:
                    negative = model(latents, timestep, guidance[1].to(text), Shots(shots.edges, None, shots.poses))
                    velocity = torch.lerp(negative.float(), velocity, guidance[0])
            latents = latents + (following - sigma) * velocity
        return latents

    def _expert(self, sigma: float) -> ControlledWan:
        wanted = self.models.get("single") or self.models["high" if sigma >= EXPERT_BOUNDARY - 1e-6 else "low"]
        for model in self.models.values():
            if model is not wanted:
                model.cpu()
        return wanted.to(self.device)
