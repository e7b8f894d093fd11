"""The options that subcommands share, so that each means the same everywhere.

A command asks for a group by type: a `Shoe` parameter becomes --decks, --table, --remove and
--counts. Values arrive as text, and the library reads them exactly.
"""

import inspect
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import typer

from ..bets.bet import Bet, read_bets
from ..bets.catalogue import find_bet
from ..display.result import Result, read_digits, read_format
from ..game.errors import InputError, choose, listed, quoted
from ..game.procedure import Procedure
from ..game.rules import STANDARD, Rules, rules_data
from ..game.shoe import TABLES, Shoe

_USUAL = Procedure()


def option(metavar: str, help: str) -> Any:
    return typer.Option(metavar=metavar, help=help, show_default=False)


Text = str | None
Digits = Annotated[Text, option("N", "Decimal places, halves to even. Edges default to 4.")]
Held = Annotated[str, option("CARDS", 'Cards that this hand already holds, as in "2 3".')]
Seed = Annotated[str, option("S", "The random seed. Default 0.")]


def _shoe(
    decks: Annotated[Text, option("N|inf", "A full shoe (default 8); inf puts cards back.")] = None,
    table: Annotated[Text, option("big|midi|mini", "Eight, eight and six decks.")] = None,
    counts: Annotated[
        Text, option("N,N,...", "Any shoe: 10 counts by points 0-9, 13 by rank or 52 by card.")
    ] = None,
    remove: Annotated[
        list[str] | None, option("CARDS", 'Cards already seen, as in "5 5 K 9h".')
    ] = None,
) -> Shoe:
    sizes = {"--decks": decks, "--table": table, "--counts": counts}
    if len(given := [flag for flag, value in sizes.items() if value is not None]) > 1:
        raise InputError(f"{listed(given)} each give the whole shoe. Use only one.")
    if counts is not None:
        shoe = Shoe.from_counts(counts)
    elif table is not None:
        shoe = Shoe(TABLES[choose(table, TABLES, "table")])
    else:
        shoe = Shoe() if decks is None else Shoe(decks)
    return shoe.without(" ".join(remove or ()))


def _rules(
    commission: Annotated[Text, option("5%", "Taken from Banker wins. Default 5%.")] = None,
    tie_pays: Annotated[Text, option("PAY", "As in 8 or 9:1. Default 8.")] = None,
    rules: Annotated[Text, option("FILE.toml", "House rules; the two above override them.")] = None,
) -> Rules:
    pays: dict[str, Any] = {"commission": commission, "tie_pays": tie_pays}
    base = STANDARD if rules is None else Rules.from_file(rules)
    return Rules(**rules_data(base) | {key: pay for key, pay in pays.items() if pay is not None})


def _procedure(
    cut_card: Annotated[str, option("N", "Cards behind the cut card. Default 16.")] = str(
        _USUAL.cut_card
    ),
    last_coup: Annotated[
        str, option("RULE", "stop, one-more or one-more-unless-first (the default).")
    ] = _USUAL.last_coup,
    burn: Annotated[str, option("RULE", "face-value (the default), points or none.")] = _USUAL.burn,
) -> Procedure:
    return Procedure(cut_card=cut_card, last_coup=last_coup, burn=burn)  # type: ignore[arg-type]


@dataclass(frozen=True)
class OwnBets:
    """The user's bets, and changes to pays."""

    from_file: list[Bet]
    changes: list[str]

    def choose(self, names: Iterable[str], rules: Rules) -> list[Bet]:
        """The named bets, with their pays changed."""
        bets = {b.name: b for b in (find_bet(name, rules, self.from_file) for name in names)}
        for change in self.changes:
            target, _, pay = change.rpartition("=")
            name, _, line = target.partition(":")
            if name not in bets and len(bets) == 1:
                name, line = next(iter(bets)), target
            if name not in bets:
                raise InputError(
                    f"--pays {quoted(change)} does not say which of the chosen bets to change. "
                    "Write it like dragon-7=30, or lucky-6:2=23 for a bet's second line."
                )
            bets[name] = bets[name].with_pay(pay, line or None)
        return list(bets.values())

    def one(self, name: str | None, rules: Rules) -> Bet:
        if name is None and len(self.from_file) != 1:
            raise InputError("Name one bet, such as banker. `baccarat-odds bets` lists them.")
        return self.choose([self.names[0] if name is None else name], rules)[0]

    @property
    def names(self) -> list[str]:
        return [bet.name for bet in self.from_file]


