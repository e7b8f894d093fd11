"""Banque: two Player hands against one Banker hand."""

from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import product
from typing import Unpack

import numpy as np

from ..coup.draw_chart import DrawChance, DrawChart
from ..display import charts
from ..display.table import Table
from ..engine.arrays import Ways
from ..model.cards import NATURAL, POINTS
from ..model.drawing import STOOD, TOTALS
from ..model.keywords import ShoeKeywords, takes_keywords
from ..model.rules import STANDARD
from ..model.shoe import Shoe, check_size, sequences, shoe_or_default
from ..support.numbers import Number, exact_text, share, whole
from .deals import FREE_CHOICE, hand_ways, hands_told_apart, showdown
from .equilibrium import Choices, solve, verify
from .solution import Solution, chance_table, mixed_plays

# What Banker sees of a hand, and the third card that the punto banco table would read.
_SEEN: dict[str, int | None] = {str(p): p for p in POINTS} | {"stood": STOOD, "natural": None}
_MOST_CARDS = 9
_PLANS = {"both draw": (1, 1), "first draws": (1, 0), "second draws": (0, 1), "both stand": (0, 0)}
_ON_FIVE = ("always draw", "only the first draws", "only the second draws", "always stand")
_COLUMNS = {str(points): str(points) for points in POINTS} | {"st": "St", "nat": "Nat"}


@dataclass(frozen=True, repr=False)
class Banque(Solution):
    """Optimal play in baccarat banque.

    - `value`: the Players' expectation per unit staked.
    - `split`: the share of the stake on the first hand.
    - `player_strategy`: the chance of each plan for 5, picked by a coin that Banker cannot see.
    - `banker_strategy`: the chance of drawing, by Banker's total and what he sees of the first and
      second hands. That is "stood", "natural", or the third card's points from "0" to "9".
    - `habits`: the value of each fixed way to play 5, against Banker's best reply to it.
    - `plot(total)`: a chart of Banker's strategy on one total.
    """

    split: Fraction

    def plot(self, total: int = 4) -> "charts.Plot":
        """Banker's strategy on one total."""
        return self._chart(whole(total, "Banker's total", 0, TOTALS[-1])).plot()

    def _chart(self, start: int) -> DrawChart:
        def row(first: str) -> list[tuple[DrawChance, bool | None]]:
            chances = (self.banker_strategy.get((str(start), first, second)) for second in _SEEN)
            return list(zip(chances, (_usual(start, first, second) for second in _SEEN)))

        return DrawChart(
            f"Banker's strategy on {start}",
            ("first_hand", "First hand"),
            "Second hand (its third card; St: stood; Nat: a natural)",
            _COLUMNS,
            dict(zip(_COLUMNS.values(), map(row, _SEEN))),
            self._assumptions,
        )

    def _details(self) -> list[Table]:
        plans = [
            (plan if plan == "both draw" else f"{plan} *", p)
            for plan, p in self.player_strategy.items()
        ]
        note = "The Players draw on 0-4 and stand on 6-7. * departs from punto banco, which draws."
        tables = [chance_table("The Players' plan for 5", {"plan": "Plan"}, plans, note)]
        by_total = {str(start): self._chart(start) for start in TOTALS}
        moves = {start: chart.only_move() for start, chart in by_total.items()}
        if plain := [[start, f"always {move}"] for start, move in moves.items() if move]:
            tables.append(Table("Banker's plain totals", {"total": "Total", "play": "Play"}, plain))
        tables += [replace(by_total[n].table(), assumptions="") for n in moves if not moves[n]]
        columns = {"total": "Total", "first": "First", "second": "Second"}
        return tables + mixed_plays(self.banker_strategy, columns)


@takes_keywords
def banque(
    shoe: Shoe | None = None, *, split: Number = "1/2", **keywords: Unpack[ShoeKeywords]
) -> Banque:
    """Optimal play and the value of one coup of baccarat banque.

    - `split`: the share of the stake on the first Player hand. The second carries the rest.

    >>> round(float(banque(decks="inf").value), 6)
    -0.008677
    """
    shoe, split = shoe_or_default(shoe), share(split, "the split")
    check_size(shoe.size, needed=_MOST_CARDS)
    game = _choices(shoe, split)
    mix, chances = solve(game)
    if split == Fraction(1, 2):  # the mirror image is optimal too, and so is the even blend
        one_hand_draws = (mix[1] + mix[2]) / 2
        mix = [mix[0], one_hand_draws, one_hand_draws, mix[3]]
        cube = np.array(chances).reshape(len(POINTS), len(_SEEN), len(_SEEN))
        chances = list(((cube + cube.swapaxes(1, 2)) / 2).ravel())
    verify(game, mix, chances)

    scale = sequences(shoe, _MOST_CARDS) * split.denominator
    cases = product(map(str, POINTS), _SEEN, _SEEN)
    return Banque(
        game.values(mix, chances)[0] / scale,
        dict(zip(_PLANS, mix)),
        {
            case: chance
            for case, chance in zip(cases, chances)
            if int(case[0]) in TOTALS and case[1:] != ("natural", "natural")
        },
        {f"{habit} on 5": game.habit_value(plan) / scale for plan, habit in enumerate(_ON_FIVE)},
        shoe,
        {"game": "banque", "split": split},
        f"Assumes banque on {shoe}; the first hand has {exact_text(split)} of the stake; "
        "everybody uses totals; the Players share a coin that Banker cannot see.",
        split,
    )


def _choices(shoe: Shoe, split: Fraction) -> Choices:
    totals = hands_told_apart("total")
    ways = hand_ways(shoe, [totals] * 3)  # this hand, Banker, the other; then their third cards
    signs = showdown(POINTS, POINTS)

    def seen(stood: Ways, drew: Ways, draws_on_five: int) -> Ways:
        """Turn the leading axes, a hand's total and third card, into a last: what Banker sees."""
        last = FREE_CHOICE + draws_on_five
        views = [*drew[:last].sum(axis=0), stood[last:NATURAL].sum(axis=(0, 1))]
        return np.stack([*views, stood[NATURAL:].sum(axis=(0, 1))], axis=-1)

    # For one hand, m is its move, p its total and x its third card. For Banker they are n, b and y.
    # The other hand has the total q and the third card z, of which Banker sees v.
    ways = np.einsum("pbqxyz->qzpbxy", ways)
    results = {}  # by what each hand does on 5; and then by b, what is seen of each hand, and n
    for other in (0, 1):
        stood, drew = np.einsum("mnpbxy,pbxyv->mpxbnv", signs, seen(ways, ways, other))
        for own in (0, 1):
            results[own, other] = np.einsum("bnvw->bwvn", seen(stood, drew, own)).astype(object)

    first, second = split.numerator, split.denominator - split.numerator
    by_plan = [
        first * results[a, b] + second * results[b, a].swapaxes(1, 2) for a, b in _PLANS.values()
    ]
    player = np.array(by_plan).reshape(len(_PLANS), -1, 2)
    usual = [_usual(*case) is True for case in product(POINTS, _SEEN, _SEEN)]
    return Choices(player, -player, np.array(usual))


def _usual(start: int, *seen: str) -> bool | None:
    """What the punto banco table does, if it does the same against each hand still in play."""
    moves = {(start, _SEEN[s]) in STANDARD.drawing.banker for s in seen if _SEEN[s] is not None}
    return moves.pop() if len(moves) == 1 else None
