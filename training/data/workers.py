"""Jobs in several processes, with a progress bar."""

import multiprocessing
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from typing import TypeVar

from tqdm import tqdm

Job = TypeVar("Job")
Result = TypeVar("Result")


def in_parallel(work: Callable[[Job], Result], jobs: Sequence[Job], workers: int, label: str) -> list[Result]:
    if workers <= 1 or len(jobs) <= 1:
        return [work(job) for job in tqdm(jobs, label, mininterval=1)]
    # Not forked: OpenCV's and torch's threads do not survive that.
    with ProcessPoolExecutor(workers, multiprocessing.get_context("spawn")) as pool:
        results = pool.map(work, jobs, chunksize=len(jobs) // 1000 + 1)
        return list(tqdm(results, label, len(jobs), mininterval=1))
