"""Bundle adjustment in which views may share a centre or a lens, and a lens has a prior. COLMAP's has neither."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import spsolve
from scipy.spatial.transform import Rotation

from .bundle import Bundle

_SCALE = 0.7  # pixels, of the Cauchy loss
_LENS_PRIOR = 6.0  # pixels of error that a lens wrong by a factor of e is worth
_UNKNOWNS = 7  # a view's: turn, centre, log focal length


@dataclass(frozen=True)
class Freedom:
    travel: bool = True
    lens: bool = True
    points: bool = True


def adjust(bundle: Bundle, rows: np.ndarray, free: np.ndarray, freedom: Freedom, iterations: int = 10) -> float:
    """Levenberg-Marquardt on the good ones of these sightings, moving the `free` views. Gives the mean loss."""
    rows = rows[bundle.good[rows]]
    rows = rows[np.argsort(bundle.view[rows], kind="stable")]
    if not len(rows):
        return np.inf
    problem = _Problem(bundle, rows, free, freedom)
    loss, damping = problem.loss(), 1e-4
    for _ in range(iterations):
        system, before = problem.linearised(), problem.state()
        while damping < 1e4:
            problem.step(system, damping)
            if (reached := problem.loss()) < loss:
                break
            problem.restore(before)
            damping *= 10
        else:
            break
        gain, loss, damping = 1 - reached / loss, reached, max(damping / 10, 1e-8)
        if gain < 3e-4:
            break
    return loss / len(rows)


class _Problem:
    def __init__(self, bundle: Bundle, rows: np.ndarray, free: np.ndarray, freedom: Freedom) -> None:
        self.bundle, self.rows, self.freedom = bundle, rows, freedom
        self.views, self.view = np.unique(bundle.view[rows], return_inverse=True)
        self.points, self.point = np.unique(bundle.point[rows], return_inverse=True)
        self.by_view, self.by_point = (
            sparse.csr_matrix((np.ones(len(rows)), (own, np.arange(len(rows))))) for own in (self.view, self.point)
        )
        # What a fixed view shares with a free one is fixed.
        held = self.views[~free[self.views]]
        groups = [np.arange(len(free))] * 3 + [bundle.station] * 3 + [bundle.lens]
        allowed = [True] * 3 + [freedom.travel] * 3 + [freedom.lens]
        labels = np.full((len(free), _UNKNOWNS), -1)
        for column, (group, is_allowed) in enumerate(zip(groups, allowed, strict=True)):
            moves = is_allowed & np.isin(group, np.setdiff1d(group[self.views], group[held]))
            labels[moves, column] = group[moves] * _UNKNOWNS + column
        slots = np.flatnonzero(labels.ravel() >= 0)
        unknowns = np.unique(labels.ravel()[slots], return_inverse=True)[1]
        shape = labels.size, unknowns.max(initial=-1) + 1
        self.spread = sparse.csr_matrix((np.ones(len(slots)), (slots, unknowns)), shape=shape)
        self.own_spread = self.spread[(self.views[:, None] * _UNKNOWNS + np.arange(_UNKNOWNS)).ravel()]
        self.prior = _LENS_PRIOR**2 / len(self.views) * freedom.lens

    def state(self) -> list[np.ndarray]:
        bundle = self.bundle
        return [bundle.rotations.copy(), bundle.centres.copy(), bundle.focals.copy(), bundle.points[self.points]]

    def restore(self, state: list[np.ndarray]) -> None:
        bundle = self.bundle
        bundle.rotations[:], bundle.centres[:], bundle.focals[:], bundle.points[self.points] = state

    def loss(self) -> float:
        squares = np.minimum(self.bundle.errors(self.rows), 100) ** 2
        return float(_SCALE**2 * np.log1p(squares / _SCALE**2).sum() + self.prior * np.sum(self._lens_errors() ** 2))

    def linearised(self) -> tuple[np.ndarray, ...]:
        bundle, count = self.bundle, len(self.rows)
        seen, view = bundle.in_camera(self.rows), bundle.view[self.rows]
        depth, focal = np.maximum(seen[:, 2], 1e-9), bundle.focals[view]
        flat = seen[:, :2] / depth[:, None]
        miss = flat * focal[:, None] - bundle.pixels[self.rows]
        weight = (seen[:, 2] > 1e-9) / np.sqrt(1 + (miss**2).sum(1) / _SCALE**2)
        x, y = np.clip(flat, -10, 10).T
        turn = np.stack([x * y, -1 - x * x, y, 1 + y * y, -x * y, -x], axis=1).reshape(count, 2, 3)
        axes = bundle.rotations[view].transpose(0, 2, 1)
        to_point = (axes[:, :2] - flat[:, :, None] * axes[:, 2:]) / depth[:, None, None]
        columns = np.concatenate([turn, -to_point, flat[:, :, None], to_point], axis=2) * focal[:, None, None]
        columns = np.concatenate([columns, miss[:, :, None]], axis=2) * weight[:, None, None]
        products = columns.transpose(0, 2, 1)[:, :10] @ columns
        views = (self.by_view @ products[:, :7].reshape(count, -1)).reshape(-1, 7, 11)
        points = (self.by_point @ products[:, 7:, 7:].reshape(count, -1)).reshape(-1, 3, 4)
        views[:, 6, 6] += self.prior
        views[:, 6, 10] += self.prior * self._lens_errors()
        return views[..., :7], views[..., 10], points[..., :3], points[..., 3], products[:, :7, 7:10]

    def step(self, system: tuple[np.ndarray, ...], damping: float) -> None:
        """The points are eliminated first, which leaves a small system in the views."""
        views, view_slopes, points, point_slopes, mixed = system
        count = len(self.views)
        diagonal = views.diagonal(axis1=1, axis2=2)[:, :, None] * np.eye(_UNKNOWNS)
        reduced = sparse.bsr_matrix((views + damping * diagonal, np.arange(count), np.arange(count + 1)))
        slopes = view_slopes.ravel()
        if self.freedom.points:
            sizes = np.trace(points, axis1=1, axis2=2)[:, None, None]
            roots = np.linalg.inv(np.linalg.cholesky(points + (0.1 * damping * sizes + 1e-12) * np.eye(3)))
            starts = np.searchsorted(self.view, np.arange(count + 1))
            coupling = sparse.bsr_matrix((mixed @ roots[self.point].transpose(0, 2, 1), self.point, starts))
            whitened = (roots @ point_slopes[..., None]).ravel()
            reduced, slopes = reduced - coupling @ coupling.T, slopes - coupling @ whitened
        own = self.own_spread
        square = (own.T @ reduced.tocsr() @ own + 1e-9 * sparse.identity(own.shape[1])).tocsc()
        solution = -np.atleast_1d(spsolve(square, own.T @ slopes)) if own.shape[1] else np.zeros(0)
        solution = np.nan_to_num(solution, posinf=0, neginf=0)
        bundle, change = self.bundle, (self.spread @ solution).reshape(-1, _UNKNOWNS)
        bundle.rotations[self.views] @= Rotation.from_rotvec(change[self.views, :3]).as_matrix()
        bundle.centres += change[:, 3:6]
        bundle.focals *= np.exp(np.clip(change[:, 6], -1, 1))
        if self.freedom.points:
            pull = (whitened + coupling.T @ (own @ solution)).reshape(-1, 3, 1)
            bundle.points[self.points] -= (roots.transpose(0, 2, 1) @ pull)[..., 0]

    def _lens_errors(self) -> np.ndarray:
        return np.log(self.bundle.focals[self.views] / self.bundle.expected_focals[self.views])
