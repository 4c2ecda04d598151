"""Choosing the side from which a shot is taken: clear of everything, unhidden, and right for the cut."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ..limits import MAX_LENS, MIN_LENS
from ..script.directions import Directions
from ..trajectory import Prop
from ..trajectory.figure import JOINT
from ..trajectory.geometry import GATE_MM, about_axis, facing_of, look_along, unit, wrap
from ..trajectory.spline import interpolate
from .blocking import Route
from .body import Body
from .chance import Chance
from .framing import Framer, Setup, natural_lens
from .line import Line, Lines
from .obstacles import Boxes
from .rig import Job, Path, rig

_VIEWS = {"front": 7, "quarter": 38, "side": 88, "back": 168}
_PART_VIEWS = {"rear": 150, "side": 72, "wheel": 70, "eyes": 14, "hands": 55, "feet": 55}
_SWINGS = (0, 16, -16, 34, -34, 55, -55, 80, -80, 115, -115, 150, -150, 180)
_LEAST_CHANGE = 34  # degrees between consecutive shots of one subject at one size
_INSIDE, _CROSSED, _HIDDEN, _OTHER_COVERAGE, _JUMP_CUT = 1000, 300, 200, 150, 100
_LEAVES_SUBJECT = ("pan", "tilt", "truck", "pedestal")
_SHORT_WALK = 1.3  # metres: a few steps to a seat are never cut short
_SHOULDER_DISTANCE = 1.45
_SAMPLES_A_KEY = 8


@dataclass(frozen=True)
class Take:
    path: Path
    routes: dict[Body, Route]
    carrier: Body | None  # the path is relative to this subject's start
    cameras: np.ndarray  # where the camera is at evenly spread moments
    interests: np.ndarray  # and the point that it must see


class Solver:
    def __init__(self, bodies: list[Body], props: list[Prop], aspect: float) -> None:
        self.bodies, self.props, self.aspect = {body.role.id: body for body in bodies}, props, aspect
        self.lines = Lines()
        self._last: tuple[tuple[str, ...], str | None, np.ndarray] | None = None

    def solve(self, shot: Directions, upcoming: Directions, routes: dict[Body, Route], seconds: float, chance: Chance) -> Take:
        problem = _Problem(self, shot, routes, seconds, chance)
        # An over-the-shoulder shot cannot move aside, so a single of its size before it has to.
        partnered = problem.line is not None and problem.line.second is not None and len(shot.on) == 1
        problem.before_shoulder = partnered and (upcoming.coverage, upcoming.size) == ("over_shoulder", shot.size)
        best: tuple[float, Take] | None = None
        for reluctance, setup in problem.setups():
            take = problem.take(setup)
            faults = problem.faults(take) + _JUMP_CUT * self._jumps(shot, take)
            if best is None or faults + reluctance < best[0]:
                best = faults + reluctance, take
            if not faults and reluctance <= best[0]:
                break
        assert best is not None
        take = best[1]
        self.lines.establish(problem.line, take.cameras[-1], take.routes)
        self._last = shot.on, shot.end_size or shot.size, unit(take.cameras[-1] - take.interests[-1])
        return take

    def _jumps(self, shot: Directions, take: Take) -> bool:
        if self._last is None or self._last[:2] != (shot.on, shot.size):
            return False
        return bool(unit(take.cameras[0] - take.interests[0]) @ self._last[2] > math.cos(math.radians(_LEAST_CHANGE)))


class _Problem:
    def __init__(self, solver: Solver, shot: Directions, routes: dict[Body, Route], seconds: float, chance: Chance) -> None:
        self.shot, self.chance, self.everyone = shot, chance, list(solver.bodies.values())
        self.framed = [solver.bodies[name] for name in shot.on]
        self.lead = self.framed[0] if self.framed else None
        self.beside = solver.bodies[shot.beside] if shot.beside else None
        self.size = shot.size or "medium"
        self.lens = shot.lens or round(natural_lens(shot, solver.aspect) * chance.between("lens", 0.92, 1.08))
        self.boxes = Boxes.of(self.everyone, solver.props)
        self.screens = Boxes.of(self.everyone, solver.props, trunks=True)
        route = routes.get(self.lead.root) if self.lead else None
        distance = route.length if route and shot.follow else 0.0
        # With moves of its own a following camera leads: the subject keeps to its aim.
        self.led = distance > 0.01 and shot.has("truck", "pan", *([] if shot.end_size else ["dolly"]))
        self.carrier = self.lead.root if self.lead and route and shot.follow and not self.led else None
        self.job = Job(shot, solver.aspect, seconds, led=distance * self.led, carried=distance * (not self.led))
        self.routes, self.before_shoulder = routes, False
        self.framer = self._framer(solver.aspect)
        self.line: Line | None = solver.lines.between(self.framed, self.beside, self.everyone, self.routes, shot)

    def _framer(self, aspect: float) -> Framer:
        """A camera that does not follow frames the middle of a walk, which is cut short to stay in view."""
        riders = [body for body in self.everyone if body.mount in self.framed and body not in self.framed]
        framer = Framer(self.framed, riders, self.shot, aspect)
        walking = [body.root for body in self.framed if body.root in self.routes]
        if self.shot.follow or not walking:
            return framer
        room = (0.2 if self.shot.moves else 0.45) * framer.setup(self.size, self.framed[0].facing + 90, self.lens).width
        longest = max(self.routes[body].length for body in walking)
        if longest > max(room, _SHORT_WALK if self.size in ("medium_full", "full", "wide") else 0):
            share = room / longest
            self.routes = {body: replace(route, offsets=route.offsets * share) for body, route in self.routes.items()}

        def midway(body: Body) -> Body:
            route = self.routes.get(body.root)
            return replace(body, position=body.position + route.offsets[-1] / 2) if route else body

        return Framer([midway(body) for body in self.framed], [midway(body) for body in riders], self.shot, aspect)

    def setups(self) -> Iterator[tuple[float, Setup]]:
        """Cameras to try, the most wanted first, each with how unwilling a director would be to use it."""
        if self.beside and self.lead:
            yield from ((0.0, setup) for setup in self._from_beside(self.lead, self.beside))
        for reluctance, setup in self._free_setups():
            yield reluctance + _OTHER_COVERAGE * bool(self.beside), self._holding_group(setup)

    def _holding_group(self, setup: Setup) -> Setup:
        """A group must fit at the tightest moment of the move, since no one of them is its centre."""
        if len(self.framed) < 2 or self.shot.end_size or self.led or self.shot.has(*_LEAVES_SUBJECT):
            return setup
        for _ in range(8):
            path = rig(setup, self.job)
            seen = (self.framer.crowns - path.positions[:, None]) @ look_along(path.sights)
            half_view = np.array([1, 1 / self.job.aspect]) * GATE_MM / 2 / path.lenses[:, None, None]
            if (np.abs(seen[..., :2]) < [0.86, 0.97] * half_view * seen[..., 2:]).all():
                break
            setup = replace(setup, distance=setup.distance * 1.13)
        return setup

    def _free_setups(self) -> Iterator[tuple[float, Setup]]:
        wanted, mirrored = self._bearings()
        stubborn = 4.0 if self.shot.view or self.led else 0.5
        bearings = sorted(
            [(abs(swing), wanted + swing) for swing in _SWINGS] + [(20 + abs(swing), mirrored + swing) for swing in _SWINGS[:3]]
        )
        for degrees, bearing in bearings:
            yield degrees * stubborn / 2, self.framer.setup(self.size, bearing, self.lens)
            if degrees <= 20:
                for factor in () if self.shot.lens else (0.6, 1.6):
                    yield 10 + degrees, self.framer.setup(self.size, bearing, round(self.lens * factor))
        for lift in (15, 35, 60):
            for _, bearing in bearings[:5]:
                yield lift * (12 if self.shot.angle else 2), self.framer.setup(self.size, bearing, self.lens, lift)

    def _bearings(self) -> tuple[float, float]:
        """The bearing wanted, and its mirror image about the subject."""
        lead, shot = self.lead, self.shot
        if lead is None:
            return (self.chance.between("side", -20, 20),) * 2
        if self.led:
            steps = rig(self.framer.setup(self.size, 0, self.lens), self.job).lead
            first = next((step for step in steps if np.linalg.norm(step) > 1e-3), steps[-1])
            return (lead.facing - float(facing_of(first)),) * 2
        usual = self.chance.between("side", 22, 40)
        if self.before_shoulder:
            usual += 38
        loose = self.size in ("wide", "extreme_wide") and lead.role.is_person and lead.attention is not None
        if loose or (lead.root in self.routes and not shot.follow):
            usual = 70
        facing, turn = lead.facing, _VIEWS[shot.view] if shot.view else _PART_VIEWS.get(shot.part or "", usual)
        others = [body for body in self.framed[1:] if body.root is not lead.root]
        if others and shot.view is None:
            # A group is seen across the line that joins it, a little towards the main subject's face.
            square = float(facing_of(others[0].position - lead.position)) + 90
            abreast = abs(wrap(others[0].facing - lead.facing)) < 30 and abs(wrap(square - 90 - lead.facing)) > 45
            turn = 90 - self.chance.between("side", 0, 14) if not abreast else self.chance.between("side", 10, 30)
            facing = square - 90 if not abreast else lead.facing
            turn = 55 if lead.root in self.routes and others[0].root in self.routes else turn
        if shot.angle == "overhead":
            facing, turn = 0, 0
        options = sorted((facing + turn, facing - turn), key=lambda bearing: self._awkwardness(lead, bearing))
        return options[0], options[1]

    def _awkwardness(self, lead: Body, bearing: float) -> float:
        camera = self.framer.setup(self.size, bearing, self.lens).position
        crosses = self.line is not None and self.line.crossed(camera[None], np.zeros(1), self.routes)
        return 360 * crosses + abs(wrap(bearing))

    def _from_beside(self, lead: Body, beside: Body) -> Iterator[Setup]:
        """Over the shoulder or through the eyes: the place is given, so the lens makes the size."""
        head = beside.to_world(beside.joints()[JOINT["head"]])
        bearing = float(facing_of(head - lead.position))
        plain = self.framer.setup(self.size, bearing, self.lens)
        gap = float(np.linalg.norm((head - plain.aim)[::2]))
        if self.shot.coverage == "pov":
            eyes = beside.to_world(np.array([0, head[1], beside.bounds()[1][2] + 0.1]))
            yield self._moved_to(replace(plain, aim=(plain.aim + plain.interest) / 2), eyes)
            return
        distance = gap + _SHOULDER_DISTANCE * beside.scale
        if self.shot.lens:
            distance = max(plain.distance, gap + 0.7)
        # The near head lands a third of the frame from its centre, and never covers the far one.
        clear = max(0.36 * plain.width * (distance - gap) / distance, beside.scale * (0.36 if self.shot.angle in ("low", "ground") else 0.24))
        swing = math.degrees(math.asin(min(clear / max(gap, 1e-6), 0.8)))
        for side in sorted((swing, -swing), key=lambda s: self._awkwardness(lead, bearing + s)):
            for wider in (1, 1.2, 1.45):
                setup = self.framer.setup(self.size, bearing + side * wider, self.lens)
                position = setup.aim + about_axis(1, setup.bearing) @ np.array([0, 0, distance])
                position[1] = setup.position[1] if self.shot.angle else head[1] + 0.35 * (head[1] - setup.interest[1])
                yield self._moved_to(setup, position)

    def _moved_to(self, setup: Setup, position: np.ndarray) -> Setup:
        sight = setup.aim - position
        distance = max(float(np.linalg.norm(sight)), 1e-3)
        lens = self.shot.lens or float(np.clip(round(setup.lens * distance / setup.distance), MIN_LENS, MAX_LENS))
        pitch = math.degrees(math.asin(sight[1] / distance))
        return replace(setup, distance=distance, bearing=float(facing_of(-sight)), pitch=pitch, lens=lens)

    def take(self, setup: Setup) -> Take:
        end = self.framer.setup(self.shot.end_size, setup.bearing, setup.lens) if self.shot.end_size else None
        path = rig(setup, self.job, end.distance / setup.distance if end else None)
        if not self.led and self.shot.has("dolly", "zoom") and not self.shot.has(*_LEAVES_SUBJECT, "crane"):
            path = self._keeping_headroom(path, setup)
        routes = self.routes
        if self.led and self.lead:
            own = routes[self.lead.root]
            led = Route(path.times, path.lead - path.lead[0], path.eases)
            routes = {body: led if np.allclose(route.offsets, own.offsets) else route for body, route in routes.items()}
        times = np.linspace(0, 1, 9 + _SAMPLES_A_KEY * len(path.times))
        cameras = interpolate(path.times, path.positions, path.eases, times)
        interests = np.tile(setup.interest, (len(times), 1))
        if self.lead and self.lead.root in routes:
            gone = routes[self.lead.root].at(times)
            interests += gone - (0 if self.shot.follow else gone[-1] / 2)
            cameras += gone if self.carrier else 0
        return Take(path, routes, self.carrier, cameras, interests)

    def _keeping_headroom(self, path: Path, setup: Setup) -> Path:
        """As the frame tightens, close on the face and not on the middle of the frame."""
        if self.lead is None or not self.lead.role.is_person:
            return path
        scale = np.linalg.norm(path.sights, axis=1) / path.lenses / (setup.distance / setup.lens)
        wanted = np.clip(1 - scale, 0, 1)[:, None] * (setup.interest - setup.aim) * [0, 1, 0]
        if self.shot.has("dolly") and not self.shot.has("zoom"):
            return replace(path, positions=path.positions + wanted)
        return replace(path, sights=path.sights + wanted)

    def faults(self, take: Take) -> float:
        times = np.linspace(0, 1, len(take.cameras))
        offsets = np.zeros((len(self.boxes.positions), len(times), 3))
        for i, body in enumerate(self.everyone):
            if body.root in take.routes:
                offsets[i] = take.routes[body.root].at(times)
        boxes = self.boxes.moved(offsets)
        margin = min(0.08, 0.1 * float(np.linalg.norm(take.path.sights, axis=1).min()))
        inside = boxes.contain(take.cameras, margin).any(0).mean()
        blocking = self.screens.moved(offsets).block(take.cameras, take.interests)
        for i, body in enumerate(self.everyone):
            if self.lead and (body is self.lead or body is self.lead.mount or body.mount is self.lead):
                blocking[i] = False
        hidden = blocking.any(0).mean()
        if self.led and self.lead:
            others = [body.root not in take.routes for body in self.everyone]
            hidden += boxes.contain(take.interests * [1, 0.3, 1], self.lead.radius)[: len(others)][others].any()
        crossed = self.line is not None and self.line.crossed(take.cameras, times, take.routes)
        return float(_INSIDE * (inside > 0) * (1 + inside) + _HIDDEN * math.sqrt(hidden) + _CROSSED * crossed)
