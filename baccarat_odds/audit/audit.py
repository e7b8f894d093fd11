"""The audit: the logs stream past every check, the tests share alpha, and a verdict follows."""

from collections.abc import Collection, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import copy_context
from copy import copy
from dataclasses import replace
from fractions import Fraction
from functools import cache

import numpy as np

from ..coup.assumptions import Assumptions
from ..model.cards import CODED, WINNERS
from ..model.seats import TIE
from ..model.shoe import Shoe
from ..support.errors import InputError, argument, listed, plural
from .checks import Outcome, Setting, not_run
from .checks.cards import CARD_TESTS, StartingCards
from .checks.columns import Copies, Gaps, StatedTallies
from .checks.outcomes import Outcomes, Zeros
from .checks.payouts import Payouts
from .checks.replay import Replay
from .checks.shoe import Repeats, Reused, Stock, Stuck
from .diagnosis import suspects
from .diagnosis.as_dealt import AsDealt
from .diagnosis.conduct import Conduct
from .diagnosis.worth import CoupChances, chances
from .findings import Checked, Finding, Suspect
from .log import Log, LogPart
from .log_report import SHOE, Validation, advice
from .read import sources
from .read.account import SKIPPED, UNREADABLE_ROWS, NotChecked
from .read.evidence import Evidence
from .read.options import counts_as_a_log
from .read.tallies import LoggedTally
from .statistics import Fit, Tested, in_words, tested
from .verdict import Ruling

_PART_SHIFT = 40  # a place is its part's number above this bit, and its line below

_USUAL_DECKS = (1, 2, 4, 6, 8, "inf")
_OF_THE_DEAL = {"winners", "final totals", "cards per coup"}  # tests that a wrong rule fails
_BESIDE_THE_DEAL = {"draws", "totals", "winner", "other columns", "tallies"}
_ZEROS = NotChecked(
    "zeros",
    "A third card of 0 may be a ten or no card, so a ten that was wrongly drawn is not counted. "
    "Log no card as a blank",
)


@contextmanager
def about_log(name: str | None, *, with_advice: bool = True) -> Iterator[None]:
    """A refusal names the file, and ends with the way to have any log read."""
    try:
        with sources.reading():
            yield
    except InputError as error:
        message = f"{name}: {error}" if name else str(error)
        raise InputError(f"{message}\n{advice()}" if with_advice else message) from None


def right_chances(assumed: Assumptions, no_ties: bool) -> CoupChances:
    right = chances(Conduct(assumed.rules.drawing), assumed.shoe, assumed.rules.drawing)
    return right.without_ties() if no_ties else right


class Audit:
    def __init__(self, logs: Sequence[Log], assumed: Assumptions, no_ties: bool) -> None:
        self.setting = Setting(assumed, right_chances(assumed, no_ties), no_ties, self._place)
        self.parts = [part for log in logs for part in log.parts]
        for log in logs:
            self.setting.account.take_in(log.account, 0)
        self.tallied = False
        setting = self.setting
        self.replay, self.stock, self.payouts = Replay(setting), Stock(setting), Payouts(setting)
        self.outcomes, self.stated = Outcomes(setting), StatedTallies(setting)
        self._checks = [  # in the order of the report
            *(self.replay, self.stock, Reused(setting), Repeats(setting), Stuck(setting)),
            *(self.payouts, Copies(setting), self.stated, Gaps(setting)),
            *(self.outcomes, StartingCards(setting), Zeros(setting)),
        ]
        for number, part in enumerate(self.parts):
            with about_log(part.name if part.log.is_file else None):
                self._read(part, number << _PART_SHIFT)

    def _place(self, where: int) -> str:
        part = self.parts[where >> _PART_SHIFT]
        line = part.place(where & ((1 << _PART_SHIFT) - 1))
        return line if len(self.parts) == 1 else f"{line} of {part.name}"

    def _read(self, part: LogPart, offset: int) -> None:
        for check in self._checks:
            check.begin(part.reading)
        # numpy frees the interpreter, so each block is checked while the next is read.
        with ThreadPoolExecutor(1) as pool:
            checking = None
            for item in part.read():
                if checking:
                    checking.result()
                if isinstance(item, LoggedTally):
                    self._add_tally(item)
                else:
                    rows = replace(item, lines=item.lines + offset) if offset else item
                    checking = pool.submit(copy_context().run, self._add, rows)
            if checking:
                checking.result()
        stated = [tally._replace(line=tally.line + offset) for tally in part.stated_tallies()]
        self.stated.compare(stated, are_rows_lost=bool(part.account.lost))
        for check in self._checks:
            check.end()
        self.setting.account.take_in(part.account, offset)
        if UNREADABLE_ROWS not in part.layout.ignore:  # what remains is tested in full
            self.setting.doubt += part.account.rows_lost

    def _add(self, rows: Evidence) -> None:
        coups = rows.where(~rows.again)
        self.setting.coups += len(coups)
        starts = coups.codes[self.setting.starts].compress(coups.has_cards, axis=1)
        self.setting.starting_cards += np.bincount(starts.ravel(), minlength=len(CODED))
        for check in self._checks:
            check.add_rows(rows)
            if len(coups):
                check.add(coups)

    def _add_tally(self, tally: LoggedTally) -> None:
        self.tallied = True
        self.setting.coups += sum(tally.counts)
        self.setting.doubt += tally.doubt
        self.outcomes.winners += tally.counts

    def not_checked(self) -> list[NotChecked]:
        """All that is lost or unexplained, in any log or by any check."""
        ignore = {name for part in self.parts for name in part.layout.ignore}
        return list(self.setting.account.not_checked(self._place, ignore))

    def results(self, assumed: Assumptions | None = None) -> list[Outcome]:
        """What the checks come to; or would, had the coups come from another shoe."""
        checks = self._checks
        if assumed is not None:
            right = right_chances(assumed, self.setting.no_ties)
            checks = [copy(check) for check in checks if check.depends_on_the_shoe]
            for check in checks:
                check.setting = replace(self.setting, assumed=assumed, right=right)
        return [result for check in checks for result in check.results()]


