"""`odds`: several bets on one shoe, in all and by what is known of the coup."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from operator import itemgetter
from typing import Any, NamedTuple, Unpack

from ...display import charts
from ...display.progress import tracked
from ...display.result import Audience
from ...display.table import Cell, Table, percent, probability
from ...engine.exact.tally import UnknownCardsError
from ...model.bets.bet import Bet, is_assumed
from ...model.bets.catalogue import MAIN_BETS, Bets, find_bets, listed_bets
from ...model.bets.language import expression
from ...model.bets.words import expression_in_words
from ...model.cards import Cards
from ...model.keywords import Keywords, takes_keywords
from ...model.rules import RulesLike
from ...model.shoe import Shoe
from ...support.errors import InputError, argument, listed
from ...support.numbers import Number, rate
from ...support.titles import Titled, title_of, titled
from ..assumptions import Assumptions, bets_may_lead
from ..by_name import ByName
from ..chances.breakdown import Breakdown
from ..settling.groups import By, Labels, Seen, knowing, labelled, read_by, read_winners
from ..settling.payoffs import Paid, settle
from .figures import Chips, Extras
from .return_tables import (
    assumptions,
    chip_tables,
    edge_cell,
    flat_table,
    odds_data,
    return_table,
    summary_table,
)
from .returns import BetOdds, price_bet

# Each group's ways, one bet's house edge in it, and whether that rests on an assumption.
Results = dict[Labels, tuple[int, Fraction, bool]]


_MOST_GRIDS = 12

EDGE_COLUMNS = {f"{name}_edge": f"{name.title()} edge" for name in MAIN_BETS}
CHANCE_COLUMNS = {f"{name}_chance": f"{name.title()} chance" for name in MAIN_BETS}


class OddsRow(NamedTuple):
    """The edges in one group of coups.

    - `by`: the value of each expression in this group, as text.
    - `share`: the chance that a coup falls in the group.
    - `house_edges`: each bet's edge there, by name.
    - `best_bet`: the bet that favours the bettor most, or None if none does.
    """

    by: Labels
    share: Fraction
    house_edges: dict[str, Fraction]

    @property
    def best_bet(self) -> str | None:
        """The bet that favours the bettor most, if any does."""
        name = min(self.house_edges, key=self.house_edges.__getitem__)
        return name if self.house_edges[name] < 0 else None

    @property
    def best_play(self) -> Fraction:
        return max(Fraction(0), -min(self.house_edges.values()))


def results_by(bet: Bet, assumed: Assumptions, by: Labels, extras: Extras) -> Results:
    values = list(map(expression, by))
    settled = settle([bet], assumed, *(value.or_missing() for value in values))

    def edge(weights: Counter[Paid]) -> Fraction:
        paid = sum(extras.paid(each.pays[0]) * weight for each, weight in weights.items())
        return (bet.fee - Fraction(paid, weights.total())) / (1 + bet.fee)

    edges = {situation: edge(weights) for situation, weights in settled.weights.items()}
    scale = math.lcm(*(each.denominator for each in edges.values()))
    losses = {situation: int(each * scale) for situation, each in edges.items()}  # far quicker
    sizes: dict[Seen, int] = defaultdict(int)
    lost: dict[Seen, int] = defaultdict(int)
    for (situation, seen), ways in settled.ways.items():
        sizes[seen] += ways
        lost[seen] += ways * losses[situation]
    lines = {number for number, line in enumerate(bet.lines) if is_assumed([line])}
    guessed = {seen for situation, seen in settled.ways if situation.lines[0] in lines}
    results = {
        seen: (ways, Fraction(lost[seen], scale * ways), seen in guessed)
        for seen, ways in sorted(sizes.items())
    }
    return labelled(values, results)


@dataclass(frozen=True)
class Knowledge:
    by: Labels
    results: Mapping[str, Results]  # by the bets' names

    @cached_property
    def rows(self) -> tuple[OddsRow, ...]:
        sizes = {labels: size for labels, (size, _, _) in next(iter(self.results.values())).items()}
        sequences, rows = sum(sizes.values()), []
        for labels, size in sizes.items():
            edges = {name: own[labels][1] for name, own in self.results.items()}
            rows.append(OddsRow(labels, Fraction(size, sequences), edges))
        return tuple(rows)

    @cached_property
    def best_play(self) -> Fraction:
        groups = zip(*(own.values() for own in self.results.values()))
        best = [min(bets, key=itemgetter(1)) for bets in groups]
        won = -sum(ways * edge for ways, edge, _ in best if edge < 0)  # quicker than by shares
        return Fraction(won, sum(ways for ways, _, _ in best))

    @cached_property
    def bet_frequency(self) -> Fraction:
        return sum((row.share for row in self.rows if row.best_bet), Fraction(0))

    def _breakdown(self, assumptions: str) -> Breakdown:
        return Breakdown(self.by, [row.by for row in self.rows], assumptions)

    def chart(self, assumptions: str, is_guessed: bool) -> "charts.Plot":
        returns = [percent(row.best_play).marked(is_guessed) for row in self.rows]
        return self._breakdown(assumptions).chart("The best bet's expected return", returns)

    def tables(self, assumptions: str, audience: Audience) -> list[Table]:
        """The edges by group, and then what knowing the group is worth."""
        breakdown = self._breakdown(assumptions)
        edges = {
            name: [percent(edge).marked(is_guessed) for _, edge, is_guessed in own.values()]
            for name, own in self.results.items()
        }
        known = listed(map(expression_in_words, self.by))
        if breakdown.as_grid(audience) and len(edges) <= _MOST_GRIDS:
            tables = [breakdown.grid(titled("House edge of {}", bet), edges[bet]) for bet in edges]
        else:
            columns = {f"{name}_edge": titled("{} edge", name) for name in edges}
            columns = {"share": "Share"} | columns | {"best_bet": "Best bet"}
            cells: list[list[Cell]] = [
                [probability(row.share), *own, row.best_bet]
                for row, *own in zip(self.rows, *edges.values())
            ]
            title = Titled(f"House edge by {', '.join(self.by)}", f"House edge by {known}")
            tables = [breakdown.listing(title, columns, cells)]
        note = (
            f"For a bettor who knows {known}, and puts down 1 on the best of these bets "
            "whenever its house edge is below zero."
        )
        columns = {"best_play": "Expected return per coup", "bet_frequency": "Coups bet on"}
        figures = [percent(self.best_play), percent(self.bet_frequency)]
        is_guessed = any(edge.assumed for own in edges.values() for edge in own)
        best_play = Table("Best play", columns, [figures], assumptions, [note])
        return [*tables, best_play.marked(is_guessed)]

    def data(self) -> dict[str, Any]:
        return {
            "by": self.by,
            "rows": [row._asdict() | {"best_bet": row.best_bet} for row in self.rows],
            "best_play": self.best_play,
            "bet_frequency": self.bet_frequency,
        }


class Odds(ByName[BetOdds]):
    """The odds of some bets. Like a dict, it gives each bet's `BetOdds` by name.

    - `sequences`: the number of six-card sequences that the shoe can deal.
    - `left_out`: the names of the bets that this shoe cannot price.
    - `rows`: with `by`, an `OddsRow` for each group of coups.
    - `best_play`: the expected gain a coup of a bettor who knows the group, and takes the best bet
      or none.
    - `plot()`: a chart of the house edges.
    """

    def __init__(
        self, bets: Iterable[BetOdds], left_out: Sequence[str], knowledge: Knowledge | None
    ) -> None:
        self._entries = {odds.name: odds for odds in bets}
        self.left_out = tuple(left_out)
        self._knowledge = knowledge

    @property
    def sequences(self) -> int:
        """The ordered ways to fill the coup's empty places, of six, that meet what is given."""
        return next(iter(self.values())).sequences

    @property
    def rows(self) -> tuple[OddsRow, ...]:
        """The house edges in each group of `by`."""
        return self._knowledge.rows if self._knowledge else ()

    @property
    def best_play(self) -> Fraction:
        """The expected return of a bettor who knows `by`, and takes the best bet or none."""
        if self._knowledge:
            return self._knowledge.best_play
        return max(Fraction(0), *(-bet.house_edge for bet in self.values()))

    def __eq__(self, other: object) -> bool:
        is_by_same = not isinstance(other, Odds) or self._knowledge == other._knowledge
        return is_by_same and super().__eq__(other)

    @cached_property
    def _assumptions(self) -> str:
        return assumptions(list(self.values()))

    def plot(self) -> "charts.Plot":
        """The house edges as bars. With `by`, what the best bet returns in each group."""
        if self._knowledge:
            is_guessed = any(odds.is_assumed for odds in self.values())
            return self._knowledge.chart(self._assumptions, is_guessed)
        edges: list[list[Cell]] = [[odds.name, edge_cell(odds)] for odds in self.values()]
        table = Table("House edge by bet", {"bet": "", "edge": ""}, edges, self._assumptions)
        return charts.bars(table, "House edge, %", sideways=True)

    def _summary(self) -> Table:
        return summary_table(list(self.values()), left_out_notes(self.left_out))

    def _tables(self, audience: Audience) -> Sequence[Table]:
        bets = list(self.values())
        by_group = self._knowledge.tables(self._assumptions, audience) if self._knowledge else []
        if audience == Audience.CSV:
            return by_group[:1] or [flat_table(bets)]
        summary = self._summary()
        if by_group:
            return [*by_group, replace(summary, title="House edge, in all"), *chip_tables(bets)]
        returns = [replace(return_table(bet), is_detail=len(bets) > 1) for bet in bets]
        if audience.is_people:  # so that they are stated once
            returns = [replace(table, assumptions=self._assumptions) for table in returns]
        return [summary, *chip_tables(bets), *returns]

    def _data(self) -> dict[str, Any]:
        data = odds_data(list(self.values())) | {"left_out": self.left_out}
        return data | (self._knowledge.data() if self._knowledge else {})


