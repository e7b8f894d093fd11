"""`settle`: what any bets pay on one coup, whatever is known of it."""

import math
from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, lru_cache
from itertools import compress
from typing import NamedTuple

from ...engine.exact.tally import tally_each
from ...engine.exact.twins import NO_TWINS, Twins
from ...model.bets.amounts import Bonus, FromCards, Unknown, bonuses_joined, unknowns, value_of
from ...model.bets.bet import LOSS, MAX_LINES, Bet, narrowed, varies, with_lines
from ...model.bets.pays import amount_of, checked_pay
from ...model.drawing import NOTHING_HELD, Held
from ...model.games.game import Game
from ...model.readings import Reading, apply, constant
from ...model.rules import Rules
from ...model.shoe import Shoe
from ...support.errors import InputError, about, listed
from ..assumptions import Assumptions
from .groups import Seen, tally_known
from .luck import Exposure, Fall, Luck, count_falls, repeats

MAX_FALLS = 500_000


class Situation(NamedTuple):
    lines: tuple[int, ...]  # the line that each bet meets
    read: tuple[int, ...]  # the value of each of `Situations.from_cards`
    exposure: Exposure


class Situations:
    """Those of some bets in a game. With fixed pays, a situation is no more than the lines met.

    A number that no line met is paid by is not told apart, which keeps the situations few.
    """

    def __init__(self, bets: Sequence[Bet], game: Game) -> None:
        self._bets, self._game = bets, game
        self.amounts = [
            [*(bonuses_joined(amount_of(line.pays)) for line in bet.lines), LOSS] for bet in bets
        ]
        self._users: dict[Unknown, list[tuple[int, int]]] = {}  # as a bet's number and a line's
        for number, amounts in enumerate(self.amounts):
            for line, amount in enumerate(amounts):
                for unknown in unknowns(amount):
                    self._users.setdefault(unknown, []).append((number, line))
        self.from_cards = [each for each in self._users if isinstance(each, FromCards)]
        self.bonuses = [each for each in self._users if isinstance(each, Bonus)]
        read = [apply("if", self._is_used(n), n.reading, constant(0)) for n in self.from_cards]
        self.readings = [*(bet.reading for bet in bets), *read]
        self.twins = NO_TWINS
        if self.bonuses and game.bonus_cards:
            hands = frozenset(seats for bonus in self.bonuses for seats in bonus.alike_seats)
            seats = sorted(frozenset().union(*hands))
            by_seat = (self._is_used(*(b for b in self.bonuses if n in b.seats)) for n in seats)
            self.twins = Twins(hands, self._is_used(*self.bonuses), tuple(by_seat))
        self.of, self._used_by = cache(self._situation_of), cache(self._unknowns_used_by)

    def ways(self, assumed: Assumptions, *also: Reading) -> Counter[tuple[Situation, Seen]]:
        """The sequences of cards that give each situation, and each value of `also`."""
        found: Counter[tuple[Situation, Seen]] = Counter()
        start, end = len(self._bets), len(self._bets) + len(also)
        readings = [*self.readings[:start], *also, *self.readings[start:]]
        for values, ways in tally_known(readings, assumed, self.twins).items():
            found[self.of(values[:start], values[end:]), values[start:end]] += ways
        situations = {situation for situation, _ in found}
        size = sum(count_falls(self._game, situation.exposure) for situation in situations)
        if size > MAX_FALLS:
            raise InputError(
                f"The cards and the draws that decide the pay can fall in {size:,} ways, and the "
                f"limit is {MAX_FALLS:,}. Use fewer multipliers or draws, or read less."
            )
        return found

    def known(self, read: Seen, fall: Fall) -> dict[Unknown, Fraction]:
        """The value of each unknown that the pays use."""
        values: dict[Unknown, Fraction] = dict(fall.drawn)
        values.update(zip(self.from_cards, map(Fraction, read)))
        values.update(zip(self.bonuses, map(Fraction, fall.bonuses)))
        return values

    def _is_used(self, *wanted: Unknown) -> Reading:
        """Whether a coup meets a line whose pay uses one of these."""
        users = dict.fromkeys(user for unknown in wanted for user in self._users[unknown])
        met = (apply("==", self._bets[bet].reading, constant(line)) for bet, line in users)
        return apply("or", *met)

    def bonuses_paying(self, lines: Seen) -> tuple[Bonus, ...]:
        """Each bonus, with no seats if these lines are not paid by it."""
        used = self._used_by(lines)
        return tuple(each if each in used else Bonus(()) for each in self.bonuses)

    def _unknowns_used_by(self, lines: Seen) -> set[Unknown]:
        return {each for amounts, n in zip(self.amounts, lines) for each in unknowns(amounts[n])}

    def _situation_of(self, lines: Seen, values: Seen) -> Situation:
        """`values` are the numbers read, and then each seat's first twin."""
        read, twins = values[: len(self.from_cards)], values[len(self.from_cards) :]
        used = self._used_by(lines)
        draws = tuple(draw.name for draw in self._game.random if draw.name in used)
        first_twins = dict(zip(self.twins.seats, twins))
        cards = repeats(self.bonuses_paying(lines), first_twins) if twins else ()
        return Situation(lines, read, Exposure(cards, len(self.bonuses), draws))


@dataclass(frozen=True, eq=False)
class Paid:
    """The line that each bet meets, and its pay before any fee.

    Equal ones are one object, since Fractions are slow to look up.
    """

    lines: tuple[int, ...]
    pays: tuple[Fraction, ...]


