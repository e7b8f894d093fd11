"""`check_dealer`: proof, in place of sampling, that a dealer follows the rules."""

import os
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any, Unpack

from ...coup.assumptions import Assumptions
from ...display.result import Audience
from ...display.table import Cell, Table
from ...engine.arrays import Ints, every_six
from ...model.cards import CODED, MOST_CARDS, POINTS
from ...model.keywords import Keywords, takes_keywords
from ...model.rules import Rules, RulesLike, drawing_text, rules_data
from ...model.shoe import Shoe
from ...support.errors import InputError, argument, choose, listed, plural, quoted
from ...support.files import FilePath
from ...support.numbers import Number, amount
from ..diagnosis.as_dealt import AsDealt
from ..diagnosis.cells import DrawCell
from ..findings import Finding, Place
from ..read.evidence import Evidence
from ..read.roles import TOTALS
from ..verdict import INTEGER_KEYS, Ruling, Verdict
from . import answers
from .answers import DealingFunction, Errors, run_dealer
from .judge import Judge, case_lines, check_all_cards_are_dealt, named_cases

_IN_WORDS = {
    "player_total": "Player's total",
    "banker_total": "Banker's total",
    "ranks": "the value of every rank, with each of the 52 cards tried in every seat",
}


@dataclass(frozen=True, repr=False)
class DealerCheck(Verdict):
    """The verdict on a dealer. It has the attributes of a `Verdict` too.

    - `sequences`: how many sequences were put to it.
    - `checked`: what its answers showed, of "draws", "totals", "winner" and "ranks". If they
      gave only one total, "player_total" or "banker_total" stands in place of "totals".
    - `order`: the order in which it deals. Every fair order gives the same game.
    - `wrong_cells`: a `DrawCell` for each cell of the drawing table that it ever played wrongly.
    """

    wrong_cells: tuple[DrawCell, ...]
    sequences: int
    checked: tuple[str, ...]
    _assumed: Assumptions
    order: str | None = None

    def _not_checked(self) -> list[str]:
        beyond = ["the shuffle, the burn, the cut card and payouts"]
        if "ranks" in self.checked:
            beyond.insert(0, "faults that take several particular ranks or suits at once")
        unshown = {
            "draws": "the draws, which the answers do not show",
            "totals": "the totals, which the answers do not show for both hands",
            "winner": "the winner, which the answers do not show",
            "ranks": f"what ranks are worth (see {argument('cards', 'names')})",
        }
        return [words for key, words in unshown.items() if key not in self.checked] + beyond

    def _headline(self) -> Table:
        notes = self._as_dealt.headline() if self._as_dealt else []
        checked = listed([_IN_WORDS.get(key, f"the {key}") for key in self.checked] or ["nothing"])
        notes.append(
            f"{'Proved' if self else 'Checked'} on all {self.sequences:,} sequences of six cards' "
            f"points, against the {drawing_text(self._assumed.rules)}: {checked}."
        )
        if self.order:
            notes.append(f"The order of dealing: {self.order}. Any fair order gives the same game.")
        notes.append(f"Not proved: {'; '.join(self._not_checked())}.")
        found = "every answer follows the rules" if self else plural(len(self.findings), "finding")
        return Table(f"{self.verdict.capitalize()}: {found}", notes=notes)

    def _tables(self, audience: Audience) -> list[Table]:
        dealt = self._as_dealt.tables(str(self._assumed)) if self._as_dealt else []
        if audience.is_people:  # the chart shows the wrong cells
            return [self._headline(), *self._findings_table(), *dealt]
        rows: list[list[Cell]] = [
            [hand.title(), _text(total, "natural"), _text(against, ""), rule]
            for hand, total, against, rule in self.wrong_cells
        ]
        columns = {"hand": "Hand", "total": "Total", "against": "Against", "rule": "Rule"}
        cells = Table("Wrong cells" if rows else "No wrong cells", columns, rows)
        return [self._headline(), *self._findings_table(), cells, *dealt]

    def _data(self) -> dict[str, Any]:
        return {
            "shoe": None,
            "priced_on": str(self._assumed.shoe) if self.edges_as_dealt else None,
            "rules": rules_data(self._assumed.rules),
            "sequences": self.sequences,
            "checked": self.checked,
            "order": self.order,
            "not_checked": self._not_checked(),
            "wrong_cells": [cell._asdict() for cell in self.wrong_cells],
            **self._diagnosis_data(),
        }

    _integer_keys = ("wrong_cells", *INTEGER_KEYS)


def _text(value: object, for_none: str) -> str:
    return for_none if value is None else str(value)


