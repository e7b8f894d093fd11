"""A verdict claims what was checked, and no more."""

import io
import re

import naive
import numpy as np
import pandas as pd
import pytest
from conftest import LOGS

from baccarat_odds import InputError, Rules, Shoe, check_dealer, deal, validate


@pytest.mark.lengthy
def test_a_dealer_who_gives_one_total_is_not_proved_for_both():
    def play(cards):
        player, _ = naive.play(cards)
        return {"player_total": naive.total(player), "bankr_total": 99}

    result = check_dealer(play)
    assert result and result.checked == ("player_total",)
    assert "the totals, which the answers do not show for both hands" in str(result.to_dict())


def test_a_failure_with_no_illegal_coup_names_its_check():
    headline = str(validate(LOGS / "summary.txt")).splitlines()[0]
    assert headline == "Inconsistent: 100,000 coups, failed on winners"


def test_an_edge_as_dealt_says_how_many_cells_it_assumes():
    result = validate(LOGS / "points-wrong-draw.csv")
    unseen = len(result.learned_rules["unseen_cells"])
    headline = " ".join(str(result).split("Findings")[0].split())
    assert unseen and f"no other fault in the {unseen} cells" in headline


def test_illegal_coups_are_at_least_so_many_where_some_cards_were_not_read():
    log = pd.DataFrame(deal(900, rules=Rules(player_draws=range(5))))
    assert "at least" not in str(validate(log)).splitlines()[0]
    log.loc[::10, "player_cards"] = "#?"
    assert "at least" in str(validate(log)).splitlines()[0]


def test_a_check_that_did_not_run_does_not_say_what_the_log_lacks():
    details = [check.detail for check in validate(LOGS / "road.txt").checks]
    assert "no cards were read" in details and "log has" not in " ".join(details)


def test_a_count_of_wrong_pays_says_when_a_rounded_balance_may_hide_more():
    log = pd.DataFrame(deal(900)).assign(bet="banker", stake=np.resize([10, 10, 10, 50], 900))
    nets = log.stake * log.winner.map({"banker": 1, "player": -1, "tie": 0})
    (finding,) = validate(log.assign(balance=9000 + nets.cumsum())).findings
    assert finding.count < (nets > 0).sum() and f"at least {finding.count} of" in finding.message
    (finding,) = validate(log.assign(net=nets)).findings
    assert finding.count == (nets > 0).sum() and "may hide" not in finding.message


def test_no_number_of_coups_shows_a_wrong_winner_where_none_is_logged():
    log = pd.DataFrame(deal(20_000))
    needs = {
        fault.name: fault.coups_needed
        for fault in validate(log.drop(columns="winner")).unseen_faults
    }
    assert needs["naturals-tie"] is needs["tallies-swapped"] is None
    assert "naturals-tie" not in [fault.name for fault in validate(log).unseen_faults]


