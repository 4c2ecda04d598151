"""Does the planner frame what it was asked to? Judged by projecting the subjects through the baked poses.

python benchmarks/staging.py [SCENES] [SEED]
"""

import random
import sys
from collections import defaultdict
from dataclasses import dataclass

import numpy as np

import shotverse_core as sv
from shotverse_core.previz.raster import rasterise
from shotverse_core.previz.scene import Scene
from shotverse_core.previz.solids import Kind
from shotverse_core.trajectory.figure import JOINT
from shotverse_core.trajectory.geometry import direction, project, unit

# Head heights that the frame's height spans, as cinematography manuals divide them.
SIZES = {
    "Extreme close-up": (0.3, 1.15),
    "Close-up": (1.15, 2.3),
    "Medium close-up": (2.3, 3.6),
    "Medium shot": (3.6, 5.6),
    "Full shot": (5.6, 12),
    "Wide shot": (12, 45),
}
HOLDING = ["", "static", "slow push in", "dolly out", "zoom in", "orbit left", "arc right", "crane up", "handheld"]
HOLDING += ["dolly zoom", "roll clockwise", "orbit right 360°", "push in, then orbit left"]
LEAVING = ["pan left", "tilt up", "truck right", "pedestal down", "pan left, then right", "dolly in 3 m"]
FOLLOWING = ["tracking shot", "follow from behind", "lead tracking", "side tracking", "trucks left, following"]
ANGLES = ["", "", "", "eye level", "low angle", "high angle"]
PLACES = ["a kitchen", "a city street", "a forest", "a desert", "a warehouse", "a void"]
EXTRAS = ["", "", " with a table", " with a car", " with a bench and a tree", " with a statue and a dog"]
NAMES = ["Anna", "Ben", "Chloe", "Omar", "Priya", "Hugo"]
FRAMES = [(832, 480), (832, 480), (480, 832), (640, 640), (1024, 432)]
HEAD = 0.23 / 1.75


@dataclass
class Asked:
    who: str
    size: str
    move: str


def generate(rng):
    """A script, what each of its shots asks for, and a frame size."""
    cast = rng.sample(NAMES, rng.choice([1, 2, 2, 2, 3]))
    doing = rng.choice(["stand", "stand", "sit"])
    lines = [f"{' and '.join(cast)} {doing} in {rng.choice(PLACES)}{rng.choice(EXTRAS)}."]
    asked = []
    for number in range(1, rng.randint(3, 6) + 1):
        who, size, kind = rng.choice(cast), rng.choice(list(SIZES)), rng.random()
        move, deed, extra = (rng.choice(HOLDING if kind < 0.65 else LEAVING), rng.choice(["waits", "talks"]), "")
        if kind > 0.85:
            move, deed = rng.choice(FOLLOWING), rng.choice(["walks", "runs"])
        elif kind < 0.12 and len(cast) > 1:
            size, move, extra = rng.choice(["Medium shot", "Medium close-up"]), "static", "over the shoulder"
        terms = ", ".join(filter(None, [extra, rng.choice(ANGLES), move and f"camera: {move}"]))
        lines.append(f"Shot {number} ({rng.choice([2, 3, 5])}s): {size} of {who}, {terms}. {who} {deed}.")
        asked.append(Asked(who.lower(), size, move))
    return "\n".join(lines), asked, rng.choice(FRAMES)


