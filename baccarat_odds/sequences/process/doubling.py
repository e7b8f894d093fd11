"""Processes that never stop early, in floats: twice the coups are the same coups twice over.

As coup by coup, only non-negative numbers are added and multiplied, and thin tails join the bound.
"""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ...engine.arrays import Floats
from ...engine.cores import on_all_cores, one_matrix_thread
from ...support.bounds import Sure, from_float
from .chain import Chain
from .ends import BoundedSpread, Ends, within_one
from .in_floats import thick_part
from .process import STOP_REASONS, TooCostlyError

MAX_FLAT_NETS = 1_500_000

_THIN_A_COUP = 1e-22
_SLOW = 1e-150  # products of smaller numbers come near underflow, which is slow
_HALVED = 60_000  # nets, from which a row is squared in halves
_SHARED = 15_000  # nets, from which the cores share a convolution
_BLOCK = 384


class _Passage(NamedTuple):
    """What some coups do: the chance of each [first state, net - low, last state]."""

    coups: int
    low: int
    weights: Floats
    roundings: float
    missing: float  # from any one first state


def can_double(chain: Chain) -> bool:
    """Flat stakes can be doubled, and so can a count. A betting system has too many nets."""
    is_a_count = chain.plays_every_coup and not any(chain.stakes)
    return chain.is_flat or is_a_count


def by_doubling(chain: Chain, coups: int) -> Ends:
    if chain.is_flat:
        _check_flat_cost(chain, coups)
    passage = one_coup = _one_coup(chain)
    with one_matrix_thread():
        for bit in f"{coups:b}"[1:]:
            passage = _twice(passage)
            passage = _trimmed(_joined(one_coup, passage) if bit == "1" else passage)
    weights, roundings = passage.weights[0].sum(axis=1), passage.roundings + len(chain.moves)
    return Ends(
        chain.unit,
        chain.reach,
        BoundedSpread.of(passage.low, weights, roundings, passage.missing),
        dict.fromkeys(STOP_REASONS, Fraction(0)),
        Fraction(coups),
        Fraction(coups * chain.stakes[0]),
    )


def chances_of_reaching(chain: Chain, coups: int, levels: Sequence[int]) -> list[Sure]:
    """Of ever being in a state of level 1 or more, 2 or more, and so on. Each state has a level."""
    onward, chances = _one_coup(chain).weights.sum(axis=1), []
    with one_matrix_thread():
        for level in range(1, max(levels) + 1):
            are_below = np.array(levels) < level
            below = onward[are_below]
            # The other states become one last state, which is never left.
            steps = np.eye(len(below) + 1)
            steps[:-1, :-1], steps[:-1, -1] = below[:, are_below], below[:, ~are_below].sum(axis=1)
            reached = np.linalg.matrix_power(steps, coups)[0, -1]
            chances.append(within_one(from_float(reached, coups * (len(steps) + chain.most_moves))))
    return chances


def _check_flat_cost(chain: Chain, coups: int) -> None:
    """The nets span some standard deviations, and a few of the rarest wins."""
    (moves,) = chain.moves
    mean = Fraction(sum(move.ways * move.gain for move in moves), chain.sequences)
    variance = sum(move.ways * (move.gain - mean) ** 2 for move in moves) / chain.sequences
    nets = 16 * math.isqrt(math.ceil(coups * variance)) + 8 * chain.longest_move
    if nets > MAX_FLAT_NETS:
        raise TooCostlyError(f"about {nets:,} results, and the limit is {MAX_FLAT_NETS:,}")


def _one_coup(chain: Chain) -> _Passage:
    gains = [move.gain for moves in chain.moves for move in moves]
    states, low = len(chain.moves), min(gains)
    weights = np.zeros((states, max(gains) - low + 1, states))
    for state, moves in enumerate(chain.moves):
        for move in moves:
            weights[state, move.gain - low, move.state] = move.ways / chain.sequences
    return _Passage(1, low, weights, 1, 0)


def _joined(first: _Passage, second: _Passage) -> _Passage:
    states, width, _ = second.weights.shape
    weights = np.zeros((states, first.weights.shape[1] + width - 1, states))
    onward = second.weights.reshape(states, -1)
    places = np.flatnonzero(first.weights.any(axis=(0, 2)))
    for place in places:
        paths = np.dot(first.weights[:, place], onward)
        weights[:, place : place + width] += paths.reshape(states, width, states)
    return _Passage(
        first.coups + second.coups,
        first.low + second.low,
        weights,
        first.roundings + second.roundings + states + len(places),
        first.missing + second.missing,
    )


def _twice(passage: _Passage) -> _Passage:
    coups, low, weights, roundings, missing = passage
    if len(weights) > 1:
        return _joined(passage, passage)
    row = weights.ravel()
    terms = min(int(np.count_nonzero(row)), _BLOCK + len(row) // _BLOCK + 2)
    squared = _squared(row).reshape(1, -1, 1)
    return _Passage(2 * coups, 2 * low, squared, 2 * roundings + terms, 2 * missing)


def _trimmed(passage: _Passage) -> _Passage:
    weights = passage.weights
    start, end = thick_part(weights.max(axis=(0, 2)), _THIN_A_COUP * passage.coups)
    lost = weights[:, :start].sum() + weights[:, end:].sum() + _SLOW * weights.size
    kept = np.where(weights[:, start:end] < _SLOW, 0, weights[:, start:end])
    missing = passage.missing + 1.01 * float(lost)
    return passage._replace(low=passage.low + start, weights=kept, missing=missing)


def _squared(weights: Floats) -> Floats:
    """Convolved with itself. As (a + b)^2 = a^2 + 2 a b + b^2, half of the products are spared."""
    if len(weights) < _HALVED:
        return _convolved(weights, weights)
    low, high = np.array_split(weights, 2)
    result = np.concatenate([_squared(low), [0], _squared(high)])
    result[len(low) :][: len(weights) - 1] += 2 * _convolved(low, high)
    return result


def _convolved(first: Floats, second: Floats) -> Floats:
    """`second` is not the longer. In matrices, as a Fourier transform loses small chances."""
    if len(first) <= _BLOCK:
        return np.convolve(first, second)
    blocks = np.pad(first, (0, -len(first) % _BLOCK)).reshape(-1, _BLOCK)
    windows = sliding_window_view(np.pad(second, (_BLOCK - 1, 3 * _BLOCK)), _BLOCK)
    shares = 2 if len(first) >= _SHARED else 1

    def part(share: int) -> Floats:
        sums = np.zeros((2 * len(blocks), _BLOCK))
        for n in range(share, len(blocks) + 1, shares):
            shifts = windows[n * _BLOCK : (n + 1) * _BLOCK][::-1]  # [i, j] is weight n B + j - i
            sums[n : n + len(blocks)] += blocks @ np.ascontiguousarray(shifts)
        return sums

    parts: list[Floats] = []
    on_all_cores(part, range(shares), parts.append)
    result: Floats = np.sum(parts, axis=0)
    return result.ravel()[: len(first) + len(second) - 1]
