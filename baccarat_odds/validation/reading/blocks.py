"""The shape that every kind of file is read into: blocks of named columns of text."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, TypeVar

from ...game.errors import InputError

T = TypeVar("T")

ROWS = 20_000  # in a block
MAX_COLUMNS = 1_000
CUT_SHORT = "the last line is cut short"


@dataclass
class Block:
    columns: dict[str, Sequence[str]]
    lines: Sequence[int]
    headed: bool = True  # whether the file named the columns
    open_end: bool = False  # its one row ends the file with no line break, so may be cut short


@dataclass
class Skips:
    """The rows left out: for each reason, how many, and the first."""

    reasons: dict[str, tuple[int, int]] = field(default_factory=dict)
    lost: int = 0  # those that may have been coups

    def add(self, reason: str, line: int, count: int = 1, *, lost: bool = False) -> None:
        so_far, first = self.reasons.get(reason, (0, line))
        self.reasons[reason] = so_far + count, min(first, line)
        self.lost += count * lost


@dataclass(frozen=True)
class Layout:
    """One way to read a source. It gives blocks from a sample of the source, or from all of it."""

    description: str
    blocks: Callable[[bool, Skips], Iterator[Block]]  # True for the sample
    unit: str = "line"
    path: tuple[str | None, ...] | None = None  # to its records, within JSON


def batches(items: Iterable[T], size: int = ROWS) -> Iterator[list[T]]:
    items = iter(items)
    while batch := list(islice(items, size)):
        yield batch


def check_width(columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise InputError(
            f"A row has {columns:,} fields, and the limit is {MAX_COLUMNS:,}. "
            "Log one coup to a row, with the same fields in each."
        )


def record_blocks(records: Iterable[tuple[int, dict[str, Any]]]) -> Iterator[Block]:
    """Blocks from numbered records, which need not all have the same keys."""
    for batch in batches(records):
        lines, rows = zip(*batch)
        names = dict.fromkeys(key for keys in dict.fromkeys(map(tuple, rows)) for key in keys)
        check_width(len(names))
        yield Block({name: [str(row.get(name, "")) for row in rows] for name in names}, lines)


def unique(names: Iterable[str]) -> list[str]:
    """Column names, tidied, with no blank and no two alike."""
    result: list[str] = []
    for place, name in enumerate(names, 1):
        name = " ".join(name.split()) or f"column {place}"
        while name in result:
            name += "'"
        result.append(name)
    return result
