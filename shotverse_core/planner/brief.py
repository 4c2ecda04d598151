"""What a learned planner is asked for."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from ..trajectory import Trajectory


@dataclass(frozen=True)
class Brief:
    scene: str
    captions: tuple[str, ...]
    lengths: tuple[int, ...]
    fps: float
    size: tuple[int, int]

    @classmethod
    def of(cls, trajectory: Trajectory) -> "Brief":
        captions, lengths = zip(*((shot.caption, shot.frames) for shot in trajectory.shots), strict=True)
        return cls(trajectory.caption, captions, lengths, trajectory.fps, trajectory.size)


class Planner(Protocol):
    @property
    def name(self) -> str: ...

    def takes(self, brief: Brief, seeds: Sequence[int]) -> list[Trajectory]: ...
