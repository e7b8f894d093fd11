"""The command as a process: its streams, its signals and its exit codes."""

import gc
import os
import shlex
import signal
import sys
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from enum import IntEnum
from typing import BinaryIO, NoReturn

from ..display.progress import end_progress
from ..support.errors import InputError, arguments_worded, printable_lines
from ..support.files import reason_for
from ..support.garbage import SELDOM
from ..version import __version__

_OTHER_SPELLINGS = {"parameters": "--set", "solve_for": "--for", "pay_tables": "--pay-table"}
_MATRIX_THREADS = "OPENBLAS_NUM_THREADS"
_KILLED = 128  # plus the signal's number


class Exit(IntEnum):
    FINE = 0
    CHECK_FAILED = 1
    BAD_INPUT = 2
    INCONCLUSIVE = 3
    CRASH = 70
    INTERRUPTED = _KILLED + signal.SIGINT


EXITS = {
    "consistent": Exit.FINE,
    "inconsistent": Exit.CHECK_FAILED,
    "inconclusive": Exit.INCONCLUSIVE,
}


def as_option(name: str, value: object) -> str:
    """A library argument as the option that stands for it."""
    flag = _OTHER_SPELLINGS.get(name, f"--{name.replace('_', '-')}")
    if value is None or value is True:
        return flag
    if value is False:
        return flag.replace("--", "--no-", 1)
    if isinstance(value, list):
        return " ".join(as_option(name, item) for item in value)
    if isinstance(value, Mapping):
        if name == "log":  # of counts, each of which has an option
            return " ".join(map(as_option, value, value.values()))
        value = ",".join(f"{key}={item}" for key, item in value.items())
    return f"{flag} {shlex.quote(str(value))}"


def say(message: str) -> None:
    """A message for the person at the terminal."""
    with suppress(OSError):
        if sys.stderr is not None:
            print(printable_lines(message), file=sys.stderr)


def standard_output() -> BinaryIO:
    if sys.stdout is None:
        raise InputError("Cannot write the result: standard output is closed. Use --out.")
    return sys.stdout.buffer


def show(text: str, encoding: str | None = None) -> None:
    """Write a result to standard output, by default in the terminal's own encoding."""
    end_progress()
    out = standard_output()
    out.write(text.encode(encoding or sys.stdout.encoding, "backslashreplace"))
    out.flush()


def run(words: list[str]) -> int:
    """From the words of a command line to its exit code. Only a failed check exits 1."""
    try:
        with arguments_worded(as_option), warnings.catch_warnings():
            warnings.showwarning = lambda text, *_: say(f"Warning: {text}")
            return int(_run(words))
    except KeyboardInterrupt:
        return int(Exit.INTERRUPTED)
    except InputError as error:
        say(f"Error: {error}")
    except MemoryError:
        say("Error: There is not enough memory for this. Ask for less.")
    except OSError as error:
        say(f"Error: Cannot read or write: {reason_for(error)}. Check the output, or use --out.")
    except Exception:
        import traceback

        say(traceback.format_exc())
        say("Error: baccarat-odds has crashed. That is its fault, and no verdict on your input.")
        return int(Exit.CRASH)
    return int(Exit.BAD_INPUT)


def _run(words: list[str]) -> int:
    if words == ["--version"]:
        from ..engine.batch.paths import chosen_path

        show(f"baccarat-odds {__version__}\nBatch kernel: {chosen_path()}\n")
        return Exit.FINE
    from .commands import run_subcommand

    return run_subcommand(words)


def _load_numpy_with_one_thread() -> None:
    """Its matrix library's other threads are slow to start, and our matrices are small."""
    if _MATRIX_THREADS not in os.environ:
        os.environ[_MATRIX_THREADS] = "1"
        import numpy  # noqa: F401

        del os.environ[_MATRIX_THREADS]  # a user's program that we run is not held to it


@contextmanager
def own_process() -> Iterator[None]:
    """Settings that only the command's own process may have."""

    def unwind(number: int, _: object) -> NoReturn:
        sys.exit(_KILLED + number)  # which removes any half-written file on the way

    for name, handler in {"SIGPIPE": signal.SIG_DFL, "SIGTERM": unwind, "SIGHUP": unwind}.items():
        number = getattr(signal, name, None)
        under_nohup = name == "SIGHUP" and number and signal.getsignal(number) == signal.SIG_IGN
        if number and not under_nohup:
            signal.signal(number, handler)  # type: ignore[arg-type]
    gc.set_threshold(SELDOM)
    _load_numpy_with_one_thread()
    yield
    gc.freeze()  # so that Python does not search them all for garbage as it exits
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:  # or Python would try again as it exits, and change the exit code
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
