"""Tallies of the winners in the text between a log's rows, or after them."""

import re
from collections import deque
from typing import NamedTuple

from . import cells

_COUNT = r"(?:\d{1,3}(?:,\d{3})+|\d{1,15})(?![\da-z%♠-♧]|[.,]\d| ?%| ?(?:to|over|vs|[:-]) ?\d)"
_SHARE = r"\d\d?(?:\.\d{1,20})? ?%|0\.\d{1,20}"
_SIDE = rf"(?<![a-z])(?:{cells.ANY_SIDE}|[bpt](?= ?[:=]))(?![a-z]{{2}}(?<!wi))"
_WON = "wins?|won|count|赢|贏|胜|勝|次数"
_FILLER = r"s\b|hands|games|total|has|a|of|rate|percentage|percent|probability"
_TALLY = re.compile(
    rf"(?P<side>{_SIDE})(?P<words>(?:[ _']?(?:{_WON}|{_FILLER})){{0,6}})['\"]?[ \t]*[:=,]?[ \t]*"
    rf"(?:(?P<share>{_SHARE})|(?P<count>{_COUNT}))"
    rf"|(?<![\w.:=])(?<![:=] )(?P<count_first>{_COUNT}) (?P<side_last>{_SIDE})"
)
_IN_TURN = re.compile(r"([a-z]+)/([a-z]+)/([a-z]+)\W{1,4}(\d+)/(\d+)/(\d+)")  # P/B/T: 44/46/10
_SAME_TALLY = 4  # lines, within which the counts of one tally follow each other
_KEPT = 1_000  # tallies at the start of a log, and as many at its end
_LEAST_COUNT = 10  # alone; a smaller number after "Banker wins" may be a total or a pay


class StatedTally(NamedTuple):
    line: int
    counts: dict[int, int]  # by index into WINNERS
    shares: dict[int, str]  # as written
    part: str = ""  # where it stands, if not among the rows


class Remarks:
    def __init__(self) -> None:
        self._first: list[StatedTally] = []
        self._last: deque[StatedTally] = deque(maxlen=_KEPT)
        self._open, self._line = StatedTally(0, {}, {}), 0
        self._is_plain = False  # whether the last count said what it is of

    @property
    def tallies(self) -> list[StatedTally]:
        """One figure alone may be anything, so a tally has several, or plainly ends the log."""
        kept = (*self._first, *self._last)
        return [
            tally
            for tally in kept
            if max(len(tally.counts), len(tally.shares)) > 1
            or (tally is kept[-1] and self._is_plain)
        ]

    def add(self, line: int, text: str) -> None:
        text = _IN_TURN.sub(r"\1: \4, \2: \5, \3: \6", cells.clean(text[:300]))
        figures = [(cells.winner(f["side"] or f["side_last"]), f) for f in _TALLY.finditer(text)]
        if any(side in self._open.counts and not found["share"] for side, found in figures):
            self._line = 0  # the whole line is of a new tally
        for side, found in figures:
            said = self._open.shares if found["share"] else self._open.counts
            if side in said or line > self._line + _SAME_TALLY or not self._line:
                self._open = StatedTally(line, {}, {})
                (self._first if len(self._first) < _KEPT else self._last).append(self._open)
            if side < 0:
                continue
            self._line, self._is_plain = line, False
            if found["share"]:
                self._open.shares[side] = found["share"]
            else:
                count = int((found["count"] or found["count_first"]).replace(",", ""))
                self._open.counts[side] = count
                self._is_plain = count >= _LEAST_COUNT and bool(
                    re.search(_WON, found["words"] or "")
                )
