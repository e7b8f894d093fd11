"""Which rows belong to one coup, and which coups to one shoe."""

from dataclasses import replace

import numpy as np

from ...engine.layout import Array
from . import cells
from .blocks import Block
from .bulk import Parser
from .columns import Plan
from .evidence import Evidence

_ENOUGH = 20  # repeats, before a column with no telling name is trusted to number coups


class Numbering:
    """Each habit of the log is judged on its first block."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self._names = Parser(lambda text: 0 if cells.is_blank(text) else hash(text) | 1, np.int64)
        self._amounts = Parser(cells.amount, float)
        self._judged = self._has_stages = self._several_rows = self._counts_up = False
        self._last_row: Array | int = 0
        self._shoe, self._shoe_name, self._coup = 0, 0, np.nan

    def number(self, block: Block, evidence: Evidence) -> tuple[Evidence, Array]:
        """The evidence with its shoes and repeats marked; and the rows of unfinished coups."""
        facts = np.vstack([evidence.codes, evidence.totals, evidence.winner])
        if not self._judged and len(evidence):
            self._judge(block, evidence, facts)
        again = np.zeros(len(evidence), bool)
        if self._several_rows and len(evidence) and (column := self.plan.column(block, "coup")):
            rows = np.vstack([self._names(column), facts])
            again = (np.diff(rows, prepend=self._last_row) == 0).all(axis=0) & (rows[0] != 0)
            self._last_row = rows[:, -1:]
        numbered = replace(evidence, shoe=self._shoes(block, again), again=again)
        return numbered, (evidence.winner < 0) & evidence.has_cards & self._has_stages

    def _judge(self, block: Block, evidence: Evidence, facts: Array) -> None:
        plan, self._judged = self.plan, True
        unfinished = ((evidence.winner < 0) & evidence.has_cards)[:-1]
        same_start = (np.diff(evidence.codes[:2]) == 0).all(axis=0)
        self._has_stages = bool(unfinished.sum() > 2 and same_start[unfinished].mean() > 0.9)

        if column := plan.column(block, "coup"):
            # Only a count that restarts can mark shoes, and any other is slow to read.
            restarts = len(set(column)) < 5_000
            self._counts_up = restarts and bool((np.diff(self._amounts(column)) == 1).any())
        alike = (np.diff(facts) == 0).all(axis=0) & (evidence.best_winner[1:] >= 0)
        named = [plan.roles["coup"]] if plan.has("coup") else []
        for heading in [*named, *(h for h in block.columns if h not in plan.roles.values())][:30]:
            names = self._names(block.columns.get(heading, ()))
            same = (names[1:] == names[:-1]) & (names[1:] != 0)
            if len(same) < len(alike) or same.all() or (same & ~alike).any():
                continue
            # A column that merely follows the winner would turn every streak into one coup.
            streaks_survive = (np.diff(evidence.best_winner) == 0)[~same].mean() > 0.2
            used_once = len(np.unique(names)) > 0.9 * (~same).sum()
            trusted = same.sum() >= _ENOUGH and streaks_survive and used_once
            if same.any() if heading in named else trusted:
                self._several_rows, plan.roles["coup"] = True, heading
                self._counts_up &= heading in named
                plan.notes.append(f"Neighbouring rows with the same {heading!r} are one coup.")
                return

    def _shoes(self, block: Block, again: Array) -> Array:
        if not (column := self.plan.column(block, "shoe")):
            return np.full(len(again), cells.BLANK)
        names = self._names(column)
        named = np.flatnonzero(names)  # a blank is the shoe above
        if tables := self.plan.column(block, "table"):
            names += 2 * self._names(tables)
        changes = np.zeros(len(names), bool)
        changes[named] = np.diff(names[named], prepend=self._shoe_name) != 0
        if self._counts_up and (column := self.plan.column(block, "coup")):
            # Where the count goes back, another run or table is using the same shoe number.
            coups = self._amounts(column)
            changes |= (np.diff(coups, prepend=self._coup) <= 0) & ~again & (not self._has_stages)
            self._coup = coups[-1]
        numbers = self._shoe + np.cumsum(changes)
        self._shoe = int(numbers[-1])
        self._shoe_name = names[named[-1]] if len(named) else self._shoe_name
        return np.where(numbers > 0, numbers, cells.BLANK)
