"""A fixed linear codec and fixed text features, with which a small Wan trains from scratch with no download."""

from collections.abc import Sequence

import numpy as np
import scipy.fft
import torch
from einops import rearrange

from shotverse_core.controller.prompt import Spans
from shotverse_core.trajectory.grid import STRIDE
from shotverse_core.trajectory.shot import stable_seed

STAND_INS = "stand-ins"
_PATCH, _TEXT_WIDTH, _LEVELS = 4, 4096, 60.0
_WAVES = (10, 3, 3)  # of brightness and of the two colour differences: Wan's 16 channels


class StandIns:
    """A latent holds the slowest cosine waves of a 4x4 patch, averaged over its four frames."""

    text_tokens, scale = 16, _PATCH

    def __init__(self) -> None:
        waves, colours = (scipy.fft.dct(np.eye(size), axis=0, norm="ortho") for size in (_PATCH, 3))
        slowest = sorted(np.ndindex(_PATCH, _PATCH), key=sum)
        basis = [
            np.einsum("y,x,c->yxc", waves[y], waves[x], colour).ravel()
            for colour, kept in zip(colours, _WAVES, strict=True)
            for y, x in slowest[:kept]
        ]
        self.basis = torch.tensor(np.array(basis), dtype=torch.float32)

    def latents(self, frames: np.ndarray) -> torch.Tensor:
        video = (torch.from_numpy(frames[[0] * (STRIDE - 1) + list(range(len(frames)))]) - 160.0) / _LEVELS
        patches = rearrange(video, "(t s) (h y) (w x) c -> s t h w (y x c)", s=STRIDE, y=_PATCH, x=_PATCH).mean(0)
        return (patches @ self.basis.T).permute(3, 0, 1, 2)

    def frames(self, latents: torch.Tensor) -> np.ndarray:
        patches = latents.cpu().permute(1, 2, 3, 0) @ self.basis
        video = rearrange(patches, "t h w (y x c) -> t (h y) (w x) c", y=_PATCH, x=_PATCH) * _LEVELS + 160
        return video.repeat_interleave(STRIDE, dim=0)[STRIDE - 1 :].round().clamp(0, 255).byte().numpy()

    def prompt(self, scene: str, captions: Sequence[str]) -> tuple[torch.Tensor, Spans]:
        """Two rows a caption, since a shot's window also admits the row after its own."""
        parts = [scene, *captions]
        rows = torch.cat([self.text(f"{number} {part}") for number, part in enumerate(parts) for _ in range(2)])
        return rows, tuple((2 * number, 2 * number + 2) for number in range(len(parts)))

    def text(self, text: str) -> torch.Tensor:
        return torch.randn(1, _TEXT_WIDTH, generator=torch.Generator().manual_seed(stable_seed(text)))
