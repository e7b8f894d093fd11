"""A progress bar for long runs, on a terminal only."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

_PATIENCE = 0.5  # seconds before a bar is worth showing


@contextmanager
def progress(task: str, total: int | None) -> Iterator[Callable[[int], None]]:
    """Gives a function to call with how much is done."""
    started = time.monotonic()
    bar = None
    with ExitStack() as stack:

        def report(done: int) -> None:
            nonlocal bar
            if bar is None and sys.stderr.isatty() and time.monotonic() - started > _PATIENCE:
                from rich.console import Console
                from rich.progress import Progress

                bar = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
                stack.enter_context(bar).add_task(task, total=total)
            if bar is not None:
                bar.update(bar.task_ids[0], completed=done)

        yield report
