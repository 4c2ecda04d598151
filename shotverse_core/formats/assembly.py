"""What a reader found, as a trajectory, with a note of everything that had to be assumed."""

from itertools import pairwise

import numpy as np

from ..errors import ShotVerseError
from ..limits import MAX_FPS, MAX_FRAMES, MAX_SHOTS, MIN_FPS
from ..trajectory import DensePath, Shot, Trajectory, conform
from ..trajectory.edits import BLANK
from ..trajectory.geometry import GATE_MM, from_quaternions, intrinsics, poses, short_way, to_quaternions
from ..trajectory.spline import interpolate
from ..trajectory.value import DEFAULT_SIZE
from .cut_lists import CutList
from .exchange import TO_Y_UP, Camera, Found, centred_lenses, chosen
from .options import Options, Up

_USUAL_LENS, _EYE_HEIGHT, _UNEVEN, _LEAST_SMOOTH_FPS = 35.0, 1.6, 0.02, 12


def assemble(found: Found, options: Options) -> tuple[Trajectory, list[str]]:
    camera, notes = chosen(found.cameras, options.camera), list(found.notes)
    _check(camera)
    size = _size(found, camera, options, notes)
    c2w = _upright(found, camera.c2w, options, notes)
    rows = np.c_[c2w[:, :3, 3], short_way(to_quaternions(c2w[:, :3, :3])), _lenses(camera, size, options, notes)]
    rows, fps = _timed(found, camera, rows, options, notes)
    c2w, K = poses(from_quaternions(rows[:, 3:7]), rows[:, :3]), intrinsics(*rows[:, 7:].T)
    edges = [0, *(found.remark.cuts if found.remark else ()), len(rows)]
    if len(edges) > MAX_SHOTS + 1 or any(a >= b for a, b in pairwise(edges)):
        raise ValueError("its cuts do not fit its frames")
    shots = [Shot(id=f"file-{a}", frames=b - a, dense=DensePath.of(c2w[a:b], K[a:b])) for a, b in pairwise(edges)]
    return conform(Trajectory(fps=fps, size=size, shots=tuple(shots)), fps=options.fps, size=options.size), notes


def from_cut_list(cuts: CutList, options: Options) -> Trajectory:
    """A confidence of 0 marks each shot as having no camera of its own."""
    shots = [
        BLANK.shots[0].replace(id=f"cut-{number}", frames=frames, caption=name, confidence=0)
        for number, (name, frames) in enumerate(zip(cuts.names, cuts.lengths, strict=True), 1)
    ]
    return Trajectory(fps=cuts.fps, size=options.size or DEFAULT_SIZE, shots=tuple(shots))


def _check(camera: Camera) -> None:
    if len(camera.c2w) > MAX_FRAMES:
        raise ShotVerseError(f"The file has {len(camera.c2w):,} poses, over the limit of {MAX_FRAMES:,}; trim it.")
    if len(wrong := np.flatnonzero(~np.isfinite(camera.c2w).all((1, 2)))):
        raise ValueError(f"pose {wrong[0] + 1} has a value that is not a number")
    rotations = camera.c2w[:, :3, :3]
    crooked = ~(np.abs(rotations @ rotations.transpose(0, 2, 1) - np.eye(3)).max((1, 2)) < 0.02)
    if len(wrong := np.flatnonzero(crooked | (np.linalg.det(rotations) < 0))):
        raise ValueError(f"pose {wrong[0] + 1} is scaled, mirrored or no rotation at all")


def _size(found: Found, camera: Camera, options: Options, notes: list[str]) -> tuple[int, int]:
    if size := (found.remark and found.remark.size) or camera.size:
        return size
    width = (options.size or DEFAULT_SIZE)[0]
    size = (width, round(width / camera.aspect)) if camera.aspect else options.size or DEFAULT_SIZE
    notes += ["It has no picture size; {}x{} was taken.".format(*size)] * (options.size is None)
    return size


def _lenses(camera: Camera, size: tuple[int, int], options: Options, notes: list[str]) -> np.ndarray:
    usual = centred_lenses(np.full(len(camera.c2w), (options.lens or _USUAL_LENS) / GATE_MM), size[0] / size[1])
    if camera.lenses is None or options.lens:
        notes += [f"It has no lens; {_USUAL_LENS:g} mm was taken."] * (options.lens is None)
        return usual * size[0]
    unknown = np.isnan(camera.lenses) & [False, False, True, True]
    return np.where(unknown, usual, camera.lenses) * size[0]


def _upright(found: Found, c2w: np.ndarray, options: Options, notes: list[str]) -> np.ndarray:
    up = options.up or (found.remark.up if found.remark else found.up)
    if found.remark or found.up_is_sure:
        return TO_Y_UP[up] @ c2w
    if options.up is None:
        up = _likely_up(c2w, found.up)
        notes.append(f"It does not say which way is up; by its cameras, that is {up}.")
    c2w = TO_Y_UP[up] @ c2w
    if (lowest := c2w[:, 1, 3].min()) < 0.1:
        c2w[:, 1, 3] += _EYE_HEIGHT - lowest
        notes.append(f"It has no floor, so the cameras were raised by {_EYE_HEIGHT - lowest:.3g} to eye height.")
    return c2w


def _likely_up(c2w: np.ndarray, custom: Up) -> Up:
    """The format's custom holds for a camera that looks steeply down, but not for one that it would lay on its side."""
    leaning = {up: -float((turn @ c2w)[:, 1, 1].mean()) for up, turn in TO_Y_UP.items()}
    is_level = np.abs((TO_Y_UP[custom] @ c2w)[:, 1, 0]).mean() < 0.3
    return custom if leaning[custom] > 0.3 and is_level else max(leaning, key=leaning.__getitem__)


def _timed(
    found: Found, camera: Camera, rows: np.ndarray, options: Options, notes: list[str]
) -> tuple[np.ndarray, float]:
    """Rows at even steps, and their rate."""
    own = found.remark.fps if found.remark else found.fps
    has_seconds = camera.times is not None and not found.counts_frames and len(rows) > 1
    fps = own or options.fps or found.usual_fps
    notes += [f"It has no frame rate; {fps:g} was taken."] * (not (own or options.fps or has_seconds))
    if camera.times is None or len(rows) == 1 or (found.remark and found.counts_frames):
        return rows, fps
    order = np.argsort(camera.times)
    times, rows = (camera.times[order] - camera.times.min()) / (1 if has_seconds else fps), rows[order]
    if not np.all((steps := np.diff(times)) > 0):
        raise ValueError("two poses have the same time")
    step = float(np.median(steps))
    is_even = np.abs(steps - step).max() < _UNEVEN * step
    if has_seconds and not own:
        fps = round(len(steps) / times[-1], 3) if is_even else round(1 / step)
        if not (MIN_FPS if is_even else _LEAST_SMOOTH_FPS) <= fps <= MAX_FPS:
            fps = options.fps or found.usual_fps
    if (count := round(times[-1] * fps) + 1) == len(rows) and is_even:
        return rows, fps
    if count > MAX_FRAMES:
        raise ShotVerseError(f"Its times span {count:,} frames, over the limit of {MAX_FRAMES:,}; check their unit.")
    notes.append(f"Its {len(rows)} poses were interpolated to {count} frames at {fps:g} a second.")
    rows[:, 3:7] = short_way(rows[:, 3:7])
    return interpolate(times, rows, ["linear"] * len(times), np.arange(count) / fps), fps
