"""Exact weights. A coup's weight depends only on how many cards of each kind it takes."""

import math
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from ...model.cards import TEN_RANKS, Rank
from ...model.seats import NO_CARD, TEN
from ...model.shoe import Detail, Shoe, counts_by, detail
from ..arrays import Ints, Kinds, Ways

_KINDS = (NO_CARD, TEN, *Rank)
_SPARSEST = 16  # possible keys for each actual one


def number_type(largest: int) -> Any:
    """The fastest type that holds every whole number up to this one exactly."""
    return np.float64 if largest < 2**53 else integer_type(largest)


def integer_type(largest: int) -> Any:
    """int64 where that cannot overflow, and else Python's own integers."""
    return np.int64 if largest < 2**63 else object


def weigh(cards: Kinds, shoe: Shoe, *, given: int = 0) -> Ways:
    """The ways to deal each coup, once its first `given` cards are out.

    Within a coup, ranks 10 to 13 must come before any TEN, and NO_CARD (any card at all) last.
    """
    tens = (0,) * len(TEN_RANKS)
    if detail(shoe) >= Detail.RANK:
        tens = counts_by(shoe, Detail.RANK)[Rank.NINE :]
    stock = np.array([*shoe.counts, *tens, shoe.size])
    ways = np.ones(cards.shape[1], integer_type(shoe.size ** (len(cards) - given)))
    for position, kind in enumerate(cards[given:], given):
        earlier = cards[:0] if shoe.replacement else cards[:position]
        another_ten = (kind == TEN) & (earlier >= Rank.TEN.value)
        gone = (earlier == kind) | (kind == NO_CARD) | another_ten
        ways *= stock.take(kind) - gone.sum(axis=0, dtype=np.int8)
    return ways


def highest_first(cards: Kinds) -> Kinds:
    """Each coup's cards in an order that `weigh` accepts."""
    rows = list(cards)
    for last in range(1, len(rows)):  # an insertion sort of whole rows: far quicker than np.sort
        for n in range(last, 0, -1):
            left, right = rows[n - 1], rows[n]
            rows[n - 1], rows[n] = np.maximum(left, right), np.minimum(left, right)
    return np.array(rows, cards.dtype).reshape(cards.shape)


def each_in_turn(cards: Kinds, unknown: int, kinds: Sequence[int]) -> tuple[Kinds, Ints]:
    """Put each of some kinds in the place of every card that could be any of them.

    Gives the new columns of cards, and the old column that each comes from.
    """
    sources = np.arange(cards.shape[1])
    for row in range(len(cards)):
        is_unknown = cards[row] == unknown
        copies = np.where(is_unknown, len(kinds), 1)
        cards, sources = cards.repeat(copies, axis=1), sources.repeat(copies)
        cards[row, cards[row] == unknown] = np.tile(kinds, is_unknown.sum())
    return cards, sources


def hand_numbers(cards: Kinds) -> Ints:
    """A small number of its own for each sorted hand, by the combinatorial number system."""
    keys = np.zeros(cards.shape[1], np.uint16)
    for place, row in enumerate(cards[::-1]):
        numbers = [math.comb(n + place, place + 1) for n in range(len(_KINDS))]
        keys += np.array(numbers, np.uint16).take(row - NO_CARD)
    return keys


def fits_a_table(possible: int, keys: int) -> bool:
    """Whether a table of all possible keys is quicker than sorting those that there are."""
    return possible <= _SPARSEST * keys


def numbered(columns: Iterable[Ints]) -> tuple[Ints, Ints]:
    """Number the distinct rows of some columns, in sorted order.

    Gives the place of one example of each, and every row's number.
    """
    keys: Any = np.int32(0)
    span = 1
    for column in columns:
        lowest = int(column.min())
        width = int(column.max()) - lowest + 1
        if span * width >= 2**62:
            examples, keys = _numbered(keys, span)
            span = len(examples)
        span *= width
        whole = np.int32 if span + abs(lowest) < 2**31 else np.int64
        keys = keys.astype(whole, copy=False) * width + (column.astype(whole) - lowest)
    return _numbered(keys, span)


def distinct(columns: Sequence[Ints]) -> tuple[Ints, Ints]:
    """The distinct rows of some columns, as columns in sorted order, and every row's number."""
    examples, numbers = numbered(columns)
    return np.array([column[examples] for column in columns], np.int64), numbers


def _numbered(keys: Ints, span: int) -> tuple[Ints, Ints]:
    numbers: Ints
    if fits_a_table(span, len(keys)):
        keys, used = keys.astype(np.intp), np.zeros(span, bool)
        used[keys] = True
        distinct, table = np.flatnonzero(used), np.empty(span, np.int32)
        table[distinct] = np.arange(len(distinct))
        numbers = table.take(keys)
    else:
        distinct, numbers = np.unique(keys, return_inverse=True)
    examples = np.empty(len(distinct), np.intp)
    examples[numbers] = np.arange(len(keys))
    return examples, numbers.astype(np.int32, copy=False)


class Terms(NamedTuple):
    """Coups grouped by the cards that they take, in any order."""

    cards: Kinds  # one column for each term
    of_coup: Ints
    times: Ints  # how many coups each one stands for

    @classmethod
    def of(cls, cards: Kinds, times: Ints | int = 1) -> "Terms":
        cards = highest_first(cards)
        examples, terms = numbered([hand_numbers(cards)])
        return cls(cards.take(examples, axis=1), terms, np.broadcast_to(times, len(terms)))

    def some(self, coups: Ints) -> "Terms":
        return Terms(self.cards, self.of_coup.take(coups), self.times.take(coups))


class Polynomial:
    """The ways of some events, as sums of terms in the counts of any shoe."""

    def __init__(self, terms: Terms, events: Ints, size: int) -> None:
        """`events` has each coup's event, from 0 to `size` - 1."""
        self.cards, self.size = terms.cards, size
        width = self.cards.shape[1]
        keys = events.astype(np.int64) * width + terms.of_coup
        if fits_a_table(size * width, len(keys)):
            coups = np.bincount(keys, terms.times)  # floats, which hold so few exactly
            keys = np.flatnonzero(coups > 0)
            coups = coups[keys]
        else:
            keys, places = np.unique(keys, return_inverse=True)
            coups = np.bincount(places, terms.times)
        self.coefficient = coups.astype(np.int64)
        self.event = keys // width
        self.term = keys - self.event * width

    def ways(self, shoe: Shoe) -> Ways:
        """The ways of each event, as Python integers."""
        ways = self.coefficient * weigh(self.cards, shoe).take(self.term)
        return added_up(ways, self.event, self.size).astype(object)


def added_up(ways: Ways, places: Ints, size: int) -> Ways:
    """The sum of the ways that belong in each place."""
    sums = np.zeros(size, ways.dtype)
    np.add.at(sums, places, ways)
    return sums
