"""A process played many times over, on results that some source deals.

Amounts are floats, in a unit that keeps them whole where it can, so that comparing them is exact.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import accumulate
from typing import Protocol

import numpy as np

from ...display.progress import progress
from ...display.table import Estimate
from ...engine.arrays import Flags, Floats, Ints
from .ends import Ends, SampledSpread
from .means import with_means
from .process import STOP_REASONS, Gain, States, Stops, TooCostlyError, chain_of

MAX_MET_STATES = 200_000
MAX_COUPS_A_TRIAL = 10_000_000

_MOST_STEPS = 4_000_000  # states times results
_FINEST = 10**9  # units to a stake
_HUGE = 10**60
_FEWEST_TRIALS, _MOST_TRIALS = 100, 200_000
_COUPS_WANTED = 4 * 10**7  # in all the trials
_AT_A_TIME = 60_000  # coups, so that a block stays in the processor's cache
_FIRST_BLOCK = 25  # coups
_TAIL_BITS = 50  # of a draw. The others nearly always tell its result


class ResultSource(Protocol):
    """Deals each of some trials its next results, in blocks with a column for each trial.

    A column may end in the number of results, which stands for no coup.
    """

    lot: int  # how many trials to ask for at once
    longest: int  # the coups in a trial that it can deal in good time

    @property
    def spent(self) -> float:
        """The share of a few seconds' work that it has done, beyond giving results."""

    def deal(self, trials: int, coups: range) -> Iterator[tuple[slice, Ints]]:
        """Each block's trials, and their results for the first few of the `coups` still wanted."""


