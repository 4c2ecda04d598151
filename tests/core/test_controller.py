import numpy as np
import pytest
import torch
from host.tiny_models import adapter_header, trained_adapter
from safetensors.torch import save_file

import shotverse_core as sv
from shotverse_core.controller.adapter import HEADER_KEY, load_adapter, save_adapter
from shotverse_core.controller.camera import pose_features
from shotverse_core.controller.captions import camera_words, lens_words
from shotverse_core.controller.layout import latent_edges
from shotverse_core.controller.prompt import compose, text_window
from shotverse_core.controller.rope import Rope
from shotverse_core.script import read_script
from shotverse_core.trajectory.geometry import about_axis

PLAN = sv.plan("1. Wide shot of a man, low angle, orbit left (9f)\n2. Close-up of the man, truck right (8f)")


def test_a_cut_starts_the_latent_frame_that_holds_it():
    assert latent_edges(81, [37]) == (0, 10, 21)
    with pytest.raises(sv.ShotVerseError, match="off the 4n"):
        latent_edges(81, [38])


def test_the_prompt_has_holocines_form_and_the_count_once():
    prompt, spans = compose(
        "A  yard. This scene contains 9 shots.", ["One.", "Two\nwords."], lambda text: len(text.split())
    )
    assert (
        prompt == "[global caption] A yard. This scene contains 2 shots. [per shot caption] One. [shot cut] Two words."
    )
    assert spans == ((0, 10), (10, 15), (15, 17))


def test_a_window_leaks_one_token_and_only_the_last_shot_sees_the_end():
    spans = ((0, 2), (2, 5), (5, 7), (7, 9))
    assert text_window(spans, 1, 12) == [0, 1, 2, 5, 6, 7, 10, 11]
    assert text_window(spans, 2, 12) == [0, 1, 2, 7, 8, 9, 10, 11]


def test_algorithm_1_gives_shot_then_frame_eleven_pairs_each():
    angles = Rope.algorithm_1().angles((0, 2, 5))
    bank = 10_000 ** (-2 * torch.arange(11, dtype=torch.float64) / 22)
    assert torch.allclose(angles[:, :11], torch.outer(torch.tensor([0.0, 0, 1, 1, 1]).double(), bank))
    assert torch.allclose(angles[:, 11:], torch.outer(torch.arange(5).double(), bank))


def test_pose_features_ignore_where_the_world_is_and_how_large():
    turn = about_axis(1, 70)

    def moved(point):
        return tuple(3 * turn @ point + np.array([5, 1, -2]))

    shots = [
        s.replace(keys=[k.replace(position=moved(k.position), aim=moved(k.aim)) for k in s.keys]) for s in PLAN.shots
    ]
    assert torch.allclose(pose_features(PLAN.replace(shots=shots)), pose_features(PLAN), atol=1e-5)


def test_pose_features_keep_the_relation_between_shots_and_the_angle():
    poses, source = pose_features(PLAN).view(5, 3, 4).numpy(), PLAN.c2w[::4]
    assert np.allclose(poses[0, :, :3].T @ poses[-1, :, :3], source[0, :3, :3].T @ source[-1, :3, :3], atol=1e-5)
    distances = np.linalg.norm(source[:, :3, 3] - source[0, :3, 3], axis=1)
    assert np.allclose(np.linalg.norm(poses[:, :, 3], axis=1), distances / distances.max(), atol=0.02)
    assert np.allclose(poses[0, :, 2], [0, source[0, 1, 2], np.sqrt(1 - source[0, 1, 2] ** 2)], atol=1e-5)
    apart = PLAN.replace(shots=[PLAN.shots[0], PLAN.shots[1].replace(world=1)])
    assert pose_features(apart).view(5, 3, 4)[3, :, 3].norm() < 0.5


@pytest.mark.parametrize(
    "words",
    [
        "Close-up, eye level, static",
        "Medium shot, high angle, dolly in",
        "Full shot, low angle, orbit right",
        "Wide shot, eye level, pan left, then pan right",
        "Medium close-up, eye level, truck left and tilt up",
        "Medium shot, high angle, pan right",
        "Extreme close-up, eye level, handheld, pedestal down, then roll clockwise",
    ],
)
def test_a_camera_put_into_words_reads_back_as_it_was_asked(words):
    def gist(text):
        read = read_script(text).shots[0].reading.directions
        return read.size, read.angle, read.shake, [{(move.axis, move.sign) for move in beat} for beat in read.beats]

    assert gist(camera_words(sv.plan(f"A man.\n1. {words}"), 0)) == gist(words)


def test_a_zoom_is_put_into_words():
    assert (
        lens_words(sv.plan("A man, 50mm, zoom in, then zoom out"), 0)
        == "50mm lens, the camera zooms in, then zooms out."
    )


def test_an_adapter_comes_back_whole_and_the_low_noise_one_has_no_camera(tmp_path):
    for expert in ("high", "low"):
        adapter = trained_adapter(expert=expert, rope=Rope.algorithm_1())
        save_adapter(adapter, tmp_path / "a.safetensors")
        loaded = load_adapter(tmp_path / "a.safetensors")
        assert loaded.header == adapter.header
        torch.testing.assert_close(loaded.tensors, adapter.tensors, rtol=0, atol=0)
        assert ("camera_encoder.weight" in loaded.tensors) == (expert == "high")


LORA = "diffusion_model.blocks.0.self_attn.q.lora_B.weight"


@pytest.mark.parametrize(
    ("header", "tensors", "words"),
    [
        (None, {}, "not a ShotVerse adapter"),
        ("{", {}, "damaged"),
        (('"version":1', '"version":2'), {}, "update ShotVerse"),
        (('"single"', '"middle"'), {}, "damaged at expert"),
        (("", ""), {LORA: None}, "lora_B.weight is missing"),
        (("", ""), {LORA: torch.zeros(3, 4)}, "wrong shape"),
        (("", ""), {"blocks.0.attn1.to_q.lora_A.weight": torch.zeros(1)}, "unknown"),
        (("", ""), {LORA: torch.full((128, 4), torch.nan)}, "not numbers"),
    ],
)
def test_a_damaged_adapter_is_refused_by_name(tmp_path, header, tensors, words):
    text = adapter_header().model_dump_json().replace(*header) if isinstance(header, tuple) else header
    kept = {key: value for key, value in (trained_adapter().tensors | tensors).items() if value is not None}
    save_file(kept, tmp_path / "mine.safetensors", text and {HEADER_KEY: text})
    with pytest.raises(sv.ShotVerseError, match=f"mine.safetensors.*{words}"):
        load_adapter(tmp_path / "mine.safetensors")


def test_a_truncated_adapter_is_refused(tmp_path):
    save_adapter(trained_adapter(), tmp_path / "a.safetensors")
    (tmp_path / "a.safetensors").write_bytes((tmp_path / "a.safetensors").read_bytes()[:-9])
    with pytest.raises(sv.ShotVerseError, match="cannot be read"):
        load_adapter(tmp_path / "a.safetensors")
