"""Input past a limit is refused before the work starts, so each of these ends at once."""

import json

import pytest

import shotverse_core as sv
from shotverse_core import limits
from shotverse_core.formats import native
from shotverse_core.trajectory.edits import read_edits

PLAN = json.loads(native.dumps(sv.plan("A man.")))
PROP = {"form": "box", "position": [0, 0, 0], "size": [1, 1, 1]}


def planning(text="A man.", **options):
    return lambda _: sv.plan(text, **options)


def loading(text):
    def job(folder):
        (folder / "t.json").write_text(text)
        sv.load(folder / "t.json")

    return job


def staged(**stage):
    return loading(json.dumps(PLAN | {"stage": PLAN["stage"] | stage}))


def huge_file(folder):
    with (folder / "t.json").open("wb") as file:
        file.truncate(limits.MAX_FILE_BYTES + 1)
    sv.load(folder / "t.json")


PAST = {
    "script": (planning("a" * (limits.MAX_SCRIPT_CHARACTERS + 1)), "200,000 characters"),
    "shots": (planning("\n".join(f"Shot {n}: A man." for n in range(1, limits.MAX_SHOTS + 2))), "limit of 500"),
    "frames": (planning(frames=limits.MAX_FRAMES + 1), "30,000"),
    "seconds": (planning("Shot 1 (9999s): A man."), "30,000"),
    "size": (planning(size=(limits.MAX_SIDE + 16, 64)), "4096"),
    "rate": (planning(fps=limits.MAX_FPS + 1), "240"),
    "moves": (planning("The camera " + "pans left, then tilts up, then " * limits.MAX_MOVES + "stops."), "64"),
    "subjects": (staged(subjects=[PROP | {"id": str(n)} for n in range(limits.MAX_SUBJECTS + 1)]), "at most 64"),
    "props": (staged(props=[PROP] * (limits.MAX_PROPS + 1)), "at most 20000"),
    "points": (staged(clouds=[{"world": 0, "points": [[0, 0, 0]] * (limits.MAX_POINTS + 1)}]), "at most 100000"),
    "metres": (staged(props=[PROP | {"position": [2 * limits.MAX_METRES, 0, 0]}]), "1000000"),
    "lens": (lambda folder: sv.load(folder / "any", lens=limits.MAX_LENS + 1), "2000"),
    "file": (huge_file, "over 64 MB"),
    "nesting": (loading("[" * (limits.MAX_NESTING + 2) + "]" * (limits.MAX_NESTING + 2)), "recursion limit"),
    "edits": (lambda _: read_edits(" " * limits.MAX_EDITOR_BYTES + "{}"), "16 MB"),
}


@pytest.mark.parametrize("name", PAST)
def test_input_past_a_limit_is_refused_with_that_limit(name, tmp_path):
    job, words = PAST[name]
    with pytest.raises(sv.ShotVerseError, match=words):
        job(tmp_path)
