"""Does Blender see what we see, and do its exports come back?

python benchmarks/blender.py PROGRAM [FOLDER]

PROGRAM is `blender`, or a Python that has `bpy`. It exits 0 if every point is within a pixel.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

import shotverse_core as sv
from shotverse_core.trajectory.geometry import project

SCRIPT = """A street. Anna meets Ben.
1. (2s) Wide shot. Anna walks to Ben. The camera orbits left and cranes up.
2. (2s) Medium shot of Ben, Dutch angle, zoom in.
3. (1s) Static overhead shot of Anna."""


def in_view(plan):
    """For each frame, points that fill its picture at several depths."""
    spread = np.array([(x, y, 1.0) for x in (0.05, 0.5, 0.95) for y in (0.05, 0.95)]) * (*plan.size, 1)
    rays = spread @ np.linalg.inv(plan.K).transpose(0, 2, 1) * np.array([1, 2, 3, 5, 8, 20])[:, None]
    return rays @ plan.c2w[:, :3, :3].transpose(0, 2, 1) + plan.c2w[:, None, :3, 3]


def pixel_gap(t, points, pixels):
    return float(np.linalg.norm(project(points, t.c2w, t.K)[0] - pixels, axis=-1).max())


def main(program, folder):
    plan = sv.plan(SCRIPT)
    points = in_view(plan)
    for name in ("ours.glb", "ours.usd"):
        sv.save(plan, folder / name)
    job = {"fps": plan.fps, "size": plan.size, "cuts": plan.cuts, "points": points.tolist()}
    (folder / "job.json").write_text(json.dumps(job))
    inside = Path(__file__).with_name("blender_side.py")
    launch = ["--background", "--factory-startup", "--python"] * ("python" not in Path(program).name)
    subprocess.run([program, *launch, inside, "--", folder], check=True, stdout=subprocess.DEVNULL)
    seen, gaps = json.loads((folder / "seen.json").read_text()), {}
    for suffix, own in seen["formats"].items():
        wanted = project(points, plan.c2w, plan.K)[0]
        back = sv.load(folder / f"back{suffix}")
        assert (back.cuts, back.frames) == (plan.cuts, plan.frames)
        gaps[f"{suffix} in Blender ({own['meshes']} meshes)"] = pixel_gap(plan, points, np.array(own["pixels"]))
        gaps[f"{suffix} exported again"] = pixel_gap(back, points, wanted)
        made, marks = sv.load(folder / f"made{suffix}", size=plan.size), seen["made"]
        gaps[f"{suffix} of a camera animated there"] = pixel_gap(
            made, np.array(marks["points"]), np.array(marks["pixels"])
        )
    print(f"Blender {seen['version']}; the largest miss in pixels:")
    print(*(f"  {name}: {gap:.4f}" for name, gap in gaps.items()), sep="\n")
    return int(max(gaps.values()) > 1)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(main(sys.argv[1], Path(sys.argv[2] if sys.argv[2:] else scratch)))
