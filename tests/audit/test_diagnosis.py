"""Naming a fault."""

import io
import random
import re
from collections import Counter
from fractions import Fraction
from itertools import product
from math import prod

import naive
import numpy as np
import pandas as pd
import pytest
from conftest import CASES
from faulty_dealers import ROWS, log_of, replay_causes

from baccarat_odds import Rules, deal, odds, validate


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("ten-is-not-zero.csv", [("Banker never draws against a 10", 9)]),
        (
            "left-over-cards-and-a-fault.csv",
            [
                ("Third cards are left over from the coup before", 6),
                ("Banker stood on 4 when Player stood", 1),
            ],
        ),
        ("../logs/markers-no-winner.jsonl", [("Naturals do not end the coup", 56)]),
    ],
)
def test_the_causes_of_the_sample_logs(name, words):
    findings = [f for f in validate(CASES / name).findings if f.check == "draws"]
    assert [(f.message.split(":")[0], f.count) for f in findings] == words


def test_a_slip_that_happens_most_of_the_time_is_not_called_a_rule():
    log = pd.concat([log_of("stands on 5", coups=3_000), log_of(coups=4_000)[3_000:]])
    assert replay_causes(validate(log)) == ["stray-draws"]


def test_no_known_fault_is_named_for_one_that_is_not_known():
    def deal_on(cards):  # no natural ends the coup, and Banker draws on 0-6 unless a ten is next
        player, banker, rest = [cards[0], cards[2]], [cards[1], cards[3]], list(cards[4:])
        for hand, most in ((player, 5), (banker, 6)):
            if sum(card.points for card in hand) % 10 <= most and (
                hand is player or rest[0].points
            ):
                hand.append(rest.pop(0))
        return {"player": " ".join(map(str, player)), "banker": " ".join(map(str, banker))}

    shuffler = random.Random(2)
    result = validate([deal_on(shuffler.sample(naive.DECK * 8, 6)) for _ in range(2_000)])
    assert set(replay_causes(result)) <= {"wrong-cell", "stray-draws"} and result.illegal_coups


def test_a_faulty_dealer_is_not_also_blamed_for_a_shoe_that_was_not_given():
    result = validate(log_of("stands on 5", shoe=naive.DECK))
    assert replay_causes(result) == ["wrong-cell"] and "decks=1" in result.unread[0].message
    assert "pairs" not in {finding.check for finding in result.findings}
    assert not result.edges_as_dealt


def test_a_few_wrong_draws_are_told_cell_by_cell():
    result = validate(log_of("naturals ignored", coups=20))
    assert 3 <= result.illegal_coups < 8 and set(replay_causes(result)) == {"stray-draws"}


def test_a_banker_who_never_draws_when_player_stood_is_one_finding():
    assert replay_causes(validate(log_of("copies a stand"))) == ["banker-column"]


def test_draws_after_a_natural_are_told_apart_from_those_of_an_unknown_fault():
    result = validate(log_of("naturals ignored", "wraps"))
    assert replay_causes(result) == ["naturals-ignored", "stray-draws"]
    assert [suspect.name for suspect in result.suspects] == ["naturals-ignored"]
    assert re.match("Banker stood on 0.* against .*; on 6 against", str(result.findings[1]))
    assert not validate(log_of("copies a stand", "wraps")).suspects


def test_a_fault_is_named_no_more_widely_than_the_coups_show():
    log, points = log_of("naturals ignored"), {str(c): c.points for c in naive.DECK}.get
    log = log[[sum(points(card) for card in hand.split()[:2]) % 10 < 8 for hand in log.player]]
    assert str(validate(log).findings[0]).startswith("Banker's natural does not end the coup")


