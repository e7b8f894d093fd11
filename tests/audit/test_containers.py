"""Archives, workbooks, databases and patterns; saved layouts; and the options that steer them."""

import gzip
import io
import json
import re
import sqlite3
import tarfile
import zipfile
from contextlib import closing

import openpyxl
import pandas as pd
import pytest
from conftest import LOGS
from log_layouts import CLEAN, COUNTS, COUPS, RECORDS, WITH_CARDS, WITHOUT_CARDS, lines

from baccarat_odds import InputError, deal, validate
from baccarat_odds.audit.read import arrow, sources
from baccarat_odds.audit.read.formats import json_text

FRAME = pd.read_csv(io.StringIO(CLEAN))
OTHER = pd.DataFrame(deal(250, seed=9))


def passes(log, **options):
    result = validate(log, **options)
    assert (result.verdict, result.counts, result.checks[0].status) == (
        "consistent",
        COUNTS,
        "passed",
    ), result
    return result


def zipped(members):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return out.getvalue()


def workbook(**sheets):
    out = io.BytesIO()
    with pd.ExcelWriter(out, engine="openpyxl") as book:
        for name, frame in sheets.items():
            frame.to_excel(book, sheet_name=name, index=False)
    with zipfile.ZipFile(out) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_members_with_the_same_columns_are_one_log(write, tmp_path):
    halves = {"a.csv": FRAME[:100], "b.csv": FRAME[100:]}
    members = {name: frame.to_csv(index=False) for name, frame in halves.items()}
    passes(write(zipped(members | {"notes.txt": "A run.\n", "__MACOSX/._a.csv": b"\0\5"})))
    with tarfile.open(tmp_path / "logs.tar.xz", "w:xz") as archive:
        for name, text in members.items():
            archive.add(write(text, name), name)
    passes(tmp_path / "logs.tar.xz")
    assert validate(tmp_path / "logs.tar.xz", part="b.csv").coups == 200


@pytest.mark.parametrize("kind", ["sheet", "table", "path", "member"])
def test_another_part_with_coups_holds_up_the_pass(write, tmp_path, kind):
    path, parts = tmp_path / "log", {"first": FRAME, "second": OTHER[["winner", "coup"]]}
    if kind == "sheet":
        path.write_bytes(zipped(workbook(**parts)))
    elif kind == "path":
        path.write_text(json.dumps({name: f.to_dict("records") for name, f in parts.items()}))
    elif kind == "member":
        path.write_bytes(zipped({name: frame.to_csv() for name, frame in parts.items()}))
    else:
        with closing(sqlite3.connect(path)) as database:
            for name, frame in parts.items():
                frame.to_sql(name, database)
    before, (unread,) = path.read_bytes(), validate(path).unread
    assert unread.name.startswith("second") and validate(path, part="second").coups == 250
    passes(path, ignore=unread.name)
    passes(path, part="first")
    with pytest.raises(InputError, match="Did you mean 'second"):
        validate(path, part="secnod")
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (before, [path])


def test_parquet_with_lists_and_structs(tmp_path):
    pd.DataFrame(RECORDS).to_parquet(tmp_path / "lists")
    pd.DataFrame({"coup": RECORDS}).to_parquet(tmp_path / "structs")
    passes(tmp_path / "lists")
    passes(tmp_path / "structs")


def test_an_archive_may_unpack_only_so_far(write, monkeypatch):
    monkeypatch.setattr(sources, "ALWAYS_UNPACKED", 10_000)
    many = zipped({f"{number}.gz": gzip.compress(b"B\n" * 50_000) for number in range(20)})
    for packed in (gzip.compress(b"B\n" * 10**6), zipped({"a": b"B\n" * 10**6}), many):
        with pytest.raises(InputError, match="unpacks to over"):
            validate(write(packed))


def test_two_members_with_one_name_are_both_read(write, tmp_path):
    for frame in (FRAME[:100], FRAME[100:]):
        with tarfile.open(tmp_path / "logs.tar", "a") as archive:
            archive.add(write(frame.to_csv(index=False)), "log.csv")
    passes(tmp_path / "logs.tar")


