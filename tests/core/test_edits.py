import contextlib
import json
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import shotverse_core as sv
from shotverse_core.editor import answer, pack_plan
from shotverse_core.editor.request import operate
from shotverse_core.editor.session import Session
from shotverse_core.trajectory import DensePath, Shot
from shotverse_core.trajectory.edits import Edits, apply_edits, read_edits, write_edits
from shotverse_core.trajectory.geometry import about_axis, look_along, to_quaternions

SCRIPT = """A yard. Anna and Ben.
Shot 1 (3s): The camera orbits left 90° around Anna.
Shot 2 (3s): Tracking shot of Ben as he walks toward Anna.
Shot 3 (2s): Close-up of Ben, push in."""
PLAN = sv.plan(SCRIPT)
IDS = [shot.id for shot in PLAN.shots]


def shaky_footage():
    time = np.linspace(0, 1, 100)
    tremor = np.sin(90 * time)
    positions = np.c_[4 * time, 1.5 + 0.01 * tremor, np.sin(3 * time)]
    rotations = about_axis(1, 40 * time + 0.3 * tremor) @ look_along(np.array([0, 0, -1.0]))
    lenses = [(700, 705, 400, 250)] * 100
    path = DensePath(positions=positions.tolist(), rotations=to_quaternions(rotations).tolist(), lenses=lenses)
    return sv.Trajectory(fps=25, shots=[Shot(id="clip", frames=100, dense=path)])


def edited(plan, *operations):
    session = Session(plan, Edits())
    for name, arguments in operations:
        session = operate(session, name, arguments)
    assert apply_edits(plan, read_edits(write_edits(session.edits))) == session.result
    return session


def test_a_dense_path_is_edited_through_a_few_keys_and_keeps_its_detail():
    footage = shaky_footage()
    keys = Session(footage, Edits()).camera("clip").keys
    assert 2 <= len(keys) <= 8
    assert np.array_equal(edited(footage, ("add_key", {"shot": "clip", "at": 0.31})).result.c2w, footage.c2w)
    raised = {name: np.add(getattr(keys[-1], name), [0, 1, 0]).tolist() for name in ("position", "aim")}
    session = edited(footage, ("set_key", {"shot": "clip", "key": len(keys) - 1, **raised}))
    lift = session.result.c2w[:, 1, 3] - footage.c2w[:, 1, 3]
    assert lift[0] == pytest.approx(0, abs=1e-5) and lift[-1] == pytest.approx(1, abs=1e-4)
    tremor = [np.diff(t.c2w[:, 1, 3], 4) for t in (footage, session.result)]
    assert np.corrcoef(tremor)[0, 1] > 0.95 and np.allclose(session.result.K, footage.K)
    assert len(write_edits(session.edits)) < 2500


def test_splitting_a_shot_keeps_its_cameras_and_its_action():
    footage = shaky_footage()
    assert np.allclose(edited(footage, ("split_shot", {"shot": "clip", "frame": 37})).result.c2w, footage.c2w)
    for shot in IDS:
        split = edited(PLAN, ("split_shot", {"shot": shot, "frame": 16})).result
        assert len(split.shots) == 4 and np.abs(split.c2w - PLAN.c2w).max() < 0.04
        assert np.allclose(split.motions(3)[1].positions[-1], PLAN.motions(2)[1].positions[-1], atol=1e-4)


def test_an_edited_camera_follows_its_subject_when_that_is_moved_or_resized():
    lens = "set_key", {"shot": IDS[2], "key": 0, "lens": 60}
    before = edited(PLAN, lens).result.shots[2].keys[0]
    moved = edited(PLAN, lens, ("change_subject", {"subject": "ben", "move": [1, 0, 0]})).result.shots[2].keys[0]
    assert np.allclose(np.subtract(moved.aim, before.aim), [1, 0, 0], atol=1e-5) and moved.position == before.position
    half = np.divide(PLAN.stage.subjects[1].size, 2).tolist()
    shrunk = edited(PLAN, lens, ("change_subject", {"subject": "ben", "size": half})).result.shots[2].keys[0]
    assert shrunk.aim[1] == pytest.approx(before.aim[1] / 2, abs=1e-4)


def test_an_edit_stays_with_a_shot_whose_neighbours_change_and_can_be_moved_to_a_reworded_one():
    session = edited(PLAN, ("set_key", {"shot": IDS[2], "key": 0, "lens": 123}))
    longer = sv.plan(SCRIPT.replace("Shot 3", "Shot 3: A dog barks.\nShot 4"))
    assert [shot.keys[0].lens == 123 for shot in apply_edits(longer, session.edits).shots] == [0, 0, 0, 1]
    reworded = sv.plan(SCRIPT.replace("Close-up of Ben, push in.", "Anna laughs."))
    moved = operate(Session(reworded, session.edits), "restore_edit", {"edit": IDS[2], "onto": reworded.shots[2].id})
    assert moved.result.shots[2].keys[0].lens == 123 and moved.result.shots[2].caption == "Anna laughs."


