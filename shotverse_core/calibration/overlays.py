"""Bars, subtitles and logos: edges that stay put while the picture behind them changes."""

from functools import lru_cache

import cv2
import numpy as np

from .clip import Clip

_GAPS = (3, -3, 10, -10)  # frames: near ones find a subtitle, and ones from all over the clip find a logo
_FAR_FRAMES = 4
_STRONG = 90  # Sobel response at half size: a step of about 25 grey levels
_CELL = 16
_BLACK = 26


class Overlays:
    def __init__(self, clip: Clip) -> None:
        self.clip = clip
        self._edges = lru_cache(maxsize=24)(self._edges_of)
        self._far = np.linspace(0, clip.count - 1, _FAR_FRAMES).astype(int).tolist()

    def usable(self, frame: int) -> np.ndarray:
        """uint8: 1 where the frame shows the still scene itself."""
        return (1 - (self.lettering(frame) | self.clip.moving(frame))) & _inside_bars(self.clip.grey(frame))

    def lettering(self, frame: int) -> np.ndarray:
        """uint8: 1 on and around subtitles and logos."""
        clip = self.clip
        others = {min(max(frame + gap, 0), clip.count - 1) for gap in _GAPS} | set(self._far)
        stuck = np.zeros((clip.height // 2, clip.width // 2), np.uint8)
        for other in others - {frame}:
            stuck |= self._stuck(frame, other)
        stuck = cv2.dilate(stuck, np.ones((11, 11), np.uint8))
        return cv2.resize(stuck, (clip.width, clip.height), interpolation=cv2.INTER_NEAREST)

    def _edges_of(self, frame: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        x, y = cv2.spatialGradient(
            cv2.resize(self.clip.grey(frame), None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        )
        return x, y, np.abs(x) + np.abs(y)

    def _stuck(self, frame: int, other: int) -> np.ndarray:
        (x, y, size), (other_x, other_y, _) = self._edges(frame), self._edges(other)
        strong = size > _STRONG
        same = strong & (4 * (np.abs(x - other_x) + np.abs(y - other_y)) < size)
        cells = (max(x.shape[1] // _CELL, 4), max(x.shape[0] // _CELL, 4))
        strong_share, same_share = (
            cv2.resize(own.view(np.uint8) * 255, cells, interpolation=cv2.INTER_AREA)[cells[1] // 4 : -cells[1] // 4]
            for own in (strong, same)
        )
        # Where the middle of the picture stays put as well, it is the camera that is still.
        if np.sum((strong_share > 8) & (same_share > 0.4 * strong_share)) >= 0.12 * np.sum(strong_share > 8):
            return np.zeros_like(x, np.uint8)
        # Lettering has corners. One straight edge stays put whenever the camera moves along it.
        across, along = (cv2.blur((same & (np.abs(d) > _STRONG / 2)).view(np.uint8) * 255, (9, 9)) for d in (x, y))
        dense = cv2.blur(same.view(np.uint8) * 255, (9, 9)) > 0.4 * cv2.blur(strong.view(np.uint8) * 255, (9, 9))
        return ((np.minimum(across, along) > 30) & dense).view(np.uint8)


def _inside_bars(grey: np.ndarray) -> np.ndarray:
    """Without the picture's border, where a patch would be cut off."""
    (top, left), inside = bar_sizes(grey), np.zeros(grey.shape, np.uint8)
    inside[top + 8 : grey.shape[0] - top - 8, left + 8 : grey.shape[1] - left - 8] = 1
    return inside


def bar_sizes(grey: np.ndarray) -> tuple[int, int]:
    """Rows at the top and bottom, and columns at each side."""
    lit = grey[::2, ::2] > _BLACK
    # A subtitle in a bar lights less than half of any row there.
    rows, columns = (np.flatnonzero(share > 0.5 * share.max()) * 2 for share in (lit.mean(1), lit.mean(0)))
    dark = lit.mean() < 0.25  # a night scene has no bars that could be told from it
    (top, bottom), (left, right) = (
        (0, side) if dark else (own[0], own[-1] + 2) for own, side in zip((rows, columns), grey.shape, strict=True)
    )
    # Bars come in pairs; a dark sky or floor does not.
    return min(top, grey.shape[0] - bottom), min(left, grey.shape[1] - right)
