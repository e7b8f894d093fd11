"""The bets that come with the package, found by name."""

from collections.abc import Iterable
from functools import cache, lru_cache
from pathlib import Path

from ..game.cards import read_card
from ..game.errors import InputError, quoted, suggestion
from ..game.rules import Rules
from .bet import Bet, read_bets

MAIN_BETS = ("banker", "player", "tie")

BetLike = Bet | str


@lru_cache(maxsize=32)
def main_bets(rules: Rules) -> dict[str, Bet]:
    """Banker, Player and Tie, whose pays are house rules."""
    push = ("Tie", "tie", "push")
    bets = [
        Bet("banker", [("Banker wins", "banker.wins", 1 - rules.commission), push]),
        Bet("player", [("Player wins", "player.wins", 1), push]),
        Bet("tie", [("Tie", "tie", rules.tie_pays)]),
    ]
    return {bet.name: bet for bet in bets}


@cache
def side_bets() -> dict[str, Bet]:
    return {bet.name: bet for bet in read_bets(Path(__file__).with_name("catalogue.toml"))}


def all_bets(rules: Rules) -> dict[str, Bet]:
    return main_bets(rules) | side_bets()


def find_bet(bet: BetLike, rules: Rules, own: Iterable[Bet] = ()) -> Bet:
    """A bet by name. The user's `own` come before the catalogue's."""
    if isinstance(bet, Bet):
        return bet
    if not isinstance(bet, str):
        raise InputError(
            f"A {type(bet).__name__} stands where a bet should. Give a Bet or a name, and pass "
            "the rest by keyword, as in shoe= and rules=."
        )
    mine = {name_key(entry.name): entry for entry in own}
    name = name_key(bet)
    found = mine.get(name) or main_bets(rules).get(name) or side_bets().get(name)
    if found is None:
        hint = suggestion(name, [*mine, *all_bets(rules)], "See `baccarat-odds bets` for a list.")
        if "," in bet or read_card(bet):
            hint = 'Put spaces between bets, and quotes round cards: --remove "5 5 K".'
        raise InputError(f"Unknown bet {quoted(bet)}. {hint}")
    return found


def find_bets(bets: BetLike | Iterable[BetLike] | None, rules: Rules) -> list[Bet]:
    """Some bets, each once; by default the main three."""
    if bets is None:
        bets = MAIN_BETS
    given = [bets] if isinstance(bets, str) or not isinstance(bets, Iterable) else bets
    found: dict[str, Bet] = {}
    for bet in (find_bet(entry, rules) for entry in given):
        if found.setdefault(bet.name, bet) != bet:
            raise InputError(
                f"Two different bets are named {bet.name!r}. "
                'Rename one, as in Bet("new-name", bet.lines).'
            )
    if not found:
        raise InputError('No bet was given. Name one, such as "banker".')
    return list(found.values())


def name_key(name: str) -> str:
    return "-".join(name.lower().replace("_", " ").split())
