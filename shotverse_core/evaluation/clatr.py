"""A CLaTr-style score: encoders for camera paths and captions, trained on a dataset to agree."""

import re
import zlib
from collections.abc import Sequence

import numpy as np
import torch
from torch import nn

from ..trajectory.geometry import to_quaternions

Pair = tuple[np.ndarray, np.ndarray, str]  # one shot's poses, its K, and its caption
_STEPS, _FEATURES, _WIDTH, _BUCKETS = 8, 7, 128, 4096
_BATCH, _TEMPERATURE = 64, 0.1


class Clatr(nn.Module):
    """Its figures compare planners on one dataset. They are not those of the published CLaTr."""

    def __init__(self, pairs: Sequence[Pair], steps: int = 600) -> None:
        super().__init__()
        paths, texts = torch.stack([_motion(c2w, K) for c2w, K, _ in pairs]), [_words(text) for *_, text in pairs]
        with torch.random.fork_rng([]):
            torch.manual_seed(0)
            self.path = nn.Sequential(nn.Linear(_STEPS * _FEATURES, 256), nn.GELU(), nn.Linear(256, _WIDTH))
            self.words = nn.EmbeddingBag(_BUCKETS, _WIDTH)
            nn.init.normal_(self.words.weight, std=0.02)
            optimizer = torch.optim.AdamW(self.parameters(), 3e-3, fused=True)
            for _ in range(steps):
                rows = torch.randperm(len(pairs))[:_BATCH]
                logits = self._cosines(paths[rows], [texts[row] for row in rows]) / _TEMPERATURE
                sum(nn.functional.cross_entropy(own, torch.arange(len(rows))) for own in (logits, logits.T)).backward()  # type: ignore[union-attr]
                optimizer.step()
                optimizer.zero_grad()

    @torch.no_grad()
    def score(self, pairs: Sequence[Pair]) -> float:
        """100 times the mean cosine, floored at 0."""
        cosines = [self._cosines(_motion(c2w, K)[None], [_words(text)]).item() for c2w, K, text in pairs]
        return max(100 * float(np.mean(cosines)), 0)

    def _cosines(self, paths: torch.Tensor, texts: list[torch.Tensor]) -> torch.Tensor:
        starts = torch.tensor([0, *map(len, texts[:-1])]).cumsum(0)
        a, b = (
            nn.functional.normalize(rows, dim=1) for rows in (self.path(paths), self.words(torch.cat(texts), starts))
        )
        return a @ b.T


def _motion(c2w: np.ndarray, K: np.ndarray) -> torch.Tensor:
    """Travel, turn and zoom over each eighth of the shot, squashed so that small and large moves both show."""
    frames = np.linspace(0, len(c2w) - 1, _STEPS + 1).round().astype(int)
    steps = np.linalg.inv(c2w[frames[:-1]]) @ c2w[frames[1:]]
    turns = to_quaternions(steps[:, :3, :3])
    rows = np.c_[steps[:, :3, 3], 2 * turns[:, :3] * np.sign(turns[:, 3:]), np.diff(np.log(K[frames, 0, 0]))]
    return torch.tensor(np.arcsinh(rows / 0.01).ravel() / 2, dtype=torch.float32)


def _words(text: str) -> torch.Tensor:
    """Words, and runs of two and three, so that "pans left" differs from "pans right and trucks left"."""
    words = ["", *re.findall(r"[^\W\u3000-\u9fff]+|[\u3000-\u9fff]", text.lower())]
    runs = [" ".join(words[i : i + length]) for length in (1, 2, 3) for i in range(len(words))]
    return torch.tensor([zlib.crc32(run.encode()) % _BUCKETS for run in runs])
