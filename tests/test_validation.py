import csv
import io
import random
from functools import cache, partial

import naive
import numpy as np
import pandas as pd
import pytest
from conftest import LOGS, ROOT
from scipy import stats

from baccarat_odds import (
    InputError,
    Rules,
    Shoe,
    check_dealer,
    deal,
    odds,
    read_bets,
    validate,
    vectors,
)
from baccarat_odds.validation.checks.statistics import Fit, coups_to_meet, p_value, size_to_see
from baccarat_odds.validation.dealer_check import check_sequences
from baccarat_odds.validation.faults import known_faults, right_chances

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


@cache
def vector_cases():
    return list(csv.DictReader(io.StringIO(vectors().render("csv"))))


def sequences():
    return [tuple(map(int, case["cards"].split())) for case in vector_cases()]


def log_of(hands):
    return pd.DataFrame(
        [[" ".join(map(str, hand)) for hand in pair] for pair in hands],
        columns=["player", "banker"],
    )


@pytest.mark.parametrize("name", FAULTS)
def test_known_faults_have_the_reference_odds_and_lead_the_suspects(name):
    shares, from_winners, by_replay = FAULTS[name]
    game = Shoe(), Rules().drawing
    (chances,) = (odds for fault, odds in known_faults(*game).items() if fault.name == name)
    assert (100 * chances.winners).round(4).tolist() == list(shares)
    fit = Fit("winners", Shoe.infinite(), np.zeros(3), right_chances(*game).winners)
    assert size_to_see(fit, chances.winners, 0.01) == pytest.approx(from_winners, rel=0.03)
    if by_replay:
        assert np.ceil(coups_to_meet(chances.illegal)) == by_replay
    counts = dict(zip(("banker", "player", "tie"), (round(share * 3e6) for share in shares)))
    assert validate(counts).suspects[0].name == name


def test_every_single_cell_change_is_named_by_the_vectors_and_by_replay():
    for table, (hand, start, against) in naive.single_cell_changes():
        play = partial(naive.play, table=table)
        result = check_sequences(play, Rules(), sequences())
        assert [cell[:3] for cell in result.wrong_cells] == [(hand, start, against)]
        (finding,) = (
            f for f in validate(log_of(map(play, sequences()))).findings if f.check == "draws"
        )
        detail = {None: "", "stood": " when Player stood"}.get(against, f" against {against}")
        assert (
            finding.message.startswith(hand.title()) and f" on {start}{detail}:" in finding.message
        )


def test_the_vectors_are_right_and_compact():
    assert len(vector_cases()) < 1000
    for case, cards in zip(vector_cases(), sequences()):
        player, banker = naive.play(cards)
        assert [case["player_cards"], case["banker_cards"]] == [
            " ".join(map(str, h)) for h in (player, banker)
        ]
        assert case["winner"] == naive.winner(player, banker)


def test_check_dealer_catches_one_wrong_sequence_in_a_million():
    def play(cards):  # peeks at a card that the coup never takes
        return ([3, 3], [3, 3, 1]) if cards == (3, 3, 3, 3, 1, 7) else naive.play(cards)

    result = check_dealer(play)
    assert (result.sequences, result.wrong_cells) == (10**6, (("banker", 6, "stood", "stand"),))
    assert "first at play((3, 3, 3, 3, 1, 7))" in result.findings[0].message
    with pytest.raises(AssertionError, match="Banker drew on 6 when Player stood"):
        result.assert_consistent()


def test_a_right_dealer_passes_and_others_are_described():
    check_sequences(naive.play, Rules(), sequences()).assert_consistent()
    for play, check in [(lambda c: (c[:2], c[2:4]), "order"), (lambda c: 1 / 0, "errors")]:
        assert check_sequences(play, Rules(), sequences()).findings[0].check == check
    with pytest.raises(InputError, match="Return Player's and Banker's cards"):
        check_dealer(lambda cards: "banker")


def test_findings_group_by_cause():
    result = validate(LOGS / "points-wrong-draw.csv")
    assert result.findings[0].message.startswith(
        "Banker drew on 6 when Player stood: 5 of 5 times, first at line 80; the rule is to stand"
    )
    assert result.findings[0].steady and result.suspects[0].name == "banker-draws-on-6"


