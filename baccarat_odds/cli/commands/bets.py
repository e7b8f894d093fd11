"""Subcommands about one coup: its bets, its rules, and the games with choices."""

from collections.abc import Sequence
from typing import Any

import baccarat_odds as api

from ...coup.odds.odds import left_out_notes
from ...display.result import CHARTS, read_format
from ...model.bets.catalogue import all_bets
from ...model.bets.language import on_one_line
from ...model.games.files import built_in_names
from ...model.rules import Rules
from ...model.shoe import Shoe
from ...support.errors import InputError, argument
from ...support.files import checksum, expanded, spare_users_work, write_files
from ..options import BET, BETS, RESHUFFLE, Function, OwnBets, Shoes, option, positional, subcommand
from ..output import Output
from ..process import say, show

_TELLS_APART = "What this side may choose by: its total alone, or its two cards (the default)."


def _held_cards(command: Function) -> Function:
    help = 'Cards that this hand already holds, as in "2 3".'
    return option("--player CARDS", help)(option("--banker CARDS", help)(command))


def _all_of(conditions: Sequence[str]) -> str:
    if len(conditions) == 1:
        return conditions[0]
    return " and ".join(f"({on_one_line(condition)})" for condition in conditions)


_GIVEN = option(
    "--given CONDITION",
    'Count only coups that meet this, as in "player.start == 5". May be repeated.',
    several=_all_of,
)
_BY = option(
    "--by EXPRESSION",
    "Give a row for each value of this, as in player.total. May be repeated.",
    several=list,
)
_CHIP = option(
    "--chip AMOUNT", "Round wins down to a whole number of chips of this size, as in 0.25."
)


@subcommand("dragon-7 --decks 6 --remove '5 5 K'")
@BETS
@option("--all", "Show every bet in the catalogue.", name="everything")
@_held_cards
@option("--stake AMOUNT", "The stake whose wins --chip rounds down.")
@_CHIP
@option('--after "B T"', "Give the next coup's odds, after these winners of the first one or two.")
@option("--rolling 1.2%", "Add the edge on rolling chips, with this share of them paid back.")
@_GIVEN
@_BY
@option("--promo", "Add what free bets and other promotional chips are worth.")
@option("--every-pay", "List every pay of a line, even if it has more than ten.")
def odds(
    shoes: Shoes, rules: Rules, own: OwnBets, output: Output, names: Sequence[str], **options: Any
) -> None:
    """Show each bet's house edge and return table.

    If you name no bet, it shows those in --bets, or else the game's own, such as banker, player
    and tie. With several numbers of decks, it shows what compare does.
    """
    if everything := options.pop("everything", False):
        names = [*all_bets(rules), *own.names, *names]
    bets = own.named_or_usual(names)
    shoe, *others = shoes.one_or_several()
    if others:
        for key in filter(options.get, options):
            raise InputError(f"{argument(key)} is for one shoe. Give one number of decks.")
        return output.show(api.compare(bets, rules=rules, decks=[shoe, *others]))
    result = api.odds(shoe, bets, rules, skip_unknown=everything, **options)
    output.show(result)
    if result.left_out and (output.format not in (None, "text") or output.path):
        say(*left_out_notes(result.left_out))


@subcommand("player.wins --given 'player.start == 7'")
@positional("condition", "[CONDITION]", 'What must happen, as in "tie and cards == 6".')
@_GIVEN
@_BY
@option("--across EXPRESSION", "In each row of --by, give the chance of each value of this.")
@option("--coups N", "Show how often it happens in N coups.")
@RESHUFFLE
@_held_cards
def chance(shoe: Shoe, rules: Rules, output: Output, **options: Any) -> None:
    """Find the chance of anything, in one coup or in many.

    A condition is spelt like Python. It may use tie, margin and cards; a hand's player.wins,
    player.total, player.start, player.size, player.natural and player.pair; and a card's
    player[0].points, player[0].rank and player[0].suit. For the other hand, write banker. The
    shoe's next six cards are card[0] to card[5]. The manual's page on bets has the full list.
    """
    output.show(api.chance(shoe=shoe, rules=rules, **options))


