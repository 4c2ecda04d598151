"""Running the solver in a child process, which ends with a cancel, an error or its time limit."""

import json
import queue
import subprocess
import threading
import time
from typing import IO

import numpy as np

from ..child import child_command, child_environment
from ..errors import ShotVerseError
from .clip import Clip, Progress
from .job import Job, Network, Solution

_SILENT_SECONDS, _SILENT_SECONDS_A_FRAME = 300, 0.5
_POLL_SECONDS = 0.2


def solve_in_child(clip: Clip, job: Job, network: Network | None, progress: Progress) -> Solution:
    """`progress` is called several times a second, and cancels by raising."""
    (clip.folder / "job.json").write_text(job.model_dump_json())
    command, environment = child_command("calibration.worker", str(clip.folder)), child_environment()
    with (
        (clip.folder / "log").open("wb") as log,
        subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log, cwd=clip.folder, env=environment
        ) as child,
    ):
        try:
            _serve(child, clip, network, progress)
        finally:
            child.kill()
    if not (clip.folder / "solution.json").exists():
        last = "".join((clip.folder / "log").read_text(errors="replace").strip().splitlines()[-1:])
        raise ShotVerseError(f"The solver stopped ({last or 'it was killed':.200}); try a shorter part of the clip.")
    return Solution.model_validate_json((clip.folder / "solution.json").read_text())


def _serve(child: subprocess.Popen[bytes], clip: Clip, network: Network | None, progress: Progress) -> None:
    assert child.stdin and child.stdout
    lines: queue.Queue[bytes] = queue.Queue()
    threading.Thread(target=_relay, args=(child.stdout, lines), daemon=True).start()
    state, heard = ("Tracking", 0.0), time.monotonic()
    while True:
        progress(*state)
        try:
            line = lines.get(timeout=_POLL_SECONDS)
        except queue.Empty:
            if time.monotonic() - heard > _SILENT_SECONDS + _SILENT_SECONDS_A_FRAME * clip.count:
                raise ShotVerseError("The solver ran past its time limit; try a shorter part of the clip.") from None
            continue
        if not line:
            return
        message = json.loads(line)
        if "error" in message:
            raise ShotVerseError(message["error"])
        if network and "estimate" in message:
            estimate = network(np.stack([clip.colour(frame) for frame in message["estimate"]]))
            if not all(np.isfinite(part).all() for part in estimate):
                raise ShotVerseError("The network gave values that are not numbers; load it in a higher precision.")
            np.savez(clip.folder / "estimate.npz", **estimate._asdict())
            child.stdin.write(b"\n")
            child.stdin.flush()
        else:
            state = message["stage"], message["share"]
        heard = time.monotonic()


def _relay(stream: IO[bytes], lines: queue.Queue[bytes]) -> None:
    try:
        for line in stream:
            lines.put(line)
    finally:
        lines.put(b"")
