"""Every form but the person, as solids in a unit box: x and z span -0.5..0.5, y spans 0..1, +z is the front."""

from functools import cache
from typing import NamedTuple

import numpy as np

from ..trajectory.geometry import about_axis
from .solids import Kind, Solids

BOX, BALL, CYLINDER, PYRAMID = Kind


class Part(NamedTuple):
    kind: Kind
    centre: tuple[float, float, float]
    size: tuple[float, float, float]
    accent: bool = False
    sideways: bool = False  # a cylinder whose axis is x, as a wheel's is
    swing: float = 0.0  # how far it moves along z in a stride


def _pair(part: Part) -> list[Part]:
    x, y, z = part.centre
    return [part, part._replace(centre=(-x, y, z), swing=-part.swing)]


def _four(part: Part) -> list[Part]:
    x, y, z = part.centre
    return _pair(part) + _pair(part._replace(centre=(x, y, -z), swing=-part.swing))


_FORMS: dict[str, list[Part]] = {
    "box": [Part(BOX, (0, 0.5, 0), (1, 1, 1))],
    "ball": [Part(BALL, (0, 0.5, 0), (1, 1, 1))],
    "cylinder": [Part(CYLINDER, (0, 0.5, 0), (1, 1, 1))],
    "pyramid": [Part(PYRAMID, (0, 0.5, 0), (1, 1, 1))],
    "rock": [Part(BALL, (-0.08, 0.25, 0), (0.84, 1.5, 0.9)), Part(BALL, (0.2, 0.1, 0.12), (0.6, 1, 0.7))],
    "tree": [
        Part(CYLINDER, (0, 0.25, 0), (0.11, 0.5, 0.11), accent=True),
        Part(BALL, (0.06, 0.73, 0), (0.8, 0.54, 0.86)),
        Part(BALL, (-0.18, 0.6, 0.08), (0.64, 0.36, 0.7)),
    ],
    "plant": [
        Part(CYLINDER, (0, 0.3, 0), (0.08, 0.6, 0.08), accent=True),
        Part(BALL, (0, 0.72, 0), (0.8, 0.56, 0.8)),
        *_pair(Part(BALL, (0.24, 0.32, 0), (0.52, 0.2, 0.4))),
    ],
    "building": [
        Part(BOX, (0, 0.49, 0), (0.96, 0.98, 0.96)),
        Part(BOX, (0, 0.985, 0), (1, 0.03, 1), accent=True),
        *(Part(BOX, (0, y, 0), size, accent=True)
          for y in (0.3, 0.55, 0.8) for size in ((0.97, 0.1, 0.76), (0.76, 0.1, 0.97))),
    ],
    "tower": [
        Part(CYLINDER, (0, 0.2, 0), (1, 0.4, 1)),
        Part(CYLINDER, (0, 0.6, 0), (0.78, 0.4, 0.78)),
        Part(CYLINDER, (0, 0.85, 0), (0.6, 0.1, 0.6), accent=True),
        Part(PYRAMID, (0, 0.95, 0), (0.75, 0.1, 0.75)),
    ],
    "statue": [
        Part(BOX, (0, 0.05, 0), (1, 0.1, 1), accent=True),
        Part(BOX, (0, 0.24, 0), (0.6, 0.28, 0.6), accent=True),
        Part(CYLINDER, (0, 0.51, 0), (0.38, 0.28, 0.32)),
        Part(BALL, (0, 0.66, 0), (0.44, 0.32, 0.34)),
        Part(BALL, (0, 0.85, 0.02), (0.19, 0.09, 0.2)),
        Part(BALL, (-0.2, 0.86, 0), (0.11, 0.26, 0.11)),
        Part(BALL, (-0.2, 0.98, 0), (0.1, 0.04, 0.1), accent=True),
        Part(BALL, (0.23, 0.68, 0.06), (0.12, 0.2, 0.14)),
    ],
    "table": [Part(BOX, (0, 0.97, 0), (1, 0.06, 1)), *_four(Part(BOX, (0.43, 0.47, 0.43), (0.06, 0.94, 0.06), True))],
    "seat": [
        Part(BOX, (0, 0.44, 0), (1, 0.1, 1)),
        Part(BOX, (0, 0.76, -0.45), (1, 0.48, 0.1)),
        *_four(Part(BOX, (0.44, 0.2, 0.42), (0.07, 0.4, 0.1), accent=True)),
    ],
    "panel": [Part(BOX, (0, 0.7, 0), (1, 0.6, 0.4)), *_pair(Part(BOX, (0.35, 0.2, 0), (0.05, 0.4, 1), True))],
    "lamp": [Part(CYLINDER, (0, 0.45, 0), (0.22, 0.9, 0.22), True), Part(BALL, (0, 0.93, 0), (1, 0.14, 1))],
    "bottle": [
        Part(CYLINDER, (0, 0.3, 0), (1, 0.6, 1)),
        Part(BALL, (0, 0.6, 0), (1, 0.3, 1)),
        Part(CYLINDER, (0, 0.8, 0), (0.3, 0.2, 0.3)),
        Part(CYLINDER, (0, 0.92, 0), (0.46, 0.16, 0.46), accent=True),
        Part(BOX, (0, 0.32, 0.42), (0.44, 0.22, 0.18), accent=True),
    ],
    "ring": [
        *(Part(BALL, (0.41 * np.sin(turn), 0.42 + 0.35 * np.cos(turn), 0), (0.18, 0.15, 0.7))
          for turn in np.linspace(0, 2 * np.pi, 28, endpoint=False)),
        Part(BALL, (0, 0.88, 0), (0.3, 0.24, 1), accent=True),
    ],
    # Open-topped, so that whoever drives it can be seen.
    "car": [
        Part(BOX, (0, 0.36, 0), (0.94, 0.4, 0.98)),
        Part(BALL, (0, 0.52, 0.3), (0.92, 0.26, 0.39)),
        Part(BALL, (0, 0.52, -0.32), (0.92, 0.34, 0.35)),
        Part(BALL, (0, 0.56, 0.12), (0.86, 0.5, 0.14), accent=True),
        *_pair(Part(BALL, (0.2, 0.62, -0.17), (0.24, 0.66, 0.07), accent=True)),
        *_pair(Part(BALL, (0.47, 0.62, 0.12), (0.09, 0.07, 0.02))),
        *_pair(Part(BOX, (0.3, 0.46, -0.49), (0.24, 0.07, 0.01), accent=True)),
        *_pair(Part(BALL, (0.32, 0.45, 0.485), (0.2, 0.11, 0.03), accent=True)),
        Part(BOX, (0, 0.28, 0.49), (0.5, 0.12, 0.01), accent=True),
        *_four(Part(CYLINDER, (0.43, 0.24, 0.31), (0.14, 0.48, 0.15), accent=True, sideways=True)),
    ],
    "bike": [
        Part(BALL, (0, 0.55, 0), (0.55, 0.36, 0.62)),
        Part(CYLINDER, (0, 0.66, 0.29), (0.1, 0.6, 0.035)),
        Part(CYLINDER, (0, 0.97, 0.29), (1, 0.04, 0.02), accent=True, sideways=True),
        *(Part(CYLINDER, (0, 0.28, z), (0.18, 0.56, 0.31), accent=True, sideways=True) for z in (-0.34, 0.34)),
    ],
    "boat": [
        Part(BALL, (0, 0.1, 0), (1, 0.36, 1)),
        Part(BOX, (0, 0.34, -0.2), (0.5, 0.22, 0.22)),
        Part(CYLINDER, (0, 0.6, 0.16), (0.05, 0.8, 0.017), accent=True),
    ],
    "aircraft": [
        Part(BALL, (0, 0.27, 0), (0.15, 0.54, 1)),
        Part(BALL, (0, 0.32, 0.04), (1, 0.07, 0.2)),
        Part(BALL, (0, 0.66, -0.4), (0.05, 0.68, 0.16), accent=True),
        Part(BALL, (0, 0.52, 0.26), (0.08, 0.2, 0.18), accent=True),
    ],
    "animal": [
        Part(BALL, (0, 0.56, -0.07), (1, 0.38, 0.72)),
        Part(BALL, (0, 0.72, 0.22), (0.5, 0.36, 0.2)),
        Part(BALL, (0, 0.86, 0.34), (0.58, 0.24, 0.3)),
        Part(BALL, (0, 0.6, -0.44), (0.14, 0.2, 0.12), accent=True),
        *_pair(Part(BALL, (0.2, 0.9, 0.42), (0.1, 0.045, 0.04), accent=True)),
        *_four(Part(BALL, (0.26, 0.27, 0.2), (0.28, 0.58, 0.1), swing=0.05)),
    ],
    "bird": [
        Part(BALL, (0, 0.48, -0.08), (1, 0.5, 0.84)),
        Part(BALL, (0, 0.84, 0.24), (0.55, 0.32, 0.32)),
        Part(BALL, (0, 0.82, 0.42), (0.14, 0.08, 0.16), accent=True),
        *_pair(Part(CYLINDER, (0.16, 0.14, 0), (0.07, 0.28, 0.04), accent=True, swing=0.08)),
    ],
}  # fmt: skip


def form_solids(form: str, step: float = 0.0) -> Solids:
    """Materials are 0 for the body and 1 for accents. `step` runs from -1 to 1 through a stride."""
    solids, swings = _at_rest(form)
    return solids._replace(centres=solids.centres + step * swings) if step else solids


@cache
def _at_rest(form: str) -> tuple[Solids, np.ndarray]:
    parts = _FORMS[form]
    solids = Solids(
        np.array([part.kind for part in parts]),
        np.array([np.diag(part.size) / 2 @ about_axis(2, 90 * part.sideways) for part in parts]),
        np.array([part.centre for part in parts], dtype=float),
        np.array([part.accent for part in parts], dtype=int),
    )
    return solids, np.array([(0, 0, part.swing) for part in parts], dtype=float)
