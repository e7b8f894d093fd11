"""Subcommands, and the options that they share, so that each means the same everywhere.

A subcommand asks for a group by type: a `Shoe` parameter becomes --decks, --table, --counts and
--remove. Its own options reach it only if they are typed, so the library's defaults hold. Values
arrive as text, and the library reads them exactly.
"""

import inspect
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import click

from ..display.progress import progress
from ..display.result import CHARTS, read_format
from ..display.view import View
from ..model.bets.bet import Bet, by_name, line_index
from ..model.bets.catalogue import find_bet, known_bet, matching_name, needs_a_pay
from ..model.bets.files import read_bets
from ..model.keywords import rules_from, shoe_from
from ..model.procedure import Procedure
from ..model.rules import STANDARD, Rules, game_bets
from ..model.shoe import Shoe
from ..support.errors import InputError, about, quoted, repeated
from ..support.files import check_writable, expanded, spare_inputs
from ..support.numbers import number_list
from .output import Output

Function = Callable[..., Any]
Declaration = Callable[[Function], Function]

# The options that name files to read, and to write.
_INPUTS = ("game", "rules_file", "bets", "files", "layout", "answers", "program")
OUTPUTS = ("out", "save_layout", "save_rules")
_STANDARD_INPUT = 0


def option(
    spelling: str,
    help: str,
    name: str = "",
    several: Callable[[Sequence[str]], object] | None = None,
    **settings: Any,
) -> Declaration:
    """An option spelt like "--decks N", or a flag spelt like "--promo". It is None unless typed.

    - `name`: the keyword that it gives, if that is not its own word.
    - `several`: makes one value of those of an option that may be repeated.
    """
    flag, _, metavar = spelling.partition(" ")
    names = [flag, name] if name else [flag]
    if not metavar:
        return click.option(*names, help=help, is_flag=True, default=None)

    def value(_context: object, _option: object, texts: Sequence[str]) -> object:
        if texts and several:
            return several(texts)
        if len(texts) > 1:
            raise repeated(flag)
        return texts[0] if texts else None

    return click.option(
        *names, help=help, metavar=metavar, multiple=True, callback=value, **settings
    )


def positional(name: str, spelling: str, help: str) -> Declaration:
    """Words with no option before them. In the spelling, [] is optional and ... is many."""
    is_required, words = not spelling.startswith("["), -1 if spelling.endswith("...") else 1
    return click.argument(name, metavar=spelling, help=help, required=is_required, nargs=words)


_WHERE_LISTED = "`baccarat-odds bets` lists them. A condition with --pays will do too."
BET = positional("name", "[BET]", f"A bet's name. {_WHERE_LISTED}")
BETS = positional("names", "[BET]...", f"The bets' names. {_WHERE_LISTED}")
SEED = option("--seed S", "The random seed; the same one gives the same figures. Default 0.")
RESHUFFLE = option(
    "--reshuffle", "Deal each coup from the full shoe, as a continuous shuffler does."
)

_TABLE = option(
    "--table big|midi|mini", "Use this table's shoe: 8 decks for big and midi, 6 for mini."
)
_COUNTS = option(
    "--counts N,N,...",
    "Give the shoe's cards as counts: 10 by points 0-9, 13 by rank or 52 by card, or with labels, "
    "as in A=32,2=32,...,T=128.",
)
_REMOVE = option(
    "--remove CARDS", 'Take these cards out of the shoe, as in "5 5 K 9h".', several=" ".join
)


@click.command()
@option(
    "--decks N|inf", "The number of decks, usually 8. With inf, each card is put back once dealt."
)
@_TABLE
@_COUNTS
@_REMOVE
def _shoe(rules: Rules = STANDARD, **options: Any) -> Shoe:
    return shoe_from(None, rules.in_force.shoe, **options)


@click.command(params=_shoe.params)
def _shoe_if_given(rules: Rules = STANDARD, **options: Any) -> Shoe | None:
    """None if neither an option nor the game says what the shoe is."""
    usual = rules.in_force.shoe
    return shoe_from(None, usual, **options) if any(options.values()) or usual != Shoe() else None


class Shoes(NamedTuple):
    """Shoes that differ in their number of decks."""

    decks: str | None
    with_decks: Callable[[str | None], Shoe]

    def several(self) -> list[Shoe]:
        sizes = [] if self.decks is None else number_list(self.decks, "the decks")
        if not sizes or any(str(size).startswith("0") for size in sizes):  # as in 1,000
            return [self.with_decks(self.decks)]
        return [self.with_decks(str(size)) for size in sizes]

    def one_or_several(self) -> list[Shoe]:
        """For a command that takes one shoe or several, where "8,100" could be either."""
        if ", " in (self.decks or ""):
            return self.several()
        try:
            one = self.with_decks(self.decks)
        except InputError:
            return self.several()
        first, comma, rest = (self.decks or "").partition(",")
        if comma and not rest.startswith("0"):
            raise InputError(
                f"--decks {self.decks} could be one shoe or two. Write --decks {first}{rest} for "
                f"one, or --decks '{first}, {rest}' for two."
            )
        return [one]


