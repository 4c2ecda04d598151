"""A script's text to its shots, cast and camera directions."""

import hashlib
import re
from collections import Counter
from dataclasses import dataclass, fields, replace

from ..errors import ShotVerseError
from ..limits import MAX_SCRIPT_CHARACTERS, MAX_SHOTS
from .action import Action, read_action
from .camera import read_camera
from .cast import Cast
from .directions import Directions, Reading
from .draft import Draft, one_line
from .exact import CAMERA_LINE, read_camera_line
from .forms import split
from .forms.timing import stated_total
from .lengths import shot_lengths
from .names import with_names
from .tokens import Token, tokenise
from .wording import camera_words

_SCENE_LABEL = re.compile(r"\A(?:\[global caption\]|scene ?:) ?", re.IGNORECASE)
_INHERITED = ("angle", "lens", "dutch", "shake")


@dataclass(frozen=True)
class ScriptShot:
    id: str
    caption: str
    frames: int
    reading: Reading
    action: Action
    camera_line: str


@dataclass(frozen=True)
class Script:
    form: str
    caption: str
    place: str | None
    cast: Cast
    opening: Action  # what the scene's caption says of the cast
    shots: tuple[ScriptShot, ...]
    unused: tuple[str, ...]  # camera phrases in the scene's caption that no shot took


def read_script(text: str, fps: float = 16.0, frames: int | None = None) -> Script:
    draft = _draft(text)
    scene_lines = CAMERA_LINE.findall(draft.scene)
    scene = _SCENE_LABEL.sub("", one_line(CAMERA_LINE.sub("", draft.scene)))
    captions = [one_line(CAMERA_LINE.sub("", shot.text)) for shot in draft.shots]
    total = stated_total(scene if scene or len(captions) > 1 else captions[0])
    lengths = shot_lengths(draft.shots, fps, frames, total)
    scene_tokens, *shot_tokens = with_names([tokenise(passage) for passage in (scene, *captions)])

    cast = Cast()
    general = _reading(scene, scene_tokens, scene_lines, 0)
    opening = read_action(scene_tokens, general.taken, cast.mentions(scene_tokens, general.taken))
    shots, seen = [], Counter[str]()
    for i, (caption, tokens) in enumerate(zip(captions, shot_tokens, strict=True)):
        lines = CAMERA_LINE.findall(draft.shots[i].text)
        if not (lines or re.search(r"\w", caption)):
            raise ShotVerseError(f"Shot {i + 1} is empty; describe it or remove its heading.")
        reading = _reading(caption, tokens, lines, i + 1)
        if not lines:
            reading = replace(reading, directions=_inheriting(reading.directions, general.directions))
        action = read_action(tokens, reading.taken, cast.mentions(tokens, reading.taken))
        shots.append(ScriptShot(_shot_id(caption, seen), caption, lengths[i], reading, action, "; ".join(lines)))
    place = _place(scene_tokens) or _place([token for tokens in shot_tokens for token in tokens])
    return Script(draft.form, scene, place, cast, opening, tuple(shots), _not_inherited(general))


def _draft(text: str) -> Draft:
    if len(text) > MAX_SCRIPT_CHARACTERS:
        raise ShotVerseError(f"The script is over {MAX_SCRIPT_CHARACTERS:,} characters; split it into scenes.")
    draft = split(text)
    if not draft.shots or not re.search(r"\w", text):
        raise ShotVerseError('The script has no shots; write one, such as "Close-up of a woman, slow push in."')
    if len(draft.shots) > MAX_SHOTS:
        raise ShotVerseError(f"The script has {len(draft.shots)} shots, past the limit of {MAX_SHOTS}; split it.")
    return draft


def _reading(caption: str, tokens: list[Token], lines: list[str], number: int) -> Reading:
    """An @camera line is the whole camera: the caption's own camera words then count for nothing."""
    prose = read_camera(caption, tokens)
    return replace(read_camera_line("; ".join(lines), number), taken=prose.taken) if lines else prose


def _inheriting(own: Directions, general: Directions) -> Directions:
    inherited = {name: getattr(general, name) for name in _INHERITED if getattr(own, name) is None}
    if not own.beats and not own.follow and _has_general_move(general):
        inherited |= {"beats": general.beats, "follow": general.follow}
    return replace(own, **inherited)


def _has_general_move(general: Directions) -> bool:
    """ "Static camera throughout" is an order; "varied moves: pan, tilt, orbit" is not."""
    return len(general.moves) <= 1


def _not_inherited(general: Reading) -> tuple[str, ...]:
    kept = _inheriting(Directions(), general.directions)
    dropped = Directions(**{
        f.name: getattr(general.directions, f.name)
        for f in fields(Directions)
        if getattr(kept, f.name) != getattr(general.directions, f.name)
    })  # fmt: skip
    return (*general.unused, *filter(None, [camera_words(dropped)]))


def _shot_id(caption: str, seen: Counter[str]) -> str:
    """From the words alone, so that it survives other shots being added, and case or spacing."""
    digest = hashlib.sha256(re.sub(r"[\W_]", "", caption.casefold()).encode()).hexdigest()[:8]
    seen[digest] += 1
    return digest if seen[digest] == 1 else f"{digest}-{seen[digest]}"


def _place(tokens: list[Token]) -> str | None:
    places = [token for token in tokens if token.has("place")]
    if any(token.text == "ext" for token in tokens):
        places = [token for token in places if token.value("place") != "room"]
    elif any(token.text == "int ." for token in places):
        return "room"
    return Counter(token.value("place") for token in places).most_common(1)[0][0] if places else None
