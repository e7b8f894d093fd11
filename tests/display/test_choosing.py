import csv
import io
import re
import shlex
import shutil
import subprocess
from fractions import Fraction

import openpyxl
import pytest

import baccarat_odds as bo
from baccarat_odds import InputError, odds
from baccarat_odds.display.choosing import keyed_figures
from baccarat_odds.display.result import Audience
from baccarat_odds.display.table import Estimate
from baccarat_odds.support.bounds import Bounded

PAGES = ["text", "markdown", "html", "latex"]


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text)))


@pytest.mark.parametrize("format", [*PAGES, "csv", "json"])
@pytest.mark.parametrize("only", [4, "4", "tie", "Return table: Tie", "return TIE"])
def test_one_table(format, only):
    text = odds().render(format, only=only).replace(",", "")
    assert "4522770849030144" in text  # the ways in which Tie loses
    assert "2292252566437888" not in text and "House edge" not in text and "8 decks" in text


def test_a_whole_word_of_a_title_is_preferred():
    result = odds(["banker-pair", "banker", "dragon-7"])
    assert result.render(only="banker").startswith("Return table: Banker\n")
    assert result.render(only="dragon").startswith("Return table: Dragon 7\n")


def test_a_table_is_chosen_by_its_bets_name_or_title():
    result = odds([f"egalite-{n}" for n in range(10)] + ["banker", "player", "tie"])
    assert "Tie on 4" in result.render(only="egalite-4") == result.render(only="Egalite 4")


def test_columns_come_in_order_after_the_rows_names(tmp_path):
    choice = {"only": "return", "show": "probability, pays"}
    result = odds("tie")
    assert result.render(**choice).splitlines()[1].split() == ["Event", "Probability", "Pays"]
    assert result.render("csv", **choice).startswith(
        "event,probability,probability_decimal,pays,pays_decimal,assumptions\n"
    )
    result.save(tmp_path / "a.xlsx", **choice)
    (sheet,) = openpyxl.load_workbook(tmp_path / "a.xlsx")
    assert [cell.value for cell in sheet[3]][:3] == ["Tie", 0.095156, 8]


def test_columns_choose_their_tables():
    text = odds().render(show=["house_edge_percent"])
    assert "1.0579%" in text and "Return table" not in text and "0.8600" not in text


def test_every_column_that_names_a_row_stays():
    result = bo.compare("tie", decks=[6, 8])
    assert list(rows_of(result.render("csv", show="hit_rate"))[0])[:4] == [
        "bet",
        "pays",
        "decks",
        "hit_rate",
    ]
    grouped = bo.chance("tie", by=["player.size", "banker.size"])
    share = float(bo.chance("player.size == 2 and banker.size == 3").probability)
    assert re.search(rf"\n +2 +3 +{share:.6f}\n", grouped.render(show="share"))


@pytest.mark.parametrize(
    ("words", "figure"),
    [
        ("odds banker --figure house_edge", "1.0579%"),
        ("odds banker --figure house_edge --digits 2", "1.06%"),
        ("odds --figure player:house_edge", "1.2351%"),
        ("odds banker --figure total:contribution", "-0.010579"),
        ("odds tie --figure tie:combinations", "475,627,426,473,216"),
        ("odds --only 'return player' --figure 'banker wins:pays'", "-1"),
        ("odds tie --figure tie:pays --pays-as for", "9 for 1"),
        ("odds banker --figure house_edge --format latex", r"1.0579\%"),
        ("odds tie --figure tie:probability --digits 0 --format html", "&lt;1"),
        ("chance tie --figure probability", "0.095156"),
        ("chance tie --by cards --figure probability", "0.095156"),
        ("chance tie --by player.start --by banker.start --figure 9,9:probability", "1.000000"),
        ("session tie --coups 1 --figure ahead", "0.095156"),
        ("session tie --coups 1 --figure standard_deviation", "2.6409"),
        ("session tie --coups 1 --bankroll 1 --figure ruin_behind", "0.904844"),
        ("session tie --coups 1 --figure 'ending ahead:value'", "0.095156"),
        ("together tie=2 player-pair=1 --figure stake", "3"),
        ("price tie --edge 0 --figure house_edge", "0.0000%"),
        ("compare tie --decks 6,8 --figure 6:house_edge", "14.4382%"),
        ("report --decks 1 --only 1 --figure tie:house_edge", "15.7461%"),
    ],
)
def test_one_figure(cli, words, figure):
    assert cli(*shlex.split(words)) == (0, f"{figure}\n", "")


