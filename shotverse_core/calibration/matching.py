"""Points that two shots have in common, found by SIFT on a few keyframes of each."""

from collections import defaultdict
from typing import NamedTuple

import cv2
import numpy as np
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from .bundle import Bundle
from .clip import Clip, Progress
from .estimators import on_one_scene
from .flow import follow
from .overlays import Overlays
from .passages import Passage
from .tracks import Tracks

LEAST_MATCHES = 20
_FEATURES, _VOTING_FEATURES = 2500, 800
_RATIO = 0.8
_PARTNERS, _PAIRS_A_PARTNER = 5, 4
_FOLLOWED_KEYFRAMES = 3


class Features(NamedTuple):
    pixels: np.ndarray  # from the middle of the picture; the strongest come first
    codes: np.ndarray

    def roots(self, count: int | None = None) -> np.ndarray:
        """RootSIFT: unit vectors."""
        codes = self.codes[:count].astype(np.float32)
        return np.sqrt(codes / np.maximum(codes.sum(1, keepdims=True), 1))


def anchors_of(passage: Passage) -> np.ndarray:
    """Indices of the keyframes that stand for the passage."""
    count = len(passage.bundle.frames)
    wanted = {"locked": 1, "zoom": 3}.get(passage.kind, min(max(count // 4 + 1, 4), 24))
    return np.unique(np.linspace(0, count - 1, wanted).round().astype(int))


def add_links(
    bundle: Bundle, owner: np.ndarray, passages: list[Passage], clip: Clip, overlays: Overlays, tracks: Tracks,
    progress: Progress,
) -> None:  # fmt: skip
    """Add the shared points to the bundle of all passages, with -1 for a track. `owner` is each view's passage."""
    views = np.concatenate([np.flatnonzero(owner == i)[anchors_of(passage)] for i, passage in enumerate(passages)])
    features: list[Features] = []
    for view in views:
        progress("Matching shots", len(features) / len(views))
        features.append(_features(clip, overlays, bundle.frames[view]))
    starts = np.cumsum([0, *(len(own.pixels) for own in features)])
    edges = [np.zeros((0, 2), int)]
    for a, b in _likely_pairs(features, owner[views]):
        progress("Matching shots", 1)
        edges.append(_matches(features[a], features[b]) + starts[[a, b]])
    matched, ends = np.unique(np.concatenate(edges), return_inverse=True)
    if not len(matched):
        return
    ends = ends.reshape(-1, 2)
    count, point = connected_components(coo_matrix((np.ones(len(ends)), ends.T), (len(matched),) * 2), directed=False)
    view = views[np.searchsorted(starts, matched, "right") - 1]
    pixels = np.concatenate([own.pixels for own in features])[matched]
    sightings = [(view, point, pixels)]
    for anchor in np.unique(view):
        if passages[owner[anchor]].kind == "travelling":
            own = view == anchor
            for step in (-1, 1):
                sightings += _followed(bundle, owner, clip, tracks, anchor, step, point[own], pixels[own])
    view, point, pixels = map(np.concatenate, zip(*sightings, strict=True))
    bundle.view, bundle.point = np.r_[bundle.view, view], np.r_[bundle.point, point + len(bundle.points)]
    bundle.pixels, bundle.good = np.r_[bundle.pixels, pixels], np.r_[bundle.good, np.zeros(len(view), bool)]
    bundle.tracks, bundle.points = np.r_[bundle.tracks, [-1] * count], np.r_[bundle.points, np.full((count, 3), np.nan)]


def _features(clip: Clip, overlays: Overlays, frame: int) -> Features:
    sift = cv2.SIFT.create(_FEATURES, 3, 0.015, 10, 1.6, cv2.CV_8U, True)
    found, codes = sift.detectAndCompute(clip.grey(frame), overlays.usable(frame))
    if not found:
        return Features(np.zeros((0, 2)), np.zeros((0, 128), np.uint8))
    order = np.argsort([-point.response * point.size for point in found])
    return Features(np.array([point.pt for point in found])[order] - clip.middle, codes[order])


def _likely_pairs(features: list[Features], owner: np.ndarray) -> list[tuple[int, int]]:
    """Each feature votes for the pictures that hold its nearest neighbours, so that not every pair is tried."""
    roots = [own.roots(_VOTING_FEATURES) for own in features]
    codes, picture = np.concatenate(roots), np.repeat(np.arange(len(roots)), [len(own) for own in roots])
    if len(codes) < LEAST_MATCHES:
        return []
    cv2.setRNGSeed(0)
    nearest, squares = cv2.flann.Index(codes, {"algorithm": 1, "trees": 2}).knnSearch(codes, 10, params={"checks": 48})
    votes = np.zeros((len(features),) * 2)
    np.add.at(
        votes,
        (picture[:, None], picture[nearest.astype(int)]),
        np.maximum(1 - squares / squares[:, -1:].clip(1e-6), 0) ** 2,
    )
    votes = (votes + votes.T) * (owner[:, None] != owner)
    pairs = set()
    for passage in np.unique(owner):
        own, by_partner = np.flatnonzero(owner == passage), defaultdict(list)
        for flat in np.argsort(-votes[own], axis=None)[:400]:
            a, b = int(own[flat // len(owner)]), int(flat % len(owner))
            if votes[a, b] > 0:
                by_partner[owner[b]].append((min(a, b), max(a, b)))
        pairs |= {pair for best in list(by_partner.values())[:_PARTNERS] for pair in best[:_PAIRS_A_PARTNER]}
    return sorted(pairs)


def _matches(a: Features, b: Features) -> np.ndarray:
    """(n, 2) indices: mutually nearest, distinct from the next nearest, and on one epipolar geometry."""
    none = np.zeros((0, 2), int)
    if min(len(a.pixels), len(b.pixels)) < LEAST_MATCHES:
        return none
    likeness, own = a.roots() @ b.roots().T, np.arange(len(a.pixels))
    best = likeness.argmax(1)
    first = likeness[own, best]
    mutual = first >= likeness.max(0)[best]
    likeness[own, best] = 0
    pairs = np.c_[own, best][mutual & (1 - first < _RATIO**2 * (1 - likeness.max(1)))]
    if len(pairs) < LEAST_MATCHES:
        return none
    fits = on_one_scene(a.pixels[pairs[:, 0]], b.pixels[pairs[:, 1]])
    return pairs[fits] if fits.sum() >= max(LEAST_MATCHES, 0.25 * len(pairs)) else none


def _followed(
    bundle: Bundle, owner: np.ndarray, clip: Clip, tracks: Tracks, anchor: int, step: int, points: np.ndarray,
    pixels: np.ndarray,
) -> list[tuple[np.ndarray, np.ndarray, np.ndarray]]:  # fmt: skip
    """Sightings in the keyframes to one side, which give the points a depth within their own shot."""
    sightings = []
    for view in range(anchor + step, anchor + step * (_FOLLOWED_KEYFRAMES + 1), step):
        if not (0 <= view < len(owner) and owner[view] == owner[anchor]):
            break
        before, after = bundle.frames[view - step], bundle.frames[view]
        start, end = tracks.shared(before, after)
        if not (len(start) and len(points)):
            break
        guess = pixels + (end - start)[KDTree(start).query(pixels)[1]] + clip.middle
        moved, found = follow(clip.grey(before), clip.grey(after), (pixels + clip.middle).astype(np.float32), guess)
        points, pixels = points[found], moved[found] - clip.middle
        sightings.append((np.full(len(points), view), points, pixels))
    return sightings
