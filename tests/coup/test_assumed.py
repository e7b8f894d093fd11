"""Figures that rest on an assumed parameter are marked, and only those."""

import openpyxl
import pytest

import baccarat_odds as bo
from baccarat_odds import odds
from baccarat_odds.display.choosing import keyed_figures
from baccarat_odds.display.result import Audience
from baccarat_odds.display.table import Figure

OTHER_VALUES = {
    "lightning": {"spread": "0.07601", "step": "0.79371"},
    "golden-wealth": {"double": "0.8801", "step": "0.10701"},
    "prosperity-tree": {"triple": "6.201%"},
    "dragon-dragon": {"meter": 83_169},
}
QUESTIONS = {
    "odds": lambda **rules: odds(rolling="1%", promo=True, **rules),
    "every pay": lambda **rules: odds("player", every_pay=True, **rules),
    "by": lambda **rules: odds(["banker", "tie"], by="winner", **rules),
    "compare": lambda **rules: bo.compare(decks=[6, 8], **rules),
    "together": lambda **rules: bo.together({"player": 2, "lucky-6": 1}, **rules),
    "catalogue": lambda **rules: bo.catalogue(["tie", "dragon-7"], **rules),
}


def figures(result):
    cells = (each.cell for table in result._tables(Audience.PAGE) for each in keyed_figures(table))
    return [cell for cell in cells if isinstance(cell, Figure)]


@pytest.mark.parametrize("game", OTHER_VALUES)
@pytest.mark.parametrize("question", QUESTIONS)
def test_a_figure_is_marked_just_if_other_values_would_move_it(game, question):
    ask = QUESTIONS[question]
    usual, changed = figures(ask(game=game)), figures(ask(game=game, set=OTHER_VALUES[game]))
    if question == "by":  # whether a bet is worth making could turn on them
        usual, changed = usual[:9], changed[:9]
    moved = [one.value != other.value for one, other in zip(usual, changed, strict=True)]
    for figure, is_moved in zip(usual, moved):
        if "up to" not in (figure.text or ""):  # a range, with the mean behind it
            assert figure.assumed == is_moved == figure.shown().startswith("≈"), figure
    assert not any(figure.assumed for figure in changed)


def test_a_parameter_that_is_set_is_not_assumed(write):
    assert "≈" in str(odds(game="lightning", set={"step": "0.7937"}))
    assert "≈" not in str(odds(game="lightning", set={"step": "0.7937", "spread": "0.076"}))
    own = write('game = "dragon-dragon"\n[parameters]\nmeter = 50000', "game.toml")
    assert "assum" not in str(odds("dragon-dragon", game=own))


def test_the_assumption_is_said_with_what_the_fit_misses():
    said = " ".join(str(odds("tie", game="lightning")).split())
    assert "Figures marked ≈ rest on an assumption: the weights" in said
    assert "not those on Banker (98.59%) or a pair (94.95%)." in said
    assert "≈" not in str(odds("banker", game="dragon-dragon"))


@pytest.mark.parametrize(
    ("words", "is_marked"),
    [
        ("odds tie --game lightning --figure house_edge", True),
        ("odds tie --game lightning --figure one_in", False),
        ("session player --game lightning --coups 3 --figure mean", True),
        ("session player --game lightning --coups 3 --figure coups_played", False),
        ("removal dragon-dragon --game dragon-dragon --figure K:effect", True),
        ("price dragon-dragon --game dragon-dragon --edge 0 --line 3 --figure pays", True),
        ("price dragon-dragon --game dragon-dragon --edge 0 --for meter --figure value", False),
        ("price player --game lightning --edge 1% --for step --figure value", True),
        ("games --figure lightning:tie_edge", True),
        ("games --figure ez:tie_edge", False),
    ],
)
def test_one_figure(cli, words, is_marked):
    run = cli(*words.split())
    assert run.code == 0 and run.out.startswith("≈") == is_marked, run


def test_no_exact_fraction_is_printed(tmp_path):
    result = odds("player", game="prosperity-tree")
    result.save(tmp_path / "odds.xlsx")
    cells = [
        cell for row in openpyxl.load_workbook(tmp_path / "odds.xlsx").worksheets[0] for cell in row
    ]
    edge = str(result["player"].house_edge)
    assert edge not in [cell.value for cell in cells] and edge in result.render("csv")
    assert any("≈" in cell.number_format for cell in cells)
    assert edge not in bo.report(game="prosperity-tree").render("markdown")
