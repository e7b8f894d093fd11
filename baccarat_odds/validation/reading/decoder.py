"""From a block's text to evidence."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from ...engine.layout import (
    BANKER,
    NO_CARD,
    PLAYER,
    STARTS,
    THIRDS,
    Array,
    draws_due,
    points_of,
)
from ...game.errors import quoted
from ...game.rules import Drawing
from . import cells
from .blocks import CUT_SHORT, Block, Skips
from .bulk import Cells, Parser
from .cells import BLANK, UNREADABLE, VOID
from .columns import Plan
from .evidence import KINDS, Evidence, bare_evidence, seat_in_order
from .numbering import Numbering
from .options import DEALT_ROLES, SIDES, TOTAL_ROLES, Options


class Decoder:
    """Turns the blocks of one log into evidence."""

    def __init__(self, plan: Plan, options: Options, drawing: Drawing, skips: Skips) -> None:
        self.plan, self.options, self.drawing, self.skips = plan, options, drawing, skips
        card_labels = {k: v for k, v in options.labels.items() if v == "t" or cells.winner(v) < 0}
        self._winners = Parser(lambda text: cells.winner(options.label(text)))
        self._totals = Parser(cells.total)
        self._amounts = Parser(cells.amount, float)
        self._cards = Parser(partial(cells.card, labels=card_labels))
        self._usual_cards = Parser(cells.usual_card)
        self._hands = {
            d: Parser(partial(_packed, labels=card_labels, digits=d), np.int64)
            for d in (False, True)
        }
        self._zero_pads: str | None = None  # once known: "no", "always" or "unless due"
        self._numbering, self._road = Numbering(plan), b""
        self.unreadable: dict[str, tuple[int, int, str]] = {}  # by heading: count, line and text

    def decode(self, block: Block) -> Evidence:
        if self.plan.has("road"):
            return self._from_roads(block)
        self._block, size = block, len(block.lines)
        self._bad = np.zeros(size, bool)
        winner = self._read("winner", self._winners)
        totals = np.array([self._read(role, self._totals) for role in TOTAL_ROLES])
        codes, overlong = self._read_cards(totals)
        money = [self._column(role) for role in ("stake", "payout", "commission")]
        evidence = Evidence(
            _line_numbers(block.lines),
            codes,
            np.maximum(totals, BLANK),
            np.maximum(winner, BLANK),
            overlong,
            np.full(size, BLANK),
            self._read("bet", self._winners, report=False),
            np.array([self._amounts(c) if c else np.full(size, np.nan) for c in money]),
            np.zeros(size, bool),
        )
        usable = (evidence.best_winner >= 0) & (winner != VOID)
        if block.open_end and (self._bad.any() or not usable.all()):
            self.skips.add(CUT_SHORT, block.lines[0])
            return evidence.where(np.zeros(size, bool))
        evidence, unfinished = self._numbering.number(block, evidence)
        for reason, rows in {
            "a void coup": winner == VOID,
            "an earlier stage of the next coup": unfinished,
            "unreadable": ~usable & self._bad & (winner != VOID),
            "no coup in it": ~usable & ~self._bad & (winner != VOID),
        }.items():
            if rows.any():
                line, count = block.lines[rows.argmax()], int(rows.sum())
                self.skips.add(reason, line, count, lost=reason == "unreadable")
        return evidence.where(usable & ~unfinished)

    def _column(self, role: str) -> Sequence[str]:
        return self.plan.column(self._block, role)

    def _read(self, role: str, parser: Parser, *, report: bool = True) -> Array:
        texts = self._column(role)
        if not texts:
            return np.full(len(self._bad), BLANK, parser.kind)
        values = parser(texts)
        if report:
            self._report(role, values == UNREADABLE)
        return values

    def _report(self, role: str, bad: Array) -> None:
        self._bad |= bad
        if bad.any() and not self._block.open_end:
            heading, row = self.plan.roles[role], int(bad.argmax())
            example = self._block.lines[row], quoted(self._column(role)[row])
            count, line, text = self.unreadable.get(heading, (0, *example))
            self.unreadable[heading] = count + int(bad.sum()), line, text

    def _read_hands(self, role: str) -> tuple[Array, Array]:
        """The first six cards in each cell, and how many there are."""
        column, size = self._column(role), len(self._bad)
        codes, counts = np.full((6, size), NO_CARD, np.int8), np.zeros(size, np.int8)
        rest = np.ones(size, bool)
        if isinstance(column, Cells) and not self.options.labels:
            # Hands are many but cards are few, so plain hands are read a card at a time.
            words, found = column.words(3)
            codes[:3] = [self._usual_cards(word) for word in words]
            rest = (codes == UNREADABLE).any(axis=0) | (found < 2) | (found > 3)
            counts[~rest], column = found[~rest], column.where(rest)
        if column:
            packed = self._hands[self.plan.columns[self.plan.roles[role]].digits](column)
            parts = np.maximum(packed, 0) >> 7 * np.arange(7)[:, None] & 127
            codes[:, rest] = np.where(packed == UNREADABLE, UNREADABLE, parts[:6] - 1)
            counts[rest] = parts[6]
        self._report(role, (codes[0] == UNREADABLE) | (counts == 1))
        return codes, counts

    def _read_cards(self, totals: Array) -> tuple[Array, Array]:
        """The seats' codes, and which rows are overlong. Those get their totals filled in."""
        codes = np.full((6, len(self._bad)), NO_CARD, np.int8)
        overlong = np.zeros(len(self._bad), bool)
        sums = np.zeros_like(totals)
        if self.plan.has("cards") or self.plan.has("card_1"):
            by_role = [self._read(role, self._cards) for role in DEALT_ROLES]
            six = self._read_hands("cards")[0] if self.plan.has("cards") else np.array(by_role)
            codes = seat_in_order(self._without_padding(six, 4, 5), self.drawing)
        elif self.plan.has_cards:
            for index, (side, seats) in enumerate(zip(SIDES, (PLAYER, BANKER))):
                if self.plan.has(f"{side}_cards"):
                    hand, sizes = self._read_hands(f"{side}_cards")
                    codes[list(seats)], overlong = hand[:3], overlong | (sizes > 3)
                    sums[index] = points_of(KINDS[np.maximum(hand, NO_CARD)]).sum(axis=0) % 10
                for number, seat in enumerate(seats, 1):
                    if self.plan.has(f"{side}_{number}"):
                        single = self._read(f"{side}_{number}", self._cards)
                        codes[seat] = np.where(codes[seat] == NO_CARD, single, codes[seat])
            codes = self._without_padding(codes, *THIRDS)
        whole = (codes[list(STARTS)] >= 0).all(axis=0) & (codes != UNREADABLE).all(axis=0)
        self._bad |= ~whole & (codes != NO_CARD).any(axis=0)
        overlong &= whole
        np.copyto(totals, sums, where=overlong & (totals < 0))
        codes = np.where(whole & ~overlong, codes, NO_CARD).astype(np.int8)
        if self._zero_pads == "unless due":
            for index, seat in enumerate(THIRDS):
                due = draws_due(self.drawing, KINDS[codes])[index]
                codes[seat, (codes[seat] == 0) & ~due] = NO_CARD
        return codes, overlong

    def _without_padding(self, codes: Array, *late: int) -> Array:
        """Find out whether 0 stands for "no card" in the `late` rows, and clear it if it must."""
        firsts, thirds = np.delete(codes, late, axis=0), codes[list(late)]
        logged = (firsts >= 0).all(axis=0)
        if self._zero_pads is None and logged.any():
            self._zero_pads = "no"
            if (thirds[:, logged] != NO_CARD).all() and (thirds[:, logged] == 0).mean() > 0.35:
                self._zero_pads = "unless due" if (firsts == 0).any() else "always"
                self.plan.notes.append(
                    "A third card of 0 was read as no card."
                    if self._zero_pads == "always"
                    else "A third card of 0 could be a ten or no card. It was read as whichever "
                    "the rules call for, so a wrong draw can hide behind it. Log no card as blank."
                )
        if self._zero_pads == "always":
            codes[list(late)] = np.where(thirds == 0, NO_CARD, thirds)
        return codes

    def _from_roads(self, block: Block) -> Evidence:
        roads, lines = [], []
        for line, text in zip(block.lines, self.plan.column(block, "road")):
            road = cells.road(text, self.options.labels)
            if road is None:
                lost = sum(map(text.upper().count, "BPT")) * 2 > len(text)
                self.skips.add("not a road" if text else "blank", line, lost=lost)
                continue
            # A history that is logged again after every coup counts once.
            grown = len(road) == len(self._road) + 1 and road.startswith(self._road)
            roads.append(road[-1:] if grown else road)
            lines.append(line)
            self._road = road
        winners = np.frombuffer(b"".join(roads), np.int8)
        return bare_evidence(np.repeat(lines, list(map(len, roads))).astype(int), winner=winners)


def _line_numbers(lines: Sequence[int]) -> Array:
    return np.arange(lines.start, lines.stop) if isinstance(lines, range) else np.array(lines, int)


def _packed(text: str, labels: dict[str, str], digits: bool) -> int:
    """A cell's first six cards, seven bits each, and above them how many there are."""
    codes = cells.cards(text, labels, digits)
    if codes is None or len(codes) > 100:
        return UNREADABLE
    packed = 0
    for code in reversed(codes[:6]):
        packed = packed << 7 | code + 1
    return packed | len(codes) << 42
