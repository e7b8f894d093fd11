"""A bet's pays as ratios of polynomials in some of its game's parameters."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from fractions import Fraction
from functools import partial, reduce
from typing import Any

from ...model.bets.amounts import Quantity, Sign, value_of
from ...model.bets.bet import Bet, as_written
from ...model.rules import Rules
from ...support.errors import about
from ..assumptions import Assumptions
from .luck import Luck, Weight, as_ratio
from .payoffs import Situation, Situations

# What a line pays in one situation, given the way to tell the sign of a function.
PayFunction = Callable[[Sign], Quantity]
Ratio = tuple[Weight, Weight]  # not in its lowest terms, which are slow to find


class SymbolicPayer:
    """`unknown` gives some parameters as elements of one of sympy's fields."""

    def __init__(self, bet: Bet, rules: Rules, unknown: Mapping[str, Quantity], sign: Sign) -> None:
        self._name, game = bet.name, rules.in_force
        self._parameters = game.parameter_values(unknown, sign)
        self._luck = Luck(game, self._parameters, sign)
        self._situations = Situations([as_written(bet, rules.parameters)], game)

    def ways(self, assumed: Assumptions) -> dict[Situation, int]:
        with about(f"Cannot price {self._name!r}."):
            return {each: ways for (each, _), ways in self._situations.ways(assumed).items()}

    def pays(self, situation: Situation) -> Iterator[tuple[PayFunction, Ratio]]:
        """Each with its chance."""
        (line,), read, exposure = situation
        falls = self._luck.falls(exposure)
        total = sum(falls.values())
        for fall, weight in falls.items():
            known = self._parameters | self._situations.known(read, fall)
            yield partial(value_of, self._situations.amounts[0][line], known), (weight, total)


def times(quantity: Quantity, ratio: Ratio) -> Ratio:
    top, bottom = as_ratio(quantity)
    return top * ratio[0], bottom * ratio[1]


def summed(ring: Any, ratios: Iterable[Ratio]) -> Ratio:
    """Those with the same denominator are added first."""
    tops: dict[Weight, Weight] = defaultdict(int)
    for top, bottom in ratios:
        tops[bottom] += top
    common = reduce(lambda one, other: one.lcm(other), map(ring, tops), ring.one)
    over_common = (top * common.exquo(ring(bottom)) for bottom, top in tops.items())
    return sum(over_common, ring.zero), common


def as_number(quantity: Quantity) -> Fraction | None:
    """None if it depends on a parameter."""
    if isinstance(quantity, Fraction):
        return quantity
    top, bottom = as_ratio(quantity)
    return Fraction(int(top.LC), int(bottom.LC)) if top.is_ground and bottom.is_ground else None
