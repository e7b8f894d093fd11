"""Payouts against the pays in force, where the log has the bet and its result."""

from collections.abc import Callable

import numpy as np

from ...bets.bet import line_pays
from ...bets.catalogue import main_bets
from ...engine.layout import Array
from ...game.cards import WINNERS
from ...game.numbers import pay_text
from ...game.rules import Rules
from ..reading.evidence import Evidence
from .findings import Cases, Finding, Place

# What the column holds, from the net result per unit staked.
_CONVENTIONS: dict[str, Callable[[Array], Array]] = {
    "the net result": lambda net: net,
    "the amount returned, with the stake": lambda net: net + 1,
    "the winnings, with 0 for a loss": lambda net: np.maximum(net, 0),
    "the amount returned, or the stake lost": lambda net: np.where(net < 0, net, net + 1),
}
_RUNNING = "a running total of net results"
_CENT = 0.0051
_TIE = WINNERS.index("tie")


class Payouts:
    def __init__(self, rules: Rules) -> None:
        self._pays = [line_pays(bet)[0] for bet in main_bets(rules).values()]
        self._net = np.where(np.arange(3) == _TIE, 0.0, -1.0) * np.ones((3, 1))  # by bet, winner
        np.fill_diagonal(self._net, np.array(self._pays, float))
        self.cases = Cases.empty(9)
        self.convention: str | None = None
        self.problem = "the log has no bet side with its result"
        self.rounded = 0
        self._examples: dict[int, tuple[float, float, float]] = {}
        self._unit, self._balance = np.nan, np.nan

    def add(self, evidence: Evidence) -> None:
        evidence = evidence.where((evidence.bet >= 0) & np.isfinite(evidence.money[1]))
        if not len(evidence):
            return
        if self.convention is None:
            self._choose(evidence)
        if self.convention is not None:
            wrong, rounded, figures = self._judge(evidence, self.convention)
            staked = figures[0] > 0
            case = evidence.bet * 3 + evidence.best_winner
            self.cases.add(case[staked], wrong[staked], evidence.lines[staked])
            self.rounded += int(rounded.sum())
            for row in np.flatnonzero(wrong)[np.unique(case[wrong], return_index=True)[1]]:
                self._examples.setdefault(int(case[row]), tuple(figures[:, row]))
            self._balance = evidence.money[1, -1]

    def is_wrong(self, evidence: Evidence) -> bool:
        known = self.convention in _CONVENTIONS and (evidence.bet >= 0).all()
        return bool(known and self._judge(evidence, self.convention or "")[0].any())

    def _judge(self, evidence: Evidence, convention: str) -> tuple[Array, Array, Array]:
        """Which rows are wrong, which are only rounded; and each one's stake, payout and due."""
        stake, paid, commission = np.where(np.abs(evidence.money) < 1e15, evidence.money, np.nan)
        stake = np.where(np.isnan(stake), self._unit, stake)
        net = self._net[evidence.bet, evidence.best_winner]
        if convention == _RUNNING:
            paid = np.diff(paid, prepend=self._balance)
        due = stake * _CONVENTIONS.get(convention, np.asarray)(net)
        stake = np.where(np.isnan(paid), np.nan, stake)
        right = (np.abs(paid - due) <= _CENT) | (np.abs(paid - np.abs(commission) - due) <= _CENT)
        if convention == "the winnings, with 0 for a loss":
            right |= (net == 0) & (paid == stake)
        # A win may be rounded to chips of up to one unit: down, or up if some commission is left.
        chips = np.abs(paid * 20 - np.round(paid * 20)) < 1e-6
        short, spare = due - paid, stake * (np.ceil(net) - net)
        near = np.where(
            short > 0, short < np.minimum(1, stake), (-short <= 0.5) & (-short < spare - _CENT)
        )
        rounded = ~right & (net > 0) & chips & near & (np.abs(due - np.round(due)) > 1e-6)
        return ~right & ~rounded & (stake > 0), rounded, np.array([stake, paid, due])

    def _choose(self, evidence: Evidence) -> None:
        """The convention that the decided bets fit, give or take a commission."""
        net = self._net[evidence.bet, evidence.best_winner]
        if np.isnan(evidence.money[0]).all():
            losses = np.unique(evidence.money[1, net < 0])
            if len(losses) != 1 or losses[0] >= 0:
                self.problem = "the log has no stake"
                return
            self._unit = -losses[0]

        def fit(convention: str) -> tuple[bool, int]:
            wrong, _, (stake, paid, due) = self._judge(evidence, convention)
            decided = (stake > 0) & (net != 0)
            near = (np.abs(paid - due) <= 0.1 * stake)[decided]
            return bool(len(near) and near.mean() > 0.8), -int(wrong.sum())

        best = max([*_CONVENTIONS, _RUNNING], key=fit)
        self.convention = best if fit(best)[0] else None
        self.problem = "the payout column fits no usual way of logging a result"

    def findings(self, place: Place) -> list[Finding]:
        found = []
        for case, (stake, paid, due) in sorted(self._examples.items()):
            if self.convention == _RUNNING and self.cases.wrong[case] * 2 < self.cases.seen[case]:
                continue  # a balance also jumps when it is topped up or starts again
            bet, winner = divmod(case, 3)
            side = WINNERS[bet].title()
            if winner == _TIE != bet and paid < due:
                what, rule = f"A tie took the {side} stake", "a tie returns it"
            elif bet == winner == 0 and abs(paid - due - stake * (1 - self._net[0, 0])) <= _CENT:
                what, rule = "A Banker win paid no commission", f"it pays {pay_text(self._pays[0])}"
            else:
                result = "winning" if bet == winner else "tied" if winner == _TIE else "losing"
                what = f"A {result} {side} bet was paid wrongly"
                rule = (
                    f"it pays {pay_text(self._pays[bet])}" if bet == winner else "it wins nothing"
                )
            rule += f" (a stake of {stake:g} shows {paid:g}, not {due:g})"
            found.append(self.cases.finding("payouts", [case], what, rule, place))
        return found
