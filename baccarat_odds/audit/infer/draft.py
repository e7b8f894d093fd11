"""A layout in the making, and what each column of its sample looks like."""

import math
import re
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from ...engine.arrays import Flags, Floats, Ints
from ...model.cards import BASE, DECK, FEWEST_CARDS, MOST_CARDS, WINNERS
from ...support.errors import quoted
from ..read import cells, roles, spellings
from ..read.account import Account
from ..read.blocks import TextBlock
from ..read.cells import LabelMeanings
from ..read.decode import Decoder, Parsers
from ..read.evidence import Evidence
from ..read.formats import LogTable
from ..read.layout import Layout
from ..read.names import read_name, roles_named
from ..read.options import Reading

MOST = 0.7  # the share of a column's values that must fit for it to be of a kind

_LOOKED_AT = 150  # distinct values
_CLOCK = re.compile(r"\d:\d\d|\d\d?[/.]\d\d?[/.]\d\d|\d{4}-\d")
_PLAIN_NUMBER = re.compile(r"\s*[+-]?\d*\.?\d+\s*")
_NUMBERS = re.compile(r"\W*\d\d?(?:[\s,;|/-]+-?\d\d?)*\W*")

FEW_SLIPS = 0.01  # the share of rows in which a column may differ from the others, and be proved


