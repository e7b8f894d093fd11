"""A game: its shoe, how it is dealt, its fee, its random draws and its bets."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from graphlib import CycleError, TopologicalSorter

from ...support.errors import InputError, about, listed
from ...support.numbers import plain
from ..bets.amounts import Amount, Quantity, Sign, names_in, value_of
from ..bets.bet import Bet
from ..drawing import Drawing
from ..shoe import Shoe

# The parameters that the rules' own options set.
COMMISSION, TIE_PAYS = "commission", "tie_pays"

MAX_DIGITS, MAX_DEGREE = 300, 20


@dataclass(frozen=True)
class Draw:
    """A random number. Its weights may depend on parameters, and need not add up to 1."""

    name: str
    values: tuple[Fraction, ...]
    weights: tuple[Amount, ...]

    def chances(self, parameters: Mapping[str, Fraction]) -> dict[Fraction, Fraction]:
        """The chance of each value that can be drawn."""
        weights = self.weights_for(parameters)
        return {value: weight / sum(weights.values()) for value, weight in weights.items()}

    def weights_for(
        self, parameters: Mapping[str, Quantity], sign: Sign = Fraction
    ) -> dict[Fraction, Quantity]:
        """The weight of each value that can be drawn."""
        weights = {}
        for value, amount in zip(self.values, self.weights):
            with about(f"In {self.name}, the weight of {plain(value)}:"):
                weights[value] = weight = value_of(amount, parameters, sign)
                if isinstance(weight, Fraction) and weight < 0:
                    raise InputError(f"It is {plain(weight)}. A weight must be 0 or more.")
        if sum(weights.values()) == 0:
            raise InputError(f"In {self.name}, the weights add up to 0. Make one larger.")
        return {value: weight for value, weight in weights.items() if weight != 0}


@dataclass(frozen=True)
class BonusCards:
    """So many different cards of a separate deck, each with a multiplier drawn afresh."""

    count: Draw
    multiplier: Draw


@dataclass(frozen=True)
class Game:
    """The bets' pays and the draws' weights are written in terms of the `parameters`."""

    name: str
    shoe: Shoe
    drawing: Drawing
    fee: Fraction = Fraction(0)
    reshuffle: bool = False  # whether each coup is dealt from the full shoe
    parameters: tuple[tuple[str, Amount], ...] = ()
    bonus_cards: BonusCards | None = None
    random: tuple[Draw, ...] = ()
    bets: tuple[Bet, ...] = ()
    titles: tuple[str, ...] = ()  # its own and its bets', so that a cache sees an edit to one
    not_offered: tuple[str, ...] = ()  # of the catalogue's bets
    assumed: str = ""  # what in it is a guess; every table says this
    guesses: frozenset[str] = frozenset()  # the parameters and draws that `assumed` is about
    rates: tuple[str, ...] = field(default=(), compare=False)  # parameters written with a %
    other_names: tuple[str, ...] = field(default=(), compare=False)
    description: str = field(default="", compare=False)
    banker_in_words: str = field(default="", compare=False)

    @property
    def draws(self) -> tuple[Draw, ...]:
        cards = self.bonus_cards
        return (cards.count, cards.multiplier, *self.random) if cards else self.random

    @cached_property
    def numbers(self) -> dict[str, Fraction]:
        """Each parameter's value, by its name."""
        return self.parameter_values()

    @cached_property
    def assumed_names(self) -> set[str]:
        """The guesses, and the parameters and draws that follow from them."""
        names, written = set(self.guesses), dict(self.parameters)
        parts = {name: [written[name]] for name in _each_after_its_parts(written)}
        for name, amounts in (parts | {draw.name: [*draw.weights] for draw in self.draws}).items():
            if any(names.intersection(names_in(amount)) for amount in amounts):
                names.add(name)
        return names

    def parameter_values(
        self, unknown: Mapping[str, Quantity] | None = None, sign: Sign = Fraction
    ) -> dict[str, Quantity]:
        """Each parameter's value. Those in `unknown` have the one given there."""
        written = dict(self.parameters)
        values: dict[str, Quantity] = {}
        for name in _each_after_its_parts(written):
            with about(f"The parameter {name}:"):
                if unknown and name in unknown:
                    value = unknown[name]
                else:
                    value = value_of(written[name], values, sign)
                _check_size(value)
                values[name] = value
        return {name: values[name] for name in written}


def _check_size(value: Quantity) -> None:
    """Parameters that multiply each other could grow without end."""
    if isinstance(value, Fraction):
        is_too_long = max(abs(value.numerator), value.denominator) >= 10**MAX_DIGITS
    else:
        is_too_long = max(*value.numer.degrees(), *value.denom.degrees()) > MAX_DEGREE
    if is_too_long:
        raise InputError(
            f"It has over {MAX_DIGITS} digits, or is a product of over {MAX_DEGREE} factors, which "
            "is the limit. Multiply less."
        )


def _each_after_its_parts(parameters: Mapping[str, Amount]) -> list[str]:
    sorter = TopologicalSorter({name: names_in(amount) for name, amount in parameters.items()})
    try:
        return list(sorter.static_order())
    except CycleError as error:
        first, *others, _ = error.args[1]
        through = f", through {listed(others)}" if others else ""
        raise InputError(
            f"The parameter {first} refers to itself{through}. Give it a number."
        ) from None
