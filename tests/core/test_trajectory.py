import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError
from scipy.spatial.transform import Rotation

from shotverse_core import conform
from shotverse_core.trajectory import DensePath, Key, Shot, Stage, Subject, Trajectory, Waypoint
from shotverse_core.trajectory.geometry import project, unit
from shotverse_core.trajectory.grid import snap_lengths

points = st.tuples(*[st.integers(-500, 500).map(lambda n: n / 10)] * 3)
eases = st.sampled_from(["flow", "rest", "linear"])


def one_shot(*keys, frames=41, stage=None, **fields):
    return Trajectory(shots=[Shot(id="a", frames=frames, keys=keys, **fields)], stage=stage or Stage())


def dense_shot(frames, seed=0):
    random = np.random.default_rng(seed)
    rotations = Rotation.from_rotvec(np.cumsum(random.normal(0, 0.03, (frames, 3)), axis=0) + np.array([0, 3, 0]))
    path = DensePath(
        positions=np.cumsum(random.normal(0, 0.1, (frames, 3)), axis=0).tolist(),
        rotations=rotations.as_quat(canonical=True).tolist(),
        lenses=[(700, 710, 400, 250)] * frames,
    )
    return Shot(id="dense", frames=frames, dense=path), rotations.as_matrix()


@given(
    st.lists(
        st.tuples(points, points, eases, st.floats(10, 300)).filter(lambda k: k[0] != k[1]), min_size=2, max_size=6
    )
)
def test_baked_poses_are_rigid_and_pass_through_their_keys(rows):
    count = len(rows)
    keys = [Key(at=i / (count - 1), position=p, aim=a, ease=e, lens=mm) for i, (p, a, e, mm) in enumerate(rows)]
    t = one_shot(*keys, frames=10 * (count - 1) + 1)
    rotations = t.c2w[:, :3, :3]
    assert np.allclose(rotations @ rotations.transpose(0, 2, 1), np.eye(3), atol=1e-6)
    assert np.allclose(np.linalg.det(rotations), 1)
    for key, pose, K in zip(keys, t.c2w[::10], t.K[::10], strict=True):
        assert np.allclose(pose[:3, 3], key.position, atol=1e-6)
        assert np.allclose(pose[:3, 2], unit(np.subtract(key.aim, key.position)), atol=1e-6)
        assert K[0, 0] == pytest.approx(key.lens / 36 * 832)


@given(st.lists(st.tuples(st.integers(-50, 50), eases), min_size=2, max_size=7))
def test_a_path_never_overshoots_its_keys(rows):
    keys = [Key(at=i / (len(rows) - 1), position=(x, 1, 0), aim=(x, 1, -5), ease=e) for i, (x, e) in enumerate(rows)]
    path = one_shot(*keys, frames=20 * (len(rows) - 1) + 1).c2w
    for i in range(len(rows) - 1):
        low, high = sorted((rows[i][0], rows[i + 1][0]))
        assert (np.abs(path[20 * i : 20 * i + 21, 0, 3] - (low + high) / 2) <= (high - low) / 2 + 1e-9).all()
    assert np.allclose(path[:, :3, :3], path[0, :3, :3])


def test_axes_are_opencv_in_a_y_up_world():
    t = one_shot(Key(at=0, position=(0, 1, 5), aim=(0, 1, 0)))
    (right, above), _ = project(np.array([[1.0, 1, 0], [0, 2, 0]]), t.c2w[0], t.K[0])
    assert right[0] > 416 and right[1] == pytest.approx(240) and above[1] < 240


def test_rest_starts_gently_and_linear_keeps_its_pace():
    def steps(ease):
        keys = [Key(at=at, position=(4 * at, 1, 0), aim=(0, 1, -9), ease=ease) for at in (0, 1)]
        return np.diff(one_shot(*keys).c2w[:, 0, 3])

    assert np.allclose(steps("linear"), 0.1)
    assert steps("rest")[0] < 0.01 and steps("rest")[-1] < 0.01


