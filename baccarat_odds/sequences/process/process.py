"""A process over coups: a state, and for each result of a coup a step to the next state.

Each step adds a gain to the process's net: money in a session, or one more of whatever is counted.
With all its states listed, and its amounts in whole units, it is a Markov chain.
"""

import math
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from typing import Any, Generic, Literal, NamedTuple, TypeVar, get_args

import numpy as np

from ...engine.arrays import Array, Ints

MAX_STATES = 10_000  # for all but a simulation, which meets them as it goes
MAX_STEPS_LISTED = 100_000  # states times results

Gain = int | Fraction
Amount = TypeVar("Amount", Fraction, int, float)
StopReason = Literal["goal", "ruin_behind", "ruin_not_behind", "halt"]
STOP_REASONS: tuple[StopReason, ...] = get_args(StopReason)

_FORTUNE = 10**300


class TooCostlyError(Exception):
    """A method gives up. The message finishes "This would take ..."."""


class Demand(NamedTuple):
    """What a state asks of the bettor before the next coup."""

    stake: Gain = 0
    cover: Gain = 0  # what the bankroll must hold: what is put down, or any worse loss
    halts: bool = False  # the process ends here


@dataclass(frozen=True)
class Process:
    """`step(state, result)` gives the next state and the gain. A result is an index into `ways`."""

    ways: Sequence[int]
    start: Hashable
    step: Callable[[Any, int], tuple[Hashable, Gain]]
    demand: Callable[[Any], Demand] = lambda state: Demand()

    @cached_property
    def chances(self) -> list[float]:
        total = sum(self.ways)
        return [ways / total for ways in self.ways]


@dataclass(frozen=True)
class Stops(Generic[Amount]):
    """The stop rule, which every method asks. With `all_in`, a short stake is made all the same."""

    coups: int | None
    bankroll: Amount | None = None
    goal: Amount | None = None
    all_in: bool = False

    def is_ruin(self, left: Any, cover: Any) -> Any:
        """Whether a bettor with this much left cannot play a coup that needs this cover."""
        return left <= 0 if self.all_in else left < cover

    def reasons(self, net: Any, cover: Any, halts: Any) -> dict[StopReason, Any]:
        """Whether each reason holds, for one bettor or for arrays of them. The first one counts.

        `cover` and `halts` are what the next coup demands.
        """
        is_ruined = self.bankroll is not None and self.is_ruin(self.bankroll + net, cover)
        return {
            "goal": self.goal is not None and net >= self.goal,
            "ruin_behind": is_ruined & (net < 0),
            "ruin_not_behind": is_ruined,
            "halt": halts,
        }


class States:
    """A process's states, numbered from 0 as they come up, and the steps from those played.

    `are_all_known` says whether they hold every step that can be taken before the process stops.
    """

    def __init__(self, process: Process, stops: Stops[Fraction]) -> None:
        self.process, self.stops = process, stops
        self.demands: list[Demand] = []
        self.steps: dict[int, list[tuple[int, Gain]]] = {}
        self.states: list[Hashable] = []
        self._numbers: dict[Hashable, int] = {}
        self._number(process.start)
        self.are_all_known = self._explore()

    def steps_from(self, number: int) -> list[tuple[int, Gain]]:
        """For each result, the next state's number and the gain."""
        if number not in self.steps:
            state, results = self.states[number], range(len(self.process.ways))
            steps = (self.process.step(state, result) for result in results)
            self.steps[number] = [(self._number(following), gain) for following, gain in steps]
        return self.steps[number]

    @property
    def can_stall(self) -> bool:
        """Whether some state is known to lead to no gain, loss or stop, ever."""
        stalled = {n for n, steps in self.steps.items() if not any(gain for _, gain in steps)}
        while moving := {n for n in stalled if any(to not in stalled for to, _ in self.steps[n])}:
            stalled -= moving
        return bool(stalled)

    def _number(self, state: Hashable) -> int:
        number = self._numbers.setdefault(state, len(self.states))
        if number == len(self.states):
            self.states.append(state)
            self.demands.append(self.process.demand(state))
        return number

    def _explore(self) -> bool:
        """Follow the most money that each state can be reached with, which rules out the rest."""
        stops = self.stops
        funds = math.inf if stops.bankroll is None else _above(stops.bankroll + (stops.goal or 0))
        richest, fresh = {0: funds}, {0: funds}
        rough: dict[int, dict[int, float]] = {}  # the most that is gained on the way to each state
        for _ in range(stops.coups or MAX_STATES):
            reached, fresh = fresh, {}
            for number, money in reached.items():
                if number not in rough:
                    _, cover, halts = self.demands[number]
                    if halts or stops.is_ruin(money, cover):
                        continue
                    rough[number] = self._best_gains(number)
                    listed = len(self.steps) * len(self.process.ways)
                    if len(self.states) > MAX_STATES or listed > MAX_STEPS_LISTED:
                        return False
                for following, gain in rough[number].items():
                    left = math.nextafter(money + gain, math.inf) if gain else money
                    left = funds if stops.goal and left > 0 else left
                    if left > richest.get(following, -math.inf):
                        richest[following] = fresh[following] = left
            if not fresh or len(self.steps) == len(self.states):
                return True
        return stops.coups is not None

    def _best_gains(self, number: int) -> dict[int, float]:
        """In floats, for speed, and never too low."""
        best: dict[int, Gain] = {}
        for following, gain in self.steps_from(number):
            if self.stops.all_in and gain > -self.demands[number].cover:
                gain = max(gain, 0)  # a part of the stake loses only a part of this
            best[following] = max(gain, best.get(following, gain))
        return {following: _above(gain) for following, gain in best.items()}