@click.command()
@option("--decks N,N,...", "One or more numbers of decks, as in 1,6,8,inf. Usually 8.")
@_TABLE
@_COUNTS
@_REMOVE
def _shoes(rules: Rules, decks: str | None = None, **options: Any) -> Shoes:
    return Shoes(decks, lambda size: shoe_from(None, rules.in_force.shoe, decks=size, **options))


@click.command()
@option(
    "--game NAME|FILE.toml",
    "A built-in game, such as ez, or your own game file. Default punto-banco.",
)
@option("--commission 5%", "The share taken from a win on Banker. Default 5%.")
@option("--tie-pays PAY", "What Tie pays, as in 9 or 9:1. Default 8.")
@option(
    "--set NAME=VALUE",
    "Change a parameter of the game, as in meter=50000. May be repeated.",
    several=list,
)
@option(
    "--rules FILE.toml",
    "Read house rules from this file. The four options above override it.",
    name="rules_file",
)
def _rules(rules_file: str | None = None, **options: Any) -> Rules:
    return rules_from(None if rules_file is None else Path(rules_file), **options)


@click.command()
@option("--cut-card N", "How many cards lie behind the cut card. Default 16.")
@option(
    "--last-coup RULE",
    "What follows the coup in which the cut card appears: stop, one-more, or "
    "one-more-unless-first (the default), which stops if the cut card came first.",
)
@option(
    "--burn RULE",
    "How many cards are burned after the first is shown: its face-value (the default) or its "
    "points. With none, no card is shown or burned.",
)
def _procedure(**options: Any) -> Procedure:
    return Procedure(**options)


class OwnBets(NamedTuple):
    """The user's bets, and changes to pays."""

    from_file: list[Bet]
    changes: Sequence[str]
    rules: Rules

    def choose(self, names: Iterable[str], *, any_pay: bool = False) -> list[Bet]:
        """The named bets, with their pays changed. A condition needs one, unless `any_pay` does."""
        own, rules = self.from_file, self.rules
        found = {name: find_bet(name, rules, own, any_pay=True) for name in names}
        bets = {bet.name: bet for bet in found.values()}
        conditions = [bet.name for name, bet in found.items() if not known_bet(name, rules, own)]
        changed = set()
        for change in self.changes:
            target, pay = _parted(change)
            name, _, line = target.partition(":")
            name = matching_name(name, bets) or ""
            if not target and len(conditions) == 1:
                name = conditions[0]
            if not name and len(bets) == 1:
                name, line = next(iter(bets)), target
                if other := matching_name(target, game_bets(rules)):
                    raise InputError(
                        f"--pays {change} names the {other} bet, which was not chosen. Choose it "
                        f"too, or for that line of {name}, write --pays {name}:{change}."
                    )
            if not name:
                raise InputError(
                    f"--pays {quoted(change)} does not say which of the chosen bets to change. "
                    "Write it like dragon-7=30, or lucky-6:2=23 for a bet's second line."
                )
            index = line_index(bets[name], line or None)
            if (name, index) in changed:
                raise repeated(f"--pays for line {index + 1} of {name}")
            changed.add((name, index))
            bets[name] = bets[name].with_pay(pay, index + 1)
        for name in conditions:
            if (name, 0) not in changed and not any_pay:
                raise needs_a_pay(name)
        return list(bets.values())

    def staked(self, entries: Sequence[str]) -> dict[Bet, str]:
        """Bets with their stakes, from "banker=10", or "tie" for a stake of 1."""
        pairs = [(name, stake) if name else (stake, "1") for name, stake in map(_parted, entries)]
        chosen = self.choose([name for name, _ in pairs])
        if len(chosen) < len(pairs):
            raise InputError(
                f"A bet comes twice in {quoted(' '.join(entries))}. Give it one stake."
            )
        return {bet: stake for bet, (_, stake) in zip(chosen, pairs)}

    def one(self, name: str | None, *, any_pay: bool = False) -> Bet:
        if name is None and len(self.from_file) != 1:
            raise InputError("Name one bet, such as banker. `baccarat-odds bets` lists them.")
        return self.choose([self.names[0] if name is None else name], any_pay=any_pay)[0]

    def mentioned(self) -> list[Bet]:
        """Those in --bets, and those that --pays names."""
        repriced = [re.split("[=:]", change)[0] for change in self.changes if "=" in change]
        return self.choose([*self.names, *repriced])

    def named_or_usual(self, names: Sequence[str], *, any_pay: bool = False) -> list[Bet]:
        """By default, those in --bets, or else the game's own."""
        return self.choose(names or self.names or game_bets(self.rules), any_pay=any_pay)

    @property
    def names(self) -> list[str]:
        return [bet.name for bet in self.from_file]


