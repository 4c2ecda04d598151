"""A passage is a stretch of a shot through which points were followed. Most shots are one."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from scipy.spatial.transform import Rotation, Slerp

from ..trajectory.geometry import poses
from .adjustment import Freedom, adjust
from .bundle import Bundle, Focal
from .job import Kind
from .tracks import FEW, Tracks
from .tripod import solve_tripod, still_share

SolveTravelling = Callable[[Tracks, list[int], Focal], Bundle | None]
_KEYFRAME_SHIFT, _KEYFRAME_KEPT = 0.05, 0.7  # of the picture's side, and of the last keyframe's points
_LEAST_KEYFRAMES, _LONGEST_GAP = 8, 30
_SURELY_STILL, _PARTLY_STILL = 0.85, 0.25  # shares of the picture
_LOCKED_PIXELS = 0.6
_FRAMES_AT_ONCE = 100


@dataclass
class Passage:
    shot: int
    frames: range
    kind: Kind
    bundle: Bundle


@dataclass
class Path:
    """A row a frame. `support` is the number of points that agree with it, and `errors` their mean in pixels."""

    c2w: np.ndarray
    focals: np.ndarray
    support: np.ndarray
    errors: np.ndarray
    used: np.ndarray = field(default_factory=lambda: np.zeros(0, int))  # the tracks that it rests on


def split_passages(tracks: Tracks, frames: range) -> list[range]:
    seen = [frame for frame in frames if len(tracks.ids[frame]) >= FEW]
    starts = [i for i in range(len(seen)) if not i or len(tracks.shared(seen[i - 1], seen[i])[0]) < 2 * FEW]
    found = [range(seen[a], seen[b - 1] + 1) for a, b in zip(starts, [*starts[1:], len(seen)], strict=False)]
    return [own for own in found if len(own) >= min(3, len(frames))]


def solve_passage(
    tracks: Tracks, shot: int, frames: range, side: int, focal: float, solve_travelling: SolveTravelling
) -> Passage | None:
    keyframes = _keyframes(tracks, frames, side)
    if len(keyframes) == 1:
        return Passage(shot, frames, "locked", Bundle.of(tracks, keyframes, focal))
    tripod = solve_tripod(tracks, keyframes, focal)
    share = still_share(tripod)
    if share < _SURELY_STILL:
        travelling, explained = solve_travelling(tracks, keyframes, focal), tripod.closeness()
        # Where much of the picture is exactly still, the rest is people, unless travel explains nearly all of it.
        needed = explained + (1 - explained) * (0.6 if share > _PARTLY_STILL else 0.35 if explained > 0.6 else 0.15)
        zooms = tripod.focals / tripod.focals.min()
        if not (travelling and travelling.closeness() > needed) and zooms.max() > 1.05 and explained < 0.7:
            # In a dolly zoom no fixed lens fits, and the background shows less zoom than there is.
            travelling = solve_travelling(tracks, keyframes, focal * zooms**2)
        if travelling and travelling.closeness() > needed:
            return Passage(shot, frames, "travelling", travelling)
        if explained < 0.4 and share < _PARTLY_STILL:
            return None
    if len(set(tripod.lens)) > 1:
        return Passage(shot, frames, "zoom", tripod)
    turned = Rotation.from_matrix(tripod.rotations[0].T @ tripod.rotations).magnitude().max()
    return Passage(shot, frames, "locked" if turned * tripod.focals[0] < _LOCKED_PIXELS else "tripod", tripod)


def fill_in(tracks: Tracks, passage: Passage, bundle: Bundle, views: np.ndarray) -> Path:
    """Every frame, from the points that the keyframes placed. `views` are the passage's in `bundle`."""
    rows = np.flatnonzero(views[bundle.view] & bundle.good)
    placed = np.unique(bundle.point[rows])
    placed = placed[bundle.tracks[placed] >= 0]
    trusted = np.flatnonzero(np.bincount(bundle.view[rows], minlength=len(views)) >= FEW // 2)
    keys = trusted if len(trusted) else np.flatnonzero(views)[:1]
    frames, known = np.array(passage.frames), bundle.frames[keys]
    clipped = np.clip(frames, known[0], known[-1])
    turning = Rotation.from_matrix(bundle.rotations[keys])
    rotations = (Slerp(known, turning)(clipped) if len(keys) > 1 else turning[np.zeros_like(frames)]).as_matrix()
    centres = np.transpose([np.interp(frames, known, column) for column in bundle.centres[keys].T])
    path = Path(poses(rotations, centres), np.interp(frames, known, bundle.focals[keys]), *np.zeros((2, len(frames))))
    path.used = bundle.tracks[placed]
    freedom = Freedom(travel=passage.kind == "travelling", lens=passage.kind == "zoom", points=False)
    for start in range(0, len(frames) if len(placed) else 0, _FRAMES_AT_ONCE):
        part = slice(start, start + _FRAMES_AT_ONCE)
        each = Bundle.of(tracks, frames[part].tolist(), 1.0)
        each.rotations, each.centres = rotations[part].copy(), centres[part].copy()
        each.focals, each.expected_focals, each.lens = path.focals[part].copy(), path.focals[part].copy(), each.frames
        _, own, theirs = np.intersect1d(each.tracks, bundle.tracks[placed], return_indices=True)
        each.points[own] = bundle.points[placed[theirs]]
        seen = np.arange(len(each.view))
        each.good = np.isfinite(each.errors(seen))
        enough = np.bincount(each.view[each.good], minlength=len(each.frames)) >= FEW // 2
        adjust(each, seen, enough, freedom, iterations=15)
        errors = each.errors(seen)
        agrees = errors < 3
        path.support[part] = np.bincount(each.view, agrees, len(each.frames))
        path.errors[part] = np.bincount(each.view[agrees], errors[agrees], len(each.frames)) / np.maximum(
            path.support[part], 1
        )
        found = np.flatnonzero(path.support[part] >= FEW // 2)
        path.c2w[start + found], path.focals[start + found] = (
            poses(each.rotations, each.centres)[found],
            each.focals[found],
        )
    if passage.kind == "locked":
        path.c2w[:] = poses(bundle.rotations[keys[0]], bundle.centres[keys[0]])
    return path


def _keyframes(tracks: Tracks, frames: range, side: int) -> list[int]:
    seen = [frame for frame in frames if len(tracks.ids[frame]) >= FEW]
    chosen, gap = seen[:1], min(max(len(frames) // _LEAST_KEYFRAMES, 1), _LONGEST_GAP)
    for frame, following in zip(seen[1:], [*seen[2:], None], strict=False):
        if following is not None and frame - chosen[-1] < gap:
            a, b = tracks.shared(chosen[-1], following)
            # Points that do not last one step, as on a person, are no loss.
            lasting = len(tracks.shared(chosen[-1], chosen[-1] + 1)[0]) or len(tracks.ids[chosen[-1]])
            enough = len(a) >= max(_KEYFRAME_KEPT * lasting, 2 * FEW)
            if enough and np.median(np.linalg.norm(b - a, axis=1)) < _KEYFRAME_SHIFT * side:
                continue
        chosen.append(frame)
    return chosen
