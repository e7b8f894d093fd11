"""The shape that every format is read into: blocks of named columns of text."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from itertools import chain, count, islice
from typing import Any, NamedTuple, TypeVar

import numpy as np

from ...engine.arrays import Array, Ints
from ...support.errors import InputError

T = TypeVar("T")

ROWS = 20_000  # in a block that is made a row at a time
RECORDS = 5_000  # in a block that is made of records, which take more memory
MAX_COLUMNS = 1_000

_MOST_REMEMBERED = 200_000  # texts, by a parser


class Column:
    """Cells of text, held as the distinct texts and each row's place among them.

    They are worked out on first use, so a column that nobody reads costs little.
    """

    def __init__(
        self,
        encode: Callable[[], tuple[list[str], Ints]],
        split: Callable[[], "Words"] | None = None,
    ) -> None:
        self._encode, self._split = encode, split

    @classmethod
    def of(cls, texts: Sequence[str]) -> "Column":
        return cls(partial(distinct_in, texts))

    @classmethod
    def ready(cls, distinct: list[str], places: Ints) -> "Column":
        return cls(lambda: (distinct, places))

    @classmethod
    def of_lists(cls, words: "Words") -> "Column":
        def encode() -> tuple[list[str], Ints]:
            items, spans = words.items.texts(), zip(words.starts.tolist(), words.sizes.tolist())
            return distinct_in([" ".join(items[start : start + size]) for start, size in spans])

        return cls(encode, lambda: words)

    @cached_property
    def encoded(self) -> tuple[list[str], Ints]:
        return self._encode()

    @cached_property
    def words(self) -> "Words":
        if self._split:
            return self._split()
        distinct, places = self.encoded
        separator = separator_in(distinct[0] if distinct else "")
        sizes = np.array([text.count(separator) + 1 for text in distinct], int)
        words = Column.of(separator.join(distinct).split(separator))
        return Words(words, (np.cumsum(sizes) - sizes)[places], sizes[places])

    def changed(self, change: Callable[[str], str]) -> "Column":
        return Column(lambda: (list(map(change, self.encoded[0])), self.encoded[1]))

    def __getitem__(self, row: int) -> str:
        distinct, places = self.encoded
        return distinct[int(places[row])]

    def texts(self, rows: Ints | slice = slice(None)) -> list[str]:
        distinct, places = self.encoded
        return [distinct[place] for place in places[rows].tolist()]


class Words(NamedTuple):
    """The items of a column's cells in one run; where each cell's begin, and how many it has."""

    items: Column
    starts: Ints
    sizes: Ints


def separator_in(cell: str) -> str:
    return "," if "," in cell else " "


def distinct_in(values: Sequence[T]) -> tuple[list[T], Ints]:
    """The distinct values, and each one's place among them."""
    place = dict(zip(dict.fromkeys(values), count()))
    return list(place), np.fromiter(map(place.__getitem__, values), np.int32, len(values))


class Parser:
    """Parses whole columns, and each distinct text only once."""

    def __init__(self, parse: Callable[[str], Any], kind: Any = np.int8) -> None:
        self._parse, self._kind = lru_cache(_MOST_REMEMBERED)(parse), kind

    def __call__(self, column: Column) -> Array:
        distinct, places = column.encoded
        parsed = np.fromiter(map(self._parse, distinct), self._kind, len(distinct))
        return parsed.take(places)


@dataclass(frozen=True)
class TextBlock:
    columns: Mapping[str, Column]
    lines: Ints  # where each row stands in the log
    open_end: bool = False  # its one row ends the file with no line break, so may be cut short

    @classmethod
    def of(
        cls, columns: Mapping[str, Sequence[str]], lines: Sequence[int], open_end: bool = False
    ) -> "TextBlock":
        encoded = {name: Column.of(texts) for name, texts in columns.items()}
        return cls(encoded, np.array(lines, np.int64), open_end)

    def __len__(self) -> int:
        return len(self.lines)

    def column(self, name: str) -> Column:
        """A column that this block lacks is blank."""
        return self.columns.get(name) or Column.ready([""], np.zeros(len(self), np.int32))

    def row(self, number: int) -> list[str]:
        return [column[number] for column in self.columns.values()]

    def take(self, rows: Ints | slice) -> "TextBlock":
        texts = {name: column.texts(rows) for name, column in self.columns.items()}
        return TextBlock.of(texts, self.lines[rows].tolist())

    def records(self) -> Iterator[tuple[int, dict[str, str]]]:
        rows = zip(*(column.texts() for column in self.columns.values()))
        return zip(self.lines.tolist(), (dict(zip(self.columns, row)) for row in rows))


def joined(blocks: Sequence[TextBlock]) -> TextBlock:
    names = keys_of(block.columns for block in blocks)
    texts = {name: [t for block in blocks for t in block.column(name).texts()] for name in names}
    return TextBlock.of(texts, [line for block in blocks for line in block.lines.tolist()])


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


def record_blocks(records: Iterable[tuple[int, Mapping[str, str]]]) -> Iterator[TextBlock]:
    """Blocks from numbered records, which need not all have the same keys."""
    for batch in batches(records, RECORDS):
        lines, rows = zip(*batch)
        columns = {name: [row.get(name, "") for row in rows] for name in keys_of(rows)}
        yield TextBlock.of(columns, lines)


def keys_of(records: Iterable[Mapping[T, Any]]) -> list[T]:
    keys = list(dict.fromkeys(chain.from_iterable(records)))
    check_width(len(keys))
    return keys


def unique(names: Iterable[str]) -> list[str]:
    """Column names, tidied, with no blank and no two alike."""
    result: dict[str, None] = {}
    for place, name in enumerate(names, 1):
        name = " ".join(name.split()) or f"column {place}"
        while name in result:
            name += "'"
        result[name] = None
    return list(result)
