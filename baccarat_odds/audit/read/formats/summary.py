"""A summary in any words: a count or a share for each side, proved by arithmetic.

Three numbers, one for each side, are proved where they add up to 1, to 100%, or to a total that
the text states. Numbers that nothing proves are taken only if they fit the exact odds, so that
they can never accuse.
"""

import re
from bisect import bisect
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property, partial
from itertools import groupby, pairwise, product
from operator import attrgetter
from typing import NamedTuple, Self, TypeVar

from ....model.cards import SIDES, WINNERS
from ....support.errors import argument, quoted
from .. import cells, roles
from ..account import UNREADABLE_ROWS, Account
from ..blocks import TextBlock, record_blocks
from ..figures import NOBODY, Figure, figures_in
from ..layout import Layout
from ..names import read_name
from ..options import UnclearLogError, counts_as_a_log
from ..sources import HEAD
from ..tallies import LoggedTally, TallyRow, tally_of
from . import LogTable

_MOST_FIGURES = 4  # that are tried, of those that follow a side
_MOST_LISTED = 4  # sets, in a question
_FEWEST_BATCHES = 4  # sets in the same words, before they are taken for parts of one run
_MOST_OTHER_LINES = 40  # that have a side and a number
_NEAR = 12  # lines, within which a set's total stands if the text has many
_LINE = attrgetter("line")

OnALine = TypeVar("OnALine", Figure, "_Set")


class _Set(NamedTuple):
    """Figures for the sides, and what they come to."""

    figures: tuple[Figure, ...]
    row: TallyRow
    is_proved: bool

    @property
    def line(self) -> int:
        return self.figures[0].line

    @property
    def wording(self) -> tuple[str, ...]:
        in_order = sorted(self.figures, key=lambda figure: figure.line)
        return tuple(f"{figure.side} {figure.before.strip()}" for figure in in_order)

    def agrees_with(self, counted: "_Set") -> bool:
        """Whether these are the shares of those counts."""
        counts = counted.row.counts
        if not counts or self.row.counts or not self.row.shares or not sum(counts):
            return False
        shares, digit = self.row.shares
        return all(abs(share - n / sum(counts)) <= digit + 1e-9 for share, n in zip(shares, counts))

    def leaves_coups_out(self, percentages: dict[tuple[int, int], str]) -> bool:
        """Whether those beside its counts, by line and side, are of more coups than the counts."""
        beside = tuple(percentages.get((figure.line, figure.side), "") for figure in self.figures)
        if self.is_proved or self.row.apart or not all(beside) or TallyRow(beside).shares:
            return False
        worth = [cells.amount(text[:-1]) / n for text, n in zip(beside, self.row.counts or ()) if n]
        return len(worth) == len(WINNERS) and max(worth) < 1.1 * min(worth)


