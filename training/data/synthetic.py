"""Triplets from the built-in planner and previz."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

import cv2

from shotverse_core import Trajectory, conform, plan
from shotverse_core.formats import native
from shotverse_core.previz import render
from shotverse_core.store import digest
from shotverse_core.video import write_video

from .dataset import SCENE_FRAMES, Entry, Index, Triplet, check_shape, split_of, write_index
from .scripts import random_script
from .workers import in_parallel

_SMOOTH_WIDTH = 192  # a smaller picture is drawn larger and shrunk, since previz has no anti-aliasing


@dataclass(frozen=True)
class Synthesis:
    frames: int | None  # None keeps the lengths that each script states
    size: tuple[int, int]
    video: bool
    seed: int = 0


def synthesise(folder: Path, count: int, settings: Synthesis, test_share: float, workers: int) -> Index:
    check_shape(settings.frames or SCENE_FRAMES, settings.size)
    ids = [f"{digest(settings)[:8]}-{number:06}" for number in range(count)]
    in_parallel(partial(_make, folder, settings), ids, workers, "Planning")
    return write_index(folder, (Entry(id=own, source=own, split=split_of(own, test_share)) for own in ids))


def write_triplet(triplet: Triplet, trajectory: Trajectory, video: bool) -> None:
    """The trajectory goes last, and so marks the triplet as whole."""
    if triplet.trajectory_path.exists():
        return
    if video:
        (width, height), scale = trajectory.size, max(_SMOOTH_WIDTH // trajectory.size[0], 1)
        pictures = render(conform(trajectory, size=(scale * width, scale * height)))
        frames = (cv2.resize(picture.pixels, trajectory.size, interpolation=cv2.INTER_AREA) for picture in pictures)
        write_video(triplet.video_path, frames, trajectory.fps, lossless=True)
    native.save(trajectory.replace(stage=trajectory.stage.replace(props=())), triplet.trajectory_path)


def _make(folder: Path, settings: Synthesis, name: str) -> None:
    triplet, number = Triplet(folder, name), int(name.split("-")[1])
    if not triplet.trajectory_path.exists():
        script = random_script(settings.seed, number)
        write_triplet(triplet, plan(script, frames=settings.frames, size=settings.size, seed=number), settings.video)
