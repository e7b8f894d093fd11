"""Logs that hold counts or shares of the winners, rather than coups."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...model.cards import WINNERS
from ...model.seats import TIE
from ...support.errors import argument, listed, quoted
from ...support.numerals import read_numeral
from . import cells, roles
from .account import CUT_SHORT, Account
from .blocks import TextBlock
from .figures import count_in
from .layout import Layout
from .options import Options, UnclearLogError

MAX_COUPS = 10**15

_TRUTHS = {"true": "1", "false": "0"}
_LEAST_DECIDED = Fraction(4, 5)  # the share of coups that are no tie, in any likely game


class LoggedTally(NamedTuple):
    counts: tuple[int, ...]
    doubt: int = 0  # how far each may be off, where it comes from a rounded share


@dataclass(frozen=True)
class TallyRow:
    """Banker's, Player's and perhaps the ties' counts or shares, as they were written."""

    texts: tuple[str, ...]
    coups: int | None = None  # if the log says how many
    apart: tuple[tuple[int, str], ...] = ()  # a side's wins that are listed apart from its others
    line: int = 0

    def __str__(self) -> str:
        sides = [*range(len(self.texts)), *(side for side, _ in self.apart)]
        return ", ".join(f"{WINNERS[n].title()} {text}" for n, text in zip(sides, self._all_texts))

    def _by_side(self, numbers: Sequence[Fraction | int]) -> list[Fraction]:
        sums = list(map(Fraction, numbers[: len(self.texts)]))
        for (side, _), number in zip(self.apart, numbers[len(self.texts) :]):
            sums[side] += number
        return sums

    @property
    def _all_texts(self) -> list[str]:
        return [*self.texts, *(text for _, text in self.apart)]

    @cached_property
    def counts(self) -> list[int] | None:
        """None unless each is a whole number. 45.860 is none where it fits as a percentage."""
        counts = [count for count in map(count_in, self._all_texts) if count is not None]
        if len(counts) < len(self._all_texts) or ("." in self.texts[0] and self.shares):
            return None
        return list(map(int, self._by_side(counts)))

    @cached_property
    def shares(self) -> tuple[list[Fraction], Fraction] | None:
        """As parts of one, with the worth of their last digit. None unless they add up."""
        numerals = [numeral for numeral in map(read_numeral, self._all_texts) if numeral]
        if len(numerals) < len(self._all_texts) or any(each.printed > 100 for each in numerals):
            return None
        unit = Fraction(1, 100) if sum(numeral.printed for numeral in numerals) > 2 else 1
        shares = self._by_side([numeral.printed * unit for numeral in numerals])
        digit = unit / Fraction(10) ** max(numeral.places for numeral in numerals)
        slack = len(numerals) * digit + Fraction(1, 10**9)  # each may be cut off, or be a float
        least = 1 if len(shares) == len(WINNERS) else _LEAST_DECIDED
        adds_up = least - slack <= sum(shares) <= 1 + slack
        return (shares, digit) if adds_up and min(shares) >= 0 and digit < 1 else None


def side_of_row(text: str) -> str:
    """The role of a summary's row, or nothing."""
    words = re.sub(r"(?i)[ _]?(count|total)s?\b", "", text)
    if (side := cells.winner(words)) >= 0:
        special = cells.squashed(words).removesuffix("wins") in cells.SPECIAL_WINS
        return "" if special else roles.TALLIES[side]
    return "coups" if re.match(r"(?i)\s*(total|hands|coups|rounds)", text) else ""


def _records(
    blocks: Iterable[TextBlock], layout: Layout
) -> Iterator[tuple[int, dict[str, str], bool]]:
    """Texts by role, and whether they may be cut short. Rows for each winner make one record."""
    record: dict[str, str] = {}
    first = 0
    for line, row, is_open in ((*entry, b.open_end) for b in blocks for entry in b.records()):
        texts = {role: row.get(heading, "") for role, heading in layout.columns.items()}
        if not layout.has("count"):
            yield line, texts, is_open
            continue
        name = texts["winner"]
        role = side_of_row(cells.labelled(name, layout.labels))
        if role and not side_of_row(name) and cells.winner(name) >= 0:
            role = roles.tagged(role, name)  # listed apart, and to be added
        if role in record:
            yield first, record, False
            record = {}
        if role:
            first, record[role] = first if record else line, texts["count"]
    if record:
        yield first, record, False


