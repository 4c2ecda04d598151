"""Do fifty runs grow ComfyUI's memory? Each plans, edits, draws, renders and saves a scene of its own.

python benchmarks/soak.py
"""

import sys
import tempfile
from pathlib import Path

import psutil

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from host.graphs import render
from host.server import Server


def graph(run):
    script = f"Anna meets Ben, take {run}.\n1. (9f) Anna walks, orbit left.\n2. (8f) Close-up of Ben, zoom in."
    edited = {"trajectory": ["edit", 0]}
    extra = {
        "edit": ("ShotVerseEditTrajectory", {"trajectory": ["plan", 0]}),
        "large": ("ShotVersePlanTrajectory", {"script": script}),
        "previz": ("ShotVerseRenderPreviz", {"trajectory": ["large", 0]}),
        "export": ("ShotVerseSaveTrajectory", edited | {"format": "glb"}),
    }
    if run % 2:
        return render(script, extra=extra, **edited)
    extra["adapter"] = "ShotVerseLoadAdapter", {"adapter_name": "single.safetensors"}
    return render(script, "t2v", extra=extra, adapter=["adapter", 0], **edited)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        # ComfyUI's default cache keeps old results for as long as there is memory, which would hide a leak in that.
        server = Server(Path(folder), "--cache-classic")
        try:
            for run in range(1, 51):
                server.run(graph(run)).output("render")
                if run % 10 == 0:
                    process = psutil.Process(server.process.pid)
                    print(f"run {run}: {process.memory_info().rss / 1e6:.0f} MB, {process.num_threads()} threads")
        finally:
            server.kill()
