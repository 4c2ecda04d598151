"""OpenTimelineIO and CMX 3600 EDL: the cuts alone."""

import json
import re
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from itertools import pairwise
from typing import Any

from ..errors import ShotVerseError
from ..optional import require
from ..trajectory import Trajectory, conform
from .options import Options

_EVENT = re.compile(r"^[ \t]*\d{1,6}[ \t].{0,80}\d\d[:;]\d\d[:;]\d\d[:;.]\d\d", re.MULTILINE)
# The library counts an event's words, and would take a reel name with a space in it for a transition.
_REEL = re.compile(r"^([ \t]*\d{1,6}[ \t]+)(\S.{0,60}?)(?=[ \t]+[ABV\d/]{1,4}[ \t]+[CDWK]\d*[ \t])", re.MULTILINE)
_TIMECODE_FRAMES = re.compile(r"\d\d[:;]\d\d[:;]\d\d[:;](\d\d)")
_USUAL_FPS = 24


@dataclass(frozen=True)
class CutList:
    format: str
    fps: float
    names: list[str]
    lengths: list[int]
    notes: list[str]


def is_edl(text: str) -> bool:
    return bool(_EVENT.search(text))


def read_otio(fields: dict[str, Any], options: Options) -> CutList:
    otio = _library()
    try:
        return _cut_list(
            "OpenTimelineIO", otio.core.deserialize_json_from_string(json.dumps(_timing(fields))), options.fps, []
        )
    except otio.exceptions.OTIOError as error:
        raise ValueError(str(error)) from None


def read_edl(text: str, options: Options) -> CutList:
    otio, drops = _library(), bool(re.search(r"FCM:\s*DROP|\d;\d\d\s", text))
    fps = timecode_rate(options.fps or (29.97 if drops else _USUAL_FPS))
    text = _REEL.sub(lambda match: match[1] + "_".join(match[2].split()), text)
    if drops:
        text = re.sub(r"(\d\d:\d\d:\d\d):(\d\d)", r"\1;\2", text)
    try:
        timeline = otio.adapters.read_from_string("\n".join(text.expandtabs(1).splitlines()), "cmx_3600", rate=fps)
    except (otio.exceptions.OTIOError, ValueError) as error:
        highest = max(map(int, _TIMECODE_FRAMES.findall(text)), default=0)
        cause = f"they count up to frame {highest}" if highest >= fps else f"{error!s:.100}"
        raise ShotVerseError(
            f"The EDL's timecodes do not fit {fps:g} frames a second ({cause}); set fps to the edit's rate."
        ) from None
    notes = [] if options.fps else [f"An EDL has no frame rate; it was taken to be {fps:.5g}."]
    return _cut_list("an EDL", timeline, options.fps or fps, notes)


def dumps_otio(trajectory: Trajectory) -> str:
    return _library().core.serialize_json_to_string(_timeline(trajectory))


def dumps_edl(trajectory: Trajectory) -> str:
    timeline = _timeline(conform(trajectory, fps=timecode_rate(trajectory.fps)))
    return _library().adapters.write_to_string(timeline, "cmx_3600")


def timecode_rate(fps: float) -> float:
    """Timecode has only the broadcast rates. Any other, such as Wan's 16, goes by time onto 24."""
    nearest = _library().opentime.RationalTime.nearest_smpte_timecode_rate(fps)
    return nearest if abs(nearest - fps) < 0.01 else _USUAL_FPS


def _timing(value: Any) -> Any:
    """Without markers and effects, which move no cut, and which a newer program may write in a form unknown here."""
    if isinstance(value, dict):
        return {key: [] if key in ("markers", "effects") else _timing(own) for key, own in value.items()}
    return [_timing(own) for own in value] if isinstance(value, list) else value


def _timeline(trajectory: Trajectory) -> Any:
    """Each clip is its own span of the rendered video."""
    otio = _library()
    track, fps = otio.schema.Track(name="Shots"), trajectory.fps
    for number, (first, shot) in enumerate(zip([0, *trajectory.cuts], trajectory.shots, strict=True), 1):
        span = otio.opentime.TimeRange(*(otio.opentime.RationalTime(value, fps) for value in (first, shot.frames)))
        track.append(otio.schema.Clip(f"Shot{number:02}", source_range=span, metadata={"caption": shot.caption}))
    return otio.schema.Timeline("ShotVerse", [track])


def _cut_list(format_: str, timeline: Any, fps: float | None, notes: list[str]) -> CutList:
    otio = _library()
    tracks = [track for track in timeline.video_tracks() if len(track)]
    if not tracks:
        raise ValueError("it has no video track with clips")
    if len(tracks) > 1:
        notes.append(f"Its {len(tracks)} video tracks were flattened, the upper over the lower.")
    items = list(otio.algorithms.flatten_stack(tracks) if len(tracks) > 1 else tracks[0])
    shown = [item for item in items if not isinstance(item, otio.schema.Transition) and item.duration().value > 0]
    notes += ["Each transition became a cut."] * any(isinstance(item, otio.schema.Transition) for item in items)
    fps, ends = fps or shown[0].duration().rate, [0.0]
    for item in shown:
        ends.append(ends[-1] + item.duration().to_seconds() * fps)
    names = [str(item.metadata.get("caption") or item.name or "A gap") for item in shown]
    return CutList(format_, fps, names, [max(round(b) - round(a), 1) for a, b in pairwise(ends)], notes)


@cache
def _library() -> Any:
    require("A cut list", "pip install otio-cmx3600-adapter", "opentimelineio", "otio_cmx3600_adapter")
    return import_module("opentimelineio")
