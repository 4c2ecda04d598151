"""Planned and recovered paths on one picture a shot."""

import cv2
import numpy as np

from .check import Check, ShotCheck

_WIDTH, _HEIGHT = 720, 360
_PAPER, _INK, _PLANNED, _RECOVERED = (30, 30, 34), (220, 220, 220), (90, 165, 255), (255, 165, 70)
_ARROWS = 5
# In the first camera's axes: which goes to the right of the picture, and which down it.
_VIEWS = {"from above": [[1, 0, 0], [0, 0, -1]], "from the side": [[0, 0, 1], [0, 1, 0]]}


def plot_paths(check: Check) -> np.ndarray:
    """(shots, height, width, 3) uint8. An arrow shows where the camera looks, and grows as it zooms in."""
    return np.stack([_plot(number, shot) for number, shot in enumerate(check.shots, 1)])


def _plot(number: int, shot: ShotCheck) -> np.ndarray:
    picture = np.full((_HEIGHT, _WIDTH, 3), _PAPER, np.uint8)
    _write(picture, f"Shot {number}: {shot.verdict}", 12, 24, _INK)
    _write(picture, "planned", _WIDTH - 190, 24, _PLANNED)
    _write(picture, "recovered", _WIDTH - 100, 24, _RECOVERED)
    if (compared := shot.comparison) is None:
        return picture
    scale = compared.best_scale if compared.scale is None else compared.scale
    places = [compared.planned[:, :3, 3], scale * compared.recovered[:, :3, 3]]
    both = np.concatenate(places)
    pixels_a_metre = 0.5 * _HEIGHT / max(np.ptp(both, axis=0).max(), 0.1 * compared.depth)
    cameras = (
        (compared.planned, compared.planned_focals, places[0], _PLANNED, 4),
        (compared.recovered, compared.recovered_focals, places[1], _RECOVERED, 1),
    )
    for column, (name, axes) in enumerate(_VIEWS.items()):
        middle = np.array([(column + 0.5) * _WIDTH / 2, _HEIGHT / 2 + 5])
        _write(picture, name, round(middle[0]) - 45, _HEIGHT - 12, _INK)
        for c2w, focals, own, colour, width in cameras:
            path = middle + (own - (both.min(0) + both.max(0)) / 2) @ np.transpose(axes) * pixels_a_metre
            tips = path + c2w[:, :3, 2] @ np.transpose(axes) * 45 * np.sqrt(focals / focals[0])[:, None]
            cv2.polylines(picture, [path.round().astype(np.int32)], False, colour, width + 1, cv2.LINE_AA)
            for i in np.linspace(0, len(path) - 1, _ARROWS).astype(int):
                ends = np.round([path[i], tips[i]]).astype(int).tolist()
                cv2.arrowedLine(picture, ends[0], ends[1], colour, (width + 1) // 2, cv2.LINE_AA, tipLength=0.2)
    return picture


def _write(picture: np.ndarray, text: str, x: int, y: int, colour: tuple[int, int, int]) -> None:
    cv2.putText(picture, text, (x, y), cv2.FONT_HERSHEY_SIMPLEX, 0.55, colour, 1, cv2.LINE_AA)
