"""Sessions, against every sequence of results, closed forms and reference figures."""

import pickle
from fractions import Fraction

import pytest
from naive_ladder import BANKER, FIGURES, PLAYER, naive, random_plan
from threadpoolctl import threadpool_info, threadpool_limits

from baccarat_odds import Bet, InputError, Shoe, odds, session, together
from baccarat_odds.display.table import Figure
from baccarat_odds.sequences.process import doubling, endless, in_floats, trials
from baccarat_odds.sequences.sessions.systems import NAMED


@pytest.mark.parametrize("seed", range(40))
def test_short_sessions_equal_every_sequence_of_results(seed):
    bet, plan = random_plan(seed, 6)
    found, (sums, nets) = session(bet, **plan), naive(bet, **plan)
    assert {key: getattr(found, key) or 0 for key in FIGURES} == {key: sums[key] for key in FIGURES}
    assert found.distribution == nets
    for percentage, net in found.percentiles.items():
        below = sum(chance for other, chance in nets.items() if other < net)
        assert below < Fraction(percentage, 100) <= below + nets[net]
    assert found.expected_loss == odds(bet)[bet].house_edge * found.staked


@pytest.mark.parametrize(
    ("bet", "plan", "figures"),
    [
        ("banker", {"coups": 100}, {"ahead": 0.4473619380}),
        ("player", {"coups": 100}, {"ahead": 0.4276061966}),
        ("tie", {"coups": 100}, {"ahead": 0.2414741738}),
        ("player", {"coups": 1000}, {"ahead": 0.3345880768}),
        (
            "banker",
            {"coups": 200, "bankroll": 20, "goal": 10},
            {"ruin": 0.1715952623, "goal": 0.3748624925, "mean": -1.5577005499},
        ),
        ("player", {"bankroll": 50, "goal": 50}, {"goal": 0.2034206462}),
        (
            "player",
            {"coups": 100, "bankroll": 63, "system": "martingale", "limit": 32},
            {"ruin": 0.3468628865, "ahead": 0.4657874325, "mean": -3.0107373270},
        ),
        (
            "player",
            {"coups": 100, "bankroll": 50, "system": "1-3-2-6"},
            {"ruin": 0.0185690818, "ahead": 0.4311842223, "mean": -2.4318497613},
        ),
    ],
)
def test_reference_figures(bet, plan, figures):
    found = session(bet, **plan)
    assert {key: round(float(getattr(found, key)), 10) for key in figures} == figures


@pytest.mark.parametrize("system", ["martingale", "paroli", "d'Alembert", "fibonacci"])
@pytest.mark.parametrize("plan", [{"coups": 300}, {"bankroll": 60, "goal": 20}])
def test_no_system_changes_the_edge(system, plan):
    found = session("player", system=system, limit=13, **plan)
    assert float(found.mean) / float(found.staked) == pytest.approx(
        float(PLAYER - BANKER), rel=1e-7
    )


@pytest.mark.parametrize(
    ("system", "results", "stakes"),
    [
        ("martingale", "LLPLWL", [1, 2, 4, 4, 8, 1]),
        ("paroli", "WWWWLW", [1, 2, 4, 1, 2, 1]),
        ("dalembert", "WLLPWL", [1, 1, 2, 3, 3, 2]),
        ("fibonacci", "LLLLLWWWLL", [1, 1, 2, 3, 5, 8, 3, 1, 1, 1]),
    ],
)
def test_the_named_systems_stake_as_described(system, results, stakes):
    state, staked = None, []
    for result in "P" + results[:-1]:
        state, stake = NAMED[system].rule(state, "LPW".index(result) - 1)
        staked.append(stake)
    assert staked == stakes


def test_a_system_of_ones_own():
    def doubling(stake, result):
        stake = 1 if stake is None or result > 0 else stake - result
        return stake, stake

    own, named = (
        session("player", coups=30, bankroll=200, system=s) for s in (doubling, "martingale")
    )
    assert own.distribution == named.distribution