class Profile:
    """One column, by its name and by its values."""

    def __init__(self, heading: str, texts: list[str], labels: LabelMeanings) -> None:
        self.heading, self.texts, self.labels = heading, texts, labels
        self.words, self.named_for = read_name(heading), roles_named(heading)

    @cached_property
    def values(self) -> dict[str, int]:
        """The commonest texts that are not blank, with how often each comes."""
        common = Counter(self.texts).most_common(_LOOKED_AT)
        return {text: count for text, count in common if not self._is_blank(text)}

    def _is_blank(self, text: str) -> bool:
        """Among cards -1 stands for none, but as money it is a loss."""
        if self.words.is_money or self.words.has("win", "result"):
            return cells.is_blank(cells.labelled(text, self.labels)) and cells.amount(text) != -1
        return cells.is_blank(cells.labelled(text, self.labels))

    def mostly(self, fits: Callable[[str], object], share: float = MOST) -> bool:
        allowed = (1 - share) * sum(self.values.values())
        for text, count in self.values.items():
            allowed -= 0 if fits(text) else count
            if allowed < -1e-9:
                return False
        return bool(self.values)

    @property
    def varies(self) -> bool:
        return len(self.values) > 1

    @cached_property
    def blank_share(self) -> float:
        blanks = (n for text, n in Counter(self.texts).items() if cells.is_blank(text))
        return sum(blanks) / max(1, len(self.texts))

    @cached_property
    def winners(self) -> bool:
        return self.mostly(lambda text: cells.winner(cells.labelled(text, self.labels)) >= 0)

    @cached_property
    def numbers(self) -> bool:
        return self.mostly(lambda text: not math.isnan(cells.amount(text)))

    @cached_property
    def amounts(self) -> Floats:
        known = {text: cells.amount(text) for text in set(self.texts)}
        return np.array([known[text] for text in self.texts], float)

    @cached_property
    def _steps(self) -> Floats:
        return np.diff(self.amounts[~np.isnan(self.amounts)]) if self.numbers else np.zeros(0)

    @property
    def counts_up(self) -> bool:
        """Whether values mostly repeat or rise by one, as shoe numbers and running tallies do."""
        return len(self._steps) > 2 and bool(np.isin(self._steps, (0, 1)).mean() > 0.8)

    @property
    def is_a_count(self) -> bool:
        """Whether each value is the last, or one more, or starts again: as a streak's does."""
        sizes = np.abs(self.amounts[~np.isnan(self.amounts)])
        goes_on = np.isin(np.diff(sizes), (0, 1)) | (sizes[1:] <= 1)
        return self.numbers and bool(goes_on.all() and sizes.max(initial=0) > 1 and np.ptp(sizes))

    @property
    def only_rises(self) -> bool:
        """But for now and then, when it starts again."""
        rises, falls = (self._steps > 0).sum(), (self._steps < 0).sum()
        return bool(len(self._steps) > 2 and falls < 0.05 * len(self._steps) and 2 * falls <= rises)

    @property
    def runs_one_way(self) -> bool:
        """As a count does, of the coups played or of the cards left."""
        return self.only_rises or (len(self._steps) > 2 and bool((self._steps < 0).mean() > 0.8))

    @property
    def has_both_signs(self) -> bool:
        return bool((self.amounts > 0).any() and (self.amounts < 0).any())

    @property
    def wanders(self) -> bool:
        """Whether each number steps up or down from the one before, as a balance does."""
        steps = self._steps
        both_ways = min((steps > 0).sum(), (steps < 0).sum()) > max(3, len(steps) / 10)
        return bool(both_ways and steps.std() < np.nanstd(self.amounts))

    @cached_property
    def flags(self) -> bool:
        return self.mostly(lambda text: cells.flag(text) >= 0 or cells.fate(text) >= 0, 0.95)

    @cached_property
    def totals(self) -> bool:
        """Whether these could be hands' totals, perhaps not cut to one digit."""
        return self.mostly(lambda text: cells.total(text) >= 0, 0.9)

    @property
    def digits(self) -> bool:
        """Whether these could be totals, and are too varied to be flags or a count."""
        varied = len(self.values) >= min(len(WINNERS) + 1, len(self.texts) / 2) and self.varies
        return varied and not self.counts_up and self.mostly(_is_digit, 0.95)

    @cached_property
    def tallies(self) -> bool:
        return self.mostly(lambda text: re.match(r"(?i)\W*(\d|true|false)", text))

    @cached_property
    def card_numbers(self) -> set[int] | None:
        """The numbers used, if every cell is bare numbers that could stand for cards."""
        if not self.mostly(lambda text: _NUMBERS.fullmatch(cells.label_key(text)[:40]), 0.9):
            return None
        texts = (cells.label_key(text) for text in self.values if _NUMBERS.fullmatch(text[:40]))
        numbers = {int(n) for text in texts for n in re.findall(r"\d+", text)}
        return numbers if max(numbers, default=0) <= len(DECK) else None

    @cached_property
    def single_cards(self) -> bool:
        labels = spellings.card_labels(spellings.NAMES, self.labels)
        numbered = self.card_numbers is not None and self.numbers
        return numbered or self.mostly(lambda text: spellings.card(text, labels) >= 0)

    @cached_property
    def run_together(self) -> bool:
        """Whether hands are points run together, as "705" is where "087" is too."""
        are_digits = self.mostly(lambda text: text.strip().isdigit())
        return are_digits and any(re.fullmatch(r"\s*0\d+\s*", text) for text in self.values)

    def _holds(self, fewest: int, most: int) -> bool:
        labels = spellings.card_labels(spellings.NAMES, self.labels)

        def fits(text: str) -> bool:
            codes = spellings.cards(text, labels, self.run_together)
            if self.card_numbers is not None and not self.numbers:
                codes = [0] * len(re.findall(r"\d+", text))
            return fewest <= len(codes or ()) <= most and not _CLOCK.search(text)

        are_numbers = self.mostly(_PLAIN_NUMBER.fullmatch) and not self.run_together
        return not self.totals and not are_numbers and self.mostly(fits, 0.6)

    @cached_property
    def hands(self) -> bool:
        return self._holds(2, 3)

    @cached_property
    def deals(self) -> bool:
        """Whether each cell holds a whole coup's cards."""
        return self._holds(FEWEST_CARDS, MOST_CARDS)

    @property
    def any_cards(self) -> bool:
        return self.single_cards or self.hands or self.deals

    @cached_property
    def surely_cards(self) -> bool:
        """Whether these are cards, with suits or faces that no count or code would have."""
        letters = {char for text in self.values for char in re.findall("[AJQK♠-♧]", text.upper())}
        return len(letters) > 2 and self.any_cards

    def seen(self) -> str:
        return f"{quoted(self.heading)} ({', '.join(quoted(v, 14) for v in list(self.values)[:3])})"


def _is_digit(text: str) -> bool:
    return 0 <= cells.total(text) < BASE


