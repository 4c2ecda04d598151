import numpy as np
import pytest
from footage import DOLLY, PAN, TRUCK, calibrated, errors, filmed, scene, shot
from scipy.spatial.transform import Rotation

from shotverse_core.calibration.anchors import align, moved
from shotverse_core.calibration.backend import Guess
from shotverse_core.calibration.job import Estimate
from shotverse_core.calibration.pi3_network import focals_of
from shotverse_core.trajectory.geometry import degrees_between

DEPTH = 4
CIRCLE = [(DEPTH * np.sin(a), 1.5, DEPTH * np.cos(a) - 1) for a in np.linspace(0, 2 * np.pi, 13)]
PATHS = {
    "closed orbit": shot("orbit", 49, *CIRCLE, ease="flow"),
    "out and back": shot("back", 49, (0, 1, 4), (1, 1, 3), (0, 1, 4)),
    "straight dolly": DOLLY,
    "pan": PAN,
}


def any_world(chance):
    return Guess(Rotation.random(rng=chance).as_matrix(), np.exp(chance.normal()), chance.normal(size=3))


def noisy(c2w, chance, share=0.01, degrees=0.5):
    c2w = c2w.copy()
    c2w[:, :3, :3] @= Rotation.from_rotvec(chance.normal(0, degrees / 3**0.5, (len(c2w), 3)), degrees=True).as_matrix()
    c2w[:, :3, 3] += chance.normal(0, share * DEPTH / 3**0.5, (len(c2w), 3))
    return c2w


@pytest.mark.parametrize("name", PATHS)
def test_a_shot_is_aligned_by_noisy_anchors(name):
    truth, misses = scene(PATHS[name]).c2w, []
    anchors = np.linspace(0, len(truth) - 1, 4).astype(int)
    for chance in map(np.random.default_rng, range(40)):
        own = any_world(chance)
        local = moved(truth, own)
        got = moved(
            local,
            align(local[anchors], noisy(truth[anchors], chance), (DEPTH * own.scale, DEPTH * chance.normal(1, 0.01))),
        )
        misses.append(
            [np.linalg.norm(got[:, :3, 3] - truth[:, :3, 3], axis=1).mean() / DEPTH, degrees_between(got, truth).mean()]
        )
    assert np.all(np.median(misses, axis=0) < [0.01, 0.4]) and np.all(np.max(misses, axis=0) < [0.025, 1])


def network_for(frames, c2w, K, depths):
    """Knows the truth, and like a real one answers with noise, in a world of its own choosing."""
    chance, calls = np.random.default_rng(0), []

    def network(pictures):
        known = frames[:, ::8, ::8, 0].astype(int)
        which = [np.abs(known - picture[::8, ::8, 0]).sum((1, 2)).argmin() for picture in pictures]
        calls.append(which)
        world = any_world(chance)
        focals = K[which, 0, 0] / frames.shape[2] * chance.normal(1, 0.02, len(which))
        return Estimate(moved(noisy(c2w[which], chance), world), focals, world.scale * depths[which, ::4, ::4])

    return network, calls


def test_a_closed_orbit_and_a_pan_are_joined_through_a_noisy_network():
    circle = [(5.5 * np.sin(a), 3.2, 4.8 * np.cos(a) - 1) for a in np.linspace(0, 2 * np.pi, 13)]
    truth = scene(shot("orbit", 80, *circle, ease="flow"), PAN)
    frames, depths = filmed(truth)
    network, calls = network_for(frames, truth.c2w, truth.K, depths)
    t = calibrated(frames, network=network, cuts=[80]).trajectory
    share, degrees = errors(t.c2w, truth.c2w)
    assert t.worlds == [0, 0] and share < 0.01 and degrees < 1
    assert max(map(len, calls)) <= 24 and min(calls[-1]) < 80 <= max(calls[-1])


def test_a_network_that_puts_unrelated_shots_together_is_not_believed():
    frames, depths = map(np.concatenate, zip(filmed(scene(TRUCK)), filmed(scene(DOLLY, seed=2), 2), strict=True))
    both = scene(TRUCK, DOLLY)
    assert calibrated(frames, network=network_for(frames, both.c2w, both.K, depths)[0]).trajectory.worlds == [0, 1]


def test_the_lens_is_read_from_a_map_of_points():
    x, y = np.meshgrid(np.arange(56) + 0.5 - 28, np.arange(42) + 0.5 - 21)
    points = np.stack([x / 70, y / 70, np.ones_like(x)], -1) * np.random.default_rng(0).uniform(1, 9, (2, 42, 56, 1))
    assert np.allclose(focals_of(points), 70 / 56)
