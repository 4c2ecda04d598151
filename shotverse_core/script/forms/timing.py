"""Durations and timecodes as people type them."""

import re
from itertools import pairwise

from ...errors import ShotVerseError

NUMBER = r"\d{1,12}(?:[.,]\d{1,6})?"
SECONDS = r"(?:seconds?|secs?|s(?![a-z])|秒钟?)"
CLOCK = r"\d{1,3}(?::\d{2}){1,2}(?:\.\d{1,3})?"
_MOMENT = rf"(?:{CLOCK}|{NUMBER})"
RANGE = rf"(?P<start>{_MOMENT}) ?{SECONDS}? ?(?:-+>?|—+|~|→|to|到|至) ?(?P<end>{_MOMENT}) ?(?P<unit>{SECONDS})?"
LENGTH = (
    rf"(?P<length>{NUMBER})[ -]?"
    rf"(?:(?P<frames>frames?|f(?![a-z])|帧)|(?P<minutes>minutes?|mins?|分钟)|(?P<hours>hours?|小时)|{SECONDS})"
)

_TOTALS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"(?:duration|length|runtime|total|时长)\W{{0,4}}{LENGTH}",
        rf"\bduration: (?P<length>{NUMBER})(?![\d.,]*[ -]?\w)",
        rf"(?<![\d.]){LENGTH}[^.,\d]{{0,30}}(?:video|clip|film|scene|story|commercial|ad\b|sequence|shot|视频|短片|广告|表演)",
    )
]
_INCLUSIVE_GAP = 1.0  # people write 0-3s and then 4-6s, and mean no gap


def moment(text: str) -> float:
    return sum(float(part.replace(",", ".")) * 60**place for place, part in enumerate(reversed(text.split(":"))))


def timecode_range(text: str) -> tuple[float, float] | None:
    match = re.fullmatch(RANGE, text.strip("[]() "), re.IGNORECASE)
    return (moment(match["start"]), moment(match["end"])) if match else None


def length_of(match: re.Match[str]) -> tuple[float | None, int | None]:
    """Seconds or frames, from a match of LENGTH."""
    groups, length = match.groupdict(), moment(match["length"])
    if groups.get("frames"):
        return None, round(length)
    return length * (3600 if groups.get("hours") else 60 if groups.get("minutes") else 1), None


def seconds_in(text: str) -> float | None:
    if re.fullmatch(_MOMENT, text):
        return moment(text)
    match = re.fullmatch(LENGTH, text.strip(), re.IGNORECASE)
    return length_of(match)[0] if match else None


def stated_total(text: str) -> float | None:
    """Seconds, from "Duration: 15s" or "a 15-second story"."""
    return next((length_of(match)[0] for pattern in _TOTALS if (match := pattern.search(text))), None)


def lengths_between(spans: list[tuple[float, float | None] | None]) -> list[float | None]:
    """Each shot's seconds from its timecode. A span with no end lasts until the next one starts."""
    lengths: list[float | None] = []
    for number, (span, following) in enumerate(pairwise([*spans, None]), 1):
        if span is None:
            lengths.append(None)
            continue
        start, end = span
        if end is not None and end <= start:
            raise ShotVerseError(f"Shot {number} starts at {start:g} s and ends at {end:g} s; make it end later.")
        if following is not None:
            edge = start if end is None else end
            if following[0] < edge or following[0] == start:
                raise ShotVerseError(
                    f"Shot {number + 1} starts at {following[0]:g} s, before shot {number} is over; "
                    "start each shot where the one before it ends."
                )
            if end is not None and following[0] > end + _INCLUSIVE_GAP:
                raise ShotVerseError(
                    f"Nothing covers {end:g} s to {following[0]:g} s, between shots {number} and {number + 1}; "
                    "close the gap or add a shot."
                )
            end = following[0]
        lengths.append(None if end is None else end - start)
    return lengths
