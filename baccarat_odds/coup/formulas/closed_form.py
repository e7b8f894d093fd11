"""`formula`: a bet's odds as rational functions of the number of decks."""

import builtins
import keyword
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from typing import Any, Unpack

import sympy
from sympy.printing.str import StrPrinter

from ...display import charts
from ...display.result import Audience, Result
from ...display.table import Cell, Label, Maths, Table, percent, probability
from ...model.bets.amounts import Amount, Quantity, names_in, unknowns, value_of
from ...model.bets.bet import LOSS, Bet, as_written, line_index, line_labels, pays_in_words, placed
from ...model.bets.catalogue import BetLike, find_bet
from ...model.bets.pays import amount_of
from ...model.games.files import check_has_rule
from ...model.games.game import COMMISSION
from ...model.keywords import GameKeywords, takes_keywords
from ...model.rules import (
    Rules,
    RulesLike,
    assumed_text,
    drawing_text,
    own_parameters,
    rules_in_full,
    rules_or_default,
    with_parameter,
)
from ...model.shoe import Shoe
from ...support.errors import InputError, argument
from ...support.numbers import net_pay, plain, rate
from ...support.titles import title_of, titled
from ..assumptions import Assumptions
from ..settling.symbolic import Ratio, SymbolicPayer, as_number, summed, times

DECKS = sympy.Symbol("d")
MAX_DIGITS = 4_000  # Python will not print a whole number much longer

# Ways are whole polynomials in d of degree six with no constant term, so six shoes fix them.
_SHOES = [Shoe(decks) for decks in range(1, 7)]


@dataclass(frozen=True, repr=False)
class Formula(Result):
    """A bet's odds as sympy expressions.

    - `name`: the bet's name.
    - `d`: the symbol for the number of decks.
    - `house_edge`, `latex`: the edge, as an expression and as LaTeX.
    - `probabilities`: the chance of each line, and last of the loss.
    - `limit`: the edge as the shoe grows without end.
    - `plot()`: a chart of the edge against the number of decks.
    """

    name: str
    house_edge: Any
    probabilities: tuple[Any, ...]
    limit: Any
    _limits: tuple[Any, ...]  # of the probabilities
    _bet: Bet
    _changes: Mapping[int, Any]
    _rules: Rules

    d = DECKS

    _in_brief = ("name",)

    @property
    def latex(self) -> str:
        return str(sympy.latex(self.house_edge))

    def plot(self) -> "charts.Plot":
        """The house edge against the number of decks."""
        if self._has_symbols:
            raise InputError("Cannot plot an edge whose pays are symbols. Give them as numbers.")
        edges = [(n, percent(Fraction(self.house_edge.subs(DECKS, n)))) for n in range(1, 13)]
        title = titled("House edge by number of decks: {}", self.name)
        table = Table(title, {"decks": "Decks", "edge": "Full shoe"}, edges, self._assumptions)
        return charts.lines(table, "House edge, %", {"Infinite decks": float(self.limit * 100)})

    def _repr_html_(self) -> str:
        return f"{self.render('html')}<p>$$\\text{{House edge}} = {self.latex}$$</p>"

    @property
    def _assumptions(self) -> str:
        lines = [(self._bet.lines[index], pay) for index, pay in sorted(self._changes.items())]
        changed = [
            f"“{title_of(line.label)}” pays {pay} to 1" for line, pay in lines if pay != line.pays
        ]
        if symbols := _symbols(self._rules):
            rules = [drawing_text(self._rules, symbols), pays_in_words(self._written)]
        else:
            assumed = Assumptions(Shoe(), self._rules).with_bets([] if changed else [self._bet])
            rules = [assumed.rules_text]
        guess = assumed_text(self._rules, is_marked=False)
        return f"Assumes d full decks; {', '.join([*rules, *changed])}.{guess}"

    @property
    def _written(self) -> Bet:
        """The bet with the symbols' names in its pays."""
        symbols = _symbols(self._rules)
        derived = [name for name, value in self._rules.in_force.parameters if names_in(value)]
        named = {*symbols, *derived} if symbols else set()
        numbers = {name: n for name, n in self._rules.parameters.items() if name not in named}
        return placed(as_written(self._bet, self._rules.parameters), numbers, self._bet.fee)

    @property
    def _pays(self) -> list[str]:
        """Of each line, and last the loss: a number, or else as the game's file has it."""
        pays = [str(pay) for pay in (*(line.pays for line in self._written.lines), LOSS)]
        return [
            _readable(self._changes[n]) if n in self._changes else p for n, p in enumerate(pays)
        ]

    @property
    def _has_symbols(self) -> bool:
        return bool(self.house_edge.free_symbols - {DECKS}) or not self.limit.is_Rational

    def _tables(self, audience: Audience) -> list[Table]:
        rows: list[list[Cell]] = [
            [titled("P({})", label), _maths(chance), probability(Fraction(limit), 4, percent=True)]
            for label, chance, limit in zip(
                line_labels(self._bet), self.probabilities, self._limits
            )
        ]
        limit = _maths(self.limit) if self._has_symbols else percent(Fraction(self.limit))
        rows.insert(0, [Label("House edge", "house_edge"), _maths(self.house_edge), limit])
        notes = [f"As d grows, the house edge tends to exactly {self.limit}."]
        notes += Assumptions(Shoe(), self._rules).fee_notes
        columns = {"quantity": "Quantity", "formula": "Formula", "limit": "Limit"}
        return [
            Table(titled("Closed forms: {}", self.name), columns, rows, self._assumptions, notes)
        ]

    def _data(self) -> dict[str, Any]:
        lines = zip(line_labels(self._bet), self._pays, self.probabilities)
        return {
            "shoe": {"description": "d full decks", "decks": "d"},
            **rules_in_full(self._rules),
            "bet": self.name,
            "house_edge": _readable(self.house_edge),
            "limit": _readable(self.limit),
            "latex": self.latex,
            "lines": [
                {"label": label, "pays": pay, "probability": _readable(chance)}
                for label, pay, chance in lines
            ],
        }


