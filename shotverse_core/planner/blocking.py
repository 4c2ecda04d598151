"""Moving the subjects from shot to shot, and recording it as waypoints."""

from dataclasses import dataclass, replace
from typing import cast

import numpy as np

from ..script.action import Action, Travel
from ..script.cast import Role
from ..script.directions import Directions
from ..trajectory import Prop, Subject, Waypoint
from ..trajectory.geometry import about_axis, direction, facing_of, unit
from ..trajectory.motion import stride
from ..trajectory.record import Ease, point
from ..trajectory.spline import interpolate
from ..trajectory.stage import Form, Posture
from .body import Body, seat, speed
from .obstacles import Boxes

_CHANGE_OF_POSTURE = 0.4  # of the shot
_TALKING_RANGE = 5.0
_HEADINGS = (0, 25, -25, 50, -50, 90, -90, 135, -135, 180)


@dataclass(frozen=True)
class Route:
    """Offsets from where a subject starts the shot."""

    times: np.ndarray
    offsets: np.ndarray
    eases: list[Ease]

    @classmethod
    def straight(cls, offset: np.ndarray, stops: bool) -> "Route":
        return cls(np.array([0.0, 1.0]), np.stack([np.zeros(3), offset]), ["flow", "rest" if stops else "flow"])

    @property
    def length(self) -> float:
        return float(np.linalg.norm(np.diff(self.offsets, axis=0), axis=1).sum())

    def at(self, times: np.ndarray) -> np.ndarray:
        return interpolate(self.times, self.offsets, self.eases, times)


