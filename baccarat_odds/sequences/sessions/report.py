"""A session's plan in words, and its figures and tables."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import count, pairwise
from typing import Any, NamedTuple

import numpy as np

from ...coup.assumptions import Assumptions
from ...display import charts
from ...display.result import Audience, Result
from ...display.table import Cell, Estimate, Hint, Label, Table, mean_money, money, percent, records
from ...support import bounds
from ...support.bounds import Sure, printing
from ...support.errors import argument, listed, plural
from ...support.numbers import plain, with_separators
from ...support.titles import title_of
from ..dealing import FIGURES, Dealing, figure_cell
from ..process.ends import Amounts, Ends, Reckoned, square_root, sure, times
from ..process.process import Stops
from .bettors import HouseTerms
from .systems import SELECTIONS

_AT_LIMIT = {"restart": "starts again", "stay": "stays", "stop": "stops"}

_PERCENTILES = (1, 5, 10, 25, 50, 75, 90, 95, 99)
_TAIL = Fraction(1, 10_000)  # of the sessions, in each open-ended band
_SUMS = {
    "mean": "mean",
    "standard_deviation": "standard deviation",
    "staked": "total staked",
    "expected_loss": "expected loss",
}
_RUIN = (
    "Ruin is any stop for want of the next stake. A system can call for more than is left even "
    "when the session is ahead."
)


def _sum(money: Fraction) -> str:
    return with_separators(plain(money))


@dataclass(frozen=True)
class SessionPlan:
    """It holds none of the user's functions, so that a result can be pickled."""

    stakes: Mapping[str, Fraction]  # none for a strategy
    system: str  # or the strategy, in words
    has_flat_stakes: bool
    select: str | None
    stops: Stops[Fraction]
    terms: HouseTerms
    result: Fraction | None  # whose chance is asked for
    rebate: Fraction | None
    quit_points: Mapping[str, Fraction]  # if any: the stops then stand for them

    def __str__(self) -> str:
        return f"Bets {'; '.join(self._clauses())}."

    def _clauses(self) -> Iterator[str]:
        if self.stakes:
            yield listed(f"{_sum(n)} on {title_of(bet)}" for bet, n in self.stakes.items())
        if self.select:
            side = SELECTIONS[self.select].description
            yield f"the main bet goes on {side}, and sits out until there is one"
        yield self.system
        if self.quit_points:
            yield "the best quit points"
        else:
            yield from self._stop_clauses()
        if self.terms.rolling is not None:
            yield f"{plain(self.terms.rolling * 100)}% of each chip lost paid back at once"
        if self.rebate is not None:
            yield f"{plain(self.rebate * 100)}% of a session's loss paid back"

    def _stop_clauses(self) -> Iterator[str]:
        stops, terms = self.stops, self.terms
        yield plural(stops.coups, "coup") if stops.coups else "no limit on coups"
        if terms.limit is not None:
            yield f"a table limit of {_sum(terms.limit)}, at which it {_AT_LIMIT[terms.at_limit]}"
        if stops.bankroll is not None:
            short = "going all in" if stops.all_in else "stopping"
            yield f"a bankroll of {_sum(stops.bankroll)}, {short} when it cannot cover a stake"
        if stops.goal is not None:
            yield f"a goal of {_sum(stops.goal)} ahead"

    def data(self) -> dict[str, Any]:
        asked = {key: getattr(self, key) for key in ("system", "select", "result", "rebate")}
        plan = vars(self.stops) | vars(self.terms) | asked
        return {"stakes": dict(self.stakes), "plan": plan, **self.quit_points}


class Edges(NamedTuple):
    """Expected losses."""

    of_each_bet: Mapping[str, Fraction]  # its house edge, if the bettor chooses among them
    of_all: Fraction | None  # per unit staked, if the bets always stand in the same proportions


