import json

import numpy as np
import pytest
import torch
import transformers
from footage import DOLLY, TRUCK, filmed, scene
from safetensors.torch import save_file
from tiny_training import LOOP, SMALL, byte_tokenizer, controller_recipe

import shotverse_core as sv
from shotverse_core.evaluation.alignment import alignment_score
from shotverse_core.evaluation.clatr import Clatr
from shotverse_core.evaluation.cuts import cut_accuracy
from shotverse_core.evaluation.frechet import frechet_distance
from shotverse_core.evaluation.models import Aesthetics, PictureFeatures, TextAndPictures, VideoFeatures
from shotverse_core.evaluation.tags import motion_tags, tag_f1
from shotverse_core.evaluation.watcher import Watcher, ratings
from shotverse_core.previz import render
from shotverse_core.video import write_video
from training.__main__ import main
from training.controller.task import train_recipe
from training.data.captions import seen_captions
from training.engine.ranks import alone
from training.evaluation.videos import Models, Video, track_b

MOVES = ["pan left", "pan right", "tilt up", "truck left", "truck right", "dolly in", "dolly out", "zoom in"]
RED, BLUE = (np.full((4, 32, 32, 3), colour, np.uint8) for colour in ((220, 30, 30), (30, 30, 220)))


def shot(move, seed=0):
    return sv.plan(f"A man.\n@camera full shot; {move}", seed=seed)


def downloaded(kind, name):
    try:
        return kind(name)
    except sv.ShotVerseError as error:
        pytest.skip(str(error))


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    """A tiny CLIP that has learnt red from blue."""
    folder = tmp_path_factory.mktemp("clip")
    torch.manual_seed(0)
    text = SMALL | {"vocab_size": 258, "eos_token_id": 0, "bos_token_id": 1, "pad_token_id": 0}
    config = transformers.CLIPConfig(text_config=text, vision_config=SMALL | {"image_size": 32}, projection_dim=16)
    tokenizer = byte_tokenizer()
    tokenizer.model_max_length = 16
    pictures = transformers.CLIPImageProcessor(size={"shortest_edge": 32}, crop_size=32)
    model, processor = transformers.CLIPModel(config), transformers.CLIPProcessor(pictures, tokenizer)
    inputs = processor(text=["red", "blue"], images=[RED[0], BLUE[0]], padding="max_length", return_tensors="pt")
    optimizer = torch.optim.Adam(model.parameters(), 1e-3)
    for _ in range(30):
        model(**inputs, return_loss=True).loss.backward()
        optimizer.step()
        optimizer.zero_grad()
    model.save_pretrained(folder)
    processor.save_pretrained(folder)
    return folder


@pytest.fixture(scope="module")
def video_model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("videomae")
    torch.manual_seed(0)
    transformers.VideoMAEModel(transformers.VideoMAEConfig(**SMALL, image_size=32, num_frames=4)).save_pretrained(
        folder
    )
    transformers.VideoMAEImageProcessor(size={"shortest_edge": 32}, crop_size=32).save_pretrained(folder)
    return folder


def test_tag_f1():
    left, right, pan = (shot(move).c2w for move in ("truck left 2 m", "truck right 2 m", "pan left 60°"))
    assert tag_f1([left, pan], [shot("truck left 3 m", 1).c2w, pan]) > 0.9
    assert tag_f1([left, pan], [right, left]) < 0.1
    there_and_back = motion_tags(np.concatenate([left, left[::-1]]))
    assert 2 <= len(set(there_and_back.tolist())) <= 3 and there_and_back[40] != there_and_back[120]


def test_the_clatr_style_score():
    pairs = [
        (t.c2w, t.K, f"A man. The camera does a {move}.")
        for seed in range(4)
        for move in MOVES
        for t in [shot(move, seed)]
    ]
    clatr, unseen = Clatr(pairs[:-8], steps=80), pairs[-8:]
    wrong = [(*pair[:2], other[2]) for pair, other in zip(unseen, unseen[1:] + unseen[:1], strict=True)]
    assert clatr.score(unseen) > 60 and clatr.score(wrong) < 15


def test_translation_and_rotation_error(tmp_path):
    plan = scene(TRUCK, DOLLY)
    write_video(tmp_path / "v.mp4", filmed(plan)[0], 16)
    swapped = scene(DOLLY, TRUCK)
    right, wrong = (track_b([Video(tmp_path / "v.mp4", own)], Models(dino=None)) for own in (plan, swapped))
    assert right[0].value < 0.03 and right[1].value < 0.5 and right[0].note == "2 of 2"
    assert wrong[0].value > 0.2 and wrong[1].value > 3
    assert right[2].value is None and "--dino" in right[2].note


