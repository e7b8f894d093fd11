"""Fees, printed cards, bonus cards and other draws, against the naive twin and known figures."""

import math
from collections import Counter
from fractions import Fraction

import naive
import naive_games
import numpy as np
import pytest
import sympy
from conftest import STORED
from hypothesis import given, settings

import baccarat_odds as bo
from baccarat_odds import Bet, InputError, Procedure, Rules, Shoe, odds
from baccarat_odds.coup.settling.payoffs import with_fixed_pays
from baccarat_odds.engine.dealer import Dealer
from baccarat_odds.shoe.expectation import Expectation

pytestmark = pytest.mark.filterwarnings("ignore:Line .* can never be met")

BONUS_CARDS = STORED / "1" / "games" / "bonus-cards.toml"
JACKPOT = STORED / "1" / "games" / "jackpot.toml"
FOUR = ["player", "banker", "tie", "player-pair"]


def chances(priced):
    found = Counter()
    for line in priced.lines:
        found[line.pays] += line.probability
    return +found


@pytest.mark.lengthy
@settings(max_examples=20)
@given(game=naive_games.games)
def test_every_pay_has_the_naive_twins_chance(write, game):
    rules = Rules(game=write(game.text, "game.toml"))
    shoe, joint = Shoe.from_counts(naive.counts(game.cards)), naive_games.joint_pays(game)
    for number, priced in enumerate(odds(shoe, ["bet-0", "bet-1"], rules).values()):
        expected = Counter()
        for pays, chance in joint.items():
            expected[pays[number]] += chance
        assert chances(priced) == expected
        mean, fee = sum(pay * p for pay, p in expected.items()), Fraction(game.fee, 100)
        assert priced.return_to_player == (1 + mean) / (1 + fee)
    try:
        both = bo.together({"bet-0": 2, "bet-1": 3}, shoe, rules)
    except InputError as error:  # the bonuses of six cards beside a suit, past the stated limit
        assert "Its suits would take" in str(error)
        return
    mean = sum((2 * a + 3 * b) * p for (a, b), p in joint.items())
    assert both.expected_loss == 5 * fee - mean
    assert both.variance == sum((2 * a + 3 * b - mean) ** 2 * p for (a, b), p in joint.items())


@pytest.mark.parametrize(
    ("changes", "returns"),
    [
        ({}, ["98.887246", "98.740595", "92.781738", "92.527418"]),
        ({'"6.2%"': "0"}, ["97.804223", "97.684067", "89.206265", "90.807574"]),
        (
            {
                "count = 8": "count = { 1 = 1, 2 = 1, 3 = 1, 4 = 1, 5 = 1 }",
                '{ 2 = "1 - triple", 3 = "triple" }': "{ 2 = 1, 3 = 1, 4 = 1, 5 = 1, 8 = 1 }",
                '"10 *': '"9 *',
            },
            ["103.485339", "103.167583", "115.622892", "97.271702"],
        ),
    ],
)
def test_returns_from_an_independent_enumeration(write, changes, returns):
    text = BONUS_CARDS.read_text()
    for old, new in changes.items():
        text = text.replace(old, new)
    priced = odds(FOUR, rules=Rules(game=write(text, "game.toml")))
    assert [f"{float(bet.return_to_player * 100):.6f}" for bet in priced.values()] == returns


def test_a_pairs_bonus_in_closed_form_with_replacement():
    """A quarter of pairs are twins, whose one multiplier counts twice."""
    rules = Rules(game=BONUS_CARDS, parameters={"triple": 0})
    hit, both = Fraction(8, 52), Fraction(8 * 7, 52 * 51)
    bonus = (1 + 3 * hit) / 4 + 3 * (1 + 2 * hit + both) / 4
    priced = odds(Shoe.infinite(), "player-pair", rules)["player-pair"]
    assert priced.mean_pay == (10 * bonus - 12) / 13


def test_held_cards_and_what_is_given_agree():
    rules = Rules(game=BONUS_CARDS)
    known = 'player[0].rank == "5" and player[0].suit == "h"'
    held = odds("player", rules=rules, player="5h")["player"]
    assert chances(held) == chances(odds("player", rules=rules, given=known)["player"])


def test_groups_add_up_to_the_whole():
    result = odds("banker", rules=Rules(game=BONUS_CARDS), by="player.size", stake=1, chip=0.5)
    edge = sum(row.share * row.house_edges["banker"] for row in result.rows)
    assert edge == result["banker"].house_edge > Fraction(2, 100)


