"""Tables for programs and spreadsheets: CSV and xlsx."""

import csv
import io
import re
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from functools import reduce
from itertools import repeat
from operator import or_
from typing import Any

from ..support.bounds import Bounded
from ..support.errors import InputError, printable, printable_lines
from ..support.numbers import exact_text
from .layout import wrapped
from .table import Cell, Estimate, Figure, PayCell, Table, plain_text, shown

CSV_PARTS = ("exact", "decimal", "percent", "standard_error", "error_bound", "text")

_FORMULA = re.compile(r"\s*[-=+@＝＋－＠]")
_EXCEL_ESCAPE = re.compile("_(?=x[0-9A-Fa-f]{4}_)")  # Excel would read _x0041_ as A
_EXCEL_DIGITS = 15
_SHEET_NAME_UNITS = 31  # of UTF-16
_WIDEST_COLUMN = 60
_WIDTH_OF_NOTES = 100  # characters
_SHOWN_NUMBER = re.compile(r"(?P<mark>≈?)(?P<number>-?[\d,.]+)(?P<unit>%|:1|)( ± .*)?")


def csv_text(tables: Sequence[Table], digits: int | None) -> str:
    """One rectangle. Several tables are stacked, and a first column tells them apart."""
    names, rows = [], []
    tables = [table for table in tables if table.rows]
    for table in tables:
        title = {"table": _as_text(table.title)} if len(tables) > 1 else {}
        cells = [list(map(_csv_parts, table.columns, row, repeat(digits))) for row in table.rows]
        names += [*title, *(name for column in zip(*cells) for cell in column for name in cell)]
        shared = title | {"assumptions": _as_text(table.assumptions)}
        rows += [reduce(or_, row, shared) for row in cells]
    header = [*dict.fromkeys(names), "assumptions"]
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(map(_as_text, header))
    writer.writerows(map(row.get, header) for row in rows)
    return out.getvalue()


def _csv_parts(key: str, cell: Cell, digits: int | None) -> dict[str, str]:
    """What a cell puts in its own column, and in those beside it."""
    if cell is None:
        return {}
    if not isinstance(cell, Figure):
        return {key: str(cell) if isinstance(cell, int) else _as_text(plain_text(cell))}
    value = cell.value
    decimal = {f"{key}_percent" if cell.percent else f"{key}_decimal": cell.decimal(digits)}
    if isinstance(value, Estimate):
        return {key: repr(value.mean), f"{key}_standard_error": repr(value.standard_error)}
    if isinstance(value, Bounded):
        return {key: repr(value.value), **decimal, f"{key}_error_bound": repr(value.error_bound)}
    if isinstance(value, float) or cell.root:
        return {key: repr(value) if isinstance(value, float) else cell.decimal(digits)}
    parts = {key: "" if value is None else exact_text(value), **decimal}
    if isinstance(cell, PayCell) and cell.for_one:  # the numbers stay net, for programs
        parts[f"{key}_text"] = _as_text(str(cell.text))
    return parts


def _as_text(text: str) -> str:
    """A leading apostrophe keeps a spreadsheet from running text as a formula."""
    text = printable(text)
    return f"'{text}" if _FORMULA.match(text) else text


def xlsx(tables: Sequence[Table], digits: int | None) -> bytes:
    """A sheet for each table. Long numbers are text, since Excel keeps only 15 digits."""
    from lxml.etree import SerialisationError
    from openpyxl import Workbook

    book = Workbook()
    book.remove(book.active)
    book.properties.creator = None
    for number, table in enumerate(tables, 1):
        _fill(book.create_sheet(_sheet_name(f"{number} {table.caption}")), table, digits)
    out = io.BytesIO()
    try:
        book.save(out)
    except SerialisationError as error:  # openpyxl writes each sheet to a temporary file
        raise InputError(f"Cannot write the workbook: {error}. Make room on the disk.") from None
    return out.getvalue()


def _sheet_name(title: str) -> str:
    units = re.sub(r"[^\w,.%-]+", " ", title).encode("utf-16-le")
    return units[: 2 * _SHEET_NAME_UNITS].decode("utf-16-le", "ignore").strip()


