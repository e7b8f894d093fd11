"""One money column of a log, judged entry by entry."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction

import numpy as np
from scipy import special

from ..engine.arrays import Flags, Floats, Ints
from ..model.bets.bet import line_pays
from ..model.seats import BANKER_WINS
from ..support.errors import argument, listed, quoted
from .read import roles
from .read.account import IF_MONEY
from .read.evidence import Evidence
from .read.money import (
    WAYS_TO_ROUND,
    Rounding,
    Wager,
    covered,
    entries,
    net_of,
    tolerance,
    unrounded,
)
from .read.options import Reading

Case = tuple[tuple[int, int], ...]  # each bet of an entry, and the line that it met

_CHIPS = (0.01, 0.05, 0.1, 0.25, 0.5, 1.0)  # a larger one must be stated
_FEW_SLIPS = 0.01  # of the wins, which a rounding may leave unexplained
MOST_JUMPS = 0.2  # of the coups
COARSE = 0.1  # the most of a win that rounding may take or add, unless the chip is stated
_MOST_LINES = 1 << 16  # of one bet
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_COINCIDENCE = 1e-6
_FEW = 2  # moves of a balance, which prove nothing
_SOON = 20  # moves, in which the commission on the least stake comes to a whole unit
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
    shown_off: Floats  # how far a balance's move was from `paid`, through being shown rounded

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
        if rounding and self.kind in roles.PER_BET:  # whole chips are shown exactly
            slack = np.minimum(slack, rounding.chip / 100 + 1e-6 * stake)
        wrong = np.abs(self.paid - due) > slack
        if self.kind == "winnings":  # a push may show the stake that came back
            wrong &= (self.due(None, "net") != 0) | (np.abs(self.paid - stake) > slack)
        return np.asarray(wrong & self.wanted & (stake > 0))

    def by_case(self, among: Flags) -> Iterator[tuple[Case, Ints]]:
        """The entries that have the same bets, which met the same lines."""
        numbered = (w.bet.astype(int) * _MOST_LINES + w.line + 1 for w in self.wagers)
        results = np.where([wager.stake > 0 for wager in self.wagers], list(numbered), -1)
        keys = np.add.reduceat(_fingerprints(results).sum(axis=0), self.starts)
        ends = np.append(self.starts[1:], len(self.rows))
        order = np.flatnonzero(among)[np.argsort(keys[among], kind="stable")]
        for alike in filter(len, np.split(order, np.flatnonzero(np.diff(keys[order])) + 1)):
            own_rows = range(self.starts[alike[0]], ends[alike[0]])
            placed = ((w, row) for w in self.wagers for row in own_rows if w.stake[row] > 0)
            yield tuple(sorted((int(w.bet[row]), int(w.line[row])) for w, row in placed)), alike

    def odd_wins(self, chip: float) -> Flags:
        """Those that come to no whole number of chips."""
        net = self.due(None, "net")
        is_odd = np.abs(net - np.round(net / chip) * chip) > 1e-9
        return np.asarray(is_odd & (net > 0) & self.wanted)


@dataclass
class History:
    """What came of one case."""

    seen: int = 0
    wrong: int = 0
    jumps: int = 0  # wrong, but so wrong that the balance may have been topped up
    restarts: int = 0  # those jumps that lead back to the opening balance
    first: tuple[int, float, float, float] | None = None  # line, stake, shown and due
    told: Counter[float] = field(default_factory=Counter)  # the wrong pays that are no jump
    jumped: Counter[float] = field(default_factory=Counter)  # and those that are

    def is_faulty(self, *, may_jump: bool) -> bool:
        """A balance may jump, and not always plainly. But not on most of a case, nor all alike."""
        are_most = self.wrong > _FEW and self.wrong * 2 >= self.seen
        are_alike = max(self.told.values(), default=0) > self.jumps + _FEW
        return (are_most or are_alike) if may_jump else self.wrong > 0

    @property
    def pays(self) -> Counter[float]:
        """The wrong pays in use. A jump is one of them if another coup was paid just so."""
        return self.told + Counter({pay: self.jumped[pay] for pay in self.told}) or self.jumped

    @property
    def top_ups(self) -> int:
        """The jumps that are no part of a fault."""
        return self.jumps - sum(self.jumped[pay] for pay in self.told) if self.told else 0


class Ledger:
    def __init__(self, role: str, reading: Reading) -> None:
        self.role, self.kind = role, roles.parts(role)[0]
        chip = self._chip = reading.book.chip
        self.heading, self.is_a_guess = reading.layout.columns[role], role in reading.guessed
        self.unsettled = 0
        self.shown_off: Counter[bool] = Counter()  # moves that are shown rounded, by whether up
        self.banker_wins: tuple[Evidence, Floats] | None = None  # some, and what each paid
        self._records: dict[Case, History] = {}
        # Those that no win so far rules out. The first is in force.
        self._roundings: list[Rounding | None] = [] if chip else [None]
        chips = [chip] if chip else _CHIPS
        self._roundings += [Rounding(each, way) for way in WAYS_TO_ROUND for each in chips]
        self._rounded: set[tuple[float, float]] = set()  # each pay that was due, with that made
        self.begin(reading)

    def begin(self, reading: Reading) -> None:
        """A new file begins."""
        self.reading, self.layout = reading, reading.layout
        self._opening = np.nan  # a balance, before its first bet

    @property
    def rounding(self) -> Rounding | None:
        return self._roundings[0]

    def _entries(self, rows: Evidence, wagers: dict[str, Wager], span: slice) -> Entries:
        values = rows.extras[self.role]
        fee = rows.extras.get(roles.tagged("commission", roles.parts(self.role)[1]))
        if fee is not None and self.kind in roles.PER_BET:
            values = values - np.abs(np.nan_to_num(fee))
        settled = covered(self.role, self.layout, wagers)
        values = self._carried(values, settled)
        starts, paid = entries(values, rows.again, self.kind)
        wanted = (starts >= span.start) & (starts < span.stop)
        some = Entries(rows, settled, self.kind, starts, paid, wanted, np.zeros(len(paid)))
        if self.kind in roles.RUNNING:
            some.paid = unrounded(paid, some.due(None), values)
            some.shown_off = paid - some.paid
        return some

    def _carried(self, values: Floats, wagers: list[Wager]) -> Floats:
        """A game need not show its balance after a push. The next one then shows if it moved."""
        if self.kind != "balance" or not self.reading.may_omit:
            return values
        stands = np.isnan(values) & np.all([w.shown("net") == 0 for w in wagers], axis=0)
        return values[np.maximum.accumulate(np.where(stands, 0, np.arange(len(values))))]

    def judge(self, rows: Evidence, wagers: dict[str, Wager], span: slice) -> int:
        """Enter the coups that begin in this span of rows, and say how many bets they settle."""
        some = self._entries(rows, wagers, span)
        due = some.due(None)
        self.unsettled += int((self._unsettled(some, due) & some.wanted).sum())
        self.shown_off.update((some.shown_off > 0)[some.wanted & (abs(some.shown_off) > 1e-6)])
        judged = some.wanted & ~np.isnan(some.paid) & ~np.isnan(due) & (some.stake > 0)
        may_jump, may_restart = self._may_jump(some, due)
        self._find_rounding(some, judged & ~may_jump)
        wrong = some.wrong(self.rounding)
        jumps = wrong & may_jump
        self._record(some, judged, wrong, jumps, wrong & may_restart)
        bets = some.summed((wager.stake > 0) * 1.0 for wager in some.wagers)
        return int(bets[judged & ~jumps].sum())

    def _find_rounding(self, some: Entries, among: Flags) -> None:
        """One chip serves the whole log. One that leaves no commission, or no win, is no excuse."""
        odd = some.odd_wins(self._chip or _CHIPS[-1]) & among
        if len(self._roundings) > 1 and odd.any():
            exact = some.due(None, "net")
            partial = odd | (among & (exact > 0) & (exact < some.stake))

            def explains(rounding: Rounding | None) -> bool:
                pays = some.due(rounding, "net")[partial] / some.stake[partial]
                wipes_out = np.isin(pays, (0, 1)).all()
                return some.wrong(rounding)[partial].mean() <= _FEW_SLIPS and not wipes_out

            self._roundings = list(filter(explains, self._roundings)) or self._roundings[:1]
        if self.rounding and len(self._rounded) < _MOST_PAYS:
            pays = np.array([some.due(each, "net") for each in (None, self.rounding)])[:, among]
            pays = np.round(pays / some.stake[among], 6)
            self._rounded |= set(zip(*pays[:, pays[0] > 0].tolist()))

    def _unsettled(self, some: Entries, due: Floats) -> Flags:
        """The entries in which a bet has no result, or a result has no bet."""
        blank, staked = np.isnan(some.paid), some.stake > 0
        if self.kind in roles.RUNNING:
            shown = np.isfinite(self._carried(some.rows.extras[self.role], some.wagers))
            moves_unbidden = (some.stake == 0) & (np.abs(np.nan_to_num(some.paid)) > 1e-9)
            return np.asarray(staked & (some.summed(iter([shown])) == 0) | moves_unbidden)
        own_column = bool(roles.parts(self.role)[1])  # where a blank means no bet
        always_shown = self.kind == "net" and not self.reading.may_omit
        expected = (np.nan_to_num(due) != 0) | (staked & always_shown)
        has_no_bet = (some.stake == 0) & ~blank & (some.paid != 0)
        return np.asarray((blank & expected & (not own_column)) | has_no_bet)

    def _may_jump(self, some: Entries, due: Floats) -> Flags:
        """Where a balance may move by other than its bets' results; and where it starts again."""
        if self.kind not in roles.RUNNING:
            return np.zeros((2, len(due)), bool)
        values, after = some.rows.extras[self.role], self.kind in roles.BY_THE_ROW_ABOVE
        values = -values if self.kind in roles.UPWARDS else values
        ends = np.append(some.starts[1:], len(values)) - 1
        left = values[ends] - some.paid if after else values[some.starts]
        if np.isnan(self._opening):
            self._opening = values[ends[0]] - due[0] if after else left[0]
        shoes = some.rows.shoe[some.starts]
        new_shoe = np.diff(shoes, prepend=shoes[0]) if after else np.diff(shoes, append=shoes[-1])
        stake, shown, extra = some.stake, left + some.paid, some.paid - due
        fresh = shown - due if after else shown  # what it may have started again at
        gaps = np.abs([fresh, fresh - self._opening, shown - self._opening])
        # A session's first win may be paid a little wrongly too, as with no commission.
        slack = np.where(
            np.abs(extra) > COARSE * stake, COARSE * stake, tolerance(stake, self.kind)
        )
        restarts = (gaps <= slack).any(axis=0)
        is_far = np.abs(extra) > 2 * (stake + np.abs(due))  # beyond most mistakes in paying
        needed = np.maximum(stake, np.append(stake[1:], 0))
        is_refill = (left >= 0) & (np.minimum(left, left + due) < needed) & (extra >= stake)
        return np.array([restarts | (new_shoe != 0) | is_far | is_refill, restarts])

    def _record(
        self, some: Entries, judged: Flags, wrong: Flags, jumps: Flags, restarts: Flags
    ) -> None:
        stake, exact = some.stake, some.due(None)
        for case, alike in some.by_case(judged):
            record, faulty = self._records.setdefault(case, History()), alike[wrong[alike]]
            telling, jumping = faulty[~jumps[faulty]], faulty[jumps[faulty]]
            # The example is the first mistake that is no jump, or else the first jump.
            if len(faulty) and (not record.first or (len(telling) and not record.told)):
                at = telling[0] if len(telling) else faulty[0]
                line = int(some.rows.lines[some.starts[at]])
                record.first = line, stake[at], some.paid[at], exact[at]
            record.seen += len(alike)
            record.wrong += len(faulty)
            record.jumps += len(jumping)
            record.restarts += int(restarts[alike].sum())
            for pays, rows in [(record.told, telling), (record.jumped, jumping)]:
                if len(pays) < _MOST_PAYS:
                    made = net_of(some.paid[rows], stake[rows], self.kind) / stake[rows]
                    pays.update(np.round(made, 4).tolist())
        if self.banker_wins is None and (wrong & ~jumps).any() and len(some.wagers) == 1:
            self._keep_banker_wins(some, judged & ~jumps)

    def _keep_banker_wins(self, some: Entries, judged: Flags) -> None:
        """They may show that it is another game."""
        rows = some.rows.where(np.isin(np.arange(len(some.rows)), some.starts))
        won = judged & (some.wagers[0].bet[some.starts] == BANKER_WINS)
        won &= rows.best_winner == BANKER_WINS
        pays = net_of(some.paid[won], some.stake[won], self.kind) / some.stake[won]
        self.banker_wins = rows.where(won), pays

    def faulty(self) -> dict[Case, History]:
        may_jump = any(record.jumps for record in self._records.values())
        return {case: r for case, r in self._records.items() if r.is_faulty(may_jump=may_jump)}

    def _excused(self) -> dict[Case, History]:
        faulty = self.faulty()
        return {case: record for case, record in self._records.items() if case not in faulty}

    @property
    def wrong(self) -> int:
        return sum(record.wrong for record in self._records.values())

    @property
    def jumps(self) -> int:
        return sum(record.jumps for record in self._excused().values())

    @property
    def _seen(self) -> int:
        return sum(record.seen for record in self._records.values())

    @property
    def _returns(self) -> list[Case]:
        """The cases in which something came back."""
        return [case for case in self._records if any(self.pay_of(*bet) >= 0 for bet in case)]

    def pay_of(self, number: int, line: int) -> Fraction:
        bet = self.reading.book.priced(number)
        return line_pays(bet)[line] if bet else Fraction(0)

    def result_of(self, number: int, line: int) -> str:
        pay = self.pay_of(number, line)
        result = "a win" if pay > 0 else "a push" if pay == 0 else "a loss"
        return f"{result} on {self.reading.book.names[number]}"

    def doubt(self) -> str:
        """Why this column can neither pass nor be blamed; nothing if it can."""
        heading = quoted(self.heading)
        if self.is_a_guess and (self.faulty() or self.unsettled):
            return f"Column {heading} was not understood. {IF_MONEY}"
        if self._is_always_off_one_way and not self.faulty():
            return (
                f"{heading} is always off in one direction, so it may be shown rounded or be paid "
                "wrongly. Log it unrounded, or log each bet's net result"
            )
        if self.jumps > MOST_JUMPS * self._seen:
            return f"{heading} jumps too often to be judged as a balance"
        if odd := sum(record.wrong - record.jumps for record in self._excused().values()):
            return (
                f"{heading} jumps now and then, and in {odd:,} or more other coups it moves by "
                "what may be a wrong pay or a new start. A log that has each bet's net result "
                f"can be judged without it, with {argument('ignore', [self.heading])}"
            )
        if self.rounding and not self._chip and not self._is_rounding_proved():
            chip = argument("chip", f"{max(each.chip for each in self._roundings if each):g}")
            return (
                f"The wins in {heading} are either paid wrongly or rounded, and the stakes do not "
                f"show which. If the program does round them to whole chips, say so, as in {chip}"
            )
        # Top-ups may follow losses, but have no reason to come with one kind of win.
        top_ups = {case: record.jumps - record.restarts for case, record in self._excused().items()}
        in_all = sum(top_ups.values())
        for case in filter(top_ups.get, self._returns):
            if _crowd_together(top_ups[case], in_all, self._records[case].seen / self._seen):
                results = listed(self.result_of(*entry) for entry in case[:4])
                return (
                    f"{heading} jumps {in_all:,} times, and {top_ups[case]:,} of those come with "
                    f"{results}. That looks more like a wrong pay than a top-up"
                )
        return ""

    @property
    def _is_always_off_one_way(self) -> bool:
        """An exact sum that is shown rounded soon makes up for it, unless it keeps jumping."""
        return len(self.shown_off) == 1 and self.shown_off.total() > _SOON

    def _is_rounding_proved(self) -> bool:
        """It is where one pay comes to different shares of different stakes, all near it."""
        are_near = all(abs(made - due) <= COARSE * due for due, made in self._rounded)
        return are_near and len(self._rounded) > len(dict(self._rounded))


def _crowd_together(jumps: int, all_jumps: int, share: float) -> bool:
    """Whether so many of the jumps could hardly fall by chance on this share of the coups."""
    return bool(special.bdtrc(jumps - 1, all_jumps, share) < _COINCIDENCE)


def _fingerprints(results: Ints) -> Ints:
    """Numbers so scattered that their sum tells which results were added. No bet adds 0."""
    mixed = (results + 1).astype(np.uint64) * _MIXER
    return np.asarray((mixed ^ mixed >> np.uint64(29)) * _MIXER)
