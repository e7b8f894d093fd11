"""Coups in a row from one shoe: the product of their polynomials, weighed as one.

Each coup is padded to six cards. That changes no chance, since the cards that a coup leaves unseen
are as likely to be any others.

A term is cut in two: its low cards, worth 0 to 4, and its high ones. Its weight is the product of
the halves' weights, so a polynomial is a few matrices, and weighing it is multiplying those.
"""

import itertools
import math
from collections.abc import Sequence
from functools import cache, reduce

import numpy as np

from ...model.cards import BASE, MOST_CARDS, POINTS
from ...model.seats import NO_CARD
from ..arrays import Floats, Ints, Ways, remainder
from .weights import Polynomial, each_in_turn

MOST_EARLIER = 2

# For each number of low cards, the coefficients: a row for each low half, a column for each high.
Matrices = list[Ints]

_HALF = BASE // 2
_RADIX = (MOST_EARLIER + 1) * MOST_CARDS + 1
_DIGITS = _RADIX ** np.arange(BASE)  # a key has a digit for each value: how many such cards
# Floats hold exactly a sum of products of remainders, with one product for each half of a size.
_LARGEST_MODULUS = math.isqrt(2**53 // math.comb(MOST_EARLIER * MOST_CARDS + _HALF - 1, _HALF - 1))


class NextCoup:
    """The coup that follows some events of a polynomial, on a shoe with these counts."""

    def __init__(self, earlier: Polynomial, events: Sequence[int], counts: Sequence[int]) -> None:
        before = reduce(_product, (_matrices(earlier, event) for event in events))
        self._weights = _weights_after(before, counts)

    def ways(self, polynomial: Polynomial) -> list[int]:
        """The ways to deal the earlier events, and then each event of this polynomial."""
        events = (_matrices(polynomial, event) for event in range(polynomial.size))
        return [_flat(matrices).astype(object) @ self._weights for matrices in events]


@cache
def _halves(cards: int) -> Ints:
    """The key of each half with so many cards, in order."""
    if not cards:
        return np.zeros(1, np.int64)
    return np.unique(np.add.outer(_halves(cards - 1), _DIGITS[:_HALF]), return_counts=True)[0]


@cache
def _places() -> Ints:
    """By its key, each half's place among those with as many cards."""
    places = np.zeros(_RADIX**_HALF, np.int16)
    for cards in range(_RADIX):
        places[_halves(cards)] = np.arange(len(_halves(cards)))
    return places


def _joined(cards: int, more: int) -> Ints:
    """The place of each half with so many cards, once it is joined to each with so many more."""
    return _places().take(np.add.outer(_halves(cards), _halves(more))).astype(np.intp)


def _zeros(degree: int) -> Matrices:
    shapes = ((len(_halves(low)), len(_halves(degree - low))) for low in range(degree + 1))
    return [np.zeros(shape, np.int64) for shape in shapes]


def _flat(matrices: Matrices) -> Ints:
    return np.concatenate([matrix.ravel() for matrix in matrices])


def _matrices(polynomial: Polynomial, event: int) -> Matrices:
    """For each six cards, how many of their orders by value give the event."""
    is_own = polynomial.event == event
    terms, sources = each_in_turn(polynomial.cards[:, polynomial.term[is_own]], NO_CARD, POINTS)
    orders = polynomial.coefficient[is_own][sources]
    high_halves, low_halves = np.divmod(_DIGITS[terms].sum(axis=0), _DIGITS[_HALF])
    rows, columns = _places()[low_halves], _places()[high_halves]
    low_cards = (terms < _HALF).sum(axis=0, dtype=np.int8)
    matrices = _zeros(MOST_CARDS)
    for size, matrix in enumerate(matrices):
        belongs = low_cards == size
        np.add.at(matrix, (rows[belongs], columns[belongs]), orders[belongs])
    return matrices


def _product(first: Matrices, second: Matrices) -> Matrices:
    """Each coefficient counts orders of twelve cards, so is at most 12!, which a float holds."""
    product = _zeros(2 * MOST_CARDS)
    for pair in itertools.product(enumerate(first), enumerate(second)):
        (low, matrix), (more, other) = sorted(pair, key=lambda each: each[0])  # the quicker way
        sums, columns = product[low + more], _joined(MOST_CARDS - low, MOST_CARDS - more)
        times_a_row = np.zeros((other.shape[1], sums.shape[1]))
        for row, rows in zip(matrix, _joined(low, more)):
            times_a_row[np.arange(other.shape[1]), columns] = row[:, None]
            sums[rows] += (other @ times_a_row).astype(np.int64)
    return product


def _weights_after(before: Matrices, counts: Sequence[int]) -> Ways:
    """For each six cards, the ways to deal what comes before and then those, in a given order.

    They run to 50 digits and more, so they are found from their remainders by several moduli.
    """
    degree = len(before) - 1
    moduli = _moduli(math.perm(sum(counts), degree) * max(counts) ** MOST_CARDS)
    low_ways, high_ways = _half_ways(counts[:_HALF], moduli), _half_ways(counts[_HALF:], moduli)
    remainders = [_zeros(MOST_CARDS) for _ in moduli]
    for low, matrix in enumerate(before):
        high, middles = degree - low, [_reduced(matrix, modulus) for modulus in moduli]
        for more_low in range(MOST_CARDS + 1):
            more_high = MOST_CARDS - more_low
            lows, highs = _joined(more_low, low), _joined(high, more_high)
            for n, modulus in enumerate(moduli):
                left = low_ways[low + more_low][n].take(lows)
                right = high_ways[high + more_high][n].take(highs)
                remainders[n][more_low] += _three_multiplied(left, middles[n], right, modulus)
    return _from_remainders(list(map(_flat, remainders)), moduli)


def _moduli(largest: int) -> list[int]:
    """Numbers with no common factors, whose product passes the largest."""
    moduli = [_LARGEST_MODULUS]
    while (product := math.prod(moduli)) <= largest:
        moduli.append(next(n for n in range(moduli[-1], 1, -1) if math.gcd(n, product) == 1))
    return moduli


def _half_ways(counts: Sequence[int], moduli: Sequence[int]) -> list[Floats]:
    """For each number of cards, the ways to deal each half, with a row for each modulus."""
    keys = np.concatenate([_halves(cards) for cards in range(_RADIX)])
    column, ways = np.array(moduli)[:, None], np.ones((len(moduli), len(keys)), np.int64)
    for stock, digit in zip(counts, _DIGITS):
        deals = np.array([[math.perm(stock, n) % each for n in range(_RADIX)] for each in moduli])
        ways *= deals.take(remainder(keys // digit, _RADIX), axis=1)
        ways %= column
    ends = np.cumsum([len(_halves(cards)) for cards in range(_RADIX)])
    return np.split(ways.astype(float), ends, axis=1)


def _reduced(numbers: Ways, modulus: int) -> Floats:
    return remainder(numbers.astype(np.int64), modulus).astype(float)


def _three_multiplied(left: Floats, middle: Floats, right: Floats, modulus: int) -> Ints:
    if len(left) < right.shape[1]:  # the thinner one goes first
        return (_reduced(left @ middle, modulus) @ right).astype(np.int64)
    return (left @ _reduced(middle @ right, modulus)).astype(np.int64)


def _from_remainders(remainders: Sequence[Ints], moduli: Sequence[int]) -> Ways:
    """By the Chinese remainder theorem."""
    product = math.prod(moduli)
    units = [product // modulus * pow(product // modulus, -1, modulus) for modulus in moduli]
    return np.asarray(np.array(units, object) @ np.array(remainders, object) % product)
