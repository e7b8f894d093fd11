"""Each coup's cards, totals, winner and bets, as far as they are logged."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any

import numpy as np

from ...engine.arrays import (
    Array,
    Flags,
    Ints,
    draws_due,
    remainder,
    starts_of,
    totals_of,
    winners_of,
)
from ...model.cards import BASE, CODED, MOST_CARDS
from ...model.drawing import Drawing
from ...model.seats import BANKER, NO_CARD, PLAYER, THIRDS
from .cells import BLANK
from .layout import CardOrder

# By card code, with NO_CARD last.
KINDS = np.array([*(card.rank or 0 for card in CODED), NO_CARD], np.int8)
SUITS = np.array([*(BLANK if card.suit is None else card.suit for card in CODED), BLANK], np.int8)

# Where Player's two starting cards, and then Banker's, stand among the first four.
_STARTS: dict[CardOrder, tuple[int, int, int, int]] = {
    "PBPB": (0, 2, 1, 3),
    "BPBP": (1, 3, 0, 2),
    "PPBB": (0, 1, 2, 3),
    "BBPP": (2, 3, 0, 1),
}


@dataclass(frozen=True)
class Evidence:
    """Arrays whose last axis is the coups. BLANK marks what a row does not say."""

    lines: Ints
    rows: Ints  # each coup's row in its block
    codes: Ints  # of the six seats' cards
    totals: Ints  # Player's and Banker's, as logged
    winner: Ints  # as logged
    long_hands: Flags  # whether Player, and whether Banker, has more than three cards
    shoe: Ints  # a number that changes with the shoe
    again: Flags  # whether the row repeats the coup above, for another bet
    extras: Mapping[str, Array] = field(default_factory=dict)  # money and echoes, by role

    @classmethod
    def of(cls, lines: Ints, **known: Any) -> "Evidence":
        """Evidence with only these fields."""
        blank, no = np.full(len(lines), BLANK, np.int8), np.zeros(len(lines), bool)
        codes, totals = (np.broadcast_to(blank, (n, len(lines))) for n in (MOST_CARDS, 2))
        neither = np.broadcast_to(no, totals.shape)
        nothing = cls(lines, np.arange(len(lines)), codes, totals, blank, neither, blank, no)
        return replace(nothing, **known)

    def __len__(self) -> int:
        return len(self.lines)

    def _changed(self, change: Callable[..., Array], *others: "Evidence") -> "Evidence":
        """With each array changed, by a function that also gets the same one of any others."""
        every, names = (self, *others), [entry.name for entry in fields(self)][:-1]
        extras = {role: change(*(each.extras[role] for each in every)) for role in self.extras}
        own = {name: change(*(getattr(each, name) for each in every)) for name in names}
        return Evidence(**own, extras=extras)

    def where(self, chosen: Flags) -> "Evidence":
        return self if chosen.all() else self._changed(lambda each: each.compress(chosen, axis=-1))

    def followed_by(self, *later: "Evidence") -> "Evidence":
        return self._changed(lambda *arrays: np.concatenate(arrays, axis=-1), *later)

    @cached_property
    def cards(self) -> Ints:
        """The cards' kinds, as the engine seats them."""
        return KINDS.take(self.codes)

    @cached_property
    def has_cards(self) -> Flags:
        return np.asarray(self.codes[0] != NO_CARD)

    @cached_property
    def overlong(self) -> Flags:
        return np.asarray(self.long_hands[0] | self.long_hands[1])

    @cached_property
    def best_totals(self) -> Ints:
        """From the cards where there are any, and else as logged."""
        logged = np.where((self.totals >= 0).all(axis=0), remainder(self.totals, BASE), BLANK)
        dealt = [totals_of(self.cards, PLAYER), totals_of(self.cards, BANKER)]
        return np.where(self.has_cards, dealt, logged)

    @cached_property
    def implied_winner(self) -> Ints:
        """What the cards or totals say."""
        player, banker = self.best_totals
        return np.where(player < 0, np.int8(BLANK), winners_of(player, banker))

    @cached_property
    def best_winner(self) -> Ints:
        """As logged, and else as implied."""
        return np.where(self.winner >= 0, self.winner, self.implied_winner)

    @property
    def has_the_wrong_winner(self) -> Flags:
        implied = self.implied_winner
        return np.asarray((self.winner >= 0) & (implied >= 0) & (self.winner != implied))


def wrong_draws(drawing: Drawing, cards: Ints) -> tuple[Flags, Flags]:
    """Whether Player, and whether Banker, did other than the table says."""
    player, banker = draws_due(drawing, cards)
    return player != (cards[PLAYER[2]] != NO_CARD), banker != (cards[BANKER[2]] != NO_CARD)


def lacks_a_draw(evidence: Evidence, drawing: Drawing) -> Flags:
    """The coups in which a third card is due, and is not there."""
    lacking = draws_due(drawing, evidence.cards) & (evidence.codes[list(THIRDS)] == NO_CARD)
    return np.asarray(lacking.any(axis=0) & evidence.has_cards)


def illegal(evidence: Evidence, drawing: Drawing) -> Flags:
    """The coups whose draws, totals and winner are at odds with the rules, or with each other."""
    player, banker = wrong_draws(drawing, evidence.cards)
    best = evidence.best_totals
    draws = ((player | banker) & evidence.has_cards) | evidence.overlong
    totals = ((evidence.totals >= 0) & (best >= 0) & (evidence.totals != best)).any(axis=0)
    return np.asarray(draws | totals | evidence.has_the_wrong_winner)


def in_seats(six: Ints, order: CardOrder, drawing: Drawing, totals: Ints | None = None) -> Ints:
    """The seats' codes. A lone third card is Player's if he is due one and the totals agree."""
    if order not in _STARTS:
        return _hand_by_hand(six, order == "Player's hand first", drawing)
    p1, p2, b1, b2 = six[list(_STARTS[order])]
    fifth, sixth = six[-2:]
    codes = np.array([p1, p2, fifth, b1, b2, sixth], np.int8)
    bankers = (sixth == NO_CARD) & ~_player_is_due(codes, drawing)
    if totals is not None:
        starts = np.array(starts_of(KINDS.take(np.maximum(codes, NO_CARD))))
        player_moved, banker_moved = (totals != starts) & (totals >= 0).all(axis=0)
        is_shown = (player_moved != banker_moved) & (sixth == NO_CARD)
        bankers = np.where(is_shown, banker_moved, bankers)
    codes[PLAYER[2]] = np.where(bankers, NO_CARD, fifth)
    codes[BANKER[2]] = np.where(bankers, fifth, sixth)
    return codes


def _hand_by_hand(six: Ints, player_first: bool, drawing: Drawing) -> Ints:
    none = np.full_like(six[0], NO_CARD)
    long_first, short_first = six, np.array([six[0], six[1], none, six[2], six[3], six[4]])
    size = (six != NO_CARD).sum(axis=0)
    if player_first:
        players_third, otherwise = long_first, short_first
    else:
        players_third, otherwise = np.roll(short_first, 3, axis=0), np.roll(long_first, 3, axis=0)
    of_five = np.where(_player_is_due(players_third, drawing), players_third, otherwise)
    even = np.where(size == len(six), long_first, short_first)
    return np.where(size == 5, of_five, np.roll(even, 0 if player_first else 3, axis=0))


def _player_is_due(codes: Ints, drawing: Drawing) -> Flags:
    return draws_due(drawing, KINDS.take(np.maximum(codes, NO_CARD)))[0]
