"""The results of coups that share a shoe: whether they may be taken as independent, or are dealt.

The effects of removal tell. The cards that one coup takes move the next coup's chances against what
the first one showed, so a shoe's coups vary less than independent ones would. The formulas are in
docs/maintainers/method.md, and benchmarks/independence.py checks them against real shoes.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import accumulate

import numpy as np

from ..coup.assumptions import Assumptions
from ..engine.arrays import Floats, Ints, dealt_in_order, every_six
from ..engine.batch.expansion import detail_read
from ..engine.cores import on_all_cores
from ..engine.dealer import Dealer, Dealt, with_next
from ..engine.exact.evaluation import evaluate
from ..engine.exact.tally import Tally, tally, tally_each
from ..engine.exact.weights import distinct
from ..model.bets.language import expression
from ..model.cards import BASE, DECK, MOST_CARDS, POINTS
from ..model.drawing import Drawing
from ..model.procedure import Procedure, burned
from ..model.readings import Reading, apply, seats_read
from ..model.seats import UNUSED
from ..model.shoe import Detail, Shoe, counts_by, detail, kinds
from .process.process import Gain

Event = tuple[int, ...]  # the value of each of some readings

HARMLESS = 0.0025  # the most that real shoes may be foreseen to move a chance

_FOR_VARIANCE = 0.25  # how far a chance moves, for each share of the variance that is lost
_FOR_MEAN = 0.4  # and for each standard deviation that the mean moves
# Effects of removal miss what only two cards do together, as in a pair. Between two coups of a shoe
# of N cards, that makes a correlation of up to about this, over N squared.
_FOR_MATCHES = {Detail.POINTS: 1, Detail.RANK: 12, Detail.CARD: 12}
_SCARCE = 0.75  # of its chance, which a result may lose by coming up on every coup of a shoe

Values = Sequence[Gain]  # what each result is worth

_BATCHES_A_LOT = 16
_CARDS_WANTED = 6 * 10**7  # shuffled in all the trials, unless their number is given
_MOST_SHOES = 2_500  # in one such trial
_USUAL_COUP = 5  # cards
_LUCK_BITS = 40


@dataclass(frozen=True)
class Results:
    """The ways of each result, by the event that the cards show.

    An event has several results if a random draw decides among them, and none if its coups are
    passed over, as ties are among decisions.
    """

    assumed: Assumptions
    readings: Sequence[Reading]
    by_event: Mapping[Event, Mapping[int, int]]
    share_counted: float = 1  # of the coups that are dealt

    @classmethod
    def of(
        cls,
        assumed: Assumptions,
        readings: Sequence[Reading],
        result_of: Callable[[Event], int | None],
    ) -> "Results":
        """Those that the cards alone decide. A result of None passes a coup over."""
        events = tally(readings, assumed.shoe, assumed.rules.drawing, assumed.held)
        by_event = {
            event: {} if (result := result_of(event)) is None else {result: ways}
            for event, ways in events.items()
        }
        counted = sum(ways for event, ways in events.items() if by_event[event])
        return cls(assumed, readings, by_event, counted / sum(events.values()))

    @cached_property
    def ways(self) -> list[int]:
        """Of each result, from 0."""
        found: Counter[int] = Counter()
        for results in self.by_event.values():
            found.update(results)
        return [found[result] for result in range(max(found, default=0) + 1)]


def is_harmless(results: Results, amounts: Iterable[Values], coups: float) -> bool:
    """Whether each of these amounts adds up over so many coups as if they were independent."""
    return foreseen_error(results, amounts, coups) <= HARMLESS


def foreseen_error(results: Results, amounts: Iterable[Values], coups: float) -> float:
    """Roughly the most that real shoes move a chance. It is infinite where cards can run out."""
    if coups <= 1 or np.count_nonzero(results.ways) <= 1:
        return 0
    if results.assumed.shoe.size < len(DECK):  # too few cards for one to stand for several
        return math.inf
    if seats_read(apply("and", *results.readings)) & set(UNUSED):  # which start the next coup
        return math.inf
    effects = _Effects(results)
    others = min(coups - 1, effects.coups_a_shoe)
    if others * effects.scarcity > _SCARCE:
        return math.inf
    errors = [0.0]
    for values in amounts:
        correlation, drift = effects.on(values)
        # A rare, large pay may make most of the variance, and yet decide few sessions.
        of_wins, _ = effects.on([int(value > 0) for value in values])
        correlation = max(correlation, of_wins)
        errors.append(_FOR_VARIANCE * others * correlation + _FOR_MEAN * drift * math.sqrt(coups))
    return max(errors)


def scarcity(results: Results) -> float:
    """The largest share of its chance that an event loses, by having come up once in the shoe."""
    return math.inf if results.assumed.shoe.size < len(DECK) else _Effects(results).scarcity


class _Effects:
    """The effects of removal, times the number of cards, with a row for each kind of card."""

    def __init__(self, results: Results) -> None:
        shoe, drawing = results.assumed.shoe, results.assumed.rules.drawing
        self._results, self._size = results, shoe.size
        self._level = detail_read(apply("and", *results.readings))
        self._shares = np.array(counts_by(shoe, self._level)) / shoe.size
        self._events = [event for event, ways in results.by_event.items() if ways]
        tallies = _less_each_kind(tuple(results.readings), shoe, drawing, self._level)
        ways = np.array([[each.get(event, 0) for event in self._events] for each in tallies], float)
        with np.errstate(invalid="ignore"):  # one card may be all that lets a coup count
            chances = ways / ways.sum(axis=1, keepdims=True)
        self._chances, self._on_chances = chances[0], shoe.size * (chances[1:] - chances[0])

        self._length, *lengths = _coup_lengths(shoe, drawing)
        by_kind = np.array([lengths[card.points] for card in kinds(self._level)])
        self._on_length = shoe.size * (by_kind - self._length)
        self.coups_a_shoe = results.share_counted * shoe.size / self._length  # of those that count
        losses = self._shares @ (self._on_chances / self._chances) ** 2
        # The chances are undefined where a card's removal leaves no coup that counts.
        self.scarcity = math.inf if np.isnan(losses).any() else float(losses.max() / shoe.size)

    def on(self, values: Values) -> tuple[float, float]:
        """The correlation between two coups' values, and how far the cut card moves their mean.

        That is in standard deviations. Both are given without their signs.
        """
        means, squares = self._by_event(values)
        variance = self._chances @ squares - (self._chances @ means) ** 2
        if len(set(values)) == 1 or variance <= 0:
            return 0, 0
        effects = self._on_chances @ means / math.sqrt(variance)
        matches = _FOR_MATCHES[self._level] / self._size**2
        drift = self._shares @ (effects * self._on_length) / (self._length * self._size)
        return self._shares @ effects**2 / self._size + matches, abs(drift)

    def _by_event(self, values: Values) -> Floats:
        """The mean of the values in each event, and that of their squares."""
        rough, rows = np.array(values, float), []
        for event in self._events:
            ways = self._results.by_event[event]
            total, found = sum(ways.values()), rough[list(ways)]
            chances = np.array([count / total for count in ways.values()])
            rows.append([chances @ found, chances @ found**2])
        return np.array(rows).T


@lru_cache(maxsize=16)
def _less_each_kind(
    readings: tuple[Reading, ...], shoe: Shoe, drawing: Drawing, level: Detail
) -> list[Tally]:
    """For the whole shoe, and then for the shoe less a card of each kind, if it has one."""
    stock = zip(kinds(level), counts_by(shoe, level))
    shoes = [shoe.without([card]) if count else shoe for card, count in stock]
    return list(tally_each(readings, [shoe, *shoes], drawing))


def _coup_lengths(shoe: Shoe, drawing: Drawing) -> list[float]:
    """The mean number of cards in a coup, for the same shoes by points."""
    tallies = _less_each_kind((expression("cards").reading,), shoe, drawing, Detail.POINTS)
    return [
        sum(cards * ways for (cards,), ways in each.items()) / sum(each.values())
        for each in tallies
    ]


class RealShoes:
    """Deals results.

    A trial starts at the top of a shoe of its own, and goes on into new ones. No two share one,
    so trials are independent, though their coups are not.
    """

    def __init__(self, results: Results, procedure: Procedure, seed: int) -> None:
        shoe, self._drawing = results.assumed.shoe, results.assumed.rules.drawing
        self._results, self._level = results, detail(shoe)
        self._dealer = Dealer(shoe, self._drawing, procedure, seed)
        self._list_results()
        self._shoes_dealt = 0
        self._events_by_points: Ints | None = None  # for every six points, where those decide
        if detail_read(apply("and", *results.readings)) == Detail.POINTS:
            six = every_six()
            seated = with_next(dealt_in_order(self._drawing, six), six)
            self._events_by_points = self._numbered(seated)
        self.lot = self._dealer.batch * _BATCHES_A_LOT
        coups_a_shoe = max(1, (shoe.size - procedure.cut_card) / _USUAL_COUP)
        self.longest = round(_MOST_SHOES * coups_a_shoe * results.share_counted)

    @property
    def spent(self) -> float:
        return self._shoes_dealt * self._dealer.shoe.size / _CARDS_WANTED

    def deal(self, trials: int, coups: range) -> Iterator[tuple[slice, Ints]]:
        most_coups = len(coups) if self._results.share_counted == 1 else self._dealer.shoe.size
        batch, dealer = self._dealer.batch, self._dealer_for(most_coups)

        def dealt(first: int) -> tuple[slice, Ints]:
            number = self._shoes_dealt + first
            shoes = dealer.deal(number, min(batch, trials - first))
            return slice(first, first + batch), self._by_shoe(shoes, number)

        yield from on_all_cores(dealt, range(0, trials, batch))
        self._shoes_dealt += trials

    def _list_results(self) -> None:
        """Event n shares out the stretch from n to n + 1 among its results, by their chances."""
        self._no_coup = len(self._results.ways)
        listed, ends = [], []
        for number, results in enumerate(self._results.by_event.values()):
            ways = results or {self._no_coup: 1}
            listed += list(ways)
            total = sum(ways.values())
            ends += [number + part / total for part in accumulate(ways.values())]
        self._listed = np.array(listed, np.min_scalar_type(self._no_coup))
        self._ends = np.array(ends)

    def _dealer_for(self, coups: int) -> Dealer:
        """To save time, it cuts off the cards that so few coups cannot reach."""
        dealer = self._dealer
        reached = max(burned(dealer.procedure, shown) for shown in POINTS) + MOST_CARDS * coups
        cut_card = max(dealer.procedure.cut_card, dealer.shoe.size - reached)
        return replace(dealer, procedure=replace(dealer.procedure, cut_card=cut_card))

    def _by_shoe(self, dealt: Dealt, first_shoe: int) -> Ints:
        """The results, with a column for each shoe."""
        results, shoes = self._drawn(self._events(dealt), first_shoe), dealt.shoe
        if self._results.share_counted < 1:
            are_counted = results != self._no_coup
            results, shoes = results[are_counted], shoes[are_counted]
        lengths = np.bincount(shoes, minlength=len(dealt.cards))
        are_dealt = np.arange(max(1, lengths.max())) < lengths[:, None]
        table = np.full(are_dealt.shape, self._no_coup, results.dtype)
        table[are_dealt] = results
        return table.T

    def _drawn(self, events: Ints, first_shoe: int) -> Ints:
        """A result for each of these events."""
        if len(self._listed) == len(self._results.by_event):
            return np.asarray(self._listed.take(events))
        bits = np.random.PCG64([self._dealer.seed, first_shoe, 1]).random_raw(len(events))
        luck = (bits >> np.uint64(64 - _LUCK_BITS)) / 2**_LUCK_BITS
        return np.asarray(self._listed.take(np.searchsorted(self._ends, events + luck, "right")))

    def _events(self, dealt: Dealt) -> Ints:
        """The number of each coup's event."""
        if self._events_by_points is None:
            return self._numbered(*dealt.seated(self._drawing, self._level))
        keys = np.ravel_multi_index(tuple(dealt.six(dealt.points)), (BASE,) * MOST_CARDS)
        return np.asarray(self._events_by_points.take(keys))

    def _numbered(self, cards: Ints, suits: Ints | None = None) -> Ints:
        """The events of some seated coups. One that this shoe cannot deal gets 0."""
        number_of = {event: number for number, event in enumerate(self._results.by_event)}
        values = [evaluate(reading, cards, suits) for reading in self._results.readings]
        events, of_coup = distinct(values)
        numbers = [number_of.get(event, 0) for event in zip(*events.tolist())]
        return np.array(numbers, np.min_scalar_type(len(number_of))).take(of_coup)
