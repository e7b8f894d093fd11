"""One correct log, written in many ways, must always read the same."""

import gzip
import io
import json
import sys
from collections import Counter

import naive
import numpy as np
import pandas as pd
import pytest
from conftest import LOGS
from hypothesis import given, settings
from hypothesis import strategies as st

from baccarat_odds import InputError, deal, validate
from baccarat_odds.validation.reading import blocks, grids, texts

EXPECTED = json.loads((LOGS / "expected.json").read_text("utf-8"))
SUIT_NAMES = {"c": "Clubs", "d": "Diamonds", "h": "Hearts", "s": "Spades"}
RANK_NAMES = {"A": "Ace", "J": "Jack", "Q": "Queen", "K": "King"}


class Coup:
    def __init__(self, number, row):
        self.n, self.shoe, self.pt, self.bt, self.w = number, row.shoe, *row[4:]
        self.p, self.b = ([naive.Card(c[:-1], c[-1]) for c in hand.split()] for hand in row[2:4])
        self.order = [self.p[0], self.b[0], self.p[1], self.b[1], *self.p[2:], *self.b[2:]]

    def hands(self, card=str, join=" ", between=","):
        return between.join(join.join(map(card, hand)) for hand in (self.p, self.b))

    def seats(self, card, none):
        return ",".join(",".join([*map(card, hand), none][:3]) for hand in (self.p, self.b))

    def record(self):
        return {
            "player": list(map(str, self.p)),
            "banker": list(map(str, self.b)),
            "winner": self.w,
        }


COUPS = [Coup(*entry) for entry in enumerate(deal(300, seed=2), 1)]
COUNTS = dict(Counter(coup.w for coup in COUPS))
B, P, T = (COUNTS[name] for name in ("banker", "player", "tie"))
RECORDS = [coup.record() for coup in COUPS]


def lines(header, row):
    return "\n".join([*([header] if header else []), *map(row, COUPS)]) + "\n"


def number(card):
    return str(naive.RANKS.index(card.rank) + 1)


def worth(card):
    return str(card.points)


def before(coup):
    return [c.w[0].upper() for c in COUPS[max(0, coup.n - 30) : coup.n - 1]]


def shoes():
    return [[c for c in COUPS if c.shoe == shoe] for shoe in range(1, COUPS[-1].shoe + 1)]


def as_object(card):
    return {"suit": SUIT_NAMES[card.suit], "rank": card.rank, "value": card.points}


