"""DataDoP's layout: NAME_caption.json beside NAME_transforms_cleaning.json, one shot a pair."""

from dataclasses import dataclass
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from shotverse_core import ShotVerseError, Trajectory, load
from shotverse_core.files import read_text

from .dataset import INDEX, TEST_SHARE, Split, split_of

_CAPTION, _POSES = "_caption.json", "_transforms_cleaning.json"


@dataclass(frozen=True)
class DataDoPShot:
    caption_path: Path

    @property
    def id(self) -> str:
        return self.caption_path.name.removesuffix(_CAPTION)

    def trajectory(self) -> Trajectory:
        try:
            captions = TypeAdapter(dict[str, str]).validate_json(read_text(self.caption_path))
            caption = captions.get("Concise Interaction") or captions["Movement"]
        except (ValidationError, KeyError):
            raise ShotVerseError(f"{self.caption_path} holds no DataDoP caption; mend or remove it.") from None
        cameras = load(self.caption_path.with_name(self.id + _POSES))
        return cameras.replace(shots=[shot.replace(caption=caption) for shot in cameras.shots])


def read_datadop(folder: Path, split: Split) -> list[DataDoPShot]:
    """Each subfolder is one video, and so one source. Shots at the top level are all for training."""
    shots = []
    for path in sorted(folder.rglob(f"*{_CAPTION}")):
        source = path.parent.relative_to(folder).as_posix()
        if split == ("train" if source == "." else split_of(source, TEST_SHARE)):
            shots.append(DataDoPShot(path))
    if not shots:
        raise ShotVerseError(f"{folder} has no {INDEX} and no DataDoP shots for the {split} split; check the path.")
    return shots
