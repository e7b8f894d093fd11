"""Which cards of a coup are twins: the same rank and suit, from different decks.

Only cards of one kind can be twins. So the walk stays by kinds, each coup is split by its pattern
of twins, and a pattern takes its share of the ways to fill those seats with that kind.
"""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...model.cards import DECK, MOST_CARDS
from ...model.drawing import Drawing, Held
from ...model.readings import Reading, apply, card, constant, glance
from ...model.seats import NO_CARD
from ...model.shoe import Detail, Shoe, after, counts_by, detail
from ..arrays import Ints, Seated, Ways
from .classes import coup_classes, known_seats
from .evaluation import evaluate
from .tally import Tally, tally
from .weights import Polynomial, added_up, distinct, highest_first, integer_type, numbered

_SIZES = 8  # a set of twins is coded as its kind times this, plus its size


class Twins(NamedTuple):
    """Whose twins to find, and on which coups. A hand's cards may be counted in any order."""

    hands: frozenset[frozenset[int]]
    wanted: Reading
    by_seat: tuple[Reading, ...]  # for each of the seats, the coups on which it matters

    @property
    def seats(self) -> list[int]:
        return sorted(frozenset().union(*self.hands))


NO_TWINS = Twins(frozenset(), constant(0), ())


def tally_twins(
    readings: Sequence[Reading], twins: Twins, shoe: Shoe, drawing: Drawing, held: Held
) -> Tally:
    """As `tally`, and then for each of the twins' seats, the place of its first twin.

    That is its own place if it has none before it. It is NO_CARD where no card is dealt, and on all
    coups but those that are wanted. It may be so too where the seat does not matter.
    """
    seats, wanted = twins.seats, twins.wanted
    rest, known = after(shoe, held.cards), known_seats(drawing, held)
    if apply("and", *readings).suits or known.keys() & set(seats) or detail(rest) < Detail.CARD:
        firsts = [_first_twin(seats[: place + 1], wanted) for place in range(len(seats))]
        return tally([*readings, *firsts], shoe, drawing, held)
    not_split = (NO_CARD,) * len(seats)
    others = tally([wanted, *readings], shoe, drawing, held).items()
    found = {(*values, *not_split): ways for (is_wanted, *values), ways in others if not is_wanted}
    if len(found) < len(others):
        found |= _twin_events(tuple(readings), twins, drawing, held).ways(rest)
    return found


class _TwinEvents:
    """The wanted coups, split by their patterns of twins, for any shoe that knows its suits."""

    def __init__(
        self, readings: Sequence[Reading], twins: Twins, drawing: Drawing, held: Held
    ) -> None:
        every, seats = apply("and", *readings), twins.seats
        glances = every.glances | {glance("cards", hand) for hand in twins.hands}
        ranked = every.ranks | set(seats) if every.ranks else frozenset()
        listed = coup_classes(glances, ranked, drawing, held).coups
        listed = listed.some(np.flatnonzero(evaluate(twins.wanted, listed.cards)))
        matter = [evaluate(reading, listed.cards) for reading in twins.by_seat]
        read = np.where(matter, listed.cards[seats], np.int8(NO_CARD))
        coups, first_twins = _split(read)
        values = [*(evaluate(each, listed.cards).take(coups) for each in readings), *first_twins]
        sets = highest_first(_sets_of_twins(read.take(coups, axis=1), first_twins))

        distinct_values, value_numbers = distinct(values)
        self._sets, set_numbers = distinct(list(sets))
        examples, events = numbered([value_numbers, set_numbers])
        self._by_kind = Polynomial(listed.terms.some(coups), events, len(examples))
        self._values = list(zip(*distinct_values.tolist()))
        self._value_of, self._sets_of = value_numbers[examples], set_numbers[examples]

    def ways(self, shoe: Shoe) -> Tally:
        tops, bottoms = _shares(self._sets, shoe)
        by_kind = self._by_kind.ways(shoe).astype(tops.dtype)
        ways = by_kind // bottoms[self._sets_of] * tops[self._sets_of]
        sums = added_up(ways, self._value_of, len(self._values)).tolist()
        return {values: count for values, count in zip(self._values, sums) if count}


