"""Python's search for garbage, which can take half the time of work that makes many objects."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

SELDOM = 3_000_000  # new objects between two searches


@contextmanager
def seldom_collected() -> Iterator[None]:
    """For work that makes hardly any garbage. Of overlapping callers, the first puts it back."""
    usual = gc.get_threshold()[0]
    if not 0 < usual < SELDOM:
        yield
        return
    gc.set_threshold(SELDOM)
    try:
        yield
    finally:
        gc.set_threshold(usual)
