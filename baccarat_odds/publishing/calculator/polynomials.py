"""The ways of each setting of a bet, as polynomials in the counts of any shoe.

All sequences start as a loss, and each polynomial transfers some to another setting. The first
ones look at no suit. Later ones transfer the few coups on which suits or twins make a difference.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from ...coup.settling.luck import CardCounts, repeats
from ...engine.arrays import Ints, Seated
from ...engine.exact.evaluation import evaluate
from ...engine.exact.suits import SuitGroups
from ...engine.exact.tally import check_known
from ...engine.exact.weights import distinct, highest_first, numbered
from ...model.bets.amounts import Bonus
from ...model.drawing import Drawing
from ...model.readings import Glance, Reading, apply
from ...model.seats import NO_CARD, printed_seats
from ...support.errors import InputError
from ...support.parts import parted
from .coarsest import Classes, Coups, FewestCoups, distinctions, fewest_coups
from .packing import ROLES, packed_coefficients, packed_terms

MAX_COUPS = 4_000_000  # that are looked at for one bet's suits
MAX_TERMS = 300_000  # that the page weighs for them
MAX_SETTINGS = 500

Values = tuple[int, ...]  # of the readings
TwinSets = tuple[tuple[int, ...], ...]  # seats that hold the same card, of different decks
SuitBox = tuple[int | None, ...]  # for each seat, a class of suits; None is any


class Setting(NamedTuple):
    """All that the cards decide of a bet's pay."""

    values: Values
    twins: CardCounts = ()  # empty if no two cards with a bonus are twins


class Transfer(NamedTuple):
    """A polynomial that counts the sequences which have setting `to`, in place of `source`.

    It is summed over `suits`, each of which gives the suits of role 1, role 2 and so on. With
    twins, a card's role is instead the size of a set of twins, which no other such set matches.
    """

    source: Setting
    to: Setting
    terms: str
    coefficients: str
    tens: Classes
    suits: tuple[Classes, ...] = ((),)


def transfers(
    readings: Sequence[Reading],
    loss: Values,
    drawing: Drawing,
    bonuses: Callable[[Values], Sequence[Bonus]],
    at_twins: frozenset[Glance],
) -> list[Transfer]:
    """`bonuses` gives those that a coup is paid by, and `at_twins` is all that any of them sees."""
    every = apply("first", *readings)
    may_be_twins = {seat for each in at_twins for seat in each.seats}
    check_known(every, drawing)
    if may_be_twins and (every.suits or may_be_twins & printed_seats(drawing).keys()):
        raise InputError("It mixes bonus cards with suits, or with a printed card.")
    tens, suits = distinctions(every)
    ranked = every.ranks | every.suits | may_be_twins
    coups = fewest_coups(every.glances | at_twins, ranked, tens, drawing)
    cards = coups.example_cards(tens, drawing)
    if every.suits:
        by_suit = _BySuit(readings, cards, suits, drawing)
        values, events = by_suit.values, by_suit.usual_events
        more = list(by_suit.transfers(coups, tens))
    else:
        values, events = _listed(*distinct([evaluate(reading, cards) for reading in readings]))
        more = [
            transfer
            for event, own in enumerate(values)
            if bonuses(own)
            for transfer in _of_twins(own, coups.like(events == event), bonuses(own), tens)
        ]
    return [*_suitless(coups, values, events, loss, tens), *more]


def _listed(values: Ints, events: Ints) -> tuple[list[Values], Ints]:
    check_size(values.shape[1], MAX_SETTINGS)
    return list(zip(*values.tolist())), events


def _sums(keys: Ints, orders: Ints) -> Ints:
    """There are too few coups for a float to lose a digit."""
    return np.bincount(keys, orders).astype(np.int64)


def _suitless(
    coups: FewestCoups, values: list[Values], events: Ints, loss: Values, tens: Classes
) -> Iterator[Transfer]:
    """`events` has each example's place among the `values`."""
    for event, own in enumerate(values):
        if own != loss and len(places := np.flatnonzero((events == event).take(coups.example_of))):
            terms, orders = coups.terms.of_coup.take(places), coups.every.orders.take(places)
            texts = coups.packed_terms, packed_coefficients(_sums(terms, orders))
            yield Transfer(Setting(loss), Setting(own), *texts, tens)


def _collected(parts: Sequence[Coups]) -> tuple[Seated, Ints]:
    """Terms and their coefficients, from coups that have codes in place of kinds."""
    codes = highest_first(np.concatenate([part.kinds for part in parts], axis=1))
    examples, terms = numbered(codes)
    return codes[:, examples], _sums(terms, np.concatenate([part.orders for part in parts]))


