"""Ways to write a reading's polynomial in fewer terms."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...model.drawing import Drawing
from ...model.readings import Reading
from ...model.seats import NO_CARD
from .expansion import Expansion, as_dealt, expansion


def each_event(reading: Reading, drawing: Drawing) -> Expansion:
    """All but the last."""
    return shorter(as_dealt(reading, drawing, reading.bound), expansion(reading, drawing))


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