def test_every_figure_has_keys_and_a_kind():
    def kind(result, row, column):
        figures = keyed_figures(result._tables(Audience.PAGE)[0])
        cells = {(figure.row_key, figure.column_key): figure.cell for figure in figures}
        return type(cells[row, column].value)

    assert kind(odds(), "tie", "house_edge") is Fraction
    assert kind(bo.session("tie", coups=2000, reshuffle=True), "ahead", "value") is Bounded
    assert kind(bo.session("tie", coups=5, simulate=100), "ahead", "value") is Estimate


def test_one_figure_for_programs(cli):
    words = "odds", "banker", "--figure", "house_edge", "--format"
    document = cli(*words, "json").json
    assert document["figure"] == "1.0579%" and document["shoe"] == odds().to_dict()["shoe"]
    edge = "114753351728/10847218479825"
    assert document["tables"][0]["rows"] == [{"bet": "banker", "house_edge": edge}]
    (row,) = rows_of(cli(*words, "csv").out)
    assert (row["house_edge"], row["house_edge_percent"]) == (edge, "1.0579")


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("odds --only return", "fits 3 tables.*\n    2: Return table: Banker\n"),
        ("odds --only 5", "fits no table.*\n    1: House edge\n"),
        ("odds --only 0", "fits no table"),
        ("odds --show edge", "no column 'edge'.*house_edge.*contribution"),
        ("odds --only 1 --show pays", "no column 'pays'.*fair_odds.$"),
        ("odds --show ,", "Name some columns"),
        ("odds --figure edge", "no figure 'edge'.*house_edge"),
        ("odds --figure house_edge", "--figure banker:house_edge.*'player' and 'tie'"),
        ("odds --figure pair:house_edge", "fits no row"),
        ("odds --figure total:contribution", "Choose its table with --only"),
        ("session --coups 2 --figure win", "Single figures are .*ahead"),
        ("odds --figure pays --show pays", "one figure alone"),
        ("odds --caption Odds", "for one table"),
        ("odds --only 1 --label tab:a", "is for LaTeX"),
        ("odds --only 1 --format latex --label 'a}b'", "as a label"),
        ("odds --pays-as per", "to, for"),
        ("rules --pays-as for", "lists no pays"),
        ("rules --out-of 100", "counts no combinations"),
    ],
)
def test_a_wrong_choice_lists_the_right_ones(cli, words, said):
    run = cli(*shlex.split(words))
    assert (run.code, run.out) == (2, "") and re.search(said, run.err), run.err


def test_a_wrong_choice_writes_nothing(tmp_path):
    with pytest.raises(InputError, match="only='x' fits no table"):
        odds().save(tmp_path / "a.md", only="x")
    assert not list(tmp_path.iterdir())


@pytest.mark.lengthy
def test_pays_for_one():
    bet = bo.Bet("b", [("A", "tie", 249), ("B", "cards == 4", "1/3"), ("C", "cards == 5", "push")])
    for format in PAGES:
        found = re.findall(r"\d+ for \d+|push(?!e)", odds(bet).render(format, pays_as="for"))
        assert found[-4:] == ["250 for 1", "4 for 3", "push", "0 for 1"]
    row = rows_of(odds(bet).render("csv", pays_as="for"))[0]
    assert (row["pays"], row["pays_text"]) == ("249", "250 for 1")
    assert '"pays_text": "250 for 1"' in odds(bet).render("json", pays_as="for")
    assert "250 for 1" in bo.report(bo.Shoe(1), bet).render("html", pays_as="for")


@pytest.mark.parametrize("format", [*PAGES, "csv", "json"])
def test_a_caption_is_the_title(format):
    assert "Our table" in odds("tie").render(format, only="return", caption="Our table")
    assert "Return table" not in odds("tie").render(format, only="return", caption="")


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_captioned_tables_are_numbered_and_fit_the_page(tmp_path):
    short = odds("tie").render("latex", only=2, caption="Tie & 100%", label="tab:tie")
    long = bo.chance(by=["player.start", "banker.start"]).render("latex", show="share", label="b")
    page = rf"\documentclass{{article}}\begin{{document}}{short}{long}\end{{document}}"
    (tmp_path / "a.tex").write_text(page, "utf-8")
    run = subprocess.run(["pdflatex", "-halt-on-error", "a.tex"], cwd=tmp_path, capture_output=True)
    assert run.returncode == 0 and not re.search(b"Overfull|too large", run.stdout), run.stdout
    labels = re.findall(r"newlabel\{(.*?)\}\{\{(\d)", (tmp_path / "a.aux").read_text())
    assert sorted(labels) == [("b", "2"), ("tab:tie", "1")]


def test_a_latex_caption_and_label():
    text = odds("tie").render("latex", only=2, caption="Tie & 100%", label="tab:tie")
    assert text.startswith(r"\begin{table}") and r"\caption{Tie \& 100\%}\label{tab:tie}" in text
