"""Exact weights. A coup's weight depends only on how many cards of each kind it takes."""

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
    return np.sort(cards, axis=0)[::-1]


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
        place_values = np.array([*(7**kind for kind in range(14)), 0])  # a kind's count is a digit
        keys = np.zeros(cards.shape[1], np.int64)
        for row in cards:
            keys += place_values[row]
        examples, of_coup = group(keys)
        return cls(highest_first(cards[:, examples]), of_coup.astype(np.int32))


class Polynomial:
    """The ways of some events, as sums of terms in the counts of any shoe."""

    def __init__(self, terms: Terms, events: Array, size: int) -> None:
        """`events` has each coup's event, from 0 to `size` - 1."""
        self.cards, self.size = terms.cards, size
        width = self.cards.shape[1]
        keys = events.astype(np.int64) * width + terms.of_coup
        keys, self.coefficient = np.unique(keys, return_counts=True)
        self.event, self.term = np.divmod(keys, width)

    def ways(self, shoe: Shoe) -> Array:
        """The ways of each event, as Python integers."""
        weights = weigh(self.cards, shoe)
        sums = np.zeros(self.size, weights.dtype)
        np.add.at(sums, self.event, self.coefficient * weights[self.term])
        return sums.astype(object)
