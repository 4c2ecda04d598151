"""The places from which a shot might be taken."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..limits import MAX_LENS, MIN_LENS
from ..script.directions import Directions
from ..trajectory.figure import JOINT
from ..trajectory.geometry import GATE_MM, about_axis, facing_of, look_along, wrap
from .body import Body
from .framing import Setup
from .rig import rig
from .situation import LEAVES_SUBJECT, Situation

_VIEWS = {"front": 7, "quarter": 38, "side": 88, "back": 168}
_PART_VIEWS = {"rear": 150, "side": 72, "wheel": 70, "eyes": 14, "hands": 55, "feet": 55}
_SWINGS = (0, 16, -16, 34, -34, 55, -55, 80, -80, 115, -115, 150, -150, 180)
OTHER_COVERAGE = 150  # reluctance to give up a shoulder or a point of view
_SHOULDER_DISTANCE = 1.45


def candidates(given: Situation, upcoming: Directions) -> Iterator[tuple[float, Setup]]:
    """Cameras to try, the most wanted first, each with how unwilling a director would be to use it."""
    if given.beside and given.lead:
        yield from ((0.0, setup) for setup in _from_beside(given, given.lead, given.beside))
    for reluctance, setup in _free_setups(given, upcoming):
        yield reluctance + OTHER_COVERAGE * bool(given.beside), _holding_group(given, setup)


def _holding_group(given: Situation, setup: Setup) -> Setup:
    """A group must fit at the tightest moment of the move, since no one of them is its centre."""
    if len(given.framed) < 2 or given.shot.end_size or given.led or given.shot.has(*LEAVES_SUBJECT):
        return setup
    for _ in range(8):
        path = rig(setup, given.job)
        seen = (given.framer.crowns - path.positions[:, None]) @ look_along(path.sights)
        half_view = np.array([1, 1 / given.job.aspect]) * GATE_MM / 2 / path.lenses[:, None, None]
        if (np.abs(seen[..., :2]) < [0.86, 0.97] * half_view * seen[..., 2:]).all():
            break
        setup = replace(setup, distance=setup.distance * 1.13)
    return setup


def _free_setups(given: Situation, upcoming: Directions) -> Iterator[tuple[float, Setup]]:
    wanted, mirrored = _bearings(given, upcoming)
    stubborn = 4.0 if given.shot.view or given.led else 0.5
    bearings = sorted(
        [(abs(swing), wanted + swing) for swing in _SWINGS]
        + [(20 + abs(swing), mirrored + swing) for swing in _SWINGS[:3]]
    )
    for degrees, bearing in bearings:
        yield degrees * stubborn / 2, given.framer.setup(given.size, bearing, given.lens)
        if degrees <= 20:
            for factor in () if given.shot.lens else (0.6, 1.6):
                yield 10 + degrees, given.framer.setup(given.size, bearing, round(given.lens * factor))
    for lift in (15, 35, 60):
        for _, bearing in bearings[:5]:
            yield (lift * (12 if given.shot.angle else 2), given.framer.setup(given.size, bearing, given.lens, lift))


def _bearings(given: Situation, upcoming: Directions) -> tuple[float, float]:
    """The bearing wanted, and its mirror image about the subject."""
    lead, shot = given.lead, given.shot
    if lead is None:
        return (given.chance.between("side", -20, 20),) * 2
    if given.led:
        steps = rig(given.framer.setup(given.size, 0, given.lens), given.job).lead
        first = next((step for step in steps if np.linalg.norm(step) > 1e-3), steps[-1])
        return (lead.facing - float(facing_of(first)),) * 2
    usual = given.chance.between("side", 22, 40)
    partnered = given.line is not None and given.line.second is not None and len(shot.on) == 1
    if partnered and (upcoming.coverage, upcoming.size) == ("over_shoulder", shot.size):
        usual += 38  # an over-the-shoulder shot cannot move aside for the cut, so the single before it does
    loose = given.size in ("wide", "extreme_wide") and lead.role.is_person and lead.attention is not None
    if loose or (lead.root in given.routes and not shot.follow):
        usual = 70
    facing, turn = (lead.facing, _VIEWS[shot.view] if shot.view else _PART_VIEWS.get(shot.part or "", usual))
    others = [body for body in given.framed[1:] if body.root is not lead.root]
    if others and shot.view is None:
        # A group is seen across the line that joins it, a little towards the main subject's face.
        square = float(facing_of(others[0].position - lead.position)) + 90
        abreast = abs(wrap(others[0].facing - lead.facing)) < 30 and abs(wrap(square - 90 - lead.facing)) > 45
        turn = 90 - given.chance.between("side", 0, 14) if not abreast else given.chance.between("side", 10, 30)
        facing = square - 90 if not abreast else lead.facing
        turn = 55 if lead.root in given.routes and others[0].root in given.routes else turn
    if shot.angle == "overhead":
        facing, turn = 0, 0
    options = sorted((facing + turn, facing - turn), key=lambda bearing: _awkwardness(given, lead, bearing))
    return options[0], options[1]


def _awkwardness(given: Situation, lead: Body, bearing: float) -> float:
    camera = given.framer.setup(given.size, bearing, given.lens).position
    crosses = given.line is not None and given.line.crossed(camera[None], np.zeros(1), given.routes)
    return 360 * crosses + abs(wrap(bearing))


def _from_beside(given: Situation, lead: Body, beside: Body) -> Iterator[Setup]:
    """Over the shoulder or through the eyes: the place is given, so the lens makes the size."""
    head = beside.to_world(beside.joints()[JOINT["head"]])
    bearing = float(facing_of(head - lead.position))
    plain = given.framer.setup(given.size, bearing, given.lens)
    gap = float(np.linalg.norm((head - plain.aim)[::2]))
    if given.shot.coverage == "pov":
        eyes = beside.to_world(np.array([0, head[1], beside.bounds(trunk=True)[1][2] + 0.05]))
        yield _moved_to(given, replace(plain, aim=(plain.aim + plain.interest) / 2), eyes)
        return
    distance = gap + _SHOULDER_DISTANCE * beside.scale
    if given.shot.lens:
        distance = max(plain.distance, gap + 0.7)
    # The near head lands a third of the frame from its centre, and never covers the far one.
    clear = max(
        0.36 * plain.width * (distance - gap) / distance,
        beside.scale * (0.36 if given.shot.angle in ("low", "ground") else 0.24),
    )
    swing = math.degrees(math.asin(min(clear / max(gap, 1e-6), 0.8)))
    for side in sorted((swing, -swing), key=lambda s: _awkwardness(given, lead, bearing + s)):
        for wider in (1, 1.2, 1.45):
            setup = given.framer.setup(given.size, bearing + side * wider, given.lens)
            position = setup.aim + about_axis(1, setup.bearing) @ np.array([0, 0, distance])
            position[1] = setup.position[1] if given.shot.angle else head[1] + 0.35 * (head[1] - setup.interest[1])
            yield _moved_to(given, setup, position)


def _moved_to(given: Situation, setup: Setup, position: np.ndarray) -> Setup:
    sight = setup.aim - position
    distance = max(float(np.linalg.norm(sight)), 1e-3)
    lens = given.shot.lens or float(np.clip(round(setup.lens * distance / setup.distance), MIN_LENS, MAX_LENS))
    pitch = math.degrees(math.asin(sight[1] / distance))
    return replace(setup, distance=distance, bearing=float(facing_of(-sight)), pitch=pitch, lens=lens)
