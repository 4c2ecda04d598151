"""Camera directions to a stage and keys."""

from .builtin import plan, plan_script

__all__ = ["plan", "plan_script"]
