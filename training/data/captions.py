"""A scene's captions: what is seen from the user's file or a model, and the camera from its poses."""

from pathlib import Path

import numpy as np

from shotverse_core import ShotVerseError, Trajectory
from shotverse_core.controller.captions import move_words
from shotverse_core.evaluation.watcher import Watcher
from shotverse_core.files import read_text
from shotverse_core.script.draft import one_line
from shotverse_core.script.forms import split

_OF_SCENE = "Describe the place and the people in these frames in one sentence."
_OF_SHOT = "Describe what happens in these frames in one sentence. Say nothing of the camera."


def written_captions(clip: Path, shots: int) -> tuple[str, list[str]] | None:
    """From NAME.txt beside the clip: a paragraph for the whole, and perhaps a numbered line for each shot."""
    path = clip.with_suffix(".txt")
    if not path.exists():
        return None
    draft = split(read_text(path))
    texts = [one_line(shot.text) for shot in draft.shots]
    if len(texts) <= 1:
        return one_line(" ".join([draft.scene, *texts])), [""] * shots
    if len(texts) != shots:
        raise ShotVerseError(f"{path.name} describes {len(texts)} shots and the clip has {shots}; make them match.")
    return one_line(draft.scene), texts


def seen_captions(watcher: Watcher, frames: np.ndarray, cuts: list[int]) -> tuple[str, list[str]]:
    return watcher.ask(frames, _OF_SCENE), [watcher.ask(shot, _OF_SHOT) for shot in np.split(frames, cuts)]


def captioned(cameras: Trajectory, scene: str, contents: list[str]) -> Trajectory:
    """The lens is left out: the Controller adds it, in training as in rendering."""
    shots = [
        shot.replace(caption=f"{content} {move_words(cameras, index)}".strip())
        for index, (shot, content) in enumerate(zip(cameras.shots, contents, strict=True))
    ]
    return cameras.replace(caption=scene, shots=shots)
