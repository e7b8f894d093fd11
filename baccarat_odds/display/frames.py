"""Tables as pandas DataFrames: exact, or as pandas users expect them."""

from collections.abc import Iterable, Sequence
from typing import Any, SupportsFloat

import pandas

from ..support.bounds import Bounded
from .table import (
    Cell,
    Combinations,
    Estimate,
    Figure,
    Label,
    Maths,
    PayList,
    Table,
    label,
    plain_text,
)

# What says how far a figure can be trusted, and the kind of figure that has it.
_ERRORS: dict[str, type] = {"standard_error": Estimate, "error_bound": Bounded}


def plain_frame(table: Table, *, floats: bool) -> pandas.DataFrame:
    """Object columns keep every count and Fraction whole. With `floats`, figures are numeric."""
    columns: dict[str, Any] = {}
    for place, key in enumerate(table.columns):
        values = [_python(row[place]) for row in table.rows]
        if floats and table.rows and table.numeric[place]:
            columns |= _in_floats(key, values, errors=["standard_error"])
        else:
            columns[key] = pandas.Series(values, dtype=object)
    return _assuming(table, pandas.DataFrame(columns))


def indexed_frame(table: Table) -> pandas.DataFrame:
    """Floats, indexed by what names the rows, and with no row of totals."""
    rows = table.rows[:-1] if table.ends_in_total else table.rows
    columns: dict[str, Any] = {}
    for place, key in enumerate(table.columns):
        cells = [row[place] for row in rows]
        values = list(map(_meaning, cells))
        if any(isinstance(cell, Figure | Combinations) for cell in cells):
            columns |= _in_floats(key, values, errors=_ERRORS)
        else:
            columns[key] = pandas.Series(values)
    frame, first = pandas.DataFrame(columns), next(iter(table.columns))
    names = {first: first} if table.row_names is None else table.row_names
    if names:
        frame = frame.set_index(list(names))
        frame.index.names = list(names.values())
    frame.columns = pandas.Index([label(key).meaning for key in frame.columns])
    return _assuming(table, frame)


def _assuming(table: Table, frame: pandas.DataFrame) -> pandas.DataFrame:
    frame.attrs["assumptions"] = table.assumptions
    return frame


def _python(cell: Cell) -> object:
    if isinstance(cell, Figure):
        return cell.python
    if isinstance(cell, Combinations):
        return int(cell)
    return str(plain_text(cell)) if isinstance(cell, str | Maths) else cell


def _meaning(cell: Cell) -> object:
    if isinstance(cell, PayList) and len(cell.pays) == 1:
        return float(cell.pays[0])
    return cell.meaning if isinstance(cell, Label) else _python(cell)


def _in_floats(key: str, values: Sequence[object], errors: Iterable[str]) -> dict[str, Any]:
    """A column of figures, in which words have no number; and beside it any errors."""
    numbers = [float(value) if isinstance(value, SupportsFloat) else None for value in values]
    columns = {key: pandas.Series(numbers, dtype=float)}
    for error in errors:
        if any(isinstance(value, _ERRORS[error]) for value in values):
            sizes = [getattr(value, error, None) for value in values]
            columns[f"{key}_{error}"] = pandas.Series(sizes, dtype=float)
    return columns
