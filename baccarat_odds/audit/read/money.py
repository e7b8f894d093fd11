"""The bets that a log may settle, and what they should have paid beside what it shows."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np

from ...coup.settling.payoffs import depends_on_luck, with_fixed_pays
from ...engine.arrays import Flags, Floats, Ints, winners_of
from ...engine.exact.evaluation import evaluate
from ...engine.exact.tally import tally
from ...model.bets.bet import Bet, line_pays
from ...model.bets.catalogue import MAIN_BETS, OTHER_NAMES, side_bets
from ...model.bets.vocabulary import total
from ...model.cards import BASE, TEN_RANKS, WINNERS, Rank
from ...model.drawing import Drawing
from ...model.rules import Rules, game_bets, in_game, main_bets
from ...model.seats import BANKER, PLAYER, TEN
from ...model.shoe import Shoe
from ...support.errors import argument
from . import cells, roles, spellings
from .cells import BLANK
from .evidence import SUITS, Evidence
from .layout import Layout

UNKNOWN = -1  # in place of a line: the log does not show enough of the coup

_NO_BET = {"nobet", "no", "pass", "sitout", "wait", "watch", "observe"}
_WINS = ("banker.wins", "player.wins", "tie")
_MOST_NAMES = 1_000
_FEW_TENS = 12  # so many with no face among them means that faces are logged as tens

CONVENTIONS = {
    "net": "the net result",
    "returned": "the amount returned, with the stake",
    "winnings": "the winnings, with 0 for a loss",
    "returned_or_lost": "the amount returned, or the stake lost",
    "lost": "the amount lost",
    "balance_upwards": "the house's balance, or one after each coup with the newest first",
    "balance_before_upwards": "the house's balance, or one before each coup with the newest first",
    "balance": "a running sum, after each coup",
    "balance_before": "a running sum, before each coup",
    "net_so_far": "a running sum, after each coup",
}

WAYS_TO_ROUND: dict[str, Callable[[Floats], Floats]] = {
    "down": lambda chips: np.floor(chips + 1e-9),
    "off": lambda chips: np.floor(chips + 0.5 + 1e-9),
    "off, with halves to even,": np.rint,
    "up": lambda chips: np.ceil(chips - 1e-9),
}

_FEWEST_DIGITS = 6  # to which C and C++ print a number
_CENT = 0.0051  # money is often shown to two places


class Book:
    """Bets by number: the main three, and then any others in the order met."""

    def __init__(self, rules: Rules, own: Iterable[Bet] = (), chip: float | None = None) -> None:
        self.rules, self.chip = rules, chip
        self._own = {cells.squashed(bet.name): bet for bet in own}
        self.bets: list[Bet | None] = [self._own.get(n, b) for n, b in main_bets(rules).items()]
        self.names: list[str] = list(MAIN_BETS)

    @cached_property
    def _shipped(self) -> dict[str, Bet]:
        bets = side_bets() | game_bets(self.rules)
        bets |= {other: bets[name] for other, name in OTHER_NAMES.items() if other not in bets}
        return {cells.squashed(name): bet for name, bet in bets.items()}

    def find(self, text: str) -> Bet | None:
        """The bet that a log means by "Banco", "playerPair" or "P pair"."""
        key, side = cells.squashed(text), cells.winner(text)
        if key in self._own or not key:
            return self._own.get(key)
        if side >= 0 and not re.search(r"\d|natural", key):
            return self.bets[side]
        key = re.sub(r"^(p|b)pair", lambda m: f"{WINNERS[cells.winner(m[1])]}pair", key)
        found = self._shipped.get(key.removesuffix("bet"))
        return found and self._own.get(cells.squashed(found.name), found)

    def priced(self, number: int) -> Bet | None:
        """The bet with one pay for each line; None if it is unknown, or is paid by luck."""
        if (bet := self.bets[number]) is None:
            return None
        bet = in_game(bet, self.rules)
        return None if depends_on_luck(bet, self.rules) else with_fixed_pays(bet, self.rules)

    def why_unpriced(self, number: int) -> str:
        """Why a bet could not be judged."""
        if not self.bets[number]:
            define, rename = argument("bets"), argument("labels")
            return f"no such bet is known. Define it with {define}, or rename it with {rename}"
        if self.priced(number):
            return "the log does not show enough of the coup"
        return "its pay depends on random draws, which no log is read for"

    def number(self, text: str) -> int:
        """A bet's number, whether or not it is known; BLANK for no bet."""
        is_none = cells.is_blank(text) or cells.squashed(text) in _NO_BET
        if is_none or cells.winner(text) == cells.VOID:
            return BLANK
        bet = self.find(text)
        if bet is not None and bet in self.bets:
            return self.bets.index(bet)
        name = bet.name if bet else text.strip() if len(self.names) < _MOST_NAMES else "others"
        if bet is not None or name not in self.names:
            self.names.append(name)
            self.bets.append(bet)
        return len(self.names) - 1 - self.names[::-1].index(name)

    def lines(self, bet: Bet, evidence: Evidence, *, suits_named: bool = True) -> Ints:
        """The line that each coup meets, or UNKNOWN.

        A coup that is logged with the wrong winner may have been paid by that one or by the right.
        """
        met = self._lines_met(bet, evidence, suits_named)
        return np.where(evidence.has_the_wrong_winner, UNKNOWN, met)

    def _lines_met(self, bet: Bet, evidence: Evidence, suits_named: bool) -> Ints:
        conditions = [line.when for line in bet.lines]
        if set(conditions) <= set(_WINS):
            by_winner = [[*conditions, wins].index(wins) for wins in _WINS]
            return np.array(by_winner).take(evidence.best_winner)
        lines = np.full(len(evidence), UNKNOWN)
        dealt = evidence.has_cards
        if dealt.any():
            lines[dealt] = _by_cards(bet, evidence.where(dealt), suits_named)
        if not dealt.all():
            by_totals, by_side = _without_cards(bet, self.rules.drawing)
            player, banker = evidence.best_totals
            known = np.where(player >= 0, by_totals[player, banker], by_side[evidence.best_winner])
            lines[~dealt] = known[~dealt]
        return lines


