"""Videos and tensors on their way out of a node."""

import uuid
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import folder_paths
import numpy as np
import psutil
from comfy_api.latest import InputImpl, io, ui

from ..shotverse_core.video import write_video

_MEMORY_SHARE = 0.5  # of what is free; the nodes downstream make copies


def video_output(frames: Iterable[np.ndarray], fps: float, quality: int) -> tuple[Any, dict[str, Any]]:
    """A file-backed VIDEO, and the preview that plays it on the node."""
    name = f"shotverse_{uuid.uuid4().hex}.mp4"
    path = Path(folder_paths.get_temp_directory()) / name
    write_video(path, frames, fps, quality=quality)
    preview = ui.PreviewVideo([ui.SavedResult(name, "", io.FolderType.temp)])
    return InputImpl.VideoFromFile(str(path)), preview.as_dict()


def memory_shortfall(what: str, needed_bytes: int, remedy: str) -> str | None:
    """A sentence for the artist when `what` would not fit."""
    free = psutil.virtual_memory().available
    if needed_bytes <= _MEMORY_SHARE * free:
        return None
    return f"{what} would take {needed_bytes / 1e9:.1f} GB, with {free / 1e9:.1f} GB of memory free; {remedy}."
