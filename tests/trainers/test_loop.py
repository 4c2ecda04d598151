import os
import subprocess
import sys
from itertools import islice
from pathlib import Path

import pytest
import torch
from host import PACK
from safetensors.torch import load_file
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
from tiny_training import LOOP, controller_recipe, planner_recipe

from shotverse_core import ShotVerseError
from training.config import RECIPES, read_config
from training.controller import task as controller
from training.engine.order import micro_batches
from training.engine.ranks import alone
from training.planner import task as planner


def gap(a, b):
    first, second = load_file(a), load_file(b)
    assert first.keys() == second.keys()
    return max(float((first[key] - second[key]).abs().max()) for key in first)


def logged_losses(folder):
    log = EventAccumulator(str(folder / "log"))
    return [event.value for event in log.Reload().Scalars("loss")]


@pytest.fixture(scope="module")
def unbroken(workshop):
    return controller.train_recipe(controller_recipe(workshop, "unbroken"), alone())[0]


@pytest.fixture(scope="module")
def on_two_ranks(workshop):
    controller.train_recipe(controller_recipe(workshop, "grown", loop=LOOP.replace(steps=3)), alone())
    recipes = [
        controller_recipe(workshop, "two"),
        controller_recipe(workshop, "grown"),
        controller_recipe(workshop, "bf16", loop=LOOP.replace(bf16=True, activations="offload", workers=1)),
        planner_recipe(workshop, "planner on two"),
        controller_recipe(workshop, "killed"),
    ]
    paths = [workshop / f"recipe-{number}.yaml" for number in range(len(recipes))]
    for path, recipe in zip(paths, recipes, strict=True):
        path.write_text(recipe.model_dump_json(), encoding="utf-8")
    launch = "-m torch.distributed.run --standalone --local-addr 127.0.0.1 --nproc-per-node 2"
    command = [sys.executable, *launch.split(), Path(__file__).with_name("two_ranks.py"), *paths]
    done = subprocess.run(command, env=os.environ | {"PYTHONPATH": str(PACK)}, capture_output=True, text=True)
    assert "SIGKILL" in done.stderr, done.stderr[-4000:]
    return workshop


def test_two_ranks_match_one(unbroken, on_two_ranks):
    assert gap(unbroken, on_two_ranks / "two/single.safetensors") < 1e-4
    losses = logged_losses(unbroken.with_suffix(""))
    assert len(losses) == 6 and logged_losses(on_two_ranks / "two/single") == pytest.approx(losses, rel=1e-5)


def test_the_planner_on_two_ranks_matches_one(on_two_ranks):
    planner.train_recipe(planner_recipe(on_two_ranks, "planner on one"), alone())
    one, two = (logged_losses(on_two_ranks / f"planner on {count}/planner") for count in ("one", "two"))
    assert two == pytest.approx(one, rel=1e-4) and one[-1] < one[0]


def test_a_run_from_one_rank_resumes_on_two(unbroken, on_two_ranks):
    assert gap(unbroken, on_two_ranks / "grown/single.safetensors") < 1e-4


def test_a_run_killed_while_saving_on_two_ranks_resumes_on_one(unbroken, on_two_ranks):
    checkpoints = on_two_ranks / "killed/single/checkpoints"
    assert sorted(path.name for path in checkpoints.iterdir()) == ["partial", "step-000000002"]
    assert gap(unbroken, on_two_ranks / "killed/single.safetensors") > 1e-3
    (resumed,) = controller.train_recipe(controller_recipe(on_two_ranks, "killed"), alone())
    assert gap(unbroken, resumed) < 1e-4
    assert [path.name for path in checkpoints.iterdir()] == ["step-000000006"]


def test_bf16_with_offloading_keeps_the_trained_weights_in_float32(unbroken, on_two_ranks):
    assert {tensor.dtype for tensor in load_file(on_two_ranks / "bf16/single.safetensors").values()} == {torch.float32}
    exact = logged_losses(unbroken.with_suffix(""))
    assert logged_losses(on_two_ranks / "bf16/single") == pytest.approx(exact, rel=0.02)


def test_keeping_activations_changes_nothing(unbroken, workshop):
    recipe = controller_recipe(workshop, "kept", loop=LOOP.replace(activations="keep"))
    assert gap(unbroken, controller.train_recipe(recipe, alone())[0]) < 1e-6


def test_a_loss_that_is_no_number_stops_the_run_and_keeps_the_checkpoint(unbroken, workshop, monkeypatch):
    recipe, loss, calls = controller_recipe(workshop, "diverged"), controller.FlowTask.loss, []
    with monkeypatch.context() as patch:
        spoilt = lambda *given: loss(*given) * (torch.nan if calls.append(1) or len(calls) == 8 else 1)  # noqa: E731
        patch.setattr(controller.FlowTask, "loss", spoilt)
        with pytest.raises(ShotVerseError, match="not a number at step 4"):
            controller.train_recipe(recipe, alone())
    assert gap(unbroken, controller.train_recipe(recipe, alone())[0]) < 1e-6


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"rank": 8}, "another rank"),
        ({"loop": LOOP.replace(seed=5)}, "another seed"),
        ({"loop": LOOP.replace(batch=3, micro_batch=2)}, "multiple of 2"),
        ({"experts": {"single": "nowhere.safetensors"}}, "no checkpoint at nowhere"),
    ],
)
def test_a_run_that_cannot_be_the_same_one_is_refused(unbroken, workshop, changes, words):
    with pytest.raises(ShotVerseError, match=words):
        controller.train_recipe(controller_recipe(workshop, "unbroken", **changes), alone())


def test_an_epoch_has_every_sample_and_a_forward_has_one_layout():
    layouts = list("aaabbbbbc")
    rows = list(islice(micro_batches(layouts, 2, seed=1), 12))
    assert {index for row in rows[:6] for index in row} == set(range(9)) and rows[:6] != rows[6:]
    assert all(layouts[a] == layouts[b] for a, b in rows)


def test_the_shipped_recipes_load_and_unknown_keys_are_refused():
    recipes = {path.stem: read_config(path) for path in RECIPES.glob("*.yaml")}
    assert (recipes["controller_paper"].rank, recipes["controller_paper"].loop.learning_rate) == (128, 1e-4)
    assert read_config(RECIPES / "planner_paper.yaml", ["shape.queries=0"]).shape.queries == 0
    for override, words in {"loop.stpes=3": "loop/stpes", "loop.steps=0": "greater than 0", "steps": "like"}.items():
        with pytest.raises(ShotVerseError, match=words):
            read_config(RECIPES / "controller_tiny.yaml", [override])
