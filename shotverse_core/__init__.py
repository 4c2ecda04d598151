"""ShotVerse: plan cinematic cameras from a script, preview them, and recover them from footage."""

from .calibration import calibrate
from .errors import ShotVerseError
from .formats import load, save
from .planner import load_planner, plan
from .script import to_script
from .trajectory import Trajectory, conform

__all__ = ["ShotVerseError", "Trajectory", "calibrate", "conform", "load", "load_planner", "plan", "save", "to_script"]
