"""What a pass excuses, such as a top-up or rounding, must not hide a fault."""

import numpy as np
import pandas as pd
import pytest

from baccarat_odds import Rules, deal, validate

COUPS = pd.DataFrame(deal(2000))
WINNERS = COUPS.winner
BANKER_PAYS = WINNERS.map({"banker": 0.95, "player": -1, "tie": 0})
HALF_ON_SIX = BANKER_PAYS.where((WINNERS != "banker") | (COUPS.banker_total != 6), 0.5)


def on_banker(stake, **money):
    return COUPS.assign(bet="banker", stake=stake, **money)


def opening_lines(result):
    return " ".join(str(result).split("\n\n")[0].split())


def status(result, name):
    return next(check.status for check in result.checks if check.name == name)


@pytest.mark.parametrize("opening", [10**4, 10**7, 10**9])
def test_a_large_bankroll_excuses_no_wrong_pay(opening):
    assert validate(on_banker(10, balance=(opening + (10 * BANKER_PAYS).cumsum()).round(2)))
    result = validate(on_banker(10, balance=(opening + (10 * HALF_ON_SIX).cumsum()).round(2)))
    assert "paid 0.5:1" in result.findings[0].message


def test_huge_wrong_pays_are_no_top_ups():
    pays = np.where(WINNERS != "tie", -1, np.where(COUPS.banker_total.isin([6, 7]), 80, 8))
    result = validate(COUPS.assign(bet="tie", stake=10, balance=50_000 + 10 * pays.cumsum()))
    assert result.verdict == "inconclusive" and "a win on tie" in result.unread[0].message


def test_a_new_shoe_for_each_coup_excuses_no_wrong_pay():
    log = on_banker(10, balance=10_000 + (10 * HALF_ON_SIX).cumsum())
    assert validate(log.assign(shoe=range(1, len(log) + 1))).verdict == "inconclusive"


def balances(between):
    """Before and after each coup, for a bettor who changes his balance `between` coups."""
    balance = 1000
    for pay in BANKER_PAYS:
        before, balance = balance, balance + 200 * pay
        yield before, balance, (balance := between(balance))


@pytest.mark.parametrize("shown", [0, 1, 2], ids=["before", "after", "after the change"])
@pytest.mark.parametrize(
    "between",
    [
        lambda balance: balance + 500 * (balance < 200),
        lambda balance: balance if 200 <= balance < 2000 else 1000,
        lambda balance: balance if -1500 < balance < 1300 else 1000,
    ],
    ids=["small top-ups", "sessions with a goal", "a near goal"],
)
def test_honest_jumps_pass_and_are_counted(between, shown):
    result = validate(on_banker(200, balance=[each[shown] for each in balances(between)]))
    assert result and "Taken for a top-up or a new start" in opening_lines(result)


def test_halves_may_round_to_even():
    stakes = np.resize([25, 30, 50, 75, 100], len(COUPS))
    assert validate(on_banker(stakes, net=(stakes * BANKER_PAYS).map(round)))


@pytest.mark.parametrize("pay", [0.96, 0.92])
def test_rounding_at_one_stake_passes_only_with_its_chip(pay):
    log = on_banker(25, net=25 * BANKER_PAYS.replace(0.95, pay))
    asked = validate(log)
    assert asked.verdict == "inconclusive" and "chip='1'" in asked.unread[0].message
    assert validate(log, chip=1) and "Wins are rounded" in opening_lines(validate(log, chip=1))


