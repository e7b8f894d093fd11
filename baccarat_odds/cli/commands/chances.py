"""The subcommand for the chance of any condition."""

from __future__ import annotations

from typing import Annotated, Any

import typer

import baccarat_odds as api

from ...model.rules import Rules
from ...model.shoe import Shoe
from ..options import ByOption, Given, HeldCards
from ..output import Output
from ..spelling import Text, option


def chance(
    shoe: Shoe,
    rules: Rules,
    output: Output,
    condition: Annotated[
        Text, typer.Argument(metavar="[CONDITION]", help='As in "tie and cards == 6".')
    ] = None,
    given: Given = None,
    by: ByOption = None,
    coups: Annotated[Text, option("N", "Give how often it happens in so many coups.")] = None,
    player: HeldCards = "",
    banker: HeldCards = "",
) -> None:
    """The chance of any condition, in one coup or in many."""
    options: dict[str, Any] = {"given": given, "by": by or (), "player": player, "banker": banker}
    output.show(api.chance(condition, shoe, rules, coups=coups, **options))
