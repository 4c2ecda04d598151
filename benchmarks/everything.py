"""Every feature through every interface that has it, at a usual size and at ten times that.

python benchmarks/everything.py [FEATURE ...]

It prints the manual's table: seconds, and peak resident megabytes with any child process. A node's memory is what
it adds to a running ComfyUI. The inputs are generated, and nothing was tuned on them. A peer runs if it is installed.
"""

import importlib.util
import json
import multiprocessing
import random
import re
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path

import psutil
from staging import generate

import shotverse_core as sv
from shotverse_core.calibration.footage import from_file
from shotverse_core.editor import answer, pack_plan
from shotverse_core.evaluation import check_render
from shotverse_core.previz import render
from shotverse_core.video import write_video

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from host import graphs

USUAL_SHOTS = 5


def script_of(shots):
    """Generated shots of three seconds, about one cast."""
    rng, lines = random.Random(1000 + shots), []
    while len(lines) < shots:
        lines += re.findall(r"\ds\): (.*)", re.sub("Chloe|Priya", "Anna", re.sub("Omar|Hugo", "Ben", generate(rng)[0])))
    return "\n".join(
        ["Anna and Ben stand in a city street.", *(f"Shot {n}: {s}" for n, s in enumerate(lines[:shots], 1))]
    )


def watched(job, process):
    """Seconds, and the peak megabytes of a process and its children."""
    peak, done = 0, threading.Event()

    def watch():
        nonlocal peak
        while not done.wait(0.03):
            with suppress(psutil.Error):
                peak = max(peak, sum(own.memory_info().rss for own in (process, *process.children(recursive=True))))

    watcher, start = threading.Thread(target=watch), time.perf_counter()
    watcher.start()
    job()
    seconds = time.perf_counter() - start
    done.set()
    watcher.join()
    with suppress(psutil.Error):
        peak = max(peak, process.memory_info().rss)
    return seconds, peak / 1e6


def _in_python(name, folder, pipe):
    plan = sv.load(folder / "plan.json")
    sv.plan("A man.")  # the vocabulary is read once in a process
    if name.startswith(("save", "load", "edit")):
        PYTHON[name](folder, plan)  # and so are a format's libraries and validators
    pipe.send(watched(lambda: PYTHON[name](folder, plan), psutil.Process()))


def in_python(name, folder):
    """In a process of its own, so that one feature's memory is not another's."""
    ours, theirs = multiprocessing.Pipe()
    process = multiprocessing.get_context("spawn").Process(target=_in_python, args=(name, folder, theirs))
    process.start()
    process.join()
    assert process.exitcode == 0
    return ours.recv()


def by_command(arguments, folder):
    line = [sys.executable, "-m", "shotverse_core.cli", *arguments.split()]
    process = psutil.Popen(line, cwd=folder, stdout=subprocess.DEVNULL)
    figures = watched(process.wait, process)
    assert process.wait() in (0, 1 if arguments.startswith("check") else 0)
    return figures


def by_node(graph, server):
    """What is upstream of the node runs first, and so comes from ComfyUI's cache."""
    *upstream, (name, _) = graph.items()
    if upstream:
        server.run(dict(upstream) | {"keep": ("KeepTrajectory", {"trajectory": ["plan", 0]})})
    process, results = psutil.Process(server.process.pid), []
    before = process.memory_info().rss / 1e6
    seconds, peak = watched(lambda: results.append(server.run(graph)), process)
    results[0].output(name)
    return seconds, max(peak - before, 0)


def drag(_folder, plan):
    """The server's part of one step of a drag. benchmarks/editor.py times it in the browser."""
    request = {"plan": pack_plan(plan), "operation": "move_cut", "arguments": {"shot": plan.shots[1].id, "by": 4}}
    answer(json.dumps(request).encode())


def opengl(folder, plan):
    import gl_previz

    write_video(folder / "peer.mp4", gl_previz.render(plan), plan.fps)


