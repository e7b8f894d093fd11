"""`together`: several bets on the same coup."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations_with_replacement, product
from typing import Any

from ..bets.bet import Bet, line_met, line_pays
from ..bets.catalogue import BetLike, find_bet, find_bets
from ..display.result import Result
from ..display.table import Cell, Figure, Table, percent
from ..engine.readings import pair
from ..engine.tally import tally
from ..game.cards import Cards
from ..game.errors import InputError, about
from ..game.numbers import Number, plain
from ..game.rules import Rules
from ..game.shoe import Shoe
from .game import Game
from .returns import Chips, amount, price_bet

MAX_BETS = 12


@dataclass(frozen=True, repr=False)
class Together(Result):
    """Figures for one coup, in the stakes' own units. `covariances` is keyed by pairs of names."""

    stakes: dict[str, Fraction]
    covariances: dict[tuple[str, str], Fraction]
    _losses: dict[str, Fraction]
    _game: Game
    _chip: Fraction | None

    @property
    def expected_loss(self) -> Fraction:
        return sum(self._losses.values(), Fraction(0))

    @property
    def house_edge(self) -> Fraction:
        return self.expected_loss / sum(self.stakes.values())

    @property
    def variance(self) -> Fraction:
        return sum(self.covariances.values(), Fraction(0))

    @property
    def standard_deviation(self) -> float:
        return math.sqrt(self.variance)

    def _tables(self) -> list[Table]:
        def row(name: str, stake: Fraction, loss: Fraction, variance: Fraction) -> list[Cell]:
            spread = [Figure(variance, 4), Figure(variance, 4, root=True)]
            staked = Figure(stake, text=plain(stake))
            return [name, staked, Figure(loss), percent(loss / stake), *spread]

        rows = [
            row(name, stake, self._losses[name], self.covariances[name, name])
            for name, stake in self.stakes.items()
        ]
        staked = sum(self.stakes.values(), Fraction(0))
        rows.append(row("Together", staked, self.expected_loss, self.variance))
        columns = ["Bet", "Stake", "Expected loss", "House edge", "Variance", "Standard deviation"]
        notes = [f"Wins round down to chips of {plain(self._chip)}."] if self._chip else []
        return [Table("Bets on the same coup", columns, rows, str(self._game), notes)]

    def _data(self) -> dict[str, Any]:
        names = self.stakes
        return self._game.data() | {
            "stakes": self.stakes,
            "chip": self._chip,
            "expected_loss": self.expected_loss,
            "house_edge": self.house_edge,
            "variance": self.variance,
            "covariances": {a: {b: self.covariances[a, b] for b in names} for a in names},
        }


def together(
    stakes: Mapping[BetLike, Number],
    shoe: Shoe | None = None,
    rules: Rules | None = None,
    *,
    player: Cards = (),
    banker: Cards = (),
    chip: Number | None = None,
) -> Together:
    """The exact expected loss and variance of bets on one coup: {"banker": 10, "tie": 1}."""
    game = Game.of(shoe, rules, player, banker)
    if not isinstance(stakes, Mapping) or not 1 <= len(stakes) <= MAX_BETS:
        raise InputError(
            f'Give 1 to {MAX_BETS} bets with their stakes: {{"banker": 10, "tie": 1}}.'
        )
    staked = dict.fromkeys(find_bets(stakes, game.rules), Fraction(0))
    game = game.with_bets(staked)
    for entry, stake in stakes.items():
        staked[find_bet(entry, game.rules)] += amount(stake, "a stake")

    wins: dict[Bet, list[Fraction]] = {}
    losses: dict[str, Fraction] = {}
    for bet, stake in staked.items():
        priced = price_bet(bet, game, None if chip is None else Chips.read(stake, chip))
        wins[bet] = [line.pays * stake for line in priced.lines]
        losses[bet.name] = priced.house_edge * stake

    covariances = {}
    for a, b in combinations_with_replacement(staked, 2):
        both = pair(line_met(a), line_met(b), len(line_pays(b)))
        products = [x * y for x, y in product(wins[a], wins[b])]
        with about(f"Cannot price {a.name!r} with {b.name!r}."):
            ways = tally(both, len(products), game.shoe, game.rules.drawing, game.held)
        mean = sum((n * win for n, win in zip(ways, products)), Fraction(0)) / sum(ways)
        covariance = mean - losses[a.name] * losses[b.name]
        covariances[a.name, b.name] = covariances[b.name, a.name] = covariance
    named = {bet.name: stake for bet, stake in staked.items()}
    return Together(named, covariances, losses, game, None if chip is None else amount(chip, ""))
