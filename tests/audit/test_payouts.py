"""Bets in a log are judged, or counted as not judged. They never drop out in silence."""

import json

import naive
import numpy as np
import pandas as pd
import pytest
from faulty_dealers import log_of

from baccarat_odds import Bet, Rules, catalogue, deal, validate
from baccarat_odds.audit.read import blocks, formats

COUPS = pd.DataFrame(deal(600))
WINNERS = COUPS.winner
PLAYER_PAIR = COUPS.player_cards.map(
    lambda hand: len({card[:-1] for card in hand.split()[:2]}) == 1
)
BANKER_SIX = (WINNERS == "banker") & (COUPS.banker_total == 6)
DRAGON = (
    (WINNERS == "banker") & (COUPS.banker_total == 7) & (COUPS.banker_cards.str.count(" ") == 2)
)


def net_of(bet):
    pays = pd.Series(bet, WINNERS.index).map({"banker": 0.95, "player": 1, "tie": 8})
    return np.where(bet == WINNERS, pays, np.where(WINNERS == "tie", 0, -1))


def betting_log(result, stake=100):
    bets = pd.Series(["banker", "player", "tie"] * 200)
    return pd.DataFrame(
        {"winner": WINNERS, "bet": bets, "stake": stake, "payout": result(net_of(bets) * stake)}
    )


def side_bet(name, net):
    return COUPS.assign(bet=name, stake=10, payout=10 * net)


def payouts(result):
    return next(check for check in result.checks if check.name == "payouts")


@pytest.mark.parametrize(
    "result",
    [
        np.array,
        lambda n: n + 7,
        lambda n: n.clip(0),
        np.cumsum,
        lambda n: np.where(n < 0, n, n + 7),
    ],
)
def test_any_convention_passes(result):
    validation = validate(betting_log(result, stake=7))
    assert (
        validation and payouts(validation).status == "passed" and "bets settled" in str(validation)
    )


@pytest.mark.parametrize("shown", [np.array, lambda net: net + 100, np.cumsum])
@pytest.mark.parametrize(
    ("right", "paid", "cause", "words"),
    [
        (95, 100, "no-commission", "paid no commission"),
        (95, 0, "wrong-pay", "A winning Banker bet won nothing"),
        (100, 300, "wrong-pay", "A winning Player bet paid 3:1"),
        (100, 3000, "wrong-pay", "A winning Player bet paid 30:1"),
        (800, 700, "wrong-pay", "A winning Tie bet paid 7:1"),
        (0, -100, "tie-loses-stake", "A tie took"),
    ],
)
def test_a_steady_wrong_pay_is_stated(shown, right, paid, cause, words):
    validation = validate(
        betting_log(lambda net: shown(np.where(np.isclose(net, right), paid, net)))
    )
    finding = validation.findings[0]
    assert (finding.cause, finding.steady) == (cause, True) and words in finding.message
    assert [suspect.name for suspect in validation.suspects] == [cause] * (cause != "wrong-pay")


