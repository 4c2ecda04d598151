"""Video and text as Wan takes them."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
import torch
from diffusers import AutoencoderKLWan
from transformers import AutoTokenizer, UMT5EncoderModel

from shotverse_core import ShotVerseError
from shotverse_core.controller.prompt import TEXT_TOKENS, Spans, compose

from .stand_ins import STAND_INS, StandIns


class Encoders(Protocol):
    text_tokens: int  # the length that text is padded to, with rows of zeros
    scale: int  # pixels a latent

    def latents(self, frames: np.ndarray) -> torch.Tensor:
        """(16, latent frames, height, width) of (4n+1, height, width, 3) uint8."""

    def frames(self, latents: torch.Tensor) -> np.ndarray: ...

    def prompt(self, scene: str, captions: Sequence[str]) -> tuple[torch.Tensor, Spans]: ...

    def text(self, text: str) -> torch.Tensor:
        """(tokens, 4096), without padding."""


def load_encoders(name: str, device: torch.device) -> Encoders:
    return StandIns() if name == STAND_INS else WanEncoders(name, device)


class WanEncoders:
    """The Wan 2.1 VAE and umT5, from a folder or hub model in diffusers' layout."""

    text_tokens, scale = TEXT_TOKENS, 8

    def __init__(self, name: str, device: torch.device) -> None:
        dtype = torch.bfloat16 if device.type == "cuda" else torch.float32
        try:
            self.vae = AutoencoderKLWan.from_pretrained(name, subfolder="vae", use_safetensors=True).to(device)
            self.tokenizer = AutoTokenizer.from_pretrained(name, subfolder="tokenizer")
            self.t5 = UMT5EncoderModel.from_pretrained(name, subfolder="text_encoder", dtype=dtype, device_map=device)
        except OSError as error:
            raise ShotVerseError(f"Cannot load the encoders {name} ({error!s:.200}); check the name.") from None
        statistics = [self.vae.config.latents_mean, self.vae.config.latents_std]
        self.mean, self.deviation = torch.tensor(statistics, device=device)[..., None, None, None]
        self.device = device

    @torch.no_grad()
    def latents(self, frames: np.ndarray) -> torch.Tensor:
        video = torch.from_numpy(frames).to(self.device).permute(3, 0, 1, 2) / 127.5 - 1
        return ((self.vae.encode(video[None]).latent_dist.mode()[0] - self.mean) / self.deviation).cpu()

    @torch.no_grad()
    def frames(self, latents: torch.Tensor) -> np.ndarray:
        video = self.vae.decode((latents.to(self.device) * self.deviation + self.mean)[None]).sample[0]
        return ((video.permute(1, 2, 3, 0) + 1) * 127.5).round().byte().cpu().numpy()

    def prompt(self, scene: str, captions: Sequence[str]) -> tuple[torch.Tensor, Spans]:
        prompt, spans = compose(scene, captions, lambda text: len(self.tokenizer.encode(text)) - 1)
        return self.text(prompt), spans

    @torch.no_grad()
    def text(self, text: str) -> torch.Tensor:
        return self.t5(torch.tensor([self.tokenizer.encode(text)], device=self.device))[0][0].cpu()
