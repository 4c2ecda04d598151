"""Each shot from its own prompt, seed and guidance, stored as it finishes."""

from collections import deque
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

import comfy.model_management
import comfy.sample
import numpy as np

from ...shotverse_core import Trajectory
from ...shotverse_core.controller.plucker import units_a_metre
from ...shotverse_core.controller.windows import split_into_windows
from ...shotverse_core.previz import render
from ...shotverse_core.store import Store, digest
from ...shotverse_core.video import holds_frames, read_video, write_video
from .conditioning import Guide, condition
from .references import CastMemory, Picture
from .sampling import Progress, decode, encode, sample
from .studio import Studio

_VACE_OVERLAP = 9  # frames, enough to carry motion over; the Fun models continue from a single frame
_PROMPTS_AT_ONCE, _MOST_REMEMBERED = 8, 5000
# The names of a shot's files, by all that went into it. It saves drawing every other shot's control pass for a retake.
_remembered: dict[str, list[str]] = {}


class ShotByShot:
    def __init__(self, trajectory: Trajectory, studio: Studio, store: Store) -> None:
        self.trajectory, self.studio, self.store = trajectory, studio, store
        overlap = _VACE_OVERLAP if studio.checkpoint.route == "VACE" else 1
        self.windows = [split_into_windows(shot.frames, studio.window, overlap) for shot in trajectory.shots]
        self.progress = Progress(studio.models[0], studio.sampling.steps * sum(map(len, self.windows)))
        self.prompts = [" ".join(filter(None, (trajectory.caption, shot.caption))) for shot in trajectory.shots]
        self._encoded: dict[str, Any] = {}
        self._stage = digest(trajectory.stage.model_dump_json(), trajectory.size, trajectory.fps)

    def render(
        self, references: list[list[Picture]], starts: list[np.ndarray], memory: CastMemory | None
    ) -> tuple[list[Path], list[str]]:
        """The files that hold the frames, in order, and a line of report a shot."""
        files, lines = [], []
        for index, shot in enumerate(self.trajectory.shots):
            used = memory.reference_for(index) if memory else references[index]
            own, sampled = self._shot(index, used, starts[index][None] if starts else None)
            if memory and (frame := memory.wanted_frame(index)) is not None:
                memory.remember(next(islice(frames_of(own), frame, None)))
            files += own
            notes = [f"take {shot.take}", f"{shot.frames} frames", "sampled" if sampled else "reused"]
            notes += [f"{len(own)} windows"] * (len(own) > 1) + [f"with {picture.name}" for picture in used]
            lines.append(f"Shot {index + 1}: {', '.join(notes)}.")
        return files, lines

    def _shot(self, index: int, references: list[Picture], opening: np.ndarray | None) -> tuple[list[Path], bool]:
        t, studio, windows = self.trajectory, self.studio, self.windows[index]
        marks = [t.marks(subject.id, index) for subject in t.stage.subjects]
        settings = studio.look, studio.checkpoint.route, studio.seed, studio.control, studio.strength, windows
        pictures = opening, *(picture.pixels for picture in references)
        key = digest(settings, self.prompts[index], self._stage, marks, t.shots[index].model_dump_json(), *pictures)
        files, sampled = [self.store.path(name) for name in _remembered.pop(key, ())], False
        if files and all(holds_frames(path, window.fresh) for path, window in zip(files, windows, strict=True)):
            self.progress.skip(studio.sampling.steps * len(files))
        else:
            files, sampled = self._windows(index, references, opening)
        _remembered[key] = [path.name for path in files]
        if len(_remembered) > _MOST_REMEMBERED:
            del _remembered[next(iter(_remembered))]
        return files, sampled

    def _windows(self, index: int, references: list[Picture], opening: np.ndarray | None) -> tuple[list[Path], bool]:
        studio, shot, windows = self.studio, self.trajectory.shots[index], self.windows[index]
        files: list[Path] = []
        sampled = False
        for number, (window, control) in enumerate(zip(windows, self._controls(index), strict=True)):
            if window.overlap:
                opening = np.stack(deque(frames_of(files[-2:]), maxlen=window.overlap))
            cameras = None
            if control is None:
                c2w, K = self.trajectory.cameras(index)
                cameras = window.of(c2w), window.of(K), units_a_metre(shot, c2w)
            pictures = tuple(picture.pixels for picture in references)
            guide = Guide(window.length, self.trajectory.size, control, cameras, opening, pictures, studio.strength)
            seed = shot.seed(studio.seed) + 2 * number
            # The key holds the control pictures themselves, so a change that no frame shows costs nothing.
            path = self.store.path(
                f"{digest(studio.look, self.prompts[index], seed, window.fresh, *guide.parts())}.mp4"
            )
            if holds_frames(path, window.fresh):
                self.progress.skip(studio.sampling.steps)
            else:
                frames = self._sample(index, guide, seed)[window.overlap :][: window.fresh]
                write_video(path, frames, self.trajectory.fps, lossless=True)
                self.store.trim()
                sampled = True
            files.append(path)
        return files, sampled

    def _controls(self, index: int) -> Iterator[np.ndarray | None]:
        """Each window's control pictures, drawn once and held a window at a time."""
        windows = self.windows[index]
        if self.studio.checkpoint.route == "Fun Camera":
            yield from [None] * len(windows)
            return
        pictures = render(self.trajectory, self.studio.control, index)
        frames: list[np.ndarray] = []
        for window in windows:
            frames = frames[len(frames) - window.overlap :]
            for picture in islice(pictures, window.fresh):
                comfy.model_management.throw_exception_if_processing_interrupted()
                frames.append(picture.pixels)
            yield np.stack(frames + frames[-1:] * (window.length - len(frames)))

    def _sample(self, index: int, guide: Guide, seed: int) -> np.ndarray:
        studio = self.studio
        if self.prompts[index] not in self._encoded:
            # Several at a time, or the text encoder and the video model would swap places for every shot.
            texts = dict.fromkeys((studio.negative, *self.prompts[index : index + _PROMPTS_AT_ONCE]))
            self._encoded = {text: self._encoded.get(text) or encode(studio.clip, text) for text in texts}
        positive, negative = self._encoded[self.prompts[index]], self._encoded[studio.negative]
        job = condition(studio.checkpoint, guide, positive, negative, studio.vae, studio.clip_vision)
        noise = comfy.sample.prepare_noise(job.latent, seed)
        return decode(studio.vae, sample(studio.models, job, noise, seed, studio.sampling, self.progress))


def frames_of(files: list[Path]) -> Iterator[np.ndarray]:
    return chain.from_iterable(map(read_video, files))
