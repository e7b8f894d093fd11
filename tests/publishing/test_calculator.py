"""The calculator's figures, which must be the command's, and what it leaves out."""

# ruff: noqa: F811  (the fixtures are imported)
import csv
import io
import json
import random
import shlex

import naive
import pytest
from calculator_page import (  # noqa: F401
    OWN,
    STAR,
    address,
    browser,
    enter,
    figures,
    follow,
    open_afresh,
    page,
    with_own_bets,
)
from conditions import conditions
from conftest import ROOT, STORED
from hypothesis import given, settings
from hypothesis import strategies as st

from baccarat_odds import Bet, InputError, Rules, Shoe, calculator, catalogue, odds
from baccarat_odds.display.result import Audience
from baccarat_odds.display.table import probability
from baccarat_odds.model.bets.catalogue import all_bets
from baccarat_odds.model.games.files import built_in_names
from baccarat_odds.model.rules import assumed_text, game_bets

pytestmark = pytest.mark.lengthy

DECK = [rank + suit for suit in "cdhs" for rank in naive.RANKS]
TOO_LARGE = """
[[bet]]
name = "suit-sum"
[[bet.line]]
when = '(count(suit="c") + 2 * count(suit="d") + 3 * count(suit="h")) % 5 == 0 and banker.wins'
pays = 9
"""
WITH_NAMES = """
commission = "2%"
parameters = { share = 0.25 }
random = { wheel = { 0 = 1, 1 = 1 } }
bet = [
    { name = "spun", line = [{ when = "cards > 4", pays = "wheel" }, { when = "tie", pays = 1 }] },
    { name = "meter", line = [{ when = "cards > 4", pays = "share" }, { when = "tie", pays = 1 }] },
]
"""


def as_the_command_has_it(shoe, bet, rules):
    try:
        priced = odds(shoe, bet, rules)[bet.name]
    except InputError as error:
        assert "It reads suits, which this shoe does not know" in str(error)
        return ["", "needs suits", []]
    returns, summary = (table.shown(None) for table in priced._tables(Audience.FRAME))
    win = probability(priced.win_probability).marked(priced.has_assumed_wins)
    star = STAR * (priced.house_edge < 0)
    return [win.shown(), star + summary[0][1], returns]


def edges_shown(figures):
    return {name: edge.lstrip(STAR + "≈") for name, (_, edge, _) in figures.items()}


def edges_in(run):
    rows = csv.DictReader(io.StringIO(run.out))
    return {row["bet"]: f"{row['house_edge_percent']}%" for row in rows}


def dealt(seed, decks, count):
    cards = random.Random(seed).sample(DECK * min(decks, 8), count)
    return f"#decks={decks}&deal={','.join(cards)}", Shoe(decks).without(cards)


def of_counts(counts):
    return f"#counts={','.join(map(str, counts))}", Shoe.from_counts(counts)


SHOES = {
    "part-dealt": dealt(1, 8, 250),
    "too large for floats": dealt(2, 10_000, 300),
    "infinite": ("#decks=inf", Shoe.infinite()),
    "nine cards": of_counts(
        [3 * (card in ("5h", "Kh")) + (card[0] == "Q") for card in DECK[1:]] + [0]
    ),
    "lopsided, by rank": of_counts([0, 1, 0, 9, 0, 0, 400_000, 0, 2, 1, 0, 3, 0]),
    "one card with no suit": ("#decks=1&deal=Kh,5", Shoe(1).without("Kh 5")),
}


@pytest.mark.slow
def test_every_bets_figures_equal_the_commands(page):
    rules = Rules(commission="3.7%", tie_pays="17/2")
    bets = all_bets(rules) | {bet.name: bet for bet in OWN}
    pages = {}
    for case, (link, _) in SHOES.items():
        follow(page, f"{link}&commission=0.037&tie=17/2")
        pages[case] = figures(page)
        assert set(pages[case]) == set(bets)
    for name, bet in bets.items():  # a bet at a time, so that each is compiled once
        for case, (_, shoe) in SHOES.items():
            assert pages[case][name] == as_the_command_has_it(shoe, bet, rules), (name, case)


def test_bets_of_each_kind_on_a_part_dealt_shoe(page):
    link, shoe = SHOES["part-dealt"]
    names = ["banker", "perfect-pair", "lucky-8-player", "matching-dragon-q", "lucky-nines"]
    bets = [*(all_bets(Rules())[name] for name in names), *OWN]
    follow(page, link)
    expected = {bet.name: as_the_command_has_it(shoe, bet, Rules()) for bet in bets}
    assert figures(page, *expected) == expected


