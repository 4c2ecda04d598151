import json
import os

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scripts import FORMS

import shotverse_core as sv
from shotverse_core import files
from shotverse_core.formats.native import dumps, loads
from shotverse_core.store import Store
from shotverse_core.video import holds_frames, read_video, write_video

PLAN = sv.plan("1. A man walks, tracking shot\n2. 女孩的特写，镜头向左环绕")


@pytest.mark.parametrize("form", FORMS)
def test_a_saved_plan_comes_back_whole(tmp_path, form):
    plan = sv.plan(FORMS[form])
    sv.save(plan, tmp_path / "新 folder" / "plan.json")
    loaded = sv.load(tmp_path / "新 folder" / "plan.json")
    assert np.array_equal(loaded.c2w, plan.c2w)
    assert loaded == plan


def test_version_1_files_still_open(request):
    plan = sv.load(request.path.with_name("version_1.json"))
    assert (plan.frames, plan.cuts, plan.worlds) == (9, [5], [0, 1])
    assert np.allclose(plan.c2w[[0, 4, 8], :3, 3], [(0, 1.5, 4), (2, 1.5, 4), (3, 1, 0)])


def test_a_file_saved_by_windows_loads(tmp_path):
    (tmp_path / "plan.json").write_text(json.dumps(json.loads(dumps(PLAN)), indent=2), "utf-8-sig", newline="\r\n")
    assert sv.load(tmp_path / "plan.json") == PLAN


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda text: text[:200], "damaged or is not JSON"),
        (lambda text: "[" * 100_000, "damaged or is not JSON"),
        (lambda text: "[1]", "not a ShotVerse trajectory"),
        (lambda text: text.replace('"version": 1', '"version": 2'), "update ShotVerse"),
        (lambda text: text.replace('"fps": 16.0', '"fps": NaN'), "at fps"),
        (lambda text: text.replace('"frames": 49', '"frames": 1000000000'), "at shots/0/frames"),
        (lambda text: text.replace('"subject": "man"', '"subject": "cat"'), "not on the stage"),
        (lambda text: text.replace('"take"', '"tkae"'), "tkae"),
    ],
)
def test_a_damaged_file_gets_one_sentence(damage, words):
    with pytest.raises(sv.ShotVerseError, match=words) as error:
        loads(damage(dumps(PLAN)))
    assert "\n" not in str(error.value) and "; " in str(error.value)


@given(st.data())
def test_any_changed_value_gives_finite_poses_or_a_clear_error(data):
    fields = json.loads(dumps(PLAN.replace(stage=PLAN.stage.replace(props=PLAN.stage.props[:1]))))
    holder, key = fields, "shots"
    while isinstance(holder[key], dict | list) and holder[key] and data.draw(st.integers(0, 9)):
        holder = holder[key]
        key = data.draw(st.sampled_from(list(holder) if isinstance(holder, dict) else range(len(holder))))
    holder[key] = data.draw(st.none() | st.floats() | st.integers(-5, 500) | st.text(max_size=3) | st.just([]))
    try:
        plan = loads(json.dumps(fields))
    except sv.ShotVerseError as error:
        assert "damaged" in str(error)
    else:
        assert np.isfinite(plan.c2w).all()


def test_a_failed_write_leaves_the_old_file(tmp_path, monkeypatch):
    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    (tmp_path / "plan.json").write_text("old")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(sv.ShotVerseError, match="No space left"):
        sv.save(PLAN, tmp_path / "plan.json")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_an_oversized_or_utf16_file_is_refused(tmp_path, monkeypatch):
    (tmp_path / "a.json").write_text(dumps(PLAN), "utf-16")
    with pytest.raises(sv.ShotVerseError, match="save it again as UTF-8"):
        sv.load(tmp_path / "a.json")
    monkeypatch.setattr(files, "MAX_FILE_BYTES", 10)
    with pytest.raises(sv.ShotVerseError, match="is over"):
        sv.load(tmp_path / "a.json")


def test_lossless_video_keeps_every_pixel_and_damage_shows(tmp_path):
    frames = np.random.default_rng(0).integers(0, 256, (5, 32, 48, 3), dtype=np.uint8)
    write_video(tmp_path / "a.mp4", frames, 16, lossless=True)
    assert np.array_equal(list(read_video(tmp_path / "a.mp4")), frames)
    assert holds_frames(tmp_path / "a.mp4", 5) and not holds_frames(tmp_path / "b.mp4", 5)
    (tmp_path / "a.mp4").write_bytes((tmp_path / "a.mp4").read_bytes()[:-500])
    assert not holds_frames(tmp_path / "a.mp4", 5)


def test_ordinary_video_keeps_its_colours_at_an_odd_size(tmp_path):
    write_video(tmp_path / "a.mp4", np.full((3, 33, 47, 3), (200, 60, 30), np.uint8), 23.976)
    assert np.abs(next(read_video(tmp_path / "a.mp4")).astype(int) - (200, 60, 30)).max() <= 4


def test_the_store_evicts_the_least_recently_used_but_nothing_in_use(tmp_path):
    for age, name in enumerate(["abandoned.partial", "oldest", "old", "newer", "newest"]):
        (tmp_path / name).write_bytes(b"x" * 10)
        os.utime(tmp_path / name, (age, age))
    (tmp_path / "writing.partial").touch()
    store = Store(tmp_path, 20)
    store.path("oldest")
    store.trim()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["newest", "oldest", "writing.partial"]