@takes_keywords
def check_dealer(
    play: DealingFunction | Sequence[str] | FilePath,
    rules: RulesLike = None,
    *,
    cards: str = "points",
    shoe: Shoe | None = None,
    timeout: Number = 30,
    **keywords: Unpack[Keywords],
) -> DealerCheck:
    """Put all million sequences of six cards' points to a dealer, and check every answer.

    A fault is priced on the shoe.

    - `play`: a function that gets six cards in dealing order, as in `play((2, 3, 4, 0, 7, 9))`. It
      returns Player's and Banker's cards, as in `([2, 4], [3, 0, 7])`; or the winner; or a dict
      with any of player_cards, banker_cards, player_total, banker_total and winner. It may also be
      a command, as a list of words, or the path of a file of answers to `vectors(ranks=True)`.
    - `cards`: "points", or "names" for a function that takes cards such as "Kh".
    - `timeout`: the seconds for which a command may be silent.

    >>> check_dealer(lambda cards: ([cards[0], cards[2]], [cards[1], cards[3]])).findings[0].cause
    'no-third-cards'
    """
    assumed, errors = Assumptions.of(shoe, rules).with_main_bets(), Errors()
    check_all_cards_are_dealt(assumed.rules)
    by_name = choose(cards, ["points", "names"], "kind of cards") == "names" or not callable(play)
    cases = named_cases() if by_name else every_six()
    count = cases.shape[1]
    if callable(play):
        given = _as_names(cases) if by_name else product(POINTS, repeat=MOST_CARDS)
        answered, errors = answers.from_function(play, given, count, assumed.rules)
    elif isinstance(play, str | os.PathLike):
        answered = answers.from_file(play, assumed.rules, count)
    elif isinstance(play, list | tuple) and play:
        patience = float(amount(timeout, "the timeout"))
        answered = _from_command(list(map(os.fspath, play)), assumed.rules, patience)
    else:
        raise InputError(f"Cannot call {quoted(play)}. Give the dealing function itself.")

    def place(number: int) -> str:
        if not callable(play):
            return f"case {number + 1:,} ({' '.join(next(_as_names(cases[:, [number]])))})"
        if by_name:
            return f"play({next(_as_names(cases[:, [number]]))})"
        return f"play({tuple(cases[:, number].tolist())})"

    return judged(cases, answered, errors, assumed, place)


def _as_names(cases: Ints) -> Any:
    names = list(map(str, CODED))
    return zip(*(map(names.__getitem__, seat.tobytes()) for seat in cases))


def _from_command(words: list[str], rules: Rules, timeout: float) -> Evidence:
    with tempfile.TemporaryDirectory(prefix="baccarat-odds-") as folder:
        path, said = run_dealer(words, case_lines(), Path(folder), timeout)
        try:
            return answers.from_file(path, rules, named_cases().shape[1])
        except InputError as error:
            raise InputError(f"{error}{said}") from None


def judged(
    cases: Ints, answered: Evidence | None, errors: Errors, assumed: Assumptions, place: Place
) -> DealerCheck:
    count, findings = cases.shape[1], []
    if errors.cases:
        times = f"{len(errors.cases):,} of {count:,} times"
        message = f"The dealer raised an error: {times}, first when {errors.first}."
        findings.append(Finding("errors", message, len(errors.cases), count, cause="dealer-error"))
    if answered is None:
        return DealerCheck("inconsistent", tuple(findings), None, (), count, (), assumed)

    totals = [role for role, given in zip(TOTALS, answered.totals) if (given >= 0).any()]
    has_winner = (answered.winner >= 0).any()
    has_cards = (answered.has_cards | answered.overlong).any()
    with_hands = bool(has_cards or not (totals or has_winner))
    shown = {
        "draws": with_hands,
        **dict.fromkeys(["totals"] if len(totals) == len(TOTALS) else totals, True),
        "winner": has_winner,
        "ranks": cases.max() >= len(POINTS),
    }
    judge = Judge(cases, answered, assumed.rules.drawing, with_hands=with_hands)
    findings += judge.findings(place)
    is_whole = not errors.cases and not judge.misdealt.any()
    as_dealt = AsDealt.of(judge.diagnosis, assumed, is_whole=is_whole) if findings else None
    wrong_cells = tuple(as_dealt.learned.ever_wrong()) if as_dealt else ()
    checked = tuple(key for key, was in shown.items() if was)
    verdict: Ruling = "inconsistent" if findings else "consistent"
    return DealerCheck(
        verdict, tuple(findings), as_dealt, wrong_cells, count, checked, assumed, judge.order.words
    )
