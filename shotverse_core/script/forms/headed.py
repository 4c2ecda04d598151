"""Shots under headings: "Shot 2 (3s):", "[0-4s]", "1.", "镜头一" or bullets."""

import re
from itertools import pairwise

from ...errors import ShotVerseError
from ..draft import Draft, DraftShot
from .timing import CLOCK, LENGTH, RANGE, length_of, lengths_between, moment


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE | re.MULTILINE)


_ORDINAL = (
    r"(?:\d{1,4}[a-d]?(?![a-z\d])|[一二三四五六七八九十]{1,3}|(?:one|two|three|four|five|six|seven|eight|nine|ten)\b)"
)
_LINE = r"^[ #*>•_-]{0,8}"
_LEADING_TIME = r"(?:[\[(]?\d[\d:.,s秒 ~—-]{1,24}[\])]?[ :*|-]{0,4})?"


def _labelled(words: str, chinese: str) -> re.Pattern[str]:
    label = rf"(?:(?:{words}) ?#? ?{_ORDINAL}|第 ?{_ORDINAL} ?个?(?:{chinese}))"
    at_line_start = rf"{_LINE}(?P<before>{_LEADING_TIME})[\[(*]{{0,2}}{label}[\])]?(?= ?[^\w\s]| \d| ?$| (?!\d))"
    return _pattern(rf"{at_line_start}|(?<=[.!?;\"]) ?\[?{label}\]?(?= ?[:(])")


_HEADINGS = {
    "numbered shots": _labelled("shot|cut|clip|panel|镜头|分镜|画面|镜|ショット|カット", "镜头|镜|画面"),
    "numbered scenes": _labelled("scene|beat|part|场景|シーン", "幕|场景|场|段"),
    "timecodes": _pattern(
        rf"(?:{_LINE}|(?<=[.!?;\"]) ?)"
        r"(?=[\[(] ?\d[\d:.,]* ?\w{0,7} ?(?:-|—|~|→|to|到|至){1,2}>? ?\d[\d:.,]* ?(?:s|secs?|seconds|秒)? ?[\])]"
        rf"|{CLOCK} ?(?:-|—|~|→|to)|\d[\d.,]* ?(?:s|秒)? ?(?:-|—|~|→|to|到|至) ?\d[\d.,]* ?(?:s\b|sec|秒))"
    ),
    "start times": _pattern(rf"{_LINE}(?=[\[(]?{CLOCK}[\])]?(?: |:|$)(?![ap]\.?m))"),
    "numbered list": _pattern(rf"{_LINE}\(?\d{{1,3}} ?[.):,](?!\d)"),
    "bullets": _pattern(r"^ ?[-*•] "),
}
_RUN_ON_NUMBERS = _pattern(r"(?:^|(?<=[.!?;:] ))\(?(\d{1,3})[.)] ")
_OPEN, _CLOSE = r"[ :,|*—-]{0,5}[\[(]? ?", r" ?[\])]?"
_TIMES = _pattern(rf"{_OPEN}{RANGE}{_CLOSE}")
_START = _pattern(rf"{_OPEN}(?P<start>{CLOCK})(?: ?[\])]|(?= ?[:|—-])|(?<=^{'.' * 5}) |(?<=^{'.' * 4}) )")
_OWN_LENGTH = [
    _pattern(rf"\A{_OPEN}{LENGTH}(?: ?[\])]|(?= ?[:,.|—-]| ?$))"),
    _pattern(rf"[\[(] ?{LENGTH} ?[\])]"),
    _pattern(rf"(?:duration|length|时长) ?:? ?{LENGTH}\.?"),
    _pattern(rf"(?<=[.,] ){LENGTH}\.?\s*\Z"),
]
_CLOSING_LABEL = _pattern(
    r"^[ #*]*(?:(?:overall|global|general|visual|technical) ?\w*|notes?|style|negative(?: prompt)?"
    r"|风格\w*|整体\w*|备注|注意\w*|要求)[ *]*:"
)
_STYLE_WORDS = _pattern(
    r"cinemat|realistic|\b[48]k\b|\bhdr\b|colou?r grad|film grain|quality|consistent|电影感|画质|写实"
)
_SCENE_LINE = _pattern(r"^[ #*]*(?:scene|场景) ?\d+.*\s*\Z")


