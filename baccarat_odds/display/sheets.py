"""Tables for programs and spreadsheets: CSV, xlsx and DataFrames."""

import csv
import io
import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from .table import Cell, Figure, Table, key, printable

if TYPE_CHECKING:
    import pandas

_EXCEL_DIGITS = 15


def csv_text(tables: Sequence[Table], digits: int | None) -> str:
    """One rectangle. Several tables are stacked, and a first column tells them apart."""
    rows: list[dict[str, Cell]] = []
    tables = [table for table in tables if table.rows]
    for table in tables:
        columns = {
            key(f"{heading} {part.replace('exact', '')}"): cells
            for (heading, part), cells in table.data_columns(digits).items()
        }
        title = {"table": printable(table.title)} if len(tables) > 1 else {}
        last = {"assumptions": printable(table.assumptions)}
        rows += [title | dict(zip(columns, cells)) | last for cells in zip(*columns.values())]
    names = dict.fromkeys(name for row in rows for name in row if name != "assumptions")
    out = io.StringIO()
    writer = csv.DictWriter(out, [*names, "assumptions"], lineterminator="\n")
    writer.writeheader()
    writer.writerows({name: _csv_cell(cell) for name, cell in row.items()} for row in rows)
    return out.getvalue()


def _csv_cell(cell: Cell) -> str | int | None:
    if isinstance(cell, Figure):
        return cell.text
    # A leading apostrophe keeps a spreadsheet from running text as a formula.
    return f"'{cell}" if isinstance(cell, str) and re.match(r"\s*[=+@-]", cell) else cell


def xlsx(tables: Sequence[Table], digits: int | None) -> bytes:
    """A sheet for each table. Counts and fractions are text, since Excel keeps only 15 digits."""
    from openpyxl import Workbook

    book = Workbook()
    book.remove(book.worksheets[0])
    for number, table in enumerate(tables, 1):
        name = re.sub(r"[^\w,.%-]+", " ", f"{number} {table.title}")[:31].strip()
        _fill(book.create_sheet(name), table, digits)
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()


def _fill(sheet: Any, table: Table, digits: int | None) -> None:
    """The table as people read it, and to its right the exact fractions."""
    from openpyxl.styles import Alignment, Font

    columns = sorted(table.data_columns(digits).items(), key=lambda item: item[0][1] == "exact")
    _put(sheet, 1, 1, printable(table.title)).font = Font("Calibri", 13, bold=True)
    for column, ((heading, part), cells) in enumerate(columns, 1):
        heading += {"": "", "decimal": "", "percent": ", %"}.get(part, f", {part}")
        numeric = any(isinstance(cell, int | Figure) for cell in cells)
        placed = [_put(sheet, row, column, cell) for row, cell in enumerate([heading, *cells], 2)]
        placed[0].font = Font("Calibri", 11, bold=True)
        for target in placed:
            target.alignment = Alignment("right" if numeric else "left", wrap_text=not numeric)
        width = max(len(str(target.value or "")) for target in placed) * 1.1 + 2
        sheet.column_dimensions[placed[0].column_letter].width = min(width, 90)
    for row, note in enumerate(table.footer, len(table.rows) + 4):
        _put(sheet, row, 1, note)


def _put(sheet: Any, row: int, column: int, cell: Cell) -> Any:
    text = str(cell.text if isinstance(cell, Figure) else "" if cell is None else cell)
    target = sheet.cell(row, column)
    decimal = re.fullmatch(r"-?(\d+)(\.\d+)?", text) if isinstance(cell, Figure) else None
    if decimal and len(decimal[1]) + len((decimal[2] or ".")[1:]) <= _EXCEL_DIGITS:
        target.value = float(text)
        target.number_format = "0" + re.sub(r"\d", "0", decimal[2] or "")
    elif text:  # typed as text, so that it is never a formula or a date
        target.value, target.data_type, target.number_format = text, "s", "@"
    return target


def frame(table: Table) -> "pandas.DataFrame":
    """Object columns, so that no count or Fraction is ever turned into a float."""
    import pandas

    rows = [[c.python if isinstance(c, Figure) else c for c in row] for row in table.rows]
    result = pandas.DataFrame(rows, columns=list(map(key, table.columns)), dtype=object)
    result.attrs["assumptions"] = table.assumptions
    return result