SEATS = "P1,P2,P3,B1,B2,B3"
WITH_CARDS = {
    "suit first": lines("PH,BH", lambda c: c.hands(lambda k: k.suit.upper() + k.rank)),
    "suit first, numbered": lines("PH,BH", lambda c: c.hands(lambda k: k.suit + number(k), "")),
    "run together": lines("punto,banco", lambda c: c.hands(join="")),
    "ranks run together": lines("player,banker", lambda c: c.hands(lambda k: k.rank, "")),
    "points run together": lines("player,banker", lambda c: c.hands(worth, "")),
    "symbols": lines(
        "闲,庄", lambda c: c.hands(lambda k: k.rank + "♣♦♥♠"["cdhs".index(k.suit)] + "\ufe0f")
    ),
    "0 for ten": lines("playerHand,dealerHand", lambda c: c.hands().replace("10", "0").upper()),
    "words": lines(
        "Player;Banker",
        lambda c: c.hands(
            lambda k: f"{RANK_NAMES.get(k.rank, k.rank)} of {SUIT_NAMES[k.suit]}", ", ", ";"
        ),
    ),
    "python tuples": lines(
        "Player\tBanker", lambda c: "\t".join(str([tuple(k) for k in h]) for h in (c.p, c.b))
    ),
    "objects in cells": lines(
        "Player|Banker",
        lambda c: "|".join(json.dumps([as_object(k) for k in h]) for h in (c.p, c.b)),
    ),
    "totals shown": lines("Player,Banker", lambda c: f"{c.hands(between=f' ({c.pt}),')} ({c.bt})"),
    **{
        f"none is {none!r}": lines(SEATS, lambda c, none=none: c.seats(number, none))
        for none in ("", "-1", "NONE", "0", "nan")
    },
    "zero beside points": lines(SEATS, lambda c: c.seats(worth, "0")),
    "decimal points": lines(SEATS, lambda c: c.seats(lambda k: worth(k) + ".0", "")),
    "from zero": lines(
        ",".join(f"{s}_card_{n}" for s in ("player", "banker") for n in range(3)),
        lambda c: c.seats(str, ""),
    ),
    "third apart": lines(
        "player_initial,player_third,banker_initial,banker_third",
        lambda c: ",".join(f"{h[0]} {h[1]},{''.join(map(str, h[2:]))}" for h in (c.p, c.b)),
    ),
    "dealing order": lines(
        "c1,c2,c3,c4,c5,c6,w", lambda c: ",".join([*map(str, c.order), "", ""][:6]) + f",{c.w}"
    ),
    "dealing order in a cell": lines(
        "cards,result", lambda c: f"{' '.join(map(str, c.order))},{c.w}"
    ),
    "broken header": lines('"Player\ncards","Banker\ncards"', Coup.hands),
    "title and footer": "Baccarat results,\n\n"
    + lines("player,banker", Coup.hands)
    + "\nTotal,300\n",
    "some rows": lines(
        "player,banker,winner", lambda c: f"{c.hands() if c.n % 3 == 0 else ','},{c.w}"
    ),
    "no header": lines("", lambda c: f"{c.n},{c.hands()},{c.w}"),
    "markdown": lines("| Player | Banker |\n|---|---|", lambda c: f"| {c.hands(between=' | ')} |"),
    "two bets a coup": lines(
        "round,player,banker,bet", lambda c: f"{c.n},{c.hands()},tie\n{c.n},{c.hands()},banker"
    ),
    "logfmt": lines(
        "",
        lambda c: (
            f"2026-01-05 12:00:01 INFO shoe={c.shoe} player={c.hands(join=',', between=' banker=')} winner={c.w}"
        ),
    ),
    "paragraphs": lines(
        "",
        lambda c: (
            f"Round {c.n}\nPlayer's hand: {c.hands(between=chr(10) + 'Banker hand: ')}\nResult: {c.w} wins!\n"
        ),
    ),
    "coloured": lines(
        "", lambda c: f"Player: {c.hands(between=' | Banker: ')} | Winner: \x1b[31m{c.w}\x1b[0m"
    ),
    "totals after =": lines(
        "",
        lambda c: (
            f"Hand {c.n} | Player: {c.hands(between=f' = {c.pt} | Banker: ').upper()} = {c.bt} | Winner: {c.w}"
        ),
    ),
    "totals in brackets": lines(
        "",
        lambda c: (
            f"--- Round {c.n} ---\nPlayer hand: {c.hands(between=f' (Total: {c.pt})' + chr(10) + 'Banker hand: ')} (Total: {c.bt})\n{c.w} wins {c.pt} to {c.bt}"
        ),
    ),
    "printed again": lines(
        "",
        lambda c: (
            f"Player: {c.p[0]} {c.p[1]}\nBanker: {c.b[0]} {c.b[1]}\nPlayer: {c.hands(between=chr(10) + 'Banker: ')}\nWinner: {c.w}"
        ),
    ),
    "draws apart": lines(
        "",
        lambda c: (
            f"Game {c.n}\nPlayer cards: {c.p[0]} {c.p[1]}\nBanker cards: {c.b[0]} {c.b[1]}"
            + "".join(
                f"\n{s} draws: {k}" for s, h in (("Player", c.p), ("Banker", c.b)) for k in h[2:]
            )
        ),
    ),
    "versus": lines(
        "", lambda c: f"Round {c.n}: Player [{c.hands(between='] vs Banker [')}] -> {c.w}"
    ),
    "numpy lists": lines(
        "player;banker",
        lambda c: ";".join(str([np.int64(k.points) for k in h]) for h in (c.p, c.b)),
    ),
    "reprs": lines("player;banker", lambda c: f"{c.p};{c.b}"),
    "aligned": pd.DataFrame(deal(300, seed=2)).to_string(col_space=14) + "\n",
    "a row for each user": lines(
        "ref,user,player,banker", lambda c: f"G{c.n},x,{c.hands()}\nG{c.n},y,{c.hands()}"
    ),
    "shoe numbers reused": lines(
        "shoe,hand,player,banker",
        lambda c: f"1,{sum(k.shoe == c.shoe for k in COUPS[: c.n])},{c.hands()}",
    ),
    "events": lines(
        "",
        lambda c: (
            json.dumps({"player": f"{c.p[0]} {c.p[1]}", "banker": f"{c.b[0]} {c.b[1]}"})
            + "\n"
            + json.dumps(c.record())
        ),
    ),
    "after a logger's prefix": lines("", lambda c: f"12:00:01,123 [INFO] {json.dumps(c.record())}"),
    "json, hands by side": json.dumps(
        [
            {"hands": [{"side": s, "cards": c.record()[s]} for s in ("banker", "player")]}
            for c in COUPS
        ]
    ),
    "json": json.dumps(RECORDS, indent=1),
    "json, fenced": f"```json\n{json.dumps(RECORDS)}\n```\n",
    "json, a record a line": "[\n" + ",\n".join(map(json.dumps, RECORDS)) + "\n]",
    "json, keyed": json.dumps({f"hand_{n}": record for n, record in enumerate(RECORDS)}),
    "json, twice": json.dumps(
        {"road": [c.w for c in COUPS], "games": RECORDS, "copy": RECORDS, "stats": COUNTS}
    ),
    "json, objects": json.dumps(
        [
            {
                "history": before(c),
                "player": {"cards": list(map(as_object, c.p)), "score": c.pt},
                "banker": {"cards": list(map(as_object, c.b)), "score": c.bt},
            }
            for c in COUPS
        ]
    ),
    "json lines of shoes": "".join(
        json.dumps({"shoe": s[0].shoe, "coups": [c.record() for c in s]}) + "\n" for s in shoes()
    ),
    "printed dicts": lines("", lambda c: str(c.record())),
    **{
        f"pandas {orient}": pd.DataFrame(RECORDS).to_json(orient=orient)
        for orient in ("columns", "split", "index", "table")
    },
}
WITHOUT_CARDS = {
    "enum": lines("outcome", lambda c: f"Outcome.{c.w.upper()}_WIN"),
    "one a line": lines(
        "", lambda c: {"banker": "Banko", "player": "punto wins", "tie": "Égalité"}[c.w]
    ),
    "chinese": lines("局,结果", lambda c: f"{c.n},{['庄赢', '闲胜', '和局']['bpt'.index(c.w[0])]}"),
    "bet and previous": lines(
        "bet,prev_result,x", lambda c: f"{COUPS[-c.n].w},{COUPS[c.n - 2].w},{c.w}"
    ),
    "history beside": lines("history,w", lambda c: f"{''.join(before(c))},{c.w}"),
    "history within": lines("", lambda c: json.dumps({"history": before(c), "winner": c.w})),
    "a column that follows the winner": lines(
        "winner,x", lambda c: f"{c.w},{len(c.w) * ord(c.w[0])}"
    ),
    "a column that follows the stake": lines(
        "winner,x", lambda c: f"{c.w},{ord(c.w[0]) * (1 + c.n // 3 % 2)}"
    ),
    "final totals": lines(
        "player_total,banker_total,player_final,banker_final,w",
        lambda c: f"{naive.total(c.p[:2])},{naive.total(c.b[:2])},{c.pt},{c.bt},{c.w}",
    ),
    "totals and flags": lines(
        "player_score,banker_score,player_wins,banker_wins,tie",
        lambda c: f"{c.pt},{c.bt}," + ",".join(str(c.w == w) for w in ("player", "banker", "tie")),
    ),
    "zeros lost": lines(
        "player,banker,w",
        lambda c: ",".join(str(int(h)) for h in c.hands(worth, "").split(",")) + f",{c.w}",
    ),
    "a Counter": f"{Counter(COUNTS)}\n",
    "shares of so many": f"Results after 300 games:\nBanker wins: {B / 3:.2f}%\nPlayer wins: {P / 3:.2f}%\nTies: {T / 3:.2f}%\n",
    "growing history": lines("", lambda c: "".join(k.w[0] for k in COUPS[: c.n])),
    "totals": lines("PT BT", lambda c: f"  {c.pt}   {c.bt}"),
    "totals and a flag": lines("player,banker,tie", lambda c: f"{c.pt},{c.bt},{int(c.w == 'tie')}"),
    "flags": lines(
        "banker_win,player_win,tie",
        lambda c: ",".join(str(c.w == w) for w in ("banker", "player", "tie")),
    ),
    "running totals": lines(
        "n,banker,player,tie",
        lambda c: (
            f"{c.n},"
            + ",".join(
                str(sum(k.w == w for k in COUPS[: c.n])) for w in ("banker", "player", "tie")
            )
        ),
    ),
    "running totals by shoe": "banker,player,tie\n"
    + "".join(
        ",".join(str(sum(k.w == w for k in s[: n + 1])) for w in ("banker", "player", "tie")) + "\n"
        for s in shoes()
        for n in range(len(s))
    ),
    "counts and their average": f"B,P,T\n{B - 31},{P - 20},{T - 5}\n31,20,5\n{B / 2},{P / 2},{T / 2}\n",
    "first two cards only": lines(
        "p1,p2,b1,b2,winner", lambda c: ",".join(map(str, [*c.p[:2], *c.b[:2], c.w]))
    ),
    "numbered lines": lines("", lambda c: f"Hand {c.n}: {c.w.title()} wins"),
    "labelled roads": "".join(f"Shoe {s[0].shoe}: {''.join(c.w[0] for c in s)}\n" for s in shoes()),
    "road cells": "shoe,results\n"
    + "".join(f"{s[0].shoe},{''.join(c.w[0] for c in s)}\n" for s in shoes()),
    "road with commas": ",".join(c.w for c in COUPS),
    "json winners": json.dumps([[c.w for c in s] for s in shoes()]),
    "json counts": json.dumps(
        {"seed": 5, "results": {"bankerWins": B, "playerWins": P, "ties": T}}
    ),
    "long summary": f"outcome,count,share\nBanker,{B},0.5\nPlayer,{P},0.4\nTie,{T},0.1\nTotal,300,1\n",
    "summary with shares": f"Hands: 300\nBanker: {B} (45.0%)\nPlayer: {P} (45.0%)\nTie: {T} (10.0%)\nBanker pairs: 9\n",
    "summary in words": f"Banker won {B} times.\nPlayer won {P} times.\nThere were {T} ties.\n",
    "summary on one line": f"Banker: {B}, Player: {P}, Tie: {T}",
    "summary without ties": f"Total hands: 300\nBanker wins: {B}\nPlayer wins: {P}\n",
    "a row of sums": f"shoe,B,P,T\n1,{B - 30},{P - 20},{T - 5}\n2,30,20,5\nTotal,{B},{P},{T}\n",
    "log with its summary": lines("", lambda c: f"Round: {c.n}, Winner: {c.w}")
    + f"Banker wins: {B}\nPlayer wins: {P}\nTies: {T}\n",
}
CLEAN = lines("shoe,player,banker,winner", lambda c: f"{c.shoe},{c.hands()},{c.w}")


