"""The upstream plan as one short string, which a workflow keeps so that it can be shown before any run."""

import base64
import zlib
from functools import lru_cache

from ..errors import ShotVerseError
from ..formats.native import dumps, loads
from ..limits import MAX_FILE_BYTES
from ..trajectory import Trajectory
from ..trajectory.edits import BLANK


def pack_plan(plan: Trajectory) -> str:
    return base64.b64encode(zlib.compress(dumps(plan).encode())).decode()


@lru_cache(maxsize=4)
def unpack_plan(packed: str) -> Trajectory:
    if not packed:
        return BLANK
    try:
        return loads(zlib.decompressobj().decompress(base64.b64decode(packed), MAX_FILE_BYTES).decode())
    except (ValueError, zlib.error):
        raise ShotVerseError("The workflow's copy of the plan is damaged; press Update to fetch it again.") from None
