"""What a way of reconstructing must provide. Cuts, tripod shots and the checking of links are the same for all."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from .bundle import Bundle, Focal
from .tracks import Tracks


@dataclass(frozen=True)
class Joining:
    """A passage that may belong to a world. `world` and `new` are masks over the bundle's views."""

    bundle: Bundle
    owner: np.ndarray  # each view's passage
    world: np.ndarray
    new: np.ndarray
    links: np.ndarray  # the sightings, in either, of the points that both see

    def best_pair(self) -> tuple[int, int, np.ndarray, np.ndarray]:
        """The view of the world and the new view that share most, and where each sees those points."""
        bundle = self.bundle
        own, theirs = (self.links[side[bundle.view[self.links]]] for side in (self.new, self.world))
        new = int(np.bincount(bundle.view[own]).argmax())
        own = own[bundle.view[own] == new]
        old = int(np.bincount(bundle.view[theirs[np.isin(bundle.point[theirs], bundle.point[own])]]).argmax())
        theirs = theirs[bundle.view[theirs] == old]
        _, a, b = np.intersect1d(bundle.point[theirs], bundle.point[own], return_indices=True)
        return old, new, bundle.pixels[theirs[a]], bundle.pixels[own[b]]


class Guess(NamedTuple):
    """A similarity that takes the passage into the world, and a factor for its lens."""

    rotation: np.ndarray
    scale: float
    offset: np.ndarray
    zoom: float = 1.0
    station: int | None = None  # one of the world's, if the passage was shot from there


class Backend(Protocol):
    def solve_travelling(self, tracks: Tracks, keyframes: list[int], focal: Focal) -> Bundle | None: ...

    def guesses(self, joining: Joining) -> Iterator[Guess]: ...