@subcommand("lucky-6 --decks 6,8 --pay-table 12,20 --pay-table 12,23")
@BETS
@option(
    "--pay-table 12,20",
    "Try these pays, one for each winning line, in order. May be repeated.",
    name="pay_tables",
    several=list,
)
def compare(
    shoes: Shoes, rules: Rules, own: OwnBets, output: Output, names: Sequence[str], **options: Any
) -> None:
    """Compare bets, pay tables and numbers of decks."""
    chosen = own.named_or_usual(names, any_pay="pay_tables" in options)
    output.show(api.compare(chosen, rules=rules, decks=shoes.several(), **options))


@subcommand("dragon-7 --edge 5%")
@BET
@option("--edge 5%", "The house edge that the bet should have.", required=True)
@option(
    "--line N|LABEL", "If several lines win, the one to price, by its number or part of its label."
)
@option("--all-lines", "Suggest round pays for all the winning lines at once.")
@option(
    "--for NAME",
    "Find this parameter of the game, such as a meter, instead of a pay.",
    name="solve_for",
)
@_GIVEN
@_held_cards
def price(
    shoe: Shoe, rules: Rules, own: OwnBets, output: Output, name: str | None = None, **options: Any
) -> None:
    """Find the pay, or the parameter, that gives a chosen edge."""
    output.show(api.price(own.one(name, any_pay=True), shoe=shoe, rules=rules, **options))


@subcommand("banker=10 tie=1")
@positional("stakes", "BET=STAKE...", "Each bet and its stake, as in banker=10 tie=1.")
@_held_cards
@_CHIP
def together(
    shoe: Shoe, rules: Rules, own: OwnBets, output: Output, stakes: Sequence[str], **options: Any
) -> None:
    """Find the edge and variance of several bets on one coup."""
    output.show(api.together(own.staked(stakes), shoe, rules, **options))


@subcommand("player-pair")
@BET
def formula(rules: Rules, own: OwnBets, output: Output, name: str | None = None) -> None:
    """Give a bet's edge as a formula in the number of decks, d."""
    output.show(api.formula(own.one(name), rules))


@subcommand("dragon-7 panda-8")
@BETS
def bets(shoe: Shoe, rules: Rules, own: OwnBets, output: Output, names: Sequence[str]) -> None:
    """List the bets, with their rules, pays, edges and sources."""
    output.show(api.catalogue(shoe, own.choose(names or [*all_bets(rules), *own.names]), rules))


@subcommand("7-up --out mine.toml")
@positional("name", "[NAME]", "Print this game's file.")
def games(shoe: Shoe | None, output: Output, name: str | None = None) -> None:
    """List the built-in games, or print one's file to edit."""
    if name is None:
        return output.show(api.games(shoe=shoe))
    if read_format(output.format, output.path) in CHARTS or output.format or shoe is not None:
        raise InputError("A game's file comes as it is, in TOML. Give no format, and no shoe.")
    if output.path is None:
        return show(api.games(name), "utf-8")
    file = {expanded(output.path): api.games(name).encode()}
    spare_users_work(file, [checksum(api.games(each).encode()) for each in built_in_names()])
    write_files(file)
    say(f"Wrote {output.path}")


@subcommand("--game ez")
def rules(rules: Rules, output: Output) -> None:
    """Show the drawing rules in force, as a table."""
    output.show(api.drawing_rules(rules))


@subcommand("--decks 6")
@option("--player-uses total|cards", _TELLS_APART)
@option("--banker-uses total|cards", _TELLS_APART)
@option("--commission 5%", "The share taken from Banker's wins. Default none.")
def chemin_de_fer(shoe: Shoe, output: Output, **options: Any) -> None:
    """Find the best play in chemin de fer, and the game's value."""
    output.show(api.chemin_de_fer(shoe, **options))


@subcommand("--decks inf")
@option("--split 1/2", "The share of the stake on the first Player hand. Default 1/2.")
def banque(shoe: Shoe, output: Output, **options: Any) -> None:
    """Find the best play in baccarat banque, and the game's value."""
    output.show(api.banque(shoe, **options))
