"""4D RoPE. Wan's time channels turn by frame * a + shot * b; its height and width channels stay as they are."""

from typing import Literal

import torch
from pydantic import model_validator

from ..trajectory.record import Record
from .layout import Edges, shot_of_each_frame

THETA = 10_000.0


class Rope(Record):
    """Radians a latent frame (a) and a shot (b), for each pair of time channels."""

    layout: Literal["additive", "algorithm_1"]
    frame: tuple[float, ...]
    shot: tuple[float, ...]

    @model_validator(mode="after")
    def _is_paired(self) -> "Rope":
        if len(self.frame) != len(self.shot):
            raise ValueError("frame and shot need the same number of frequencies")
        return self

    @classmethod
    def additive(cls, head_dim: int = 128, gain: float = 0.0) -> "Rope":
        """A cut counts as `gain` frames more. At 0 a pretrained model is unchanged, so training starts there."""
        wan = _frequencies(time_pairs(head_dim))
        return cls(layout="additive", frame=wan, shot=tuple(gain * frequency for frequency in wan))

    @classmethod
    def algorithm_1(cls, head_dim: int = 128) -> "Rope":
        """The paper's: the first half of the time channels is the shot's, the second the frame's."""
        bank = _frequencies(time_pairs(head_dim) // 2)
        still = (0.0,) * len(bank)
        return cls(layout="algorithm_1", frame=still + bank, shot=bank + still)

    def angles(self, edges: Edges) -> torch.Tensor:
        a, b = (torch.tensor(values, dtype=torch.float64) for values in (self.frame, self.shot))
        return time_angles(a, b, edges)


def time_angles(a: torch.Tensor, b: torch.Tensor, edges: Edges) -> torch.Tensor:
    """(latent frames, time pairs). Time runs on across cuts. `a` and `b` may be learnt."""
    shots = a.new_tensor(shot_of_each_frame(edges))
    return torch.outer(torch.arange(len(shots)).to(a), a) + torch.outer(shots, b)


def time_pairs(head_dim: int) -> int:
    return head_dim // 2 - 2 * (head_dim // 6)


def _frequencies(pairs: int) -> tuple[float, ...]:
    return tuple(THETA ** (-pair / pairs) for pair in range(pairs))
