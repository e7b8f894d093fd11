from collections import Counter
from fractions import Fraction

import naive
import numpy as np
import pytest
from conftest import ROOT, near

from baccarat_odds import (
    Bet,
    InputError,
    Procedure,
    Rules,
    Shoe,
    catalogue,
    count,
    odds,
    read_bets,
    removal,
    report,
)
from baccarat_odds.engine.dealer import deal_shoes
from baccarat_odds.shoe.counting.tags import read_tags
from baccarat_odds.shoe.expectation import Expectation
from baccarat_odds.shoe.simulation import Moments, Simulation


@pytest.mark.lengthy
def test_dragon_7_agrees_with_eliot_jacobsons_figures():
    result = count("dragon-7", procedure=Procedure(cut_card=14), tags="4-7=-1,8-9=2", trigger=4)
    assert near(result.bet_frequency, 0.0916) and near(result.average_edge, 0.0803)
    assert near(result.units_per_shoe, 0.597) and result.correlation > 0.95


UNBALANCED = {"tags": "4-7=-1,8-9=2,A=1", "procedure": Procedure(cut_card=14)}


@pytest.mark.lengthy
def test_an_unbalanced_count_wins_by_its_running_count(recwarn):
    result = count("dragon-7", trigger=32, running=True, shoes=4_000, **UNBALANCED)
    assert near(result.units_per_shoe, 0.568) and not recwarn.list
    assert "running count of 32" in " ".join(str(result).split())


@pytest.mark.lengthy
def test_a_start_only_shifts_the_trigger(cli):
    words = ["count", "dragon-7", "--tags", UNBALANCED["tags"], "--shoes", 300, "--running"]
    plain, shifted, best = (
        cli(*words, *more, "--format", "json").json
        for more in (
            ["--trigger", 32],
            ["--trigger", 0, "--start", -32],
            ["--trigger", "best", "--start", -32],
        )
    )
    assert plain["units_per_shoe"] == shifted["units_per_shoe"] and shifted["start"] == "-32"
    assert abs(int(best["trigger"])) <= 2  # the published trigger is 0
    assert "--running" in cli(*words[:-1], "--trigger", 0, "--start", -32).err


@pytest.mark.lengthy
def test_the_best_running_trigger_beats_those_around_it():
    def played(trigger):
        return count("dragon-7", trigger=trigger, running=True, shoes=2_000, **UNBALANCED)

    best = played("best")
    assert best.units_per_shoe > max(played(best.trigger + n).units_per_shoe for n in (-2, 2))


@pytest.mark.lengthy
def test_unbalanced_tags_must_say_which_count_they_go_with(cli):
    count("dragon-7", Shoe().without("4 4"), tags="4-7=-1,8-9=2", trigger=4, shoes=2)
    with pytest.raises(InputError, match=r"a deck adds up to 4.*running=True.*running=False"):
        count("dragon-7", trigger=32, shoes=200, **UNBALANCED)
    words = ["count", "dragon-7", "--tags", UNBALANCED["tags"], "--trigger", 32, "--shoes", 200]
    assert "--no-running" in cli(*words).err
    true_count = cli(*words, "--no-running", "--format", "json").json
    assert not true_count["running"] and true_count["units_per_shoe"]["mean"] < 0


GAMES = {
    "7-up": 'game = "7-up"\nreshuffle = false',
    "cow-cow": 'game = "cow-cow"',
    "fee": 'fee = "20%"',
}


@pytest.mark.parametrize("words", [["count", "banker"], ["shoe"]])
def test_a_continuous_shuffler_has_no_shoe_to_follow(cli, words):
    assert "each coup from the full shoe" in " ".join(cli(*words, "--game", "7-up").err.split())


@pytest.mark.parametrize("game", GAMES)
def test_other_games_start_from_their_own_edge(write, game):
    rules = Rules(game=str(write(GAMES[game], "game.toml")))
    result = count(
        "banker", None, rules, Procedure(burn="none"), tags=[0] * 10, trigger=0, shoes=60
    )
    edge = float(odds(rules=rules)["banker"].house_edge)
    assert near(result.by_depth.rows[0].edge, -edge) and near(result.average_edge, -edge)
    assert near(result.units_per_100_coups, -edge * (120 if game == "fee" else 100))
    assert ("put down" in " ".join(str(result).split())) == (game == "fee")


