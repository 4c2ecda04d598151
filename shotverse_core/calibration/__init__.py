"""Cameras from footage, across cuts. The solver's modules are imported only in its child process."""

from .api import Calibration, calibrate, calibrate_footage, optional_models, require_solved
from .report import describe, read_cuts

__all__ = [
    "Calibration",
    "calibrate",
    "calibrate_footage",
    "describe",
    "optional_models",
    "read_cuts",
    "require_solved",
]
