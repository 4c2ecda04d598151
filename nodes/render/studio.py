"""What one run of RenderMultiShot works with."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ...shotverse_core.store import digest
from .checkpoint import Checkpoint
from .sampling import Sampling

DEFAULT_CONTROL, DEFAULT_WINDOW = "depth+pose", 81
_STORE_VERSION = 1  # raise it when the same inputs would give other frames


@dataclass(frozen=True)
class Studio:
    """`weights` is the models' lasting identity, where they have one."""

    checkpoint: Checkpoint
    models: list[Any]
    adapters: list[Any]
    clip: Any
    vae: Any
    clip_vision: Any
    weights: str | None
    sampling: Sampling
    negative: str
    seed: int
    one_pass: str
    control: str
    strength: float
    window: int

    @cached_property
    def look(self) -> str:
        """A digest of what every shot depends on, besides its own seed, prompt and guidance."""
        return digest(_STORE_VERSION, self.weights, self.sampling, self.negative, self.one_pass)
