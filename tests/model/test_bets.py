"""Bets as they are defined: the catalogue, the language of conditions, and bet files."""

import csv
import math
import warnings
from collections import Counter
from fractions import Fraction
from functools import cache

import naive
import naive_bets
import pytest
from conditions import close_cards, conditions
from conftest import ROOT
from hypothesis import given, settings
from hypothesis import strategies as st

from baccarat_odds import (
    Bet,
    InputError,
    Shoe,
    catalogue,
    odds,
    read_bets,
)

# From an independent brute-force enumeration, at eight decks. `published` is the source's percent.
EDGES = list(csv.DictReader((ROOT / "tests" / "side_bet_edges.csv").read_text().splitlines()))


def bet_of(*conditions):
    return Bet("mine", [(f"line {n}", when, 1) for n, when in enumerate(conditions)])


@pytest.mark.parametrize("row", EDGES, ids=lambda row: row["bet"])
def test_catalogue_edges(row):
    assert odds(bets=row["bet"])[row["bet"]].house_edge == Fraction(row["house_edge"])


@pytest.mark.parametrize("row", [row for row in EDGES if row["published"]], ids=lambda r: r["bet"])
def test_published_edges(row):
    places = len(row["published"].split(".")[1])
    edge = odds(bets=row["bet"])[row["bet"]].house_edge
    assert round(100 * edge, places) == Fraction(row["published"])


def test_a_source_goes_with_a_published_figure():
    bets, published = catalogue(), {row["bet"] for row in EDGES if row["published"]}
    assert {name for name in naive_bets.PAYS if bets[name].source} == published


# Between them, these shoes meet every line of the bets that have a naive twin.
FEW_CARDS = [
    "9d 9d 9d 9s Kh 2h 7h",
    "10s Js Qs Ks As Ah 5d",
    "Ah 2h 3h 4h 8h 3h 3c",
    "Ac 6c 7d 8d 4s 10c Kc",
    "7c 7d 2s 5h Jd Qd Qh",
    "As Ah Ks Ks Kh Kh Kh",
    "9d 9s Kh Qh Jc 10c 2h",
    "Js Js Qs Qs Ks Ks 10d",
]


@cache
def naive_deals(text):
    cards = [naive.Card(word[:-1], word[-1]) for word in text.split()]
    return Shoe.from_counts(naive.counts(cards)), naive.every_deal(cards)


@pytest.mark.parametrize("name", naive_bets.PAYS)
def test_catalogue_pays_equal_the_naive_dealer(name):
    paid = set()
    for shoe, deals in map(naive_deals, FEW_CARDS):
        expected, found = Counter(), Counter()
        for hands, ways in deals.items():
            expected[naive_bets.PAYS[name](*hands)] += ways
        for line in odds(shoe, name)[name].lines:
            found[line.pays] += line.probability * deals.total()
        assert found == expected
        paid |= expected.keys()
    assert paid == found.keys()


@pytest.mark.parametrize("whose", ["player", "banker", "first_four"])
def test_straights_equal_the_naive_dealer(whose):
    def is_straight(player, banker):
        cards = {"player": player, "banker": banker, "first_four": player[:2] + banker[:2]}[whose]
        ranks = [*naive.RANKS, "A"]
        runs = [sorted(ranks[low : low + len(cards)]) for low in range(len(ranks))]
        return sorted(card.rank for card in cards) in runs

    shoe, deals = naive_deals("Jc Qd Kh As Ac 2d 3h")
    ways = sum(ways for hands, ways in deals.items() if is_straight(*hands))
    assert odds(shoe, bet_of(f"{whose}.straight"))["mine"].win_probability == Fraction(ways, 5040)
    assert ways


def test_the_published_lucky_nines_table_misses_a_quarter_of_the_suited_triples():
    result = odds("lucky-nines-500")["lucky-nines-500"]
    starts = math.comb(416, 4)
    assert result.lines[1].probability * starts == 4 * math.comb(8, 3) * 384 == 86_016
    missed = Fraction(86_016 - 64_512, starts)
    assert round(100 * (result.house_edge + missed * (250 - 20)), 4) == Fraction("19.4605")


def test_mirrored_bets_have_the_same_odds_but_claim_no_source():
    bets = catalogue()
    for ours, twin in [
        ("natural-8-player", "natural-8-banker"),
        ("majestic-match-banker", "majestic-match-player"),
    ]:
        assert len({bet.house_edge for bet in odds(bets=[ours, twin]).values()}) == 1
        assert bets[twin].source.startswith("https://") and not bets[ours].source
    assert sum(name.startswith("matching-dragon-") for name in bets) == 13