def assert_read(result, *, cards):
    assert (result.verdict, result.counts) == ("consistent", COUNTS), result
    assert result.checks[0][:2] == ("draws", "passed" if cards else "not run"), result


@pytest.mark.parametrize("name", EXPECTED)
def test_sample_logs(cli, name):
    expected = EXPECTED[name]
    for arguments in {(), tuple(expected.get("args", ()))}:
        run = cli("validate", LOGS / name, *arguments, "--format", "json")
        assert run.code == expected["exit"]
        for key in {"coups", "illegal_coups", "counts"} & expected.keys():
            assert run.json[key] == expected[key]


@pytest.mark.parametrize("name", [*WITH_CARDS, *WITHOUT_CARDS])
def test_layouts(write, name):
    assert_read(validate(write((WITH_CARDS | WITHOUT_CARDS)[name])), cards=name in WITH_CARDS)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32", "gb18030"])
@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_encodings_and_line_ends(write, encoding, line_end):
    text = WITHOUT_CARDS["chinese"].replace("\n", line_end)
    assert_read(validate(write(text.encode(encoding))), cards=False)


def test_containers(write, tmp_path, monkeypatch):
    frame = pd.read_csv(io.StringIO(CLEAN))
    with pd.ExcelWriter(tmp_path / "log.xlsx") as book:
        pd.DataFrame({"about": ["a run"]}).to_excel(book, sheet_name="Notes")
        frame.to_excel(book, sheet_name="Log", startrow=2)
    rows = CLEAN.splitlines(keepends=True)
    halves = [write("".join(rows[:101]), "a.csv"), write("".join(rows[:1] + rows[101:]), "b.csv")]
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(CLEAN.encode())))
    packed = write(gzip.compress(CLEAN.encode()))
    for log in (
        frame,
        tmp_path / "log.xlsx",
        halves,
        "-",
        packed,
        io.StringIO(CLEAN),
        RECORDS,
        deal(300, seed=2),
    ):
        assert_read(validate(log), cards=True)
    for log in (frame["winner"], frame["winner"].value_counts(), COUNTS, list(frame["winner"])):
        assert_read(validate(log), cards=False)


