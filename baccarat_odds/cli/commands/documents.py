"""Subcommands that write documents."""

from __future__ import annotations

from typing import Annotated

import typer

import baccarat_odds as api

from ...display.result import read_format
from ...display.view import View
from ...model.rules import Rules, game_bets
from ...model.shoe import TABLES, Shoe
from ...support.errors import InputError, printable
from ..options import BetName, BetNames, Job, OwnBets, Shoes
from ..output import Output
from ..process import Exit, say, show, standard_output
from ..spelling import Text, option
from .simulators import EXITS


def _keep_off_the_screen(output: Output, page: str) -> None:
    if output.path is None and output.format is None and standard_output().isatty():
        raise InputError(f"The {page} is a web page. Say where to write it: --out {page}.html")


def report(
    shoes: Shoes,
    rules: Rules,
    own: OwnBets,
    output: Output,
    names: BetNames = None,
    title: Annotated[Text, option("TEXT", "The report's title.")] = None,
    author: Annotated[Text, option("TEXT", "Who prepared it.")] = None,
    date: Annotated[Text, option("TEXT", "The report's date, as it should be printed.")] = None,
    countability: Annotated[
        bool,
        typer.Option("--countability", help="Add a simulation of what a card counter can win."),
    ] = False,
) -> None:
    """Write a game's whole math report, as one HTML file.

    It covers the game's bets, any bets that you name, and those in --bets. If you give several
    numbers of decks, the report is about the first, and its summary compares them all.
    """
    is_page = not View.read(**output.view).is_partial
    if is_page:
        _keep_off_the_screen(output, "report")
    chosen = own.choose([*game_bets(rules), *(names or ()), *own.names], rules)
    decks = shoes.one_or_several()
    result = api.report(
        None,
        chosen,
        rules,
        decks=decks,
        title=title,
        author=author,
        date=date,
        countability=countability,
    )
    output.show(result, default="html" if is_page else "text")


def calculator(shoe: Shoe, rules: Rules, own: OwnBets, output: Output) -> None:
    """Write an exact calculator for the browser, as one HTML file.

    It has the built-in games, the catalogue and the bets in --bets, and starts from this shoe and
    these rules. It warns of any of your bets that it must leave out.
    """
    _keep_off_the_screen(output, "calculator")
    chosen = own.choose([*own.names, *own.repriced], rules)
    output.show(api.calculator(shoe, chosen, rules), default="html")
    if read_format(output.format, output.path, "html") != "html":
        say("That is only a list of the calculator's bets. For the page, use --out FILE.html.")


def tables(
    out: Annotated[str, option("DIR", "The folder for the files. Default tables.")] = "tables",
    check: Annotated[
        bool,
        typer.Option("--check", help="Write nothing, and exit 1 if a file is missing or differs."),
    ] = False,
) -> None:
    """Write the usual set of odds tables, or check it."""
    if check:
        stale = api.check_tables(out)
        lines = [f"Differs: {path}" for path in stale] or [f"The tables in {out} are right."]
        show("".join(f"{printable(line)}\n" for line in lines))
        raise typer.Exit(Exit.CHECK_FAILED if stale else Exit.FINE)
    files = api.write_tables(out)
    for decks in (TABLES["big"], TABLES["mini"]):
        show(f"{decks} DECKS\n\n{api.odds(Shoe(decks))}\n\n")
    say(f"Wrote {len(files)} files. Start at {files[0]}.")


def fill(
    files: Annotated[
        list[str], typer.Argument(metavar="FILE...", help="Markdown, HTML or LaTeX files.")
    ],
    check: Annotated[
        bool, typer.Option("--check", help="Write nothing, and exit 1 if a file is out of date.")
    ] = False,
) -> None:
    """Keep the tables and figures in your own documents true.

    Put a pair of markers in your document, as below, with a command in the first. That command's
    output replaces whatever lies between the two, and nothing else is touched. In LaTeX, the
    markers are % comment lines.

    \b
    <!-- baccarat-odds odds banker --figure house_edge -->1.0579%<!-- /baccarat-odds -->
    """
    stale = api.fill(files, check=check)
    state = "Stale" if check else "Filled"
    lines = [f"{state}: {marker.path}, line {marker.line}: {marker.command}" for marker in stale]
    show("".join(f"{printable(line)}\n" for line in lines or ["Nothing is stale."]))
    raise typer.Exit(Exit.CHECK_FAILED if stale and check else Exit.FINE)


def proofread(
    shoe: Shoe,
    rules: Rules,
    own: OwnBets,
    output: Output,
    files: Annotated[
        str,
        typer.Argument(
            metavar="FILE", help="The file that holds the table, or - for standard input."
        ),
    ],
    name: BetName = None,
    part: Annotated[
        Text,
        option(
            "TABLE",
            "If the file has several tables, check this one. Give its number or title words.",
        ),
    ] = None,
) -> None:
    """Check a published return table, figure by figure.

    It reads pasted text, Markdown, HTML, LaTeX, CSV and xlsx. It exits 0 if every figure is right
    or only rounded another way, 1 if one is wrong, and 3 if one could not be matched.
    """
    result = api.proofread(files, own.one(name, rules), shoe, rules, part=part)
    output.show(result)
    raise typer.Exit(EXITS[result.verdict])


JOB = Job(
    "Publish",
    {
        fill: "README.md --check",
        proofread: "table.md lucky-6",
        report: "dragon-7 --decks 8,6 --out report.html",
        calculator: "--out calculator.html",
        tables: "--out tables",
    },
)
