"""Game files. A built-in game is read just as a user's is."""

import keyword
import os
from collections.abc import Collection, Mapping
from dataclasses import replace
from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import Any

from ...support import numbers
from ...support.errors import InputError, about, argument, listed, quoted, suggestion
from ...support.files import FilePath
from ...support.numerals import read_numeral
from ...support.titles import title_of
from ...support.toml_files import check_keys, toml_file
from ..bets.amounts import Amount, names_in
from ..bets.bet import by_name, name_key, name_with_title, placed, short_text
from ..bets.files import bets_in
from ..bets.language import WORDS
from ..bets.pays import amount_of, read_amount
from ..cards import DECK, SIDES, Card, Side, read_card
from ..drawing import Drawing, check_none_strayed, redrawn
from ..shoe import Shoe
from .game import COMMISSION, TIE_PAYS, BonusCards, Draw, Game

FOLDER = Path(__file__).parent
USUAL = "punto-banco"  # which every other game changes
RULES_KEYS = ("game", COMMISSION, TIE_PAYS, "player_draws", "banker_draws", "parameters")
MAX_NAMES = 50  # of parameters, and of draws
MAX_VALUES = 200  # of one draw

_IN_WORDS = ("name", "title", "description", "assumed", "other_names", "banker_in_words")
_TOP_KEYS = ("decks", "reshuffle", "fee", "not_offered", *_IN_WORDS)
_KEYS = (*RULES_KEYS, *_TOP_KEYS, "printed", "bonus_cards", "random", "bet")
_NO_GAME = Game("", Shoe(), Drawing(frozenset(), frozenset()))


def built_in_file(name: str) -> Path:
    return FOLDER / f"{name}.toml"


def built_in_names() -> list[str]:
    others = sorted(path.stem for path in FOLDER.glob("*.toml") if path.stem != USUAL)
    return [USUAL, *others]


@cache
def built_in(name: str) -> Game:
    with toml_file(built_in_file(name), _KEYS, bytes.decode) as data:
        return _game(data, _NO_GAME if name == USUAL else built_in(USUAL))


def built_in_name(word: object) -> str:
    """Which built-in game is meant."""
    names, wanted = built_in_names(), name_key(str(word))
    if wanted in names:
        return wanted
    others = {other: name for name in names for other in built_in(name).other_names}
    others |= {name_key(title_of(built_in(name).name)): name for name in names}
    if wanted in others:
        return others[wanted]
    hint = suggestion(wanted, [*names, *others], f"Choose from {', '.join(names)}.")
    raise InputError(f"Unknown game {quoted(word)}. {hint} A game file's name ends in .toml.")


def is_file_name(game: object) -> bool:
    return isinstance(game, os.PathLike) or bool(Path(str(game)).suffix) or "/" in str(game)


def read_game(path: FilePath) -> Game:
    """A user's game. Whatever its file leaves out is as in the built-in game that it names."""
    with toml_file(path, _KEYS) as data:
        if not data:
            raise InputError(
                "The file is empty. `baccarat-odds games NAME` prints one to start from."
            )
        base = built_in(built_in_name(data.get("game", USUAL)))
        game = _game({"name": Path(path).stem} | data, base)
        # Words about a pay would outlive an edit to it, so a user's pays speak for themselves.
        return replace(game, description="", banker_in_words="")


def with_rules(game: Game, rules: Mapping[str, Any]) -> Game:
    """The game with what a rules file or the options change. None changes nothing."""
    drawing = redrawn(game.drawing, rules.get("player_draws"), rules.get("banker_draws"))
    parameters, changes = dict(game.parameters), dict(_table(rules, "parameters"))
    for name in changes:
        check_has_parameter(game, name)
    changes |= {name: rules[name] for name in (COMMISSION, TIE_PAYS) if rules.get(name) is not None}
    for name, value in changes.items():
        check_has_rule(game, name)
        parameters[name] = _parameter(name, value, parameters)
    guesses = game.guesses.difference(changes)
    game = replace(game, drawing=drawing, parameters=tuple(parameters.items()), guesses=guesses)
    # Work out all that the parameters decide, so that an error in it shows at once.
    for draw in game.draws:
        draw.chances(game.numbers)
    for bet in game.bets:
        placed(bet, game.numbers, game.fee)
    return game


