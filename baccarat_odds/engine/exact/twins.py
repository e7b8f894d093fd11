"""Which cards of a coup are twins: the same rank and suit, from different decks.

Only cards of one kind can be twins. So the walk stays by kinds, each coup is split by its pattern
of twins, and a pattern takes its share of the ways to fill those seats with that kind.
"""

import math
from collections import Counter
from collections.abc import Sequence
from functools import cache

import numpy as np

from ...model.cards import DECK, Rank
from ...model.drawing import Drawing
from ...model.held import Held
from ...model.readings import Reading, apply, card, constant, glance
from ...model.seats import NO_CARD, TEN
from ...model.shoe import Detail, Shoe, after, counts_by, detail
from ..arrays import Ints, Seated
from .classes import coup_classes
from .evaluation import evaluate
from .every_coup import ListedCoups, known_seats
from .tally import Tally, check_known, tally
from .weights import Polynomial, highest_first, numbered

_SIZES = 8  # a set of twins is coded as its kind times this, plus its size


def tally_twins(
    readings: Sequence[Reading],
    hands: Sequence[Sequence[int]],
    wanted: Reading,
    shoe: Shoe,
    drawing: Drawing,
    held: Held,
) -> Tally:
    """As `tally`, and then for each seat of `hands`, in order, the place of its first twin.

    That is its own place if it has none before it. It is NO_CARD where no card is dealt, and on all
    coups but those that are `wanted`. A coup may be counted with a hand's cards in another order.
    """
    seats = sorted({seat for hand in hands for seat in hand})
    every = apply("and", wanted, *readings)
    rest, known = after(shoe, held.cards), known_seats(drawing, held)
    if every.suits or known.keys() & set(seats) or detail(rest) < Detail.CARD:
        twins = [_first_twin(seats[: place + 1], wanted) for place in range(len(seats))]
        return tally([*readings, *twins], shoe, drawing, held)
    check_known(every, drawing, held)
    glances = every.glances | {glance("cards", hand) for hand in hands}
    ranked = every.ranks | set(seats) if every.ranks else frozenset()
    coups = coup_classes(glances, ranked, drawing, held).coups
    chosen = np.flatnonzero(evaluate(wanted, coups.cards))
    not_split = (NO_CARD,) * len(seats)
    others = tally([wanted, *readings], shoe, drawing, held).items()
    found = {(*values, *not_split): ways for (is_wanted, *values), ways in others if not is_wanted}
    if len(chosen):
        found |= _by_twins(readings, coups.some(chosen), seats, rest)
    return found


def _by_twins(
    readings: Sequence[Reading], listed: ListedCoups, seats: list[int], shoe: Shoe
) -> Tally:
    cards = listed.cards
    coups, first_twins = _split(cards[seats])
    values = np.array([*(evaluate(reading, cards)[coups] for reading in readings), *first_twins])
    sets = highest_first(_sets_of_twins(cards[seats].take(coups, axis=1), first_twins))

    value_examples, value_numbers = numbered(values)
    set_examples, set_numbers = numbered(sets)
    examples, events = numbered([value_numbers, set_numbers])
    by_kind = Polynomial(listed.terms.some(coups), events, len(examples)).ways(shoe)
    shares = _Shares(shoe)
    tops, bottoms = np.array(list(map(shares.of, sets[:, set_examples].T.tolist())), object).T
    ways = np.zeros(len(value_examples), object)
    own = set_numbers[examples]
    np.add.at(ways, value_numbers[examples], by_kind // bottoms[own] * tops[own])
    found = zip(map(tuple, values[:, value_examples].T.tolist()), ways.tolist())
    return {key: count for key, count in found if count}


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
    sizes = np.array([(first_twins == place).sum(axis=0) for place in range(len(read))], np.int8)
    return np.where(sizes > 0, read * _SIZES + sizes, 0).astype(np.int8)


class _Shares:
    """The share of the ways to deal some kinds in which they make just these sets of twins."""

    def __init__(self, shoe: Shoe) -> None:
        self._deals = pow if shoe.replacement else math.perm  # so many of some like cards
        self._copies: dict[int, list[int]] = {kind: [] for kind in (TEN, *Rank)}
        for face, copies in zip(DECK, counts_by(shoe, Detail.CARD)):
            for kind in {face.rank or TEN, face.points}:
                self._copies[kind].append(copies)
        self._of_kind = cache(self._share_of_kind)

    def of(self, codes: Sequence[int]) -> tuple[int, int]:
        """As a numerator and a denominator."""
        sizes: dict[int, tuple[int, ...]] = {}
        for kind, size in (divmod(code, _SIZES) for code in codes if code):
            sizes[kind] = (*sizes.get(kind, ()), size)
        shares = [self._of_kind(kind, own) for kind, own in sizes.items()]
        return math.prod(top for top, _ in shares), math.prod(bottom for _, bottom in shares)

    def _share_of_kind(self, kind: int, sizes: tuple[int, ...]) -> tuple[int, int]:
        # Each different card in turn fills one of the sets that are left, or none.
        ways: Counter[tuple[int, ...]] = Counter({sizes: 1})
        for copies in self._copies[kind]:
            for left, count in list(ways.items()):
                for place, size in enumerate(left):
                    ways[left[:place] + left[place + 1 :]] += count * self._deals(copies, size)
        return ways[()], self._deals(sum(self._copies[kind]), sum(sizes)) or 1