@pytest.mark.lengthy
def test_lucky_6_agrees_with_wizard_of_odds():
    result = count(
        "lucky-6-23", None, None, Procedure(last_coup="stop"), tags="6=-3,7-9=1", trigger=7
    )
    assert near(result.bet_frequency, 0.0309) and near(result.units_per_shoe, 0.155)


@pytest.mark.lengthy
def test_perfect_play_at_pairs_agrees_with_an_independent_simulation():
    result = count("player-pair", shoes=40_000)
    assert near(result.bet_frequency, 0.0200, 5e-5) and near(result.average_edge, 0.0994)
    assert near(result.units_per_shoe, 0.1606)


def result_of_all_red(cards):
    player, banker = naive.play(cards)
    return 22 if all(card.color == "red" for card in player + banker) else -1


@pytest.mark.parametrize(
    ("bet", "tags", "tag_of", "burn"),
    [
        ("dragon-7", None, None, "face-value"),
        ("player-pair", None, None, "points"),
        ("majestic-match-player", None, None, "none"),
        (
            "dragon-7",
            [0.5, 0, 0, 0, 0, 0, 0, 0, 0, -1],
            lambda c: {0: 0.5, 9: -1}.get(c.points, 0),
            "none",
        ),
        ("tie", "K=3, h=-1", lambda c: 3 * (c.rank == "K") - (c.suit == "h"), "face-value"),
        ("all-red", {"black": 1, "red": -1}, lambda c: 1 if c.color == "black" else -1, "points"),
    ],
)
@pytest.mark.parametrize("first", [None, -1.5], ids=["true", "running"])
def test_counting_equals_a_plain_loop(bet, tags, tag_of, burn, first):
    if tags is None and first is not None:
        with pytest.raises(InputError, match="running count needs"):
            count(bet, running=True)
        return
    shoe, procedure, shoes = Shoe(1), Procedure(burn=burn, cut_card=11), 8
    trigger = 0 if burn == "none" else 2  # with no burn, the first true count is exactly 0
    trigger = trigger if first is None else -2
    units, by_depth, edges, bets, coups = Counter(), Counter(), [], 0, 0
    (dealt,) = deal_shoes(shoe, Rules().drawing, procedure, 5, shoes)
    for number, row in enumerate(dealt.cards.tolist()):
        cards = [naive.DECK[kind] for kind in row]
        starts = [start for start, _ in naive.whole_shoe([c.points for c in cards], procedure)]
        for start in starts:
            seen = cards[: min(1, starts[0])] + cards[starts[0] : start]
            if bet == "all-red":
                edge = result_of_all_red(cards[start:])
            else:
                edge = -odds(shoe.without(map(str, seen)), bet)[bet].house_edge
            if tags is None:
                made = edge > 0
            elif first is None:
                made = 52 * sum(map(tag_of, seen)) >= trigger * (52 - len(seen))
            else:
                made = first + sum(map(tag_of, seen)) >= trigger
            edges.append((start, float(edge)))
            units[number], bets, coups = units[number] + made * edge, bets + made, coups + 1
            by_depth[start, made] += 1
    system = {"tags": tags, "trigger": tags and trigger, "running": bool(first), "start": first}
    result = count(bet, shoe, None, procedure, shoes=shoes, seed=5, **system)
    per_shoe = np.array(list(units.values()), float)
    assert bets and result.bet_frequency.mean == pytest.approx(bets / coups)
    assert result.units_per_shoe == pytest.approx(
        (per_shoe.mean(), per_shoe.std(ddof=1) / shoes**0.5)
    )
    assert result.units_per_100_coups.mean == pytest.approx(100 * per_shoe.sum() / coups)
    assert (
        (result.to_dict()["scored_by"] == "result")
        == ("by what was dealt" in " ".join(str(result).split()))
        == (bet == "all-red")
    )
    for row in result.by_depth.rows:
        made = [m for start, m in by_depth.elements() if row.from_card <= start <= row.to_card]
        assert row.bet_frequency.mean == pytest.approx(np.mean(made))
        there = [edge for start, edge in edges if row.from_card <= start <= row.to_card]
        assert row.edge.mean == pytest.approx(np.mean(there))
        assert row.swing == (None if bet == "all-red" else pytest.approx(np.std(there), abs=1e-7))