def rows_of(blocks: Iterable[TextBlock], layout: Layout, account: Account) -> Iterator[TallyRow]:
    for line, record, may_be_cut in _records(blocks, layout):
        found = {role: _number_in(text) for role, text in record.items()}
        sides = [role for role in roles.TALLIES if role in record or role != "ties"]
        texts = tuple(found.get(role, "") for role in sides)
        if all(texts):
            tagged = ((roles.parts(role), text) for role, text in found.items() if text)
            apart = tuple((sides.index(k), text) for (k, tag), text in tagged if tag and k in sides)
            yield TallyRow(texts, count_in(found.get("coups", "")), apart, line)
        elif may_be_cut or not any(texts):
            account.note(CUT_SHORT if any(texts) else "no counts in it", line)
        else:
            given = listed(quoted(record.get(role, "")) for role in sides)
            raise UnclearLogError(
                f"The counts at line {line:,} are {given}. Give a number for each, with 0 for none."
            )


def _number_in(text: str) -> str:
    """The number with which a cell begins, as in "149 (49.7%)"; or nothing."""
    text = cells.clean(text)[:100]
    text = re.split(r" *\(| +[^\W\d]|(?<=%)", _TRUTHS.get(text, text), maxsplit=1)[0]
    return text if read_numeral(text) else ""


def tally_of(
    rows: Iterable[TallyRow], layout: Layout, options: Options, account: Account
) -> LoggedTally:
    if layout.tallies == "shares":
        return _from_shares(list(rows), options)
    last = sums = before_resets = np.zeros(len(WINNERS), object)
    seen, is_summed, stated = 0, False, None
    for row in rows:
        if negative := [text for text in row.texts if text.startswith("-")]:
            raise UnclearLogError(f"Cannot use {quoted(negative[0])} as a count. Give 0 or more.")
        if row.counts is None:
            account.note("shares or averages, and no counts", row.line)
            continue
        counts = np.array(_with_ties(row.counts, row.coups or options.coups, options), object)
        # Only a last row of sums is dropped: running totals may match the sums early on.
        is_summed = seen > 1 and bool((counts == sums).all())
        if (counts < last).any():
            before_resets = before_resets + last
        seen, last, sums, stated = seen + 1, counts, sums + counts, row.coups
    total = last if is_summed else before_resets + last if layout.tallies == "running" else sums
    if options.coups not in (None, sum(total)):
        raise UnclearLogError(
            f"The counts add up to {sum(total):,}, but {argument('coups')} is {options.coups:,}. "
            "Leave that out, unless the log has shares."
        )
    if max(total) > MAX_COUPS:
        raise UnclearLogError(
            f"A count is over {MAX_COUPS:,}, and so is of no sample. If these are combinations, "
            "compare them yourself with those that `baccarat-odds odds` prints."
        )
    if seen == 1 and stated and stated not in (sum(total), sum(total[:2])):
        what = f"The counts add up to {sum(total):,}, but the log speaks of {stated:,} coups"
        account.doubt(layout.columns.get("coups", "coups"), what, "tallies")
    return LoggedTally(tuple(total))


def _with_ties(counts: list[int], coups: int | None, options: Options) -> list[int]:
    if len(counts) == len(WINNERS):
        return counts
    if options.no_ties:
        return [*counts, 0]
    if coups is None or coups < sum(counts):
        raise UnclearLogError(
            "There are figures for Banker and Player, but none for ties. If they count each side's "
            f"wins, give the number of {argument('coups')}, or {argument('no_ties', True)} if ties "
            "were left out."
        )
    return [*counts, coups - sum(counts)]


def _from_shares(rows: list[TallyRow], options: Options) -> LoggedTally:
    if len(rows) != 1:
        raise UnclearLogError(
            "The log has several rows of figures, and they are not plainly counts."
        )
    (row,) = rows
    if row.shares is None:
        raise UnclearLogError(
            f"{listed(row.texts)} are neither whole counts nor shares that add up to 1."
        )
    (shares, digit), coups = row.shares, options.coups or row.coups
    leaves_no_ties = len(shares) < len(WINNERS) and sum(shares) > 1 - 2 * digit
    if leaves_no_ties and not options.no_ties:
        raise UnclearLogError(
            f"The shares ({row}) leave none for ties. If ties are dealt but not counted, pass "
            f"{argument('no_ties', True)}, with the coups that were no tie as {argument('coups')}."
        )
    if coups is None or not 0 < coups <= MAX_COUPS:
        raise UnclearLogError(
            f"The log has shares ({row}), which cannot be judged without the size of the sample. "
            f"Give the number of coups that they are shares of with {argument('coups')}."
        )
    if len(shares) < len(WINNERS):
        shares = [*shares, Fraction(0 if leaves_no_ties else 1 - sum(shares))]
    counts = [round(share / sum(shares) * coups) for share in shares]
    counts[counts.index(max(counts))] += coups - sum(counts)
    if options.no_ties and len(row.texts) < len(WINNERS):
        counts[TIE] = 0
    return LoggedTally(tuple(counts), int(2 * digit * coups))
