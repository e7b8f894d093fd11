"""What the checks report."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from ..engine.arrays import Flags, Ints
from ..support.errors import plural

Place = Callable[[int], str]  # words for where a coup is, such as "line 41"
Status = Literal["passed", "failed", "not run"]

_STEADINESS = {
    True: "A steady error.",
    False: "Either slips, or a rule that turns on something else.",
    None: "",
}


@dataclass(frozen=True)
class Finding:
    """One cause of a failed check.

    - `check`, `message`: the check that failed, and what it found.
    - `count`, `out_of`: how many coups show it, of how many that could, where that can be said.
    - `steady`: whether it is an error in the rules and not a slip, or None if there is no telling.
    - `cause`: a code for programs. A finding unpacks as the five above, without it.
    """

    check: str
    message: str
    count: int | None = None
    out_of: int | None = None
    steady: bool | None = None
    cause: str = ""

    def __iter__(self) -> Iterator[Any]:
        return iter((self.check, self.message, self.count, self.out_of, self.steady))

    def __str__(self) -> str:
        return self.message


class Checked(NamedTuple):
    """One check of a log.

    - `name`, `status`: the check, and whether it "passed", "failed" or was "not run".
    - `detail`: what it covered, or why it was not run.
    - `p_value`: that of a statistical test, and else None.
    """

    name: str
    status: Status
    detail: str
    p_value: float | None = None


class Suspect(NamedTuple):
    """A known fault that fits the log.

    - `name`, `description`, `evidence`: the fault, and what points to it.
    - `p_value`: how well the counts fit it. The higher it is, the better they do.
    """

    name: str
    description: str
    evidence: str
    p_value: float | None = None


class Unseen(NamedTuple):
    """A known fault that this sample could miss.

    - `name`, `description`: the fault.
    - `coups_needed`: the coups that would show it, or None if no number is sure to.
    """

    name: str
    description: str
    coups_needed: int | None


@dataclass
class Frequency:
    """How often something went wrong, of the times that it could have, and on what line first."""

    wrong: int = 0
    seen: int = 0
    first: int = 0
    may_be_more: bool = False
    is_explained: bool = False  # whether a fault explains the wrong ones, and the rest belie it
    cells: int = 1  # over which those times are spread

    def add(self, lines: Ints, wrong: Flags, seen: Flags) -> None:
        if wrong.any() and not self.wrong:
            self.first = int(lines[wrong].min())
        self.wrong += int(wrong.sum())
        self.seen += int(seen.sum())

    @property
    def steady(self) -> bool | None:
        if self.wrong * 5 < self.seen:
            return False
        return True if self.seen > 2 * self.cells and self.wrong * 10 >= self.seen * 9 else None

    def finding(
        self, place: Place, check: str, cause: str, what: str, rule: str, more: str = ""
    ) -> Finding:
        """As in "Banker drew on 6: 5 of 5 times, first at line 41; the rule is to stand"."""
        times = self._in_words(place(self.first))
        sentences = filter(None, [f"{what}: {times}; {rule}.", _STEADINESS[self.steady], more])
        return Finding(check, " ".join(sentences), self.wrong, self.seen, self.steady, cause)

    def _in_words(self, where: str) -> str:
        if self.is_explained:
            words = f"that explains an error in {plural(self.wrong, 'coup')}, first at {where}"
            others = self.seen - self.wrong
            return f"{words}, but does not fit {plural(others, 'other')}" if others else words
        times = f"{self.wrong:,} of {self.seen:,} times"
        if self.may_be_more:
            return f"at least {times}, as at {where}"
        return f"{times}, first at {where}"
