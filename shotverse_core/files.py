"""Reading small files, and writing any file so that a crash leaves the old one whole."""

import io
import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PureWindowsPath

from .errors import ShotVerseError
from .limits import MAX_FILE_BYTES

PathLike = str | os.PathLike[str]
PARTIAL_SUFFIX = ".partial"
_LONGEST_NAME = 400


def read_bytes(path: PathLike) -> bytes:
    path = Path(path)
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise ShotVerseError(f"{path.name} is over {MAX_FILE_BYTES >> 20} MB; choose a smaller file.")
        return path.read_bytes()
    except OSError as error:
        raise ShotVerseError(f"Cannot read {path} ({error.strerror}); check the path.") from None


def decoded(data: bytes, name: str) -> str:
    try:
        return io.TextIOWrapper(io.BytesIO(data), encoding="utf-8-sig").read()
    except UnicodeDecodeError:
        raise ShotVerseError(f"{name} is not UTF-8 text; save it again as UTF-8.") from None


def read_text(path: PathLike) -> str:
    return decoded(read_bytes(path), Path(path).name)


def inside(folder: PathLike, name: str) -> Path:
    """The path of a name that a stranger may have written."""
    parts = PureWindowsPath(name)  # which knows both kinds of slash, and drives
    if parts.anchor or ".." in parts.parts or not parts.parts or "\0" in name or len(name) > _LONGEST_NAME:
        raise ShotVerseError(f"{name!r:.80} is not inside {Path(folder).name}; put the file there and use its name.")
    return Path(folder, *parts.parts)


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
