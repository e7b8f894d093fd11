"""Each bet's result against the pays in force, in every column that shows it."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from ...support.errors import argument, listed, plural, quoted
from ..infer import Draft
from ..infer.leftovers import Unread
from ..ledger import Entries, Ledger
from ..read import cells, roles
from ..read.evidence import Evidence
from ..read.layout import UNREADABLE_ROWS
from ..read.money import CONVENTIONS, WAYS_TO_ROUND, Rounding, Wager, wagers_of
from . import Check, CheckResult

_CHIPS = (0.01, 0.05, 0.1, 0.25, 0.5, 1.0)  # a larger one must be stated
_ROUNDINGS = [Rounding(chip, way) for way in WAYS_TO_ROUND for chip in _CHIPS]
_MOST_FINDINGS = 8


class Payouts(Check):
    position = 4

    def start(self) -> None:
        self.settled = 0
        self._ledgers: list[Ledger] = []
        self._unjudged: Counter[tuple[str, str]] = Counter()  # by bet, and why
        self._ignored: Counter[str] = Counter()
        chip = self.setting.chip
        self._rounding = None if chip is None else Rounding(float(chip), "down")
        self._possible = [] if chip else _ROUNDINGS  # those that no win so far rules out

    def begin(self, draft: Draft) -> None:
        self._draft, self._cut_line = draft, -1
        self._open = [Ledger(role, draft) for role in draft.layout.of_kind(*roles.LEDGERS)]
        self._ledgers += self._open
        self._tail: tuple[Evidence, int] | None = None  # two coups, and the rows already judged

    def add_rows(self, rows: Evidence, open_end: bool) -> None:
        """A balance needs the coups on either side, so the last coup waits for the next block."""
        if not self._open:
            return
        self._cut_line = int(rows.lines[0]) if open_end else -1
        rows, judged = (self._tail[0] + rows, self._tail[1]) if self._tail else (rows, 0)
        *_, before, last = [0, 0, *np.flatnonzero(~rows.again).tolist()]
        self._judge(rows, slice(judged, last))
        self._tail = rows.where(np.arange(len(rows)) >= before), last - before

    def end(self) -> None:
        if self._tail:
            rows, judged = self._tail
            self._judge(rows, slice(judged, len(rows)))

    def _judge(self, rows: Evidence, span: slice) -> None:
        wagers = wagers_of(rows, self._draft.layout, self._draft.book)
        wagers = {tag: self._count(wager, span) for tag, wager in wagers.items()}
        entries = [ledger.entries(rows, wagers, span) for ledger in self._open]
        self._infer_rounding(entries)
        for ledger, some in zip(self._open, entries):
            ledger.judge(
                some, self._rounding, stated=bool(self.setting.chip), cut_line=self._cut_line
            )
        self.settled += max(ledger.just_settled for ledger in self._open)

    def _count(self, wager: Wager, span: slice) -> Wager:
        """Count the bets that cannot be judged, and set aside those that the user ignores."""
        book, ignore = self._draft.book, set(map(cells.squashed, self._draft.layout.ignore))
        for number in np.unique(wager.bet[span]).tolist():
            name, rows = book.names[number], (wager.bet == number) & (wager.stake != 0)
            if number < 0:
                continue
            if cells.squashed(name) in ignore:
                wager.pays[rows & (number >= len(roles.FLAGS))] = np.nan
                self._ignored[name] += int((rows & np.isnan(wager.pays))[span].sum())
                continue
            why = book.why_unpriced(number) if book.bets[number] else "unknown"
            self._unjudged[name, why] += int((rows & np.isnan(wager.pays))[span].sum())
            self._unjudged[name, "they have no stake"] += int(
                (rows & np.isnan(wager.stake))[span].sum()
            )
        return wager

    def _infer_rounding(self, entries: list[Entries]) -> None:
        """One chip serves the whole log. It is chosen where a win is first paid otherwise."""
        if not self._possible or not any(some.has_odd_wins(_CHIPS[-1]) for some in entries):
            return
        wrong = {
            r: sum(int(some.wrong(r).sum()) for some in entries) for r in [None, *self._possible]
        }
        best = min(wrong, key=wrong.__getitem__)
        self._possible = [r for r in self._possible if wrong[r] == wrong[best]]
        if best is not None:
            self._rounding, self._possible = best, []

    def results(self) -> Iterator[CheckResult]:
        if not self._ledgers:
            yield CheckResult.not_run("payouts", "the log has no bet with its result")
            return
        place = self.setting.place
        findings = [
            found for ledger in self._ledgers for found in ledger.findings(place, self._rounding)
        ]
        findings.sort(key=lambda finding: (finding.steady is False, -(finding.count or 0)))
        suspects = {s.name: s for ledger in self._ledgers for s in ledger.suspects()}
        yield CheckResult(
            "payouts",
            "; ".join(self._details()),
            ran=bool(self.settled),
            findings=findings[:_MOST_FINDINGS],
            suspects=list(suspects.values()),
            unread=list(self._unread()),
        )

    @property
    def losses_fit(self) -> bool:
        return all(ledger.takes_lost_stakes for ledger in self._ledgers)

    def allowances(self) -> Iterator[str]:
        """What was excused on a guess, and could hide a wrong pay."""
        if self._rounding and not self.setting.chip:
            yield f"Wins were taken to be {self._rounding}. A slightly wrong pay can look the same."
        if jumps := self._jumps:
            yield f"Taken for a top-up or a new start: {plural(jumps, 'jump')} in the balance."

    @property
    def _jumps(self) -> int:
        return sum(ledger.jumps for ledger in self._ledgers)

    def _details(self) -> Iterator[str]:
        yield plural(self.settled, "bet")
        columns = (
            f"{quoted(ledger.heading)} as {CONVENTIONS[ledger.kind]}" for ledger in self._ledgers
        )
        yield from dict.fromkeys(columns)
        if any(ledger.kind == "winnings" for ledger in self._ledgers):
            yield "winnings cannot show whether a tie returns the stake"
        if self._rounding:
            yield f"wins {self._rounding}"
        if jumps := self._jumps:
            yield f"{plural(jumps, 'jump')} in the balance taken for a top-up or a new start"
        if +self._ignored:
            yield f"ignored: {listed(f'{n:,} on {name}' for name, n in (+self._ignored).items())}"

    def _unread(self) -> Iterator[Unread]:
        for (name, why), count in (+self._unjudged).items():
            what = f"{plural(count, 'bet')} on {quoted(name)} could not be judged"
            if why == "unknown":
                remedy = f"Define it with {argument('bets')} or rename it with {argument('labels')}"
                yield Unread(name, f"{what}, as no such bet is known", remedy)
            else:
                yield Unread(name, f"{what}: {why}")
        for ledger in self._ledgers:
            if ledger.unsettled and UNREADABLE_ROWS not in ledger.ignore:
                rows = plural(ledger.unsettled, "row")
                yield Unread(UNREADABLE_ROWS, f"A bet or its result is missing in {rows}")
            yield from ledger.doubts()
