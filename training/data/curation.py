"""A folder of footage to triplets."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import cv2
import numpy as np
from tqdm import tqdm

from shotverse_core import ShotVerseError, Trajectory
from shotverse_core.calibration.footage import from_file
from shotverse_core.evaluation.watcher import Watcher
from shotverse_core.formats import native
from shotverse_core.store import digest
from shotverse_core.trajectory import DensePath, Shot
from shotverse_core.trajectory.value import DEFAULT_FPS
from shotverse_core.video import read_frames, write_video

from .captions import captioned, seen_captions, written_captions
from .clips import SurveyedClip, survey_clip
from .cropping import filling
from .dataset import Entry, Index, Triplet, check_shape, split_of, write_index
from .scenes import LEAST_CONFIDENCE, Excerpt, scenes_of
from .workers import in_parallel

VIDEO_SUFFIXES = {".mp4", ".m4v", ".mov", ".mkv", ".webm", ".avi", ".mxf", ".mts", ".m2ts", ".mpg", ".wmv", ".flv"}


@dataclass(frozen=True)
class Curation:
    frames: int
    size: tuple[int, int]
    test_share: float
    captioner: str | None = None
    sam2: bool = False


@dataclass(frozen=True)
class Scene:
    clip: SurveyedClip
    excerpts: list[Excerpt]
    triplet: Triplet


def curate(footage: Path, dataset: Path, settings: Curation, workers: int) -> Index:
    check_shape(settings.frames, settings.size)
    paths = [path for path in sorted(footage.rglob("*")) if path.suffix.lower() in VIDEO_SUFFIXES]
    paths = [path for path in paths if dataset.resolve() not in path.resolve().parents]
    if not paths:
        raise ShotVerseError(f"{footage} holds no videos; name a folder of clips.")
    watcher = Watcher(settings.captioner) if settings.captioner else None
    surveys = in_parallel(partial(survey_clip, dataset, settings.sam2), paths, workers, "Calibrating")
    scenes, skipped, counts, seen = list[Scene](), {}, Counter[int](), dict[str, Path]()
    for path, clip in zip(paths, surveys, strict=True):
        try:
            if isinstance(clip, str):
                raise ShotVerseError(clip)
            if seen.setdefault(clip.key, path) != path:
                raise ShotVerseError(f"It is a copy of {seen[clip.key].name}.")
            scenes += _scenes(clip, dataset, settings, counts)
        except ShotVerseError as error:
            skipped[path.relative_to(footage).as_posix()] = str(error)
    in_parallel(partial(_write_video, settings.size), scenes, workers, "Cutting")
    entries = []
    for scene in tqdm(scenes, "Captioning", mininterval=1):
        _write_trajectory(scene, settings.size, watcher)
        source = scene.clip.path.relative_to(footage).parts[0]
        entries.append(Entry(id=scene.triplet.id, source=source, split=split_of(source, settings.test_share)))
    return write_index(dataset, entries, skipped)


def _scenes(clip: SurveyedClip, dataset: Path, settings: Curation, counts: Counter[int]) -> list[Scene]:
    cameras = clip.survey.cameras
    written = written_captions(clip.path, len(cameras.shots))
    scenes = scenes_of(cameras, settings.frames, counts)
    if not scenes:
        sure = sum((shot.confidence or 0) >= LEAST_CONFIDENCE for shot in cameras.shots)
        raise ShotVerseError(
            f"It has {cameras.summary}; {sure} solved with confidence. No 2 to 4 of those in one world fill "
            f"{settings.frames} frames."
        )
    parts = settings.size, written or settings.captioner, settings.sam2
    return [Scene(clip, own, Triplet(dataset, f"{clip.key[:8]}-{digest(own, *parts)[:8]}")) for own in scenes]


def _write_video(size: tuple[int, int], scene: Scene) -> None:
    def frames() -> Iterator[np.ndarray]:
        uses = Counter(frame for excerpt in scene.excerpts for frame in excerpt.frames)
        for number, pixels in zip(range(max(uses) + 1), footage.frames, strict=False):
            if uses[number]:
                part = pixels[y : y + height, x : x + width]
                yield from [cv2.resize(part, size, interpolation=cv2.INTER_AREA)] * uses[number]

    if not scene.triplet.video_path.exists():
        footage = from_file(scene.clip.path, most_pixels=9 * size[0] * size[1])
        x, y, width, height = filling(scene.clip.survey.box, footage.working_size, size)
        write_video(scene.triplet.video_path, frames(), DEFAULT_FPS, quality=12)


def _write_trajectory(scene: Scene, size: tuple[int, int], watcher: Watcher | None) -> None:
    if scene.triplet.trajectory_path.exists():
        return
    whole, shots = scene.clip.survey.cameras, []
    x, y, width, height = filling(scene.clip.survey.box, whole.size, size)
    K = np.diag([size[0] / width, size[1] / height, 1]) @ [[1, 0, -x], [0, 1, -y], [0, 0, 1]] @ whole.K
    for excerpt in scene.excerpts:
        source, frames = whole.shots[excerpt.shot], list(excerpt.frames)
        dense = DensePath.of(whole.c2w[frames], K[frames])
        shots.append(Shot(id=source.id, frames=len(frames), dense=dense, confidence=source.confidence))
    cameras = Trajectory(size=size, shots=tuple(shots))
    if written := written_captions(scene.clip.path, len(whole.shots)):
        caption, contents = written[0], [written[1][excerpt.shot] for excerpt in scene.excerpts]
    elif watcher:
        caption, contents = seen_captions(watcher, read_frames(scene.triplet.video_path), cameras.cuts)
    else:
        caption, contents = "", [""] * len(shots)
    native.save(captioned(cameras, caption, contents), scene.triplet.trajectory_path)
