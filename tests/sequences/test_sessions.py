"""Sessions, against every sequence of results, closed forms and reference figures."""

import math
import pickle
import random
from collections import Counter
from fractions import Fraction
from itertools import product

import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from baccarat_odds import Bet, InputError, Shoe, odds, session, together
from baccarat_odds.display.table import Figure, probability
from baccarat_odds.sequences.process import doubling, endless, in_floats, in_fractions, trials
from baccarat_odds.sequences.sessions.systems import NAMED
from baccarat_odds.support.bounds import Bounded, span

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


def holds(bounded, exact):
    low, high = span(bounded)
    return low <= exact <= high and high - low < 1e-7 * max(1, abs(exact))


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


@pytest.mark.parametrize("coups", [40, None])
@pytest.mark.parametrize("seed", range(16))
def test_bounds_hold_against_the_fractions(monkeypatch, seed, coups):
    bet, plan = random_plan(seed, coups)
    bet = "player" if bet == "banker" and (len(plan["stakes"]) > 1 or not coups) else bet
    exact = session(bet, **plan)
    assert isinstance(exact.ahead, Fraction)
    monkeypatch.setattr(in_fractions, "MOST_COUPS", 0)
    monkeypatch.setattr(in_fractions, "_MOST_POSITIONS", 0)
    # With tails cut this early, the bounds hold only if they count what was cut.
    monkeypatch.setattr(in_floats, "_THIN", 1e-13)
    monkeypatch.setattr(in_floats, "_BLOCK", 37)
    monkeypatch.setattr(doubling, "_THIN_A_COUP", 1e-13)
    rough = session(bet, **plan)
    assert isinstance(rough.ahead, Bounded)
    for key in FIGURES:
        low, high = span(getattr(rough, key) or Fraction(0))
        assert low <= (getattr(exact, key) or 0) <= high < low + Fraction(1, 1000), key
    assert rough.percentiles == exact.percentiles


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


@pytest.mark.parametrize(("bankroll", "goal"), [(50, 50), (700, 90)])
def test_the_gamblers_ruin(bankroll, goal):
    ratio, found = BANKER / PLAYER, session("player", bankroll=bankroll, goal=goal)
    success = (1 - ratio**bankroll) / (1 - ratio ** (bankroll + goal))
    assert holds(found.goal, success) and holds(found.ruin, 1 - success)
    assert holds(found.coups_played, (bankroll - (bankroll + goal) * success) / (BANKER - PLAYER))


def test_a_long_flat_session_is_binomial():
    found = session("tie", coups=1_000)
    hit, total = TIE.as_integer_ratio()
    few = sum(math.comb(1000, n) * hit**n * (total - hit) ** (1000 - n) for n in range(112))
    assert holds(found.ahead, 1 - Fraction(few, total**1000))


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


@pytest.mark.parametrize(
    ("figure", "digits", "shown"),
    [
        (Figure(Bounded(0.12345678, 1e-12)), None, "0.123457"),
        (Figure(Bounded(0.12345678, 1e-6)), 20, "0.12346"),
        (Figure(Bounded(0.4999, 0.001)), None, "0.50"),
        (Figure(Bounded(7.0, 2.0)), None, "7.0 ± 2.2"),
        (probability(Bounded(1e-30, 1e-20)), None, "<0.000001"),
    ],
)
def test_only_guaranteed_digits_are_shown(figure, digits, shown):
    assert figure.shown(digits) == shown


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


@pytest.mark.parametrize("wrong_by", [5e-7, -5e-7])
def test_the_bound_of_an_endless_session_is_nearly_reached(monkeypatch, wrong_by):
    """A solver that is off by a share leaves that much residual, and as much error in the ends."""

    def sloppy(*system, solved=endless.solved):
        visits, lengths = solved(*system)
        return visits * (1 + wrong_by), lengths

    exact = session("player", bankroll=20, goal=20), session("player", bankroll=30, goal=2)
    monkeypatch.setattr(in_fractions, "_MOST_POSITIONS", 0)
    monkeypatch.setattr(endless, "solved", sloppy)
    rough = session("player", bankroll=20, goal=20), session("player", bankroll=30, goal=2)
    for which, key in [(0, "coups_played"), (0, "staked"), (1, "goal"), (1, "ahead")]:
        found, truth = getattr(rough[which], key), getattr(exact[which], key)
        assert 0.85 < abs(found.value - truth) / found.error_bound <= 1, key


def test_a_solution_with_a_large_residual_is_not_used(monkeypatch):
    def wrong(*system, solved=endless.solved):
        visits, lengths = solved(*system)
        return visits * 1.001, lengths

    monkeypatch.setattr(endless, "solved", wrong)
    monkeypatch.setattr(trials, "_MOST_TRIALS", 100)
    assert session(bankroll=9, goal=9).method == "simulated"


@pytest.mark.parametrize("plan", [{}, {"goal": 10**6}])
def test_the_bound_for_tails_that_are_cut_off_is_nearly_reached(monkeypatch, plan):
    monkeypatch.setattr(in_floats, "_THIN", 1e-7)
    monkeypatch.setattr(doubling, "_THIN_A_COUP", 1e-9)
    found = session("player", coups=300, **plan)
    lost = 1 - (found.ahead + found.level + found.behind)
    assert 0.95 < lost / found.ahead.error_bound <= 1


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


def test_a_bounded_figure_is_a_number():
    found = session("player", coups=1_000)
    assert found.ahead + found.level + found.behind == pytest.approx(1)
    assert f"{found.ahead:.2%}" == "33.46%" and 33 < found.ahead * 100 < 34
    assert pickle.loads(pickle.dumps(found.ahead)).error_bound == found.ahead.error_bound > 0


@pytest.mark.parametrize("rolling", [None, "1.15%"])
@pytest.mark.parametrize(
    "bets", ["banker", "dragon-7", "dragon-bonus-player", {"banker": 10, "tie": 1}]
)
def test_flat_stakes_in_floats_hold_the_fractions(monkeypatch, bets, rolling):
    plan = {"coups": 11, "rolling": rolling, "reshuffle": True}
    exact = session(bets, **plan).distribution
    monkeypatch.setattr(in_fractions, "MOST_COUPS", 0)
    monkeypatch.setattr(doubling, "_QUICKER", 10**4 if isinstance(bets, dict) else 5)
    rough = session(bets, **plan).distribution
    assert {net for net in exact if exact[net] > 1e-18} <= set(rough) <= set(exact)
    assert all(holds(chance, exact[net]) for net, chance in list(rough.items())[::7])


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
