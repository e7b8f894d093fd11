"""A game's random draws: which can fall on a coup, and how likely each is.

Bonus cards are drawn evenly from all 52, so their effect depends only on which of the coup's cards
are twins. With k bonus cards, the chance that a given j of m different cards are hit, and the
others not, is (k)_j (52 - k)_(m - j) / (52)_m, in falling factorials.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cache
from itertools import product
from operator import mul
from typing import Any, NamedTuple

from ...model.bets.amounts import Bonus, Quantity, Sign
from ...model.cards import DECK
from ...model.games.game import Game
from ...model.seats import NO_CARD

# For each different card of a coup, how many times it counts in each of some bonuses.
CardCounts = tuple[tuple[int, ...], ...]
Bonuses = tuple[Fraction | int, ...]  # an int wherever it can be, which is far quicker
Weight = Any  # a whole number; or, while some parameters are unknown, a polynomial in them


class Fall(NamedTuple):
    """What was drawn, as far as a pay depends on it."""

    bonuses: Bonuses
    drawn: tuple[tuple[str, Fraction], ...]  # the other draws that matter, by name


class Exposure(NamedTuple):
    """What the draws can change on a coup."""

    cards: CardCounts
    bonuses: int  # how many there are
    draws: tuple[str, ...]  # the others that matter, in the game's own order


def repeats(bonuses: Sequence[Bonus], first_twins: Mapping[int, int]) -> CardCounts:
    """From each seat's first twin."""
    counts = [Counter(first_twins[seat] for seat in bonus.seats) for bonus in bonuses]
    cards = {card for count in counts for card in count} - {NO_CARD}
    by_card = [tuple(count[card] for count in counts) for card in cards]
    return tuple(sorted(by_card))


def count_falls(game: Game, exposure: Exposure) -> int:
    """At least as many as `Luck.falls` gives."""
    multipliers = len(game.bonus_cards.multiplier.values) if game.bonus_cards else 0
    hits = (math.comb(alike + multipliers, alike) for alike in Counter(exposure.cards).values())
    others = (len(draw.values) for draw in game.random if draw.name in exposure.draws)
    return math.prod(hits) * math.prod(others)


class Luck:
    """How a game's draws can fall, for some values of its parameters."""

    def __init__(
        self, game: Game, parameters: Mapping[str, Quantity], sign: Sign = Fraction
    ) -> None:
        self._game, cards = game, game.bonus_cards
        self._weights = {
            each.name: _whole(each.weights_for(parameters, sign)) for each in game.draws
        }
        self._counts = self._weights[cards.count.name] if cards else {Fraction(0): 1}
        self._multipliers = self._weights[cards.multiplier.name] if cards else {}
        self.falls, self._hits = cache(self._falls), cache(self._weights_of_hits)

    def _falls(self, exposure: Exposure) -> dict[Fall, Weight]:
        """Those that can happen, with weights in proportion to their chances."""
        cards = len(exposure.cards)
        of_number_hit = [self._weight_of_number_hit(cards, hit) for hit in range(cards + 1)]
        by_bonuses: dict[Bonuses, Weight] = defaultdict(int)
        for (bonuses, hit), weight in self._hits(exposure.cards, exposure.bonuses).items():
            if of_number_hit[hit]:
                by_bonuses[bonuses] += weight * of_number_hit[hit]
        falls: dict[Fall, Weight] = {}
        for values in product(*(self._weights[name] for name in exposure.draws)):
            drawn = tuple(zip(exposure.draws, values))
            of_draws = math.prod(self._weights[name][value] for name, value in drawn)
            falls |= {Fall(each, drawn): weight * of_draws for each, weight in by_bonuses.items()}
        return falls

    def assumed_falls(self, exposure: Exposure) -> list[Fall]:
        """Those whose chances rest on assumed weights."""
        cards, assumed = self._game.bonus_cards, self._game.assumed_names
        falls = self.falls(exposure)
        if any(name in assumed for name in exposure.draws):
            return list(falls)
        if cards and exposure.cards and cards.count.name in assumed:
            return list(falls)
        if cards and cards.multiplier.name in assumed:
            hits = self._hits(exposure.cards, exposure.bonuses)
            raised = {bonuses for bonuses, hit in hits if hit}
            return [fall for fall in falls if fall.bonuses in raised]
        return []

    def _weights_of_hits(
        self, cards: CardCounts, bonuses: int
    ) -> dict[tuple[Bonuses, int], Weight]:
        """The multipliers' weights, by the bonuses' values and the number of these cards hit."""
        if not cards:
            return {((1,) * bonuses, 0): 1}
        earlier = self._hits(cards[:-1], bonuses)
        found = defaultdict(int, earlier)  # where the last card is not hit
        for multiplier, its_weight in self._multipliers.items():
            factor = int(multiplier) if multiplier.denominator == 1 else multiplier
            factors = [factor**times for times in cards[-1]]
            for (values, hit), weight in earlier.items():
                found[tuple(map(mul, values, factors)), hit + 1] += weight * its_weight
        return found

    def _weight_of_number_hit(self, cards: int, hit: int) -> Weight:
        """That a given `hit` of so many cards are bonus cards. The others' multipliers are idle."""
        ways = sum(
            weight * math.perm(int(drawn), hit) * math.perm(len(DECK) - int(drawn), cards - hit)
            for drawn, weight in self._counts.items()
        )
        return ways * sum(self._multipliers.values()) ** (cards - hit)


def as_ratio(quantity: Quantity) -> tuple[Weight, Weight]:
    if isinstance(quantity, Fraction):
        return quantity.as_integer_ratio()
    return quantity.numer, quantity.denom


def _whole(weights: Mapping[Fraction, Quantity]) -> dict[Fraction, Weight]:
    """In the same proportions, with no denominators. Division is slow, above all of polynomials."""
    scale = 1 / sum(weights.values())
    for weight in weights.values():
        scale *= as_ratio(weight * scale)[1]
    return {value: as_ratio(weight * scale)[0] for value, weight in weights.items()}
