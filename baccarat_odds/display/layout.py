"""How a table is laid out in characters: its columns' widths, its panels and its lines."""

import textwrap
from collections.abc import Iterable, Sequence
from itertools import count, zip_longest
from typing import NamedTuple

from .table import Shown, Table, plain_text

WIDTH = 80

_GAP = 2  # between columns
_NARROWEST_TEXT = 22
_HEADING_LINES = 3  # at most, roughly


class Column(NamedTuple):
    """The widths that a column can use. Headings wrap first, then text. Numbers never do."""

    place: int
    least: int
    cells: int
    heading_on_two_lines: int
    heading: int


def measured(table: Table, rows: Sequence[Sequence[Shown]]) -> list[Column]:
    columns = []
    for place, (heading, cells) in enumerate(zip(table.headings, zip(*rows))):
        widest = max(width_of(plain_text(cell)) for cell in cells)
        word = max(map(width_of, heading.split()), default=1)
        least = widest if table.numeric[place] else min(widest, _NARROWEST_TEXT)
        least = max(least, word, min(width_of(heading) // _HEADING_LINES, _NARROWEST_TEXT))
        two_lines = next(width for width in count(word) if len(wrapped(heading, width)) <= 2)
        columns.append(Column(place, least, widest, two_lines, width_of(heading)))
    return columns


def fitted(columns: Sequence[Column], room: int) -> dict[int, int]:
    """Each column's width, by its place. Spare room goes to those that want least."""
    widths = {column.place: column.least for column in columns}
    for want in ("cells", "heading_on_two_lines", "heading"):
        for wanted, place in sorted((getattr(column, want), column.place) for column in columns):
            most = widths[place] + room - across(widths.values())
            if want == "cells" or wanted <= most:
                widths[place] = max(widths[place], min(wanted, most))
    return widths


def across(widths: Iterable[int]) -> int:
    return sum(width + _GAP for width in widths) - _GAP


def on_screen(table: Table, digits: int | None) -> str:
    """In panels that fit the screen, each of which repeats the first column."""
    rows = table.shown(digits)
    first, *others = measured(table, rows)
    panels = [[first]]
    for column in others:
        if len(panels[-1]) > 1 and across(each.least for each in [*panels[-1], column]) > WIDTH:
            panels.append([first])
        panels[-1].append(column)
    return "\n\n".join(_panel_text(table, rows, fitted(panel, WIDTH)) for panel in panels)


def _panel_text(table: Table, rows: Sequence[Sequence[Shown]], widths: dict[int, int]) -> str:
    rule = ["-" * width for width in widths.values()]
    body = [line for row in rows for line in lines_of(row, widths)]
    lines = [*lines_of(table.headings, widths), rule, *body]
    sides = [table.sides[place] for place in widths]
    return "\n".join(map((" " * _GAP).join, zip(*map(padded, zip(*lines), sides))))


def padded(column: Sequence[str], side: str) -> list[str]:
    """Each of a column's cells, set against one side and as wide as the widest."""
    texts, pad = list(map(str.strip, column)), str.rjust if side == "right" else str.ljust
    widest = max(map(width_of, texts))
    return [pad(text, widest + len(text) - width_of(text)) for text in texts]


def lines_of(row: Sequence[Shown], widths: dict[int, int]) -> list[tuple[str, ...]]:
    cells = (wrapped(plain_text(row[place]), width) for place, width in widths.items())
    return list(zip_longest(*cells, fillvalue=""))


def wrapped(text: str, width: int) -> list[str]:
    """Lines of at most this width, in which a Chinese character takes two places."""
    if width_of(text) <= width:
        return [text]
    for characters in range(width, 1, -1):
        lines = textwrap.wrap(text, characters, break_on_hyphens=False)
        if all(width_of(line) <= width for line in lines):
            return lines
    return list(text)


def width_of(text: str) -> int:
    if text.isascii():
        return len(text)
    from wcwidth import wcswidth

    return int(wcswidth(text))
