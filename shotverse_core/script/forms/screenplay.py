"""A screenplay: each paragraph of action and each speech is a shot."""

import re

from ..camera import read_camera
from ..directions import Directions
from ..draft import Draft, DraftShot
from ..tokens import tokenise

_SLUGLINE = re.compile(r"^[ \t]*(?:\d+\.? +)?(?:int\.?/ext|int|ext|i/e)[. ].*$", re.IGNORECASE | re.MULTILINE)
_TRANSITION = re.compile(
    r"(?:fade (?:in|out|to black)|[\w ]{0,12}(?:cut|dissolve) to(?: black)?|the end)[:.]?", re.IGNORECASE
)
_CUE = re.compile(r"(?P<name>[^\W\d][\w'.]*(?: [\w'.]+){0,2}?)(?<!\.)(?: ?\([^)]*\))*:?")
_WORDS_A_SECOND, _SHORTEST_SPEECH = 2.5, 2.0


def read_screenplay(text: str) -> Draft | None:
    first = _SLUGLINE.search(text)
    if first is None:
        return None
    shots: list[DraftShot] = []
    pending = ""  # a slugline or a camera heading, which goes with what follows it
    for lines in _blocks(text[first.end() :]):
        while lines and (_SLUGLINE.match(lines[0]) or _is_camera_heading(lines[0])):
            pending += lines.pop(0).rstrip(".:") + ". "
        if not lines:
            continue
        if len(lines) > 1 and (cue := _CUE.fullmatch(lines[0])):
            speech = re.sub(r"\([^)]*\)", "", " ".join(lines[1:])).replace('"', "").strip()
            manner = "".join(f" {aside}" for aside in re.findall(r"\([^)]*\)", " ".join(lines[1:])))
            seconds = max(len(speech.split()) / _WORDS_A_SECOND + 0.5, _SHORTEST_SPEECH)
            shots.append(DraftShot(f'{pending}{cue["name"].title()} says{manner}: "{speech}"', seconds))
        else:
            shots.append(DraftShot(pending + " ".join(lines)))
        pending = ""
    scene = "\n".join(line for block in _blocks(text[: first.end()]) for line in block)
    return Draft("screenplay", scene, (*shots, *([DraftShot(pending)] if pending else [])))


def _blocks(text: str) -> list[list[str]]:
    blocks = ([" ".join(line.split()) for line in block.splitlines()] for block in re.split(r"\n\s*\n", text))
    return [[line for line in block if line and not _TRANSITION.fullmatch(line)] for block in blocks]


def _is_camera_heading(line: str) -> bool:
    if len(line.split()) > 10 or line.endswith((".", "!", "?")):
        return False
    return line.lower().startswith("angle on") or read_camera(line, tokenise(line)).directions != Directions()
