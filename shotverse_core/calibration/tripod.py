"""A camera that does not travel: locked, panning or zooming."""

import cv2
import numpy as np

from ..trajectory.geometry import nearest_rotation, unit
from .adjustment import Freedom, adjust
from .bundle import Bundle
from .estimators import on_one_plane
from .tracks import Tracks

TURNING = Freedom(travel=False)
_LEAST_ZOOM = 1.015
_CELL = 80


def turn_and_zoom(a: np.ndarray, b: np.ndarray, focal: float) -> tuple[np.ndarray, float]:
    """The second view's rotation in the first, and its focal length, from matches that all fit."""
    rays = unit(np.c_[a, np.full(len(a), focal)])
    zoom = np.sqrt(b.var(0).sum() / max(a.var(0).sum(), 1e-9))
    for _ in range(3):
        others = unit(np.c_[b, np.full(len(b), focal * zoom)])
        zoom *= np.sqrt(others.var(0).sum() / max(rays.var(0).sum(), 1e-18))
    return nearest_rotation(rays.T @ others), focal * zoom


def solve_tripod(tracks: Tracks, keyframes: list[int], focal: float) -> Bundle:
    bundle = Bundle.of(tracks, keyframes, focal)
    bundle.station[:], bundle.lens = keyframes[0], bundle.frames.copy()
    steps = [
        tuple(own.astype(float) for own in tracks.shared(*keyframes[i : i + 2])) for i in range(len(keyframes) - 1)
    ]
    for i, (a, b) in enumerate(steps, 1):
        fits = _background(a, b)
        turn, bundle.focals[i] = turn_and_zoom(a[fits], b[fits], bundle.focals[i - 1])
        bundle.rotations[i] = bundle.rotations[i - 1] @ turn
    bundle.expected_focals = bundle.focals * focal / bundle.focals.min()
    _fit(bundle)
    if bundle.focals.max() < _LEAST_ZOOM * bundle.focals.min():
        bundle.lens[:], bundle.focals[:], bundle.expected_focals[:] = keyframes[0], np.median(bundle.focals), focal
        _fit(bundle)
    return bundle


def still_share(bundle: Bundle) -> float:
    """How much of the picture a camera that does not travel explains, closely, over each point's whole life.

    People leave the rest of the picture exact. Travel leaves a little error nearly everywhere.
    """
    rows = bundle.sightings(bundle.views())
    values = np.c_[bundle.pixels, np.log(bundle.focals[bundle.view])]
    points, places = bundle.per_point(rows, np.c_[values, values**2, np.minimum(bundle.errors(rows), 50) ** 2])
    lives = np.bincount(bundle.point)[points]
    # A followed point drifts as it travels, and more as its patch grows in a zoom.
    drift = np.sqrt(np.maximum(places[:, 3:6] - places[:, :3] ** 2, 0)) @ [0.004, 0.004, 3]
    exact = np.sqrt(places[:, 6]) < 0.2 + drift
    long = lives >= max(np.quantile(lives[lives > 1], 0.4), 2)
    cells = np.unique((places[long, :2] // _CELL) @ [1, 1000], return_inverse=True)[1]
    return float(np.mean(np.bincount(cells, exact[long]) / np.bincount(cells)))


def _background(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """A turn is nearly a similarity, whereas a full homography could bend to take in a person as well."""
    similar = cv2.estimateAffinePartial2D(a, b, ransacReprojThreshold=1 + 0.1 * np.median(np.abs(b - a)))[1][:, 0] > 0
    fits = np.zeros(len(a), bool)
    fits[similar] = on_one_plane(a[similar], b[similar], 1.0)
    return fits if fits.sum() >= 4 else np.ones(len(a), bool)


def _fit(bundle: Bundle) -> None:
    rows, free = bundle.sightings(bundle.views()), bundle.views()
    # The long tracks that tell the lens best are thrown out while it is wrong, so they get several chances.
    for tolerance in (8.0, 4.0, 3.0, 3.0, 2.0, 2.0):
        bundle.place_along_rays(rows)
        bundle.judge(rows, tolerance)
        before = bundle.focals.copy()
        adjust(bundle, rows, free, TURNING, iterations=8)
        if np.allclose(bundle.focals, before, rtol=0.005) and tolerance < 8:
            break
    bundle.place_along_rays(rows)
    bundle.judge(rows)
