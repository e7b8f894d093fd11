"""What every result can do: print, display in Jupyter, and convert."""

import json
import os
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from enum import Enum, auto
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Literal, NoReturn, Unpack

from ..support.errors import (
    InputError,
    argument,
    check_keywords,
    choose,
    listed,
    printable,
    quoted,
    suggestion,
)
from ..support.files import FilePath, write_files
from ..support.numbers import whole
from .latex import captioned, latex, latex_text
from .pages import html_tables, html_text, markdown, markdown_text, text
from .sheets import csv_text, xlsx
from .table import Estimate, Table, json_ready, plain_text, records
from .view import View, ViewOptions

if TYPE_CHECKING:
    import pandas

Format = Literal["text", "markdown", "csv", "json", "html", "latex", "xlsx", "png", "svg"]

SCHEMA = 1
CHARTS = ("png", "svg")
SUFFIXES: dict[str, Format] = {
    ".txt": "text",
    ".md": "markdown",
    ".csv": "csv",
    ".json": "json",
    ".html": "html",
    ".tex": "latex",
    ".xlsx": "xlsx",
    ".png": "png",
    ".svg": "svg",
}
_OF_FRAMES = ("loc", "iloc", "index", "columns", "head", "groupby", "sort_values", "to_csv", "T")
_WORDS_FOR_A_FRAME = {"df", "dataframe", "pandas", "table"}
_NOT_WRITTEN = (".pdf", ".doc", ".docx", ".xls", ".ods", ".jpg", ".tsv", ".parquet", ".gz")
_PAGES = {"text": text, "markdown": markdown, "html": html_tables, "latex": latex}
_FIGURES = {"markdown": markdown_text, "html": html_text, "latex": latex_text}


class Audience(Enum):
    """Who a result's tables are laid out for."""

    PAGE = auto()  # text, Markdown, HTML and LaTeX
    WORKBOOK = auto()  # everything, in tables that each stand alone
    FRAME = auto()  # the same, with the main table first
    CSV = auto()  # one rectangle

    @property
    def is_people(self) -> bool:
        return self == Audience.PAGE


_AUDIENCES = {"csv": Audience.CSV, "json": Audience.WORKBOOK, "xlsx": Audience.WORKBOOK}


def read_format(
    format: str | None, path: FilePath | None = None, default: Format = "text"
) -> Format:
    """The format asked for, or else the one that the file's name implies."""
    if format is not None:
        return SUFFIXES.get(f".{format}") or choose(format, SUFFIXES.values(), "format")
    suffix = Path(path or "").suffix.lower()
    if suffix in _NOT_WRITTEN:
        raise InputError(
            f"Cannot write a {suffix} file. Name it {listed(SUFFIXES, 'or')}; "
            "a browser prints HTML as a PDF."
        )
    return implied_format(path or "") or default


def _read_view(digits: int | None, options: ViewOptions) -> View:
    check_keywords("render", options, ["format", "digits", *ViewOptions.__annotations__])
    return View.read(digits=digits, **options)


def implied_format(path: FilePath) -> Format | None:
    suffix = Path(path).suffix.lower()
    return SUFFIXES.get(".html" if suffix == ".htm" else suffix)


def _briefly(value: object) -> str:
    """What follows an attribute's name in a repr."""
    if isinstance(value, Estimate):
        return f"={value.mean:.6g}±{value.standard_error:.2g}"
    if isinstance(value, Fraction | float):
        return f"≈{float(value):.6g}"
    return f"={quoted(value)}" if isinstance(value, str) else f"={value}"


def _has_words(name: str, other: str) -> bool:
    """Whether a name has every word of another, as win_probability has those of probability."""
    return set(other.split("_")) <= set(name.split("_"))


