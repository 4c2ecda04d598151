"""Real drags and keys in the editor, judged by what the backend then returns."""

import io

import cv2
import numpy as np
import pytest
from host.editor import Editor
from PIL import Image

import shotverse_core as sv
from shotverse_core.previz import materials, render
from shotverse_core.trajectory.geometry import project

SCRIPT = """A yard. Anna and Ben.
Shot 1 (3s): Full shot of Anna, the camera trucks left 3 metres.
Shot 2 (2s): Medium shot of Ben, static.
Shot 3 (2s): Wide shot of Anna, push in."""
PLAN = sv.plan(SCRIPT)
KEY = PLAN.shots[0].keys[0]


@pytest.fixture
def editor(page, server):
    return Editor(page, server, SCRIPT)


def arm(editor, point, direction, share):
    """The point at `share` of the length of the gizmo's arms, which are 62 pixels at any distance."""
    camera = editor.evaluate("return editor.stage.camera")
    metres = np.subtract(point, camera["eye"]) @ camera["forward"] * 62 / camera["focal"][1]
    return point + np.multiply(direction, share * metres)


def test_keys_and_aims_go_where_they_are_dragged_at_any_graph_zoom(editor):
    editor.page.evaluate("app.canvas.ds.scale = 0.8; app.canvas.setDirty(true, true)")
    editor.page.wait_for_timeout(300)
    there = np.add(KEY.position, [0.5, 0, 0.4])
    editor.drag(editor.pixel(KEY.position), editor.pixel(there))
    handle = arm(editor, there, [0, 1, 0], 0.9)
    editor.drag(editor.pixel(handle), editor.pixel(np.add(handle, [0, 0.6, 0])) + np.array([5, 0]))
    aim = np.add(KEY.aim, [-0.4, 0, 0.3])
    editor.drag(editor.pixel(KEY.aim), editor.pixel(aim))
    edited = editor.result()
    assert np.allclose(edited.c2w[0, :3, 3], np.add(there, [0, 0.6, 0]), atol=0.06)
    assert np.allclose(edited.shots[0].keys[0].aim, aim, atol=0.04)
    assert np.array_equal(edited.c2w[49:], PLAN.c2w[49:])
    assert editor.on_node("return [...node.pos]") == [480, 120]


def test_a_plane_handle_keeps_the_third_axis_and_escape_cancels_a_drag(editor):
    editor.click("Front")
    handle = arm(editor, KEY.position, [1, 1, 0], 0.5)
    start, end = editor.pixel(handle), editor.pixel(np.add(handle, [0.5, 0.5, 0]))
    editor.drag(start, end, release=False)
    editor.press("Escape")
    editor.page.mouse.up()
    assert editor.edits == "" and editor.evaluate("return editor.cursor.key.position") == list(KEY.position)
    editor.drag(start, end)
    moved = editor.result().c2w[0, :3, 3] - KEY.position
    assert np.allclose(moved[:2], 0.5, atol=0.04) and abs(moved[2]) < 1e-4


def test_dragging_the_lens_view_carries_the_picture_along(editor):
    middle = editor.middle(".sv-picture")
    editor.drag(middle, middle + np.array([40, -20]))
    edited, zoom = editor.result(), 832 / editor.root.locator(".sv-picture").bounding_box()["width"]
    pixel, _ = project(np.array([KEY.aim]), edited.c2w[0], edited.K[0])
    assert np.allclose(pixel[0], np.multiply([40, -20], zoom) + np.array([416, 240]), atol=1.5 * zoom)
    assert np.allclose(edited.c2w[48], PLAN.c2w[48]), "only the key at the playhead turns"
    editor.page.mouse.wheel(0, -100)
    editor.page.wait_for_function("document.querySelector('.shotverse-editor').editor.session.past.length === 2")
    assert (editor.result().c2w[0, :3, 3] - KEY.position) @ edited.c2w[0, :3, 2] > 0.1
    assert editor.page.evaluate("app.canvas.ds.scale") == 1


