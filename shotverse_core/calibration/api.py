"""Cameras from footage."""

import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..errors import ShotVerseError
from ..files import PathLike
from ..limits import MAX_FPS, MAX_SIDE, MIN_FPS
from ..optional import require
from ..trajectory import Trajectory
from .clip import Clip, Progress
from .footage import Footage, from_file
from .job import EYE_HEIGHT, Job, Network, Solve, Up
from .process import solve_in_child

Masker = Callable[[Clip, Progress], None]  # adds masks of what moves
STAGES = {
    "Reading": 5, "Masking": 5, "Tracking": 20, "Solving shots": 30, "Matching shots": 10, "Linking shots": 28,
    "Levelling": 2,
}  # fmt: skip


@dataclass(frozen=True)
class Calibration:
    trajectory: Trajectory
    solves: tuple[Solve, ...]
    pictures: np.ndarray  # (shots, height, width, 3) uint8: each solve over a frame of its shot


def calibrate(
    path: PathLike, *, cuts: Sequence[int] | None = None, sam2: bool = False, pi3: PathLike | None = None,
    up: Up = "scene", camera_height: float = EYE_HEIGHT,
) -> Trajectory:  # fmt: skip
    """A shot that could not be solved has a `confidence` of 0. `pi3` is a file of that network's weights."""
    maskers, network = optional_models(sam2, pi3)
    found = calibrate_footage(
        from_file(path), cuts=cuts, maskers=maskers, network=network, up=up, camera_height=camera_height
    )
    return require_solved(found).trajectory


def optional_models(sam2: bool, pi3: PathLike | None, device: str | None = None) -> tuple[list[Masker], Network | None]:
    maskers: list[Masker] = []
    network = None
    if sam2:
        require("Masking with SAM 2", "pip install timm transformers", "torch", "transformers", "timm")
        from .segmenter import Segmenter

        maskers.append(Segmenter(device).add_masks)
    if pi3 is not None:
        require("Pi3", "install it from github.com/yyfz/Pi3", "torch", "pi3")
        from .pi3_network import load_pi3

        network = load_pi3(pi3, device)
    return maskers, network


def calibrate_footage(
    footage: Footage, *, cuts: Sequence[int] | None = None, maskers: Sequence[Masker] = (),
    network: Network | None = None, up: Up = "scene", camera_height: float = EYE_HEIGHT,
    lenses: Callable[[int], Sequence[float]] = lambda _: (), progress: Progress = lambda *_: None,
    scratch: PathLike | None = None,
) -> Calibration:  # fmt: skip
    """`lenses` gives, for a number of frames, the millimetres to expect in each. `progress` gets the share of all."""
    require("Calibration", "pip install pycolmap scipy (pycolmap has no build for Linux on Arm)", "pycolmap", "scipy")
    if up not in ("scene", "first camera") or not 0 < camera_height <= 1e4:
        raise ShotVerseError('up is "scene" or "first camera", and camera_height is over 0 metres; correct them.')

    def overall(stage: str, share: float) -> None:
        before = sum(list(STAGES.values())[: list(STAGES).index(stage)])
        progress(stage, (before + share * STAGES[stage]) / 100)

    try:
        with tempfile.TemporaryDirectory(prefix="shotverse-", dir=scratch) as folder:
            clip = Clip.write(footage, Path(folder), overall)
            if outside := [cut for cut in cuts or () if not 0 < cut < clip.count]:
                raise ShotVerseError(
                    f"There can be no cut at frame {outside[0]}; give frames from 1 to {clip.count - 1}."
                )
            for masker in maskers:
                masker(clip, overall)
            shrink = min(MAX_SIDE / max(footage.size), 1)
            job = Job(
                size=(round(footage.size[0] * shrink), round(footage.size[1] * shrink)),
                fps=min(max(footage.fps, MIN_FPS), MAX_FPS), cuts=None if cuts is None else tuple(sorted(set(cuts))),
                lenses=tuple(lenses(clip.count)), up=up, camera_height=camera_height, learned=network is not None,
            )  # fmt: skip
            solution = solve_in_child(clip, job, network, overall)
            pictures = [np.load(clip.picture_path(shot)) for shot in range(len(solution.solves))]
            progress("Done", 1)
            return Calibration(solution.trajectory, solution.solves, np.stack(pictures))
    except OSError as error:
        raise ShotVerseError(f"Cannot keep the frames in the temporary folder ({error}); free some space.") from error


def require_solved(calibration: Calibration) -> Calibration:
    if all(solve.kind == "unsolved" for solve in calibration.solves):
        raise ShotVerseError("No shot could be solved; use sharper footage in which more of the background shows.")
    return calibration
