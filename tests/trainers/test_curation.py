import json
import shutil
from collections import Counter

import cv2
import numpy as np
import pytest
from footage import DOLLY, TRUCK, filmed, scene
from tiny_training import LOOP, controller_recipe

import shotverse_core as sv
from shotverse_core.trajectory.geometry import degrees_between
from shotverse_core.video import read_video, write_video
from training.__main__ import main
from training.controller.task import train_recipe
from training.data import clips
from training.data.dataset import read_triplets, split_of
from training.data.scenes import scenes_of
from training.engine.ranks import alone

OPTIONS = ["--frames", "33", "--size", "128x64", "--test-share", "0"]


def subtitled_between_bars(frames):
    for frame in frames:
        frame = frame.copy()
        for colour, thickness in (((0, 0, 0), 5), ((255, 0, 255), 2)):
            where = frame.shape[1] // 4, frame.shape[0] - 22
            cv2.putText(frame, "WHERE WERE YOU", where, cv2.FONT_HERSHEY_SIMPLEX, 0.8, colour, thickness)
        yield np.pad(frame, ((30, 30), (0, 0), (0, 0)))


@pytest.fixture(scope="module")
def curated(tmp_path_factory):
    root, truth = tmp_path_factory.mktemp("片 源"), scene(TRUCK, DOLLY)
    write_video(root / "footage/film/a.mp4", subtitled_between_bars(filmed(truth)[0]), 16, quality=12)
    (root / "footage/film/a.txt").write_text("A yard.\r\n1. A wall.\r\n2. A gate.\r\n", encoding="utf-8-sig")
    shutil.copy(root / "footage/film/a.mp4", root / "footage/copy.MP4")
    shutil.copy(root / "footage/film/a.txt", root / "footage/copy.txt")
    (root / "footage/broken.mov").write_text("not a video")
    assert main(["curate", str(root / "footage"), str(root / "dataset"), *OPTIONS, "--workers", "2"]) == 0
    return root, truth


def test_footage_becomes_a_clean_captioned_triplet_and_bad_clips_are_reported(curated):
    root, truth = curated
    skipped = json.loads((root / "dataset/dataset.json").read_text())["skipped"]
    assert "not a video" in skipped["broken.mov"] and "a copy of" in skipped["film/a.mp4"]
    (triplet,) = read_triplets(root / "dataset", "train")
    t, frames = triplet.trajectory(), np.stack(list(read_video(triplet.video_path))).astype(int)
    assert frames.shape == (33, 64, 128, 3) and t.frames == 33 and t.cuts[0] % 4 == 1 and t.worlds == [0, 0]
    assert np.abs(np.diff(frames, axis=0)).mean((1, 2, 3)).argmax() + 1 == t.cuts[0]
    assert frames[:, [0, -1]].mean((0, 2, 3)).min() > 40, "no bars"
    assert not np.any(np.minimum(frames[..., 0], frames[..., 2]) - frames[..., 1] > 120), "no subtitle"
    assert t.caption == "A yard." and t.shots[0].caption.startswith("A wall.") and "dollies in" in t.shots[1].caption
    assert abs(degrees_between(t.c2w[0], t.c2w[-1]) - degrees_between(truth.c2w[2], truth.c2w[-3])) < 3


def test_curating_again_redoes_nothing_and_the_result_trains(curated, workshop, monkeypatch):
    root, _ = curated
    video = read_triplets(root / "dataset", "train")[0].video_path
    written = video.stat().st_mtime_ns
    (root / "footage/broken.mov").unlink()
    monkeypatch.setattr(clips, "calibrate_footage", None)
    assert main(["curate", str(root / "footage"), str(root / "dataset"), *OPTIONS, "--workers", "1"]) == 0
    assert video.stat().st_mtime_ns == written
    recipe = controller_recipe(workshop, "curated", loop=LOOP.replace(steps=1)).replace(dataset=root / "dataset")
    assert train_recipe(recipe, alone())[0].exists()


def test_clips_that_cannot_fill_a_scene_say_so(curated, tmp_path, capsys):
    shutil.copytree(curated[0] / "dataset/clips", tmp_path / "clips")
    (curated[0] / "footage/broken.mov").unlink(missing_ok=True)
    assert main(["curate", str(curated[0] / "footage"), str(tmp_path), "--workers", "1"]) == 2
    said = capsys.readouterr()
    assert "fill 249 frames" in said.out and "lower --frames" in said.err


def test_scenes_keep_the_ratio_the_grid_and_their_worlds():
    chance, usual = np.random.default_rng(0), sv.plan("A man.").shots[0].replace(subject=None)
    shots = [
        usual.replace(id=str(i), frames=int(chance.integers(150, 260)), world=i // 50, confidence=float(i % 17 > 0))
        for i in range(140)
    ]
    cameras, counts = sv.Trajectory(fps=24, shots=shots), Counter()
    scenes = scenes_of(cameras, 249, counts)
    used = [excerpt.shot for own in scenes for excerpt in own]
    assert len(used) == len(set(used)) > 100 and all(shot % 17 for shot in used)
    assert np.allclose([counts[size] / len(scenes) for size in (2, 3, 4)], [0.6, 0.3, 0.1], atol=0.04)
    for own in scenes:
        ends = np.cumsum([len(excerpt.frames) for excerpt in own])
        assert ends[-1] == 249 and all(ends % 4 == 1) and len({excerpt.shot // 50 for excerpt in own}) == 1
        assert all({*np.searchsorted(cameras.cuts, e.frames, "right")} == {e.shot} for e in own)


def test_a_tenth_of_the_sources_is_kept_for_testing():
    assert 70 < sum(split_of(f"film {number}", 0.1) == "test" for number in range(1000)) < 130
