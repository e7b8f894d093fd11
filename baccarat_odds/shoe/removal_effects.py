"""`removal`: what taking one card out of the shoe does to a bet."""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from operator import mul
from typing import Any, Unpack

from ..coup.assumptions import Assumptions, ratio
from ..coup.settling.payoffs import line_ways_each, with_fixed_pays
from ..display import charts
from ..display.result import Audience, Result
from ..display.table import Cell, Table, label, percent
from ..engine.batch.expansion import can_expand, detail_read
from ..model.bets.bet import Bet, line_pays, pays_in_words
from ..model.bets.catalogue import BetLike, find_bet
from ..model.cards import MOST_CARDS, Card
from ..model.keywords import Keywords, takes_keywords
from ..model.rules import RulesLike
from ..model.shoe import Detail, Shoe, counts_by, kind_index, kinds
from ..support.errors import InputError
from ..support.titles import titled
from .expectation import Expectation

_ZEROS = {
    True: "These zeros do not make the bet safe. One card changes nothing, but several do, and the "
    "last cards of a shoe can favour the bettor. `count` says by how much.",
    False: "No cards that this shoe could have left favour the bettor, so no count beats it.",
    None: "These zeros do not prove the bet safe: one card changes nothing, but several may.",
}


@dataclass(frozen=True, repr=False)
class Removal(Result):
    """A bet's effects of removal.

    - `name`, `house_edge`: the bet, and its edge before any card is removed.
    - `effects`: for each kind of card, the change in the bettor's expected return. The kinds are
      points ("0" to "9"), or ranks for a bet that reads them. A kind that the shoe lacks has None.
    - `by_card`: for a bet that reads suits, each card's own effect. `effects` then has their means.
    - `beatable_despite_zeros`: where every effect is zero, whether the bet can yet favour the
      bettor late in the shoe.
    - `plot()`: a chart of the effects.
    """

    name: str
    house_edge: Fraction
    effects: dict[str, Fraction | None]
    by_card: dict[str, Fraction | None]
    _bet: Bet
    _assumed: Assumptions

    _in_brief = ("name", "house_edge")

    @cached_property
    def beatable_despite_zeros(self) -> bool | None:
        """Where every effect is zero: whether the bet can yet favour the bettor late in the shoe.

        None where the effects are not all zero, or where it is too costly to tell.
        """
        if not self._all_zero or not can_expand(self._bet.reading):
            return None
        expected = Expectation(self._bet, self._assumed.rules.drawing)
        return expected.can_be_positive(self._assumed.shoe)

    @property
    def _all_zero(self) -> bool:
        return not any([*self.effects.values(), *self.by_card.values()])

    @property
    def _warnings(self) -> list[str]:
        return [_ZEROS[self.beatable_despite_zeros]] if self._all_zero else []

    def plot(self) -> "charts.Plot":
        """The effects as bars."""
        meaning = "Above zero, taking the card out helps the bettor."
        meaning = meaning if any(self.effects.values()) else "Over all suits, the effects cancel."
        meaning = " ".join(self._warnings) or meaning
        table = self._tables(Audience.PAGE)[0]
        columns = {"card": f"Card removed, by {self._kind}", "effect": ""}
        table = replace(
            table, columns=columns, rows=[row[:2] for row in table.rows], notes=[meaning]
        )
        return charts.bars(table, "Change in return, %")

    @property
    def _kind(self) -> str:
        return "points" if len(self.effects) == Detail.POINTS else "rank"

    def _tables(self, audience: Audience) -> list[Table]:
        is_guessed = self._assumed.is_guessed

        def table(kind: str, effects: dict[str, Fraction | None], note: str) -> Table:
            rows: list[list[Cell]] = [
                [label(card), percent(e, 5), percent(None if e is None else self.house_edge - e)]
                for card, e in effects.items()
            ]
            columns = {kind: kind.title(), "effect": "Effect"}
            columns["house_edge_after"] = "House edge after"
            title = titled("Effects of removal: {}", self.name)
            notes = [note, *self._assumed.fee_notes, *self._warnings]
            return Table(title, columns, rows, str(self._assumed), notes).marked(is_guessed)

        note = (
            "Effect: the change in the bettor's expected return when one such card is out, "
            f"where {pays_in_words(self._assumed.bets[0])}."
        )
        mean = " It is the mean over the suits in the shoe." if self.by_card else ""
        by_card = [table("card", self.by_card, note)] if self.by_card else []
        return [table(self._kind, self.effects, note + mean), *by_card]

    def _data(self) -> dict[str, Any]:
        return self._assumed.data() | {
            "bet": self.name,
            "house_edge": self.house_edge,
            "effects": self.effects,
            "by_card": self.by_card,
            "beatable_despite_zeros": self.beatable_despite_zeros,
        }


def can_lose_a_card(shoe: Shoe) -> bool:
    return not shoe.replacement and shoe.size > MOST_CARDS


@takes_keywords
def removal(
    bet: BetLike = "banker",
    shoe: Shoe | None = None,
    rules: RulesLike = None,
    **keywords: Unpack[Keywords],
) -> Removal:
    """The exact effect on a bet of removing one card of each kind.

    - `bet`: the bet.

    >>> f"{float(removal('dragon-7').effects['8']):.5%}"
    '0.53782%'
    """
    assumed = Assumptions.of(shoe, rules)
    asked = find_bet(bet, assumed.rules)
    bet = with_fixed_pays(asked, assumed.rules)
    if not can_lose_a_card(assumed.shoe):
        raise InputError(
            f"No card can be removed from {assumed.shoe}. "
            "Give a finite shoe of seven cards or more."
        )
    reading = bet.reading
    level = Detail.RANK if reading.ranks else Detail.POINTS
    finest = detail_read(reading)
    stock = dict(zip(kinds(finest), counts_by(assumed.shoe, finest)))
    present = [card for card, count in stock.items() if count]

    shoes = [assumed.shoe, *(assumed.shoe.without([card]) for card in present)]
    before, *after = (
        sum(map(mul, line_pays(bet), ways)) / (sum(ways) * (1 + bet.fee))
        for ways in line_ways_each(bet, shoes, assumed.rules)
    )
    changes = {card: mean - before for card, mean in zip(present, after)}

    def mean_change(kind: Card) -> Fraction | None:
        cards = [card for card in present if kind_index(card, level) == kind_index(kind, level)]
        weighted = sum(stock[card] * changes[card] for card in cards)
        return ratio(weighted, sum(stock[card] for card in cards))

    effects = {
        str(kind if reading.ranks else kind.points): mean_change(kind) for kind in kinds(level)
    }
    by_card = {str(card): changes.get(card) for card in stock} if reading.suits else {}
    return Removal(bet.name, -before, effects, by_card, bet, assumed.with_bets([asked]))
