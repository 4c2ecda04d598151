"""Run by torchrun: several recipes in turn, the last of which is killed while it saves."""

import os
import signal
import sys
from importlib import import_module
from pathlib import Path

import torch.distributed.checkpoint as dcp

from training.config import read_config
from training.engine.ranks import joined


def dying_save(state, checkpoint_id, save=dcp.save):
    is_second = any(checkpoint_id.parent.glob("step-*"))
    save(state, checkpoint_id=checkpoint_id)
    if is_second:
        (checkpoint_id / ".metadata").write_bytes(b"half")
        os.kill(os.getpid(), signal.SIGKILL)


with joined() as ranks:
    for path in sys.argv[1:]:
        if path == sys.argv[-1]:
            dcp.save = dying_save
        config = read_config(Path(path))
        import_module(f"training.{config.kind}.task").train_recipe(config, ranks)
