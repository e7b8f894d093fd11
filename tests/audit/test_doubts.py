"""What may be evidence, and cannot be checked, is named and stops a pass."""

import io
import json
import random
import zipfile
from contextlib import suppress
from itertools import groupby, zip_longest

import numpy as np
import pandas as pd
import pytest

from baccarat_odds import InputError, Rules, deal, validate

LOG = pd.DataFrame(deal(600))
NETS = LOG.winner.map({"banker": 19, "player": -20, "tie": 0})


def doubt_about(log, **options):
    result = validate(log, **options)
    assert result.verdict == "inconclusive"
    return " ".join(entry.message for entry in result.unread)


def zipped(**members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return io.BytesIO(file.getvalue())


def test_a_member_that_cannot_be_read():
    log = zipped(good=LOG.to_csv(index=False), broken=LOG.to_json(orient="records")[:5_000])
    assert "'broken' could not be read" in doubt_about(log)


def test_a_member_with_other_coups_under_other_names():
    others = pd.DataFrame(deal(300, seed=1, rules=Rules(player_draws=range(5))))
    others = others[["player_cards", "banker_cards"]].set_axis(["punto", "banco"], axis=1)
    log = zipped(first=LOG.to_csv(index=False), second=others.to_csv(index=False))
    assert "'second' also holds coups" in doubt_about(log)


def test_a_member_with_the_same_winners_is_not_counted_again():
    result = validate(zipped(coups=LOG.to_csv(index=False), road="\n".join(LOG.winner)))
    assert result and result.coups == len(LOG)


def test_one_coup_many_times_over_may_be_many_bets():
    log = LOG.assign(bet="banker", stake=20, net=NETS).drop(columns=["shoe", "coup"])
    log = log.loc[[*range(300), *[300] * 6, *range(301, 600)]]
    assert "One coup is logged 6 times running" in doubt_about(log)


def test_a_coup_with_a_row_for_each_bet_and_no_number_is_counted_once():
    on_player = LOG.winner.map({"banker": -20, "player": 20, "tie": 0})
    rows = [LOG.assign(bet="banker", net=NETS), LOG.assign(bet="player", net=on_player)]
    log = pd.concat(rows).sort_index(kind="stable").drop(columns=["shoe", "coup"])
    result = validate(log.assign(stake=20).reset_index(drop=True))
    assert result and result.coups == len(LOG) and "1,200 bets" in str(result)


def test_counts_that_fall_short_of_their_total():
    log = io.StringIO("banker_wins,player_wins,ties,coups\n4586,4462,952,10500\n")
    assert "add up to 10,000, but the log speaks of 10,500" in doubt_about(log)


def test_a_summary_beneath_coups_that_could_not_be_read():
    told = "".join(f"{'=' * (n % 9)} Banker wins! {'x' * n}\n" for n in range(30))
    log = io.StringIO(f"{told}Hands: 10000\nBanker 4586\nPlayer 4462\nTie 952\n")
    assert "Only its summary was checked" in doubt_about(log)


def test_a_score_beside_the_winner_is_checked():
    high, low = (LOG[["player_total", "banker_total"]].agg(f, axis=1) for f in ("max", "min"))
    told = [f"{side} wins {a} to {b}" for side, a, b in zip(LOG.winner, high, low)]
    log = LOG.assign(winner=LOG.winner.where(LOG.winner == "tie", told))
    assert validate(log)
    row = log.index[high - low > 1][0]
    log.loc[row, "winner"] = f"{LOG.winner[row]} wins {high[row]} to {low[row] + 1}"
    assert [finding.cause for finding in validate(log).findings] == ["columns-disagree"]


def test_two_rows_of_a_coup_that_name_different_winners():
    def rows(coup, number):
        for side in ("player", "banker"):
            is_spoilt = number == 100 and side == "banker"
            winner = ("tie" if coup.winner != "tie" else "banker") if is_spoilt else coup.winner
            yield {"side": side, "cards": getattr(coup, f"{side}_cards"), "winner": winner}

    lines = [json.dumps(row) for n, coup in enumerate(deal(600)) for row in rows(coup, n)]
    assert "1 cell in 'winner' could not be read" in doubt_about(io.StringIO("\n".join(lines)))


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        ("banker_wins,player_wins\n4586,4462\n", {}, "none for ties"),
        ("banker_wins,player_wins,ties\n4586,4462,952\n", {"coups": 500}, "add up to 10,000"),
        ("banker_wins,player_wins,ties\n.46,.44,.1\n.45,.46,.09\n", {"coups": 500}, "several"),
        ("banker_wins,player_wins,ties\n.46,.44,.3\n", {"coups": 500}, "neither whole counts"),
    ],
)
def test_counts_that_cannot_be_used_are_refused(text, options, words):
    with pytest.raises(InputError, match=words):
        validate(io.StringIO(text), **options)