@pytest.mark.parametrize("name", [*EXPECTED, *WITH_CARDS])
def test_long_logs_take_a_quicker_path_to_the_same_result(write, monkeypatch, name):
    def outcome():
        try:
            return validate(path).to_dict()
        except InputError as error:
            return str(error)

    path = LOGS / name if name in EXPECTED else write(WITH_CARDS[name])
    whole = outcome()
    monkeypatch.setattr(grids, "ROWS", 70)
    assert outcome() == whole


def test_cards_that_begin_late_are_still_replayed(write):
    early = [{"winner": row.winner} for row in deal(blocks.ROWS * 2 + 5)]
    late = {"player": "9c Kd 2h", "banker": "2c 3d", "winner": "banker"}
    assert validate(write("\n".join(map(json.dumps, [*early, late])))).illegal_coups == 1


@pytest.mark.parametrize("cut", [2, 8, 11, 14])
@pytest.mark.parametrize(
    "text", [CLEAN, lines("", lambda c: json.dumps(c.record()))], ids=["csv", "json lines"]
)
def test_a_last_line_cut_short_is_reported_and_skipped(write, text, cut):
    result = validate(write(text[:-cut]))
    assert (result.verdict, result.coups) == ("consistent", 299)
    assert "cut short" in repr(result)


