"""Game files: what they may say, and the errors that point at what they may not."""

import pickle
import re
from fractions import Fraction

import pytest
from conftest import STORED

import baccarat_odds as bo
from baccarat_odds import Bet, InputError, Rules, Shoe, odds
from baccarat_odds.model.bets.files import bet_file
from baccarat_odds.model.games.files import built_in_names


def bet(pays, when="tie"):
    return f'[[bet]]\nname = "mine"\n[[bet.line]]\nwhen = "{when}"\npays = "{pays}"\n'


@pytest.fixture
def game(write):
    return lambda text, **options: Rules(game=write(text, "game.toml"), **options)


@pytest.mark.parametrize("name", built_in_names())
def test_a_copy_of_a_built_in_games_file_is_that_game(cli, tmp_path, name):
    assert cli("games", name, "--out", tmp_path / "copy.toml").code == 0
    copy, built_in = Rules(game=tmp_path / "copy.toml"), Rules(game=name)
    assert copy.in_force == built_in.in_force
    assert pickle.loads(pickle.dumps(built_in)) == built_in


@pytest.mark.lengthy
def test_the_list_of_games(cli):
    listed = cli("games", "--decks", 6, "--format", "json").json["games"]
    assert list(listed) == built_in_names()
    edge = odds(Shoe(6), rules=Rules(game="ez"))["banker"].house_edge
    assert Fraction(listed["ez"]["house_edges"]["banker"]) == edge


def test_a_file_holds_the_keys_of_a_rules_file_and_options_override_them(cli, write):
    text = 'decks = 6\ncommission = "4%"\ntie_pays = 9\n[banker_draws]\n6 = [6]\n'
    path = write(text, "game.toml")
    same = ["--rules", write(text.removeprefix("decks = 6"), "rules.toml")]

    def bets(*words):
        return cli("odds", *words, "--format", "json").json["bets"]

    assert bets("--game", path) == bets(*same, "--decks", 6) != bets(*same)
    changes = ["--decks", 8, "--commission", "5%", "--tie-pays", 8]
    assert bets("--game", path, *changes) == bets(*same, *changes)
    assert odds(rules=Rules(game=path)).sequences == odds(Shoe(6)).sequences


def test_a_game_may_change_a_built_in_one(game):
    rules = game('game = "ez"\nfee = "1%"')
    plain = odds(rules=Rules(game="ez"))["banker"].house_edge
    assert odds(rules=rules)["banker"].loss_per_stake == plain + Fraction(1, 100)


def test_a_rules_file_finds_its_game_beside_itself(write):
    write("[parameters]\nx = 1\n" + bet("x"), "game.toml")
    rules = Rules.from_file(write('game = "game.toml"\nparameters = { x = 9 }', "rules.toml"))
    assert odds("mine", rules=rules)["mine"].lines[0].pays == 9


def test_an_edited_copy_does_not_keep_the_words_for_the_old_pay(game):
    text = str(odds("banker", rules=game(bo.games("no-commission").replace('"1/2"', '"1/4"'))))
    assert "pays half" not in text and "0.25:1" in text


def test_set_changes_a_parameter_and_those_that_follow_from_it(cli, write):
    path = write('[parameters]\nminor = "meter / 10"\nmeter = 50\n' + bet("minor - 1"), "g.toml")
    found = cli("odds", "mine", "--game", path, "--set", "meter=1,000", "--format", "json").json
    assert found["bets"]["mine"]["lines"][0]["pays"] == "99"
    assert found["game"]["parameters"] == {"minor": "100", "meter": "1000"}
    assert "Did you mean 'meter'" in cli("odds", "--game", path, "--set", "metre=1").err
    assert "a list or a decimal" in cli("odds", "--game", path, "--set", "meter=10,12").err


def test_a_bet_keeps_the_pay_of_the_rules_that_it_came_from():
    cheap = bo.catalogue(rules=Rules(commission="4%"))["banker"]
    assert odds(cheap)["banker"].lines[0].pays == Fraction(24, 25)