class Blocking:
    def __init__(self, bodies: dict[Role, Body], props: list[Prop], opening: Action) -> None:
        self.bodies, self.props = bodies, props
        self.everyone = list(bodies.values())
        for role, posture in opening.postures.items():
            if role in bodies and not bodies[role].mount:
                self._take_posture(bodies[role], cast(Posture, posture))
        for role, travel in opening.travels.items():
            if role in bodies and not travel.arrives:
                bodies[role].root.going = travel
        self._first = {body: replace(body) for body in self.everyone}
        self._last = {body: self._mark(body, "start", 0) for body in self.everyone}
        self._paths: dict[Body, list[Waypoint]] = {body: [] for body in self.everyone}
        self._before: dict[Body, Posture] = {}
        self._started = False

    def travellers(self, action: Action, stated: Directions) -> dict[Body, Travel]:
        """Who travels in this shot: those the text sends, and those still on their way."""
        stopped = {
            self.bodies[r].root
            for r in (*action.halts, *action.postures)
            if r in self.bodies and self.bodies[r].root.role is r
        }
        going = {body: body.going for body in self.everyone if body.going and body not in stopped}
        for role, travel in action.travels.items():
            if role in self.bodies and role.is_mobile:
                body = self.bodies[role].root
                going[body] = replace(travel, arrives=travel.arrives or body in stopped)
        for role in action.postures:
            if role in self.bodies and (bench := self._bench_for(self.bodies[role], action)):
                going[self.bodies[role]] = Travel(arrives=True, toward=bench.role, sits=True)
        focus = [body for name in stated.on for body in self.everyone if body.role.id == name]
        focus = focus or [self.bodies[role] for role in action.focus if role in self.bodies] or self.everyone
        lead = next((body.root for body in focus if body.role.is_mobile), None)
        if stated.follow and lead and lead not in going and lead not in stopped:
            going[lead] = next(iter(going.values()), Travel(fast=not lead.role.is_person))
        return going

    def begin(self, action: Action, shot: Directions, going: dict[Body, Travel], seconds: float) -> dict[Body, Route]:
        """Set postures and eyelines for the shot, and give each traveller a route."""
        self._before = {body: body.posture for body in self.everyone}
        for role, posture in action.postures.items():
            if (body := self.bodies.get(role)) and body.root is body and body not in going:
                self._take_posture(body, cast(Posture, posture))
        for body in going:
            body.posture, body.mount = "stand", None
        for body in self.everyone:
            framed_hands = shot.part == "hands" and body.role.id in shot.on
            body.reach = float(
                body.role.is_person and (framed_hands or body.role in action.handling or body.root is not body)
            )
            body.stride = 0.0
            body.reach *= not (body in going and going[body].fast)
            if body.role.is_person and body not in going and not body.mount and body.posture != "lie":
                self._turn(body, action, shot)
        routes = {body: self._arrival(body, t, seconds) for body, t in going.items() if self._goal(body, t)}
        party = [body for body in going if body not in routes]
        if party:
            pace = max(speed(body, going[body].fast) for body in party)
            offset = self._free_heading(party, going, pace * seconds)
            routes |= {body: Route.straight(offset, going[body].arrives) for body in party}
        for body, route in routes.items():
            if route.length > 1e-3:
                body.stride = float(stride(route.length / seconds / body.role.size[1])) * shot.follow
                self._head(body, float(facing_of(route.offsets[-1])))
        return routes

    def finish(
        self,
        shot_id: str,
        shot: Directions,
        action: Action,
        going: dict[Body, Travel],
        routes: dict[Body, Route],
        loose: bool,
    ) -> None:
        """Record the shot. A change of posture is played only when the frame is `loose` enough to hold it."""
        marks = {body: [self._mark(body, shot_id, 0)] for body in self.everyone}
        for body, before in self._before.items():
            if before != body.posture and loose and body not in routes and self._started:
                marks[body] = [
                    marks[body][0].replace(posture=before, ease="rest"),
                    self._mark(body, shot_id, _CHANGE_OF_POSTURE, "rest"),
                ]
        self._started = True
        for root, route in routes.items():
            crew = [body for body in self.everyone if body.root is root]
            for body in crew:
                marks[body] = []
            for i, (time, ease) in enumerate(zip(route.times, route.eases, strict=True)):
                step = route.offsets[i] - route.offsets[max(i - 1, 0)]
                for body in crew:
                    body.position = body.position + step
                if i and np.linalg.norm(step) > 1e-3:
                    self._head(
                        root, float(facing_of(route.offsets[min(i + 1, len(route.times) - 1)] - route.offsets[i - 1]))
                    )
                if i == len(route.times) - 1 and (bench := self._bench_for(root, action)):
                    self._sit_if_there(root, bench)
                for body in crew:
                    marks[body].append(self._mark(body, shot_id, float(time), ease))
        for body in self.everyone:
            travel = going.get(body)
            body.going = travel if travel and not travel.arrives and (travel.fast or shot.follow) else None
            if len(marks[body]) > 1 or marks[body][0] != self._last[body].model_copy(
                update={"shot": shot_id, "at": 0, "ease": "flow"}
            ):
                self._paths[body] += marks[body]
                self._last[body] = marks[body][-1]

    def subjects(self) -> list[Subject]:
        return [
            Subject(
                id=body.role.id, form=cast(Form, body.role.form), size=point(np.array(body.role.size)),
                position=point(first.position), facing=round(first.facing, 4), posture=first.posture,
                path=tuple(self._paths[body]),
            )
            for body, first in self._first.items()
        ]  # fmt: skip

    def _mark(self, body: Body, shot_id: str, at: float, ease: Ease = "flow") -> Waypoint:
        return Waypoint(
            shot=shot_id, at=round(at, 6), position=point(body.position), facing=round(body.facing, 4),
            posture=body.posture, reach=body.reach, ease=ease,
        )  # fmt: skip

    def _take_posture(self, body: Body, posture: Posture) -> None:
        seated = body.mount is not None or any(
            prop.form == "cylinder" and np.allclose(prop.position, body.position, atol=0.2) for prop in self.props
        )
        if posture == "sit" and not seated:
            self.props.append(
                Prop(form="cylinder", position=point(body.position), size=(0.36, 0.42 * body.scale, 0.36))
            )
        body.posture, body.mount = posture, body.mount if posture == "sit" else None

    def _bench_for(self, body: Body, action: Action) -> Body | None:
        """A seat with room on it, for someone who now sits down."""
        if action.postures.get(body.role) != "sit" or body.posture == "sit":
            return None
        seats = [other for other in self.everyone if other.role.form == "seat" and other.distance_to(body) < 8]
        return next((s for s in seats if sum(b.mount is s for b in self.everyone) < 1 + (s.role.size[0] > 1)), None)

    def _sit_if_there(self, body: Body, bench: Body) -> None:
        if np.linalg.norm(seat(body, bench, self.everyone) - body.position) < 0.1:
            body.mount, body.posture, body.facing = bench, "sit", bench.facing

    def _turn(self, body: Body, action: Action, shot: Directions) -> None:
        """Face what the shot has this person deal with, else whoever is nearest."""
        near = [o for o in self.everyone if o is not body and 0.3 < o.distance_to(body) < _TALKING_RANGE + o.radius]
        pair = (*shot.on[:1], shot.beside)
        named = [o for o in near if body.role.id in pair and o.role.id in pair]
        if body.role in action.mentioned:
            named += [
                o
                for role in action.mentioned
                for o in near
                if o.role is role
                and (role.is_person or o is body.attention or (not o.is_small and role.form != "seat"))
            ]
        people = [o for o in near if o.role.is_person]
        speaking = [o for o in people if o.role in action.speakers]
        if action.abreast or (
            not named and any(abs(o.facing - body.facing) < 1 and o.distance_to(body) < 1 for o in people)
        ):
            return
        target = next(iter([*named, *speaking, *(people if len(people) == 1 else [])]), None)
        if target:
            body.face(target)

    def _goal(self, body: Body, travel: Travel) -> Body | None:
        if travel.toward:
            return self.bodies.get(travel.toward)
        others = [
            o for o in self.everyone if o.root is not body and o.role.is_person and travel.arrives and not travel.fast
        ]
        return min(others, key=body.distance_to, default=None)

    def _arrival(self, body: Body, travel: Travel, seconds: float) -> Route:
        goal = self._goal(body, travel) or body
        if goal.role.form == "seat" and body.role.is_person:
            place = seat(body, goal, self.everyone)
            near = travel.sits or np.linalg.norm(place - body.position) < 2
            offset = place - body.position + (0 if near else 0.8) * direction(goal.facing)
        else:
            gap = body.radius + goal.radius + (0.7 if goal.role.is_person else 0.35)
            offset = unit((goal.position - body.position) * [1, 0, 1]) * max(body.distance_to(goal) - gap, 0)
        furthest = (1.8 if travel.sits else 1.3) * speed(body, travel.fast) * seconds
        length = float(np.linalg.norm(offset))
        return Route.straight(offset * min(furthest / max(length, 1e-9), 1), stops=length <= furthest)

    def _free_heading(self, party: list[Body], going: dict[Body, Travel], metres: float) -> np.ndarray:
        """On as before, or across the screen, turning only as far as is needed to miss everything."""
        screen = next((going[body].screen for body in party if going[body].screen), 0)
        lead = party[0]
        usual = (
            lead.facing
            if not lead.role.is_person
            else 90
            if lead.position[0] >= -0.1 or (lead.facing == 90 and not lead.attention)
            else -90
        )
        wanted = 90 * screen if screen else usual if lead.heading is None else lead.heading
        boxes = Boxes.of([body for body in self.everyone if body.root not in party], self.props)
        # Looking well ahead keeps the next shot's route straight too.
        steps = np.linspace(0.5, metres + 3, 40)[:, None]
        for turn in _HEADINGS:
            ray = direction(wanted + turn)
            if not any(boxes.contain(b.position + [0, 0.3, 0] + steps * ray, b.role.size[0] / 2).any() for b in party):
                return ray * metres
        return direction(wanted) * metres

    def _head(self, root: Body, heading: float) -> None:
        """Turn a traveller, and its riders about it."""
        riders = [
            (body, (body.position - root.position) @ about_axis(1, root.facing))
            for body in self.everyone
            if body.mount is root
        ]
        root.facing = root.heading = heading
        for body, own in riders:
            body.position, body.facing = root.to_world(own), heading
