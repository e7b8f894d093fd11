"""Logs that hold counts or shares of the winners, rather than coups."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from ...engine.layout import Array
from ...game.cards import WINNERS
from ...game.errors import listed, quoted
from ...game.numbers import exact
from . import cells
from .blocks import CUT_SHORT, Block, Skips
from .columns import Column, Plan
from .options import TALLY_ROLES, AmbiguityError, Options

MAX_COUPS = 10**15
_NUMBER = re.compile(r"[+-]?(\d{1,3}([,.'’ ]\d{3})+(?!\d)([.,]\d+)?|\d*[.,]?\d+)(e[+-]?\d+)?( ?%)?")
_DOTTED = re.compile(r"[1-9]\d{0,2}(\.\d{3})+")


@dataclass(frozen=True)
class Tally:
    counts: tuple[int, ...]
    doubt: int = 0  # how far each may be off, where it comes from a rounded share


def pivoted(block: Block, options: Options) -> Block:
    """A summary with a row for each winner, turned to have a column for each."""
    columns = [Column(name, texts, options) for name, texts in block.columns.items()]
    roles = dict(zip(options.in_order, block.columns)) | dict(options.by_role)
    chosen = str(roles.get("count", "")).lower()
    numeric = [
        column
        for place, column in enumerate(columns, 1)
        if (chosen in (column.heading.lower(), str(place)) if chosen else _could_count(column))
    ]
    for labels in columns if numeric and len(block.lines) < 2_000 else ():
        names = [_label(options.label(text)) for text in labels.texts]
        rows = [row for row, name in enumerate(names) if name in WINNERS]
        order = [names[row] for row in rows]
        period = len(set(order))
        regular = order == order[:period] * (len(order) // max(1, period))
        # Several summaries in a row are told from a regular log by their column of counts.
        several = len(order) >= 2 * period and (
            chosen or any(c.name.has("count", "win") for c in numeric)
        )
        if period >= 2 and regular and (len(order) == period or several):
            wide: dict[str, list[str]] = {}
            for column in numeric:
                suffix = "" if chosen or not block.headed else f" {column.heading}"
                for row, name in enumerate(names):
                    if name in WINNERS or (name and len(order) == period):
                        heading = f"{name} wins{suffix}" if name in WINNERS else name
                        wide.setdefault(heading, []).append(column.texts[row])
            lines = [block.lines[row] for row in rows[::period]]
            return Block({name: texts[: len(lines)] for name, texts in wide.items()}, lines)
    return block


def _could_count(column: Column) -> bool:
    name = column.name
    counting = [cells.amount(text) for text in column.texts[:3]] in ([1, 2, 3], [0, 1, 2], [1, 2])
    unfit = name.side or name.has(
        "other", "balance", "shoe", "bet", "stake", "payout", "card", "coup", "hand"
    )
    return not unfit and not counting and column.tallies


def _label(text: str) -> str:
    """The winner that a summary's row is about, or "coups" for its total, or nothing."""
    code = cells.winner(re.sub(r"(?i)[ _]?(count|total)s?\b", "", text))
    if code >= 0:
        return WINNERS[code]
    return "coups" if re.match(r"(?i)\s*(total|hands|coups|rounds)", text) else ""


def read_tallies(blocks: Iterable[Block], plan: Plan, options: Options, skips: Skips) -> Tally:
    """The counts in a log; or, if it has none, its one row of shares."""
    counts = _Rows()
    shares: list[tuple[list[str], list[Fraction], int | None]] = []
    for texts, stated in _rows(blocks, plan, options, skips):
        row = _numbers(texts)
        if any(n.denominator != 1 for n in row) or _shares(texts, row, plan, options):
            shares = [*shares[:1], (texts, row, options.coups or stated)]
        else:
            ties = [] if len(row) == 3 else [_ties(row, stated or options.coups, options)]
            counts.add(np.array([int(n) for n in row + ties], object))
    if shares and not counts.rows:
        if len(shares) > 1:
            raise AmbiguityError("The log has several rows of shares. Keep one, or log counts.")
        return _from_shares(*shares[0], options)
    if shares:
        plan.notes.append("Rows of shares or averages were not counted.")
    total = counts.total(plan.notes)
    if options.coups not in (None, sum(total)):
        raise AmbiguityError(
            f"The counts add up to {sum(total):,}, but --coups is {options.coups:,}. "
            "Leave --coups out, unless the log has shares."
        )
    return Tally(tuple(total))


