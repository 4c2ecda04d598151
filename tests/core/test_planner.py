import importlib.util
import random
import subprocess
import sys

import numpy as np
import pytest
from host import PACK
from scipy.spatial.transform import Rotation
from scripts import FORMS

import shotverse_core as sv
from shotverse_core.trajectory.figure import JOINT
from shotverse_core.trajectory.geometry import direction, project

EXAMPLES = {path.stem: path.read_text("utf-8") for path in (PACK / "docs/examples").glob("*.txt")}


@pytest.fixture(scope="module")
def staging():
    spec = importlib.util.spec_from_file_location("staging", PACK / "benchmarks/staging.py")
    module = sys.modules["staging"] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def net_motion(plan):
    """Travel along and turn about the camera's own axes, and the change of lens."""
    rotations = plan.c2w[:, :3, :3]
    travel = np.einsum("nji,nj->i", rotations[:-1], np.diff(plan.c2w[:, :3, 3], axis=0))
    turn = Rotation.from_matrix(rotations[:-1].transpose(0, 2, 1) @ rotations[1:]).as_rotvec(degrees=True).sum(0)
    names = ("right", "down", "in", "tilt", "pan", "roll", "zoom")
    return dict(zip(names, [*travel, *turn, plan.K[-1, 0, 0] / plan.K[0, 0, 0] - 1], strict=True))


def on_screen(plan, index, name, frame=0):
    """Where a person's head is across the frame, and which way it looks."""
    c2w, K = (array[frame] for array in plan.cameras(index))
    person = next(motion for motion in plan.motions(index) if motion.subject.id == name)
    (pixel,), _ = project(person.joints(frame)[[JOINT["head"]]], c2w, K)
    return pixel / plan.size, direction(person.facings[frame]) @ c2w[:3, 0]


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("static", {}),
        ("dolly out 2 m", {"in": -2}),
        ("truck left 1.5 m", {"right": -1.5}),
        ("pedestal up 1 m", {"down": -1}),
        ("pan right 120°", {"pan": 120}),
        ("tilt up 20°", {"tilt": 20}),
        ("roll clockwise 40°", {"roll": 40}),
        ("zoom in 2x", {"zoom": 1}),
        ("truck right 1 m and zoom out 2x", {"right": 1, "zoom": -0.5}),
        ("dolly out 1 m, then pan left 30°", {"in": -1, "pan": -30}),
    ],
)
def test_a_stated_move_has_its_amount_and_moves_no_other_axis(words, expected):
    motion = net_motion(sv.plan(f"Close-up of a woman's eyes, eye level, {words}"))
    assert motion == pytest.approx(
        dict.fromkeys(motion, 0) | expected, rel=0.02, abs=0.05 + 0.06 * abs(expected.get("pan", 0))
    )


def test_an_orbit_left_circles_its_subject_at_one_radius():
    plan = sv.plan("Medium shot of a bottle, orbit left 180°")
    centre = np.array(plan.stage.subjects[0].position)
    radii = np.linalg.norm((plan.c2w[:, :3, 3] - centre)[:, ::2], axis=1)
    assert np.ptp(radii) < 0.03 * radii.mean()
    assert net_motion(plan)["right"] == pytest.approx(-np.pi * radii.mean(), rel=0.03)


def test_a_dolly_zoom_keeps_the_subjects_size():
    plan = sv.plan("Medium shot of a man, dolly zoom")
    head = plan.motions(0)[0].joints(0)[[JOINT["head"]]]
    sizes = plan.K[:, 0, 0] / project(head, plan.c2w, plan.K)[1][:, 0]
    assert np.ptp(sizes) < 0.04 * sizes.mean() and net_motion(plan)["zoom"] < -0.25


def test_a_crane_holds_its_subject_and_handheld_and_dutch_show():
    crane = sv.plan("Full shot of a man, crane up")
    assert np.ptp(crane.c2w[:, 1, 3]) > 1.5 and 0.1 < on_screen(crane, 0, "man", -1)[0][1] < 0.5
    assert abs(sv.plan("A man, static, Dutch angle").c2w[0, 1, 0]) == pytest.approx(np.sin(np.radians(15)), abs=0.01)
    assert 0.3 < np.degrees(np.ptp(sv.plan("A man, static, handheld").c2w[:, 1, 2])) < 2


def test_a_dialogue_with_no_camera_words_gets_coverage_with_matching_eyelines():
    lines = [f'{n + 1}. {["Anna", "Ben"][n % 2]} says: "Well, well."' for n in range(5)]
    plan = sv.plan("\n".join(["Anna and Ben stand in an office.", *lines]))
    kinds = ["two-shot", "over the shoulder", "over the shoulder", "close-up", "close-up"]
    assert all(kind in shot.direction for kind, shot in zip(kinds, plan.shots, strict=True))
    looks = [on_screen(plan, index, shot.subject) for index, shot in enumerate(plan.shots)]
    assert np.sign([look for _, look in looks]).tolist() == [1, -1, 1, -1, 1]
    assert all((place[0] - 0.5) * look < 0 for place, look in looks), "there is room on the side that each looks to"
    for index, shoulder in ((1, "anna"), (2, "ben")):
        assert 0.2 < abs(on_screen(plan, index, shoulder)[0][0] - 0.5) < 0.55


