"""One bet's return table, and the figures that follow from it."""

import math
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple

from ..bets.bet import Bet, line_labels, line_met, line_pays, line_ways
from ..bets.catalogue import side_bets
from ..display.result import Result
from ..display.table import Cell, Figure, Table, pays, percent
from ..game.errors import InputError, quoted
from ..game.numbers import Number, exact, plain
from ..game.rules import Rules
from ..game.shoe import Shoe
from .game import Game, ratio


class UnreachableLineWarning(UserWarning):
    """A line of a bet that no coup can meet."""


class LineOdds(NamedTuple):
    """A row of a return table."""

    label: str
    pays: Fraction
    ways: int
    probability: Fraction

    @property
    def contribution(self) -> Fraction:
        return self.pays * self.probability


@dataclass(frozen=True)
class Chips:
    """Wins on a stake are rounded down to whole chips."""

    stake: Fraction
    chip: Fraction

    @classmethod
    def read(cls, stake: Number | None, chip: Number | None) -> "Chips | None":
        if stake is None and chip is None:
            return None
        if stake is None or chip is None:
            raise InputError("Rounding to chips needs both sizes, as in --stake 7 --chip 0.25.")
        return cls(amount(stake, "the stake"), amount(chip, "the chip"))

    def paid(self, pay: Fraction) -> Fraction:
        return pay if pay <= 0 else pay * self.stake // self.chip * self.chip / self.stake

    def __str__(self) -> str:
        return f"Wins on a stake of {plain(self.stake)} round down to chips of {plain(self.chip)}."


def amount(value: Number, what: str) -> Fraction:
    number = exact(value, what)
    if number <= 0:
        raise InputError(f"Cannot use {quoted(value)} as {what}. Give an amount above 0.")
    return number


@dataclass(frozen=True, repr=False)
class BetOdds(Result):
    """A bet's exact odds. `lines` ends with the losing line. An undefined ratio is None."""

    name: str
    lines: tuple[LineOdds, ...]
    _assumptions: str = field(compare=False)
    _context: dict[str, Any] = field(compare=False)

    @property
    def house_edge(self) -> Fraction:
        """The expected loss per unit staked, pushes included."""
        return -sum((line.contribution for line in self.lines), Fraction(0))

    @property
    def house_edge_without_pushes(self) -> Fraction | None:
        """The edge on the coups that settle the bet: for Banker and Player, ties left out."""
        return ratio(self.house_edge, sum(line.probability for line in self.lines if line.pays))

    @property
    def return_to_player(self) -> Fraction:
        return 1 - self.house_edge

    @property
    def variance(self) -> Fraction:
        return sum(line.pays * line.contribution for line in self.lines) - self.house_edge**2

    @property
    def standard_deviation(self) -> float:
        """A float, since a root is seldom rational. Tables round it from the exact variance."""
        return math.sqrt(self.variance)

    @property
    def win_probability(self) -> Fraction:
        return sum((line.probability for line in self.lines if line.pays > 0), Fraction(0))

    @property
    def one_in(self) -> Fraction | None:
        """The bet wins one coup in this many."""
        return ratio(1, self.win_probability)

    @property
    def fair_odds(self) -> Fraction | None:
        """Losses to wins: the pay, to 1, at which the bet would have no edge."""
        losing = sum(line.probability for line in self.lines if line.pays < 0)
        return ratio(losing, self.win_probability)

    def _tables(self) -> list[Table]:
        return [return_table(self), summary_table([self])]

    def _tables_as(self, format: str) -> Sequence[Table]:
        return [flat_table([self])] if format == "csv" else self._tables()

    def _data(self) -> dict[str, Any]:
        return self._context | {"bets": {self.name: bet_data(self)}}


