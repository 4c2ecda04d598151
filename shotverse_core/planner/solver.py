"""Choosing the side from which a shot is taken: clear of everything, unhidden, and right for the cut."""

import math

import numpy as np

from ..script.directions import Directions
from ..trajectory import Prop
from ..trajectory.geometry import unit
from .amounts import Job
from .blocking import Route
from .body import Body
from .candidates import OTHER_COVERAGE, candidates
from .chance import Chance
from .line import Lines
from .situation import Situation
from .take import Take, faults, take_from

_LEAST_CHANGE = 34  # degrees between consecutive shots of one subject at one size
_JUMP_CUT = 100


class Solver:
    def __init__(self, bodies: list[Body], props: list[Prop], aspect: float) -> None:
        self.bodies, self.props, self.aspect = bodies, props, aspect
        self._lines = Lines()
        self._last: tuple[tuple[str, ...], str | None, np.ndarray] | None = None

    def solve(
        self, shot: Directions, upcoming: Directions, routes: dict[Body, Route], seconds: float, chance: Chance
    ) -> tuple[Take, list[str]]:
        """The best take, and what it still gets wrong where the text left no better one."""
        given = Situation(self.bodies, self.props, self._lines, Job(shot, self.aspect, seconds), routes, chance)
        best: tuple[float, Take, list[str]] | None = None
        for reluctance, setup in candidates(given, upcoming):
            take = take_from(given, setup)
            wrong = faults(given, take) | {"the cut changes the view by under 30°": _JUMP_CUT * self._jumps(shot, take)}
            cost = reluctance + sum(wrong.values())
            if best is None or cost < best[0]:
                unmet = [words for words, weight in wrong.items() if weight]
                unmet += [f"there is no clear view past {shot.beside}"] * bool(
                    shot.beside and reluctance >= OTHER_COVERAGE
                )
                best = cost, take, unmet
                if not any(wrong.values()):
                    break
        assert best is not None
        _, take, unmet = best
        self._lines.establish(given.line, take.cameras[-1], take.routes)
        self._last = shot.on, shot.end_size or shot.size, unit(take.cameras[-1] - take.interests[-1])
        return take, unmet

    def _jumps(self, shot: Directions, take: Take) -> bool:
        if self._last is None or self._last[:2] != (shot.on, shot.size):
            return False
        return bool(unit(take.cameras[0] - take.interests[0]) @ self._last[2] > math.cos(math.radians(_LEAST_CHANGE)))
