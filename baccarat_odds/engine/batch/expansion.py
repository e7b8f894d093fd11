"""A reading's polynomial written out in full, and then in as few terms as will do.

In full, every term takes as many cards as any.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from ...model.cards import MOST_CARDS, TEN_RANKS, Rank
from ...model.drawing import Drawing
from ...model.readings import Reading, seats_read
from ...model.seats import NO_CARD, STARTS, TEN, printed_seats
from ...model.shoe import Detail, kinds
from ..arrays import Ints, Kinds, Ways
from ..exact.evaluation import evaluate_by_suit
from ..exact.tally import check_known, polynomial
from ..exact.weights import added_up, each_in_turn, highest_first, numbered


@dataclass(frozen=True)
class Expansion:
    """A list of terms. Each takes a column of cards, and gives its event in so many orders.

    Cards are indexes into `kinds(level)`, highest first. Until the terms are `padded`, NO_CARD
    stands for any card at all.
    """

    level: Detail
    events: int
    cards: Kinds
    event: Ints
    orders: Ways

    @property
    def degree(self) -> int:
        return len(self.cards)

    def weighted(self, weights: Ways) -> "Expansion":
        """One event, which is the sum of these events, each times its weight."""
        orders = self.orders * weights[self.event]
        return _collected(replace(self, events=1, event=0 * self.event, orders=orders))

    def padded(self) -> "Expansion":
        """With each kind in turn in the place of NO_CARD."""
        if not (self.cards == NO_CARD).any():
            return self
        return _collected(_each_in_turn(self, NO_CARD, list(range(self.level))))

    def chosen(self, places: Ints) -> "Expansion":
        cards = self.cards.take(places, axis=1)
        return replace(self, cards=cards, event=self.event[places], orders=self.orders[places])


def detail_read(reading: Reading) -> Detail:
    return Detail.CARD if reading.suits else Detail.RANK if reading.ranks else Detail.POINTS


def can_expand(reading: Reading) -> bool:
    """Six cards of 52 kinds would have 36 million terms."""
    return not reading.suits or reads_first_cards(reading)


def reads_first_cards(reading: Reading) -> bool:
    return seats_read(reading) <= set(STARTS)


@lru_cache(maxsize=8)
def expansion(reading: Reading, drawing: Drawing) -> Expansion:
    """Padded, and without the reading's last value, since that is what the others leave."""
    return as_dealt(reading, drawing, reading.bound).padded()


@lru_cache(maxsize=8)
def as_dealt(reading: Reading, drawing: Drawing, events: int) -> Expansion:
    """Not padded, for the first so many values of a reading that runs from 0 to its bound."""
    level = detail_read(reading)
    if reads_first_cards(reading):
        values = on_first_cards(reading, drawing)
        hands = np.nonzero(values < events)
        orders = np.ones(len(hands[0]), int)
        return _collected(Expansion(level, events, np.array(hands, np.int8), values[hands], orders))
    walked = polynomial(reading, drawing)
    terms = Expansion(level, events, walked.cards[:, walked.term], walked.event, walked.coefficient)
    terms = terms.chosen(np.flatnonzero(walked.event < events))
    if level == Detail.RANK:
        terms = _each_in_turn(terms, TEN, list(TEN_RANKS))
        terms.cards[terms.cards != NO_CARD] -= np.int8(Rank.ACE)
    return _collected(terms)


def on_first_cards(reading: Reading, drawing: Drawing) -> Ints:
    """Its values, with an axis of kinds for each seat that is read. No rule bears on these."""
    check_known(reading, drawing)
    printed, level = printed_seats(drawing), detail_read(reading)
    seats = sorted(seats_read(reading) - printed.keys()) or [STARTS[-1]]
    ranks = [card.rank or TEN for card in kinds(min(level, Detail.RANK))]
    sizes = len(ranks), level // len(ranks)  # ranks and suits are each listed once, and crossed
    cards, suits = (np.zeros((MOST_CARDS, size ** len(seats)), np.int8) for size in sizes)
    by_rank, by_suit = (np.indices([size] * len(seats)).reshape(len(seats), -1) for size in sizes)
    cards[seats], suits[seats] = np.take(ranks, by_rank), by_suit
    for seat, card in printed.items():
        cards[seat], suits[seat] = card.rank or TEN, card.suit or 0
    values = np.vstack([each.astype(np.int8) for each in evaluate_by_suit(reading, cards, suits)])
    suit_then_rank = [axis for n in range(len(seats)) for axis in (len(seats) + n, n)]
    values = values.reshape(np.repeat(sizes, len(seats))).transpose(suit_then_rank)
    return values.reshape((level,) * len(seats))


