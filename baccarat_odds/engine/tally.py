"""The engine's front door: the exact ways of each value of a reading."""

from functools import lru_cache

from ..game.errors import InputError
from ..game.rules import NOTHING_HELD, Drawing, Held
from ..game.shoe import BY_CARD, BY_RANK, Shoe, after, detail
from .layout import SEATS, Array, every_coup, held_seats, refined
from .readings import Reading, evaluate
from .suits import SuitedEvents
from .weights import Polynomial, Terms


class UnknownCardsError(InputError):
    """A reading needs ranks or suits that were not given."""


def tally(
    reading: Reading, size: int, shoe: Shoe, drawing: Drawing, held: Held = NOTHING_HELD
) -> list[int]:
    """The sequences in which the reading is 0, 1, ... `size` - 1. Held cards leave the shoe."""
    rest = after(shoe, held.cards)
    _check_known(reading, rest, held)
    events = _suited if reading.suits else polynomial
    return list(events(reading, size, drawing, held).ways(rest))


@lru_cache(maxsize=32)
def polynomial(
    reading: Reading, size: int, drawing: Drawing, held: Held = NOTHING_HELD
) -> Polynomial:
    """The polynomial of a reading that needs no suits."""
    cards, terms = _walked(drawing, held, reading.ranks)
    return Polynomial(terms, evaluate(reading, cards), size)


@lru_cache(maxsize=4)
def _suited(reading: Reading, size: int, drawing: Drawing, held: Held) -> SuitedEvents:
    ranked = reading.ranks | reading.suits if reading.ranks else frozenset()
    return SuitedEvents(reading, size, *_walked(drawing, held, ranked), held)


@lru_cache(maxsize=8)
def _walked(drawing: Drawing, held: Held, ranked: frozenset[int]) -> tuple[Array, Terms]:
    cards = refined(every_coup(drawing), held, ranked)
    return cards, Terms.of(cards[[seat for seat in SEATS if seat not in held_seats(held)]])


def _check_known(reading: Reading, shoe: Shoe, held: Held) -> None:
    known = held_seats(held)
    if reading.suits and (
        detail(shoe) < BY_CARD or any(known[s].suit is None for s in reading.suits & set(known))
    ):
        raise UnknownCardsError(
            "It reads suits, which this shoe does not know. Give --decks or 52 --counts, "
            "and a suit on every card that is removed or held, as in 5h."
        )
    if reading.ranks and (
        detail(shoe) < BY_RANK or any(known[s].rank is None for s in reading.ranks & set(known))
    ):
        raise UnknownCardsError(
            "It reads ranks, which this shoe does not know. Give --decks or 13 --counts, "
            "and name every card that is removed or held as 10, J, Q or K, not 0."
        )
