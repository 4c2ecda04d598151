"""Reading in a child process. USD and OpenTimelineIO can crash or hang on a damaged file, and ComfyUI must not."""

import subprocess
import tempfile
from pathlib import Path

from ..child import child_command, child_environment
from ..errors import ShotVerseError
from ..trajectory import Trajectory
from ..trajectory.record import Record
from .options import Options

REFUSED = 3  # the child's status when its output is a message
_SECONDS, _SECONDS_A_BYTE = 20, 2e-6


class Loaded(Record):
    trajectory: Trajectory
    format: str
    notes: tuple[str, ...] = ()
    cuts_only: bool = False


def read_in_child(path: Path, options: Options) -> Loaded:
    with tempfile.TemporaryDirectory() as folder:
        result = Path(folder, "result")
        command = child_command("formats.worker", str(path.absolute()), str(result))
        try:
            status = subprocess.run(
                command, input=options.model_dump_json().encode(), capture_output=True, cwd=folder,
                env=child_environment(), timeout=_SECONDS + _SECONDS_A_BYTE * path.stat().st_size,
            ).returncode  # fmt: skip
        except subprocess.TimeoutExpired:
            status = None
        if status == 0:
            return Loaded.model_validate_json(result.read_bytes())
        if status == REFUSED and result.exists():
            raise ShotVerseError(result.read_text("utf-8"))
    raise ShotVerseError(f"{path.name} is so damaged that its reader crashed or hung; export it again.")