def judge(plan, asked):
    """Yield (measure, passed, shot number)."""
    names = [subject.id for subject in plan.stage.subjects]
    sides, before = {}, None
    for index, wish in enumerate(asked):
        scene, number = Scene(plan, index), index + 1
        frames = range(0, len(scene.c2w), 2)
        c2w, K, who = scene.c2w[::2], scene.K[::2], names.index(wish.who)
        person = scene.motions[who]
        joints = np.array([person.joints(frame) for frame in frames])
        eyes = joints[:, [JOINT["left_eye"], JOINT["right_eye"]]].mean(1)
        pixels, depths = (value[:, 0] for value in project(eyes[:, None], c2w, K))

        # A move changes the size, so it counts as met at the start, the middle or the end.
        side = min(plan.size[1], plan.size[0] * (1 if wish.size == "Extreme close-up" else 1.5))
        heads = (side / K[:, 1, 1] * depths / (HEAD * person.subject.size[1]))[[0, len(c2w) // 2, -1]]
        whole = plan.size[1] / side
        low, high = SIZES[wish.size]
        yield "size met", bool(((heads * whole >= low) & (heads <= high)).any()), number

        if wish.move not in LEAVING:
            in_frame = (depths > 0) & ((pixels > 0) & (pixels < plan.size)).all(1)
            yield from (("frames with the subject in view", bool(seen), number) for seen in in_frame)
            for frame in (0, len(scene.c2w) // 2, len(scene.c2w) - 1):
                yield "subject not hidden", _is_visible(scene, frame, who), number
        yield "camera outside everything", not any(_is_inside(scene, frame) for frame in frames), number
        yield "no jerk", _is_smooth(scene.c2w, plan.fps, wish.move == "handheld"), number

        for pair, kept in _line_sides(scene, who, names):
            # A full orbit is an order to cross, and so is a stated direction for a following camera.
            if "360" not in wish.move and "following" not in wish.move:
                yield "line not crossed", bool((kept == sides.get(pair, kept[0])).all()), number
            sides[pair] = kept[-1]
        if person.strides.any():
            sides = {pair: side for pair, side in sides.items() if wish.who not in pair}
        view = unit(c2w[[0, -1], :3, 3] - eyes[[0, -1]])
        if before and before[:2] == (wish.who, wish.size):
            yield "cuts of 30° or a size", bool(view[0] @ before[2] < np.cos(np.radians(30))), number
        before = wish.who, wish.size, view[1]


def _line_sides(scene, who, names):
    """The camera's side, frame by frame, of the line between the subject and whoever it faces."""
    person = scene.motions[who]
    for other in scene.people:
        offset = scene.motions[other].positions[0] - person.positions[0]
        facing = other != who and unit(offset) @ direction(person.facings[0]) > 0.9 and np.linalg.norm(offset) < 5
        if facing and not person.strides.any() and not scene.motions[other].strides.any():
            a, b = (scene.motions[i].positions for i in sorted((who, other)))
            yield (frozenset((names[who], names[other])), np.sign(np.cross(b - a, scene.c2w[:, :3, 3] - a)[:, 1]))


def _is_visible(scene, frame, who):
    """Draw the one pixel that looks at the head."""
    eye, head = scene.c2w[frame, :3, 3], scene.motions[who].joints(frame)[JOINT["head"]]
    (pixel,), _ = project(head[None], scene.c2w[frame], scene.K[frame])
    K = scene.K[frame] - np.outer([*(pixel - 0.5), 0], [0, 0, 1])
    nearness = rasterise(scene.solids(frame), scene.c2w[frame], K, (1, 1)).nearness[0, 0]
    return bool(nearness * ((head - eye) @ scene.c2w[frame, :3, 2] - 0.2) < 1)


def _is_inside(scene, frame):
    eye, solids = scene.c2w[frame, :3, 3], scene.solids(frame)
    own = np.linalg.solve(solids.axes, (eye - solids.centres)[..., None])[..., 0]
    inside = np.where(solids.kinds == Kind.BALL, (own**2).sum(1) < 1, np.abs(own).max(1) < 1)
    return eye[1] < 0.05 or inside.any()


def _is_smooth(c2w, fps, handheld):
    """No frame changes the velocity, of travel or of aim, by a third of the shot's top speed."""
    for track in (c2w[:, :3, 3], *([] if handheld else [c2w[:, :3, 2]])):
        speed = np.diff(track, axis=0) * fps
        if np.linalg.norm(np.diff(speed, axis=0), axis=1).max() > np.linalg.norm(speed, axis=1).max() / 3 + 1e-3:
            return False
    return True


def measure(scenes, seed):
    """Each measure's results, and the scripts that failed it."""
    rng = random.Random(seed)
    results, misses = defaultdict(list), defaultdict(dict)
    for number in range(scenes):
        text, asked, size = generate(rng)
        for name, passed, shot in judge(sv.plan(text, size=size, seed=number), asked):
            results[name].append(passed)
            if not passed:
                misses[name][number, size, shot] = text
    return results, misses


if __name__ == "__main__":
    scenes, seed = [*map(int, sys.argv[1:]), *(500, 0)[len(sys.argv) - 1 :]]
    for name, passed in measure(scenes, seed)[0].items():
        print(f"{name:34} {np.mean(passed):8.2%}  {len(passed) - sum(passed)} misses in {len(passed)}")
