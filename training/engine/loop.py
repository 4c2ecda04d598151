"""Train a task: accumulate, step, log, save and export."""

import math
import time
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path
from typing import Any, Protocol

import torch
from torch.distributed.tensor import DTensor
from torch.utils.data import DataLoader
from torch.utils.tensorboard import SummaryWriter
from tqdm import tqdm

from shotverse_core import ShotVerseError
from shotverse_core.trajectory.shot import stable_seed

from ..config import Loop
from .checkpoints import Checkpoints, trained
from .order import micro_batches
from .parallel import parallelise
from .ranks import Ranks

_FREE_TO_CHANGE = {"steps", "save_every", "workers", "activations"}


class Task(Protocol):
    model: Any
    blocks: list[Any]  # the units of sharding and of activation checkpointing
    samples: Any  # indexable
    layouts: list[Any]  # one a sample
    recipe: dict[str, Any]

    def loss(self, samples: list[Any], generator: torch.Generator, device: torch.device) -> torch.Tensor: ...

    def export(self, weights: dict[str, torch.Tensor]) -> None: ...


def train(task: Task, loop: Loop, folder: Path, ranks: Ranks) -> None:
    """Goes on from the checkpoint in `folder`, if there is one."""
    forwards = forwards_a_step(loop, ranks)
    parallelise(task.model, task.blocks, loop, ranks)
    parameters = [parameter for parameter in task.model.parameters() if parameter.requires_grad]
    optimizer = torch.optim.AdamW(parameters, loop.learning_rate, weight_decay=loop.weight_decay, fused=True)
    recipe = task.recipe | loop.model_dump(exclude=_FREE_TO_CHANGE)
    checkpoints = Checkpoints(folder / "checkpoints", task.model, optimizer, recipe, ranks)
    done = checkpoints.resume()
    batches = _batches(task, loop, done, ranks)
    log = SummaryWriter(folder / "log", purge_step=done + 1) if ranks.leads else None
    steps = range(done + 1, loop.steps + 1)
    with tqdm(steps, folder.name, loop.steps, initial=done, disable=not ranks.leads, mininterval=1) as bar:
        for step in bar:
            start, waited, total = time.perf_counter(), 0.0, torch.zeros((), device=ranks.device)
            for _ in range(forwards):
                asked = time.perf_counter()
                samples, generator = next(batches)
                waited += time.perf_counter() - asked
                with torch.autocast(ranks.device.type, torch.bfloat16, loop.bf16):
                    loss = task.loss(samples, generator, ranks.device) / forwards
                loss.backward()
                total += loss.detach()
            norm = float(_whole(torch.nn.utils.clip_grad_norm_(parameters, loop.clip)))
            mean = ranks.mean(total)
            if not math.isfinite(mean + norm):
                raise ShotVerseError(
                    f"The loss is not a number at step {step}, and the last good checkpoint is kept; "
                    "check the data, or lower the learning rate."
                )
            optimizer.param_groups[0]["lr"] = _learning_rate(loop, step)
            optimizer.step()
            optimizer.zero_grad()
            if log:
                figures = {"loss": mean, "gradient": norm, "seconds": time.perf_counter() - start, "loading": waited}
                for name, value in figures.items():
                    log.add_scalar(name, value, step)
                bar.set_postfix(loss=f"{mean:.4f}", refresh=False)
            if step % loop.save_every == 0 or step == loop.steps:
                checkpoints.save(step)
                if step < loop.steps:
                    _export(task, ranks)
    _export(task, ranks)
    if log:
        log.close()


def forwards_a_step(loop: Loop, ranks: Ranks) -> int:
    forwards, rest = divmod(loop.batch, loop.micro_batch * ranks.count)
    if rest:
        raise ShotVerseError(
            f"A batch of {loop.batch} cannot be shared by {ranks.count} ranks in micro-batches of {loop.micro_batch}; "
            f"make loop.batch a multiple of {loop.micro_batch * ranks.count}."
        )
    return forwards


def _batches(task: Task, loop: Loop, done: int, ranks: Ranks) -> Iterator[tuple[list[Any], torch.Generator]]:
    """This rank's micro-batches, each with the noise that it would have on any rank."""
    first = done * loop.batch // loop.micro_batch + ranks.rank
    own = islice(micro_batches(task.layouts, loop.micro_batch, loop.seed), first, None, ranks.count)
    loader: DataLoader = DataLoader(task.samples, batch_sampler=own, collate_fn=list, num_workers=loop.workers)
    for number, samples in zip(count(first, ranks.count), loader):
        yield samples, torch.Generator().manual_seed(stable_seed(loop.seed, number))


def _learning_rate(loop: Loop, step: int) -> float:
    share = min(step / (loop.warmup + 1), 1)
    return loop.learning_rate * share * (1 - (step - 1) / loop.steps if loop.decay else 1)


def _export(task: Task, ranks: Ranks) -> None:
    weights = {name: _whole(tensor).cpu() for name, tensor in trained(task.model).items()}
    if ranks.leads:
        task.export(weights)


def _whole(tensor: torch.Tensor) -> torch.Tensor:
    return tensor.full_tensor() if isinstance(tensor, DTensor) else tensor
