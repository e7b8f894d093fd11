"""The bets that come with the package, found by name."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from ...support.errors import InputError, argument, listed, quoted, suggestion
from ...support.titles import Titled, title_of, titled
from ...support.toml_files import toml_file
from ..cards import WINNERS, read_card
from ..games.files import built_in, built_in_names
from ..rules import Rules, game_bets, in_game
from .bet import MAX_TEXT, Bet, by_name, name_key, pay_list, renamed
from .files import bets_in
from .language import condition, on_one_line
from .words import condition_in_words

MAIN_BETS = WINNERS
# What casinos also call some bets.
OTHER_NAMES = {
    "fortune-7": "dragon-7",
    "dragon-seven": "dragon-7",
    "golden-8": "panda-8",
    "panda-eight": "panda-8",
    "tiger": "lucky-6",
    "tiger-7": "dragon-7",
    "monkey-7": "dragon-7",
    "golden-talons-player": "dragon-bonus-player",
    "golden-talons-banker": "dragon-bonus-banker",
    "small-6": "small-tiger",
    "big-6": "big-tiger",
    "lucky-six": "lucky-6",
    "super-six": "super-6",
    "perfect-pairs": "perfect-pair",
    "3-giving-8": "three-giving-8",
    "3-card-win-player": "three-card-win-player",
    "3-card-win-banker": "three-card-win-banker",
    "blazing-sevens": "blazing-7s",
    "lucky-9s": "lucky-nines",
}

_MOST_SUGGESTED = 4
_OF_CONDITIONS = re.compile(
    r"[<>]|[=!]=|\b(player|banker|winner|loser|first_four|card)[.\[]|(count|of_a_kind)\("
    r"|\bnot tie\b|\b(tie|margin|cards) (and|or|not|in)\b"
)

BetLike = Bet | str
Bets = BetLike | Iterable[BetLike]


@cache
def side_bets() -> dict[str, Bet]:
    with toml_file(Path(__file__).with_name("catalogue.toml"), ["bet"], bytes.decode) as data:
        return by_name(bets_in(data["bet"]))


def is_as_published(bet: Bet) -> bool:
    """Whether it is the catalogue's bet of that name, with the catalogue's pays."""
    published = side_bets().get(name_key(bet.name))
    return published is not None and (published.name, published.lines) == (bet.name, bet.lines)


def all_bets(rules: Rules) -> dict[str, Bet]:
    """The bets on offer: the game's own, and then the catalogue's."""
    own = game_bets(rules)
    offered = (name for name in catalogue_on_offer(rules) if name not in own)
    return own | {name: in_game(side_bets()[name], rules) for name in offered}


def catalogue_on_offer(rules: Rules) -> list[str]:
    """None beside a printed card, since their pays were set for four cards from the shoe."""
    if rules.drawing.printed:
        return []
    return [name for name in side_bets() if name not in rules.in_force.not_offered]


def has_another_games_pays(bet: Bet, rules: Rules) -> bool:
    is_foreign = bool(rules.drawing.printed) and bet not in game_bets(rules).values()
    return is_foreign and is_as_published(bet)


def matching_name(name: str, names: Iterable[str]) -> str | None:
    """Which of these names is meant, by itself, by another name or by its title."""
    keys, wanted = {name_key(known): known for known in names}, name_key(name)
    titles = {name_key(title_of(known)): known for known in keys.values()}
    others = {other: keys[key] for other, key in OTHER_NAMES.items() if key in keys}
    spellings = titles | others | keys
    run_together = {key.replace("-", ""): known for key, known in spellings.items()}
    return spellings.get(wanted) or run_together.get(wanted)


def known_bet(name: str, rules: Rules, own: Iterable[Bet] = ()) -> Bet | None:
    """The bet of this name, if any. The user's `own` come before the catalogue's."""
    bets, key = game_bets(rules) | by_name(own), name_key(name)
    if key not in bets:  # only then is the catalogue worth loading
        bets = side_bets() | bets
    if key not in bets:
        key = name_key(matching_name(name, (bet.name for bet in bets.values())) or name)
    return in_game(bets[key], rules) if key in bets else None


def is_condition(text: str) -> bool:
    """Whether it is written as a condition is, and as no name is."""
    return bool(_OF_CONDITIONS.search(text))


def find_bet(bet: BetLike, rules: Rules, own: Iterable[Bet] = (), *, any_pay: bool = False) -> Bet:
    """A condition is a bet with one line. It has no pay, so it serves only if `any_pay` will."""
    if isinstance(bet, Bet):
        return in_game(bet, rules)
    if not isinstance(bet, str):
        raise InputError(
            f"A {type(bet).__name__} stands where a bet should. Give a Bet or a name, and pass "
            "the rest by keyword, as in shoe= and rules=."
        )
    own = list(own)
    if found := known_bet(bet, rules, own):
        return found
    if is_condition(bet):
        condition(bet)  # which says what is wrong with it
        if not any_pay:
            raise needs_a_pay(bet)
        words = condition_in_words(bet)[:MAX_TEXT]
        return in_game(Bet(on_one_line(bet)[:MAX_TEXT], [(words, bet, 1)], title=words), rules)
    names = [*by_name(own), *game_bets(rules), *side_bets(), *OTHER_NAMES]
    own_bet = f'"banker.wins and banker.natural" with {argument("pays", 4)}'
    where = f"See `baccarat-odds bets` for a list, or give a condition, such as {own_bet}."
    hint = suggestion(name_key(bet), names, where)
    if longer := [name for name in names if name.startswith(f"{name_key(bet)}-")]:
        hint = f"Did you mean {listed(map(repr, longer[:_MOST_SUGGESTED]), 'or')}?"
    for game in built_in_names():
        if name_key(bet) in by_name(built_in(game).bets):
            hint = f"It belongs to another game: use {argument('game', game)}."
    if "," in bet or read_card(bet):
        hint = f"Name each bet apart, and put quotes round cards: {argument('player', '5 K')}."
    raise InputError(f"Unknown bet {quoted(bet)}. {hint}")


def needs_a_pay(text: str) -> InputError:
    return InputError(
        f"Say what {quoted(text)} pays, as in {argument('pays', 12)}, or write it out as a bet."
    )


def listed_bets(bets: Bets, rules: Rules, *, any_pay: bool = False) -> list[Bet]:
    given = [bets] if isinstance(bets, str) or not isinstance(bets, Iterable) else bets
    return [find_bet(entry, rules, any_pay=any_pay) for entry in given]


def find_bets(bets: Bets | None, rules: Rules) -> list[Bet]:
    """Some bets, each once; by default the game's own."""
    found = list(dict.fromkeys(listed_bets(game_bets(rules) if bets is None else bets, rules)))
    if not found:
        raise InputError('No bet was given. Name one, such as "banker".')
    return told_apart(found)


def told_apart(bets: list[Bet]) -> list[Bet]:
    """Several pay tables of one bet are named by their pays. Others may share only a title."""
    titles = [bet.title for bet in bets]
    tables: dict[tuple[str, ...], set[str]] = defaultdict(set)
    wordings = [(bet.name, *(line.when for line in bet.lines)) for bet in bets]
    pay_lists = [pay_list(line.pays for line in bet.lines) for bet in bets]
    for wording, pays in zip(wordings, pay_lists):
        tables[wording].add(pays)

    def named(bet: Bet, wording: tuple[str, ...], pays: str) -> Bet:
        if len(tables[wording]) > 1:
            return renamed(bet, titled("{} ({})", bet.name, pays))
        if titles.count(bet.title) > 1:
            return renamed(bet, Titled(bet.name, f"{bet.title} ({bet.name})"))
        return bet

    return list(by_name(map(named, bets, wordings, pay_lists)).values())


# Its lines, and its loss, are the three winners.
WINNER = Bet("winner", [("Banker", "banker.wins", 1), ("Player", "player.wins", 1)])