def _each_in_turn(terms: Expansion, unknown: int, kinds: list[int]) -> Expansion:
    cards, sources = each_in_turn(terms.cards, unknown, kinds)
    return replace(terms, cards=cards, event=terms.event[sources], orders=terms.orders[sources])


def _collected(terms: Expansion) -> Expansion:
    """With like terms added up, and those that come to nothing dropped."""
    if not len(terms.orders):
        return terms
    terms = replace(terms, cards=highest_first(terms.cards))
    examples, numbers = numbered([*terms.cards, terms.event])
    orders = added_up(terms.orders, numbers, len(examples))
    return replace(terms.chosen(examples), orders=orders).chosen(np.flatnonzero(orders))


def each_event(reading: Reading, drawing: Drawing) -> Expansion:
    """All but the last."""
    return shorter(as_dealt(reading, drawing, reading.bound), expansion(reading, drawing))


def lead_and_tie(reading: Reading, drawing: Drawing) -> Expansion | None:
    """Of three events, the first less the second, and the third, if that takes fewer terms.

    Where the first two are wins for either hand, most of their terms cancel.
    """
    plain = each_event(reading, drawing)
    if plain.events != 2 or plain.level != Detail.POINTS:
        return None
    all_three = as_dealt(reading, drawing, 3)
    both = _joined([all_three.weighted(np.array(weights)) for weights in ((1, -1, 0), (0, 0, 1))])
    both = shorter(both, both.padded())
    return both if len(both.orders) < len(plain.orders) else None


def as_exceptions(reading: Reading, drawing: Drawing) -> Expansion:
    """Of the first cards. What most kinds do in a seat is said once, of any card, and then mended.

    Some terms are negative. Signs aside, an event's come to at most 3 ** seats of the sequences.
    """
    values, level, parts = on_first_cards(reading, drawing), detail_read(reading), []
    for event in range(reading.bound):
        orders = (values == event).astype(np.int8)
        for seat in range(orders.ndim):
            one, two, three = (orders.take([kind], seat) for kind in (0, level * 2 // 5, -1))
            usual = np.where(one == two, one, three)
            orders = np.concatenate([usual, orders - usual], seat)
        places = np.unravel_index(np.flatnonzero(orders), orders.shape)
        cards = np.array(places, np.int8) + NO_CARD
        parts.append(Expansion(level, 1, cards, np.zeros_like(places[0]), orders[places]))
    return _joined(parts)


def shorter(one: Expansion, other: Expansion) -> Expansion:
    """From two ways to write the same events, the one with fewer terms for each."""
    lengths = [np.bincount(terms.event, minlength=terms.events) for terms in (one, other)]
    takes_other = lengths[1] < lengths[0]
    kept = one.chosen(np.flatnonzero(~takes_other[one.event]))
    taken = other.chosen(np.flatnonzero(takes_other[other.event]))
    return _together([kept, taken], one.events)


def with_total(terms: Expansion) -> Expansion:
    """With one more event, which is any cards at all."""
    cards = np.full((terms.degree, 1), NO_CARD, terms.cards.dtype)
    return _joined([terms, Expansion(terms.level, 1, cards, np.zeros(1, int), np.ones(1, int))])


def _joined(parts: Sequence[Expansion]) -> Expansion:
    """The events of each in turn."""
    renumbered, events = [], 0
    for part in parts:
        renumbered.append(replace(part, event=part.event.astype(int) + events))
        events += part.events
    return _together(renumbered, events)


def _together(parts: Sequence[Expansion], events: int) -> Expansion:
    cards = np.hstack([part.cards for part in parts])
    event = np.hstack([part.event for part in parts])
    orders = np.hstack([part.orders for part in parts])
    return Expansion(parts[0].level, events, cards, event, orders)