def check_has_parameter(game: Game, name: str) -> None:
    parameters = dict(game.parameters)
    if name not in parameters:
        hint = suggestion(name, parameters) if parameters else "It has none."
        raise InputError(f"The game {game.name} has no parameter {quoted(name)}. {hint}")


def check_has_rule(game: Game, name: str) -> None:
    if name not in dict(game.parameters):
        if name == COMMISSION:
            instead = game.banker_in_words or "its Banker bet has a pay of its own"
            problem = f"takes no commission: {instead} instead. Leave the commission out"
        else:
            problem = "has its own Tie pays. Leave the Tie pay out"
        raise InputError(f"The game {game.name} {problem}, or use {argument('game', USUAL)}.")


def _game(data: dict[str, Any], base: Game) -> Game:
    own, random = _table(data, "parameters"), _table(data, "random")
    names = [*dict(base.parameters) | own]
    draws = {draw.name: draw for draw in base.random}
    _check_names(names, [*draws | random])
    parameters = dict(base.parameters) | {name: _parameter(name, own[name], names) for name in own}
    draws |= {name: _draw(name, table, names) for name, table in random.items()}
    bets = bets_in(data["bet"], [*names, *draws]) if "bet" in data else []
    bets = list((by_name(base.bets) | by_name(bets)).values())
    if not isinstance(reshuffle := data.get("reshuffle", base.reshuffle), bool):
        raise InputError("reshuffle must be true or false, with no quotes.")
    game = Game(
        name=name_with_title(data["name"], data.get("title", "")),
        shoe=Shoe(data["decks"]) if "decks" in data else base.shoe,
        drawing=replace(base.drawing, printed=_printed(data) or base.drawing.printed),
        fee=numbers.share(data.get("fee", base.fee), "the fee"),
        reshuffle=reshuffle,
        parameters=tuple(parameters.items()),
        bonus_cards=_bonus_cards(data, names) or base.bonus_cards,
        random=tuple(draws.values()),
        bets=tuple(bets),
        titles=(data.get("title", ""), *(bet.title for bet in bets)),
        not_offered=_names(data, "not_offered") or base.not_offered,
        assumed=short_text(data["assumed"], "note") if "assumed" in data else base.assumed,
        rates=(*base.rates, *(name for name in own if numbers.is_percentage(own[name]))),
        other_names=_names(data, "other_names"),
        description=str(data.get("description", "")),
        banker_in_words=str(data.get("banker_in_words", "")),
    )
    game = replace(game, guesses=base.guesses.difference(own) | _guesses(data, game))
    if base.guesses and not game.guesses and "assumed" not in data:  # the file has set them all
        game = replace(game, assumed="")
    return with_rules(_without_idle_rules(game), data | {"parameters": None})


def _guesses(data: Mapping[str, Any], game: Game) -> set[str]:
    """In a file with `assumed`: its parameters and its weights that are plain numbers."""
    if "assumed" not in data:
        return set()
    own = _table(data, "parameters").keys() - {COMMISSION, TIE_PAYS}
    parameters = {name for name, amount in game.parameters if name in own and not names_in(amount)}
    draws = [draw for draw in game.draws if len(draw.values) > 1]
    return parameters | {draw.name for draw in draws if not any(map(names_in, draw.weights))}


def _without_idle_rules(game: Game) -> Game:
    """A game takes a commission, or has one Tie pay, only if something in it uses that."""
    amounts = [amount_of(line.written) for bet in game.bets for line in bet.lines]
    amounts += [amount for _, amount in game.parameters]
    amounts += [weight for draw in game.draws for weight in draw.weights]
    idle = {COMMISSION, TIE_PAYS} - {name for amount in amounts for name in names_in(amount)}
    return replace(game, parameters=tuple(pair for pair in game.parameters if pair[0] not in idle))


def _table(data: Mapping[str, Any], key: str) -> dict[str, Any]:
    table = data.get(key)
    if not isinstance(table, Mapping | None):
        raise InputError(f"{key} must be a table of names and their values, under [{key}].")
    check_none_strayed(table or {}, key, [*_TOP_KEYS, "printed", "player_draws"])
    return dict(table or {})


