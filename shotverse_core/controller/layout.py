"""Which latent frames belong to which shot."""

from collections.abc import Sequence
from itertools import pairwise

from ..errors import ShotVerseError
from ..trajectory.grid import STRIDE

Edges = tuple[int, ...]  # shot s holds the latent frames edges[s] up to edges[s + 1]


def latent_edges(frames: int, cuts: Sequence[int]) -> Edges:
    """Latent frame 0 holds frame 0 and latent frame l holds frames 4l-3 to 4l, so a cut at 37 starts latent 10."""
    ends = [*cuts, frames]
    if any(end % STRIDE != 1 for end in ends) or any(a >= b for a, b in pairwise([0, *ends])):
        raise ShotVerseError(f"The cuts {list(cuts)} in {frames} frames are off the 4n+1 grid; conform the plan first.")
    return (0, *((end - 1) // STRIDE + 1 for end in ends))


def shot_of_each_frame(edges: Edges) -> list[int]:
    return [shot for shot, (start, end) in enumerate(pairwise(edges)) for _ in range(start, end)]