def read_headed(text: str) -> Draft | None:
    text = re.sub(r"[^\S\n]+", " ", text.replace("**", ""))
    form, headings = _headings(text)
    if not headings:
        return None
    ends = [*(heading.start() for heading in headings[1:]), len(text)]
    bodies = [text[heading.end() : end] for heading, end in zip(headings, ends, strict=True)]
    timed = [_timing(heading, body) for heading, body in zip(headings, bodies, strict=True)]
    lengths = lengths_between([span for span, _ in timed])
    bodies = [body for _, body in timed]
    bodies[-1], closing = _without_closing_notes(bodies)
    for i, body in enumerate(bodies[:-1]):
        if scene_line := _SCENE_LINE.search(body):  # it introduces the shot below it
            bodies[i], bodies[i + 1] = body[: scene_line.start()], f"{bodies[i + 1]}\n\n{scene_line[0]}"
    shots = tuple(_shot(number, *pair) for number, pair in enumerate(zip(bodies, lengths, strict=True), 1))
    return Draft(form, f"{text[: headings[0].start()]}\n\n{closing}", shots)


def _headings(text: str) -> tuple[str, list[re.Match[str]]]:
    found = {form: list(pattern.finditer(text)) for form, pattern in _HEADINGS.items()}
    run_on = list(_RUN_ON_NUMBERS.finditer(text))
    if len(run_on) > len(found["numbered list"]) and all(int(b[1]) == int(a[1]) + 1 for a, b in pairwise(run_on)):
        found["numbered list"] = run_on
    if len(found["numbered scenes"]) == 1 and any(len(headings) > 1 for headings in found.values()):
        del found["numbered scenes"]  # "Scene 4" titles the whole list
    for form, headings in found.items():
        if len(headings) > (form in ("bullets", "start times")):
            return form, headings
    return "", []


def _timing(heading: re.Match[str], body: str) -> tuple[tuple[float, float | None] | None, str]:
    """The timecode that comes before or after the heading, and the body without it."""
    before = heading.groupdict().get("before") or ""
    for text in (before, body):
        match = _TIMES.match(text)
        if match and (match["unit"] or ":" in match["end"] or match[0].endswith(("]", ")"))):
            return (moment(match["start"]), moment(match["end"])), body[match.end() :] if text is body else body
        if match := _START.match(text):
            return (moment(match["start"]), None), body[match.end() :] if text is body else body
    return None, body


def _shot(number: int, body: str, timecoded: float | None) -> DraftShot:
    seconds, frames = timecoded, None
    if match := next(filter(None, (pattern.search(body) for pattern in _OWN_LENGTH)), None):
        seconds, frames = length_of(match)
        body = body[: match.start()] + body[match.end() :]
        if timecoded and seconds and abs(timecoded - seconds) > 1:
            raise ShotVerseError(
                f"Shot {number} is said to last {seconds:g} s but its timecode gives {timecoded:g} s; keep one of them."
            )
    return DraftShot(body.lstrip(" :.,|*—-\n"), timecoded or seconds, None if timecoded else frames)


def _without_closing_notes(bodies: list[str]) -> tuple[str, str]:
    """Notes under the last shot are about the whole scene, unless the other shots have such lines too."""
    *others, last = bodies
    lines = last.strip().split("\n")
    longest = max((len(body.strip().split("\n")) for body in others), default=len(lines))
    labelled_elsewhere = any(_CLOSING_LABEL.search(body) for body in others)
    for i, line in enumerate(lines[1:], 1):
        labelled = _CLOSING_LABEL.match(line) and not labelled_elsewhere
        if labelled or (i >= longest and len(_STYLE_WORDS.findall(line)) > 1):
            return "\n".join(lines[:i]), "\n".join(lines[i:])
    return last, ""