def _parted(entry: str) -> tuple[str, str]:
    """Cut at the last = that is no part of a condition or of a pay, as == or count(rank=...) is."""
    for sign in reversed(list(re.finditer(r"(?<![=<>!])=(?!=)", entry))):
        before, after = entry[: sign.start()], entry[sign.end() :]
        if before.count("(") <= before.count(")"):
            return before, after
    return "", entry


@click.command()
@option("--bets FILE.toml", "Read your own bets from this file.", several=list)
@option(
    "--pays [BET:LINE=]PAY",
    "Change a pay, as in 30, or 2=23 for the second line. With several bets, name one: "
    "dragon-7=30 or lucky-6:2=23.",
    several=list,
)
def _own_bets(rules: Rules, bets: Sequence[str] = (), pays: Sequence[str] = ()) -> OwnBets:
    own = [bet for path in bets for bet in read_bets(path)]
    with about("In the --bets files:"):
        return OwnBets(list(by_name(own).values()), pays, rules)


@click.command()
@option("--digits N", "Show N decimal places; a half rounds to even. Edges have 4 by default.")
@option("--format FORMAT", "Write as text, markdown, csv, json, html, latex or xlsx.")
@option(
    "--out FILE", "Write to this file, in the format of its name. A .png or .svg gets the chart."
)
@option("--only TABLE", "Print one table. Give its number, or words of its title.")
@option("--show KEY,KEY", "Print only these columns, named as in the CSV output.", several=",".join)
@option("--figure [ROW:]KEY", "Print one figure alone, as in house_edge or banker:house_edge.")
@option("--out-of N", "Show combinations out of a total of N.")
@option("--pays-as to|for", "Write pays like 249:1 (to), or like 250 for 1 (for).")
@option("--caption TEXT", "Give a single table this title, or in LaTeX this caption.")
@option("--label KEY", "Give a single LaTeX table this label, as in tab:odds.")
def output_options(format: str | None = None, out: str | None = None, **view: Any) -> Output:
    path = None if out == "-" else out
    if path is not None:
        check_writable(path)
    if (kind := read_format(format, path)) in ("xlsx", *CHARTS) and path is None:
        raise InputError(f"{kind} cannot go to the screen. Add --out FILE.{kind}.")
    View.read(**view)  # so that a mistake is refused before any work is done
    return Output(format, path, view)


_GROUPS: dict[object, Any] = {
    Shoe: _shoe,
    Shoe | None: _shoe_if_given,
    Shoes: _shoes,
    Rules: _rules,
    Procedure: _procedure,
    OwnBets: _own_bets,
    Output: output_options,
}


class Subcommand(click.Command):
    """It takes its own options, and then those of the groups that its function asks for."""

    callback: Function

    def __init__(self, name: str, example: str, **settings: Any) -> None:
        # \b keeps the example from being wrapped.
        super().__init__(name, epilog=f"\b\nExample:\nbaccarat-odds {name} {example}", **settings)
        types = inspect.get_annotations(self.callback)
        del types["return"]
        self.groups = {key: _GROUPS[kind] for key, kind in types.items() if kind in _GROUPS}
        self.params += [each for group in self.groups.values() for each in group.params]

    def invoke(self, ctx: click.Context) -> Any:
        """The context's `obj` has any groups' values that are ready."""
        typed = {key: value for key, value in ctx.params.items() if value is not None}
        _spare_inputs(typed)
        with progress("Working"):
            ready: dict[str, Any] = {}
            # The rules come first, since the shoe and the bets follow the game.
            for key in sorted(self.groups, key=lambda key: key != "rules"):
                group = self.groups[key]
                own = {p.name: typed.pop(p.name) for p in group.params if p.name in typed}
                if "rules" in ready and "rules" in inspect.get_annotations(group.callback):
                    own["rules"] = ready["rules"]
                ready[key] = group.callback(**own)
            return self.callback(**typed, **ready | (ctx.obj or {}))


def subcommand(example: str) -> Callable[[Function], Subcommand]:
    """Its function gives the exit code, or None if all is well."""
    return click.command(cls=Subcommand, example=example)


def _spare_inputs(values: Mapping[str, Any]) -> None:
    """Refuse to write over a file that the command reads."""
    paths: list[str] = []
    for named in filter(None, map(values.get, _INPUTS)):
        paths += [named] if isinstance(named, str) else named
    inputs = [_STANDARD_INPUT if path == "-" else path for path in paths]
    outputs = list(filter(None, map(values.get, OUTPUTS)))
    for output in outputs:
        spare_inputs(output, inputs)
    if len({expanded(path).resolve() for path in outputs}) < len(outputs):
        raise InputError("Two outputs would go to one file. Name a file for each.")
