"""Each bet's result against the pays in force, and the faults behind any that is wrong."""

from collections import Counter
from collections.abc import Iterator
from functools import cache

import numpy as np

from ...engine.arrays import Flags
from ...model.bets.bet import Bet, line_labels, line_pays, varies
from ...model.cards import WINNERS
from ...model.games.files import built_in_names
from ...model.rules import Rules, is_classic, main_bet_text, main_bets
from ...model.seats import BANKER_WINS, TIE
from ...support.errors import argument, listed, plural, quoted
from ...support.numbers import pay_text
from ..findings import Checked, Finding, Frequency, Place, Suspect
from ..ledger import Case, History, Ledger
from ..read import cells, roles
from ..read.account import UNREADABLE_ROWS
from ..read.evidence import Evidence
from ..read.money import CONVENTIONS, Wager, wagers_of
from ..read.options import Reading
from ..read.roles import RUNNING
from . import Check, Outcome, not_run

_MOST_FINDINGS = 8
_AT_ONCE = 2_000  # rows, so that a few wins do not settle how all are rounded


class Payouts(Check):
    def start(self) -> None:
        self.settled = 0
        self._ledgers: dict[tuple[str, str], Ledger] = {}  # by role and heading, over all files
        self._unjudged: Counter[tuple[str, str]] = Counter()  # by bet, and why
        self._ignored: Counter[str] = Counter()

    def begin(self, reading: Reading) -> None:
        self._reading, self._open = reading, []
        for role in reading.layout.of_kind(*roles.LEDGERS):
            ledger = Ledger(role, reading)
            self._open.append(self._ledgers.setdefault((role, ledger.heading), ledger))
            self._open[-1].begin(reading)
        self._tail: tuple[Evidence, int] | None = None  # rows that wait, and how many were judged

    def add_rows(self, rows: Evidence) -> None:
        """A balance needs the coups on either side, so the last coup waits for the next block."""
        if not self._open:
            return
        rows, judged = (self._tail[0].followed_by(rows), self._tail[1]) if self._tail else (rows, 0)
        if len(rows) < _AT_ONCE:
            self._tail = rows, judged
            return
        *_, before, last = [0, 0, *np.flatnonzero(~rows.again).tolist()]
        self._judge(rows, slice(judged, last))
        self._tail = rows.where(np.arange(len(rows)) >= before), last - before

    def end(self) -> None:
        if self._tail:
            rows, judged = self._tail
            self._judge(rows, slice(judged, len(rows)))

    def _judge(self, rows: Evidence, span: slice) -> None:
        wagers = wagers_of(rows, self._reading.layout, self._reading.book)
        among = ~rows.has_the_wrong_winner  # the others are blamed already
        for wager in wagers.values():
            self._count(wager, among, span)
        by_bet: Counter[str] = Counter()  # under no tag, those in a column for all the bets
        for ledger in self._open:
            tag = roles.parts(ledger.role)[1]
            by_bet[tag] = max(by_bet[tag], ledger.judge(rows, wagers, span))
        self.settled += max(by_bet.pop("", 0), by_bet.total())

    def _count(self, wager: Wager, among: Flags, span: slice) -> None:
        """Count the bets that cannot be judged, and set aside those that the user ignores."""
        book, ignore = self._reading.book, set(map(cells.squashed, self._reading.layout.ignore))
        for number in np.unique(wager.bet[span][wager.bet[span] >= 0]).tolist():
            name, rows = book.names[number], (wager.bet == number) & (wager.stake != 0) & among
            if cells.squashed(name) in ignore:
                wager.pays[rows & (number >= len(WINNERS))] = np.nan
                self._ignored[name] += int((rows & np.isnan(wager.pays))[span].sum())
                continue
            for why, missing in [
                (book.why_unpriced(number), wager.pays),
                ("the stake is missing, or is below 0", wager.stake),
            ]:
                self._unjudged[name, why] += int((rows & np.isnan(missing))[span].sum())

    def _enter_doubts(self) -> None:
        account = self.setting.account
        for (name, why), count in (+self._unjudged).items():
            bets = f"{plural(count, 'bet')} on {quoted(name)}"
            account.doubt(name, f"{bets} could not be judged: {why}")
        for ledger in self._ledgers.values():
            if ledger.unsettled and not ledger.is_a_guess:
                rows = plural(ledger.unsettled, "row")
                account.doubt(
                    UNREADABLE_ROWS, f"No result was read for a bet, or no bet for money, in {rows}"
                )
            if doubt := ledger.doubt():
                account.doubt(ledger.heading, doubt)

    def results(self) -> Iterator[Outcome]:
        if not self._ledgers:
            yield not_run("payouts", "no bet was read with its result")
            return
        self._enter_doubts()
        is_judged = self.settled and not any(each.doubt() for each in self._ledgers.values())
        declared = [ledger for ledger in self._ledgers.values() if not ledger.is_a_guess]
        detail = "; ".join(self._details()) if is_judged or declared else "no money was proved"
        yield Checked("payouts", "passed" if is_judged else "not run", detail)
        found: dict[tuple[Case, str], Finding] = {}  # two columns may show one fault
        for ledger in declared:
            for case, finding in _wrong_pays(ledger, self.setting.place):
                found.setdefault((case, finding.cause), finding)
        findings = sorted(found.values(), key=lambda f: (f.steady is False, -(f.count or 0)))
        yield from findings[:_MOST_FINDINGS]
        yield from {
            fault.name: fault for each in declared for fault in _known_faults(each)
        }.values()

    def allowances(self) -> Iterator[str]:
        """What a pass excuses."""
        ledgers = [ledger for ledger in self._ledgers.values() if not ledger.faulty()]
        for rounding in dict.fromkeys(ledger.rounding for ledger in ledgers if not ledger.doubt()):
            if rounding:
                yield f"Wins are {rounding}"
        if {ledger.kind for ledger in ledgers} == {"winnings"}:
            yield "Winnings cannot show whether a tie returns the stake"
        if jumps := sum(ledger.jumps for ledger in ledgers):
            yield f"Taken for a top-up or a new start: {plural(jumps, 'jump')} in the balance"

    def _details(self) -> Iterator[str]:
        yield plural(self.settled, "bet")
        for ledger in self._ledgers.values():
            yield f"{quoted(ledger.heading)} as {CONVENTIONS[ledger.kind]}"
        yield from (words[0].lower() + words[1:] for words in self.allowances())
        if +self._ignored:
            yield f"ignored: {listed(f'{n:,} on {name}' for name, n in (+self._ignored).items())}"


