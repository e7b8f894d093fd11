"""Counting by suit, without ever walking 52^6 sequences.

Coups are grouped by all that a reading sees apart from suits. Within a group the event depends
on the suits alone, so it is enough to know the ways of each pattern of suits.
"""

import math
from collections.abc import Iterator
from functools import reduce

import numpy as np

from ..game.errors import InputError
from ..game.rules import Held
from ..game.shoe import BY_CARD, Shoe, counts_by
from .layout import NO_CARD, SEATS, Array, held_seats
from .readings import Reading, card, evaluate, evaluate_by_suit, steps
from .weights import Polynomial, Terms, group, highest_first, integer_type, weigh

MAX_SUIT_CASES = 20_000_000  # groups of coups times patterns of suits
MAX_SUIT_BATCHES = 500  # calls of `_pattern_ways`
MAX_SUIT_CELLS = 200_000_000  # cells in the arrays that they sum


class SuitedEvents:
    """The ways of each value of a reading that needs suits, for any shoe that knows them."""

    def __init__(self, reading: Reading, size: int, cards: Array, terms: Terms, held: Held) -> None:
        known = held_seats(held)
        read = sorted(reading.suits - set(known))
        suits = np.zeros((6, 4 ** len(read)), np.int8)
        suits[read] = np.indices((4,) * len(read)).reshape(len(read), suits.shape[1])
        for seat, held_card in known.items():
            suits[seat] = held_card.suit or 0

        examples, groups = group(_suitless_view(reading, cards))
        cases = len(examples) * suits.shape[1]
        _check_cost(cases * max(1, len(steps(reading)) // 100), MAX_SUIT_CASES)
        events = np.concatenate(list(evaluate_by_suit(reading, cards[:, examples], suits)))
        undecided = (events != events[:, :1]).any(axis=1)
        settled = np.where(undecided, size, events[:, 0].astype(np.int32))
        self._settled = Polynomial(terms, settled[groups], size + 1)
        self._ranked = bool(reading.ranks)

        # Groups that take the same seats and treat every pattern alike are counted together.
        alike: dict[tuple[tuple[int, ...], bytes], list[int]] = {}
        for number in np.flatnonzero(undecided).tolist():
            dealt = tuple(seat for seat in read if cards[seat, examples[number]] != NO_CARD)
            alike.setdefault((dealt, events[number].tobytes()), []).append(number)
        _check_cost(len(alike), MAX_SUIT_BATCHES)
        self._batches = []
        for (dealt, _), numbers in alike.items():
            coups = cards.compress(np.isin(np.arange(len(examples)), numbers)[groups], axis=1)
            others = [seat for seat in SEATS if seat not in known and seat not in dealt]
            patterns = tuple(slice(None) if seat in dealt else 0 for seat in read)
            event = events[numbers[0]].reshape((4,) * len(read))[patterns]
            self._batches.append((coups[list(dealt)], highest_first(coups[others]), event.ravel()))

    def ways(self, shoe: Shoe) -> Array:
        stock = _stock(shoe, ranked=self._ranked)
        cells = sum(math.prod(map(len, _kinds(read, stock))) for read, _, _ in self._batches)
        _check_cost(cells, MAX_SUIT_CELLS)
        ways = self._settled.ways(shoe)[:-1]
        for read, others, event in self._batches:
            np.add.at(ways, event, _pattern_ways(read, others, stock, shoe).ravel())
        return ways


def _suitless_view(reading: Reading, cards: Array) -> Array:
    """A key for each coup that is equal where the reading can differ by suits alone."""
    parts = [step for step in steps(reading, lambda step: step.suits) if not step.suits]
    keys, span = np.zeros(cards.shape[1], np.int64), 1
    for part in [card("dealt", 2), card("dealt", 5), *parts]:
        if part.operation != "constant":
            values = 2 * part.bound + 1
            if span * values >= 2**62:
                examples, keys = group(keys)
                span = len(examples)
            keys = keys * values + evaluate(part, cards) + part.bound
            span *= values
    return keys


def _stock(shoe: Shoe, *, ranked: bool) -> Array:
    """The four suits' counts for each kind."""
    by_rank = np.array(counts_by(shoe, BY_CARD)).reshape(4, 13).T
    return np.vstack([by_rank[9:].sum(axis=0), by_rank if ranked else by_rank[:9]])


def _kinds(cards: Array, stock: Array) -> list[Array]:
    """For each seat, the kinds that it holds in some coup and that the shoe can supply."""
    return [np.flatnonzero(np.bincount(row, minlength=len(stock)) * stock.sum(1)) for row in cards]


def _pattern_ways(read: Array, others: Array, stock: Array, shoe: Shoe) -> Array:
    """The ways to deal these coups, for each pattern of suits in the seats that are read.

    With replacement this is a sum of products of counts, which can be taken a seat at a time.
    Without, inclusion and exclusion over the seats that would hold the very same card
    (Moebius inversion on set partitions) turns it into at most 203 such sums.
    """
    seats, kinds = len(read), _kinds(read, stock)
    possible = (stock.sum(axis=1) > 0)[read].all(axis=0)
    read, others = read.compress(possible, axis=1), others.compress(possible, axis=1)
    others_ways = weigh(np.concatenate([read, others]), shoe, given=seats)
    by_kind = np.zeros(list(map(len, kinds)), others_ways.dtype)
    np.add.at(by_kind, tuple(map(np.searchsorted, kinds, read)), others_ways)

    ways = np.zeros((4,) * seats, object)
    for blocks in [list(range(seats))] if shoe.replacement else _partitions(seats):
        members = [[s for s in range(seats) if blocks[s] == b] for b in range(max(blocks) + 1)]
        shared = [reduce(np.intersect1d, (kinds[seat] for seat in block)) for block in members]
        if not all(map(len, shared)):
            continue
        grid = np.ix_(*shared)
        sums = by_kind[tuple(np.searchsorted(kinds[s], grid[b]) for s, b in enumerate(blocks))]
        for done, block_kinds in enumerate(shared, 1):
            exact = integer_type(shoe.size ** (len(others) + done))
            sums = np.tensordot(sums.astype(exact), stock[block_kinds].astype(exact), (0, 0))
        sign = math.prod((-1) ** (len(m) - 1) * math.factorial(len(m) - 1) for m in members)
        same_suit = np.indices(sums.shape, sparse=True)
        ways[tuple(same_suit[block] for block in blocks)] += sign * sums.astype(object)
    return ways


def _partitions(seats: int) -> Iterator[list[int]]:
    """Every way to put seats into blocks, as each seat's block number."""
    if seats == 1:
        yield [0]
        return
    for blocks in _partitions(seats - 1):
        for block in range(max(blocks) + 2):
            yield [*blocks, block]


def _check_cost(cost: int, limit: int) -> None:
    if cost > limit:
        raise InputError(
            f"Its suits would take {cost:,} steps to count, and the limit is {limit:,}. "
            "Read the suits of fewer cards, or mix them with fewer points and ranks."
        )
