"""Whether cuts fall where they were planned."""

from collections.abc import Sequence


def cut_accuracy(planned: Sequence[Sequence[int]], found: Sequence[Sequence[int]], tolerance: int) -> float:
    """F1 over all videos, so that a missed cut and an unplanned one both count. `tolerance` is in frames."""
    hits = 0
    for wanted, got in zip(planned, found, strict=True):
        free = sorted(got)
        for cut in sorted(wanted):
            if near := [own for own in free if abs(own - cut) <= tolerance]:
                free.remove(near[0])
                hits += 1
    total = sum(map(len, (*planned, *found)))
    return 2 * hits / total if total else 1.0