def _own_bets(
    bets: Annotated[list[str] | None, option("FILE.toml", "Your own bets.")] = None,
    pays: Annotated[
        list[str] | None,
        option("[BET:LINE=]PAY", "Change one pay: 30, dragon-7=30, 2=23 or lucky-6:2=23."),
    ] = None,
) -> OwnBets:
    own = [bet for path in bets or () for bet in read_bets(path)]
    for name in {bet.name for bet in own if [b.name for b in own].count(bet.name) > 1}:
        raise InputError(f"Two of the --bets files have a bet named {name!r}. Rename one.")
    return OwnBets(own, pays or [])


@dataclass(frozen=True)
class Output:
    format: str | None
    path: str | None
    digits: int | None

    def show(self, result: Result, default: str = "text") -> None:
        format = read_format(self.format, self.path, default)
        if self.path is not None:
            result.save(self.path, format, digits=self.digits)
            print(f"Wrote {self.path}", file=sys.stderr)
        else:
            text = result.render(format, digits=self.digits)
            encoding = sys.stdout.encoding if format == "text" else "utf-8"
            sys.stdout.buffer.write(text.encode(encoding, "backslashreplace"))
            sys.stdout.buffer.flush()


def _output(
    digits: Digits = None,
    format: Annotated[
        Text, option("FORMAT", "text, markdown, csv, json, html, latex or xlsx.")
    ] = None,
    out: Annotated[Text, option("FILE", "Write here; its name gives the default format.")] = None,
) -> Output:
    path = None if out == "-" else out
    if read_format(format, path) == "xlsx" and path is None:
        raise InputError("A workbook cannot go to the screen. Add --out FILE.xlsx.")
    return Output(format, path, read_digits(digits))


_GROUPS: dict[object, Callable[..., object]] = {
    Shoe: _shoe,
    Rules: _rules,
    Procedure: _procedure,
    OwnBets: _own_bets,
    Output: _output,
}


def with_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Give typer each group's options in place of the group, and the command its value."""
    own = inspect.signature(command).parameters
    groups = {
        name: (_GROUPS[p.annotation], inspect.signature(_GROUPS[p.annotation]).parameters)
        for name, p in own.items()
        if isinstance(p.annotation, type) and p.annotation in _GROUPS
    }
    parameters = [p for name, p in own.items() if name not in groups]
    parameters += [p for _, options in groups.values() for p in options.values()]

    @wraps(command)
    def run(**values: Any) -> None:
        _spare_inputs(values)
        built = {
            name: build(**{key: values.pop(key) for key in options})
            for name, (build, options) in groups.items()
        }
        command(**values, **built)

    keywords = [p.replace(kind=p.KEYWORD_ONLY) for p in parameters]
    run.__signature__ = inspect.Signature(keywords)  # type: ignore[attr-defined]
    run.__annotations__ = {p.name: p.annotation for p in parameters}
    return run


def _spare_inputs(values: dict[str, Any]) -> None:
    """Refuse to write over a file that the command reads."""
    inputs = [values.get("rules"), *(values.get("bets") or ()), *(values.get("files") or ())]
    for name in filter(None, inputs) if values.get("out") else ():
        with suppress(OSError):
            if Path(values["out"]).is_file() and Path(name).samefile(values["out"]):
                raise InputError(f"--out would write over the input {name}. Name another file.")
