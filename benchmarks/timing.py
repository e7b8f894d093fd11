"""Timing and memory, for a call and for a whole process."""

import subprocess
import sys
import time
from typing import NamedTuple

COMMAND = [sys.executable, "-m", "baccarat_odds"]

# A small parent, since a child's peak memory starts from that of the process that forked it.
_WATCH = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


class Row(NamedTuple):
    what: str
    measured: str
    target: str = ""
    met: bool = True


class Cost(NamedTuple):
    seconds: float
    megabytes: float

    def __str__(self):
        return f"{self.seconds:.2f} s, {self.megabytes:.0f} MB"


def seconds(call):
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def process(*words):
    watcher = [sys.executable, "-c", _WATCH, *map(str, words)]
    took, kilobytes = subprocess.check_output(watcher).split()
    return Cost(float(took), int(kilobytes) * 1024 / 1e6)


def in_turns(commands, rounds):
    """Each command's median cost. They take turns, so that a busy spell hits all alike."""
    costs = zip(*([process(*command) for command in commands] for _ in range(rounds)))
    return [sorted(runs)[rounds // 2] for runs in costs]


def within(what, cost, most_seconds, most_megabytes=None):
    target = f"under {most_seconds} s" + (f" and {most_megabytes:,} MB" if most_megabytes else "")
    met = cost.seconds < most_seconds and cost.megabytes < (most_megabytes or float("inf"))
    return Row(what, str(cost), target, met)
