"""The set: enough structure to show parallax, and none of it in the way.

What stands on each cell of a fixed grid depends only on that cell, and a cell that a camera, a line of sight
or a subject needs is left empty. So changing one shot leaves the rest of the set as it was.
"""

import math
from typing import NamedTuple

import numpy as np

from ..trajectory import Prop
from ..trajectory.shot import stable_seed
from ..trajectory.stage import Form

_Size = tuple[float, float, float]
_Pieces = tuple[tuple[Form, _Size], ...]
_TILE, _FURTHEST_CAMERA = (0.5, 45.0)  # tiles double each time a camera is twice as far as this from its subject
_CLEARANCE = 0.4


class _Layer(NamedTuple):
    cell: float
    density: float
    radius: int  # in cells, around each camera
    pieces: _Pieces
    square: bool = False  # lined up with the grid, and leaving the row along X free as a street


_FURNITURE: _Pieces = (
    ("table", (1.1, 0.75, 0.7)), ("box", (0.9, 1.1, 0.45)), ("plant", (0.6, 1.3, 0.6)), ("seat", (0.5, 0.9, 0.5)),
)  # fmt: skip
_BUILDINGS: _Pieces = (("building", (10, 14, 10)), ("building", (10, 9, 10)), ("building", (10, 20, 10)))
_KERBSIDE: _Pieces = (("lamp", (0.45, 3.8, 0.45)), ("box", (0.7, 0.9, 0.6)), ("cylinder", (0.3, 0.9, 0.3)))
_TREES: _Pieces = (("tree", (4.4, 7, 4.4)), ("tree", (3.4, 5, 3.4)))
_UNDERGROWTH: _Pieces = (("plant", (0.9, 0.9, 0.9)), ("rock", (0.8, 0.4, 0.7)))
_OUTCROPS: _Pieces = (("rock", (8, 3, 7)), ("rock", (4.5, 3.5, 4)))
_STONES: _Pieces = (("rock", (0.9, 0.45, 0.8)), ("rock", (0.5, 0.25, 0.5)))
_BLOCKS: _Pieces = (("box", (2, 2.6, 1.6)), ("cylinder", (0.7, 3.4, 0.7)), ("box", (1.3, 0.8, 1.3)))
_LAYERS = {
    "room": [_Layer(2.2, 0.3, 5, _FURNITURE)],
    "street": [_Layer(14, 0.95, 5, _BUILDINGS, square=True), _Layer(5, 0.3, 5, _KERBSIDE)],
    "woods": [_Layer(7, 0.6, 6, _TREES), _Layer(4, 0.2, 5, _UNDERGROWTH)],
    "open": [_Layer(16, 0.4, 5, _OUTCROPS), _Layer(4, 0.2, 5, _STONES)],
    None: [_Layer(6, 0.42, 5, _BLOCKS)],
}


def dress(
    place: str | None, sights: list[np.ndarray], footprints: list[np.ndarray], tallest: float
) -> tuple[list[Prop], float]:
    """The set and its tile size. `sights` are (n, 2, 3) lines from cameras; `footprints` are (n, 3) points."""
    lines = np.concatenate(sights)
    furthest = float(np.linalg.norm(lines[:, 1] - lines[:, 0], axis=1).max())
    scale = 2 ** max(math.ceil(math.log2(furthest / _FURTHEST_CAMERA)), 0)
    shares = np.linspace(0, 1, 24)[:, None, None]
    kept = np.concatenate([(lines[:, 0] + shares * (lines[:, 1] - lines[:, 0])).reshape(-1, 3), *footprints])
    indoors = place == "room" and scale == 1
    props = [
        p
        for layer in _LAYERS[place if indoors or place != "room" else None]
        for p in _scatter(layer, scale, lines[:, 0], kept)
    ]
    if indoors:
        low, high = np.floor((kept.min(0) - 1.5) / 2) * 2, np.ceil((kept.max(0) + 1.5) / 2) * 2
        low, high = np.minimum(low, [-6, 0, -4]), np.maximum(high, [6, 0, 6])
        props = [p for p in props if all(low[a] + 0.7 < p.position[a] < high[a] - 0.7 for a in (0, 2))]
        props = [*_room(low, high, max(3.2, math.ceil(max(kept[:, 1].max(), tallest) + 0.6))), *props]
    return props, _TILE * scale


def _scatter(layer: _Layer, scale: float, cameras: np.ndarray, kept: np.ndarray) -> list[Prop]:
    cell = layer.cell * scale
    lowest: dict[tuple[int, int], float] = {}
    cells = np.round(kept[:, ::2] / cell).astype(int)
    order = np.lexsort((kept[:, 1], cells[:, 1], cells[:, 0]))
    firsts = order[np.r_[True, np.diff(cells[order], axis=0).any(1)]]
    lowest.update(zip(map(tuple, cells[firsts].tolist()), kept[firsts, 1].tolist(), strict=True))
    span = range(-layer.radius, layer.radius + 1)
    centres = {(0, 0), *map(tuple, (np.round(cameras[:, ::2] / cell / 3).astype(int) * 3).tolist())}
    props = []
    for x, z in sorted({(cx + i, cz + j) for cx, cz in centres for i in span for j in span}):
        bits = stable_seed(layer.cell, x, z)
        present, kind, grown, east, north, turn = ((bits >> 10 * n & 1023) / 1024 for n in range(6))
        form, usual = layer.pieces[int(kind * len(layer.pieces))]
        # Far cameras thin the set out more than they enlarge it, so that it still tells the scale.
        width, height, depth = (round(side * (0.8 + 0.4 * grown) * scale**0.8, 2) for side in usual)
        if present > layer.density or lowest.get((x, z), math.inf) < height + _CLEARANCE or (layer.square and z == 0):
            continue
        slack = max(cell - (max(width, depth) if layer.square else math.hypot(width, depth)) - 2 * _CLEARANCE, 0)
        position = round(x * cell + (east - 0.5) * slack, 2), 0, round(z * cell + (north - 0.5) * slack, 2)
        facing = 0 if layer.square else round(turn * 360)
        props.append(Prop(form=form, position=position, size=(width, height, depth), facing=facing))
    return props


def _room(low: np.ndarray, high: np.ndarray, height: float) -> list[Prop]:
    """Walls with pilasters, under a ceiling."""
    (west, _, north), (east, _, south) = low.tolist(), high.tolist()
    x, z, width, depth = (west + east) / 2, (north + south) / 2, east - west, south - north
    boxes: list[tuple[_Size, _Size]] = [((x, height, z), (width, 0.2, depth))]
    for wall in (north, south):
        boxes.append(((x, 0, wall), (width, height, 0.2)))
        boxes += [((at, 0, wall), (0.35, height, 0.6)) for at in range(int(west) // 3 * 3 + 3, int(east), 3)]
    for wall in (west, east):
        boxes.append(((wall, 0, z), (0.2, height, depth)))
        boxes += [((wall, 0, at), (0.6, height, 0.35)) for at in range(int(north) // 3 * 3 + 3, int(south), 3)]
    return [Prop(form="box", position=position, size=size) for position, size in boxes]