def test_a_cut_that_leaves_an_illegal_coup_blames_nobody(write):
    result = validate(write(WITH_CARDS["run together"] + "2c3d4h,KcKd"))
    assert (result.verdict, result.coups) == ("consistent", 300)


@pytest.mark.parametrize(
    ("text", "words", "options"),
    [
        (
            lines("winner", lambda c: str("btp".index(c.w[0]))),
            "--labels",
            {"labels": "0=banker,1=tie,2=player"},
        ),
        (
            lines("n,winner", lambda c: f"{c.n},{c.w.replace('tie', 'remis')}"),
            "--labels",
            {"labels": {"remis": "tie"}},
        ),
        (
            lines("n,winner", lambda c: f"{c.n},{c.w.replace('tie', '')}"),
            "--no-ties",
            {"labels": "=tie"},
        ),
        (lines("x,y", lambda c: f"{COUPS[-c.n].w},{c.w}"), "--columns", {"columns": "winner=y"}),
        (
            lines("", lambda c: f"{c.bt},{c.pt}"),
            "--columns",
            {"columns": "banker_total,player_total"},
        ),
        (
            lines(
                "c1,c2,c3,c4,c5,c6",
                lambda c: ",".join(map(str, [*c.p[:2], *c.b[:2], *c.order[4:], "", ""][:6])),
            ),
            "Player's two cards come first",
            {"columns": "card_1,card_3,card_2,card_4,card_5,card_6"},
        ),
        (
            lines(SEATS, lambda c: c.seats(lambda k: str(int(number(k)) - 1), "")),
            "--labels",
            {"labels": {n: naive.RANKS[n] for n in range(13)}},
        ),
        (
            f"Banker: {B / 3:.2f}%\nPlayer: {P / 3:.2f}%\nTie: {T / 3:.2f}%",
            "--coups",
            {"coups": 300},
        ),
    ],
    ids=range(8),
)
def test_an_ambiguous_log_names_the_option_that_settles_it(write, text, words, options):
    with pytest.raises(InputError, match=words):
        validate(write(text))
    result = validate(write(text), **options)
    assert (result.verdict, result.counts) == ("consistent", COUNTS)


def test_a_log_without_ties(write):
    path = write("".join(c.w[0] for c in COUPS if c.w != "tie"))
    with pytest.raises(InputError, match="--no-ties"):
        validate(path)
    assert validate(path, no_ties=True).verdict == "consistent"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (lines("banker,player", Coup.hands), "other way round"),
        (
            lines("p,b", lambda c: ",".join(" ".join(map(str, sorted(h))) for h in (c.p, c.b))),
            "sorted",
        ),
        (lines("PT,BT,w", lambda c: f"{c.bt},{c.pt},{c.w}"), "other way round"),
        (
            lines("p,b,pt,bt", lambda c: f"{c.hands()},{sum(k.points for k in c.p)},{c.bt}"),
            "last digit",
        ),
        (lines(SEATS + ",w", lambda c: f"{c.seats(str, '7h')},{c.w}"), "left over"),
        (lines("p,b,w", lambda c: f"{c.p[0]} {c.p[1]},{c.b[0]} {c.b[1]},{c.w}"), "first two cards"),
    ],
    ids=range(6),
)
def test_another_reading_that_is_legal_is_mentioned(write, text, words):
    result = validate(write(text))
    assert result.verdict == "inconsistent" and words in " ".join(result.other_readings)


