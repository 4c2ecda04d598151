"""SIFT features, and which pictures are worth matching by them."""

from typing import NamedTuple

import cv2
import numpy as np

from .clip import Clip
from .overlays import Overlays
from .tracks import FEW

_FEATURES, _VOTING_FEATURES = 2500, 800
_RATIO = 0.85
_PARTNERS, _PAIRS_A_PARTNER = 5, 6


class Features(NamedTuple):
    pixels: np.ndarray  # from the middle of the picture; the strongest come first
    codes: np.ndarray

    def roots(self, count: int | None = None) -> np.ndarray:
        """RootSIFT: unit vectors."""
        codes = self.codes[:count].astype(np.float32)
        return np.sqrt(codes / np.maximum(codes.sum(1, keepdims=True), 1))


def features_of(clip: Clip, overlays: Overlays, frame: int) -> Features:
    evened = cv2.createCLAHE(3, (4, 4)).apply(clip.grey(frame))  # two shots may be exposed differently
    sift = cv2.SIFT.create(_FEATURES, 3, 0.015, 10, 1.6, cv2.CV_8U, True)
    found, codes = sift.detectAndCompute(evened, overlays.usable(frame))
    if not found:
        return Features(np.zeros((0, 2)), np.zeros((0, 128), np.uint8))
    order = np.argsort([-point.response * point.size for point in found])
    return Features(np.array([point.pt for point in found])[order] - clip.middle, codes[order])


def likely_pairs(features: list[Features], owner: np.ndarray) -> list[tuple[int, int]]:
    """Each feature votes for the pictures that hold its nearest neighbours, so that not every pair is tried."""
    roots = [own.roots(_VOTING_FEATURES) for own in features]
    codes, picture = np.concatenate(roots), np.repeat(np.arange(len(roots)), [len(own) for own in roots])
    if len(codes) < FEW:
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
    pairs: set[tuple[int, int]] = set()
    for passage in np.unique(owner):
        best = np.zeros(owner.max() + 1)
        np.maximum.at(best, owner, votes[owner == passage].max(0))
        for partner in np.argsort(-best)[: min(_PARTNERS, np.count_nonzero(best))]:
            pairs |= _spread_out(votes, *(np.flatnonzero(owner == own) for own in sorted((passage, partner))))
    return sorted(pairs)


def _spread_out(votes: np.ndarray, these: np.ndarray, those: np.ndarray) -> set[tuple[int, int]]:
    """Pairs from all along two shots. Those from one end alone leave the shots' relative size loose."""
    left, pairs = votes[np.ix_(these, those)], set()
    for _ in range(_PAIRS_A_PARTNER):
        a, b = np.unravel_index(left.argmax(), left.shape)
        if left[a, b] > 0:
            pairs.add((int(these[a]), int(those[b])))
        near_a, near_b = (np.exp(-4 * np.abs(np.arange(n) - i) / n) for i, n in zip((a, b), left.shape, strict=True))
        left *= np.outer(1 - 0.6 * near_a, 1 - 0.6 * near_b)
        left[a, b] = 0
    return pairs


def nearest_pairs(a: Features, b: Features) -> np.ndarray:
    """(n, 2) indices: mutually nearest, and distinct from the next nearest."""
    if min(len(a.pixels), len(b.pixels)) < FEW:
        return np.zeros((0, 2), int)
    likeness, own = a.roots() @ b.roots().T, np.arange(len(a.pixels))
    best = likeness.argmax(1)
    first = likeness[own, best]
    mutual = first >= likeness.max(0)[best]
    likeness[own, best] = 0
    return np.c_[own, best][mutual & (1 - first < _RATIO**2 * (1 - likeness.max(1)))]
