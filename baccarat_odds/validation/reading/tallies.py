"""Logs that hold counts or shares of the winners, rather than coups."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction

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
        if period >= 2 and regular and (len(order) == period or len(order) >= 3 * period):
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
    unfit = name.side or name.has("other", "shoe", "bet", "stake", "payout", "card", "coup", "hand")
    return not unfit and not counting and column.tallies


def _label(text: str) -> str:
    code = cells.winner(re.sub(r"(?i)[ _]?(count|total)s?\b", "", text))
    return (
        WINNERS[code]
        if code >= 0
        else "coups"
        if re.match(r"(?i)\s*(total|hands|coups|rounds)", text)
        else ""
    )


def read_tallies(blocks: Iterable[Block], plan: Plan, options: Options, skips: Skips) -> Tally:
    """Add up the rows. Running totals, and a last row of sums, are counted once."""
    first = last = None
    sums, rows, rising = [Fraction(0)] * 3, 0, True
    steps: set[Fraction] = set()
    for texts, stated in _rows(blocks, plan, options, skips):
        row = _numbers(texts)
        if any(n.denominator != 1 for n in row) or _shares(texts, row, plan, options):
            if first is not None:
                raise AmbiguityError(
                    "The log has several rows of shares. Keep only the last, or log counts."
                )
            first = _from_shares(texts, row, options.coups or stated, options)
            continue
        if len(row) == 2:
            coups = None if options.no_ties else stated or options.coups
            row.append(_ties(row, coups, options))
        if rows > 1 and row == sums and any(row):
            plan.notes.append("A row that holds the sums of those above it was not counted again.")
            continue
        if last is not None:
            rising = rising and all(a <= b for a, b in zip(last, row))
            steps = {*list(steps)[:2], sum(row, Fraction(0)) - sum(last)}
        sums, rows, last = [a + b for a, b in zip(sums, row)], rows + 1, row
    if first is not None:
        return first
    # Equal batches can rise by chance, but their sum cannot rise every time.
    if last and rows > 1 and rising and max(steps) > 0:
        if rows < 4 and not (len(steps) == 1 and steps == {sum(last) / rows}):
            raise AmbiguityError(
                "Each row of counts is at least the one before, so they could be running totals "
                "or separate runs. Give the sums with --banker-wins, --player-wins and --ties."
            )
        plan.notes.append("The counts are running totals, so only the last row was used.")
        sums = last
    if options.coups not in (None, sum(sums)):
        raise AmbiguityError(
            f"The counts add up to {int(sum(sums)):,}, but --coups is {options.coups:,}. "
            "Leave --coups out, unless the log has shares."
        )
    return Tally(tuple(map(int, sums)))


def _rows(
    blocks: Iterable[Block], plan: Plan, options: Options, skips: Skips
) -> Iterator[tuple[list[str], int | None]]:
    """The texts of each row's counts, and its number of coups if it states one."""
    roles = [role for role in TALLY_ROLES if role in plan.roles]
    for block in blocks:
        blank = [""] * len(block.lines)
        columns = [
            block.columns.get(plan.roles[r], blank) if plan.has(r) else blank
            for r in (*roles, "coups")
        ]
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
