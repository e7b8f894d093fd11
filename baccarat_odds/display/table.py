"""The table model. Cells keep exact values, which are rounded only when they are shown."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

from ..game.numbers import exact_text, pay_text, rounded


class Estimate(NamedTuple):
    """A simulated figure."""

    mean: float
    standard_error: float


@dataclass(frozen=True)
class Figure:
    """A number with the way to show it. A value of None is undefined."""

    value: Fraction | Estimate | float | None
    places: int = 6
    percent: bool = False
    root: bool = False  # show the value's square root
    text: str | None = None  # shown in place of the decimal

    def decimal(self, digits: int | None = None) -> str:
        """Correctly rounded, without a unit; empty if undefined."""
        if self.value is None:
            return ""
        places = self.places if digits is None else digits
        value = Fraction(self.value.mean if isinstance(self.value, Estimate) else self.value)
        if self.root:
            value = _rounded_root(value, places)
        return rounded(value * (100 if self.percent else 1), places)

    def shown(self, digits: int | None = None) -> str:
        if self.text is not None or self.value is None:
            return self.text or "-"
        unit = "%" if self.percent else ""
        if isinstance(self.value, Estimate):
            error = Figure(self.value.standard_error, self.places, self.percent)
            return f"{self.decimal(digits)}{unit} ± {error.decimal(digits)}{unit}"
        return self.decimal(digits) + unit

    @property
    def python(self) -> Fraction | Estimate | float | None:
        return (
            math.sqrt(self.value) if self.root and isinstance(self.value, Fraction) else self.value
        )


class Maths(str):
    """An expression as plain text, which Markdown and LaTeX set from its `latex`."""

    latex: str

    def __new__(cls, text: str, latex: str) -> "Maths":
        maths = super().__new__(cls, text)
        maths.latex = latex
        return maths


Cell = str | int | Figure | None


def percent(value: Fraction | Estimate | float | None, places: int = 4) -> Figure:
    return Figure(value, places, percent=True)


def pays(value: Fraction) -> Figure:
    return Figure(value, text=pay_text(value))


def fraction(value: Fraction) -> Figure:
    return Figure(value, text=exact_text(value))


@dataclass(frozen=True)
class Table:
    """A title, columns and rows, with the assumptions and other notes that go with them."""

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    assumptions: str = ""
    notes: Sequence[str] = ()

    @cached_property
    def numeric(self) -> list[bool]:
        """Whether each column holds numbers."""
        return [any(isinstance(cell, int | Figure) for cell in cells) for cells in zip(*self.rows)]

    @property
    def footer(self) -> list[str]:
        return [printable(note) for note in (self.assumptions, *self.notes) if note]

    def shown(self, digits: int | None) -> list[list[str]]:
        return [[_shown(cell, digits) for cell in row] for row in self.rows]

    def data_columns(self, digits: int | None) -> dict[tuple[str, str], list[Cell]]:
        """By heading and part: a figure gives its "exact" value, and its "decimal" or "percent"."""
        columns: dict[tuple[str, str], list[Cell]] = {}
        for heading, cells in zip(self.columns, zip(*self.rows)):
            for row, cell in enumerate(cells):
                for part, value in _data_parts(cell, digits).items():
                    columns.setdefault((heading, part), [None] * len(cells))[row] = value
        return columns


def key(heading: str) -> str:
    """A heading as a program would name it."""
    for words, name in (("Without pushes", "house edge without pushes"), ("Wins 1 in", "one in")):
        heading = heading.replace(words, name)  # as the attributes and JSON have them
    return re.sub(r"\W+", "_", heading.lower()).strip("_")


def printable(text: str) -> str:
    """Text with control characters spelt out, so that no terminal or format acts on them."""
    unsafe = r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\ud800-\udfff\ufffe\uffff]"
    return re.sub(unsafe, lambda match: ascii(match[0])[1:-1], text)


def json_ready(value: Any, *, integers: bool = False) -> Any:
    """Exact numbers become strings. With `integers`, Python's own ints stay as they are."""
    if isinstance(value, Fraction) or (type(value) is int and not integers):
        return exact_text(value)
    if isinstance(value, Estimate):
        return value._asdict()
    if isinstance(value, dict):
        return {str(name): json_ready(item, integers=integers) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [json_ready(item, integers=integers) for item in value]
    return value


def records(table: Table) -> list[dict[str, Any]]:
    """A table's rows for JSON."""

    def exact(cell: Cell) -> Any:
        if isinstance(cell, Figure):
            return cell.decimal() if cell.root else cell.value
        return cell

    return [dict(zip(map(key, table.columns), map(exact, row))) for row in table.rows]


def grid(
    title: str, corner: str, rows: Iterable[object], columns: Iterable[object], cells: Any
) -> Table:
    """A table with labels down the side and across the top."""
    labelled = [[str(label), *row] for label, row in zip(rows, cells)]
    return Table(title, [corner, *map(str, columns)], labelled)


def _shown(cell: Cell, digits: int | None) -> str:
    if isinstance(cell, Figure):
        return cell.shown(digits)
    if isinstance(cell, Maths):
        return cell
    return f"{cell:,}" if isinstance(cell, int) else printable(cell or "")


def _data_parts(cell: Cell, digits: int | None) -> dict[str, Cell]:
    if cell is None:
        return {}
    if not isinstance(cell, Figure):
        return {"": printable(cell) if isinstance(cell, str) else cell}
    if isinstance(cell.value, Estimate):
        parts = zip(("", "standard error"), cell.value)
        return {suffix: Figure(part, text=repr(part)) for suffix, part in parts}
    if isinstance(cell.value, float):
        return {"": Figure(cell.value, text=repr(cell.value))}
    decimal = Figure(cell.python, text=cell.decimal(digits))
    if cell.root:
        return {"": decimal}
    exact = None if cell.value is None else fraction(cell.value)
    return {"exact": exact, "percent" if cell.percent else "decimal": decimal}


def _rounded_root(square: Fraction, places: int) -> Fraction:
    scaled = square * 100**places
    below = math.isqrt(math.floor(scaled))
    half = Fraction(2 * below + 1, 2) ** 2
    return Fraction(below + (scaled > half or (scaled == half and below % 2 == 1)), 10**places)
