import numpy as np
import pytest
import torch
from host import import_comfyui, pack_module
from host.graphs import picture, render

import shotverse_core as sv
from shotverse_core.controller.plucker import camera_embedding, units_a_metre


@pytest.fixture(scope="module")
def stock():
    import_comfyui()
    from comfy_extras import nodes_camera_trajectory

    return nodes_camera_trajectory


@pytest.mark.parametrize("preset", ["Static", "Pan Left", "Pan Up", "Zoom In", "ClockWise (CW)"])
def test_rays_equal_the_stock_nodes_for_its_own_poses(stock, preset):
    width, height, frames = 64, 36, 9
    move = stock.CAMERA_DICT[preset]
    c2w = np.tile(np.eye(4), (frames, 1, 1))
    c2w[:, :3] = stock.get_camera_motion(np.array(move["angle"]), np.array(move["T"]), 1.0, frames)
    K = np.tile([[0.7 * width, 0, 0.5 * width], [0, 0.9 * height, 0.45 * height], [0, 0, 1]], (frames, 1, 1))
    expected = stock.WanCameraEmbedding.execute(preset, width, height, frames, fx=0.7, fy=0.9, cy=0.45).args[0]
    torch.testing.assert_close(camera_embedding(c2w, K, (width, height)), expected, atol=1e-5, rtol=0)


def test_the_node_equals_the_stock_rays_for_a_planned_orbit_and_zoom(stock):
    core = pack_module("shotverse_core")
    plan = core.plan("Shot 1 (13f): high angle on a man, orbit left and zoom in", size=(64, 36))
    c2w = plan.c2w.copy()
    c2w[:, :3, 3] *= units_a_metre(plan.shots[0], plan.c2w)
    rows = [[0, K[0, 0] / 64, K[1, 1] / 36, 0.5, 0.5, 0, 0, *pose.ravel()] for pose, K in zip(c2w, plan.K, strict=True)]
    expected = stock.process_pose_params(np.array(rows), 64, 36)
    rays, *shape = pack_module("nodes.camera_embedding").CameraEmbedding.execute(plan, 1).args
    assert shape == [64, 36, 13]
    by_frame = rays.view(6, 4, 4, 36, 64).permute(2, 1, 3, 4, 0).flatten(0, 1)[3:]
    torch.testing.assert_close(by_frame, expected, atol=1e-5, rtol=0)


def test_a_ring_and_a_tower_travel_alike_and_within_the_presets_range():
    plans = [sv.plan(f"Full shot of a {thing}, dolly in") for thing in ("ring", "tower")]
    travel = [np.linalg.norm(t.c2w[-1, :3, 3] - t.c2w[0, :3, 3]) * units_a_metre(t.shots[0], t.c2w) for t in plans]
    assert travel[0] == pytest.approx(travel[1], rel=0.01) and 1 < travel[0] <= 3
    far = sv.plan("A man, dolly out 200 m")
    assert 200 * units_a_metre(far.shots[0], far.c2w) == pytest.approx(3)


def test_the_embedding_drives_the_stock_sampler(server):
    graph = render("1. a man (9f)\n2. the man, pan left (8f)", "camera_21") | {
        "start": picture(0x808080),
        "rays": ("ShotVerseCameraEmbedding", {"trajectory": ["plan", 0], "shot": 2}),
        "text": ("CLIPTextEncode", {"clip": ["clip", 0], "text": "a man"}),
        "wan": ("WanCameraImageToVideo", {
            "positive": ["text", 0], "negative": ["text", 0], "vae": ["vae", 0], "start_image": ["start", 0],
            "camera_conditions": ["rays", 0], "width": ["rays", 1], "height": ["rays", 2], "length": ["rays", 3],
        }),
        "render": ("KSampler", {
            "model": ["probe", 0], "positive": ["wan", 0], "negative": ["wan", 1], "latent_image": ["wan", 2],
            "steps": 1,
        }),
        "decode": ("VAEDecode", {"samples": ["render", 0], "vae": ["vae", 0]}),
        "save": ("PreviewImage", {"images": ["decode", 0]}),
    }  # fmt: skip
    result = server.run(graph)
    assert len(result.output("save")["images"]) == 9
    assert "camera_conditions" in result.forwards[0]["conditions"]
