"""Which shots of a clip make a scene, and which of their frames."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from shotverse_core import Trajectory
from shotverse_core.trajectory.grid import STRIDE
from shotverse_core.trajectory.value import DEFAULT_FPS

from .scripts import SHOT_RATIO

LEAST_CONFIDENCE = 0.5
_SHORTEST_STEPS = 2  # latent frames of a shot


@dataclass(frozen=True)
class Excerpt:
    shot: int
    frames: tuple[int, ...]  # of the clip, one for each frame of the scene


def scenes_of(cameras: Trajectory, frames: int, counts: Counter[int]) -> list[list[Excerpt]]:
    """No shot is used twice. `counts` is how many scenes of each size there are so far, and is added to."""
    scenes = []
    for world in sorted(set(cameras.worlds)):
        shots = [
            index
            for index, shot in enumerate(cameras.shots)
            if shot.world == world and (shot.confidence or 0) >= LEAST_CONFIDENCE
            if _steps(cameras, index) >= _SHORTEST_STEPS
        ]
        while shots:
            room = [_steps(cameras, index) for index in shots[: max(SHOT_RATIO)]]
            fitting = [
                count
                for count in SHOT_RATIO
                if count <= len(room) and _SHORTEST_STEPS * count <= frames // STRIDE <= sum(room[:count])
            ]
            count = min(fitting, key=lambda own: (counts[own] + 0.5) / SHOT_RATIO[own], default=1)
            if fitting:
                counts[count] += 1
                lengths = STRIDE * _shared(room[:count], frames // STRIDE) + (np.arange(count) == 0)
                scenes.append([_excerpt(cameras, *own) for own in zip(shots, lengths.tolist(), strict=False)])
            shots = shots[count:]
    return scenes


def _steps(cameras: Trajectory, index: int) -> int:
    """The latent frames that a shot can fill, leaving one frame over in case it opens the scene."""
    return int((cameras.shots[index].frames - 1) * DEFAULT_FPS / cameras.fps) // STRIDE


def _shared(room: list[int], total: int) -> np.ndarray:
    """In proportion to each shot's own length."""
    steps = np.full(len(room), _SHORTEST_STEPS)
    while steps.sum() < total:
        steps[np.argmin(steps / room)] += 1
    return steps


def _excerpt(cameras: Trajectory, index: int, length: int) -> Excerpt:
    """The middle of the shot, which is clear of dissolves. Frames are picked and never blended, so poses stay exact."""
    middle = [0, *cameras.cuts][index] + (cameras.shots[index].frames - 1) / 2
    times = middle + (np.arange(length) - (length - 1) / 2) * cameras.fps / DEFAULT_FPS
    return Excerpt(index, tuple(np.floor(times + 0.5).astype(int).tolist()))