PYTHON = {
    "plan": lambda folder, _: sv.plan((folder / "script.txt").read_text("utf-8")).c2w,
    "edit": drag,
    "previz": lambda folder, t: write_video(folder / "out.mp4", (own.pixels for own in render(t)), t.fps),
    "depth pass": lambda folder, t: write_video(folder / "out.mp4", (own.pixels for own in render(t, "depth")), t.fps),
    "OpenGL": opengl,
    "save glb": lambda folder, t: sv.save(t, folder / "out.glb"),
    "save usd": lambda folder, t: sv.save(t, folder / "out.usd"),
    "load glb": lambda folder, _: sv.load(folder / "scene.glb"),
    "load usd": lambda folder, _: sv.load(folder / "scene.usd"),
    "calibrate": lambda folder, _: sv.calibrate(folder / "clip.mp4"),
    "check": lambda folder, t: check_render(t, from_file(folder / "clip.mp4")),
}
COMMANDS = {
    "plan": "plan script.txt -o out.json",
    "previz": "previz plan.json -o out.mp4",
    "depth pass": "previz plan.json -o out.mp4 --pass depth",
    "save glb": "convert plan.json out.glb",
    "save usd": "convert plan.json out.usd",
    "load glb": "convert scene.glb out.json",
    "load usd": "convert scene.usd out.json",
    "calibrate": "calibrate clip.mp4 -o out.json",
    "check": "check plan.json clip.mp4",
}
FEATURES = ["plan", "edit", *list(COMMANDS)[1:], "render, tiny model", "render, all reused"]


def node_graphs(script, folder):
    plan, link = graphs.plan(script, 832, 480), {"trajectory": ["plan", 0]}
    clip = plan | {"clip": ("LoadVideo", {"file": f"{folder.name}/clip.mp4"})}
    rendering = {name: node for name, node in graphs.render(script).items() if name != "save"}
    rendering["save"] = "SaveVideo", {"video": ["render", 0], "format": "auto", "codec": "auto"}
    return {
        "plan": graphs.plan(script, 832, 480, seed=1),
        "edit": plan | {"edit": ("ShotVerseEditTrajectory", link)},
        "previz": graphs.previz(script, {"width": 832, "height": 480}),
        "depth pass": graphs.previz(script, {"width": 832, "height": 480}, render_pass="depth"),
        **{
            f"save {own}": plan | {"save": ("ShotVerseSaveTrajectory", link | {"format": own})}
            for own in ("glb", "usd")
        },
        **{
            f"load {own}": {"load": ("ShotVerseLoadTrajectory", {"file": f"{folder.name}/scene.{own}"})}
            for own in ("glb", "usd")
        },
        "calibrate": clip | {"solve": ("ShotVerseCalibrateFootage", {"video": ["clip", 0]})},
        "check": clip | {"check": ("ShotVerseCheckRender", link | {"video": ["clip", 0]})},
        "render, tiny model": rendering,
        "render, all reused": rendering
        | {"render": (rendering["render"][0], rendering["render"][1] | {"retakes": " "})},
    }


def prepare(folder, shots, with_clip):
    folder.mkdir()
    script = script_of(shots)
    (folder / "script.txt").write_text(script, "utf-8")
    plan = sv.plan(script)
    for name in ("plan.json", "scene.glb", "scene.usd"):
        sv.save(plan, folder / name)
    if with_clip:
        write_video(folder / "clip.mp4", (picture.pixels for picture in render(plan)), plan.fps)
    return script, plan


def measure(server, features):
    for shots in (USUAL_SHOTS, 10 * USUAL_SHOTS):
        folder = server.base / f"input/{shots}"
        script, plan = prepare(folder, shots, bool({"calibrate", "check"} & {*features}))
        for name in features:
            graph = node_graphs(script, folder)[name]
            cells = [
                name in PYTHON and in_python(name, folder),
                name in COMMANDS and by_command(COMMANDS[name], folder),
                by_node(graph, server),
                name == "previz" and importlib.util.find_spec("moderngl") and in_python("OpenGL", folder),
            ]
            shown = ["{:.2f} s, {:,.0f} MB".format(*cell) if cell else "" for cell in cells]
            print(f"| {name} | {plan.frames:,} | {' | '.join(shown)} |", flush=True)


if __name__ == "__main__":
    from host.server import Server  # here, so that the measured processes do not load torch

    with tempfile.TemporaryDirectory() as scratch:
        running = Server(Path(scratch))
        try:
            running.run(graphs.plan("A man."))
            print("Added to ComfyUI's start:", re.search(r"([\d.]+ seconds): .*ShotVerse", running.log)[1])
            print("| Feature | Frames | Python | Command | Node | Peer |\n|---|---|---|---|---|---|")
            measure(running, sys.argv[1:] or FEATURES)
        finally:
            running.kill()
