"""A shot's cameras as tokens of 256 bins, and back.

A shot opens with its first pose in the world, a second digit for its place, and its lens. Then come the scales of its
own motion, so that a small move in a large scene keeps every bin. Each key is a time, the 12 numbers of the step from
the key before, and a change of lens. Steps start from the decoded key, so rounding never adds up.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...limits import MAX_LENS, MIN_LENS
from ...trajectory.geometry import degrees_between, from_quaternions, nearest_rotation, poses, short_way, to_quaternions
from ...trajectory.spline import interpolate

BINS = 256
LAST_TIME = BINS - 1  # a key at this time ends its page
OPENING = 20  # tokens: reach, 3 + 3 of place, 9 of rotation, 2 of lens, and the scales of travel and turn
KEY = 14  # tokens: time, 3 of travel, 9 of turn, lens
_ZERO = 128  # signed numbers use bins 1 to 255, so that nothing is a bin's centre
_REACH, _TRAVEL, _TURN = (0.1, 1e4), (1e-4, 1e4), (1e-4, 2.0)  # each scale's least and most
_LENS = np.log([MIN_LENS, MAX_LENS])
_MOST_ZOOM = 3.0  # log
_SHARE_OF_TRAVEL, _DEGREES, _LOG_ZOOM, _LEAST_METRES = 0.006, 0.3, 0.01, 1e-5
_SHARE_OF_STEP = 0.1
_FRAMES_A_KEY, _FITTING_ROUNDS = 3, 6
_ROUNDINGS = np.reshape(list(np.ndindex((2,) * 9)), (-1, 3, 3))


class Path(NamedTuple):
    c2w: np.ndarray
    lenses: np.ndarray  # millimetres


def pages(frames: int) -> int:
    """Times start over in each page of a long shot, so that a key can always be set on any frame."""
    return -(-frames // BINS)


def most_keys(frames: int) -> int:
    return -(-frames // _FRAMES_A_KEY)


def encode(path: Path) -> list[int]:
    """Keys are added where the path is missed most, until it is followed."""
    frames, rows = len(path.c2w), _rows(path)
    travel = max(float(np.linalg.norm(np.ptp(path.c2w[:, :3, 3], axis=0))), _LEAST_METRES)
    frame_times = np.linspace(0, LAST_TIME * pages(frames), frames)
    times = {LAST_TIME * page for page in range(pages(frames) + 1)}
    while True:
        knots = np.array(sorted(times))
        keys = _path(_curve(frame_times, rows, knots))
        miss = _miss(path, _path(_curve(knots, _rows(keys), frame_times)), travel)
        miss[np.isin(frame_times.round(), knots)] = 0
        if miss.max() <= 1:
            return _tokens(knots, keys)
        if len(times) > most_keys(frames):
            return _tokens(knots, _path(_fitted(knots, _rows(keys), frame_times, rows)))
        times.add(round(frame_times[miss.argmax()]))


def decode(tokens: Sequence[int], frames: int) -> Path:
    """Any tokens with rising times give valid rotations."""
    opening, keys = np.array(tokens[:OPENING]), np.reshape(tokens[OPENING:], (-1, KEY))
    c2w, lens = _opening(opening)
    travel, turn = _scale(opening[-2], _TRAVEL), _scale(opening[-1], _TURN)
    path = [(c2w, lens)]
    for key in keys:
        path.append(_stepped(*path[-1], key, travel, turn))
    rows = _rows(Path(*map(np.array, zip(*path, strict=True))))
    ends = keys[:, 0] == LAST_TIME
    knots = np.r_[0, keys[:, 0] + LAST_TIME * (np.cumsum(ends) - ends)]
    return _path(_curve(knots, rows, np.linspace(0, knots[-1], frames)))


def _fitted(knots: np.ndarray, keys: np.ndarray, frame_times: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """A path that shakes faster than keys can be set is followed best by keys that leave it a little."""
    weights = np.stack([np.interp(frame_times, knots, own) for own in np.eye(len(knots))], axis=1)
    spread = np.linalg.solve(weights.T @ weights + 0.1 * np.eye(len(knots)), weights.T)
    for _ in range(_FITTING_ROUNDS):
        keys = keys + 0.7 * spread @ (rows - _curve(knots, keys, frame_times))
    return keys


def _tokens(knots: np.ndarray, keys: Path) -> list[int]:
    place, lenses = keys.c2w[0, :3, 3], np.log(keys.lenses)
    reach = max(_scale_bin(np.abs(place).max(), _REACH), 1)
    lens = 2 * (np.clip(lenses[0], *_LENS) - _LENS[0]) / np.ptp(_LENS) - 1
    steps = np.linalg.inv(keys.c2w[:-1]) @ keys.c2w[1:] - np.eye(4)
    scales = _scale_bin(np.abs(steps[:, :3, 3]).max(), _TRAVEL), _scale_bin(np.abs(steps[:, :3, :3]).max(), _TURN)
    opening = np.r_[
        reach, _digits(place / _scale(reach, _REACH)), _rotation_bins(keys.c2w[0, :3, :3]), _digits(lens), scales
    ]  # fmt: skip
    travel, turn = _scale(scales[0], _TRAVEL), _scale(scales[1], _TURN)
    # The opening's own rounding moves the whole shot a little. Correcting it later would put a move in a still shot.
    c2w, lens, tokens = keys.c2w[0], lenses[0], opening.tolist()
    for time, wanted, wanted_lens in zip((knots[1:] - 1) % LAST_TIME + 1, keys.c2w[1:], lenses[1:], strict=True):
        step, zoom = np.linalg.inv(c2w) @ wanted - np.eye(4), (wanted_lens - lens) / _MOST_ZOOM
        key = np.r_[
            time, _bins(step[:3, 3] / (travel or np.inf)), _bins(step[:3, :3].ravel() / (turn or np.inf)),
            _bins(np.sign(zoom) * abs(zoom) ** 0.5),
        ]  # fmt: skip
        c2w, millimetres = _stepped(c2w, np.exp(lens), key, travel, turn)
        lens, tokens = np.log(millimetres), tokens + key.tolist()
    return tokens


def _opening(tokens: np.ndarray) -> tuple[np.ndarray, float]:
    values = _centres(tokens)
    place = _scale(tokens[0], _REACH) * (values[1:4] + values[4:7] / (2 * _ZERO - 2))
    lens = _LENS[0] + np.ptp(_LENS) * (values[16] + values[17] / (2 * _ZERO - 2) + 1) / 2
    return poses(nearest_rotation(values[7:16].reshape(3, 3)), place), float(np.exp(lens))


def _stepped(c2w: np.ndarray, lens: float, key: np.ndarray, travel: float, turn: float) -> tuple[np.ndarray, float]:
    values = _centres(key)
    step = poses(nearest_rotation(np.eye(3) + turn * values[4:13].reshape(3, 3)), travel * values[1:4])
    return c2w @ step, float(np.clip(lens * np.exp(_MOST_ZOOM * values[13] * abs(values[13])), MIN_LENS, MAX_LENS))


def _miss(path: Path, fitted: Path, travel: float) -> np.ndarray:
    """For each frame, in units of what is allowed. Speed counts too, since it is what a viewer sees of a move."""
    offsets = fitted.c2w[:, :3, 3] - path.c2w[:, :3, 3]
    speeds, slips = (
        np.linalg.norm(np.diff(own, axis=0, prepend=own[:1]), axis=1) for own in (path.c2w[:, :3, 3], offsets)
    )
    return np.maximum.reduce([
        np.linalg.norm(offsets, axis=1) / (_SHARE_OF_TRAVEL * travel),
        slips / (_SHARE_OF_STEP * max(speeds.max(), _LEAST_METRES)),
        degrees_between(path.c2w, fitted.c2w) / _DEGREES,
        np.abs(np.log(fitted.lenses / path.lenses)) / _LOG_ZOOM,
    ])  # fmt: skip


def _curve(knots: np.ndarray, rows: np.ndarray, times: np.ndarray) -> np.ndarray:
    parts = np.split(rows, [3, 7], axis=1)
    return np.hstack([interpolate(knots, part, ["flow"] * len(knots), times) for part in parts])


def _rows(path: Path) -> np.ndarray:
    return np.c_[path.c2w[:, :3, 3], short_way(to_quaternions(path.c2w[:, :3, :3])), np.log(path.lenses)]


def _path(rows: np.ndarray) -> Path:
    return Path(poses(from_quaternions(rows[:, 3:7]), rows[:, :3]), np.exp(rows[:, 7]))


def _bins(values: np.ndarray) -> np.ndarray:
    return np.round(np.clip(values, -1, 1) * (_ZERO - 1)).astype(int) + _ZERO


def _centres(bins: np.ndarray) -> np.ndarray:
    return np.maximum((bins - _ZERO) / (_ZERO - 1), -1)


def _rotation_bins(rotation: np.ndarray) -> np.ndarray:
    """Each number is rounded up or down, whichever way turns the whole least."""
    exact = rotation * (_ZERO - 1)
    choices = np.where(_ROUNDINGS, np.ceil(exact - 1e-6), np.floor(exact + 1e-6))
    errors = rotation.T @ (choices - exact)
    turns = np.square(errors - errors.transpose(0, 2, 1)).sum((1, 2))
    return choices[np.argmin(turns + 0.1 * np.square(errors).sum((1, 2)))].astype(int).ravel() + _ZERO


def _digits(values: np.ndarray) -> np.ndarray:
    coarse = _bins(values)
    return np.r_[coarse, _bins((values - _centres(coarse)) * (2 * _ZERO - 2))]


def _scale_bin(size: float, limits: tuple[float, float]) -> int:
    """The least scale that holds `size`. Bin 0 is none at all."""
    share = np.log(max(size, 1e-30) / limits[0]) / np.log(limits[1] / limits[0])
    return int(np.clip(np.ceil(share * LAST_TIME), 0, LAST_TIME))


def _scale(bin_: int, limits: tuple[float, float]) -> float:
    return limits[0] * (limits[1] / limits[0]) ** (bin_ / LAST_TIME) if bin_ else 0.0
