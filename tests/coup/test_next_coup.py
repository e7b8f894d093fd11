"""The next coup given earlier winners, and rolling chips."""

import math
from collections import Counter
from fractions import Fraction

import naive
import pytest

from baccarat_odds import Bet, InputError, Shoe, odds
from baccarat_odds.audit import statistics

SIDES = ("banker", "player", "tie")


def coups_of(stock, six=()):
    """Card by card: each coup's winner, its chance, and the shoe that it really leaves."""
    player, banker = naive.play([*six, *[0] * 6])
    if len(player) + len(banker) <= len(six):
        yield naive.winner(player, banker), Fraction(1), stock
        return
    for points in +stock:
        for winner, chance, left in coups_of(stock - Counter([points]), (*six, points)):
            yield winner, chance * Fraction(stock[points], stock.total()), left


def dealt(stock, winners):
    shoes = {frozenset(stock.items()): Fraction(1)}
    for wanted in winners:
        following = Counter()
        for shoe, before in shoes.items():
            for winner, chance, left in coups_of(Counter(dict(shoe))):
                following[frozenset(left.items())] += before * chance * (winner == wanted)
        shoes = +following
    return sum(shoes.values())


@pytest.mark.parametrize(
    ("stock", "after"),
    [
        ({0: 4, 3: 3, 6: 3, 8: 2}, ["banker"]),
        ({0: 5, 1: 1, 5: 4, 7: 3}, ["tie"]),
        ({0: 7, 2: 6, 7: 5}, ["player", "tie"]),
        ({1: 9, 4: 2, 9: 8}, ["tie", "banker"]),
    ],
)
@pytest.mark.slow
def test_tiny_shoes_equal_dealing_card_by_card(stock, after):
    stock = Counter(stock)
    found = odds(Shoe.from_counts([stock[points] for points in range(10)]), after=after)
    for side in SIDES:
        assert found[side].win_probability == dealt(stock, [*after, side]) / dealt(stock, after)


@pytest.mark.parametrize(
    ("after", "chances"),
    [
        ("B", [0.4585962507, 0.4462466211, 0.0951571282]),
        ("P", [0.4585974348, 0.4462439631, 0.0951586021]),
        ("tie", [0.4586030139, 0.4462589622, 0.0951380239]),
        ("BB", [0.4585950778, 0.4462466329, 0.0951582893]),
    ],
)
def test_reference_figures(after, chances):
    assert [round(float(bet.win_probability), 10) for bet in odds(after=after).values()] == chances


def test_earlier_winners_average_out_for_a_side_bet():
    first = odds()
    edges = (
        first[s].win_probability * odds("dragon-7", after=s)["dragon-7"].house_edge for s in SIDES
    )
    assert sum(edges) == odds("dragon-7")["dragon-7"].house_edge
    assert (
        odds(after="B")["banker"].win_probability
        == Fraction(3141985750423935169039576, 14939707742464295551658625)
        / first["banker"].win_probability
    )
    assert (
        odds(Shoe.infinite(), after="T T")["tie"].house_edge
        == odds(Shoe.infinite())["tie"].house_edge
    )


def test_second_winners_average_out_on_a_huge_shoe():
    shoe = Shoe(1000).without("5 5 K")
    second = odds(shoe, after="T")
    third = (odds(shoe, "banker", after=["tie", side])["banker"] for side in SIDES)
    edges = (second[side].win_probability * bet.house_edge for side, bet in zip(SIDES, third))
    assert sum(edges) == second["banker"].house_edge


@pytest.mark.parametrize("decks", [1, 2, 6, 8])
def test_the_validator_allows_twice_the_shoes_own_dependence(decks):
    shoe, worst = Shoe(decks), 0
    alone = {side: bet.win_probability for side, bet in odds(shoe).items()}
    for first in SIDES:
        for second, bet in odds(shoe, after=first).items():
            apart = alone[first] * alone[second]
            shift = alone[first] * bet.win_probability - apart
            worst = max(worst, abs(shift) * shoe.size / math.sqrt(apart * (1 - apart)))
    allowed = statistics._CUT_CARD_BIAS
    assert 0.007 < worst < (allowed["serial dependence"] - allowed["winners"]) / 2


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"after": "B P T"}, "one or two"),
        ({"after": "X"}, "Unknown winner"),
        ({"after": "B", "shoe": Shoe.from_counts([20] + [0] * 9)}, "cannot deal Banker"),
        ({"after": "B B", "shoe": Shoe.from_counts([3, 3, 3, 3] + [0] * 6)}, "run out"),
        ({"after": "B", "bets": "player-pair"}, "points-only"),
        ({"after": "B", "player": "5"}, "alone"),
    ],
)
def test_refusals(options, words):
    with pytest.raises(InputError, match=words):
        odds(**options)


def test_rolling_chips(cli):
    bets = cli("odds", "--rolling", "1.2%", "--format", "json").json["bets"]
    for side, edge in {"banker": 0.02370675, "player": 0.02693171}.items():
        assert round(float(Fraction(bets[side]["break_even_rate"])), 8) == edge
        assert round(float(Fraction(bets[side]["rolling_edge"])), 8) == round(edge - 0.012, 8)
    half = Bet("half", [("Win", "player.wins", 1), ("Half back", "tie", "-1/2")])
    banker, player, tie = (bet.win_probability for bet in odds().values())
    assert odds(half, rolling=0)["half"].rolling_edge == 1 - player / (banker + tie / 2)
    assert "1.1707%" in cli("odds", "--rolling", "1.2%", "--format", "markdown").out
