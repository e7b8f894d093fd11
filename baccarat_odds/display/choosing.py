"""Choosing part of a result: one table, some columns, or one figure."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from ..support.errors import InputError, argument, listed, plural, quoted
from ..support.titles import Titled, title_of
from .sheets import CSV_PARTS
from .table import Cell, Figure, Label, Maths, Table, plain_text
from .view import View

_MOST_LISTED = 12  # rows, in a message


def chosen(layouts: Iterable[Sequence[Table]], view: View) -> Sequence[Table]:
    """What a view picks, from the first layout of a result that has it."""
    for tables in layouts:
        try:
            return _picked(tables, view)
        except InputError as error:
            refusal = error
        if view.only is not None and view.only.strip().isdecimal():  # the next has other numbers
            view = replace(view, only=_one_table(tables, view.only).title)
    raise refusal


def _picked(tables: Sequence[Table], view: View) -> Sequence[Table]:
    if view.only is not None:
        tables = [_one_table(tables, view.only)]
    if view.figure is not None:
        return [_one_figure(tables, view.figure).alone()]
    if view.show:
        tables = _some_columns(tables, view.show)
    if len(tables) > 1 and (view.caption, view.label) != (None, None):
        raise InputError(
            f"A caption or a label is for one table. Choose it with {argument('only')}:"
            + _menu(tables, range(len(tables)))
        )
    return tables if view.caption is None else [replace(tables[0], title=view.caption)]


def _menu(tables: Sequence[Table], places: Iterable[int]) -> str:
    return "".join(f"\n    {place + 1}: {tables[place].caption}" for place in places)


def _one_table(tables: Sequence[Table], wanted: str) -> Table:
    """The table with this number, or with these words in its title."""
    found = named_by(wanted, [table.title for table in tables])
    if len(found) == 1:
        return tables[found[0]]
    problem = f"fits {plural(len(found), 'table')}" if found else "fits no table"
    menu = _menu(tables, found or range(len(tables)))
    raise InputError(
        f"{argument('only', wanted)} {problem}. Give one's number, or words of its title:{menu}"
    )


def named_by(wanted: str, names: Sequence[str]) -> list[int]:
    """The place with this number, or those of the names that these words fit, by key or title."""
    if wanted.strip().isdecimal():
        return [n for n in range(len(names)) if str(n + 1) == wanted.strip()]
    typed = _words(wanted)
    if not typed:
        return []
    by_key = _fitting(typed, [_words(name) for name in names])
    by_title = _fitting(typed, [_words(title_of(name)) for name in names])
    return by_title if not by_key or (len(by_key) > 1 and len(by_title) == 1) else by_key


def _fitting(typed: list[str], words: Sequence[list[str]]) -> list[int]:
    same = [n for n, name in enumerate(words) if name == typed]
    holding = [n for n, name in enumerate(words) if set(typed) <= set(name)]
    partly = [n for n, name in enumerate(words) if all(word in " ".join(name) for word in typed)]
    return same or holding or partly


def _words(text: str) -> list[str]:
    return re.findall(r"[\w-]+(?:\.\d+)?", text.casefold().replace("_", " "))


def _column_key(table: Table, key: str) -> str | None:
    """The column that a CSV key belongs to: house_edge_percent is part of house_edge."""
    spellings = [key, *(key.removesuffix(f"_{part}") for part in CSV_PARTS)]
    return next((spelling for spelling in spellings if spelling in table.columns), None)


def _has_column(tables: Sequence[Table], key: str) -> bool:
    return any(_column_key(table, key) is not None for table in tables)


def _some_columns(tables: Sequence[Table], keys: Sequence[str]) -> list[Table]:
    """The tables that have any of these columns, with those alone beside their rows' names."""
    for key in keys:
        if not _has_column(tables, key):
            raise InputError(f"There is no column {quoted(key)}. {_keys_on_offer(tables)}")
    narrowed = []
    for table in tables:
        own = [found for key in keys if (found := _column_key(table, key)) is not None]
        if own:
            narrowed.append(_with_columns(table, own))
    return narrowed


def _keys_on_offer(tables: Sequence[Table]) -> str:
    keys = dict.fromkeys(key for table in tables for key in table.columns if key)
    return f"The keys are {listed(keys)}."


def _with_columns(table: Table, keys: Sequence[str]) -> Table:
    naming = [key for key in _naming_keys(table) if key not in keys]
    kept = {key: table.columns[key] for key in (*naming, *keys)}
    places = list(map(list(table.columns).index, kept))
    rows = [[row[place] for place in places] for row in table.rows]
    return replace(table, columns=kept, rows=rows)


