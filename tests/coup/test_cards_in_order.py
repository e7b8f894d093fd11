"""card[0] to card[5], against every ordering of a few physical cards."""

from collections import Counter
from fractions import Fraction
from itertools import permutations

import naive
import pytest

import baccarat_odds as bo
from baccarat_odds import InputError, Shoe, chance, odds

FEW = [naive.Card(*face) for face in ("Ah", "3h", "3h", "5s", "6d", "8c", "Kh", "Qs")]
SHOE = Shoe.from_counts(naive.counts(FEW))


def cards_taken(six):
    player, banker = naive.play(six)
    return len(player) + len(banker)


@pytest.mark.parametrize("word", ["points", "rank", "suit", "color"])
@pytest.mark.parametrize("places", [(4,), (5,), (4, 5), (0, 1), (2, 5), (3, 4)])
def test_cards_come_in_the_shoes_order(word, places):
    expected = Counter(
        (*(str(getattr(six[place], word)) for place in places), str(cards_taken(six)))
        for six in permutations(FEW, 6)
    )
    found = chance(None, SHOE, by=[*(f"card[{place}].{word}" for place in places), "cards"])
    assert {row.by: row.ways for row in found.rows} == expected


@pytest.mark.parametrize(
    ("place", "worth"), [(0, "6.7647%"), (1, "6.4057%"), (4, "8.9732%"), (5, "9.0976%")]
)
def test_what_an_exposed_card_is_worth(place, worth):
    """To three places, these are the figures at advancedadvantageplay.com."""
    assert f"{float(odds(by=f'card[{place}].points').best_play):.4%}" == worth


def test_a_card_that_is_given_or_held():
    assert chance("card[5].rank == 'K'", given="card[4].rank == 'K'").probability == Fraction(
        31, 415
    )
    natural = {"player": "9 K", "banker": "K 2"}
    assert chance("card[4].rank == 'K'", **natural).probability == Fraction(30, 412)
    assert chance("card[0].points == 9", **natural).probability == 1


def test_a_bet_on_an_unused_card_by_every_route():
    bet = bo.Bet("next", [("Unused nine", "cards == 4 and card[5].points == 9", 30)])
    lines = [line.ways for line in odds(bet, decks=1)["next"].lines]
    assert list(bo.bet_ways(bet, Shoe(1).counts)) == lines
    assert odds(bet, game="lightning", decks=1)["next"].lines[0].ways == lines[0]
    paid = bo.Bet("paid", [("Always", "True", "2 if card[5].rank == 'K' else -1")])
    assert odds(paid)["paid"].win_probability == Fraction(1, 13)
    by_twins = odds("player", game="lightning", by="card[5].points")
    mean = sum(row.share * row.house_edges["player"] for row in by_twins.rows)
    assert mean == by_twins["player"].house_edge


@pytest.mark.lengthy
def test_an_unused_card_starts_the_next_coup():
    """A coup that meets this leaves a nine on top, so the next cannot meet it."""
    met = "cards == 4 and card[4].points == 9 and card[0].points != 9"
    found = chance(met, coups=2)
    assert found.method == "simulated" and float(found.number_chances[2]) == 0
    assert float(found.at_least_one) == pytest.approx(2 * found.probability, rel=0.1)


@pytest.mark.parametrize(
    ("condition", "keywords", "said"),
    [
        ("card[6].points == 1", {}, r"card\[0\] to card\[5\]"),
        ("cards[4].points == 1", {}, r"card\[0\] to card\[5\]"),
        ("card[4] == 1", {}, "Say what about the card"),
        ("card == 1", {}, "Say which"),
        ("card[0].points == 7", {"game": "7-up"}, "A printed card does not come from the shoe"),
    ],
)
def test_what_is_refused(condition, keywords, said):
    with pytest.raises(InputError, match=said):
        chance(condition, **keywords)