class IndependentCoups:
    """Deals results by their ways. Only PCG64's raw output is used, which numpy never changes."""

    lot, longest, spent = 1_000, 2_000_000, 0.0

    def __init__(self, ways: Sequence[int], seed: int) -> None:
        self._random = np.random.PCG64(seed)
        total = sum(ways)
        self._ends = np.array([(n << 64) // total for n in accumulate(ways[:-1])], np.uint64)
        lowest = np.arange(1 << (64 - _TAIL_BITS), dtype=np.uint64) << _TAIL_BITS
        self._by_head = np.searchsorted(self._ends, lowest, "right")
        self._by_head[self._ends >> _TAIL_BITS] = -1

    def deal(self, trials: int, coups: range) -> Iterator[tuple[slice, Ints]]:
        # Blocks lengthen as trials go on, so that few coups are drawn after the last one's end.
        length = min(len(coups), coups.start + _FIRST_BLOCK, _AT_A_TIME // (trials + 10))
        draws = self._random.random_raw((length, trials))
        results = self._by_head.take((draws >> _TAIL_BITS).view(np.int64), mode="clip")
        untold = np.flatnonzero(results < 0)
        results.put(untold, np.searchsorted(self._ends, draws.take(untold), "right"))
        yield slice(None), results


class _StepTable:
    """Each array has an entry for each state and result, at state * width + result.

    A state is listed once a trial meets it. Until then, it leads to itself and does nothing.
    """

    def __init__(self, states: States) -> None:
        self.states, self.width = states, len(states.process.ways) + 1
        self.unit = _fine_unit(states)
        most = min(MAX_MET_STATES, _MOST_STEPS // self.width)
        self.room = len(states.demands) if states.are_all_known else most
        size = self.room * self.width
        self.following = np.arange(size) // self.width * self.width  # as the state's first entry
        self.gains, self.stakes, self.covers, self.mean_gains = np.zeros((4, size))
        self.next_covers, self.next_halts = np.zeros(size), np.zeros(size, bool)
        self._is_listed = np.zeros(size, bool)
        for state in list(states.steps):
            self._list(state)

    def steps(self, firsts: Ints, results: Ints) -> Ints:
        """The step that each trial takes on each coup, from states given by their first entries."""
        steps = results.astype(np.intp, order="C")
        if self.room == 1:  # as at flat stakes
            return steps
        following, are_all_known = self.following.take, self.states.are_all_known
        for row in steps:
            if not are_all_known and not self._is_listed.take(firsts).all():
                for first in np.unique(firsts[~self._is_listed.take(firsts)]).tolist():
                    self._list(first // self.width)
            row += firsts
            firsts = following(row, mode="clip")
        return steps

    def in_units(self, amount: Gain) -> float:
        top, most = amount.numerator * self.unit.denominator, _HUGE * amount.denominator
        return min(max(top, -most), most) / amount.denominator

    def _list(self, state: int) -> None:
        states, first = self.states, state * self.width
        demand, entries = states.demands[state], slice(first, first + self.width - 1)
        self._is_listed[first] = True
        if demand.halts:
            return
        following, gains = zip(*states.steps_from(state))
        if len(states.demands) > self.room:
            raise TooCostlyError(f"over {self.room:,} states, which is the limit")
        demands = [states.demands[state] for state in following]
        self.following[entries] = [state * self.width for state in following]
        self.gains[entries] = list(map(self.in_units, gains))
        self.mean_gains[entries] = np.dot(self.gains[entries], states.process.chances)
        self.stakes[entries], self.covers[entries] = map(self.in_units, demand[:2])
        self.next_covers[entries] = [self.in_units(each.cover) for each in demands]
        self.next_halts[entries] = [each.halts for each in demands]


def _fine_unit(states: States) -> Fraction:
    """One in which the amounts of the first states are whole."""
    scale, stops = 1, states.stops
    gains = (gain for steps in states.steps.values() for _, gain in steps)
    for amount in [stops.bankroll or 0, stops.goal or 0, *gains]:
        if (finer := math.lcm(scale, amount.denominator)) <= _FINEST:
            scale = finer
    return Fraction(1, scale)


class _Lot:
    """Some trials that are played side by side."""

    def __init__(self, table: _StepTable, size: int) -> None:
        self._table, stops = table, table.states.stops
        bankroll = None if stops.bankroll is None else table.in_units(stops.bankroll)
        goal = None if stops.goal is None else table.in_units(stops.goal)
        self._stops = Stops(stops.coups, bankroll, goal, stops.all_in)
        self._can_stop = bool(
            bankroll or goal or not table.states.are_all_known or table.next_halts.any()
        )
        self._firsts = np.zeros(size, np.intp)
        self.nets, self.staked, self.mean_gains = np.zeros((3, size))
        self.coups = np.zeros(size, np.int64)
        self.reasons = np.full(size, -1, np.int8)  # indexes into STOP_REASONS

    def play(self, source: ResultSource, report: Callable[[int], None], earlier: int) -> None:
        """To the end. It reports how many trials' worth are done, with the earlier lots'."""
        most = self._stops.coups or MAX_COUPS_A_TRIAL
        playing = np.arange(len(self.nets))
        while len(playing):
            wanted = range(self.coups[playing].min(), most)
            for some, results in source.deal(len(playing), wanted):
                self._play(playing[some], results, most)
                ended = earlier + len(self.nets) - len(playing)
                report(ended + int(self.coups[playing].sum()) // most)
            playing = playing[(self.reasons[playing] < 0) & (self.coups[playing] < most)]
            if np.abs(self.nets).max() >= _HUGE / 10:
                raise TooCostlyError("stakes that grow without bound")
        if self._stops.coups is None and (self.reasons < 0).any():
            raise TooCostlyError(f"over {most:,} coups, which is the limit")

    def _play(self, trials: Ints, results: Ints, most: int) -> None:
        table, coups = self._table, np.arange(len(results))[:, None]
        left = most - self.coups[trials]
        if left.min() < len(results):
            results = np.where(coups < left, results, table.width - 1)
        steps = table.steps(self._firsts[trials], results)
        nets = table.gains.take(steps, mode="clip")
        nets[0] += self.nets[trials]
        np.cumsum(nets, axis=0, out=nets)
        shares = self._go_all_in(steps, nets, self.nets[trials]) if self._stops.all_in else 1

        stops = np.zeros(nets.shape, bool)
        if self._can_stop:
            for holds in self._reasons(steps, nets):
                stops |= holds
        stopped = np.flatnonzero(stops.any(axis=0))
        last = np.full(len(trials), len(results) - 1)
        last[stopped] = stops[:, stopped].argmax(axis=0)
        last_steps, last_nets = (each[last, np.arange(len(trials))] for each in (steps, nets))
        self._firsts[trials], self.nets[trials] = table.following[last_steps], last_nets
        reasons = self._reasons(last_steps[stopped], last_nets[stopped])
        self.reasons[trials[stopped]] = np.argmax(np.broadcast_arrays(*reasons), axis=0)

        # What comes after a stop becomes no coup.
        steps[:, stopped] = np.where(coups <= last[stopped], steps[:, stopped], table.width - 1)
        dealt = (results != table.width - 1).sum(axis=0, dtype=np.int32)
        self.coups[trials] += np.minimum(dealt, last + 1)
        for sums, amounts in (self.staked, table.stakes), (self.mean_gains, table.mean_gains):
            each = amounts.take(steps, mode="clip")
            sums[trials] += (each * shares if self._stops.all_in else each).sum(axis=0)

    def _go_all_in(self, steps: Ints, nets: Floats, before: Floats) -> Floats:
        """Mend the nets of the trials that run short, and give the share of each stake made."""
        covers, shares = self._table.covers.take(steps, mode="clip"), np.ones(nets.shape)
        bankroll = self._stops.bankroll or 0
        lefts = np.vstack([before, nets[:-1]]) + bankroll
        are_short = lefts < covers
        short = np.flatnonzero(are_short.any(axis=0))
        if not len(short):
            return shares
        first = int(are_short.any(axis=1).argmax())
        left, gains = lefts[first, short], self._table.gains.take(steps[:, short])
        covers = np.maximum(covers[:, short], 1 / _HUGE)
        for coup in range(first, len(steps)):
            cover, gain = covers[coup], gains[coup]
            shares[coup, short] = np.minimum(left, cover) / cover
            left = left + np.where(left < cover, left * (gain / cover), gain)
            nets[coup, short] = left - bankroll
            if not left.any():
                break
        return shares

    def _reasons(self, steps: Ints, nets: Floats) -> list[Flags]:
        """Whether each of STOP_REASONS holds after these steps."""
        covers = self._table.next_covers.take(steps, mode="clip")
        halts = self._table.next_halts.take(steps, mode="clip")
        return list(self._stops.reasons(nets, covers, halts).values())


def simulate(states: States, source: ResultSource, trials: int, most: int = 0) -> Ends:
    """So many trials; or, for 0, as many as take a few seconds, up to any `most`.

    Their number depends on the work, never on the time.
    """
    if not trials and least_length(states) > source.longest:
        raise TooCostlyError(f"over {source.longest:,} coups, which is too long to simulate")
    table, listed = _StepTable(states), len(states.steps)
    lots: list[_Lot] = []
    done, wanted = 0, trials or _FEWEST_TRIALS
    while done < wanted:
        with progress("Playing sessions", wanted) as report:
            for first in range(done, wanted, source.lot):
                lots.append(_Lot(table, min(source.lot, wanted - first)))
                lots[-1].play(source, report, first)
        done = wanted
        if not trials:
            coups, met = sum(int(lot.coups.sum()) for lot in lots), len(states.steps) - listed
            spent = max(coups / _COUPS_WANTED, 5 * met / MAX_MET_STATES, source.spent)
            wanted = min(int(done / spent), 10 * done, most or _MOST_TRIALS)
            wanted = round(wanted, 1 - len(str(wanted)))  # to a round number
    return _ends(table, lots, isinstance(source, IndependentCoups))


def _ends(table: _StepTable, lots: Sequence[_Lot], are_independent: bool) -> Ends:
    """For independent coups, the mean sums each coup's exact one, or is worked out whole."""
    by_lot = ((lot.nets, lot.staked, lot.mean_gains, lot.coups, lot.reasons) for lot in lots)
    nets, staked, mean_gains, coups, reasons = map(np.concatenate, zip(*by_lot))
    spread, gains = SampledSpread.of(nets), mean_gains if are_independent else nets
    stopped = {
        reason: spread.share(float(np.mean(reasons == number)))
        for number, reason in enumerate(STOP_REASONS)
    }
    ends = Ends(table.unit, math.ceil(np.abs(nets).max()), spread, stopped, _mean(coups), None)
    if _is_reliable(nets, np.abs(table.gains).max()):
        per_unit = _ratio(-gains, staked)
        ends = replace(ends, staked=_mean(staked), mean=_mean(gains), loss_per_unit_staked=per_unit)
    else:
        ends = replace(ends, has_rare_ends=True)
    if are_independent and table.states.stops.coups:
        with suppress(TooCostlyError):
            chain = chain_of(table.states)
            if chain.plays_every_coup or ends.has_rare_ends:  # so they are cheap, or needed
                return with_means(ends, chain)
    return ends


def _is_reliable(nets: Floats, largest: float) -> bool:
    """Their mean is not, if one more trial with the largest gain could move it by its error."""
    return bool(largest <= _mean(nets).standard_error * len(nets))


def least_length(states: States) -> float:
    """Roughly the coups that a trial takes, were it always to make its boldest bet."""
    stops, chances = states.stops, np.array(states.process.chances)
    if stops.coups is not None:
        return stops.coups
    assert stops.bankroll is not None and stops.goal is not None
    boldest = max(states.steps, key=lambda state: states.demands[state].stake)
    size = max(abs(Fraction(gain)) for _, gain in states.steps[boldest])
    if not size or size > stops.bankroll:
        return 0
    gains = np.array([float(gain / size) for _, gain in states.steps[boldest]])
    down, up = float(stops.bankroll / size), float(stops.goal / size)
    mean, square = float(chances @ gains), float(chances @ gains**2)
    by_drift = (down if mean < 0 else up) / abs(mean) if mean else math.inf
    return min(down * up / square, by_drift)


def _mean(values: Floats) -> Estimate:
    return Estimate(float(values.mean()), float(values.std(ddof=1)) / math.sqrt(len(values)))


def _ratio(tops: Floats, bottoms: Floats) -> Estimate | None:
    """Of the totals, with its standard error by the delta method."""
    if not bottoms.any():
        return None
    ratio = float(tops.sum() / bottoms.sum())
    return Estimate(ratio, _mean(tops - ratio * bottoms).standard_error / float(bottoms.mean()))
