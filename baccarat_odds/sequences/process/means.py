"""The means of a process, however many nets it can reach.

If it never stops early, they follow from its states alone. If it does, its net joins its state.
"""

from dataclasses import replace
from fractions import Fraction
from itertools import starmap

import numpy as np

from ...support import bounds
from ...support.bounds import Bounded, Sure, drift
from .ends import Ends
from .in_fractions import MOST_COUPS
from .process import Chain, Move, Stops, TooCostlyError

_MOST_EXACT = 250_000  # coups times moves
_MOST_ROUGH = 4 * 10**8
_MOST_POSITIONS = 150_000
_LARGEST = 1e250  # a float in the working. Beyond it, what underflows could matter


def with_means(ends: Ends, chain: Chain) -> Ends:
    """With the means that can be worked out, in place of rougher ones. Raises TooCostlyError."""
    assert chain.stops.coups is not None
    factor = chain.unit / ends.unit
    staked, mean, variance = _means_of(chain, chain.stops.coups)
    if staked is None or mean is None:
        return ends
    return replace(
        ends,
        staked=bounds.scaled(staked, factor),
        mean=bounds.scaled(mean, factor),
        variance=None if variance is None else bounds.scaled(variance, factor**2),
        loss_per_unit_staked=None,
    )


def flat_means(chain: Chain, coups: int) -> tuple[Fraction, Fraction, Fraction]:
    (moves,) = chain.moves
    mean = Fraction(sum(move.ways * move.gain for move in moves), chain.sequences)
    square = Fraction(sum(move.ways * move.gain**2 for move in moves), chain.sequences)
    return Fraction(coups * chain.stakes[0]), coups * mean, coups * (square - mean**2)


def _means_of(chain: Chain, coups: int) -> tuple[Sure | None, ...]:
    """The mean total staked, the mean net and its variance. None is too large for a float."""
    if chain.is_flat:
        return flat_means(chain, coups)
    if not chain.plays_every_coup:
        chain = _by_position(chain, coups)
    work = coups * len(chain.moves) * chain.most_moves
    if work > _MOST_ROUGH:
        raise TooCostlyError("too many states")
    is_cheap = coups <= MOST_COUPS and work <= _MOST_EXACT
    staked, mean, square = _exactly(chain, coups) if is_cheap else _in_floats(chain, coups)
    if mean is None or square is None:
        return staked, mean, None
    return staked, mean, bounds.difference(square, bounds.square(mean))


def _by_position(chain: Chain, coups: int) -> Chain:
    """The same process with its net as part of its state, so that it need never stop early.

    A bettor who has stopped is in the last state, and stakes nothing for the coups that are left.
    """
    most = min(_MOST_POSITIONS, _MOST_ROUGH // (coups * chain.most_moves))
    numbers, fresh = {(0, 0): 0}, [(0, 0)]
    for _ in range(coups):
        reached, fresh = fresh, []
        for state, net in reached:
            for _, gain, following in chain.moves[state]:
                position = following, net + gain
                if net + gain in chain.nets_by_stop[following][None] and position not in numbers:
                    numbers[position] = len(numbers)
                    fresh.append(position)
            if len(numbers) >= most or chain.stops.all_in:
                raise TooCostlyError("too many positions")
    stopped = len(numbers)

    def moves_from(state: int, net: int) -> list[Move]:
        own = chain.moves[state]
        return [Move(ways, gain, numbers.get((to, net + gain), stopped)) for ways, gain, to in own]

    moves = [*starmap(moves_from, numbers), [Move(chain.sequences, 0, stopped)]]
    stakes = [*(chain.stakes[state] for state, _ in numbers), 0]
    return Chain(chain.unit, chain.sequences, stakes, stakes, moves, frozenset(), Stops(coups))


def _exactly(chain: Chain, coups: int) -> list[Sure | None]:
    """The mean total staked, net and square of the net: from every state, a coup more at a time."""
    stakes, (ways, gains, following) = np.array(chain.stakes, object), chain.as_arrays()
    staked = net = square = np.zeros_like(stakes)
    out_of = 1
    for _ in range(coups):
        # (gain + later)^2 = gain (gain + 2 later) + later^2
        squares = gains * (gains * out_of + 2 * net[following]) + square[following]
        square = (ways * squares).sum(axis=0)
        staked = (ways * (stakes * out_of + staked[following])).sum(axis=0)
        net = (ways * (gains * out_of + net[following])).sum(axis=0)
        out_of *= chain.sequences
    return [Fraction(sums[0], out_of) for sums in (staked, net, square)]


def _in_floats(chain: Chain, coups: int) -> list[Sure | None]:
    """The same. Each state counts in a unit of its own, as a Martingale outgrows any float."""
    from scipy import sparse

    stakes, (ways, amounts, following) = np.array(chain.stakes, object), chain.as_arrays()
    units = np.maximum(np.maximum(np.abs(amounts).max(axis=0), stakes), 1)
    if (units[following] > units * int(_LARGEST**0.5)).any():
        raise TooCostlyError("stakes that grow without bound")
    chances = (ways / chain.sequences).astype(float)
    gains = (amounts / units).astype(float)
    growth = (units[following] / units).astype(float)
    places = np.indices(growth.shape)[1].ravel(), following.ravel()
    onward, crossed, squared = (
        sparse.csr_array(((chances * factor).ravel(), places), (len(units), len(units)))
        for factor in (growth, 2 * gains * growth, growth**2)
    )
    one_stake = (stakes / units).astype(float) * chances.sum(axis=0)
    one_net, one_square = (chances * gains).sum(axis=0), (chances * gains**2).sum(axis=0)

    # No gain or stake is above its state's unit, so the limits bound the sums of the terms' sizes.
    staked = net = limit = square = square_limit = np.zeros(len(units))
    with np.errstate(all="ignore"):
        for _ in range(coups):
            later_limit = onward @ limit
            square = one_square + crossed @ net + squared @ square
            square_limit = 1 + 2 * later_limit + squared @ square_limit
            staked, net = one_stake + onward @ staked, one_net + onward @ net
            limit = 1 + later_limit
    error, unit = drift(coups * (2 * chain.most_moves + 10)), Fraction(units[0])
    # One coup's wins and losses nearly cancel, so only their own rounding is a share of the limit.
    net_error = np.abs(one_net).max() * error + drift(chain.most_moves + 4)
    found = [
        (staked, limit, error, unit),
        (net, limit, net_error, unit),
        (square, square_limit, error, unit**2),
    ]
    return [
        bounds.scaled(Bounded(sums[0], float(most[0] * share)), by) if most[0] < _LARGEST else None
        for sums, most, share, by in found
    ]
