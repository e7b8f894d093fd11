"""Each coup's cards, totals and winner, as far as they are logged."""

from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

import numpy as np

from ...engine.layout import (
    BANKER,
    NO_CARD,
    PLAYER,
    Array,
    draws_due,
    remainder,
    totals_of,
    winners_of,
)
from ...game.rules import Drawing
from .cells import BLANK

KINDS = np.array([*(code % 14 for code in range(70)), NO_CARD], np.int8)  # by card code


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

    @cached_property
    def cards(self) -> Array:
        """The cards' kinds, as the engine seats them."""
        return np.asarray(np.where(self.codes == NO_CARD, NO_CARD, remainder(self.codes, 14)))

    @property
    def has_cards(self) -> Array:
        return np.asarray(self.codes[0] != NO_CARD)

    @cached_property
    def best_totals(self) -> Array:
        """From the cards where there are any, and else as logged."""
        cards = self.cards
        logged = np.where((self.totals >= 0).all(axis=0), remainder(self.totals, 10), BLANK)
        return np.where(
            self.has_cards, [totals_of(cards, PLAYER), totals_of(cards, BANKER)], logged
        )

    @cached_property
    def best_winner(self) -> Array:
        """As logged, and else from the totals."""
        player, banker = self.best_totals
        return np.where((self.winner >= 0) | (player < 0), self.winner, winners_of(player, banker))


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
    bankers = (six[5] == NO_CARD) & ~draws_due(drawing, KINDS[np.maximum(codes, NO_CARD)])[0]
    codes[2], codes[5] = np.where(bankers, NO_CARD, six[4]), np.where(bankers, six[4], six[5])
    return codes
