"""A block's text as arrays: each coup's cards, totals and winner, as far as they are logged."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from functools import partial
from typing import Any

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
    totals_of,
    winners_of,
)
from ...game.errors import quoted
from ...game.rules import Drawing
from . import cells
from .blocks import CUT_SHORT, Block, Skips
from .cells import BLANK, UNREADABLE, VOID
from .columns import Plan
from .options import DEALT_ROLES, SIDES, TOTAL_ROLES, Options

_MOST_CACHED = 400_000
_RANKS = np.array([*(code % 14 for code in range(70)), NO_CARD], np.int8)


@dataclass(frozen=True)
class Evidence:
    """Arrays whose last axis is the coups. BLANK marks what a row does not say."""

    lines: Array
    codes: Array  # of the six seats' cards: see cells.cards
    totals: Array  # Player's and Banker's, as logged
    winner: Array  # as logged
    overlong: Array  # whether a hand has more than three cards
    shoe: Array  # a number that changes with the shoe
    bet: Array
    money: Array  # stake, payout and commission
    again: Array  # whether the row repeats the coup above, for another bet

    def __len__(self) -> int:
        return len(self.lines)

    def where(self, chosen: Array) -> "Evidence":
        if chosen.all():
            return self
        return Evidence(*(getattr(self, f.name).compress(chosen, axis=-1) for f in fields(self)))

    @property
    def cards(self) -> Array:
        """The cards' kinds, as the engine seats them."""
        kinds: Array = _RANKS[self.codes]
        return kinds

    @property
    def has_cards(self) -> Array:
        return np.asarray(self.codes[0] != NO_CARD)

    def best_totals(self) -> Array:
        """From the cards where there are any, and else as logged."""
        cards = self.cards
        logged = np.where((self.totals >= 0).all(axis=0), self.totals % 10, BLANK)
        return np.where(
            self.has_cards, [totals_of(cards, PLAYER), totals_of(cards, BANKER)], logged
        )

    def best_winner(self) -> Array:
        """As logged, and else from the totals."""
        player, banker = self.best_totals()
        return np.where((self.winner >= 0) | (player < 0), self.winner, winners_of(player, banker))


class _Cache(dict[str, Any]):
    """Parses each distinct text once."""

    def __init__(self, parse: Callable[[str], Any]) -> None:
        self.parse = parse

    def __missing__(self, text: str) -> Any:
        if len(self) > _MOST_CACHED:
            self.clear()
        value = self[text] = self.parse(text)
        return value

    def array(self, texts: Sequence[str], kind: Any) -> Array:
        return np.fromiter(map(self.__getitem__, texts), kind, len(texts))


