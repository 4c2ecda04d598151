import json

import numpy as np
import pytest
from host.browser import open_frontend, press_run
from host.graphs import plan

import shotverse_core as sv
from shotverse_core.previz.tracks import point_tracks

SCRIPT = "1. (9f) Full shot of Anna, truck left.\n2. (8f) Anna walks, tracking shot."
PLAN = sv.plan(SCRIPT, size=(64, 48))


def kept(server, graph, source):
    result = server.run(graph | {"keep": ("KeepTrajectory", {"trajectory": [source, 0]})})
    return sv.Trajectory.model_validate_json(result.output("keep")["trajectory"][0])


def saving(**inputs):
    return plan(SCRIPT) | {"save": ("ShotVerseSaveTrajectory", {"trajectory": ["plan", 0], **inputs})}


def test_saving_never_replaces_a_file_and_loading_sees_a_changed_one(server):
    names = [
        server.run(saving(format="usd", rotation_order=own)).output("save")["shotverse_file"][0]
        for own in ("ZXY", "XYZ")
    ]
    assert names == ["shotverse/scene_00001.usd", "shotverse/scene_00002.usd"]
    path = (server.base / "output" / names[0]).rename(server.base / "input/镜头 1.usd")
    graph = plan(SCRIPT) | {"load": ("ShotVerseLoadTrajectory", {"file": path.name, "onto": ["plan", 0]})}
    back = kept(server, graph, "load")
    assert back.stage == PLAN.stage and np.allclose(back.c2w, PLAN.c2w, atol=1e-5)
    sv.save(other := sv.plan(SCRIPT.replace("left", "right"), size=(64, 48)), path)
    assert np.allclose(kept(server, graph, "load").c2w, other.c2w, atol=1e-5)


@pytest.mark.parametrize("name", ["../secret", "a/../../secret", "{base}/secret", "..\\secret"])
def test_a_workflow_cannot_leave_comfyuis_folders(server, name):
    name = name.format(base=server.base)
    sv.save(PLAN, server.base / "secret.json")
    assert "is not inside" in server.run(saving(filename_prefix=name)).error
    assert not list(server.base.glob("secret_*"))
    # A combo is checked by ComfyUI, but a value that comes by a link is not.
    text = {"name": ("AnyText", {"text": f"{name}.json"})}
    load = text | {"load": ("ShotVerseLoadTrajectory", {"file": ["name", 0]})}
    assert "is not inside" in server.run(load).error
    for kind, inputs in (("Adapter", ["adapter_name"]), ("Planner", ["planner_name", "backbone"])):
        loader = f"ShotVerseLoad{kind}", {own: ["name", 0] for own in inputs}
        assert "There is no" in server.run(text | {"load": loader, "use": ("Describe", {"value": ["load", 0]})}).error


def test_poses_go_out_and_come_in(server):
    graph = plan(SCRIPT) | {
        "out": ("ShotVerseExportCameras", {"trajectory": ["plan", 0], "shot": 2, "travel": "metres"}),
        "in": ("ShotVerseImportCameras", {"poses": ["out", 0], "width": 64, "height": 48}),
    }
    back, (c2w, K) = kept(server, graph, "in"), PLAN.cameras(1)
    assert np.allclose(back.c2w, c2w, atol=1e-5) and np.allclose(back.K, K, atol=1e-4)


def test_tracks_move_against_the_camera_and_stock_nodes_take_them(server):
    pixels, seen = point_tracks(sv.plan(SCRIPT), 0, 64)
    assert 40 <= pixels.shape[1] <= 64 and seen[0].all() and 0.4 < seen[-1].mean() < 1
    assert np.all(pixels[-1, :, 0] > pixels[0, :, 0]), "a truck to the left moves every point to the right"
    graph = plan(SCRIPT) | {
        "out": ("ShotVerseExportCameras", {"trajectory": ["plan", 0]}),
        "previz": ("ShotVerseRenderPreviz", {"trajectory": ["plan", 0], "shot": 1}),
        "draw": ("WanMoveVisualizeTracks", {"images": ["previz", 0], "tracks": ["out", 1]}),
        "show": ("PreviewImage", {"images": ["draw", 0]}),
        "tracks": ("Describe", {"value": ["out", 1]}),
    }
    result = server.run(graph)
    assert len(result.output("show")["images"]) == 9
    assert np.shape(json.loads(result.output("tracks")["value"][0])["track_path"])[::2] == (9, 2)


def test_two_load_3d_views_make_a_shot_with_keys(server):
    def view(x, **more):
        fields = {"position": {"x": x, "y": 2, "z": 5}, "target": {"x": x, "y": 2, "z": 0}, "fov": 90, "zoom": 1}
        return "AnyText", {"text": json.dumps(fields | more), "is_json": True}

    turned = {"quaternion": {"x": 0, "y": 0.5**0.5, "z": 0, "w": 0.5**0.5}}
    inputs = {"camera_info": ["a", 0], "end_camera_info": ["b", 0], "frames": 5}
    graph = {"a": view(0), "b": view(1, **turned), "in": ("ShotVerseImportCameras", inputs)}
    t = kept(server, graph, "in")
    assert np.allclose(t.c2w[[0, -1], :3, 2], [[0, 0, -1], [-1, 0, 0]]) and t.K[0, 1, 1] == pytest.approx(240, abs=0.01)
    flat = graph | {"a": view(0, cameraType="orthographic"), "keep": ("KeepTrajectory", {"trajectory": ["in", 0]})}
    assert "switch the 3D view to perspective" in server.run(flat).error


def test_a_file_is_uploaded_converted_and_downloaded_in_the_browser(browser, server, tmp_path):
    sv.save(PLAN, tmp_path / "from blender.glb")
    build = """() => {
        app.graph.clear();
        const [load, save] = ["Load", "Save"].map((name) => LiteGraph.createNode(`ShotVerse${name}Trajectory`));
        [load.pos, save.pos] = [[100, 100], [600, 100]];
        app.graph.add(load); app.graph.add(save); load.connect(0, save, 0);
        Object.assign(app.canvas.ds, { scale: 1, offset: [100, 100] });
    }"""
    with open_frontend(browser, server, nodes_2=True) as page:
        page.evaluate(build)
        with page.expect_file_chooser() as chooser:
            page.get_by_role("button", name="choose files to upload").click()
        chooser.value.set_files(tmp_path / "from blender.glb")
        page.get_by_text("from blender.glb").wait_for()
        press_run(page, server)
        page.wait_for_function("[...document.querySelectorAll('.shotverse-report')].every((box) => box.value)")
        with page.expect_download() as download:
            page.get_by_role("button", name="download", exact=True).click()
        assert np.allclose(sv.load(download.value.path()).c2w, PLAN.c2w, atol=1e-5)