class Payer:
    """What some bets pay in each situation. That holds for every shoe, so it is kept."""

    def __init__(self, bets: Sequence[Bet], game: Game) -> None:
        self._bets, self._luck = bets, _luck_in(game)
        self.situations = Situations(bets, game)
        self._uses_bonus = [
            [[bonus in unknowns(amount) for bonus in self.situations.bonuses] for amount in amounts]
            for amounts in self.situations.amounts
        ]
        self._pays: dict[Hashable, Fraction] = {}
        self._one_object = cache(Paid)
        self.paid, self.weights = cache(self._paid), cache(self._weights)
        self.by_assumed_draws = cache(self._by_assumed_draws)

    def _paid(self, lines: Seen, read: Seen, fall: Fall) -> Paid:
        pays = []
        for bet, line in enumerate(lines):
            # Each pay is worked out once for all the falls that look alike to it.
            own = tuple(compress(fall.bonuses, self._uses_bonus[bet][line]))
            if (key := (bet, line, read, own, fall.drawn)) not in self._pays:
                amount = self.situations.amounts[bet][line]
                known = self.situations.known(read, fall)
                with about(f"In line {line + 1} of {self._bets[bet].name!r}:"):
                    self._pays[key] = checked_pay(value_of(amount, known))
            pays.append(self._pays[key])
        return self._one_object(lines, tuple(pays))

    def _weights(self, situation: Situation) -> Counter[Paid]:
        """In proportion to the chances, which random draws decide."""
        falls = self._luck.falls(situation.exposure)
        common = math.gcd(*falls.values())
        weights: Counter[Paid] = Counter()
        for fall, weight in falls.items():
            weights[self.paid(situation.lines, situation.read, fall)] += weight // common
        return weights

    def _by_assumed_draws(self, situation: Situation) -> set[Paid]:
        """Those whose chances rest on assumed weights."""
        lines, read, exposure = situation
        return {self.paid(lines, read, fall) for fall in self._luck.assumed_falls(exposure)}


@lru_cache(maxsize=4)
def _luck_in(game: Game) -> Luck:
    return Luck(game, game.numbers)


_payer = lru_cache(maxsize=256)(Payer)


class Settlement(NamedTuple):
    """The joint distribution of some bets' pays: first the cards, and then any draws."""

    ways: Counter[tuple[Situation, Seen]]  # in sequences of cards
    weights: Mapping[Situation, Counter[Paid]]
    payer: Payer

    @property
    def scale(self) -> int:
        """The ways that each sequence of cards counts for in `joint`."""
        return math.lcm(*(weights.total() for weights in self.weights.values()))

    def joint(self) -> Counter[tuple[Paid, Seen]]:
        found: Counter[tuple[Paid, Seen]] = Counter()
        scale = self.scale
        for (situation, seen), ways in self.ways.items():
            weights = self.weights[situation]
            ways_a_weight = ways * scale // weights.total()
            for paid, weight in weights.items():
                found[paid, seen] += ways_a_weight * weight
        return found


def settle(bets: Sequence[Bet], assumed: Assumptions, *also: Reading) -> Settlement:
    """These bets on the same coup, apart for each value of some other readings."""
    with about(f"Cannot price {listed((repr(bet.name) for bet in bets), 'with')}."):
        payer = _payer(tuple(bets), assumed.rules.in_force)
        ways = payer.situations.ways(assumed, *also)
        return Settlement(ways, {each: payer.weights(each) for each, _ in ways}, payer)


def line_ways_each(
    bet: Bet, shoes: Sequence[Shoe], rules: Rules, held: Held = NOTHING_HELD
) -> list[list[int]]:
    """On each shoe, the ways of each line, and last those of the loss."""
    with about(f"Cannot price {bet.name!r}."):
        tallies = list(tally_each([bet.reading], shoes, rules.drawing, held))
    lines = range(len(bet.lines) + 1)
    return [[ways.get((line,), 0) for line in lines] for ways in tallies]


def depends_on_luck(bet: Bet, rules: Rules) -> bool:
    """Whether its pay depends on a random draw."""
    drawn = (str, Bonus) if rules.in_force.bonus_cards else str  # a name that is left is a draw's
    read = (each for line in bet.lines for each in unknowns(amount_of(line.pays)))
    return any(isinstance(each, drawn) for each in read)


@lru_cache(maxsize=64)
def with_fixed_pays(bet: Bet, rules: Rules) -> Bet:
    """A bet that pays as this one does, with one pay for each line, as a batch of shoes needs."""
    if not varies(bet):
        return bet
    if depends_on_luck(bet, rules):
        raise InputError(
            f"The pay of {bet.name!r} in the game {rules.in_force.name} depends on random draws, "
            f"which this calculation cannot weigh. `odds` can, on any shoe that you give it."
        )
    settled, lines = settle([bet], Assumptions(Shoe.infinite(), rules)), []
    from_cards = settled.payer.situations.from_cards
    for index, line in enumerate(bet.lines):
        if isinstance(line.pays, Fraction):
            lines.append(line)
            continue
        used = unknowns(line.pays.amount)
        for situation in sorted(each for each in settled.weights if each.lines == (index,)):
            (paid,) = settled.weights[situation]
            numbers = {each: n for each, n in zip(from_cards, situation.read) if each in used}
            lines.append(narrowed(line, numbers, *paid.pays))
    if len(lines) > MAX_LINES:
        raise InputError(
            f"Cannot list the pays of {bet.name!r}. It would need over {MAX_LINES} lines. "
            "Use `odds`."
        )
    return with_lines(bet, lines)
