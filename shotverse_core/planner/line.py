"""The line of action: cameras stay on one side of it, so that eyelines and screen direction hold across cuts."""

from dataclasses import dataclass

import numpy as np

from ..script.directions import Directions
from ..trajectory.geometry import direction
from .blocking import Route
from .body import Body

_RANGE = 8.0  # metres within which two people share a line
_WIDE_ORBIT = 90  # degrees; an orbit this large is an order to cross


@dataclass(frozen=True)
class Line:
    """From `first` to `second`, or along `first`'s travel. `side` is the one that the cameras must keep, or 0."""

    first: Body
    second: Body | None
    side: float

    def sides(self, cameras: np.ndarray, times: np.ndarray, routes: dict[Body, Route]) -> np.ndarray:
        def place(body: Body) -> np.ndarray:
            return body.position + (routes[body.root].at(times) if body.root in routes else 0)

        start = place(self.first)
        along = place(self.second) - start if self.second else direction(self.first.facing)
        out = cameras - start
        return np.sign(along[..., 0] * out[:, 2] - along[..., 2] * out[:, 0])

    def crossed(self, cameras: np.ndarray, times: np.ndarray, routes: dict[Body, Route]) -> bool:
        sides = self.sides(cameras, times, routes)
        return bool((sides != (self.side or sides[0])).any())


class Lines:
    """The side that each pair, and each lone traveller, has been seen from."""

    def __init__(self) -> None:
        self._sides: dict[tuple[Body, Body | None], float] = {}

    def between(
        self, framed: list[Body], beside: Body | None, everyone: list[Body], routes: dict[Body, Route], shot: Directions
    ) -> Line | None:
        """The line that binds this shot, if any."""
        lead = next((body for body in (*framed, beside) if body and body.role.is_mobile), None)
        if lead is None or shot.angle == "overhead" or shot.coverage == "pov":
            return None
        near = sorted((b for b in everyone if b.role.is_person and b.distance_to(lead) < _RANGE), key=lead.distance_to)
        faced = lead.attention if lead.attention in near else None
        partner = next(
            (b for b in (beside, *framed, faced, *near) if b and b.role.is_person and b.root is not lead.root), None
        )
        if lead.root in routes and (partner is None or partner.root in routes):
            pair: tuple[Body, Body | None] = (next(iter(routes)), None)
            if shot.follow and shot.has("dolly", "truck", "pan"):
                self._sides.pop(pair, None)  # the stated moves decide the side
                return None
        elif partner and lead.role.is_person:
            first, second = sorted((lead, partner), key=everyone.index)
            pair = (first, second)
        else:
            return None
        if sum(move.amount or 0 for move in shot.moves if move.axis == "orbit") >= _WIDE_ORBIT:
            return _Free(*pair, 0)
        side = self._sides.get(pair, 0)
        return Line(*pair, -side if shot.crossing else side)

    def establish(self, line: Line | None, camera: np.ndarray, routes: dict[Body, Route]) -> None:
        """Where a shot ends is the side that the next one keeps."""
        if line is not None:
            self._sides[line.first, line.second] = float(line.sides(camera[None], np.ones(1), routes)[0])


class _Free(Line):
    def crossed(self, cameras: np.ndarray, times: np.ndarray, routes: dict[Body, Route]) -> bool:
        return False
