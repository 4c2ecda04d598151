from typing import get_args

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

import shotverse_core as sv
from shotverse_core.previz import PASSES, render
from shotverse_core.previz.raster import pixel_rays, rasterise
from shotverse_core.previz.solids import Kind, Solids
from shotverse_core.trajectory import Key, Prop, Shot, Stage, Subject, Trajectory
from shotverse_core.trajectory.figure import JOINT
from shotverse_core.trajectory.geometry import project
from shotverse_core.trajectory.stage import Form

SIZE = (208, 120)
INSIDE = {
    Kind.BOX: lambda p: np.abs(p).max(-1) <= 1,
    Kind.BALL: lambda p: (p**2).sum(-1) <= 1,
    Kind.CYLINDER: lambda p: (p[..., 0] ** 2 + p[..., 2] ** 2 <= 1) & (np.abs(p[..., 1]) <= 1),
    Kind.PYRAMID: lambda p: (2 * np.abs(p[..., ::2]).max(-1) + p[..., 1] <= 1) & (p[..., 1] >= -1),
}


def staged(*keys, subjects=(), props=(), frames=1):
    keys = keys or [Key(at=0, position=(0, 1, 5), aim=(0, 1, 0))]
    return Trajectory(
        size=SIZE, stage=Stage(subjects=subjects, props=props), shots=[Shot(id="a", frames=frames, keys=keys)]
    )


def person(facing=0):
    return Subject(id="ann", form="person", position=(0, 0, 0), size=(0.5, 1.75, 0.3), facing=facing)


def first(plan, pass_name):
    return next(render(plan, pass_name))


@given(st.sampled_from(Kind), st.integers(0, 10_000))
def test_the_rasteriser_agrees_with_marching_along_each_ray(kind, seed):
    random = np.random.default_rng(seed)
    axes = Rotation.random(random_state=seed).as_matrix() * random.uniform(0.3, 2.5, 3)
    centre = random.uniform([-1, -1, -0.5], [1, 1, 4])  # some reach behind the camera
    c2w, K = np.eye(4), np.array([[14.0, 0, 12], [0, 15, 7], [0, 0, 1]])
    surface = rasterise(Solids(np.array([kind]), axes[None], centre[None], np.array([9])), c2w, K, (24, 16))
    rays = np.stack([*np.meshgrid(np.arange(24), np.arange(16)), np.ones((16, 24))], -1) @ pixel_rays(c2w, K).T
    depths = np.arange(0, 9, 0.01)
    inside = INSIDE[kind]((rays[:, :, None] * depths[:, None] - centre) @ np.linalg.inv(axes).T)
    hit, drawn = inside.any(-1) & ~inside[..., 0], surface.materials == 9
    assert (hit != drawn).mean() < 0.03 and not (hit & ~drawn).any()
    assert np.allclose(1 / surface.nearness[hit], depths[inside.argmax(-1)][hit], atol=0.011)


@pytest.mark.parametrize("pass_name", PASSES)
def test_each_pass_has_every_frame_and_follows_the_camera(pass_name):
    plan = sv.plan("1. Full shot of a man, orbit left (9f)\n2. Close-up of the man (4f)", size=SIZE)
    pictures = list(render(plan, pass_name))
    assert [picture.pixels.shape for picture in pictures] == [(120, 208, 3)] * 13
    assert not np.array_equal(pictures[0].pixels, pictures[8].pixels)
    assert np.array_equal(next(render(plan, pass_name, shot=1)).pixels, pictures[9].pixels)


@pytest.mark.parametrize("form", get_args(Form))
def test_every_form_fills_its_stated_height(form):
    subject = Subject(id="it", form=form, position=(0, 0, 0), size=(1, 1.75, 1))
    plan = staged(Key(at=0, position=(0, 0.9, 40), aim=(0, 0.9, 0), lens=360), subjects=[subject])
    rows = np.flatnonzero((first(plan, "depth").materials > 1).any(1))
    assert len(rows) / (plan.K[0, 1, 1] / 40) == pytest.approx(1.75, rel=0.07)


