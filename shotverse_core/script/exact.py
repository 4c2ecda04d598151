"""The exact form of a script, into which any plan prints: docs/scripts.md describes it."""

import re
from dataclasses import replace
from typing import Any

from ..errors import ShotVerseError
from ..trajectory import Trajectory
from .camera import read_camera
from .clauses import BREAKS, SOFT
from .directions import PARTS, Reading
from .tokens import tokenise

CAMERA_LINE = re.compile(r"@[ \t]*camera\b[ \t:]*(.*)", re.IGNORECASE)
_SUBJECT_CLAUSE = re.compile(r"(on|part|beside)\s+(.+)")


def to_script(trajectory: Trajectory) -> str:
    """Planned with the same seed, frame rate and size, this gives the same cameras again."""
    lines = [f"Scene: {trajectory.caption}"] if trajectory.caption else []
    for number, shot in enumerate(trajectory.shots, 1):
        lines.append(f"Shot {number} ({shot.frames}f): {shot.caption}".rstrip())
        lines += [f"@camera {shot.direction}"] if shot.direction else []
    return "\n".join(lines) + "\n"


def read_camera_line(line: str, number: int) -> Reading:
    """Unlike prose, every word here must be understood."""
    subjects: dict[str, Any] = {}
    rest = []
    for clause in line.split(";"):
        match = _SUBJECT_CLAUSE.fullmatch(" ".join(clause.casefold().split()).rstrip("."))
        if match and match[2] != "sticks":
            names = tuple(name.strip(" []") for name in match[2].split("+"))
            subjects[match[1]] = names if match[1] == "on" else names[0]
        else:
            rest.append(clause)
    if subjects.get("part", PARTS[0]) not in PARTS:
        raise ShotVerseError(
            f"Shot {number} asks for the part {subjects['part']!r:.40}; use one of {', '.join(PARTS)}."
        )
    text = ", ".join(rest)
    tokens = tokenise(text)
    reading = read_camera(text, tokens, about_camera=True)
    glue = (*BREAKS, *SOFT, "to", "article", "the", "camera", "not", "direction")
    unknown = [text[t.start : t.end] for i, t in enumerate(tokens) if i not in reading.taken and not t.has(*glue)]
    if unknown or reading.unused:
        words = (*reading.unused, *unknown)[0]
        raise ShotVerseError(
            f"The @camera line of shot {number} has {words!r:.60}, which is unknown or contradicts the rest; "
            "remove it or use a term from the manual's list."
        )
    return replace(reading, directions=replace(reading.directions, **subjects))