def test_a_deal_that_comes_again_and_again_proves_no_wider_fault():
    coups = [("6 4", "K 6", "player"), ("5 9 6", "5 9 3", "player"), ("9 K", "3 4", "player")]
    result = validate(pd.DataFrame(coups * 100, columns=["player", "banker", "winner"]))
    assert set(replay_causes(result)) <= {"wrong-cell", "wrong-winner", "comparison"}
    assert "where" not in " ".join(str(f) for f in result.findings if f.check == "winner")


def test_a_sum_of_ten_that_is_left_at_ten():
    (finding, *_) = validate(log_of("ten stays")).findings
    assert str(finding).startswith("A sum of 10 or 20 is left at 10")
    assert replay_causes(validate(log_of("ten stays"))) == ["uncut-sums"]


def test_cards_left_over_are_not_put_down_to_the_comparison_or_to_the_shoe():
    log = pd.DataFrame(deal(6000))
    log.loc[::9, "banker_total"] = (log.banker_total[::9] + 1) % 10  # which nothing explains
    log.loc[::7, "banker_cards"] = [" ".join(hand.split()[:2]) for hand in log.banker_cards[::7]]
    result = validate(with_stale_thirds(log))
    causes = {finding.cause for finding in result.findings}
    assert "left-over-cards" in causes and not causes & {"comparison", "overdrawn-shoe"}
    # It is unsure which cards were played, so no cell is named or charted.
    (stray,) = (finding for finding in result.findings if finding.cause == "stray-draws")
    assert stray.message.startswith("A wrong draw was not") and "as dealt" not in str(result)


def with_stale_thirds(log, sides=("player_cards", "banker_cards")):
    thirds = {}

    def with_the_last_third(hand, side):
        first, second, *third = hand.split()
        thirds[side] = third or thirds.get(side, [])
        return " ".join([first, second, *thirds[side]])

    return log.assign(**{s: [with_the_last_third(hand, s) for hand in log[s]] for s in sides})


def test_a_stale_card_that_looks_legal_does_not_belie_a_wrong_stand():
    rules = Rules(banker_draws={"player_stood": range(4)})
    result = validate(with_stale_thirds(deal(6000, rules=rules).frame, ["banker_cards"]))
    assert replay_causes(result) == ["banker-stands-on-4-and-5", "left-over-cards"]
    assert all(f.count == f.out_of for f in result.findings if f.check == "draws")
    assert "%*" not in str(result) and "S*" in str(result)


def test_a_winner_that_follows_a_wrong_total_is_no_fault_of_its_own():
    log = deal(3000).frame
    log.loc[::9, "banker_total"] = (log.banker_total[::9] + 3) % 10
    lead = np.sign(log.banker_total - log.player_total)
    log["winner"] = lead.map({1: "banker", -1: "player", 0: "tie"})
    assert replay_causes(validate(log)) == ["wrong-total"]
    log.loc[1::9, "winner"] = "tie"
    assert "wrong-winner" in replay_causes(validate(log))


def test_rows_that_go_wrong_in_one_way_are_one_finding_and_not_pieces_of_columns():
    result = validate(deal(5000, rules=Rules(banker_draws={4: range(10), 5: range(10)})))
    (finding,) = (f for f in result.findings if f.check == "draws")
    assert str(finding).startswith("Banker drew on 4 against 0-1, 8-9; on 5 against 0-3, 8-9: ")
    assert finding.count == result.illegal_coups


def test_stands_are_not_put_down_to_a_card_that_nobody_saw():
    result = validate(log_of("no table"))
    rows = {total: range(10) if total <= 3 else [] for total in range(8)}
    assert replay_causes(result) == ["banker-ignores-third-card"]
    assert (
        result.edges_as_dealt["banker"] == odds(rules=Rules(banker_draws=rows))["banker"].house_edge
    )


def test_no_cell_is_called_steady_by_chance_among_random_draws():
    shuffler = random.Random(0)
    hands = (shuffler.sample(naive.DECK * 8, shuffler.choice([2, 3])) for _ in range(1600))
    texts = np.reshape([" ".join(map(str, hand)) for hand in hands], (-1, 2))
    result = validate(pd.DataFrame(texts, columns=["player", "banker"]))
    assert set(replay_causes(result)) == {"stray-draws"} and not result.suspects


