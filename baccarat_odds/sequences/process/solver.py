"""The one way to work out a process: in fractions where they are cheap, and else in floats."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from ...support.bounds import Sure, printing
from . import doubling, in_floats, in_fractions
from .chain import chain_of
from .ends import Ends, sure
from .means import flat_means
from .process import Process, States, Stops, TooCostlyError


def solve(states: States, *, exact: bool | None = None) -> Ends:
    """Raises TooCostlyError where only a simulation will do. `exact` overrules the cost."""
    chain = chain_of(states)
    coups = chain.coups
    if coups is None:
        with suppress(TooCostlyError):
            return in_fractions.to_the_end(chain)
        from . import endless

        return endless.to_the_end(chain)
    if exact is not False:
        with suppress(TooCostlyError):
            return in_fractions.coup_by_coup(chain, coups, at_any_cost=bool(exact))
    if not doubling.can_double(chain):
        return in_floats.coup_by_coup(chain, coups)
    ends = doubling.by_doubling(chain, coups)
    return replace(ends, **flat_means(chain, coups)._asdict()) if chain.is_flat else ends


def chances_of_reaching(process: Process, coups: int, level: Callable[[Any], int]) -> list[Sure]:
    """In floats: of ever being in a state of level 1 or more, 2 or more, and so on."""
    states = States(process, Stops(coups))
    return doubling.chances_of_reaching(chain_of(states), coups, list(map(level, states.states)))


class Counted:
    """How often, in so many coups, a process gains 1."""

    def __init__(self, process: Process, coups: int, *, exact: bool | None = None) -> None:
        self._spread = solve(States(process, Stops(coups)), exact=exact).spread
        self._counts = self._spread.nets.tolist()

    def chance(self, least: int, most: int) -> Sure:
        places = slice(bisect_left(self._counts, least), bisect_right(self._counts, most))
        return printing(sure(self._spread.chance(places)))

    def chances(self, most: int) -> list[Sure]:
        """Of each count, from 0."""
        found = {count: self.chance(count, count) for count in self._counts}
        unseen = sure(self._spread.chance(slice(0)))
        return [found.get(count, unseen) for count in range(most + 1)]

    def mean(self, most: int) -> Sure:
        return printing(sure(self._spread.mean(self._spread.nets, most)))
