"""Sessions on real shoes, and those that are too costly to work out."""

import random
from bisect import bisect_right
from fractions import Fraction
from itertools import accumulate

import naive
import numpy as np
import pytest
from conftest import near
from naive_bettor import CHANCES, play, random_plan

from baccarat_odds import InputError, Procedure, Rules, Shoe, odds, session
from baccarat_odds.engine.dealer import Dealer
from baccarat_odds.sequences import dealing, real_shoes
from baccarat_odds.sequences.process import means, trials
from baccarat_odds.support.bounds import span

PROCEDURE = Procedure(cut_card=11, burn="points")


def coups_of_shoes(seed, shoes):
    """Each shoe of one deck as a list of its coups' hands, by the naive dealer."""
    for row in Dealer(Shoe(1), Rules().drawing, PROCEDURE, seed).deal(0, shoes).cards.tolist():
        cards = [naive.DECK[kind] for kind in row]
        starts = naive.whole_shoe([card.points for card in cards], PROCEDURE)
        yield [naive.play(cards[start:]) for start, _ in starts]


def winner_of(hands):
    player, banker = (sum(card.points for card in hand) % 10 for hand in hands)
    return "tie" if player == banker else "player" if player > banker else "banker"


@pytest.mark.parametrize("seed", range(30))
def test_real_shoes_equal_a_plain_loop(seed):
    bet, base, plan = random_plan(random.Random(seed))
    coups, roads, shoes = 19, [[] for _ in range(25)], coups_of_shoes(seed, 150)
    if seed % 3 == 0:
        coups, plan = None, plan | {"bankroll": plan["bankroll"] or 4, "goal": 2}
    playing = roads
    while playing:  # each session that goes on takes the next shoe
        for road in playing:
            road += map(winner_of, next(shoes))
        playing = [
            r for r in playing if len(r) < (coups or 999) and not play(r, bet, base, **plan)[3]
        ]
    nets, staked, played, why = zip(*(play(road[:coups], bet, base, **plan) for road in roads))

    options = {"coups": coups, "simulate": 25, "seed": seed, "procedure": PROCEDURE}
    found = session({bet: base}, Shoe(1), **options, **plan)
    figures = {"mean": nets, "staked": staked, "coups_played": played}
    figures |= {"ahead": [net > 0 for net in nets], "level": [net == 0 for net in nets]}
    for key in "goal", "ruin_behind", "ruin_not_behind", "stopped_at_limit":
        figures[key] = [reason == key for reason in why]
    if found.mean is None:  # one more session could have outweighed these few
        assert plan["system"] != "flat" or bet == "tie"
        del figures["mean"], figures["staked"]
    for key, values in figures.items():
        values = np.array(values, float)
        expected = values.mean(), values.std(ddof=1) / 5
        assert (getattr(found, key) or (0, 0)) == pytest.approx(expected, abs=1e-9), key
    assert found.percentiles[50].mean == pytest.approx(float(sorted(nets)[12]))
    if found.mean is not None:
        assert found.variance.mean == pytest.approx(np.array(nets, float).var(ddof=1))
        assert found.loss_per_unit_staked.mean == pytest.approx(float(-sum(nets) / sum(staked)))


def test_bets_on_ranks_and_suits_are_settled_by_the_cards():
    def net(player, banker):
        pair, red = player[0].rank == player[1].rank, all(c.color == "red" for c in player + banker)
        return 3 * (11 if pair else -1) + (22 if red else -1)

    nets = [sum(net(*hands) for hands in shoe[:5]) for shoe in coups_of_shoes(0, 300)]
    stakes = {"player-pair": 3, "all-red": 1}
    found = session(stakes, Shoe(1), coups=5, simulate=300, procedure=PROCEDURE)
    assert found.mean.mean == pytest.approx(np.mean(nets))


def test_listing_every_six_points_changes_nothing(monkeypatch):
    plan = {"bets": {"banker": 1, "dragon-7": 1}, "coups": 90, "select": "follow", "simulate": 500}
    listed = session(**plan).to_dict()
    monkeypatch.setattr(real_shoes, "detail_read", lambda reading: "ranks")
    assert session(**plan).to_dict() == listed != session(**plan, seed=1).to_dict()


@pytest.mark.parametrize("shoe", [Shoe(8), Shoe.infinite(), Shoe.from_counts(Shoe(8).counts)])
def test_real_shoes_agree_with_independent_coups(shoe):
    plan = {"coups": 100, "system": "dalembert", "limit": 10, "bankroll": 60, "rebate": "10%"}
    worked, played = (session("player", shoe, simulate=n, **plan) for n in (None, 4_000))
    for key in "ahead", "ruin", "mean", "standard_deviation", "staked", "rebate", "expected_loss":
        assert near(getattr(played, key), float(getattr(worked, key))), key
    assert near(played.percentiles[25], worked.percentiles[25], 1)


@pytest.mark.lengthy
def test_standard_errors_match_the_scatter_between_seeds():
    found = [
        session("tie", Shoe(1), coups=30, bankroll=20, simulate=200, seed=n) for n in range(60)
    ]
    for key in "standard_deviation", "loss_per_unit_staked", "ruin":
        values, errors = zip(*(getattr(each, key) for each in found))
        assert 0.75 < np.std(values, ddof=1) / np.mean(errors) < 1.3, key


