"""Measuring a video against the plan that it was rendered from."""

from .check import Check, check_render
from .plot import plot_paths

__all__ = ["Check", "check_render", "plot_paths"]
