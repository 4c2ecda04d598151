"""Footage with known cameras: a cluttered room whose surfaces have a random grain."""

from functools import cache

import cv2
import numpy as np
import pytest

import shotverse_core as sv
from shotverse_core.calibration import calibrate_footage
from shotverse_core.calibration.footage import from_frames
from shotverse_core.previz.scene import Scene
from shotverse_core.trajectory import Key, Prop, Shot, Stage
from shotverse_core.trajectory.geometry import degrees_between, nearest_rotation

pytest.importorskip("pycolmap", reason="pycolmap has no build for Linux on Arm")

SIZE = (480, 272)
MIDDLE = (0, 1, -1)


def shot(name, frames, *keys, lenses=(30, 30), ease="linear"):
    """Each key is a position, or a position and an aim."""
    pairs = [key if len(key) == 2 else (key, MIDDLE) for key in keys]
    times = np.linspace(0, 1, len(keys)) if len(keys) > 1 else [0]
    own = (
        Key(at=at, position=position, aim=aim, lens=np.interp(at, [0, 1], lenses), ease=ease)
        for at, (position, aim) in zip(times, pairs, strict=True)
    )
    return Shot(id=name, frames=frames, keys=tuple(own))


def scene(*shots, seed=0, size=SIZE):
    chance = np.random.default_rng(seed)
    walls = [
        Prop(form="box", position=(x, 0, z), size=(20, 9, 0.2), facing=90 * (x != 0))
        for x, z in np.array([[0, -7], [0, 9], [7, 0], [-7, 0]]).tolist()
    ]
    clutter = [
        Prop(
            form="box",
            position=(chance.uniform(-4, 4), 0, chance.uniform(-5, 0)),
            size=chance.uniform([0.4, 0.5, 0.4], [1, 2.5, 1]).tolist(),
            facing=chance.uniform(0, 90),
        )
        for _ in range(12)
    ]
    return sv.Trajectory(size=size, stage=Stage(props=(*walls, *clutter)), shots=shots)


@cache
def grain(seed):
    chance = np.random.default_rng(seed)
    layers = (
        cv2.resize(chance.normal(size=(n, n)), (2048, 2048), interpolation=cv2.INTER_CUBIC) for n in (40, 130, 350)
    )
    return np.tanh(sum(layers)).astype(np.float32)


@cache
def filmed(trajectory, seed=0):
    """RGB frames, and each frame's depth."""
    frames, depths = [], []
    pixels = np.stack(
        [*np.meshgrid(*(np.arange(side) + 0.5 for side in trajectory.size)), np.ones(trajectory.size[::-1])], -1
    )
    for index in range(len(trajectory.shots)):
        own = Scene(trajectory, index)
        for frame, (c2w, K) in enumerate(zip(own.c2w, own.K, strict=True)):
            depth = 1 / np.maximum(own.surface(frame).nearness, 0.02)
            points = (pixels @ (c2w[:3, :3] @ np.linalg.inv(K)).T * depth[..., None] + c2w[:3, 3]).astype(np.float32)
            x, y, z = np.moveaxis(55 * points, -1, 0)
            looks = (
                cv2.remap(grain(seed), a + 600, b + 700, cv2.INTER_LINEAR, borderMode=cv2.BORDER_WRAP)
                for a, b in ((x + 0.3 * z, y + 0.6 * z), (z + 777, y + 0.6 * x + 555))
            )
            grey = cv2.GaussianBlur(100 + 8 * depth.clip(0, 8) + 35 * sum(looks), (0, 0), 0.7)
            frames.append(np.repeat(grey.clip(0, 255).astype(np.uint8)[..., None], 3, -1))
            depths.append(depth)
    frames = np.array(frames)
    frames.flags.writeable = False
    return frames, np.array(depths)


def calibrated(frames, **options):
    return calibrate_footage(from_frames(iter(frames), len(frames), 16), **options)


def errors(got, want):
    """RMS position error as a share of the extent, and mean degrees, after one similarity."""
    turn = nearest_rotation((want[:, :3, :3] @ got[:, :3, :3].transpose(0, 2, 1)).sum(0))
    a, b = (got[:, :3, 3] - got[:, :3, 3].mean(0)) @ turn.T, want[:, :3, 3] - want[:, :3, 3].mean(0)
    miss = a * (a * b).sum() / max((a * a).sum(), 1e-18) - b
    share = np.sqrt((miss**2).sum(1).mean()) / max(np.linalg.norm(np.ptp(b, axis=0)), 1e-9)
    return share, degrees_between(turn @ got[:, :3, :3], want).mean()


TRUCK = shot("truck", 20, (-1.5, 1.5, 4), (0, 1.5, 4.3))
DOLLY = shot("dolly", 20, ((1.5, 1.3, 5), (0.5, 1.1, -5)), ((1.3, 1.3, 3.2), (0.3, 1.1, -6.8)))
PAN = shot("pan", 20, ((0.8, 1.6, 4), (-2, 1, -1)), ((0.8, 1.6, 4), (1, 0.7, -1)))
ZOOM = shot("zoom", 20, (0, 1.6, 4.5), (0, 1.6, 4.5), lenses=(28, 45))
LOCKED = shot("locked", 12, (-0.6, 1.8, 3.6))