@pytest.mark.lengthy
@pytest.mark.parametrize(
    "bet",
    ["dragon-7", "egalite-7", "natural-9-banker", "matching-dragon-8", "player-pair", "all-red"],
)
def test_a_suggestion_is_balanced_and_wins_on_fresh_shoes(bet):
    found = count(bet, shoes=2_000)
    tags, trigger = found.suggested_tags, found.suggested.trigger
    assert np.dot(tags, Shoe().counts if len(tags) == 10 else [1] * len(tags)) == 0
    assert count(bet, tags=tags, trigger="best", shoes=2_000).trigger == trigger
    fresh = count(bet, tags=tags, trigger=trigger, shoes=2_000, seed=1)
    assert fresh.units_per_shoe.mean > 0
    assert fresh.perfect is None or 0 < fresh.share_of_perfect_play.mean < 1


@pytest.mark.lengthy
def test_the_best_trigger_beats_those_around_it():
    def units(trigger):
        return count("dragon-7", tags="4-7=-1,8-9=2", trigger=trigger, shoes=2_000).units_per_shoe

    assert units("best") == units(4) > max(units(3), units(5))


def test_choices_are_made_on_other_shoes():
    run, dealt = Simulation.of(None, None, None, 2_000, 0), []
    for each in (run, run.apart()):
        dealt += each.each(lambda batch: set(map(bytes, batch.cards)))
    assert len(set().union(*dealt)) == 4_000


def test_no_count_is_suggested_where_none_wins():
    result = count("player", cut_card=300, tags="4=-1", trigger="best", running=False, shoes=50)
    assert result.suggested is result.trigger is None and not any(result.suggested_tags)
    assert result.bet_frequency.mean == 0 and "No count is suggested" in str(result)


@pytest.mark.parametrize(
    ("text", "reads_ranks", "values"),
    [
        ("4-7=-1,8-9=2", False, [0, 0, 0, 0, -1, -1, -1, -1, 2, 2]),
        ("a - 2 = 1/2; T = -1", False, [-1, 0.5, 0.5, 0, 0, 0, 0, 0, 0, 0]),
        ("0-1=3 9=1", True, [3, 3, 0, 0, 0, 0, 0, 0, 0, 1]),
        ("9-10=1", True, [0] * 8 + [1, 1, 0, 0, 0]),
        ("10=1,J=0", False, [0] * 9 + [1, 0, 0, 0]),
        ("T-K=2", False, [2] + [0] * 9),
        ("A=1,clubs=1,2c=5", False, [2, 6] + [1] * 11 + ([1] + [0] * 12) * 3),
    ],
)
def test_labelled_tags(text, reads_ranks, values):
    tags = read_tags(text, reads_ranks)
    assert list(tags.values) == values
    assert read_tags(str(tags), False) == read_tags(str(tags), True) == tags


@pytest.mark.parametrize(
    ("tags", "words"),
    [
        ("4-7=1,5=2", "twice"),
        ("7-4=1", "low to high"),
        ("4,5=1", "no tag"),
        ("X=1", "'x'"),
        ("4=b", "'b'"),
    ],
)
def test_bad_tags(tags, words):
    with pytest.raises(InputError, match=words):
        count("tie", tags=tags, trigger=1)


def test_tags_need_a_shoe_that_knows_their_cards():
    with pytest.raises(InputError, match="tell cards apart"):
        count("tie", Shoe().without("5"), tags="h=1", trigger=1)


