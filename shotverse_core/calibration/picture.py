"""The solve drawn over the footage, for the artist to judge."""

import cv2
import numpy as np

from .clip import Clip
from .job import Solution
from .overlays import Overlays
from .splicing import Piece
from .tracks import Tracks

_AGREES, _IGNORED, _MASKED, _HORIZON = (70, 240, 110), (255, 70, 70), (120, 60, 220), (255, 220, 60)
_TRAIL_FRAMES = 5
_FULL_SIZE_SHOTS = 24


def draw_solves(clip: Clip, overlays: Overlays, tracks: Tracks, solution: Solution, pieces: list[Piece]) -> None:
    """Green points agree with the camera and red ones were left out; purple is masked; yellow is the horizon."""
    t = solution.trajectory
    for i, (shot, solve, start) in enumerate(zip(t.shots, solution.solves, [0, *t.cuts], strict=True)):
        frame = start + shot.frames // 2
        picture, masked = clip.colour(frame), overlays.usable(frame) == 0
        picture[masked] = picture[masked] // 2 + np.array(_MASKED, np.uint8) // 2
        used = np.concatenate([np.zeros(0, int), *(piece.path.used for piece in pieces if piece.passage.shot == i)])
        earlier = max(frame - _TRAIL_FRAMES, start)
        before = dict(zip(tracks.ids[earlier].tolist(), tracks.pixels[earlier], strict=True))
        for track, pixel, agrees in zip(
            tracks.ids[frame], tracks.pixels[frame], np.isin(tracks.ids[frame], used), strict=True
        ):
            ends = np.round(np.array([pixel, before.get(track, pixel)]) + clip.middle).astype(int).tolist()
            cv2.line(picture, ends[0], ends[1], _AGREES if agrees else _IGNORED, 1, cv2.LINE_AA)
            cv2.circle(picture, ends[0], 2, _AGREES if agrees else _IGNORED, -1, cv2.LINE_AA)
        a, b, c = t.c2w[frame, 1, :3] * [1, 1, t.K[frame, 0, 0] * clip.width / t.size[0]]
        if solve.kind != "unsolved" and abs(b) > 0.1:
            sides = [(x, round(clip.middle[1] - (a * (x - clip.middle[0]) + c) / b)) for x in (0, clip.width)]
            cv2.line(picture, sides[0], sides[1], _HORIZON, 1, cv2.LINE_AA)
        picture[:26] //= 3
        label = f"Shot {i + 1}: {solve.kind}, world {shot.world + 1}, confidence {shot.confidence:.2f}"
        cv2.putText(picture, label, (8, 18), cv2.FONT_HERSHEY_SIMPLEX, 0.5, (255, 255, 255), 1, cv2.LINE_AA)
        scale = min((_FULL_SIZE_SHOTS / len(t.shots)) ** 0.5, 1)
        np.save(clip.picture_path(i), cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA))