def _by_cards(bet: Bet, evidence: Evidence, suits_named: bool) -> Ints:
    reading, cards, suits = bet.reading, evidence.cards, SUITS.take(evidence.codes)
    vague = cards == TEN
    if (cards == Rank.TEN).sum() >= _FEW_TENS and not (cards > Rank.TEN).any():
        vague |= cards == Rank.TEN
    # A ten whose rank is not logged is tried as each rank, and as unlike its neighbours.
    trials: list[Any] = (
        [*TEN_RANKS, np.resize(TEN_RANKS, (len(cards), 1))] if vague.any() else [TEN]
    )
    tried = [evaluate(reading, np.where(vague, r, cards).astype(np.int8), suits) for r in trials]
    known = (np.array(tried) == tried[0]).all(axis=0)
    if reading.suits:
        known &= ((suits >= 0) | (cards < 0))[list(reading.suits)].all(axis=0) & suits_named
    return np.where(known, tried[0], UNKNOWN)


@lru_cache(maxsize=16)
def _without_cards(bet: Bet, drawing: Drawing) -> tuple[Ints, Ints]:
    """The line that each pair of totals makes sure of, and each winner."""
    readings = [bet.reading, total(PLAYER).reading, total(BANKER).reading]
    possible = np.zeros((BASE, BASE, len(bet.lines) + 1), bool)
    for line, player, banker in tally(readings, Shoe.infinite(), drawing):
        possible[player, banker, line] = True
    winners = winners_of(*np.indices((BASE, BASE)))
    by_winner = np.array([possible[winners == side].any(axis=0) for side in range(len(WINNERS))])
    by_totals, by_winner = (
        np.where(lines.sum(axis=-1) == 1, lines.argmax(axis=-1), UNKNOWN)
        for lines in (possible, by_winner)
    )
    return by_totals, by_winner


class Rounding(NamedTuple):
    """How wins are brought to whole chips."""

    chip: float
    way: str  # one of WAYS_TO_ROUND

    def __str__(self) -> str:
        return f"rounded {self.way} to chips of {self.chip:g}"

    def applied(self, wins: Floats) -> Floats:
        return np.where(wins > 0, WAYS_TO_ROUND[self.way](wins / self.chip) * self.chip, wins)


@dataclass(frozen=True)
class Wager:
    """One bet in each row. Where a row has none, its stake is 0."""

    bet: Ints  # numbers in the book
    line: Ints
    stake: Floats
    pays: Floats  # NaN where the log does not show enough, or the bet is not known
    fee: float  # a share of the stake, which the pays are net of

    @classmethod
    def of(
        cls, bet: Ints, stake: Floats, evidence: Evidence, layout: Layout, book: Book
    ) -> "Wager":
        line, pays = np.full(len(bet), UNKNOWN), np.where(bet < 0, 0, np.nan)
        named = not spellings.numbers_suits(layout.cards)
        for number in np.unique(bet[bet >= 0]).tolist():
            if known := book.priced(number):
                rows = bet == number
                line[rows] = book.lines(known, evidence.where(rows), suits_named=named)
                pays[rows] = np.array([*line_pays(known), np.nan], float)[line[rows]]
        if (stake > 0).any():  # a log may show every stake as a debit, but not just some
            stake = np.where(stake < 0, np.nan, stake)
        stake = np.where(bet < 0, 0, np.abs(stake))
        return cls(bet, line, stake, pays, float(book.rules.in_force.fee))

    def shown(self, convention: str, rounding: Rounding | None = None) -> Floats:
        """What a column of this convention should show."""
        net = np.where(self.stake == 0, 0, self.stake * self.pays)
        net = rounding.applied(net) if rounding else net
        put_down = self.stake * (1 + self.fee)
        if convention == "returned":
            return np.asarray(net + put_down)
        if convention == "winnings":
            return np.maximum(net, 0)
        if convention == "lost":
            return np.maximum(-net, 0)
        if convention == "returned_or_lost":
            return np.where(net < 0, net, net + put_down)
        return net


