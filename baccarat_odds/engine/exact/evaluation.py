"""Working out a reading for many coups at once."""

from collections.abc import Callable, Iterator
from functools import reduce
from typing import Any

import numpy as np

from ...model.cards import MOST_CARDS
from ...model.readings import BOUNDS, RELATIONS, Reading, seats_read, steps
from ...model.seats import NO_CARD, UNUSED
from ...support.errors import InputError
from ..arrays import Ints, Seated, points_of, remainder

_BLOCK = 1 << 17  # values worked out at a time, so that memory stays flat


def _first(*parts: Ints) -> Any:
    index: Any = np.zeros((), np.min_scalar_type(len(parts)))
    for met in reversed(parts):
        index = (index + 1) * (met == 0)
    return index.astype(int)


_OPERATIONS: dict[str, Callable[..., Any]] = {
    **RELATIONS,
    "not": np.logical_not,
    "and": lambda *parts: reduce(np.logical_and, parts),
    "or": lambda *parts: reduce(np.logical_or, parts),
    "+": lambda *parts: reduce(np.add, parts),
    "-": np.subtract,
    "*": np.multiply,
    "%": remainder,
    "abs": np.abs,
    "min": lambda *parts: reduce(np.minimum, parts),
    "max": lambda *parts: reduce(np.maximum, parts),
    "if": np.where,
    "first": _first,
    "in_order": np.asarray,
}


def check_reads_the_coup_alone(reading: Reading) -> None:
    if seats_read(reading) & set(UNUSED):
        raise InputError(
            "A coup may not take card[4] or card[5], and here only the cards that it takes are "
            "seen. Name a card by its hand, as in player[2]."
        )


def evaluate(reading: Reading, cards: Seated, suits: Ints | None = None) -> Ints:
    """The value for each coup. `suits`, laid out as the cards are, is needed if it reads them."""
    if len(cards) == MOST_CARDS:
        check_reads_the_coup_alone(reading)
    order, values = steps(reading), []
    for start in range(0, max(1, cards.shape[1]), _BLOCK):
        block = cards[:, start : start + _BLOCK]
        block_suits = np.zeros_like(block) if suits is None else suits[:, start : start + _BLOCK]
        values.append(np.broadcast_to(_last_value(order, block, block_suits), block.shape[1]))
    return np.concatenate(values)


def evaluate_by_suit(reading: Reading, cards: Seated, suits: Ints) -> Iterator[Ints]:
    """The values in blocks, with a row for each coup and a column for each column of `suits`."""
    order = steps(reading)
    rows = max(1, _BLOCK // suits.shape[1])
    for start in range(0, max(1, cards.shape[1]), rows):
        block = cards[:, start : start + rows, None]
        yield np.broadcast_to(_last_value(order, block, suits), (block.shape[1], suits.shape[1]))


def _last_value(order: list[Reading], cards: Seated, suits: Ints) -> Any:
    values: dict[Reading, Any] = {}
    for step in order:
        values[step] = _value(step, [values[part] for part in step.parts], cards, suits)
    return values[order[-1]]


def _value(step: Reading, parts: list[Any], cards: Seated, suits: Ints) -> Any:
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
    if step.operation in BOUNDS:
        parts = [np.asarray(part, _number_type(step)) for part in parts]
    return _OPERATIONS[step.operation](*parts)


def _number_type(step: Reading) -> Any:
    return np.min_scalar_type(-1 - max(reading.bound for reading in (step, *step.parts)))