@pytest.mark.lengthy
def test_a_table_groups_many_pays_and_lists_them_on_request(cli):
    words = ["odds", "tie", "--game", BONUS_CARDS]
    page = " ".join(cli(*words).out.split())
    assert "5 up to 3,645" in page and "28 pays" in page and "--every-pay" in page
    assert "per unit put down" in page and "Fee, on every coup" in page and "8.6619%" in page
    assert "3645:1" in cli(*words, "--every-pay").out
    lines = cli(*words, "--format", "json").json["bets"]["tie"]["lines"]
    ways = sum(int(line["ways"]) for line in lines)
    assert len(lines) == 29
    assert all(Fraction(int(n["ways"]), ways) == Fraction(n["probability"]) for n in lines)


def test_a_fee_reaches_every_figure(with_fee):
    def charged(edge):
        return (edge + Fraction(1, 4)) / Fraction(5, 4)

    edge = charged(odds("lucky-6")["lucky-6"].house_edge)
    assert odds("lucky-6", rules=with_fee)["lucky-6"].house_edge == edge
    assert bo.compare("lucky-6", rules=with_fee).rows[0].house_edge == edge
    assert bo.together({"lucky-6": 7}, rules=with_fee).house_edge == edge
    assert bo.formula("lucky-6", with_fee).house_edge.subs("d", 8) == edge
    removal = bo.removal("lucky-6", rules=with_fee)
    assert removal.house_edge == edge
    assert removal.effects["6"] * Fraction(5, 4) == bo.removal("lucky-6").effects["6"]

    lucky = bo.catalogue()["lucky-6"]
    pay = bo.price(lucky, "5%", rules=with_fee, line=2).pays
    assert odds(lucky.with_pay(pay, 2), rules=with_fee)["lucky-6"].house_edge == Fraction(1, 20)
    table = bo.price(lucky, "5%", rules=with_fee, all_lines=True).pay_tables[0]
    row = bo.compare(lucky, rules=with_fee, pay_tables=[table.pays]).rows[0]
    assert row.house_edge == table.house_edge and abs(row.house_edge - 0.05) < 0.01


@pytest.mark.parametrize("words", [["removal", "tie"], ["shoe"], ["odds", "--after", "B"]])
def test_what_cannot_weigh_the_draws_says_so(cli, words):
    run = cli(*words, "--game", BONUS_CARDS)
    assert run.code == 2 and "random draws" in run.err


@pytest.mark.parametrize("game", ["cow-cow", "power-98"])
def test_a_pay_that_varies_is_settled_after_an_earlier_winner(game):
    """The second coup of a shoe, over all winners of the first, is as the first is."""
    first = bo.odds(["banker", "player", "tie"], game=game, decks=1)
    second = {side: bo.odds("player", game=game, decks=1, after=side)["player"] for side in first}
    mean = sum(first[side].win_probability * second[side].house_edge for side in first)
    assert mean == first["player"].house_edge != second["tie"].house_edge


def test_varying_pays_as_fixed_lines():
    rules, shoe = Rules(game="cow-cow"), Shoe(1).without("5 5 K")
    varying = Bet(
        "mine", [("A", "tie", "7 if cards < 6 else banker[2].points"), ("B", "True", "-margin")]
    )
    for bet in (varying, bo.catalogue(rules=rules)["banker"]):
        fixed = with_fixed_pays(bet, rules)
        assert chances(odds(shoe, fixed, rules)[bet.name]) == chances(
            odds(shoe, bet, rules)[bet.name]
        )


@pytest.mark.parametrize("game", ["cow-cow", "7-up"])
def test_expectation_on_many_shoes(game):
    rules, shoes = Rules(game=game), [Shoe(1), Shoe(2).without("9 9 8 K 7")]
    bet = with_fixed_pays(bo.catalogue(rules=rules)["banker"], rules)
    exact = [-float(odds(shoe, "banker", rules)["banker"].house_edge) for shoe in shoes]
    found = Expectation(bet, rules.drawing)(np.array([shoe.counts for shoe in shoes]))
    assert found.tolist() == pytest.approx(exact, abs=1e-12)


SEVEN_UP = Rules(game="7-up")


def test_every_engine_deals_round_a_printed_card():
    cards = [naive.Card(rank, "c") for rank in ("A", "2", "3", "5", "7", "7", "K")]
    dealt = naive_games.deals(cards, {"player": naive.Card("7", "")})
    shoe, winners = Shoe.from_counts(naive.counts(cards)), Counter()
    for hands, ways in dealt.items():
        winners[naive.winner(*hands)] += ways
    expected = [winners["banker"], winners["player"], winners["tie"]]
    assert bo.outcome_ways(shoe.counts, SEVEN_UP).tolist() == expected
    assert (
        sum(coup.ways for coup in bo.coups(shoe, SEVEN_UP) if coup.winner == "tie")
        == winners["tie"]
    )
    assert bo.bet_ways("player-pair", naive.counts(cards), SEVEN_UP).tolist() == [2 * 720, 5 * 720]


