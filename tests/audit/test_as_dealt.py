"""The game as it was dealt: its drawing table, and its exact edges."""

import random
from collections import Counter
from fractions import Fraction
from itertools import permutations

import naive
import numpy as np
import pandas as pd
import pytest
from conftest import LOGS
from faulty_dealers import ROWS, faulty, log_of, replay_causes

from baccarat_odds import InputError, Rules, Shoe, deal, odds, validate


@pytest.mark.parametrize("seed", range(12))
def test_random_wrong_cells_are_recovered_exactly(tmp_path, seed):
    changes = random.Random(seed).sample(
        [cell for _, cell in naive.single_cell_changes()], seed % 3 + 1
    )
    player, rows = set(naive.STANDARD["player_draws"]), {key: set(row) for key, row in ROWS.items()}
    for hand, start, against in changes:
        if hand == "player":
            player ^= {start}
        else:
            rows["player_stood" if against == "stood" else start] ^= {
                start if against == "stood" else against
            }
    rules = Rules(
        player_draws=sorted(player), banker_draws={k: sorted(row) for k, row in rows.items()}
    )
    result = validate(
        pd.DataFrame(deal(20_000, rules=rules, seed=seed)), save_rules=tmp_path / "r.toml"
    )
    learned = result.to_dict()["learned_rules"]
    assert {tuple(cell.values())[:3] for cell in learned["wrong_cells"]} == set(changes)
    assert Rules.from_file(tmp_path / "r.toml") == rules and not learned["unseen_cells"]
    assert result.edges_as_dealt == {
        name: bet.house_edge for name, bet in odds(rules=rules).items()
    }
    assert 1 <= len(replay_causes(result)) <= len(changes)


def test_unseen_cells_stay_open_and_keep_the_rules_in_force(tmp_path):
    result = validate(LOGS / "points-wrong-draw.csv", save_rules=tmp_path / "r.toml")
    assert Rules.from_file(tmp_path / "r.toml") == Rules(banker_draws={"player_stood": range(7)})
    assert result.to_dict()["learned_rules"]["unseen_cells"] and "- was in no coup" in " ".join(
        str(result).split()
    )
    assert result.findings[0].message.startswith(
        "Banker drew on 6 when Player stood: that explains an error in 5 coups, first at line 80;"
    )
    assert result.findings[0].steady and result.suspects[0].name == "banker-draws-on-6"
    with pytest.raises(InputError, match="No cards"):
        validate(LOGS / "road.txt", save_rules=tmp_path / "none.toml")


@pytest.mark.parametrize(
    ("faults", "causes"),
    [
        (["naturals ignored"], ["naturals-ignored"]),
        (["jack"], ["card-value"]),
        (["queen"], ["rank-as-third-card"]),
        (["own card"], ["own-card-for-third"]),
        (["naturals tie"], ["naturals-tie"]),
        (["9 ties 8"], ["comparison"]),
        (["jack", "stands on 5", "naturals tie"], ["card-value", "naturals-tie", "wrong-cell"]),
        (["naturals ignored", "queen"], ["naturals-ignored", "rank-as-third-card"]),
    ],
    ids=str,
)
@pytest.mark.slow
def test_each_fault_is_one_line_and_is_priced_exactly(faults, causes):
    log = log_of(*faults)
    result = validate(log)
    assert replay_causes(result) == causes and "Right: " in result.findings[0].message

    cards = [naive.Card(rank, "c") for rank in ("J", "Q", "K", "2", "3", "4", "5", "9")]
    winners = Counter(faulty(six, *faults)[-1] for six in permutations(cards, 6))
    edge = (winners["player"] - Fraction(19, 20) * winners["banker"]) / winners.total()
    shoe = Shoe.from_counts(naive.counts(cards))
    assert validate(log_of(*faults, shoe=cards), shoe).edges_as_dealt["banker"] == edge
    assert not validate(log, shoe).edges_as_dealt  # as that log was not dealt from this shoe


def test_no_edge_as_dealt_is_given_where_the_pays_are_wrong_too():
    log = log_of("stands on 5").assign(bet="banker", stake=20)
    right = log.winner.map({"banker": 19, "player": -20, "tie": 0})
    assert validate(log.assign(net=right)).edges_as_dealt
    assert not validate(log.assign(net=right.replace(19, 20))).edges_as_dealt


def test_a_row_that_is_wrong_wherever_it_was_seen_is_not_taken_to_be_right_elsewhere():
    log = deal(4000, rules=Rules(banker_draws={3: [8]})).frame
    starts = (
        sum(naive.Card(c[:-1], c[-1]).points for c in h.split()[:2]) for h in log.banker_cards
    )
    against_3 = log.player_cards.str.fullmatch(r"\S+ \S+ 3.")
    hidden = against_3 & (np.array(list(starts)) % 10 == 3)
    assert validate(log).edges_as_dealt and not validate(log[~hidden]).edges_as_dealt


def test_no_edge_as_dealt_is_given_where_a_column_was_not_understood():
    log = log_of("stands on 5")
    assert validate(log).edges_as_dealt
    assert not validate(log.assign(profit=np.resize([3, -7, 2], len(log)))).edges_as_dealt


def test_no_edge_as_dealt_is_given_where_the_counts_belie_the_dealer():
    log = log_of("stands on 5")
    few_ties = log[(log.winner != "tie") | (log.index % 3 == 0)]
    assert validate(few_ties).illegal_coups and not validate(few_ties).edges_as_dealt


def test_a_table_that_is_wrong_in_many_rows_is_priced_only_once_all_of_it_was_seen():
    rules = Rules(banker_draws={3: range(5), 4: range(5, 10), 5: range(3), 6: range(4)})
    short, long = (validate(deal(coups, rules=rules)) for coups in (400, 6000))
    assert short.learned_rules["unseen_cells"] and not short.edges_as_dealt
    assert long.edges_as_dealt["banker"] == odds(rules=rules)["banker"].house_edge
