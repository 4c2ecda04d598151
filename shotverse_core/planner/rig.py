"""A framed camera and its moves to a path of keys."""

import math
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from ..limits import MAX_LENS, MIN_LENS
from ..script.directions import AXES, Beat, Move
from ..trajectory import Key
from ..trajectory.geometry import about_axis, direction
from ..trajectory.record import Ease, point
from .amounts import TRAVEL, Amounts, Job, amounts_of
from .framing import LOWEST_CAMERA, Setup

_DEGREES_A_KEY = 22.5
_STEEPEST = 89.0


@dataclass(frozen=True)
class Path:
    """A row a key."""

    times: np.ndarray
    positions: np.ndarray
    sights: np.ndarray  # from the camera to its aim
    rolls: np.ndarray
    lenses: np.ndarray
    eases: list[Ease]
    lead: np.ndarray  # how far a subject that the camera leads has gone

    def keys(self, carried: np.ndarray | float = 0.0) -> tuple[Key, ...]:
        """`carried` is how far the camera has been taken along with a subject by each key."""
        positions = self.positions + carried
        return tuple(
            Key(
                at=round(float(self.times[i]), 6), position=point(positions[i]),
                aim=point(positions[i] + self.sights[i]),
                roll=round(float(self.rolls[i]), 4), lens=round(float(self.lenses[i]), 4), ease=ease,
            )
            for i, ease in enumerate(self.eases)
        )  # fmt: skip


def rig(setup: Setup, job: Job, end_ratio: float | None = None) -> Path:
    """`end_ratio` is the frame's width at the end over that at the start, where the text gives both sizes."""
    beats = _padded(job.shot.beats or ((Move("hold"),),))
    amounts = amounts_of(beats, setup, job, end_ratio)
    weights = [_weight(beat) for beat in beats]
    edges = [0.0, *(edge / sum(weights) for edge in accumulate(weights))]
    eases = _eases(beats, job)
    camera = _Camera(setup, job, amounts)
    rows, times, key_eases = [camera.row()], [0.0], [eases[0]]
    for i, beat in enumerate(amounts):
        steps = _steps(beat)
        done = 0.0
        for step in range(1, steps + 1):
            progress = _progress(step / steps, eases[i], eases[i + 1])
            camera.advance(beat, progress - done)
            done = progress
            rows.append(camera.row())
            times.append(edges[i] + (edges[i + 1] - edges[i]) * step / steps)
            key_eases.append("flow" if step < steps else eases[i + 1])
    if not any(amounts):
        rows, times, key_eases = rows[:1], times[:1], key_eases[:1]
    positions, sights, rolls, lenses, lead = map(np.array, zip(*rows, strict=True))
    positions[:, 1] += max(LOWEST_CAMERA - positions[:, 1].min(), 0)
    return Path(np.minimum(times, 1), positions, sights, rolls, lenses.clip(MIN_LENS, MAX_LENS), key_eases, lead)


def _padded(beats: tuple[Beat, ...]) -> tuple[Beat, ...]:
    """A whip is a whip only between two holds."""
    hold = (Move("hold"),)
    return (hold, *beats, hold) if len(beats) == 1 and any(m.pace == "whip" for m in beats[0]) else beats


def _weight(beat: Beat) -> float:
    if beat[0].axis == "hold":
        return 0.5
    return min({"whip": 0.3, "fast": 0.7, "slow": 1.3}.get(move.pace, 1.0) for move in beat)


def _eases(beats: tuple[Beat, ...], job: Job) -> list[Ease]:
    """For the start, each change of beat and the end. Travel is under way at a cut; a turn starts from rest."""

    def travels(beat: Beat) -> bool:
        return all(move.axis in TRAVEL for move in beat)

    def under_way(beat: Beat) -> Ease:
        return "flow" if job.led or any(m.axis in ("dolly", "truck", "orbit") for m in beat) else "rest"

    def joint(before: Beat, after: Beat) -> Ease:
        turns = [{(m.axis, m.sign) for m in beat if m.axis not in TRAVEL} for beat in (before, after)]
        return "flow" if (travels(before) and travels(after)) or turns[0] == turns[1] else "rest"

    return [under_way(beats[0]), *map(joint, beats, beats[1:]), under_way(beats[-1])]


def _steps(beat: Amounts) -> int:
    turn = max((abs(beat.get(axis, 0)) for axis in ("pan", "tilt", "orbit")), default=0)
    curved = (turn and len(beat) > 1) or "orbit" in beat or "vertigo" in beat
    return max(math.ceil(turn / _DEGREES_A_KEY), 3 if curved else 1)