def test_the_lens_view_agrees_with_the_previz(editor):
    editor.click("Full window")
    editor.type("Roll °", 12)
    editor.press("ArrowRight", "ArrowRight")
    url = editor.evaluate("return root.querySelector('.sv-picture canvas').toDataURL()")
    drawn = np.asarray(
        Image.open(io.BytesIO(editor.page.evaluate(BYTES, url).encode("latin-1"))).convert("RGB")
    ).astype(int)
    resized = sv.conform(editor.result(), size=drawn.shape[1::-1])
    editor.press("Escape")
    ours = drawn[..., 0] - drawn[..., 2] > 15  # Anna is the only warm thing in the yard's foreground
    picture = list(render(resized, shot=0))[2]
    theirs = picture.materials // 2 == materials.of_subject(0) // 2
    ours &= cv2.dilate(theirs.view(np.uint8), np.ones((41, 41))).view(bool) & (picture.materials // 2 != 1)
    assert theirs.sum() > 5000
    for a, b in ((ours, theirs), (theirs, ours)):
        away = cv2.distanceTransform((~b).view(np.uint8), cv2.DIST_L2, 5)[a]
        assert np.quantile(away, 0.999) <= 1.5


BYTES = "url => atob(url.split(',')[1])"


def test_typed_values_keys_and_named_moves(editor):
    for label, value in {"Lens mm": 85, "Position y": 2.5, "Shake": 1}.items():
        editor.type(label, value)
    editor.select("Easing", "linear")
    shot = editor.middle(".sv-caption")
    editor.tap(shot)
    editor.press("k")
    width = editor.root.locator(".sv-track").bounding_box()["width"] / PLAN.frames
    at = editor.evaluate("return editor.cursor.frame")
    editor.drag(editor.middle(".sv-key", 1), editor.middle(".sv-key", 1) + np.array([6 * width, 0]))
    first = editor.result().shots[0]
    assert (first.keys[0].lens, first.keys[0].position[1], first.keys[0].ease, first.shake) == (85, 2.5, "linear", 1)
    assert [round(key.at * 48) for key in first.keys] == [0, at + 6, 48]
    editor.press("Delete", "ArrowDown")
    editor.type("Move", "orbit left 90°")
    edited = editor.result()
    assert len(edited.shots[0].keys) == 2
    assert abs(edited.c2w[49, :3, 0] @ edited.c2w[80, :3, 0]) < 0.02
    editor.type("Lens mm", 1)
    assert "enter another" in editor.root.get_by_role("status").inner_text() and editor.result() == edited


def test_a_whole_path_moves_turns_and_scales(editor):
    editor.click("Top")
    editor.click("Move, turn or scale the path")
    places = np.array([key.position for key in PLAN.shots[0].keys])
    middle = editor.pixel(places.mean(0))
    editor.drag(middle + np.array([-49.6, -12.4]), middle + np.array([-49.6 - 120, -12.4]))
    assert np.linalg.norm(np.ptp(editor.result().c2w[:49, :3, 3], axis=0)) == pytest.approx(1.5, abs=0.05)
    editor.press("Control+z")
    editor.drag(middle + np.array([-49.6, -37.2]), middle + np.array([-49.6 + 180, -37.2]))
    assert abs(editor.result().c2w[0, :3, 0] @ PLAN.c2w[0, :3, 0]) < 0.02
    editor.press("Control+z")
    editor.drag(middle, editor.pixel(places.mean(0) + np.array([0, 0, 0.5])))
    assert np.allclose(editor.result().c2w[:49, :3, 3] - PLAN.c2w[:49, :3, 3], [0, 0, 0.5], atol=0.04)


def test_cuts_and_shots_are_rearranged(editor):
    width = editor.root.locator(".sv-track").bounding_box()["width"] / PLAN.frames
    editor.drag(editor.middle(".sv-cut"), editor.middle(".sv-cut") + np.array([8 * width, 0]))
    assert editor.result().cuts == [57, 81]
    editor.tap(editor.middle(".sv-caption"))
    editor.tab("Shot")
    for name in ("Split", "Duplicate", "Later", "New take"):
        editor.click(name)
    editor.type("Shot caption", "A copy.")
    editor.click("Add shot")
    shots = editor.result().shots
    assert [shot.caption[:6] for shot in shots] == ["Full s", "Full s", "Medium", "A copy", "", "Wide s"]
    assert [shot.take for shot in shots] == [1, 1, 1, 2, 1, 1] and shots[0].frames + shots[1].frames == 57
    editor.press("ArrowUp", "ArrowUp")
    editor.click("Reset shot")
    assert editor.result().shots[2] == PLAN.shots[1]
    editor.click("Delete shot")
    assert PLAN.shots[1].id not in [shot.id for shot in editor.result().shots]


def test_cameras_follow_a_subject_that_is_dragged_or_given_a_path(editor):
    editor.click("Top")
    editor.press("ArrowDown", "ArrowDown")
    ben = np.array(PLAN.stage.subjects[1].position)
    editor.tab("Stage")
    editor.select("Chosen", "ben")
    editor.drag(editor.pixel(ben), editor.pixel(ben + np.array([0.6, 0, -0.5])))
    edited = editor.result()
    moved = np.subtract(edited.stage.subjects[1].position, ben)
    assert np.allclose(moved, [0.6, 0, -0.5], atol=0.04)
    assert np.allclose(edited.shots[1].keys[0].aim, PLAN.shots[1].keys[0].aim + moved, atol=1e-4)
    editor.press("ArrowUp")
    editor.click("Add waypoint")
    goal = editor.result().marks("ben", 1)[-1].position
    editor.drag(editor.pixel(goal), editor.pixel(np.add(goal, [0, 0, -1])))
    editor.tab("Camera")
    editor.select("Tracking", "aim")
    edited = editor.result()
    assert np.allclose(edited.marks("ben", 1)[-1].position, np.add(goal, [0, 0, -1]), atol=0.04)
    walked = edited.motions(1)[1].positions + np.array([0, 1.45, 0])
    assert np.abs(project(walked[:, None], *edited.cameras(1))[0][:, 0, 0] - 416).max() < 40


def test_undo_and_delete_stay_in_the_editor(editor):
    editor.on_node("node.pos = [70, 160]; app.canvas.selectItems()", "ShotVersePlanTrajectory")
    editor.type("Lens mm", 50)
    editor.type("Lens mm", 60)
    editor.page.evaluate("Object.assign(app.ui, {autoQueueEnabled: true, autoQueueMode: 'none'})")
    editor.press("Control+z")
    editor.page.evaluate("app.ui.autoQueueEnabled = false")
    assert editor.result().shots[0].keys[0].lens == 50
    editor.press("Control+z", "Control+z", "Control+z")
    assert editor.edits == ""
    editor.press("Control+Shift+z", "Control+y", "Delete", "Backspace", "ArrowRight", "Control+x", "Control+b")
    assert [key.lens for key in editor.result().shots[0].keys] == [PLAN.shots[0].keys[1].lens]
    nodes = editor.page.evaluate("app.graph.nodes.map(node => [node.mode, node.pos[1]])")
    assert sorted(nodes) == [[0, 120], [0, 120], [0, 160]]


def test_a_scene_is_built_from_nothing(page, server):
    editor = Editor(page, server)
    editor.tab("Stage")
    editor.select("Add", "person")
    editor.type("Size height", 1.2)
    editor.type("Facing °", 90)
    editor.select("Add", "table")
    editor.tab("Camera")
    editor.select("Subject", "person 1")
    editor.type("Move", "dolly in")
    built = editor.result()
    assert [(s.form, s.size[1], s.facing) for s in built.stage.subjects] == [("person", 1.2, 90), ("table", 0.75, 0)]
    assert built.shots[0].subject == "person 1" and built.c2w[-1, 2, 3] < built.c2w[0, 2, 3] - 1
    assert next(render(built)).mask.any()


def test_the_viewpoint_orbits_pans_and_zooms_without_editing(editor):
    corner = editor.middle(".sv-marks") + np.array([-200, 200])
    seen = [editor.pixel(KEY.position)]
    editor.drag(corner, corner + np.array([60, -20]))
    seen.append(editor.pixel(KEY.position))
    editor.page.keyboard.down("Shift")
    editor.drag(corner, corner + np.array([30, 0]))
    editor.page.keyboard.up("Shift")
    seen.append(editor.pixel(KEY.position))
    editor.page.mouse.wheel(0, 200)
    editor.settle()
    seen.append(editor.pixel(KEY.position))
    assert np.linalg.norm(np.diff(seen, axis=0), axis=1).min() > 10
    editor.click("3D")
    assert np.allclose(editor.pixel(KEY.position), seen[0], atol=1)
    assert editor.edits == "" and editor.page.evaluate("[app.canvas.ds.scale, ...app.canvas.ds.offset]") == [1, 0, 0]


def test_playback_keeps_the_plans_rate_and_an_idle_editor_draws_nothing(editor):
    samples = editor.evaluate("""
        const samples = [];
        root.addEventListener("drawn", () => samples.push([document.timeline.currentTime, editor.session.frame]));
        const rest = () => new Promise(done => setTimeout(done, 1000));
        await rest();
        const idle = samples.length;
        root.querySelector(".sv-bar").children[1].click();
        while (samples.length < 4) await rest();
        root.querySelector(".sv-bar").children[1].click();
        return idle ? [] : samples;""")
    times, frames = np.array(samples).T
    assert np.abs(((times - times[0]) * 16 / 1000 - frames + 1) % PLAN.frames - 1).max() <= 1.01
