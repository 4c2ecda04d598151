"""JSON: a list of shots, or an object that holds one."""

import re
from dataclasses import replace
from itertools import pairwise
from typing import Any

from pydantic_core import from_json

from ...errors import ShotVerseError
from ..draft import Draft, DraftShot
from ..tokens import normalise
from .timing import seconds_in, timecode_range

_SHOT_LISTS = ("shots", "shot_captions", "shot_list", "scenes", "storyboard", "timeline", "sequence", "分镜", "镜头")
_PLAIN = ("caption", "global_caption", "global", "scene", "prompt", "description", "text", "action", "content")
_NUMBERING = ("id", "shot", "index", "number", "shot_number", "shot_id", "scene_number")
_SECONDS = ("duration", "seconds", "duration_seconds", "duration_sec", "length", "时长")
_RANGES = ("time", "timecode", "timestamp")


def read_json(text: str) -> Draft | None:
    """Takes the text as typed: straightening a curly quote inside a string would end that string."""
    text = re.sub(r"\A\s*```(?:json)?|```\s*\Z", "", text.lstrip("\ufeff"), flags=re.IGNORECASE)
    if not re.match(r'\s*(\{\s*["“\'}]|\[\s*["“{\]])', text):
        return None
    try:
        data = from_json(text, allow_inf_nan=False)
    except ValueError as error:
        raise ShotVerseError(f"The script starts like JSON but is not valid ({error}); correct it there.") from None
    fields = {"shots": data} if isinstance(data, list) else _lowered(data)
    if "format" in fields and "version" in fields:
        raise ShotVerseError("This is a saved trajectory, not a script; preview or load it instead.")
    key = next((key for key in _SHOT_LISTS if isinstance(fields.get(key), list)), None)
    if key is None:
        return Draft("JSON", "", (_shot(fields, 1),))
    shots = [_shot(item, number) for number, item in enumerate(fields.pop(key), 1)]
    if "shot_cut_frames" in fields:
        shots = _cut_at(shots, fields.pop("shot_cut_frames"), fields.pop("num_frames", None))
    return Draft("JSON", _prose(fields), tuple(shots))


def _lowered(fields: dict[str, Any]) -> dict[str, Any]:
    return {re.sub(r"[\s-]+", "_", key.strip().lower()): value for key, value in fields.items()}


def _shot(item: Any, number: int) -> DraftShot:
    if not isinstance(item, dict):
        return DraftShot(_prose(item))
    fields = {k: v for k, v in _lowered(item).items() if not (k in _NUMBERING and str(v).isdecimal())}
    seconds, frames = None, fields.pop("frames", None)
    if "start" in fields and "end" in fields:
        fields["time"] = f"{fields.pop('start')}-{fields.pop('end')}"
    for key in fields.keys() & {*_SECONDS, *_RANGES}:
        value = normalise(str(fields[key]))
        span = timecode_range(value)
        length = span[1] - span[0] if span else seconds_in(value) if key in _SECONDS else None
        if length is None and key in _SECONDS:
            raise ShotVerseError(f"Shot {number} has the {key} {value!r:.30}; give it in seconds.")
        if length is not None:
            seconds = length
            del fields[key]
    if frames is not None and type(frames) is not int:
        raise ShotVerseError(f"Shot {number} has {frames!r:.30} frames; give a whole number.")
    return DraftShot(_prose(fields), seconds, frames)


def _cut_at(shots: list[DraftShot], cuts: Any, total: Any) -> list[DraftShot]:
    edges = [0, *cuts, *([] if total is None else [total])] if isinstance(cuts, list) else []
    if not edges or len(cuts) != len(shots) - 1 or any(type(edge) is not int for edge in edges):
        raise ShotVerseError(f"shot_cut_frames does not fit {len(shots)} shots; give a frame for each cut.")
    timed = [replace(shot, frames=end - start) for shot, (start, end) in zip(shots, pairwise(edges), strict=False)]
    return timed + shots[len(timed) :]


def _prose(value: Any, label: str = "") -> str:
    """Every field becomes a sentence, so that none is dropped."""
    if isinstance(value, dict):
        parts = (_prose(item, "" if key in _PLAIN else f"{label} {key}") for key, item in _lowered(value).items())
        return "\n\n".join(filter(None, parts))
    if isinstance(value, list):
        return "\n\n".join(_prose(item, label) for item in value)
    if value is None or value == "":
        return ""
    label = label.replace("_", " ").strip()
    return normalise(f"{label}: {value}" if label else str(value))
