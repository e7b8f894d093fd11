"""`removal`: what taking one card out of the shoe does to a bet."""

from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from ..bets.bet import line_met, pays_in_words
from ..bets.catalogue import BetLike, find_bet
from ..display.result import Result
from ..display.table import Cell, Table, percent
from ..game.errors import InputError
from ..game.rules import Rules
from ..game.shoe import BY_CARD, BY_POINTS, BY_RANK, Shoe, counts_by, kinds
from .game import Game
from .returns import house_edge

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, repr=False)
class Removal(Result):
    """`effects` maps a kind of card to the change in the bettor's expected return.

    The kinds are points ("0" to "9"), or ranks for a bet that reads them. For a bet that reads
    suits, an effect is the mean over that kind's cards, and `by_card` has each card's own.
    A kind that the shoe lacks has None.
    """

    name: str
    house_edge: Fraction
    effects: dict[str, Fraction | None]
    by_card: dict[str, Fraction | None]
    _pays: str
    _game: Game

    def plot(self) -> "Figure":
        """The effects as bars."""
        from ..display import charts

        meaning = "Above zero, taking the card out helps the bettor."
        meaning = meaning if any(self.effects.values()) else "No single card changes the edge."
        return charts.bars(
            f"Effects of removal: {self.name}",
            f"{meaning} {self._game}",
            x=f"Card removed, by {self._kind.lower()}",
            y="Change in return, %",
            labels=list(self.effects),
            series={"": [float(effect or 0) * 100 for effect in self.effects.values()]},
        )

    @property
    def _kind(self) -> str:
        return "Points" if len(self.effects) == BY_POINTS else "Rank"

    def _tables(self) -> list[Table]:
        def table(kind: str, effects: dict[str, Fraction | None], note: str) -> Table:
            rows: list[list[Cell]] = [
                [card, percent(e, 5), percent(None if e is None else self.house_edge - e)]
                for card, e in effects.items()
            ]
            columns = [kind, "Effect", "House edge after"]
            return Table(f"Effects of removal: {self.name}", columns, rows, str(self._game), [note])

        note = (
            "Effect: the change in the bettor's expected return when one such card is out, "
            f"where {self._pays}."
        )
        mean = " It is the mean over the suits in the shoe." if self.by_card else ""
        by_card = [table("Card", self.by_card, note)] if self.by_card else []
        return [table(self._kind, self.effects, note + mean), *by_card]

    def _data(self) -> dict[str, Any]:
        return self._game.data() | {
            "bet": self.name,
            "house_edge": self.house_edge,
            "effects": self.effects,
            "by_card": self.by_card,
        }


def removal(
    bet: BetLike = "banker", shoe: Shoe | None = None, rules: Rules | None = None
) -> Removal:
    """The exact effect on a bet of removing one card of each kind."""
    game = Game.of(shoe, rules)
    bet = find_bet(bet, game.rules)
    if game.shoe.replacement or game.shoe.size < 7:
        raise InputError(
            f"No card can be removed from {game.shoe}. Give a finite shoe of seven cards or more."
        )
    game, reading = game.with_bets([bet]), line_met(bet)
    level = BY_RANK if reading.ranks else BY_POINTS
    finest = BY_CARD if reading.suits else level
    edge = house_edge(bet, game.shoe, game.rules)

    stock = dict(zip(kinds(finest), counts_by(game.shoe, finest)))
    shoes = {card: game.shoe.without([card]) for card, count in stock.items() if count}
    # A bet that reads suits but no ranks cannot tell a ten from a face.
    alike = {card: card if reading.ranks else card._replace(rank=None) for card in shoes}
    examples = {kind: shoes[card] for card, kind in alike.items()}
    changes = {kind: edge - house_edge(bet, rest, game.rules) for kind, rest in examples.items()}

    effects: dict[str, Fraction | None] = {}
    for kind in kinds(level):
        cards = [c for c in shoes if (c.rank == kind.rank if reading.ranks else c[0] == kind[0])]
        weighted = sum((stock[card] * changes[alike[card]] for card in cards), Fraction(0))
        name = str(kind if reading.ranks else kind.points)
        effects[name] = weighted / sum(stock[card] for card in cards) if cards else None
    by_card = {str(c): changes[alike[c]] if c in shoes else None for c in stock if reading.suits}
    return Removal(bet.name, edge, effects, by_card, pays_in_words(bet), game)
