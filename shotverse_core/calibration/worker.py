"""The child process. pycolmap brings its own OpenMP, which can crash beside PyTorch's, so it runs only here.

It reports in lines of JSON, and asks its parent in the same way to run a network.
"""

import json
import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ..errors import ShotVerseError
from .clip import Clip
from .geometric import Geometric
from .job import Estimate, Job
from .learned import Learned
from .solve import solve


def main(folder: Path) -> None:
    def say(**message: object) -> None:
        print(json.dumps(message), flush=True)  # fails, and so ends the process, once the parent is gone

    def estimate(frames: Sequence[int]) -> Estimate:
        say(estimate=list(frames))
        sys.stdin.readline()
        with np.load(folder / "estimate.npz") as arrays:
            return Estimate(**arrays)

    clip, job = Clip(folder), Job.model_validate_json((folder / "job.json").read_text())
    backend = Learned(estimate, (clip.width, clip.height)) if job.learned else Geometric()
    try:
        solution = solve(clip, job, backend, lambda stage, share: say(stage=stage, share=share))
        (folder / "solution.json").write_text(solution.model_dump_json())
    except ShotVerseError as error:
        say(error=str(error))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
