"""Files as libraries and other platforms write them, and inputs that once took too long."""

import gc
import io
import json
import pickle
import shutil
import sqlite3
import sys
import time
import tracemalloc
import uuid
import zipfile
from contextlib import closing
from decimal import Decimal
from pathlib import PurePosixPath, PureWindowsPath

import naive
import numpy as np
import pandas as pd
import pyarrow
import pytest
from conftest import LOGS
from log_layouts import CLEAN, COUNTS, RECORDS, lines
from pyarrow import parquet

from baccarat_odds import InputError, Rules, Shoe, deal, validate
from baccarat_odds.audit.checks import Setting
from baccarat_odds.audit.checks.cards import StartingCards
from baccarat_odds.audit.dealers import answers
from baccarat_odds.audit.dealers.answers import run_dealer
from baccarat_odds.audit.read import arrow, sources, values
from baccarat_odds.audit.read.formats import free_text, stores
from baccarat_odds.audit.read.sources import Source
from baccarat_odds.coup.assumptions import Assumptions
from baccarat_odds.model.shoe import Detail

FRAME = pd.read_csv(io.StringIO(CLEAN))


def passes(log):
    result = validate(log)
    assert (result.verdict, result.counts) == ("consistent", COUNTS), result


def test_deal_says_that_it_wrote_csv_under_another_name(cli, tmp_path):
    assert "written as CSV" in cli("deal", "--coups", 5, "--out", tmp_path / "d.xlsx").err
    assert not cli("deal", "--coups", 5, "--out", tmp_path / "d.csv").err


def test_a_json_document_may_be_one_line_past_the_limit_for_lines(write, monkeypatch):
    monkeypatch.setattr(sources, "MAX_LINE", 1_000)
    passes(write(json.dumps(RECORDS)))


@pytest.mark.lengthy
def test_blank_lines_take_little_memory(write):
    log = write(CLEAN + "\n" * 2_000_000)
    tracemalloc.start()
    try:
        passes(log)
        assert tracemalloc.get_traced_memory()[1] < 100e6
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("endless", ["(?P<winner>(a+)+)$", "(?P<winner>(a|aa)+)$"])
def test_a_pattern_cannot_run_for_ever(write, monkeypatch, endless):
    monkeypatch.setattr(free_text, "PATIENCE", 0.2)
    with pytest.raises(InputError, match=r"matches nothing|repeat within a repeat"):
        validate(write("a" * 60 + "!\n"), pattern=endless)


@pytest.mark.parametrize("rows", ["winner,player_total\ntie,3\n", '{"winner": "tie"}\n'])
def test_a_dealers_greeting_is_passed_over(write, rows):
    path = write(f"Dealer 2.1, ready: may the winner take all\n{rows}")
    assert answers.from_file(path, Rules(), 1).winner.tolist() == [2]


def test_the_learned_rules_are_an_attribute(write):
    result = validate(LOGS / "points-wrong-draw.csv")
    assert result.learned_rules["wrong_cells"] == result.to_dict()["learned_rules"]["wrong_cells"]
    assert result.learned_rules["wrong_cells"] and validate(write(CLEAN)).learned_rules is None


def test_wrong_winners_alone_teach_no_rules():
    result = validate(FRAME.assign(winner=FRAME.winner.replace("tie", "banker")))
    assert result.illegal_coups == COUNTS["tie"] and result.learned_rules is None


def test_a_finding_unpacks_without_its_cause():
    finding = validate(LOGS / "points-wrong-draw.csv").findings[0]
    check, _, count, out_of, steady = finding
    assert (check, count, out_of, steady) == ("draws", 5, 5, True)
    assert pickle.loads(pickle.dumps(finding)).cause == finding.cause == "wrong-cell"


@pytest.mark.parametrize("flags", ["(?au)", "(?V0)(?V1)"])
def test_a_pattern_whose_flags_clash_is_refused(write, flags):
    with pytest.raises(InputError, match="Cannot read the pattern"):
        validate(write(CLEAN), pattern=flags + "(?P<winner>x)")


def test_a_frame_of_another_library_is_read():
    passes(pyarrow.Table.from_pandas(FRAME))


@pytest.mark.skipif(not hasattr(pyarrow, "decimal32"), reason="this pyarrow has no such columns")
@pytest.mark.parametrize("kind", ["decimal32", "decimal64", "decimal128"])
def test_parquet_with_money_in_decimals(tmp_path, kind):
    nets = FRAME.winner.map({"banker": Decimal("9.50"), "player": -10, "tie": 0})
    table = pyarrow.Table.from_pandas(FRAME.assign(bet="banker", stake=10))
    money = pyarrow.array(list(map(Decimal, nets)), getattr(pyarrow, kind)(6, 2))
    parquet.write_table(table.append_column("net", money), tmp_path / "log")
    assert "300 bets settled" in str(validate(tmp_path / "log"))


