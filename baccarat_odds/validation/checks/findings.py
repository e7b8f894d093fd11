"""What the checks report."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...engine.layout import Array

Place = Callable[[int], str]  # words for where a line is, such as "line 41"


class Finding(NamedTuple):
    """One cause of a failed check. `count` of `out_of` coups show it, where that can be said."""

    check: str
    message: str
    count: int | None = None  # type: ignore[assignment]
    out_of: int | None = None
    steady: bool | None = None  # a rule error, rather than slips; None if there is no telling

    def __str__(self) -> str:
        return self.message


@dataclass
class Cases:
    """For some numbered cases: how often each came up, how often it went wrong, and first where."""

    seen: Array
    wrong: Array
    first: Array

    @classmethod
    def empty(cls, size: int) -> "Cases":
        return cls(np.zeros(size, int), np.zeros(size, int), np.full(size, np.iinfo(int).max))

    def add(self, case: Array, wrong: Array, lines: Array) -> None:
        self.seen += np.bincount(case, minlength=len(self.seen))
        self.wrong += np.bincount(case[wrong], minlength=len(self.seen))
        np.minimum.at(self.first, case[wrong], lines[wrong])

    def finding(self, check: str, cases: list[int], what: str, rule: str, place: Place) -> Finding:
        """As in "Banker drew on 6: 5 of 5 times, first at line 41; the rule is to stand"."""
        wrong, seen = int(self.wrong[cases].sum()), int(self.seen[cases].sum())
        steady = False if wrong * 5 < seen else True if wrong * 10 >= seen * 9 > 18 else None
        kind = {True: " A steady error.", False: " Scattered slips.", None: ""}[steady]
        first = place(int(self.first[cases].min()))
        message = f"{what}: {wrong:,} of {seen:,} times, first at {first}; {rule}.{kind}"
        return Finding(check, message, wrong, seen, steady)
