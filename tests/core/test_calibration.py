import cv2
import numpy as np
import pytest
from footage import DOLLY, LOCKED, MIDDLE, PAN, TRUCK, ZOOM, calibrated, errors, filmed, grain, scene, shot

import shotverse_core as sv
from shotverse_core.calibration import describe
from shotverse_core.previz import render
from shotverse_core.trajectory.geometry import project


def kinds(found):
    return [solve.kind for solve in found.solves]


def lettered(frames, *lines):
    frames = frames.copy()
    for i, frame in enumerate(frames):
        frame[:24] = frame[-24:] = 0
        for text, place in ((lines[i * len(lines) // len(frames)], (60, 235)), ("CHANNEL 9", (330, 55))):
            for colour, width in (((0, 0, 0), 4), ((255, 255, 255), 2)):
                cv2.putText(frame, text, place, cv2.FONT_HERSHEY_SIMPLEX, 0.8, colour, width, cv2.LINE_AA)
    return frames


def test_shots_of_one_room_come_back_in_one_upright_world_with_their_lens():
    truth = scene(TRUCK, DOLLY, PAN, LOCKED)
    found = calibrated(filmed(truth)[0], camera_height=1.5)
    t = found.trajectory
    assert (t.cuts, t.worlds, kinds(found)) == (truth.cuts, [0] * 4, ["travelling", "travelling", "tripod", "locked"])
    share, degrees = errors(t.c2w, truth.c2w)
    assert share < 0.01 and degrees < 0.3 and np.allclose(t.K, truth.K, rtol=0.03)
    assert np.abs(t.c2w[:, 1, :3] - truth.c2w[:, 1, :3]).max() < np.radians(3), "it is level"
    assert np.abs(t.c2w[:, 1, 3] - truth.c2w[:, 1, 3]).max() < 0.25, "and in metres"
    assert np.ptp(t.c2w[40:60, :3, 3], axis=0).max() == 0 and min(shot.confidence for shot in t.shots) > 0.8
    assert found.pictures.shape == (4, 272, 480, 3) and "All in one world" in describe(found)

    pixels, depths = project(t.stage.points(0), t.c2w[0], t.K[0])
    x, y = pixels[(depths > 0) & np.all((pixels > 0) & (pixels < t.size), axis=1)].astype(int).T
    assert np.mean(np.ptp(next(render(t)).pixels[y, x], axis=1) > 40) > 0.7, "previz draws the points"
    with pytest.raises(sv.ShotVerseError, match="no surfaces"):
        render(t, "depth")


def test_a_zoom_is_not_a_dolly_and_a_dolly_zoom_is_both():
    vertigo = shot("vertigo", 24, (0.5, 1.6, 5.5), (0, 1.5, 3), lenses=(42, 27))
    frames = [filmed(scene(ZOOM))[0], filmed(scene(vertigo, seed=1), 1)[0]]
    found = calibrated(np.concatenate(frames))
    t = found.trajectory
    assert kinds(found) == ["zoom", "travelling"] and np.ptp(t.c2w[:20, :3, 3], axis=0).max() == 0
    assert t.K[19, 0, 0] / t.K[0, 0, 0] == pytest.approx(45 / 28, rel=0.02)
    assert t.K[-1, 0, 0] / t.K[20, 0, 0] == pytest.approx(27 / 42, rel=0.15)


def test_a_punch_in_from_the_same_tripod_shares_its_place():
    closer = shot("closer", 10, (PAN.keys[0].position, MIDDLE), lenses=(55, 55))
    truth = scene(PAN, closer)
    t = calibrated(filmed(truth)[0]).trajectory
    assert t.worlds == [0, 0] and np.ptp(t.c2w[:, :3, 3], axis=0).max() < 1e-5
    assert errors(t.c2w, truth.c2w)[1] < 0.2 and np.allclose(t.K, truth.K, rtol=0.03)


@pytest.mark.parametrize("camera", [TRUCK, LOCKED], ids=["travelling", "locked"])
def test_bars_lettering_and_a_shared_poster_link_no_unrelated_shots(camera):
    frames = np.concatenate([filmed(scene(camera, seed=seed), seed)[0] for seed in (0, 2)])
    if camera is LOCKED:
        frames[:, 80:190, 40:190] = (128 + 100 * grain(9)[:330:3, :450:3, None]).astype(np.uint8)
    found = calibrated(lettered(frames, "Nobody told me the way.", "Nobody told me the way.", "Told me nobody."))
    t = found.trajectory
    assert (t.cuts, t.worlds) == ([camera.frames], [0, 1]) and "2 separate worlds" in describe(found)
    share, degrees = errors(t.c2w[: camera.frames], scene(camera).c2w)
    assert share < 0.01 and degrees < 0.3


@pytest.mark.parametrize("camera", [TRUCK, LOCKED, PAN], ids=["travelling", "locked", "tripod"])
def test_someone_who_crosses_the_picture_does_not_move_the_camera(camera):
    frames = filmed(scene(camera))[0].copy()
    for i, frame in enumerate(frames):
        for limb in range(4):
            x = round(120 + 5 * i + 9 * np.sin(0.6 * i + 2 * limb))
            frame[60 + 50 * limb :, x : x + 130][:50] = (
                128 + 110 * grain(5)[limb * 200 :: 2, :260:2, None][:50]
            ).astype(np.uint8)
    found = calibrated(frames)
    share, degrees = errors(found.trajectory.c2w, scene(camera).c2w)
    assert (kinds(found) == ["travelling"]) == (camera is TRUCK) and share < 0.015 and degrees < 0.4


def test_a_mask_keeps_a_subject_that_fills_the_picture_from_passing_for_a_pan():
    frames, moving = filmed(scene(LOCKED))[0].copy(), np.zeros((272, 480), bool)
    moving[:, 70:410] = True
    for i, frame in enumerate(frames):
        frame[moving] = (128 + 110 * grain(5)[:544:2, 8 * i :: 2][:, :340].reshape(-1, 1)).astype(np.uint8)
    assert kinds(calibrated(frames, maskers=[lambda clip, _: clip.add_mask(0, moving)])) == ["locked"]


def test_a_shot_that_cannot_be_solved_is_reported_and_the_others_are_kept():
    noise = np.random.default_rng(0).integers(118, 124, (10, 272, 480, 1), np.uint8).repeat(3, -1)
    found = calibrated(np.concatenate([filmed(scene(TRUCK))[0], noise, filmed(scene(DOLLY))[0]]))
    t = found.trajectory
    assert (t.cuts, t.worlds, t.shots[1].confidence) == ([20, 30], [0, 1, 0], 0)
    assert "Shot 2, frames 20-29, world 2: NOT SOLVED" in describe(found)
    assert errors(np.delete(t.c2w, range(20, 30), 0), scene(TRUCK, DOLLY).c2w)[0] < 0.01


def test_given_cuts_and_a_given_up_are_taken():
    frames = filmed(scene(PAN))[0]
    t = calibrated(frames, cuts=[7], up="first camera", camera_height=3).trajectory
    assert t.cuts == [7] and t.worlds == [0, 0]
    assert np.allclose(t.c2w[0, :3], [[1, 0, 0, 0], [0, -1, 0, 3], [0, 0, -1, 0]], atol=1e-6)
    with pytest.raises(sv.ShotVerseError, match="no cut at frame 20"):
        calibrated(frames, cuts=[20])
