"""A shot's words to camera directions."""

from collections.abc import Callable
from typing import Any

from ..limits import MAX_LENS, MIN_LENS
from .clauses import BREAKS, SOFT, VERBS, Clauses, is_camera
from .directions import AXES, Directions, Move, Reading
from .moves import VerbPhrase, read_verb
from .timeline import Timeline
from .tokens import Token, tagged
from .wording import move_words, setting_words

_SETTINGS = ("size", "angle", "dutch", "view", "coverage", "lens", "shake", "crossing")
# The second of each pair says the first more exactly.
_REFINEMENTS = {
    ("high", "aerial"), ("high", "overhead"), ("aerial", "overhead"), ("low", "ground"), ("over_shoulder", "reverse"),
}  # fmt: skip
_PLAIN_DIRECTIONS = [
    *("left", "right", "up", "down"),
    *(f"{way}ward" for way in ("left", "right", "up", "down", "for", "back")),
]
_NEGATION_REACH = 4  # words
_LARGEST = {"metres": 5000, "degrees": 1440, "times": 50}


def read_camera(text: str, tokens: list[Token], *, about_camera: bool = False) -> Reading:
    """`about_camera` says that the text has no other subject, as on an @camera line."""
    return _Reader(text, tokens, about_camera).read()


class _Reader:
    def __init__(self, text: str, tokens: list[Token], about_camera: bool) -> None:
        self.text, self.tokens = text, list(tokens)
        self.clauses, self.timeline = Clauses(self.tokens, about_camera), Timeline()
        self.settings: dict[str, Any] = {}
        self.evidence: list[tuple[str, str]] = []
        self.unused: list[str] = []
        self.taken: set[int] = set()
        self.hints: list[int] = []
        self.dolly_zoom: int | None = None
        self.negated_until = self.last_taken = -1
        self.unexplained: int | None = None  # where the camera did something that is not understood yet
        self.opening_order: Callable[[], None] | None = None  # what "After ...," does at its comma
        self.only_following = False

    def read(self) -> Reading:
        i = 0
        while i < len(self.tokens):
            last = self._direction(i) if i < len(self.tokens) - 1 else None
            if last is None:
                self._structure(i)
                self.clauses.read(i)
            i = (i if last is None else last) + 1
        if self.dolly_zoom is not None:
            self.timeline.complete_dolly_zoom(self.dolly_zoom)
        if not self.timeline.beats():
            for i in self.hints[:1]:
                hint = self.tokens[i].value("hint")
                self._add(i, i, [[Move(hint[:-1], 1 if hint[-1] == "+" else -1)]])
        directions = Directions(beats=self.timeline.beats(), **self.settings)
        return Reading(directions, tuple(self.evidence), tuple(self.unused), frozenset(self.taken))

    def _direction(self, i: int) -> int | None:
        """Read a direction that starts at token `i`; return its last token."""
        token = self.tokens[i]
        if token.has("hint"):
            self.hints.append(i)
        if token.has("unsupported"):
            self.unused.append(self._words(i, i))
            return i
        if token.has("reversal") and self.clauses.agent == "camera" and (moves := self.timeline.reversal()):
            self.timeline.then()
            self._add(i, i, [moves])
            return i
        if self.clauses.direct and not token.tags and self.tokens[i + 1].text in _PLAIN_DIRECTIONS:
            # Whatever the verb, "the camera lurches left" goes left.
            token = self.tokens[i] = tagged(token.text, token.start, token.end, "verb", "travel")
        for tag in VERBS:
            if token.has(tag) and (last := self._verb(i, tag)) is not None:
                return last
        tags = [tag for tag in (*_SETTINGS, "hold") if token.has(tag)]
        tags = [tag for tag in tags if not token.tags[tag].weak or self.clauses.owns_word(i, tag)]
        for tag in tags:
            self._setting(i, tag)
        if token.has("amount") and token.value("amount") == "mm":
            self._lens(i, float(token.tags["amount"].arguments[1]))
            return i
        return i if tags else None

    def _verb(self, i: int, tag: str) -> int | None:
        if self.tokens[i].has("pace") and self.tokens[i + 1].has(*VERBS):
            return None  # the "whip" of "whip pan"
        phrase = read_verb(self.tokens, i, tag, self.last_taken + 1)
        negated = i <= self.negated_until
        if negated and (self.clauses.agent != "other" or tag == "jargon"):
            self._negate(i, phrase)
            return phrase.last
        if not (phrase.steps or phrase.family in ("follow", "vertigo")):
            return None
        # In "tracks a cup moving downward" the camera goes where its subject does.
        borrowed = self.only_following and (
            self.tokens[i].is_cjk or (self.clauses.shadowed and self.tokens[i].text.endswith("ing"))
        )
        borrowed = (
            borrowed and phrase.directed and all(m.axis in ("truck", "pedestal") for step in phrase.steps for m in step)
        )
        if negated or not (borrowed or self.clauses.owns_verb(i, tag, phrase.directed)):
            return None
        if tag == "verb" and phrase.vague and self.timeline.beats():
            return None  # "as the frame glides along" adds nothing to a move already named
        self.only_following = phrase.family == "follow" and not phrase.steps and not self.timeline.beats()
        self.clauses.camera_acted()
        if phrase.family == "vertigo":
            self.dolly_zoom = phrase.steps[0][0].sign if phrase.steps else 0
            self._take(phrase.first, phrase.last, "dolly zoom")
            return phrase.last
        if phrase.family == "follow" and (not phrase.steps or phrase.view or self._has_object(i, phrase.last)):
            self.settings["follow"] = True
            if phrase.view:
                self.settings.setdefault("view", phrase.view)
            self._take(phrase.first, phrase.last, "follow")
        if phrase.steps:
            self._add(phrase.first, phrase.last, phrase.steps)
        return phrase.last

    def _has_object(self, i: int, last: int) -> bool:
        """False for "tracks left", which is only a truck."""
        following = self.tokens[last + 1]
        named = following.text in ("with", "alongside") or following.has("the", "article", "pronoun", "name", "person")
        return named or not self.tokens[i].text.startswith("track")

    def _negate(self, i: int, phrase: VerbPhrase) -> None:
        if phrase.family == "travel" and not phrase.steps and not self.clauses.shadowed:
            self._add(self.negated_until - _NEGATION_REACH, i, [[Move("hold")]])
        self.taken.update(range(i, phrase.last + 1))
        self.last_taken, self.unexplained = phrase.last, None
        ahead = self.tokens[phrase.last + 1 : phrase.last + 4]
        listed = ahead[0].has("or") or (
            ahead[0].has("comma")
            and len(ahead) == 3
            and (ahead[1].has("or") or (ahead[1].has(*VERBS) and ahead[2].has("comma", "or")))
        )
        self.negated_until = phrase.last + _NEGATION_REACH if listed else -1

    def _add(self, first: int, last: int, steps: list[list[Move]]) -> None:
        if any((m.amount or 0) > _LARGEST.get(AXES[m.axis][2], 0) for step in steps for m in step):
            self.unused.append(self._words(first, last))
            return
        for number, moves in enumerate(steps):
            if number:
                self.timeline.then()
            self.timeline.add(moves)
        self._take(first, last, ", then ".join(" + ".join(map(move_words, moves)) for moves in steps))

    def _setting(self, i: int, tag: str) -> None:
        token = self.tokens[i]
        if i <= self.negated_until:
            self.taken.add(i)
            self.unexplained = None
            return
        self.clauses.camera_terms = True
        if tag == "hold":
            self._add(i, i, [[Move("hold")]])
            return
        if tag == "lens":
            self._lens(i, float(token.value(tag)))
            return
        value: Any = True if tag == "crossing" else token.value(tag)
        if tag in ("shake", "dutch"):
            value = float(value)
        if tag == "size" and self._is_destination(i) and value != self.settings.get("size"):
            tag = "end_size"
        earlier = self.settings.get(tag)
        if (earlier, value) in _REFINEMENTS:
            del self.settings[tag]
        if self.settings.setdefault(tag, value) == value:
            self._take(i, i, setting_words(tag, value))
        else:
            self.taken.add(i)
            self.unexplained = None
            if tag != "shake" and (value, earlier) not in _REFINEMENTS:
                self.unused.append(self._words(i, i))

    def _is_destination(self, i: int) -> bool:
        """As in "pushes in to a close-up" or "wide shot to medium shot"."""
        lead = self.clauses.lead(i, "article", "the")
        arrives = lead is not None and lead.has("to") and "end_size" not in self.settings
        moves = [move for beat in self.timeline.beats() for move in beat]
        return arrives and ("size" in self.settings or any(move.axis in ("dolly", "zoom") for move in moves))

    def _lens(self, i: int, millimetres: float) -> None:
        first = self.settings.get("lens")
        if not MIN_LENS <= millimetres <= MAX_LENS:
            self.unused.append(self._words(i, i))
        elif first is None or (self.tokens[i].has("amount") and not self.tokens[i - 1].has("to")):
            self.settings["lens"] = millimetres
            self.clauses.camera_terms = True
            self._take(i, i, setting_words("lens", millimetres))
        elif first != millimetres and self.tokens[i - 1].has("to"):
            ratio = round(max(millimetres / first, first / millimetres), 4)
            self._add(i - 1, i, [[Move("zoom", 1 if millimetres > first else -1, ratio)]])

    def _structure(self, i: int) -> None:
        token = self.tokens[i]
        if token.has("not"):
            self.negated_until = i + _NEGATION_REACH
        elif token.has(*BREAKS) and not token.has("or") and self.last_taken != i - 1:
            self.negated_until = -1
        if token.has("stop"):
            self.negated_until, self.only_following = -1, False
            self.timeline.sentence()
            if self.unexplained is not None:
                end = next(j for j in range(self.unexplained + 1, i + 1) if self.tokens[j].has(*BREAKS))
                self.unused.append(self._words(self.unexplained, min(end - 1, self.unexplained + 6)))
            self.unexplained = None
        elif token.has("comma") and self.opening_order:
            self.opening_order()
        elif token.has("after") and self.clauses.camera_terms and not self.tokens[i - 1].has(*BREAKS):
            self.timeline.earlier()
        elif token.has("then"):
            self.timeline.then()
        elif token.has("while", "throughout"):
            self.timeline.meanwhile()
        if token.has("throughout") and i - self.last_taken <= 2:
            self.timeline.throughout()
        if token.has("comma", "stop"):
            self.opening_order = None
        elif token.has("after") and self.tokens[i - 1].has(*BREAKS):
            self.opening_order = self.timeline.then
        elif token.text == "before" and self.tokens[i - 1].has("stop"):
            self.opening_order = self.timeline.earlier
        if is_camera(token) and not self.clauses.camera_terms:
            following = next(t for t in self.tokens[i + 1 :] if not t.has(*SOFT))
            if not following.has(*BREAKS, "of"):
                self.unexplained = i

    def _take(self, first: int, last: int, meaning: str) -> None:
        self.evidence.append((self._words(first, last), meaning))
        self.taken.update(range(first, last + 1))
        self.last_taken, self.unexplained = max(last, self.last_taken), None

    def _words(self, first: int, last: int) -> str:
        return self.text[self.tokens[first].start : self.tokens[last].end]
