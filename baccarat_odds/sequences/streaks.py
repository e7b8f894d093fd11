"""`streaks`: runs, chops and patterns among the winners, and bets on runs."""

import math
import re
from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise
from typing import Any, Unpack, get_args, overload

import numpy as np

from ..coup.assumptions import Assumptions
from ..display.result import Audience, Result
from ..display.table import Cell, Estimate, Figure, Table, percent
from ..display.table import pays as pays_cell
from ..model.bets.bet import LOSS
from ..model.keywords import Keywords, takes_keywords
from ..model.rules import RulesLike
from ..model.shoe import Shoe
from ..support.bounds import printing
from ..support.errors import InputError, argument, choose, leave_out, quoted
from ..support.numbers import Number, Whole, net_pay, whole
from .dealing import TO_THE_END, Dealing, figure_cell
from .process.ends import Spread, square_root, times
from .real_shoes import HARMLESS, scarcity
from .roads import MAX_LENGTH, RUNS, Occurrences, Sought, Streaks, Ties

Pays = Mapping[int, Number] | str

MAX_COUPS = 10_000
MAX_PATTERN = 50
USUAL_COUPS, USUAL_LENGTH = 80, 6

_INITIALS = {"b": "banker", "p": "player", "t": "tie"}


class StreakBet(Result):
    """A bet on the run that starts at the next coup.

    - `house_edge`, `variance`: for a stake of 1. Where real shoes matter, each is an `Estimate`.
    - `lines`: the label, pay and probability of each line.
    """

    _in_brief = ("house_edge",)

    def __init__(self, subject: Sought, pays: Mapping[int, Fraction]) -> None:
        self._subject, self._dealing = subject, Dealing.of(subject.assumed, subject.reshuffle)
        self._pays = {0: LOSS} | dict(sorted(pays.items()))  # by the least length that is paid so
        longest = max(self._pays)
        spread, _ = subject.opening_run(longest, self._dealing)
        self._error = 0 if self._dealing.is_reshuffled else self._foreseen_error(spread)
        if self._error > HARMLESS:
            real_shoes = replace(self._dealing, procedure=TO_THE_END)
            spread, self._dealing = subject.opening_run(longest, real_shoes)
        lines = np.searchsorted(list(self._pays), spread.nets, "right") - 1
        paid = np.array(list(self._pays.values()), spread.nets.dtype)[lines]
        self.house_edge = printing(spread.mean(-paid, 0))
        self.variance = printing(spread.variance(paid, 0))
        # One more session, with the top pay, must not move the edge by its standard error.
        sessions = self._dealing.sessions
        if sessions and max(self._pays.values()) ** 2 > float(self.variance) * sessions:
            raise InputError(
                "Real shoes matter to this bet, and its top pay is too rare to simulate. Give "
                f"{argument('reshuffle', True)} to deal each coup from the full shoe."
            )
        lengths = pairwise([*self._pays, longest + 1])
        chances = [spread.chance_of(length, longer - 1) for length, longer in lengths]
        self.lines = list(zip(self._labels(), self._pays.values(), chances))[::-1]

    def _foreseen_error(self, run: Spread) -> float:
        """In the edge. Each pair of a run's coups changes its chance by at most the scarcity."""
        road, longest = self._subject.heeded_road, max(self._pays)
        if len(road.letters) == 1 or longest == 1:
            return 0
        at_stake = sum(
            abs(pay - shorter_pay) * float(run.chance_of(length, longest)) * math.comb(length, 2)
            for (_, shorter_pay), (length, pay) in pairwise(self._pays.items())
        )
        return float(at_stake) * scarcity(self._subject.results(road)) if at_stake else 0

    def _labels(self) -> list[str]:
        lengths = list(self._pays)[1:]
        labels = [f"Under {lengths[0]}"]
        for length, longer in pairwise(lengths):
            labels.append(f"{length} to {longer - 1}" if longer > length + 1 else str(length))
        return [*labels, f"{lengths[-1]} or more"]

    def _tables(self, audience: Audience) -> list[Table]:
        rows: list[list[Cell]] = [
            [label, pays_cell(pay), figure_cell(chance), figure_cell(times(chance, pay))]
            for label, pay, chance in self.lines
        ]
        rows.append(["Total", None, Figure(Fraction(1)), Figure(times(self.house_edge, LOSS))])
        columns = {key: key.title() for key in ("run", "pays", "probability", "contribution")}
        title = f"Return table: {str(self._subject.side).title()} streak"
        assumptions = f"{self._subject} {self._dealing}"
        return [Table(title, columns, rows, assumptions, self._notes(), ends_in_total=True)]

    def _notes(self) -> list[str]:
        edge, spread = percent(self.house_edge), Figure(square_root(self.variance), 4)
        notes = [f"House edge {edge.shown()}; standard deviation {spread.shown()}."]
        if isinstance(self.house_edge, Estimate):
            notes += self._dealing.notes("simulated")
        elif self._error:
            most = percent(Fraction(math.ceil(self._error * 10_000), 10_000), 2).shown()
            notes.append(f"That is for independent coups. Real shoes move it by up to {most}.")
        if self._subject.assumed.fee:
            notes.append("The game's fee is not charged on this bet.")
        return notes

    def _data(self) -> dict[str, Any]:
        lines = [dict(zip(("label", "pays", "probability"), line)) for line in self.lines]
        figures = {"house_edge": self.house_edge, "variance": self.variance, "lines": lines}
        return self._subject.data() | self._dealing.data() | figures