def test_a_long_log_is_read_where_there_is_no_pyarrow(write, monkeypatch):
    monkeypatch.setattr(arrow, "IS_INSTALLED", False)
    monkeypatch.setattr(arrow, "csv_block", pytest.fail)
    assert validate(write(pd.DataFrame(deal(9_000)).to_csv())).coups == 9_000
    with pytest.raises(InputError, match="Parquet needs pyarrow"):
        validate(write(b"PAR1"))


def test_a_dealer_is_found_as_the_shell_would_find_it(monkeypatch, tmp_path):
    monkeypatch.setattr(shutil, "which", {"launcher": sys.executable}.get)
    answers, _ = run_dealer(["launcher", "-c", "print(7)"], "", tmp_path, 30)
    assert answers.read_text() == "7\n"


@pytest.mark.parametrize(
    ("printed", "value"),
    [
        (
            "{'a': (1, None), 2: [True, 'x: y',], 'b': \"it's\"}",
            {"a": [1, None], "2": [True, "x: y"], "b": "it's"},
        ),
        ("[ Card { rank: 'K', suit: undefined }, 1e-3, ]", [{"rank": "K", "suit": None}, 0.001]),
        ("[King of Spades]", None),
    ],
)
def test_what_python_and_node_print_is_read_as_json(printed, value):
    assert values.parsed(printed) == value


def test_a_log_after_200_other_tables(tmp_path):
    with closing(sqlite3.connect(tmp_path / "db")) as base:
        base.execute("PRAGMA synchronous = OFF")
        base.executescript("".join(f"CREATE TABLE t{n} (x);" for n in range(205)))
        FRAME.to_sql("hands", base)
    passes(tmp_path / "db")


def test_a_write_ahead_log_packed_beside_its_database(tmp_path):
    with closing(sqlite3.connect(tmp_path / "db")) as base:
        FRAME[:250].to_sql("hands", base, index=False)
        base.execute("PRAGMA journal_mode = WAL")
        FRAME[250:].to_sql("hands", base, index=False, if_exists="append")
        with zipfile.ZipFile(tmp_path / "run.zip", "w") as archive:
            for name in ("db", "db-wal"):
                archive.write(tmp_path / name, f"run/{name}")
    passes(tmp_path / "run.zip")


def test_a_hot_journal_is_explained(tmp_path):
    with closing(sqlite3.connect(tmp_path / "db")) as base:
        FRAME.to_sql("hands", base)
        base.execute("PRAGMA cache_size = 1")
        base.execute("UPDATE hands SET winner = zeroblob(3000)")
        for suffix in ("", "-journal"):
            shutil.copy(tmp_path / f"db{suffix}", tmp_path / f"crashed{suffix}")
    with pytest.raises(InputError, match="middle of a write"):
        validate(tmp_path / "crashed")


def test_a_database_on_a_network_path_has_no_host_in_its_address():
    paths = [
        PureWindowsPath(r"\\nas\runs\a b.db"),
        PureWindowsPath(r"C:\a.db"),
        PurePosixPath("/a?"),
    ]
    assert [stores.uri(path, "q") for path in paths] == [
        "file:////nas/runs/a%20b.db?q",
        "file:///C:/a.db?q",
        "file:///a%3F?q",
    ]


@pytest.mark.parametrize(
    "kind", [pyarrow.timestamp("ms"), pyarrow.timestamp("ms", "Mars/Base"), pyarrow.duration("s")]
)
def test_parquet_with_times_far_in_the_future(tmp_path, kind):
    times = pyarrow.array([10**15] * len(FRAME), kind)
    table = pyarrow.Table.from_pandas(FRAME).append_column("time", times)
    parquet.write_table(table, tmp_path / "flat")
    passes(tmp_path / "flat")
    inner = pyarrow.StructArray.from_arrays([times], ["time"])
    parquet.write_table(table.append_column("meta", inner), tmp_path / "nested")
    passes(tmp_path / "nested")


@pytest.mark.skipif(not hasattr(pyarrow, "json_"), reason="this pyarrow has no such columns")
def test_parquet_with_uuid_and_json_columns(tmp_path):
    ids = pyarrow.array([uuid.UUID(int=7**n % 2**128).bytes for n in range(300)], pyarrow.uuid())
    coups = pyarrow.array(map(json.dumps, RECORDS), pyarrow.json_())
    parquet.write_table(pyarrow.table({"id": ids, "coup": coups}), tmp_path / "log")
    passes(tmp_path / "log")


def test_deflate64_is_named(write):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        archive.writestr("log.csv", CLEAN)
        archive.infolist()[0].compress_type = 9
    with pytest.raises(InputError, match=r"Deflate64.*Unpack it first"):
        validate(write(out.getvalue()))


def test_a_star_that_the_shell_left_is_expanded(cli, write, tmp_path):
    write(FRAME[:100].to_csv(index=False), "a.csv")
    write(FRAME[100:].to_csv(index=False), "b[1].csv")
    assert cli("validate", tmp_path / "*.csv", "--format", "json").json["counts"] == COUNTS
    assert cli("validate", tmp_path / "b[1].csv", "--format", "json").json["coups"] == 200


