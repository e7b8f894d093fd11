"""The drawing table as a dealer played it, cell by cell."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from ...coup.draw_chart import THIRD_CARDS, DrawChart, Rows, banker_chart
from ...engine.arrays import Ints
from ...model.cards import BASE, Rank, Side
from ...model.drawing import STOOD, TOTALS, Drawing, spans
from ...model.seats import BANKER, NO_CARD, PLAYER
from ...support.parts import parted
from .conduct import Conduct, DistinctCoups, is_8_or_9
from .faults import Change, banker_cells, rank_cells

_AFTER_NATURAL = len(TOTALS)  # the row that stands for every coup with a natural
_COLUMNS = len(THIRD_CARDS)


class DrawCell(NamedTuple):
    """A cell of the drawing table.

    - `hand`, `total`: whose turn it is, and on what total. The total is None after a natural.
    - `against`: in Banker's cells, Player's third card or "stood". In Player's it is None.
    - `rule`: "draw" or "stand".
    """

    hand: str
    total: int | None
    against: int | str | None
    rule: str  # "draw" or "stand"


class Spot(NamedTuple):
    """Where a hand has to act. `rank` narrows it to one rank of Player's third card."""

    hand: Side
    total: int
    third: int = STOOD
    rank: Rank | None = None

    def draws(self, drawing: Drawing) -> bool:
        if self.hand == "player":
            return self.total in drawing.player
        return (self.total, self.third) in drawing.banker

    def flipped(self, drawing: Drawing) -> Change:
        """The change that plays this cell against the table."""
        draws, cell = self.draws(drawing), [(self.total, self.third)]
        if self.rank:
            return rank_cells([(self.total, self.rank.value, not draws)])
        if self.hand == "banker":
            return banker_cells([], cell) if draws else banker_cells(cell)

        def change(conduct: Conduct) -> Conduct:
            totals = conduct.drawing.player - {self.total} | ({self.total} - drawing.player)
            return replace(conduct, drawing=replace(conduct.drawing, player=totals))

        return change

    def cell(self, drawing: Drawing) -> DrawCell:
        rule = "draw" if self.draws(drawing) else "stand"
        if self.total == _AFTER_NATURAL:
            return DrawCell(self.hand, None, None, rule)
        against = "stood" if self.third == STOOD else self.third
        return DrawCell(self.hand, self.total, against if self.hand == "banker" else None, rule)


def spot_numbers(cards: Ints, conduct: Conduct) -> Ints:
    """The number of Player's spot in each coup, and of Banker's."""
    player, banker = conduct.starts(list(cards))
    natural = is_8_or_9(player) | is_8_or_9(banker)
    stood = (cards[PLAYER[2]] == NO_CARD) | natural
    third = np.where(stood, STOOD, conduct.sum_of([cards[PLAYER[2]]]) % BASE)
    totals = np.minimum([player, banker], _AFTER_NATURAL, dtype=int)  # an uncut one stands too
    player, banker = np.where(natural, _AFTER_NATURAL, totals)
    return np.array([player, _AFTER_NATURAL + 1 + banker * _COLUMNS + third - STOOD])


SPOTS = (
    *(Spot("player", total) for total in range(_AFTER_NATURAL + 1)),
    *(Spot("banker", total, third) for total in range(_AFTER_NATURAL + 1) for third in THIRD_CARDS),
)
TABLE_SPOTS = tuple(spot for spot in SPOTS if spot.total in TOTALS)


def played_wrongly(spots: Iterable[Spot], drawing: Drawing) -> tuple[str, str]:
    """What happened in some spots that went wrong in one way, and the rule that it broke."""
    first, *_ = spots = sorted(spots)
    what = f"{first.hand.title()} {'stood' if first.draws(drawing) else 'drew'}"
    if first.total == _AFTER_NATURAL:
        return f"{what} after a natural", "a natural ends the coup"
    rows = parted(spots, lambda spot: spot.total)
    alike = ((spans(row[0].total for row in some), some[0]) for some in parted(rows, _against))
    cells = "; ".join(f"on {totals}{_against(row)}" for totals, row in alike)
    return f"{what} {cells}", f"the rule is to {first.cell(drawing).rule}"


