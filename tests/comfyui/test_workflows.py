import json

import numpy as np
import pytest
import requests
from host import PACK
from host.browser import load, open_frontend, press_run
from PIL import Image

from shotverse_core.video import write_video

WORKFLOWS = {path.stem: path.read_text("utf-8") for path in (PACK / "workflows").glob("*.json")}


def node_id(workflow, kind):
    return str(next(node["id"] for node in workflow["nodes"] if node["type"] == kind))


def test_the_templates_are_listed(server):
    assert sorted(requests.get(f"{server.url}/workflow_templates").json()["ShotVerse"]) == sorted(WORKFLOWS)


@pytest.mark.parametrize("nodes_2", [False, True], ids=["classic", "nodes 2.0"])
def test_typing_a_scene_and_pressing_run_shows_the_animatic(browser, server, nodes_2):
    workflow = json.loads(WORKFLOWS["Script to animatic"])
    with open_frontend(browser, server, nodes_2) as page:
        load(page, workflow)
        script = f"<img src=x onerror=alert({int(nodes_2)})> A yard.\n1. A <b>dog</b> (1s)\n2. Zoom in (1s)"
        page.locator("textarea:visible:not([readonly])").first.fill(script)
        result = press_run(page, server)
        assert result.frames(node_id(workflow, "ShotVerseRenderPreviz")).shape == (33, 480, 832, 3)
        page.wait_for_function("[...document.querySelectorAll('video')].some(video => video.videoWidth === 832)")
        assert "<b>dog</b>" in page.locator(".shotverse-report").input_value()
        again = press_run(page, server)
        assert len(dict(again.history["status"]["messages"])["execution_cached"]["nodes"]) == 3


TINY = {
    "wan2.1_vace_1.3B_fp16": "vace", "wan2.2_fun_camera_high_noise_14B_fp8_scaled": "camera_22", "wan_2.1_vae": "vae",
    "wan2.2_fun_camera_low_noise_14B_fp8_scaled": "camera_22_low", "full_high_noise": "t2v",
    "full_low_noise": "t2v_low",
}  # fmt: skip
CHOSEN = {"script", "render_pass", "format", "adapter_name"}  # every other widget of ours is at its default


@pytest.fixture(scope="module")
def prompts(browser, server):
    """What the real frontend would queue for each template."""
    found = {}
    with open_frontend(browser, server) as page:
        for name, text in WORKFLOWS.items():
            load(page, json.loads(text))
            assert page.evaluate("app.graph.nodes.every((node) => node.type in LiteGraph.registered_node_types)"), name
            found[name] = page.evaluate("async () => (await app.graphToPrompt()).output")
    return found


@pytest.mark.parametrize("name", WORKFLOWS)
def test_each_template_opens_whole_and_runs_on_tiny_models(server, prompts, name):
    graph = {id_: (node["class_type"], node["inputs"]) for id_, node in prompts[name].items()}
    assert requests.get(f"{server.url}/api/workflow_templates/ShotVerse/{name}.jpg").ok
    for node in json.loads(WORKFLOWS[name])["nodes"]:
        if node["type"] in ("UNETLoader", "CLIPLoader", "VAELoader"):
            (model,) = node["properties"]["models"]
            assert model["url"].endswith(f"/{node['widgets_values'][0]}") and model["directory"]
    boxes = np.array(
        [[*node["pos"], *np.add(node["pos"], node["size"])] for node in json.loads(WORKFLOWS[name])["nodes"]]
    )
    assert np.ptp(boxes[:, ::2]) <= 2000, "a wider template opens so small on a laptop that its text is hidden"
    Image.new("RGB", (64, 48), "teal").save(server.base / "input/product.png")
    for id_, (kind, inputs) in graph.items():
        if kind.startswith("ShotVerse"):
            defaults = {
                key: value for key, value in server.defaults(kind).items() if key not in {*CHOSEN, "filename_prefix"}
            }
            assert {key: inputs[key] for key in defaults} == defaults, "a widget has shifted"
        inputs |= {key: f"{TINY[own[:-12]]}.safetensors" for key, own in inputs.items() if str(own)[:-12] in TINY}
        inputs |= {
            "ShotVersePlanTrajectory": {"width": 128, "height": 96, "frames": 49},
            "ShotVerseRenderMultiShot": {"steps": 4, "cfg": 1},
            "LoadImage": {"image": "product.png"},
        }.get(kind, {})
        if kind == "CLIPLoader":
            graph[id_] = "TinyClipLoader", {"clip_name": "umt5.safetensors"}
    if name != "Copy the cameras of a clip":  # which the next test runs, with a clip
        run = server.run(graph)
        videos = [id_ for id_, (kind, _) in graph.items() if kind in ("SaveVideo", "ShotVerseRenderPreviz")]
        assert videos and all(len(run.frames(id_)) == 49 for id_ in videos)


def test_the_footage_template_shows_the_clips_cameras_on_the_new_stage(browser, server):
    from footage import DOLLY, TRUCK, filmed, scene

    write_video(server.base / "input/clip.mp4", filmed(scene(TRUCK, DOLLY))[0], 16)
    workflow = json.loads(WORKFLOWS["Copy the cameras of a clip"])
    next(node for node in workflow["nodes"] if node["type"] == "LoadVideo")["widgets_values"][0] = "clip.mp4"
    with open_frontend(browser, server) as page:
        load(page, workflow)
        assert len(press_run(page, server).frames(node_id(workflow, "ShotVerseRenderPreviz"))) == 41
        page.locator(".sv-shot").nth(1).wait_for()