def test_a_deleted_subject_comes_back_as_it_was():
    move = "change_subject", {"subject": "ben", "move": [1, 0, 0]}
    gone = edited(PLAN, move, ("delete_subject", {"subject": "ben"}))
    assert [subject.id for subject in gone.result.stage.subjects] == ["anna"]
    assert operate(gone, "restore_subject", {"subject": "ben"}).result == edited(PLAN, move).result


def test_stored_edits_of_version_1_open():
    stored = (
        '{"version":1,"order":["added-1","first"],"shots":{"added-1":{"added":true,"frames":48,"camera":{"keys":'
        '[{"at":0.0,"position":[1.0,2.0,3.0],"aim":[1.0,2.0,0.0],"lens":50.0}]}}},"subjects":{"box 1":{"added":'
        '{"form":"box","position":[0.0,0.0,0.0],"size":[1.0,1.0,1.0],"id":"box 1"},"offset":[2.0,0.0,0.0]}}}'
    )
    result = apply_edits(sv.trajectory.edits.BLANK, read_edits(stored))
    assert (result.cuts, result.frames, result.stage.subjects[0].position) == ([49], 129, (2, 0, 0))
    assert np.allclose(result.c2w[[0, -1], :3, 3], [[1, 2, 3], [0, 1.6, 5]])
    with pytest.raises(sv.ShotVerseError, match="newer release"):
        read_edits(stored.replace('"version":1', '"version":2'))


def any_operation(chance, view):
    shot, subject = chance.choice(view["shots"])["id"], chance.choice([*view["subjects"], {"id": "nobody"}])["id"]
    place, at, small = [chance.uniform(-5, 5) for _ in "xyz"], chance.random(), chance.randint(-1, 2)
    lost = chance.choice([*view["lost"], {"id": "nothing"}])["id"]
    on_shot = {
        "set_key": {"key": small, chance.choice(["position", "aim"]): place, "at": at},
        "add_key": {"at": at},
        "delete_key": {"key": small},
        "reframe": {"pan": place[0] * 9, "tilt": place[1] * 30, "slide": place},
        "transform_path": {"move": place, "turn": 40, "scale": at + 0.1},
        "apply_move": {"words": chance.choice(["orbit left", "crane up, then zoom in", "static", "dolly zoom in"])},
        "track": {"subject": subject, "tracking": chance.choice(["none", "aim", "carry"])},
        "set_shot": {"frames": chance.randint(1, 60), "shake": at},
        "move_cut": {"by": chance.randint(-99, 99)},
        "split_shot": {"frame": chance.randint(0, 40)},
        "reorder_shot": {"by": small},
        "add_subject": {"form": "person"},
        "add_waypoint": {"subject": subject, "at": at},
        "set_waypoint": {"subject": subject, "waypoint": small, "position": place},
        "delete_waypoint": {"subject": subject, "waypoint": small},
    } | {name: {} for name in ("add_shot", "duplicate_shot", "delete_shot", "reset_shot")}
    others = {
        "change_subject": {"subject": subject, "move": place, "turn": 30},
        "delete_subject": {"subject": subject},
        "reset_subject": {"subject": subject},
        "restore_subject": {"subject": lost},
        "restore_edit": {"edit": lost, "onto": chance.choice([None, shot])},
    }
    return chance.choice([*((name, own | {"shot": shot}) for name, own in on_shot.items()), *others.items()])


@pytest.mark.parametrize("seed", range(12))
def test_any_run_of_operations_leaves_edits_that_apply_even_to_another_plan(seed):
    chance, plan = random.Random(seed), pack_plan(PLAN if seed % 3 else shaky_footage())
    state = answer(json.dumps({"plan": plan}).encode())
    for _ in range(40):
        name, arguments = any_operation(chance, state["view"])
        request = {"plan": plan, "edits": state["edits"], "operation": name, "arguments": arguments}
        try:
            state = answer(json.dumps(request).encode())
        except sv.ShotVerseError as error:
            assert "damaged" not in str(error), (name, arguments)
    for other in (PLAN, shaky_footage(), sv.plan(SCRIPT.replace("Anna", "a dog"))):
        assert np.isfinite(apply_edits(other, read_edits(state["edits"])).c2w).all()


@given(st.data())
def test_damaged_edits_give_a_result_or_a_message(data):
    session = edited(
        PLAN, ("split_shot", {"shot": IDS[1], "frame": 16}), ("add_subject", {"shot": IDS[0], "form": "box"})
    )
    text = write_edits(session.edits)
    at = data.draw(st.integers(0, len(text) - 1))
    damaged = text[:at] + data.draw(st.sampled_from(["", "9", "-", "e9", '"', "null"])) + text[at + 1 :]
    with contextlib.suppress(sv.ShotVerseError):
        assert np.isfinite(apply_edits(PLAN, read_edits(damaged)).c2w).all()