@bets_may_lead
@takes_keywords
def odds(
    shoe: Shoe | None = None,
    bets: Bets | None = None,
    rules: RulesLike = None,
    *,
    pays: Number | None = None,
    player: Cards = (),
    banker: Cards = (),
    stake: Number | None = None,
    chip: Number | None = None,
    skip_unknown: bool = False,
    after: str | Iterable[str] | None = None,
    rolling: Number | None = None,
    given: str | None = None,
    by: By = (),
    promo: bool = False,
    every_pay: bool = False,
    **keywords: Unpack[Keywords],
) -> Odds:
    """The exact return table and house edge of each bet.

    - `bets`: the bets to price, by default the game's own. They may come first, as in
      `odds("tie")`. Several pay tables of one bet are named by their pays.
    - `pays`: another pay for one bet with one winning line. That bet may then be a condition.
    - `player`, `banker`: cards that the hands already hold in this coup, as in "2 3".
    - `given`: a condition that the coup is known to meet.
    - `by`: one expression or several, such as "player.start". The result then has the edges for
      each of their values.
    - `after`: the winners of the shoe's first one or two coups, as in "B T".
    - `stake`, `chip`: with both, a win on that stake is rounded down to whole chips.
    - `rolling`: the rate that is paid back on each rolling chip.
    - `promo`: whether the tables show what promotional chips are worth.
    - `every_pay`: whether the tables list all the pays of a line that has many.
    - `skip_unknown`: whether to leave out, and not refuse, a bet that reads ranks or suits which
      the shoe does not know.

    >>> odds("player.natural", pays=4, decks="inf")["player.natural"].house_edge
    Fraction(9, 169)
    """
    assumed, chips = Assumptions.of(shoe, rules, player, banker), Chips.read(stake, chip)
    assumed = knowing(assumed, given)
    expressions = read_by(by, assumed)
    if after is not None:
        if assumed.held.cards or assumed.given or expressions:
            raise InputError(
                f"{argument('after')} is for a coup of which nothing is known yet. Use it alone."
            )
        assumed = replace(assumed, after=read_winners(after))
    paid_back = None if rolling is None else rate(rolling, "rolling rate")
    extras = Extras(chips, paid_back, promo, every_pay)
    if pays is not None:
        bets = listed_bets(bets or (), assumed.rules, any_pay=True)
        if len(bets) != 1:
            raise InputError(f"{argument('pays')} is for one bet. Name one, or use with_pay().")
        bets = bets[0].with_pay(pays)
    chosen = find_bets(bets, assumed.rules)
    priced, refusals, results = [], {}, {}
    for bet in tracked("Pricing bets", chosen):
        try:
            priced.append(price_bet(bet, assumed, extras))
            if expressions:
                results[bet.name] = results_by(bet, assumed, expressions, extras)
        except UnknownCardsError as error:
            if not skip_unknown:
                raise
            refusals[bet.name] = error
    if not priced:
        raise next(iter(refusals.values()))
    return Odds(priced, list(refusals), Knowledge(expressions, results) if results else None)


def main_cells(bets: Odds) -> list[Cell]:
    """A row under EDGE_COLUMNS and CHANCE_COLUMNS."""
    edges = map(edge_cell, bets.values())
    return [*edges, *(probability(bet.win_probability) for bet in bets.values())]


def left_out_notes(names: Sequence[str]) -> list[str]:
    titles = ", ".join(map(title_of, names))
    note = f"Left out, as the ranks or suits that they read are not known: {titles}."
    return [note] if names else []
