"""The dataset format: an index, and a trajectory file and a video for each triplet. docs/datasets.md describes it."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, ValidationError

from shotverse_core import ShotVerseError, Trajectory
from shotverse_core.files import read_text, replacing
from shotverse_core.formats import native
from shotverse_core.limits import MAX_FRAMES, MAX_SIDE
from shotverse_core.trajectory.grid import STRIDE
from shotverse_core.trajectory.record import Record, first_fault
from shotverse_core.trajectory.shot import stable_seed

INDEX = "dataset.json"
SCENE_FRAMES, TEST_SHARE = 249, 0.09  # the paper's, which keeps 100 of 1,100 scenes back
Split = Literal["train", "test"]


class Entry(Record):
    id: Annotated[str, Field(pattern=r"^\w[\w-]{0,99}$")]
    source: str
    split: Split


class Index(Record):
    format: Literal["shotverse-dataset"] = "shotverse-dataset"
    version: Literal[1] = 1
    triplets: tuple[Entry, ...]
    skipped: dict[str, str] = Field(default_factory=dict)  # why each clip gave nothing


@dataclass(frozen=True)
class Triplet:
    """The captions are in the trajectory. A triplet that is only for the Planner has no video."""

    folder: Path
    id: str

    @property
    def trajectory_path(self) -> Path:
        return self.folder / "trajectories" / f"{self.id}.json"

    @property
    def video_path(self) -> Path:
        return self.folder / "videos" / f"{self.id}.mp4"

    def trajectory(self) -> Trajectory:
        return native.load(self.trajectory_path)


def check_shape(frames: int, size: tuple[int, int]) -> None:
    if (
        frames % STRIDE != 1
        or not 17 <= frames <= MAX_FRAMES
        or any(side % 16 or not 0 < side <= MAX_SIDE for side in size)
    ):
        raise ShotVerseError(
            "Wan takes 4n+1 frames, 17 or more, with sides that divide by 16; change --frames or --size."
        )


def split_of(source: str, test_share: float) -> Split:
    """From the source's name alone, so that adding clips moves none across."""
    return "test" if stable_seed(source) % 10_000 < 10_000 * test_share else "train"


def write_index(folder: Path, entries: Iterable[Entry], skipped: dict[str, str] | None = None) -> Index:
    index = Index(triplets=tuple(entries), skipped=skipped or {})
    with replacing(folder / INDEX) as partial:
        partial.write_text(index.model_dump_json(indent=1), encoding="utf-8")
    return index


def read_triplets(folder: Path, split: Split) -> list[Triplet]:
    try:
        index = Index.model_validate_json(read_text(folder / INDEX))
    except ValidationError as error:
        raise ShotVerseError(
            f"{folder / INDEX} is damaged or of a later release {first_fault(error)}; curate again or update ShotVerse."
        ) from None
    triplets = [Triplet(folder, entry.id) for entry in index.triplets if entry.split == split]
    if not triplets:
        raise ShotVerseError(f"{folder} has no {split} triplets; add sources or change --test-share.")
    return triplets
