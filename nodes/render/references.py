"""Pictures that keep the cast the same from shot to shot."""

import re
import zipfile
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...shotverse_core import ShotVerseError, Trajectory
from ...shotverse_core.files import replacing
from ...shotverse_core.previz.presence import presence
from ...shotverse_core.script.tokens import normalise
from ...shotverse_core.store import Store, digest
from ...shotverse_core.trajectory.stage import ACTOR_FORMS
from .checkpoint import Checkpoint
from .sampling import to_pixels

_MOST_FOR_VACE = 8


@dataclass(frozen=True)
class Picture:
    name: str
    pixels: np.ndarray


def connected_pictures(sockets: dict[str, Any] | None) -> list[Picture]:
    """Every image on a growing group of sockets, in order. Transparency becomes white."""
    pictures = []
    for socket, batch in sorted((sockets or {}).items(), key=lambda item: int(item[0].rpartition("_")[2])):
        if batch is not None and batch.shape[-1] == 4:
            batch = batch[..., :3] * batch[..., 3:] + 1 - batch[..., 3:]
        for i, pixels in enumerate(() if batch is None else to_pixels(batch), 1):
            pictures.append(Picture(socket if len(batch) == 1 else f"image {i} of {socket}", pixels))
    return pictures


def assign_references(
    pictures: list[Picture], names: str, trajectory: Trajectory, checkpoint: Checkpoint
) -> list[list[Picture]]:
    """Each shot's references: those of the subjects that it shows, and those that name no subject."""
    wanted = (
        [name.strip(" []").casefold() for name in re.split(r"[,;\n]", normalise(names).strip(",; \n"))]
        if names.strip()
        else []
    )
    if len(wanted) > len(pictures):
        raise ShotVerseError(
            f"reference_names has {wanted[-1]!r:.60} but no image for it; connect one or remove the name."
        )
    ids = [subject.id for subject in trajectory.stage.subjects]
    seen = [presence(trajectory, index).max(0) > 0 for index in range(len(trajectory.shots))] if any(wanted) else []
    shots: list[list[Picture]] = [[] for _ in trajectory.shots]
    for picture, name in zip(pictures, wanted + [""] * len(pictures), strict=False):
        if name and name not in ids:
            raise ShotVerseError(
                f"{picture.name} is named {name!r:.60}, who is not on the stage; use one of: {', '.join(ids)}."
            )
        showing = [own for i, own in enumerate(shots) if not name or seen[i][ids.index(name)]]
        if not showing:
            raise ShotVerseError(f"No shot shows {name!r}, so {picture.name} would do nothing; disconnect it.")
        for own in showing:
            own.append(picture)
    most = _MOST_FOR_VACE if checkpoint.route == "VACE" else 1
    for number, own in enumerate(shots, 1):
        if len(own) > most:
            raise ShotVerseError(
                f"{checkpoint.route} takes {most} reference a shot, so shot {number} cannot use {own[most].name}; "
                "join the pictures into one, or give their subjects in reference_names."
            )
    return shots


class CastMemory:
    """With no reference connected, a frame of the first shot that shows the cast serves the others.

    It is stored, so that a retake of that shot does not change every other one.
    """

    def __init__(self, store: Store, look: str, trajectory: Trajectory) -> None:
        self._store, self._trajectory = store, trajectory
        self._ids = [shot.id for shot in trajectory.shots]
        subjects = trajectory.stage.subjects
        self._cast = [i for i, s in enumerate(subjects) if s.form in ACTOR_FORMS] or list(range(len(subjects)))
        self._scene = digest(look, trajectory.caption, trajectory.size)
        self._pixels: np.ndarray | None = None
        self._source, self._frame = "", 0
        if not self._recall():
            self._choose_source()

    def reference_for(self, index: int) -> list[Picture]:
        """Shots up to the source go without, whether or not it has been rendered yet."""
        source = self._ids.index(self._source) if self._source in self._ids else -1
        if self._pixels is None or index <= source:
            return []
        return [Picture(f"the cast of shot {source + 1}" if source >= 0 else "the stored cast", self._pixels)]

    def wanted_frame(self, index: int) -> int | None:
        return self._frame if self._pixels is None and self._ids[index] == self._source else None

    def remember(self, pixels: np.ndarray) -> None:
        self._pixels = pixels
        self._write()

    def _choose_source(self) -> None:
        self._source = self._ids[0]
        for index, shot_id in enumerate(self._ids):
            shown = presence(self._trajectory, index)[:, self._cast]
            if shown.any():
                # The root favours a frame with everyone in it over a close-up of one.
                best = int(np.sqrt(shown).sum(1).argmax())
                self._source, self._frame = (
                    shot_id,
                    round(best / max(len(shown) - 1, 1) * (self._trajectory.shots[index].frames - 1)),
                )
                return

    def _recall(self) -> bool:
        """A stored picture is this scene's when the two share at least half of their shots."""
        for path in sorted(self._store.folder.glob(f"{self._scene}-*.npz"), key=lambda p: -p.stat().st_mtime):
            try:
                with np.load(path, allow_pickle=False) as stored:
                    ids = set(stored["shots"].tolist())
                    if 2 * len(ids & set(self._ids)) >= min(len(ids), len(self._ids)):
                        self._source, self._pixels = str(stored["source"]), stored["pixels"]
            except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile):
                continue
            if self._pixels is not None:
                self._write()  # with today's shots, so that it outlasts gradual rewriting
                return True
        return False

    def _write(self) -> None:
        assert self._pixels is not None
        with (
            replacing(self._store.path(f"{self._scene}-{digest(self._source)}.npz")) as partial,
            partial.open("wb") as file,
        ):
            np.savez(file, pixels=self._pixels, source=self._source, shots=self._ids)
        self._store.trim()
