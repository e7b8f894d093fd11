"""The fewest coups that some readings can be counted on: what they cannot tell apart is one."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from ...engine.arrays import Flags, Ints, Seated
from ...engine.exact.classes import CoupClasses, coup_classes
from ...engine.exact.evaluation import evaluate
from ...engine.exact.weights import Terms, each_in_turn, numbered
from ...model.cards import DECK, MOST_CARDS, TEN_RANKS, Rank, Suit
from ...model.drawing import NOTHING_HELD, Drawing
from ...model.readings import Glance, Reading, seats_read, steps
from ...model.seats import NO_CARD, TEN, printed_seats
from ...support.parts import parted
from .packing import ROLES, packed_terms

Classes = tuple[tuple[int, ...], ...]  # of ranks or of suits, from the smallest


def distinctions(reading: Reading) -> tuple[Classes, Classes]:
    """The classes of tens and faces, and of suits, that a reading tells apart.

    Two cards are alike if every step that looks at one card alone takes them alike.
    """
    seats: dict[Reading, set[int]] = {}
    for step in steps(reading):
        parts = [seats[part] for part in step.parts]
        seats[step] = set().union(*parts) if parts else seats_read(step)
    outermost = steps(reading, lambda step: len(seats[step]) > 1)
    looks = [step for step in outermost if len(seats[step]) == 1 and (step.ranks or step.suits)]
    seen = np.array([_on_each_card(look) for look in looks], np.int64)
    seen = seen.reshape(len(looks), len(Suit), len(Rank))
    tens = parted(map(int, TEN_RANKS), lambda rank: seen[:, :, rank - Rank.ACE].tobytes())
    suits = parted(map(int, Suit), lambda suit: seen[:, suit].tobytes())
    return _smallest_first(tens), _smallest_first(suits)


@lru_cache(maxsize=1024)
def _on_each_card(look: Reading) -> Ints:
    ranks, suits = np.array([(card.rank, card.suit) for card in DECK], np.int8).T
    return evaluate(look, np.tile(ranks, (MOST_CARDS, 1)), np.tile(suits, (MOST_CARDS, 1)))


def _smallest_first(classes: list[list[int]]) -> Classes:
    return tuple(map(tuple, sorted(classes, key=len)))


class Coups(NamedTuple):
    """Coups by points. Kinds from 10 up are the classes of tens, in seats whose rank is read."""

    kinds: Seated  # NO_CARD where no card comes from the shoe, or where any card will do
    orders: Ints  # how many coups each stands for

    def only(self, chosen: Flags) -> "Coups":
        return Coups(self.kinds.compress(chosen, axis=1), self.orders.compress(chosen))


@dataclass(frozen=True)
class FewestCoups:
    """Every coup, and an example of each lot that looks alike to the readings."""

    every: Coups
    examples: Seated
    example_of: Ints  # for each coup; of the type that `take` is quickest with
    terms: Terms

    @cached_property
    def packed_terms(self) -> str:
        return packed_terms(self.terms.cards * ROLES)

    def like(self, examples: Flags) -> Coups:
        return self.every.only(examples.take(self.example_of))

    def example_cards(self, tens: Classes, drawing: Drawing) -> Seated:
        """For a reading to look at: with one rank for each class, and any printed cards."""
        cards = self.examples.copy()
        for kind, ranks in enumerate(tens, Rank.TEN):
            cards[self.examples == kind] = ranks[0]
        cards[self.examples == TEN] = Rank.TEN
        for seat, card in printed_seats(drawing).items():
            cards[seat] = card.rank or TEN
        return cards


def fewest_coups(
    glances: frozenset[Glance], ranked: frozenset[int], tens: Classes, drawing: Drawing
) -> FewestCoups:
    """The engine's classes by points, with the tens in the `ranked` seats split into classes."""
    printed = frozenset(printed_seats(drawing))
    by_points = coup_classes(glances, frozenset(), drawing, NOTHING_HELD)
    split = ranked - printed if len(tens) > 1 else frozenset()
    return _with_tens_split(by_points, printed, split, len(tens) if split else 1)


@lru_cache(maxsize=32)
def _with_tens_split(
    by_points: CoupClasses, printed: frozenset[int], seats: frozenset[int], classes: int
) -> FewestCoups:
    kinds, terms = by_points.coups.cards.copy(), by_points.coups.terms
    kinds[list(printed)] = NO_CARD
    if not seats:
        every, example_of = Coups(kinds, terms.times), by_points.of_coup
        return FewestCoups(every, by_points.examples, example_of.astype(np.intp), terms)
    split, origins = each_in_turn(kinds[list(seats)], TEN, range(Rank.TEN, Rank.TEN + classes))
    kinds = kinds.take(origins, axis=1)
    kinds[list(seats)] = split
    examples, example_of = numbered([by_points.of_coup.take(origins), *split])
    every = Coups(kinds, terms.times.take(origins))
    return FewestCoups(every, kinds[:, examples], example_of.astype(np.intp), Terms.of(kinds))
