"""Replay: draws against the rules, totals against cards, and the winner against totals."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...engine.layout import (
    BANKER,
    NO_CARD,
    PLAYER,
    Array,
    draws_due,
    points_of,
    totals_of,
    winners_of,
)
from ...game.cards import WINNERS
from ...game.rules import STOOD, TOTALS, Drawing, spans
from ..reading.evidence import Evidence
from .findings import Cases, Finding, Place

_NATURAL = 8  # the row that stands for every coup with a natural
_THIRDS = 11  # a stand, and the ten values


class Cell(NamedTuple):
    """A cell of the drawing table that was played wrongly.

    `total` is None after a natural. `against` is Player's third card, or "stood", in Banker's
    cells, and None in Player's.
    """

    hand: str
    total: int | None
    against: int | str | None
    rule: str  # "draw" or "stand"


def wrong_draws(drawing: Drawing, cards: Array) -> tuple[Array, Array]:
    """Whether Player, and whether Banker, did other than the table says."""
    player, banker = draws_due(drawing, cards)
    return player != (cards[PLAYER[2]] != NO_CARD), banker != (cards[BANKER[2]] != NO_CARD)


class Replay:
    def __init__(self, drawing: Drawing) -> None:
        self.drawing = drawing
        self.illegal = 0
        self.player = Cases.empty(_NATURAL + 1)
        self.banker = Cases.empty((_NATURAL + 1) * _THIRDS)
        self.overlong = Cases.empty(1)
        self.totals = Cases.empty(4)  # by hand; then the same where no cards are logged
        self.winners = Cases.empty(3)  # by the right winner
        self.logged_as = np.zeros((3, 3), int)

    def add(self, evidence: Evidence) -> Array:
        """Replay a block, and return which of its coups are illegal."""
        illegal, lines, has_cards = evidence.overlong.copy(), evidence.lines, evidence.has_cards
        self.overlong.add(np.zeros(len(evidence), int), evidence.overlong, lines)

        cards = evidence.cards.compress(has_cards, axis=1)
        player, banker = totals_of(cards, PLAYER[:2]), totals_of(cards, BANKER[:2])
        natural = (player >= 8) | (banker >= 8)
        third = np.where((cards[2] == NO_CARD) | natural, STOOD, points_of(cards[2]))
        player_wrong, banker_wrong = wrong_draws(self.drawing, cards)
        self.player.add(np.where(natural, _NATURAL, player), player_wrong, lines[has_cards])
        cell = np.where(natural, _NATURAL, banker) * _THIRDS + third + 1
        self.banker.add(cell, banker_wrong, lines[has_cards])
        illegal[has_cards] |= player_wrong | banker_wrong

        best = evidence.best_totals
        for hand, (logged, right) in enumerate(zip(evidence.totals, best)):
            given = (logged >= 0) & (right >= 0)
            wrong = given & (logged != right)
            self.totals.add(np.where(has_cards, hand, hand + 2)[given], wrong[given], lines[given])
            illegal |= wrong

        given = (evidence.winner >= 0) & (best[0] >= 0)
        right, logged = winners_of(*best)[given], evidence.winner[given]
        self.winners.add(right, right != logged, lines[given])
        self.logged_as += np.bincount(right * 3 + logged, minlength=9).reshape(3, 3)
        illegal[given] |= right != logged
        self.illegal += int(illegal.sum())
        return illegal

    def wrong_cells(self) -> dict[Cell, int]:
        """Each cell with a wrong play, and its case number."""
        cells = {}
        for start in np.flatnonzero(self.player.wrong).tolist():
            rule = "draw" if start in self.drawing.player else "stand"
            cells[Cell("player", start if start in TOTALS else None, None, rule)] = start
        for case in np.flatnonzero(self.banker.wrong).tolist():
            start, third = case // _THIRDS, case % _THIRDS - 1
            rule = "draw" if (start, third) in self.drawing.banker else "stand"
            cell = Cell("banker", start, "stood" if third == STOOD else third, rule)
            cells[cell if start in TOTALS else cell._replace(total=None, against=None)] = case
        return cells

    def findings(self, place: Place) -> list[Finding]:
        return sorted(self._findings(place), key=lambda f: (f.steady is False, -(f.count or 0)))

    def _findings(self, place: Place) -> Iterator[Finding]:
        # Cells of one row that went wrong in the same way are one cause.
        causes: dict[tuple[Cell, bool], dict[int, int | str | None]] = {}
        for cell, case in self.wrong_cells().items():
            cases = self.player if cell.hand == "player" else self.banker
            row = cell._replace(against=0) if isinstance(cell.against, int) else cell
            causes.setdefault((row, cases.wrong[case] * 2 > cases.seen[case]), {})[case] = (
                cell.against
            )
        for (row, _), cells in causes.items():
            what = f"{row.hand.title()} {'drew' if row.rule == 'stand' else 'stood'} "
            what += "after a natural" if row.total is None else f"on {row.total}"
            if isinstance(row.against, int):
                what += f" against {spans(c for c in cells.values() if isinstance(c, int))}"
            what += " when Player stood" * (row.against == "stood")
            rule = "a natural ends the coup" if row.total is None else f"the rule is to {row.rule}"
            cases = self.player if row.hand == "player" else self.banker
            yield cases.finding("draws", list(cells), what, rule, place)

        if self.overlong.wrong[0]:
            what = "A hand took more than three cards"
            yield self.overlong.finding("draws", [0], what, "each draws at most once", place)
        for case in np.flatnonzero(self.totals.wrong).tolist():
            fault = "is above 9" if case >= 2 else "does not fit its cards"
            what = f"{('Player', 'Banker')[case % 2]}'s total {fault}"
            yield self.totals.finding(
                "totals", [case], what, "a total is the sum's last digit", place
            )
        for right in np.flatnonzero(self.winners.wrong).tolist():
            names = [w for n, w in enumerate(WINNERS) if n != right and self.logged_as[right, n]]
            event = "A tie" if WINNERS[right] == "tie" else f"A {WINNERS[right].title()} win"
            what = f"{event} was logged as {' or '.join(names)}"
            yield self.winners.finding("winner", [right], what, "the higher total wins", place)


def illegal_coups(drawing: Drawing, evidence: Evidence) -> int:
    return int(Replay(drawing).add(evidence).sum())