def net_of(shown: Floats, stake: Floats, convention: str) -> Floats:
    """The net result that a column shows. Winnings of 0 may be a push or a loss."""
    if convention == "lost":
        return -shown
    with_stake = (shown >= 0) if convention == "returned_or_lost" else convention == "returned"
    return np.asarray(shown - stake * with_stake)


def wagers_of(evidence: Evidence, layout: Layout, book: Book) -> dict[str, Wager]:
    """Each wager by its tag. A tag with no column of bets is the bet's own name."""
    tags = dict.fromkeys(roles.parts(role)[1] for role in layout.of_kind(*roles.MONEY))
    wagers = {}
    for tag in tags:
        bet = evidence.extras.get(roles.tagged("bet", tag))
        if bet is None and not tag:
            continue
        if bet is None:
            bet = np.full(len(evidence), book.number(cells.labelled(tag, layout.labels)))
        usual = evidence.extras.get("stake", np.full(len(evidence), float(layout.stake or "nan")))
        own = evidence.extras.get(f"stake:{tag}")
        stake = usual if own is None else np.nan_to_num(own)
        wagers[tag] = Wager.of(bet, stake, evidence, layout, book)
    return wagers


def covered(role: str, layout: Layout, wagers: dict[str, Wager]) -> list[Wager]:
    """The wagers that a money column settles: its own, or else all of them."""
    kind, tag = roles.parts(role)
    others = [r for r in layout.of_kind(*roles.PER_BET) if roles.parts(r)[1]]
    if tag or ("" in wagers and others and kind in roles.PER_BET):
        return [wagers[tag]]
    return list(wagers.values())


def entries(values: Floats, again: Flags, convention: str) -> tuple[Ints, Floats]:
    """The row where each of a column's entries begins, and the amount that it shows.

    A balance has an entry for each coup, however many rows that has.
    """
    if convention not in roles.RUNNING:
        return np.arange(len(values)), np.abs(values) if convention == "lost" else values
    values = -values if convention in roles.UPWARDS else values
    starts = np.flatnonzero(~again | (np.arange(len(again)) == 0))
    if convention in roles.BY_THE_ROW_ABOVE:
        return starts, np.diff(values[np.append(starts[1:], len(values)) - 1], prepend=np.nan)
    return starts, np.diff(values[starts], append=np.nan)


def unrounded(paid: Floats, due: Floats, balances: Floats) -> Floats:
    """The changes in a balance that is kept exactly, and shown to whole units or to six digits.

    What is shown then never strays by more than its last digit from the sum of what was due.
    Where it does stray, the changes stand as shown, so that no small steady error can hide.
    """
    digit = _last_digit(balances[np.isfinite(balances)])
    off = np.nan_to_num(paid - due, nan=np.inf)
    in_digits = due[np.isfinite(due)] / digit
    if digit < 10 * _CENT or np.allclose(in_digits, np.round(in_digits), rtol=0, atol=1e-6):
        return paid
    breaks = np.abs(off) > digit + _CENT
    drift, stretch = np.cumsum(np.where(breaks, 0, off)), np.cumsum(breaks)
    starts = np.flatnonzero(np.diff(stretch, prepend=-1))
    spread = np.maximum.reduceat(drift, starts) - np.minimum.reduceat(drift, starts)
    return np.where((spread <= digit + _CENT)[stretch - stretch[0]] & ~breaks, due, paid)


def _last_digit(balances: Floats) -> float:
    """What the last digit shown of the largest balance is worth."""
    sizes = np.maximum(np.abs(balances), 1)
    sixth = 10 ** (np.floor(np.log10(sizes)) - (_FEWEST_DIGITS - 1))

    def shown_to(digit: Floats | float) -> bool:
        return np.allclose(balances / digit, np.round(balances / digit), rtol=0, atol=1e-4)

    fixed = next((digit for digit in (1.0, 0.1) if shown_to(digit)), _CENT)
    return max(fixed, float(sixth.max(initial=0)) if shown_to(sixth) else 0)


def tolerance(stake: Floats, convention: str) -> Floats:
    """How far an amount may be off through being shown to two places, or held in a float."""
    ends = 2 if convention in roles.RUNNING else 1
    return np.asarray(np.minimum(ends * _CENT, 0.026 * stake) + 1e-6 * stake + 1e-12)
