"""ShotVerse: plan cinematic cameras from a script, preview them, and recover them from footage."""

from .calibration import calibrate
from .errors import ShotVerseError
from .formats import load, save
from .planner import plan
from .script import to_script
from .trajectory import Trajectory, conform

__all__ = ["ShotVerseError", "Trajectory", "calibrate", "conform", "load", "plan", "save", "to_script"]
