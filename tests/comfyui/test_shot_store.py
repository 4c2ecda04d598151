import os
import re

import numpy as np
import pytest
import requests
from host.graphs import render
from host.server import wait_until

import shotverse_core as sv
from shotverse_core.editor.request import operate
from shotverse_core.editor.session import Session
from shotverse_core.trajectory.edits import Edits, write_edits

SHOTS = [
    "Two-shot of Anna and Ben.",
    "Close-up of Anna, static.",
    "Close-up of Ben, static.",
    "Wide shot of Ben, pan left.",
]


@pytest.fixture
def scene(request):
    """A script that no other test has rendered."""

    def script(shots=SHOTS):
        lines = [f"Shot {number} ({8 + (number == 1)}f): {text}" for number, text in enumerate(shots, 1)]
        return "\n".join([f"Anna and Ben in a kitchen. Reel {request.node.name.encode().hex()[10:70]}.", *lines])

    return script


def sampled(result):
    numbers = [int(number) for number in re.findall(r"Shot (\d+):.*sampled", result.report("render"))]
    assert len(result.forwards) == len(numbers)
    return numbers


def test_a_second_run_samples_nothing(server, scene):
    assert sampled(server.run(render(scene()))) == [1, 2, 3, 4]
    assert server.run(render(scene())).forwards == []
    # Past ComfyUI's own cache too: this makes the node run again with nothing changed for any shot.
    assert sampled(server.run(render(scene(), retakes=" "))) == []


@pytest.mark.parametrize("number", [1, 3])
def test_a_retake_samples_one_shot(server, scene, number):
    before = server.run(render(scene())).frames("save").astype(int)
    retaken = server.run(render(scene(), retakes=str(number)))
    assert sampled(retaken) == [number]
    change = [part.mean() for part in np.split(np.abs(retaken.frames("save") - before), [9, 17, 25])]
    assert np.argmax(change) == number - 1 and sorted(change)[-1] > 4 * sorted(change)[-2]


def test_refreshing_the_cast_renders_the_shots_that_copy_it(server, scene):
    server.run(render(scene()))
    assert "with the cast of shot 1" in server.run(render(scene(), retakes="1")).report("render")
    assert sampled(server.run(render(scene(), retakes="1", cast_take=2))) == [2, 3, 4]


def test_adding_or_rewording_a_shot_leaves_the_others(server, scene):
    server.run(render(scene()))
    inserted = [*SHOTS[:2], "Medium shot of Anna, static.", *SHOTS[2:]]
    assert sampled(server.run(render(scene(inserted)))) == [3]
    assert sampled(server.run(render(scene([SHOTS[0], "Close-up of Anna, smiling, static.", *SHOTS[2:]])))) == [2]


def test_another_camera_or_stage_under_the_same_words_renders_again(server, scene):
    graph = render(scene(SHOTS[:1]))
    assert sampled(server.run(graph)) == [1]
    assert sampled(server.run(render(scene([f"{SHOTS[0]}\n@camera two-shot; truck left"])))) == [1]
    planned = sv.plan(scene(SHOTS[:1]), size=(64, 48))
    fuller = operate(Session(planned, Edits()), "add_subject", {"form": "person", "shot": planned.shots[0].id})
    edit = "ShotVerseEditTrajectory", {"trajectory": ["plan", 0], "edits": write_edits(fuller.edits)}
    assert sampled(server.run(render(scene(SHOTS[:1]), extra={"edit": edit}, trajectory=["edit", 0]))) == [1]


def with_lora(script, strength):
    lora = ("LoraLoaderModelOnly", {"model": ["unet", 0], "lora_name": "style.safetensors", "strength_model": strength})
    return render(script, extra={"lora": lora, "probe": ("Probe", {"model": ["lora", 0]})})


def test_any_change_upstream_or_in_the_settings_renders_again(server, scene):
    script = scene(SHOTS[:1])
    shifted = {"shift": ("ModelSamplingSD3", {"model": ["unet", 0]}), "probe": ("Probe", {"model": ["shift", 0]})}
    changes = [{"seed": 1}, {"negative": "rain"}, {"control": "depth"}, {"strength": 0.5}, {"scheduler": "normal"}]
    graphs = [render(script), with_lora(script, 1.0), with_lora(script, 0.5), render(script, extra=shifted)]
    for graph in graphs + [render(script, **change) for change in changes]:
        assert sampled(server.run(graph)) == [1]
    assert sampled(server.run(with_lora(script, 1.0))) == []


def test_a_file_replaced_under_a_loaded_model_is_not_trusted(server, scene):
    script, lora = scene(SHOTS[:1]), server.base / "models/loras/style.safetensors"
    server.run(with_lora(script, 1.0))
    stat = lora.stat()
    os.utime(lora)
    result = server.run(with_lora(script + " ", 1.0))
    os.utime(lora, ns=(stat.st_atime_ns, stat.st_mtime_ns))
    assert sampled(result) == [1]
    assert "style.safetensors changed while it was loaded" in result.report("render")


def test_a_damaged_stored_shot_is_rendered_again(server, scene):
    server.run(render(scene()))
    newest = max((server.base / "user/__shotverse/shots").glob("*.mp4"), key=lambda path: path.stat().st_mtime_ns)
    newest.write_bytes(newest.read_bytes()[:-2000])
    assert sampled(server.run(render(scene(), retakes=" "))) == [4]


@pytest.mark.parametrize(
    ("fault", "words"), [("memory", "as the test"), ("decoder", "as the test"), ("disk", "free some")]
)
def test_running_out_loses_only_the_shot_in_progress(server, scene, fault, words):
    server.break_at(fault, 3)
    assert words in server.run(render(scene(), seed=len(fault))).error
    assert not list((server.base / "user/__shotverse").rglob("*.partial"))
    server.run(render(scene(SHOTS[:1]), seed=100 + len(fault), cast_take=0))  # a forward ends the fault
    assert sampled(server.run(render(scene(), seed=len(fault)))) == [3, 4]


def test_a_cancel_loses_only_the_shot_in_progress(server, scene):
    server.break_at("hang", 2)
    queued = server.queue(render(scene()))
    wait_until(lambda: len(server.forwards) == 2)
    requests.post(f"{server.url}/interrupt")
    assert server.result(queued).error == "cancelled"
    assert sampled(server.run(render(scene()))) == [2, 3, 4]


def test_finished_shots_outlive_a_killed_comfyui(server, scene):
    server.break_at("hang", 4)
    server.queue(render(scene()))
    wait_until(lambda: not (server.base / "fault.json").exists())
    server.kill()
    server.start()
    assert sampled(server.run(render(scene()))) == [4]