@pytest.mark.parametrize("game", built_in_names())
@pytest.mark.parametrize(
    "cases", [["part-dealt"], pytest.param(list(SHOES)[1:], marks=pytest.mark.slow)], ids=len
)
def test_every_games_figures_equal_the_commands(page, game, cases):
    rules = Rules(game=game)
    names = [*game_bets(rules), "dragon-7"]
    bets = [bet for name, bet in all_bets(rules).items() if name in names]
    for link, shoe in map(SHOES.get, cases):
        follow(page, f"{link}&game={game}")
        expected = {bet.name: as_the_command_has_it(shoe, bet, rules) for bet in bets}
        assert figures(page, *expected) == expected, link
    guess = assumed_text(rules, is_marked=True)
    assert page.text_content("#assumptions").endswith(f"; {rules}.{guess}")


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:Line .* can never be met")
def test_side_bets_beside_a_printed_card(page):
    rules, (link, shoe) = Rules(game="7-up"), dealt(3, 6, 200)
    follow(page, f"{link}&game=7-up")
    shown, left_out = figures(page), page.text_content("#left-out")
    assert "dragon-7" not in shown and "pays are for another game" in page.inner_text("#side")
    for name, bet in (all_bets(rules) | {bet.name: bet for bet in OWN}).items():
        if name in shown:
            assert shown[name] == as_the_command_has_it(shoe, bet, rules), name
        else:
            assert name in left_out and f"{name} (in 7-up)" in with_own_bets().left_out
            with pytest.raises(InputError, match="suit of the printed 7"):
                odds(shoe, bet, rules)


@pytest.mark.slow
@pytest.mark.parametrize(
    "path", sorted((STORED / "1" / "games").glob("*.toml")), ids=lambda p: p.stem
)
def test_a_users_game_file(page, tmp_path, path):
    rules, shoe = Rules(game=path), Shoe(2).without("Kh Kh 5c 9d")
    calculator(shoe, rules=rules).save(tmp_path / "game.html")
    page.goto((tmp_path / "game.html").as_uri())
    bets = game_bets(rules).values()
    expected = {bet.name: as_the_command_has_it(shoe, bet, rules) for bet in bets}
    assert figures(page, *expected) == expected


def test_a_pay_is_worded_as_its_own_game_has_it(page, write, tmp_path):
    """Other games have this very bet, but write its pay as 8:1."""
    game = '[[bet]]\nname = "tie"\nline = { label = "Tie", when = "tie", pays = "9 for 1" }'
    calculator(game=write(game, "game.toml")).save(tmp_path / "game.html")
    page.goto((tmp_path / "game.html").as_uri())
    assert figures(page, "tie")["tie"][2][0][:2] == ["Tie", "9 for 1"]
    page.select_option("#game", "punto-banco")
    assert figures(page, "tie")["tie"][2][0][:2] == ["Tie", "8:1"]


def check_own_bets(page, path, bets, link, shoe, rules):
    """Those that the page has must be right, and it must name the others."""
    open_afresh(page, path.as_uri() + link)
    shown = figures(page, *(bet.name for bet in bets))
    for bet in bets:
        if bet.name in shown:
            assert shown[bet.name] == as_the_command_has_it(shoe, bet, rules), bet
        else:
            assert bet.name in page.text_content("#left-out")
    return set(shown)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore")
def test_random_conditions(page, tmp_path):
    bets = []

    @settings(max_examples=25)
    @given(st.lists(conditions, min_size=1, max_size=2))
    def collect(lines):
        bets.append(Bet(f"random-{len(bets)}", [(str(n), w, n) for n, (w, _) in enumerate(lines)]))

    collect()
    calculator(bets).save(tmp_path / "random.html")
    shown = check_own_bets(page, tmp_path / "random.html", bets, *dealt(4, 2, 60), Rules())
    assert len(shown) > len(bets) * 0.8


@pytest.mark.slow
def test_bonuses_that_count_some_cards_twice(page, tmp_path):
    rules, (link, shoe) = Rules(game="prosperity-tree"), dealt(5, 3, 100)
    bets = [
        Bet("first-twice", [("Win", "player.wins", "player.bonus * player[0].bonus")]),
        Bet("apart", [("Win", "banker.total > 7", "banker.bonus + 2 * player[1].bonus")]),
        Bet("faces", [("Win", "player[0].rank == 'K'", "player.bonus")]),
    ]
    calculator(bets, rules=rules).save(tmp_path / "bonus.html")
    assert len(check_own_bets(page, tmp_path / "bonus.html", bets, link, shoe, rules)) == 3


