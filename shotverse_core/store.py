"""A bounded folder of finished work, addressed by a digest of everything that went into it."""

import hashlib
import os
import time
from pathlib import Path

import numpy as np

from .files import PARTIAL_SUFFIX

_ABANDONED_SECONDS = 24 * 3600


def digest(*parts: object) -> str:
    """Of arrays and of plain values."""
    hasher = hashlib.sha256()
    for part in parts:
        if isinstance(part, np.ndarray):
            hasher.update(f"{part.shape}{part.dtype}".encode())
            hasher.update(np.ascontiguousarray(part).data)
        else:
            hasher.update(f"{part!r}\0".encode())
    return hasher.hexdigest()[:32]


class Store:
    """Files must be written whole, with `files.replacing`. The least recently used go first."""

    def __init__(self, folder: Path, limit_bytes: int) -> None:
        self.folder, self.limit_bytes = folder, limit_bytes
        self._in_use: set[Path] = set()

    def path(self, name: str) -> Path:
        """Where `name` is or will be. This store will not evict it."""
        path = self.folder / name
        self._in_use.add(path)
        if path.exists():
            os.utime(path)
        return path

    def trim(self) -> None:
        files = sorted(((path.stat(), path) for path in self.folder.glob("*")), key=lambda pair: pair[0].st_mtime)
        total = sum(stat.st_size for stat, _ in files)
        for stat, path in files:
            # A young partial file may be another ComfyUI's, still being written.
            abandoned = time.time() - stat.st_mtime > _ABANDONED_SECONDS
            if abandoned if path.suffix == PARTIAL_SUFFIX else total > self.limit_bytes and path not in self._in_use:
                path.unlink(missing_ok=True)
                total -= stat.st_size
