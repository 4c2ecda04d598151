"""Tracks B and C: how videos follow their cameras, and how good they are."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from shotverse_core import ShotVerseError, Trajectory
from shotverse_core.calibration.footage import from_file
from shotverse_core.evaluation import Check, check_render
from shotverse_core.evaluation.alignment import alignment_score
from shotverse_core.evaluation.cuts import cut_accuracy
from shotverse_core.evaluation.frechet import frechet_distance
from shotverse_core.evaluation.models import Aesthetics, PictureFeatures, TextAndPictures, VideoFeatures
from shotverse_core.evaluation.watcher import QUESTIONS, Watcher, ratings
from shotverse_core.trajectory.grid import STRIDE
from shotverse_core.video import read_frames

from .figures import Figure, mean_figure

_SOLVER = "ShotVerse's calibration"
_RATED_FRAMES = 16


@dataclass(frozen=True)
class Models:
    dino: str | None = "facebook/dinov2-small"
    clip: str | None = None
    aesthetic: Path | None = None
    fvd: str | None = None
    rater: str | None = None


@dataclass(frozen=True)
class Video:
    path: Path
    plan: Trajectory

    def frames(self) -> np.ndarray:
        return read_frames(self.path)

    @cached_property
    def check(self) -> Check | None:
        try:
            return check_render(self.plan, from_file(self.path))
        except ShotVerseError:  # blank, or too small to track: counted among those not measured
            return None


def track_b(videos: Sequence[Video], models: Models) -> list[Figure]:
    shots = [
        video.check.shots[index].comparison if video.check else None
        for video in tqdm(videos, "Recovering cameras")
        for index in range(len(video.plan.shots))
    ]

    def alignment(name: str) -> list[Figure]:
        features = PictureFeatures(name)
        scores = (alignment_score(video.plan, video.frames(), features) for video in videos)
        return [mean_figure("B", "coordinate alignment", scores, name)]

    return [
        mean_figure(
            "B", "translation error, share of travel", (own and own.translation_error for own in shots), _SOLVER
        ),
        mean_figure("B", "rotation error, degrees", (own and own.rotation_error for own in shots), _SOLVER),
        *_if_loaded("B", ["coordinate alignment"], "dino", models.dino, alignment),
    ]


def track_c(videos: Sequence[Video], real: Sequence[Path], models: Models) -> list[Figure]:
    checked = [(video.plan.cuts, video.check.recovered.cuts) for video in videos if video.check]
    cuts = cut_accuracy([own[0] for own in checked], [own[1] for own in checked], STRIDE) if checked else None

    def consistency(name: str) -> list[Figure]:
        clip = TextAndPictures(name)
        whole = [clip.consistency(v.frames(), v.plan.caption) if v.plan.caption else None for v in videos]
        each = [clip.consistency(*shot) for video in videos for shot in _shots(video)]
        return [mean_figure("C", "global consistency", whole, name), mean_figure("C", "shot consistency", each, name)]

    def aesthetics(head: Path) -> list[Figure]:
        if not models.clip:
            raise ShotVerseError("it needs --clip too")
        score = Aesthetics(head, TextAndPictures(models.clip))
        return [
            mean_figure("C", "aesthetic score", (score(v.frames()) for v in videos), f"{head.name} on {models.clip}")
        ]

    def fvd(name: str) -> list[Figure]:
        if len(videos) < 2 or not real:
            raise ShotVerseError("it needs two test triplets or more, with their videos")
        features = VideoFeatures(name)
        sets = [
            np.stack([features(read_frames(path)) for path in paths])
            for paths in (real, [video.path for video in videos])
        ]
        return [Figure("C", "FVD", frechet_distance(*sets), name, f"{len(videos)} videos")]

    def rating(name: str) -> list[Figure]:
        described = ((v.frames(), " ".join([v.plan.caption, *(s.caption for s in v.plan.shots)])) for v in videos)
        marks = ratings(partial(Watcher(name).ask, count=_RATED_FRAMES), described)
        return [Figure("C", own, mark, name, "" if mark else "it gave no number") for own, mark in marks.items()]

    return [
        Figure("C", "cut accuracy", cuts, _SOLVER, f"{len(checked)} of {len(videos)}"),
        *_if_loaded("C", ["global consistency", "shot consistency"], "clip", models.clip, consistency),
        *_if_loaded("C", ["aesthetic score"], "aesthetic", models.aesthetic, aesthetics),
        *_if_loaded("C", ["FVD"], "fvd", models.fvd, fvd),
        *_if_loaded("C", list(QUESTIONS), "rater", models.rater, rating),
    ]


def _shots(video: Video) -> Iterator[tuple[np.ndarray, str]]:
    parts = zip(np.split(video.frames(), video.plan.cuts), video.plan.shots, strict=True)
    return ((frames, shot.caption) for frames, shot in parts if len(frames))


def _if_loaded(
    track: str, metrics: list[str], option: str, model: Any, measure: Callable[[Any], list[Figure]]
) -> list[Figure]:
    reason = f"name a model with --{option}"
    if model:
        try:
            return measure(model)
        except ShotVerseError as error:
            reason = str(error)
    return [Figure(track, metric, None, str(model or ""), reason) for metric in metrics]
