"""What every result can do: print, display in Jupyter, and convert."""

import json
from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..game.errors import InputError, choose, listed
from ..game.files import FilePath, write_files
from ..game.numbers import whole
from . import pages, sheets
from .table import Table, json_ready

if TYPE_CHECKING:
    import pandas

SCHEMA = 1
MAX_DIGITS = 1_000
SUFFIXES = {
    ".txt": "text",
    ".md": "markdown",
    ".csv": "csv",
    ".json": "json",
    ".html": "html",
    ".tex": "latex",
    ".xlsx": "xlsx",
}
_NOT_WRITTEN = (".pdf", ".doc", ".docx", ".xls", ".ods", ".png", ".svg", ".tsv", ".parquet", ".gz")
# The JSON keys that count a log's rows or name cards, and so hold plain integers.
_INTEGERS = {"coups", "illegal_coups", "counts", "findings", "unseen_faults", "logs"}
_INTEGERS |= {"wrong_cells", "cases"}
_RENDERERS = {
    "text": pages.text,
    "markdown": pages.markdown,
    "csv": sheets.csv_text,
    "html": pages.html_tables,
    "latex": pages.latex,
}


def read_format(format: str | None, path: FilePath | None = None, default: str = "text") -> str:
    """The format asked for, or else the one that the file's name implies."""
    if format is None:
        suffix = Path(path or "").suffix.lower()
        if suffix in _NOT_WRITTEN:
            raise InputError(
                f"Cannot write a {suffix} file. Name it {listed(SUFFIXES, 'or')}; "
                "a browser prints HTML as a PDF."
            )
        return SUFFIXES.get(".html" if suffix == ".htm" else suffix, default)
    return SUFFIXES.get(f".{format}") or choose(format, SUFFIXES.values(), "format")


def read_digits(digits: object) -> int | None:
    return None if digits is None else whole(digits, "the number of digits", 0, MAX_DIGITS)


class Result(ABC):
    """One or more tables, with the same figures as a JSON document."""

    @abstractmethod
    def _tables(self) -> Sequence[Table]:
        """The tables, with the main one first."""

    @abstractmethod
    def _data(self) -> dict[str, Any]:
        """The JSON document, in which ints and Fractions become strings."""

    def _tables_as(self, format: str) -> Sequence[Table]:
        return self._tables()

    def to_dict(self) -> dict[str, Any]:
        """The JSON document. Every exact number in it is a string."""
        data = self._data().items()
        return {"schema": SCHEMA} | {k: json_ready(v, integers=k in _INTEGERS) for k, v in data}

    def to_frame(self, table: int = 0) -> "pandas.DataFrame":
        """The main table, or a later one, with its ints and Fractions intact."""
        if isinstance(table, str):
            raise InputError(
                f"Give the table's index, from 0. For one bet, use [{table!r}].to_frame()."
            )
        tables = [entry for entry in self._tables() if entry.columns]
        return sheets.frame(tables[whole(table, "the table's index", 0, len(tables) - 1)])

    def render(self, format: str = "text", *, digits: int | None = None) -> str:
        """As "text", "markdown", "csv", "json", "html" or "latex", to `digits` decimal places."""
        format, digits = read_format(format), read_digits(digits)
        if format == "xlsx":
            raise InputError('A workbook is not text. Write it with save("odds.xlsx").')
        if format == "json":
            return json.dumps(self.to_dict(), indent=2) + "\n"
        return _RENDERERS[format](self._tables_as(format), digits)

    def save(self, path: FilePath, format: str | None = None, *, digits: int | None = None) -> None:
        """Write a file, whole or not at all. By default its name gives the format."""
        format = read_format(format, path)
        if format == "xlsx":
            content = sheets.xlsx(self._tables_as(format), read_digits(digits))
        else:
            text = self.render(format, digits=digits)
            fragment = format == "html" and text.startswith("<div")
            content = ('<meta charset="utf-8">\n' * fragment + text).encode()
        write_files({Path(path): content})

    def __repr__(self) -> str:
        return self.render().rstrip("\n")

    def _repr_html_(self) -> str:
        return self.render("html")


class Tables(Result):
    """A result that is no more than its tables and document."""

    def __init__(self, tables: Sequence[Table], data: dict[str, Any]) -> None:
        self._content, self._document = tables, data

    def _tables(self) -> Sequence[Table]:
        return self._content

    def _data(self) -> dict[str, Any]:
        return self._document
