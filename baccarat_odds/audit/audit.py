"""The audit: the logs stream past every check, and then the statistical tests share alpha."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import copy_context
from dataclasses import replace
from fractions import Fraction
from typing import TypeVar

import numpy as np

from ..coup.assumptions import Assumptions
from ..engine.arrays import draws_due
from ..model.seats import NO_CARD, THIRDS
from ..support.errors import InputError
from .blame import without_guesswork
from .checks import Check, CheckResult, Setting, checks
from .checks.payouts import Payouts
from .checks.replay import Replay
from .diagnosis.conduct import Conduct
from .diagnosis.worth import chances
from .findings import Checked, Finding, Suspect
from .infer import Draft
from .infer.leftovers import Unread
from .log import Log, LogPart
from .read import roles, sources
from .read.blocks import CUT_SHORT
from .read.evidence import Evidence
from .read.layout import UNREADABLE_ROWS
from .read.tallies import LoggedTally
from .statistics import Fit, departure, in_words, p_value

C = TypeVar("C", bound=Check)

_PART_SHIFT = 40  # a place is its part's number above this bit, and its line below


@contextmanager
def about_log(name: str | None) -> Iterator[None]:
    try:
        with sources.reading():
            yield
    except InputError as error:
        raise InputError(f"{name}: {error}" if name else str(error)) from None


class Audit:
    def __init__(
        self, logs: Sequence[Log], assumed: Assumptions, no_ties: bool, chip: Fraction | None
    ) -> None:
        right = chances(Conduct(assumed.rules.drawing), assumed.shoe, assumed.rules.drawing)
        self.setting = Setting(
            assumed, right.without_ties() if no_ties else right, no_ties, chip, self._place
        )
        self.parts = [part for log in logs for part in log.parts]
        self.tallied = False
        self._checks = [kind(self.setting) for kind in checks()]
        for number, part in enumerate(self.parts):
            with about_log(part.name if part.log.is_file else None):
                self._read(part, number << _PART_SHIFT)

    def check(self, kind: type[C]) -> C:
        return next(check for check in self._checks if isinstance(check, kind))

    def _place(self, where: int) -> str:
        part = self.parts[where >> _PART_SHIFT]
        line = part.place(where & ((1 << _PART_SHIFT) - 1))
        return line if len(self.parts) == 1 else f"{line} of {part.name}"

    def _read(self, part: LogPart, offset: int) -> None:
        for check in self._checks:
            check.begin(part.draft)
        # numpy frees the interpreter, so each block is checked while the next is read.
        with ThreadPoolExecutor(1) as pool:
            checking = None
            for item in part.read():
                if checking:
                    checking.result()
                if isinstance(item, LoggedTally):
                    self._add_tally(item)
                elif self._is_cut_short(*item, part.draft):
                    part.skips.add(CUT_SHORT, int(item[0].lines[0]))
                else:
                    rows, open_end = item
                    rows = replace(rows, lines=rows.lines + offset) if offset else rows
                    checking = pool.submit(copy_context().run, self._add, rows, open_end)
            if checking:
                checking.result()
        stated = [tally._replace(line=tally.line + offset) for tally in part.stated_tallies()]
        for check in self._checks:
            check.add_stated(stated, whole=not part.skips.lost)
            check.end()
        if UNREADABLE_ROWS not in part.draft.layout.ignore:  # what remains is tested in full
            self.setting.doubt += part.skips.lost

    def _is_cut_short(self, rows: Evidence, open_end: bool, draft: Draft) -> bool:
        """Whether the log stops where a card is due, and that is no habit of its dealer."""
        if not open_end or not rows.has_cards.all():
            return False
        lacks_its_result = draft.layout.has("winner") and (rows.winner < 0).all()
        if self.check(Replay).illegal and not lacks_its_result:
            return False
        layout = draft.layout
        card_columns = [layout.columns[role] for role in roles.CARDS if layout.has(role)]
        if layout.format in ("console", "key-value"):
            stops_at_cards = bool((rows.winner < 0).all())
        else:
            stops_at_cards = list(draft.profiles)[-1] in card_columns
        due = np.array(draws_due(self.setting.assumed.rules.drawing, rows.cards))
        return stops_at_cards and bool((due & (rows.cards[list(THIRDS)] == NO_CARD)).any())

    def _add(self, rows: Evidence, open_end: bool) -> None:
        coups = rows.where(~rows.again)
        self.setting.coups += len(coups)
        for check in self._checks:
            check.add_rows(rows, open_end)
            if len(coups):
                check.add(coups)

    def _add_tally(self, tally: LoggedTally) -> None:
        self.tallied = True
        self.setting.coups += sum(tally.counts)
        self.setting.doubt += tally.doubt
        for check in self._checks:
            check.add_tally(tally)

    def judged(self, alpha: float) -> "Judgement":
        results = [result for check in self._checks for result in check.results()]
        return Judgement(
            without_guesswork(results, self.parts, self.check(Replay), self.check(Payouts)), alpha
        )


class Judgement:
    """What all the checks came to."""

    def __init__(self, results: Sequence[CheckResult | Fit], alpha: float) -> None:
        tested = {
            fit.test: p
            for fit in results
            if isinstance(fit, Fit) and (p := p_value(fit)) is not None
        }
        self.fits = [fit for fit in results if isinstance(fit, Fit) and fit.test in tested]
        self.share = alpha / max(1, len(tested))  # of the false-alarm budget, for each test
        self.rejected = {test for test, p in tested.items() if p < self.share}
        self.checks: list[Checked] = []
        self.findings: list[Finding] = []
        self.suspects: list[Suspect] = []
        self.unread: list[Unread] = []
        for result in results:
            if isinstance(result, CheckResult):
                self._add_outcome(result)
            elif result.test in tested:
                self._add_test(result, tested[result.test])
            else:
                self.checks.append(Checked(result.test, "not run", "too few coups"))

    def _add_outcome(self, outcome: CheckResult) -> None:
        failed = outcome.failed or outcome.findings
        self.checks.append(
            Checked(
                outcome.name,
                "failed" if failed else "passed" if outcome.ran else "not run",
                outcome.detail,
            )
        )
        self.findings += outcome.findings
        self.suspects += outcome.suspects
        self.unread += outcome.unread

    def _add_test(self, fit: Fit, p: float) -> None:
        failed, detail = fit.test in self.rejected, f"{in_words(p)}; fails below {self.share:.2g}"
        self.checks.append(Checked(fit.test, "failed" if failed else "passed", detail, p))
        if failed:
            self.findings.append(
                Finding(fit.test, departure(fit, p), cause=fit.test.replace(" ", "-"))
            )
