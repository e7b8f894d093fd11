"""Random ladders of stakes on the main bets, and their figures over every sequence of results."""

import math
import random
from collections import Counter
from fractions import Fraction
from itertools import product

from baccarat_odds import odds

FIGURES = [
    "ahead",
    "level",
    "behind",
    "ruin",
    "goal",
    "at_least",
    "mean",
    "variance",
    "coups_played",
    "staked",
    "rebate",
]
BANKER, PLAYER, TIE = (bet.win_probability for bet in odds().values())
RESULTS = {
    "banker": {Fraction(19, 20): BANKER, 0: TIE, -1: PLAYER},
    "player": {1: PLAYER, 0: TIE, -1: BANKER},
    "tie": {8: TIE, -1: 1 - TIE},
}


def naive(bet, coups, stakes, step_on, bankroll, goal, result, rebate):
    sums, nets = Counter(), Counter()
    for sequence in product(RESULTS[bet], repeat=coups):
        chance, net, rung = math.prod(RESULTS[bet][pay] for pay in sequence), 0, 0
        for pay in sequence:
            net += pay * stakes[rung]
            sums["staked"] += chance * stakes[rung]
            sums["coups_played"] += chance
            if pay:
                rung = (rung + 1) % len(stakes) if (pay > 0) == (step_on == "win") else 0
            if goal and net >= goal:
                sums["goal"] += chance
                break
            if bankroll and bankroll + net < stakes[rung]:
                sums["ruin"] += chance
                break
        sums["rebate"] += chance * max(0, -net) * rebate
        net += max(0, -net) * rebate
        nets[net] += chance
        sums["ahead" if net > 0 else "behind" if net < 0 else "level"] += chance
        sums["at_least"] += chance * (net >= result)
        sums["mean"] += chance * net
    sums["variance"] = sum(chance * (net - sums["mean"]) ** 2 for net, chance in nets.items())
    return sums, nets


def random_plan(seed, coups):
    rng = random.Random(seed)
    stakes = [Fraction(rng.randint(1, 8), 2) for _ in range(rng.choice([1, 1, 2, 4]))]
    return rng.choice(list(RESULTS)), {
        "coups": coups and rng.randint(coups // 2, coups),
        "stakes": stakes,
        "step_on": rng.choice(["win", "loss"]),
        "bankroll": rng.choice(
            [None] * bool(coups) + [stakes[0] + Fraction(rng.randint(0, 30), 7)]
        ),
        "goal": rng.choice([None] * bool(coups) + [Fraction(rng.randint(1, 15), 3)]),
        "result": Fraction(rng.randint(-9, 9), 3),
        "rebate": rng.choice([Fraction(0), Fraction(1, 10), Fraction(1)]),
    }
