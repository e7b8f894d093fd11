"""The error bounds of the solvers in floats: that they hold, and that they are not slack."""

import math
import pickle
from fractions import Fraction

import numpy as np
import pytest
from naive_ladder import BANKER, FIGURES, PLAYER, TIE, random_plan

from baccarat_odds import session
from baccarat_odds.display.table import Figure, probability
from baccarat_odds.sequences.process import doubling, endless, in_floats, in_fractions, trials
from baccarat_odds.support.bounds import Bounded, span


def holds(bounded, exact):
    low, high = span(bounded)
    return low <= exact <= high and high - low < 1e-7 * max(1, abs(exact))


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


def test_the_iterative_solver_holds_the_fractions(monkeypatch):
    plan = {"bets": "player", "system": "1-3-2-6", "bankroll": 8, "goal": 8}
    exact = session(**plan)
    monkeypatch.setattr(in_fractions, "_MOST_POSITIONS", 0)
    monkeypatch.setattr(endless, "_MOST_FILL", 0)
    monkeypatch.delattr(endless.linalg, "splu")
    rough = session(**plan)
    assert (exact.method, rough.method) == ("exact", "bounded")
    for key in "goal", "ruin", "mean", "coups_played", "staked":
        assert holds(getattr(rough, key), getattr(exact, key)), key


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


def test_squaring_doubles_the_error_that_it_is_given():
    off_by, unit = 10**6, 2.0**-53  # roundings
    halves = np.full((1, 2, 1), 0.5 * (1 + off_by * unit))
    twice = doubling._twice(doubling._Passage(1, 0, halves, off_by, 0))
    error = twice.weights[0, 0, 0] / 0.25 - 1
    assert 0.99 * twice.roundings * unit < error <= twice.roundings * unit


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


def test_a_bounded_figure_is_a_number():
    found = session("player", coups=1_000)
    assert found.ahead + found.level + found.behind == pytest.approx(1)
    assert f"{found.ahead:.2%}" == "33.46%" and 33 < found.ahead * 100 < 34
    assert pickle.loads(pickle.dumps(found.ahead)).error_bound == found.ahead.error_bound > 0