def test_a_point_of_view_is_at_the_eyes():
    plan = sv.plan("Anna and Ben talk.\n1. Anna's POV of Ben")
    anna = plan.motions(0)[0].joints(0)[JOINT["head"]]
    assert np.linalg.norm(plan.c2w[0, :3, 3] - anna) < 0.2 and plan.shots[0].subject == "ben"


def test_a_chase_runs_on_across_its_cuts_with_the_chaser_behind():
    plan = sv.plan(EXAMPLES["chase"])
    paths = {
        m.subject.id: np.concatenate([plan.motions(i)[n].positions for i in range(5)])
        for n, m in enumerate(plan.motions(0))
    }
    steps = np.diff(paths["thief"][:, 0])
    assert steps.min() >= 0 and steps.max() < 0.3 and steps.sum() > 40
    assert (paths["thief"][:, 0] - paths["detective"][:, 0] > 2).all()


@pytest.mark.parametrize(
    ("script", "cast"),
    [
        (
            "[character1] is a nurse. [character2] waits.\n1. The nurse smiles.",
            {"character1": "person", "character2": "person"},
        ),
        ("1. Okonkwo nods.\n2. He lifts a ring.\n3. Close-up of the ring.", {"okonkwo": "person", "ring": "ring"}),
        ("A painter, Anna, stands still.\n1. The woman smiles like a statue.", {"anna": "person"}),
        ("Two women walk past a church.", {"woman": "person", "woman 2": "person", "church": "building"}),
        ("Rain falls on an empty street. No people.", {}),
        ("王芳和李明走进咖啡馆。\n镜头1：王芳说话。\n镜头2：李明点头。", {"王芳": "person", "李明": "person"}),
    ],
)
def test_who_is_on_the_stage(script, cast):
    assert {subject.id: subject.form for subject in sv.plan(script).stage.subjects} == cast


def test_pronouns_find_their_person():
    plan = sv.plan("Ben and Anna wait.\n1. Close-up of her face.\n2. He smiles.\n3. Close-up of the woman.")
    assert [shot.subject for shot in plan.shots] == ["anna", "ben", "anna"]


@pytest.mark.parametrize("thing", ["ring", "cup", "dog", "car", "house", "skyscraper"])
@pytest.mark.parametrize("size", [(832, 480), (480, 832)])
def test_a_thing_of_any_size_is_whole_in_a_full_shot(thing, size):
    plan = sv.plan(f"Full shot of a {thing}, static", size=size)
    subject = plan.stage.subjects[0]
    corners = (
        subject.position
        + np.array([[x, y, z] for x in (-0.5, 0.5) for y in (0, 1) for z in (-0.5, 0.5)]) * subject.size
    )
    pixels = project(corners, plan.c2w[0], plan.K[0])[0] / size
    assert pixels.min() > 0 and pixels.max() < 1 and np.ptp(pixels, axis=0).max() > 0.25


def test_generated_scenes_are_framed_as_asked(staging):
    shares = {name: np.mean(passed) for name, passed in staging.measure(40, seed=5)[0].items()}
    assert min(shares["size met"], shares["frames with the subject in view"], shares["subject not hidden"]) >= 0.98
    assert shares["camera outside everything"] == shares["line not crossed"] == shares["no jerk"] == 1


def test_any_plan_prints_as_a_script_that_gives_it_again(staging):
    generated = [staging.generate(random.Random(seed))[0] for seed in range(25)]
    for script in [*EXAMPLES.values(), *FORMS.values(), *generated]:
        plan = sv.plan(script, seed=3)
        assert sv.plan(sv.to_script(plan), seed=3) == plan, script


def test_another_seed_gives_another_take_that_obeys_the_text():
    takes = [sv.plan("Close-up of a man, pan left", seed=seed) for seed in range(4)]
    assert len({take.shots[0].keys for take in takes}) == 4
    assert all(net_motion(take)["pan"] < -5 for take in takes)


def test_the_same_text_and_seed_give_the_same_file_in_another_process(tmp_path):
    sv.save(sv.plan(EXAMPLES["chase"], seed=9), tmp_path / "here.json")
    command = ["plan", PACK / "docs/examples/chase.txt", "--seed", "9", "-o", tmp_path / "there.json"]
    subprocess.run([sys.executable, "-m", "shotverse_core.cli", *command], check=True)
    assert (tmp_path / "here.json").read_bytes() == (tmp_path / "there.json").read_bytes()


def test_someone_who_is_to_sit_goes_to_the_bench_and_sits():
    plan = sv.plan(
        "A park. Anna sits on a bench.\n1. Ben walks toward the bench.\n2. Wide shot of them sitting together."
    )
    assert plan.marks("ben", 1)[-1].posture == "sit"


def test_a_shoulder_in_the_foreground_is_that_of_someone_near():
    script = "Omar, Hugo and Priya stand in a desert.\n1. (9s) Omar walks away.\n2. Priya waits, over the shoulder."
    assert "beside hugo" in sv.plan(script).shots[1].direction
