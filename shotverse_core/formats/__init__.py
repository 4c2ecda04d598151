"""Trajectory files, one module a format."""

from .native import load, save

__all__ = ["load", "save"]
