"""Triplets of one fixed stage, seen from one opening pose and then from anywhere around it."""

from functools import partial
from pathlib import Path

import numpy as np

from shotverse_core.planner.named_move import named_move
from shotverse_core.script.directions import AXES
from shotverse_core.trajectory import Key, Shot, Stage, Subject, Trajectory
from shotverse_core.trajectory.geometry import direction
from shotverse_core.trajectory.record import point

from ..data.dataset import Entry, Triplet, write_index
from ..data.synthetic import write_triplet
from ..data.workers import in_parallel

SIZE, FRAMES = (48, 32), 25
_AIM, _DISTANCE, _LENS = np.array([0, 1.0, 0]), 7.0, 32.0
_CUTS = ((9,), (13,), (17,), (9, 17), (5, 17), (9, 21))
_AMOUNTS = {
    "orbit": (15, 50, "°"),
    "pan": (6, 18, "°"),
    "tilt": (5, 12, "°"),
    "truck": (1, 2.5, " m"),
    "dolly": (1, 2, " m"),
}
_STAGE = Stage(
    tile=4,
    subjects=(
        Subject(id="box", form="box", position=(-1.7, 0, 0.4), size=(1.8, 2.6, 1.8)),
        Subject(id="ball", form="ball", position=(1.6, 0, 0.8), size=(2.2, 2.2, 2.2)),
        Subject(id="pyramid", form="pyramid", position=(0.3, 0, -1.9), size=(2.4, 3.4, 2.4)),
    ),
)


def make_dataset(folder: Path, train: int, test: int, workers: int) -> None:
    entries = [
        Entry(id=f"{n:05}", source=f"{n:05}", split="test" if n < test else "train") for n in range(train + test)
    ]
    in_parallel(partial(_write, folder), entries, workers, "Drawing")
    write_index(folder, entries)


def _write(folder: Path, entry: Entry) -> None:
    chance, shots = np.random.default_rng(int(entry.id)), []
    facing, pitch = 0.0, 12.0
    for number, frames in enumerate(np.diff([0, *_CUTS[chance.integers(len(_CUTS))], FRAMES]).tolist(), 1):
        start = Key(at=0, position=point(_AIM + _DISTANCE * direction(facing, pitch)), aim=point(_AIM), lens=_LENS)
        axis = str(chance.choice(list(_AMOUNTS)))
        least, most, unit = _AMOUNTS[axis]
        move = f"{axis} {chance.choice(AXES[axis][:2])} {chance.uniform(least, most):.1f}{unit}"
        keys = named_move(start, move, SIZE[0] / SIZE[1], frames / 16, number)
        shots.append(Shot(id=str(number), frames=frames, caption="Three shapes.", keys=keys))
        facing, pitch = facing + chance.uniform(50, 310), chance.uniform(5, 35)
    trajectory = Trajectory(caption="A yard.", size=SIZE, stage=_STAGE, shots=tuple(shots))
    write_triplet(Triplet(folder, entry.id), trajectory, video=True)
