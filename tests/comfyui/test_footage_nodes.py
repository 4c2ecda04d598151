import json
from types import SimpleNamespace

import numpy as np
import psutil
import pytest
import requests
import torch
from footage import DOLLY, TRUCK, filmed, scene
from host import pack_module
from host.graphs import plan, render
from host.server import wait_until

from shotverse_core.video import write_video


@pytest.fixture(scope="module", autouse=True)
def clip(server):
    write_video(server.base / "input/clip.mp4", filmed(scene(TRUCK, DOLLY))[0], 25)


def calibrate(**inputs):
    own = inputs if "images" in inputs else {"video": ["clip_file", 0]} | inputs
    return {
        "clip_file": ("LoadVideo", {"file": "clip.mp4"}),
        "parts": ("GetVideoComponents", {"video": ["clip_file", 0]}),
        "calibrate": ("ShotVerseCalibrateFootage", own),
    }


def test_a_clips_cameras_shoot_a_new_script_through_to_video(server):
    graph = render("A yard.\n1. Anna waits.\n2. Anna nods.", extra=calibrate())
    graph["plan"][1]["cameras"] = ["calibrate", 0]
    run = server.run(graph)
    assert "2 shots: 40 frames at 25 fps" in run.report("calibrate") and "All in one world" in run.report("calibrate")
    assert len(run.output("calibrate")["images"]) == 2
    assert "40 frames at 25 fps became 25 at 16" in run.report("plan") and "anna 100%" in run.report("plan")
    assert run.frames("save").shape == (25, 48, 64, 3)

    graph["render"][1]["trajectory"] = ["calibrate", 0]
    refused = server.run(graph)
    assert "no surfaces" in refused.error and not refused.forwards


def test_images_with_a_mask_and_given_cuts_reach_the_editor(server):
    graph = calibrate(images=["parts", 0], moving=["mask", 0], cuts="20", images_fps=12) | {
        "mask": ("SolidMask", {"value": 0, "width": 64, "height": 64}),
        "edit": ("ShotVerseEditTrajectory", {"trajectory": ["calibrate", 0]}),
    }
    packed = server.run(graph).output("edit")["shotverse_plan"][0]
    view = requests.post(f"{server.url}/shotverse/editor", data=json.dumps({"plan": packed})).json()["view"]
    assert (
        view["fps"] == 12 and [shot["dense"] for shot in view["shots"]] == [True, True] and view["set"]["clouds"]["0"]
    )
    graph["mask"][1]["value"] = 1
    assert "No shot could be solved" in server.run(graph).error
    assert "either video or images" in server.run(calibrate(images=["parts", 0], video=["clip_file", 0])).error


def test_plan_previz_check(server):
    script = "A street. Anna.\n1. (17f) Full shot of Anna, truck right 1 m.\n2. (16f) Wide shot of Anna, tilt up 15°."
    graph = plan(script, 480, 272) | {
        "previz": ("ShotVerseRenderPreviz", {"trajectory": ["plan", 0]}),
        "check": ("ShotVerseCheckRender", {"trajectory": ["plan", 0], "video": ["previz", 2]}),
    }
    run = server.run(graph)
    assert run.report("check").startswith("2 of 2 shots followed") and len(run.output("check")["images"]) == 2
    other = plan(script.replace("tilt up", "tilt down"), 480, 272)["plan"]
    graph |= {"other": other, "check": ("ShotVerseCheckRender", {"trajectory": ["other", 0], "video": ["previz", 2]})}
    assert 'add "2" to Render Multi-Shot\'s retakes' in server.run(graph).report("check")


def test_cancel_ends_the_child_process(server):
    queued = server.queue(calibrate(camera_height=2))
    (child,) = wait_until(psutil.Process(server.process.pid).children)
    requests.post(f"{server.url}/interrupt")
    assert server.result(queued).error == "cancelled" and not child.is_running()
    assert not list((server.base / "temp").glob("shotverse-*"))


def test_comfyuis_depth_anything_3_is_called_as_it_expects():
    da3 = pack_module("nodes.depth_anything")
    import comfy.model_patcher
    import comfy.ops
    from comfy.ldm.depth_anything_3.model import DepthAnything3Net

    torch.manual_seed(0)
    holder = torch.nn.Module()
    holder.diffusion_model = net = DepthAnything3Net(
        "vits", (5, 7, 9, 11), 4, 4, 4, True, "dualdpt", 768, 2, 64, (48, 96, 192, 384), has_cam_dec=True,
        dtype=torch.float32, operations=comfy.ops.disable_weight_init,
    )  # fmt: skip
    for weight in net.requires_grad_(False).parameters():
        weight.normal_(0, 0.02)
    net.cam_dec.fc_fov[0].weight.zero_()
    net.cam_dec.fc_fov[0].bias.fill_(np.pi / 2)
    model = comfy.model_patcher.ModelPatcher(holder, torch.device("cpu"), torch.device("cpu"))
    found = da3.da3_network(model)(filmed(scene(TRUCK))[0][:2].copy())
    assert found.depths.shape == (2, 272, 480) and np.allclose(found.focals, 0.5, atol=1e-3), "90° across"
    assert np.allclose(np.linalg.det(found.c2w), 1, atol=1e-3)
    with pytest.raises(pack_module("shotverse_core").ShotVerseError, match="gives no cameras"):
        da3.da3_network(SimpleNamespace(model=SimpleNamespace(diffusion_model=SimpleNamespace(cam_dec=None))))
