"""Video files, written and read a frame at a time so that length costs no memory."""

from collections.abc import Iterable, Iterator
from fractions import Fraction

import av
import numpy as np

from .files import PathLike, replacing

BT709 = 1


def write_video(
    path: PathLike, frames: Iterable[np.ndarray], fps: float, *, lossless: bool = False, quality: int = 18
) -> None:
    """Write RGB uint8 frames as H.264 in MP4. `quality` is x264's CRF: lower is better."""
    rate = Fraction(fps).limit_denominator(1001)
    with (
        replacing(path) as partial,
        av.open(str(partial), "w", format="mp4", options={"movflags": "+faststart"}) as container,
    ):
        options = {"crf": "0" if lossless else str(quality), "preset": "veryfast"}
        stream = container.add_stream("libx264rgb" if lossless else "libx264", rate=rate, options=options)
        assert isinstance(stream, av.VideoStream)
        codec = stream.codec_context
        codec.pix_fmt = "rgb24" if lossless else "yuv420p"
        if not lossless:
            # Untagged, players guess the matrix from the picture's size and shift the colours.
            codec.colorspace = codec.color_primaries = codec.color_trc = BT709
        for index, pixels in enumerate(frames):
            frame = av.VideoFrame.from_ndarray(pixels if lossless else _even(pixels), format="rgb24")
            if index == 0:
                codec.width, codec.height = frame.width, frame.height
            if not lossless:
                frame = frame.reformat(format="yuv420p", dst_colorspace="ITU709")
            container.mux(stream.encode(frame))
        container.mux(stream.encode())


def read_video(path: PathLike) -> Iterator[np.ndarray]:
    with av.open(str(path)) as container:
        for frame in container.decode(video=0):
            yield frame.to_ndarray(format="rgb24")


def read_frames(path: PathLike) -> np.ndarray:
    """The whole of a short video at once."""
    return np.stack(list(read_video(path)))


def holds_frames(path: PathLike, count: int) -> bool:
    """Whether the file exists and every one of its `count` frames decodes."""
    try:
        with av.open(str(path)) as container:
            return sum(not frame.is_corrupt for frame in container.decode(video=0)) == count
    except (av.FFmpegError, IndexError):
        return False


def _even(pixels: np.ndarray) -> np.ndarray:
    """4:2:0 video cannot have an odd side."""
    height, width, _ = pixels.shape
    if height % 2 or width % 2:
        return np.pad(pixels, ((0, height % 2), (0, width % 2), (0, 0)), mode="edge")
    return pixels
