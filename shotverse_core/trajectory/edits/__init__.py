"""An artist's changes to a plan, kept apart from it so that they outlive a change of script."""

from .apply import BLANK, apply_edits
from .state import Edits, ShotEdit, SubjectEdit, read_edits, write_edits

__all__ = ["BLANK", "Edits", "ShotEdit", "SubjectEdit", "apply_edits", "read_edits", "write_edits"]
