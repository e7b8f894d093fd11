"""`price`: the pay, or the value of a game's parameter, that gives a wanted house edge."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal, Unpack, overload

from ...display.result import Audience, Result
from ...display.table import Cell, Figure, Table, pays, percent
from ...model.bets.bet import Bet, is_assumed, line_index, varies, winning_lines
from ...model.bets.catalogue import BetLike, find_bet, is_condition
from ...model.cards import Cards
from ...model.games.files import check_has_parameter
from ...model.keywords import Keywords, takes_keywords
from ...model.rules import RulesLike, in_game, with_parameter
from ...model.shoe import Shoe
from ...support.bounds import Sure
from ...support.errors import InputError, argument, listed, quoted
from ...support.numbers import Number, exact_text, plain, wanted_edge
from ...support.titles import Titled, title_of, titled
from ..assumptions import Assumptions
from ..odds.returns import BetOdds, price_bet
from ..settling.groups import knowing
from .pay_tables import PayTables, round_tables

# Whole numbers are always practical; so are these steps, for pays below these sizes.
_FINER_STEPS = {2: Fraction(1, 20), 10: Fraction(1, 2)}


@dataclass(frozen=True, repr=False)
class ParameterPrice(Result):
    """The value of a game's parameter that gives the wanted edge.

    - `name`, `parameter`: the bet, and the parameter.
    - `value`, `house_edge`: the value, and the edge that it gives. The value is a Fraction if it is
      rational, and else `Bounded`.
    """

    name: str
    parameter: str
    house_edge: Fraction
    value: Sure
    _edge_now: Fraction
    _assumed: Assumptions

    _in_brief = ("parameter", "value")

    def _tables(self, audience: Audience) -> list[Table]:
        rules, (bet,) = self._assumed.rules, self._assumed.bets
        now = rules.parameters[self.parameter]
        is_guessed = is_assumed(in_game(bet, with_parameter(rules, self.parameter, now)).lines)
        solved = Figure(self.value, never_zero=True).marked(is_guessed)
        stands = Figure(now, never_zero=True).marked(self.parameter in rules.in_force.assumed_names)
        rows: list[list[Cell]] = [
            ["Solved", solved, percent(self.house_edge)],
            ["As it stands", stands, percent(self._edge_now).marked(self._assumed.is_guessed)],
        ]
        note = "The value is irrational, with a proven bound: only guaranteed digits are shown."
        if isinstance(self.value, Fraction):
            note = "" if is_guessed else f"The exact value is {exact_text(self.value)}."
        parameter = Titled(self.parameter, self.parameter.replace("_", " "))
        heading = title_of(parameter).capitalize()
        columns = {"choice": "Choice", "value": heading, "house_edge": "House edge"}
        title = titled("Solving for {}: {}", parameter, self.name)
        notes = [note, *self._assumed.fee_notes]
        return [Table(title, columns, rows, str(self._assumed), notes, main_row=0)]

    def _data(self) -> dict[str, Any]:
        return self._assumed.data() | {
            "bet": self.name,
            "parameter": self.parameter,
            "house_edge": self.house_edge,
            "value": self.value,
        }


def _price_parameter(bet: Bet, assumed: Assumptions, name: str, wanted: Fraction) -> ParameterPrice:
    from .solving import solutions  # which loads sympy

    check_has_parameter(assumed.rules.in_force, name)
    found, asked = solutions(bet, assumed, name, wanted), percent(wanted).shown()
    now = found.edge_now
    if not found.depends:
        raise InputError(
            f"The edge of {bet.name!r} is {percent(now).shown()} whatever {name} is. Choose "
            f"another bet, or another parameter for {argument('solve_for')}."
        )
    if found.stretches:
        low, high = found.stretches[0]
        ends = [
            f"{word} {plain(end)}"
            for word, end in (("above", low), ("below", high))
            if isinstance(end, Fraction)
        ]
        raise InputError(
            f"Every {name} {listed(ends)} gives an edge of {asked}. Choose one yourself, with "
            f"{argument('parameters', {name: 1})}."
        )
    if not found.values:
        proviso = ", with no weight below 0" if assumed.rules.in_force.draws else ""
        raise InputError(
            f"No {name} gives {bet.name!r} an edge of {asked}{proviso}. At "
            f"{plain(assumed.rules.parameters[name])} it is {percent(now).shown()}. "
            f"Ask for another {argument('edge')}."
        )
    if len(found.values) > 1:
        values = listed(Figure(value, never_zero=True).shown() for value in found.values)
        raise InputError(
            f"Several values of {name} give {bet.name!r} an edge of {asked}: {values}. Choose one "
            f"yourself, with {argument('parameters', {name: 1})}."
        )
    return ParameterPrice(bet.name, name, wanted, found.values[0], now, assumed.with_bets([bet]))


@dataclass(frozen=True, repr=False)
class Price(Result):
    """The pay of one line that gives the wanted edge.

    - `name`, `line`: the bet, and the label of the line.
    - `pays`, `house_edge`: the exact pay, and the edge that it gives.
    - `practical`: a dict from round pays nearby to their edges.
    """

    name: str
    line: str
    house_edge: Fraction
    pays: Fraction
    practical: dict[Fraction, Fraction]
    _assumed: Assumptions
    _is_guessed: bool  # whether the other lines rest on an assumption

    _in_brief = ("name", "pays")

    def _tables(self, audience: Audience) -> list[Table]:
        exact = Figure(self.pays, assumed=self._is_guessed)
        rows: dict[Fraction, list[Cell]] = {}
        for pay, edge in self.practical.items():
            choice = "Lower" if pay < self.pays else "Higher"
            rows[pay] = [choice, pays(pay), percent(edge).marked(self._is_guessed)]
        rows[self.pays] = ["Exact, to 1", exact, percent(self.house_edge)]
        exactly = [] if self._is_guessed else [f"The exact pay is {exact_text(self.pays)} to 1."]
        title = titled("Pay for {}: {}", self.name, self.line)
        if is_condition(self.name):
            title = titled("Pay for: {}", self.name)
        return [
            Table(
                title,
                {"choice": "Choice", "pays": "Pays", "house_edge": "House edge"},
                [rows[pay] for pay in sorted(rows)],
                str(self._assumed),
                [*exactly, *self._assumed.fee_notes],
                row_names={"pays": "pays"},
                main_row=sorted(rows).index(self.pays),
            )
        ]

    def _data(self) -> dict[str, Any]:
        return self._assumed.data() | {
            "bet": self.name,
            "line": self.line,
            "house_edge": self.house_edge,
            "pays": self.pays,
            "practical": [{"pays": pay, "house_edge": e} for pay, e in self.practical.items()],
        }


class PriceKeywords(Keywords, total=False):
    """Those that do not change the kind of result."""

    line: int | str | None
    player: Cards
    banker: Cards
    given: str | None


@overload
def price(
    bet: BetLike,
    edge: Number,
    shoe: Shoe | None = None,
    rules: RulesLike = None,
    *,
    all_lines: Literal[False] = False,
    solve_for: None = None,
    **options: Unpack[PriceKeywords],
) -> Price: ...
@overload
def price(
    bet: BetLike,
    edge: Number,
    shoe: Shoe | None = None,
    rules: RulesLike = None,
    *,
    all_lines: Literal[True],
    **options: Unpack[PriceKeywords],
) -> PayTables: ...
@overload
def price(
    bet: BetLike,
    edge: Number,
    shoe: Shoe | None = None,
    rules: RulesLike = None,
    *,
    solve_for: str,
    **options: Unpack[PriceKeywords],
) -> ParameterPrice: ...
@takes_keywords
def price(
    bet: BetLike,
    edge: Number,
    shoe: Shoe | None = None,
    rules: RulesLike = None,
    *,
    line: int | str | None = None,
    player: Cards = (),
    banker: Cards = (),
    given: str | None = None,
    all_lines: bool = False,
    solve_for: str | None = None,
    **keywords: Unpack[Keywords],
) -> Price | PayTables | ParameterPrice:
    """What a bet must pay to have a chosen house edge.

    - `bet`, `edge`: the bet or a condition, and the edge that is wanted, as in "5%".
    - `line`: the line to price, by its number from 1 or its label. It is needed where several lines
      win.
    - `all_lines`: whether to search for round pays on all the lines at once.
    - `solve_for`: a parameter of the game, to solve for in place of a pay.
    - `given`: a condition that the coup is known to meet when the bet is made, as for insurance.
    - `player`, `banker`: cards that the hands already hold in this coup.

    >>> price("player-pair", edge=0).pays
    Fraction(384, 31)
    """
    assumed = knowing(Assumptions.of(shoe, rules, player, banker), given)
    bet, wanted = find_bet(bet, assumed.rules, any_pay=True), wanted_edge(edge)
    if not is_condition(bet.name):  # which has no pay to state
        assumed = assumed.with_bets([bet])
    ways_to_price = {"line": line, "all_lines": all_lines or None, "solve_for": solve_for}
    if len(named := [argument(key) for key, way in ways_to_price.items() if way is not None]) > 1:
        raise InputError(f"Give {named[0]} or {named[1]}, not both.")
    if solve_for is not None:
        return _price_parameter(bet, assumed, solve_for, wanted)
    lines = winning_lines(bet) if all_lines else [line_index(bet, line)]
    if varies(bet) and (all_lines or not isinstance(bet.lines[lines[0]].pays, Fraction)):
        raise InputError(
            f"The pay of {bet.name!r} is an expression, which has no one value to find. "
            f"Name a number in it under [parameters], for {argument('solve_for')}."
        )
    priced = price_bet(bet, assumed)
    met = [index for index in lines if priced.by_line[index].ways]
    highest = _edge_as_pushes(priced, met, edge)
    if all_lines:
        return PayTables(bet.name, wanted, tuple(round_tables(priced, met, wanted)), bet, assumed)
    chosen = priced.by_line[met[0]]
    slope = chosen.probability / (1 + bet.fee)  # what each unit of pay takes off the edge
    pay = (highest - wanted) / slope
    finer = [step for below, step in _FINER_STEPS.items() if pay < below][:1]
    near = {
        toward(pay / step) * step
        for step in (Fraction(1), *finer)
        for toward in (math.floor, math.ceil)
    }
    if pay:  # a push is no practical pay for a win
        near.discard(Fraction(0))
    practical = {each: highest - each * slope for each in sorted(near)}
    is_guessed = any(line.is_assumed for line in priced.by_line if line is not chosen)
    return Price(bet.name, chosen.label, wanted, pay, practical, assumed, is_guessed)


def _edge_as_pushes(priced: BetOdds, lines: Sequence[int], edge: Number) -> Fraction:
    """The highest edge that new pays for these lines can give, which must reach the one wanted."""
    if not lines:
        raise InputError(
            "No pay changes the edge: on this shoe, no such winning line is ever met. "
            "Choose another line, bet or shoe."
        )
    paid = sum(priced.by_line[index].contribution for index in lines)
    highest = (priced.loss_per_stake + paid) / (1 + priced.fee)
    wanted = wanted_edge(edge)
    if wanted > highest:
        what = repr(priced.by_line[lines[0]].label) if len(lines) == 1 else "every win"
        raise InputError(
            f"No pay gives an edge of {quoted(edge)}: even if {what} were a push it "
            f"would be {percent(highest).shown()}. Ask for a lower {argument('edge')}."
        )
    return highest
