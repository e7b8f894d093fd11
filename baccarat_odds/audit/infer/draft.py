"""A layout in the making, with the sample that it is tried on."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from ...engine.arrays import Flags, Floats, Ints
from ..read import cells
from ..read.blocks import Skips, TextBlock
from ..read.book import Book
from ..read.decode import Decoder, Parsers
from ..read.evidence import Evidence
from ..read.layout import Layout
from ..read.options import Options, columns_option
from .profile import Profile

AGREES = 0.8  # the share of rows in which a column must agree with the others to earn a role
SURE = 0.95  # the share that leaves no doubt

_TRIAL_ROWS = 400


class Draft:
    def __init__(self, layout: Layout, block: TextBlock, options: Options, book: Book) -> None:
        self.block, self.options, self.book = block, options, book
        self.shape = layout  # before any column has a role
        self.on_trial = False  # whether it only tries out a remedy
        self.guessed: set[str] = set()  # columns whose role no plain name gives
        self.sorted_hands: set[str] = set()  # columns that do not show the order of the deal
        self.given = options.given_roles(block.columns)
        taken = set(self.given.values())
        ignore = tuple(dict.fromkeys([*layout.ignore, *options.ignored(block.columns)]))
        ignore = tuple(name for name in ignore if name not in taken)
        kept = {r: h for r, h in layout.columns.items() if h not in (*taken, *ignore)}
        columns = {role: heading for role, heading in (kept | self.given).items() if heading}
        labels = {**layout.labels, **options.labels}
        self.layout = replace(layout, columns=columns, labels=labels, ignore=ignore)
        self.notes: list[str] = []
        self.rows = _without_notes(block)
        self.first_rows = self.rows.take(slice(_TRIAL_ROWS))  # for trying many readings
        self.profiles = {
            heading: Profile(heading, column.texts(), labels)
            for heading, column in self.rows.columns.items()
        }
        self._parsers: dict[tuple[str, int], Parsers] = {}

    def free(self) -> list[Profile]:
        """The columns that have values, and as yet no role."""
        used = {*self.layout.columns.values(), *self.layout.ignore}
        return [p for heading, p in self.profiles.items() if heading not in used and p.values]

    def is_open(self, *wanted: str) -> bool:
        """Whether none of these roles is taken, or switched off."""
        return not any(role in self.given or role in self.layout.columns for role in wanted)

    def change(self, **fields: Any) -> None:
        self.layout = replace(self.layout, **fields)

    def assign(self, chosen: Mapping[str, str]) -> None:
        self.change(columns={**self.layout.columns, **chosen})

    def guess(self, chosen: Mapping[str, str]) -> None:
        """Give roles that rest on agreement alone."""
        self.assign(chosen)
        self.guessed |= set(chosen.values())

    def parsers(self, layout: Layout | None = None) -> Parsers:
        layout = layout or self.layout
        key = layout.cards, len(layout.labels)
        if key not in self._parsers:
            self._parsers[key] = Parsers(layout, self.book)
        return self._parsers[key]

    def evidence(self, layout: Layout | None = None, rows: TextBlock | None = None) -> Evidence:
        """What each row of the sample says under a layout."""
        layout = layout or self.layout
        decoder = Decoder(layout, self.book, Skips(), self.parsers(layout))
        return decoder.rows(self.rows if rows is None else rows)

    def winners(self, profile: Profile) -> Ints:
        return self.parsers().winners(self.rows.column(profile.heading))

    def totals(self, profile: Profile) -> Ints:
        return self.parsers().totals(self.rows.column(profile.heading))

    def option(self, chosen: Mapping[str, str]) -> str:
        return columns_option(chosen, self.block.columns)


def agreement(logged: Ints, implied: Ints) -> float:
    """Among the rows that have both, the share in which they are equal."""
    both = (logged >= 0) & (implied >= 0)
    return float((logged == implied)[both].mean()) if both.any() else 0.0


def steadiness(values: Ints | Floats | Flags, cases: Ints | Floats) -> float:
    """The share of rows that have their case's commonest value: 1 for a function of the case."""
    rows = np.array([cases, values], float)
    distinct, counts = np.unique(rows[:, np.isfinite(rows).all(axis=0)], axis=1, return_counts=True)
    if not len(counts):
        return 0.0
    starts = np.flatnonzero(np.diff(distinct[0], prepend=np.nan) != 0)
    return float(np.maximum.reduceat(counts, starts).sum() / counts.sum())


def plainest(profiles: Iterable[Profile]) -> Profile | None:
    return min(profiles, key=lambda profile: profile.name.vagueness, default=None)


def _without_notes(block: TextBlock) -> TextBlock:
    """Headings and tallies between the rows would blur what each column looks like."""
    rows = list(zip(*(column.texts() for column in block.columns.values())))
    filled = np.array([len(row) - row.count("") for row in rows])
    lone = (filled <= 1) & (np.median(filled) > 2) if rows else np.zeros(0, bool)
    notes = lone | np.array(list(map(cells.is_note, rows)), bool)
    return block.take(np.flatnonzero(~notes)) if 0 < notes.sum() * 2 < len(rows) else block