def test_a_held_hand_begins_with_the_printed_card():
    held = odds("tie", rules=SEVEN_UP, player="7 5")["tie"]
    assert chances(held) == chances(
        odds("tie", rules=SEVEN_UP, given="player[1].points == 5")["tie"]
    )
    with pytest.raises(InputError, match="is the printed 7"):
        odds(rules=SEVEN_UP, player="5")
    with pytest.raises(InputError, match="suit of the printed 7"):
        odds("perfect-pair", rules=SEVEN_UP)


@pytest.mark.parametrize("printed", ['player = "7"', 'banker = "K"', 'player = "2", banker = "3"'])
def test_the_dealer_takes_no_card_for_a_printed_one(write, printed):
    drawing = Rules(game=write(f"printed = {{ {printed} }}", "game.toml")).drawing
    dealt = Dealer(Shoe(1), drawing, Procedure(), seed=1).deal(0, 30)
    for coup, six in enumerate(dealt.six(dealt.points).T.tolist()[:-1]):
        row, start = dealt.shoe[coup], dealt.start[coup]
        cards = dealt.points[row, start:].tolist()
        for side, card in drawing.printed:
            cards.insert(side == "banker", card.points)
        assert six == cards[:6]
        used = sum(map(len, naive.play(six))) - len(drawing.printed)
        assert dealt.shoe[coup + 1] > row or dealt.start[coup + 1] == start + used


def test_promotional_chips(cli):
    bets = cli("odds", "--promo", "--format", "json").json["bets"]

    def shown(bet):
        return [f"{float(Fraction(worth)):.4%}" for worth in bets[bet]["promo"].values()]

    assert shown("player") == ["49.3175%", "47.9526%", "97.3068%"]
    assert shown("banker")[:2] == ["48.1484%", "46.9792%"]
    wins, losses = 2_230_518_282_592_256, 2_292_252_566_437_888
    assert Fraction(bets["player"]["promo"]["match_play"]) == Fraction(
        2 * wins - losses, wins + losses
    )
    assert "47.9526%" in cli("odds", "--promo").out


def test_cash_pays_the_fee_and_a_loss_beyond_the_chip(with_fee):
    red = 'player[0].color == "red"'
    bet = Bet("coin", [("Red", red, 4), ("Black", "True", -3)])
    promo = odds(bet, rules=with_fee)["coin"].promo
    assert promo.free_bet == Fraction(4 - 2, 2) - Fraction(1, 4)
    assert promo.match_play == promo.free_bet + Fraction(4 - 3, 2) - Fraction(1, 4)
    assert promo.non_negotiable == promo.free_bet / Fraction(1, 2)


@pytest.mark.lengthy
def test_the_meter_at_which_a_jackpot_breaks_even(cli):
    words = ["price", "jackpot", "--game", JACKPOT, "--for", "meter", "--edge", "0"]
    meter = Fraction(cli(*words, "--format", "json").json["value"])
    assert f"{float(meter):,.2f}" == "83,168.48"

    def priced(meter):
        return odds("jackpot", rules=Rules(game=JACKPOT, parameters={"meter": meter}))["jackpot"]

    assert priced(meter).house_edge == 0
    assert f"{float(priced(0).return_to_player):.6f}" == "0.318146"
    edge = bo.formula("jackpot", Rules(game=JACKPOT)).house_edge
    assert edge.subs({"d": 8, "meter": sympy.Rational(meter)}) == 0


def test_a_weight_is_bounded_on_both_sides():
    found = bo.price("player", "1.1%", rules=Rules(game=BONUS_CARDS), solve_for="triple").value
    edge = bo.formula("player", Rules(game=BONUS_CARDS)).house_edge.subs("d", 8)
    low, high = (Fraction(found.value) + side * Fraction(found.error_bound) for side in (-1, 1))
    assert edge.subs("triple", low) > sympy.Rational(11, 1000) > edge.subs("triple", high)
    assert found.error_bound < 1e-16


