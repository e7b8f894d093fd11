"""However a log is written it reads the same, or the message says what is ambiguous."""

import gzip
import io
import json
import sys

import habits
import naive
import pandas as pd
import pytest
from conftest import LOGS
from hypothesis import given, settings
from hypothesis import strategies as st
from log_layouts import (
    CLEAN,
    COUNTS,
    COUPS,
    RECORDS,
    SEATS,
    WITH_CARDS,
    WITHOUT_CARDS,
    B,
    Coup,
    P,
    T,
    lines,
    lost_zeros,
)

from baccarat_odds import InputError, deal, validate
from baccarat_odds.audit.log_report import COUP_LINE
from baccarat_odds.audit.read import arrow, blocks, sources
from baccarat_odds.audit.read.formats import json_text

EXPECTED = json.loads((LOGS / "expected.json").read_text("utf-8"))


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


@pytest.mark.parametrize("name", [*([*EXPECTED, *WITH_CARDS])][::2])
@pytest.mark.slow
def test_long_logs_take_a_quicker_path_to_the_same_result(write, monkeypatch, name):
    def outcome():
        try:
            return validate(path).to_dict()
        except InputError as error:
            return str(error)

    path = LOGS / name if name in EXPECTED else write(WITH_CARDS[name])
    whole = outcome()
    monkeypatch.setattr(sources, "PIECE", 1_500)
    monkeypatch.setattr(arrow, "WORTHWHILE", 0)
    assert outcome() == whole


@pytest.mark.lengthy
def test_cards_that_begin_late_hold_up_the_pass(write):
    early = [{"winner": row.winner} for row in deal(blocks.RECORDS * 2 + 5)]
    late = {"player": "9c Kd 2h", "banker": "2c 3d", "winner": "banker"}
    result = validate(write("".join(json.dumps(record) + "\n" for record in [*early, late])))
    assert {entry.name for entry in result.unread} == {"player", "banker"}


@pytest.mark.parametrize("cut", [2, 8, 11, 14])
@pytest.mark.parametrize(
    "text", [CLEAN, lines("", lambda c: json.dumps(c.record()))], ids=["csv", "json lines"]
)
def test_a_last_line_cut_short_is_reported_and_skipped(write, text, cut):
    result = validate(write(text[:-cut]))
    assert (result.verdict, result.coups) == ("consistent", 299)
    assert "cut short" in str(result)


def test_a_cut_that_leaves_an_illegal_coup_blames_nobody(write):
    result = validate(write(WITH_CARDS["run together"] + "2c3d4h,KcKd"))
    assert (result.verdict, result.coups) == ("consistent", 300)


@pytest.mark.parametrize(
    ("text", "says", "option"),
    [
        (
            lines("winner", lambda c: str("btp".index(c.w[0]))),
            "0=SIDE,1=SIDE,2=SIDE",
            "--labels 0=banker,1=tie,2=player",
        ),
        (
            lines("x,y", lambda c: f"{'BP'[c.n * c.n // 7 % 2]},{c.w}"),
            "could each be the winner",
            "--columns winner=y",
        ),
        (
            lines("", lambda c: f"{c.pt},{c.bt}"),
            "winner=NAME",
            "--columns player_total,banker_total",
        ),
        (
            lines("n,winner", lambda c: f"{c.n},{c.w.replace('tie', 'remis')}"),
            "29 cells in 'winner' could not be read, first 'remis'",
            "--labels remis=tie",
        ),
        (
            lines("n,winner", lambda c: f"{c.n},{c.w.replace('tie', '')}"),
            "29 rows that may hold coups",
            "--labels =tie",
        ),
        (
            lines("player,banker,w", lambda c: f"{lost_zeros(c)},{c.w}"),
            "--ignore player",
            "--ignore player --ignore banker",
        ),
        (
            CLEAN + "4,Kh 4d,9s 9s,banker,surplus,cells\n",
            "1 row that may hold coups",
            "--ignore unreadable-rows",
        ),
    ],
    ids=range(7),
)
def test_what_is_not_understood_is_named_and_can_be_declared(cli, write, text, says, option):
    asked = cli("validate", write(text))
    assert asked.code in (2, 3) and says in " ".join((asked.out + asked.err).split())
    assert (asked.out + asked.err).rstrip().endswith(COUP_LINE)
    code, report = habits.run(write(text), *option.split())
    assert (code, report["counts"]) == (0, COUNTS)


