"""Amounts: exact numbers that may depend on the coup, on a game's parameters and on its draws."""

import operator
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import reduce
from typing import Any

from ...support.errors import InputError
from ..readings import RELATIONS, Reading


@dataclass(frozen=True)
class FromCards:
    """A whole number that the cards decide, such as a total."""

    text: str = field(compare=False)
    reading: Reading
    missing: int | None  # the reading's value on a coup in which there is no such number


@dataclass(frozen=True)
class Bonus:
    """The product of the multipliers of the cards in some seats."""

    seats: tuple[int, ...]

    @property
    def alike_seats(self) -> list[frozenset[int]]:
        """Seats that count equally often can change cards with each other."""
        times = Counter(self.seats)
        return [frozenset(s for s in times if times[s] == often) for often in set(times.values())]


@dataclass(frozen=True)
class Calculation:
    """`place` shows where it stands in the text, for an error."""

    operation: str
    parts: tuple["Amount", ...]
    place: str = field(default="", compare=False)


Unknown = str | FromCards | Bonus  # text is the name of a parameter, or of a random draw
Amount = Fraction | Unknown | Calculation
# A Fraction; or, while a parameter is being solved for, a function of that parameter.
Quantity = Any
# What stands for a quantity when it is compared with zero.
Sign = Callable[[Quantity], Fraction]

_ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul}


def unknowns(amount: Amount) -> list[Unknown]:
    """What an amount depends on, each once."""
    if isinstance(amount, Calculation):
        return list(dict.fromkeys(each for part in amount.parts for each in unknowns(part)))
    return [] if isinstance(amount, Fraction) else [amount]


def names_in(amount: Amount) -> list[str]:
    return [unknown for unknown in unknowns(amount) if isinstance(unknown, str)]


def filled_in(amount: Amount, numbers: Mapping[str, Fraction]) -> Amount:
    """The amount with numbers in place of these names; a Fraction if nothing else is unknown."""

    def fill(part: Amount) -> Amount:
        if isinstance(part, Calculation):
            return Calculation(part.operation, tuple(map(fill, part.parts)), part.place)
        return numbers.get(part, part) if isinstance(part, str) else part

    filled = fill(amount)
    return filled if unknowns(filled) else Fraction(value_of(filled, {}))


def bonuses_joined(amount: Amount) -> Amount:
    """A product of bonuses is the bonus of all their seats, which has far fewer values."""
    if not isinstance(amount, Calculation):
        return amount
    parts = list(map(bonuses_joined, amount.parts))
    if amount.operation == "*":
        factors = [factor for part in parts for factor in _factors(part)]
        seats = tuple(seat for each in factors if isinstance(each, Bonus) for seat in each.seats)
        parts = [each for each in factors if not isinstance(each, Bonus)]
        if seats:
            parts.append(Bonus(seats))
    return Calculation(amount.operation, tuple(parts), amount.place)


def _factors(amount: Amount) -> tuple[Amount, ...]:
    if isinstance(amount, Calculation) and amount.operation == "*":
        return amount.parts
    return (amount,)


def value_of(amount: Amount, known: Mapping[Any, Quantity], sign: Sign = Fraction) -> Quantity:
    """An amount's value, from that of each of its unknowns."""

    def is_true(part: Amount) -> bool:
        return sign(value(part)) != 0

    def value(part: Amount) -> Quantity:
        if isinstance(part, Fraction):
            return part
        if isinstance(part, FromCards) and known[part] == part.missing:
            raise InputError(
                f"{part.text} has no value on some coups that are paid so. Narrow the line's "
                "condition, or use `if` and `else`."
            )
        if not isinstance(part, Calculation):
            return known[part]
        match part.operation, part.parts:
            case "if", (test, when_true, when_false):
                return value(when_true if is_true(test) else when_false)
            case "and", parts:
                return Fraction(all(map(is_true, parts)))
            case "or", parts:
                return Fraction(any(map(is_true, parts)))
            case "not", (test,):
                return Fraction(not is_true(test))
        return _calculated(part, [value(inner) for inner in part.parts], sign)

    return value(amount)


def _calculated(step: Calculation, values: list[Quantity], sign: Sign) -> Quantity:
    if step.operation in _ARITHMETIC:
        return reduce(_ARITHMETIC[step.operation], values)
    if step.operation in RELATIONS:
        return Fraction(RELATIONS[step.operation](sign(values[0] - values[1]), 0))
    match step.operation:
        case "min":
            return reduce(lambda a, b: b if sign(b - a) < 0 else a, values)
        case "max":
            return reduce(lambda a, b: b if sign(b - a) > 0 else a, values)
        case "abs":
            return -values[0] if sign(values[0]) < 0 else values[0]
    dividend, divisor = values
    if divisor == 0:
        raise InputError(f"This divides by zero. Change the divisor.\n{step.place}")
    return dividend / divisor
