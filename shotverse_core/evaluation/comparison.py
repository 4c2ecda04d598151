"""One shot's planned and recovered cameras, side by side."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from ..trajectory.geometry import degrees_between, to_quaternions

Verdict = Literal["followed", "partly followed", "not followed", "cannot tell"]
# The least of each move that a solve shows reliably: degrees, shares of the scene's depth, and log zoom.
_VISIBLE = {"turn": 2.0, "travel": 0.03, "zoom": 0.05}
_CLOSE, _FAR = 0.3, 0.7  # the miss, as a share of the planned move


@dataclass(frozen=True)
class Comparison:
    """Poses are relative to the first frame. `scale` takes recovered metres to planned ones, if the depths tell."""

    planned: np.ndarray
    recovered: np.ndarray
    planned_focals: np.ndarray
    recovered_focals: np.ndarray
    depth: float
    scale: float | None

    @property
    def rotation_error(self) -> float:
        """Mean degrees."""
        return float(degrees_between(self.planned, self.recovered).mean())

    @cached_property
    def best_scale(self) -> float:
        wanted, got = self.planned[:, :3, 3], self.recovered[:, :3, 3]
        return max(float((wanted * got).sum() / max((got * got).sum(), 1e-18)), 0)

    @property
    def translation_error(self) -> float | None:
        """RMS at the scale that fits best, as a share of the planned travel."""
        wanted, got = self.planned[:, :3, 3], self.recovered[:, :3, 3]
        if "travel" not in self.arrived:
            return None
        return float(
            np.sqrt(((self.best_scale * got - wanted) ** 2).sum(1).mean()) / np.linalg.norm(np.ptp(wanted, axis=0))
        )

    @cached_property
    def moves(self) -> dict[str, tuple[np.ndarray, np.ndarray]]:
        """Each kind as planned and as recovered, a row a frame, in units of the least that is visible."""
        scale = self.best_scale if self.scale is None else self.scale
        found = {
            "turn": (_turned(self.planned), _turned(self.recovered)),
            "travel": (self.planned[:, :3, 3] / self.depth, scale * self.recovered[:, :3, 3] / self.depth),
            "zoom": tuple(np.log(own / own[0])[:, None] for own in (self.planned_focals, self.recovered_focals)),
        }
        return {kind: (wanted / _VISIBLE[kind], got / _VISIBLE[kind]) for kind, (wanted, got) in found.items()}

    @cached_property
    def arrived(self) -> dict[str, float]:
        """For each planned move, the share of it that the video has. Below 0 it went the other way."""
        planned = {kind: pair for kind, pair in self.moves.items() if _most(pair[0]) >= 1}
        return {kind: float((wanted * got).sum() / (wanted * wanted).sum()) for kind, (wanted, got) in planned.items()}

    @property
    def unplanned(self) -> list[str]:
        return [kind for kind, (_, got) in self.moves.items() if kind not in self.arrived and _most(got) > 2]

    @property
    def is_ambiguous(self) -> bool:
        """Travel along the lens's axis trades against zoom, so the pictures do not fix how much there was of each."""
        travel = self.planned[:, :3, 3]
        planned = {"travel", "zoom"} <= self.arrived.keys() and _most(travel[:, :2]) < 0.3 * _most(travel)
        return planned and _most(self.recovered[:, :3, 3]) > 0

    @property
    def verdict(self) -> Verdict:
        verdict = self._by_the_numbers()
        return "cannot tell" if verdict != "followed" and self.is_ambiguous else verdict

    def _by_the_numbers(self) -> Verdict:
        worst = max(_most(got - wanted) / max(_most(wanted), 2 / _CLOSE) for wanted, got in self.moves.values())
        if worst > _FAR or any(share < 1 - _FAR for share in self.arrived.values()):
            return "not followed"
        return (
            "followed" if worst <= _CLOSE and all(s > 1 - _CLOSE for s in self.arrived.values()) else "partly followed"
        )


def _most(rows: np.ndarray) -> float:
    return float(np.linalg.norm(rows, axis=1).max())


def _turned(c2w: np.ndarray) -> np.ndarray:
    """Degrees about each axis, added up step by step so that a full orbit is not nothing."""
    rotations = c2w[:, :3, :3]
    steps = to_quaternions(rotations @ np.r_[rotations[:1], rotations[:-1]].transpose(0, 2, 1))
    return np.degrees(2 * np.cumsum(steps[:, :3] * np.sign(steps[:, 3:]), axis=0))
