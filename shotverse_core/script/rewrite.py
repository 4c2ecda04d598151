"""Any prose, in any language, to the exact form, with the help of a language model."""

import re
from collections.abc import Callable

from ..errors import ShotVerseError
from .exact import CAMERA_LINE
from .forms import split
from .reader import read_script

_REQUEST = """Rewrite the text below as a shot list in English, in exactly this form, and write nothing else.

Scene: one or two sentences on the place, the light and each character, by name.
Shot 1 (3s): one sentence on what is seen, naming who is in it.
@camera wide shot; eye level; slow dolly in
Shot 2 (2s): the next shot.
@camera close-up; static

An @camera line has only these terms, separated by semicolons.
Size: extreme wide shot, wide shot, full shot, medium shot, medium close-up, close-up, extreme close-up.
Angle: eye level, low angle, high angle, aerial, top-down.
Optional: two-shot, over the shoulder, POV, tracking shot, handheld.
Move: static, dolly in/out, truck left/right, crane up/down, pan left/right, tilt up/down,
zoom in/out, orbit left/right.
Keep any shots, lengths and camera moves that the text gives. Otherwise use three to six shots.

Text:
"""


def rewrite(text: str, generate: Callable[[str], str]) -> str:
    """`generate` answers a prompt. An answer that cannot be planned gets one second try, told what was wrong."""
    if not re.search(r"\w", text):
        raise ShotVerseError("The script is empty; write a story for the text model to rewrite.")
    prompt = _REQUEST + text
    for _ in range(2):
        answer = re.sub(r"(?s)<think>.*?(?:</think>|\Z)|```\w*", "", generate(prompt)).strip()
        if (fault := _fault(answer)) is None:
            return answer
        prompt = f"{_REQUEST}{text}\n\nAn earlier answer was refused: {fault}"
    raise ShotVerseError(
        f"The text model's answer, which starts {answer[:60]!r}, is unusable ({fault}); "
        "try another seed or a larger model, or disconnect it."
    )


def _fault(answer: str) -> str | None:
    try:
        draft = split(answer)
        if draft.form != "numbered shots" or not all(CAMERA_LINE.search(shot.text) for shot in draft.shots):
            return "it is not a list of shots that each have an @camera line"
        read_script(answer)
    except ShotVerseError as error:
        return str(error).partition(";")[0]
    return None
