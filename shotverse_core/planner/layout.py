"""Who goes on the stage, and where each stands at the start.

People face each other along X and travel along it, and the cameras favour the +Z side.
"""

from itertools import count

import numpy as np

from ..errors import ShotVerseError
from ..limits import MAX_SUBJECTS
from ..script import Script
from ..script.action import Action
from ..script.cast import Role
from ..script.directions import SIZES
from ..trajectory import Prop
from ..trajectory.geometry import direction, facing_of
from ..trajectory.record import point
from .body import SMALL, Body, seat, speed

_BACKGROUND_THINGS = 5
_TALKING_GAP, _APPROACH, _TABLE_HEIGHT = 1.5, 3.6, 0.9
_MOUNTS = ("car", "bike", "boat", "aircraft", "animal")


def lay_out(script: Script, fps: float) -> tuple[dict[Role, Body], list[Prop]]:
    """The staged subjects, and the furniture that they need."""
    return _Layout(script, fps).arrange()


def named_roles(script: Script, names: tuple[str, ...], number: int) -> list[Role]:
    """The subjects that an @camera line names."""
    roles = [script.cast.named(name) for name in names]
    for name, role in zip(names, roles, strict=True):
        if role is None:
            known = ", ".join(role.id for role in script.cast.roles) or "nobody"
            raise ShotVerseError(
                f"Shot {number} is on {name!r:.60}, but the captions name only {known}; mention it in a caption."
            )
    return [role for role in roles if role]


def _staged_roles(script: Script) -> list[Role]:
    cast = script.cast
    directions = [shot.reading.directions for shot in script.shots]
    if not any(role.is_mobile for role in cast.roles) and any(d.follow for d in directions) and not cast.roles:
        cast.add_person("subject")
    if not cast.roles and any(d.size in SIZES[:3] for d in directions):
        cast.add("object", "rock", (0.3, 0.25, 0.3))
    needed = {role for role in cast.roles if role.is_person}
    for number, (shot, wanted) in enumerate(zip(script.shots, directions, strict=True), 1):
        needed.update(named_roles(script, (*wanted.on, *filter(None, [wanted.beside])), number))
        needed.update(_needed_by(shot.action, cast.roles))
    needed.update(filter(None, script.opening.mounts.values()))
    early = [*script.opening.mentioned, *script.shots[0].action.mentioned]
    scenery = [role for role in cast.roles if max(role.size) > SMALL and (role in early or not role.is_mobile)]
    needed.update(scenery[:_BACKGROUND_THINGS] or cast.roles[:1])
    if any(role.drives for role in needed):
        needed.update(role for role in cast.roles if role.form in _MOUNTS)
    if len(needed) > MAX_SUBJECTS:
        raise ShotVerseError(f"The script has more than {MAX_SUBJECTS} subjects; split it into scenes.")
    return sorted((role for role in cast.roles if role in needed), key=lambda role: not role.is_mobile)


def _needed_by(action: Action, cast: list[Role]) -> list[Role]:
    lead = max(cast[0].size) if cast else 0
    # A detail that is only mentioned in passing, beside a far larger subject, is not what the shot is about.
    focus = [role for role in action.focus if action.pointed_at or max(role.size) > lead / 50]
    goals = [travel.toward for travel in action.travels.values()]
    if any(role.form == "table" for role in focus):
        focus += [role for role in action.mentioned if max(role.size) < SMALL]
    return [*focus, *action.travels, *filter(None, [*action.mounts.values(), *goals])]


