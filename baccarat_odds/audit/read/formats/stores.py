"""Logs that are tables already: DataFrames, workbooks, Parquet files and SQLite databases."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import cached_property
from itertools import islice
from pathlib import Path, PurePath
from typing import Any, Self
from urllib.parse import quote
from zipfile import ZipFile, is_zipfile

from ....support.errors import InputError, quoted, suggestion
from ....support.workbooks import Sheet, sheets_of_values
from .. import arrow
from ..account import Account
from ..blocks import TextBlock, check_width, unique
from ..grids import grid_blocks, shape_of
from ..sources import JOURNALS, OLD_WORKBOOK, check_unpacked
from ..values import as_text
from . import LogTable

MAX_WORKBOOK = 500_000_000  # bytes, unpacked

# Views are left alone: one could run for ever.
_TABLES = "SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage > 0"
MAX_TABLES = 1_000


class Frame(LogTable):
    format = "dataframe"
    in_words = "a DataFrame"
    unit = "row"

    def found(self) -> Iterator[Self]:
        if hasattr(self.source.data, "iloc"):
            yield self

    def cut(self, account: Account) -> Iterator[TextBlock]:
        if not any(self.found()):
            raise InputError("The layout is of a DataFrame. Save another from this log.")
        frame = self.source.data
        if frame.ndim == 1:
            frame = frame.to_frame("value" if frame.name is None else frame.name)
        if any(frame.index.names) or frame.index.dtype.kind not in "iu":
            frame = frame.reset_index(allow_duplicates=True)
        check_width(len(frame.columns))
        headed = not all(isinstance(name, int) for name in frame.columns)
        names = unique(as_text(name) if headed else "" for name in frame.columns)
        for start in range(0, max(1, len(frame)), self.block_size):
            part = frame.iloc[start : start + self.block_size]
            texts = (list(map(as_text, part.iloc[:, n].tolist())) for n in range(len(names)))
            yield TextBlock.of(dict(zip(names, texts)), range(start + 1, start + len(part) + 1))


class Workbook(LogTable):
    format = "xlsx"
    in_words = "a workbook, sheet {!r}"
    unit = "row"

    def found(self) -> Iterator[Self]:
        if self.source.head.startswith((b"PK\x03\x04", OLD_WORKBOOK)):
            for name, sheet in self._sheets.items():
                header, width = shape_of([row for _, row in islice(sheet(), 500)])
                yield self.shaped(name, header=header, width=width)

    def cut(self, account: Account) -> Iterator[TextBlock]:
        if self.part not in self._sheets:
            hint = suggestion(self.part, self._sheets)
            raise InputError(f"There is no sheet {quoted(self.part)}. {hint}")
        rows, layout = self._sheets[self.part](), self.layout
        return grid_blocks(rows, layout.header, layout.width, account, self.block_size)

    @cached_property
    def _sheets(self) -> dict[str, Sheet]:
        path = self.source.file
        if is_zipfile(path):
            with ZipFile(path) as book:
                check_unpacked(sum(member.file_size for member in book.infolist()), MAX_WORKBOOK)
        return sheets_of_values(path.read_bytes())


class Parquet(LogTable):
    format = in_words = "parquet"
    unit = "row"

    def found(self) -> Iterator[Self]:
        if self.source.head.startswith(b"PAR1"):
            yield self

    def cut(self, account: Account) -> Iterator[TextBlock]:
        if not arrow.IS_INSTALLED:
            raise InputError("Parquet needs pyarrow, which this platform lacks. Save it as CSV.")
        import pyarrow
        from pyarrow import parquet

        row = 1
        try:
            with parquet.ParquetFile(self.source.file) as file:
                for batch in file.iter_batches(self.block_size):
                    block = arrow.table_block(batch)
                    yield replace(block, lines=block.lines + row)
                    row += len(block)
        except (pyarrow.ArrowException, UnicodeError) as error:
            raise InputError(f"The Parquet file is broken ({error}). Write it again.") from None


class Database(LogTable):
    format = "sqlite"
    in_words = "SQLite, table {!r}"
    unit = "row"

    def found(self) -> Iterator[Self]:
        if self.source.head.startswith(b"SQLite format 3\0"):
            with self._connection() as database:
                names = [as_text(name) for (name,) in database.execute(_TABLES)]
            if len(names) > MAX_TABLES:
                raise InputError(f"The database has over {MAX_TABLES:,} tables. Export the log.")
            yield from (self.shaped(name) for name in names if not name.startswith("sqlite_"))

    def cut(self, account: Account) -> Iterator[TextBlock]:
        with self._connection() as database:
            table = self.part.replace('"', '""')
            cursor = database.execute(f'SELECT * FROM "{table}" NOT INDEXED')
            names, done = unique(column[0] for column in cursor.description), 0
            while rows := cursor.fetchmany(self.block_size):
                columns = (list(map(as_text, column)) for column in zip(*rows))
                yield TextBlock.of(dict(zip(names, columns)), range(done + 1, done + len(rows) + 1))
                done += len(rows)

    @contextmanager
    def _connection(self) -> Iterator[Any]:
        import sqlite3

        path = self.source.file.resolve()
        # With no journal beside it, "immutable" keeps SQLite from making one.
        beside = any(Path(f"{path}{suffix}").exists() for suffix in JOURNALS)
        try:
            address = uri(path, "mode=ro" if beside else "immutable=1")
            with closing(sqlite3.connect(address, uri=True)) as database:
                database.text_factory = bytes
                database.execute("PRAGMA trusted_schema = OFF")
                yield database
        except (sqlite3.Error, UnicodeError) as error:
            if getattr(error, "sqlite_errorname", "") == "SQLITE_READONLY_ROLLBACK":
                raise InputError(
                    "The database was left in the middle of a write, as its -journal file shows. "
                    "Open it once with sqlite3, which undoes that write."
                ) from None
            raise InputError(f"Cannot read the database ({error}). Copy it again.") from None


def uri(path: PurePath, query: str) -> str:
    """SQLite takes no host in a URI, so a network path goes after an empty one."""
    return f"file:///{quote(os.fsencode(path.as_posix().removeprefix('/')), safe='/:')}?{query}"
