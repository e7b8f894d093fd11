"""Long processes, coup by coup in floats.

Only non-negative numbers are added and multiplied, so each keeps a small relative error. Tails too
thin to matter are cut off, and their weight joins the bound.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...display.progress import tracked
from ...engine.arrays import Floats
from ...engine.cores import one_matrix_thread
from ...support.bounds import from_float
from .ends import BoundedSpread, Ends, within_one
from .process import STOP_REASONS, Chain, StopReason, TooCostlyError, all_in_pay

MAX_NETS = 10_000_000  # held at once

_MOST_STEPS = 2 * 10**10  # a step moves the chance of one net
_OVERHEAD = 6_000  # steps, for handling a state at all
_BLOCK = 1 << 15  # nets that are added up at a time, so that they stay in the cache
_THIN = 1e-32
_SETTLED = 192  # coups, after which the growth so far is a guide to the rest
_SLOWING = 0.85  # of that growth's power, which is counted on

_Arrival = tuple[int, Floats, float]  # the lowest net, the chances from it, and a factor for them


class NetChances(NamedTuple):
    """The chances of consecutive nets, from `low`."""

    low: int
    weights: Floats

    @property
    def high(self) -> int:
        return self.low + len(self.weights)

    def between(self, low: int, high: int) -> "NetChances":
        """From `low` up to, but not including, `high`."""
        start = max(low - self.low, 0)
        return NetChances(self.low + start, self.weights[start : max(high - self.low, 0)])


def thick_part(weights: Floats, thin: float) -> tuple[int, int]:
    """Where the weights start and end, but for tails in which each is under `thin`."""
    kept = (weights >= thin).tobytes()
    return max(0, kept.find(True)), kept.rfind(True) + 1


def coup_by_coup(chain: Chain, coups: int) -> Ends:
    if chain.reach > 10**100:
        raise TooCostlyError("stakes that grow without bound")
    walk = _Walk(chain, coups)
    with one_matrix_thread():
        for coup in tracked("Playing the coups", range(1, coups + 1)):
            walk.play(coup)
            walk.check_cost(coup)
            if not walk.widths:
                break
        return walk.ends()


class _Walk:
    def __init__(self, chain: Chain, coups: int) -> None:
        from scipy.linalg import blas

        self.widths: list[int] = []  # how many nets each state that plays on holds
        self._arriving: defaultdict[int, list[_Arrival]] = defaultdict(list)  # by state
        self._chain, self._coups = chain, coups
        self._total, self._add = blas.dasum, blas.daxpy  # each takes one pass through memory
        self._moves = [
            [(move.state, move.gain, move.ways / chain.sequences) for move in moves]
            for moves in chain.moves
        ]
        self._ended = NetChances(0, np.zeros(1))
        self._stopped = dict.fromkeys(STOP_REASONS, 0.0)
        self._coups_played = self._staked = self._missing = 0.0
        self._steps = self._widest = 0
        self._held = [1]  # the nets, after each coup
        self._bet(0, NetChances(0, np.ones(1)))

    def play(self, coup: int) -> None:
        """Each state's nets are finished with, and its parts freed, while they are in the cache."""
        arrived, self._arriving = self._arriving, defaultdict(list)
        self.widths, room = [], MAX_NETS
        for state in list(arrived):
            nets = self._mixed(arrived.pop(state), room)
            room -= len(nets.weights)
            self._widest = max(self._widest, len(nets.weights))
            nets = self._going_on(state, nets)
            if coup % 8 == 0:
                start, end = thick_part(nets.weights, _THIN)
                self._missing += 1.01 * (nets.weights[:start].sum() + nets.weights[end:].sum())
                nets = nets.between(nets.low + start, nets.low + end)
            if len(nets.weights):
                self.widths.append(len(nets.weights))
                if coup < self._coups:
                    self._bet(state, nets)
                else:
                    self._end(nets)

    def _bet(self, state: int, nets: NetChances) -> None:
        low, weights = self._covered(state, nets) if self._chain.stops.all_in else nets
        if len(weights):
            weight = self._total(weights)
            self._coups_played += weight
            self._staked += weight * self._chain.stakes[state]
            for following, gain, chance in self._moves[state]:
                self._arriving[following].append((low + gain, weights, chance))

    def check_cost(self, coup: int) -> None:
        """The cost is foreseen. Nets spread at least as the root of time.

        While no bankroll or limit holds the stakes back, they spread as fast as they lately have.
        """
        chain, stops, left = self._chain, self._chain.stops, self._coups - coup
        held, longer = sum(self.widths), self._coups / coup
        self._held.append(held)
        power, most = 0.5, math.inf
        if stops.bankroll is not None and stops.goal is not None:
            most = len(self.widths) * (stops.bankroll + stops.goal)
        is_free = stops.bankroll is None and 0 < 2 * len(self.widths) < len(chain.moves)
        if is_free and coup >= _SETTLED and coup % 16 == 0:  # when both counts are freshly trimmed
            power = _SLOWING * math.log2(held / self._held[coup // 2])
            _check_room(held * longer**power, MAX_NETS)
            power = max(power, 0.5)
        later = min(most, held * max(1, longer**power / (1 + power)))
        handling = len(self.widths) * _OVERHEAD
        self._steps += (held + handling) * chain.most_moves
        if self._steps + left * (later + handling) * chain.most_moves > _MOST_STEPS:
            raise TooCostlyError(f"over {_MOST_STEPS:,} steps")

    def ends(self) -> Ends:
        chain, coups = self._chain, self._coups
        # In each coup, a term is multiplied by a rounded chance, added to the others that arrive
        # with it, and may see each state add to a running sum. Going all in doubles the parts.
        arrivals = Counter(move.state for moves in chain.moves for move in moves)
        a_coup = 2 + max(arrivals.values()) + 2 * len(chain.stakes)
        if chain.stops.all_in:
            a_coup *= 2
        roundings, missing = (coups + 1) * a_coup + 2 * self._widest, float(self._missing)
        stopped = {
            reason: within_one(from_float(chance, roundings, missing))
            for reason, chance in self._stopped.items()
        }
        return Ends(
            chain.unit,
            chain.reach,
            BoundedSpread.of(*self._ended, roundings, missing),
            stopped,
            from_float(self._coups_played, roundings, missing * coups),
            from_float(self._staked, roundings, missing * coups * chain.largest_stake),
        )

    def _covered(self, state: int, nets: NetChances) -> NetChances:
        """The nets that cover the stake. The others go all in, and are added to those arriving."""
        chain, bankroll = self._chain, self._chain.stops.bankroll or 0
        enough = chain.covers[state] - bankroll
        short, covered = nets.between(nets.low, enough), nets.between(enough, nets.high)
        if not len(short.weights):
            return covered
        least, places = short.low + bankroll, np.arange(len(short.weights))
        staked = (float(least) + places) * (chain.stakes[state] / chain.covers[state])
        self._coups_played += float(short.weights.sum())
        self._staked += float(short.weights @ staked)
        for move in chain.moves[state]:
            growth = 1 + all_in_pay(move.gain, chain.covers[state])
            _check_room(growth * len(places), MAX_NETS)
            weights = np.bincount(growth * places, short.weights).astype(float, copy=False)
            chance = move.ways / chain.sequences
            self._arriving[move.state].append((growth * least - bankroll, weights, chance))
        return covered

    def _mixed(self, parts: Sequence[_Arrival], room: int) -> NetChances:
        low = min([start for start, _, _ in parts])
        high = max([start + len(weights) for start, weights, _ in parts])
        _check_room(high - low, room)
        sums = np.empty(high - low)
        for first in range(low, high, _BLOCK):
            sums[first - low :][:_BLOCK] = 0
            for start, weights, chance in parts:
                begin, end = max(first, start), min(first + _BLOCK, start + len(weights))
                if begin < end:
                    self._add(weights, sums, end - begin, chance, begin - start, 1, begin - low)
        return NetChances(low, sums)

    def _going_on(self, state: int, nets: NetChances) -> NetChances:
        """End the nets that stop in this state, and give the rest."""
        by_stop, lowest, beyond = self._chain.nets_by_stop[state], nets.low, nets.high
        for reason, stopping in by_stop.items():
            if reason and stopping.start < beyond and lowest < stopping.stop:
                self._end(nets.between(stopping.start, stopping.stop), reason)
        return nets.between(by_stop[None].start, by_stop[None].stop)

    def _end(self, nets: NetChances, reason: StopReason | None = None) -> None:
        (low, weights), ended = nets, self._ended
        if reason:
            self._stopped[reason] += self._total(weights)
        if 0 <= low - ended.low <= len(ended.weights) - len(weights):
            self._add(weights, ended.weights, len(weights), 1, 0, 1, low - ended.low)
        else:
            self._ended = self._mixed([(*ended, 1), (*nets, 1)], MAX_NETS)


def _check_room(nets: float, room: int) -> None:
    if nets > room:
        raise TooCostlyError(f"over {MAX_NETS:,} results at once")
