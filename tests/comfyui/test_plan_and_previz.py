import asyncio
from concurrent.futures import ThreadPoolExecutor

import aiohttp
import cv2
import numpy as np
import pytest
from host import PACK
from host.graphs import plan, previz, render
from scripts import FORMS

import shotverse_core as sv
from shotverse_core.previz import render as draw


@pytest.mark.parametrize("form", FORMS)
def test_each_form_of_script_becomes_a_playable_animatic(server, form):
    result = server.run(previz(FORMS[form]))
    assert result.report("plan").startswith("3 shots")
    assert len(result.frames("previz")) == sv.plan(FORMS[form]).frames


def test_images_and_mask_are_the_frames_that_the_core_draws(server):
    script = "Shot 1 (9f): wide shot of a man\nShot 2 (4f): close-up of the man"
    graph = previz(script, render_pass="depth", shot=2) | {
        "images": ("PreviewImage", {"images": ["previz", 0]}),
        "as_image": ("MaskToImage", {"mask": ["previz", 1]}),
        "mask": ("PreviewImage", {"images": ["as_image", 0]}),
    }
    result = server.run(graph)
    expected = list(draw(sv.plan(script, size=(64, 48)), "depth", 1))
    assert len(result.output("images")["images"]) == len(expected) == 4
    assert np.abs(cv2.imread(result.file("images", 3)).astype(int) - expected[3].pixels).max() <= 1
    assert np.array_equal(cv2.imread(result.file("mask", 3))[..., 0] > 0, expected[3].mask)


def test_an_image_too_large_for_memory_is_refused_before_drawing(server):
    graph = previz("Shot 1 (20 minutes): a man", {"width": 4096, "height": 4096})
    result = server.run(graph | {"images": ("PreviewImage", {"images": ["previz", 0]})})
    assert "GB" in result.error and "one shot at a time" in result.error


@pytest.mark.parametrize(
    ("script", "words"),
    [
        (" \n", "has no shots"),
        ("[0-5s] a man\n[3-8s] a dog", "before shot 1 is over"),
        ("Shot 1 (9 hours): a man", "past the limit"),
    ],
)
def test_a_bad_script_gets_one_sentence(server, script, words):
    error = server.run(plan(script)).error
    assert words in error and "; " in error and "\n" not in error


def test_a_text_model_that_writes_nonsense_is_reported_as_that(server):
    writer = {"writer": ("TinyClipLoader", {"clip_name": "qwen3.safetensors"})}
    assert "is unusable" in server.run(plan("Il était une fois.", text_model=["writer", 0]) | writer).error


def test_a_clip_that_cannot_write_is_refused(server):
    encoder = {"encoder": ("TinyClipLoader", {"clip_name": "umt5.safetensors"})}
    assert "cannot write text" in server.run(plan("A story.", text_model=["encoder", 0]) | encoder).error


def test_rendering_sends_progress_and_previews(server):
    async def listen():
        steps, previews = [], 0
        async with aiohttp.ClientSession() as session, session.ws_connect(f"{server.url}/ws?clientId=test") as socket:
            queued = server.queue(render("1. a man (5f)\n2. a dog (4f)", steps=3, seed=7))
            async for message in socket:
                if message.type == aiohttp.WSMsgType.BINARY:
                    previews += 1
                elif (event := message.json())["type"] == "progress" and event["data"]["node"] == "render":
                    steps.append((event["data"]["value"], event["data"]["max"]))
                elif event["type"] == "execution_success" and event["data"]["prompt_id"] == queued:
                    return steps, previews

    with ThreadPoolExecutor() as pool:  # Playwright may have an event loop running in this thread
        heard = pool.submit(asyncio.run, asyncio.wait_for(listen(), 120)).result()
    assert heard == ([(step, 6) for step in range(1, 7)], 6)


def test_every_node_has_help_and_every_input_a_tooltip(server):
    ours = {name: node for name, node in server.nodes.items() if name.startswith("ShotVerse")}
    for name, node in ours.items():
        assert node["category"] == "ShotVerse"
        assert (PACK / f"web/docs/{name}.md").exists()
        inputs = node["input"]["required"] | node["input"].get("optional", {})
        assert [key for key, (_, options) in inputs.items() if not options.get("tooltip")] == []
