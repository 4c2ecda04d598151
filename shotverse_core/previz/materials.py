"""The number stored in each pixel, and its colour. Each thing has a body colour and, next to it, an accent."""

import numpy as np

from ..limits import MAX_SUBJECTS

SKY, FLOOR = 0, 1
SET, FOLIAGE, FURNITURE = 2, 4, 6
FIRST_SUBJECT = 8

_FIXED = [
    (206, 218, 232), (150, 148, 143),
    (188, 184, 176), (104, 116, 130),
    (112, 146, 104), (116, 94, 74),
    (164, 138, 110), (110, 92, 76),
]  # fmt: skip
_SUBJECTS = [
    (232, 140, 84), (84, 150, 224), (226, 194, 84), (176, 120, 208),
    (88, 188, 168), (222, 108, 132), (150, 190, 90), (200, 200, 214),
]  # fmt: skip


def of_subject(index: int) -> int:
    return FIRST_SUBJECT + 2 * index


def _palette() -> np.ndarray:
    colours = np.zeros((256, 1, 3), np.uint8)
    colours[:FIRST_SUBJECT, 0] = _FIXED
    for index in range(MAX_SUBJECTS):
        body = np.array(_SUBJECTS[index % len(_SUBJECTS)])
        colours[of_subject(index) : of_subject(index) + 2, 0] = body, body * 0.34
    return colours


PALETTE = _palette()
