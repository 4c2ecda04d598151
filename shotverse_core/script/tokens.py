"""Text to tokens: the longest known phrase at each place, with its meanings."""

import re
import unicodedata
from dataclasses import dataclass

from .lexicon import CJK, WORD, Meaning, lexicon

_PLAIN = str.maketrans({
    "“": '"', "”": '"', "„": '"', "「": '"', "」": '"', "«": '"', "»": '"', "‘": "'", "’": "'",
    "。": ".", "、": ",", "【": "[", "】": "]", "–": "-", "−": "-", "‐": "-", "〜": "~", "º": "°",
    "\ufeff": None, "\u200b": None, "\u00ad": None,
})  # fmt: skip
_QUOTED = re.compile(r"""(?<=.)"[^"]{1,600}"|(?<=\s)'(?:[^']|'(?=\w)){1,600}'(?!\w)""")
_CHARACTER_TAG = re.compile(r"\[\s*(?:character|角色)[ _]?(\d{1,2})\s*\]", re.IGNORECASE)
_NOT_ADVERBS = ("family", "butterfly", "dragonfly", "lily", "belly", "jelly", "italy", "assembly")


@dataclass(frozen=True)
class Token:
    text: str  # case-folded
    start: int
    end: int
    tags: dict[str, Meaning]

    def has(self, *tags: str) -> bool:
        return any(tag in self.tags for tag in tags)

    def value(self, tag: str) -> str:
        return self.tags[tag].arguments[0]

    @property
    def is_cjk(self) -> bool:
        return re.match(f"[{CJK}]", self.text) is not None


def tagged(text: str, start: int, end: int, tag: str, *arguments: str) -> Token:
    return Token(text, start, end, {tag: Meaning(arguments, False, False, text, tag)})


def normalise(text: str) -> str:
    """One spelling for full-width forms, quotes and line ends."""
    text = unicodedata.normalize("NFKC", text.translate(_PLAIN)).translate(_PLAIN)
    return "\n".join(re.sub(r"[\x00-\x08\x0e-\x1f\ud800-\udfff]", "", line) for line in text.splitlines())


def tokenise(text: str) -> list[Token]:
    """Ends with a stop. Speech in quotes is one token, so that what people say directs no camera."""
    whole = {m.start(): tagged('"', *m.span(), "quote") for m in _QUOTED.finditer(text) if _is_speech(m[0])}
    for m in _CHARACTER_TAG.finditer(text):
        whole[m.start()] = tagged(f"character{int(m[1])}", *m.span(), "name", "-")
    tokens: list[Token] = []
    position = 0
    for start in sorted(whole):
        if start >= position:
            tokens += [*_phrases(text, position, start), whole[start]]
            position = whole[start].end
    tokens += [*_phrases(text, position, len(text)), tagged(".", len(text), len(text), "stop")]
    return _without_sound(tokens)


def _is_speech(quoted: str) -> bool:
    return len(WORD.findall(quoted)) > 4 or re.search(r"[.,!?]", quoted) is not None


def _phrases(text: str, start: int, end: int) -> list[Token]:
    phrases, longest = lexicon()
    matches = list(WORD.finditer(text, start, end))
    words = [match[0].casefold() if match[0].strip("-") else "—" for match in matches]
    tokens, i = [], 0
    while i < len(words):
        reach = min(longest.get(words[i], 1), len(words) - i)
        length = next((n for n in range(reach, 1, -1) if tuple(words[i : i + n]) in phrases), 1)
        phrase, span = tuple(words[i : i + length]), (matches[i].start(), matches[i + length - 1].end())
        word = ("" if re.match(f"[{CJK}]", phrase[0]) else " ").join(phrase)
        if phrase in phrases:
            tokens.append(Token(word, *span, phrases[phrase]))
        elif word[0].isdecimal():
            tokens.append(tagged(word, *span, "number", word))
        elif word.endswith("ly") and len(word) > 5 and word not in _NOT_ADVERBS:
            tokens.append(tagged(word, *span, "filler"))
        else:
            tokens.append(Token(word, *span, {}))
        i += length
    return _with_amounts(tokens)


def _with_amounts(tokens: list[Token]) -> list[Token]:
    """A number and its unit become one token."""
    joined: list[Token] = []
    for token in tokens:
        if token.has("unit") and joined and joined[-1].has("number"):
            number, (kind, factor) = joined.pop(), token.tags["unit"].arguments
            amount = repr(float(number.value("number")) * float(factor))
            token = tagged(f"{number.text} {token.text}", number.start, token.end, "amount", kind, amount)
        joined.append(token)
    return joined


def _without_sound(tokens: list[Token]) -> list[Token]:
    kept, heard = [], False
    for token in tokens:
        heard = token.has("sound") or (heard and not token.has("stop") and token.text not in "/|")
        if not heard:
            kept.append(token)
    return kept
