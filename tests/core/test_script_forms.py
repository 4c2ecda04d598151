import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scripts import FORMS, TIMED

import shotverse_core as sv
from shotverse_core.script import read_script
from shotverse_core.script.lexicon import lexicon
from shotverse_core.script.rewrite import rewrite

FULL_WIDTH = str.maketrans(":,()[]0123456789", "：，（）［］０１２３４５６７８９")
TYPINGS = {
    "windows": lambda text: "\ufeff" + text.replace("\n", "\r\n") + "\r\n",
    "upper case": str.upper,
    "lower case": str.lower,
    "spacing": lambda text: "  " + text.replace(" ", " \u00a0").replace("\n", " \t\n"),
    "curly quotes": lambda text: text.replace(' "', " “").replace('"', "”").replace("'", "’"),
    "full width": lambda text: text.translate(FULL_WIDTH),
}
PLAIN_TEXT = {form: text for form, text in FORMS.items() if "json" not in form} | {
    "dialogue": 'Yusra and Piet sit in a bar.\n1. Yusra says: "Pan left, please."\n2. Close-up of Piet\'s hands.'
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_three_shots(form):
    wide, close, medium = (shot.reading.directions for shot in read_script(FORMS[form]).shots)
    assert [wide.size, close.size, medium.size] == ["wide", "close", "medium"]
    assert [[(move.axis, move.sign) for move in shot.moves] for shot in (wide, close, medium)] == [
        [],
        [("dolly", 1)],
        [("pan", -1)],
    ]
    assert len(sv.plan(FORMS[form]).stage.subjects) == 1


@pytest.mark.parametrize("form", TIMED)
def test_stated_lengths_are_kept_on_the_grid(form):
    plan = sv.plan(FORMS[form])
    assert (plan.cuts, plan.frames) == ([33, 49], 97)
    assert plan.caption.startswith(("A foggy harbour at dawn", "清晨"))


@pytest.mark.parametrize("typing", TYPINGS)
@pytest.mark.parametrize("form", PLAIN_TEXT)
def test_the_way_it_is_typed_changes_nothing(form, typing):
    clean, typed = sv.plan(PLAIN_TEXT[form]), sv.plan(TYPINGS[typing](PLAIN_TEXT[form]))
    assert [(shot.id, shot.frames, shot.keys) for shot in typed.shots] == [
        (shot.id, shot.frames, shot.keys) for shot in clean.shots
    ]
    assert typed.stage == clean.stage


def test_a_total_is_shared_by_the_shots_that_state_no_length():
    assert [shot.frames for shot in sv.plan("Duration: 10s\n1. a man (2s)\n2. a dog\n3. a cat").shots] == [33, 64, 64]
    assert sv.plan("1. a man (2s)\n2. a dog (6s)", frames=249).cuts == [61]
    assert sv.plan("[0-3s] a man\n[4-6s] a dog").cuts == [65]


def test_notes_after_the_last_shot_belong_to_the_scene():
    plan = sv.plan("Shot 1: a man\nShot 2: a dog\n\nStyle: film noir, handheld")
    assert (plan.caption, plan.shots[1].caption) == ("Style: film noir, handheld", "a dog")
    assert [shot.shake for shot in plan.shots] == [1, 1]


@pytest.mark.parametrize(
    ("script", "options", "words"),
    [
        ("", {}, "no shots"),
        ("...", {}, "no shots"),
        ("Shot 1: a man\nShot 2:\nShot 3: a dog", {}, "Shot 2 is empty"),
        ("[5-2s] a man", {}, "starts at 5 s and ends at 2 s"),
        ("[0-5s] a man\n[3-8s] a dog", {}, "before shot 1 is over"),
        ("[0-2s] a man\n[6-8s] a dog", {}, "Nothing covers 2 s to 6 s"),
        ("[0-2s] Shot 1 (9s): a man", {}, "keep one of them"),
        ("Duration: 4s\n1. a man (5s)\n2. a dog", {}, "leaving none"),
        ("Shot 1 (0s): a man", {}, "no length"),
        ("Shot 1 (99999s): a man", {}, "past the limit"),
        ("a man", {"frames": 10**9}, "cannot have"),
        ("1. a man\n2. a dog", {"frames": 5}, "too few"),
        ("a man", {"fps": 0}, "frames a second"),
        ("a man", {"size": (832, 0)}, "width and height"),
        ("x " * 200_000, {}, "characters"),
        ("\n".join(f"Shot {n}: a man" for n in range(501)), {}, "501 shots"),
        ("pan left, then pan right, then " * 40, {}, "camera moves"),
        ('{"shots": ["a man",]}', {}, "not valid"),
        ('{"shots": [{"caption": "a man", "duration": "long"}]}', {}, "give it in seconds"),
        ("a man\n@camera wide shot; wiggle", {}, "'wiggle'"),
        ("a man\n@camera on zoe", {}, "captions name only man"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_input_gets_one_sentence_with_a_remedy(script, options, words):
    with pytest.raises(sv.ShotVerseError, match=words) as error:
        sv.plan(script, **options)
    assert "; " in str(error.value) and "\n" not in str(error.value)


VOCABULARY = [" ".join(phrase) for phrase in lexicon()[0]]
STRUCTURE = [
    "\nShot 1: ",
    "\n2. ",
    "\n[0-3s] ",
    "(2s)",
    "\n\n",
    "[shot cut]",
    "\nINT. ROOM\n",
    '"',
    "[character1]",
    ", ",
    ". ",
    "90",
]


@given(st.lists(st.sampled_from(VOCABULARY) | st.sampled_from(STRUCTURE) | st.text(max_size=4), max_size=40))
def test_any_words_give_a_finite_plan_or_a_clear_error(words):
    try:
        plan = sv.plan(" ".join(words))
    except sv.ShotVerseError as error:
        assert "; " in str(error)
    else:
        assert np.isfinite(plan.c2w).all() and np.isfinite(plan.K).all()


def test_a_rewritten_story_is_validated_and_a_bad_answer_gets_one_more_try():
    good = "Scene: A wood.\nShot 1 (2s): A fox waits.\n@camera wide shot; static"
    answers, prompts = [good.replace("static", "somersault"), f"<think>hm</think>```text\n{good}\n```"], []
    assert rewrite("Un renard.", lambda prompt: prompts.append(prompt) or answers.pop(0)) == good
    assert "Un renard." in prompts[0] and "'somersault'" in prompts[1]
    with pytest.raises(sv.ShotVerseError, match="unusable"):
        rewrite("Un renard.", lambda prompt: "Once upon a time there was a fox.")