@takes_keywords
def formula(
    bet: BetLike = "banker",
    rules: RulesLike = None,
    *,
    commission: Any = None,
    pays: Any = None,
    **keywords: Unpack[GameKeywords],
) -> Formula:
    """A bet's probabilities and edge in closed form, in the number of decks `d`.

    A game's own parameters stay as symbols, unless they are set.

    - `bet`: the bet.
    - `commission`: the commission on the Banker bet, which may be a sympy symbol.
    - `pays`: one pay, or a dict of pays by line number or label. These may be symbols too.

    >>> formula("player-pair").probabilities[0]
    (4*d - 1)/(52*d - 1)
    """
    rules = rules_or_default(rules)
    bet = find_bet(bet, rules, any_pay=pays is not None)
    if commission is not None and not _is_symbolic(commission):
        bet, rules = _at_commission(bet, rules, commission)
        commission = None
    changes = _changed_pays(bet, rules, commission, pays)

    symbols = [DECKS, *map(sympy.Symbol, _symbols(rules))]
    field, (d, *elements) = sympy.sfield([*symbols, *changes.values()], domain=sympy.ZZ)
    unknown = dict(zip(_symbols(rules), elements))
    ways, paid = _by_line(bet, rules, d, unknown)
    for line, pay in zip(changes, elements[len(unknown) :]):
        paid[line] = times(pay, (ways[line], 1))
    (won, out_of), total = summed(field.ring, paid), sum(ways)
    fee, stake = bet.fee.as_integer_ratio()
    edge = field.new(fee * total * out_of - stake * won, (fee + stake) * total * out_of)
    chances = [field.new(count, total) for count in ways]
    forms, limits = tuple(map(_factored, chances)), tuple(_limit(each, d) for each in chances)
    return Formula(bet.name, _factored(edge), forms, _limit(edge, d), limits, bet, changes, rules)


def _at_commission(bet: Bet, rules: Rules, commission: Any) -> tuple[Bet, Rules]:
    check_has_rule(rules.in_force, COMMISSION)
    changed = with_parameter(rules, COMMISSION, rate(commission, "commission"))
    return find_bet(as_written(bet, rules.parameters), changed), changed


