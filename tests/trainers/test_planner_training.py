import json

import numpy as np
import pytest
import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file
from tiny_training import LOOP, planner_recipe, write_qwen3_vl

import shotverse_core as sv
from shotverse_core.cli import main
from shotverse_core.planner.brief import Brief
from shotverse_core.planner.learned.decoding import sample_takes
from shotverse_core.script import read_script
from training.data.scripts import random_script
from training.demos.planner import makes_stated_moves
from training.engine.loop import train
from training.engine.ranks import alone
from training.planner.samples import read_samples
from training.planner.task import PlannerTask, planner_path, train_recipe

BRIEF = Brief("A yard.", ("Pan left.", "Zoom in.", "Still."), (1, 40, 300), 16, (832, 480))


@pytest.fixture(scope="module")
def trained(workshop):
    recipe = planner_recipe(workshop, "planner")
    task = PlannerTask(recipe, alone())
    train(task, recipe.loop, recipe.output, alone())
    return task, planner_path(recipe)


def test_the_file_gives_the_trainers_codes_and_the_lora_and_queries_were_trained(trained):
    task, path = trained
    loaded = sv.load_planner(path).network
    torch.testing.assert_close(loaded.codes([BRIEF]), task.model.codes([BRIEF]), atol=1e-4, rtol=0)
    weights = load_file(path)
    assert all(tensor.any() for name, tensor in weights.items() if "lora_B" in name)
    assert not any("visual" in name or "base_layer" in name for name in weights) and "queries" in weights


def test_every_take_has_the_asked_shots_and_follows_from_its_own_seed(trained):
    planner = sv.load_planner(trained[1])
    takes = planner.takes(BRIEF, [1, 2, 3])
    assert [[shot.frames for shot in take.shots] for take in takes] == [[1, 40, 300]] * 3
    assert takes[0] != takes[1] and planner.takes(BRIEF, [2]) == [takes[1]]
    with pytest.raises(sv.ShotVerseError, match="no room for 40 such shots"):
        planner.takes(Brief("", ("a",) * 40, (9,) * 40, 16, (832, 480)), [0])


def test_the_cache_gives_what_a_whole_forward_gives(trained, monkeypatch):
    network = sv.load_planner(trained[1]).network
    calls, logits = [], network.logits
    monkeypatch.setattr(network, "logits", lambda *given: calls.append((*given[:2], logits(*given))) or calls[-1][2])
    sample_takes(network, BRIEF, [0])
    inputs, slots, outputs = (torch.cat(parts, dim=1) for parts in zip(*calls, strict=True))
    torch.testing.assert_close(logits(inputs, slots), outputs, atol=1e-4, rtol=0)


def test_a_learned_plan_has_a_stage_and_keys_by_python_and_by_command(trained, tmp_path):
    script = "Anna waits.\n1. Anna, pan left.\n2. Close-up of Anna.\n@camera zoom in"
    plan = sv.plan(script, seed=3, planner=sv.load_planner(trained[1]))
    assert [subject.id for subject in plan.stage.subjects] == ["anna"] and all(shot.keys for shot in plan.shots)
    (tmp_path / "s.txt").write_text(script)
    assert main(f"plan {tmp_path}/s.txt -o {tmp_path}/t.json --seed 3 --planner".split() + [str(trained[1])]) == 0  # noqa: RUF005
    assert sv.load(tmp_path / "t.json") == plan != sv.plan(script, seed=3)
    with pytest.raises(sv.ShotVerseError, match="disconnect one"):
        sv.plan(script, planner=sv.load_planner(trained[1]), cameras=plan)


def test_another_backbone_or_a_damaged_file_is_refused_by_name(trained, tmp_path):
    path, broken = trained[1], tmp_path / "broken.safetensors"
    with pytest.raises(sv.ShotVerseError, match=r"planner.safetensors was trained on .*qwen, and other is another"):
        sv.load_planner(path, write_qwen3_vl(tmp_path / "other", seed=1))
    with safe_open(path, "pt") as file:
        header, weights = file.metadata(), load_file(path)
    later = {key: text.replace('"version":1', '"version":2') for key, text in header.items()}
    for tensors, metadata, words in [
        ({k: v for k, v in weights.items() if k != "head.bias"}, header, "head.bias is missing"),
        ({k: v for k, v in weights.items() if "lora_B" not in k}, header, "is damaged"),
        (weights | {"queries": torch.zeros(3, 3)}, header, "is damaged"),
        (weights | {"separator": weights["separator"] * torch.nan}, header, "not numbers"),
        (weights, later, "update ShotVerse"),
        (weights, {}, "not a ShotVerse planner"),
    ]:
        save_file(tensors, broken, metadata)
        with pytest.raises(sv.ShotVerseError, match=f"broken.safetensors.*{words}"):
            sv.load_planner(broken)
    broken.write_bytes(path.read_bytes()[:-100])
    with pytest.raises(sv.ShotVerseError, match="cannot be read"):
        sv.load_planner(broken)


def test_datadops_layout_trains_beside_ours_and_without_queries(workshop, tmp_path):
    sv.save(sv.plan("A man. Truck left."), tmp_path / "a_transforms_cleaning.json", "transforms")
    (tmp_path / "a_caption.json").write_text(json.dumps({"Movement": "It moves left."}))
    (sample,) = read_samples([tmp_path], alone())
    assert sample.brief.captions == ("It moves left.",) and sample.brief.lengths == (81,)
    recipe = planner_recipe(workshop, "datadop", datasets=[tmp_path, workshop / "dataset"], loop=LOOP.replace(steps=2))
    (path,) = train_recipe(recipe.replace(shape=recipe.shape.replace(queries=0)), alone())
    assert sv.load_planner(path).takes(BRIEF, [0])[0].frames == 341


def test_synthetic_cameras_make_the_moves_that_their_captions_state():
    right, swapped = [], []
    for number in range(25):
        text = random_script(0, number)
        plan, shots = sv.plan(text, seed=number), read_script(text).shots
        right += [makes_stated_moves(plan, i, shot.reading.directions) for i, shot in enumerate(shots)]
        swapped += [makes_stated_moves(plan, i - 1, shot.reading.directions) for i, shot in enumerate(shots) if i]
    assert all(right) and np.mean(swapped) < 0.25
