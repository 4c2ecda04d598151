"""Plain paragraphs. A shot starts at "cut to", or where each of several sentences opens on a new framing."""

import re
from itertools import pairwise

from ..camera import read_camera
from ..clauses import SOFT
from ..draft import Draft, DraftShot
from ..tokens import Token, tokenise


def read_prose(text: str) -> Draft:
    tokens = tokenise(text)
    stops = [i for i, token in enumerate(tokens) if token.has("stop") or _ends_paragraph(text, tokens, i)]
    sentences = [tokens[first + 1 : last + 1] for first, last in pairwise([-1, *stops])]
    framed = [sentence[0].start for sentence in sentences if _opens_shot(text, [*sentence, tokens[-1]])]
    cuts = [_cut_start(tokens, i) for i, token in enumerate(tokens) if token.has("cut")]
    starts = sorted({*cuts, *(framed if len(framed) > 1 or cuts else [])})
    # What comes before the first framing sets the scene; what comes before a cut is a shot.
    opening = starts[0] if starts and starts[0] in framed and starts[0] not in cuts else 0
    edges = [opening, *(start for start in starts if start > opening), len(text)]
    shots = [text[start:end] for start, end in pairwise(edges)]
    return Draft("prose", text[:opening], tuple(DraftShot(shot) for shot in shots if re.search(r"\w", shot)))


def _ends_paragraph(text: str, tokens: list[Token], i: int) -> bool:
    """A line with no full stop still ends when the next opens on a framing."""
    return i + 1 < len(tokens) and "\n" in text[tokens[i].end : tokens[i + 1].start] and tokens[i + 1].has("size")


def _opens_shot(text: str, sentence: list[Token]) -> bool:
    taken = read_camera(text, sentence).taken
    glue = (*SOFT, "article", "then", "comma", "stop", "cut", "camera", "of")
    words = [i for i, token in enumerate(sentence) if i in taken or not token.has(*glue)]
    if all(i in taken for i in words):
        return False  # a note such as "Wide shot, static."
    start = sentence[0].start
    starts_line = "\n" in text[max(start - 3, 0) : start] and not sentence[0].has("camera")
    return words[0] in taken and (sentence[words[0]].has("size", "coverage", "angle") or starts_line)


def _cut_start(tokens: list[Token], i: int) -> int:
    """Take in the "then we" of "then we cut to"."""
    while i and tokens[i - 1].has("then", "camera", "the", "and", *SOFT):
        i -= 1
    return tokens[i].start
