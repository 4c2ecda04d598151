"""ShotVerse: plan cinematic cameras from a script, preview them, and store them."""

from .errors import ShotVerseError
from .formats import load, save
from .planner import plan
from .script import to_script
from .trajectory import Trajectory, conform

__all__ = ["ShotVerseError", "Trajectory", "conform", "load", "plan", "save", "to_script"]
