"""Trajectory files, one module a format. Other tools' axes and units are converted here and nowhere else."""

from .options import Options
from .reading import load, read
from .writing import FORMATS, save, write

__all__ = ["FORMATS", "Options", "load", "read", "save", "write"]