class Decoder:
    """Turns the blocks of one log into evidence."""

    def __init__(self, plan: Plan, options: Options, drawing: Drawing, skips: Skips) -> None:
        self.plan, self.options, self.drawing, self.skips = plan, options, drawing, skips
        card_labels = {k: v for k, v in options.labels.items() if v == "t" or cells.winner(v) < 0}
        self._winners = _Cache(lambda text: cells.winner(options.label(text)))
        self._totals = _Cache(cells.total)
        self._amounts = _Cache(cells.amount)
        self._cards = _Cache(partial(cells.card, labels=card_labels))
        self._hands = {
            d: _Cache(partial(_packed, labels=card_labels, digits=d)) for d in (False, True)
        }
        self._zero_pads: str | None = None  # once known: "no", "always" or "unless due"
        self._several_bets: bool | None = None
        self._shoe, self._shoe_name, self._road = 0, "", b""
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
            np.asarray(block.lines, np.int64),
            codes,
            np.maximum(totals, BLANK),
            np.maximum(winner, BLANK),
            overlong,
            self._shoe_numbers(),
            self._read("bet", self._winners, report=False),
            np.array(
                [self._amounts.array(c, float) if c else np.full(size, np.nan) for c in money]
            ),
            np.zeros(size, bool),
        )
        usable = (evidence.best_winner() >= 0) & (winner != VOID)
        if block.open_end and (self._bad.any() or not usable.all()):
            self.skips.add(CUT_SHORT, block.lines[0])
            return evidence.where(np.zeros(size, bool))
        self._mark_repeats(evidence)
        for reason, rows in {
            "a void coup": winner == VOID,
            "unreadable": ~usable & self._bad & (winner != VOID),
            "no coup in it": ~usable & ~self._bad & (winner != VOID),
        }.items():
            if rows.any():
                line, count = block.lines[rows.argmax()], int(rows.sum())
                self.skips.add(reason, line, count, lost=reason == "unreadable")
        return evidence.where(usable)

    def _column(self, role: str) -> Sequence[str]:
        return self._block.columns.get(self.plan.roles[role], ()) if self.plan.has(role) else ()

    def _read(self, role: str, cache: _Cache, kind: Any = np.int8, *, report: bool = True) -> Array:
        texts = self._column(role)
        if not texts:
            return np.full(len(self._bad), BLANK, kind)
        values = cache.array(texts, kind)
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
        digits = self.plan.columns[self.plan.roles[role]].digits
        packed = self._read(role, self._hands[digits], np.int64)
        parts = (np.maximum(packed, 0) >> 7 * np.arange(7)[:, None] & 127).astype(np.int8)
        self._report(role, parts[6] == 1)
        return np.where(packed == UNREADABLE, UNREADABLE, parts[:6] - 1), parts[6]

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
                    sums[index] = points_of(_RANKS[np.maximum(hand, NO_CARD)]).sum(axis=0) % 10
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
                due = draws_due(self.drawing, _RANKS[codes])[index]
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

    def _shoe_numbers(self) -> Array:
        names = self._column("shoe")
        if not names:
            return np.full(len(self._bad), BLANK)
        if tables := self._column("table"):
            names = [f"{name}\t{table}" if name else "" for name, table in zip(names, tables)]
        texts = np.array([self._shoe_name, *names], object)
        changes = np.zeros(len(names), bool)
        for row in np.flatnonzero(texts[1:] != texts[:-1]).tolist():
            if not cells.is_blank(names[row]) and names[row] != self._shoe_name:  # blank: as above
                changes[row], self._shoe_name = True, names[row]
        numbers = self._shoe + np.cumsum(changes)
        self._shoe += int(changes.sum())
        return np.where(numbers > 0, numbers, BLANK)

    def _mark_repeats(self, evidence: Evidence) -> None:
        """Rows with one coup number and one result are one coup, if that holds for all of them."""
        if self._several_bets is False or not self._column("coup"):
            return
        numbers = np.array(self._column("coup"), object)
        same = (numbers[1:] == numbers[:-1]) & (numbers[1:] != "") & (np.diff(evidence.shoe) == 0)
        facts = np.vstack([evidence.codes, evidence.totals, evidence.winner])
        alike = same & (facts[:, 1:] == facts[:, :-1]).all(axis=0)
        if self._several_bets is None:
            self._several_bets = bool(same.any() and not same.all() and (same == alike).all())
            if self._several_bets:
                self.plan.notes.append("Neighbouring rows with one coup number are one coup.")
            else:
                del self.plan.roles["coup"]
        evidence.again[1:] = alike & self._several_bets

    def _from_roads(self, block: Block) -> Evidence:
        roads, lines = [], []
        for line, text in zip(block.lines, block.columns.get(self.plan.roles["road"], ())):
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


def bare_evidence(
    lines: Array, *, winner: Array | None = None, codes: Array | None = None
) -> Evidence:
    """Evidence of winners alone, or of cards alone."""

    def blank(*rows: int, value: Any = None) -> Array:
        return np.broadcast_to(np.int8(BLANK) if value is None else value, (*rows, len(lines)))

    codes, winner = blank(6) if codes is None else codes, blank() if winner is None else winner
    no, money = blank(value=False), blank(3, value=np.nan)
    return Evidence(lines, codes, blank(2), winner, no, blank(), blank(), money, no)


def seat_in_order(six: Array, drawing: Drawing) -> Array:
    """Seat cards that are logged as dealt. A fifth and last card is Player's if he is due one."""
    codes = six[[0, 2, 4, 1, 3, 5]].astype(np.int8)
    bankers = (six[5] == NO_CARD) & ~draws_due(drawing, _RANKS[np.maximum(codes, NO_CARD)])[0]
    codes[2], codes[5] = np.where(bankers, NO_CARD, six[4]), np.where(bankers, six[4], six[5])
    return codes


def _packed(text: str, labels: dict[str, str], digits: bool) -> int:
    """A cell's first six cards, seven bits each, and above them how many there are."""
    codes = cells.cards(text, labels, digits)
    if codes is None or len(codes) > 100:
        return UNREADABLE
    return sum((code + 1) << 7 * n for n, code in enumerate(codes[:6])) | len(codes) << 42