class Judgement:
    """What all the checks came to."""

    def __init__(self, results: Sequence[Outcome], alpha: float) -> None:
        outcomes = [tested(each) if isinstance(each, Fit) else each for each in results]
        self.p_values = {t.name: t.p for t in outcomes if isinstance(t, Tested) and t.p is not None}
        self.fits = [fit for fit in results if isinstance(fit, Fit) and fit.test in self.p_values]
        self.share = alpha / max(1, len(self.p_values))  # of the false-alarm budget, for each test
        self.rejected = {test for test, p in self.p_values.items() if p < self.share}
        judged = [each for outcome in outcomes for each in self._judged(outcome)]
        self.findings = [each for each in judged if isinstance(each, Finding)]
        self.suspects = [each for each in judged if isinstance(each, Suspect)]
        self.checks = [
            each._replace(status="failed") if each.name in self.failed else each
            for each in judged
            if isinstance(each, Checked)
        ]

    @property
    def failed(self) -> set[str]:
        return {finding.check for finding in self.findings}

    def _judged(self, test: Outcome) -> Iterator[Outcome]:
        if not isinstance(test, Tested):
            yield test
        elif test.p is None:
            yield not_run(test.name, "too few coups, or kinds of coup")
        else:
            excused = f", if each count may be off by {test.doubt:,.0f}" if test.doubt else ""
            detail = f"{in_words(test.p)}{excused}; fails below {self.share:.2g}"
            yield Checked(test.name, "passed", detail, test.p)
            if test.name in self.rejected:
                yield Finding(test.name, test.departure, cause=test.name.replace(" ", "-"))

    def add_to(self, tests: Collection[str], sentence: str) -> None:
        self.findings = [
            replace(finding, message=f"{finding} {sentence}") if finding.check in tests else finding
            for finding in self.findings
        ]

    def leave_undecided(self, tests: set[str]) -> None:
        why = "it turns on the shoe, which was not given"
        undecided = {test: not_run(test, why) for test in tests}
        self.checks = [undecided.get(check.name, check) for check in self.checks]
        self.findings = [finding for finding in self.findings if finding.check not in undecided]


def ruling(findings: int, not_checked: int, coups: int, min_coups: int) -> Ruling:
    if findings:
        return "inconsistent"
    return "inconclusive" if not_checked or coups < max(1, min_coups) else "consistent"


