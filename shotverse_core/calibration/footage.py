"""Footage as a stream of upright frames with square pixels, from a file or from memory."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import IO

import av
import cv2
import numpy as np

from ..errors import ShotVerseError
from ..files import PathLike
from ..limits import MAX_FOOTAGE_FRAMES

WORKING_PIXELS = 832 * 480  # more adds time and little accuracy
# Containers that hold their own pictures. A playlist could name other files, or a server.
_CONTAINERS = "mov,matroska,avi,mpegts,mpeg,mxf,flv,ogg,asf,gif,apng,ivf,yuv4mpegpipe,h264,hevc"


@dataclass
class Footage:
    """`frames` are RGB, at the working size. `fps` is final once they have all been read."""

    name: str
    size: tuple[int, int]
    fps: float
    expected: int
    frames: Iterator[np.ndarray] = field(default_factory=lambda: iter(()))
    most_pixels: int = WORKING_PIXELS

    @property
    def working_size(self) -> tuple[int, int]:
        scale = min((self.most_pixels / (self.size[0] * self.size[1])) ** 0.5, 1)
        return max(round(self.size[0] * scale), 1), max(round(self.size[1] * scale), 1)


def from_frames(frames: Iterator[np.ndarray], count: int, fps: float) -> Footage:
    """Of RGB uint8 frames, at least one."""
    first = next(frames)
    footage = Footage("The footage", (first.shape[1], first.shape[0]), fps, count)
    footage.frames = (cv2.resize(f, footage.working_size, interpolation=cv2.INTER_AREA) for f in chain([first], frames))
    return footage


def from_file(
    source: PathLike | IO[bytes], start: float = 0, seconds: float = 0, most_pixels: int = WORKING_PIXELS
) -> Footage:
    """With `seconds` of 0 it runs to the end."""
    is_path = isinstance(source, str | Path) or hasattr(source, "__fspath__")
    footage = Footage(Path(source).name if is_path else "The footage", (0, 0), 0, 0, most_pixels=most_pixels)  # type: ignore[arg-type]
    frames = _decoded(f"file:{Path(source)}" if is_path else source, footage, start, seconds)  # type: ignore[arg-type]
    first = next(frames, None)
    if first is None:
        raise ShotVerseError(f"{footage.name} holds no frames; choose another clip.")
    footage.frames = chain([first], frames)
    return footage


def _decoded(source: str | IO[bytes], footage: Footage, start: float, seconds: float) -> Iterator[np.ndarray]:
    try:
        with av.open(source, "r", options={"format_whitelist": _CONTAINERS}) as container:
            if not container.streams.video:
                raise ShotVerseError(f"{footage.name} has no picture; choose a video.")
            stream = container.streams.video[0]
            stream.codec_context.thread_type = "AUTO"
            footage.fps = float(stream.average_rate or stream.guessed_rate or 25)
            footage.expected = round(seconds * footage.fps) or max(stream.frames - round(start * footage.fps), 0)
            refuse_long(footage.name, footage.expected)
            times: list[float] = []
            packets = 0
            for packet in container.demux(stream):
                packets += packet.size > 0
                for frame in packet.decode():
                    time = len(times) / footage.fps if frame.time is None else frame.time
                    if seconds and time >= start + seconds:
                        return
                    if time >= start or not start:
                        times.append(time)
                        yield _upright(frame, float(stream.sample_aspect_ratio or 1), footage)
            if packets < 0.98 * stream.frames - 1 and container.format.name != "avi":  # AVI counts dropped frames
                raise ShotVerseError(
                    f"{footage.name} is cut short, at frame {packets} of {stream.frames}; copy or export it again."
                )
            # A variable rate becomes the mean one, which keeps the duration.
            mean = (len(times) - 1) / (times[-1] - times[0]) if len(times) > 1 and times[-1] > times[0] else footage.fps
            footage.fps = mean if abs(mean / footage.fps - 1) > 0.01 else footage.fps
    except (av.FFmpegError, OSError) as error:
        raise ShotVerseError(
            f"{footage.name} is missing, cut short or not a video ({error.strerror}); check it or export it again."
        ) from None


def _upright(frame: av.VideoFrame, pixel_aspect: float, footage: Footage) -> np.ndarray:
    turns = round(frame.rotation / 90) % 4
    order = -1 if turns % 2 else 1
    if footage.size == (0, 0):
        footage.size = (round(frame.width * pixel_aspect), frame.height)[::order]  # type: ignore[assignment]
    width, height = footage.working_size[::order]
    return np.rot90(frame.to_ndarray(width=width, height=height, format="rgb24", interpolation="AREA"), turns)


def refuse_long(name: str, frames: int) -> None:
    if frames > MAX_FOOTAGE_FRAMES:
        raise ShotVerseError(f"{name} is over {MAX_FOOTAGE_FRAMES:,} frames; trim it to the shots that you need.")