def _above(amount: Gain) -> float:
    """A float that is no lower."""
    rough = math.inf if amount > _FORTUNE else float(max(amount, -_FORTUNE))
    return rough if rough >= amount else math.nextafter(rough, math.inf)


class Move(NamedTuple):
    ways: int
    gain: int
    state: int


@dataclass(frozen=True)
class Chain:
    """It starts in state 0 with a net of 0. The lists have an entry for each state."""

    unit: Fraction
    sequences: int  # the sum of each state's ways
    stakes: list[int]
    covers: list[int]
    moves: list[list[Move]]  # none from a state that is never played
    halts: frozenset[int]
    stops: Stops[int]

    @property
    def plays_every_coup(self) -> bool:
        return self.stops.bankroll is None and self.stops.goal is None and not self.halts

    @property
    def is_flat(self) -> bool:
        """Whether every coup is played, and all alike."""
        return self.plays_every_coup and len(self.stakes) == 1

    def stop(self, state: int, net: Gain) -> StopReason | None:
        reasons = self.stops.reasons(net, self.covers[state], state in self.halts)
        return next((reason for reason, holds in reasons.items() if holds), None)

    @cached_property
    def nets_by_stop(self) -> list[dict[StopReason | None, range]]:
        """For each state, the nets within reach that stop for each reason, or that play on."""
        return list(map(self._nets_by_stop, range(len(self.moves))))

    def _nets_by_stop(self, state: int) -> dict[StopReason | None, range]:
        turns = {-self.reach, 0, self.reach + 1}  # at which the rule's answer may change
        if self.stops.goal is not None:
            turns.add(self.stops.goal)
        if self.stops.bankroll is not None:
            turns |= {1 - self.stops.bankroll, self.covers[state] - self.stops.bankroll}
        found: dict[StopReason | None, range] = {None: range(0)}
        for low, high in pairwise(sorted(turns)):
            reason = self.stop(state, low)
            found[reason] = range(found[reason].start if found.get(reason) else low, high)
        return found

    def as_arrays(self) -> tuple[Array, Array, Ints]:
        """The ways, gains and next states, with a column for each state and a row for each move."""
        padded = [
            [*moves, *[Move(0, 0, state)] * (self.most_moves - len(moves))]
            for state, moves in enumerate(self.moves)
        ]
        ways, gains, following = np.array(padded, object).T
        return ways, gains, following.astype(np.intp)

    @cached_property
    def most_moves(self) -> int:
        return max(map(len, self.moves))

    @cached_property
    def longest_move(self) -> int:
        return max((abs(move.gain) for moves in self.moves for move in moves), default=0)

    @cached_property
    def largest_stake(self) -> int:
        return max(stake for stake, moves in zip(self.stakes, self.moves) if moves)

    @property
    def reach(self) -> int:
        """The furthest from 0 that it can end."""
        if self.stops.coups is not None:
            return self.stops.coups * self.longest_move
        return max(self.stops.bankroll or 0, (self.stops.goal or 0) + self.longest_move)


def all_in_pay(gain: Any, cover: Any) -> Any:
    """What each unit left gains, for the methods that need every net to be whole."""
    if np.any(gain % cover):
        raise TooCostlyError("ever finer amounts of money")
    return gain // cover


def chain_of(states: States) -> Chain:
    if not states.are_all_known:
        raise TooCostlyError("too many states")
    stops, demands = states.stops, states.demands
    common = math.gcd(*states.process.ways)
    ways = [count // common for count in states.process.ways]
    amounts = [gain for steps in states.steps.values() for _, gain in steps]
    amounts += [amount for demand in demands for amount in (demand.stake, demand.cover)]
    if stops.all_in and stops.bankroll is not None:  # then a net may fall between two units
        amounts += [stops.bankroll, stops.goal or 0]
    tops, bottoms = zip(*(amount.as_integer_ratio() for amount in amounts))
    unit = Fraction(math.gcd(*tops) or 1, math.lcm(*set(bottoms)))

    def in_units(amount: Gain) -> int:
        return amount.numerator * unit.denominator // (amount.denominator * unit.numerator)

    def moves_from(state: int) -> list[Move]:
        merged: Counter[tuple[int, int]] = Counter()
        for count, (following, gain) in zip(ways, states.steps.get(state, ())):
            merged[in_units(gain), following] += count
        return [Move(count, *step) for step, count in merged.items() if count]

    bankroll = None if stops.bankroll is None else math.floor(stops.bankroll / unit)
    goal = None if stops.goal is None else math.ceil(stops.goal / unit)
    return Chain(
        unit=unit,
        sequences=sum(ways),
        stakes=[in_units(demand.stake) for demand in demands],
        covers=[in_units(demand.cover) for demand in demands],
        moves=list(map(moves_from, range(len(demands)))),
        halts=frozenset(state for state, demand in enumerate(demands) if demand.halts),
        stops=Stops(stops.coups, bankroll, goal, stops.all_in),
    )