@pytest.mark.lengthy
@pytest.mark.parametrize(
    "books",
    [
        "0,0,0,-1,-1,-1,-1,2,2,0",
        "(0, 0, 0, -1, -1, -1, -1, 2, 2, 0)",
        [0, 0, *[-1] * 4, 2, 2, 0, 0],
    ],
)
def test_tags_in_the_order_of_books_are_refused_with_both_readings(books):
    with pytest.raises(InputError, match=r"(?s)4-7=-1,8-9=2.*tens first.*=-1,.*=2"):
        count("dragon-7", tags=books, trigger=4, shoes=2)


@pytest.mark.lengthy
@pytest.mark.parametrize("tags", ["[0,0,0,0,-1,-1,-1,-1,2,2]", "[4-7=-1, 8-9=2]"])
def test_tags_may_stand_in_brackets(tags):
    assert count("dragon-7", tags=tags, trigger=4, shoes=2).tags == (0, 0, 0, 0, *[-1] * 4, 2, 2)


@pytest.mark.lengthy
def test_noise_is_no_suggestion():
    found = count("tie", cut_card=7, last_coup="stop", shoes=2_000)
    assert found.suggested is None and not any(found.suggested_tags)
    assert "two standard errors" in " ".join(str(found).split())


@pytest.mark.lengthy
def test_zero_effects_of_removal_do_not_read_as_safe():
    pairs = removal("player-pair")
    assert pairs.beatable_despite_zeros and "do not make the bet safe" in str(pairs)
    (dragon,) = read_bets(ROOT / "examples" / "dragon-tiger.toml")
    assert removal(dragon).beatable_despite_zeros is False
    assert removal("player-pair", Shoe.from_counts([1] * 13)).beatable_despite_zeros is False
    even = Bet("even", [("Pair", "player.pair", 1)])  # six cards of one deck cannot all pair
    assert (
        removal(even).beatable_despite_zeros and not removal(even, Shoe(1)).beatable_despite_zeros
    )
    assert removal("dragon-7").beatable_despite_zeros is None and "zeros" not in str(removal("tie"))


@pytest.mark.lengthy
def test_the_report_ranks_its_bets_on_request(cli):
    data = cli("report", "dragon-7", "--decks", 1, "--countability", "--format", "json").json
    units = [found["units_per_shoe"]["mean"] for found in data["countability"].values()]
    assert len(units) == 4 and units == sorted(units, reverse=True)
    assert max(units) == count("dragon-7", Shoe(1)).units_per_shoe.mean
    assert "--countability" in data["command"] and report(Shoe(1)).to_dict()["countability"] is None


@pytest.mark.lengthy
def test_simulations_compare_equal_and_take_huge_shoes():
    assert count("tie", shoes=5) == count("tie", shoes=5) != count("tie", shoes=5, seed=1)
    huge = count("banker", Shoe(1_000), tags=[0] * 10, trigger=0, shoes=2)
    assert huge.average_edge.mean == pytest.approx(-0.010640, abs=2e-4)


@pytest.mark.lengthy
def test_the_sign_of_an_edge_is_exact():
    even = Bet(
        "even",
        [
            ("Player's card is higher", "player[0].points > banker[0].points", 1),
            ("Level", "player[0].points == banker[0].points", 0),
        ],
    )
    assert count(even, Shoe(40), shoes=2).bet_frequency.mean == 0


@pytest.mark.lengthy
def test_every_format_says_what_was_played(cli):
    words = ["count", "dragon-7", "--pays", 30, "--tags", "4=-1,8=1", "--trigger", 3, "--shoes", 2]
    for options in ([], ["--by-depth"], ["--format", "csv"], ["--by-depth", "--format", "csv"]):
        text = " ".join(cli(*words, *options).out.split())
        assert all(
            part in text for part in ("pays 30:1", "4=-1,8=1, at a true count of 3", "seed 0")
        )


def test_a_ratio_that_rests_on_one_shoe_has_no_error_and_so_is_not_given():
    moments = Moments.of({"bets": np.array([0, 3, 0]), "units": np.array([0, 0.5, 0])})
    assert moments.ratio("units", "bets") is None and moments.ratio("units").standard_error > 0


