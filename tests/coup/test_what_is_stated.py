"""A figure must be the one that its label and its assumptions say that it is."""

from fractions import Fraction

import pytest
import sympy
from conftest import ROOT

import baccarat_odds as bo

JACKPOT = ROOT / "examples" / "jackpot.toml"
DERIVED = """
[parameters]
win = "1 - commission"
[[bet]]
name = "banker"
line = [{ when = "banker.wins", pays = "win" }, { when = "tie", pays = "push" }]
"""
CAPPED = """
[parameters]
meter = 50
[[bet]]
name = "tie"
line = [{ when = "tie", pays = "min(meter, 100)" }]
"""


def test_fair_odds_give_no_edge_in_a_game_with_a_fee():
    fair = bo.odds("dragon-7", game="lightning")["dragon-7"].fair_odds
    bet = bo.catalogue()["dragon-7"].with_pay(fair)
    assert bo.odds(bet, game="lightning")["dragon-7"].house_edge == 0


def test_a_bet_taken_from_a_game_follows_its_parameters():
    bet, game = bo.catalogue(bets="jackpot", game=JACKPOT)["jackpot"], {"game": JACKPOT}
    raised = game | {"set": {"meter": 1_000_000}}
    assert bo.odds(bet, **raised) == bo.odds("jackpot", **raised) != bo.odds("jackpot", **game)
    assert bo.odds(bet) == bo.odds("jackpot", **game)


def test_a_formula_carries_a_commission_through_the_whole_game(write):
    game = write(DERIVED, "game.toml")
    found = bo.formula("banker", game=game, commission="4%")
    assert found.house_edge.subs(found.d, 8) == bo.odds(commission="4%")["banker"].house_edge
    assert found.to_dict()["rules"]["commission"] == "1/25"
    with pytest.raises(bo.InputError, match="win depends on the commission"):
        bo.formula("banker", game=game, commission=sympy.Symbol("c"))


def test_a_commission_that_is_capped_cannot_be_a_symbol(write):
    game = write(CAPPED.replace("meter, 100", "9 - commission, 8.5"), "game.toml")
    with pytest.raises(bo.InputError, match="comparison depends on the commission"):
        bo.formula("tie", game=game, commission=sympy.Symbol("c"))


def test_a_formula_takes_a_parameter_that_is_set_to_its_own_value(write):
    found = bo.formula("tie", game=write(CAPPED, "game.toml"), set={"meter": 50})
    assert found.house_edge.subs(found.d, 8) == bo.odds(tie_pays=50)["tie"].house_edge


@pytest.mark.parametrize(
    ("more", "loss"),
    [
        ("banker.wins and banker.total == 6", "Player wins"),
        ("tie and cards == 6 or banker.wins and cards == 5", "Player wins"),
        ("player.wins and player.natural", "Anything else"),
        ("tie and cards == 6 or player.pair", "Anything else"),
        ("cards == 6", "Anything else"),
    ],
)
def test_a_loss_is_named_for_the_other_side_only_if_it_is_all_of_its_wins(more, loss):
    bet = bo.Bet("own", [("More", more, 2), ("Win", "banker.wins", 1), ("Tie", "tie", 0)])
    last = bo.odds(bet)["own"].lines[-1]
    assert last.label == loss
    assert (last.probability == bo.chance("player.wins").probability) == (loss == "Player wins")


def test_set_beats_a_rules_file(write):
    rules = write('commission = "5%"\ntie_pays = 9', "rules.toml")
    found = bo.odds(rules=rules, set="commission=4%")
    assert [found[name].lines[0].pays for name in ("banker", "tie")] == [Fraction(24, 25), 9]


def test_a_pay_for_a_bet_that_was_not_chosen_is_refused(cli):
    run = cli("odds", "banker", "--pays", "tie=9")
    assert run.code == 2 and "write --pays banker:tie=9" in run.err
    assert not cli("odds", "banker", "--pays", "banker:tie=9").err


def test_only_a_system_of_the_users_own_takes_the_fee_on_a_push_for_a_loss():
    def staked(system):
        return bo.session("player", coups=2, system=system, game="golden-wealth").staked

    main = bo.odds()
    assert staked("martingale") == 2 + main["banker"].win_probability
    doubles = staked(lambda state, result: (None, 2 if result < 0 else 1))
    assert doubles == 3 - main["player"].win_probability


def test_proofread_does_not_pass_figures_under_each_others_names(write):
    table = bo.odds("tie").render("markdown", only="return")
    sentence = "For this bet the house edge is {}, and the return to player is {}."

    def verdict(*figures):
        page = write(f"{table}\n{sentence.format(*figures)}\n", "page.md")
        return bo.proofread(page, "tie").verdict

    assert verdict("14.36%", "85.64%") == "consistent"
    assert verdict("85.64%", "14.36%") == "inconclusive"
