"""The child process of isolation.py."""

import sys
from contextlib import suppress
from pathlib import Path

from ..errors import ShotVerseError
from .isolation import REFUSED
from .options import Options
from .reading import read_file

_MOST_BYTES = 4 * 2**30

if __name__ == "__main__":
    with suppress(ImportError, ValueError):  # Windows has no such limit, and macOS may refuse it
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (_MOST_BYTES, _MOST_BYTES))
    path, result = map(Path, sys.argv[1:])
    try:
        loaded = read_file(path, Options.model_validate_json(sys.stdin.buffer.read()), in_child=True)
    except ShotVerseError as error:
        result.write_text(str(error), "utf-8", "replace")
        sys.exit(REFUSED)
    result.write_text(loaded.model_dump_json(), "utf-8")
