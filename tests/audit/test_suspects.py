"""The known faults that counts fit, and those that a sample could miss."""

import naive
import numpy as np
import pytest
from conftest import CASES, LOGS
from faulty_dealers import log_of

from baccarat_odds import Rules, Shoe, validate
from baccarat_odds.audit.diagnosis.conduct import Conduct
from baccarat_odds.audit.diagnosis.suspects import fault_sets
from baccarat_odds.audit.diagnosis.worth import chances
from baccarat_odds.audit.statistics import Fit, coups_to_meet, size_to_see
from baccarat_odds.coup.assumptions import Assumptions

# Banker, Player and Tie in percent; then the coups that catch each from winners, and by replay.
FAULTS = {
    "naturals-ignored": ((44.9556, 43.7205, 11.3239), 4_600, 9),
    "final-total-for-third-card": ((46.0582, 45.3365, 8.6054), 18_000, 32),
    "no-third-cards": ((44.8969, 44.8969, 10.2062), 24_000, 3),
    "tallies-swapped": ((44.6247, 45.8597, 9.5156), 26_000, None),
    "banker-stands-on-4-and-5": ((45.1701, 45.5910, 9.2389), 44_000, 63),
    "banker-draws-on-6": ((46.2038, 44.8271, 8.9691), 50_000, 128),
    "three-card-natural": ((45.6513, 45.2473, 9.1015), 63_000, 42),
    "second-card-for-third": ((45.6010, 45.2017, 9.1973), 89_000, 93),
    "banker-draws-on-4-against-ten": ((45.8251, 44.7311, 9.4438), 2_100_000, 127),
    "with-replacement": ((45.8428, 44.6147, 9.5426), 21_000_000, None),
}
DRAWING = Rules().drawing


@pytest.mark.parametrize("name", FAULTS)
def test_known_faults_have_the_reference_odds_and_lead_the_suspects(name):
    shares, from_winners, by_replay = FAULTS[name]
    (fault_set,) = (
        fault_set
        for fault_set in fault_sets(Assumptions(Shoe(), Rules()))
        if fault_set.name == name
    )
    found = chances(fault_set.conduct, fault_set.shoe, DRAWING)
    assert (100 * found.winners).round(4).tolist() == list(shares)
    fit = Fit(
        "winners", Shoe.infinite(), np.zeros(3), chances(Conduct(DRAWING), Shoe(), DRAWING).winners
    )
    assert size_to_see(fit, found.winners, 0.01) == pytest.approx(from_winners, rel=0.03)
    if by_replay:
        assert np.ceil(coups_to_meet(found.wrong_draws)) == by_replay
    counts = dict(zip(("banker", "player", "tie"), (round(share * 3e6) for share in shares)))
    assert validate(counts).suspects[0].name == name


def test_faults_that_the_counts_cannot_tell_apart_are_named_together():
    suspects = validate(CASES / "eight-ties-nine-counts.txt").suspects
    assert {suspect.name for suspect in suspects} == {"naturals-ignored", "naturals-tie"}
    assert all("fits" in s.evidence and "cannot tell" in s.evidence for s in suspects)
    assert validate(LOGS / "summary.txt").suspects[0].name == "naturals-ignored"


def test_two_faults_are_tried_together_and_a_bad_fit_is_not_named():
    shares = FAULTS["naturals-ignored"][0]
    swapped = dict(zip(("player", "banker", "tie"), (round(share * 1e5) for share in shares)))
    assert validate(swapped).suspects[0].name == "naturals-ignored+tallies-swapped"
    assert not validate({"banker": 60_000, "player": 20_000, "tie": 20_000}).suspects


def test_a_few_winners_could_miss_a_banker_who_copies_player():
    winners = log_of(coups=300).winner.value_counts().to_dict()
    assert "banker-copies-player" in [fault.name for fault in validate(winners).unseen_faults]


def test_a_pair_of_faults_is_listed_though_one_other_fault_fits_the_counts_too():
    names = [s.name for s in validate({"banker": 45396, "player": 44187, "tie": 10417}).suspects]
    assert {"no-tens", "naturals-ignored+final-total-for-third-card"} <= set(names)
    assert not any("no-tens+" in name for name in names)


@pytest.mark.parametrize("faults", [(), ("naturals ignored",)])
def test_a_shoe_with_as_many_tens_as_aces_is_named_whatever_else_is_wrong(faults):
    shoe = [card for card in naive.DECK if card.rank not in "JQK"] * 8
    names = {suspect.name for suspect in validate(log_of(*faults, shoe=shoe)).suspects}
    assert "even-values" in names and "no-tens" not in names
    assert "even-values" not in {suspect.name for suspect in validate(log_of(*faults)).suspects}