class _Layout:
    def __init__(self, script: Script, fps: float) -> None:
        self.shots, self.fps = script.shots, fps
        self.bodies = {role: Body(role) for role in _staged_roles(script)}
        self.actions = [script.opening, *(shot.action for shot in script.shots)]
        self.placed: list[Body] = []
        self.props: list[Prop] = []

    def arrange(self) -> tuple[dict[Role, Body], list[Prop]]:
        riders = self._riders()
        bodies = [body for body in self.bodies.values() if body not in riders]
        arriving = [body for body in bodies if self._first_goal(body)]
        travelling = [body for body in bodies if body not in arriving and self._starts_travelling(body, riders)]
        people = [body for body in bodies if body.role.is_person and body not in (*arriving, *travelling)]
        for number, body in enumerate(dict.fromkeys(m for m in riders.values() if m.role.form == "seat")):
            self._put(body, (2.0 * number, 0), 0)
        self._line_up(travelling, behind=bool(people or self.placed))
        self._gather(people)
        self._furnish([body for body in bodies if body not in (*self.placed, *arriving) and not body.is_small], people)
        for rider, mount in riders.items():
            rider.position, rider.facing = seat(rider, mount, list(self.bodies.values())), mount.facing
            rider.mount, rider.posture = mount, "sit"
        self._display([body for body in bodies if body.is_small], people or list(riders))
        for body in arriving:
            goal = self._first_goal(body) or body
            # As far off as can be walked in the shot that says so.
            frames = next((shot.frames for shot in self.shots if body.role in shot.action.travels), self.fps)
            walk = min(speed(body, fast=False) * frames / self.fps * 0.8, _APPROACH * max(body.radius, 1))
            start = goal.position + direction(75) * (goal.radius + body.radius + 0.5 + walk)
            self._put(body, (start[0], start[2]), 0).face(goal)
        return self.bodies, self.props

    def _first_actions(self, role: Role) -> list[Action]:
        """The scene's caption, and the first shot in which it appears."""
        return [self.actions[0], *[action for action in self.actions[1:] if role in action.mentioned][:1]]

    def _riders(self) -> dict[Body, Body]:
        riders: dict[Body, Body] = {}
        for role, body in self.bodies.items():
            first = self._first_actions(role)
            mount = next((a.mounts[role] for a in first if a.mounts.get(role) in self.bodies), None)
            free = [b for b in self.bodies.values() if b.role.form in _MOUNTS and b not in (*riders.values(), body)]
            if mount is None and free and (role.drives or any(role in action.mounts for action in first)):
                mount = free[0].role
            if mount is None and any(action.postures.get(role) == "sit" for action in first):
                benches = [r for r in self.bodies if r.form == "seat" and r.size[0] > 1]
                mount = benches[0] if benches and list(riders.values()).count(self.bodies[benches[0]]) < 2 else None
            if mount and self.bodies[mount] not in riders and body not in riders.values():
                riders[body] = self.bodies[mount]
        return riders

    def _first_goal(self, body: Body) -> Body | None:
        travel = next(
            (a.travels[body.role] for a in self._first_actions(body.role)[::-1] if body.role in a.travels), None
        )
        if travel is None or not travel.arrives:
            return None
        others = [b for b in self.bodies.values() if b is not body and b.role.is_person]
        goal = self.bodies.get(travel.toward) if travel.toward else next(iter(others), None)
        # Of two who walk up to each other, the first stands at the centre.
        mutual = goal and any(goal.role in a.travels for a in self._first_actions(goal.role))
        return (
            None
            if mutual and goal and list(self.bodies).index(goal.role) > list(self.bodies).index(body.role)
            else goal
        )

    def _starts_travelling(self, body: Body, riders: dict[Body, Body]) -> bool:
        crew = [body.role, *(rider.role for rider, mount in riders.items() if mount is body)]
        driven = len(crew) > 1 and body.role.is_mobile
        return driven or any(r in a.travels and not a.travels[r].arrives for r in crew for a in self._first_actions(r))

    def _line_up(self, bodies: list[Body], behind: bool) -> None:
        """Abreast, or one after the other in a chase."""
        chasers = {role for action in self.actions for role, travel in action.travels.items() if travel.chases}
        crews = {
            body: [body.role, *(r for a in self.actions for r, m in a.mounts.items() if m is body.role)]
            for body in bodies
        }
        lanes = {False: count(), True: count()}
        for body in bodies:
            chases = any(role in chasers for role in crews[body])
            width, _, depth = body.role.size
            lane = next(lanes[chases])
            x = -(depth + 2.5) * chases + 0.3 * depth * lane
            self._put(
                body, (x, -3.0 * behind - lane * (width + 0.5 * max(width, 0.7)) - 0.5 * chases), 90, spaced=False
            )

    def _gather(self, people: list[Body]) -> None:
        seated = [body for body in self.placed if body.role.form == "seat"]
        abreast = any(action.abreast for action in self.actions[:2])
        table = next((b for b in self.bodies.values() if b.role.form == "table" and b.role.size[1] > 0.6), None)
        approached = any(t.arrives and not t.toward for action in self.actions for t in action.travels.values())
        gap = _TALKING_GAP * (2.2 if approached else 1)
        if table and people and not seated and not abreast:
            self._put(table, (0, 0), 90)
            gap = table.role.size[2] + 1.0
        for number, body in enumerate(people):
            if abreast and len(people) > 1:
                self._put(body, (0.75 * (number - (len(people) - 1) / 2), 0), 0)
            elif len(people) == 1 and table not in self.placed:
                self._put(body, (0, 0), 15)
            else:
                # The first two face each other; the rest close the far side of the circle.
                bearing = (-90, 90, 180, -138, 138)[number % 5]
                x, _, z = direction(bearing) * (gap / 2 + 0.45 * (number > 1) + 1.1 * (number // 5))
                self._put(body, (x, z), bearing + 180, spaced=number > 1 or table not in self.placed)
        if len(people) > 1 and not abreast:
            for number, body in enumerate(people):
                body.face(people[number == 0])

    def _furnish(self, things: list[Body], people: list[Body]) -> None:
        """What a person works at goes in front of them; the rest goes behind, the larger the further."""
        wanted = [role for action in self.actions[1:] for role in action.focus]
        things.sort(key=lambda body: (body.role not in wanted or max(body.role.size) > 6, max(body.role.size)))
        for number, body in enumerate(things):
            user = self._user_of(body, people)
            if user and user.attention not in things:
                outward = -90 if user.position[0] < -0.1 else 90
                x, _, z = user.position + direction(outward) * (body.role.size[2] / 2 + 0.9)
                user.attention = self._put(body, (x, z), -outward, spaced=False)
                user.facing = outward if len(people) == 1 else user.facing
            elif not self.placed:
                self._put(body, (0, 0), 0)
            elif body.role.form == "table" and self.placed[0].role.form == "seat":
                self._put(body, (0, 1.15), 0, spaced=False)
            else:
                back = body.radius + (
                    1.5 if body.role.size[1] < 5 else body.role.size[1] * (0.35 if body.role in wanted else 1.5)
                )
                self._put(body, ((-1) ** number * (1 + 0.6 * body.radius), -back), 0)

    def _user_of(self, thing: Body, people: list[Body]) -> Body | None:
        if thing.role.is_mobile or max(thing.role.size) > 2.2 or thing.role.form in ("seat", "rock", "lamp"):
            return None
        action = next((a for a in self.actions[1:] if thing.role in a.mentioned), None)
        users = [body for body in people[:2] if action and body.role in action.mentioned]
        return users[0] if users else people[0] if action and len(people) == 1 else None

    def _display(self, things: list[Body], people: list[Body]) -> None:
        """Small things stand on the scene's table, or on one brought in for them."""
        if not things:
            return
        table = next((body for body in self.placed if body.role.form == "table"), None)
        step = 1.6 * max(max(body.role.size) for body in things)
        if table is None:
            spot = people[0].to_world(np.array([0.0, 0, 0.62])) if people else np.zeros(3)
            size = (
                max(step * len(things), 0.45 if people else 0),
                _TABLE_HEIGHT,
                min(max(step, 0.45 * bool(people)), 0.5),
            )
            table = Body(Role("", "table" if people else "box", size))
            self._put(
                table,
                (spot[0], spot[2]),
                people[0].facing if people else 0,
                spaced=not people or people[0].mount is not None,
            )
            self.props.append(
                Prop(form="table" if people else "box", position=point(table.position), size=size, facing=table.facing)
            )
        step = min(step, table.role.size[0] / len(things))
        for number, body in enumerate(things):
            body.position = table.to_world(np.array([step * (number - (len(things) - 1) / 2), table.role.size[1], 0]))
            # Seen from its front, a thing has the room behind it and not its owner's waist.
            body.facing = float(facing_of(body.position - people[0].position)) - 100 if people else 0

    def _put(self, body: Body, wanted: tuple[float, float], facing: float, spaced: bool = True) -> Body:
        """At `wanted`, or the nearest free spot on a spiral around it."""
        body.facing = facing
        for turn in count():
            body.position = (
                np.array([wanted[0], 0, wanted[1]])
                + direction(180 + 137.5 * turn) * turn**0.7 * max(body.radius, 0.5) / 2
            )
            if not spaced or all(body.distance_to(other) > body.radius + other.radius + 0.15 for other in self.placed):
                break
        self.placed.append(body)
        return body
