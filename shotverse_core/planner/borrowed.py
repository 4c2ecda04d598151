"""Cameras from footage or a file, set down on a script's stage so that they look at its subjects."""

from dataclasses import replace

import numpy as np

from ..errors import ShotVerseError
from ..script import Script
from ..trajectory import DensePath, Shot, Trajectory, conform
from ..trajectory.bake import bake
from ..trajectory.fitting import fit_keys
from ..trajectory.geometry import GATE_MM, about_axis, facing_of, poses, project

_USUAL_DEPTH = 4.0
_DEPTHS = np.array([1, 0.7, 1.5, 0.5, 2.5, 4])  # of the scene's, in order of preference
_CENTRAL = 0.35  # of the picture, each way from its middle
_LOWEST = 0.1  # of the height of what the cameras look at
_SAMPLES = 12


def conformed(cameras: Trajectory, fps: float, size: tuple[int, int]) -> tuple[Trajectory, list[str]]:
    result = conform(cameras, fps=fps, size=size, on_grid=True)
    notes = [
        "The cameras are the connected ones; of the script's camera words, only each world's first framing counts."
    ]
    if (cameras.fps, cameras.frames, cameras.cuts) != (result.fps, result.frames, result.cuts):
        notes.append(
            f"{cameras.frames} frames at {cameras.fps:.4g} fps became {result.frames} at {fps:g}, on the 4n+1 grid."
        )
    if cameras.size != size:
        notes.append(
            "{}x{} became {}x{}, with the same lens and so the same width of view.".format(*cameras.size, *size)
        )
    for number, shot in enumerate(result.shots, 1):
        if shot.confidence == 0:
            notes.append(f"Shot {number} has no camera of its own, so the script directs it.")
    return result, notes


def timed_like(script: Script, cameras: Trajectory) -> Script:
    """A script of one shot describes them all."""
    shots, count = script.shots, len(cameras.shots)
    if len(shots) == 1:
        shots += tuple(replace(shots[0], id=f"{shots[0].id}-{number}") for number in range(2, count + 1))
    if len(shots) != count:
        raise ShotVerseError(
            f"The script has {len(shots)} shots and the cameras {count}; write {count}, or one for them all."
        )
    return replace(
        script, shots=tuple(replace(own, frames=shot.frames) for own, shot in zip(shots, cameras.shots, strict=True))
    )


def set_down(cameras: Trajectory, planned: list[Shot]) -> tuple[list[Shot], list[np.ndarray]]:
    """The planned shots with the borrowed cameras, and those cameras' lines of sight.

    Each world is moved whole, so its shots keep their relation.
    """
    shots, sights = list(planned), []
    for world in set(cameras.worlds):
        members = [i for i, shot in enumerate(cameras.shots) if shot.world == world and shot.confidence != 0]
        if not members:
            continue
        paths = [cameras.cameras(i) for i in members]
        samples = [np.linspace(0, len(c2w) - 1, _SAMPLES).astype(int) for c2w, _ in paths]
        c2w, K = (
            np.concatenate([path[part][own] for path, own in zip(paths, samples, strict=True)]) for part in (0, 1)
        )
        focus, key = _focus(c2w, K, cameras.size, cameras.stage.points(world)), planned[members[0]].keys[0]
        away = np.linalg.norm(c2w[:_SAMPLES, :3, 3] - focus, axis=1) / (K[:_SAMPLES, 0, 0] * GATE_MM / cameras.size[0])
        scale = float(np.linalg.norm(key.sight) / key.lens / np.median(away))
        turn = about_axis(1, facing_of(key.sight) - facing_of(focus - c2w[:_SAMPLES, :3, 3].mean(0)))
        aim = key.position + key.sight
        lowest = min(path[:, 1, 3].min() for path, _ in paths)
        aim[1] += max(_LOWEST * aim[1] - (aim[1] + scale * (lowest - focus[1])), 0)
        for i, (own, lens) in zip(members, paths, strict=True):
            own = poses(turn @ own[:, :3, :3], scale * (own[:, :3, 3] - focus) @ turn.T + aim)
            shots[i] = planned[i].replace(
                keys=(), dense=DensePath.of(own, lens), tracking="none", shake=0, direction=""
            )
            sights.append(np.stack([own[:, :3, 3], np.broadcast_to(aim, (len(own), 3))], axis=1))
    return shots, sights


def with_keys(shot: Shot, size: tuple[int, int]) -> Shot:
    """A shot that was set down, with keys that an artist can drag in place of a pose a frame."""
    return shot.replace(dense=None, keys=fit_keys(*bake(shot, (), size, 1), size[0]))


def _focus(c2w: np.ndarray, K: np.ndarray, size: tuple[int, int], points: np.ndarray) -> np.ndarray:
    """The place that the cameras keep in view for longest, and do not run into."""
    eyes, forwards = c2w[:, :3, 3], c2w[:, :3, 2]
    depths = (points - eyes[0]) @ forwards[0]
    depth = float(np.median(depths[depths > 0])) if np.any(depths > 0) else _USUAL_DEPTH
    across = np.eye(3) - forwards[:, :, None] * forwards[:, None]
    along = [_SAMPLES // 2, 0, _SAMPLES - 1, len(eyes) - 1]
    places = (eyes[along] + forwards[along] * depth * _DEPTHS[:, None, None]).reshape(-1, 3)
    if np.linalg.eigvalsh(across.mean(0))[0] > 0.01 and np.ptp(eyes, axis=0).max() > 0.01:
        places = np.r_[
            [np.linalg.solve(across.sum(0), np.einsum("nij,nj->i", across, eyes))], places
        ]  # where they meet
    pixels, distances = project(places, c2w, K)
    central = np.all(np.abs(pixels / size - 0.5) < _CENTRAL, axis=-1) & (distances > 0)
    clear = np.linalg.norm(places - eyes[:, None], axis=-1).min(0) > 0.25 * np.median(distances[:_SAMPLES], axis=0)
    return places[
        np.argmax(central.mean(0).round(1) + central[:_SAMPLES].mean(0).round(1) + 2 * (clear & central.any(0)))
    ]
