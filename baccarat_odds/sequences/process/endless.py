"""Processes with no limit on coups, as a linear system whose solution is checked afterwards.

With Q the chances of going from position to position, the expected visits v solve v = e + v Q.
Whatever the solver does, visits with a residual r are exactly right for a start that is off by r.
So the chances of the ends are off by at most the sum of |r|.
"""

import itertools

import numpy as np
from scipy import sparse
from scipy.sparse import linalg

from ...engine.arrays import Flags, Floats, Ints
from ...engine.cores import one_matrix_thread
from ...support.bounds import drift, from_float
from .ends import BoundedSpread, Ends, within_one
from .in_floats import MAX_NETS
from .process import STOP_REASONS, Chain, TooCostlyError, all_in_pay

MAX_POSITIONS = 400_000

_MOST_FILL = 2 * 10**7  # numbers in the factors of a banded matrix
_MOST_STEPS = 2 * 10**9  # for an iterative solver
_HUGE = 2**53
_HOPELESS = 0.3  # a residual, after a third of those steps
_WORST = 1e-6  # error in a chance


def to_the_end(chain: Chain) -> Ends:
    positions = _Positions(chain)
    visits, lengths = solved(positions.onward, positions.start)
    visits, onward, count = np.maximum(visits, 0), positions.onward, len(positions.start)
    # A residual is itself rounded, as are the chances in it.
    slack = drift(int(np.bincount(onward.indices, minlength=1).max()) + 2 * chain.most_moves + 4)
    residual = np.abs(positions.start + onward.T @ visits - visits).sum()
    missing = 1.01 * float(residual + slack * (2 * visits.sum() + 1))
    # No position's expected length is above `longest`, since t - Q t >= least for all.
    least = (lengths - onward @ lengths).min() - 2 * slack * np.abs(lengths).max()
    if not (missing < _WORST and least > 0.5):
        raise TooCostlyError("too many coups for its error to be bounded")
    longest = 1.01 * float(lengths.max() / least)

    roundings = count * chain.most_moves
    ended = {reason: positions.stops[reason].T @ visits for reason in STOP_REASONS}
    stopped = {
        reason: within_one(from_float(weights.sum(), roundings + len(weights), missing))
        for reason, weights in ended.items()
    }
    staked = float((visits * positions.stakes).sum())
    return Ends(
        chain.unit,
        chain.reach,
        BoundedSpread.of(positions.low, np.sum([*ended.values()], axis=0), roundings, missing),
        stopped,
        from_float(visits.sum(), count, missing * longest),
        from_float(staked, count, missing * longest * chain.largest_stake),
    )


class _Positions:
    """Each state with each net at which it is played, in order of the net."""

    def __init__(self, chain: Chain) -> None:
        stops, width = chain.stops, len(chain.moves)
        assert stops.bankroll is not None and stops.goal is not None
        played = [
            range(nets[None].start * width + state, nets[None].stop * width, width)
            for state, nets in enumerate(chain.nets_by_stop)
            if chain.moves[state]
        ]
        if chain.reach > MAX_NETS or (count := sum(map(len, played))) > MAX_POSITIONS:
            raise TooCostlyError("too many positions")
        keys = np.sort(np.concatenate([np.arange(k.start, k.stop, k.step) for k in played]))
        nets, states = np.divmod(keys, width)
        self.low, self.start = -stops.bankroll, (keys == 0) * 1.0

        ways, gains, following = chain.as_arrays()
        chances = (ways / chain.sequences).astype(float)[:, states]
        gains, following = gains.astype(np.int64)[:, states], following[:, states]
        covers, left = (
            np.minimum(np.array(chain.covers, object), _HUGE).astype(float),
            nets - self.low,
        )
        self.stakes = np.array(chain.stakes, object)[states].astype(float)
        if (short := left < covers[states]).any():  # and so all in
            cover = covers[states[short]].astype(np.int64)
            self.stakes[short] *= left[short] / cover
            gains[:, short] = left[short] * all_in_pay(gains[:, short], cover)
        after, goes_on = nets + gains, chances > 0

        def matrix(chosen: Flags, columns: Ints, size: int) -> sparse.csr_array:
            places = np.nonzero(chosen)[1], columns[chosen]
            return sparse.csr_array((chances[chosen], places), (count, size))

        self.stops, ends = {}, stops.goal + chain.longest_move - self.low
        halts = np.isin(following, list(chain.halts))
        for reason, holds in stops.reasons(after, covers[following], halts).items():
            self.stops[reason] = matrix(goes_on & holds, after - self.low, ends)
            goes_on &= ~holds
        self.onward = matrix(goes_on, np.searchsorted(keys, after * width + following), count)


@one_matrix_thread()
def solved(onward: sparse.csr_array, start: Floats, aim: float = 1e-14) -> tuple[Floats, Floats]:
    """The visits to each position, and the expected length from each. Neither is trusted."""
    size, entries = len(start), onward.tocoo()
    system = sparse.csc_array(sparse.identity(size) - onward)
    band = int(np.abs(entries.row - entries.col).max(initial=0))
    is_banded = size * band <= _MOST_FILL
    # With only a win and a loss, the positions form a narrow tube, which a good order keeps sparse.
    if is_banded or len(np.unique(entries.row - entries.col)) <= 3:
        try:
            factors = linalg.splu(system, "NATURAL" if is_banded else "COLAMD")
        except RuntimeError:  # it is singular
            raise TooCostlyError("for ever") from None
        return factors.solve(start, "T"), factors.solve(np.ones(size))
    rounds = max(1, _MOST_STEPS // (40 * 30 * size))
    done = itertools.count()

    def check(visits: Floats, most: float = _HOPELESS) -> None:
        residual = np.abs(start - system.T @ visits).sum() / np.abs(start).sum()
        if 3 * next(done) >= rounds and not residual < most:
            raise TooCostlyError("too many coups for its error to be bounded")

    visits, _ = linalg.gcrotmk(system.T, start, rtol=aim, atol=0, maxiter=rounds, callback=check)
    check(visits, _WORST)
    lengths, _ = linalg.gcrotmk(system, np.ones(size), rtol=1e-4, atol=0, maxiter=rounds)
    return visits, lengths
