"""Selections, strategies and table conventions, by each method, against a naive bettor."""

import math
import pickle
import random
from collections import Counter
from fractions import Fraction
from itertools import product

import pytest
from conftest import near
from naive_bettor import CHANCES, PAYS, over_every_road, random_plan

from baccarat_odds import Bet, InputError, odds, session, together
from baccarat_odds.sequences import dealing
from baccarat_odds.sequences.process import in_fractions, trials
from baccarat_odds.sequences.process.process import TooCostlyError
from baccarat_odds.support.bounds import span

ENDS = ["goal", "ruin_behind", "ruin_not_behind", "stopped_at_limit", "staked", "coups_played"]
FIGURES = [*ENDS, "ahead", "level", "ruin", "mean", "variance"]


def refuse(*arguments):
    raise TooCostlyError("too long")


@pytest.mark.parametrize("seed", range(90))
def test_short_sessions_equal_every_road(seed):
    bet, base, plan = random_plan(random.Random(seed))
    found, (sums, nets) = (
        session({bet: base}, coups=5, **plan),
        over_every_road(bet, base, 5, **plan),
    )
    assert found.distribution == nets
    assert {key: getattr(found, key) or 0 for key in ENDS} == {key: sums[key] for key in ENDS}
    assert (found.ruin or 0) == sums["ruin_behind"] + sums["ruin_not_behind"]
    assert found.loss_per_unit_staked == found.expected_loss / found.staked


@pytest.mark.parametrize("coups", [12, None])
@pytest.mark.parametrize("seed", range(40))
def test_floats_and_simulation_agree_with_the_fractions(monkeypatch, seed, coups):
    bet, base, plan = random_plan(random.Random(seed))
    if plan["all_in"] or not coups:  # whose amounts must stay whole, and few
        bet, plan["select"] = "player" if bet == "banker" else bet, None
    if not coups:
        plan |= {"bankroll": plan["bankroll"] or 7, "goal": plan["goal"] or 4}
    monkeypatch.setattr(in_fractions, "_MOST_POSITIONS", 1_000)
    monkeypatch.setattr(in_fractions, "_MOST_FRACTIONS", 10**5)
    exact = session({bet: base}, coups=coups, **plan)
    monkeypatch.setattr(in_fractions, "MOST_COUPS", 0)
    monkeypatch.setattr(in_fractions, "_MOST_POSITIONS", 0)
    rough = session({bet: base}, coups=coups, **plan)
    monkeypatch.setattr(dealing, "solve", refuse)
    monkeypatch.setattr(trials, "_MOST_TRIALS", 10_000)
    played = session({bet: base}, coups=coups, **plan)
    assert [each.method for each in (exact, rough, played)] == ["exact", "bounded", "simulated"]
    for key in FIGURES:
        if (figure := getattr(exact, key)) is not None:
            low, high = span(getattr(rough, key))
            assert low <= figure <= high < low + Fraction(1, 10**6) * max(1, figure), key
            estimate = getattr(played, key)
            assert estimate == figure or near(estimate, figure, 5e-4 * max(1, figure)), key


def test_reference_figures():
    plan = {"coups": 100, "system": "dalembert", "limit": 10}
    ahead = [session("player", at_limit=rule, **plan).ahead for rule in ("restart", "stay")]
    assert [round(float(chance), 4) for chance in ahead] == [0.4106, 0.5582]
    following = session(coups=300, select="follow")
    assert round(100 * float(following.loss_per_unit_staked), 4) == 1.1453
    assert round(float(session("dragon-7", coups=69).ahead), 6) == 0.462432


def test_the_table_shows_that_no_selection_changes_an_edge(cli):
    text = " ".join(cli("session", "--coups", 9, "--select", "against").out.split())
    assert "Total staked" in text and "1.0579% on Banker and 1.2351% on Player" in text


def test_each_side_may_have_its_own_stake_and_side_bets_ride_along():
    found = session({"banker": 3, "player": 5, "tie": 1}, coups=2, select="follow")
    after = {"banker": {"banker": 3, "tie": 1}, "player": {"player": 5, "tie": 1}}
    losses = (CHANCES[side] * together(stakes).expected_loss for side, stakes in after.items())
    assert found.expected_loss == sum(losses)


