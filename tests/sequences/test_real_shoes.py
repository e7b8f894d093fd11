"""Many coups answer for the shoe that they state, and `reshuffle` for independent coups."""

import math
import pickle
import re
from collections import Counter
from itertools import permutations

import naive
import pytest
from conftest import near

from baccarat_odds import Bet, InputError, Rules, Shoe, chance, odds, session, streaks
from baccarat_odds.sequences import real_shoes

KINGS = "count(rank='K') >= 1"


@pytest.fixture(autouse=True)
def fewer_shoes(monkeypatch):
    monkeypatch.setattr(real_shoes, "_CARDS_WANTED", 4_200_000)


def test_a_bet_that_counts_a_rank_is_played_on_real_shoes():
    found = session("matching-dragon-8", coups=70)
    assert near(found.ahead, 0.096) and near(found.standard_deviation, 8.65)
    reshuffled = session("matching-dragon-8", coups=70, reshuffle=True)
    assert f"{float(reshuffled.ahead):.6f}" == "0.144842" and "Real" not in str(reshuffled)


@pytest.mark.parametrize("plan", [{"bankroll": 20, "goal": 20}, {"coups": 70, "limit": 4}])
def test_so_is_one_that_a_strategy_makes_later(plan):
    def after_a_coup(state, winner, result):
        return None, {"matching-dragon-8": 1} if winner else {"banker": 1}

    assert not session(strategy=after_a_coup, **plan).to_dict()["independent_coups"]


def test_a_jackpot_does_not_hide_that_the_usual_wins_share_their_cards():
    bet = Bet("mixed", [("Pairs", "player.pair and banker.pair", 500), ("Short", "cards == 4", 1)])
    assert session(bet, coups=70).method == "simulated"


def test_no_shoe_deals_more_kings_than_it_has(cli):
    found = chance(KINGS, coups=80)
    assert not any(map(float, found.number_chances[33:])) and float(found.number_chances[31]) > 0
    assert near(found.expected, 80 * found.probability) and near(found.standard_deviation, 1.905)
    assert pickle.loads(pickle.dumps(found)).to_dict() == found.to_dict() and found.plot().axes
    words = "chance", KINGS, "--coups", 80, "--reshuffle", "--format", "json"
    assert cli(*words).json["method"] == "exact"
    assert (
        round(float(sum(chance(KINGS, coups=80, reshuffle=True).number_chances[33:])), 3) == 0.063
    )


@pytest.mark.parametrize(
    ("condition", "decks", "coups", "most"),
    [
        ("count(rank='K') == 4", 1, 8, 1),
        ("count(rank='K') == 6", 8, 60, 5),
        ("tie and player[0].rank == 'K' and player[0].suit == 'h' and cards == 6", 2, 3, 2),
    ],
)
def test_nor_does_a_rare_event_outlast_its_cards(condition, decks, coups, most):
    found = chance(condition, decks=decks, coups=coups)
    assert not any(map(float, found.number_chances[most + 1 :]))
    assert found.expected == coups * found.probability


@pytest.mark.parametrize("decks", [1, 6, 8])
def test_the_main_bets_stay_exact(decks):
    found = [session(bet, decks=decks, coups=40) for bet in ("banker", "player", "tie")]
    found += [streaks(decks=decks, coups=40), chance("tie", decks=decks, coups=40)]
    assert {each.method for each in found} == {"exact"}


@pytest.mark.lengthy
def test_a_small_shoe_equals_every_order_of_its_cards():
    """Ten cards deal a second coup only after one of four cards. Otherwise they are reshuffled."""
    points = [0, 0, 0, 0, 8, 8, 8, 9, 9, 9]
    cards = {card.points: card for card in naive.DECK}
    firsts, both = Counter(), Counter()
    orders = set(permutations(points))

    def play(order):
        hands = naive.play([cards[each] for each in order])
        player, banker = (sum(card.points for card in hand) % 10 for hand in hands)
        return "T" if player == banker else "BP"[player > banker], sum(map(len, hands))

    for order in orders:
        winner, used = play(order)
        firsts[winner] += 1 / len(orders)
        both[winner, play(order[4:])[0] if used == 4 else None] += 1 / len(orders)

    def twice(winner):
        return both[winner, winner] + both[winner, None] * firsts[winner]

    shoe = Shoe.from_counts([points.count(n) for n in range(10)])
    assert abs(twice("T") - firsts["T"] ** 2) > 0.005
    assert near(chance("tie", shoe, coups=2).number_chances[2], twice("T"))
    assert near(session("tie", shoe, coups=2, result=16).at_least, twice("T"))
    assert near(streaks("tie", shoe, coups=2, length=2).at_least_one, twice("T"))
    assert near(streaks("player", shoe, coups=2, ties="break").longest_chances[2], twice("P"))
    assert near(streaks("tie", shoe, pays={2: 10}).house_edge, 1 - 11 * twice("T"))