def concluded(
    audit: Audit, alpha: Fraction, min_coups: int, *, is_the_shoe_known: bool
) -> Validation:
    setting, replay, outcomes = audit.setting, audit.replay, audit.outcomes
    results, not_checked = audit.results(), audit.not_checked()
    judgement = Judgement(results, float(alpha))
    _ask_about_ties(audit, judgement)
    if replay.illegal and any(part.layout.zero_third == "as due" for part in audit.parts):
        not_checked.append(_ZEROS)
    sample = suspects.Sample(
        setting.assumed,
        setting.no_ties,
        judgement.fits,
        setting.coups,
        replayed=replay.seen["draws"],
        compared=replay.seen["winner"],
        has_winners=audit.stated.checked > 0 or any(p.layout.has_winners for p in audit.parts),
        deep_shoes=audit.stock.dealt_deep,
        on_another_shoe=cache(lambda shoe: audit.results(replace(setting.assumed, shoe=shoe))),
    )
    fitting = _suspects(judgement, sample, replay)
    is_whole = not not_checked and setting.coups >= min_coups
    is_whole &= judgement.failed <= _BESIDE_THE_DEAL | _OF_THE_DEAL
    if not is_the_shoe_known:
        not_checked += _ask_about_the_shoe(audit, judgement, float(alpha))

    causes = sorted(judgement.failed & {"repeats", "reused cards"})
    if any(SKIPPED in part.account.notes for part in audit.parts):
        causes.append("skipped rows")
    if causes:
        effects = {*judgement.rejected, "stock"}
        judgement.add_to(effects, f"The {listed(causes, 'or')} may be one cause.")
    else:
        judgement.add_to(CARD_TESTS, "See how the shoe is filled, shuffled and dealt from.")
    as_dealt = None
    if replay.illegal:
        judgement.add_to(_OF_THE_DEAL, "The illegal coups may be one cause.")
        is_whole = is_whole and replay.has_every_coup
        is_whole = is_whole and sample.could_come_of(replay.diagnosis.conduct, judgement.share)
        as_dealt = AsDealt.of(replay.diagnosis, setting.assumed, is_whole=is_whole)
    unseen = []
    if setting.coups and not (judgement.findings or not_checked):
        unseen = suspects.unseen(sample, outcomes.winners_fit(), judgement.share)
    payouts = audit.payouts
    return Validation(
        verdict=ruling(len(judgement.findings), len(not_checked), setting.coups, min_coups),
        findings=tuple(judgement.findings),
        _as_dealt=as_dealt,
        coups=setting.coups,
        illegal_coups=replay.illegal,
        counts=dict(zip(WINNERS, outcomes.winners.tolist())),
        suspects=tuple(fitting),
        other_readings=tuple(replay.readings or ()),
        checks=tuple(judgement.checks),
        unseen_faults=tuple(unseen),
        unread=tuple(not_checked),
        _basis={"cards": sample.replayed, "totals": replay.seen["totals"], "bets": payouts.settled},
        _implied=outcomes.implied,
        _no_ties=setting.no_ties,
        _is_learnt=any(part.table.is_learnt for part in audit.parts),
        _allowances=tuple(f"{words}." for words in payouts.allowances()),
        _expected=tuple(setting.right.winners.tolist()),
        _logs=[part.described() for part in audit.parts],
        _assumed=setting.assumed,
        _settings={"alpha": alpha, "min_coups": min_coups},
    )


def _ask_about_ties(audit: Audit, judgement: Judgement) -> None:
    setting, ties = audit.setting, int(audit.outcomes.winners[TIE])
    no_ties = argument("no_ties", True)
    if setting.no_ties and ties:
        raise InputError(
            f"{no_ties} was given, but the log has {plural(ties, 'tie')}. Leave it out."
        )
    lacks_them = "winners" in judgement.rejected and not (ties or setting.no_ties or audit.tallied)
    if lacks_them and judgement.failed == judgement.rejected:
        counts = counts_as_a_log(audit.outcomes.winners.tolist())
        raise InputError(
            f"No tie was read in {plural(setting.coups, 'coup')}, where about "
            f"{setting.coups * setting.right.winners[TIE]:,.0f} were expected. If the program "
            f"deals ties and leaves them out of its log, pass {no_ties}. If it never deals one, it "
            f"is wrong, as you can see by passing {counts} in place of the file.\n{advice()}"
        )


def _ask_about_the_shoe(audit: Audit, judgement: Judgement, alpha: float) -> list[NotChecked]:
    """A failed test is left undecided if it would pass on another usual shoe."""
    assumed = audit.setting.assumed
    failed = judgement.rejected - (_OF_THE_DEAL if audit.replay.illegal else set())

    def mended_by(shoe: Shoe) -> set[str]:
        other = Judgement(audit.results(replace(assumed, shoe=shoe)), alpha)
        if not other.rejected <= judgement.rejected or not audit.stock.could_come_from(shoe):
            return set()
        least = suspects.FITS / len(other.p_values)
        return {test for test in failed if other.p_values.get(test, 0) >= least}

    mended = {decks: mended_by(Shoe(decks)) for decks in _USUAL_DECKS} if failed else {}
    if not (tests := max(mended.values(), key=len, default=None)):
        return []
    judgement.leave_undecided(tests)
    if tests != failed or judgement.failed - _BESIDE_THE_DEAL - _OF_THE_DEAL - {"payouts"}:
        return []  # what else is wrong with the shoe may make these counts fit the wrong one
    options = listed((argument("decks", n) for n in mended if mended[n] == tests), "or")
    question = (
        f"No shoe was given. The counts of {listed(sorted(tests))} do not fit {assumed.shoe}, but "
        f"they do fit {options}. Say which shoe the program deals, with {argument('decks')}"
    )
    return [NotChecked(SHOE, question)]


def _suspects(judgement: Judgement, sample: suspects.Sample, replay: Replay) -> list[Suspect]:
    """What the coups themselves show, and failing that, what the counts fit."""
    shown, off = judgement.suspects, judgement.rejected
    diagnosis = replay.diagnosis if replay.illegal else None
    if diagnosis and (diagnosis.changes_the_game or not diagnosis.is_solved):
        off = off - _OF_THE_DEAL  # which leaves the starting cards to tell of the shoe
        sample = replace(sample, fits=[fit for fit in sample.fits if fit.test == "card values"])
    if off.isdisjoint({*_OF_THE_DEAL, "card values"}):
        return shown
    named = {suspect.name for suspect in shown}
    fitting = suspects.fitting(sample, replay_is_clean=replay.illegal * 100 < sample.coups)
    return [*shown, *(suspect for suspect in fitting if suspect.name not in named)]