def follow_and_double(state, winner, result):
    side, stake = state or (None, 1)
    stake = 1 if result > 0 else stake * 2 if result < 0 else stake
    side = winner if winner in ("banker", "player") else side
    return (side, stake), {side: stake} if side else {}


@pytest.mark.parametrize(
    "plan",
    [{}, {"limit": 3, "at_limit": "stay"}, {"limit": 4, "at_limit": "stop", "bankroll": 9}],
)
def test_a_strategy_equals_the_named_selection_and_system(plan):
    own = session(strategy=follow_and_double, coups=8, **plan)
    named = session(select="follow", system="martingale", coups=8, **plan)
    assert own.distribution == named.distribution and own.staked == named.staked
    assert own.stopped_at_limit == named.stopped_at_limit


def test_a_strategy_may_bet_on_anything_or_sit_out():
    calls = []

    def after_a_tie(state, winner, result):
        calls.append((state, winner, result))
        return None, {"tie": {"dragon-7": 2, "tie": 0}, "player": {"panda-8": 1}}.get(winner, {})

    found, edges = session(strategy=after_a_tie, coups=4), odds(["dragon-7", "panda-8"])
    assert calls[0] == (None, None, 0) and (None, "banker", 80) in calls
    assert (None, "player", 80) not in calls  # a Dragon 7 is a win for Banker
    assert found.staked == 3 * (2 * CHANCES["tie"] + CHANCES["player"])
    dragon, panda = (bet.house_edge for bet in edges.values())
    assert found.expected_loss == 3 * (2 * CHANCES["tie"] * dragon + CHANCES["player"] * panda)


def test_a_strategy_that_never_bets():
    found = session(strategy=lambda state, winner, result: (None, {}), coups=300)
    assert float(found.level) == pytest.approx(1) and found.loss_per_unit_staked is None
    assert "ending level" in str(found)


def test_a_system_with_too_many_states_is_simulated(monkeypatch):
    def labouchere(line, result):
        line = line or (1, 2, 3)
        if result:
            line = (line[1:-1] or (1, 2, 3)) if result > 0 else (*line, int(-result))
        return line, sum(line[:1] + line[1:][-1:])

    exact = session("player", coups=12, bankroll=100, system=labouchere)
    monkeypatch.setattr("baccarat_odds.sequences.process.process.MAX_STATES", 20)
    monkeypatch.setattr(trials, "_MOST_TRIALS", 20_000)
    played = session("player", coups=12, bankroll=100, system=labouchere)
    assert (exact.method, played.method) == ("exact", "simulated")
    assert all(near(getattr(played, key), getattr(exact, key)) for key in ("ahead", "ruin", "mean"))


def test_a_bankroll_must_cover_the_worst_loss():
    tripled = Bet("tripled", [("Win", "player.wins", 3), ("Tie", "tie", 0), ("Loss", "True", -3)])
    found = session(tripled, coups=1, bankroll=5)
    assert found.ruin == CHANCES["banker"] and found.staked == 1
    all_in = session(tripled, coups=2, bankroll=5, all_in=True)
    assert all_in.distribution[-5] == all_in.ruin == CHANCES["banker"] ** 2
    assert all_in.staked == 2 - CHANCES["banker"] / 3
    with pytest.raises(InputError, match="can cost 3"):
        session(tripled, coups=1, bankroll=2)


@pytest.mark.parametrize(("rule", "all_in"), list(product(["restart", "stay", "stop"], [0, 1])))
def test_the_assumptions_say_which_conventions_hold(cli, rule, all_in):
    words = ["--coups", 3, "--bankroll", 9, "--system", "martingale", "--limit", 2]
    run = cli("session", *words, "--at-limit", rule, *["--all-in"] * all_in)
    text = " ".join(run.out.split())
    assert {"restart": "starts again", "stay": "it stays", "stop": "it stops"}[rule] in text
    assert ("going all in" in text) == all_in


