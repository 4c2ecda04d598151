import shutil

import pytest
from host.graphs import previz
from host.prediction import gap_to_nodes
from tiny_training import LOOP, controller_recipe, planner_recipe, write_qwen3_vl

import shotverse_core as sv
from training.controller.samples import Samples
from training.controller.task import adapter_path, expert_task
from training.data.dataset import read_triplets
from training.engine.loop import train
from training.engine.ranks import alone
from training.planner.task import train_recipe


@pytest.mark.parametrize(("rope", "attention"), [("additive", "sparse"), ("algorithm_1", "full")])
def test_the_nodes_predict_what_the_trainer_predicts(server, workshop, rope, attention):
    recipe = controller_recipe(workshop, rope, rope=rope, attention=attention, loop=LOOP.replace(learning_rate=0.03))
    task = expert_task(recipe, "single", Samples(read_triplets(recipe.dataset, "train"), recipe.encoders, alone()))
    train(task, recipe.loop, recipe.output, alone())
    gap, camera_effect = gap_to_nodes(server, task.model, recipe.experts["single"], adapter_path(recipe, "single"))
    assert gap < 1e-3 and camera_effect > 0.02


def test_a_tiny_qwen3_vl_planner_plans_in_the_node_under_comfyuis_memory_management(server, workshop):
    (path,), folder = train_recipe(planner_recipe(workshop, "for the node"), alone()), server.base / "models/shotverse"
    shutil.copy(path, folder)
    shutil.copytree(workshop / "qwen", folder / "qwen")
    write_qwen3_vl(folder / "other", seed=1)
    script = "Anna waits.\n1. (9f) Anna, pan left.\n2. (8f) Close-up of Anna."

    def run(**inputs):
        loader = "ShotVerseLoadPlanner", {"planner_name": "planner.safetensors", "backbone": "qwen"} | inputs
        watchers = {
            "keep": ("KeepTrajectory", {"trajectory": ["plan", 0]}),
            "held": ("Describe", {"value": ["plan", 1]}),
        }
        return server.run(previz(script, {"planner": ["planner", 0]}) | {"planner": loader} | watchers)

    result = run()
    plan = sv.Trajectory.model_validate_json(result.output("keep")["trajectory"][0])
    assert plan == sv.plan(script, size=(64, 48), planner=sv.load_planner(path))
    assert "learned planner planner.safetensors" in result.report("plan") and len(result.frames("previz")) == 17
    assert "Network" in result.output("held")["held"]
    assert "other is another model" in run(backbone="other").error
    assert "high.safetensors is not a ShotVerse planner" in run(planner_name="high.safetensors").error