@pytest.mark.parametrize(
    "amounts",
    [
        {"banker": 40, "player": 0, "tie": 20},  # returned, with no commission
        {"banker": 20, "player": 0, "tie": 0},  # winnings, with no commission
        {"banker": -20, "player": 20, "tie": -20},  # a tie takes the stake
    ],
)
@pytest.mark.parametrize("stakes", [{}, {"stake": 20}])
def test_wrong_pays_under_an_unknown_name(amounts, stakes):
    log = LOG.assign(**stakes, kasse=LOG.winner.map(amounts))
    assert "'kasse'" in doubt_about(log) and "If it holds money" in doubt_about(log)


def test_a_code_for_the_winner_is_no_money():
    assert validate(LOG.assign(kasse=LOG.winner.map({"banker": 5, "player": 0, "tie": 7})))


def test_counts_are_no_remedy_where_more_than_those_was_checked():
    balance = NETS.cumsum() + LOG.index % 7
    assert "banker_wins" not in validate(LOG.assign(balance=balance)).to_dict()["advice"]
    assert "banker_wins" in validate(LOG[["winner"]].assign(balance=balance)).to_dict()["advice"]


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("", "庄家{b}点,闲家{p}点,{w}"),
        ("", "B{b},P{p},{w}"),
        ("detail,winner\n", "P{p} B{b},{w}"),
        ("winner,message\n", "{w},Player has {p} and Banker has {b}"),
    ],
)
def test_totals_within_text_that_contradict_the_winners_never_pass(header, row):
    def passes(slip):
        lines = (
            row.format(p=c.player_total, b=(c.banker_total + slip * (n % 5 == 0)) % 10, w=c.winner)
            for n, c in enumerate(deal(400))
        )
        with suppress(InputError):
            return bool(validate(io.StringIO(header + "\n".join(lines) + "\n")))

    assert passes(slip=0) and not passes(slip=3)


def test_both_totals_of_one_sentence_are_kept():
    def log(slip):
        coups = (
            f"| Player [{(c.player_total + slip * (n % 9 == 0)) % 10}] "
            f"| Banker [{c.banker_total}] |\n"
            f"| {c.player_cards} | {c.banker_cards} |\nWinner: {c.winner}\n"
            for n, c in enumerate(deal(400))
        )
        return io.StringIO("".join(f"Dealing...\n{coup}" for coup in coups))

    assert validate(log(slip=0)) and not validate(log(slip=1))


def test_a_result_in_money_is_no_code_for_the_winner():
    log = deal(400).frame
    totals = log[["player_total", "banker_total"]]
    assert not validate(
        totals.assign(result=log.winner.map({"banker": 7.5, "player": -5, "tie": 0}))
    )


def test_a_lone_column_of_codes_asks_for_labels():
    codes = deal(300).frame.winner.map({"banker": 2, "player": 1, "tie": 0})
    with pytest.raises(InputError, match="codes for the winners, say which with `labels`"):
        validate(io.StringIO(codes.to_csv(index=False, header=False)))
    assert validate({"coups": LOG.to_dict("records"), "streaks": [2, 1, 3] * 20})


def test_a_big_road_is_not_blamed_for_its_order():
    streaks = [list(run) for _, run in groupby(winner[0].upper() for winner in LOG.winner)]
    rows = ("|".join(row) for row in zip_longest(*streaks, fillvalue=" "))
    with pytest.raises(InputError, match="may be a big road"):
        validate(io.StringIO("\n".join(rows) + "\n"))
    dealt = "".join(letter for streak in streaks for letter in streak)
    assert validate(io.StringIO(f"BPBPBPBPBPBP\n{dealt}\n"))


