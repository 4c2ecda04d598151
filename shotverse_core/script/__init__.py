"""Text to shots, subjects and camera directions."""

from .exact import to_script
from .reader import Script, ScriptShot, read_script

__all__ = ["Script", "ScriptShot", "read_script", "to_script"]
