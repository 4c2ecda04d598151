"""The order of the data. It follows from the seed alone, so it is the same at any world size and after a resume."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import count

import numpy as np


def micro_batches(layouts: Sequence[Hashable], size: int, seed: int) -> Iterator[list[int]]:
    """Indices, without end. Samples that go through one forward have the same layout."""
    groups = defaultdict(list)
    for index, layout in enumerate(layouts):
        groups[layout].append(index)
    for epoch in count():
        chance = np.random.default_rng([seed, epoch])
        # A group that does not fill its last micro-batch starts over.
        rows = np.concatenate([np.resize(chance.permutation(g), (-(-len(g) // size), size)) for g in groups.values()])
        yield from chance.permutation(rows).tolist()
