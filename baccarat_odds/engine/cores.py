"""Sharing work among the processor's cores."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")

# The matrix library's thread limit is the whole process's, so overlapping callers would put it
# back wrongly. They take turns.
_TURN = threading.RLock()


@contextmanager
def one_matrix_thread() -> Iterator[None]:
    """Hold the matrix library to one thread. Its others spin while they wait for a busy core."""
    from threadpoolctl import threadpool_limits

    with _TURN, threadpool_limits(1):
        yield


def on_all_cores(
    work: Callable[[int], T], tasks: Sequence[int], take: Callable[[T], None] = lambda _: None
) -> None:
    """Do each task on a thread, and hand the results to `take`, in order and on this thread."""
    if len(tasks) <= 1:
        for task in tasks:
            take(work(task))
        return
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    with one_matrix_thread(), ThreadPoolExecutor(cores) as pool:
        try:
            for result in map(work, tasks) if cores == 1 else pool.map(work, tasks):
                take(result)
        finally:
            pool.shutdown(cancel_futures=True)  # after Ctrl-C, begin nothing more