def test_a_result_can_be_pickled_whatever_played_it():
    for plan in [{"system": lambda s, r: (None, 1)}, {"strategy": follow_and_double}, {}]:
        for found in session(coups=5, **plan), session(coups=5, simulate=20, **plan):
            assert pickle.loads(pickle.dumps(found)).to_dict() == found.to_dict()


@pytest.mark.parametrize(
    ("plan", "words"),
    [
        ({"select": "hunch"}, "Unknown selection"),
        ({"select": "follow", "bets": "tie"}, "neither has one"),
        ({"at_limit": "stay"}, "needs a `limit`"),
        ({"all_in": True}, "needs a `bankroll`"),
        ({"strategy": "follow"}, "Give a function"),
        ({"strategy": follow_and_double, "system": "paroli"}, "Leave out `system`"),
        ({"strategy": follow_and_double, "bets": "tie"}, "Leave out `bets`"),
        ({"strategy": lambda *seen: (None, 5)}, r"Return \(state, \{bet: stake\}\)"),
        ({"strategy": lambda *seen: ([], {})}, "hashed"),
        ({"strategy": lambda *seen: (None, {"bankr": 1})}, "Did you mean"),
        ({"strategy": lambda *seen: (None, {"tie": -1})}, "above 0"),
        (
            {"strategy": lambda *seen: (None, {"tie": 1, Bet("tie", [("x", "cards == 4", 1)]): 1})},
            "Rename",
        ),
        (
            {"coups": None, "bankroll": 9, "goal": 9}
            | {"strategy": lambda state, winner, result: (None, {} if winner else {"tie": 1})},
            "for ever",
        ),
    ],
)
def test_refusals(plan, words):
    with pytest.raises(InputError, match=words):
        session(**{"coups": 5} | plan)


def test_staying_at_the_limit_goes_by_the_side_that_is_bet_next():
    """The limit is 4: a Martingale reaches it at 2 times Banker's stake, and 4 times Player's."""
    stakes, nets = {"banker": 2, "player": 1}, Counter()
    for road in product(CHANCES, repeat=7):
        multiple, net, side = 1, 0, None
        for winner in road:
            next_side = side if winner == "tie" else winner
            if side:
                net += min(4, multiple * stakes[side]) * PAYS[side][winner]
                holds = multiple * stakes[side] >= 4 and 2 * multiple * stakes[next_side] > 4
                if winner == side:
                    multiple = 1
                elif winner != "tie" and not holds:
                    multiple *= 2
            side = next_side
        nets[net] += math.prod(CHANCES[winner] for winner in road)
    plan = {"system": "martingale", "select": "follow", "limit": 4, "at_limit": "stay"}
    assert session(stakes, coups=7, **plan).distribution == nets


def test_going_all_in_can_just_reach_a_goal():
    """From 0.5 left, two wins on Banker end 0.40125 ahead, which is no whole twentieth."""
    plan = {"system": "flat", "select": None, "limit": None, "at_limit": "restart"}
    plan |= {"bankroll": Fraction(3, 2), "goal": Fraction(401, 1_000), "all_in": True}
    assert session(coups=3, **plan).goal == over_every_road("banker", 1, 3, **plan)[0]["goal"]


def test_all_in_stakes_what_covers_the_worst_loss(monkeypatch):
    bet = Bet("double", [("Win", "player.wins", 2), ("Tie", "tie", 0), ("Loss", "True", -2)])
    exact = session(bet, bankroll=3, goal=4, all_in=True)
    monkeypatch.setattr(in_fractions, "_MOST_POSITIONS", 0)
    rough = session(bet, bankroll=3, goal=4, all_in=True)
    assert (exact.method, rough.method) == ("exact", "bounded")
    assert exact.mean == -odds(bet)["double"].house_edge * exact.staked
    assert rough.staked == pytest.approx(float(exact.staked))


def test_stopping_at_the_limit_with_enough_for_one_side_is_no_ruin():
    """A first loss leaves 1 or 3, which covers Banker's stake of 1, and then calls for too much."""
    plan = {"select": "follow", "stakes": [1, 9], "step_on": "loss", "limit": 3, "at_limit": "stop"}
    found = session({"banker": 1, "player": 3}, coups=2, bankroll=4, **plan)
    assert found.behind > 0 == found.ruin
