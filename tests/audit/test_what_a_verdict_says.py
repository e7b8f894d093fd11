"""A verdict claims what was checked, and no more."""

import naive
import pytest
from conftest import LOGS

from baccarat_odds import check_dealer, validate


@pytest.mark.lengthy
def test_a_dealer_who_gives_one_total_is_not_proved_for_both():
    def play(cards):
        player, _ = naive.play(cards)
        return {"player_total": naive.total(player), "bankr_total": 99}

    result = check_dealer(play)
    assert result and result.checked == ("player_total",)
    assert "the totals, which the answers do not show for both hands" in str(result.to_dict())


def test_a_failure_with_no_illegal_coup_names_its_check():
    headline = str(validate(LOGS / "summary.txt")).splitlines()[0]
    assert headline == "Inconsistent: 100,000 coups, failed on winners"


def test_an_edge_as_dealt_says_how_many_cells_it_assumes():
    result = validate(LOGS / "points-wrong-draw.csv")
    unseen = len(result.learned_rules["unseen_cells"])
    assert unseen and f"no fault in the {unseen} cells" in str(result).split("Findings")[0]
