"""Does the main job run after each way of installing the last commit?

python benchmarks/install.py
"""

import subprocess
import sys
import tempfile
import venv
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from host import COMFYUI, PACK, graphs, server

from shotverse_core.video import holds_frames

SCRIPT = "1. (9f) Wide shot of a dog.\n2. (8f) Close-up, push in."
VERSIONS = "import numpy, torch; print(numpy.__version__, torch.__version__)"


def run(*command, cwd):
    return subprocess.run(
        [str(part) for part in command], cwd=cwd, check=True, stdout=subprocess.PIPE, text=True
    ).stdout


def environment(folder):
    venv.create(folder, with_pip=True)
    return next(folder.glob("*/python")) if sys.platform != "win32" else folder / "Scripts/python.exe"


def as_package(folder, name, source):
    python = environment(folder / name)
    run(python, "-m", "pip", "install", "-q", source, cwd=folder)
    (folder / "s.txt").write_text(SCRIPT)
    run(python.with_name("shotverse"), "previz", "s.txt", "-o", f"{name}.mp4", cwd=folder)
    assert holds_frames(folder / f"{name}.mp4", 17)
    print(f"{name}: the command drew its 17 frames")


def as_node_pack(folder, clone):
    python = environment(folder / "comfy")
    lines = (COMFYUI / "requirements.txt").read_text().splitlines()
    (folder / "host.txt").write_text("\n".join(line for line in lines if "workflow-templates" not in line))
    run(python, "-m", "pip", "install", "-q", "-r", "host.txt", cwd=folder)
    before = run(python, "-c", VERSIONS, cwd=folder)
    run(python, "-m", "pip", "install", "-q", "-r", "requirements.txt", cwd=clone)
    assert run(python, "-c", VERSIONS, cwd=folder) == before
    running = server.Server(folder / "base", pack=clone, python=python)
    try:
        assert len(running.run(graphs.previz(SCRIPT)).frames("previz")) == 17
        assert len(running.run(graphs.render(SCRIPT)).frames("save")) == 17
    finally:
        running.kill()
    print(f"node pack: previz and a render ran; numpy and torch stayed at {before.strip()}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        run("git", "clone", "-q", PACK, "clone", cwd=scratch)
        run(sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "./clone", cwd=scratch)
        as_package(scratch, "wheel", next(scratch.glob("*.whl")))
        as_package(scratch, "git", f"git+{(scratch / 'clone').as_uri()}")
        as_node_pack(scratch, scratch / "clone")
