"""Sharing work among the processor's cores."""

import os
import pickle
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

T = TypeVar("T")

# The matrix library's thread limit is the whole process's, so overlapping callers would put it
# back wrongly. They take turns.
_TURN = threading.RLock()
_ANSWER = "import gc, pickle, sys; gc.disable(); pickle.dump(work(), sys.stdout.buffer)"


@contextmanager
def one_matrix_thread() -> Iterator[None]:
    """Hold the matrix library to one thread. Its others spin while they wait for a busy core."""
    with _TURN, _libraries(len(sys.modules)).limit(limits=1):
        yield


@lru_cache(maxsize=1)
def _libraries(modules_loaded: int) -> Any:
    """Finding them is slow, and only an import brings another."""
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


def on_all_cores(work: Callable[[int], T], tasks: Sequence[int]) -> Iterator[T]:
    """Each task's result, in order. Loop over it unnamed, so that an error closes it at once."""
    # Once glibc has freed a block this large, it keeps each task's memory for the next one.
    np.empty(30_000_000, np.int8)
    if len(tasks) <= 1:
        yield from map(work, tasks)
        return
    cores = _cores()
    with one_matrix_thread(), ThreadPoolExecutor(cores) as pool:
        try:
            yield from map(work, tasks) if cores == 1 else pool.map(work, tasks)
        finally:
            pool.shutdown(cancel_futures=True)  # after Ctrl-C, begin nothing more


def in_two_processes(first: Callable[[], T], second: Callable[[], T]) -> tuple[T, T]:
    """For work that threads cannot share. `second` must be a function at the top of a module.

    A new Python does the second. Unlike those of `multiprocessing`, it neither forks a process that
    has threads, nor runs the caller's own script again. If it fails, this one does the work.
    """
    from subprocess import DEVNULL, PIPE, Popen

    is_python = Path(sys.executable or "").name.startswith("python")  # and no program built on it
    if _cores() == 1 or not is_python:
        return first(), second()
    program = f"from {second.__module__} import {second.__name__} as work; {_ANSWER}"
    command = [sys.executable, "-P", "-c", program]
    settings = {"PYTHONPATH": os.pathsep.join(map(str, sys.path)), "OPENBLAS_NUM_THREADS": "1"}
    with Popen(command, stdout=PIPE, stderr=DEVNULL, env=os.environ | settings) as other:
        try:
            own, (answer, _) = first(), other.communicate()
        finally:
            other.kill()
    is_clean = not other.returncode and answer.startswith(pickle.PROTO)  # start-up code may print
    return own, pickle.loads(answer) if is_clean else second()


def _cores() -> int | None:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
