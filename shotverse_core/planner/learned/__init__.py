"""The paper's Planner: a language model's codes, a pose decoder and its tokenizer."""

from typing import TYPE_CHECKING

from ...files import PathLike
from ...optional import require

if TYPE_CHECKING:
    from .planner import LearnedPlanner


def load_planner(path: PathLike, backbone: PathLike | None = None) -> "LearnedPlanner":
    """`backbone` is a folder or a name on the hub. Left out, it is the one that the file names."""
    require("The learned planner", "pip install torch transformers", "torch", "transformers")
    from .planner import read_planner

    return read_planner(path, backbone)
