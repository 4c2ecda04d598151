"""Checking what RenderMultiShot was given, before any sampling, and then rendering it."""

import re
import tempfile
from collections.abc import Callable, Iterator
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
from ..controller.apply import WITH_ADAPTER, prepare
from ..outputs import video_output
from ..sockets import shot_index
from .checkpoint import Checkpoint
from .one_pass import render_one_pass
from .references import CastMemory, Picture, assign_references
from .sampling import stages, to_images, to_pixels
from .shot_by_shot import ShotByShot, frames_of
from .studio import DEFAULT_CONTROL, DEFAULT_WINDOW, Studio

_SHOT_BYTES, _CAST_BYTES = 10 * 2**30, 2**30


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


def at_model_size(trajectory: Trajectory, checkpoint: Checkpoint) -> tuple[Trajectory, list[str]]:
    step = checkpoint.token_pixels
    width, height = (max(round(side / step), 1) * step for side in trajectory.size)
    if (width, height) == trajectory.size:
        return trajectory, []
    note = "The plan's {}x{} became {}x{}: this model needs multiples of {}."
    return conform(trajectory, size=(width, height)), [note.format(*trajectory.size, width, height, step)]


@contextmanager
def _store_folder(lasting: bool) -> Iterator[Path]:
    """Work whose models have no lasting identity is kept only until it is joined."""
    if lasting:
        yield Path(folder_paths.get_system_user_directory("shotverse"))
        return
    Path(folder_paths.get_temp_directory()).mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder_paths.get_temp_directory()) as folder:
        yield Path(folder)


def render_video(
    trajectory: Trajectory, studio: Studio, cast: Cast, announce: Callable[[str], None]
) -> tuple[Any, dict[str, Any], list[str]]:
    """The VIDEO, its preview and the report. `announce` is told, before sampling, what had to change."""
    _refuse_unused(studio, cast)
    trajectory, notes = at_model_size(trajectory, studio.checkpoint)
    with _store_folder(lasting=studio.weights is not None) as folder:
        store = Store(folder / "shots", _SHOT_BYTES)
        if studio.checkpoint.route == "text":
            prepared = prepare(
                trajectory, studio.models, studio.adapters, studio.one_pass, studio.clip, studio.negative
            )
            report = [*prepared.report, *notes, *_steps(prepared.models, studio)]
            announce("\n".join(report))
            files, lines = render_one_pass(prepared, studio, store)
            report += [*lines, f"Prompt: {prepared.prompt}"]
        else:
            notes += _steps(studio.models, studio)
            files, report = _render_shots(trajectory, studio, cast, store)
            report += notes
        return *video_output(frames_of(files), trajectory.fps, quality=12), report


def _steps(models: list[Any], studio: Studio) -> list[str]:
    parts = stages(models, studio.sampling)
    if len(parts) == 1:
        return []
    high, low = (f"{len(sigmas) - 1} at cfg {cfg:g}" for _, sigmas, cfg in parts)
    return [f"Steps: {high} in high noise, then {low} in low noise."]


def _render_shots(trajectory: Trajectory, studio: Studio, cast: Cast, store: Store) -> tuple[list[Path], list[str]]:
    checkpoint = studio.checkpoint
    references = assign_references(cast.references, cast.names, trajectory, checkpoint)
    starts = _start_images(cast.start_images, trajectory, checkpoint.route)
    memory = None
    if checkpoint.takes_reference and not cast.references and cast.take and len(trajectory.shots) > 1:
        memory = CastMemory(
            Store(store.folder.with_name("cast"), _CAST_BYTES), digest(studio.look, studio.seed, cast.take), trajectory
        )
    guidance = "Plücker rays and a start image" if checkpoint.route == "Fun Camera" else f"the {studio.control} pass"
    report = [f"Route: {checkpoint.route}, shot by shot, guided by {guidance}."]
    if checkpoint.route == "Fun Control" and not checkpoint.takes_reference:
        report.append("This checkpoint takes no reference, so only the captions keep the cast alike.")
    if checkpoint.takes_clip_vision and studio.clip_vision is None:
        report.append("This checkpoint was trained with CLIP vision: connect clip_vision_h for its best results.")
    files, lines = ShotByShot(trajectory, studio, store).render(references, starts, memory)
    return files, report + lines


def _refuse_unused(studio: Studio, cast: Cast) -> None:
    route = studio.checkpoint.route
    name = "A text-to-video checkpoint" if route == "text" else f"This {route} checkpoint"
    connected = {
        "clip_vision": studio.clip_vision is not None and not studio.checkpoint.takes_clip_vision,
        **{adapter.name: route != "text" for adapter in studio.adapters if adapter},
        **{picture.name: not studio.checkpoint.takes_reference for picture in cast.references},
        **{picture.name: route != "Fun Camera" for picture in cast.start_images},
    }
    if unused := next((what for what, is_unused in connected.items() if is_unused), None):
        raise ShotVerseError(f"{name} cannot use {unused}; disconnect it, or load a checkpoint that takes it.")
    settings = [
        ("strength", studio.strength, 1, route == "VACE"),
        ("control", studio.control, DEFAULT_CONTROL, route in ("VACE", "Fun Control")),
        ("one_pass", studio.one_pass, WITH_ADAPTER, route == "text"),
        ("window", studio.window, DEFAULT_WINDOW, route != "text"),
        ("reference_names", cast.names.strip(), "", studio.checkpoint.takes_reference),
    ]
    for setting, value, default, applies in settings:
        if value != default and not applies:
            raise ShotVerseError(f"{name} cannot use {setting}; set it back to {default!r}.")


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
