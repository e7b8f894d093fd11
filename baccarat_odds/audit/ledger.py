"""One money column of a log, judged entry by entry."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache

import numpy as np

from ..engine.arrays import Flags, Floats, Ints
from ..model.bets.bet import Bet, line_labels, line_pays, varies
from ..model.cards import WINNERS
from ..model.games.files import built_in_names
from ..model.rules import Rules, banker_text, is_classic, main_bets
from ..model.seats import BANKER_WINS, TIE
from ..support.errors import argument, listed, quoted
from ..support.numbers import pay_text
from .findings import Finding, Frequency, Place, Suspect
from .infer import Draft
from .infer.leftovers import Unread
from .jumps import Jumps, Moves, crowd_together
from .read import roles
from .read.evidence import Evidence
from .read.money import Rounding, Wager, covered, entries, net_of, tolerance, unrounded

Case = tuple[tuple[int, int], ...]  # each bet of an entry, and the line that it met

_COARSE = 0.1  # the most of a win that rounding may take or add, unless the chip is stated
_MOST_LINES = 1 << 16  # of one bet
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_MOST_PAYS = 50  # wrong ones remembered for a case


@dataclass
class Entries:
    """Some entries of a column, with the wagers that they settle."""

    rows: Evidence
    wagers: list[Wager]
    kind: str
    starts: Ints  # each entry's first row
    paid: Floats
    wanted: Flags  # whether each is to be judged now

    def summed(self, each: Iterator[Floats | Flags]) -> Floats:
        return np.add.reduceat(sum(each, np.zeros(len(self.rows))), self.starts)

    @property
    def stake(self) -> Floats:
        return self.summed(wager.stake for wager in self.wagers)

    def due(self, rounding: Rounding | None, kind: str = "") -> Floats:
        return self.summed(wager.shown(kind or self.kind, rounding) for wager in self.wagers)

    def wrong(self, rounding: Rounding | None) -> Flags:
        stake, due = self.stake, self.due(rounding)
        slack = tolerance(stake, self.kind)
        wrong = np.abs(self.paid - due) > slack
        if self.kind == "winnings":  # a push may show the stake that came back
            wrong &= (self.due(None, "net") != 0) | (np.abs(self.paid - stake) > slack)
        return np.asarray(wrong & self.wanted & (stake > 0))

    def by_case(self, among: Flags) -> Iterator[tuple[Case, Ints]]:
        """The entries that have the same bets, which met the same lines."""
        results = np.array(
            [
                np.where(w.stake > 0, w.bet.astype(int) * _MOST_LINES + w.line + 1, -1)
                for w in self.wagers
            ]
        )
        keys = np.add.reduceat(_fingerprints(results).sum(axis=0), self.starts)
        ends = np.append(self.starts[1:], len(self.rows))
        order = np.flatnonzero(among)[np.argsort(keys[among], kind="stable")]
        for alike in filter(len, np.split(order, np.flatnonzero(np.diff(keys[order])) + 1)):
            own_rows = range(self.starts[alike[0]], ends[alike[0]])
            placed = ((w, row) for w in self.wagers for row in own_rows if w.stake[row] > 0)
            yield tuple(sorted((int(w.bet[row]), int(w.line[row])) for w, row in placed)), alike

    def has_odd_wins(self, chip: float) -> bool:
        net = self.due(None, "net")[self.wanted]
        return bool((np.abs(net - np.round(net / chip) * chip) > 1e-9).any())


@dataclass
class _History:
    """What came of one case."""

    seen: int = 0
    wrong: int = 0
    jumps: int = 0  # wrong, but so wrong that the balance may have been topped up
    restarts: int = 0  # those jumps that lead back to the opening balance
    coarse: int = 0  # wrong only because rounding moved it too far
    first: tuple[int, float, float, float] | None = None  # line, stake, shown and due
    pays: Counter[float] = field(default_factory=Counter)  # in use, where wrong


class Ledger:
    def __init__(self, role: str, draft: Draft) -> None:
        self.role, self.kind, self._draft = role, roles.parts(role)[0], draft
        self.heading, self.ignore = draft.layout.columns[role], draft.layout.ignore
        self._comes_last = self.heading == list(draft.profiles)[-1]
        self.just_settled = self.unsettled = 0
        self._records: dict[Case, _History] = {}
        self._opening = np.nan  # a balance, before its first bet
        # Banker's wins that another game would not pay so.
        self._misfits: Counter[str] = Counter()

    def entries(self, rows: Evidence, wagers: dict[str, Wager], span: slice) -> Entries:
        values = rows.extras[self.role]
        fee = rows.extras.get(roles.tagged("commission", roles.parts(self.role)[1]))
        if fee is not None and self.kind in roles.PER_BET:
            values = values - np.abs(np.nan_to_num(fee))
        settled = covered(self.role, self._draft.layout, wagers)
        values = self._carried(values, settled)
        starts, paid = entries(values, rows.again, self.kind)
        wanted = (starts >= span.start) & (starts < span.stop)
        some = Entries(rows, settled, self.kind, starts, paid, wanted)
        if self.kind in roles.RUNNING:
            some.paid = unrounded(paid, some.due(None), values)
        return some

    def _carried(self, values: Floats, wagers: list[Wager]) -> Floats:
        """A game need not show its balance after a push. The next one then shows if it moved."""
        if self.kind != "balance" or self._draft.layout.format != "console":
            return values
        stands = np.isnan(values) & np.all([w.shown("net") == 0 for w in wagers], axis=0)
        return values[np.maximum.accumulate(np.where(stands, 0, np.arange(len(values))))]

    def judge(
        self, some: Entries, rounding: Rounding | None, *, stated: bool, cut_line: int
    ) -> None:
        stake, due, lines = some.stake, some.due(rounding), some.rows.lines[some.starts]
        blank = np.isnan(some.paid)
        self.unsettled += int(
            (self._unsettled(some, due) & some.wanted & (lines != cut_line)).sum()
        )
        judged = some.wanted & ~blank & ~np.isnan(due) & (stake > 0)
        wrong = some.wrong(rounding)
        if not self._is_anything_wrong() and wrong.sum() == 1:
            cut = wrong & (lines == cut_line) & self._comes_last  # its last digits may be missing
            judged &= ~cut
        net = some.due(None, "net")
        coarse = (
            ~wrong
            & (np.abs(net - some.due(rounding, "net")) > _COARSE * net + 1e-9)
            & (net > 0)
            & (not stated)
        )
        jumps, restarts = (wrong & may for may in self._may_jump(some, due))
        self._record(some, judged, wrong | coarse, Jumps(jumps, restarts), coarse)
        bets = some.summed((wager.stake > 0) * 1.0 for wager in some.wagers)
        self.just_settled = int(bets[judged & ~jumps].sum())

    def _unsettled(self, some: Entries, due: Floats) -> Flags:
        """The entries in which a bet has no result, or a result has no bet."""
        blank, staked = np.isnan(some.paid), some.stake > 0
        if self.kind in roles.RUNNING:
            shown = np.isfinite(self._carried(some.rows.extras[self.role], some.wagers))
            moves_unbidden = (some.stake == 0) & (np.abs(np.nan_to_num(some.paid)) > 1e-9)
            return np.asarray(staked & (some.summed(iter([shown])) == 0) | moves_unbidden)
        own_column = bool(roles.parts(self.role)[1])  # where a blank means no bet
        always_shown = self.kind == "net" and self._draft.layout.format != "console"
        expected = (np.nan_to_num(due) != 0) | (staked & always_shown)
        return np.asarray(
            (blank & expected & (not own_column)) | ((some.stake == 0) & ~blank & (some.paid != 0))
        )

    def _may_jump(self, some: Entries, due: Floats) -> Jumps:
        if self.kind not in roles.RUNNING:
            return Jumps(*np.zeros((2, len(due)), bool))
        values, after = some.rows.extras[self.role], self.kind in roles.BY_THE_ROW_ABOVE
        values = -values if self.kind in roles.UPWARDS else values
        ends = np.append(some.starts[1:], len(values)) - 1
        left = values[ends] - some.paid if after else values[some.starts]
        if np.isnan(self._opening):
            self._opening = values[ends[0]] - due[0] if after else left[0]
        shoes = some.rows.shoe[some.starts]
        new_shoe = np.diff(shoes, prepend=shoes[0]) if after else np.diff(shoes, append=shoes[-1])
        moves = Moves(left, some.stake, due, some.paid)
        restarts = moves.start_again(self._opening, tolerance(some.stake, self.kind), after=after)
        return Jumps(restarts | (new_shoe != 0) | moves.are_far | moves.are_refills, restarts)

    def _record(
        self, some: Entries, judged: Flags, wrong: Flags, excused: Jumps, coarse: Flags
    ) -> None:
        jumps, restarts = excused
        stake, exact = some.stake, some.due(None)
        for case, alike in some.by_case(judged):
            record, faulty = self._records.setdefault(case, _History()), alike[wrong[alike]]
            telling = faulty[~jumps[faulty]]
            # The example is the first mistake that is no jump, or else the first jump.
            if len(faulty) and (
                not record.first or (len(telling) and record.wrong == record.jumps)
            ):
                at = telling[0] if len(telling) else faulty[0]
                line = int(some.rows.lines[some.starts[at]])
                record.first = line, stake[at], some.paid[at], exact[at]
            record.seen += len(alike)
            record.wrong += len(faulty)
            record.jumps += int(jumps[alike].sum())
            record.restarts += int(restarts[alike].sum())
            record.coarse += int(coarse[alike].sum())
            if len(record.pays) < _MOST_PAYS:
                pays = net_of(some.paid[faulty], stake[faulty], self.kind) / stake[faulty]
                record.pays.update(np.round(pays, 4).tolist())
            if len(case) == 1 and case[0][0] == BANKER_WINS:
                self._try_other_games(some, alike)

    def _is_anything_wrong(self) -> bool:
        return any(record.wrong for record in self._records.values())

    def _try_other_games(self, some: Entries, alike: Ints) -> None:
        rows = some.rows.where(np.isin(np.arange(len(some.rows)), some.starts[alike]))
        pays = net_of(some.paid[alike], some.stake[alike], self.kind) / some.stake[alike]
        for game, bet in _banker_bets().items():
            if not self._misfits[game]:
                due = np.array([*line_pays(bet), np.nan], float)[self._draft.book.lines(bet, rows)]
                wins = rows.best_winner == BANKER_WINS
                self._misfits[game] += int((np.abs(pays - due) > 0.02)[wins].sum())

    @property
    def jumps(self) -> int:
        return sum(record.jumps for record in self._records.values() if not _is_faulty(record))

    @property
    def takes_lost_stakes(self) -> bool:
        """Whether lost bets are mostly shown rightly, as they are under nearly any real fault."""
        lost = [r for case, r in self._records.items() if all(self._pay(*bet) < 0 for bet in case)]
        return 2 * sum(record.wrong for record in lost) <= sum(record.seen for record in lost)

    def _faulty(self) -> dict[Case, _History]:
        return {case: record for case, record in self._records.items() if _is_faulty(record)}

    def findings(self, place: Place, rounding: Rounding | None) -> Iterator[Finding]:
        for case, record in self._faulty().items():
            assert record.first is not None
            line, stake, shown, due = record.first
            cause, what, rule = self._told(case, record)
            rule += (
                f" (on a stake of {stake:g}, {quoted(self.heading)} shows {shown:g}, not {due:g})"
            )
            more = ""
            if rounding and rounding.way == "down" and record.coarse:
                chip = argument("chip", f"{rounding.chip:g}")
                more = f"If wins are rounded down to a chip, pass {chip}"
            elif len(case) == 1 and case[0][0] >= len(WINNERS):
                more = f"If the house pays otherwise, say so with {argument('pays')}."
            excused = record.jumps if record.jumps * 2 < record.seen else 0
            frequency = Frequency(record.wrong - excused, record.seen, place(line))
            yield frequency.finding("payouts", cause, what, rule, more)

    def _told(self, case: Case, record: _History) -> tuple[str, str, str]:
        """A cause code, what happened, and the rule."""
        if len(case) > 1:
            bets = listed(self._result(*entry) for entry in case[:4])
            return (
                "wrong-payout",
                f"Bets were paid wrongly together: {bets}",
                "each has its own pay",
            )
        ((number, line),) = case
        name, due = self._draft.book.names[number], self._pay(number, line)
        name = name.title() if number < len(WINNERS) else name
        ((pay, times),) = record.pays.most_common(1)
        if due == 0 and pay == -1 and number < TIE and self._label(number, line) == "Tie":
            return "tie-loses-stake", f"A tie took the {name} stake", "a tie returns it"
        rule = f"it pays {pay_text(due)}" if due > 0 else "it is a push" if due == 0 else "it loses"
        if number == BANKER_WINS and set(record.pays) == {1} and self._draft.book.rules.commission:
            return "no-commission", "A Banker win paid no commission", rule
        result = "winning" if due > 0 else "tied" if due == 0 else "losing"
        what = f"A {result} {name} bet"
        if number >= len(WINNERS) and due > 0:
            what += f" ({self._label(number, line)})"
        if len(record.pays) == 2 and min(record.pays.values()) > 2:
            return (
                "wrong-pay",
                f"{what} {' or '.join(_was_paid(p) for p, _ in record.pays.most_common())}",
                rule,
            )
        if times * 2 > record.pays.total():
            return "wrong-pay", f"{what} {_was_paid(pay)}", rule
        return "wrong-payout", f"{what} was paid wrongly", rule

    def _label(self, number: int, line: int) -> str:
        bet = self._draft.book.priced(number)
        return line_labels(bet)[line] if bet else ""

    def _pay(self, number: int, line: int) -> Fraction:
        bet = self._draft.book.priced(number)
        return line_pays(bet)[line] if bet else Fraction(0)

    def _result(self, number: int, line: int) -> str:
        pay = self._pay(number, line)
        result = "a win" if pay > 0 else "a push" if pay == 0 else "a loss"
        return f"{result} on {self._draft.book.names[number]}"

    def suspects(self) -> Iterator[Suspect]:
        faulty, rules, why = self._faulty(), self._draft.book.rules, "the payouts show it"
        causes = {
            self._told(case, record)[0]
            for case, record in faulty.items()
            if record.wrong * 5 >= record.seen
        }
        if "tie-loses-stake" in causes:
            yield Suspect("tie-loses-stake", "A tie takes the Banker or Player stake", why)
        if "no-commission" in causes:
            yield Suspect("no-commission", "Banker wins pay no commission", why)
        bankers = [
            record
            for case, record in faulty.items()
            if len(case) == 1 and case[0][0] == BANKER_WINS
        ]
        pays = {pay for record in bankers for pay in record.pays}
        for game, bet in _banker_bets().items():
            fits = pays <= set(map(float, line_pays(bet))) and not self._misfits[game]
            shows_both = pays - {1, -1} and (1 in pays or not rules.commission)
            if fits and shows_both and game != rules.game:
                what = f"It is another game, in which {banker_text(Rules(game=game))}"
                yield Suspect(
                    f"{game}-game", what, f"every Banker win fits {argument('game', game)}"
                )

    def _crowded_jumps(self, returns: list[Case], seen: int) -> Iterator[Unread]:
        """Top-ups may follow losses, but have no reason to come with one kind of win."""
        top_ups = {c: r.jumps - r.restarts for c, r in self._records.items() if not _is_faulty(r)}
        in_all = sum(top_ups.values())
        for case in (case for case in returns if case in top_ups):
            if crowd_together(top_ups[case], in_all, self._records[case].seen / seen):
                results = listed(self._result(*entry) for entry in case[:4])
                what = (
                    f"{quoted(self.heading)} jumps {in_all:,} times, and {top_ups[case]:,} of "
                    f"those come with {results}. That looks more like a wrong pay than a top-up"
                )
                yield Unread(self.heading, what, "Log each bet's result too")

    def doubts(self) -> Iterator[Unread]:
        """What this column cannot settle."""
        option, draft = self._draft.option, self._draft
        seen = sum(record.seen for record in self._records.values())
        if self.jumps > 0.2 * seen:
            yield Unread(
                self.heading, f"{quoted(self.heading)} jumps too often to be judged as a balance"
            )
        returns = [case for case in self._records if any(self._pay(*entry) >= 0 for entry in case)]
        yield from self._crowded_jumps(returns, seen)
        confirmed = self.role in draft.given or draft.options.layout
        if self.kind == "returned_or_lost" and len(returns) < 2 and not confirmed:
            tag = roles.parts(self.role)[1]
            net, gross = (
                option({roles.tagged(kind, tag): self.heading}) for kind in ("net", self.kind)
            )
            what = (
                f"Wins in {quoted(self.heading)} are one stake too high, unless they include the "
                "stake that comes back"
            )
            remedy = f"Pass {gross} if they do, {net} if they do not,"
            yield Unread(self.heading, what, remedy)


def _fingerprints(results: Ints) -> Ints:
    """Numbers so scattered that their sum tells which results were added. No bet adds 0."""
    mixed = (results + 1).astype(np.uint64) * _MIXER
    return np.asarray((mixed ^ mixed >> np.uint64(29)) * _MIXER)


@cache
def _banker_bets() -> dict[str, Bet]:
    """By built-in game, the Banker bets that differ from the usual one, and have fixed pays."""
    usual = main_bets(Rules())["banker"]
    games = {name: Rules(game=name) for name in built_in_names()}
    bets = {name: main_bets(rules)["banker"] for name, rules in games.items() if is_classic(rules)}
    return {name: bet for name, bet in bets.items() if not varies(bet) and bet != usual}


def _is_faulty(record: _History) -> bool:
    """A balance may jump now and then, but not on most coups of one kind."""
    return record.wrong > record.jumps or (record.jumps > 2 and record.jumps * 2 >= record.seen)


def _was_paid(pay: float) -> str:
    if pay in (0, -1):
        return "won nothing" if pay == 0 else "lost its stake"
    return f"paid {pay:g}:1" if pay > 0 else f"lost {-pay:g} stakes"
