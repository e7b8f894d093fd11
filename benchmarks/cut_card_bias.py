"""How far dealing to a cut card moves the shares that `validate` tests.

Prints the largest |shift| x cards in the shoe / sqrt(p (1 - p)), which the validator's allowance
must cover. Run it as `python benchmarks/cut_card_bias.py`.
"""

import numpy as np

from baccarat_odds import Procedure, Rules, Shoe
from baccarat_odds.analyses.cut_card import last_coups
from baccarat_odds.analyses.simulation import Simulation
from baccarat_odds.bets.language import condition, quantity
from baccarat_odds.engine.batch import Batch
from baccarat_odds.engine.readings import apply, pair
from baccarat_odds.engine.tally import polynomial

SHOES = 60_000
TESTS = {
    "winners": (apply("first", condition("banker.wins"), condition("player.wins")), 3),
    "final totals": (pair(quantity("player.total"), quantity("banker.total"), 10), 100),
    "cards per coup": (quantity("cards - 4"), 3),
    "card values": (quantity("player[0].points"), 10),
    "pairs": (condition("player[0].points == player[1].points"), 2),
}

for decks, cut_card in [(1, 11), (1, 26), (2, 16), (8, 11), (8, 16), (8, 104)]:
    shoe = Shoe(decks)
    run = Simulation.of(shoe, None, Procedure(cut_card=cut_card), SHOES, 1)
    figures = []
    for name, (reading, size) in TESTS.items():
        batch = Batch(polynomial(reading, size, Rules().drawing))
        ways = batch.one(np.array(shoe.counts), shoe.size)
        full, shifts, coups = ways / ways.sum(), [], 0
        for dealt in run:
            last, weights = last_coups(dealt, shoe.size - cut_card)
            ways = batch.many(run.unseen(dealt, last), shoe.size)
            shifts.append(weights[:, None] * (ways / ways.sum(axis=1, keepdims=True) - full))
            coups += len(dealt.shoe)
        scaled = np.concatenate(shifts) / coups * shoe.size / np.sqrt(full * (1 - full))
        worst = np.abs(scaled.sum(axis=0)).argmax()
        error = np.sqrt((scaled[:, worst] ** 2).sum())
        figures.append(f"{name} {abs(scaled[:, worst].sum()):.3f} ± {error:.3f}")
    print(f"{decks} decks, cut card {cut_card}: {'; '.join(figures)}")
