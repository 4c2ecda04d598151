"""Text encoding, sampling across one or two experts, and decoding, on ComfyUI's own machinery."""

from dataclasses import dataclass
from typing import Any

import comfy.sample
import comfy.samplers
import comfy.utils
import latent_preview
import numpy as np
import torch

from ...shotverse_core import ShotVerseError
from .checkpoint import Checkpoint

AUTO = "auto"


@dataclass(frozen=True)
class Sampling:
    steps: int
    cfg: float
    sampler: str
    scheduler: str
    boundary: float  # the high-noise expert works while sigma is at least this
    low_noise_cfg: float

    @classmethod
    def of(cls, checkpoint: Checkpoint, steps: int, cfg: float, sampler: str, scheduler: str, fast: bool) -> "Sampling":
        """Steps of 0 and the sampler "auto" take the route's own: for one pass, HoloCine's exact schedule."""
        usual_steps, usual_sampler = 20, "uni_pc"
        if checkpoint.route == "text":
            usual_steps, usual_sampler = (30, "uni_pc") if fast else (50, "euler")
        sampler = usual_sampler if sampler == AUTO else sampler
        return cls(steps or usual_steps, cfg, sampler, scheduler, checkpoint.expert_boundary, 1.0 if fast else cfg)


@dataclass(frozen=True)
class Conditioned:
    positive: Any
    negative: Any
    latent: torch.Tensor
    lead_in: int = 0  # latent frames before the video's own, which hold references


class Progress:
    """One bar over a whole render, with the previews of a stock sampler. Updating it is what notices a cancel."""

    def __init__(self, model: Any, total_steps: int) -> None:
        self._bar = comfy.utils.ProgressBar(total_steps)
        self._previewer = latent_preview.get_previewer(model.load_device, model.model.latent_format)

    def skip(self, steps: int) -> None:
        self._bar.update(steps)

    def step(self, denoised: torch.Tensor) -> None:
        preview = self._previewer and self._previewer.decode_latent_to_preview_image("JPEG", denoised)
        self._bar.update_absolute(self._bar.current + 1, preview=preview)


def tokenize(clip: Any, text: str, **options: Any) -> Any:
    """Captions are prose: their brackets are not weights, and they load no embeddings."""
    return clip.tokenize(text.replace("embedding:", "embedding :"), disable_weights=True, **options)


def encode(clip: Any, text: str) -> Any:
    return clip.encode_from_tokens_scheduled(tokenize(clip, text))


def stages(models: list[Any], settings: Sampling) -> list[tuple[Any, torch.Tensor, float]]:
    """Each expert with its part of the schedule and its guidance."""
    model = models[0]
    schedule = comfy.samplers.KSampler(model, settings.steps, "cpu", settings.sampler, settings.scheduler, 1.0).sigmas
    switch = int((schedule[:-1] >= settings.boundary - 1e-6).sum())
    if len(models) == 2 and switch == len(schedule) - 1:
        raise ShotVerseError(
            f"With {settings.steps} steps the low-noise expert would never run; use more steps or a lower shift."
        )
    low_cfg = settings.low_noise_cfg
    if (len(models) == 1 and low_cfg == settings.cfg) or switch == len(schedule) - 1:
        return [(model, schedule, settings.cfg)]
    return [(model, schedule[: switch + 1], settings.cfg), (models[-1], schedule[switch:], low_cfg)]


def sample(
    models: list[Any], job: Conditioned, noise: torch.Tensor, seed: int, settings: Sampling, progress: Progress
) -> torch.Tensor:
    latent, sampler = job.latent, comfy.samplers.sampler_object(settings.sampler)
    for number, (model, sigmas, cfg) in enumerate(stages(models, settings)):
        latent = comfy.sample.sample_custom(
            # uni_pc overwrites the last sigma that it is given, which the next expert starts from.
            model, noise, cfg, sampler, sigmas.clone(), job.positive, job.negative, latent,
            callback=lambda _step, denoised, *_: progress.step(denoised[:, :, job.lead_in :]),
            disable_pbar=not comfy.utils.PROGRESS_BAR_ENABLED, seed=seed + number,
        )  # fmt: skip
        noise = torch.zeros_like(noise)
    return latent[:, :, job.lead_in :]


def decode(vae: Any, latent: torch.Tensor) -> np.ndarray:
    """(frames, height, width, 3) uint8."""
    frames = vae.decode(latent)[0]
    if not frames.isfinite().all():
        raise ShotVerseError("The model gave values that are not numbers; load it or the VAE in a higher precision.")
    return to_pixels(frames)


def to_pixels(images: torch.Tensor) -> np.ndarray:
    return images[..., :3].float().mul(255).round_().clamp_(0, 255).byte().cpu().numpy()


def to_images(pixels: np.ndarray) -> torch.Tensor:
    return torch.from_numpy(pixels).float().div_(255)