def test_a_source_is_shown_only_for_the_game_that_it_describes():
    def source(*arguments):
        return catalogue(*arguments).to_dict()["bets"]["dragon-7"]["source"]

    assert source(Shoe(8), "dragon-7").startswith("https://")
    assert source(Shoe(6), "dragon-7") == source(Shoe(8), catalogue()["dragon-7"].with_pay(30))
    assert "computed only" in source(Shoe(6), "dragon-7")


@pytest.mark.lengthy
@settings(max_examples=60)
@given(
    st.lists(conditions, min_size=1, max_size=2),
    st.lists(close_cards, min_size=7, max_size=7),
    st.integers(0, 2),
)
def test_random_conditions_equal_the_naive_dealer(lines, cards, held):
    seen = Counter()
    for hands, ways in naive.every_deal(cards).items():
        if list(hands[0][:held]) == cards[:held]:
            seen[next((n for n, (_, met) in enumerate(lines) if met(hands)), len(lines))] += ways
    bet, shoe = bet_of(*(text for text, _ in lines)), Shoe.from_counts(naive.counts(cards))
    with warnings.catch_warnings(action="ignore"):
        result = odds(shoe, bet, player=list(map(str, cards[:held])))["mine"]
    expected = [Fraction(seen[n], seen.total()) for n in range(len(lines) + 1)]
    assert [line.probability for line in result.lines] == expected


@pytest.mark.parametrize("decks", [1, 28, 10_000, "inf"])
def test_suit_bets_match_closed_forms_at_any_size(decks):
    bet = bet_of(
        "player.pair and player[0].suit == player[1].suit", "player[0].color == player[1].color"
    )
    suited, coloured, _ = (line.probability for line in odds(Shoe(decks), bet)["mine"].lines)
    d = None if decks == "inf" else decks
    assert suited == (Fraction(d - 1, 52 * d - 1) if d else Fraction(1, 52))
    assert suited + coloured == (Fraction(26 * d - 1, 52 * d - 1) if d else Fraction(1, 2))


def test_six_suits_on_a_huge_shoe_equal_the_walk_over_its_red_cards():
    red = Shoe.from_counts([0] * 13 + [9_000] * 26 + [0] * 13)
    six_cards = odds(red, "six-cards")["six-cards"].lines[0].ways
    assert odds(Shoe(9_000), bet_of("count(color='red') == 6"))["mine"].lines[0].ways == six_cards


def test_a_comparison_with_a_missing_card_is_false():
    def chance(when):
        return odds(bets=bet_of(when))["mine"].win_probability

    drew = chance("player.size == 3")
    assert chance("player[2].points == 8") + chance("player[2].points != 8") == drew
    assert chance("player[2].points in (1, 8)") + chance("player[2].points not in (1, 8)") == drew
    assert chance("not player[2].points == 8") == 1 - chance("7 < player[2].points < 9")


@pytest.mark.parametrize(
    ("when", "words", "place"),
    [
        ("banker.wnis and tie", "Did you mean 'wins'", "wnis"),
        ("tie and bankr.total == 7", "Did you mean 'banker'", "bankr"),
        ("player[0].rank == 'Z'", "no rank", "'Z'"),
        ("'♥' == player[0].suit and player[3].points == 1", "at most three cards", "3"),
        ("player[0].rank == 8", "in quotes", "8"),
        ("player[0].rank < 'K'", "no order", "player[0].rank"),
        ("player[0].suit == banker[0].color", "where a suit is needed", "banker[0].color"),
        ("count(colour='red') == 2", "Did you mean 'color'", "colour='red'"),
        ("margin", "where a condition is needed", "margin"),
        ("margin % 0 == 1", "above 0", "0"),
        ("margin = 1", "Compare with ==", "="),
        ("9 ** 9 ** 9 > 1", "not in the language", "9 ** 9 ** 9"),
        ("open('x', 'w')", "Unknown name 'open'", "open"),
        ("player natural", "Use a dot", "n"),
        ("player_total > 5", "Did you mean 'player.total'", "player_total"),
        ("player.__class__", "Unknown name", "__class__"),
    ],
)
def test_a_bad_condition_is_pointed_at(when, words, place):
    with pytest.raises(InputError, match=words) as error:
        bet_of(when)
    *_, text, carets = str(error.value).split("\n")
    assert text[carets.index("^") : len(carets)] == place


@pytest.mark.parametrize(
    ("when", "words"),
    [
        ("tie or " * 300 + "tie", "2,000"),
        ("not " * 400 + "tie", "40 deep"),
        ("(" * 900 + "tie" + ")" * 900, "40 deep"),
        (
            " or ".join(
                f"{h}[{n}].points == count(suit='h') + {n}"
                for h in ("player", "banker")
                for n in (0, 1)
            ),
            "limit",
        ),
    ],
)
def test_conditions_past_a_limit_are_refused(when, words):
    with pytest.raises(InputError, match=words):
        odds(bets=bet_of(when))


