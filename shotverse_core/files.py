"""Reading small files, and writing any file so that a crash leaves the old one whole."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .errors import ShotVerseError
from .limits import MAX_FILE_BYTES

PathLike = str | os.PathLike[str]
PARTIAL_SUFFIX = ".partial"


def read_text(path: PathLike) -> str:
    path = Path(path)
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise ShotVerseError(f"{path.name} is over {MAX_FILE_BYTES >> 20} MB; choose a smaller file.")
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise ShotVerseError(f"{path.name} is not UTF-8 text; save it again as UTF-8.") from None
    except OSError as error:
        raise ShotVerseError(f"Cannot read {path} ({error.strerror}); check the path.") from None


@contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """Yield a path to write to, which takes the place of `path` only once it is complete."""
    path = Path(path)
    partial = path.with_name(f".{uuid.uuid4().hex}{PARTIAL_SUFFIX}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield partial
            with partial.open("rb+") as written:
                os.fsync(written.fileno())
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise ShotVerseError(
            f"Cannot write {path} ({error.strerror}); free some space or choose another place."
        ) from error