def test_coordinate_alignment_with_dinov2():
    features = downloaded(PictureFeatures, "facebook/dinov2-small")
    one, other = (
        sv.plan(f"{place}\n1. (1s) Full shot, truck left.\n2. (1s) Full shot, truck right.", size=(256, 144))
        for place in ("A car in a street.", "A dog in a forest.")
    )
    frames, elsewhere = (np.stack([picture.pixels for picture in render(plan)]) for plan in (one, other))
    broken = np.concatenate([frames[: one.cuts[0]], elsewhere[one.cuts[0] :]])
    assert alignment_score(one, frames, features) > alignment_score(one, broken, features) + 0.3
    apart = one.replace(shots=[own.replace(world=i) for i, own in enumerate(one.shots)])
    assert alignment_score(apart, frames, features) is None


def test_cut_accuracy():
    assert cut_accuracy([[9, 21], []], [[10, 21], []], tolerance=4) == 1
    assert cut_accuracy([[9, 21]], [[15]], tolerance=4) == 0
    assert cut_accuracy([[9]], [[8, 9, 10]], tolerance=4) == 0.5


def test_text_consistency_and_the_aesthetic_head(clip, tmp_path):
    model = TextAndPictures(str(clip))
    assert model.consistency(RED, "red") > model.consistency(RED, "blue") + 0.3
    taste = torch.tensor(model.embed(RED, "")[0][:1] - model.embed(BLUE, "")[0][:1])
    head = {"layers.2.weight": taste, "layers.2.bias": torch.zeros(1)}
    save_file(head | {"layers.10.weight": torch.tensor([[3.0]]), "layers.10.bias": torch.tensor([5.0])}, tmp_path / "h")
    score = Aesthetics(tmp_path / "h", model)
    assert score(RED) > 6 and score(BLUE) < 4
    save_file({"weight": torch.zeros(1, 768), "bias": torch.zeros(1)}, tmp_path / "wide")
    with pytest.raises(sv.ShotVerseError, match="no aesthetic head for this CLIP"):
        Aesthetics(tmp_path / "wide", model)


def test_fvd(video_model):
    chance, features = np.random.default_rng(0), VideoFeatures(str(video_model))
    reds, more, blues = (
        np.stack([features(own + chance.integers(0, 30, own.shape, np.uint8)) for _ in range(6)])
        for own in (RED, RED, BLUE)
    )
    assert frechet_distance(reds, more) < 0.05 * frechet_distance(reds, blues)
    a, b = chance.normal(0, 1, (1500, 2)), chance.normal(1, 3, (1500, 2))
    assert frechet_distance(a, b) == pytest.approx(2 * (1 + 2**2), rel=0.1)


def test_the_rating_takes_each_answers_mark_and_leaves_out_answers_with_none():
    def judge(frames, question):
        matches = ("red" in question) == (frames[0, 0, 0, 0] > 128)
        return "Hard to say, in 2027." if "pacing" in question else "5, out of 5." if matches else "I give it 1."

    assert ratings(judge, [(RED, "red")]) == {
        "motion type": 5,
        "motion duration": 5,
        "subject emphasis": 5,
        "pacing": None,
    }
    assert ratings(judge, [(BLUE, "red")])["motion type"] == 1


def test_a_real_vision_language_model_sees_the_frames():
    watcher = downloaded(Watcher, "HuggingFaceTB/SmolVLM-256M-Instruct")
    assert "blue" in watcher.ask(BLUE, "What colour is this? One word.", count=1).lower()
    watcher.ask = lambda frames, question: f"{len(frames)} frames"
    assert seen_captions(watcher, RED, [1]) == ("4 frames", ["1 frames", "3 frames"])


def test_one_command_gives_three_tracks_and_names_what_did_not_run(workshop, clip, video_model, tmp_path, capsys):
    recipe = controller_recipe(workshop, "evaluated", loop=LOOP.replace(steps=1))
    train_recipe(recipe, alone())
    (tmp_path / "r.yaml").write_text(recipe.model_dump_json(), encoding="utf-8")
    named = f"--controller {tmp_path}/r.yaml --steps 2 --clip {clip} --fvd {video_model} --dino {tmp_path}/none"
    assert main(["evaluate", str(recipe.dataset), str(tmp_path), *named.split()]) == 0
    figures = {figure["metric"]: figure for figure in json.loads((tmp_path / "evaluation.json").read_text())}
    assert figures["FVD"]["value"] > 0 and figures["FVD"]["model"] == str(video_model)
    assert figures["shot consistency"]["model"] == str(clip) and 0 < figures["motion-tag F1"]["value"] <= 1
    assert "Cannot load" in figures["coordinate alignment"]["note"] and len(figures) == 15
    assert "| C: pacing | not run |  | name a model with --rater |" in capsys.readouterr().out