def test_wins_that_are_told_in_unknown_words():
    rng = random.Random(0)

    def log(wins):
        coups = (
            f"Player has {c.player_cards}\nBanker has {c.banker_cards}\nWinner: {c.winner}\n"
            + f"Voitit {rng.choice([195, 200, 900])} euroa\n" * (wins and rng.random() < 0.4)
            for c in deal(400)
        )
        return io.StringIO("".join(coups))

    assert validate(log(wins=False)) and "If it holds money" in doubt_about(log(wins=True))


def test_a_few_coups_do_not_show_that_a_column_follows_from_the_totals():
    log = LOG.drop_duplicates(["player_total", "banker_total"])[["player_total", "banker_total"]]
    log = log[:15].assign(result=list("wltwwllwtlwlwwl"))
    assert "'result'" in doubt_about(log, min_coups=10)


def test_a_side_that_wins_a_bet_is_no_bet():
    def log(slip):
        coups = (
            f"Player has {c.player_cards}\nBanker has {c.banker_cards}\n"
            + (
                "A tie!"
                if c.winner == "tie"
                else f"{'banker' if slip and n % 2 else c.winner} wins the main bet!"
            )
            for n, c in enumerate(deal(400))
        )
        return io.StringIO("\n".join(coups) + "\n")

    assert validate(log(slip=False)) and "If it is who won" in doubt_about(log(slip=True))


def test_a_column_that_is_named_is_not_sought_within_each_hand():
    coups = [
        {"shoe": c.shoe, "p": c.player_cards.split(), "b": c.banker_cards.split(), "r": c.winner}
        for c in deal(300)
    ]
    assert validate({"games": [coups[:150], coups[150:]]}, columns="winner=r")


def test_a_pass_on_winnings_says_first_what_they_cannot_show():
    log = LOG.assign(bet="banker", stake=20, winnings=NETS.clip(lower=0))
    assert "cannot show whether a tie" in str(validate(log)).splitlines()[1]
    assert "cannot show whether a tie" not in str(validate(log.assign(net=NETS)))