def test_a_martingale_needs_no_limit_beside_a_bankroll():
    free, capped = (
        session(coups=300, bankroll=40, system="martingale", limit=n) for n in (None, 512)
    )
    assert float(free.ruin) == pytest.approx(float(capped.ruin), abs=1e-10)


def test_several_bets_share_the_coup():
    stakes = {"banker": 10, "tie": 1, "dragon-7": 2}
    one, found = together(stakes), session(stakes, coups=3, bankroll=1000)
    assert (found.mean, found.variance) == (-3 * one.expected_loss, 3 * one.variance)


@pytest.mark.parametrize(
    ("plan", "words"),
    [
        ({}, "for ever"),
        ({"bankroll": 10}, "for ever"),
        ({"bets": Bet("x", [("Any", "cards > 0", 0)]), "bankroll": 5, "goal": 5}, "for ever"),
        ({"bets": {"banker": 20}, "coups": 5, "bankroll": 10}, "above the bankroll"),
        ({"coups": 5, "stakes": [5, 9], "step_on": "win", "limit": 2}, "above the limit"),
        ({"coups": 5, "stakes": [1, 2]}, "step_on"),
        ({"coups": 5, "system": "labouchere"}, "Unknown system"),
        ({"coups": 5, "system": lambda state, result: 3}, r"Return \(state, stake\)"),
        ({"coups": 10**6, "goal": 3}, "100,000 coups"),
        ({"coups": 10**7, "bets": "dragon-7", "stakes": [1]}, "100,000 coups"),
        ({"coups": 10**7, "bets": {"banker": 1, "dragon-7": 3}}, "reshuffle=True"),
        ({"coups": 10**7, "bets": {"banker": 1, "tie": 9}, "reshuffle": True}, "Lower `coups`"),
        ({"coups": 1000, "bets": "dragon-7", "system": "martingale"}, "`limit`"),
        ({"bankroll": 10**6, "goal": 10**6}, "too long to simulate"),
        ({"coups": 5, "goal": "50%"}, "share of the bankroll"),
    ],
)
def test_refusals(plan, words):
    with pytest.raises(InputError, match=words):
        session(**plan)


def test_the_command(cli, tmp_path):
    words = [
        "session",
        "player=2",
        "--coups",
        "1000",
        "--bankroll",
        "100",
        "--goal",
        "50",
        "--result",
        "10",
        "--rebate",
        "10%",
    ]
    document = cli(*words, "--format", "json").json
    assert set(document["ruin"]) == set(document["at_least"]) == {"value", "error_bound"}
    assert "independent" in cli(*words).out
    assert "value_error_bound" in cli(*words, "--format", "csv").out
    assert cli(*words, "--out", tmp_path / "session.xlsx").code == 0
    short = cli("session", "--coups", 1, "--decks", 6, "--format", "json").json
    assert Fraction(short["ahead"]) == odds(Shoe(6))["banker"].win_probability
    assert session(coups=1000).plot().axes and session(coups=1).plot().axes
    assert session(coups=1000).to_frame(floats=True).value[0] > 0.3


def test_no_float_gets_into_the_fractions():
    found = session("tie", bankroll=1, goal=10)
    assert Figure(found.coups_played).shown(20) == "1.65381277560988025028"
    assert found.expected_loss == odds()["tie"].house_edge * found.coups_played


def test_a_percentage_is_a_share_of_the_bankroll(cli):
    words = ["session", "--coups", 9, "--bankroll", 8, "--format", "json"]
    shares = cli(*words, "--goal", "50%", "--result", "-25%").json
    assert shares == cli(*words, "--goal", 4, "--result", -2).json


@pytest.mark.parametrize("stakes", ["1-2-4", "1 - 2 - 4", "1–2–4", "10e-1,2,4"])
def test_a_ladder_as_books_write_it(cli, stakes):
    words = ["session", "--coups", 5, "--step-on", "loss", "--stakes"]
    assert cli(*words, stakes).out == cli(*words, "1,2,4").out != ""


