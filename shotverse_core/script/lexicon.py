"""The vocabulary files as one table from phrases to meanings. grammar.txt describes their format."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import product

CJK = "\u3040-\u30ff\u3400-\u9fff"
WORD = re.compile(rf"\d+(?:\.\d+)?|[{CJK}]|'s\b|[^\W\d_{CJK}]+|->|(?<=\s)-+(?=\s)|[.,;:!?/()|—°×+&→]")

_PUNCTUATION = {"COMMA": ",", "OPEN": "(", "CLOSE": ")"}  # these three have other uses in the files
_NOUN_TAGS = ("person", "thing", "noun")
_IRREGULAR_PLURALS = {"child": "children", "wolf": "wolves", "thief": "thieves", "leaf": "leaves", "mouse": "mice"}


@dataclass(frozen=True)
class Meaning:
    arguments: tuple[str, ...]
    weak: bool  # an everyday word too
    inflected: bool  # a plural, or a verb with -s, -ed or -ing
    lemma: str
    line: str  # synonyms share a line


Phrase = tuple[str, ...]


@cache
def lexicon() -> tuple[dict[Phrase, dict[str, Meaning]], dict[str, int]]:
    """Each phrase's meanings by tag, and for each first word the length of its longest phrase."""
    phrases: dict[Phrase, dict[str, Meaning]] = {}
    longest: dict[str, int] = {}
    for file in sorted((files(__package__) / "vocabulary").iterdir(), key=lambda file: file.name):
        for line in file.read_text(encoding="utf-8").splitlines():
            if not line or line.startswith("#"):
                continue
            head, _, body = line.partition(": ")
            tag, *arguments = head.split()
            for pattern in body.split(", "):
                for text, inflected, lemma in _forms(pattern, is_noun=tag in _NOUN_TAGS):
                    phrase = tuple(WORD.findall(_PUNCTUATION.get(text, text)))
                    meaning = Meaning(tuple(arguments), tag.endswith("?"), inflected, lemma, line)
                    phrases.setdefault(phrase, {}).setdefault(tag.rstrip("?"), meaning)
                    longest[phrase[0]] = max(longest.get(phrase[0], 0), len(phrase))
    return phrases, longest


def _forms(pattern: str, is_noun: bool) -> Iterator[tuple[str, bool, str]]:
    parts = re.split(r"\((.*?)\)", pattern)
    for choice in product(*(part.split("|") if i % 2 else [part] for i, part in enumerate(parts))):
        text = " ".join("".join(choice).split())
        lemma = text.replace("~", "")
        yield lemma, False, lemma
        if verb := re.search(r"(\w+)~", text):
            for form in _verb_forms(verb[1]):
                yield text.replace(verb[0], form), True, lemma
        elif is_noun and text.isascii():
            yield _plural(text), True, lemma


def _plural(noun: str) -> str:
    if noun.endswith("man") and noun != "human":
        return noun[:-3] + "men"
    return _IRREGULAR_PLURALS.get(noun) or _with_s(noun)


def _with_s(word: str) -> str:
    if re.search(r"[^aeiou]y$", word):
        return word[:-1] + "ies"
    return word + ("es" if re.search(r"(s|x|sh|ch|go)$", word) else "s")


def _verb_forms(verb: str) -> list[str]:
    """Spellings that do not exist are harmless, so both the doubled and the plain consonant are given."""
    stems = [verb.removesuffix("e")]
    if re.search(r"[^aeiou][aeiou][bdgmnpt]$", verb):
        stems = [verb + verb[-1], *(stems if len(verb) > 4 else [])]
    past = [re.sub(r"(?<=[^aeiou])y$", "i", stem) + "ed" for stem in stems]
    return [_with_s(verb), *past, *(stem + "ing" for stem in stems)]