def test_the_command(cli):
    words = ["session", "--coups", 20, "--bankroll", 5, "--simulate", 50, "--cut-card", 14]
    document = cli(*words, "--seed", 3, "--format", "json").json
    for key in "ahead", "ruin", "mean", "variance", "standard_deviation", "staked", "coups_played":
        assert set(document[key]) == {"mean", "standard_error"}
    assert document["procedure"]["cut_card"] == "14" and document["seed"] == "3"
    assert document["method"] == "simulated" and not document["independent_coups"]
    for format in "text", "csv":
        text = " ".join(cli(*words, "--format", format).out.split())
        assert "50 sessions, seed 0" in text and "independent" not in text
    assert "Real shoes move" in " ".join(cli(*words[:5]).out.split())
    assert "14 cards behind the cut card" in " ".join(
        cli("session", "--coups", 5, "--cut-card", 14).out.split()
    )
    assert session(coups=9, simulate=9).plot().axes


def martingale_stakes(coups):
    """The mean total staked on Banker: a win starts again at 1, and a loss doubles the mean."""
    stake, total = Fraction(1), 0
    for _ in range(coups):
        total += stake
        stake = CHANCES["banker"] + (2 * CHANCES["player"] + CHANCES["tie"]) * stake
    return total


@pytest.mark.parametrize("coups", [100, 1_200])
def test_a_martingale_with_no_limit_has_its_true_mean(monkeypatch, coups):
    monkeypatch.setattr(trials, "_COUPS_WANTED", 10**6)
    found = session({"banker": 10}, system="martingale", coups=coups)
    staked = 10 * martingale_stakes(coups)
    assert found.method == "simulated" and found.ahead.standard_error > 0
    for figure, truth in (
        (found.staked, staked),
        (found.mean, -staked * odds()["banker"].house_edge),
    ):
        low, high = span(figure)
        assert low <= truth <= high <= low + abs(truth) / 10**8 * (coups > 100)
    text = " ".join(str(found).split())
    assert "Worked out, and not simulated: the mean" in text
    assert ("No standard deviation is given" in text) == (coups > 100) == (found.variance is None)


@pytest.mark.parametrize("select", [None, "second-last"])
@pytest.mark.parametrize(
    "stops", [{}, {"goal": 7}, {"bankroll": 40, "limit": 15, "at_limit": "stop"}]
)
@pytest.mark.parametrize("most_exact", [0, 10**6])
def test_means_from_the_states_equal_those_of_the_distribution(
    monkeypatch, most_exact, stops, select
):
    plan = {"bets": {"banker": 3}, "coups": 11, "system": "fibonacci", "select": select, **stops}
    exact = session(**plan)
    monkeypatch.setattr(means, "_MOST_EXACT", most_exact)
    monkeypatch.setattr(trials, "_MOST_TRIALS", 100)
    monkeypatch.setattr(dealing, "solve", refuse)
    monkeypatch.setattr(trials, "_is_reliable", lambda *given: False)
    found = session(**plan)
    for key in "mean", "variance", "staked", "loss_per_unit_staked":
        low, high = span(getattr(found, key))
        assert low <= getattr(exact, key) <= high <= low + Fraction(not most_exact, 10**8)


def refuse(*given):
    raise dealing.TooCostlyError("too long")


@pytest.mark.parametrize(
    ("coups", "goal", "mean"),
    [(200, 800, "-3037.89"), pytest.param(1_000, 1_000, "-74383931.37", marks=pytest.mark.slow)],
)
def test_a_martingale_with_a_goal_has_its_true_mean(monkeypatch, coups, goal, mean):
    monkeypatch.setattr(trials, "_COUPS_WANTED", 10**6)
    found = session({"player": 10}, system="martingale", coups=coups, goal=goal)
    assert [f"{float(end):.2f}" for end in span(found.mean)] == [mean, mean]


def test_a_mean_that_rare_losses_decide_is_not_given(cli):
    plan = {"bets": "player", "system": "martingale", "coups": 40, "simulate": 500}
    assert session(**plan, limit=16).mean.standard_error > 0
    found = session(**plan, goal=5, rebate="10%")
    for key in "mean", "variance", "staked", "expected_loss", "rebate", "loss_per_unit_staked":
        assert getattr(found, key) is None and found.to_dict().get(key) is None, key
    assert "No mean" in str(found) and found.plot().axes
    words = "session player --system martingale --coups 40 --simulate 500 --figure mean"
    run = cli(*words.split(), "--goal", "5", "--rebate", "10%")
    assert (run.code, run.out) == (2, "") and "too rare to simulate" in run.err


@pytest.mark.slow
def test_a_long_fibonacci_is_answered(cli):
    words = "session banker=10 --system fibonacci --bankroll 10000 --goal 1000 --limit 5000"
    found = cli(*words.split(), "--format", "json").json
    assert found["method"] == "simulated"
    assert found["goal"]["mean"] + found["ruin"]["mean"] == pytest.approx(1)
    assert 0.8 < found["goal"]["mean"] < 10 / 11  # which a fair game would give


@pytest.mark.parametrize(
    ("plan", "words"),
    [
        ({"simulate": 1}, "from 2"),
        ({"simulate": 10**7, "coups": 10**4}, "coups in all"),
        ({"simulate": 9, "seed": -1}, "seed"),
        ({"cut_card": 14, "shoe": Shoe.from_counts([1] * 10)}, "cut card"),
        ({"cut_card": 14, "reshuffle": True}, "no burn, cut card"),
    ],
)
def test_refusals(plan, words):
    with pytest.raises(InputError, match=words):
        session(**{"coups": 5} | plan)


@pytest.mark.parametrize("results", [1, 3, 5_000])
def test_independent_coups_give_each_draw_the_result_whose_share_it_falls_in(results):
    ways = [n % 7 for n in range(1, results + 1)]
    ((_, block),) = trials.IndependentCoups(ways, 5).deal(1_000, range(20))
    ends = [total * 2**64 // sum(ways) for total in accumulate(ways)]
    draws = np.random.PCG64(5).random_raw(20_000).tolist()
    assert block.ravel().tolist() == [bisect_right(ends, draw) for draw in draws]