@settings(max_examples=300)
@given(
    st.lists(
        st.sampled_from(
            [
                *"()[].,=<%-+01'\\\0é",
                "player",
                "total",
                "count",
                "rank",
                "'K'",
                " in ",
                " not ",
                "tie",
            ]
        )
    )
)
def test_any_text_is_a_condition_or_a_clear_error(words):
    try:
        assert bet_of("".join(words)).lines[0].when == "".join(words)
    except InputError as error:
        assert "^" in str(error)


@pytest.mark.parametrize("lines", [("player.total == 10",), ("tie", "tie and cards == 4")])
def test_a_line_that_can_never_be_met_is_warned_of(lines):
    with pytest.warns(UserWarning, match="can never be met"):
        odds(bets=bet_of(*lines))


def test_a_line_that_only_this_shoe_cannot_meet_is_not(recwarn):
    assert odds(Shoe.from_counts([6] + [0] * 9), bet_of("banker.wins"))["mine"].house_edge == 1
    assert not recwarn.list


@pytest.mark.parametrize(
    ("shoe", "held", "bet", "words"),
    [
        (Shoe.from_counts([128] + [32] * 9), "", "player-pair", "ranks"),
        (Shoe().without("0"), "", "player-pair", "ranks"),
        (Shoe().without("5"), "", "all-red", "suits"),
        (Shoe.infinite(), "5", "perfect-pair", "suits"),
    ],
)
def test_cards_are_never_invented(shoe, held, bet, words):
    with pytest.raises(InputError, match=f"reads {words}"):
        odds(shoe, bet, player=held)
    assert odds(shoe, [bet, "tie"], player=held, skip_unknown=True).left_out == (bet,)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", r"Begin each with \[\[bet\]\]"),
        ("[[bet]]\nname='a'", "needs from 1 to 100 lines"),
        ("[[bet]]\nname='a'\nwhen='tie'", r"under \[\[bet.line\]\]"),
        ("[[bet]]\nname='a'\n[[bet.line]]\nwhen='tie'\npay=8", "line 1: .*Did you mean 'pays'"),
        ("[[bet]]\nname='a'\n[[bet.line]]\nwhen='tie'", "no pays"),
        ("[[bet]]\nname='a'\n[[bet.line]]\nwhen='tie'\npays=8\n" * 2, "Two bets"),
    ],
)
def test_a_bad_bets_file(write, text, words):
    with pytest.raises(InputError, match=words):
        read_bets(write(text))


def test_changing_one_pay():
    changed = catalogue()["lucky-6"].with_pay("23:1", line="three-card")
    assert changed.lines == catalogue()["lucky-6-23"].lines == changed.with_pay(23, 2).lines


def test_names_that_differ_only_in_spelling_are_twins(cli, write):
    def text(name):
        return f"[[bet]]\nname='{name}'\n[[bet.line]]\nwhen='tie'\npays={len(name)}\n"

    with pytest.raises(InputError, match="'big tie' and 'Big_tie'"):
        read_bets(write(text("big tie") + text("Big_tie")))
    files = write(text("big tie"), "a.toml"), write(text("big-tie"), "b.toml")
    assert "Two bets" in cli("--bets", files[0], "--bets", files[1]).err
    with pytest.raises(InputError, match="Two bets"):
        odds([Bet("a b", [("x", "tie", 1)]), Bet("a_b", [("x", "tie", 2)])])
    assert "9:1" in cli("odds", "BIG_TIE", "--bets", files[0], "--pays", "big-tie=9").out


@pytest.mark.parametrize(
    ("name", "ours"), [("Tiger", "lucky-6"), ("fortune 7", "dragon-7"), ("golden-8", "panda-8")]
)
def test_the_names_that_casinos_use(name, ours):
    assert odds(name)[name] == odds(ours)[ours]


def test_bad_beat_agrees_with_its_published_figure():
    # Published as 8.459%, which is 8.4585% rounded a second time.
    assert round(100 * odds("bad-beat")["bad-beat"].house_edge, 4) == Fraction("8.4585")
    assert "advancedadvantageplay" in catalogue("bad-beat").to_dict()["bets"]["bad-beat"]["source"]


def test_nothing_rests_on_what_is_cached(recwarn):
    from baccarat_odds.model.bets.language import condition

    published = catalogue()["matching-dragon-8"]
    before = condition(published.lines[0].when)
    condition.cache_clear()
    assert condition(published.lines[0].when) == before != condition("tie")
    odds(Bet("copy", [(line.label, line.when, line.pays) for line in published.lines]))
    assert not recwarn.list


def test_pythons_parser_has_nothing_to_warn_of(recwarn):
    assert odds(bet_of("banker.total == 7and tie"))["mine"].lines[0].ways
    with pytest.raises(InputError, match="backslash"):
        bet_of(r"player[0].suit == '\h'")
    assert not recwarn.list
