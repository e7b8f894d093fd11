"""The means of a process that never stops early. They follow from its states alone, however many
nets it can reach."""

from fractions import Fraction
from typing import NamedTuple

import numpy as np

from ...engine.arrays import Ints
from ...support import bounds
from ...support.bounds import Bounded, Sure, drift
from .chain import Chain, Move
from .ends import Amounts
from .in_fractions import MOST_COUPS

_MOST_EXACT = 250_000  # coups times moves
_MOST_ROUGH = 10**8
_LARGEST = 1e250  # a float in the working. Beyond it, what underflows could matter


class Means(NamedTuple):
    """In the chain's units. What is too large for a float is None."""

    staked: Sure | None
    mean: Sure | None
    variance: Sure | None

    def times(self, factor: Fraction) -> "Means":
        """In a unit that is so many times smaller."""
        factors = factor, factor, factor**2
        return Means(*(None if m is None else bounds.scaled(m, f) for m, f in zip(self, factors)))


UNKNOWN = Means(None, None, None)


def flat_means(chain: Chain, coups: int) -> Means:
    (moves,) = chain.moves
    mean = Fraction(sum(move.ways * move.gain for move in moves), chain.sequences)
    square = Fraction(sum(move.ways * move.gain**2 for move in moves), chain.sequences)
    return Means(Fraction(coups * chain.stakes[0]), coups * mean, coups * (square - mean**2))


def means_of(chain: Chain, coups: int) -> Means:
    if chain.is_flat:
        return flat_means(chain, coups)
    work = coups * len(chain.moves) * chain.most_moves
    if work > _MOST_ROUGH:
        return UNKNOWN
    is_cheap = coups <= MOST_COUPS and work <= _MOST_EXACT
    staked, mean, square = _exactly(chain, coups) if is_cheap else _in_floats(chain, coups)
    if mean is None or square is None:
        return Means(staked, mean, None)
    return Means(staked, mean, bounds.difference(square, bounds.square(mean)))


class _Table(NamedTuple):
    """A chain as arrays, with a column for each state and a row for each of its moves."""

    stakes: Amounts  # one row only
    ways: Amounts
    out_of: int
    gains: Amounts
    following: Ints  # the next state
    growth: Amounts | int = 1  # the size of the next state's unit, in this state's

    @classmethod
    def of(cls, chain: Chain) -> "_Table":
        padded = [
            [*moves, *[Move(0, 0, state)] * (chain.most_moves - len(moves))]
            for state, moves in enumerate(chain.moves)
        ]
        ways, gains, following = np.array(padded, object).T
        stakes = np.array(chain.stakes, object)
        return cls(stakes, ways, chain.sequences, gains, following.astype(np.intp))


def _exactly(chain: Chain, coups: int) -> list[Sure | None]:
    sums = _from_the_last_coup(_Table.of(chain), coups)
    return [Fraction(each, chain.sequences**coups) for each in sums]


def _in_floats(chain: Chain, coups: int) -> list[Sure | None]:
    """Each state counts in a unit of its own, since a Martingale's stakes outgrow any float."""
    exact = _Table.of(chain)
    units = np.maximum(np.maximum(np.abs(exact.gains).max(axis=0), exact.stakes), 1)
    if (units[exact.following] > units * int(_LARGEST**0.5)).any():
        return [None, None, None]
    rough = exact._replace(
        stakes=(exact.stakes / units).astype(float),
        ways=(exact.ways / exact.out_of).astype(float),
        out_of=1,
        gains=(exact.gains / units).astype(float),
        growth=(units[exact.following] / units).astype(float),
    )
    # No gain or stake is above its state's unit, so this table bounds the sum of the terms' sizes.
    largest = rough._replace(stakes=np.ones_like(rough.stakes), gains=np.ones_like(rough.gains))
    with np.errstate(all="ignore"):
        sums, limits = _from_the_last_coup(rough, coups), _from_the_last_coup(largest, coups)
    error, unit = drift(coups * (chain.most_moves + 10)), Fraction(units[0])
    return [
        bounds.scaled(Bounded(value, limit * error), scale) if limit < _LARGEST else None
        for value, limit, scale in zip(sums, limits, (unit, unit, unit**2))
    ]


def _from_the_last_coup(table: _Table, coups: int) -> Amounts:
    """The mean total staked, net and square of the net, each times `out_of` ** `coups`.

    Each is worked out from every state, for one coup more at a time.
    """
    stakes, ways, out_of, gains, following, growth = table
    staked = net = square = np.zeros_like(stakes)
    later_ways = 1
    for _ in range(coups):
        later_staked = staked[following] * growth
        later_net = net[following] * growth
        later_square = square[following] * growth * growth
        staked = (ways * (stakes * later_ways + later_staked)).sum(axis=0)
        net = (ways * (gains * later_ways + later_net)).sum(axis=0)
        # (gain + later)^2 = gain (gain + 2 later) + later^2
        square = (ways * (gains * (gains * later_ways + 2 * later_net) + later_square)).sum(axis=0)
        later_ways *= out_of
    return np.array([staked[0], net[0], square[0]], stakes.dtype)
