"""A real ComfyUI for tests and benchmarks: in this process, or as a server with tiny models."""

import importlib
import importlib.util
import os
import sys
from pathlib import Path

PACK = Path(__file__).resolve().parents[2]
COMFYUI = Path(os.environ.get("COMFYUI_PATH", PACK / ".cache" / "ComfyUI"))


def import_comfyui(cpu=True):
    if "comfy" in sys.modules:
        return
    # First on the path, because ComfyUI and the pack each have a top-level `nodes`.
    sys.path.insert(0, str(COMFYUI))
    options = importlib.import_module("comfy.cli_args").args
    options.cpu, options.use_pytorch_cross_attention = cpu, True
    importlib.import_module("nodes")


def pack_module(name, cpu=True):
    """A module of the pack, imported as ComfyUI does it: under a package named after its folder."""
    import_comfyui(cpu)
    if "shotverse_pack" not in sys.modules:
        spec = importlib.util.spec_from_file_location("shotverse_pack", PACK / "__init__.py")
        sys.modules["shotverse_pack"] = importlib.util.module_from_spec(spec)
    return importlib.import_module(f"shotverse_pack.{name}")
