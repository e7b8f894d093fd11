"""Subcommands about a shoe as it is dealt."""

from __future__ import annotations

from typing import Annotated, Any

import typer

import baccarat_odds as api

from ...model.procedure import Procedure
from ...model.rules import Rules
from ...model.shoe import Shoe
from ..options import BetName, Job, OwnBets, Seed, given_or
from ..output import Output
from ..spelling import Text, option


def removal(shoe: Shoe, rules: Rules, own: OwnBets, output: Output, name: BetName = None) -> None:
    """The effect of removing one card of each kind."""
    output.show(api.removal(own.one(name, rules), shoe, rules))


def count(
    shoe: Shoe,
    rules: Rules,
    own: OwnBets,
    procedure: Procedure,
    output: Output,
    name: BetName = None,
    tags: Annotated[
        Text,
        option("4-7=-1,8-9=2", "Tags by label, or a list by points 0-9. With none: perfect play."),
    ] = None,
    trigger: Annotated[Text, option("N|best", "Bet at or above this true count.")] = None,
    running: Annotated[
        bool, typer.Option("--running", help="The trigger is a running count instead.")
    ] = False,
    start: Annotated[Text, option("N", "Where a running count starts. Default 0.")] = None,
    shoes: Annotated[Text, option("N", "Shoes to simulate. Default 10,000.")] = None,
    by_depth: Annotated[
        bool, typer.Option("--by-depth", help="Show the curve through the shoe.")
    ] = False,
    seed: Seed = "0",
) -> None:
    """How far counting cards beats a bet."""
    from ...shoe.counting.count import DEFAULT_SHOES

    bet, size = own.one(name, rules), given_or(shoes, DEFAULT_SHOES)
    system: dict[str, Any] = {"tags": tags, "trigger": trigger, "running": running, "start": start}
    found = api.count(bet, shoe, rules, procedure, shoes=size, seed=seed, **system)
    output.show(found.by_depth if by_depth else found)


def shoe(
    shoe: Shoe,
    rules: Rules,
    procedure: Procedure,
    output: Output,
    shoes: Annotated[Text, option("N", "Shoes to simulate. Default 100,000.")] = None,
    seed: Seed = "0",
) -> None:
    """The burn, the cut card and coups per shoe."""
    from ...shoe.cut_card import DEFAULT_SHOES

    size = given_or(shoes, DEFAULT_SHOES)
    output.show(api.burn_and_cut(shoe, rules, procedure, shoes=size, seed=seed))


JOB = Job(
    "Follow a shoe",
    {
        removal: "dragon-7",
        count: "dragon-7 --tags 4-7=-1,8-9=2 --trigger best",
        shoe: "--cut-card 14 --shoes 10000",
    },
)