class Summary(LogTable):
    format = "summary"
    in_words = "a summary, of which only the tallies were read"
    has_roles_for_names, has_rows_at_once = True, False

    def found(self) -> Iterator[Self]:
        if self.text.is_plain and self._sets:
            yield self

    def cut(self, account: Account) -> Iterator[TextBlock]:
        records = [dict(zip(roles.TALLIES, map(str, _numbers(each.row)))) for each in self._sets]
        for record, each in zip(records, self._sets):
            if each.row.coups:
                record["coups"] = str(each.row.coups)
        read = {figure.line for each in self._sets for figure in each.figures}
        others = (line.strip() for n, line in enumerate(self.text.first_lines, 1) if n not in read)
        told = list(filter(cells.shows_coup, others))
        if len(told) > _NEAR:
            what = f"The text tells of coups that could not be read, as in {quoted(told[-1], 60)}"
            account.doubt(UNREADABLE_ROWS, f"{what}. Only its summary was checked")
        return record_blocks(enumerate(records, 1))

    @cached_property
    def _sets(self) -> list[_Set]:
        lines = dict(self.lines()) if len(self.source.head) < HEAD else {}
        figures = list(figures_in(lines.items()))
        shares = {(f.line, f.side): f.text for f in reversed(figures) if "%" in f.text}
        sets = [s for s in _sets_in(figures, self.options.coups) if not s.leaves_coups_out(shares)]
        proved = [each for each in sets if each.is_proved]
        counted = [each for each in proved if each.row.counts]
        plain = [each for each in sets if all(figure.says_wins for figure in each.figures)]
        used = {figure.line for each in [*(proved or sets), *plain] for figure in each.figures}
        if len({f.line for f in figures if f.side != NOBODY} - used) > _MOST_OTHER_LINES:
            return []  # it tells of coups, or of bettors, and any set in it is a coincidence
        sets = counted or self._without_the_theory(proved, plain)
        if _are_one_run(sets) and (counted or all(map(self._fits_the_odds, sets))):
            return sets
        sets = list({tuple(_numbers(each.row)): each for each in sets}.values())
        fitting = [each for each in sets if self._may_be_taken(each, figures, lines)]
        are_of_one_set = len({each.figures for each in sets}) == 1  # with a special win, or without
        if len(fitting) == 1 and are_of_one_set:
            return fitting
        sizes = {f.count for f in figures if f.side == NOBODY and f.count and _is_a_size(f)}
        # No side wins every coup, so such a set counts something else, such as bets.
        if sets := [s for s in sets if s.is_proved or sizes.isdisjoint(s.row.counts or ())]:
            raise self._question(sets)
        return []

    def _without_the_theory(self, proved: list[_Set], plain: list[_Set]) -> list[_Set]:
        """Shares beside other figures may be those of a book."""

        def is_theory(each: _Set) -> bool:
            shares, digit = each.row.shares or ([], 0)
            gaps = [abs(share - odds) for share, odds in zip(shares, self.options.chances)]
            return not each.row.counts and max(gaps, default=1) <= max(digit, 0.0002)

        plain = plain if len(plain) <= _MOST_LISTED or _are_one_run(plain) else []
        measured = [each for each in proved if not is_theory(each)]
        return measured or [each for each in plain if not is_theory(each)] or proved or plain

    def _may_be_taken(self, some: _Set, figures: list[Figure], lines: dict[int, str]) -> bool:
        labels = " ".join(f"{_opening(lines[f.line])} {f.before}" for f in some.figures)
        counts = some.row.counts or []
        others = [f for f in _near(figures, some.figures[0]) if f not in some.figures]
        is_whole = len(some.figures) == len(WINNERS) or self.options.no_ties
        is_alone = counts and is_whole and not any(_is_a_tally(f, sum(counts)) for f in others)
        if (some.is_proved or is_alone) and not _is_of_another_thing(labels):
            return True
        return self._fits_the_odds(some)

    def _fits_the_odds(self, some: _Set) -> bool:
        return self.options.fit_the_odds(*self._tally(some.row))

    def _tally(self, row: TallyRow) -> LoggedTally:
        layout = Layout(self.format, tallies="separate" if row.counts else "shares")
        return tally_of([row], layout, self.options, Account())

    def _question(self, sets: list[_Set]) -> UnclearLogError:
        are_several = len({each.figures for each in sets}) > 1

        def told(each: _Set) -> str:
            added = ", with the special wins added" if each.row.apart else ""
            start = f"\n  line {each.line:,}{added}"
            if are_several and not each.row.counts:  # any size may be of all the sets together
                return f"{start}: shares ({each.row}), to be multiplied by that set's own coups"
            counts = self._tally(each.row).counts
            options = counts_as_a_log(counts)
            if not counts[-1]:
                options += f", with {argument('no_ties', True)} if ties are dealt but not counted"
            return f"{start}, {sum(counts):,} coups: {options}"

        what = "several sets of figures" if len(sets) > 1 else "figures that could not be proved"
        more = "\n  and others" if len(sets) > _MOST_LISTED else ""
        return UnclearLogError(
            f"The summary has {what}. If you know that one set counts each coup of a run once, "
            f"pass its counts in place of the file:{''.join(map(told, sets[:_MOST_LISTED]))}{more}"
        )


def _is_a_tally(figure: Figure, coups: int) -> bool:
    """Whether a figure may count some coups that were left out of the others, or all of them."""
    is_a_part = 0 < (figure.count or 0) < coups and "." not in figure.text
    words = read_name(f"{figure.before} {figure.after}")
    return not words.is_money and not words.has("setting") and (is_a_part or _is_a_size(figure))


def _is_of_another_thing(label: str) -> bool:
    words = read_name(label)
    return words.is_money or words.has("bet", "lose", "other")


def _opening(line: str) -> str:
    return re.split(r"\d", line.lower(), maxsplit=1)[0]


def _numbers(row: TallyRow) -> Sequence[int | str]:
    """Counts, or else shares in which any wins that were listed apart are included."""
    if row.counts or not row.apart or not row.shares:
        return row.counts or row.texts
    shares, digit = row.shares
    return [f"{float(share):.{len(str(digit.denominator)) - 1}f}" for share in shares]


