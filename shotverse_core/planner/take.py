"""A candidate camera played through its moves, and what is wrong with it."""

import math
from dataclasses import dataclass, replace

import numpy as np

from ..trajectory.spline import interpolate
from .blocking import Route
from .body import Body
from .framing import Setup
from .rig import Path, rig
from .situation import LEAVES_SUBJECT, Situation

_INSIDE, _CROSSED, _HIDDEN = 1000, 300, 200
_SAMPLES_A_KEY = 8


@dataclass(frozen=True)
class Take:
    path: Path
    routes: dict[Body, Route]
    carrier: Body | None  # the path is relative to this subject's start
    cameras: np.ndarray  # where the camera is at evenly spread moments
    interests: np.ndarray  # and the point that it must see


def take_from(given: Situation, setup: Setup) -> Take:
    end = given.framer.setup(given.shot.end_size, setup.bearing, setup.lens) if given.shot.end_size else None
    path = rig(setup, given.job, end.distance / setup.distance if end else None)
    if not given.led and given.shot.has("dolly", "zoom") and not given.shot.has(*LEAVES_SUBJECT, "crane"):
        path = _keeping_headroom(given, path, setup)
    routes = given.routes
    if given.led and given.lead:
        own = routes[given.lead.root]
        led = Route(path.times, path.lead - path.lead[0], path.eases)
        routes = {body: led if np.allclose(route.offsets, own.offsets) else route for body, route in routes.items()}
    times = np.linspace(0, 1, 9 + _SAMPLES_A_KEY * len(path.times))
    cameras = interpolate(path.times, path.positions, path.eases, times)
    interests = np.tile(setup.interest, (len(times), 1))
    if given.lead and given.lead.root in routes:
        gone = routes[given.lead.root].at(times)
        interests += gone - (0 if given.shot.follow else gone[-1] / 2)
        cameras += gone if given.carrier else 0
    return Take(path, routes, given.carrier, cameras, interests)


def _keeping_headroom(given: Situation, path: Path, setup: Setup) -> Path:
    """As the frame tightens, close on the face and not on the middle of the frame."""
    if given.lead is None or not given.lead.role.is_person:
        return path
    scale = np.linalg.norm(path.sights, axis=1) / path.lenses / (setup.distance / setup.lens)
    wanted = np.clip(1 - scale, 0, 1)[:, None] * (setup.interest - setup.aim) * [0, 1, 0]
    if given.shot.has("dolly") and not given.shot.has("zoom"):
        return replace(path, positions=path.positions + wanted)
    if given.shot.end_size or given.shot.has("dolly"):
        return replace(path, sights=path.sights + wanted)
    # A plain zoom turns nothing: the camera stands just high enough to keep the head.
    crown = float(given.framer.crowns[0, 1] - setup.aim[1]) * (given.size != "extreme_close" and not given.shot.part)
    rise = crown - 0.47 * setup.width / given.job.aspect * float(scale.min())
    return replace(path, positions=path.positions + np.array([0, max(rise, 0), 0]))


def faults(given: Situation, take: Take) -> dict[str, float]:
    """What is wrong with a take, in the report's words, and how much each matters."""
    times = np.linspace(0, 1, len(take.cameras))
    offsets = np.zeros((len(given.boxes.positions), len(times), 3))
    for i, body in enumerate(given.everyone):
        if body.root in take.routes:
            offsets[i] = take.routes[body.root].at(times)
    boxes = given.boxes.moved(offsets)
    margin = min(0.08, 0.1 * float(np.linalg.norm(take.path.sights, axis=1).min()))
    holding = boxes.contain(take.cameras, margin)
    if given.shot.coverage == "pov" and given.beside:
        holding[given.everyone.index(given.beside)] = False
    inside = holding.any(0).mean()
    blocking = given.screens.moved(offsets).block(take.cameras, take.interests)
    for i, body in enumerate(given.everyone):
        if given.lead and (body is given.lead or body is given.lead.mount or body.mount is given.lead):
            blocking[i] = False
    hidden = blocking.any(0).mean()
    if given.led and given.lead:
        others = [body.root not in take.routes for body in given.everyone]
        hidden += boxes.contain(take.interests * [1, 0.3, 1], given.lead.radius)[: len(others)][others].any()
    crossed = given.line is not None and given.line.crossed(take.cameras, times, take.routes)
    return {
        "the camera passes through something": float(_INSIDE * (inside > 0) * (1 + inside)),
        "something comes in front of the subject": _HIDDEN * math.sqrt(hidden),
        "the camera crosses the line": _CROSSED * crossed,
    }
