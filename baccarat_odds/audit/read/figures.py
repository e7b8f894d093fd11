"""The numbers in a text, each by its side; and the tallies that stand beside a log's rows."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from ...support.numerals import Numeral, read_numeral
from . import cells

NOBODY = -1  # in place of a side

_LONGEST = 2_000  # characters of a line
_WON = r"s\b|wins?|won|count|hands|games|total|has|an?|of|rate|percent(?:age)?|probability"
_WON += r"|赢|贏|胜|勝|次数"
_LETTER = r"[bpt](?= ?[:=])|[庄莊闲閒閑]|和(?=[ :=\d])"
_SIDE = rf"(?<![a-z])(?:{cells.ANY_SIDE}|{_LETTER})(?=(?:'?s|wins?|count)?(?![a-z]))"
_SPECIAL = r"(?:dragon|fortune)[ _-]?7|(?:lucky|super|banker)[ _-]?6(?!\d)|(?:panda|golden)[ _-]?8"
_NUMBER = (
    r"(?<![\d.])-?(?:\d{1,3}(?:[ '’]\d{3})+(?!\d)|\d+(?:[.,]\d+)*|\.\d+)(?:e[+-]?\d+)?(?: ?%)?"
)
_WORD = re.compile(rf"(?P<special>(?:{_SPECIAL})(?![.,]\d))|(?P<side>{_SIDE})|{_NUMBER}")
_PAY = re.compile(r"(?<![\d:])[\d.]+(?::| to )1(?![\d:.])")  # as in 0.95:1
_SUIT = re.compile(r"[cdhs]\b|[♠-♧]")  # which makes the number before it a card
_SAYS_WINS = re.compile(rf"\]?(?:[ _']?(?:{_WON}))*['\"]?\s*[:=,]?\s*")
_NUMBER_LAST = re.compile(rf"(?:{_SIDE})(?:[ _']?(?:{_WON}))*['\"]?\s*[:=]?\s*\d")
_NUMBER_FIRST = re.compile(rf"({_NUMBER}) ((?:{_SIDE})s?)")

_SAME_TALLY = 4  # lines, within which the counts of one tally follow each other
_KEPT = 1_000  # tallies at the start of a log, and as many at its end
_LEAST_COUNT = 10  # alone; a smaller number after "Banker wins" may be a total or a pay
_VERSUS = re.compile(r" ?(to|over|vs|[:-]) ?")


@dataclass(frozen=True, eq=False)
class Figure:
    line: int
    side: int  # an index into WINNERS, or NOBODY
    text: str
    before: str  # the words since the last side or number
    after: str
    of_a_special_win: bool = False  # such as Dragon 7, which is one of its side's

    @cached_property
    def says_wins(self) -> bool:
        """Whether nothing but words such as "wins" stand between it and its side."""
        return self.side != NOBODY and bool(_SAYS_WINS.fullmatch(self.before))

    @cached_property
    def count(self) -> int | None:
        return count_in(self.text)

    @cached_property
    def numeral(self) -> Numeral | None:
        return read_numeral(self.text)


def count_in(text: str) -> int | None:
    """The whole number that a text may be. Both 45,860 and 45.860 may be 45860."""
    for numeral in (read_numeral(text), read_numeral(text, ",")):
        if numeral and not numeral.is_percent and numeral.value.denominator == 1:
            return int(numeral.value) if numeral.value >= 0 else None
    return None


def figures_in(lines: Iterable[tuple[int, str]]) -> Iterator[Figure]:
    """A number belongs to the side named before it on its line, or at the head of its column."""
    heads: list[int] = []
    for number, line in lines:
        line = _PAY.sub("", cells.clean(line[:_LONGEST]))
        if not _NUMBER_LAST.search(line):  # as in "952 ties"
            line = _NUMBER_FIRST.sub(r"\2: \1", line)
        sides, figures = _sides_and_figures(number, line)
        owners = {figure.side for figure in figures} - {NOBODY}
        if len(set(sides)) == len(sides) > 1 and owners <= {sides[-1]}:
            heads = sides  # as in "Player | Banker | Tie", with any numbers after them all
        elif sides:
            heads = []
        if heads:
            label = re.split(r"[\d.]", line, maxsplit=1)[0] if not sides else ""
            trailing = [figure for figure in figures if figure.side != NOBODY or not sides]
            placed = dict(_under_heads(trailing, heads, label))
            figures = [placed.get(figure, figure) for figure in figures]
        yield from figures


def _under_heads(
    figures: list[Figure], heads: list[int], label: str
) -> Iterator[tuple[Figure, Figure]]:
    """The last counts and the last shares, each with itself as given to the side at its head."""
    for is_a_share in (False, True):
        alike = [figure for figure in figures if ("%" in figure.text) == is_a_share]
        if len(alike) >= len(heads):
            for figure, side in zip(alike[-len(heads) :], heads):
                yield figure, replace(figure, side=side, before=label)


def _sides_and_figures(number: int, line: str) -> tuple[list[int], list[Figure]]:
    words = list(_WORD.finditer(line))
    starts, ends = [*(w.start() for w in words[1:]), len(line)], [0, *(w.end() for w in words)]
    sides, figures, side, is_special = [], [], NOBODY, False
    for word, last_end, next_start in zip(words, ends, starts):
        if word.lastgroup:
            side, is_special = cells.winner(word[0]), word.lastgroup == "special"
            sides.append(side)
        elif not _SUIT.match(line, word.end()):
            before, after = line[last_end : word.start()], line[word.end() : next_start]
            figures.append(Figure(number, side, word[0], before, after, is_special))
    return sides, figures


class StatedTally(NamedTuple):
    line: int
    counts: dict[int, int]  # by index into WINNERS
    shares: dict[int, tuple[float, float]]  # each as a part of one, with its last digit's worth
    part: str = ""  # where it stands, if not among the rows
    is_by_a_gap: bool = False  # whether the tally beside it was not kept


class Remarks:
    def __init__(self) -> None:
        self._first: list[StatedTally] = []
        self._last: deque[StatedTally] = deque(maxlen=_KEPT)
        self._open, self._line = StatedTally(0, {}, {}), 0
        self._is_plain = False  # whether the last count said what it is of

    @property
    def tallies(self) -> list[StatedTally]:
        """One figure alone may be anything, so a tally has several, or plainly ends the log."""
        closing = self._open if self._is_plain else None
        first, last = (
            [t for t in kept if max(len(t.counts), len(t.shares)) > 1 or t is closing]
            for kept in (self._first, self._last)
        )
        if len(self._last) < _KEPT or len(last) < 2:
            return first + last
        edges = [tally._replace(is_by_a_gap=True) for tally in first[-1:] + last[:1]]
        return first[:-1] + edges + last[1:]

    def add(self, line: int, text: str) -> None:
        wins = (figure for figure in figures_in([(line, text[:300])]) if figure.says_wins)
        figures = [f for f in wins if not f.of_a_special_win and not _is_a_score(f)]
        if any(figure.side in self._open.counts and _is_a_count(figure) for figure in figures):
            self._line = 0  # the whole line is of a new tally
        for figure in figures:
            self._add(figure)

    def _add(self, figure: Figure) -> None:
        count, share = figure.count if _is_a_count(figure) else None, figure.numeral
        if count is None and not (share and 0 <= share.value < 1):
            return
        said = self._open.shares if count is None else self._open.counts
        if figure.side in said or figure.line > self._line + _SAME_TALLY or not self._line:
            self._open = StatedTally(figure.line, {}, {})
            (self._first if len(self._first) < _KEPT else self._last).append(self._open)
        self._line, self._is_plain = figure.line, False
        if count is not None:
            self._open.counts[figure.side] = count
            self._is_plain = count >= _LEAST_COUNT and bool(re.search(r"\w", figure.before))
        elif share:
            digit = (0.01 if share.is_percent else 1) / 10**share.places
            self._open.shares[figure.side] = float(share.value), digit


def _is_a_score(figure: Figure) -> bool:
    """As in "7 to 5"; or it is part of a word, as in "3rd" and "player8"."""
    may_be_one = len(figure.text) == 1 and (_VERSUS.fullmatch(figure.after) or not figure.before)
    return bool(may_be_one or re.match("[a-z]", figure.after))


def _is_a_count(figure: Figure) -> bool:
    return "." not in figure.text and figure.count is not None