def _of_twins(
    values: Values, coups: Coups, bonuses: Sequence[Bonus], tens: Classes
) -> Iterator[Transfer]:
    """Every pattern of twins but that of none, which is what the suitless polynomial assumed."""
    seats = tuple(sorted({seat for bonus in bonuses for seat in bonus.seats}))
    sums: dict[CardCounts, list[Coups]] = defaultdict(list)
    for sets in _partitions(seats):
        first_twins = {seat: each[0] for each in sets for seat in each}
        fits = (coups.kinds[list(first_twins)] == coups.kinds[list(first_twins.values())]).all(0)
        if len(sets) < len(seats) and fits.any():
            own = coups.only(fits)
            terms = Coups(_twin_codes(own.kinds, sets), own.orders)
            sums[repeats(bonuses, first_twins)].append(terms)
    for twins, parts in sums.items():
        codes, coefficients = _collected(parts)
        texts = packed_terms(codes), packed_coefficients(coefficients)
        yield Transfer(Setting(values), Setting(values, twins), *texts, tens)


def _twin_codes(kinds: Seated, sets: TwinSets) -> Seated:
    """One code stands for a whole set. A lone card of its kind is like any other."""
    codes = kinds * np.int8(ROLES)
    firsts = kinds[[each[0] for each in sets]]
    for first, *others in sets:
        has_rival = (firsts == kinds[first]).sum(axis=0) > 1
        codes[first] += 1 + len(others) if others else has_rival
        codes[others] = NO_CARD * ROLES
    return codes


@cache
def _partitions(seats: tuple[int, ...]) -> list[TwinSets]:
    if not seats:
        return [()]
    *earlier, last = seats
    return [
        (*sets[:place], (*joined, last), *sets[place + 1 :])
        for sets in _partitions(tuple(earlier))
        for place, joined in enumerate([*sets, ()])
    ]


class _BySuit:
    """Coups in groups that the readings can tell apart by suits alone, and each group's events."""

    def __init__(
        self, readings: Sequence[Reading], cards: Seated, classes: Classes, drawing: Drawing
    ) -> None:
        suits = [members[0] for members in classes]
        groups = SuitGroups(readings, cards, printed_seats(drawing), suits)
        self._classes, self._seats, self._groups = classes, groups.seats, groups.of_coup
        check_size(groups.cases, MAX_COUPS)
        self.values, events = _listed(*groups.events())
        self._events = events.reshape(len(events), *groups.shape)
        self._usual = np.array([np.bincount(np.ravel(own)).argmax() for own in self._events])
        self.usual_events = self._usual[self._groups]

    def transfers(self, coups: FewestCoups, tens: Classes) -> Iterator[Transfer]:
        """Boxes of one shape share their terms, and differ only in the suits of their roles."""
        sums: dict[tuple[int, int, tuple[Classes, ...]], list[Coups]] = defaultdict(list)
        looked_at = 0
        for groups in self._alike():
            usual = int(self._usual[groups[0]])
            own = coups.like(np.isin(self._groups, groups))
            for (event, roles), suits in self._shapes(groups[0]).items():
                looked_at += len(own.orders)
                check_size(looked_at, MAX_COUPS)
                codes = own.kinds * np.int8(ROLES)
                codes[self._seats] += np.array(roles, np.int8)[:, None]
                sums[usual, event, tuple(suits)].append(Coups(codes, own.orders))
        weighed = 0
        for (usual, event, every_suits), parts in sums.items():
            terms, coefficients = _collected(parts)
            weighed += len(coefficients) * len(every_suits)
            check_size(weighed, MAX_TERMS)
            source, to = Setting(self.values[usual]), Setting(self.values[event])
            texts = packed_terms(terms), packed_coefficients(coefficients)
            yield Transfer(source, to, *texts, tens, every_suits)

    def _alike(self) -> list[list[int]]:
        """Groups that have the same events, if those differ by suit."""
        groups = [n for n, events in enumerate(self._events) if (events != self._usual[n]).any()]
        return parted(groups, lambda group: self._events[group].tobytes())

    def _shapes(self, group: int) -> dict[tuple[int, tuple[int, ...]], list[Classes]]:
        """By an event and each seat's role: every choice of suits for those roles."""
        shapes = defaultdict(list)
        for box, event in _boxes(self._events[group], self._usual[group]):
            used = [number for number in dict.fromkeys(box) if number is not None]
            roles = tuple(0 if number is None else used.index(number) + 1 for number in box)
            shapes[event, roles].append(tuple(self._classes[number] for number in used))
        return shapes


def _boxes(events: Ints, usual: int) -> Iterator[tuple[SuitBox, int]]:
    """The patterns of suits that give another event than the usual one. Each axis is a seat."""
    if (events == usual).all():
        return
    if not events.ndim:
        yield (), int(events)
        return
    choices = [None] if (events == events[0]).all() else range(len(events))
    for choice in choices:
        for box, event in _boxes(events[choice or 0], usual):
            yield (choice, *box), event


def check_size(size: int, limit: int) -> None:
    if size > limit:
        raise InputError("It would make the page too large and too slow.")
