"""The reference dealer: shuffles shoes and deals them by the casino's procedure, many at a time."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import numpy as np

from ..model.cards import BASE, MOST_CARDS, POINTS, Card, Rank
from ..model.drawing import Drawing
from ..model.procedure import Procedure, burned
from ..model.seats import DEALING_ORDER, NO_CARD, THIRDS, printed_seats
from ..model.shoe import Detail, Shoe, counts_by, detail, kind_index, kinds
from ..support.numbers import whole
from .arrays import Ints, dealt_in_order, sizes_of, take_seats

_CARDS_AT_A_TIME = 1 << 19
_CARD_BITS = 0b111111
_SUMS = 2 * BASE - 1  # that two cards' points can have
_ENDLESS_RUN = 600  # cards drawn at a time, with replacement


@dataclass(frozen=True)
class Dealt:
    """Some shoes, one to a row, and where each of their coups begins."""

    cards: Ints  # indexes into kinds(detail(shoe))
    points: Ints
    shoe: Ints  # for each coup in order, its row
    start: Ints  # and the place of its first card
    printed: tuple[int, ...] = ()  # the turns of any printed cards, which stand last in each row

    def six(self, cards: Ints) -> Ints:
        """The six cards from each coup's start, in dealing order, any printed ones among them."""
        places, row = self.shoe * cards.shape[1] + self.start, cards.ravel()
        six = [row[turn:].take(places) for turn in range(MOST_CARDS - len(self.printed))]
        for column, turn in enumerate(self.printed, -len(self.printed)):
            six.insert(turn, cards[self.shoe, column])
        return np.array(six)

    def seated(self, drawing: Drawing, level: Detail) -> tuple[Ints, Ints]:
        """The ranks and the suits in each coup's seats, for cards that are known to this level."""
        six = self.six(self.cards)
        points = dealt_in_order(drawing, _looked_up([card.points for card in kinds(level)], six))
        cards = with_next(take_seats(six, *(points[list(THIRDS)] != NO_CARD)), six)
        ranks = _looked_up([card.rank or Rank.TEN for card in kinds(level)], cards, NO_CARD)
        return ranks, _looked_up([card.suit or 0 for card in kinds(level)], cards)


def _looked_up(values: list[int], cards: Ints, for_no_card: int = 0) -> Ints:
    """Each card's value. Bytes are translated several times faster than numpy takes them."""
    table = bytes(values).ljust(256, np.int8(for_no_card).tobytes())
    return np.frombuffer(cards.tobytes().translate(table), np.int8).reshape(cards.shape)


def with_next(seated: Ints, six: Ints) -> Ints:
    """With the fifth and sixth cards in the seats for those that a coup does not use."""
    return np.concatenate([seated, six[-2:]])


def read_seed(seed: object) -> int:
    return whole(seed, "the seed", 0, 2**64 - 1)


@dataclass(frozen=True)
class Dealer:
    """The nth shoe depends only on the seed.

    Only PCG64's raw output is used, which numpy promises never to change.
    """

    shoe: Shoe
    drawing: Drawing
    procedure: Procedure
    seed: int

    @property
    def _size(self) -> int:
        return _ENDLESS_RUN if self.shoe.replacement else self.shoe.size

    @property
    def batch(self) -> int:
        """How many shoes to deal at a time."""
        return max(8, _CARDS_AT_A_TIME // self._size)

    def deal(self, first: int, shoes: int) -> Dealt:
        """So many shoes, from the one numbered `first`."""
        level, procedure = detail(self.shoe), self.procedure
        stock = np.repeat(np.arange(level, dtype=np.uint64), counts_by(self.shoe, level))
        random = np.random.PCG64(self.seed).advance(first * self._size)
        keys = random.random_raw((shoes, self._size))
        if self.shoe.replacement:
            procedure = Procedure(cut_card=6, last_coup="stop", burn="none")
            cards = (keys % np.uint64(len(stock))).astype(np.int8)
        else:  # each card rides in the low bits of a random key
            keys &= ~np.uint64(_CARD_BITS)
            keys |= stock
            keys.sort()
            cards = keys.astype(np.int8) & _CARD_BITS
        points = _looked_up([card.points for card in kinds(level)], cards)
        dealt = deal_out(cards, points, self.drawing, procedure)
        printed = _printed_turns(self.drawing)
        for card in printed.values():
            cards = np.hstack([cards, np.full((shoes, 1), kind_index(card, level), np.int8)])
            points = np.hstack([points, np.full((shoes, 1), card.points, np.int8)])
        return Dealt(cards, points, dealt.shoe, dealt.start, tuple(printed))


def _printed_turns(drawing: Drawing) -> dict[int, Card]:
    """The printed cards, by their places in the order of dealing."""
    return {DEALING_ORDER.index(seat): card for seat, card in printed_seats(drawing).items()}


def deal_shoes(
    shoe: Shoe, drawing: Drawing, procedure: Procedure, seed: int, shoes: int
) -> Iterator[Dealt]:
    dealer = Dealer(shoe, drawing, procedure, seed)
    for first in range(0, shoes, dealer.batch):
        yield dealer.deal(first, min(dealer.batch, shoes - first))


def deal_out(cards: Ints, points: Ints, drawing: Drawing, procedure: Procedure) -> Dealt:
    """Find the coups in shuffled shoes."""
    shoes, size = points.shape
    lengths, keys = _coup_lengths(drawing), _length_keys(points.ravel(), drawing)
    tops = np.arange(shoes) * size
    cuts = tops + size - procedure.cut_card  # the first card behind each cut card
    starts = np.empty(((size - procedure.cut_card) // lengths.min() + 2, shoes), np.intp)
    starts[0] = tops + np.array([burned(procedure, shown) for shown in POINTS])[points[:, 0]]
    for start, end in pairwise(starts):  # a shoe that has ended runs on, unheeded
        np.add(start, lengths.take(keys.take(start, mode="clip")), end)
    dealt = np.ones(starts.shape, bool)
    match procedure.last_coup:
        case "stop":  # the cut card has not appeared, or leads the next coup
            dealt[1:] = starts[1:] <= cuts
        case "one-more":
            dealt[1:] = starts[:-1] <= cuts
        case "one-more-unless-first":
            dealt[1:] = starts[:-1] < cuts
    rows = np.repeat(np.arange(shoes), dealt.sum(axis=0))
    return Dealt(cards, points, rows, (starts - tops).T[dealt.T])


def _length_keys(points: Ints, drawing: Drawing) -> Ints:
    """For each place, all that decides a coup's length: both hands' sums, and the fifth card."""
    turns = [points[turn : len(points) - 4 + turn] for turn in range(5)]
    for turn, card in _printed_turns(drawing).items():
        turns.insert(turn, np.array(card.points, np.int8))
    player, banker = (turns[0] + turns[2]).astype(np.int16), turns[1] + turns[3]
    return np.asarray((player * _SUMS + banker) * BASE + turns[4])


@lru_cache(maxsize=4)
def _coup_lengths(drawing: Drawing) -> Ints:
    """How many cards a coup takes from the shoe, by its key."""
    player, banker, fifth = np.indices((_SUMS, _SUMS, BASE), np.int8).reshape(3, -1)
    six = np.array([player % BASE, banker % BASE, 0 * fifth, 0 * fifth, fifth, fifth])
    return sizes_of(dealt_in_order(drawing, six)).astype(np.intp) - len(drawing.printed)