class _Rows:
    """Rows of counts, which may be separate batches or running totals."""

    def __init__(self) -> None:
        self.rows = self._rises = 0
        self._last = self._sums = self._before_resets = np.zeros(3, object)
        self._summed = False

    def add(self, row: Array) -> None:
        # Only a last row of sums is dropped: running totals may match the sums early on.
        self._summed = self.rows > 1 and bool((row == self._sums).all())
        if (row < self._last).any():
            self._before_resets = self._before_resets + self._last
        else:
            self._rises += self.rows > 0 and sum(row) > sum(self._last)
        self.rows, self._last, self._sums = self.rows + 1, row, self._sums + row

    def total(self, notes: list[str]) -> list[int]:
        if self._summed:
            notes.append("The last row holds the sums of the others, so was not counted again.")
            return list(self._last)
        # Separate batches can rise by chance, but not nearly every time.
        if self._rises >= max(3, 0.6 * self.rows):
            notes.append("The counts are running totals, so each coup was counted once.")
            return list(self._before_resets + self._last)
        if self._rises and not self._before_resets.any():
            raise AmbiguityError(
                "Each row of counts is at least the one before, so they could be running totals "
                "or separate runs. Give the sums with --banker-wins, --player-wins and --ties."
            )
        return list(self._sums)


def _rows(
    blocks: Iterable[Block], plan: Plan, options: Options, skips: Skips
) -> Iterator[tuple[list[str], int | None]]:
    """The texts of each row's counts, and its number of coups if it states one."""
    roles = [role for role in TALLY_ROLES if role in plan.roles]
    for block in blocks:
        blank = [""] * len(block.lines)
        columns = [plan.column(block, role) or blank for role in (*roles, "coups")]
        for line, *texts in zip(block.lines, *columns):
            flags = {"true": "1", "false": "0"}
            cleaned = [flags.get(cells.clean(text), cells.clean(text)) for text in texts]
            *found, coups = (_NUMBER.match(text.lstrip("$ ")) for text in cleaned)
            if all(found):
                stated = coups and int(exact(re.sub(r"\.(?=\d{3}\b)|’", "", coups[0]), "coups"))
                yield [match[0].replace("’", "'") for match in found if match], stated or None
            elif not any(found):
                skips.add("no counts in it", line)
            elif block.open_end:
                skips.add(CUT_SHORT, line)
            else:
                raise AmbiguityError(
                    f"The counts at line {line:,} are {listed(map(quoted, texts[:-1]))}. "
                    "Give a number for each, with 0 for none."
                )


def _numbers(texts: list[str]) -> list[Fraction]:
    plain = [t.replace(".", "") if t.count(".") > 1 else t for t in texts]
    row = [exact(re.sub(r"\.(?=\d{3},)", "", text), "a count") for text in plain]
    # 44.894 is a percentage if the three make 100, and else has a thousands separator.
    if any(map(_DOTTED.fullmatch, texts)) and abs(sum(row, Fraction(-100))) > 1:
        row = [exact(t.replace(".", "") if _DOTTED.fullmatch(t) else t, "a count") for t in texts]
    for text, number in zip(texts, row):
        if not 0 <= number <= MAX_COUPS:
            raise AmbiguityError(f"Cannot use {quoted(text)} as a count. Give 0 to {MAX_COUPS:,}.")
    return row


def _shares(texts: list[str], row: list[Fraction], plan: Plan, options: Options) -> bool:
    named = plan.columns[plan.roles["banker_wins"]].name.has("share")
    return named or "%" in texts[0] or (sum(row) == 100 and options.coups not in (None, 100))


def _ties(row: list[Fraction], coups: int | None, options: Options) -> Fraction:
    if options.no_ties:
        return Fraction(0)
    if coups is None or coups < sum(row, Fraction(0)):
        raise AmbiguityError(
            "There are counts for Banker and Player, but none for ties. Give --ties or the number "
            "of --coups, or pass --no-ties if ties were left out."
        )
    return coups - sum(row, Fraction(0))


def _from_shares(
    texts: list[str], row: list[Fraction], coups: int | None, options: Options
) -> Tally:
    unit = 100 if sum(row) > 2 else 1
    shares = [number / unit for number in row]
    places = max(len(re.sub(r"^[^.,]*[.,]?|\D", "", text)) + 2 * ("%" in text) for text in texts)
    error = Fraction(1, 10**places * unit)  # rounded or cut off
    if len(shares) == 2:
        shares.append(
            Fraction(0) if options.no_ties else max(Fraction(0), 1 - shares[0] - shares[1])
        )
    if abs(sum(shares, Fraction(-1))) > 3 * error + Fraction(1, 10**9):
        raise AmbiguityError(
            f"{listed(texts)} are neither whole counts nor shares that add up to 1. "
            "Give counts with --banker-wins, --player-wins and --ties."
        )
    if coups is None:
        raise AmbiguityError(
            f"The log has shares ({', '.join(texts)}), which cannot be judged without the size of "
            "the sample. Give the number of coups with --coups."
        )
    counts = [round(share / sum(shares) * coups) for share in shares]
    counts[counts.index(max(counts))] += coups - sum(counts)
    return Tally(tuple(counts), int(2 * error * coups))
