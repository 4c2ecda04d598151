"""The part of a clip's frame that is free of bars and subtitles."""

import numpy as np

from shotverse_core.calibration.clip import Clip
from shotverse_core.calibration.overlays import Overlays, bar_sizes

Box = tuple[float, float, float, float]  # left, top, right and bottom, as shares of the frame
_LOOKS, _LEAST_LOOKS = 24, 2
_SUBTITLE_BAND, _LEAST_LETTERING, _MARGIN = 0.3, 0.12, 10


def clean_box(clip: Clip) -> Box:
    """Subtitles are known by staying put while the picture moves, so a clip that never moves keeps them."""
    frames, overlays = np.unique(np.linspace(0, clip.count - 1, _LOOKS).astype(int)).tolist(), Overlays(clip)
    top, left = np.median([bar_sizes(clip.grey(frame)) for frame in frames], axis=0).astype(int).tolist()
    top, left = (size + 2 if size else 0 for size in (top, left))  # a bar's edge is soft
    bottom = clip.height - top
    band = range(round(bottom - _SUBTITLE_BAND * (bottom - top)), bottom)
    lettered = np.array([overlays.lettering(frame)[band].mean(1) > _LEAST_LETTERING for frame in frames])
    if len(rows := np.flatnonzero(lettered.sum(0) >= _LEAST_LOOKS)):
        bottom = band[rows[0]] - _MARGIN
    return left / clip.width, top / clip.height, 1 - left / clip.width, bottom / clip.height


def filling(box: Box, source: tuple[int, int], size: tuple[int, int]) -> tuple[int, int, int, int]:
    """The largest part of `box` with the shape of `size`: x, y, width and height, in the source's pixels."""
    low, high = np.reshape(box, (2, 2)) * source
    sides = np.floor(np.multiply(size, ((high - low) / size).min()) + 1e-6)
    x, y, width, height = np.r_[np.floor((low + high - sides) / 2), sides].astype(int).tolist()
    return x, y, width, height
