from functools import cache

import numpy as np
import pytest
from footage import DOLLY, PAN, TRUCK, scene

import shotverse_core as sv
from shotverse_core.calibration.footage import from_frames
from shotverse_core.cli import main
from shotverse_core.evaluation import check_render
from shotverse_core.planner import plan_script
from shotverse_core.previz import presence, render

SCRIPT = """A street. Anna waits.
Shot 1 (25f): Full shot of Anna, the camera {0}.
Shot 2 (24f): Wide shot of Anna, the camera {1}.
Shot 3 (24f): Medium shot of Anna, the camera {2}."""
MOVES = ("orbits left 40°", "pans right 25°", "zooms in")


def planned(moves=MOVES):
    return sv.plan(SCRIPT.format(*moves), size=(480, 272))


@cache
def animatic(moves=MOVES):
    return np.array([picture.pixels for picture in render(planned(moves))])


def checked(frames, moves=MOVES, fps=16):
    return check_render(planned(moves), from_frames(iter(frames), len(frames), fps))


def verdicts(check):
    return [shot.verdict for shot in check.shots]


def test_plan_previz_check_by_command(tmp_path, capsys):
    plan, video, plot = (str(tmp_path / name) for name in ("t.json", "v.mp4", "paths.png"))
    sv.save(planned(), plan)
    assert main(["previz", plan, "-o", video]) == main(["check", plan, video, "-o", plot]) == 0, capsys.readouterr()
    said = capsys.readouterr().out
    assert "3 of 3 shots followed" in said and "planned at frame 25, and it fell at 25" in said
    assert (tmp_path / "paths.png").read_bytes().startswith(b"\x89PNG")
    assert main(["calibrate", video, "-o", str(tmp_path / "found.json")]) == 0
    assert sv.load(tmp_path / "found.json").cuts == [25, 49] and "zooms on the spot" in capsys.readouterr().out


def test_a_mirrored_or_a_still_video_did_not_follow():
    mirrored = checked(animatic()[:, :, ::-1])
    assert (
        verdicts(mirrored) == ["not followed", "not followed", "followed"] and "went the other way" in mirrored.report
    )
    still = checked(animatic()[:1].repeat(73, 0))
    assert verdicts(still) == ["not followed"] * 3 and "none was found" in still.report


def test_the_share_of_a_move_that_arrived_is_measured_at_another_frame_rate():
    wanted = ("trucks right 2 m", "pans right 24°", "dollies in 1 m")
    check = checked(animatic(("trucks right 1 m", "pans right 12°", "zooms in")).repeat(2, 0), wanted, fps=32)
    assert verdicts(check) == ["partly followed", "partly followed", "not followed"]
    assert check.shots[0].comparison.arrived["travel"] == pytest.approx(0.5, abs=0.1)
    assert check.shots[1].comparison.arrived["turn"] == pytest.approx(0.5, abs=0.05)
    assert check.shots[2].comparison.unplanned == ["zoom"]


def test_it_says_when_it_cannot_tell():
    frames = animatic()[:49].copy()
    frames[25:] = np.linspace(90, 160, 272, dtype=np.uint8)[:, None, None]
    check = checked(frames)
    assert verdicts(check) == ["followed", "cannot tell", "cannot tell"] and "The video lasts 3.1 s" in check.report


def test_a_script_is_staged_in_front_of_borrowed_cameras():
    cameras = scene(TRUCK, DOLLY, PAN, size=(1920, 1080)).replace(fps=10)
    script = "A yard.\n1. Full shot of Anna.\n2. Anna waves.\n3. Anna nods, crane up."
    t, report = plan_script(script, frames=None, fps=16, size=(832, 480), seed=0, cameras=cameras)
    assert (t.fps, t.size, t.frames, t.shots[1].caption) == (16, (832, 480), 97, "Anna waves.")
    assert "60 frames at 10 fps became 97 at 16" in report and "1920x1080 became 832x480" in report
    before = sv.conform(cameras, fps=16, on_grid=True)
    assert np.allclose(
        t.c2w[0, :3, :3].T @ t.c2w[:, :3, :3], before.c2w[0, :3, :3].T @ before.c2w[:, :3, :3], atol=1e-5
    )
    gaps = [np.linalg.norm(own.c2w[1:, :3, 3] - own.c2w[0, :3, 3], axis=1) for own in (t, before)]
    assert np.ptp(gaps[0] / gaps[1]) < 1e-3 and t.c2w[:, 1, 3].min() > 0
    assert all(presence.presence(t, i)[:, 0].mean() > 0.01 for i in range(3))
    assert next(render(t, "depth")).pixels.std() > 10
    assert len(sv.plan("A dog sits.", cameras=cameras).shots) == 3
    with pytest.raises(sv.ShotVerseError, match="2 shots and the cameras 3"):
        sv.plan("1. A dog.\n2. A cat.", cameras=cameras)