@pytest.mark.lengthy
def test_a_formula_holds_where_weights_and_pays_divide_by_parameters(write):
    game = write(
        """name = "odd"
[parameters]
a = 0.3
b = 2
[bonus_cards]
count = { 0 = 1, 2 = "1 / (1 + a)", 3 = "2 / 3" }
multiplier = { 1 = "b / 7", 2 = "1 / (b + 1)", 5 = "1 / 3" }
[random]
wheel = { 1 = 3, 4 = "1 / b" }
[[bet]]
name = "x"
line = [{ when = "player.natural", pays = "player.bonus * wheel / a" }]
""",
        "odd.toml",
    )
    values = {"a": Fraction(5, 4), "b": Fraction(3, 7)}
    edge = bo.formula("x", game=game).house_edge.subs({"d": 9, **values})
    assert Fraction(edge) == odds("x", game=game, decks=9, parameters=values)["x"].house_edge


def test_weights_whose_chances_have_different_denominators(write):
    text = 'name = "die"\n[random]\ndie = { 1 = 1, 2 = 2, 6 = 3 }\n[[bet]]\nname = "x"\n'
    game = write(text + 'line = [{ when = "tie", pays = "die" }]\n', "die.toml")
    found, tie = chances(odds("x", game=game)["x"]), odds()["tie"].win_probability
    assert [found[1], found[2], found[6]] == [tie / 6, tie / 3, tie / 2]


def test_a_formula_with_an_irrational_pay_prints():
    assert "sqrt(2)" in str(bo.formula("tie", pays=sympy.sqrt(2)))


def test_a_formula_holds_beyond_the_shoes_that_fix_it():
    edge = bo.formula("player-pair", Rules(game=BONUS_CARDS)).house_edge
    rules = Rules(game=BONUS_CARDS, parameters={"triple": "1/3"})
    priced = odds(Shoe(11), "player-pair", rules)["player-pair"]
    assert edge.subs({"d": 11, "triple": sympy.Rational(1, 3)}) == priced.house_edge
    assert bo.formula("player-pair", rules).house_edge.free_symbols == {sympy.Symbol("d")}


@pytest.fixture
def solve(write):
    def solved(pays, edge, draws=""):
        line = f'{{ when = "True", pays = "{pays}" }}'
        text = f'parameters.x = 1\n{draws}\n[[bet]]\nname = "b"\nline = {line}'
        return bo.price("b", edge, rules=Rules(game=write(text, "g.toml")), solve_for="x").value

    return solved


def test_caps_comparisons_and_roots(solve):
    die = "random.die = { 1 = 1, 2 = 1, 3 = 1, 4 = 1, 5 = 1, 6 = 1 }"
    assert solve("min(die, x) - 3", 0, die) == 4
    assert solve("min(die, x) - 3", "-1/6", die) == Fraction(9, 2)
    assert solve("1 if x == 7 else -1", "-100%") == 7
    assert solve("x * x * x - 2", 0) == pytest.approx(math.cbrt(2))
    assert solve("die - 2", 0, 'random.die = { 1 = "x * x", 6 = "x" }') == 4


@pytest.mark.parametrize(
    ("pays", "draws", "message"),
    [
        ("x * x - 4", "", "Several values.*-2.000000 and 2.000000"),
        ("x * x + 4", "", "No x gives"),
        ("die", 'random.die = { 1 = "x", 6 = 1 }', "No x gives.*no weight below 0"),
        ("min(x, 3) - 3", "", "Every x above 3"),
        ("margin", "", "whatever x is"),
        ("die", 'random.die = { 1 = "min(x, 2)", 6 = 1 }', "caps or compares x"),
    ],
)
def test_no_solution_or_several(solve, pays, draws, message):
    with pytest.raises(InputError, match=message):
        solve(pays, 0, draws)


@pytest.mark.parametrize("known", [None, "player.start > 3"])
def test_random_draws_change_no_count_of_cards(known):
    asked = {"by": ["winner", "banker[2].points"], "given": known}
    lucky, plain = odds("player", game=BONUS_CARDS, **asked), odds("player", **asked)
    assert [row[:2] for row in lucky.rows] == [row[:2] for row in plain.rows]
    lines = zip(lucky["player"].by_line, plain["player"].by_line, strict=True)
    assert all(ours.ways == theirs.ways for ours, theirs in lines)


def test_a_games_formulas_are_named_and_any_other_pay_is_stated(cli):
    def assumed(words):
        return " ".join(cli("odds", *words.split()).out.split())

    assert "the game's own pays for Banker and Player, Tie pays 8:1." in assumed("--game cow-cow")
    assert "the nine pays at 9," in assumed("--game cow-cow --set nine_pays=9")
    changed = assumed("banker --game cow-cow --pays 1=9")
    assert "Banker pays 9:1, (Banker's total), push" in changed and "own pays" not in changed