def test_a_banker_who_goes_by_his_total_alone_is_not_said_to_read_a_card():
    table = {total: range(10) if total <= 2 else [] for total in range(8)}
    result = validate(deal(2000, rules=Rules(banker_draws=table | {"player_stood": range(3)})))
    assert replay_causes(result) == ["banker-column", "banker-ignores-third-card"]


def test_a_dealer_who_always_draws_has_one_fault_and_so_does_a_row_of_wrong_verdicts():
    result = validate(log_of("always draws", "Player's 9 ties"), decks="inf")
    assert replay_causes(result) == ["always-draws", "comparison"]
    assert "Player 9 against Banker 0-8 is given as tie" in result.findings[1].message
    # Each hand is three independent cards.
    shares = [Fraction(4 if points == 0 else 1, 13) for points in range(10)]
    hand = Counter()
    for cards in product(range(10), repeat=3):
        hand[sum(cards) % 10] += prod(shares[card] for card in cards)
    ties = sum(hand[p] * hand[b] for p in hand for b in hand if p in (b, 9))
    assert result.edges_as_dealt["tie"] == 1 - 9 * ties


def test_a_fault_that_another_overrides_is_not_said_to_make_a_hand_draw():
    messages = [finding.message for finding in validate(log_of("no table")).findings]
    assert any(words.startswith("Banker draws only on 0-3, whatever") for words in messages)


def test_a_wrong_cell_is_counted_by_the_totals_that_the_dealer_had():
    log = log_of("jack", "no table", coups=6_000)
    hands = [
        [[naive.Card(c[:-1], c[-1]) for c in h.split()] for h in row] for row in log.values[:, :2]
    ]

    def drew_wrongly(player, banker):
        start = sum(1 if card.rank == "J" else card.points for card in banker[:2]) % 10
        third = (1 if player[-1].rank == "J" else player[-1].points) if len(player) > 2 else None
        return third is not None and (third in ROWS.get(start, [])) != (len(banker) > 2)

    (finding,) = (f for f in validate(log).findings if f.cause == "banker-ignores-third-card")
    assert finding.count <= sum(drew_wrongly(*two) for two in hands)


def what_went_wrong(*faults):
    findings = validate(log_of(*faults)).findings
    return sorted(f.message.partition(":")[0] for f in findings if f.check in ("draws", "winner"))


def test_a_right_winner_is_not_called_wrong_for_cards_that_were_drawn_after_a_natural():
    assert what_went_wrong("naturals ignored", "natural decides") == [
        "Cards drawn after a natural do not count towards the winner",
        "Naturals do not end the coup",
    ]


def test_no_finding_says_only_where_another_says_more():
    assert what_went_wrong("up to 7") == ["Banker draws only on 0-7, whatever Player drew"]
    told = what_went_wrong("no table", "7 against 2")
    assert "Banker drew on 3 against 8; on 7 against 2" in told and " only " not in " ".join(told)


def test_a_banker_who_reads_no_card_is_not_said_to_read_the_wrong_one():
    assert what_went_wrong("up to 7", "up to 7 after a stand") == [
        "Banker draws only on 0-7 when Player stood",
        "Banker draws only on 0-7, whatever Player drew",
    ]


def test_ranks_are_blamed_only_where_they_were_played_apart():
    rows = {3: range(10), 4: range(8), 5: range(8), 6: range(8), "player_stood": range(7)}
    rules = Rules(player_draws=range(5), banker_draws=rows)
    for seed in range(4):
        result = validate(pd.DataFrame(deal(4_000, rules=rules, seed=seed)))
        assert "rank-as-third-card" not in replay_causes(result)
        assert all(f.count == f.out_of for f in result.findings if f.check == "draws")