def test_what_only_the_user_can_say(write):
    shares = write(f"Banker: {B / 3:.2f}%\nPlayer: {P / 3:.2f}%\nTie: {T / 3:.2f}%", "a")
    no_ties = write("".join(c.w[0] for c in COUPS if c.w != "tie"), "b")
    for path, asked, options in [
        (shares, "`coups`", {"coups": 300}),
        (no_ties, "no_ties=True", {"no_ties": True}),
    ]:
        with pytest.raises(InputError, match=asked):
            validate(path)
        assert validate(path, **options).counts["banker"] == B


def test_hands_that_may_be_only_the_first_two_cards_are_not_blamed(write):
    result = validate(write(lines("p,b,w", lambda c: f"{c.p[0]} {c.p[1]},{c.b[0]} {c.b[1]},{c.w}")))
    assert (result.verdict, result.counts) == ("inconclusive", COUNTS)


@pytest.mark.parametrize("with_cards", [True, False])
def test_totals_of_the_first_two_cards_are_not_blamed_for_the_winner(write, with_cards):
    def row(coup):
        hands = coup.p[:2], coup.b[:2]
        cards = [" ".join(map(str, hand)) for hand in hands if with_cards]
        return ",".join([*cards, *(str(naive.total(hand)) for hand in hands), coup.w])

    header = "player_cards,banker_cards," * with_cards + "player_score,banker_score,winner"
    result = validate(write(lines(header, row)))
    assert (result.verdict, result.counts) == ("inconclusive", COUNTS)


def test_the_whole_hand_is_read_and_not_its_start(write):
    def row(coup):
        return f"{coup.p[0]} {coup.p[1]},{coup.b[0]} {coup.b[1]},{coup.hands()}"

    header = "player_initial_cards,banker_initial_cards,player_cards,banker_cards"
    assert_read(validate(write(lines(header, row))), cards=True)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (lines("banker,player", Coup.hands), "other way round"),
        (
            lines("p,b", lambda c: ",".join(" ".join(map(str, h[::-1])) for h in (c.p, c.b))),
            "reversed",
        ),
        (lines("PT,BT,w", lambda c: f"{c.bt},{c.pt},{c.w}"), "other way round"),
        (
            lines("p,b,pt,bt", lambda c: f"{c.hands()},{sum(k.points for k in c.p)},{c.bt}"),
            "last digit",
        ),
        (lines(SEATS + ",w", lambda c: f"{c.seats(str, '7h')},{c.w}"), "left over"),
    ],
    ids=range(5),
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
        ("name,age\nA,1\nB,2\n", "(?s)'A,1'.*columns="),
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
    monkeypatch.setattr(sources if limit == "MAX_LINE" else json_text, limit, 1000)
    with pytest.raises(InputError, match="limit of 1,000"):
        validate(write(text))


def survives(content):
    try:
        result = validate(io.BytesIO(content))
    except InputError as error:
        assert str(error)
    else:
        assert json.loads(result.render("json"))["coups"] == sum(result.counts.values())
        assert str(result).lower().startswith(result.verdict)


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


@pytest.mark.lengthy
@settings(max_examples=100)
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


@pytest.mark.lengthy
@settings(max_examples=100)
@given(
    st.binary(max_size=60)
    | st.lists(values, max_size=4).map(lambda v: "\n".join(map(json.dumps, v)).encode())
)
def test_arbitrary_input_never_crashes(content):
    survives(content)


def test_a_total_after_a_list_is_read_though_it_is_the_last_cards_worth():
    def hand(cards, total):
        return f"{cards.split()}({total})"

    log = pd.DataFrame(deal(300))
    hands = {s: log[f"{s}_cards"].combine(log[f"{s}_total"], hand) for s in ("player", "banker")}
    log = pd.DataFrame(hands)
    assert validate(log).checks[1][::2] == ("totals", "600 totals")
    log.loc[5] = ["['7s', 'Ah'](1)", "['9s', '5h'](4)"]
    assert validate(log).illegal_coups == 1