@pytest.mark.parametrize("number", ["45,860", "45.860", "45 860", "45'860", "45860.0", "4.586e4"])
def test_counts_as_people_write_them(write, number):
    text = f"Banker wins: {number}\nPlayer wins: 44625\nTies: 9515\n"
    assert validate(write(text)).counts == {"banker": 45_860, "player": 44_625, "tie": 9_515}


def test_rounded_shares_do_not_frame_a_huge_sample():
    shares = {"banker": "45.9%", "player": "44.6%", "tie": "9.5%"}
    assert validate(shares, coups=10**10).verdict == "consistent"
    assert (
        validate(shares | {"banker": "45.0%", "tie": "10.4%"}, coups=10**10).verdict
        == "inconsistent"
    )


@pytest.mark.parametrize("text", ["", "\n\n", "player,banker,winner\n", "winner\n", "[]"])
def test_an_empty_log_never_passes(write, text):
    assert validate(write(text), min_coups=0).verdict == "inconclusive"


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (bytes(range(256)) * 9, "binary data"),
        (bytes(5000), "binary data"),
        (gzip.compress(CLEAN.encode())[:-99], "archive is broken"),
        (b"PK\x03\x04 and no more", "archive is broken"),
        (b"[" * 100_000, "nested over"),
        (b'{"a":' * 50 + b"1" + b"}" * 50, "nested over"),
        (json.dumps(RECORDS)[:-30], "cut short"),
        ("name,age\nA,1\nB,2\n", "'age' .*--columns"),
        ("," * 5000 + "x\n", "limit is 1,000"),
    ],
    ids=range(9),
)
def test_what_is_no_log_is_refused_with_what_was_seen(write, content, words):
    with pytest.raises(InputError, match=words):
        validate(write(content))


@pytest.mark.parametrize(
    ("limit", "text"),
    [("MAX_LINE", "BP" * 900), ("MAX_DOCUMENT", json.dumps(RECORDS))],
    ids=range(2),
)
def test_size_limits(write, monkeypatch, limit, text):
    monkeypatch.setattr(texts, limit, 1000)
    with pytest.raises(InputError, match="limit of 1,000"):
        validate(write(text))


def survives(content):
    try:
        result = validate(io.BytesIO(content))
    except InputError as error:
        assert str(error)
    else:
        assert json.loads(result.render("json"))["coups"] == sum(result.counts.values())
        assert repr(result).lower().startswith(result.verdict)


SAMPLES = [text.encode()[:900] for text in (WITH_CARDS | WITHOUT_CARDS).values()]
SAMPLES += [(LOGS / name).read_bytes()[:900] for name in EXPECTED]
PIECES = [
    b"",
    b"\n",
    b",",
    b'"',
    b":",
    b"{",
    b"[",
    b"-1",
    b"1e999",
    b"nan",
    b"\xff",
    b"B",
    b"%",
    b"9" * 70,
    "²٣".encode(),
]
words = st.sampled_from(
    ["player", "banker", "tie", "winner", "shoe", "cards", "rank", "bet", "payout", "K 4", "1", ""]
)
values = st.recursive(
    words | st.integers(-2, 20) | st.floats() | st.none() | st.booleans(),
    lambda inner: st.lists(inner, max_size=8) | st.dictionaries(words, inner, max_size=5),
)


@settings(max_examples=400)
@given(
    st.sampled_from(SAMPLES),
    st.lists(
        st.tuples(st.integers(0, 300), st.integers(0, 9), st.sampled_from(PIECES)), max_size=4
    ),
)
def test_damaged_logs_never_crash(sample, edits):
    for start, length, piece in edits:
        sample = sample[:start] + piece + sample[start + length :]
    survives(sample)


@settings(max_examples=300)
@given(
    st.binary(max_size=60)
    | st.lists(values, max_size=4).map(lambda v: "\n".join(map(json.dumps, v)).encode())
)
def test_arbitrary_input_never_crashes(content):
    survives(content)
