"""Subcommands about many coups."""

from __future__ import annotations

from typing import Annotated, Any

import typer

import baccarat_odds as api

from ...model.procedure import Procedure
from ...model.rules import Rules
from ...model.shoe import Shoe
from ...sequences.sessions.systems import NAMED, SELECTIONS
from ...support.errors import listed
from ..options import Job, OwnBets, Seed
from ..output import Output
from ..spelling import Text, option


def session(
    shoe: Shoe,
    rules: Rules,
    own: OwnBets,
    procedure: Procedure,
    output: Output,
    entries: Annotated[
        list[str] | None,
        typer.Argument(metavar="[BET[=STAKE]]...", help="Default banker=1.", show_default=False),
    ] = None,
    coups: Annotated[Text, option("N", "The most coups to play.")] = None,
    bankroll: Annotated[Text, option("AMOUNT", "Stop when it cannot cover the stake.")] = None,
    goal: Annotated[Text, option("AMOUNT", "Stop once this far ahead, as in 500 or 50%.")] = None,
    stakes: Annotated[
        Text, option("1,2,4", "A ladder of multiples of the bet, with --step-on.")
    ] = None,
    step_on: Annotated[Text, option("loss|win", "The result that steps up the ladder.")] = None,
    system: Annotated[Text, option("NAME", f"{listed(NAMED, 'or')}.")] = None,
    select: Annotated[Text, option("NAME", f"Pick the side: {listed(SELECTIONS, 'or')}.")] = None,
    limit: Annotated[Text, option("AMOUNT", "The most that may be staked on a coup.")] = None,
    at_limit: Annotated[
        str, option("RULE", "What a system does there: restart (the default), stay or stop.")
    ] = "restart",
    all_in: Annotated[
        bool, typer.Option("--all-in", help="Bet what is left when it cannot cover the stake.")
    ] = False,
    result: Annotated[Text, option("AMOUNT", "Give the chance of this result or better.")] = None,
    rebate: Annotated[Text, option("10%", "The share of a session's loss paid back.")] = None,
    simulate: Annotated[Text, option("N", "Play N sessions on real, shuffled shoes.")] = None,
    seed: Seed = "0",
) -> None:
    """The net result of many coups: ruin, goals and systems."""
    found = api.session(
        own.staked(entries or own.names or ["banker"], rules),
        shoe,
        rules,
        coups=coups,
        bankroll=bankroll,
        goal=goal,
        stakes=stakes,
        step_on=step_on,
        system=system,
        select=select,
        limit=limit,
        at_limit=at_limit,
        all_in=all_in,
        result=result,
        rebate=rebate,
        simulate=simulate,
        procedure=procedure,
        seed=seed,
    )
    output.show(found)


def streaks(
    shoe: Shoe,
    rules: Rules,
    output: Output,
    side: Annotated[
        str, option("SIDE", "Whose runs: banker (the default), player, tie, either or chop.")
    ] = "banker",
    pattern: Annotated[Text, option("BBPP", "Count this pattern of winners instead.")] = None,
    length: Annotated[Text, option("N", "Count runs of this length or more. Default 6.")] = None,
    coups: Annotated[Text, option("N", "The coups dealt, ties included. Default 80.")] = None,
    decisions: Annotated[Text, option("N", "In place of --coups: those that are not ties.")] = None,
    ties: Annotated[str, option("ignore|break", "What a tie does. Default ignore.")] = "ignore",
    pays: Annotated[Text, option("4=10,5=15", "Price a bet on the next run.")] = None,
) -> None:
    """The chances of runs, chops and patterns; streak bets."""
    road: dict[str, Any] = {"coups": coups, "decisions": decisions, "ties": ties}
    output.show(api.streaks(side, shoe, rules, length=length, pattern=pattern, pays=pays, **road))


JOB = Job(
    "Follow many coups",
    {
        session: "player --coups 100 --bankroll 63 --system martingale",
        streaks: "--side banker --length 8 --coups 80",
    },
)
