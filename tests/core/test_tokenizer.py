from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import shotverse_core as sv
from shotverse_core.planner.learned.grammar import Cursor, fewest_tokens
from shotverse_core.planner.learned.tokenizer import BINS, Path, decode, encode
from shotverse_core.trajectory.geometry import about_axis, degrees_between, poses

MOVES = ["orbit left 120°", "truck left, then truck right", "dolly zoom", "crane up and pan left", "handheld; dolly in"]


@cache
def path_of(move, frames=81):
    plan = sv.plan(f"A man.\n@camera {move}", frames=frames)
    return Path(plan.c2w, plan.K[:, 0, 0] * 36 / plan.size[0])


@given(st.sampled_from(MOVES), st.floats(-180, 180), st.floats(-2, 2), st.floats(0, 20))
def test_a_small_move_in_a_large_scene_comes_back(move, heading, log_scale, away):
    (c2w, lenses), turn = path_of(move), about_axis(1, heading)
    places = (c2w[:, :3, 3] - c2w[0, :3, 3]) * 10**log_scale @ turn.T
    travel = np.linalg.norm(np.ptp(places, axis=0))
    placed = poses(turn @ c2w[:, :3, :3], places + away * travel * np.array([0.6, 0, -0.8]))
    tokens = encode(Path(placed, lenses))
    back = decode(tokens, 81)
    assert 0 <= min(tokens) <= max(tokens) < BINS and len(tokens) < 12 * 81 / 2
    assert np.linalg.norm(back.c2w[:, :3, 3] - placed[:, :3, 3], axis=1).mean() < 0.01 * travel
    assert degrees_between(back.c2w, placed).mean() < 0.3 and np.allclose(back.lenses, lenses, rtol=0.02)


@pytest.mark.parametrize("frames", [5, 257, 801])
def test_a_still_shot_stays_exactly_still_at_any_length(frames):
    tokens = encode(path_of("static", frames))
    back = decode(tokens, frames)
    assert len(tokens) == fewest_tokens([frames]) and np.ptp(back.c2w, axis=0).max() < 1e-12


@given(st.lists(st.integers(1, 600), min_size=1, max_size=4), st.integers(0, 300), st.integers(0, 2**32))
def test_whatever_is_sampled_gives_the_asked_shots_and_true_rotations(lengths, spare, seed):
    chance, budget = np.random.default_rng(seed), fewest_tokens(lengths) + spare
    cursor = Cursor(lengths, budget)
    while not cursor.done:
        cursor.add(int(min(cursor.least + chance.geometric(0.03) - 1, BINS - 1)))
    assert sum(map(len, cursor.shots)) <= budget
    for tokens, frames in zip(cursor.shots, lengths, strict=True):
        rotations = decode(tokens, frames).c2w[:, :3, :3]
        assert len(rotations) == frames and np.allclose(np.linalg.det(rotations), 1)
        assert np.allclose(rotations @ rotations.transpose(0, 2, 1), np.eye(3))
