"""One clip, calibrated once. The result is kept, so that curating again skips it."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from shotverse_core import ShotVerseError, Trajectory
from shotverse_core.calibration import calibrate_footage, optional_models
from shotverse_core.calibration.footage import from_file
from shotverse_core.files import replacing
from shotverse_core.trajectory.record import Record

from .cropping import Box, clean_box


class Survey(Record):
    cameras: Trajectory
    box: Box


@dataclass(frozen=True)
class SurveyedClip:
    path: Path
    key: str  # of its bytes, so that a copy or a new name changes nothing
    survey: Survey


def survey_clip(dataset: Path, sam2: bool, path: Path) -> SurveyedClip | str:
    """Or why there is none."""
    try:
        key = _content_key(path)
        kept = dataset / "clips" / f"{key}{'-sam2' * sam2}.json"
        if kept.exists():
            return SurveyedClip(path, key, Survey.model_validate_json(kept.read_bytes()))
        boxes: list[Box] = []
        maskers = [lambda clip, _: boxes.append(clean_box(clip)), *optional_models(sam2, None)[0]]
        cameras = calibrate_footage(from_file(path), maskers=maskers).trajectory
    except (ShotVerseError, OSError) as error:
        return str(error)
    survey = Survey(cameras=cameras.replace(stage=cameras.stage.replace(clouds=())), box=boxes[0])
    with replacing(kept) as partial:
        partial.write_text(survey.model_dump_json(), encoding="utf-8")
    return SurveyedClip(path, key, survey)


def _content_key(path: Path) -> str:
    hasher = hashlib.sha256()
    with path.open("rb") as file:
        while block := file.read(2**20):
            hasher.update(block)
    return hasher.hexdigest()[:16]