@pytest.mark.lengthy
@pytest.mark.parametrize(
    "asked",
    [
        {"side": "banker", "length": 4, "coups": 120},
        {"side": "chop", "length": 4, "decisions": 70},
        {"side": "either", "length": 5, "coups": 30, "ties": "break"},
    ],
)
def test_streaks_in_real_shoes_agree_with_independent_coups(monkeypatch, asked):
    worked = streaks(**asked)
    monkeypatch.setattr(real_shoes, "HARMLESS", 0)
    dealt = streaks(**asked)
    assert dealt.method == "simulated" and dealt.plot().axes
    for key in "at_least_one", "number", "longest":
        assert near(getattr(dealt, key), float(getattr(worked, key))), key
    for key in "number_chances", "longest_chances", "from_here":
        assert near(getattr(dealt, key)[3], float(getattr(worked, key)[3])), key
    longer = sum(map(float, dealt.longest_chances[asked["length"] :]))
    assert longer == pytest.approx(float(dealt.at_least_one))


def test_coups_that_are_not_as_given_are_passed_over(monkeypatch):
    asked = {"condition": "player.wins", "given": "player.start == 7", "coups": 12}
    worked = chance(**asked, reshuffle=True)
    monkeypatch.setattr(real_shoes, "HARMLESS", 0)
    dealt = chance(**asked)
    assert near(dealt.expected, worked.expected)
    assert near(dealt.number_chances[8], worked.number_chances[8])


def test_a_streak_bet_in_real_shoes_agrees_too(monkeypatch):
    worked = streaks(pays="2=1,4=5")
    monkeypatch.setattr("baccarat_odds.sequences.streaks.HARMLESS", 0)
    dealt = streaks(pays="2=1,4=5")
    assert near(dealt.house_edge, worked.house_edge) and "±" in str(dealt)
    for line, exact in zip(dealt.lines, worked.lines, strict=True):
        assert line[:2] == exact[:2] and near(line[2], exact[2])


def test_a_streak_bet_is_dealt_where_one_card_makes_every_decision():
    """Each shoe has one decision at most, and its nine is as likely to go to either hand."""
    found = streaks("player", Shoe.from_counts([60, *[0] * 8, 1]), pays="2=1,4=5")
    assert near(found.house_edge, 1 / 4) and "Simulated" in str(found)


def test_a_game_may_be_dealt_from_a_continuous_shuffler(write):
    plan = {"bets": "super-7s", "game": "7-up", "coups": 60}
    worked, played = session(**plan), session(**plan, simulate=20_000)
    assert played.to_dict()["independent_coups"] and near(played.ahead, float(worked.ahead))
    assert math.isclose(played.variance, worked.variance)
    assert odds("banker", game="7-up", after="B")["banker"].house_edge == (
        odds("banker", game="7-up")["banker"].house_edge
    )
    dealt_down = write('game = "7-up"\nreshuffle = false', "down.toml")
    assert float(worked.ahead) - float(session(**plan | {"game": dealt_down}).ahead) > 0.03
    with pytest.raises(InputError, match="true or false"):
        Rules(game=write('reshuffle = "no"', "bad.toml"))


@pytest.mark.parametrize(
    "ask",
    [
        lambda **more: chance("player.wins", player="K K", coups=40, **more),
        lambda **more: chance(KINGS, decks=1, coups=50_000, **more),
        lambda **more: session("big", decks=1, coups=50_000, **more),
        lambda **more: streaks("tie", decks=1, pays={7: 10**7}, **more),
    ],
)
def test_what_real_shoes_cannot_answer_is_refused(ask):
    with pytest.raises(InputError, match=re.escape("reshuffle=True")):
        ask()
    assert ask(reshuffle=True).to_dict()["reshuffle"]


def test_pairs_share_a_small_shoe_though_no_one_card_has_an_effect():
    assert session("either-pair", decks=1, coups=7).method == "simulated"
    assert session("either-pair", decks=8, coups=70).method == "exact"