class Session(Result):
    """How a session may end. What was not asked for is None.

    Results include any rebate, but the expected loss does not. Both include what a rolling
    programme pays back. A mean is None too if it cannot be worked out, and rests on results too
    rare to simulate.

    - `method`: "exact", "bounded" or "simulated". Each figure is then a Fraction, `Bounded` or an
      `Estimate`.
    - `mean`, `variance`, `standard_deviation`: the net result.
    - `ahead`, `level`, `behind`: the chances of ending so.
    - `at_least`: the chance of ending at or above the result that was asked for.
    - `goal`, `ruin`, `stopped_at_limit`: the chances of stopping for each reason.
    - `quit_loss`, `quit_win`: the best quit points, as amounts behind and ahead. Both are 0 where
      it is best not to start. `ruin` and `goal` are then the chances of reaching each.
    - `ruin_behind`, `ruin_not_behind`: ruin, parted by whether the session ends behind.
    - `coups_played`, `staked`, `expected_loss`, `rebate`: the mean of each.
    - `loss_per_unit_staked`: the expected loss over the mean total staked.
    - `percentiles`: for each percentage, the least result at or below which so many sessions end.
    - `distribution`: the chance of each result. In floats, the thinnest tails are left out.
    - `plot()`: a chart of the distribution.
    """

    _in_brief = ("method", "mean", "ahead")

    def __init__(
        self, assumed: Assumptions, plan: SessionPlan, edges: Edges, ends: Ends, dealing: Dealing
    ) -> None:
        self._assumed, self._plan, self._edges = assumed, plan, edges
        self._dealing = dealing
        self.quit_loss = plan.quit_points.get("quit_loss")
        self.quit_win = plan.quit_points.get("quit_win")
        self._spread, self.method = ends.spread, ends.spread.method
        # The results after the rebate, in a unit that keeps them whole.
        kept = 1 - (plan.rebate or Fraction(0))
        self._unit, self._reach = ends.unit / kept.denominator, ends.reach * kept.denominator
        nets = ends.spread.nets * kept.denominator
        self._results = np.where(nets < 0, ends.spread.nets * kept.numerator, nets)

        net = self._mean_of(nets, ends) if ends.mean is None else _scaled(ends.mean, ends.unit)
        self.expected_loss = _scaled(net, Fraction(-1))
        self.mean = self._mean_of(self._results, ends) if plan.rebate else net
        self.rebate = None if plan.rebate is None else self._mean_of(self._results - nets, ends)
        self.variance = self._variance(ends)
        self.standard_deviation = None if self.variance is None else square_root(self.variance)
        self.coups_played = printing(ends.coups)
        self.staked = _scaled(ends.staked, ends.unit)
        self.loss_per_unit_staked = printing(self._loss_per_unit_staked(ends))

        level = slice(bisect_left(self._results, 0), bisect_right(self._results, 0))
        self.behind, self.level = self._chance_of(slice(level.start)), self._chance_of(level)
        self.ahead = self._chance_of(slice(level.stop, None))
        asked = None if plan.result is None else self._places(plan.result / self._unit)
        self.at_least = None if asked is None else self._chance_of(asked)

        stopped = {reason: printing(chance) for reason, chance in ends.stopped.items()}
        ruins = stopped["ruin_behind"], stopped["ruin_not_behind"]
        can_be_ruined, can_halt = plan.stops.bankroll is not None, plan.terms.at_limit == "stop"
        self.ruin = printing(ends.spread.any_of(ruins)) if can_be_ruined else None
        self.ruin_behind = stopped["ruin_behind"] if can_be_ruined else None
        self.ruin_not_behind = stopped["ruin_not_behind"] if can_be_ruined else None
        self.goal = None if plan.stops.goal is None else stopped["goal"]
        self.stopped_at_limit = stopped["halt"] if can_halt else None

    @cached_property
    def percentiles(self) -> dict[int, Reckoned]:
        """For each percentage, the least result at or below which so many sessions end."""
        found = (self._spread.percentile(Fraction(n, 100), self._results) for n in _PERCENTILES)
        return {n: times(units, self._unit) for n, units in zip(_PERCENTILES, found)}

    @cached_property
    def distribution(self) -> dict[Fraction, Reckoned]:
        """The chance of each result. In floats, the thinnest tails are left out."""
        results, starts = np.unique(self._results, return_index=True)
        ranges = (slice(*ends) for ends in pairwise([*starts, len(self._results)]))
        return {Fraction(n) * self._unit: self._chance_of(some) for n, some in zip(results, ranges)}

    def plot(self) -> "charts.Plot":
        """The chances of the results, in bands."""
        edges, marks = self._band_edges(60), {"Median": float(self.percentiles[50])}
        if self.mean is not None:
            marks = {"Mean": float(self.mean)}
        return charts.histogram(
            f"Net result: ahead in {float(self.ahead):.1%} of sessions",
            self._assumptions,
            x="Net result",
            y="Sessions, %",
            edges=[float(edge * self._unit) for edge in edges],
            heights=[100 * float(self._chance_of(self._places(*ends))) for ends in pairwise(edges)],
            marks=marks,
        )

    def _mean_of(self, values: Amounts, ends: Ends) -> Reckoned | None:
        if ends.has_rare_ends:
            return None
        return _scaled(self._spread.mean(values, self._reach), self._unit)

    def _variance(self, ends: Ends) -> Reckoned | None:
        if ends.variance is not None and not self._plan.rebate:
            return _scaled(ends.variance, ends.unit**2)
        if ends.has_rare_ends:
            return None
        return _scaled(self._spread.variance(self._results, self._reach), self._unit**2)

    def _loss_per_unit_staked(self, ends: Ends) -> Reckoned | None:
        if self._edges.of_all is not None and self._dealing.procedure is None:
            return self._edges.of_all
        if self.expected_loss is None or self.staked is None or isinstance(self.staked, Estimate):
            return ends.loss_per_unit_staked
        return bounds.quotient(sure(self.expected_loss), self.staked)

    def _places(self, low: Fraction | float, high: float = math.inf) -> slice:
        """Of the results from `low` up to, but not including, `high`."""
        return slice(bisect_left(self._results, low), bisect_left(self._results, high))

    def _chance_of(self, places: slice) -> Reckoned:
        return printing(self._spread.chance(places))

    def _band_edges(self, most: int) -> range:
        """Of bands of a round width, which hold all but the tails."""
        tails = (self._spread.percentile(share, self._results) for share in (_TAIL, 1 - _TAIL))
        low, high = (math.floor(_lowest(tail)) for tail in tails)
        start = math.floor(math.log10(self._unit))
        rounds = (n * Fraction(10) ** power for power in count(start) for n in (1, 2, 5))
        widths = (math.ceil(width / self._unit) for width in rounds)
        width = next(width for width in widths if (high - low) // width < most)
        return range(low // width * width, high + width + 1, width)

    @property
    def _assumptions(self) -> str:
        return f"{self._assumed} {self._plan} {self._dealing}"

    def _chances(self) -> dict[str, str]:
        """The name of each chance, by its key."""
        asked = "" if self._plan.result is None else money(self._plan.result).shown()
        return {
            "ahead": "Chance of ending ahead",
            "level": "Chance of ending level",
            "behind": "Chance of ending behind",
            "ruin": "Chance of ruin",
            "ruin_behind": "Ruin, and ending behind",
            "ruin_not_behind": "Ruin, but ending level or ahead",
            "goal": "Chance of reaching the goal",
            "stopped_at_limit": "Chance of stopping at the limit",
            "at_least": f"Chance of {asked} or better",
        }

    def _amounts(self) -> dict[str, str]:
        with_it = "" if self._plan.rebate is None else ", with the rebate"
        before = with_it and ", before the rebate"
        return {
            "mean": f"Mean result{with_it}",
            "standard_deviation": "Standard deviation",
            "coups_played": "Coups played, on average",
            "staked": "Total staked, on average",
            "expected_loss": f"Expected loss{before}",
            "rebate": "Expected rebate",
        }

    @property
    def _ruin_is_of_two_kinds(self) -> bool:
        return self.ruin_not_behind is not None and _lowest(self.ruin_not_behind) > 0

    def _summary(self, audience: Audience) -> Iterator[list[Cell]]:
        is_in_full = self._ruin_is_of_two_kinds or audience == Audience.WORKBOOK
        is_guessed = self._assumed.is_guessed
        hidden = [] if is_in_full else ["ruin_behind", "ruin_not_behind"]
        if points := self._plan.quit_points:
            hidden += ["ruin", "goal"]  # they are the chances of ending behind and ahead
            for key, side in (("quit_loss", "behind"), ("quit_win", "ahead")):
                yield [Label(f"Quit when {side} by", key), money(points[key]).marked(is_guessed)]
        for key, name in self._chances().items():
            if getattr(self, key) is not None and key not in hidden:
                yield [Label(name, key), figure_cell(getattr(self, key)).marked(is_guessed)]
        certain = []
        if self.coups_played == self._plan.stops.coups:
            certain = ["coups_played", "staked"] if self._plan.has_flat_stakes else ["coups_played"]
        for key, name in self._amounts().items():
            if key != "rebate" or self._plan.rebate is not None:
                amount = getattr(self, key)
                why = " ".join(_why_not_given(name.lower())) if amount is None else ""
                figure = mean_money(amount).marked(is_guessed and key not in certain)
                yield [Label(name, key), replace(figure, withheld=why)]
        per_unit = Label("Expected loss per unit staked", "loss_per_unit_staked")
        yield [per_unit, percent(self.loss_per_unit_staked).marked(is_guessed)]

    def _notes(self) -> Iterator[str]:
        if self.quit_win == 0:
            yield "The bettor should never start: the rebate does not make up for the edge."
        elif self.quit_win and self._dealing.procedure:
            yield "The quit points are the best for independent coups, played here on real shoes."
        if self._ruin_is_of_two_kinds:
            yield _RUIN
        if self._edges.of_each_bet:
            each = self._edges.of_each_bet.items()
            edges = listed(f"{percent(edge).shown()} on {title_of(name)}" for name, edge in each)
            yield f"No way of choosing changes the edge of a bet: {edges}."
            yield from self._assumed.fee_notes
        elif not self._plan.has_flat_stakes:
            yield "A system changes the shape of the results, never the edge."
        if self._assumed.fee:
            yield "Every result is net of the fee, which the total staked leaves out."
        yield from self._dealing.notes(self.method)
        if self.method == "simulated":
            yield from self._notes_on_means()

    def _notes_on_means(self) -> Iterator[str]:
        means = {name: getattr(self, key) for key, name in _SUMS.items()}
        if known := [name for name, mean in means.items() if isinstance(mean, Sure)]:
            yield f"Worked out, and not simulated: the {listed(known)}."
        if unknown := [name for name, mean in means.items() if mean is None]:
            yield from _why_not_given(listed(unknown, "or"))

    def _bands_table(self) -> Table:
        edges: list[float] = [-math.inf, *self._band_edges(20)[1:-1], math.inf]
        rows: list[list[Cell]] = []
        for low, high in pairwise(edges):
            places = self._places(low, high)
            if math.inf in (-low, high) or places.start < places.stop:
                ends = (money(n * self._unit) if isinstance(n, int) else None for n in (low, high))
                chances = self._chance_of(places), self._chance_of(self._places(low))
                rows.append([*ends, *map(figure_cell, chances)])
        columns = {"from": "From", "below": "Below", "chance": "Chance", "or_more": "That or more"}
        return Table("Results", columns, rows, self._assumptions, is_detail=True)

    def _tables(self, audience: Audience) -> list[Table]:
        percentiles: list[list[Cell]] = [
            [f"{n}%", money(value) if isinstance(value, Fraction) else mean_money(value, 2)]
            for n, value in self.percentiles.items()
        ]
        columns = {"percentile": "Sessions", "result": "End at or below"}
        summary, notes = list(self._summary(audience)), list(self._notes())
        by_share = Table("Percentiles", columns, percentiles, self._assumptions, is_detail=True)
        return [
            Table("Session", FIGURES, summary, self._assumptions, notes),
            by_share.marked(self._assumed.is_guessed),
            self._bands_table().marked(self._assumed.is_guessed, but=["from", "below"]),
        ]

    def _data(self) -> dict[str, Any]:
        figures = {key: getattr(self, key) for key in self._chances() | self._amounts()}
        return {
            **self._assumed.data(),
            **self._dealing.data(),
            "method": self.method,
            **self._plan.data(),
            **{key: each for key, each in figures.items() if each is not None or key in _SUMS},
            "loss_per_unit_staked": self.loss_per_unit_staked,
            "variance": self.variance,
            "percentiles": self.percentiles,
            "bands": records(self._bands_table()),
        }


def _why_not_given(figures: str) -> tuple[str, Hint]:
    why = f"No {figures} is given: huge results that are too rare to simulate would decide it."
    return why, Hint(
        f"A lower {argument('limit')} or {argument('coups')}, or more sessions with "
        f"{argument('simulate')}, may bring it within reach."
    )


def _scaled(figure: Reckoned | None, factor: Fraction) -> Reckoned | None:
    return None if figure is None else printing(times(figure, factor))


def _lowest(figure: Reckoned) -> Fraction | float:
    return figure.mean if isinstance(figure, Estimate) else bounds.span(figure)[0]
