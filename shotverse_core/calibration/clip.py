"""Footage on disk as raw frames, so that a child process can read any of them and length costs no memory."""

import json
from bisect import bisect_left
from collections.abc import Callable
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np

from ..errors import ShotVerseError
from ..limits import MIN_FOOTAGE_SIDE
from .footage import Footage, refuse_long

Progress = Callable[[str, float], None]  # what is being done, and the share of that which is done
_LEAST_CONTRAST = 2.0  # grey levels


class Clip:
    """Frames are kept as YUV 4:2:0, whose first plane is the grey picture."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.width, self.height, self.count = json.loads((folder / "shape.json").read_text())

    @classmethod
    def write(cls, footage: Footage, folder: Path, progress: Progress) -> "Clip":
        refuse_long(footage.name, footage.expected)
        width, height = (side + side % 2 for side in footage.working_size)
        if min(width, height) < MIN_FOOTAGE_SIDE:
            raise ShotVerseError(f"{footage.name} is under {MIN_FOOTAGE_SIDE} pixels on a side; use a larger copy.")
        count, contrast = 0, 0.0
        with (folder / "frames").open("wb") as file:
            for count, frame in enumerate(footage.frames, 1):
                refuse_long(footage.name, count)
                progress("Reading", count / max(footage.expected, count))
                planes = cv2.cvtColor(cv2.resize(frame, (width, height)), cv2.COLOR_RGB2YUV_I420)
                contrast = max(contrast, float(planes[:height:4, ::4].std()))
                file.write(planes.data)
        if count < 2:
            raise ShotVerseError(f"{footage.name} has one frame, which shows no camera move; use a clip.")
        if contrast < _LEAST_CONTRAST:
            raise ShotVerseError(f"{footage.name} is black or blank throughout; choose a clip with a picture.")
        (folder / "shape.json").write_text(json.dumps([width, height, count]))
        return cls(folder)

    @property
    def middle(self) -> np.ndarray:
        """In OpenCV's pixels, whose centres are whole numbers."""
        return np.array([self.width - 1, self.height - 1], np.float32) / 2

    @property
    def side(self) -> int:
        return max(self.width, self.height)

    def grey(self, frame: int) -> np.ndarray:
        return self._rows(frame, self.height)

    def colour(self, frame: int) -> np.ndarray:
        return cv2.cvtColor(self._rows(frame, self.height * 3 // 2), cv2.COLOR_YUV2RGB_I420)

    def picture_path(self, shot: int) -> Path:
        return self.folder / f"solve-{shot}.npy"

    def add_mask(self, frame: int, moving: np.ndarray) -> None:
        """`moving` is true on what must not be tracked, at any size. Masks of one frame add up."""
        path = self.folder / f"mask-{frame}.npy"
        small = cv2.resize(moving.astype(np.float32), (self.width // 4, self.height // 4), interpolation=cv2.INTER_AREA)
        np.save(path, (small > 0.1) | (path.exists() and np.load(path)))

    def moving(self, frame: int) -> np.ndarray:
        """uint8, with a margin. Between two frames that have masks, it is both of those."""
        after = bisect_left(self._masked, frame)
        near = [frame] if self._masked[after : after + 1] == [frame] else self._masked[max(after - 1, 0) : after + 1]
        if not near:
            return np.zeros((self.height, self.width), np.uint8)
        small = np.any([np.load(self.folder / f"mask-{own}.npy") for own in near], axis=0).astype(np.uint8)
        wider = cv2.dilate(small, np.ones((5, 5), np.uint8))
        return cv2.resize(wider, (self.width, self.height), interpolation=cv2.INTER_NEAREST)

    @cached_property
    def _masked(self) -> list[int]:
        return sorted(int(path.stem.removeprefix("mask-")) for path in self.folder.glob("mask-*.npy"))

    def _rows(self, frame: int, rows: int) -> np.ndarray:
        offset = int(frame) * self.width * self.height * 3 // 2
        return np.fromfile(self.folder / "frames", np.uint8, rows * self.width, offset=offset).reshape(rows, -1)
