"""What is worked out for a bet: its formula, its price, and its odds beside other bets."""

import pickle
from collections import Counter
from fractions import Fraction

import naive
import pytest
import sympy

from baccarat_odds import (
    Bet,
    InputError,
    Rules,
    Shoe,
    catalogue,
    formula,
    odds,
    price,
    report,
    together,
)


@pytest.mark.parametrize("bet", ["banker", "tie", "dragon-7", "tiger-pair", "perfect-pair"])
def test_closed_forms_hold_at_decks_that_did_not_make_them(bet):
    result = formula(bet)
    edge = sympy.sympify(result.to_dict()["house_edge"])
    for decks in (7, 8, 1000):
        priced = odds(Shoe(decks), bet)[bet]
        assert edge.subs("d", decks) == sympy.Rational(priced.house_edge)
        assert result.probabilities[0].subs("d", decks) == sympy.Rational(
            priced.lines[0].probability
        )
    assert result.limit == sympy.Rational(odds(Shoe.infinite(), bet)[bet].house_edge)


def test_the_commission_at_which_banker_and_player_are_equal():
    c = sympy.Symbol("c")
    gap = formula("banker", commission=c).house_edge - formula("player").house_edge
    (level,) = sympy.solve(gap.subs("d", 8), c)
    result = odds(rules=Rules(commission=level))
    assert result["banker"].house_edge == result["player"].house_edge


def test_a_float_pay_in_a_formula_means_its_decimal():
    assert formula("banker", pays=0.95).house_edge == formula("banker").house_edge


@pytest.mark.parametrize(("name", "line"), [("tie", None), ("banker", None), ("lucky-6", 2)])
def test_the_price_gives_the_edge_exactly(name, line):
    result = price(name, "5%", line=line)
    for pay, edge in {result.pays: Fraction(1, 20), **result.practical}.items():
        assert odds(bets=catalogue()[name].with_pay(pay, line))[name].house_edge == edge
    assert min(result.practical) < result.pays < max(result.practical)


def test_wins_are_rounded_down_to_chips():
    rounded = odds(stake=7, chip=0.25)  # 6.65 is paid as 6.50
    assert rounded["banker"].house_edge == odds(rules=Rules(commission="1/14"))["banker"].house_edge
    assert rounded["player"].house_edge == odds()["player"].house_edge


@pytest.mark.lengthy
def test_joint_variance_equals_the_naive_dealer():
    cards = [naive.Card(text[:-1], text[-1]) for text in ["Ah", "Ad", "3h", "3c", "Kh", "6d", "7h"]]
    results = Counter()
    for (player, banker), ways in naive.every_deal(cards).items():
        main = {"banker": Fraction(19, 2), "player": -10, "tie": 0}[naive.winner(player, banker)]
        pair = 22 if player[0].rank == player[1].rank else -2
        red = 22 if all(card.color == "red" for card in player + banker) else -1
        results[main + pair + red] += Fraction(ways, 5040)
    mean = sum(win * p for win, p in results.items())
    result = together(
        {"banker": 10, "player-pair": 2, "all-red": 1}, Shoe.from_counts(naive.counts(cards))
    )
    assert result.expected_loss == -mean
    assert result.variance == sum((win - mean) ** 2 * p for win, p in results.items())


@pytest.mark.lengthy
def test_the_bets_may_come_first():
    six = odds(Shoe(6), "tie", Rules(tie_pays=9))
    assert odds("tie", Shoe(6), Rules(tie_pays=9)) == six != odds("tie")
    assert odds(["tie"], shoe=Shoe(6), rules=Rules(tie_pays=9)) == six
    assert report("panda-8", Shoe(1)).to_dict() == report(Shoe(1), "panda-8").to_dict()


def test_pay_tables_of_one_bet_stand_side_by_side():
    lucky = catalogue()["lucky-6"]
    result = odds([lucky, lucky.with_pay(23, 2), "lucky-6-23", "tiger"])
    assert list(result) == ["lucky-6 (12, 20)", "lucky-6 (12, 23)", "lucky-6-23"]
    assert result["lucky-6 (12, 23)"].lines == result["lucky-6-23"].lines


@pytest.mark.lengthy
@pytest.mark.parametrize("name", ["E", "I", "N", "S", "gamma", "lambda", "x y", "max", "x"])
def test_a_formulas_json_reads_back_whatever_its_symbols(name):
    result = formula("tie", pays=sympy.Symbol(name))
    document = result.to_dict()
    assert sympy.simplify(sympy.sympify(document["house_edge"]) - result.house_edge) == 0
    assert sympy.sympify(document["lines"][0]["pays"]) == sympy.Symbol(name)
    assert pickle.loads(pickle.dumps(result.to_frame())).equals(result.to_frame())


def test_a_formula_refuses_what_it_cannot_use():
    with pytest.raises(InputError, match="'nonsense' as the commission"):
        formula("player", commission="nonsense")
    lines = [
        ("x", f"player.total == {n // 10} and banker.total == {n % 10}", f"1/{10**58 + n}")
        for n in range(100)
    ]
    with pytest.raises(InputError, match="4,000 digits"):
        formula(Bet("long", lines))