def test_depth_is_inverse_with_near_white_and_the_sky_black():
    walls = [Prop(form="box", position=(x, 0, 5 - d - 0.5), size=(0.6, 3, 1)) for x, d in ((-0.6, 2), (0.6, 4))]
    plan = staged(Key(at=0, position=(0, 1, 5), aim=(0, 1, 0)), props=walls)
    grey = first(plan, "depth").pixels[..., 0]
    assert (grey[50, 44], grey[0, 104]) == (255, 0)
    assert grey[50, 134] == pytest.approx(128, abs=1)


def test_depth_does_not_flicker_when_something_near_passes():
    keys = [Key(at=at, position=(x, 1, 5), aim=(x, 1, 0)) for at, x in ((0, -4), (1, 4))]
    props = [
        Prop(form="box", position=(0, 0, -1), size=(40, 9, 1)),
        Prop(form="box", position=(0, 0, 3.5), size=(0.3, 0.95, 0.3)),
    ]
    frames = [picture.pixels for picture in render(staged(*keys, props=props, frames=17), "depth")]
    assert len({frame[10, 104, 0] for frame in frames}) == 1
    assert frames[8].max() > frames[0].max()


def test_normals_are_red_to_the_right_green_up_and_blue_to_the_camera():
    pixels = first(staged(props=[Prop(form="ball", position=(0, 0, 0), size=(2, 2, 2))]), "normals").pixels
    assert pixels[60, 104] == pytest.approx((128, 128, 255), abs=4)
    assert pixels[115, 10] == pytest.approx((128, 255, 128), abs=2)
    assert pixels[60, 140, 0] > 220


def test_the_skeleton_is_openposes_and_turns_with_its_person():
    plan = staged(subjects=[person()]).replace(size=(832, 480))
    pixels = first(plan, "pose").pixels
    joints = plan.motions(0)[0].joints(0)
    for joint, colour in {
        "right_wrist": (170, 255, 0),
        "left_wrist": (0, 255, 85),
        "right_knee": (0, 255, 255),
    }.items():
        x, y = project(joints[[JOINT[joint]]], plan.c2w[0], plan.K[0])[0][0].astype(int)
        assert tuple(pixels[y, x]) == colour and (x < 416) == joint.startswith("right")
    behind = first(staged(subjects=[person(180)]).replace(size=(832, 480)), "pose").pixels
    nose = (255, 0, 0)
    assert (pixels == nose).all(-1).any() and not (behind == nose).all(-1).any()


def test_a_hidden_person_has_no_skeleton_and_no_mask():
    picture = first(staged(subjects=[person()], props=[Prop(form="box", position=(0, 0, 2), size=(3, 3, 0.2))]), "pose")
    assert not picture.pixels.any() and not picture.mask.any()


def test_the_loosened_pass_has_a_skeleton_where_the_mannequin_was():
    plan = staged(subjects=[person()], props=[Prop(form="box", position=(0, 0, -9), size=(30, 9, 1))])
    loose, depth = first(plan, "depth+pose"), first(plan, "depth")
    grey = (loose.pixels == loose.pixels[..., :1]).all(-1)
    assert (~grey & loose.mask).any()
    torso = (grey & loose.mask)[:60]
    assert np.unique(loose.pixels[:60][torso]).tolist() == [loose.pixels[30, 20, 0]]
    assert np.array_equal(loose.pixels[:, :60], depth.pixels[:, :60])


def test_a_walker_swings_its_legs_and_keeps_a_foot_on_the_floor():
    (walker,) = sv.plan("A man walks, tracking shot").motions(0)
    ankles = np.array([walker.joints(frame)[[JOINT["left_ankle"], JOINT["right_ankle"]]] for frame in range(81)])
    lead = ankles[:, 0, 0] - ankles[:, 1, 0]
    assert lead.max() > 0.4 and lead.min() < -0.4
    assert np.allclose(ankles[:, :, 1].min(1), 0.07, atol=0.01)


@pytest.mark.parametrize(
    ("options", "words"),
    [({"pass_name": "toon"}, "no pass"), ({"shot": 3}, "no shot 4"), ({"pass_name": "pose"}, "no people")],
)
def test_what_cannot_be_drawn_is_refused_at_once(options, words):
    with pytest.raises(sv.ShotVerseError, match=words):
        render(staged(), **options)
