"""Sharding and activation checkpointing, applied to a plain model from outside."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from functools import partial
from typing import Any

import torch
from torch.distributed.device_mesh import init_device_mesh
from torch.distributed.fsdp import fully_shard
from torch.utils.checkpoint import checkpoint

from ..config import Loop
from .ranks import Ranks


def parallelise(model: torch.nn.Module, blocks: Sequence[torch.nn.Module], loop: Loop, ranks: Ranks) -> None:
    """Build the optimizer afterwards: sharding replaces the parameters."""
    for parameter in model.parameters():
        if parameter.requires_grad:
            parameter.data = parameter.data.float()  # peft gives a bf16 base a bf16 LoRA
    if loop.activations != "keep":
        for block in blocks:
            block.forward = partial(_recomputed, block.forward, loop.activations == "offload")
    if ranks.count > 1:
        # Precision is left to autocast: FSDP's own policy would round the timesteps and RoPE tables too.
        mesh = init_device_mesh(ranks.device.type, (ranks.count,))
        for module in (*blocks, model):
            fully_shard(module, mesh=mesh)
    model.to(ranks.device)


def _recomputed(forward: Callable[..., Any], offload: bool, *args: Any, **kwargs: Any) -> Any:
    with torch.autograd.graph.save_on_cpu(torch.cuda.is_available()) if offload else nullcontext():
        return checkpoint(forward, *args, use_reentrant=False, **kwargs)