def test_varied_stakes_prove_rounding_only_where_no_one_pay_would_do():
    def verdict(*stakes):
        stakes = np.resize(stakes, len(COUPS))
        return validate(on_banker(stakes, net=(stakes * BANKER_PAYS + 0.5) // 1)).verdict

    assert verdict(25, 50) == "inconclusive"  # 24 and 48 are also a pay of 0.96
    assert verdict(25, 100) == verdict(10, 100) == "consistent"
    assert verdict(5, 10) == "inconsistent"  # no commission is ever taken


def test_rounding_that_moves_a_win_by_over_a_tenth_needs_its_chip():
    stakes = np.resize([3, 5, 100], len(COUPS))
    log = on_banker(stakes, net=np.floor(stakes * BANKER_PAYS + 1e-9))
    assert validate(log).verdict == "inconclusive" and validate(log, chip=1)


@pytest.mark.parametrize(
    ("name", "on_a_win", "verdict"),
    [
        ("payout", 195, "consistent"),
        ("payout", 0.95, "consistent"),
        ("payout", 150, "inconclusive"),
        ("commission", 5, "consistent"),
        ("commission", 0.05, "consistent"),
        ("commission", 9, "inconclusive"),
    ],
)
def test_a_second_column_of_money_must_show_the_pays_in_force(name, on_a_win, verdict):
    on_a_tie = 100 * (name == "payout" and on_a_win > 100)
    second = WINNERS.map({"banker": on_a_win, "player": 0, "tie": on_a_tie})
    result = validate(on_banker(100, profit=100 * BANKER_PAYS, **{name: second}))
    assert result.verdict == verdict, result


def test_tables_that_take_turns_are_not_passed_uncounted():
    tables = [pd.DataFrame(deal(500, seed=seed)).assign(table=seed) for seed in (1, 2)]
    in_order = pd.concat(tables)
    result = validate(in_order.sort_index(kind="stable"))
    assert (result.verdict, status(result, "stock")) == ("inconclusive", "not run")
    assert validate(in_order.sort_index(kind="stable"), ignore=result.unread[0].name)
    assert status(validate(in_order), "stock") == "passed"


def test_shoes_whose_numbers_come_round_again_do_not_take_turns():
    assert status(validate(COUPS.assign(shoe=1 + COUPS.shoe % 3)), "stock") == "passed"


def padded_with_zeros(coups):
    def points(hand):
        return [*("A23456789".find(card[:-1]) + 1 for card in hand.split()), 0][:3]

    hands = [points(coup.player_cards) + points(coup.banker_cards) for coup in coups]
    return pd.DataFrame(hands, columns=["p1", "p2", "p3", "b1", "b2", "b3"])


def test_zeros_that_may_be_no_card_hide_no_missing_draw():
    assert status(validate(padded_with_zeros(deal(4000))), "third cards of 0") == "passed"
    never_on_6 = padded_with_zeros(deal(4000, rules=Rules(banker_draws={6: []})))
    (finding,) = validate(never_on_6).findings
    assert (
        finding.cause == "third-cards-of-0" and "Banker stood on 6 against 6-7" in finding.message
    )


def test_zeros_for_no_card_in_only_some_rows_are_not_blamed():
    log = padded_with_zeros(deal(600))
    sizes = [(len(c.player_cards.split()), len(c.banker_cards.split())) for c in deal(600)]
    later = log.index >= 150
    for column, size in zip(["p3", "b3"], np.array(sizes).T):
        log[column] = log[column].astype(str).mask(later & (size == 2), "x")
    assert validate(log)


def test_the_search_for_a_stuck_logger_is_always_listed():
    assert status(validate(COUPS), "repeated rows") == "passed"
    assert status(validate(WINNERS), "repeated rows") == "not run"


def test_causes_that_leave_coups_unexplained_are_called_a_best_fit():
    rules = Rules(player_draws=range(5), banker_draws={6: range(10)})
    log = pd.DataFrame(deal(2000, rules=rules))[["player_cards", "banker_cards"]]
    log.loc[[50, 900]] = ["Kh 2c", "Kd 7d"]
    assert "only the best fit" in opening_lines(validate(log))


def test_a_missing_commission_is_counted_on_every_win_though_some_look_rounded():
    stakes = np.resize([10, 20], len(COUPS))
    (finding,) = validate(on_banker(stakes, net=stakes * np.sign(BANKER_PAYS))).findings
    assert (finding.cause, finding.count) == ("no-commission", (BANKER_PAYS > 0).sum())


def test_a_stake_below_zero_among_others_is_not_judged():
    stakes = np.resize([20, 40, -20], len(COUPS))
    result = validate(on_banker(stakes, net=stakes * BANKER_PAYS))
    assert result.verdict == "inconclusive" and "below 0" in result.unread[0].message


def test_zeros_are_no_card_even_where_a_dealer_nearly_always_draws():
    always = Rules(player_draws=range(8), banker_draws={"player_stood": range(8)})
    log = padded_with_zeros(deal(900, rules=always))
    result, in_full = validate(log), validate(deal(900, rules=always))
    assert "at least" in opening_lines(result) and "left-over-cards" not in str(result.findings)
    assert result.illegal_coups <= in_full.illegal_coups


def test_a_fault_that_rounding_may_hide_is_not_said_to_come_first_where_it_is_seen():
    stakes = np.resize([10, 10, 40], len(COUPS))
    even_money = stakes * np.sign(BANKER_PAYS)
    (finding,) = validate(on_banker(stakes, balance=10_000 + even_money.cumsum())).findings
    assert "at least" in finding.message and "first at" not in finding.message


def test_jumps_are_not_counted_in_a_balance_that_is_at_fault():
    tie_loses = 10 * BANKER_PAYS.replace(0, -1)
    balance = (tie_loses + 5_000 * (COUPS.index % 30 == 0)).cumsum()
    result = validate(on_banker(10, balance=balance))
    assert result.findings[0].cause == "tie-loses-stake" and "jumps in" not in str(result)
