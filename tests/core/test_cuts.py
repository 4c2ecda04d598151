import cv2
import numpy as np
import pytest
from footage import DOLLY, LOCKED, PAN, TRUCK, calibrated, errors, filmed, scene, shot

import shotverse_core as sv
from shotverse_core.calibration import read_cuts
from shotverse_core.calibration.clip import Clip
from shotverse_core.calibration.cuts import find_cuts
from shotverse_core.calibration.footage import from_frames
from shotverse_core.calibration.overlays import Overlays
from shotverse_core.calibration.tracks import track


def frames_of(*shots):
    return filmed(scene(*shots))[0].copy()


@pytest.fixture
def cuts_in(tmp_path):
    def cuts_in(frames):
        clip = Clip.write(from_frames(iter(frames.astype(np.uint8)), len(frames), 16), tmp_path, lambda *_: None)
        return find_cuts(clip, track(clip, Overlays(clip), lambda *_: None))

    return cuts_in


def test_a_jump_cut_and_very_short_shots_are_found(cuts_in):
    truck = frames_of(TRUCK)
    assert cuts_in(np.r_[truck[:6], truck[14:]]) == [6]
    assert cuts_in(np.r_[truck[:2], frames_of(DOLLY)[:8], frames_of(PAN)[:3], frames_of(LOCKED)]) == [2, 10, 13]


@pytest.mark.parametrize("gains", [[2], [9], [9, 9, 2], [0.1]], ids=str)
def test_a_flash_is_no_cut(cuts_in, gains):
    frames = frames_of(TRUCK)
    frames[8 : 8 + len(gains)] = np.minimum(frames[8 : 8 + len(gains)] * np.reshape(gains, (-1, 1, 1, 1)), 255)
    assert cuts_in(frames) == []


def test_a_low_rate_and_repeated_or_dropped_frames_are_no_cuts(cuts_in):
    frames = frames_of(PAN)
    assert cuts_in(frames[::4]) == cuts_in(frames[::2].repeat(3, 0)) == cuts_in(np.delete(frames, [7, 8], 0)) == []


@pytest.mark.parametrize("length", [6, 12])
def test_a_dissolve_is_one_cut_near_its_middle(cuts_in, length):
    a, b = frames_of(TRUCK), frames_of(DOLLY)
    share = np.linspace(0, 1, length + 2)[1:-1, None, None, None]
    (cut,) = cuts_in(np.r_[a[:-length], a[-length:] * (1 - share) + b[:length] * share, b[length:]])
    assert abs(cut - (20 - length / 2)) <= 2


def test_a_fade_through_black_is_one_cut(cuts_in):
    fading = np.clip(np.abs(np.arange(40) - 19.5) / 5 - 0.4, 0, 1)[:, None, None, None]
    (cut,) = cuts_in(np.r_[frames_of(TRUCK), frames_of(DOLLY)] * fading)
    assert abs(cut - 20) <= 3


def test_a_whip_pan_is_one_shot_and_keeps_its_turn():
    angles = np.radians(np.cumsum([0.5] * 8 + [2, 5, 11, 14, 14, 11, 5, 2] + [0.5] * 8))
    eye = np.array([0, 1.5, 3])
    keys = [(eye.tolist(), (eye + np.array([np.sin(a), -0.1, -np.cos(a)])).tolist()) for a in angles]
    truth = scene(shot("whip", len(keys), *keys))
    smears = np.maximum(np.gradient(angles) * 400 * 0.5, 1).round().astype(int)
    found = calibrated(np.array([cv2.blur(frame, (n, 1)) for frame, n in zip(filmed(truth)[0], smears, strict=True)]))
    assert found.trajectory.cuts == [] and errors(found.trajectory.c2w, truth.c2w)[1] < 4


def test_cuts_are_read_as_people_type_them():
    assert read_cuts(" ４０，96;\n120 ") == read_cuts("[40, 96, 120]") == [40, 96, 120]
    assert (read_cuts(" "), read_cuts("None")) == (None, [])
    with pytest.raises(sv.ShotVerseError, match="first frame of each new shot"):
        read_cuts("2.5s")