_twin_events = lru_cache(maxsize=8)(_TwinEvents)


def _first_twin(seats: Sequence[int], wanted: Reading) -> Reading:
    """For the last of these seats, as a reading of ranks and suits, which is far more work."""
    *earlier, seat = seats

    def is_twin(other: int) -> Reading:
        same_rank = apply("==", card("rank", seat), card("rank", other))
        return apply("and", same_rank, apply("==", card("suit", seat), card("suit", other)))

    first = apply("first", *map(is_twin, earlier)) if earlier else constant(0)
    return apply("if", apply("and", wanted, card("dealt", seat)), first, constant(NO_CARD))


def _split(read: Seated) -> tuple[Ints, Seated]:
    """Each coup's number, once for each pattern that it can have; and each seat's first twin."""
    coups, twins = np.arange(read.shape[1]), np.zeros((0, read.shape[1]), np.int8)
    for place, kinds in enumerate(read):
        kind = kinds[coups]
        chosen, firsts = [np.arange(len(coups))], [np.where(kind == NO_CARD, NO_CARD, place)]
        for other in range(place):
            chosen.append(np.flatnonzero((twins[other] == other) & (read[other, coups] == kind)))
            firsts.append(np.full(len(chosen[-1]), other))
        kept = np.concatenate(chosen)
        coups = coups[kept]
        twins = np.vstack([twins.take(kept, axis=1), np.concatenate(firsts).astype(np.int8)])
    return coups, twins


def _sets_of_twins(read: Seated, first_twins: Seated) -> Seated:
    """In the first seat of each set, its code; and 0 in the others."""
    sizes = np.array([(first_twins == place).sum(0, np.int8) for place in range(len(read))])
    return np.asarray((read * _SIZES + sizes) * (sizes > 0))


def _shares(sets: Seated, shoe: Shoe) -> tuple[Ways, Ways]:
    """The share of the ways to deal each column's kinds in which they make just its sets of twins.

    Gives the numerators and the denominators.
    """
    shares = np.ones((2, sets.shape[1]), integer_type(shoe.size**MOST_CARDS))
    kinds, sizes = np.divmod(sets.astype(np.int8), _SIZES)
    for kind in set(kinds[sizes > 0].tolist()):
        patterns, numbers = distinct(list(highest_first(sizes * (kinds == kind))))
        own = [_share_of_kind(kind, tuple(filter(None, n)), shoe) for n in patterns.T.tolist()]
        shares *= np.array(own, shares.dtype).T.take(numbers, axis=1)
    return shares[0], shares[1]


def _share_of_kind(kind: int, sizes: tuple[int, ...], shoe: Shoe) -> tuple[int, int]:
    deals = pow if shoe.replacement else math.perm  # so many of some like cards
    stock = zip(DECK, counts_by(shoe, Detail.CARD))
    of_kind = [copies for face, copies in stock if kind in (face.rank, face.points)]
    return _filled(sizes, tuple(of_kind), deals), deals(sum(of_kind), sum(sizes)) or 1


@lru_cache(maxsize=4096)
def _filled(
    sizes: tuple[int, ...], stock: tuple[int, ...], deals: Callable[[int, int], int]
) -> int:
    """The ways to fill sets of these sizes, each with copies of a different card of the stock."""
    if not stock or not sizes:
        return int(not sizes)
    # The first card fills one of the sets, or none.
    copies, rest = stock[0], stock[1:]
    return _filled(sizes, rest, deals) + sum(
        deals(copies, size) * _filled(sizes[:place] + sizes[place + 1 :], rest, deals)
        for place, size in enumerate(sizes)
    )