def test_short_sessions_cannot_hide_a_missing_commission_as_a_rounded_balance():
    def log(pay, session):
        nets = LOG.winner.map({"banker": pay, "player": -2, "tie": 0})
        balance = 1000 + nets.groupby(LOG.index // session).cumsum()
        return LOG.assign(bet="banker", stake=2, balance=balance.round())

    assert validate(log(1.9, session=600))
    assert "always off in one direction" in doubt_about(log(2, session=9))


def test_a_balance_that_shows_a_wrong_pay_is_not_also_said_to_be_rounded():
    stakes = np.resize([10, 10, 10, 100], len(LOG))
    nets = LOG.winner.map({"banker": 1, "player": -1, "tie": 0}) * stakes
    result = validate(LOG.assign(bet="banker", stake=stakes, balance=9000 + nets.cumsum()))
    assert [finding.cause for finding in result.findings] == ["no-commission"] and not result.unread


def test_a_card_of_14_is_no_ace_beside_an_ace():
    hands = LOG[["player_cards", "banker_cards"]].replace("[cdhs]", "", regex=True)
    assert validate(hands) and validate(hands.replace("A", "14", regex=True))
    mixed = hands.replace(r"\b4\b", "14", regex=True).assign(winner=LOG.winner)
    assert "It has both 14 and A" in doubt_about(mixed)
    assert validate(mixed, labels={14: "4"})
    hands["banker_cards"] = hands.banker_cards.str.replace("A", "1")
    assert validate(hands) and "both 1 and A, which were read as one" in str(validate(hands))


def test_cells_that_cannot_be_read_are_counted_over_all_the_files(tmp_path):
    paths = [tmp_path / f"{n}.csv" for n in range(3)]
    for seed, path in enumerate(paths):
        log = pd.DataFrame(deal(100, seed=seed))
        log.loc[5, "winner"] = "plyer"
        log.to_csv(path, index=False)
    assert (
        f"3 cells in 'winner' could not be read, first 'plyer' at line 7 of {paths[0]}"
        in doubt_about(paths)
    )


def test_a_digit_that_ends_a_word_is_no_tally():
    rows = LOG.to_csv(index=False) + "# seen: player8\n# seen: banker9\n"
    assert validate(io.StringIO(rows))
    assert "could not be matched with coups" in doubt_about(
        io.StringIO(rows.replace("r8", "r 8").replace("r9", "r 9"))
    )


def test_a_guess_at_the_stakes_must_give_every_bet_one():
    on_tie = LOG.index % 5 == 0
    net = np.where(on_tie, np.where(LOG.winner == "tie", 80, -10), np.nan)
    log = LOG.assign(amount_1=np.where(on_tie, 10, np.nan), zq=net)
    assert "could not be judged" not in str(validate(log))


def test_a_guessed_balance_must_show_most_of_its_moves():
    wins = LOG.winner == "player"
    log = LOG.assign(bet=np.where(wins, "player", ""), zq=(20 * wins.cumsum())[wins])
    assert "zq" not in validate(log).to_dict()["logs"][0]["columns"].values()


def test_both_hands_in_one_cell_are_no_bystander():
    cells = (LOG.player_cards + " | " + LOG.banker_cards).replace(
        {"10|[JQK]": "0", "A": "1", "[cdhs]": ""}, regex=True
    )
    log = pd.DataFrame(
        {"zq": "(" + LOG.player_total.astype(str) + ")" + cells, "winner": LOG.winner}
    )
    assert "If it holds cards" in doubt_about(log)


def test_every_missing_winner_is_counted_though_some_could_be_excused():
    told = [c.winner != "tie" and n != 30 for n, c in enumerate(deal(400))]
    lines = (
        f"Player has {c.player_cards}\nBanker has {c.banker_cards}\n"
        + f"{c.winner} wins!\n" * tells
        for c, tells in zip(deal(400), told)
    )
    assert f"in {told.count(False)} coups" in doubt_about(io.StringIO("".join(lines)))


def test_a_tally_with_its_sides_in_brackets():
    tally = "".join(f"[{side}] win: {n + 9}\n" for side, n in LOG.winner.value_counts().items())
    assert "could not be matched with coups" in doubt_about(
        io.StringIO(LOG.to_csv(index=False) + tally)
    )


def test_a_line_of_codes_is_asked_for_its_labels():
    line = ",".join(LOG.winner[:70].map({"player": "0", "banker": "1", "tie": "2"}))
    with pytest.raises(InputError, match="say which with `labels`"):
        validate(io.StringIO(line + "\n"))


def test_money_in_a_list_within_each_coup_is_settled_or_named():
    def log(pay):
        nets = LOG.winner.map({"banker": pay, "player": -100, "tie": 0})
        bets = [[{"type": "banker", "amount": 100, "returned": 100 + n, "net": n}] for n in nets]
        return LOG.assign(settlements=bets).to_dict("records")

    assert "600 bets settled" in str(validate(log(95)))
    assert "'settlements.1.net'" in doubt_about(log(300))


def test_a_column_that_changes_late_is_not_said_never_to():
    log = pd.DataFrame(deal(3_000))
    words = doubt_about(log.assign(profit=np.where(log.index < 2_500, 0, log.index % 7 - 3)))
    assert "in the first 2,000 rows" in words and "first changes at row 2,501" in words
    assert "Give it a value" not in words


def test_the_few_coups_that_were_read_are_not_blamed_for_being_alike():
    fates = ("win" if coup.winner == "tie" else "lose" for coup in deal(3_000))
    log = "".join(f"@coup bet=tie bet_result={fate}\n" for fate in fates)
    assert "rows that may hold coups could not be read" in doubt_about(io.StringIO(log))


def test_a_sentence_is_no_header():
    told = "Game 1: Player hearts_2,clubs_1 (3) vs Banker diamonds_8,spades_8 (6) => BANKER"
    result = validate(io.StringIO("\n".join([told, *LOG.winner, ""])))
    assert result.to_dict()["logs"][0]["columns"] == {"winner": "column 1"}


def test_a_few_rows_of_random_numbers_prove_no_cards():
    for shuffler in map(random.Random, range(50, 54)):
        cells = (
            [
                str(shuffler.randrange(10)) * (n % 3 < 2 or shuffler.random() < 0.6)
                for n in range(12)
            ]
            for _ in range(6)
        )
        rows = (",".join([*row, shuffler.choice(["banker", "player"])]) + "\n" for row in cells)
        with suppress(InputError):
            assert not validate(io.StringIO("".join(rows))).findings