def _naming_keys(table: Table) -> list[str]:
    """The fewest leading columns that tell the rows apart. A lone row of figures needs none."""
    keys = list(table.columns)
    if table.row_names and list(table.row_names) == keys[: len(table.row_names)]:
        return list(table.row_names)
    if len(table.rows) == 1 and table.numeric[0]:
        return []
    for count in range(1, len(keys)):
        if len({tuple(row[:count]) for row in table.rows}) == len(table.rows):
            return keys[:count]
    return keys[:1]


class KeyedFigure(NamedTuple):
    """A cell of a table, with the keys that find it. Keys stay when the wording changes."""

    cell: Cell
    row_key: str
    column_key: str
    row_name: str  # as it is printed
    table: Table
    place: int  # of its row

    def alone(self) -> Table:
        """A table of this figure and its row's name."""
        narrowed = _with_columns(self.table, [self.column_key])
        return replace(narrowed, rows=[narrowed.rows[self.place]])


def keyed_figures(table: Table) -> Iterator[KeyedFigure]:
    """Every cell that is not blank, row by row."""
    naming = len(_naming_keys(table))
    names = replace(table, rows=[row[:naming] for row in table.rows]).shown(None)
    for place, (row, name) in enumerate(zip(table.rows, names)):
        words = list(map(plain_text, name))
        row_key = ", ".join(filter(None, map(_key_of, row, words)))
        row_name = ", ".join(filter(None, words))
        for column_key, cell in zip(table.columns, row):
            if cell is not None:
                yield KeyedFigure(cell, row_key, column_key, row_name, table, place)


def _key_of(cell: Cell, shown: str) -> str:
    if isinstance(cell, Label) and isinstance(cell.meaning, str):
        return cell.meaning
    return cell if isinstance(cell, Titled) else shown


def _one_figure(tables: Sequence[Table], wanted: str) -> KeyedFigure:
    """The figure named by "ROW:COLUMN", or by a key that names only one."""
    row, _, key = (part.strip() for part in wanted.rpartition(":"))
    figures = [figure for table in tables for figure in keyed_figures(table)]
    column = [each for each in figures if each.column_key == _column_key(each.table, key)]
    found = _in_row(column, row) if row else column
    single = _single_figures(figures)
    if len({figure.cell for figure in found}) == 1:
        figure = found[0]
    elif wanted in single:
        figure = single[wanted]
    elif column:
        raise _not_one(wanted, key, found, column)
    else:
        also = [key for key in single if not _has_column(tables, key)]
        others = f" Single figures are {listed(also)}." if also else ""
        raise InputError(f"There is no figure {quoted(key)}. {_keys_on_offer(tables)}{others}")
    if isinstance(figure.cell, Figure) and figure.cell.withheld:
        raise InputError(figure.cell.withheld)
    return figure


def _in_row(figures: Sequence[KeyedFigure], row: str) -> list[KeyedFigure]:
    """A row is named by whole words, in their order. Part of a bet's title names another bet."""
    typed = _words(row)
    if not typed:
        return []

    def is_within(name: str) -> bool:
        words = iter(_words(name))
        return all(word in words for word in typed)

    def has_part_of_the_bet(figure: KeyedFigure) -> bool:
        bet = dict(zip(figure.table.columns, figure.table.rows[figure.place])).get("bet")
        words = set(_words(title_of(bet))) if isinstance(bet, str) else set()
        return not words.isdisjoint(typed) and not words <= set(typed)

    return (
        [each for each in figures if typed == _words(each.row_key)]
        or [each for each in figures if typed == _words(each.row_name)]
        or [each for each in figures if is_within(each.row_key)]
        or [each for each in figures if is_within(each.row_name) and not has_part_of_the_bet(each)]
    )


def _single_figures(figures: Iterable[KeyedFigure]) -> dict[str, KeyedFigure]:
    """Those that one key names: a figure of a main row, or the first of a row of figures."""
    found: dict[str, KeyedFigure] = {}
    for figure in figures:
        if isinstance(figure.cell, Figure | Maths):
            if figure.place == figure.table.main_row:
                found.setdefault(figure.column_key, figure)
            elif next(iter(figure.table.columns)) in ("figure", "quantity"):
                found.setdefault(figure.row_key, figure)
    return found


def _not_one(
    wanted: str, key: str, found: Sequence[KeyedFigure], column: Sequence[KeyedFigure]
) -> InputError:
    rows = list(dict.fromkeys(figure.row_key for figure in found or column))
    problem = f"fits {plural(len(found), 'figure')}" if found else "fits no row"
    if len(rows) < len(found):
        titles = listed(dict.fromkeys(repr(figure.table.title) for figure in found))
        remedy = f"Choose its table with {argument('only')}, from {titles}."
    else:
        shown = list(map(repr, rows[:_MOST_LISTED]))
        if len(rows) > _MOST_LISTED:
            shown.append("more")
        example = argument("figure", f"{rows[0]}:{key}")
        remedy = f"Name its row, as in {example}. The rows are {listed(shown)}."
    return InputError(f"{argument('figure', wanted)} {problem}. {remedy}")