def test_what_is_right_by_the_rules_is_no_finding_though_it_belies_a_fault():
    log = log_of("always draws", "9 ties 8", coups=8_000)
    log.loc[::15, "winner"] = log_of("always draws", coups=8_000).winner
    told = [finding.message.partition(":")[0] for finding in validate(log).findings]
    assert "9 against 8 is called a tie" in told
    assert not any("was logged as" in each for each in told)


def test_cells_that_were_each_seen_once_are_not_called_a_steady_error():
    hands = ["5c 5d 9h,Kc 2d", "5c 5d 8h,Kc Ad", "Ac Kd 7h,Kc 6d", "2c Kd 6h,Kc 5d"]
    (finding,) = validate(io.StringIO("\n".join(["player,banker", *hands, ""]))).findings
    assert (finding.count, finding.out_of, finding.steady) == (4, 4, None)


def test_an_unknown_fault_is_told_by_the_total_that_it_turns_on():
    log = log_of("wraps")
    finding = validate(log).findings[0]
    assert "where Player's final total was 0-4: " in finding.message
    assert finding.steady and finding.count == finding.out_of == validate(log).illegal_coups


def test_a_coup_that_ends_on_equal_totals_is_told_by_the_gap():
    log = log_of()[["player", "banker"]]
    starts = log.map(lambda hand: hand.split()[:2])
    totals = starts.map(lambda two: sum(naive.Card(c[:-1], c[-1]).points for c in two) % 10)
    log = log.mask(totals.player == totals.banker, starts.map(" ".join))
    told = [f.message for f in validate(log).findings if f.message.startswith("Player stood")]
    assert told[0].startswith(
        "Player stood on 0-5, where the gap between the two-card totals was 0"
    )


def test_a_slip_is_not_put_down_to_the_total_that_it_leads_to():
    log, hands = deal(4_000).frame, ["player_cards", "banker_cards"]
    both_stood = (log.player_cards + log.banker_cards).str.count(" ") == 2
    rows = log.index[both_stood & (log.banker_total == 6) & (log.player_total < 8)][::3]
    log.loc[rows, "banker_cards"] += " 2c"
    finding = validate(log[hands]).findings[0]
    assert finding.message.startswith(f"Banker drew on 6 when Player stood: {len(rows)} of")


def test_one_card_that_was_not_due_is_not_excused_as_left_over():
    log = deal(300).frame
    row = log.index[(log.banker_total == 7) & (log.player_total < 2)][0]
    log.loc[row, "banker_cards"] = " ".join([*log.banker_cards[row].split()[:2], "Kh"])
    result = validate(log.drop(columns="banker_total"))
    assert result.illegal_coups == 1 and not result.other_readings


def test_a_cell_of_a_table_that_is_misread_says_so():
    assert "Banker stood on 3 against 9, by the program's own reckoning" in what_went_wrong(
        "final total", "3 against 9"
    )


def test_errors_that_come_only_on_some_totals_are_told_by_them():
    log, points = log_of(), {str(card): card.points for card in naive.DECK}.get
    starts = log.banker.map(lambda hand: sum(map(points, hand.split()[:2])) % 10)
    log.loc[(starts < 3) & (log.winner == "player") & (log.index % 2 == 0), "winner"] = "banker"
    assert "where Banker's two-card total was 0-2" in str(validate(log).findings[0])


def test_errors_that_turn_on_a_sum_before_it_is_cut():
    (words,) = what_went_wrong("16 is 0")
    assert words == "Player drew on 6, where the sum of Player's first two cards was 16"


def test_a_natural_of_banker_that_always_wins():
    assert what_went_wrong("Banker's natural wins") == [
        "Banker's natural wins whatever Player holds"
    ]


