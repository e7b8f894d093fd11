"""Rows that are not yet one to a coup: JSON in a cell, a row for each hand, growing snapshots."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, combinations
from typing import Any, TypeVar

from ...model.cards import SIDES, WINNERS
from . import cells
from .account import Account
from .blocks import TextBlock, record_blocks
from .layout import Layout
from .values import nested_blocks, unwrapped

Items = TypeVar("Items", bound=Sequence[Any])
Record = tuple[int, dict[str, str]]

_SHORTEST_WINDOW = 3


def grows(before: Sequence[Any], now: Sequence[Any]) -> bool:
    """Whether a history is the one before with more added, or is a window that moved on by one."""
    if len(now) > len(before) > 0:
        return bool(now[: len(before)] == before)
    return len(now) == len(before) >= _SHORTEST_WINDOW and now[:-1] == before[1:] != now[1:]


def news(before: Sequence[Any], now: Items) -> Items:
    """What a snapshot adds to the one before."""
    known = len(before) if now[: len(before)] == before else 0
    if not known and grows(before, now):
        known = len(now) - 1
    return now[known:]  # type: ignore[return-value]


def reshaped(blocks: Iterator[TextBlock], layout: Layout, account: Account) -> Iterator[TextBlock]:
    if layout.dotted_thousands:
        blocks = (_ungrouped(block, layout.dotted_thousands) for block in blocks)
    if layout.unpack:
        blocks = nested_blocks((n, _unpacked(row, layout.unpack)) for n, row in _rows(blocks))
    return record_blocks(_by_coup(_rows(blocks), layout, account)) if layout.side_column else blocks


def _rows(blocks: Iterator[TextBlock]) -> Iterator[Record]:
    return chain.from_iterable(block.records() for block in blocks)


def _ungrouped(block: TextBlock, headings: Sequence[str]) -> TextBlock:
    def plain(text: str) -> str:
        return text.replace(".", "").replace(",", ".")

    columns = {h: c.changed(plain) if h in headings else c for h, c in block.columns.items()}
    return replace(block, columns=columns)


def _unpacked(record: dict[str, Any], columns: Sequence[str]) -> dict[str, Any]:
    """A key that two columns share, as the two hands do, is named after each."""
    values = {name: unwrapped(record.get(name, "")) for name in columns}
    opened = {name: value for name, value in values.items() if isinstance(value, dict)}
    shared = {key for one, other in combinations(opened.values(), 2) for key in one if key in other}
    for name, value in opened.items():
        del record[name]
        record |= {f"{name}.{key}" if key in shared else key: item for key, item in value.items()}
    return record


def _by_coup(records: Iterable[Record], layout: Layout, account: Account) -> Iterator[Record]:
    """One record from a coup's rows, with a column for each side where they differ."""
    coup: dict[str, str] = {}
    sides: set[str] = set()
    first_line, group = 0, None
    for line, record in records:
        side = WINNERS[max(cells.winner(record.pop(layout.side_column, "")), -1)]
        if side not in SIDES:
            account.leave_out("nobody's hand", line, " ".join(record.values()))
            continue
        ends = record.get(layout.grouped_by) != group if layout.grouped_by else side in sides
        if coup and ends:
            yield first_line, coup
            coup, sides = {}, set()
        first_line, group = first_line if coup else line, record.get(layout.grouped_by)
        sides.add(side)
        for name, text in record.items():
            if name in layout.per_side:
                coup[f"{side} {name}"] = f"{coup.get(f'{side} {name}', '')} {text}".strip()
            elif cells.is_blank(coup.get(name, "")):
                coup[name] = text
            elif text != coup[name] and not cells.is_blank(text):
                coup[name] += f" / {text}"  # a clash is left for the decoder to report
    if coup:
        yield first_line, coup