def _wrong_pays(ledger: Ledger, place: Place) -> Iterator[tuple[Case, Finding]]:
    for case, history in ledger.faulty().items():
        assert history.first is not None
        line, stake, shown, due = history.first
        cause, what, rule = _told(ledger, case, history)
        shows = f"{quoted(ledger.heading)} {'moves by' if ledger.kind in RUNNING else 'shows'}"
        rule += f" (on a stake of {stake:g}, {shows} {shown:g}, not {due:g})"
        more = ""
        if len(case) == 1 and case[0][0] >= len(WINNERS):
            more = "If the house pays otherwise, say so with --pays, or in Python with `bets`."
        if cause == "no-commission":
            options = f"{argument('commission', 0)} or its {argument('game')}"
            more = f"If the game takes none, pass {options}."
        wrong, seen = history.wrong - history.top_ups, history.seen - history.top_ups
        may_be_more = bool(ledger.shown_off and wrong < seen) or history.top_ups > 0
        frequency = Frequency(wrong, seen, line, may_be_more)
        yield case, frequency.finding(place, "payouts", cause, what, rule, more)


def _told(ledger: Ledger, case: Case, history: History) -> tuple[str, str, str]:
    """A cause code, what happened, and the rule."""
    if len(case) > 1:
        bets = listed(ledger.result_of(*entry) for entry in case[:4])
        return "wrong-payout", f"Bets were paid wrongly together: {bets}", "each has its own pay"
    ((number, line),), book = case, ledger.reading.book
    bet, due = book.priced(number), ledger.pay_of(number, line)
    name = book.names[number].title() if number < len(WINNERS) else book.names[number]
    label = line_labels(bet)[line] if bet else ""
    ((pay, times),) = history.pays.most_common(1)
    if due == 0 and set(history.pays) == {-1} and number < TIE and label == "Tie":
        return "tie-loses-stake", f"A tie took the {name} stake", "a tie returns it"
    rule = f"it pays {pay_text(due)}" if due > 0 else "it is a push" if due == 0 else "it loses"
    if number == BANKER_WINS and 0 < due < 1 and set(history.pays) == {1} and book.rules.commission:
        return "no-commission", "A Banker win paid no commission", rule
    what = f"A {'winning' if due > 0 else 'losing'} {name} bet"
    if due == 0:
        what = f"A {name} bet that should push ({label})"
    elif bet and due > 0 and sum(each > 0 for each in line_pays(bet)) > 1:
        what += f" ({label})"
    if due < 0 and set(history.pays) == {0}:
        return "wrong-pay", f"{what} cost nothing", rule
    if len(history.pays) == 2 and min(history.pays.values()) > 2:
        pays = " or ".join(_was_paid(pay) for pay, _ in history.pays.most_common())
        return "wrong-pay", f"{what} {pays}", rule
    if times * 2 > history.pays.total():
        mostly = "was paid wrongly, and most often " if len(history.pays) > 1 else ""
        return "wrong-pay", f"{what} {mostly}{_was_paid(pay)}", rule
    return "wrong-payout", f"{what} was paid wrongly", rule


def _was_paid(pay: float) -> str:
    if pay in (0, -1):
        return "won nothing" if pay == 0 else "lost its stake"
    return f"paid {pay:g}:1" if pay > 0 else f"lost {-pay:g} stakes"


def _known_faults(ledger: Ledger) -> Iterator[Suspect]:
    faulty, rules, why = ledger.faulty(), ledger.reading.book.rules, "the payouts show it"
    often = {case: history for case, history in faulty.items() if history.wrong * 5 >= history.seen}
    causes = {_told(ledger, case, history)[0] for case, history in often.items()}
    if "tie-loses-stake" in causes:
        yield Suspect("tie-loses-stake", "A tie takes the Banker or Player stake", why)
    if "no-commission" in causes:
        yield Suspect("no-commission", "Banker wins pay no commission", why)
    if ledger.banker_wins is None:
        return
    wins, pays = ledger.banker_wins
    for game, bet in _banker_bets().items():
        due = [float(line_pays(bet)[line]) for line in ledger.reading.book.lines(bet, wins)]
        if len(set(due)) > 1 and (abs(pays - due) <= 0.02).all() and game != rules.game:
            what = f"It is another game, in which {main_bet_text('banker', Rules(game=game))}"
            yield Suspect(f"{game}-game", what, f"its Banker wins fit {argument('game', game)}")


@cache
def _banker_bets() -> dict[str, Bet]:
    """By built-in game, the Banker bets that differ from the usual one, and have fixed pays."""
    usual = main_bets(Rules())["banker"]
    games = {name: Rules(game=name) for name in built_in_names()}
    bets = {name: main_bets(rules)["banker"] for name, rules in games.items() if is_classic(rules)}
    return {name: bet for name, bet in bets.items() if not varies(bet) and bet != usual}
