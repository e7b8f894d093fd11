"""`deal` and `vectors`: correct coups to test against."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product
from typing import Any, NamedTuple, Unpack

import numpy as np

from ..coup.assumptions import Assumptions
from ..display.progress import progress
from ..display.result import Audience, Format, Result, Tables
from ..display.table import Cell, Table
from ..display.view import View
from ..engine.arrays import dealt_in_order, hands_at, take_seats, totals_of, winners_of
from ..engine.dealer import Dealt, deal_shoes, read_seed
from ..model.cards import BASE, NATURAL, POINTS, WINNERS, total, winner_of
from ..model.keywords import DealingKeywords, RulesKeywords, takes_keywords
from ..model.procedure import Procedure, procedure_for
from ..model.rules import Rules, RulesLike, drawing_text, rules_data, rules_or_default
from ..model.seats import BANKER, NO_CARD, PLAYER, THIRDS, printed_seats
from ..model.shoe import Shoe, detail, kinds
from ..support.errors import InputError, choose
from ..support.numbers import Whole, whole
from ..support.rows import CoupRows
from .dealers.judge import case_lines, check_all_cards_are_dealt, hand_words, named_cases, strung
from .read.evidence import KINDS

MAX_COUPS = 10**12


class DealtCoup(NamedTuple):
    """A row of the reference log.

    - `shoe`, `coup`: the number of the shoe, and of the coup.
    - `player_cards`, `banker_cards`: text such as "Kh 4d", in the order dealt.
    - `player_total`, `banker_total`, `winner`: how it ends.
    """

    shoe: int
    coup: int
    player_cards: str
    banker_cards: str
    player_total: int
    banker_total: int
    winner: str


_CASE_KEYS = ("cards", *DealtCoup._fields[2:])
_CASE_COLUMNS = {key: key.replace("_", " ").capitalize() for key in _CASE_KEYS}


@takes_keywords
def deal(
    coups: Whole,
    shoe: Shoe | None = None,
    rules: RulesLike = None,
    procedure: Procedure | None = None,
    *,
    seed: Whole = 0,
    **keywords: Unpack[DealingKeywords],
) -> CoupRows[DealtCoup]:
    """Correct coups, dealt by the casino's procedure, as `CoupRows`.

    - `coups`: how many to deal. Asking for more only adds to the same ones.
    - `seed`: the random seed, which always gives the same coups.

    >>> [(coup.player_cards, coup.banker_cards, coup.winner) for coup in deal(1, seed=7)]
    [('Qd 4h Kc', 'Kc Jd 4s', 'tie')]
    """
    assumed = Assumptions.of(shoe, rules)
    count = whole(coups, "the number of coups", 1, MAX_COUPS)
    procedure = procedure_for(assumed.shoe, procedure)
    dealing = assumed.shoe, assumed.rules.drawing, procedure, read_seed(seed), count
    return CoupRows(lambda: _rows(deal_shoes(*dealing), assumed, count), DealtCoup._fields)


def _rows(batches: Iterator[Dealt], assumed: Assumptions, count: int) -> Iterator[DealtCoup]:
    names = np.array([str(card) for card in kinds(detail(assumed.shoe))], object)
    later = np.append(" " + names, "")
    shoes = done = 0
    with progress("Dealing", count) as report:
        for dealt in batches:
            dealt = replace(
                dealt, shoe=dealt.shoe[: count - done], start=dealt.start[: count - done]
            )
            seats = dealt_in_order(assumed.rules.drawing, dealt.six(dealt.points))
            cards = take_seats(dealt.six(dealt.cards), *(seats[list(THIRDS)] != NO_CARD))
            totals = totals_of(seats, PLAYER), totals_of(seats, BANKER)
            number = np.arange(len(dealt.shoe))
            endless = assumed.shoe.replacement
            firsts = {seat: names[cards[seat]] for seat in (PLAYER[0], BANKER[0])}
            firsts |= {
                seat: str(card) for seat, card in printed_seats(assumed.rules.drawing).items()
            }
            columns = (
                np.ones_like(number) if endless else dealt.shoe + shoes + 1,
                number + 1 + (done if endless else -np.searchsorted(dealt.shoe, dealt.shoe)),
                *(firsts[a] + later[cards[b]] + later[cards[c]] for a, b, c in (PLAYER, BANKER)),
                *totals,
                np.array(WINNERS, object)[winners_of(*totals)],
            )
            yield from map(DealtCoup, *(column.tolist() for column in columns))
            shoes, done = shoes + len(dealt.cards), done + len(number)
            report(done)
            if done == count:
                return


@dataclass(frozen=True, repr=False)
class NamedCases(Result):
    """The cases of `check_dealer`, one a line. As CSV, each has its right answer beside it."""

    _rules: Rules

    def _render(self, format: Format, view: View) -> str:
        if view != View(digits=view.digits):
            raise InputError("A million cases come whole. Choose no table, column or figure.")
        if choose(format, ["text", "csv"], "format for a million cases") == "text":
            return case_lines()
        return ",".join(_CASE_KEYS) + "\n" + self._answered()

    def _answered(self) -> str:
        six = named_cases()
        seats = dealt_in_order(self._rules.drawing, KINDS.take(six))
        cards = take_seats(six, *(seats[list(THIRDS)] != NO_CARD))
        totals = totals_of(seats, PLAYER), totals_of(seats, BANKER)
        columns = [each for hand in (six, cards[:3], cards[3:]) for each in hand_words(hand, ",")]
        columns += [([f"{points}," for points in POINTS], each) for each in totals]
        return strung([*columns, ([f"{winner}\n" for winner in WINNERS], winners_of(*totals))])

    def _rows(self) -> Iterator[list[Cell]]:
        for line in self._answered().splitlines():
            *hands, player, banker, winner = line.split(",")
            yield [*hands, int(player), int(banker), winner]

    def _tables(self, audience: Audience) -> list[Table]:
        if audience != Audience.FRAME:
            raise InputError("A million cases come as text or CSV. Choose one of those.")
        return [Table("Test vectors", _CASE_COLUMNS, list(self._rows()), drawing_text(self._rules))]

    def _data(self) -> dict[str, Any]:
        cases = [dict(zip(_CASE_KEYS, row)) for row in self._rows()]
        return {"shoe": None, "rules": rules_data(self._rules), "cases": cases}

    def __str__(self) -> str:
        return "A million cases, one a line. Write them with save('cases.txt')."

    def __repr__(self) -> str:
        return f"<NamedCases: {self}>"

    def _repr_html_(self) -> str:
        return str(self)


@takes_keywords
def vectors(
    rules: RulesLike = None, *, ranks: bool = False, **keywords: Unpack[RulesKeywords]
) -> Result:
    """Test cases that cover every cell of the drawing table, for a simulator in any language.

    Each has six cards' points in dealing order, and the hands, totals and winner that they give.

    - `ranks`: whether to give the million cases of `check_dealer` instead, with ranks and suits.

    >>> case = vectors().to_dict()["cases"][0]
    >>> case["cards"], case["winner"]
    ([0, 9, 0, 1, 0, 4], 'banker')
    """
    rules = rules_or_default(rules)
    check_all_cards_are_dealt(rules)
    if ranks:
        return NamedCases(rules)
    cases = []
    for number, (player, banker, fifth) in enumerate(product(POINTS, repeat=3)):
        # Vary the cards that do not decide the cell, so that reading the wrong one shows.
        second, fourth = (number * 3 + player) % BASE, (number * 7 + banker + 1) % BASE
        sixth = (number * 9 + player + 4) % BASE
        if fifth == (player + banker) % BASE or max(player, banker) < NATURAL:
            firsts = (player - second) % BASE, (banker - fourth) % BASE
            cases.append((*firsts, second, fourth, fifth, sixth))
    seats = dealt_in_order(rules.drawing, np.array(cases, np.int8).T)
    rows: list[list[Cell]] = []
    documents = []
    for number, case in enumerate(cases):
        hands = hands_at(seats, number)
        results = total(hands[0]), total(hands[1]), winner_of(*map(total, hands))
        documents.append(dict(zip(_CASE_KEYS, (case, *hands, *results))))
        rows.append([*(" ".join(map(str, cards)) for cards in (case, *hands)), *results])
    data = {"shoe": None, "rules": rules_data(rules), "cases": documents}
    return Tables(
        [Table("Test vectors", _CASE_COLUMNS, rows, drawing_text(rules))], data, ["cases"]
    )