def price_bet(bet: Bet, game: Game, chips: Chips | None = None) -> BetOdds:
    ways = line_ways(bet, game.shoe, game.rules, game.held)
    if not all(ways[:-1]):
        _warn_unreachable(bet, game)
    paid = [chips.paid(pay) if chips else pay for pay in line_pays(bet)]
    chances = [Fraction(count, sum(ways)) for count in ways]
    context = game.data() | {"sequences": sum(ways)}
    if chips:
        context |= {"stake": chips.stake, "chip": chips.chip}
    lines = tuple(map(LineOdds, line_labels(bet), paid, ways, chances))
    return BetOdds(bet.name, lines, f"{game} {chips}" if chips else str(game), context)


def house_edge(bet: Bet, shoe: Shoe, rules: Rules) -> Fraction:
    return -expected_return(bet, line_ways(bet, shoe, rules))


def expected_return(bet: Bet, ways: Sequence[int]) -> Fraction:
    return sum((pay * n for pay, n in zip(line_pays(bet), ways)), Fraction(0)) / sum(ways)


def _warn_unreachable(bet: Bet, game: Game) -> None:
    # The catalogue keeps pay tables as published, though no coup deals five eights.
    if bet.name in side_bets() and line_met(side_bets()[bet.name]) is line_met(bet):
        return
    for line, ways in zip(bet.lines, line_ways(bet, Shoe.infinite(), game.rules)):
        if not ways:
            warnings.warn(
                f"Line {line.label!r} of {bet.name!r} can never be met: no coup fits it, or "
                "earlier lines take all that do. Check its condition and its place.",
                UnreachableLineWarning,
                stacklevel=2,
            )


def return_table(odds: BetOdds) -> Table:
    rows: list[list[Cell]] = [_line_cells(line) for line in odds.lines]
    ways = sum(line.ways for line in odds.lines)
    rows.append(["Total", None, ways, Figure(Fraction(1)), Figure(-odds.house_edge)])
    return Table(f"Return table: {odds.name}", _LINE_COLUMNS, rows, odds._assumptions)


def summary_table(bets: Sequence[BetOdds], notes: Sequence[str] = ()) -> Table:
    rows = [[odds.name, *_summary_cells(odds)] for odds in bets]
    legend = "Without pushes: ties left out, for Banker and Player. Fair odds are to 1."
    columns = ["Bet", *_SUMMARY_COLUMNS]
    return Table("House edge", columns, rows, bets[0]._assumptions, [legend, *notes])


def flat_table(bets: Sequence[BetOdds]) -> Table:
    """Every line of every bet, with the bet's own figures beside it."""
    rows = [
        [odds.name, *_line_cells(line), *summary]
        for odds in bets
        for summary in [_summary_cells(odds)]
        for line in odds.lines
    ]
    return Table("Odds", ["Bet", *_LINE_COLUMNS, *_SUMMARY_COLUMNS], rows, bets[0]._assumptions)


def bet_data(odds: BetOdds) -> dict[str, Any]:
    figures = (
        "house_edge house_edge_without_pushes return_to_player variance "
        "win_probability one_in fair_odds"
    )
    return {
        **{name: getattr(odds, name) for name in figures.split()},
        "standard_deviation": Figure(odds.variance, 15, root=True).decimal(),
        "lines": [line._asdict() | {"contribution": line.contribution} for line in odds.lines],
    }


_LINE_COLUMNS = ("Event", "Pays", "Combinations", "Probability", "Contribution")
_SUMMARY_COLUMNS = (
    "House edge",
    "Without pushes",
    "Return to player",
    "Variance",
    "Standard deviation",
    "Wins 1 in",
    "Fair odds",
)


def _line_cells(line: LineOdds) -> list[Cell]:
    figures = map(Figure, (line.probability, line.contribution))
    return [line.label, pays(line.pays), line.ways, *figures]


def _summary_cells(odds: BetOdds) -> list[Cell]:
    return [
        *map(percent, (odds.house_edge, odds.house_edge_without_pushes, odds.return_to_player)),
        Figure(odds.variance, 4),
        Figure(odds.variance, 4, root=True),
        Figure(odds.one_in, 2),
        Figure(odds.fair_odds, 3),
    ]
