"""Tables for programs and spreadsheets: CSV and xlsx."""

import csv
import io
import math
import re
from collections.abc import Sequence
from functools import cache
from typing import Any

from ..support.errors import printable, printable_lines
from .table import Cell, CellPart, Figure, Maths, Table

_FORMULA = re.compile(r"\s*[-=+@＝＋－＠]")
_EXCEL_DIGITS = 15
_SHEET_NAME_UNITS = 31  # of UTF-16
_WIDEST_COLUMN = 90
_AFTER_HEADING: dict[CellPart, str] = {
    "exact": ", exact",
    "percent": ", %",
    "standard_error": ", standard error",
    "error_bound": ", error bound",
    "text": ", as written",
}


def csv_text(tables: Sequence[Table], digits: int | None) -> str:
    """One rectangle. Several tables are stacked, and a first column tells them apart."""
    rows: list[dict[str, Cell]] = []
    tables = [table for table in tables if table.rows]
    for table in tables:
        columns: dict[str, list[Cell]] = {}
        for (key, part), cells in table.data_columns(digits).items():
            # Exact and bounded figures share a column.
            name = key if part in ("value", "exact") else f"{key}_{part}"
            earlier = columns.get(name, cells)
            columns[name] = [old if new is None else new for old, new in zip(earlier, cells)]
        title = {"table": printable(table.title)} if len(tables) > 1 else {}
        last = {"assumptions": printable(table.assumptions)}
        rows += [title | dict(zip(columns, cells)) | last for cells in zip(*columns.values())]
    names = dict.fromkeys(name for row in rows for name in row if name != "assumptions")
    out = io.StringIO()
    header = [*names, "assumptions"]
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(_csv_cell(printable(name)) for name in header)
    writer.writerows([_csv_cell(row.get(name)) for name in header] for row in rows)
    return out.getvalue()


def _csv_cell(cell: Cell) -> Cell:
    if isinstance(cell, Figure):
        return cell.text
    # A leading apostrophe keeps a spreadsheet from running text as a formula.
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def xlsx(tables: Sequence[Table], digits: int | None) -> bytes:
    """A sheet for each table. Counts and fractions are text, since Excel keeps only 15 digits."""
    from xlsxwriter import Workbook

    out = io.BytesIO()
    with Workbook(out, {"in_memory": True}) as book:
        for number, table in enumerate(tables, 1):
            _Sheet(book, _sheet_name(f"{number} {table.title}")).fill(table, digits)
    return out.getvalue()


def _sheet_name(title: str) -> str:
    units = re.sub(r"[^\w,.%-]+", " ", title).encode("utf-16-le")
    return units[: 2 * _SHEET_NAME_UNITS].decode("utf-16-le", "ignore").strip()


class _Sheet:
    def __init__(self, book: Any, name: str) -> None:
        self._sheet = book.add_worksheet(name)
        self._style = cache(lambda **style: book.add_format(style))

    def fill(self, table: Table, digits: int | None) -> None:
        """The table as people read it, and to its right the exact fractions."""
        self._put(0, 0, printable(table.title), bold=True, font_size=13)
        data = table.data_columns(digits)
        rounded = [(key, part) for key, part in data if part != "exact"]
        exact = [(key, part) for key, part in data if part == "exact"]
        for column, (key, part) in enumerate(rounded + exact):
            cells = data[key, part]
            heading = printable(table.columns[key]) + _AFTER_HEADING.get(part, "")
            numeric = any(isinstance(cell, int | Figure) for cell in cells)
            style = {"align": "right" if numeric else "left", "text_wrap": not numeric}
            self._put(1, column, heading, bold=True, **style)
            for row, cell in enumerate(cells, 2):
                self._put(row, column, cell, **style)
            longest = max(len(_text(cell)) for cell in (heading, *cells))
            self._sheet.set_column(column, column, min(longest * 1.1 + 2, _WIDEST_COLUMN))
        below = [*table.footer, *printable_lines(table.code).splitlines()]
        for row, line in enumerate(below, len(table.rows) + 3 if table.rows else 1):
            self._put(row, 0, line)

    def _put(self, row: int, column: int, cell: Cell, **style: object) -> None:
        text = _text(cell)
        decimal = re.fullmatch(r"-?(\d+)\.?(\d*)", text) if isinstance(cell, Figure) else None
        if decimal and len(decimal[1] + decimal[2]) <= _EXCEL_DIGITS:
            pattern = f"0.{'0' * len(decimal[2])}".rstrip(".")
            self._sheet.write_number(
                row, column, float(text), self._style(num_format=pattern, **style)
            )
        elif isinstance(cell, Figure) and _is_unrounded_float(cell):
            self._sheet.write_number(row, column, cell.value, self._style(**style))
        elif text:  # typed as text, so that it is never a formula, a date or markup
            # xlsxwriter takes this for its own markup, and would not escape it.
            if text.startswith("<r>") and text.endswith("</r>"):
                text += " "
            self._sheet.write_string(row, column, text, self._style(num_format="@", **style))


def _is_unrounded_float(figure: Figure) -> bool:
    """As a simulated figure is. A spreadsheet holds floats, so it loses nothing of one."""
    value = figure.value
    return isinstance(value, float) and math.isfinite(value) and figure.text == repr(value)


def _text(cell: Cell) -> str:
    value = cell.text if isinstance(cell, Figure | Maths) else cell
    return "" if value is None else str(value)