BONUS = "[bonus_cards]\ncount = {}\nmultiplier = {}\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[random]\nwheel = { 1 = 2, 5 = -1 }", "In wheel, the weight of 5: It is -1"),
        ('parameters.p = 2\nrandom.wheel = { 1 = "1 - p", 5 = "p" }', "weight of 1: It is -1"),
        ("[random]\nwheel = { 1 = 0 }", "add up to 0"),
        ("[random]\nwheel = { 1.5 = 1 }", "in quotes"),
        ('[random]\nwheel = { 1 = 1, "1.0" = 1 }', "comes twice"),
        ("[random]\nwheel = [1, 2]", "values with their weights"),
        ("[parameters]\nmeter = 9\n" + bet("2 * metre"), r"line 1: .*'meter'\?\n.*\n +\^{5}$"),
        ('[parameters]\na = "a + 1"', "a refers to itself"),
        ('[parameters]\na = "b"\nb = "2 * a"', "refers to itself, through"),
        ('[parameters]\na = "1 / b"\nb = 0', r"parameter a: This divides by zero.*\n.*\n +\^{5}$"),
        ("[parameters]\nb = 1\n" + bet("2 + 5 / (b - 1)"), "line 1: This divides by zero"),
        ('[parameters]\na = "player.total"', "Only a pay can depend on the coup"),
        ("[parameters]\nmargin = 1", "already has a meaning"),
        ('[parameters]\n"my meter" = 1', "letters, digits and _"),
        ('[parameters]\nfee = "5%"', "fee stands under"),
        ("parameters.x = 1\nrandom.x = { 1 = 1 }", "both a parameter and a random draw"),
        (
            "[parameters]\np0 = 99\n" + "".join(f'p{n + 1} = "p{n} * p{n}"\n' for n in range(40)),
            "digits",
        ),
        (BONUS.format(53, 2), "bonus_cards.count.* from 0 to 52"),
        (BONUS.format("{ 1 = 1, 60 = 1 }", 2), "from 0 to 52"),
        (BONUS.format(8, -2), "below 0"),
        ("[bonus_cards]\ncount = 8", "has no multiplier"),
        ('printed = { player = "77" }', "as a printed card"),
        ('printed = { dealer = "7" }', "Unknown key 'dealer'"),
        ("# to do", "The file is empty"),
        ("[random]\ndie = 6", "die needs a table of values"),
        ("random.die = { 1 = 5, 3 = 1 }\n" + bet(8, "die == 3"), "not die. Use it in the pay"),
        (bet("10:1 if tie else 8:1"), "8:1 is just 8"),
        (bet("10 if tie"), "needs an `else`"),
        ("fee = 20", "write 20%"),
        ("schema = 2", "Upgrade"),
        ('game = "ez"\ncommission = "4%"', "takes no commission"),
        (bet(8, "player.bonus > 1"), "Use it in the pay"),
        (bet("__import__('os').getcwd()"), "Unknown name|Only player"),
        (bet("player.total ** 9"), "not in the language"),
        (bet("8-1"), "Cannot read '8-1' as a pay"),
    ],
)
def test_a_bad_file_gets_an_error_that_points_at_the_place(game, text, message):
    with pytest.raises(InputError, match="(?s)game.toml: .*(?:" + message + ")"):
        game(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (bet("8 / margin"), "line 1 of 'mine': This divides by zero"),
        (bet("winner.total"), "winner.total has no value"),
        (bet("player.total * 1e9"), "over 1,000,000,000 stakes"),
        (
            BONUS.format(8, "{" + ", ".join(f"{n} = 1" for n in range(2, 40)) + "}")
            + bet("player.bonus * banker.bonus"),
            "the limit is 500,000",
        ),
    ],
)
def test_what_only_pricing_can_find(game, text, message):
    with pytest.raises(InputError, match=message):
        odds("mine", rules=game(text))


def test_a_branch_that_is_not_taken_divides_nothing():
    mine = Bet("mine", [("Any", "True", "0 if tie else 1 / margin")])
    assert odds(mine)["mine"].win_probability == 1 - odds()["tie"].win_probability


@pytest.mark.filterwarnings("default")
def test_a_percentage_keeps_its_meaning_with_a_warning(cli, write):
    run = cli("odds", "--bets", write(bet("10%")), "--format", "json")
    assert run.json["bets"]["mine"]["lines"][0]["pays"] == "1/10"
    assert run.err.count("Warning") == 1 and '"meter * 0.1 - 1"' in run.err


def test_a_game_with_its_own_tie_refuses_one_pay_for_it(cli):
    assert re.search("own Tie pays.*--game punto-banco", cli("--game", "7-up", "--tie-pays", 9).err)


def test_the_games_file_is_never_written_over(cli, write):
    path = write("decks = 6", "game.toml")
    assert cli("--game", path, "--out", path).code == 2 and path.read_text() == "decks = 6"


def test_a_stored_file_with_every_key():
    rules = Rules(game=STORED / "1" / "games" / "every-key.toml")
    result = odds(rules=rules)
    assert list(result) == ["banker", "player", "tie", "spin"] and "dragon-7" not in bo.catalogue(
        rules=rules
    )
    assert {line.pays for line in result["spin"].lines} == {-1, -0.5, 1, 2, 2.5, 4}
    assert result["banker"].assumed.rules_text.startswith(
        "house draws (Player draws on 0-4; Banker draws on 6 against 6), the game Every key, "
        "Banker's first card is a printed 5h, a fee of 12.5% of "
        "each stake, the rare at 0.1, the common at 0.9, 2% commission"
    )
    assert result.sequences == odds(Shoe(4)).sequences and rules.tie_pays == 9


def test_a_bet_of_another_game_names_that_game(cli):
    assert "--game 7-up" in cli("odds", "super-7s").err


def test_a_pay_for_one_is_written_back_so(write):
    mine = Bet("mine", [("Tie", "tie", "9 for 1")])
    (again,) = bo.read_bets(write(bet_file([mine])))
    assert again == mine and "9 for 1" in str(odds(again))
