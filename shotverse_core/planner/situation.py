"""What is settled about a shot before its camera is placed."""

from dataclasses import replace

from ..trajectory import Prop
from .amounts import Job
from .blocking import Route
from .body import Body
from .chance import Chance
from .framing import Framer, natural_lens
from .line import Line, Lines
from .obstacles import Boxes

LEAVES_SUBJECT = ("pan", "tilt", "truck", "pedestal")
_SHORT_WALK = 2.0  # metres: a few steps to a seat are never cut short


class Situation:
    def __init__(
        self, everyone: list[Body], props: list[Prop], lines: Lines, job: Job, routes: dict[Body, Route], chance: Chance
    ) -> None:
        shot, bodies = job.shot, {body.role.id: body for body in everyone}
        self.shot, self.chance, self.everyone = shot, chance, everyone
        self.framed = [bodies[name] for name in shot.on]
        self.lead = self.framed[0] if self.framed else None
        self.beside = bodies[shot.beside] if shot.beside else None
        self.size = shot.size or "medium"
        self.lens = shot.lens or round(natural_lens(shot, job.aspect) * chance.between("lens", 0.92, 1.08))
        self.boxes = Boxes.of(self.everyone, props)
        self.screens = Boxes.of(self.everyone, props, trunks=True)
        route = routes.get(self.lead.root) if self.lead else None
        distance = route.length if route and shot.follow else 0.0
        # With moves of its own a following camera leads: the subject keeps to its aim.
        self.led = distance > 0.01 and shot.has("truck", "pan", *([] if shot.end_size else ["dolly"]))
        self.carrier = self.lead.root if self.lead and route and shot.follow and not self.led else None
        self.job = replace(job, led=distance * self.led, carried=distance * (not self.led))
        self.routes = routes
        self.framer = self._framer(job.aspect)
        self.line: Line | None = lines.between(self.framed, self.beside, self.everyone, self.routes, shot)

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
