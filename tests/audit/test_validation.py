"""The checks on a log, and what they conclude."""

import random
from functools import cmp_to_key

import naive
import numpy as np
import pandas as pd
import pytest
from scipy import stats

from baccarat_odds import Procedure, Rules, Shoe, deal, odds, validate
from baccarat_odds.audit.diagnosis.conduct import Conduct
from baccarat_odds.audit.diagnosis.worth import chances
from baccarat_odds.audit.statistics import Fit, p_value


def log_of(hands):
    return pd.DataFrame(
        [[" ".join(map(str, hand)) for hand in pair] for pair in hands],
        columns=["player", "banker"],
    )


def failed(result):
    return [check.name for check in result.checks if check.status == "failed"]


def dealt_from(shoes):
    """A log of these shoes of cards, each dealt until 20 are left."""
    rows = []
    for number, cards in enumerate(shoes, 1):
        place = 0
        while place < len(cards) - 20:
            hands = naive.play(cards[place : place + 6])
            place += sum(map(len, hands))
            rows.append([number, *(" ".join(map(str, hand)) for hand in hands)])
    return pd.DataFrame(rows, columns=["shoe", "player", "banker"])


def test_slips_are_told_from_rule_errors():
    log = pd.DataFrame(deal(2000))
    log.loc[[5, 700], "player_total"] = (log.loc[[5, 700], "player_total"] + 1) % 10
    result = validate(log)
    assert (result.illegal_coups, result.suspects) == (2, ())
    assert [(f.check, f.steady) for f in result.findings] == [("totals", False)]


def test_a_hand_of_four_cards_is_illegal():
    result = validate(log_of([*[([4, 5], [0, 2]), ([1, 7], [3, 3])] * 4, ([1, 1, 1, 4], [3, 4])]))
    (finding,) = result.findings
    assert result.illegal_coups == 1 and "Player took more than three" in finding.message


def test_house_rules_are_the_rules_in_force():
    rules = Rules(banker_draws={3: [8], 4: [0, 1, 8, 9]})
    log = pd.DataFrame(deal(1000, Shoe(6), rules))
    assert validate(log, Shoe(6), rules).verdict == "consistent"
    assert validate(log, Shoe(6)).suspects[0].name == "misprinted-table"
    assert "stock" in [finding.check for finding in validate(log, Shoe(4), rules).findings]


@pytest.mark.parametrize("columns", [["winner"], ["player_cards", "banker_cards"]])
def test_a_repeated_shoe_is_found(columns):
    log = pd.DataFrame(deal(1000))
    result = validate(pd.concat([log, log[log.shoe == 3]], ignore_index=True)[columns])
    assert [finding.check for finding in result.findings] == ["repeats"]


def test_streaks_and_wrong_decks_fail_their_own_tests():
    shuffler = random.Random(0)
    winners = [row.winner for row in deal(6000)]
    streaky = [winners[n - (shuffler.random() < 0.2)] for n in range(6000)]
    assert [finding.check for finding in validate(streaky).findings] == ["serial dependence"]
    no_tens = validate(log_of(naive.play(shuffler.choices(range(1, 10), k=6)) for _ in range(300)))
    assert no_tens.suspects[0].name == "no-tens"


def test_the_tests_share_alpha():
    log = pd.DataFrame(deal(1000, seed=2))
    tests = [check.p_value for check in validate(log).checks if check.p_value is not None]
    assert len(tests) > 5 and min(tests) * len(tests) < 0.9
    assert validate(log, alpha=round(0.99 * min(tests) * len(tests), 9))
    assert not validate(log, alpha=round(1.01 * min(tests) * len(tests), 9))


def test_too_few_pairs_fail_their_own_test():
    shuffler = random.Random(0)
    coups = (naive.play(shuffler.sample(naive.DECK, 6)) for _ in range(20_000))  # one deck
    log = log_of(coups)
    assert "pairs" in failed(validate(log, decks=8))
    asked = validate(log)
    assert (asked.verdict, asked.findings) == ("inconclusive", ())
    assert "decks=1" in asked.unread[0].message and validate(log, decks=1)


def test_too_many_long_coups_fail_their_own_test():
    shuffler = random.Random(0)
    coups = (naive.play(shuffler.sample(naive.DECK * 8, 6)) for _ in range(3_000))
    kept = [hands for hands in coups if sum(map(len, hands)) != 5 or shuffler.random() < 0.6]
    assert "cards per coup" in failed(validate(log_of(kept)))


