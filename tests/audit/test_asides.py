"""Marks and tallies beside the coups are checked, and other tables are named."""

import io
import random
import sqlite3
from contextlib import closing

import pandas as pd
import pytest
from log_layouts import COUPS, B, P, T

from baccarat_odds import InputError, validate

RECORDS = [
    {"player": " ".join(map(str, c.p)), "banker": " ".join(map(str, c.b)), "winner": c.w}
    for c in COUPS
]
FRAME = pd.DataFrame(RECORDS)
AMOUNTS = random.Random(0).choices(range(900, 1200), k=len(COUPS))
NATURALS = [len(c.p + c.b) == 4 and max(c.pt, c.bt) >= 8 for c in COUPS]
PAIRS = [(c.p[0].rank == c.p[1].rank, c.b[0].rank == c.b[1].rank) for c in COUPS]
DRAGONS = [c.w == "banker" and len(c.b) == 3 and c.bt == 7 for c in COUPS]


def console(asides, closing=""):
    told = "Player has {player}\nBanker has {banker}\n{winner} wins!\n"
    return io.StringIO(
        "".join(told.format(**r) + f"{a}\n" for r, a in zip(RECORDS, asides)) + closing
    )


def in_a_cell(asides):
    return FRAME.assign(note=asides)


def shifted(marks):
    return [*marks[7:], *marks[:7]]


@pytest.mark.parametrize(
    "words", ["Round {}: limits $5 to $500", "Your bet: ${}", "Natural 8 or 9 stands. Pair pays 11"]
)
def test_settings_stakes_and_rules_hold_up_nothing(words):
    assert validate(console([words.format(amount) for amount in AMOUNTS]))


@pytest.mark.parametrize(
    ("kind", "rows"),
    [
        ("money", {"balance": AMOUNTS}),
        ("cards", {"card": [str(k) for c in COUPS for k in c.p + c.b]}),
    ],
)
def test_evidence_in_another_table_is_named(tmp_path, kind, rows):
    with closing(sqlite3.connect(tmp_path / "log.db")) as database:
        FRAME[["winner"]].to_sql("hands", database, index=False)
        pd.DataFrame(rows).to_sql("more", database, index=False)
    (unread,) = validate(tmp_path / "log.db").unread
    assert unread.name == "more" and kind in unread.message
    assert validate(tmp_path / "log.db", part="hands")


MARKED = {
    "a sentence": (NATURALS, lambda marks: console(["A natural!" * m for m in marks])),
    "a side's sentence": (
        PAIRS,
        lambda marks: console(["Player pair\n" * p + "Banker pair" * b for p, b in marks]),
    ),
    "a note": (NATURALS, lambda marks: in_a_cell(["natural" * m for m in marks])),
    "the winner": (
        NATURALS,
        lambda marks: FRAME.assign(winner=[c.w + " natural" * m for c, m in zip(COUPS, marks)]),
    ),
    "either pair": (PAIRS, lambda marks: FRAME.assign(pair=list(map(any, marks)))),
    "a side bet": (DRAGONS, lambda marks: FRAME.assign(isDragon7=marks)),
    "beside totals": (
        NATURALS,
        lambda marks: pd.DataFrame(
            {"PT": c.pt, "BT": c.bt, "natural": mark} for c, mark in zip(COUPS, marks)
        ),
    ),
}


@pytest.mark.lengthy
@pytest.mark.parametrize("way", MARKED)
def test_marks_are_checked_however_they_are_made(way):
    marks, log = MARKED[way]
    right = validate(log(marks))
    assert right and {c.name: c.status for c in right.checks}["other columns"] == "passed", right
    assert validate(log(shifted(marks))).verdict == "inconclusive"


def test_a_mark_needs_a_bet_that_the_log_can_settle():
    log = FRAME.assign(flag=DRAGONS)
    assert validate(log, columns="mark:dragon-7=flag")
    assert validate(log, columns="mark:panda-8=flag").verdict == "inconsistent"
    assert validate(log, columns="mark:unheard-of=flag").verdict == "inconclusive"
    with pytest.raises(InputError, match="needs a bet"):
        validate(log, columns="mark=flag")


CLOSINGS = [
    lambda b, p: f"Banker: {b / 300:.1%}\nPlayer: {p / 300:.1%}\n",
    lambda b, p: f"Banker win rate {b / (b + p):.4f}, Player win rate {p / (b + p):.4f}\n",
    lambda b, p: f"The banker won a total of {b} games\nThe player won a total of {p} games\n",
    lambda b, p: f"Pushes: 3\nPlayer/Banker/Tie: {p}/{b}/{T}\n",
    lambda b, p: f"Banker wins: {b}\n",
    lambda b, p: f"Player win = {p} : {P / 300:.2%}\nBanker win = {b} : {B / 300:.2%}\n",
]


@pytest.mark.lengthy
@pytest.mark.parametrize("closing", CLOSINGS)
def test_a_closing_tally_in_any_words_is_checked(closing):
    rows = FRAME.to_csv(index=False)
    for log in (lambda words: console([""] * 300, words), lambda words: io.StringIO(rows + words)):
        right = validate(log(closing(B, P)))
        assert right and right.coups == 300 and "tallies" in [c.name for c in right.checks], right
        assert not validate(log(closing(P, B)))


def test_shares_in_another_part_are_checked_but_theory_and_edges_are_not():
    def log(banker, player):
        return {"hands": RECORDS, "stats": {"banker": banker, "player": player}}

    assert validate(log(round(B / 300, 3), round(P / 300, 3)))
    assert not validate(log(round(P / 300, 3), round(B / 300, 3)))
    assert validate(log("45.86%", "44.62%")) and validate(log("1.06%", "1.24%"))


def test_cards_on_only_some_rows_do_not_pass():
    log = FRAME.copy()
    log.loc[log.index % 3 > 0, ["player", "banker"]] = None
    assert "unreadable in 200 coups" in validate(log).unread[0].message
    assert validate(log, ignore="unreadable-rows").coups == 300


@pytest.mark.parametrize("spoilt", [None, 0, 29])
def test_more_tallies_than_are_kept_do_not_hold_up_a_pass(monkeypatch, spoilt):
    monkeypatch.setattr("baccarat_odds.audit.read.figures._KEPT", 5)
    lines = ["player,banker,winner"]
    for number, rows in FRAME.groupby(FRAME.index // 10):
        wins = {side: (rows.winner == side).sum() for side in ("banker", "player", "tie")}
        wins["tie"] += number == spoilt
        lines += map(",".join, rows.to_numpy())
        lines.append(" ".join(f"{side} wins: {count}" for side, count in wins.items()))
    assert bool(validate(io.StringIO("\n".join(lines) + "\n"))) == (spoilt is None)