def _against(row: list[Spot]) -> str:
    if row[0].rank:
        return f" against the rank {', '.join(spot.rank.symbol for spot in row if spot.rank)}"
    if row[0].third != STOOD:
        return f" against {spans(spot.third for spot in row)}"
    return " when Player stood" if row[0].hand == "banker" else ""


def way_of(spot: Spot, drawing: Drawing) -> tuple[object, ...]:
    """Spots that share this went wrong in the same way."""
    is_a_natural = spot.total == _AFTER_NATURAL
    return spot.hand, is_a_natural, spot.third == STOOD, bool(spot.rank), spot.draws(drawing)


@dataclass(frozen=True)
class LearnedRules:
    """How often each spot came up, and how often the hand drew there."""

    seen: dict[Spot, int]
    drew: dict[Spot, int]
    in_force: Drawing
    miscounts: bool  # whether the spots go by totals that were wrongly added up

    @classmethod
    def of(cls, coups: DistinctCoups, conduct: Conduct, in_force: Drawing) -> "LearnedRules":
        dealt = coups.take(np.flatnonzero(coups.has_cards))
        cards = dealt.played(conduct)
        numbers, times = spot_numbers(cards, conduct).ravel(), np.tile(dealt.times, 2)
        drew = (cards[[PLAYER[2], BANKER[2]]] != NO_CARD).ravel()
        counts = (
            np.bincount(numbers, each, len(SPOTS)).astype(int) for each in (times, times * drew)
        )
        seen, draws = (dict(zip(SPOTS, count.tolist())) for count in counts)
        return cls(seen, draws, in_force, conduct.miscounts)

    def draws(self, spot: Spot) -> bool:
        """What was mostly done; where that says nothing, the rule in force."""
        lead = 2 * self.drew[spot] - self.seen[spot]
        return lead > 0 if lead else spot.draws(self.in_force)

    @property
    def drawing(self) -> Drawing:
        drawn = list(filter(self.draws, TABLE_SPOTS))
        player = frozenset(spot.total for spot in drawn if spot.hand == "player")
        banker = frozenset((spot.total, spot.third) for spot in drawn if spot.hand == "banker")
        return replace(self.in_force, player=player, banker=banker)

    def wrong(self) -> list[DrawCell]:
        """The cells that were mostly played against the rules in force."""
        spots = (spot for spot in SPOTS if self.draws(spot) != spot.draws(self.in_force))
        return [spot.cell(self.in_force) for spot in spots]

    def ever_wrong(self) -> list[DrawCell]:
        right = {spot: self.seen[spot] * spot.draws(self.in_force) for spot in SPOTS}
        return [spot.cell(self.in_force) for spot in SPOTS if self.drew[spot] != right[spot]]

    def unseen(self) -> list[DrawCell]:
        return [spot.cell(self.in_force) for spot in TABLE_SPOTS if not self.seen[spot]]

    def _moves(self, spots: Iterable[Spot]) -> Iterator[tuple[Fraction | None, bool | None]]:
        for spot in spots:
            seen = self.seen[spot]
            yield Fraction(self.drew[spot], seen) if seen else None, spot.draws(self.in_force)

    def charts(self) -> list[DrawChart]:
        player: Rows = {"Player": list(self._moves(Spot("player", total) for total in TOTALS))}
        banker: Rows = {
            str(total): list(self._moves(Spot("banker", total, third) for third in THIRD_CARDS))
            for total in TOTALS
        }
        hand, totals = ("hand", "Hand"), {f"on_{total}": str(total) for total in TOTALS}
        how = "by the program's own wrong totals" if self.miscounts else "as dealt"
        charts = [
            DrawChart(f"Player's draws, {how}", hand, "his total", totals, player, ""),
            banker_chart(f"Banker's draws, {how}", banker, ""),
        ]
        departs, empty = "breaks the rules in force", "was in no coup that was replayed"
        return [replace(chart, departs=departs, empty=empty) for chart in charts]
