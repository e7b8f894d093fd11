"""Charts of when to draw, for the fixed rules and for a strategy."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, Unpack

from ..display import charts
from ..display.result import Audience, Result
from ..display.table import Figure, Table, grid, probability
from ..model.cards import POINTS, SIDES
from ..model.drawing import STOOD, TOTALS, spans
from ..model.games.game import Draw, Game
from ..model.keywords import RulesKeywords, takes_keywords
from ..model.rules import (
    STANDARD,
    Rules,
    RulesLike,
    assumed_text,
    game_bets,
    rules_in_full,
    rules_or_default,
)
from ..support.errors import listed
from ..support.numbers import plain, rounded

THIRD_CARDS = {STOOD: "stood", **{points: str(points) for points in POINTS}}
_PUSH = ("tie", Fraction(0))  # a line's condition and pay

DrawChance = Fraction | int | None  # None where there is no choice to make
Rows = Mapping[str, list[tuple[DrawChance, bool | None]]]


@dataclass(frozen=True)
class DrawChart:
    """The chance of drawing in each cell, beside what the standard table does there."""

    title: str
    corner: tuple[str, str]  # what the rows are, as a key and a heading
    across: str  # what the columns are
    columns: Mapping[str, str]
    rows: Rows
    assumptions: str
    departs: str = "departs from the standard punto banco table"  # what a star means
    empty: str = ""  # what a dash means

    def only_move(self) -> str | None:
        """The word for what is done in every cell, if that is one thing, and as usual."""
        cells = [cell for row in self.rows.values() for cell in row]
        chances = {chance for chance, _ in cells} - {None}
        if chances not in ({0}, {1}) or any(_departs(*cell) for cell in cells):
            return None
        return "draws" if chances == {1} else "stands"

    def legend(self) -> str:
        cells = [cell for row in self.rows.values() for cell in row]
        chances = {chance for chance, _ in cells}
        parts = ["D draws and S stands"]
        if chances - {0, 1, None}:
            parts.append("a percentage is how often the hand draws")
        if any(_departs(*cell) for cell in cells):
            parts.append(f"* {self.departs}")
        if None in chances and self.empty:
            parts.append(f"- {self.empty}")
        return "; ".join(parts) + "."

    def table(self) -> Table:
        moves = ([_move(*cell) for cell in row] for row in self.rows.values())
        table = grid(self.title, dict([self.corner, *self.columns.items()]), self.rows, moves)
        notes = [f"Across: {self.across}. {self.legend()}"]
        return replace(table, assumptions=self.assumptions, notes=notes)

    def plot(self) -> "charts.Plot":
        rows = enumerate(self.rows.values())
        departures = [(r, c) for r, row in rows for c, cell in enumerate(row) if _departs(*cell)]
        cells = (
            [Figure(Fraction(cell[0] or 0), text=_move(*cell)) for cell in row]
            for row in self.rows.values()
        )
        table = grid(self.title, self.table().columns, self.rows, cells)
        table = replace(table, assumptions=self.assumptions, notes=[self.legend()])
        return charts.heat_map(table, self.across, departures)


def banker_chart(title: str, rows: Rows, assumptions: str) -> DrawChart:
    """Banker's totals down the side, and Player's third cards across."""
    columns = {key: key.title() for key in THIRD_CARDS.values()}
    corner, across = ("banker_s_total", "Banker's total"), "Player's third card, in points"
    return DrawChart(title, corner, across, columns, rows, assumptions)


def _move(chance: DrawChance, usual: bool | None) -> str:
    if chance is None:
        return "-"
    share = min(max(Fraction(chance * 100), Fraction(1)), Fraction(99))
    move = "SD"[int(chance)] if chance in (0, 1) else f"{rounded(share, 0)}%"
    return move + ("*" if _departs(chance, usual) else "")


def _departs(chance: DrawChance, usual: bool | None) -> bool:
    return chance is not None and usual is not None and chance != usual


@dataclass(frozen=True, repr=False)
class DrawingRules(Result):
    """The drawing rules in force.

    - `plot()`: Banker's drawing table as a chart.
    """

    _rules: Rules

    def plot(self) -> "charts.Plot":
        """Banker's drawing table."""
        return self._chart().plot()

    def _chart(self) -> DrawChart:
        ours, usual = self._rules.drawing.banker, STANDARD.drawing.banker
        rows: Rows = {
            str(start): [((start, t) in ours, (start, t) in usual) for t in THIRD_CARDS]
            for start in TOTALS
        }
        return banker_chart("Banker's third card", rows, f"Assumes {self._rules}.")

    def _tables(self, audience: Audience) -> list[Table]:
        draws = self._rules.drawing.player
        banker = self._chart().table()
        game = self._rules.in_force
        bets, on_a_tie = game_bets(self._rules), "The bets say what a tie pays."
        if all(_PUSH in {(line.when, line.pays) for line in bets[side].lines} for side in SIDES):
            on_a_tie = "A tie returns Player and Banker stakes."
        steps = [
            *_before_the_deal(game),
            "Ace is 1, 2-9 are face value, tens and faces 0. A total is the sum's last digit.",
            "Cards go Player, Banker, Player, Banker.",
            *(
                f"{side.title()}'s first card is a {card} printed on the table, and is not dealt."
                for side, card in game.drawing.printed
            ),
            "A two-card 8 or 9 on either side is a natural, and ends the coup.",
            f"Player draws one card on {spans(draws)}, and stands on {spans(set(TOTALS) - draws)}.",
            "Banker then draws one card, or stands, by the table.",
            f"The higher total wins. {on_a_tie}",
        ]
        is_marked = any(draw.name in game.assumed_names for draw in game.draws)
        notes = [assumed_text(self._rules, is_marked=is_marked).strip()]
        rows = [[str(n), step] for n, step in enumerate(steps, 1)]
        columns = {"step": "Step", "rule": "Rule"}
        return [banker, Table("Order of play", columns, rows, banker.assumptions, notes)]

    def _data(self) -> dict[str, Any]:
        return {"shoe": None, **rules_in_full(self._rules)}


def _before_the_deal(game: Game) -> Iterator[str]:
    """What a game charges and draws."""

    def chances(draw: Draw) -> str:
        drawn = draw.chances(game.numbers)
        if len(drawn) == 1:
            return plain(*drawn)
        is_guessed = draw.name in game.assumed_names
        shares = (
            f"{plain(n)} ({probability(p, 2, percent=True).marked(is_guessed).shown()})"
            for n, p in drawn.items()
        )
        return listed(shares, "or")

    if game.fee:
        yield f"Each stake is charged a fee of {plain(game.fee * 100)}%, which is never returned."
    if cards := game.bonus_cards:
        yield f"A separate deck gives {chances(cards.count)} different bonus cards."
        yield f"Each is given a multiplier, drawn afresh: {chances(cards.multiplier)}."
    for draw in game.random:
        yield f"The {draw.name} is drawn: {chances(draw)}."


@takes_keywords
def drawing_rules(rules: RulesLike = None, **keywords: Unpack[RulesKeywords]) -> DrawingRules:
    """The drawing rules, as a table.

    >>> drawing_rules().frame.loc[3, 8]  # Banker on 3 stands against an 8
    'S'
    """
    return DrawingRules(rules_or_default(rules))