def _names(data: Mapping[str, Any], key: str) -> tuple[str, ...]:
    names = data.get(key, [])
    if not isinstance(names, list):
        raise InputError(f'{key} must be a list of names, as in ["one", "another"].')
    return tuple(name_key(short_text(name, "name")) for name in names)


def _check_names(parameters: list[str], draws: list[str]) -> None:
    if max(len(parameters), len(draws)) > MAX_NAMES:
        raise InputError(
            f"A game has at most {MAX_NAMES} parameters, and as many draws. Use fewer."
        )
    for name in set(parameters) & set(draws):
        raise InputError(f"{name} is both a parameter and a random draw. Rename one.")
    for name in (*parameters, *draws):
        if not (name.isascii() and name.isidentifier()):
            raise InputError(
                f"Cannot use {quoted(name)} as a name in an expression. Use letters, digits and _, "
                "as in major_meter."
            )
        if name in WORDS or keyword.iskeyword(name) or name.lower() in numbers.NAMED_PAYS:
            raise InputError(f"{name} already has a meaning in a pay. Choose another name.")


def _parameter(name: str, value: object, names: Collection[str]) -> Amount:
    if name == COMMISSION:
        return numbers.share(value, "the commission")
    if name == TIE_PAYS:
        return numbers.net_pay(numbers.as_stored(value), "the Tie pay")
    with about(f"The parameter {name}:"):
        return _number(value, names)


def _number(value: object, names: Collection[str]) -> Amount:
    """A number, an expression in the parameters, or else money such as "$1m"."""
    try:
        return numbers.exact(value, "a number")
    except InputError:
        if not isinstance(value, str):
            raise
    try:
        return read_amount(value, names, of_coup=False)
    except InputError:
        if read_numeral(value) is None:
            raise
    return numbers.signed_amount(value, "a number")


def _draw(name: str, table: object, names: Collection[str]) -> Draw:
    """From a table of values and their weights."""
    weights: dict[Fraction, Amount] = {}
    entries = table if isinstance(table, dict) else {}
    if not 1 <= len(entries) <= MAX_VALUES:
        raise InputError(
            f"{name} needs a table of values with their weights, as in {{ 2 = 9, 5 = 1 }}. It may "
            f"have up to {MAX_VALUES} values."
        )
    for key, weight in entries.items():
        with about(f"In {name}, at {quoted(key)}:"):
            if isinstance(weight, dict):
                raise InputError('TOML reads a dot as a table. Put the value in quotes: "1.5" = 2.')
            value = numbers.exact(key, "a value")
            if value in weights:
                raise InputError("This value comes twice. Give it one weight.")
            weights[value] = _number(weight, names)
    return Draw(name, tuple(weights), tuple(weights.values()))


def _bonus_cards(data: Mapping[str, Any], names: Collection[str]) -> BonusCards | None:
    if "bonus_cards" not in data:
        return None
    table, keys = _table(data, "bonus_cards"), ("count", "multiplier")
    check_keys(table, keys)
    if missing := [key for key in keys if key not in table]:
        raise InputError(
            f"[bonus_cards] has no {listed(missing)}. It needs both, as in count = 8 and "
            "multiplier = { 2 = 9, 3 = 1 }."
        )
    table |= {key: {only: 1} for key, only in table.items() if isinstance(only, int | str)}
    count, multiplier = (_draw(f"bonus_cards.{key}", table[key], names) for key in keys)
    for number in count.values:
        what = "bonus_cards.count, the different cards drawn from one deck"
        numbers.whole(number, what, 0, len(DECK))
    if min(multiplier.values) < 0:
        raise InputError("In bonus_cards.multiplier, a value is below 0. Make each 0 or more.")
    return BonusCards(count, multiplier)


def _printed(data: Mapping[str, Any]) -> tuple[tuple[Side, Card], ...]:
    table = _table(data, "printed")
    check_keys(table, SIDES)
    printed = []
    for side in [side for side in SIDES if side in table]:
        card = read_card(str(word := table[side]))
        if card is None or card.rank is None:
            raise InputError(
                f'Cannot read {quoted(word)} as a printed card. Write one, as in "7" or "7h".'
            )
        printed.append((side, card))
    return tuple(printed)
