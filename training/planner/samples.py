"""Captions with the tokens of their cameras, from our datasets and from DataDoP's."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tqdm import tqdm

from shotverse_core import Trajectory
from shotverse_core.planner.brief import Brief
from shotverse_core.planner.learned.tokenizer import Path as CameraPath
from shotverse_core.planner.learned.tokenizer import encode
from shotverse_core.trajectory.geometry import GATE_MM, poses, unturning

from ..data.datadop import DataDoPShot, read_datadop
from ..data.dataset import INDEX, Split, Triplet, read_triplets
from ..engine.ranks import Ranks


@dataclass(frozen=True)
class Sample:
    brief: Brief
    shots: list[list[int]]


def read_sources(folder: Path, split: Split) -> Sequence[Triplet | DataDoPShot]:
    return read_triplets(folder, split) if (folder / INDEX).exists() else read_datadop(folder, split)


def read_samples(folders: Sequence[Path], ranks: Ranks) -> list[Sample]:
    """Each rank tokenises its share, and all get the whole."""
    sources = [source for folder in folders for source in read_sources(folder, "train")]
    own = tqdm(sources[ranks.rank :: ranks.count], "Tokenising", disable=not ranks.leads, mininterval=1)
    shares = ranks.gathered([sample_of(source.trajectory()) for source in own])
    return [shares[i % ranks.count][i // ranks.count] for i in range(len(sources))]


def sample_of(trajectory: Trajectory) -> Sample:
    """The first camera is put over the origin, facing +Z: no caption could tell where else it stood."""
    first = trajectory.c2w[0]
    turn, origin, shots = unturning(first), first[:3, 3] * [1, 0, 1], []
    for c2w, K in map(trajectory.cameras, range(len(trajectory.shots))):
        placed = poses(turn @ c2w[:, :3, :3], (c2w[:, :3, 3] - origin) @ turn.T)
        shots.append(encode(CameraPath(placed, K[:, 0, 0] * GATE_MM / trajectory.size[0])))
    return Sample(Brief.of(trajectory), shots)
