from dataclasses import replace
from pathlib import Path

import pytest

from shotverse_core.script import read_script
from shotverse_core.script.directions import Move
from shotverse_core.script.wording import move_words

PHRASES = [
    line.split(" =>") for line in Path(__file__).with_name("camera_phrases.txt").read_text("utf-8").splitlines()[1:]
]


def reading(text):
    (shot,) = read_script(text).shots
    return shot.reading


@pytest.mark.parametrize(("text", "moves"), PHRASES)
def test_moves_are_read_in_their_order(text, moves):
    def plain(move):
        return move_words(replace(move, amount=None, pace="whip" * (move.pace == "whip")))

    beats = reading(text).directions.beats
    assert ", then ".join(" + ".join(map(plain, beat)) for beat in beats) == moves.strip()


@pytest.mark.parametrize(
    ("text", "move"),
    [
        ("Pan left 90°", Move("pan", -1, 90)),
        ("a 45-degree tilt up", Move("tilt", 1, 45)),
        ("The camera slowly dollies in two metres", Move("dolly", 1, 2, "slow")),
        ("truck right 50 cm", Move("truck", 1, 0.5)),
        ("a full circle orbit, clockwise", Move("orbit", -1, 360)),
        ("zoom in 3x, fast", Move("zoom", 1, 3)),
        ("24mm to 96mm", Move("zoom", 1, 4)),
        ("镜头向右环绕一百八十度", Move("orbit", 1, 180)),
    ],
)
def test_amounts_and_pace(text, move):
    assert reading(text).directions.moves == [move]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ECU, 100mm, low angle", {"size": "extreme_close", "lens": 100, "angle": "low"}),
        ("MS, OTS", {"size": "medium", "coverage": "over_shoulder"}),
        ("Wide to close-up", {"size": "wide", "end_size": "close"}),
        ("Ms. Lee opens her eyes wide", {"size": None}),
        ("Birds circle overhead", {"angle": None, "beats": ()}),
        ("Bird's-eye view, shot on 35mm film", {"angle": "overhead", "lens": None}),
        ("Handheld, Dutch angle", {"shake": 1, "dutch": 15}),
        ("He is shaking with cold", {"shake": None}),
        ('She says, "Zoom in, then pan left."', {"beats": ()}),
        ("A door. Sound: a zoom in the distance, tracking shot", {"beats": (), "follow": False}),
        ("大特写，仰拍，手持镜头", {"size": "extreme_close", "angle": "low", "shake": 1}),
    ],
)
def test_framing_words(text, expected):
    directions = reading(text).directions
    assert {name: getattr(directions, name) for name in expected} == expected


def test_each_direction_keeps_its_words_and_the_unused_are_listed():
    result = reading("A Tight Shot of a man. The camera GLIDES closer, rack focus. The camera somersaults wildly.")
    assert result.evidence == (("Tight Shot", "close-up"), ("GLIDES closer", "dolly in"))
    assert result.unused == ("rack focus", "camera somersaults wildly")
