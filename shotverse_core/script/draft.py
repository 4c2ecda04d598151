"""A script cut into shots, before their words are read."""

import re
from dataclasses import dataclass

_LABEL = re.compile(r"[^\s:.,][^:.,]{0,24}:")


@dataclass(frozen=True)
class DraftShot:
    text: str
    seconds: float | None = None
    frames: int | None = None


@dataclass(frozen=True)
class Draft:
    form: str
    scene: str
    shots: tuple[DraftShot, ...]


def one_line(text: str) -> str:
    """Wrapped lines run on; a blank line or a "Label:" starts a new sentence."""
    pieces: list[str] = []
    new_sentence = False
    for line in text.splitlines():
        line = " ".join(line.replace("**", "").split()).lstrip("#>•*-_= ")
        if line and pieces and pieces[-1][-1] not in '.!?;:,"' and (new_sentence or _LABEL.match(line)):
            pieces[-1] += "."
        pieces += [line] if line else []
        new_sentence = not line
    return " ".join(pieces)
