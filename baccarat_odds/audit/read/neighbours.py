"""Whether a row that gave no coup is a note, or is shaped like those around it and so is lost."""

import re
from typing import Literal

from . import cells, roles, spellings
from .blocks import TextBlock
from .layout import Layout

Look = Literal["a coup", "not filled in", "a note"]

LOOKED_AT = 50  # rows

_RULE = re.compile(r"[-=+*_~:|.\s─-╿]+")  # a line drawn across a table


class Neighbours:
    """Some rows that hold coups. Where others `take_turns` with them, those may place the bets."""

    def __init__(self, layout: Layout, rows: TextBlock, *, take_turns: bool) -> None:
        def headings(*kinds: str) -> set[str]:
            return {layout.columns[role] for role in layout.of_kind(*kinds)}

        self._winner, self._hands = layout.columns.get("winner", ""), headings(*roles.CARDS)
        self._evidence = headings(*roles.CARDS, *roles.TOTALS, "winner")
        filled = [self._filled(row) for _, row in rows.records()] or [{}]
        self._first, self._ever = filled[0], set().union(*filled) - self._evidence
        results = set() if take_turns else headings(*roles.LEDGERS)
        self._always = self._ever.intersection(*filled) - results

    def _filled(self, row: dict[str, str]) -> dict[str, str]:
        blanks = {heading for heading, text in row.items() if cells.is_blank(text)}
        if cells.winner(row.get(self._winner, "")) != cells.BLANK:
            blanks.discard(self._winner)
        return {heading: text.strip() for heading, text in row.items() if heading not in blanks}

    def look_of(self, row: dict[str, str], *, is_settled: bool) -> Look:
        filled = self._filled(row)
        text = " ".join((filled if len(row) > 1 else row).values()).strip()
        is_a_hand = filled.keys() <= self._hands and len(spellings.cards(text, {}) or ()) > 1
        if is_a_hand or cells.shows_cards(text):
            return "a coup"
        is_a_header = text in row or sum(cell == heading for heading, cell in filled.items()) > 1
        begins_like_them = cells.is_note([self._first.get(heading, "") for heading in filled][:1])
        is_a_note = cells.is_note(list(filled.values())) and not begins_like_them
        is_empty = len(row) > 1 and set(row.values()) <= {"", "nan"}
        if is_a_header or is_a_note or is_empty or _RULE.fullmatch(text):
            return "a note"
        is_in_words = len(text.split()) > 1 or (len(self._first) > 2 and text.isalpha())
        if len(filled) == 1 and is_in_words:
            tells_of_one = cells.shows_coup(text) or cells.winner(text) >= 0
        else:
            tells_of_one = is_settled or not self._evidence.isdisjoint(filled)
        if tells_of_one:
            return "a coup"
        is_void = cells.VOID in map(cells.winner, filled.values())
        is_alike = self._always <= filled.keys() <= self._ever
        return "not filled in" if is_alike and not is_void else "a note"
