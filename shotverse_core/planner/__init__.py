"""Camera directions to a stage and keys."""

from .builtin import plan, plan_script
from .learned import load_planner

__all__ = ["load_planner", "plan", "plan_script"]
