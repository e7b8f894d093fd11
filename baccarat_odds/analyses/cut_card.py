"""`burn_and_cut`: what the burn and the cut card do to the odds."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from ..bets.catalogue import MAIN_BETS, main_bets
from ..display.result import Result
from ..display.table import Cell, Estimate, Figure, Table, percent
from ..engine.dealer import Dealt
from ..engine.layout import Array
from ..game.cards import card_of
from ..game.procedure import Procedure, burned
from ..game.rules import Rules
from ..game.shoe import Shoe
from .house_edges import Odds, odds
from .simulation import Moments, Simulation

DEFAULT_SHOES = 100_000


@dataclass(frozen=True, repr=False)
class BurnAndCut(Result):
    """`first_coup` has the exact odds after each shown card, by its points.

    `coups_per_shoe` and `cut_card_effect` are simulated. The effect is what dealing to the cut
    card adds to each bet's house edge, over all the coups dealt.
    """

    first_coup: dict[int, Odds]
    coups_per_shoe: Estimate | None
    cut_card_effect: dict[str, Estimate | None]
    _full_shoe: Odds
    _run: Simulation

    def _tables(self) -> list[Table]:
        run, names = self._run, [name.title() for name in MAIN_BETS]
        simulated: list[list[Cell]] = [["Coups per shoe", Figure(self.coups_per_shoe, 3)]]
        simulated += [
            [f"Cut card's effect on the {name.title()} edge", percent(effect, 6)]
            for name, effect in self.cut_card_effect.items()
        ]

        def row(shown: str, unseen: int | None, bets: Odds) -> list[Cell]:
            edges = [percent(bet.house_edge) for bet in bets.values()]
            return [shown, unseen, *edges, *(Figure(bet.win_probability) for bet in bets.values())]

        exact = [
            row(str(points), burned(run.procedure, points) - 1, bets)
            for points, bets in self.first_coup.items()
        ]
        return [
            Table("A whole shoe", ["Figure", "Estimate"], simulated, str(run.game), [str(run)]),
            Table(
                "First coup, by the points of the shown card",
                ["Shown", "Burned", *(f"{n} edge" for n in names), *(f"{n} chance" for n in names)],
                [*exact, row("none", None, self._full_shoe)],
                str(run.game),
                ["Exact. Cards burned unseen change nothing: only the shown card counts."],
            ),
        ]

    def _data(self) -> dict[str, Any]:
        def figures(bets: Odds) -> dict[str, dict[str, Fraction]]:
            return {
                name: {"house_edge": bet.house_edge, "win_probability": bet.win_probability}
                for name, bet in bets.items()
            }

        return self._run.data() | {
            "coups_per_shoe": self.coups_per_shoe,
            "cut_card_effect": self.cut_card_effect,
            "full_shoe": figures(self._full_shoe),
            "first_coup": {points: figures(bets) for points, bets in self.first_coup.items()},
        }


def burn_and_cut(
    shoe: Shoe | None = None,
    rules: Rules | None = None,
    procedure: Procedure | None = None,
    *,
    shoes: int = DEFAULT_SHOES,
    seed: int = 0,
) -> BurnAndCut:
    """The exact odds after each shown burn card; and, simulated, what the cut card does."""
    run = Simulation.of(shoe, rules, procedure, shoes, seed)
    shoe, rules = run.game.shoe, run.game.rules
    run.check_work(8)
    shown = [p for p, count in enumerate(shoe.counts) if count and run.procedure.burn != "none"]
    first_coup = {points: odds(shoe.without([card_of(points)]), None, rules) for points in shown}
    full_shoe = odds(shoe, None, rules)

    moments = Moments()
    for dealt in run:
        coups = np.bincount(dealt.shoe)
        last, weights = last_coups(dealt, shoe.size - run.procedure.cut_card)
        unseen, values = run.unseen(dealt, last), {"coups": coups}
        for name, bet in main_bets(rules).items():
            excess = -run.returns(bet, unseen) - float(full_shoe[name].house_edge)
            values[name] = np.bincount(dealt.shoe[last], weights * excess)
        moments.add(values)
    effects = {name: moments.ratio(name, "coups") for name in MAIN_BETS}
    return BurnAndCut(first_coup, moments.ratio("coups"), effects, full_shoe, run)


def last_coups(dealt: Dealt, cut: int) -> tuple[Array, Array]:
    """A few coups from each shoe, and weights that make their excess edge stand for the shoe's.

    The edge on the unseen cards is a martingale. So the first coup to start within five cards of
    the cut card, weighted by its number, stands for all up to it; and since its excess has mean
    zero, any constant can be taken from that weight. Both steps remove noise and no signal.
    Later coups count once each.
    """
    last = np.flatnonzero(dealt.start >= cut - 5)
    shoe = dealt.shoe[last]
    number = last - np.searchsorted(dealt.shoe, shoe)
    first = np.diff(shoe, prepend=-1) > 0
    return last, np.where(first, number - round(number[first].mean()), 1)