@pytest.mark.lengthy
def test_a_dealers_child_outside_its_process_group_is_stopped(cli, tmp_path):
    beat = tmp_path / "beat"
    child = (
        f"import time\nfor _ in range(999): open({str(beat)!r}, 'a').write('.'); time.sleep(.01)"
    )
    run = f"subprocess.run([sys.executable, '-c', {child!r}], start_new_session=True)"
    cli(
        "check-dealer", "--timeout", 1, "--", sys.executable, "-c", f"import subprocess, sys; {run}"
    )
    size = beat.stat().st_size
    time.sleep(0.2)
    assert beat.stat().st_size == size


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp1252", ["Résultat", "Banquier", "Joueur", "Égalité"]),
        ("gb18030", ["结果", "庄", "闲", "和"]),
        ("big5", ["結果", "莊", "閒", "和"]),
        ("big5", ["結果", "莊家贏", "閒家贏", "和局"]),
        ("cp932", ["winner", "バンカー", "プレイヤー", "引き分け"]),
        ("cp949", ["winner", "뱅커", "플레이어", "무승부"]),
        ("euc-jp", ["winner", "バンカー", "プレイヤー", "引き分け"]),
        *((page, ["winner", "Банкир", "Игрок", "Ничья"]) for page in ["cp1251", "cp866", "koi8-r"]),
        ("utf-16-le", ["结果", "庄", "闲", "和"]),
    ],
)
def test_code_pages(write, encoding, words):
    log = lines(f"n,{words[0]}", lambda c: f"{c.n},{words[1 + 'bpt'.index(c.w[0])]}")
    passes(write(log.encode(encoding)))


@pytest.mark.parametrize(
    ("encoding", "cell"),
    [
        *(("cp1252", cell) for cell in ["£10", "1\xa0000", "Müller", "Player’s", "©Me"]),
        *(("utf-8", cell) for cell in ["10 €", "K♠ 3♥", "\x1b[31mB\x1b[0m"]),
        *((encoding, "K♠ 3♥") for encoding in ["utf-16", "utf-16-le", "utf-16-be"]),
    ],
)
def test_a_few_odd_characters_do_not_mislead_wherever_the_head_ends(write, encoding, cell):
    whole = "".join(f"{number},banker,{cell}\n" for number in range(40)).encode(encoding)
    for end in range(len(whole) - 12, len(whole)):
        assert sources.Text(Source(None, write(whole[:end]))).encoding == encoding


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_road_with_no_separator_may_be_cut_within_a_character(write, encoding):
    cut = ("庄闲和" * 99).encode(encoding)[:-1]
    assert sources.Text(Source(None, write(cut))).encoding == encoding


def test_a_late_byte_of_another_encoding_spoils_only_itself(write):
    log = "1,banker,K♠ 3♥\n".encode() * 9000 + "# café\n".encode("latin-1")
    assert sources.Text(Source(None, write(log))).encoding == "utf-8"


@pytest.mark.parametrize(("off", "verdict"), [(0.005, "consistent"), (0.006, "inconsistent")])
def test_money_may_be_off_by_half_a_cent_and_no_more(write, off, verdict):
    def row(c):
        return f"{c.w},player,10,{[-10 - off, 10, 0]['bpt'.index(c.w[0])]}"

    assert validate(write(lines("winner,bet,stake,net", row))).verdict == verdict


def test_the_expected_neighbours_are_those_of_two_cards_from_one_shoe():
    check = StartingCards(Setting(Assumptions(Shoe(decks=1), Rules()), None, False, str))
    expected = np.zeros((4, 13))
    for a, b in ((a, b) for a in naive.DECK for b in naive.DECK if a != b):
        suits = naive.SUITS.index(a.suit) - naive.SUITS.index(b.suit)
        expected[suits, naive.RANKS.index(a.rank) - naive.RANKS.index(b.rank)] += 1 / (52 * 51)
    assert np.allclose(check._steps(Detail.CARD, 0).chances, expected.ravel(), rtol=1e-12)


@pytest.mark.parametrize(
    ("line", "format"),
    [
        ("Player [{0.player_cards}] vs Banker [{0.banker_cards}] -> {0.winner}", "console"),
        ("Player: {0.player_cards}, Banker: {0.banker_cards}, Winner: {0.winner}", "key-value"),
        ("0:00 INFO shoe={0.shoe} player={0.player_cards} banker={0.banker_cards}", "key-value"),
        ("Winner: {0.winner}, Bet: banker", "key-value"),
    ],
)
def test_a_coup_on_one_line_is_learnt_unless_it_has_keys(write, tmp_path, line, format):
    log = write("".join(line.format(coup) + "\n" for coup in deal(200, seed=1)))
    result = validate(log, save_layout=tmp_path / "layout.toml")
    assert (result.verdict, result.coups) == ("consistent", 200), result
    assert f'format = "{format}"' in (tmp_path / "layout.toml").read_text("utf-8")


def test_the_callers_data_and_garbage_collector_are_left_as_they_were():
    records, before = deal(300).frame.to_dict("records"), gc.get_threshold()
    assert validate(records).coups == len(records) == 300
    with pytest.raises(InputError):
        validate([{"nothing": "here"}])
    assert gc.get_threshold() == before
