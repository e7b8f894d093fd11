"""Exact weights. A coup's weight depends only on how many cards of each kind it takes."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..game.shoe import BY_RANK, Shoe, counts_by, detail
from .layout import NO_CARD, TEN, Array


def integer_type(largest: int) -> Any:
    """int64 where that cannot overflow, and else Python's own integers."""
    return np.int64 if largest < 2**63 else object


def choices(cards: Array, shoe: Shoe) -> Iterator[Array]:
    """For each row of cards in turn, how many cards still in the shoe could fill it.

    Within a coup, ranks 10 to 13 must come before any TEN, and NO_CARD (any card at all) last.
    """
    faces = counts_by(shoe, BY_RANK)[9:] if detail(shoe) >= BY_RANK else (0,) * 4
    stock = np.array([*shoe.counts, *faces, shoe.size])
    for position, kind in enumerate(cards):
        earlier = cards[: 0 if shoe.replacement else position]
        gone = (earlier == kind) | (kind == NO_CARD) | ((kind == TEN) & (earlier >= 10))
        yield stock[kind] - gone.sum(axis=0)


def weigh(cards: Array, shoe: Shoe, *, given: int = 0) -> Array:
    """The ways to deal each coup, once its first `given` cards are out."""
    ways = np.ones(cards.shape[1], integer_type(shoe.size ** (len(cards) - given)))
    for position, count in enumerate(choices(cards, shoe)):
        if position >= given:
            ways *= count
    return ways


def highest_first(cards: Array) -> Array:
    """Each coup's cards in an order that `weigh` accepts."""
    rows = list(cards)
    for last in range(1, len(rows)):  # an insertion sort of whole rows: far quicker than np.sort
        for n in range(last, 0, -1):
            rows[n - 1], rows[n] = (
                np.maximum(*rows[n - 1 : n + 1]),
                np.minimum(*rows[n - 1 : n + 1]),
            )
    return np.array(rows, cards.dtype).reshape(cards.shape)


def group(keys: Array) -> tuple[Array, Array]:
    """Number the distinct keys: the place of one example of each, and every key's number."""
    distinct, numbers = np.unique(keys, return_inverse=True)
    examples = np.empty(len(distinct), np.intp)
    examples[numbers] = np.arange(len(keys))
    return examples, numbers


@dataclass(frozen=True)
class Terms:
    """Coups grouped by the cards that they take, in any order."""

    cards: Array  # one column for each term
    of_coup: Array

    @classmethod
    def of(cls, cards: Array) -> "Terms":
        cards = highest_first(cards)
        # The combinatorial number system gives each sorted hand a small number of its own.
        keys = np.zeros(cards.shape[1], np.uint16)
        for place, row in enumerate(cards[::-1]):
            keys += np.array([math.comb(n + place, place + 1) for n in range(15)], np.uint16)[
                row + 1
            ]
        examples = np.full(int(keys.max()) + 1, -1, np.int32)
        examples[keys] = np.arange(len(keys), dtype=np.int32)
        numbers = np.cumsum(examples >= 0, dtype=np.int32) - 1
        return cls(cards[:, examples[examples >= 0]], numbers[keys])


class Polynomial:
    """The ways of some events, as sums of terms in the counts of any shoe."""

    def __init__(self, terms: Terms, events: Array, size: int) -> None:
        """`events` has each coup's event, from 0 to `size` - 1."""
        self.cards, self.size = terms.cards, size
        width = self.cards.shape[1]
        keys = events.astype(np.int32 if size * width < 2**31 else np.int64) * width + terms.of_coup
        keys, self.coefficient = np.unique(keys, return_counts=True)
        self.event, self.term = np.divmod(keys, width)

    def ways(self, shoe: Shoe) -> Array:
        """The ways of each event, as Python integers."""
        weights = weigh(self.cards, shoe)
        sums = np.zeros(self.size, weights.dtype)
        np.add.at(sums, self.event, self.coefficient * weights[self.term])
        return sums.astype(object)
