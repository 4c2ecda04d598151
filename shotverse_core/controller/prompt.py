"""HoloCine's prompt, and the part of it that each shot attends to."""

import html
import re
from collections.abc import Callable, Sequence
from itertools import pairwise

from ..errors import ShotVerseError

TEXT_TOKENS = 512
Spans = tuple[tuple[int, int], ...]  # half-open, in tokens: the global caption's, then each shot's


def compose(scene: str, captions: Sequence[str], count_tokens: Callable[[str], int]) -> tuple[str, Spans]:
    """`count_tokens` leaves out the end-of-sequence token. Text is cleaned before it is counted."""
    scene = re.sub(r"this scene contains \d+ shots?\.?", "", scene, flags=re.IGNORECASE)
    prompt = _clean(f"[global caption] {scene} This scene contains {len(captions)} shots.")
    # The token that opens "[per shot caption]" starts at the space before it, and so counts as the global caption's.
    ends = [count_tokens(prompt) + 1]
    for number, caption in enumerate(captions, 1):
        opening, closing = "[per shot caption]" * (number == 1), "[shot cut]" * (number < len(captions))
        prompt = _clean(f"{prompt} {opening} {caption} {closing}")
        ends.append(count_tokens(prompt))
        if ends[-1] >= TEXT_TOKENS:
            shots = f"shot {number} does" if number == len(captions) else f"shots {number} to {len(captions)} do"
            raise ShotVerseError(
                f"One pass reads {TEXT_TOKENS} tokens of text and {shots} not fit; "
                "shorten the captions or render fewer shots at a time."
            )
    return prompt, tuple(pairwise([0, *ends]))


def text_window(spans: Spans, shot: int, length: int = TEXT_TOKENS) -> list[int]:
    """The global caption, the shot's own, and all padding.

    Each span also admits the token after it. HoloCine's weights were trained so, and the leak is kept.
    """
    (global_start, global_end), (start, end) = spans[0], spans[shot + 1]
    tokens = {*range(global_start, global_end + 1), *range(start, end + 1), *range(spans[-1][1] + 1, length)}
    return sorted(token for token in tokens if token < length)


def _clean(text: str) -> str:
    return " ".join(html.unescape(text).split())
