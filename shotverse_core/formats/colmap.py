"""COLMAP's text model: world-to-camera poses in images.txt, and lenses in cameras.txt."""

import re
from collections import defaultdict
from pathlib import Path

import numpy as np

from ..errors import ShotVerseError
from ..files import read_text
from ..trajectory import Trajectory
from ..trajectory.geometry import from_quaternions, lenses_of, poses, to_quaternions
from .exchange import Camera, Found, Remark, in_world
from .tables import Table, is_number, lines, remark_line

_MODEL = re.compile(r"[A-Z][A-Z_]{2,}")
_POSE_FIELDS = 10


def holds_cameras(table: Table) -> bool:
    fields = table.rows[0][1]
    return len(fields) > 4 and bool(_MODEL.fullmatch(fields[1]))


def holds_images(table: Table) -> bool:
    fields = table.rows[0][1]
    return len(fields) >= _POSE_FIELDS and all(map(is_number, fields[:9])) and not is_number(fields[-1])


def read(path: Path, table: Table) -> Found:
    """`path` is either file of the pair."""
    is_images = holds_images(table)
    other = Table.of(read_text(_partner(path, *("images", "cameras")[:: 1 if is_images else -1])))
    images, cameras = (table, other) if is_images else (other, table)
    lenses = {fields[0]: _lens(fields) for _, fields in cameras.rows}
    # The line of points after each pose may be empty or missing, so lines are told apart by what they hold.
    posed = [fields for _, fields in images.rows if len(fields) % 3 or not is_number(fields[-1])]
    if any(len(fields) < _POSE_FIELDS or fields[8] not in lenses for fields in posed):
        raise ValueError("an image's line is cut short, or names a camera that cameras.txt lacks")
    rigs = defaultdict(list)
    for fields in sorted(posed, key=lambda own: re.sub(r"\d+", lambda n: n[0].zfill(20), " ".join(own[9:]))):
        rigs[" ".join(fields[9:]).replace("\\", "/").rpartition("/")[0]].append(fields)
    found = Found("COLMAP", [], "-y", up_is_sure=False, remark=images.remark)
    for name, own in rigs.items():
        rows, (_, size, _) = np.array([fields[1:8] for fields in own], float), lenses[own[0][8]]
        c2w = np.linalg.inv(poses(from_quaternions(rows[:, [1, 2, 3, 0]]), rows[:, 4:]))
        found.cameras.append(Camera(c2w, name, lenses=np.array([lenses[f[8]][0] for f in own]), size=size))
    if distorted := {model for *_, model in lenses.values() if not model.endswith("PINHOLE")}:
        found.notes.append(f"The distortion of its {min(distorted):.40} lens is left out.")
    return found


def files(trajectory: Trajectory, path: Path) -> dict[Path, str]:
    """`path` is that of images.txt; whatever comes before "images" in its name is kept for the other two."""
    if not path.name.endswith("images.txt"):
        raise ShotVerseError(f"COLMAP's files go by their names, and {path.name} is none; end the name in images.txt.")
    w2c = np.linalg.inv(in_world(trajectory, "-y"))
    rows = lines(np.c_[to_quaternions(w2c[:, :3, :3])[:, [3, 0, 1, 2]], w2c[:, :3, 3]]).splitlines()
    lenses, numbers = np.unique(lenses_of(trajectory.K), axis=0, return_inverse=True)
    width, height = trajectory.size
    cameras = (f"{n} PINHOLE {width} {height} {row}\n" for n, row in enumerate(lines(lenses).splitlines(), 1))
    images = (f"{i + 1} {row} {numbers.flat[i] + 1} {i:05}.png\n\n" for i, row in enumerate(rows))
    prefix = path.name.removesuffix("images.txt")
    return {
        path.with_name(f"{prefix}cameras.txt"): "".join(cameras),
        path.with_name(f"{prefix}points3D.txt"): "",
        path: remark_line(Remark.on(trajectory, "-y")) + "".join(images),
    }


def _partner(path: Path, own: str, wanted: str) -> Path:
    prefix = path.name.rpartition(own)[0]
    names = sorted(
        (p for p in path.parent.glob("*.txt") if p.name.startswith(prefix + wanted)), key=lambda p: len(p.name)
    )
    exact = path.with_name(path.name.replace(own, wanted))
    if not names:
        raise ShotVerseError(f"{path.name} is half of a COLMAP model; put its {prefix}{wanted}.txt beside it.")
    return exact if exact in names else names[0]


def _lens(fields: list[str]) -> tuple[np.ndarray, tuple[int, int], str]:
    model, size, numbers = fields[1], (int(fields[2]), int(fields[3])), np.array(fields[4:], float)
    has_one_focal = model.startswith(("SIMPLE_", "RADIAL"))
    return numbers[[0, 0, 1, 2] if has_one_focal else [0, 1, 2, 3]] / size[0], size, model
