"""Which cards of a coup are twins: the same rank and suit, from different decks.

Only cards of one kind can be twins. So the walk stays by kinds, each coup is split by its pattern
of twins, and a pattern takes its share of the ways to fill those seats with that kind.
"""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np

from ...model.cards import DECK, Rank
from ...model.drawing import Drawing
from ...model.held import Held
from ...model.readings import Reading, apply, card, constant, glance
from ...model.seats import NO_CARD, TEN
from ...model.shoe import Detail, Shoe, after, counts_by, detail
from ..arrays import Ints, Seated, Ways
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
    tops, bottoms = _shares(sets[:, set_examples], shoe)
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


def _shares(sets: Seated, shoe: Shoe) -> tuple[Ways, Ways]:
    """The share of the ways to deal each column's kinds in which they make just its sets of twins.

    Gives the numerators and the denominators.
    """
    shares = np.ones((2, sets.shape[1]), object)
    for kind in (TEN, *Rank):
        sizes = highest_first(np.where(sets // _SIZES == kind, sets % _SIZES, 0))
        holding = np.flatnonzero(sizes[0])
        if len(holding):
            examples, patterns = numbered(sizes[:, holding])
            distinct = sizes[:, holding[examples]].T.tolist()
            own = [_share_of_kind(kind, tuple(filter(None, each)), shoe) for each in distinct]
            shares[:, holding] *= np.array(own, object).T[:, patterns]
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