def test_unpacking_leaves_nothing_behind_whatever_a_member_is_called(write, tmp_path, monkeypatch):
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(scratch))
    for name in ("../log.csv", str(scratch / "log.csv"), "12:00 " + "記録" * 200):
        passes(write(zipped({name: CLEAN})))
        assert not list(scratch.iterdir())


def test_workbooks_that_are_strict_or_oddly_named(write):
    def strict(xml):
        xml = xml.replace(
            b"schemas.openxmlformats.org/spreadsheetml/2006", b"purl.oclc.org/ooxml/spreadsheetml"
        )
        return xml.replace(
            b"schemas.openxmlformats.org/officeDocument/2006", b"purl.oclc.org/ooxml/officeDocument"
        )

    members = workbook(log=FRAME)
    passes(write(zipped({name: strict(xml) for name, xml in members.items()})))
    renamed = {
        n.replace("workbook.", "book."): x.replace(b"workbook.xml", b"book.xml")
        for n, x in members.items()
    }
    passes(write(zipped(renamed)))


def test_a_formula_with_no_saved_value_is_no_blank(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["player total", "banker total", "winner"])
    for row, coup in enumerate(COUPS, 2):
        book.active.append([coup.pt, coup.bt, f'=IF(A{row}>=B{row},"player","banker")'])
    book.save(tmp_path / "log.xlsx")
    result = validate(tmp_path / "log.xlsx")
    assert result.verdict == "inconclusive" and "no saved values" in result.unread[0].message


def test_a_pattern_reads_any_text(write):
    text = lines("", lambda c: f"~{c.hands(between='~~')}~ and so it went to\n the {c.w}!")
    pattern = r"~(?P<player_cards>.+)~~(?P<banker_cards>.+)~.*\n the (?P<winner>\w+)"
    passes(write(text), pattern=pattern)
    partly = validate(write(text), pattern=r"the (?P<winner>\w+)!")
    assert (partly.verdict, partly.counts) == ("inconclusive", COUNTS)
    for bad, words in [
        ("(", "Cannot read the pattern"),
        ("x", "names no role"),
        ("(?P<winner>@)", "matches nothing"),
    ]:
        with pytest.raises(InputError, match=words):
            validate(write(text), pattern=bad)


@pytest.mark.parametrize("name", [*WITH_CARDS, *WITHOUT_CARDS][::3])
def test_a_saved_layout_reads_the_log_just_the_same(write, tmp_path, name):
    log, layout = write((WITH_CARDS | WITHOUT_CARDS)[name]), tmp_path / "layout.toml"
    sniffed = validate(log, save_layout=layout)
    followed = validate(log, layout=layout, save_layout=tmp_path / "again.toml")
    assert (followed.verdict, followed.checks) == (sniffed.verdict, sniffed.checks)
    assert (tmp_path / "again.toml").read_bytes() == layout.read_bytes()


def test_a_layout_is_followed_with_no_guessing(write, tmp_path):
    log, layout = write(CLEAN), tmp_path / "layout.toml"
    passes(log, save_layout=layout)
    saved = layout.read_text()
    layout.write_text(saved.replace('winner = "winner"', ""))
    assert validate(log, layout=layout).unread[0].name == "winner"
    passes(log, layout=layout, columns="winner=winner")
    for old, new, words in [
        ("schema = 1", "schema = 2", "Upgrade"),
        ('= "winner"', '= "winer"', "Did you mean 'winner'"),
        ("header = 1", "header = true", "header: Cannot read"),
        ("delimited", "sqlite", "Cannot read the database"),
        ("\n[columns]", "\norder = 'PPP'\n[columns]", "order: Unknown value"),
    ]:
        layout.write_text(saved.replace(old, new))
        with pytest.raises(InputError, match=words):
            validate(log, layout=layout)


def test_a_layout_of_a_frame_is_refused_for_a_file(write, tmp_path):
    passes(FRAME, save_layout=tmp_path / "layout.toml")
    with pytest.raises(InputError, match="layout is of a DataFrame"):
        validate(write(CLEAN), layout=tmp_path / "layout.toml")


def test_saving_never_replaces_an_input(cli, write):
    log = write(CLEAN)
    for option in ("--save-layout", "--save-rules"):
        assert cli("validate", log, option, log).code == 2
    with pytest.raises(InputError, match="destroy an input"):
        validate(log, save_layout=log)
    assert log.read_text() == CLEAN


