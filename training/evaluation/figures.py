"""A figure with the model behind it, or the reason why there is none."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Figure:
    track: str
    metric: str
    value: float | None
    model: str = ""
    note: str = ""


def mean_figure(track: str, metric: str, values: Iterable[float | None], model: str) -> Figure:
    """It says how many could be measured, so that a mean of the easy ones does not pass for a mean of all."""
    everything = list(values)
    known = [value for value in everything if value is not None]
    return Figure(track, metric, float(np.mean(known)) if known else None, model, f"{len(known)} of {len(everything)}")