class Result(ABC):
    """What every result can do.

    `print()` shows its tables as text, and Jupyter shows them as HTML. Results can be pickled, and
    they compare by their figures.
    """

    _in_brief: ClassVar[tuple[str, ...]] = ()  # the attributes that repr shows
    _integer_keys: Collection[str] = ()  # the JSON keys under which ints are small, and stay so

    def __init_subclass__(cls) -> None:
        """Keep the hash, which `__eq__` would remove, and a dataclass would take from its dicts."""
        super().__init_subclass__()
        hashes = (vars(base).get("__hash__") for base in cls.__mro__)
        cls.__hash__ = next(filter(None, hashes))  # type: ignore[method-assign]

    @abstractmethod
    def _tables(self, audience: Audience) -> Sequence[Table]:
        """The tables, with the main one first."""

    @abstractmethod
    def _data(self) -> dict[str, Any]:
        """The JSON document, in which ints and Fractions become strings."""

    def _with_columns(self, audience: Audience) -> list[Table]:
        return [table for table in self._tables(audience) if table.columns]

    def to_dict(self) -> dict[str, Any]:
        """The JSON document. Every exact number in it is a string."""
        return self._document_of(self._data())

    def _document_of(self, data: dict[str, Any]) -> dict[str, Any]:
        ready = {key: json_ready(data[key], integers=key in self._integer_keys) for key in data}
        return {"schema": SCHEMA, **ready}

    @property
    def frame(self) -> "pandas.DataFrame":
        """The main table in floats, indexed by what names its rows, with no row of totals.

        `to_frame()` has the exact figures, and the other tables.
        """
        from .frames import indexed_frame

        return indexed_frame(self._with_columns(Audience.FRAME)[0])

    def to_frame(self, table: int = 0, *, floats: bool = False) -> "pandas.DataFrame":
        """The main table, or a later one, with its ints and Fractions intact.

        It is laid out as it is printed, with numbered rows and any total. With `floats`, its
        figures are rounded to floats. For `.loc`, `groupby` and `plot`, use `frame` instead.
        """
        if isinstance(table, str):
            raise InputError(
                f"Give the table's index, from 0. For one bet, use [{table!r}].to_frame()."
            )
        from .frames import plain_frame

        tables = self._with_columns(Audience.FRAME)
        index = whole(table, "the table's index", 0, len(tables) - 1)
        return plain_frame(tables[index], floats=floats)

    def render(
        self, format: str = "text", *, digits: int | None = None, **options: Unpack[ViewOptions]
    ) -> str:
        """The tables as text.

        - `format`: "text", "markdown", "csv", "json", "html" or "latex".
        - `digits`: the number of decimal places.
        - `only`: one table, by its number or words of its title.
        - `show`, `figure`: some columns, or one figure alone, by their keys.
        - `out_of`: another total to count combinations out of.
        - `pays_as`: "to" or "for".
        - `caption`, `label`: a single table's title, and in LaTeX its label.
        """
        chosen = read_format(format)
        if chosen in ("xlsx", *CHARTS):
            raise InputError(f'{chosen} is not text. Write it with save("odds.{chosen}").')
        return self._render(chosen, _read_view(digits, options))

    def save(
        self,
        path: FilePath,
        format: str | None = None,
        *,
        digits: int | None = None,
        **options: Unpack[ViewOptions],
    ) -> None:
        """Write a file, whole or not at all. By default its name gives the format.

        A .png or .svg file gets the chart. The keywords are those of `render`.
        """
        chosen = read_format(format, path)
        view = _read_view(digits, options)
        if chosen in CHARTS:
            from .plotting import image

            if not hasattr(self, "plot"):
                raise InputError("This result has no chart. Write its tables, as .html or .xlsx.")
            if view != View():
                raise InputError("A chart is of the whole result. Leave out options for tables.")
            content, _ = image(self.plot, chosen)
        elif chosen == "xlsx":
            content = xlsx(self._viewed(chosen, view), view.digits)
        else:
            text = self._render(chosen, view)
            if chosen == "html" and text.startswith("<div"):  # a fragment, and not a whole page
                text = f'<meta charset="utf-8">\n{text}'
            content = text.encode()
        write_files({os.fspath(path): content})

    def _render(self, format: Format, view: View) -> str:
        if format == "json":
            return json.dumps(self._document_of(self._viewed_data(view)), indent=2) + "\n"
        tables = self._viewed(format, view)
        if view.figure is not None and format != "csv":
            return _FIGURES.get(format, plain_text)(tables[0].shown(view.digits)[0][-1]) + "\n"
        return written(tables, format, view)

    def _viewed(self, format: Format, view: View) -> Sequence[Table]:
        """The tables that a view prints. One figure is the last cell of a table of one row."""
        if view.label is not None and format != "latex":
            raise InputError(f"{argument('label')} is for LaTeX. Leave it out of {format}.")
        if view.out_of or view.pays_as:
            view.check_applies(self._tables(Audience.WORKBOOK))
        audience = _AUDIENCES.get(format, Audience.PAGE)
        if view.is_partial:
            from .choosing import chosen

            # A grid or a shortened list is for people, and may lack a column that programs get.
            layouts = [Audience.PAGE] if audience.is_people else []
            tables = chosen(map(self._with_columns, [*layouts, Audience.WORKBOOK]), view)
        else:
            tables = self._tables(audience)
        if format == "csv" and (view.is_partial or any(table.is_simulated for table in tables)):
            tables = [table.standing_alone() for table in tables]
        return view.worded(tables)

    def _viewed_data(self, view: View) -> dict[str, Any]:
        data = self._data()
        if view == View(view.digits):
            return data
        tables = self._viewed("json", view)
        if view.is_partial:
            listed = [{"title": t.title, "notes": t.footer, "rows": records(t)} for t in tables]
            data = {"shoe": data.get("shoe"), "rules": data.get("rules"), "tables": listed}
        if view.figure is not None:
            data["figure"] = plain_text(tables[0].shown(view.digits)[0][-1])
        worded: dict[str, Any] = view.worded_data(data)
        return worded

    def __eq__(self, other: object) -> bool:
        if type(other) is not type(self):
            return NotImplemented
        return self.to_dict() == other.to_dict()

    def __hash__(self) -> int:
        return hash((type(self), self._gist()))

    def __str__(self) -> str:
        return self.render().rstrip("\n")

    def __repr__(self) -> str:
        gist = f"{self._gist()}; " if self._gist() else ""
        return f"<{type(self).__name__}: {printable(gist)}print it, or use .frame>"

    def _gist(self) -> str:
        return ", ".join(name + _briefly(getattr(self, name)) for name in self._in_brief)

    if not TYPE_CHECKING:  # which would take any name for an attribute

        def __getattr__(self, name: str) -> NoReturn:
            hint = "" if name.startswith("_") else f" {self._where_to_find(name)}"
            message = f"{type(self).__name__} has no attribute {name!r}.{hint}"
            raise AttributeError(message, name=name)  # with a name, Python adds no hint of its own

        def __iter__(self) -> NoReturn:
            """pandas.DataFrame(result) comes here."""
            raise TypeError(f"{type(self).__name__} has no items. {self._where_to_find('table')}")

    def _where_to_find(self, name: str) -> str:
        if name in _OF_FRAMES:
            return f"That belongs to a DataFrame: use .frame.{name}."
        if _WORDS_FOR_A_FRAME & set(name.split("_")):
            return "For its table as a DataFrame, use .frame."
        known = [each for each in dir(self) if not each.startswith("_")]
        alike = [each for each in known if _has_words(each, name) or _has_words(name, each)]
        if alike:
            return f"Did you mean {listed(map(repr, alike), 'or')}?"
        return suggestion(name, known, otherwise=f"It has {listed(known)}.")

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        """IPython shows the whole of a result that stands alone."""
        return {"text/plain": str(self)}

    def _repr_html_(self) -> str:
        return self.render("html")


class Tables(Result):
    """A result that is no more than its tables and document."""

    def __init__(
        self, tables: Sequence[Table], data: dict[str, Any], integer_keys: Collection[str] = ()
    ) -> None:
        self._content, self._document, self._integer_keys = tables, data, integer_keys

    def _tables(self, audience: Audience) -> Sequence[Table]:
        return self._content

    def _data(self) -> dict[str, Any]:
        return self._document


def written(tables: Sequence[Table], format: Format, view: View) -> str:
    if format == "csv":
        return csv_text(tables, view.digits)
    if format == "latex" and (view.caption or view.label):
        return captioned(tables[0], view.digits, view.label)
    return _PAGES[format](list(_stated_once(tables)), view.digits)


def _stated_once(tables: Iterable[Table]) -> Iterator[Table]:
    """The tables of one page, which state their assumptions only where those change."""
    stated = ""
    for table in tables:
        yield replace(table, assumptions="") if table.assumptions == stated else table
        stated = table.assumptions or stated