def test_a_finding_counts_the_coups_that_another_fault_explains_too():
    log = log_of("three-card natural", "5 by suit")
    points = {str(card): card.points for card in naive.DECK}.get
    player, banker = (
        [list(map(points, hand.split())) for hand in log[side]] for side in log.columns[:2]
    )
    stood = [
        len(b) == 2
        for p, b in zip(player, banker)
        if sum(b[:2]) % 10 == 5 and {*p[2:]} & {4, 5, 6, 7}
    ]
    (stray,) = (f for f in validate(log).findings if f.cause == "stray-draws")
    assert (stray.count, stray.out_of) == (sum(stood), len(stood))
    assert "Another finding explains" in stray.message


def test_a_finding_points_only_at_illegal_coups():
    result = validate(log_of("jack", "6 by suit")[["player", "banker", "winner"]])
    assert replay_causes(result) == ["card-value", "stray-draws"]
    assert all("at row 0" not in finding.message for finding in result.findings)
    assert all((finding.count or 0) <= result.illegal_coups for finding in result.findings)


def test_a_sum_that_is_never_cut_is_no_natural():
    result = validate(log_of("never cut", "up to 7 after a stand"))
    assert replay_causes(result) == ["banker-column", "uncut-sums"]
    assert result.learned_rules["wrong_cells"] == [
        {"hand": "banker", "total": total, "against": "stood", "rule": "stand"} for total in (6, 7)
    ]
    assert "Player's draws, by the program's own wrong totals" in str(result)


def test_no_cell_is_blamed_where_the_totals_are_wrong_and_more_is_unexplained():
    result = validate(log_of("never cut", "6 by suit after a stand"))
    (stray,) = (finding for finding in result.findings if finding.cause == "stray-draws")
    assert stray.message.startswith("A wrong draw was not") and "Banker's draws" not in str(result)


def test_a_queen_that_is_12_is_not_read_as_a_2():
    result = validate(log_of("faces by number"))
    assert replay_causes(result) == ["card-value"] and result.edges_as_dealt


def test_a_fault_is_counted_by_the_coups_that_it_explains():
    log = log_of("naturals tie")
    wrong = (log.winner == "tie") & (log.player_total != log.banker_total)
    (finding,) = (f for f in validate(log).findings if f.check == "winner")
    assert f"in {wrong.sum()} coups, first at row {wrong.argmax() + 1};" in finding.message

    log.loc[
        wrong[::-1].idxmax(), ["player", "banker", "player_total", "banker_total", "winner"]
    ] = [*("9 K", "8 K", 9, 8, "player")]
    (finding,) = (f for f in validate(log).findings if f.check == "winner")
    assert "but does not fit 1 other;" in finding.message


def test_a_banker_who_only_stands_too_often_is_not_said_to_read_a_card_that_nobody_saw():
    result = validate(log_of("no table", coups=66))
    assert result.illegal_coups and "own-card-for-third" not in [s.name for s in result.suspects]
    assert "With 1,000 coups or more" in result.to_dict()["advice"]


def test_a_table_that_is_read_with_players_first_total_is_named():
    result = validate(log_of("first total", "naturals ignored"))
    assert replay_causes(result) == ["first-total-for-third-card", "naturals-ignored"]


def test_a_table_of_the_programs_own_is_told_by_what_it_turns_on():
    def deciding(*faults):
        messages = " ".join(map(str, validate(log_of(*faults, coups=6_000)).findings))
        return set(re.findall(r"turns on his own total and (.*?)\.", messages))

    assert deciding("own table") == {"Player's final total"}
    assert deciding("5 by suit") == deciding("6 by suit") == set()


def test_winners_that_no_fault_explains_are_followed_to_the_totals():
    log = log_of("third face is 1")
    assert "log player_total" in validate(log[["player", "banker", "winner"]]).to_dict()["advice"]
    assert validate(log.assign(winner="tie")).to_dict()["advice"].startswith("Mend the totals")
    assert validate(log_of("6 by suit")).to_dict()["advice"] is None
