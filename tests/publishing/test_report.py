import html
import json
import math
import re
import shlex
import shutil
import subprocess
from fractions import Fraction
from functools import cache

import naive
import pytest
from calculator_page import browser  # noqa: F401

import baccarat_odds as bo
from baccarat_odds import Bet, Rules, Shoe, odds, removal, report
from baccarat_odds.model.bets.words import amount_in_words, condition_in_words
from baccarat_odds.publishing.bet_section import (
    bands,
    cancelled_variance,
    winning_coup,
    worked_example,
)

GAME = """\
fee = "20%"
[parameters]
big = 3
[random]
wheel = { 1 = 9, 5 = 1 }
[[bet]]
name = "tie"
line = { when = "tie and cards > 4", pays = "big * wheel" }
"""


def words_of(result, **options):
    return " ".join(result.render(**options).split())


@pytest.mark.parametrize(
    ("condition", "words"),
    [
        (
            "banker.wins and banker.total == 7 and banker.size == 3",
            "Banker wins, Banker's total is 7 and Banker has 3 cards",
        ),
        (
            "not tie and not player.pair",
            "The hands do not tie and Player does not start with a pair",
        ),
        (
            "tie and (cards < 5 or margin >= 2)",
            "The hands tie and (the number of cards dealt is below 5 or the gap between the "
            "totals is at least 2)",
        ),
        (
            "tie and loser.natural or not (tie or player.wins)",
            "The hands tie and the losing hand has a natural; or it is not so that (the hands tie "
            "or Player wins)",
        ),
        ("banker[2].rank not in ('K', '2')", "The rank of Banker's third card is not king or two"),
        ("'h' == player[0].suit", "Hearts is the suit of Player's first card"),
        (
            "first_four.count(points=(8, 9), color='red') > 1",
            "The number of first four cards whose point value is 8 or 9 and whose color is red is "
            "above 1",
        ),
        (
            "(player.start - banker.start) * 2 <= 4",
            "(Player's two-card total minus Banker's two-card total) times 2 is at most 4",
        ),
    ],
)
def test_a_condition_in_words(condition, words):
    assert condition_in_words(condition) == words


def test_a_pay_in_words():
    assert amount_in_words("min(player.bonus, 512) if tie else meter / 10 - 1") == (
        "(the least of Player's bonus and 512) if the hands tie, and else (the meter "
        "divided by 10) minus 1"
    )


def test_no_catalogue_bet_is_left_as_code():
    for bet in bo.catalogue().values():
        for line in bet.lines:
            assert not re.search(r"[=<>._\[\"]", condition_in_words(line.when)), line.when


@pytest.mark.parametrize("name", ["banker", "egalite-3", "dragon-7", "tiger-pair", "all-red"])
def test_the_example_is_a_legal_coup_that_wins(name):
    held = winning_coup(odds(name)[name])
    (p1, p2, *p3), (b1, b2, *b3) = held.points
    dealt = naive.play([p1, b1, p2, b2, *p3, *b3, 0, 0][:6])
    assert tuple(map(tuple, dealt[:2])) == held.points
    settled = odds(name, player=held.player, banker=held.banker)[name]
    assert settled.win_probability == 1
    pay = next(line.pays for line in settled.lines if line.ways)
    assert f"A stake of 100 wins {int(pay * 100):,}," in worked_example(odds(name)[name])


def test_the_example_comes_from_the_shoe():
    jackpot = Bet("jackpot", [("Six", "count(rank='7') == 6", "1000 for 1")])
    text = worked_example(odds(jackpot)["jackpot"])
    assert text.count("a seven") == 6 and "pays 1,000 for 1. A stake of 100 wins 99,900" in text
    assert "cannot win" in worked_example(odds(jackpot, Shoe(1))["jackpot"])
    tens = Shoe.from_counts([6] + [0] * 9)
    assert worked_example(odds("tie", tens)["tie"]).count("a ten or face") == 6


@pytest.mark.parametrize("format", ["text", "latex"])
def test_code_is_kept_to_the_end(format):
    own = Bet("own", [{"when": "tie and cards == 6", "pays": 25}])
    text = words_of(report(Shoe(1), own), format=format)
    body, _, end = text.rpartition("With baccarat-odds")
    assert "The hands tie and 6 cards" in body and "Example. Player has" in body
    assert "==" not in body and "banker.wins" not in body and "`" not in text
    assert "tie and cards == 6" in end.partition("Conditions: own")[2]


def test_the_headings_are_defined():
    terms = report(Shoe(1)).render("csv", only="terms").lower()
    for term in ("coup", "house edge", "hit rate", "contribution", "true odds", "fair odds"):
        assert f"\n{term}," in terms


@pytest.mark.lengthy
def test_useless_bands_are_left_out():
    never = Bet("rare", [("Sevens", "count(rank='7') == 6", 10**6)])
    result = report(bets=["dragon-7", never], decks=[2])
    every = result.to_dict()["confidence_bands"]["dragon-7"]
    assert [band["confidence_error"] > 0.05 for band in every] == [True, True, False, False, False]
    shown = result.render("csv", only="bands dragon-7").splitlines()[1:]
    assert [row.partition(",")[0] for row in shown] == ["100000", "1000000", "10000000"]
    assert "bands: rare There is no band for 10,000,000 coups or fewer" in words_of(result)
    assert re.search(r" 100,000 \d\d\.\d\d% ", words_of(result, digits=8))