def test_a_bet_that_uses_its_games_names_is_not_guessed_in_another(cli, write, page, tmp_path):
    options = ["--game", write(WITH_NAMES, "game.toml"), "--pays=spun:2=3", "--pays=meter:2=3"]
    run = cli("calculator", *options, "--out", tmp_path / "c.html")
    assert run.code == 0 and "Warning" not in run.err
    page.goto((tmp_path / "c.html").as_uri())
    shown = figures(page, "spun", "meter")
    assert edges_shown(shown) == edges_in(cli("odds", *shown, *options, "--format", "csv"))
    page.select_option("#game", "punto-banco")
    assert len(shown) == 2 and not figures(page, *shown)
    assert "spun, meter. Its pay uses a name" in page.text_content("#left-out")


@pytest.mark.parametrize("name", sorted(path.name for path in STORED.glob("1/links*.json")))
def test_links_stored_with_format_1_still_open(page, address, cli, name):
    for link, options in json.loads((STORED / "1" / name).read_text("utf-8")).items():
        open_afresh(page, address + link)
        run = cli("odds", *shlex.split(options), "--format", "csv")
        assert edges_shown(figures(page, *edges_in(run))) == edges_in(run), link
        assert not page.text_content("#link-message")


def test_the_assumptions_follow_the_pays(page):
    follow(page, "#game=dragon-dragon&remove=Kh,5&commission=0.04&tie=9")
    rules = Rules(game="dragon-dragon", commission="4%", tie_pays=9)
    stated = f"Assumes {Shoe().without('Kh 5')}; {rules}.{assumed_text(rules, is_marked=True)}"
    assert page.text_content("#assumptions") == stated


def test_halves_round_to_even(page):
    """Tens alone always tie, so Tie's edge is minus its pay: here half of the last place shown."""
    follow(page, f"#counts={'0,' * 12}6")
    for pay, shown in [
        ("0.0000015", "-0.0002%"),
        ("0.0000025", "-0.0002%"),
        ("0.0000005", "0.0000%"),
    ]:
        enter(page, "#tie", pay)
        assert figures(page, "tie")["tie"][1] == STAR + shown


def test_it_works_in_a_notebooks_frame_with_house_rules(page):
    shoe, rules = Shoe(1).without("Kh 5"), Rules(game="ez", tie_pays=9, banker_draws={3: [8]})
    result = calculator(shoe, catalogue()["tie"].with_pay(7), rules)
    page.goto("about:blank")
    page.set_content(result._repr_html_())
    frame = page.frames[1]
    frame.get_by_role("button", name="Take out one nine").click()
    bets = [*game_bets(rules).values(), Bet("tie (your pays)", [("Tie", "tie", 7)])]
    expected = {bet.name: as_the_command_has_it(shoe.without("9"), bet, rules) for bet in bets}
    assert figures(frame, *expected) == expected
    assert "house draws" in frame.text_content("#assumptions")


def test_the_page_is_small():
    assert len(with_own_bets().render("html").encode()) < 2_000_000


def test_the_manuals_example_loses_no_bet(cli):
    run = cli("calculator", "--bets", ROOT / "examples" / "my-bets.toml", "--format", "json")
    assert "red-seven" in run.json["bets"] and "Warning" not in run.err


@pytest.mark.filterwarnings("default")
def test_a_bet_that_is_left_out_is_named(cli, write, page, tmp_path):
    run = cli("calculator", "--bets", write(TOO_LARGE, "bets.toml"), "--out", tmp_path / "c.html")
    assert run.code == 0 and "leaves out 'suit-sum'" in run.err and "too large" in run.err
    page.goto((tmp_path / "c.html").as_uri())
    assert not figures(page, "suit-sum") and "suit-sum" in page.text_content("#left-out")


def test_a_bet_that_is_asked_for_is_there_though_its_game_does_not_offer_it():
    asked, usual = calculator("banker-ez", game="7-up"), calculator(game="7-up")
    assert set(asked.to_dict()["bets"]) - set(usual.to_dict()["bets"]) == {"banker-ez"}
    assert asked != usual


def test_a_shoe_needs_its_ranks():
    with pytest.raises(InputError, match="follows ranks"):
        calculator(Shoe().without("0"))
