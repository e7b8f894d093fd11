"""Readings: whole numbers worked out from a coup's cards, for many coups at once.

A reading knows whose ranks and suits it needs, so that the engine can refine only those.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache, reduce
from typing import Any

import numpy as np

from .layout import NO_CARD, Array, points_of, remainder

_BLOCK = 1 << 17  # values worked out at a time, so that memory stays flat

_OPERATIONS: dict[str, Callable[..., Any]] = {
    "==": np.equal,
    "!=": np.not_equal,
    "<": np.less,
    "<=": np.less_equal,
    ">": np.greater,
    ">=": np.greater_equal,
    "not": np.logical_not,
    "and": lambda *parts: reduce(np.logical_and, parts),
    "or": lambda *parts: reduce(np.logical_or, parts),
    "+": lambda *parts: reduce(np.add, parts),
    "-": np.subtract,
    "*": np.multiply,
    "%": remainder,
    "abs": np.abs,
    "first": lambda *parts: reduce(lambda later, met: (later + 1) * (met == 0), parts[::-1], 0),
}
# For arithmetic: the largest size of the result, from those of the parts.
_BOUNDS: dict[str, Callable[[list[int]], int]] = {
    "+": sum,
    "-": sum,
    "*": lambda bounds: bounds[0] * bounds[1],
    "%": lambda bounds: bounds[1],  # its steps may wrap around, but cancel exactly
    "abs": max,
    "first": len,
}


@dataclass(frozen=True, eq=False, repr=False)
class Reading:
    operation: str
    parts: tuple["Reading", ...] = ()
    argument: int = 0  # a constant, or a seat
    bound: int = 1
    ranks: frozenset[int] = frozenset()  # the seats whose ranks it reads
    suits: frozenset[int] = frozenset()


# Equal readings are one object, and so are worked out once.
@lru_cache(maxsize=1 << 14)
def constant(value: int) -> Reading:
    return Reading("constant", argument=value, bound=abs(value))


@lru_cache(maxsize=32)
def card(attribute: str, seat: int) -> Reading:
    """Whether a seat is "dealt", or its "points", "rank" (1 to 13) or "suit" (0 to 3)."""
    return Reading(
        attribute,
        argument=seat,
        bound={"dealt": 1, "points": 9, "rank": 13, "suit": 3}[attribute],
        ranks=frozenset([seat] if attribute == "rank" else []),
        suits=frozenset([seat] if attribute == "suit" else []),
    )


@lru_cache(maxsize=1 << 14)
def apply(operation: str, *parts: Reading) -> Reading:
    """Combine readings. "first" is the index of the first true part, or how many there are."""
    return Reading(
        operation,
        parts,
        bound=_BOUNDS[operation]([part.bound for part in parts]) if operation in _BOUNDS else 1,
        ranks=frozenset().union(*(part.ranks for part in parts)),
        suits=frozenset().union(*(part.suits for part in parts)),
    )


def pair(first: Reading, second: Reading, second_size: int) -> Reading:
    """One number for two readings: first * second_size + second."""
    return apply("+", apply("*", first, constant(second_size)), second)


def steps(reading: Reading, opens: Callable[[Reading], object] = bool) -> list[Reading]:
    """Each distinct step of a reading, parts first. Looks inside those that `opens` accepts."""
    seen: dict[Reading, None] = {}

    def visit(step: Reading) -> None:
        if step not in seen:
            for part in step.parts if opens(step) else ():
                visit(part)
            seen[step] = None

    visit(reading)
    return list(seen)


def evaluate(reading: Reading, cards: Array) -> Array:
    """The value, for each coup, of a reading that needs no suits."""
    return np.concatenate(list(evaluate_by_suit(reading, cards, np.zeros((6, 1), np.int8))))[:, 0]


def evaluate_by_suit(reading: Reading, cards: Array, suits: Array) -> Iterator[Array]:
    """The values in blocks, with a row for each coup and a column for each column of `suits`."""
    order = steps(reading)
    rows = max(1, _BLOCK // suits.shape[1])
    for start in range(0, max(1, cards.shape[1]), rows):
        block = cards[:, start : start + rows, None]
        values: dict[Reading, Any] = {}
        for step in order:
            values[step] = _value(step, [values[part] for part in step.parts], block, suits)
        yield np.broadcast_to(values[reading], (block.shape[1], suits.shape[1]))


def _value(step: Reading, parts: list[Any], cards: Array, suits: Array) -> Any:
    match step.operation:
        case "constant":
            return np.array(step.argument, _number_type(step))
        case "dealt":
            return cards[step.argument] != NO_CARD
        case "points":
            return points_of(cards[step.argument])
        case "rank":
            return cards[step.argument]
        case "suit":
            return suits[step.argument]
    if step.operation in _BOUNDS:
        parts = [np.asarray(part, _number_type(step)) for part in parts]
    return _OPERATIONS[step.operation](*parts)


def _number_type(step: Reading) -> Any:
    return np.min_scalar_type(-1 - max(reading.bound for reading in (step, *step.parts)))