def test_no_band_is_given_where_real_shoes_cancel_the_variance():
    """Over 70 of a shoe's 84 coups, simulation takes the deviation from 13.60 to 8.65."""
    name = "matching-dragon-8"
    cancelled = cancelled_variance(odds(name)[name], removal(name))
    assert cancelled * 69 / 84 == pytest.approx(1 - (8.65 / 13.60) ** 2, abs=0.03)
    result = report(name)
    assert result.to_dict()["confidence_bands"][name] == []
    assert "varies far less over real shoes" in words_of(result)
    assert report(name, decks="inf").to_dict()["confidence_bands"][name]
    assert report(game="7-up").to_dict()["confidence_bands"]["super-7s"]


def test_bands_are_per_unit_put_down(write):
    player = odds("player", rules=Rules(game=write('fee = "25%"', "fee.toml")))["player"]
    for with_fee, without in zip(bands(player), bands(odds()["player"])):
        assert all(math.isclose(a * 1.25, b) for a, b in zip(with_fee[1:5], without[1:5]))
        assert with_fee.confidence_error == without.confidence_error


def test_a_game_with_a_printed_card(cli):
    text = " ".join(cli("report", "--game", "7-up", "--format", "text").out.split())
    assert "Assumes 6 decks" in text and "Return table: Super 7s" in text and "2.6049%" in text
    assert text.count("Example. Player has a seven and") == 4
    assert "report --decks 6 --rules rules.toml" in text
    assert report(rules=Rules(game="7-up")).to_dict()["shoe"] == odds(Shoe(6)).to_dict()["shoe"]


def test_a_game_whose_pays_vary():
    result = report(Shoe(1), rules=Rules(game="cow-cow"))
    assert "Minus Player's total, to 1" in words_of(result)
    lost = [
        line for line in odds(Shoe(1), rules=Rules(game="cow-cow"))["banker"].lines if line.pays < 0
    ]
    mean = sum(line.contribution for line in lost) / sum(line.probability for line in lost)
    rows = result.render("csv", only="true odds banker", figure="player:paid_odds")
    assert Fraction(rows.splitlines()[1].split(",")[1]) == mean


@pytest.mark.lengthy
def test_a_game_file_with_a_fee_and_a_draw(cli, write, tmp_path, monkeypatch):
    rules = Rules(game=write(GAME, "wheel.toml"), parameters={"big": 4})
    page = report(Shoe(1), rules=rules).render("html")
    text = html.unescape(page)
    assert "4 times the wheel, to 1" in text and "wins 400, and is returned. Its fee of 20" in text
    assert text.count("Left out. The pay depends on random draws") == 1

    command, *files = map(html.unescape, re.findall(r"<pre>(.*?)</pre>", page, re.DOTALL))
    (tmp_path / "elsewhere").mkdir()
    monkeypatch.chdir(tmp_path / "elsewhere")
    for name, content in zip(["wheel.toml", "rules.toml"], files, strict=True):
        write(content, f"elsewhere/{name}")
    assert cli(*shlex.split(command)[1:]).code == 0
    assert (tmp_path / "elsewhere" / "report.html").read_text("utf-8") == page


@pytest.fixture(scope="module")
def wide_report():
    long = Bet("x" * 60, [("y" * 120, "tie and " * 12 + "cards > 4", "1/3")])
    result = report(bets=["dragon-bonus-player", long], decks=[8, 6])
    return cache(lambda digits: result.render("html", digits=digits))


# A desktop window; and A4, which is narrower than Letter, less its margins.
@pytest.mark.lengthy
@pytest.mark.parametrize(("media", "width"), [("screen", 1024), ("print", 687)])
@pytest.mark.parametrize(
    "digits", [8, *(pytest.param(n, marks=pytest.mark.slow) for n in (None, 60))]
)
def test_nothing_is_cut(browser, wide_report, digits, media, width):  # noqa: F811
    page = browser.new_page(viewport={"width": width, "height": 800})
    page.emulate_media(media=media)
    page.set_content(wide_report(digits))
    too_wide = page.evaluate(
        """edge => [...document.querySelectorAll("table, pre, p, svg")]
            .filter(e => e.getBoundingClientRect().right > edge + 1)
            .map(e => e.textContent.slice(0, 80))""",
        page.evaluate("document.body.getBoundingClientRect().right"),
    )
    assert too_wide == []


@pytest.mark.lengthy
@pytest.mark.skipif(not shutil.which("pdftotext"), reason="pdftotext is not installed")
@pytest.mark.parametrize("paper", ["A4", pytest.param("Letter", marks=pytest.mark.slow)])
def test_printed_pages_are_numbered_and_whole(browser, paper, tmp_path):  # noqa: F811
    page = browser.new_page()
    page.set_content(report(Shoe.infinite()).render("html", digits=8))
    page.pdf(path=tmp_path / "a.pdf", format=paper)
    text = subprocess.check_output(["pdftotext", "-layout", tmp_path / "a.pdf", "-"], text=True)
    sheets = text.split("\f")[:-1]
    assert all(f"Page {n} of {len(sheets)}" in sheet for n, sheet in enumerate(sheets, 1))
    totals = re.findall(r"\d\.\d{8}%", bo.final_totals(Shoe.infinite()).render(digits=8))
    assert len(totals) == 100 and all(figure in text for figure in totals)


def test_frames_come_in_the_order_of_the_printed_tables():
    for result in (report(bets="tie"), odds(promo=True)):
        for index in range(4):
            (table,) = json.loads(result.render("json", only=index + 1))["tables"]
            assert list(result.to_frame(index)) == list(table["rows"][0])