def test_a_session_that_starts_again_is_no_part_of_a_wrong_pay():
    log = pd.DataFrame(deal(1200)).assign(bet="banker", stake=20)
    nets = 20 * log.winner.map({"banker": 1, "player": -1, "tie": 0})
    (finding,) = validate(log.assign(balance=900 + nets.groupby(log.index // 40).cumsum())).findings
    assert (finding.cause, finding.count) == ("no-commission", finding.out_of)
    assert finding.count >= (nets[log.index % 40 > 0] > 0).sum()


def test_an_example_mends_the_error_that_it_is_given_for():
    stands = validate(deal(900, rules=Rules(player_draws=range(5)))).findings[0]
    assert "Right: Player draws on" in stands.message
    hands = {"player": "2h 3c", "banker": "Kd 7s", "winner": "player"}  # and he should have drawn
    findings = validate([hands, *[hands | {"player": "2h 3c Kc", "winner": "banker"}] * 2]).findings
    (winner,) = (finding for finding in findings if finding.check == "winner")
    assert winner.message.endswith("Those cards give Player 2 3 = 5, Banker K 7 = 7, Banker wins.")


def test_what_cannot_come_from_the_shoe_is_named():
    log = pd.DataFrame(deal(900, decks=1))[["player_cards", "banker_cards"]]
    log.loc[::100] = ["9h 9h", "9h 9h"]
    found = {finding.check: finding.message for finding in validate(log, decks=1).findings}
    assert found["neighbouring cards"].startswith("There are 18 sampled neighbours that are alike")


def test_a_pass_says_what_was_ignored():
    log = pd.DataFrame(deal(300)).assign(bankroll=np.random.default_rng(0).integers(0, 900, 300))
    assert validate(log).verdict == "inconclusive"
    assert "'bankroll' ignored" in str(validate(log, ignore="bankroll")).split("Winners")[0]
    assert "any unread cards ignored" in str(validate(deal(300), ignore="cards"))


def test_nobody_is_advised_to_ignore_hands():
    lines = "".join(f"@coup player=[{n % 10}] banker=[0] winner=player\n" for n in range(300))
    unread = validate(io.StringIO(lines)).unread
    assert unread and not any("ignore" in entry.message for entry in unread)


def test_a_missing_hand_is_not_blamed_on_the_other():
    log = pd.DataFrame(deal(300))
    log.loc[::10, "banker_cards"] = ""
    (entry,) = validate(log).unread
    assert entry.message.startswith("A hand is missing, incomplete or unreadable in 30 coups")


def test_winners_that_were_not_read_are_not_said_to_be_the_logs():
    log = pd.DataFrame(deal(3_000, rules=Rules(player_draws=range(5))))
    assert "as the totals imply" not in str(validate(log))
    report = " ".join(str(validate(log.drop(columns="winner"))).split())
    assert (
        "Winners, with 3,000 as the totals imply" in report
        and "right winners and payouts" in report
    )


def test_the_check_of_totals_says_how_many_it_saw_and_against_what():
    def detail(log):
        return next(check.detail for check in validate(log).checks if check.name == "totals")

    log = pd.DataFrame(deal(300))
    assert detail(log.drop(columns="player_total")) == "300 totals"
    assert detail(log[["player_total", "banker_total"]]) == "600 totals, only for being 0 to 9"


def test_the_coups_that_would_show_replacement_do_show_it():
    def log_of(coups, seed, **shoe):
        return pd.DataFrame(deal(coups, seed=seed, **shoe)).drop(columns=["shoe", "coup"])

    unseen = validate(log_of(1_000, 0, decks=2), decks=2).unseen_faults
    (needed,) = (fault.coups_needed for fault in unseen if fault.name == "with-replacement")
    assert needed < 20_000  # by the winners and totals alone, it takes a million
    assert sum(not validate(log_of(needed, seed, decks="inf"), decks=2) for seed in range(10)) >= 9


def test_a_coup_with_no_winner_is_not_counted_among_those_that_name_theirs_rightly():
    log = pd.DataFrame(deal(2_000))
    ties = log.index[log.winner == "tie"]
    log.loc[ties[:20], "winner"], log.loc[ties[20:60], "winner"] = "player", ""
    result = validate(log)
    (finding,) = (each for each in result.findings if each.check == "winner")
    assert (finding.count, finding.out_of) == (20, len(ties) - 40)
    assert "Winners, with 40 as the totals imply" in str(result)


def test_rounding_that_is_in_doubt_is_not_stated():
    log = pd.DataFrame(deal(500)).assign(bet="banker", stake=25)
    log["net"] = log.winner.map({"banker": 23, "player": -25, "tie": 0})
    assert "are rounded" not in str(validate(log).checks)
    assert "are rounded down" in str(validate(log, chip=1).checks)


def test_gamblers_who_start_with_any_amount_are_not_said_to_be_paid_wrongly():
    log = pd.DataFrame(deal(4_000)).assign(bet="player", stake=20)
    nets = 20 * log.winner.map({"banker": -1, "player": 1, "tie": 0})
    openings = np.random.default_rng(0).integers(500, 1_500, 100).repeat(40)
    balance = openings + nets.groupby(log.index // 40).cumsum()
    result = validate(log.assign(balance=balance))
    assert result.verdict == "inconclusive" and "or a new start" in result.unread[0].message
    assert validate(log.assign(balance=balance, net=nets), ignore="balance")
    halved = nets.where(nets < 0, nets / 2).groupby(log.index // 40).cumsum()
    (finding,) = validate(log.assign(balance=openings + halved)).findings
    assert "paid 0.5:1" in finding.message


def test_files_that_were_read_alike_are_accounted_for_once(tmp_path):
    paths = [tmp_path / f"{seed}.csv" for seed in range(4)]
    for seed, path in enumerate(paths):
        log = pd.DataFrame(deal(100, seed=seed))
        (log.drop(columns="winner") if seed == 3 else log).to_csv(path, index=False)
    report = " ".join(str(validate(paths)).split())
    assert report.count(" was read ") - report.count("no bet was read ") == 2
    assert "0.csv, like 2 files after it, was read" in report and "3.csv was read" in report


def test_a_top_up_may_be_less_than_the_stake_that_was_just_lost():
    balance, stake, rows = 500, 20, []
    for coup in deal(6_000):
        if balance < stake:
            balance, stake = balance + 200, 20
        rows.append({"winner": coup.winner, "bet": "player", "stake": stake, "balance": balance})
        net = stake * {"player": 1, "banker": -1, "tie": 0}[coup.winner]
        balance, stake = balance + net, min(2 * stake, 320) if net < 0 else 20
    assert not validate(rows).findings


def test_no_fault_is_said_never_to_show_where_no_coup_was_read():
    result = validate(io.StringIO("@coup player=[7] banker=[2, 9] winner=?\n" * 300))
    assert (result.verdict, result.coups, result.unseen_faults) == ("inconclusive", 0, ())


def test_a_coup_that_breaks_off_is_lost_and_not_blamed():
    log = pd.DataFrame(deal(600))[["player_cards", "banker_cards", "winner"]]
    broken = log.index[log.banker_cards.str.count(" ") == 2][5:100:10]
    log.loc[broken, "banker_cards"] = log.banker_cards.str.rpartition(" ")[0]
    assert validate(log).illegal_coups == len(broken)
    log.loc[broken, "winner"] = ""
    result = validate(log)
    assert (result.verdict, result.coups) == ("inconclusive", 600 - len(broken))
    assert result.unread[0].message.startswith(f"{len(broken)} rows that may hold coups")
    assert validate(log.drop(columns="winner")).illegal_coups == len(broken)


def test_a_check_does_not_count_the_long_hands_that_it_left_out():
    log = pd.DataFrame(deal(300))[["player_cards", "banker_cards", "winner"]]
    log.loc[::10, "player_cards"] = "2h 3c Kd 9s"
    assert {check.name: check.detail for check in validate(log).checks}["winner"] == "270 coups"


def test_coup_lines_are_read_among_the_suits_of_a_dos_console():
    lines = (f"\x03 \x04 \x05 \x06\n@coup winner={coup.winner}\n" for coup in deal(300))
    result = validate(io.BytesIO("".join(lines).encode()))
    assert (result.verdict, result.coups) == ("consistent", 300)


def test_a_wrong_winner_can_show_in_the_tallies_of_a_log_that_names_no_winner():
    log = pd.DataFrame(deal(3_000))
    tally = "Banker wins: {banker}, Player wins: {player}, Ties: {tie}\n"
    text = log.drop(columns="winner").to_csv(index=False) + tally.format(
        **log.winner.value_counts()
    )
    needs = {fault.name: fault.coups_needed for fault in validate(io.StringIO(text)).unseen_faults}
    assert needs["tallies-swapped"] is not None


def test_a_balance_that_seldom_moves_is_not_taken_for_a_count():
    log = pd.DataFrame(deal(600))
    log["gambler balance"] = np.where(log.index % 200 == 0, 500, 0)
    assert [entry.name for entry in validate(log).unread] == ["gambler balance"]


def test_the_number_of_a_session_is_not_called_that_of_the_coup():
    log = pd.DataFrame(deal(600))[["winner"]]
    log = log.assign(game=log.index // 200, round=log.index % 200)
    assert validate(log).to_dict()["logs"][0]["columns"]["coup"] == "round"


def test_a_missing_card_does_not_make_a_finding_of_the_pairs_of_one_deck():
    shoe = Shoe(1).without("7s")
    result = validate(deal(6_000, shoe, cut_card=20).frame.drop(columns="shoe"))
    failed = {finding.check for finding in result.findings}
    assert "card values" in failed and not result.unread  # no number of decks would mend that
    assert ("pairs", "not run", "it turns on the shoe, which was not given", None) in result.checks


def test_an_example_of_bankers_error_is_a_coup_in_which_player_made_none():
    both = {"player": "2h 3c", "banker": "Kd 4s", "winner": "player"}
    right = both | {"player": "2h 3c Kd"}
    findings = validate([both, *[both | {"player": "2h 5c"}] * 2, right]).findings
    (bankers,) = (finding.message for finding in findings if finding.message.startswith("Banker"))
    assert "first at record 1;" in bankers
    assert bankers.endswith(
        "at record 2: Player 2 5, Banker K 4, Player wins. Right: Banker draws on K 4."
    )


def test_each_example_shows_its_fault_alone_and_the_table_says_how_it_counts():
    def total(hand):  # J, Q and K are counted as 11, 12 and 13
        return sum(hand) % 10

    rows = []
    for cards in np.random.default_rng(0).integers(1, 14, (3_000, 6)).tolist():
        player, banker = cards[:2], cards[2:4]
        naturals = [total(hand) >= 8 for hand in (player, banker)]
        for hand, third in zip((player, banker), cards[4:]):
            if not any(naturals) and total(hand) <= 5:
                hand.append(third)
        lead = 0 if all(naturals) else np.sign(total(player) - total(banker))
        rows.append(
            {"player": player, "banker": banker, "winner": ["tie", "player", "banker"][lead]}
        )
    result = validate(rows, Shoe.infinite())
    (tie,) = [finding for finding in result.findings if finding.cause == "naturals-tie"]
    assert sorted(re.findall(r"= (\d)", str(tie))) == ["8", "9"]
    assert "Banker's draws, by the program's own wrong totals" in str(result)


def test_a_bet_that_is_paid_by_a_wrong_winner_is_no_wrong_pay():
    log = deal(600).frame
    log.loc[log.index[log.winner == "player"][:20], "winner"] = "banker"
    dragon = (log.banker_total == 7) & (log.banker_cards.str.count(" ") == 2)
    net = log.winner.map({"banker": 1, "player": -1, "tie": 0}) * 10
    net = net.where(~dragon | (log.winner != "banker"), 0)
    result = validate(log.assign(bet="banker", stake=10, net=net), game="ez")
    assert result.illegal_coups == 20 and "payouts" not in {f.check for f in result.findings}


def test_winners_that_nothing_proves_come_with_the_way_to_declare_them():
    log = deal(300).frame[["player_cards", "banker_cards"]].assign(zq=["P", "B", "T"] * 100)
    assert "pass columns='winner=zq'" in validate(log).unread[0].message
    assert validate(log, columns="winner=zq").illegal_coups


def coup_lines(hand):
    lines = (
        f"@coup player={hand(c.player_cards)} banker={hand(c.banker_cards)}\n" for c in deal(300)
    )
    return io.StringIO("".join(lines))


@pytest.mark.parametrize("joined", [str, " ".join, ", ".join])
@pytest.mark.parametrize("marked", ["AJQK", "A23456789JQK1"])
def test_what_a_card_is_worth_is_no_card_and_no_total(joined, marked):
    def with_worth(card):
        return f"{card}({naive.Card(card[:-1], card[-1]).points})" if card[0] in marked else card

    assert validate(coup_lines(lambda hand: joined(list(map(with_worth, hand.split())))))


def test_cards_with_bare_numbers_between_them_are_not_blamed():
    with pytest.raises(InputError, match="Write each card as one word"):
        validate(coup_lines(lambda hand: hand.replace(" ", ":5 ") + ":5"))


def test_a_log_of_coup_lines_is_not_told_to_print_them():
    lines = coup_lines(str).getvalue() + "@coup player=what banker=ever\n"
    advice = validate(io.StringIO(lines)).to_dict()["advice"]
    assert "See that each coup line has" in advice and "make it print" not in advice


def test_the_first_wins_do_not_settle_how_all_are_rounded():
    def line(n, coup):
        stake = 10 if n < 100 else (25, 50, 20)[n % 3]
        net = {"banker": (19 * stake + 10) // 20, "player": -stake, "tie": 0}[coup.winner]
        return f"{'.' * 300}\n@coup winner={coup.winner} bet=banker stake={stake} net={net}\n"

    result = validate(io.StringIO("".join(line(*each) for each in enumerate(deal(600)))))
    assert result and "Wins are rounded off" in str(result)


def test_too_few_coups_give_no_edge_as_dealt():
    log = deal(150, rules=Rules(player_draws=range(5))).frame
    assert validate(log, min_coups=150).edges_as_dealt and not validate(log).edges_as_dealt


@pytest.mark.parametrize("period", [2, 3])
def test_a_few_coups_over_and_over_never_pass_the_check_of_repeats(period):
    for seed in range(6):
        log = deal(period, seed=seed).frame[["player_cards", "banker_cards"]]
        result = validate(log.loc[[*log.index] * 100].reset_index(drop=True))
        assert "repeats" in {finding.check for finding in result.findings}


def test_wrong_draws_in_a_console_come_with_the_way_to_be_sure():
    told = "".join(
        f"Player has {c.player_cards}\nBanker has {c.banker_cards}\n{c.winner} wins!\n"
        for c in deal(400, rules=Rules(player_draws=range(5)))
    )
    result = validate(io.StringIO(told))
    assert result.illegal_coups and "does not print" in result.to_dict()["advice"]
    told = "".join(
        f"Player has {c.player_cards} = {c.player_total}\nBanker has {c.banker_cards} = "
        f"{c.banker_total}\n{c.winner.replace('tie', 'banker')} wins!\n"
        for c in deal(400)
    )
    result = validate(io.StringIO(told))
    assert result.illegal_coups and "does not print" not in str(result)


def test_counts_that_are_off_beside_repeats_may_be_their_effect():
    log = deal(70).frame[["player_cards", "banker_cards"]]
    findings = validate(log.loc[[*log.index] * 50].reset_index(drop=True)).findings
    repeats, *others = findings
    assert repeats.check == "repeats" and others
    assert all(str(finding).endswith("The repeats may be one cause.") for finding in others)


def test_a_failed_test_mentions_rows_that_the_user_had_skipped():
    log = pd.DataFrame(deal(2_000))
    log.loc[log.player_total == 9, "winner"] = "bonus"
    result = validate(log, labels={"bonus": "skip"})
    assert "The skipped rows may be one cause" in str(result.findings[0])


def test_a_faulty_log_that_was_read_in_part_ends_with_the_coup_line():
    log = pd.DataFrame(deal(600, rules=Rules(player_draws=range(5))))
    assert "@coup" not in str(validate(log))
    assert "@coup" in str(validate(log.assign(balance=log.index % 7 * 13)))