def test_four_keys_make_a_round_quarter_orbit():
    keys = [
        Key(at=i / 3, position=(3 * np.sin(i * np.pi / 6), 1, 3 * np.cos(i * np.pi / 6)), aim=(0, 1, 0))
        for i in range(4)
    ]
    t = one_shot(*keys)
    assert np.allclose(np.linalg.norm(t.c2w[:, ::2, 3][:, :2], axis=1), 3, rtol=0.006)
    assert np.allclose(project(np.array([[0.0, 1, 0]]), t.c2w, t.K)[0], (416, 240), atol=1e-6)


@pytest.mark.parametrize("tracking", ["aim", "carry"])
def test_a_tracking_shot_keeps_its_subject_centred(tracking):
    path = [Waypoint(shot="a", at=at, position=p) for at, p in ((0, (0, 0, 0)), (0.5, (3, 0, -2)), (1, (6, 0, 1)))]
    stage = Stage(subjects=[Subject(id="ann", form="person", position=(0, 0, 0), size=(0.5, 1.7, 0.3), path=path)])
    t = one_shot(Key(at=0, position=(0, 1.5, 4), aim=(0, 1.5, 0)), stage=stage, subject="ann", tracking=tracking)
    heads = t.motions(0)[0].positions + np.array([0, 1.5, 0])
    assert np.allclose(project(heads[:, None], t.c2w, t.K)[0], (416, 240), atol=1e-6)
    assert np.allclose(t.c2w[-1, :3, 3], (6, 1.5, 5) if tracking == "carry" else (0, 1.5, 4))


def test_rotation_keys_turn_the_short_way():
    turns = Rotation.from_euler("y", [[170], [-170]], degrees=True)
    keys = [Key(at=at, position=(0, 1, 0), rotation=tuple(q)) for at, q in enumerate(turns.as_quat(canonical=True))]
    assert np.allclose(one_shot(*keys).c2w[20, :3, 2], (0, 0, -1), atol=1e-6)


def test_a_dense_path_is_exact():
    shot, rotations = dense_shot(30)
    t = Trajectory(shots=[shot])
    assert np.array_equal(t.c2w[:, :3, 3], shot.dense.positions)
    assert np.allclose(t.c2w[:, :3, :3], rotations, atol=1e-12)


def test_a_trajectory_cannot_be_changed_and_a_copy_bakes_afresh():
    t = one_shot(Key(at=0, position=(0, 1, 5), aim=(0, 1, 0)))
    with pytest.raises(ValidationError):
        t.fps = 24
    with pytest.raises(ValueError, match="read-only"):
        t.c2w[0, 0, 3] = 1
    assert t.replace(size=(416, 240)).K[0, 0, 0] == t.K[0, 0, 0] / 2


def test_a_shots_seed_comes_from_its_id_take_and_the_nodes_seed():
    shot = one_shot(Key(at=0, position=(0, 1, 5), aim=(0, 1, 0))).shots[0]
    assert len({shot.seed(0), shot.seed(1), shot.replace(take=2).seed(0), shot.replace(id="b").seed(0)}) == 4
    assert shot.replace(frames=9, caption="other").seed(0) == shot.seed(0)


@given(st.lists(st.floats(0.01, 300), min_size=1, max_size=30))
def test_lengths_land_on_the_grid_and_keep_their_total(lengths):
    snapped = snap_lengths(lengths)
    assert all(end % 4 == 1 for end in np.cumsum(snapped)) and min(snapped) >= 4
    assert abs(sum(snapped) - max(sum(lengths), 4 * len(lengths) + 1)) <= 2.001


def test_conform_keeps_duration_ends_and_field_of_view():
    keyed = one_shot(Key(at=0, position=(0, 1, 5), aim=(0, 1, 0)), frames=48).shots[0]
    before = Trajectory(shots=[keyed, dense_shot(72)[0]], fps=24, size=(800, 500))
    after = conform(before, fps=16, size=(400, 300), on_grid=True)
    assert (after.frames, after.cuts) == (81, [33])
    assert np.allclose(after.c2w[[33, -1]], before.c2w[[48, -1]])
    assert np.allclose(after.K[-1], [[350, 0, 200], [0, 355, 150], [0, 0, 1]])
    assert conform(before) == before
