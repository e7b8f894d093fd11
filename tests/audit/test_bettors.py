"""However a bettor bets and names his books, right pays are not blamed, nor wrong ones passed."""

import io
import json
import random
from collections import Counter

import pandas as pd
import pytest

from baccarat_odds import InputError, deal, validate

OTHER = {"banker": "player", "player": "banker"}
SIDES = [
    lambda n, last, rng: "banker",
    lambda n, last, rng: "player",
    lambda n, last, rng: ["banker", "player"][n % 2],
    lambda n, last, rng: last,
    lambda n, last, rng: OTHER[last],
    lambda n, last, rng: rng.choice(["banker", "player", "tie"]),
]
NAMES = {
    "bet": ["bet", "Bet Side", "my_choice", "Betting On"],
    "stake": ["stake", "betAmount", "Current Bet"],
    "net": ["net", "Win/Loss", "result_amount", "hand_profit"],
    "before": ["balance_before", "Balance Before Bet", "starting_balance"],
    "after": ["balance", "Balance After Bet", "finalBankroll", "pot", "equity"],
}
FAULTS = {"no commission": {("banker", "banker"): 1}, "ties lose": {(s, "tie"): -1 for s in OTHER}}


def books(coups, fault, rng):
    pays = {("banker", "banker"): 0.95, ("player", "player"): 1, ("tie", "tie"): 8}
    pays |= {(side, "tie"): 0 for side in OTHER} | FAULTS.get(fault, {})
    side = rng.choice(SIDES[2:] if fault else SIDES)
    stakes, balance, last = rng.choice([[20], [20, 40, 100]]), 50_000, "banker"
    for n, coup in enumerate(coups):
        bet, stake = side(n, last, rng), rng.choice(stakes)
        net = stake * pays.get((bet, coup.winner), -1)
        yield {"bet": bet, "stake": stake, "net": net, "before": balance, "after": balance + net}
        balance, last = balance + net, coup.winner if coup.winner in OTHER else last


def written(coups, fault, rng):
    shown = [key for key in ("bet", "stake") if rng.random() < 0.8]
    shown += rng.choice([["net"], ["after"], ["before"], ["net", "after"], ["before", "after"]])
    names = {key: rng.choice(NAMES[key]) for key in shown}
    money = [{names[key]: row[key] for key in shown} for row in books(coups, fault, rng)]
    keys = ["winner", *rng.choice([[], ["player_total", "banker_total"]])]
    rows = [{"hand": n} | {key: getattr(c, key) for key in keys} for n, c in enumerate(coups, 1)]
    flat = [row | more for row, more in zip(rows, money)]
    between = rng.choice([", ", "\n"])
    return rng.choice(
        [
            pd.DataFrame(flat).to_csv(index=False),
            "".join(json.dumps(row | {"bet": more}) + "\n" for row, more in zip(rows, money)),
            "".join(between.join(f"{k}: {v}" for k, v in row.items()) + "\n" for row in flat),
        ]
    )


@pytest.mark.parametrize("fault", [None, *FAULTS])
@pytest.mark.parametrize("start", [0, *(pytest.param(n, marks=pytest.mark.slow) for n in (12, 24))])
def test_a_bettors_books_are_never_misjudged(start, fault):
    for seed in range(start, start + 12):
        coups = list(deal(300, seed=seed))
        text = written(coups, fault, random.Random(f"{seed} {fault}"))
        try:
            result = validate(io.StringIO(text))
        except InputError:
            assert fault, text[:300]
            continue
        assert result.counts == Counter(coup.winner for coup in coups), text[:300]
        assert result.verdict != ("consistent" if fault else "inconsistent"), text[:300]
