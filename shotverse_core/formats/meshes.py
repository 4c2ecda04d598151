"""The stage as triangles, for 3D programs."""

from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np

from ..previz import materials
from ..previz.scene import set_solids, subject_solids
from ..previz.solids import Kind, Solids
from ..trajectory import Trajectory
from ..trajectory.geometry import about_axis, direction, poses

_FLOOR_TILES = 60


class Part(NamedTuple):
    points: np.ndarray
    triangles: np.ndarray
    colour: tuple[float, ...]  # linear RGB


class Thing(NamedTuple):
    name: str
    parts: list[Part]
    placements: np.ndarray  # 4x4, one a frame, or just one


def stage_things(trajectory: Trajectory) -> list[Thing]:
    """A subject moves as one piece, in the posture of its first frame."""
    stage, still = trajectory.stage, np.eye(4)[None]
    reach = _FLOOR_TILES * stage.tile
    corners = np.array([(x, 0, z) for x, z in product((-reach, reach), repeat=2)])
    floor = Part(corners, np.array([[0, 1, 2], [1, 3, 2]]), _colour(materials.FLOOR))
    things = [Thing("Floor", [floor], still), Thing("Set", _parts(set_solids(stage.props)), still)]
    shots = [trajectory.motions(index) for index in range(len(trajectory.shots))]
    for i, subject in enumerate(stage.subjects):
        placements = np.concatenate([poses(about_axis(1, shot[i].facings), shot[i].positions) for shot in shots])
        home = np.linalg.inv(placements[0])
        solids = subject_solids(shots[0], 0, [i]).moved(home[:3, :3], home[:3, 3])
        things.append(Thing(subject.id, _parts(solids), placements if subject.path else placements[:1]))
    return [thing for thing in things if thing.parts]


def _parts(solids: Solids) -> list[Part]:
    parts = []
    for material in np.unique(solids.materials).tolist():
        points, triangles, count = [], [], 0
        for kind in Kind:
            own, (corners, faces) = solids.chosen((solids.materials == material) & (solids.kinds == kind)), _unit(kind)
            points.append((corners @ own.axes.transpose(0, 2, 1) + own.centres[:, None]).reshape(-1, 3))
            facing_out = np.where(np.linalg.det(own.axes)[:, None, None] < 0, faces[:, ::-1], faces)
            triangles.append(
                (facing_out + count + len(corners) * np.arange(len(own.axes))[:, None, None]).reshape(-1, 3)
            )
            count += len(points[-1])
        parts.append(Part(np.concatenate(points), np.concatenate(triangles), _colour(material)))
    return parts


@cache
def _unit(kind: Kind) -> tuple[np.ndarray, np.ndarray]:
    from scipy.spatial import ConvexHull

    around, square = np.arange(0, 360, 22.5), list(product((-1.0, 1.0), repeat=2))
    rings = direction(around, np.arange(-67.5, 90, 22.5)[:, None]).reshape(-1, 3)
    corners = np.array({
        Kind.BOX: [(x, y, z) for x, z in square for y in (-1, 1)],
        Kind.BALL: [*rings, (0, 1, 0), (0, -1, 0)],
        Kind.CYLINDER: [(x, y, z) for x, _, z in direction(around) for y in (-1, 1)],
        Kind.PYRAMID: [*((x, -1, z) for x, z in square), (0, 1, 0)],
    }[kind], float)  # fmt: skip
    faces = ConvexHull(corners).simplices
    return corners, np.where(np.linalg.det(corners[faces])[:, None] < 0, faces[:, ::-1], faces)


def _colour(material: int) -> tuple[float, ...]:
    return tuple(((materials.PALETTE[material, 0] / 255) ** 2.2).round(4).tolist())
