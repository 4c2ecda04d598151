import subprocess
import sys
from fractions import Fraction

import av
import numpy as np
import psutil
import pytest
from footage import PAN, calibrated, errors, filmed, scene

import shotverse_core as sv
from shotverse_core.calibration.footage import from_file
from shotverse_core.limits import MAX_FOOTAGE_FRAMES
from shotverse_core.video import write_video

TRUTH = scene(PAN, size=(431, 243))


def phone_video(path, frames, times):
    """Stored on its side with a display matrix, at 10 bits, each frame with its own time."""
    with av.open(str(path), "w") as container:
        stream = container.add_stream("libx264", rate=30, options={"crf": "12"})
        codec = stream.codec_context
        codec.pix_fmt, codec.time_base = "yuv444p10le", Fraction(1, 600)
        codec.width, codec.height = frames.shape[1:3]
        stream.set_display_rotation(-90)
        for pixels, time in zip(frames, times, strict=True):
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(np.rot90(pixels)), format="rgb24")
            frame.pts, frame.time_base = round(time * 600), codec.time_base
            container.mux(stream.encode(frame))
        container.mux(stream.encode())


def test_phone_video_with_rotation_a_variable_rate_an_odd_size_and_10_bits(tmp_path):
    times = np.cumsum([0] + [1 / 30] * 10 + [1 / 15] * 9)
    phone_video(tmp_path / "手机 clip.mov", filmed(TRUTH)[0], times)
    t = sv.calibrate(tmp_path / "手机 clip.mov")
    assert (t.size, t.frames) == (TRUTH.size, 20) and t.frames / t.fps == pytest.approx(times[-1] * 20 / 19, rel=0.02)
    assert errors(t.c2w, TRUTH.c2w)[1] < 0.2 and np.allclose(t.K, TRUTH.K, rtol=0.03)
    sv.save(t, tmp_path / "t.json")
    assert sv.load(tmp_path / "t.json") == t


def test_a_trimmed_part_is_read(tmp_path):
    write_video(tmp_path / "a.mp4", filmed(TRUTH)[0], 10)
    assert len(list(from_file(tmp_path / "a.mp4", 0.5, 1).frames)) == 10


def test_bad_clips_get_a_message_that_names_the_cause(tmp_path):
    frames = filmed(TRUTH)[0]
    clips = {
        "black or blank": frames * 0,
        "one frame": frames[:1],
        "under 96 pixels": frames[:, :64],
        "cut short": frames,
    }
    for cause, pixels in clips.items():
        write_video(tmp_path / "a.mp4", pixels, 16)
        if cause == "cut short":
            whole = (tmp_path / "a.mp4").read_bytes()
            (tmp_path / "a.mp4").write_bytes(whole[: len(whole) * 3 // 4])
        with pytest.raises(sv.ShotVerseError, match=f"a.mp4 .*{cause}"):
            sv.calibrate(tmp_path / "a.mp4")
    write_video(tmp_path / "a.mp4", frames, 16)
    (tmp_path / "list.mp4").write_text("ffconcat version 1.0\nfile a.mp4\n")
    for name in ("list.mp4", "missing.mp4"):
        with pytest.raises(sv.ShotVerseError, match="not a video"):
            sv.calibrate(tmp_path / name)
    with pytest.raises(sv.ShotVerseError, match="over 10,000 frames"):
        calibrated(np.broadcast_to(frames[0], (MAX_FOOTAGE_FRAMES + 1, *frames[0].shape)))


def test_progress_rises_and_a_cancel_ends_the_child_and_leaves_no_files(tmp_path):
    shares, children = [], []

    def progress(stage, share):
        shares.append(share)
        if stage == "Solving shots":
            children.extend(
                child for child in psutil.Process().children() if str(tmp_path) in " ".join(child.cmdline())
            )
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        calibrated(filmed(TRUTH)[0], progress=progress, scratch=tmp_path)
    assert shares == sorted(shares) and len(set(shares)) > 20
    assert len(children) == 1 and not children[0].is_running() and not list(tmp_path.iterdir())


def test_importing_the_package_loads_nothing_heavy():
    code = "import sys, shotverse_core.cli; print({'torch', 'pycolmap', 'scipy', 'transformers'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
