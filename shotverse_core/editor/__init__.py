"""The editor's side of the server: each request changes the edits and describes the result. It keeps no state."""

from .request import answer
from .snapshot import pack_plan

__all__ = ["answer", "pack_plan"]
