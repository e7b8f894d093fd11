"""`formula`: a bet's odds as rational functions of the number of decks."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Any

import sympy

from ..bets.bet import line_index, line_labels, line_pays, line_ways
from ..bets.catalogue import BetLike, find_bet
from ..display.result import Result
from ..display.table import Cell, Maths, Table, percent
from ..game.errors import InputError
from ..game.numbers import net_pay, share
from ..game.rules import Rules, rules_data, rules_or_default
from ..game.shoe import Shoe
from .game import Game

if TYPE_CHECKING:
    from matplotlib.figure import Figure

DECKS = sympy.Symbol("d")


@dataclass(frozen=True, repr=False)
class Formula(Result):
    """sympy expressions in `d`. `probabilities` has one for each line, and last the loss."""

    name: str
    house_edge: Any
    probabilities: tuple[Any, ...]
    _labels: Sequence[str]
    _pays: Sequence[Any]
    _rules: Rules
    _assumptions: str

    d = DECKS

    @property
    def limit(self) -> Any:
        """The house edge as `d` grows: that of dealing with replacement."""
        return _limit(self.house_edge)

    @property
    def latex(self) -> str:
        return str(sympy.latex(self.house_edge))

    def plot(self) -> "Figure":
        """The house edge against the number of decks."""
        from ..display import charts

        if self._has_symbols:
            raise InputError("Cannot plot an edge whose pays are symbols. Give them as numbers.")
        decks = range(1, 13)
        return charts.lines(
            f"House edge by number of decks: {self.name}",
            self._assumptions,
            x="Decks",
            y="House edge, %",
            places=decks,
            series={"Full shoe": [float(self.house_edge.subs(DECKS, n) * 100) for n in decks]},
            levels={"Infinite decks": float(self.limit * 100)},
        )

    def _repr_html_(self) -> str:
        return f"{self.render('html')}<p>$$\\text{{House edge}} = {self.latex}$$</p>"

    @property
    def _has_symbols(self) -> bool:
        return bool(self.house_edge.free_symbols - {DECKS})

    def _tables(self) -> list[Table]:
        rows: list[list[Cell]] = [
            [f"P({label})", _maths(chance), percent(_fraction(_limit(chance)))]
            for label, chance in zip(self._labels, self.probabilities)
        ]
        limit = _maths(self.limit) if self._has_symbols else percent(_fraction(self.limit))
        rows.insert(0, ["House edge", _maths(self.house_edge), limit])
        notes = [f"As d grows, the house edge tends to exactly {self.limit}."]
        columns = ["Quantity", "Formula", "Limit"]
        return [Table(f"Closed forms: {self.name}", columns, rows, self._assumptions, notes)]

    def _data(self) -> dict[str, Any]:
        lines = zip(self._labels, self._pays, self.probabilities)
        return {
            "shoe": {"description": "d full decks", "decks": "d"},
            "rules": rules_data(self._rules),
            "bet": self.name,
            "house_edge": str(self.house_edge),
            "limit": str(self.limit),
            "latex": self.latex,
            "lines": [{"label": a, "pays": str(b), "probability": str(c)} for a, b, c in lines],
        }


def formula(
    bet: BetLike = "banker",
    rules: Rules | None = None,
    *,
    commission: Any = None,
    pays: Any = None,
) -> Formula:
    """A bet's probabilities and edge in closed form, in the number of decks `d`.

    `commission` (for the Banker bet) and `pays` may be sympy symbols. `pays` is one pay, or a
    dict of them by line number or label.
    """
    rules = rules_or_default(rules)
    bet = find_bet(bet, rules)
    paid = list(map(sympy.Rational, line_pays(bet)))
    changes = dict(pays) if isinstance(pays, Mapping) else {} if pays is None else {None: pays}
    if commission is not None and bet.name == "banker":
        symbolic = isinstance(commission, sympy.Expr)
        changes[1] = 1 - (commission if symbolic else share(commission, "the commission"))
    for line, pay in changes.items():
        exact = pay if isinstance(pay, sympy.Expr) else sympy.Rational(net_pay(pay))
        if DECKS in exact.free_symbols:
            raise InputError("The symbol d stands for the decks. Give the pay another name.")
        paid[line_index(bet, line)] = sympy.nsimplify(exact, rational=True)

    # Ways are polynomials in d of degree six with no constant term, so six shoes fix them.
    samples = zip(*(line_ways(bet, Shoe(decks), rules) for decks in range(1, 7)))
    ways = [sympy.interpolate(list(enumerate((0, *counts))), DECKS) for counts in samples]
    total = sum(ways)
    edge = -sum(pay * count for pay, count in zip(paid, ways)) / total
    labels = line_labels(bet)
    changed = "".join(
        f" But {labels[n]!r} pays {paid[n]} to 1." for n in {line_index(bet, k) for k in changes}
    )
    chances = tuple(sympy.factor(count / total) for count in ways)
    assumptions = (
        f"Assumes d full decks; {rules}.{Game(Shoe(), rules).with_bets([bet]).exceptions}{changed}"
    )
    return Formula(bet.name, sympy.factor(edge), chances, labels, paid, rules, assumptions)


def _maths(expression: Any) -> Maths:
    return Maths(str(expression), sympy.latex(expression))


def _limit(expression: Any) -> Any:
    return sympy.cancel(expression.subs(DECKS, 1 / DECKS)).subs(DECKS, 0)


def _fraction(number: Any) -> Fraction:
    return Fraction(int(number.p), int(number.q))
