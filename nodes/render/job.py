"""Checking what RenderMultiShot was given, before any sampling, and then rendering it."""

import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import comfy.utils
import folder_paths
import numpy as np

from ...shotverse_core import ShotVerseError, Trajectory, conform
from ...shotverse_core.script.tokens import normalise
from ...shotverse_core.store import Store, digest
from ..sockets import shot_index
from .references import CastMemory, Picture, assign_references
from .sampling import to_images, to_pixels
from .shot_by_shot import ShotByShot, Studio

DEFAULT_CONTROL = "depth+pose"
_SHOT_BYTES, _CAST_BYTES = 10 * 2**30, 2**30
_PATCH = 2  # latent pixels to a token


@dataclass(frozen=True)
class Cast:
    """The pictures that the artist connected, and what the node's widgets say of them."""

    references: list[Picture]
    names: str
    start_images: list[Picture]
    take: int


def with_retakes(trajectory: Trajectory, retakes: str) -> Trajectory:
    """Each mention of a shot's number is one more take of it."""
    shots = list(trajectory.shots)
    for word in re.findall(r"[^\s,;]+", normalise(retakes)):
        if not re.fullmatch(r"[0-9]{1,6}", word):
            raise ShotVerseError(f'retakes has {word!r:.30}; list shot numbers, such as "2, 2, 4".')
        index = shot_index(trajectory, int(word))
        shots[index] = shots[index].replace(take=shots[index].take + 1)
    return trajectory.replace(shots=shots)


def at_model_size(trajectory: Trajectory, vae: Any) -> tuple[Trajectory, list[str]]:
    step = _PATCH * vae.spacial_compression_encode()
    width, height = (max(round(side / step), 1) * step for side in trajectory.size)
    if (width, height) == trajectory.size:
        return trajectory, []
    note = "The plan's {}x{} became {}x{}: this model needs multiples of {}."
    return conform(trajectory, size=(width, height)), [note.format(*trajectory.size, width, height, step)]


@contextmanager
def store_folder(lasting: bool) -> Iterator[Path]:
    """Work whose models have no lasting identity is kept only until it is joined."""
    if lasting:
        yield Path(folder_paths.get_system_user_directory("shotverse"))
        return
    Path(folder_paths.get_temp_directory()).mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder_paths.get_temp_directory()) as folder:
        yield Path(folder)


def shot_store(folder: Path) -> Store:
    return Store(folder / "shots", _SHOT_BYTES)


def render_shots(trajectory: Trajectory, studio: Studio, cast: Cast, folder: Path) -> tuple[list[Path], list[str]]:
    """The files that hold the video's frames, and the report."""
    checkpoint = studio.checkpoint
    _refuse_unused(studio, cast)
    references = assign_references(cast.references, cast.names, trajectory, checkpoint)
    starts = _start_images(cast.start_images, trajectory, checkpoint.route)
    memory = None
    if checkpoint.takes_reference and not cast.references and cast.take and len(trajectory.shots) > 1:
        memory = CastMemory(
            Store(folder / "cast", _CAST_BYTES), digest(studio.look, studio.seed, cast.take), trajectory
        )
    guidance = "Plücker rays and a start image" if checkpoint.route == "Fun Camera" else f"the {studio.control} pass"
    report = [f"Route: {checkpoint.route}, shot by shot, guided by {guidance}."]
    if checkpoint.route == "Fun Control" and not checkpoint.takes_reference:
        report.append("This checkpoint takes no reference, so only the captions keep the cast alike.")
    if checkpoint.takes_clip_vision and studio.clip_vision is None:
        report.append("This checkpoint was trained with CLIP vision: connect clip_vision_h for its best results.")
    files, lines = ShotByShot(trajectory, studio, shot_store(folder)).render(references, starts, memory)
    return files, report + lines


def _refuse_unused(studio: Studio, cast: Cast) -> None:
    route = studio.checkpoint.route
    if studio.clip_vision is not None and not studio.checkpoint.takes_clip_vision:
        raise ShotVerseError(f"This {route} checkpoint does not use clip_vision; disconnect it.")
    if studio.strength != 1 and route != "VACE":
        raise ShotVerseError(f"Only VACE has a control strength, and this is {route}; set strength back to 1.")
    if studio.control != DEFAULT_CONTROL and route == "Fun Camera":
        raise ShotVerseError(f"Fun Camera takes no control pass; set control back to {DEFAULT_CONTROL}.")
    if cast.start_images and route != "Fun Camera":
        raise ShotVerseError(
            f"{route} starts each shot from the stage, not from {cast.start_images[0].name}; "
            "connect it as a reference instead."
        )


def _start_images(pictures: list[Picture], trajectory: Trajectory, route: str) -> list[np.ndarray]:
    count = len(trajectory.shots)
    if route == "Fun Camera" and len(pictures) < count:
        raise ShotVerseError(
            f"Fun Camera needs a start image for each shot and shot {len(pictures) + 1} has none; "
            f"connect {count} to start_images, in order."
        )
    if len(pictures) > count:
        raise ShotVerseError(f"There is no shot {count + 1} for {pictures[count].name} to start; disconnect it.")
    images = (to_images(picture.pixels[None]).movedim(-1, 1) for picture in pictures)
    return [
        to_pixels(comfy.utils.common_upscale(i, *trajectory.size, "lanczos", "center").movedim(1, -1))[0]
        for i in images
    ]
