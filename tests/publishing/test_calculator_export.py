"""The parts that write the calculator's polynomials. These tests need no browser."""

import math
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
from conftest import STORED

from baccarat_odds import Bet, Rules, Shoe, chance
from baccarat_odds.engine.exact.evaluation import evaluate
from baccarat_odds.model.bets.language import condition
from baccarat_odds.model.seats import NO_CARD, TEN
from baccarat_odds.publishing.calculator import packing
from baccarat_odds.publishing.calculator.coarsest import distinctions, fewest_coups
from baccarat_odds.publishing.calculator.export import Settlement


def unpacked(text):
    rest = 0
    for digit in text:
        if digit in packing.LEADING_DIGITS:
            rest = rest * len(packing.LEADING_DIGITS) + packing.LEADING_DIGITS.index(digit) + 1
        else:
            yield rest * len(packing.LAST_DIGITS) + packing.LAST_DIGITS.index(digit)
            rest = 0


def test_coefficients_of_any_size_are_packed_without_loss():
    coefficients = [*range(1, 7000), 0, 0, 0, 10**9, 0, 1]
    found = []
    for number in unpacked(packing.packed_coefficients(np.array(coefficients))):
        found += [0] * (number // 2 + 1) if number % 2 else [number // 2]
    assert found == coefficients


@pytest.mark.parametrize(
    ("when", "tens", "suits"),
    [
        ("banker.wins", [4], [4]),
        ("count(rank='Q') > 1", [1, 3], [4]),
        ("player.count(color='red') == 2", [4], [2, 2]),
        ("player.pair and player.flush", [1] * 4, [1] * 4),
    ],
)
def test_cards_are_told_apart_only_where_a_bet_can(when, tens, suits):
    assert [list(map(len, each)) for each in distinctions(condition(when))] == [tens, suits]


@pytest.mark.parametrize("game", ["punto-banco", "7-up"])
@pytest.mark.parametrize("when", ["tie", "count(rank='Q') == 1", "banker.pair and player.wins"])
def test_the_fewest_coups_weigh_as_much_as_all_of_them(when, game):
    """In an infinite shoe, a coup's chance is the product of its cards' chances."""
    reading, drawing = condition(when), Rules(game=game).drawing
    tens, _ = distinctions(reading)
    coups = fewest_coups(reading.glances, reading.ranks, tens, drawing)
    met = coups.like(evaluate(reading, coups.example_cards(tens, drawing)) > 0)
    ranks = {NO_CARD: 13, TEN: 4} | {10 + n: len(each) for n, each in enumerate(tens)}
    ways = sum(
        orders * math.prod(ranks.get(kind, 1) for kind in kinds)
        for kinds, orders in zip(met.kinds.T.tolist(), met.orders.tolist())
    )
    assert Fraction(ways, 13**6) == chance(when, Shoe.infinite(), game=game).probability


def test_a_bonus_is_weighed_for_different_cards_and_for_twins():
    """Two cards, each doubled if it is among 8 of the 52."""
    game = Rules(game=STORED / "1" / "games" / "bonus-cards.toml", parameters={"triple": 0})
    bet = Bet("pair", [("Pair", "player.pair", "player[0].bonus * player[1].bonus")])
    settlement = Settlement(bet, game.in_force)
    different, twins = (settlement.pays(each.to) for each in settlement.transfers(game.drawing))
    assert shares(different) == shares(Counter({"1": 44 * 43, "2": 2 * 8 * 44, "4": 8 * 7}))
    assert shares(twins) == shares(Counter({"1": 44, "4": 8}))


def shares(weights):
    return {pay: Fraction(weight, weights.total()) for pay, weight in weights.items()}
