"""Train a small planner on synthetic triplets, and see whether it makes the moves that unseen captions state."""

import json
from collections import defaultdict
from pathlib import Path

import numpy as np
from torch.nn.attention import SDPBackend, sdpa_kernel
from tqdm import tqdm

from shotverse_core import Trajectory, plan
from shotverse_core.planner import load_planner
from shotverse_core.planner.brief import Planner
from shotverse_core.script import read_script
from shotverse_core.script.directions import Directions
from shotverse_core.trajectory.moves import move_signs, swings, zoom_signs

from ..config import RECIPES, PlannerConfig, read_config
from ..data.dataset import read_triplets
from ..data.scripts import random_script
from ..data.synthetic import Synthesis, synthesise
from ..engine.ranks import alone
from ..planner.task import train_recipe
from ..tables import table

_SCRIPTS, _UNSEEN_SHOTS = 6000, 400


def run(folder: Path, scale: float, workers: int) -> str:
    """`scale` multiplies the data and the steps."""
    dataset, rows = folder / "dataset", {}
    synthesise(dataset, max(round(_SCRIPTS * scale), 4), Synthesis(None, (832, 480), video=False), 0, workers)
    seen = {shot.caption for triplet in read_triplets(dataset, "train") for shot in triplet.trajectory().shots}
    recipe = read_config(RECIPES / "planner_tiny.yaml")
    assert isinstance(recipe, PlannerConfig)
    loop = recipe.loop.replace(steps=max(round(recipe.loop.steps * scale), 1))
    for name, queries in (("with query tokens", recipe.shape.queries), ("without query tokens", 0)):
        shape = recipe.shape.replace(queries=queries)
        config = recipe.replace(datasets=[dataset], output=folder / name.replace(" ", "-"), shape=shape, loop=loop)
        with sdpa_kernel(SDPBackend.MATH):  # on a CPU the fused kernel is slow to run backward in bf16
            (path,) = train_recipe(config, alone())
        rows[name] = _scores(load_planner(path), seen, max(round(_UNSEEN_SHOTS * scale), 2))
        print(table(rows), flush=True)
    rows["the built-in planner"] = _scores(None, seen, max(round(_UNSEEN_SHOTS * scale), 2))
    (folder / "results.json").write_text(json.dumps(rows, indent=1))
    return table(rows)


def _scores(planner: Planner | None, seen: set[str], count: int) -> dict[str, float]:
    """Of finished plans, with their stage and keys, and only of shots whose caption was not trained on."""
    right: dict[str, list[bool]] = defaultdict(list)
    with tqdm(desc="Planning", total=count, mininterval=1) as bar:
        number = 0
        while bar.n < count:
            text, number = random_script(seed=1, number=number), number + 1
            shots, planned = read_script(text).shots, plan(text, seed=number, planner=planner)
            for index, shot in enumerate(shots):
                if shot.caption not in seen:
                    for kind in ("all shots", "in scripts of several" if len(shots) > 1 else "alone"):
                        right[kind].append(makes_stated_moves(planned, index, shot.reading.directions))
                    bar.update()
    return {kind: float(np.mean(own)) for kind, own in sorted(right.items())}


def makes_stated_moves(trajectory: Trajectory, index: int, stated: Directions) -> bool:
    """Each stated axis goes its way and never the other. A shot that states no move must have none."""
    c2w, K = trajectory.cameras(index)
    made = {axis: swings(signs) for axis, signs in (move_signs(c2w) | {"zoom": zoom_signs(K)}).items()}
    if not stated.moves:
        return not any(made.values())
    return all(made[move.axis.replace("crane", "pedestal")] == [move.sign] for move in stated.moves)