def _sets_in(figures: list[Figure], coups: int | None) -> list[_Set]:
    """Every way to take a figure for each side from three that are named in a row."""
    sizes = [figure for figure in figures if figure.count and _is_a_size(figure)]
    totals = [figure for figure in figures if figure.side == NOBODY or _is_a_size(figure)]
    of_sides = [f for f in figures if f.side != NOBODY and not f.of_a_special_win]
    mentions = [list(run)[:_MOST_FIGURES] for _, run in groupby(of_sides, lambda f: f.side)]
    width = len(WINNERS) if len({run[0].side for run in mentions}) == len(WINNERS) else len(SIDES)
    specials = [figure for figure in figures if figure.of_a_special_win]
    size = coups or _size_in(sizes, figures)
    sets: list[_Set] = []
    for start in range(len(mentions)):
        runs = sorted(mentions[start : start + width], key=lambda run: run[0].side)
        if [run[0].side for run in runs] != list(range(width)):
            continue
        near = totals if len(totals) < _NEAR else _near(totals, runs[0][0])
        stated = {coups, *(figure.count for figure in near)}
        for chosen in product(*runs):
            sets += _with_and_without_specials(chosen, _near(specials, chosen[0]), stated, size)
    return _without_doubles(sets)


def _near(in_order: list[OnALine], other: OnALine) -> list[OnALine]:
    place = partial(bisect, in_order, key=_LINE)
    return in_order[place(other.line - _NEAR - 1) : place(other.line + _NEAR)]


def _is_a_size(figure: Figure) -> bool:
    """As in "Total: 100", "after 300 games" and "50,000 局"."""
    label, unit = re.split(r"[,;|]", figure.before)[-1], " ".join(figure.after.split()[:2])
    is_a_key = figure.side != NOBODY and figure.after.rstrip().endswith((":", "="))
    words = read_name(label if is_a_key else f"{label} {unit}")
    return not figure.says_wins and (words.has("coups", "coup") or read_name(label).has("total"))


def _size_in(sizes: list[Figure], figures: list[Figure]) -> int | None:
    """The number of coups, if the text gives just one, and does not speak of several runs."""
    counts = {figure.count for figure in sizes}
    labels = (read_name(f"{f.before} {f.after}") for f in figures if (f.count or 0) > 1)
    return (
        counts.pop()
        if len(counts) == 1 and not any(x.has("runs", "shoe") for x in labels)
        else None
    )


def _with_and_without_specials(
    chosen: tuple[Figure, ...], specials: list[Figure], totals: set[int | None], size: int | None
) -> Iterator[_Set]:
    """A win such as Dragon 7 may be counted within its side's wins, or apart from them."""
    within = TallyRow(tuple(figure.text for figure in chosen), size)
    alike = [f for f in specials if ("%" in f.text) == ("%" in chosen[0].text)]
    by_side = {figure.side: figure.text for figure in reversed(alike)}
    for row in dict.fromkeys([within, replace(within, apart=tuple(by_side.items()))]):
        is_whole = len(chosen) == len(WINNERS)
        if (counts := row.counts) and all(counts[: len(SIDES)]):
            is_proved = is_whole and sum(counts) in totals
            yield _Set(chosen, replace(row, coups=sum(counts)) if is_proved else row, is_proved)
        elif row.shares and all(row.shares[0][: len(SIDES)]):
            shares, digit = row.shares  # which some counts of that many coups must give
            gaps = (abs(share - Fraction(round(share * size), size)) for share in shares if size)
            is_its_size = all(gap <= digit + 1e-6 for gap in gaps)
            yield _Set(chosen, row if is_its_size else replace(row, coups=None), is_whole)


def _without_doubles(sets: list[_Set]) -> list[_Set]:
    """Counts and their shares are one summary, and prove each other. No figure is in two."""
    shares = sorted((each for each in sets if each.is_proved and not each.row.counts), key=_LINE)

    def proved(counted: _Set) -> _Set:
        if counted.is_proved or not any(s.agrees_with(counted) for s in _near(shares, counted)):
            return counted
        return _Set(counted.figures, replace(counted.row, coups=None), True)

    kept: list[_Set] = []
    owners: dict[Figure, tuple[Figure, ...]] = {}
    for each in sorted(map(proved, sets), key=lambda each: not each.is_proved):
        if all(owners.get(figure, each.figures) == each.figures for figure in each.figures):
            owners |= dict.fromkeys(each.figures, each.figures)
            kept.append(each)
    return kept


def _are_one_run(sets: list[_Set]) -> bool:
    """Whether these are running tallies, or batches in the same words with perhaps their sum."""
    counts = [each.row.counts for each in sets if each.row.counts]
    if len(counts) < len(sets) or len({each.figures for each in sets}) < len(sets):
        return False
    if any(len(each) < len(WINNERS) for each in counts):
        return False
    rise = all(min(b - a for a, b in zip(*two)) >= 0 for two in pairwise(counts))
    are_alike = len({each.wording for each in sets[:-1]}) == 1
    rise = rise and len({each.wording for each in sets}) <= _MOST_LISTED
    are_distinct = len(set(map(tuple, counts))) * 2 > len(counts)
    return are_distinct and (len(sets) >= _FEWEST_BATCHES and (rise or are_alike))
