"""Points that two shots have in common, found by SIFT on a few keyframes of each."""

import cv2
import numpy as np
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from .bundle import Bundle
from .clip import Clip, Progress
from .estimators import on_one_scene
from .features import Features, features_of, likely_pairs, nearest_pairs
from .flow import follow
from .overlays import Overlays
from .passages import Passage
from .tracks import FEW, Tracks

LEAST_MATCHES = 20
_AMPLE_MATCHES = 150
_FOLLOWED_KEYFRAMES = 3


def anchors_of(passage: Passage) -> np.ndarray:
    """Indices of the keyframes that stand for the passage."""
    count = len(passage.bundle.frames)
    wanted = {"locked": 1, "zoom": 3}.get(passage.kind, min(max(count // 4 + 1, 5), 24))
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
        features.append(features_of(clip, overlays, bundle.frames[view]))
    ends = [np.zeros((0, 3))]  # view, x and y; each two rows are a match
    for a, b in likely_pairs(features, owner[views]):
        progress("Matching shots", 1)
        pairs = _matches(clip, tracks, bundle.frames[views[[a, b]]], features[a], features[b])
        ends.append(np.c_[np.tile(views[[a, b]], len(pairs)), pairs.reshape(-1, 2)])
    matched, joins = np.unique(np.concatenate(ends), axis=0, return_inverse=True)
    if not len(matched):
        return
    graph = coo_matrix((np.ones(joins.size // 2), joins.reshape(-1, 2).T), (len(matched),) * 2)
    count, point = connected_components(graph, directed=False)
    view, pixels = matched[:, 0].astype(int), matched[:, 1:]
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


def _matches(clip: Clip, tracks: Tracks, frames: np.ndarray, a: Features, b: Features) -> np.ndarray:
    """(n, 2, 2) pixels in the two frames, on one epipolar geometry."""
    indices = nearest_pairs(a, b)
    pairs = np.stack([a.pixels[indices[:, 0]], b.pixels[indices[:, 1]]], axis=1)
    if len(pairs) < FEW:
        return pairs[:0]
    fits = on_one_scene(pairs[:, 0], pairs[:, 1])
    if 0.8 * LEAST_MATCHES <= fits.sum() < _AMPLE_MATCHES:
        pairs = np.r_[pairs[fits], _guided(clip, tracks, frames, pairs[fits])]
        # Any dozen matches fit some geometry, so few of them count only if many more then turn up.
        return (
            pairs[more] if (more := on_one_scene(pairs[:, 0], pairs[:, 1])).sum() >= 1.5 * LEAST_MATCHES else pairs[:0]
        )
    return pairs[fits] if fits.sum() >= LEAST_MATCHES else pairs[:0]


def _guided(clip: Clip, tracks: Tracks, frames: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    """Warped to look like the second frame, the first one's corners can be followed into it."""
    pairs, corners = (pairs + clip.middle).astype(np.float32), tracks.pixels[frames[0]] + clip.middle
    warp, inliers = cv2.findHomography(pairs[:, 0], pairs[:, 1], cv2.USAC_FAST, 0.02 * clip.side)
    if warp is None or inliers.sum() < 0.75 * FEW or not len(corners):
        return np.zeros((0, 2, 2))
    before, after = (clip.grey(frame) for frame in frames)
    warped = cv2.warpPerspective(before, warp, after.shape[::-1], borderMode=cv2.BORDER_REPLICATE)
    starts, seeds = (cv2.perspectiveTransform(own[None], warp)[0] for own in (corners, pairs[:, 0].copy()))
    inside = np.all((starts > 0) & (starts < after.shape[::-1]), axis=1)
    corners, starts = corners[inside], starts[inside]
    parallax = np.median((pairs[:, 1] - seeds)[KDTree(seeds).query(starts, 3)[1]], axis=1)
    moved, found = follow(warped, after, starts, starts + parallax)
    back, _ = follow(after, warped, moved, moved - parallax)
    return np.stack([corners, moved], axis=1)[found & (np.linalg.norm(back - starts, axis=1) < 0.7)] - clip.middle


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