@pytest.mark.parametrize("option", ["save_layout", "save_rules"])
def test_a_saved_file_is_replaced_only_until_it_is_edited(write, tmp_path, option):
    saved = tmp_path / "saved.toml"
    validate(LOGS / "points-wrong-draw.csv", **{option: saved})
    passes(write(CLEAN), **{option: saved})
    saved.write_text(edited := "# My notes.\n" + saved.read_text())
    with pytest.raises(InputError, match="Nothing was written"):
        validate(write(CLEAN), **{option: saved})
    assert saved.read_text() == edited


def test_an_option_changes_only_what_it_names(write):
    usual = passes(write(CLEAN)).to_dict()["logs"][0]
    changed = passes(write(CLEAN), columns="shoe=").to_dict()["logs"][0]
    assert changed["layout"] == usual["layout"]
    assert changed["columns"] == {r: h for r, h in usual["columns"].items() if r != "shoe"}
    assert not passes(write(CLEAN), columns="winner=").unread
    with pytest.raises(InputError, match="has 4 columns"):
        validate(write(CLEAN), columns="_,_,_,_,winner")
    with pytest.raises(InputError, match="Did you mean 'winner'"):
        validate(write(CLEAN), columns="winner=Winer")


@pytest.mark.parametrize(("text", "reader"), [("csv", "csv_block"), ("jsonl", "json_block")])
def test_a_long_log_takes_the_quick_way(write, monkeypatch, text, reader):
    frame, rows = pd.DataFrame(deal(9_000)), []
    quick = getattr(arrow, reader)
    monkeypatch.setattr(arrow, reader, lambda *a, **k: rows.append(b := quick(*a, **k)) or b)
    content = frame.to_csv() if text == "csv" else frame.to_json(orient="records", lines=True)
    assert validate(write(content)).checks == validate(frame).checks
    assert sum(map(len, rows)) > 8_000


def cards_as(spelt, hand):
    return [spelt(card[:-1], card[-1]) for card in hand.split()]


NESTINGS = {
    "lists": lambda hand, total: cards_as("{}{}".format, hand),
    "objects": lambda hand, total: cards_as(lambda rank, suit: {"rank": rank, "suit": suit}, hand),
    "objects in objects": lambda hand, total: {
        "cards": cards_as(lambda rank, suit: {"suit": {"id": suit}, "rank": rank}, hand),
        "total": total,
    },
}


@pytest.mark.parametrize("nesting", NESTINGS)
def test_nested_json_reads_the_same_by_arrow_as_by_python(write, monkeypatch, nesting):
    records = [
        {
            "player": NESTINGS[nesting](coup.player_cards, coup.player_total),
            "banker": NESTINGS[nesting](coup.banker_cards, coup.banker_total),
            "winner": "tie" if n == 2_500 else coup.winner,
            "bets": [{"on": "tie", "amount": 5, "profit": 40 if coup.winner == "tie" else -5}],
        }
        for n, coup in enumerate(deal(3_000))
    ]
    records[2_600]["player"] = None
    log, rows, quick = write("".join(json.dumps(r) + "\n" for r in records)), [], arrow.json_block
    monkeypatch.setattr(arrow, "json_block", lambda text: rows.append(b := quick(text)) or b)
    result = validate(log)
    assert (result.coups, result.illegal_coups) == (3_000, 1) and sum(map(len, rows)) > 2_800
    assert "line 2,501" in result.findings[0].message and "line 2,601" in str(result.unread)
    monkeypatch.setattr(arrow, "IS_INSTALLED", False)
    assert validate(log).to_dict() == result.to_dict()


def test_lines_that_are_cut_alike_hide_no_other_key(write):
    def log(key, late):
        def line(c):
            last = key if c.n == late else "winner"
            return f"n={c.n} player={c.hands(between=' banker=')} {last}={c.w}"

        return validate(write(lines("", line)))

    assert log("winner", 0)
    assert not log("last_winner", 250) and not log("x=1 result", 250)


def test_a_total_beside_a_hand_is_no_third_card(write):
    text = lines("player,banker", lambda c: c.hands(between=f" ({c.pt}),") + f" ({c.bt})")
    assert passes(write(text)).checks[1][:2] == ("totals", "passed")