def test_ruin_while_ahead_is_told_apart():
    # A win calls for 9, which 3 + 1 cannot cover, and a loss leaves 2.
    found = session("player", coups=1, bankroll=3, stakes=[1, 9], step_on="win")
    assert (found.ruin, found.ruin_not_behind, found.ruin_behind) == (PLAYER, PLAYER, 0)
    assert "Ruin, but ending level or ahead" in str(found)
    for coups in 9, 300:  # exact, and bounded
        assert "Ruin, but" not in str(session("player", coups=coups, bankroll=3))


def test_huge_fractions_print():
    found = session("tie", coups=200, bankroll=10)
    assert found.variance.denominator > 10**4300
    assert repr(found.variance).startswith("Fraction(") and "/" in str(found.variance)
    assert repr(vars(found)) and pickle.loads(pickle.dumps(found)).variance == found.variance


@pytest.mark.parametrize(
    ("module", "name", "plan"),
    [
        (doubling, "_twice", {"coups": 300}),
        (in_floats, "thick_part", {"coups": 300, "goal": 50, "system": "paroli"}),
        (endless.linalg, "splu", {"bankroll": 30, "goal": 30}),
    ],
)
def test_the_matrix_library_has_no_threads_to_spin(monkeypatch, module, name, plan):
    threads, work = set(), getattr(module, name)

    def watched(*arguments):
        if not threads:
            threads.update(pool["num_threads"] for pool in threadpool_info())
        return work(*arguments)

    monkeypatch.setattr(module, name, watched)
    with threadpool_limits(2):
        session(**plan)
    assert threads == {1}


@pytest.mark.parametrize(
    "plan",
    [
        {"bets": "player", "coups": 60},
        {"bets": {"banker": 25}, "coups": 30, "rebate": "10%"},
        {"bets": "tie", "coups": 40, "bankroll": 15},
    ],
)
def test_the_bands_hold_the_results_between_their_edges(plan):
    found = session(**plan)
    bands, chances = found.to_dict()["bands"], found.distribution
    assert bands[0]["from"] is bands[-1]["below"] is None and 5 < len(bands) <= 20
    for band in bands:
        low, high = Fraction(band["from"] or -(10**9)), Fraction(band["below"] or 10**9)
        assert Fraction(band["chance"]) == sum(p for n, p in chances.items() if low <= n < high)
        assert Fraction(band["or_more"]) == sum(p for n, p in chances.items() if low <= n)
    assert sum(Fraction(band["chance"]) for band in bands) == 1
    (width,) = {Fraction(band["below"]) - Fraction(band["from"]) for band in bands[1:-1]}
    assert width in {n * 10**power for n in (1, 2, 5) for power in range(3)}
    # The end bands hold a width each, and beyond that one session in 10,000 at most.
    first, last = Fraction(bands[0]["below"]), Fraction(bands[-1]["from"])
    tail = Fraction(1, 10_000)
    assert sum(p for n, p in chances.items() if n < first - width) < tail
    assert sum(p for n, p in chances.items() if n >= last + width) <= tail
    assert min(Fraction(bands[end]["chance"]) for end in (0, -1)) >= tail


@pytest.mark.parametrize("plan", [{"bankroll": 4_000}, {"limit": 50}])
def test_floats_are_not_given_up_where_a_bankroll_or_limit_slows_their_spread(monkeypatch, plan):
    """Each spreads quickly at first. The room is only a little more than it comes to need."""
    monkeypatch.setattr(in_floats, "MAX_NETS", 2_400_000 if "bankroll" in plan else 6_600_000)
    assert session("banker", system="dalembert", coups=700, **plan).method == "bounded"


def test_floats_that_would_not_finish_are_given_up_early(monkeypatch):
    played, play = [], in_floats._Walk.play
    monkeypatch.setattr(in_floats._Walk, "play", lambda *given: played.append(play(*given)))
    monkeypatch.setattr(trials, "_MOST_TRIALS", 100)
    assert session({"banker": 10}, system="dalembert", coups=1_000).method == "simulated"
    assert len(played) < 200
