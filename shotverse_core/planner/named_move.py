"""A move in the script's words, played from a camera that an artist has placed."""

import numpy as np

from ..errors import ShotVerseError
from ..script.directions import Directions
from ..script.exact import read_camera_line
from ..trajectory import Key
from ..trajectory.geometry import facing_of
from .amounts import Job
from .framing import Setup
from .rig import rig


def named_move(start: Key, words: str, aspect: float, seconds: float, number: int) -> tuple[Key, ...]:
    """`number` is the shot's, for messages."""
    asked = read_camera_line(words, number).directions
    if not asked.beats or asked != Directions(beats=asked.beats) or not all(move.sign for move in asked.moves):
        raise ShotVerseError(f'{words!r:.60} is not a move with a direction; write one such as "orbit left 90°".')
    aim = np.array(start.aim)
    sight = aim - start.position
    distance = float(np.linalg.norm(sight))
    pitch = float(np.degrees(np.arcsin(sight[1] / distance)))
    setup = Setup(aim, distance, float(facing_of(-sight)), pitch, start.lens, aim)
    keys = rig(setup, Job(asked, aspect, seconds, centred=False)).keys()
    return tuple(key.replace(roll=key.roll + start.roll) for key in keys)