def _in_decks(counts: Sequence[int], d: Any) -> Any:
    """The polynomial with these values on `_SHOES` and 0 on no decks, by Newton's differences."""
    found, falling, differences = d.ring.zero, d.ring.one, [0, *counts]
    for degree in range(1, len(counts) + 1):
        differences = [later - earlier for earlier, later in pairwise(differences)]
        falling *= d - (degree - 1)
        found += falling * (differences[0] // math.factorial(degree))
    return found


def _symbols(rules: Rules) -> list[str]:
    """The game's own parameters, but for those that were set or that follow from others."""
    written = dict(rules.in_force.parameters)
    names = [
        n for n in own_parameters(rules) if n not in rules.were_set and not names_in(written[n])
    ]
    if DECKS.name in names:
        raise InputError("The symbol d stands for the decks. Give the parameter another name.")
    return names


def _by_line(
    bet: Bet, rules: Rules, d: Any, unknown: Mapping[str, Quantity]
) -> tuple[list[Any], list[Ratio]]:
    """For each line, and last the loss: its ways, and the sum of its pays over them."""

    def sign(quantity: Quantity) -> Fraction:
        if (number := as_number(quantity)) is None:
            name = min(map(str, quantity.as_expr().free_symbols))
            remedy = argument("parameters", {name: plain(rules.parameters[name])})
            raise InputError(
                f"A cap or a comparison depends on {name}, so no one formula holds for all its "
                f"values. Give it one, with {remedy}."
            )
        return number

    payer, ring = SymbolicPayer(bet, rules, unknown, sign), d.field.ring
    by_shoe = [payer.ways(Assumptions(shoe, rules)) for shoe in _SHOES]
    ways = [ring.zero for _ in line_labels(bet)]
    paid: list[list[Ratio]] = [[] for _ in ways]
    for situation in by_shoe[-1]:  # the largest shoe can deal them all
        count = _in_decks([each.get(situation, 0) for each in by_shoe], d.numer)
        pays = (times(pay(sign), chance) for pay, chance in payer.pays(situation))
        (line,), (top, bottom) = situation.lines, summed(ring, pays)
        ways[line] += count
        paid[line].append((count * top, bottom))
    return ways, [summed(ring, each) for each in paid]


def _changed_pays(bet: Bet, rules: Rules, commission: Any, pays: Any) -> dict[int, Any]:
    """By the index of the line, as sympy has them."""
    changes: dict[Any, Any] = {}
    if pays is not None:
        changes = dict(pays) if isinstance(pays, Mapping) else {None: pays}
    if commission is not None:
        check_has_rule(rules.in_force, COMMISSION)
        _check_none_follows_commission(rules)
        written = as_written(bet, rules.parameters)
        for number, line in enumerate(written.lines, 1):
            if COMMISSION in names_in(amount_of(line.pays)):
                changes[number] = _with_commission(amount_of(line.pays), rules, commission)

    paid = {}
    for line, pay in changes.items():
        if not _is_symbolic(pay):
            pay = sympy.Rational(net_pay(pay))
        elif DECKS.name in map(str, pay.free_symbols):
            raise InputError("The symbol d stands for the decks. Give the pay another name.")
        paid[line_index(bet, line)] = sympy.nsimplify(pay, rational=True)
    fixed = [sympy.Rational(line.pays) for line in bet.lines if isinstance(line.pays, Fraction)]
    scale = math.lcm(*(int(pay.q) for pay in (*fixed, *paid.values()) if pay.is_Rational))
    if scale >= 10**MAX_DIGITS:
        raise InputError(
            f"These pays make a formula with numbers of over {MAX_DIGITS:,} digits, which is the "
            "limit. Use plainer pays, or symbols."
        )
    return paid


def _check_none_follows_commission(rules: Rules) -> None:
    weights = [(draw.name, weight) for draw in rules.in_force.draws for weight in draw.weights]
    for name, amount in (*rules.in_force.parameters, *weights):
        if COMMISSION in names_in(amount):
            raise InputError(
                f"In this game, {name} depends on the commission, which therefore cannot be a "
                "symbol. Give it a number."
            )


def _with_commission(pay: Amount, rules: Rules, rate: Any) -> Any:
    def sign(quantity: Quantity) -> Fraction:
        if _is_symbolic(quantity):
            raise InputError("A cap or a comparison depends on the commission. Give it a number.")
        return Fraction(quantity)

    known = rules.parameters | {COMMISSION: rate}
    if not known.keys() >= set(unknowns(pay)):
        raise InputError("This pay varies from coup to coup. Give the commission a number.")
    return value_of(pay, known, sign)


def _is_symbolic(value: object) -> bool:
    return isinstance(value, sympy.Expr) and not value.is_Number


class _Printer(StrPrinter):  # type: ignore[misc]
    def _print_Symbol(self, symbol: Any) -> str:
        name = str(symbol.name)
        taken = hasattr(sympy, name) or hasattr(builtins, name) or keyword.iskeyword(name)
        return name if name.isidentifier() and not taken else f"Symbol({name!r})"


def _readable(expression: Any) -> str:
    """Text that sympify reads back, though a symbol be named E or gamma."""
    return str(_Printer().doprint(expression))


def _maths(expression: Any) -> Maths:
    top, bottom = (
        sympy.latex(part).replace(r"\left(", "(").replace(r"\right)", ")")
        for part in sympy.fraction(expression)
    )
    return Maths(str(expression), sympy.latex(expression), rf"[{top}] \allowbreak / [{bottom}]")


def _factored(ratio: Any) -> Any:
    """An element of a field, as an expression."""
    parts = []
    for polynomial, side in ((ratio.numer, 1), (ratio.denom, -1)):
        number, factors = polynomial.factor_list()
        parts += [sympy.Integer(number) ** side]
        parts += [factor.as_expr() ** (side * power) for factor, power in factors]
    return sympy.Mul(*parts)


def _limit(ratio: Any, d: Any) -> Any:
    """A chance or an edge is bounded, so the highest power of d is below the line."""
    highest = ratio.denom.degree(d.numer)
    top, bottom = (part.coeff_wrt(d.numer, highest) for part in (ratio.numer, ratio.denom))
    return top.as_expr() / bottom.as_expr()
