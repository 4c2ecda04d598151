import json

import pytest
import requests
from host import PACK
from host.browser import load, open_frontend, press_run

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


def test_the_vace_template_renders_on_tiny_models(browser, server):
    workflow = json.loads(WORKFLOWS["Dialogue on VACE"])
    with open_frontend(browser, server) as page:
        load(page, workflow)
        prompt = page.evaluate("async () => (await app.graphToPrompt()).output")
    graph = {id_: (node["class_type"], node["inputs"]) for id_, node in prompt.items()}
    render = graph[node_id(workflow, "ShotVerseRenderMultiShot")][1]
    defaults = server.defaults("ShotVerseRenderMultiShot")
    assert {name: render[name] for name in defaults} == defaults, "no widget has shifted"
    render["steps"] = 2
    graph[node_id(workflow, "ShotVersePlanTrajectory")][1].update(width=128, height=96, frames=49)
    graph[node_id(workflow, "UNETLoader")] = "UNETLoader", {"unet_name": "vace.safetensors"}
    graph[node_id(workflow, "CLIPLoader")] = "TinyClipLoader", {"clip_name": "umt5.safetensors"}
    graph[node_id(workflow, "VAELoader")] = "VAELoader", {"vae_name": "vae.safetensors"}
    run = server.run(graph)
    assert len(run.frames(node_id(workflow, "SaveVideo"))) == 49
    assert "Shot 4: " in run.report(node_id(workflow, "ShotVerseCheckRender"))


def test_the_footage_template_shows_the_clips_cameras_on_the_new_stage(browser, server):
    from footage import DOLLY, TRUCK, filmed, scene

    write_video(server.base / "input/clip.mp4", filmed(scene(TRUCK, DOLLY))[0], 16)
    workflow = json.loads(WORKFLOWS["Copy the cameras of a clip"])
    next(node for node in workflow["nodes"] if node["type"] == "LoadVideo")["widgets_values"][0] = "clip.mp4"
    with open_frontend(browser, server) as page:
        load(page, workflow)
        assert len(press_run(page, server).frames(node_id(workflow, "ShotVerseRenderPreviz"))) == 41
        page.locator(".sv-shot").nth(1).wait_for()
