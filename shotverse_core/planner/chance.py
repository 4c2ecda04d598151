"""Seeded choices that do not depend on what was chosen before."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

from ..trajectory.shot import stable_seed

Option = TypeVar("Option")


@dataclass(frozen=True)
class Chance:
    """Each question has its own answer, so stating one thing in a script changes no other choice."""

    seed: int
    shot_id: str

    def between(self, question: str, low: float, high: float) -> float:
        return low + (high - low) * stable_seed(self.seed, self.shot_id, question) / 2**63

    def pick(self, question: str, options: Sequence[Option]) -> Option:
        return options[stable_seed(self.seed, self.shot_id, question) % len(options)]