def test_one_chip_serves_the_whole_log():
    quarters = validate(betting_log(lambda n: n // 0.25 / 4, 7), chip=0.25)
    assert quarters and "down to chips of 0.25" in payouts(quarters).detail
    mixed = betting_log(lambda n: np.where(np.arange(600) % 2, np.floor(n), n // 0.25 / 4), 7)
    assert not validate(mixed) and not validate(mixed, chip=0.25)
    assert validate(betting_log(np.array, stake=3), chip=1).findings


def test_a_guess_that_settles_the_first_bets_accuses_nobody_later():
    log = pd.DataFrame(deal(3000))[["winner"]]
    stakes = np.where(log.index < 2500, 20, 40)
    result = validate(
        log.assign(profit=stakes * log.winner.map({"banker": 0.95, "player": -1, "tie": 0}))
    )
    assert (result.verdict, result.findings) == ("inconclusive", ())


@pytest.mark.parametrize("gap", [100, 2500])
def test_nothing_is_told_of_a_guess_that_leaves_a_bet_unsettled(gap):
    log = pd.DataFrame(deal(3000))[["winner"]].assign(bet="player", stake=20)
    log["zq"] = 20.0 * log.winner.map({"banker": -1, "player": 1, "tie": 0})
    assert payouts(validate(log)).status == "passed"
    log.loc[gap : gap + 9, "zq"] = np.nan
    result = validate(log)
    assert [entry.name for entry in result.unread] == ["zq"]
    assert payouts(result).status == "not run" and "net result" not in str(result)


def test_a_guessed_balance_may_be_shown_rounded_down_as_often_as_a_declared_one():
    log = pd.DataFrame({"winner": WINNERS, "bet": "player", "stake": 20.0})
    wins = log.index[log.winner == "banker"][:15]
    log.loc[wins, ["bet", "stake"]] = "banker", 19  # each wins 18.05, and shows as 18
    shown = np.floor(1000 + (net_of(log.bet) * log.stake).cumsum())
    assert validate(log.assign(balance=shown)) and validate(log.assign(zq=shown))


def test_a_column_of_multipliers_is_not_blamed_as_amounts():
    result = validate(betting_log(lambda net: net / 100 + 1))
    assert (result.verdict, result.findings) == ("inconclusive", ())


def test_two_columns_that_show_one_fault_give_one_finding():
    log = betting_log(lambda net: np.where(np.isclose(net, 95), 100, net))
    (finding,) = validate(log.assign(balance=9000 + log.payout.cumsum())).findings
    assert finding.cause == "no-commission"


def test_a_balance_that_starts_again_is_checked_but_not_blamed():
    def verdict(net):
        balance = np.cumsum(net.reshape(-1, 75), axis=1).ravel()
        return validate(betting_log(lambda _: balance).rename(columns={"payout": "bankroll"}))

    net = betting_log(np.array).payout.to_numpy()
    assert verdict(net) and "jumps in the balance" in payouts(verdict(net)).detail
    assert verdict(np.where(net == 95, 100, net)).verdict == "inconsistent"


def test_a_balance_is_followed_from_block_to_block(monkeypatch):
    log = betting_log(np.array).assign(balance=lambda log: 5000 + log.payout.cumsum())
    log.loc[300:, "balance"] += 5
    for rows in (blocks.ROWS, 100):
        monkeypatch.setattr(formats, "ROWS", rows)
        (finding,) = validate(log).findings
        assert (
            finding.count == 1 and "row 301" in finding.message and "'balance'" in finding.message
        )


def test_side_bets_are_judged_by_the_cards():
    assert (
        "600 bets"
        in payouts(validate(side_bet("Player Pair", np.where(PLAYER_PAIR, 11, -1)))).detail
    )
    generous = side_bet("playerPair", np.where(PLAYER_PAIR, 12, -1))
    assert "one stake too high" in validate(generous).unread[0].message
    assert "paid 12:1" in validate(generous, columns={"net": "payout"}).findings[0].message
    assert validate(generous, bets=catalogue()["player-pair"].with_pay(12))


def test_the_command_takes_bets_and_pays(cli, write):
    log = write(side_bet("Fortune 7", np.where(DRAGON, 30, -1)).to_csv())
    assert [cli("validate", log, *words).code for words in ([], ["--pays", "dragon-7=30"])] == [
        1,
        0,
    ]


def test_bets_that_cannot_be_judged_are_counted_and_named():
    own = side_bet("six", np.where(BANKER_SIX, 12, -1)).assign(
        bet=lambda log: log.bet.where(log.index % 2 == 0, "player"),
        payout=lambda log: log.payout.where(log.index % 2 == 0, 10 * net_of("player")),
    )
    result = validate(own)
    assert result.verdict == "inconclusive" and "300 bets on 'six'" in result.unread[0].message
    assert validate(own, ignore="six") and validate(own, labels="six=super-6")
    assert validate(own, bets=Bet("six", [("Six", "banker.wins and banker.total == 6", 12)]))

    blind = side_bet("player pair", np.where(PLAYER_PAIR, 11, -1))[
        ["winner", "bet", "stake", "payout"]
    ]
    assert validate(blind).verdict == "inconclusive"


@pytest.mark.parametrize(
    ("game", "special", "pay"), [("no-commission", BANKER_SIX, 0.5), ("ez", DRAGON, 0)]
)
def test_the_game_in_force_sets_bankers_pay(game, special, pay):
    log = side_bet("banker", np.where(special, pay, np.sign(net_of("banker"))))
    assert validate(log, rules=Rules(game=game))
    assert [suspect.name for suspect in validate(log).suspects] == [f"{game}-game"]
    usual = validate(side_bet("banker", net_of("banker")), rules=Rules(game=game))
    assert not usual and "commission" not in str(usual)


@pytest.mark.parametrize("fault", [0, 1])
def test_other_ways_to_lay_out_bets(write, fault):
    net = {side: net_of(side) for side in ("banker", "player", "tie")}
    net["tie"] = np.where(WINNERS == "tie", 8 + fault, -1)
    stakes = {side: np.arange(600) % (n + 2) * 10 for n, side in enumerate(net)}
    total = sum(stakes[side] * net[side] for side in net)
    records = [
        {"winner": winner, "bets": [{"on": s, "amount": 10, "profit": 10 * net[s][n]} for s in net]}
        for n, winner in enumerate(WINNERS)
    ]
    for log in [
        COUPS.assign(**{f"{side}_payout": each for side, each in net.items()}),
        COUPS.assign(**{f"bet_{side}": each for side, each in stakes.items()}, net=total),
        COUPS.assign(profit=5 * net["tie"]),
        write("\n".join(json.dumps(record, default=float) for record in records)),
    ]:
        result = validate(log)
        assert result.verdict != "consistent" if fault else payouts(result).status == "passed", (
            result
        )
        assert fault or result


def test_a_commission_may_have_its_own_column():
    log = betting_log(lambda net: np.where(net == 95, 100, net))
    assert validate(log.assign(commission=5 * ((log.bet == "banker") & (log.winner == "banker"))))


def test_tens_logged_alike_make_no_pair():
    def by_points(hand):
        return " ".join(str(naive.Card(card[:-1], "c").points) for card in hand.split())

    log = side_bet("player pair", np.where(PLAYER_PAIR, 11, -1))
    log[["player_cards", "banker_cards"]] = log[["player_cards", "banker_cards"]].map(by_points)
    assert validate(log).verdict == "inconclusive" and validate(log, ignore="player-pair")


@pytest.mark.parametrize("net", [np.full(600, -1), np.where(WINNERS == "tie", 7, -1)])
def test_a_loss_of_one_is_not_taken_for_a_blank(net):
    assert validate(COUPS.assign(bet="tie", stake=1, payout=net)).verdict == "inconsistent"


def test_stakes_may_be_kept_by_bet_in_an_object():
    bets = pd.Series(["banker", "player", "tie"] * 200)
    rows = zip(WINNERS, bets, net_of(bets) * 20)
    log = [{"winner": winner, "bets": {bet: 20}, "net": net} for winner, bet, net in rows]
    assert "600 bets settled" in str(validate(log))


def test_a_missing_commission_may_be_the_game_s_own_rule():
    (finding,) = validate(betting_log(np.ceil, stake=1)).findings
    assert finding.cause == "no-commission" and "pass commission=0 or its `game`" in str(finding)


def test_a_wrong_pay_says_which_kind_of_win_it_is_of():
    log = COUPS.assign(bet="banker", stake=2, net=np.ceil(net_of("banker")) * 2)
    (finding,) = validate(log, game="no-commission").findings
    assert finding.count == BANKER_SIX.sum() and "6" in finding.message.partition(":")[0]


def test_a_win_that_is_only_near_a_whole_chip_is_not_rounded():
    log = betting_log(lambda net: np.where(net == 4.75, 4.697, net), stake=5)
    for options in ({}, {"chip": "0.1"}):
        assert "paid 0.9394:1" in str(validate(log, **options).findings[0])


def test_of_two_running_sums_the_bankroll_is_the_balance():
    log = pd.DataFrame(deal(300)).assign(bet="player", stake=10)
    nets = log.winner.map({"banker": -10, "player": 10, "tie": 0})
    log = log.assign(cumulative_win=nets.cumsum(), bankroll=900 + nets.cumsum())
    columns = validate(log).to_dict()["logs"][0]["columns"]
    assert (columns["balance"], columns["net_so_far"]) == ("bankroll", "cumulative_win")


@pytest.mark.parametrize("paid_by", ["the cards", "the winner logged"])
def test_a_bet_on_a_coup_with_the_wrong_winner_is_not_blamed_again(paid_by):
    log = log_of("Banker's natural wins").assign(bet="player", stake=10)
    lead = np.sign(log.player_total - log.banker_total)
    logged = log.winner.map({"banker": -1, "player": 1, "tie": 0})
    result = validate(log.assign(net=10 * (lead if paid_by == "the cards" else logged)))
    assert [finding.cause for finding in result.findings if finding.count] == ["comparison"]
    assert result.edges_as_dealt and not result.unread