def test_the_cut_card_is_allowed_for():
    exact = [bet.win_probability for bet in odds(Shoe(1)).values()]

    def counts(shift):
        shares = exact[0] + shift, exact[1] - shift, exact[2]
        return {name: round(10**12 * share) for name, share in zip(odds(), shares)}

    assert validate(counts(1e-4), Shoe(1)) and not validate(counts(1e-3), Shoe(1))


def test_lost_rows_are_allowed_for_until_they_are_ignored():
    winners = [row.winner for row in deal(30_000)]
    ties = [n for n, winner in enumerate(winners) if winner == "tie"][::8]
    log = pd.DataFrame({"n": range(len(winners)), "winner": winners})
    log.loc[ties, "winner"] = "remis"
    assert validate(log).verdict == "inconclusive"
    assert (
        validate(log, ignore="unreadable-rows").findings == validate(log.drop(ties)).findings != ()
    )


def test_one_card_too_many_overdraws_a_shoe():
    log = pd.DataFrame(deal(7, Shoe(1), procedure=Procedure(burn="none", cut_card=11)))
    assert set(log.shoe) == {1} and not validate(log, Shoe(1)).findings
    ten, other = [c for hand in log.player_cards for c in hand.split() if c[0] in "JQK"][:2]
    log["player_cards"] = log.player_cards.str.replace(ten, other)
    assert [(f.cause, f.count) for f in validate(log, Shoe(1)).findings] == [("overdrawn-shoe", 1)]


def test_a_card_that_is_never_dealt_is_named():
    shuffler, deck = random.Random(0), [card for card in naive.DECK if str(card) != "Qh"]
    result = validate(dealt_from(shuffler.sample(deck * 8, 408) for _ in range(5)))
    assert failed(result) == ["card frequencies"]
    assert "0 starting queens of hearts" in result.findings[0].message


@pytest.mark.lengthy
def test_a_shoe_sorted_by_a_random_comparator_is_caught():
    shuffler = random.Random(0)
    by_chance = cmp_to_key(lambda a, b: shuffler.random() - 0.5)
    result = validate(dealt_from(sorted(naive.DECK * 8, key=by_chance) for _ in range(1_500)))
    assert "place in the shoe" in failed(result)


def test_cards_that_stay_beside_each_other_are_caught():
    def cut_only(shuffler):  # shuffles packets of four, and not the cards in them
        cards = naive.DECK * 8
        packets = shuffler.sample([cards[n : n + 4] for n in range(0, 416, 4)], 104)
        return [card for packet in packets for card in packet]

    shuffler = random.Random(0)
    assert "neighbouring cards" in failed(
        validate(dealt_from(cut_only(shuffler) for _ in range(20)))
    )


def test_starting_cards_sorted_for_display_are_no_fault():
    def tidied(hand):
        cards = hand.split()
        return " ".join([*sorted(cards[:2]), *cards[2:]])

    log = pd.DataFrame(deal(20_000))
    log[["player_cards", "banker_cards"]] = log[["player_cards", "banker_cards"]].map(tidied)
    assert {check.status for check in validate(log).checks if check.name != "payouts"} == {"passed"}


def test_p_values_agree_with_scipy_and_alarm_no_more_than_alpha():
    shares, observed = np.array([0.5, 0.3, 0.2]), np.array([480, 290, 230])
    expected = stats.power_divergence(observed, shares * 1000, lambda_="cressie-read").pvalue
    assert p_value(Fit("winners", Shoe.infinite(), observed, shares)) == pytest.approx(expected)
    totals = chances(Conduct(Rules().drawing), Shoe(), Rules().drawing).totals
    samples = np.random.default_rng(0).multinomial(250, totals, 3000)
    assert 10 < sum(p_value(Fit("final totals", Shoe(), s, totals)) < 0.01 for s in samples) < 50


def test_a_pass_says_what_it_could_not_see():
    result = validate({"banker": 4586, "player": 4462, "tie": 952})
    unseen = {fault.name: fault.coups_needed for fault in result.unseen_faults}
    assert "naturals-ignored" not in unseen and 50_000 < unseen["banker-draws-on-6"] < 100_000
    assert [check.name for check in result.checks if check.status != "not run"] == ["winners"]
    assert validate({"banker": 46, "player": 45, "tie": 9}).verdict == "inconclusive"
