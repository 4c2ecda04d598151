"""models/shotverse, which holds adapters, planners and the planners' language models."""

from pathlib import Path

import folder_paths

from ..shotverse_core import ShotVerseError

FOLDER = "shotverse"
_CONFIG = "config.json"


def register_folder() -> None:
    folder_paths.add_model_folder_path(FOLDER, str(Path(folder_paths.models_dir) / FOLDER))


def backbone_names() -> list[str]:
    paths = map(Path, folder_paths.get_filename_list(FOLDER))
    return [str(path.parent) for path in paths if path.name == _CONFIG and path.parent.name]


def weight_names() -> list[str]:
    backbones = set(backbone_names())
    names = (name for name in folder_paths.get_filename_list(FOLDER) if name.endswith(".safetensors"))
    return [name for name in names if str(Path(name).parent) not in backbones]


def weights_path(name: str) -> Path:
    # ComfyUI checks a combo's value, but not one that arrives by a link.
    if name not in folder_paths.get_filename_list(FOLDER):
        raise ShotVerseError(f"There is no {name!r:.80} in models/{FOLDER}; put it there and refresh.")
    return Path(folder_paths.get_full_path_or_raise(FOLDER, name))


def backbone_path(name: str) -> Path:
    return weights_path(str(Path(name, _CONFIG))).parent


def changed_at(name: str | None) -> object:
    """A trainer may write newer weights under the same name."""
    path = name and folder_paths.get_full_path(FOLDER, name)
    return path and Path(path).stat().st_mtime_ns