def test_slips_are_told_from_rule_errors():
    log = pd.DataFrame(deal(2000))
    log.loc[[5, 700], "player_total"] = (log.loc[[5, 700], "player_total"] + 1) % 10
    result = validate(log)
    assert (result.illegal_coups, result.suspects) == (2, ())
    assert [(f.check, f.steady) for f in result.findings] == [("totals", False)]


def test_a_hand_of_four_cards_is_illegal():
    result = validate(log_of([*map(naive.play, sequences()[:9]), ([1, 1, 1, 4], [3, 4])]))
    assert result.illegal_coups == 1 and "more than three" in result.findings[0].message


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


def betting_log(result, stake=100):
    log = pd.DataFrame(deal(600))[["winner"]]
    log["bet"], log["stake"] = ["banker", "player", "tie"] * 200, stake
    pays = log.bet.map({"banker": 0.95, "player": 1, "tie": 8})
    net = np.where(log.bet == log.winner, pays, np.where(log.winner == "tie", 0, -1)) * stake
    return log.assign(payout=result(net))


@pytest.mark.parametrize(
    "result", [np.array, lambda n: n + 7, lambda n: n.clip(0), np.cumsum, np.floor]
)
def test_payouts_in_any_convention_pass(result):
    checks = validate(betting_log(result, stake=7)).checks
    assert [check.status for check in checks if check.name == "payouts"] == ["passed"]


@pytest.mark.parametrize(
    ("result", "words"),
    [
        (lambda net: np.where(net == 95, 100, net), "no commission"),
        (lambda net: np.where(net == 95, 100, net) + 100, "no commission"),
        (lambda net: np.where(net == 0, -100, net) + 100, "A tie took"),
        (lambda net: np.where(net == 800, 700, net), "winning Tie bet"),
    ],
)
def test_payout_faults_are_named(result, words):
    validation = validate(betting_log(result))
    assert validation.illegal_coups == 0 and words in validation.findings[0].message


def test_a_balance_that_starts_again_is_checked_but_not_blamed():
    def balance(net):
        return np.cumsum(net.reshape(-1, 75), axis=1).ravel()

    def verdict(result):
        return validate(betting_log(result).rename(columns={"payout": "bankroll"})).verdict

    assert verdict(balance) == "consistent"
    assert verdict(lambda net: balance(np.where(net == 95, 100, net))) == "inconsistent"


def test_p_values_agree_with_scipy_and_alarm_no_more_than_alpha():
    chances, observed = np.array([0.5, 0.3, 0.2]), np.array([480, 290, 230])
    expected = stats.power_divergence(observed, chances * 1000, lambda_="cressie-read").pvalue
    assert p_value(Fit("winners", Shoe.infinite(), observed, chances)) == pytest.approx(expected)
    totals = right_chances(Shoe(), Rules().drawing).totals
    samples = np.random.default_rng(0).multinomial(250, totals, 3000)
    assert 10 < sum(p_value(Fit("final totals", Shoe(), s, totals)) < 0.01 for s in samples) < 50


def test_a_pass_says_what_it_could_not_see():
    result = validate({"banker": 4586, "player": 4462, "tie": 952})
    unseen = {fault.name: fault.coups_needed for fault in result.unseen_faults}
    assert "naturals-ignored" not in unseen and 50_000 < unseen["banker-draws-on-6"] < 100_000
    assert [check.name for check in result.checks if check.status != "not run"] == ["winners"]
    assert validate({"banker": 46, "player": 45, "tie": 9}).verdict == "inconclusive"


def test_files_stored_with_format_1_still_open():
    stored = ROOT / "tests" / "stored" / "1"
    draws = {"player_stood": range(7), 3: range(8)}
    expected = Rules(commission=0.04, tie_pays=9, player_draws=range(5), banker_draws=draws)
    assert Rules.from_file(stored / "rules.toml") == expected
    (bet,) = read_bets(stored / "bets.toml")
    assert [float(line.pays) for line in odds(bets=bet)[bet.name].lines] == [40, 0.95, 0, 0.54, -1]
    result = validate(stored / "deal.csv")
    assert (result.verdict, result.coups) == ("consistent", 250)


def test_a_seed_still_deals_the_stored_log(cli):
    assert (
        cli("deal", "--coups", 250, "--seed", 7).out
        == (ROOT / "tests/stored/1/deal.csv").read_text()
    )