def test_zeros_from_shoes_in_which_no_bet_came_up_are_explained():
    assert "no bet came up" in " ".join(str(count("tie", decks=1, shoes=20)).split())
    assert "no bet came up" not in " ".join(str(count("dragon-7", shoes=200)).split())


def test_a_printed_card_takes_no_place_in_the_stretches_of_a_shoe(write):
    procedure = Procedure(burn="none", cut_card=11)
    rules = Rules(game=str(write(GAMES["7-up"], "game.toml")))
    (dealt,) = deal_shoes(Shoe(1), rules.drawing, procedure, 5, 40)
    result = count("tie", Shoe(1), rules, procedure, shoes=40, seed=5)
    edges = {}
    for row, start in zip(dealt.shoe.tolist(), dealt.start.tolist()):
        seen = [str(naive.DECK[kind]) for kind in dealt.cards[row, :start]]
        edge = -odds(Shoe(1).without(seen), "tie", rules)["tie"].house_edge
        edges.setdefault(start, []).append(float(edge))
    for row in result.by_depth.rows:
        there = [e for start in range(row.from_card, row.to_card + 1) for e in edges.get(start, [])]
        assert row.edge is None or row.edge.mean == pytest.approx(np.mean(there))


@pytest.mark.parametrize("bet", ["dragon-bonus-player", "tiger-pair", "small", "all-red"])
def test_a_counters_risk_equals_a_plain_loop(bet):
    shoe, procedure, rate = Shoe(1), Procedure(burn="none", cut_card=11), Fraction(9, 100)
    (dealt,) = deal_shoes(shoe, Rules().drawing, procedure, 0, 6)
    won = squares = 0
    for row, start in zip(dealt.shoe.tolist(), dealt.start.tolist()):
        cards = [naive.DECK[kind] for kind in dealt.cards[row]]
        if sum((card.points == 8) - (card.points == 4) for card in cards[:start]) < 0:
            continue
        lines = [(result_of_all_red(cards[start:]), 1)]
        if bet != "all-red":
            left = shoe.without(map(str, cards[:start]))
            lines = [(line.pays, line.probability) for line in odds(left, bet)[bet].lines]
        for pay, chance in lines:
            result = pay + rate * (pay < 0)
            won, squares = won + chance * result, squares + chance * result**2
    mean = float(won / len(dealt.start))
    variance = float(squares / len(dealt.start)) - mean**2
    found = count(bet, shoe, None, procedure, tags="8=1,4=-1", trigger=0, rolling="9%", shoes=6)
    assert found.units_per_100_coups.mean == pytest.approx(100 * mean)
    assert found.standard_deviation_per_100_coups.mean == pytest.approx(10 * variance**0.5)
    assert found.desirability_index.mean == pytest.approx(1000 * mean / variance**0.5)
    kelly = found.kelly_bankroll
    assert kelly is None if mean < 0 else kelly.mean == pytest.approx(variance / mean)
    assert "9% of each chip lost" in " ".join(str(found).split())


@pytest.mark.lengthy
def test_the_errors_of_the_risk_match_the_scatter_between_seeds():
    system = {"tags": "4-7=-1,8-9=2", "trigger": 4, "cut_card": 11}
    found = [count("dragon-7", Shoe(1), **system, shoes=300, seed=n) for n in range(50)]
    for key in "standard_deviation_per_100_coups", "desirability_index", "kelly_bankroll":
        values, errors = zip(*(getattr(each, key) for each in found))
        assert 0.75 < np.std(values, ddof=1) / np.mean(errors) < 1.3, key


@pytest.mark.parametrize("bet", ["perfect-pair-double", "tiger-pair", "majestic-match-player"])
def test_first_cards_as_exceptions_give_the_exact_return(bet):
    shoes = np.random.default_rng(0).integers(0, 5, (3, 13 if bet == "tiger-pair" else 52))
    found = Expectation(catalogue()[bet], Rules().drawing)(shoes)
    edges = [odds(Shoe.from_counts(counts.tolist()), bet)[bet].house_edge for counts in shoes]
    assert found.tolist() == pytest.approx([-float(edge) for edge in edges], abs=1e-12)
