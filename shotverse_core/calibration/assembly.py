"""Solved pieces to a trajectory: a path a shot, in upright worlds, with how far each can be trusted."""

import numpy as np

from ..limits import MAX_METRES, MAX_POINTS
from ..trajectory import Cloud, DensePath, Shot, Stage, Trajectory
from ..trajectory.geometry import intrinsics, look_along, poses
from .anchors import moved
from .clip import Clip
from .job import Job, Solution, Solve
from .levelling import level
from .passages import Path
from .splicing import Piece, splice
from .tracks import FEW

_POINTS_A_WORLD = 4000
_AMPLE_SUPPORT, _POOR_PIXELS = 60, 1.8


def assemble(clip: Clip, job: Job, shots: list[range], pieces: list[Piece]) -> Solution:
    by_shot: list[list[Piece]] = [[] for _ in shots]
    for piece in pieces:
        by_shot[piece.passage.shot].append(piece)
    mains = [max(own, key=lambda piece: len(piece.passage.frames), default=None) for own in by_shot]
    found = [main.world if main else -1 - i for i, main in enumerate(mains)]
    paths = [
        splice(clip, frames, own, main) if main else _unsolved(clip, len(frames))
        for frames, own, main in zip(shots, by_shot, mains, strict=True)
    ]
    numbers, clouds, scales = {world: i for i, world in enumerate(dict.fromkeys(found))}, [], {}
    for world, number in numbers.items():
        members = [i for i in range(len(shots)) if found[i] == world]
        points = np.concatenate([np.zeros((0, 3)), *(piece.points for piece in pieces if piece.world == world)])
        points = points[
            np.linspace(0, len(points) - 1, min(len(points), _POINTS_A_WORLD, MAX_POINTS // len(numbers))).astype(int)
        ]
        frames = np.concatenate([shots[i] for i in members])
        c2w, focals = (np.concatenate([getattr(paths[i], name) for i in members]) for name in ("c2w", "focals"))
        upright = level(clip, job if world >= 0 else job.replace(up="first camera"), frames, c2w, focals, points)
        scales[world] = upright.scale
        for i in members:
            paths[i].c2w = moved(paths[i].c2w, upright)
        points = upright.scale * points @ upright.rotation.T + upright.offset
        if len(points):
            clouds.append(Cloud(world=number, points=points[np.abs(points).max(1) < MAX_METRES].round(4).tolist()))
    trajectory = Trajectory(
        fps=job.fps, size=job.size, stage=Stage(clouds=tuple(clouds)),
        shots=tuple(_shot(clip, job, *own) for own in zip(shots, paths, map(numbers.__getitem__, found), strict=True)),
    )  # fmt: skip
    solves = (
        _solve(clip, frames, path, own, main, scales[world])
        for frames, path, own, main, world in zip(shots, paths, by_shot, mains, found, strict=True)
    )
    return Solution(trajectory=trajectory, solves=tuple(solves))


def _unsolved(clip: Clip, count: int) -> Path:
    c2w = poses(look_along(np.array([0.0, 0, -1])), np.zeros((count, 3)))
    return Path(c2w, np.full(count, float(clip.side)), *np.zeros((2, count)))


def _shot(clip: Clip, job: Job, frames: range, path: Path, world: int) -> Shot:
    focals, (width, height) = path.focals * job.size[0] / clip.width, job.size
    dense = DensePath.of(path.c2w, intrinsics(focals, focals, width / 2, height / 2))
    trust = np.minimum(path.support / _AMPLE_SUPPORT, 1) * np.exp(-((path.errors / _POOR_PIXELS) ** 2))
    return Shot(
        id=f"footage-{frames.start}", frames=len(frames), world=world, dense=dense, confidence=round(trust.mean(), 2)
    )


def _solve(clip: Clip, frames: range, path: Path, pieces: list[Piece], main: Piece | None, scale: float) -> Solve:
    if main is None:
        return Solve(kind="unsolved")
    notes = []
    if guessed := int(np.sum(path.support < FEW // 2)):
        notes.append(f"{guessed} of its frames could not be followed and are interpolated")
    kinds = {piece.passage.kind for piece in pieces}
    if any(piece.world != main.world for piece in pieces):
        notes.append("the turn across a blur or a gap is only estimated")
        kinds.add("tripod")
    depths = np.c_[main.sightings[:, :2] / (clip.width, clip.height) + 0.5, main.sightings[:, 2] * scale]
    return Solve(
        kind=next(kind for kind in ("travelling", "zoom", "tripod", "locked") if kind in kinds), notes=tuple(notes),
        depths_at=main.sighted_at - frames.start, depths=depths.round(4).tolist(),
    )  # fmt: skip
