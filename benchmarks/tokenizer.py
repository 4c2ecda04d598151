"""The pose tokenizer's round trip on real camera paths, each set down in scenes of up to 20 times its travel.

python benchmarks/tokenizer.py FORMATS_FOLDER FOOTAGE_FOLDER
"""

import json
import sys
from pathlib import Path

import numpy as np

import shotverse_core as sv
from shotverse_core.evaluation.tags import tag_f1
from shotverse_core.planner.learned import tokenizer
from shotverse_core.trajectory.geometry import GATE_MM, about_axis, degrees_between, poses, unit

LEAST_FPS = 10


def real_paths(formats, footage):
    """A name and a shot's path, for every file that has ten poses a second or more."""
    for path in sorted(Path(formats).glob("*/*")):
        for camera in [f"cam{n:02}" for n in range(1, 11)] if "recammaster" in str(path) else [None]:
            try:
                t, report = sv.formats.read(path, sv.formats.Options(camera=camera))
            except sv.ShotVerseError:
                continue
            sparse = "interpolated" in report and t.fps < 50
            if t.fps >= LEAST_FPS and t.frames >= LEAST_FPS and t.shots[0].dense and not sparse:
                yield f"{path.parent.name}/{path.stem}", tokenizer.Path(t.c2w, t.K[:, 0, 0] * GATE_MM / t.size[0])
    for path in sorted(Path(footage).glob("*.truth.json")):
        truth = json.loads(path.read_text())
        c2w = np.array(truth["c2w"])
        lenses = np.broadcast_to(truth["fx"], len(c2w)) * GATE_MM / truth["width"]
        for frames in np.split(np.arange(len(c2w)), truth["cuts"]) if truth["fps"] >= LEAST_FPS else ():
            own = poses(c2w[frames, :3, :3], c2w[frames, :3, 3])
            yield f"footage/{path.name.split('.')[0]}", tokenizer.Path(own, lenses[frames])


def round_trips(paths, ratio, chance):
    for name, (c2w, lenses) in paths:
        travel = np.linalg.norm(np.ptp(c2w[:, :3, 3], axis=0))
        turn, place = about_axis(1, chance.uniform(0, 360)), unit(chance.normal(size=3)) * ratio * (travel or 1)
        placed = poses(turn @ c2w[:, :3, :3], (c2w[:, :3, 3] - c2w[0, :3, 3]) @ turn.T + place)
        tokens = tokenizer.encode(tokenizer.Path(placed, lenses))
        back = tokenizer.decode(tokens, len(placed))
        metres = np.linalg.norm(back.c2w[:, :3, 3] - placed[:, :3, 3], axis=1).mean()
        figures = 100 * metres / travel if travel > 1e-6 else np.nan, degrees_between(back.c2w, placed).mean()
        yield (
            name,
            placed,
            back.c2w,
            (*figures, 100 * np.abs(back.lenses / lenses - 1).max(), len(tokens) / len(placed)),
        )


def main(formats, footage):
    paths, chance = list(real_paths(formats, footage)), np.random.default_rng(0)
    print(f"{len(paths)} shots. Tag F1, position %, degrees, lens %, tokens a frame; then the worst shot's")
    for ratio in (1, 5, 20):
        names, wanted, got, figures = zip(*round_trips(paths, ratio, chance), strict=True)
        mean, worst = np.nanmean(figures, axis=0).round(3), np.nanmax(figures, axis=0).round(3)
        each = [tag_f1([a], [b]) for a, b in zip(wanted, got, strict=True)]
        print(f"scene {ratio:2}x: F1 {tag_f1(wanted, got):.3f} pooled, {np.mean(each):.3f} a shot", mean, worst)
    for name, f1, own in zip(names, each, figures, strict=True):
        print(f"  {name:45} {f1:.3f}", np.round(own, 3))


if __name__ == "__main__":
    main(*sys.argv[1:])
