"""Damaged copies of good input, for everything that the project parses. Each must give a result or a clear error.

python tests/fuzz.py TARGET SECONDS [FIRST_SEED]

The tests run a few seeds of each. Run by itself, it caps its memory and each case's time, and prints failing seeds.
"""

import json
import random
import re
import sys
import tempfile
import time
from functools import cache
from itertools import count
from pathlib import Path

import numpy as np
from scripts import FORMS

import shotverse_core as sv
from shotverse_core import formats
from shotverse_core.editor import answer, pack_plan
from shotverse_core.editor.request import operate
from shotverse_core.editor.session import Session
from shotverse_core.previz import render
from shotverse_core.trajectory.edits import Edits, apply_edits, read_edits, write_edits

PLAN = sv.plan("Anna meets Ben.\n1. (5f) Anna walks, orbit left.\n2. (4f) Ben sits, zoom in.", size=(32, 32))
NUMBERS = ["0", "-1", "1", "2", "1e-320", "1e308", "-1e999", "nan", "29999", "1e9", "9" * 30, "0.5", "180", "1e-9", "٣"]
VALUES = [
    None,
    True,
    "",
    "x",
    [],
    {},
    [[]],
    [0, 0, 0],
    [0, 0, 0, 0],
    0,
    -1,
    1,
    2,
    0.5,
    1e-300,
    1e6,
    1e300,
    29_999,
    10**30,
]
SCRAPS = [
    "\n",
    " ",
    "\0",
    "\ufeff",
    "#",
    '"',
    "{",
    "]",
    "(",
    "@camera ",
    ":",
    ";",
    ",",
    "\\",
    "é",
    "镜头",
    "🎥",
    "\u202e",
]


def mangled_text(text, chance):
    for _ in range(chance.choice((1, 1, 2, 5))):
        start = chance.randrange(len(text) + 1)
        end, kind = start + int(chance.expovariate(1 / 20)), chance.randrange(5)
        if kind < 2 and (numbers := list(re.finditer(r"-?\d+\.?\d*", text))):
            (start, end), piece = chance.choice(numbers).span(), chance.choice(NUMBERS)
        elif kind == 2:
            piece = text[start:end] * chance.choice((0, 2, 50))
        else:
            other = chance.randrange(len(text) + 1)
            end, piece = start, chance.choice(SCRAPS) if kind == 3 else text[other : other + 30]
        text = text[:start] + piece + text[end:]
    return text


def mangled_json(text, chance):
    def places(value):
        for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
            yield value, key
            yield from places(value[key])

    fields = json.loads(text)
    for _ in range(chance.choice((1, 1, 3))):
        by_name = {}
        for holder, key in places(fields):
            by_name.setdefault(key, []).append(holder)
        if by_name:
            key = chance.choice(list(by_name))
            holder = chance.choice(by_name[key])
            if chance.random() < 0.15:
                del holder[key]
            else:
                holder[key] = json.loads(json.dumps(chance.choice(VALUES)))
    return json.dumps(fields)


def mangled(text, chance):
    return (mangled_json if text.startswith("{") and chance.random() < 0.8 else mangled_text)(text, chance)


def use(trajectory):
    """What any node might do next."""
    assert np.isfinite(trajectory.c2w).all() and np.isfinite(trajectory.K).all()
    next(render(sv.conform(trajectory, size=(32, 32)), shot=0))


def script(chance, folder):
    use(sv.plan(mangled_text(chance.choice(list(FORMS.values())), chance), size=(32, 32)))


@cache
def good_edits():
    session, (first, second) = Session(PLAN, Edits()), (shot.id for shot in PLAN.shots)
    session = session.with_keys(first, session.camera(first).keys).with_shot(second, frames=8)
    return write_edits(operate(session, "split_shot", {"shot": second, "frame": 4}).edits)


def editor(chance, folder):
    edits = mangled(good_edits(), chance)
    if chance.random() < 0.5:
        return use(apply_edits(PLAN, read_edits(edits)))
    request = {"plan": pack_plan(PLAN), "edits": good_edits(), "frame": 3, "cast_frames": 2, "known": ["a"]}
    request |= {"operation": "split_shot", "arguments": {"shot": PLAN.shots[0].id, "frame": 2}}
    request = json.dumps(request | {"edits": edits}) if chance.random() < 0.5 else mangled(json.dumps(request), chance)
    return json.dumps(answer(request.encode()), allow_nan=False)


def file_of(name):
    def target(chance, folder):
        path = folder / f"a{formats.FORMATS[name].ending}"
        sv.save(PLAN if name == "shotverse" else BARE, path, name)
        path = chance.choice([path, folder / "a_cameras.txt"]) if name == "colmap" else path
        if name in ("glb", "usd"):
            data = bytearray(path.read_bytes())
            for _ in range(chance.choice((1, 4))):
                data[chance.randrange(len(data))] = chance.choice((0, 255, 57, chance.randrange(256)))
            path.write_bytes(data)
        else:
            path.write_text(mangled(path.read_text("utf-8"), chance), encoding="utf-8")
        use(sv.load(path, onto=PLAN if chance.random() < 0.2 else None))

    return target


IN_CHILD = ("usd", "usda", "otio")
BARE = sv.Trajectory(size=(32, 32), shots=[shot.replace(subject=None, tracking="none") for shot in PLAN.shots])
TARGETS = {"script": script, "editor": editor} | {name: file_of(name) for name in formats.FORMATS}


def gives_a_result(target, seed, folder):
    try:
        TARGETS[target](random.Random(seed), folder)
    except sv.ShotVerseError as error:
        assert 10 < len(str(error)) < 600, str(error)
        return False
    return True


def main(target, seconds, first="0"):
    import resource
    import signal

    def too_slow(*_):
        raise TimeoutError

    resource.setrlimit(resource.RLIMIT_AS, (4 << 30, 4 << 30))
    signal.signal(signal.SIGALRM, too_slow)
    end, results, failures = time.monotonic() + float(seconds), [], 0
    with tempfile.TemporaryDirectory() as folder:
        for seed in count(int(first)):
            if time.monotonic() > end:
                break
            signal.alarm(30 if target in IN_CHILD else 10)
            try:
                results.append(gives_a_result(target, seed, Path(folder)))
            except Exception as error:
                failures += 1
                print(f"{target} {seed}: {error!r:.200}", flush=True)
    signal.alarm(0)
    print(f"{target}: {sum(results)} results, {results.count(False)} clear errors, {failures} failures")
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