class _Asked(Keywords, total=False):
    length: Whole | None
    coups: Whole | None
    decisions: Whole | None
    ties: str
    reshuffle: bool


@overload
def streaks(
    side: str = ..., shoe: Shoe | None = ..., rules: RulesLike = ..., **asked: Unpack[_Asked]
) -> Streaks: ...
@overload
def streaks(
    side: str = ...,
    shoe: Shoe | None = ...,
    rules: RulesLike = ...,
    *,
    pattern: str,
    **asked: Unpack[_Asked],
) -> Occurrences: ...
@overload
def streaks(
    side: str = ...,
    shoe: Shoe | None = ...,
    rules: RulesLike = ...,
    *,
    pattern: str | None = ...,
    pays: Pays | None,
    **asked: Unpack[_Asked],
) -> Streaks | StreakBet: ...
@takes_keywords
def streaks(
    side: str = "banker",
    shoe: Shoe | None = None,
    rules: RulesLike = None,
    *,
    length: Whole | None = None,
    coups: Whole | None = None,
    decisions: Whole | None = None,
    ties: str = "ignore",
    reshuffle: bool = False,
    pattern: str | None = None,
    pays: Pays | None = None,
    **keywords: Unpack[Keywords],
) -> Occurrences | StreakBet:
    """The chances of runs and patterns. Real shoes are simulated where they matter.

    The result is `Streaks`. With a pattern it is `Occurrences`, and with pays a `StreakBet`.

    - `side`: whose runs to count. It is "banker", "player", "tie", "either" of the first two, or
      "chop".
    - `length`: the shortest run that counts, by default 6.
    - `coups`: the coups dealt, by default 80.
    - `decisions`: in place of that, a number of coups that are not ties.
    - `ties`: "ignore", as on a scoreboard, or "break".
    - `reshuffle`: whether each coup is dealt from the full shoe, as by a continuous shuffler.
    - `pattern`: winners to count in place of runs, as in "BBPP".
    - `pays`: price a bet on the run that starts at the next coup, as in {4: 10, 5: 15}. The longest
      length that is met pays.

    >>> round(float(streaks("banker", length=8, coups=80).at_least_one), 6)
    0.135059
    """
    side = choose(_INITIALS.get(str(side).strip().lower(), side), RUNS, "side")
    if pattern is not None:
        own_side = None if side == "banker" else side
        leave_out("A pattern says it all", "pattern", side=own_side, length=length, pays=pays)
        pattern = _read_pattern(pattern)
    subject = Sought(
        Assumptions.of(shoe, rules),
        None if pattern else side,
        pattern,
        choose(ties, get_args(Ties), "ties"),
        by_decisions=decisions is not None,
        reshuffle=bool(reshuffle),
    )
    if pays is not None:
        reason = "A streak bet goes by its pays alone"
        leave_out(reason, "pays", length=length, coups=coups, decisions=decisions)
        _check_decided(subject, "the bet is never settled")
        return StreakBet(subject, _read_pays(pays))
    if decisions is None:
        count = whole(USUAL_COUPS if coups is None else coups, "the number of coups", 1, MAX_COUPS)
    else:
        _check_decisions(subject, coups)
        count = whole(decisions, "the number of decisions", 1, MAX_COUPS)
    if pattern:
        return Occurrences(subject, len(pattern), count)
    wanted = whole(USUAL_LENGTH if length is None else length, "the length", 1, MAX_LENGTH)
    return Streaks(subject, wanted, count)


def _check_decisions(subject: Sought, coups: Whole | None) -> None:
    leave_out("Decisions stand in place of coups", "decisions", coups=coups)
    if subject.names_ties or subject.ties == "break":
        raise InputError(
            "Decisions leave out the ties, which this question needs. Give "
            f"{argument('coups')} in place of {argument('decisions')}."
        )
    _check_decided(subject, "there are no decisions")


def _check_decided(subject: Sought, so: str) -> None:
    if not subject.heeded_road.letters:
        raise InputError(f"Every coup of this shoe is a tie, so {so}.")


def _read_pattern(pattern: object) -> str:
    letters = re.sub(r"[\s,>-]", "", str(pattern).upper())
    letters = re.sub("BANKER|PLAYER|TIE", lambda word: word[0][0], letters)
    if not re.fullmatch(f"[BPT]{{1,{MAX_PATTERN}}}", letters):
        raise InputError(
            f"Cannot read {quoted(pattern)} as a pattern. Write 1 to {MAX_PATTERN} winners as B, P "
            "or T, as in BBPP."
        )
    return letters


def _read_pays(pays: Pays) -> dict[int, Fraction]:
    entries: list[Any] = list(pays.items()) if isinstance(pays, Mapping) else []
    if isinstance(pays, str):
        entries = [entry.split("=") for entry in pays.split(",")]
    if not entries or any(len(entry) != 2 for entry in entries):
        raise InputError(f"Cannot read {quoted(pays)} as pays. Write them like 4=10,5=15,10=250.")
    read = {whole(length, "a length", 1, MAX_LENGTH): net_pay(pay) for length, pay in entries}
    if len(read) < len(entries):
        raise InputError(f"A length comes twice in {quoted(pays)}. Give it one pay.")
    return read