@pytest.mark.lengthy
def test_very_long_cells(write):
    note = '"' + "x, " * 50_000 + '"'
    passes(write(lines("player,banker,note", lambda c: f"{c.hands()},{note * (c.n == 290)}")))
    road = "".join(row.winner[0] for row in deal(200_000))
    assert validate(write(f"shoe,results\n1,{road}\n")).coups == 200_000
    huge = [record | {"id": 10**99} for record in RECORDS]
    passes(write("\n".join(map(json.dumps, huge)).replace("1" + "0" * 99, "7" * 6_000) + "\n"))


def test_rows_swallowed_by_a_stray_quote_are_missed_aloud(write):
    text = lines("player,banker,note", lambda c: c.hands() + (',"a' if c.n == 260 else ",a"))
    result = validate(write(text))
    assert result.verdict == "inconclusive" and "40 rows" in str(result.unread)


def test_a_shoe_number_is_the_same_however_it_is_typed(write):
    text = re.sub(r"(?m)^1,(?=K)", "１,", re.sub(r"(?m)^2,(?=K)", "2.0,", CLEAN))
    assert passes(write(text)).checks == passes(write(CLEAN)).checks


def test_a_document_of_very_many_lists_is_refused(write, monkeypatch):
    monkeypatch.setattr(json_text, "MAX_CONTAINERS", 1_000)
    with pytest.raises(InputError, match="1,000 lists and objects"):
        validate(write("[" + "[]," * 2_000 + "[]]"))


@pytest.mark.parametrize(("coups", "ties"), [(1_000_000, 95_150), (100_000, 9_515)])
def test_a_point_is_a_decimal_or_a_thousands_mark_as_the_size_says(write, coups, ties):
    assert validate(write("Banker: 45.860\nPlayer: 44.625\n"), coups=coups).counts["tie"] == ties


def test_counts_that_miss_their_own_total_do_not_pass(write):
    result = validate(write("Hands: 11000\nBanker wins: 4586\nPlayer wins: 4462\nTies: 952\n"))
    assert result.verdict == "inconclusive" and "speaks of 11,000" in result.unread[0].message


@pytest.mark.parametrize("text", ["hello\n", "a,b\n", '{}\n{}\n{"a": 1}\n', "42"])
def test_a_file_with_content_is_never_called_empty(write, text):
    with pytest.raises(InputError):
        validate(write(text))


def test_the_headline_says_what_the_pass_rests_on(write):
    for log, words in [
        (write(CLEAN), "(cards replayed)"),
        (LOGS / "road.txt", "(winners only)"),
        (LOGS / "totals-chinese.csv", "(totals but no cards)"),
    ]:
        assert str(validate(log)).splitlines()[0].endswith(words)


@pytest.mark.parametrize(
    ("header", "extra"),
    [
        ("outcome", lambda c: c.w[0]),
        ("banker_win", lambda c: c.w == "banker"),
        ("player_initial_total", lambda c: sum(k.points for k in c.p[:2]) % 10),
        ("player_first_card", lambda c: c.p[0]),
    ],
)
def test_a_column_that_repeats_the_others_is_checked_too(write, header, extra):
    def log(wrong_at):
        dealt = {card.points for card in COUPS[9].order}
        others = (c for c in COUPS if c.p[0].points not in dealt)
        unlike = next(c for c in others if extra(c) != extra(COUPS[9]))

        def row(c):
            return f"{c.hands()},{c.w},{extra(unlike if c.n == wrong_at else c)}"

        return write(lines(f"player,banker,winner,{header}", row))

    passes(log(None))
    assert [(f.cause, f.count) for f in validate(log(10)).findings] == [("columns-disagree", 1)]


def test_bets_are_not_taken_for_winners(write):
    rows = "BANKER,10,WIN,9.5\nBANKER,10,LOSE,-10\nPLAYER,10,LOSE,-10\n" * 100
    with pytest.raises(InputError, match="not who won"):
        validate(write("bet_side,bet_amount,result,pnl\n" + rows))


def test_a_log_on_which_no_check_can_run_says_so():
    result = validate({"banker": 3, "player": 2, "ties": 1}, min_coups=1)
    assert "no check could run" in " ".join(str(result).splitlines()[:2])
