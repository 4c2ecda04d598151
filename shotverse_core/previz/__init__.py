"""Stage and camera to pictures, on the CPU, with no display or GL driver."""

from .render import PASSES, Picture, render

__all__ = ["PASSES", "Picture", "render"]
