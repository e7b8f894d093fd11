"""The command line. It reads options and shows results, and holds no arithmetic."""

import os
import signal
import sys
import warnings
from collections.abc import Sequence
from itertools import pairwise

from ..game.errors import InputError
from ..version import __version__


def main(arguments: Sequence[str] | None = None) -> None:
    """Exits 0 if all is well, 1 if a check failed, 2 on bad input, and 3 on too little data."""
    if arguments is None and hasattr(signal, "SIGPIPE"):
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # `| head` is no failed check
    words = list(sys.argv[1:] if arguments is None else arguments)
    if words == ["--version"]:
        print(f"baccarat-odds {__version__}")
        sys.exit(0)
    try:
        from .commands import COMMANDS, build_app

        if not words or (words[0].startswith("-") and words[0] not in ("--help", "-h")):
            for before, word in pairwise(words):
                if word in COMMANDS and (not before.startswith("-") or "=" in before):
                    raise InputError(f"Put the subcommand first: baccarat-odds {word} [OPTIONS].")
            words.insert(0, "odds")
        app = build_app(words[0])
        with warnings.catch_warnings():
            warnings.showwarning = lambda text, *_: print(f"Warning: {text}", file=sys.stderr)
            app(words, prog_name="baccarat-odds")
    except InputError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)
    except OSError as error:  # standard output is full or closed
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        print(f"Error: Cannot write the result: {error.strerror}. Use --out.", file=sys.stderr)
        sys.exit(2)
