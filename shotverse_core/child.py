"""Starting one of this package's modules as a process of its own."""

import os
import sys
from pathlib import Path

# By path, since inside ComfyUI the package has another name, and its portable Python ignores PYTHONPATH.
_START = "import runpy, sys; sys.path.append(sys.argv.pop()); runpy.run_module(sys.argv.pop(), run_name='__main__')"


def child_command(module: str, *arguments: str) -> list[str]:
    return [
        sys.executable,
        "-c",
        _START,
        *arguments,
        f"shotverse_core.{module}",
        str(Path(__file__).resolve().parents[1]),
    ]


def child_environment() -> dict[str, str]:
    """The children's matrices are small, and threads for them only spin."""
    return os.environ | {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}