class Draft:
    def __init__(self, table: LogTable, sample: TextBlock) -> None:
        self.table, self.options, self.book = table, table.options, table.options.book
        self.is_learnt = table.is_learnt
        layout, options = table.layout, table.options
        self.given = options.given_roles(sample.columns)  # "" for a role that was switched off
        ignore = dict.fromkeys([*layout.ignore, *options.ignored(sample.columns)])
        if table.has_roles_for_names:
            spoken_for = {*self.given.values(), *ignore}
            own = (name for name in sample.columns if name not in spoken_for)
            self.given = {name: name for name in own if roles.is_role(name)} | self.given
        taken = set(self.given.values())
        kept = {r: h for r, h in layout.columns.items() if h not in taken and h not in ignore}
        self.layout = replace(
            layout,
            columns={role: heading for role, heading in (kept | self.given).items() if heading},
            labels={**layout.labels, **options.labels},
            ignore=tuple(name for name in ignore if name not in taken),
        )
        self.notes: list[str] = []
        self.doubts: dict[str, str] = {}  # by heading, why a column that has a name has no role
        self.guessed: set[str] = set()
        self.rows = _without_notes(sample)
        columns, labels = self.rows.columns.items(), self.layout.labels
        self.profiles = {name: Profile(name, column.texts(), labels) for name, column in columns}
        self._parsers: dict[tuple[str, int], Parsers] = {}

    @property
    def has_coups(self) -> bool:
        """Or else counts of them."""
        return self.layout.strength != "nothing"

    def column(self, role: str) -> Profile:
        return self.profiles[self.layout.columns[role]]

    def unused(self) -> list[Profile]:
        """The columns that have as yet no role."""
        used = {*self.layout.columns.values(), *self.layout.ignore}
        return [profile for heading, profile in self.profiles.items() if heading not in used]

    def free(self) -> list[Profile]:
        """Those of them that have values."""
        return [profile for profile in self.unused() if profile.values]

    def named(self, role: str) -> list[Profile]:
        """Those of them that are named for a role, with any that is called final first."""
        found = (profile for profile in self.free() if role in profile.named_for)
        return sorted(found, key=lambda profile: not profile.words.has("final"))

    def is_open(self, *wanted: str) -> bool:
        """Whether none of these roles is taken, or switched off."""
        return not any(role in self.given or role in self.layout.columns for role in wanted)

    def change(self, **fields: Any) -> None:
        self.layout = replace(self.layout, **fields)

    def assign(self, chosen: Mapping[str, str]) -> None:
        self.layout = self.layout.with_roles(chosen)

    def reading(self, layout: Layout | None = None) -> Reading:
        return Reading(layout or self.layout, self.book, self.table.may_omit, self.guessed)

    def parsers(self, layout: Layout | None = None) -> Parsers:
        layout = layout or self.layout
        key = layout.cards, hash(tuple(layout.labels.items()))
        if key not in self._parsers:
            self._parsers[key] = Parsers(layout, self.book)
        return self._parsers[key]

    def evidence(self, layout: Layout | None = None, rows: TextBlock | None = None) -> Evidence:
        """What each row of the sample says under a layout."""
        decoder = Decoder(layout or self.layout, self.book, Account(), self.parsers(layout))
        return decoder.rows(self.rows if rows is None else rows)

    def winners(self, profile: Profile) -> Ints:
        return self.parsers().winners(self.rows.column(profile.heading))

    def totals(self, profile: Profile) -> Ints:
        return self.parsers().totals(self.rows.column(profile.heading))


def agrees(logged: Ints, implied: Ints, slips: float = 0) -> bool:
    """Whether two accounts of the coups vary, and are the same wherever both say anything."""
    both = (logged >= 0) & (implied >= 0)
    is_enough = both.sum() * 10 > (implied >= 0).sum() and len(np.unique(implied[both])) > 1
    return bool(is_enough and (logged != implied)[both].sum() <= slips * both.sum())


def steadiness(values: Ints | Floats | Flags, cases: Ints | Floats) -> float:
    """The share of rows that have their case's commonest value: 1 for a function of the case."""
    rows = np.array([cases, values], float)
    rows = rows[:, np.isfinite(rows).all(axis=0)]
    distinct, counts = np.unique(rows[0] + 1j * rows[1], return_counts=True)
    if not len(counts):
        return 0.0
    starts = np.flatnonzero(np.diff(distinct.real, prepend=np.nan) != 0)
    return float(np.maximum.reduceat(counts, starts).sum() / counts.sum())


def _without_notes(block: TextBlock) -> TextBlock:
    """Headings and tallies between the rows would blur what each column looks like."""
    rows = list(zip(*(column.texts() for column in block.columns.values())))
    filled = np.array([len(row) - row.count("") for row in rows])
    lone = (filled <= 1) & (np.median(filled) > 2) if rows else np.zeros(0, bool)
    notes = lone | np.array(list(map(cells.is_note, rows)), bool)
    return block.take(np.flatnonzero(~notes)) if 0 < notes.sum() * 2 < len(rows) else block
