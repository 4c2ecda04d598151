"""Checkpoints that any world size can resume. One gets its name only when it is whole."""

import json
import shutil
import warnings
from pathlib import Path
from typing import Any

import torch
import torch.distributed.checkpoint as dcp
from torch.distributed.checkpoint.state_dict import get_optimizer_state_dict, set_optimizer_state_dict

from shotverse_core import ShotVerseError

from .ranks import Ranks

warnings.filterwarnings("ignore", "torch.distributed is disabled")


class Checkpoints:
    """`recipe` is whatever must not have changed for a resume to be the same run."""

    def __init__(
        self,
        folder: Path,
        model: torch.nn.Module,
        optimizer: torch.optim.Optimizer,
        recipe: dict[str, Any],
        ranks: Ranks,
    ) -> None:
        self.folder, self.model, self.optimizer, self.recipe, self.ranks = folder, model, optimizer, recipe, ranks

    def resume(self) -> int:
        """The number of steps that are done."""
        latest = max(self.folder.glob("step-*"), default=None)
        if latest is None:
            return 0
        before = json.loads((latest / "recipe.json").read_text())
        if changed := [key for key, value in self.recipe.items() if before.get(key) != value]:
            raise ShotVerseError(
                f"{self.folder} holds a run with another {changed[0]}; put that back, or choose another output."
            )
        state = self._state()
        dcp.load(state, checkpoint_id=latest)
        set_optimizer_state_dict(self.model, self.optimizer, state["optimizer"])
        return int(latest.name.removeprefix("step-"))

    def save(self, step: int) -> None:
        partial = self.folder / "partial"
        if self.ranks.leads:
            shutil.rmtree(partial, ignore_errors=True)
        self.ranks.wait()
        try:
            dcp.save(self._state(), checkpoint_id=partial)
        except dcp.CheckpointException as error:
            raise ShotVerseError(f"Cannot write a checkpoint in {self.folder}; free some space and resume.") from error
        if self.ranks.leads:
            (partial / "recipe.json").write_text(json.dumps(self.recipe))
            older = list(self.folder.glob("step-*"))
            partial.rename(self.folder / f"step-{step:09}")
            for folder in older:
                shutil.rmtree(folder)
        self.ranks.wait()

    def _state(self) -> dict[str, Any]:
        return {"model": trained(self.model), "optimizer": get_optimizer_state_dict(self.model, self.optimizer)}


def trained(model: torch.nn.Module) -> dict[str, torch.Tensor]:
    return {name: parameter.detach() for name, parameter in model.named_parameters() if parameter.requires_grad}