def _progress(time: float, start: Ease, end: Ease) -> float:
    """The same cubic that baking will follow, so that the keys between lie on it."""
    rests = (start == "rest", end == "rest")
    if rests == (True, True):
        return time * time * (3 - 2 * time)
    return time * time * (2 - time) if rests[0] else 1 - (1 - time) ** 2 * (1 + time) if rests[1] else time


class _Camera:
    def __init__(self, setup: Setup, job: Job, amounts: list[Amounts]) -> None:
        def span(axis: str) -> tuple[float, float]:
            totals = [0, *accumulate(beat.get(axis, 0) for beat in amounts)]
            return min(totals), max(totals)

        def centred(axis: str) -> float:
            """The start that has the framed view midway through the move."""
            return 0 if (job.led and axis != "tilt") or not job.centred else -sum(span(axis)) / 2

        shot = job.shot
        self.job, self.lens = job, setup.lens
        self.yaw, self.pitch, self.distance = setup.bearing + 180, setup.pitch, setup.distance
        self.position = setup.position
        turns = sum(beat.get("roll", 0) for beat in amounts)
        self.roll = (shot.dutch or 0) * (-1 if turns > 0 else 1)
        # A dolly follows the lens, unless the camera also changes height or tilt.
        self.level = shot.angle != "overhead" and bool(
            job.led or shot.angle == "aerial" or shot.has("pedestal", "crane", "tilt")
        )
        self.holds_aim = bool(job.led or job.carried) and shot.angle != "overhead"
        low, high = span("orbit")
        if high - low < 120 and shot.view is None:
            self._orbit(centred("orbit"))
        self.anchor = (setup.aim - self.position) @ about_axis(1, self.yaw), setup.aim
        if job.centred and not job.led and span("dolly")[1] > 0.9 * self.distance and not shot.end_size:
            self._dolly(-span("dolly")[1])  # too far to fit in front of the subject: arrive at the framing
        self.position = self.position + centred("truck") * direction(self.yaw - 90)
        self.position[1] += 0 if self.holds_aim or shot.angle == "overhead" else centred("pedestal")
        if job.centred and span("crane")[0] < 0 and shot.angle is None:
            self._rise(-span("crane")[0], hold_aim=not shot.has("tilt"))  # a crane comes down to the framing
        self.yaw -= centred("pan")
        if shot.angle is None:
            self.pitch += centred("tilt")
        self.pitch = float(np.clip(self.pitch, -_STEEPEST - span("tilt")[0], _STEEPEST - span("tilt")[1]))

    def row(self) -> tuple[np.ndarray, np.ndarray, float, float, np.ndarray]:
        offset, start = self.anchor
        lead = (self.position + about_axis(1, self.yaw) @ offset - start) * [1, 0, 1]
        return (self.position.copy(), self.distance * direction(self.yaw, self.pitch), self.roll, self.lens, lead)

    def advance(self, beat: Amounts, share: float) -> None:
        step = dict.fromkeys(AXES, 0.0) | {axis: amount * share for axis, amount in beat.items()}
        # Half of the turn comes before the travel and half after, so that the two blend.
        self._turn(step)
        before = self.distance
        self._dolly(step["dolly"])
        self.position = self.position + step["truck"] * direction(self.yaw - 90)
        self._rise(step["pedestal"], hold_aim=self.holds_aim and "tilt" not in beat)
        self._rise(step["crane"], hold_aim="tilt" not in beat)
        self._turn(step)
        self.roll += step["roll"]
        self.lens *= self.distance / before if "vertigo" in beat else math.exp(step["zoom"])

    def _turn(self, step: Amounts) -> None:
        self._orbit(step["orbit"] / 2)
        self.yaw -= step["pan"] / 2
        self.pitch = float(np.clip(self.pitch + step["tilt"] / 2, -_STEEPEST, _STEEPEST))

    def _orbit(self, degrees: float) -> None:
        if degrees:
            pivot = self.position + self.distance * direction(self.yaw, self.pitch)
            self.yaw += degrees
            self.position = pivot - self.distance * direction(self.yaw, self.pitch)

    def _dolly(self, metres: float) -> None:
        self.position = self.position + metres * direction(self.yaw, 0 if self.level else self.pitch)
        if not self.job.led:
            self.distance = max(self.distance - metres, 0.02 * self.distance)

    def _rise(self, metres: float, hold_aim: bool) -> None:
        self.position = self.position + np.array([0, metres, 0])
        if hold_aim and metres:
            sight = self.distance * direction(0, self.pitch) - [0, metres, 0]
            self.distance, self.pitch = (float(np.linalg.norm(sight)), math.degrees(math.atan2(sight[1], sight[2])))