def _fill(sheet: Any, table: Table, digits: int | None) -> None:
    from openpyxl.styles import Alignment, Font

    sheet.page_setup.orientation, sheet.page_setup.fitToHeight = "landscape", 0
    sheet.sheet_properties.pageSetUpPr.fitToPage = True
    _put(sheet.cell(1, 1), table.caption).font = Font("Calibri", size=13, bold=True)
    for column, (heading, cells) in enumerate(_sheet_columns(table), 1):
        side = "right" if any(isinstance(cell, int | Figure) for cell in cells) else "left"
        indent = 1 if column > 1 else 0  # or text would touch the number before it
        texts = [heading, *(plain_text(shown(cell, digits)) for cell in cells)]
        if any(isinstance(cell, int) and cell >= 10**_EXCEL_DIGITS for cell in cells):
            # A sum would skip a count that is text, so one such makes them all text.
            cells = texts[1:] = [text.replace(",", "") for text in texts[1:]]
        for row, (text, cell) in enumerate(zip(texts, [None, *cells]), 2):
            place = _put(sheet.cell(row, column), text, cell)
            place.alignment = Alignment(side, "top", wrap_text=side == "left", indent=indent)
        top = sheet.cell(2, column)
        top.font = Font("Calibri", size=11, bold=True)
        width = max(map(len, texts)) * 1.1 + 4
        sheet.column_dimensions[top.column_letter].width = min(width, _WIDEST_COLUMN)
    notes = [line for note in table.footer for line in wrapped(note, _WIDTH_OF_NOTES)]
    below = [*notes, *printable_lines(table.code).splitlines()]
    for row, line in enumerate(below, len(table.rows) + 4 if table.rows else 2):
        _put(sheet.cell(row, 1), line)


def _sheet_columns(table: Table) -> list[tuple[str, Sequence[Cell]]]:
    """The table as people read it, and at its right the exact fractions."""
    columns: list[tuple[str, Sequence[Cell]]] = []
    for heading, cells in zip(table.headings, zip(*table.rows)):
        parts = list(map(_sheet_parts, cells))
        for suffix in dict.fromkeys(suffix for part in parts for suffix in part):
            columns.append((heading + suffix, [part.get(suffix) for part in parts]))
    return sorted(columns, key=lambda column: column[0].endswith(", exact"))


def _sheet_parts(cell: Cell) -> dict[str, Cell]:
    """By what follows the heading of each one's column."""
    match cell:
        case PayCell(for_one=True):
            return {"": cell.written(for_one=False), ", as written": cell.shown()}
        case Figure(Estimate(_, error)):
            return {"": cell, ", standard error": replace(cell, value=Estimate(error, 0))}
        case Figure(Bounded() as value):
            return {"": cell, ", error bound": f"{value.error_bound * 1.1:.2g}"}  # rounded up
        case Figure(Fraction() as value, text=None, root=False, assumed=False):
            return {"": cell, ", exact": exact_text(value)}
    return {"": cell}


def _put(place: Any, text: str, cell: Cell = None) -> Any:
    """A figure goes in as a number, with the format that shows it as this text."""
    found = _SHOWN_NUMBER.fullmatch(text) if isinstance(cell, int | Figure) else None
    number = Decimal(found["number"].replace(",", "")) if found else Decimal()
    if found and len(number.as_tuple().digits) <= _EXCEL_DIGITS:
        place.value = float(number / 100 if found["unit"] == "%" else number)
        if isinstance(cell, Figure) and isinstance(cell.value, Estimate):
            place.value = cell.value.mean
        places = "0" * len(found["number"].partition(".")[2])
        style = f"#,##0.{places}".rstrip(".") + found["unit"].replace(":1", '":1"')
        place.number_format = f'"≈"{style};"≈"-{style}' if found["mark"] else style
    elif isinstance(cell, PayCell) and cell.value == 0:
        place.value, place.number_format = 0, f'"{text}"'
    elif text:
        place.value = _EXCEL_ESCAPE.sub("_x005F_", text)
        place.data_type, place.number_format = "s", "@"  # so that it is never a formula or a date
    return place
