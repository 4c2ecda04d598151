"""Camera directions to a stage and keys."""

from .builtin import plan, plan_script
from .report import describe

__all__ = ["describe", "plan", "plan_script"]
