"""Triplets as tensors, encoded once and kept in the dataset's cache."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import torch
from safetensors import safe_open
from safetensors.torch import save_file
from tqdm import tqdm

from shotverse_core import ShotVerseError, Trajectory
from shotverse_core.controller.camera import pose_features
from shotverse_core.controller.captions import captions_with, lens_words
from shotverse_core.controller.layout import latent_edges
from shotverse_core.files import replacing
from shotverse_core.store import digest
from shotverse_core.video import holds_frames, read_frames

from ..data.dataset import Triplet
from ..engine.ranks import Ranks
from .controlled_wan import Shots
from .encoders import Encoders, load_encoders

_CACHE_VERSION = 1


@dataclass(frozen=True)
class Sample:
    """`shots` holds a batch of one."""

    latents: torch.Tensor
    text: torch.Tensor
    shots: Shots


def conditions(trajectory: Trajectory, encoders: Encoders) -> tuple[torch.Tensor, Shots]:
    """The padded text and the shots, as the nodes would give them."""
    text, spans = encoders.prompt(trajectory.caption, captions_with(trajectory, lens_words))
    edges = latent_edges(trajectory.frames, trajectory.cuts)
    return padded(text, encoders.text_tokens), Shots(edges, spans, pose_features(trajectory)[None])


def padded(text: torch.Tensor, tokens: int) -> torch.Tensor:
    return torch.nn.functional.pad(text, (0, 0, 0, tokens - len(text)))


def stacked(shots: Sequence[Shots]) -> Shots:
    return Shots(shots[0].edges, shots[0].spans, torch.cat([own.poses for own in shots]))


class Samples:
    """Building it encodes whatever is new or changed, each rank its share."""

    def __init__(self, triplets: Sequence[Triplet], encoders_name: str, ranks: Ranks) -> None:
        self.paths = [_cache_path(triplet, encoders_name) for triplet in triplets]
        encoders = cache(lambda: load_encoders(encoders_name, ranks.device))
        own = list(zip(triplets, self.paths, strict=True))[ranks.rank :: ranks.count]
        if missing := [(triplet, path) for triplet, path in own if not path.exists()]:
            for triplet, path in tqdm(missing, "Encoding", disable=not ranks.leads, mininterval=1):
                _encode(triplet, path, encoders())
        ranks.wait()
        self.layouts = [_layout(path) for path in self.paths]

    def __len__(self) -> int:
        return len(self.paths)

    def __getitem__(self, index: int) -> Sample:
        edges, spans, tokens, _ = json.loads(self.layouts[index])
        with safe_open(self.paths[index], "pt") as file:
            latents, text, poses = map(file.get_tensor, ("latents", "text", "poses"))
        return Sample(latents, padded(text, tokens), Shots(tuple(edges), tuple(map(tuple, spans)), poses))


def _cache_path(triplet: Triplet, encoders_name: str) -> Path:
    try:
        contents = triplet.trajectory_path.read_bytes(), triplet.video_path.stat().st_size
    except OSError as error:
        raise ShotVerseError(f"{error.filename} is missing, and the Controller needs it; curate again.") from None
    return triplet.folder / "cache" / f"{triplet.id}-{digest(_CACHE_VERSION, encoders_name, *contents)}.safetensors"


def _encode(triplet: Triplet, path: Path, encoders: Encoders) -> None:
    trajectory = triplet.trajectory()
    try:
        if not holds_frames(triplet.video_path, trajectory.frames):
            raise ShotVerseError(f"Its video does not hold {trajectory.frames} frames; delete it and curate again.")
        text, shots = conditions(trajectory, encoders)
    except ShotVerseError as error:
        raise ShotVerseError(f"Triplet {triplet.id}: {error}") from None
    latents = encoders.latents(read_frames(triplet.video_path))
    tensors = {"latents": latents.contiguous(), "text": text[text.any(1)].bfloat16(), "poses": shots.poses}
    with replacing(path) as partial:
        save_file(tensors, partial, {"layout": json.dumps([shots.edges, shots.spans, len(text), latents.shape])})


def _layout(path: Path) -> str:
    with safe_open(path, "pt") as file:
        return file.metadata()["layout"]
