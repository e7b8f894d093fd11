"""What is said of a statistical test that fails."""

import io
import random

import naive
import pandas as pd
from faulty_dealers import log_of

from baccarat_odds import Shoe, deal, validate


def message_of(result, check):
    (finding,) = (finding for finding in result.findings if finding.check == check)
    return finding.message


def test_a_total_that_never_comes_is_what_is_furthest_off():
    dice = random.Random(0)
    totals = [(dice.randint(1, 9), dice.randint(0, 9)) for _ in range(2_000)]
    result = validate(pd.DataFrame(totals, columns=["player_total", "banker_total"]))
    assert "Furthest off: 0 coups of Player 0, where" in message_of(result, "final totals")


def test_a_count_that_comes_from_a_rounded_share_is_not_given_as_exact():
    shares = io.StringIO("Banker: 44.5%\nPlayer: 46.0%\nTie: 9.5%\n")
    assert "Furthest off: about " in message_of(validate(shares, coups=400_000), "winners")
    assert "about" not in message_of(validate({"banker": 500, "player": 490, "tie": 10}), "winners")


def test_a_failed_test_of_the_cards_points_to_the_shoe():
    log = pd.DataFrame(deal(3_000, Shoe.from_counts([32] * 10)))
    result = validate(log[["player_cards", "banker_cards"]], decks=8)
    assert "how the shoe is filled" in message_of(result, "card values")
    assert "how the shoe is filled" not in message_of(result, "final totals")


def test_a_missing_rank_is_not_told_as_one_missing_card():
    log = log_of(shoe=[card for card in naive.DECK * 8 if card.rank != "9"])
    assert "Furthest off: 0 starting nines, where" in message_of(validate(log), "card frequencies")


def test_a_test_that_another_shoe_would_pass_is_no_finding_beside_one_that_none_would():
    result = validate(log_of(shoe=naive.DECK).sort_values("winner"))
    assert {finding.check for finding in result.findings} == {"serial dependence"}
    assert {check.name: check.status for check in result.checks}["neighbouring cards"] == "not run"
    assert "decks=1" not in str(result)  # the fault itself may make that one fit


def test_counts_that_are_off_beside_illegal_coups_may_be_their_effect():
    off = [f for f in validate(log_of("naturals ignored")).findings if f.check == "cards per coup"]
    assert str(off[0]).endswith("The illegal coups may be one cause.")
