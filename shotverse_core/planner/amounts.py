"""How far each move goes."""

import math
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from ..script.directions import PACES, Beat, Directions, Move
from ..trajectory.geometry import GATE_MM
from .framing import Setup

TRAVEL = ("dolly", "truck", "pedestal", "crane")
_LEAST_SHARE = 0.25  # of the shot's longest travel, so that every stated move shows
_CLOSEST = 0.35  # of the framed distance, for a dolly that states no amount

Amounts = dict[str, float]  # signed, by axis; the zoom's is a logarithm


@dataclass(frozen=True)
class Job:
    shot: Directions
    aspect: float
    seconds: float
    led: float = 0.0  # metres that a subject walks when the camera's own moves set its route
    carried: float = 0.0  # metres that the camera is carried along with a subject, besides its moves
    centred: bool = True  # the framed view is the middle of a move, not its start


def amounts_of(beats: tuple[Beat, ...], setup: Setup, job: Job, end_ratio: float | None) -> list[Amounts]:
    moving = sum(beat[0].axis != "hold" for beat in beats)
    # A long shot goes further than a short one, but not in proportion.
    scale = float(np.clip(math.sqrt(job.seconds / 3 / max(moving, 1)), 0.7, 1.3))
    usual = _usual_amounts(setup, job, scale, moving)
    sizes = {(i, m): _size(m, usual) for i, beat in enumerate(beats) for m in beat if m.axis != "hold"}
    free = [key for key in sizes if not key[1].amount]

    def net(axis: str) -> float:
        return sum(size * m.sign for (_, m), size in sizes.items() if m.axis == axis)

    def rescale(axis: str, wanted: float) -> bool:
        if not wanted * net(axis) > 0 or any(m.axis == axis and m.amount for _, m in sizes):
            return False
        factor = wanted / net(axis)
        sizes.update({key: sizes[key] * factor for key in free if key[1].axis == axis})
        return True

    resized = end_ratio is not None and (
        rescale("dolly", setup.distance * (1 - end_ratio)) or rescale("zoom", -math.log(end_ratio))
    )
    reach = [job.carried]
    for axis in (*TRAVEL, "orbit"):
        swing = float(np.ptp([0, *accumulate(s * m.sign for (_, m), s in sizes.items() if m.axis == axis)]))
        reach.append(math.radians(swing) * setup.distance if axis == "orbit" else swing)
    for key in free:
        if key[1].axis in TRAVEL and not (resized and key[1].axis == "dolly"):
            sizes[key] = max(sizes[key], _LEAST_SHARE * max(reach))
    if not resized and not job.led and net("dolly") > (1 - _CLOSEST) * setup.distance:
        rescale("dolly", (1 - _CLOSEST) * setup.distance)
    amounts = [{m.axis: sizes[i, m] * m.sign for m in beat if m.axis != "hold"} for i, beat in enumerate(beats)]
    for beat, amount in zip(beats, amounts, strict=True):
        if (
            amount.get("dolly", 0) * amount.get("zoom", 0) < 0
            and not job.led
            and not any(m.amount for m in beat if m.axis == "zoom")
        ):
            amount["vertigo"] = amount.pop("zoom")
    return amounts


def _size(move: Move, usual: Amounts) -> float:
    if not move.amount:
        return usual[move.axis] * PACES[move.pace]
    return abs(math.log(move.amount)) if move.axis == "zoom" else move.amount


def _usual_amounts(setup: Setup, job: Job, scale: float, moving_beats: int) -> Amounts:
    across, tall = (2 * math.degrees(math.atan(GATE_MM / setup.lens / 2 / side)) for side in (1, job.aspect))
    distance, stride = setup.distance, job.led / max(moving_beats, 1)
    return {
        "dolly": stride or scale * 0.34 * distance,
        "truck": stride or scale * max(0.42 * setup.width, 0.14 * distance),
        "pedestal": scale * max(0.42 * setup.width / job.aspect, 0.11 * distance),
        "crane": scale * 0.55 * distance,
        "pan": scale * max(0.45 * across, 9),
        "tilt": scale * max(0.5 * min(tall, 50), 8),
        "roll": 30 if job.shot.dutch is None else job.shot.dutch,
        "orbit": scale * 55,
        "zoom": scale * math.log(1.7),
    }
