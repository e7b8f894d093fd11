"""The log against itself: what it says twice must agree, and no column may have gaps."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from ...engine.arrays import Flags, Ints, starts_of
from ...model.cards import NATURAL, SIDES, WINNERS
from ...model.seats import NO_CARD, THIRDS, TIE
from ...support.errors import listed, plural, quoted
from ..findings import Checked, Finding, Frequency
from ..read import roles
from ..read.account import STATED_TALLIES, UNREADABLE_ROWS
from ..read.echoes import Facts
from ..read.evidence import Evidence
from ..read.figures import StatedTally
from ..read.options import Reading
from . import Check, Outcome, ran

_NAME = "other columns"

_TALLIES = "tallies"
_THEORY = 0.001  # shares so near the exact odds may be quoted from a book
_LEAST_SUM = 0.5  # of the shares of two winners or three


class Copies(Check):
    def start(self) -> None:
        self._differences: dict[str, Frequency] = defaultdict(Frequency)  # by heading
        self._marks: set[str] = set()

    def begin(self, reading: Reading) -> None:
        self._layout, self._book = reading.layout, reading.book
        self._marks |= {self._layout.columns[role] for role in self._layout.of_kind(*roles.MARKS)}

    def add_rows(self, rows: Evidence) -> None:
        facts, columns = Facts(rows, self._layout, self._book), self._layout.columns
        for role, logged in rows.extras.items():
            if (roles.is_echo(role) or role == "score") and (logged >= 0).any():
                checked, wrong = facts.compare(role, logged)
                heading = columns.get(role) or columns["winner"]
                self._differences[heading].add(rows.lines, wrong, checked)

    def results(self) -> Iterator[Outcome]:
        if checked := [heading for heading, times in self._differences.items() if times.seen]:
            yield ran(_NAME, f"{listed(map(quoted, checked))}, with the rest")
        for heading, times in self._differences.items():
            if times.wrong:
                what = f"Column {quoted(heading)} contradicts the rest of its coup"
                rule = "all of a coup's columns must agree"
                yield times.finding(self.setting.place, _NAME, "columns-disagree", what, rule)
            elif heading in self._marks and not times.seen:
                what = f"The log does not show enough to check column {quoted(heading)}"
                self.setting.account.doubt(heading, what, "marks")


class Gaps(Check):
    """Evidence that some coups have, and others lack."""

    def start(self) -> None:
        # By what is lacking, and then by kind of coup. None is every kind.
        self._gaps: dict[str, dict[int | None, Frequency]] = defaultdict(dict)

    def begin(self, reading: Reading) -> None:
        self._layout, self._may_omit = reading.layout, reading.may_omit

    def add(self, coups: Evidence) -> None:
        if UNREADABLE_ROWS in self._layout.ignore:
            return
        for role, shown in self._shown(coups):
            subject = "A hand" if role in roles.CARDS else quoted(self._layout.columns[role])
            gaps = self._gaps[subject]
            for kind, alike in self._by_kind(coups, role).items():
                gaps.setdefault(kind, Frequency()).add(coups.lines, alike & ~shown, alike)

    def _shown(self, rows: Evidence) -> Iterator[tuple[str, Flags]]:
        """Each role, and the coups that show it."""
        layout = self._layout
        for role, logged in zip(("winner", *roles.TOTALS), (rows.winner, *rows.totals)):
            if layout.has(role):
                yield role, logged >= 0
        for role in [role for role in roles.CARDS if layout.has(role)][:1]:
            yield role, rows.has_cards | rows.overlong

    def _by_kind(self, coups: Evidence, role: str) -> dict[int | None, Flags]:
        """A program may say nothing of a tie, or give a total only where no card was drawn."""
        if not self._may_omit or role in roles.CARDS:
            return {None: np.ones(len(coups), bool)}
        if role == "winner":
            natural = (np.array(starts_of(coups.cards)) >= NATURAL).any(axis=0)
            kinds = coups.best_winner + len(WINNERS) * natural
        else:
            player_drew, banker_drew = coups.codes[list(THIRDS)] != NO_CARD
            kinds = 2 * player_drew + banker_drew
        return {kind: kinds == kind for kind in np.flatnonzero(np.bincount(kinds)).tolist()}

    def results(self) -> Iterable[Outcome]:
        for subject, by_kind in self._gaps.items():
            gaps = [gap for kind, gap in by_kind.items() if kind is None or gap.wrong < gap.seen]
            if any(gap.wrong for gap in gaps):
                count = sum(gap.wrong for gap in by_kind.values())
                what = f"{subject} is missing, incomplete or unreadable in {plural(count, 'coup')}"
                place = self.setting.place(min(gap.first for gap in gaps if gap.wrong))
                self.setting.account.doubt(UNREADABLE_ROWS, f"{what}, as at {place}")
        return ()


class StatedTallies(Check):
    """Tallies between the rows, or after them, against the rows themselves."""

    def start(self) -> None:
        self.checked = 0
        self._findings: list[Finding] = []
        self._is_in_doubt = False
        self._in_all = np.zeros(len(WINNERS), int)  # in the files before this one

    def begin(self, reading: Reading) -> None:
        self._ignored = STATED_TALLIES in reading.layout.ignore
        self._blocks: list[tuple[int, Ints, Ints]] = []  # a first line, steps from it, and winners

    def add(self, coups: Evidence) -> None:
        first, self._last_line = int(coups.lines[0]), int(coups.lines[-1])
        steps = coups.lines - first
        small = steps.astype(np.min_scalar_type(steps.max()))
        self._blocks.append((first, small, coups.best_winner.astype(np.int8)))

    def _counts_above(self, lines: Ints) -> Ints:
        counts = np.zeros((len(lines), len(WINNERS)), int)
        for first, steps, winners in self._blocks:
            for side in range(len(WINNERS)):
                counts[:, side] += np.searchsorted(steps[winners == side], lines - first, "right")
        return counts

    def compare(self, tallies: Sequence[StatedTally], *, are_rows_lost: bool) -> None:
        """A tally may count the coups above it, those since the last tally, or all of them."""
        if not self._blocks or self._ignored:
            return
        tallies = [tally for tally in tallies if self._is_of_the_coups(tally)]
        *above, total = self._counts_above(np.array([*(t.line for t in tallies), 1 << 62]))
        self._in_all += total
        figures = [(tally.counts, tally.shares) for tally in tallies]
        if len(tallies) > 2 and all(each == figures[0] for each in figures):
            return  # words that never change count nothing
        marks = [np.zeros_like(total), *above, total]
        for tally, last, so_far, following in zip(tallies, marks, marks[1:], marks[2:]):
            spans = [so_far, so_far - last, following - so_far, total, self._in_all]
            if any(_fits(tally, span) for span in spans):
                self.checked += 1
            elif not (self._findings or self._is_in_doubt or tally.is_by_a_gap):
                self._differs(tally, so_far, closing=not are_rows_lost and (so_far == total).all())

    def _is_of_the_coups(self, tally: StatedTally) -> bool:
        """Shares may instead be the theory, or edges. A lone count may be a bet's result."""
        if len(tally.shares) < len(SIDES) or len(tally.counts) >= len(SIDES):
            return len(tally.counts) >= len(SIDES) or tally.line >= self._last_line
        shares = {side: share for side, (share, _) in tally.shares.items()}
        right = self.setting.right.winners
        is_theory = all(abs(share - right[side]) < _THEORY for side, share in shares.items())
        return not is_theory and _LEAST_SUM < sum(shares.values()) < 2 - _LEAST_SUM

    def _differs(self, tally: StatedTally, counted: Ints, *, closing: bool) -> None:
        """It is surely of the same coups only if it closes the log and adds up to them."""
        shares = {side: f"{share:.2%}" for side, (share, _) in tally.shares.items()}
        figures = {side: f"{n:,}" for side, n in tally.counts.items()} or shares
        stated = listed(f"{WINNERS[side].title()} {n}" for side, n in figures.items())
        rows = listed(f"{WINNERS[side].title()} {counted[side]:,}" for side in figures)
        place = tally.part or self.setting.place(tally.line)
        what = f"The tally at {place} has {stated}, but the coups have {rows}."
        if closing and sum(tally.counts.values()) == counted.sum():
            self._findings.append(Finding(_TALLIES, what, cause="tally-disagrees"))
        else:
            self._is_in_doubt = True
            what = f"The figures beside the sides' names at {place} could not be matched with coups"
            self.setting.account.doubt(STATED_TALLIES, what, STATED_TALLIES)

    def results(self) -> Iterator[Outcome]:
        if self.checked or self._findings or self._is_in_doubt:
            detail = f"{self.checked:,} of the log's own counts fit its coups"
            yield Checked(_TALLIES, "not run" if self._is_in_doubt else "passed", detail)
            yield from self._findings


def _fits(tally: StatedTally, counted: Ints) -> bool:
    """Shares may be of all the coups, or of those that were not tied."""
    if tally.counts:
        return all(counted[side] == n for side, n in tally.counts.items())
    # A float shows only its first few digits truly.
    shares = {side: (share, max(digit, 1e-6)) for side, (share, digit) in tally.shares.items()}
    return any(
        all(abs(counted[side] - share * n) <= digit * n for side, (share, digit) in shares.items())
        for n in (counted.sum(), counted[:TIE].sum())
        if n
    )
