"""Work that is shared among threads, or with a second process."""

import os
import sys
import threading
import time

import psutil
import pytest

from baccarat_odds.engine import cores
from baccarat_odds.engine.cores import in_two_processes, on_all_cores


@pytest.fixture(autouse=True)
def two_cores(monkeypatch):
    monkeypatch.setattr(cores, "_cores", lambda: 2)


@pytest.fixture
def work(tmp_path, monkeypatch):
    """A module that only this process's own path can find."""
    (tmp_path / "shared_work.py").write_text(
        "import os, time\n"
        "def number(): return os.getpid()\n"
        "def wait(): time.sleep(600)\n"
        f"def only_here(): return 1 // (os.getpid() == {os.getpid()})\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    yield __import__("shared_work")
    del sys.modules["shared_work"]


def test_an_error_in_the_loop_stops_the_threads_at_once():
    begun, threads = [], threading.active_count()

    def slowly(task):
        begun.append(task)
        time.sleep(0.005)

    def interrupted():
        for _ in on_all_cores(slowly, range(1_000)):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt) as kept:  # with its frames, as a notebook keeps them
        interrupted()
    assert kept.tb and threading.active_count() == threads and len(begun) < 1_000


def test_another_process_does_the_second(work):
    first, second = in_two_processes(work.number, work.number)
    assert first == os.getpid() != second


def test_this_one_does_what_the_other_cannot(work):
    assert in_two_processes(int, work.only_here) == (0, 1)


def test_a_python_that_prints_as_it_starts_spoils_nothing(work, tmp_path):
    (tmp_path / "sitecustomize.py").write_text("print('Welcome', flush=True)")
    assert in_two_processes(int, work.number) == (0, os.getpid())


def test_a_program_with_python_built_in_is_not_started_again(work, monkeypatch):
    monkeypatch.setattr(sys, "executable", "spreadsheet.exe")
    assert in_two_processes(int, work.number) == (0, os.getpid())


def test_the_other_ends_with_this_one(work):
    def interrupted():
        raise KeyboardInterrupt

    before, start = psutil.Process().children(), time.monotonic()
    with pytest.raises(KeyboardInterrupt):
        in_two_processes(interrupted, work.wait)
    assert psutil.Process().children() == before and time.monotonic() - start < 300
