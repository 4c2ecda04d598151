"""Time planning and previz through Python, the command and the nodes.

python benchmarks/main_job.py [SCRIPTS.jsonl]

Each line of SCRIPTS.jsonl has a `text` and its number of `shots`; each is then also run by command and by node.
"""

import importlib.util
import json
import random
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
from staging import generate

import shotverse_core as sv
from shotverse_core.previz import PASSES, render
from shotverse_core.video import holds_frames

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from host import graphs
from host.server import Server

# Every camera here moves, since a frame in which nothing has moved is not drawn again.
SETS = {
    place: f"""Anna and Ben stand in {place}.
1. Two-shot of Anna and Ben, orbit left.
2. Close-up of Anna, push in.
3. Wide shot, crane up.
4. Tracking shot of Ben, who walks away."""
    for place in ("a kitchen", "a forest", "a city street")
}


def seconds(job, repeats=3):
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return sorted(times)[repeats // 2]


def long_script(shots):
    """Generated shots about one cast, which the planner was not tuned to."""
    rng, lines = random.Random(shots), []
    while len(lines) < shots:
        lines += re.findall(r"\ds\): (.*)", re.sub("Chloe|Priya", "Anna", re.sub("Omar|Hugo", "Ben", generate(rng)[0])))
    return "\n".join(
        ["Anna and Ben stand in a city street.", *(f"Shot {n}: {s}" for n, s in enumerate(lines[:shots], 1))]
    )


def command(folder, script, *arguments):
    """Seconds, and peak resident megabytes."""
    (folder / "script.txt").write_text(script, "utf-8")
    line = [sys.executable, "-m", "shotverse_core.cli", arguments[0], "script.txt", *arguments[1:]]
    start, peak = time.perf_counter(), 0
    process = psutil.Popen(line, cwd=folder, stdout=subprocess.DEVNULL)
    while process.poll() is None:
        peak = max(peak, process.memory_info().rss)
        time.sleep(0.02)
    assert process.returncode == 0
    return time.perf_counter() - start, peak / 1e6


def drain(frames):
    for _ in frames:
        pass


def time_planning(folder, server):
    for shots in (5, 20, 200):
        script = long_script(shots)
        seeds = iter(range(3))
        python = seconds(lambda script=script: sv.plan(script).c2w)
        node = seconds(lambda script=script, seeds=seeds: server.run(graphs.plan(script, 832, 480, seed=next(seeds))))
        whole = command(folder, script, "plan", "-o", "plan.json")[0]
        print(f"plan, {shots} shots: {1000 * python / shots:.1f} ms a shot; node {node:.2f} s; command {whole:.2f} s")


def time_previz(folder, server):
    for place, script in SETS.items():
        plan = sv.plan(script)
        rates = {name: plan.frames / seconds(lambda n=name, t=plan: drain(render(t, n)), 1) for name in PASSES}
        if importlib.util.find_spec("moderngl"):
            import gl_previz

            rates["OpenGL peer"] = plan.frames / seconds(lambda t=plan: drain(gl_previz.render(t)), 1)
        graph = graphs.previz(script, {"width": 832, "height": 480})
        rates["node"] = plan.frames / seconds(lambda graph=graph: server.run(graph).output("previz"), 1)
        rates["command"] = plan.frames / command(folder, script, "previz", "-o", "out.mp4")[0]
        print(f"previz of {place}, frames a second:", ", ".join(f"{name} {rate:.0f}" for name, rate in rates.items()))
    for shots in (5, 100):
        spent, peak = command(folder, long_script(shots), "previz", "-o", "out.mp4")
        print(f"previz command, {48 * shots + 1} frames: {spent:.0f} s, peak {peak:.0f} MB")


def run_scripts(folder, server, path):
    for line in map(json.loads, path.read_text("utf-8").splitlines()):
        plan = sv.plan(line["text"])
        command(folder, line["text"], "previz", "-o", "out.mp4", "--size", "416x240")
        result = server.run(graphs.previz(line["text"], {"width": 416, "height": 240}))
        playable = holds_frames(folder / "out.mp4", plan.frames) and holds_frames(result.file("previz"), plan.frames)
        print(f"{line.get('form', ''):18} {len(plan.shots)} of {line['shots']} shots, playable: {playable}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        server = Server(folder / "comfyui")
        try:
            print("added to ComfyUI's start:", re.search(r"([\d.]+ seconds): .*ShotVerse", server.log)[1])
            time_planning(folder, server)
            time_previz(folder, server)
            for path in sys.argv[1:]:
                run_scripts(folder, server, Path(path))
        finally:
            server.kill()
