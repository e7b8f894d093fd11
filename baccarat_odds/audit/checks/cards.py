"""The cards against the shoe: their values, pairs and suits, their places, and their neighbours.

Only the first four cards count, since whether a third is dealt depends on them.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from ...engine.arrays import Ints, points_of
from ...engine.exact.weights import weigh
from ...model.cards import CODED, DECK, POINTS, Rank, Suit
from ...model.seats import BANKER, PLAYER, STARTS
from ...model.shoe import Detail, counts_by, detail, kinds
from ..read.evidence import SUITS, Evidence
from ..read.options import Reading
from ..statistics import LEAST_EXPECTED, Fit
from . import Check, Outcome, belongs, not_run

_PAIRS = [
    f"coups in which {who}"
    for who in ("neither pairs", "only Banker pairs", "only Player pairs", "both pair")
]

_CODES = len(CODED)
_PLACES = 128  # coups of a shoe that are looked at
_REACHED = 0.9  # the share of shoes that must get to a place; the cut card selects the later ones
_FEWEST_SHOES = 20
_BY_PLACE, _NEIGHBOURS = "place in the shoe", "neighbouring cards"
CARD_TESTS = ("card values", "pairs", "card frequencies", "suits", _BY_PLACE, _NEIGHBOURS)
_IS_PRINTED = "a card is printed on the table"


class StartingCards(Check):
    depends_on_the_shoe = True

    def start(self) -> None:
        self._rank_pairs, self._points_pairs = np.zeros((2, len(_PAIRS)), int)
        self._by_place = np.zeros((_PLACES, _CODES), int)
        self._neighbours = np.zeros((_CODES, _CODES), int)
        self._coins = np.random.default_rng(0)

    def begin(self, reading: Reading) -> None:
        self._shoe, self._dealt = -1, 0  # the open shoe, and its coups so far

    def add(self, coups: Evidence) -> None:
        rows = np.arange(len(coups))
        first = np.diff(coups.shoe, prepend=self._shoe) != 0
        place = rows - np.maximum.accumulate(np.where(first, rows, -self._dealt))
        self._shoe, self._dealt = coups.shoe[-1], place[-1] + 1
        placed = coups.has_cards & (coups.shoe >= 0) & (place < _PLACES)
        keys = place[placed] * _CODES + coups.codes[self.setting.starts].compress(placed, axis=1)
        self._by_place += np.bincount(keys.ravel(), minlength=_PLACES * _CODES).reshape(_PLACES, -1)

        coups = coups.where(coups.has_cards)
        starts = coups.cards[list(STARTS)]
        self._rank_pairs += np.bincount(_pair_cases(starts), minlength=len(_PAIRS))
        self._points_pairs += np.bincount(_pair_cases(points_of(starts)), minlength=len(_PAIRS))

        # A log may sort each hand's first two cards, so a coin says which of them meets which.
        player, banker = (coups.codes[list(hand[:2])].astype(np.int16) for hand in (PLAYER, BANKER))
        banker = np.where(self._coins.random(len(coups)) < 0.5, banker, banker[::-1])
        pairs = (player * _CODES + banker).ravel()
        self._neighbours += np.bincount(pairs, minlength=_CODES**2).reshape(_CODES, -1)

    def results(self) -> Iterator[Outcome]:
        having = int(self._rank_pairs.sum())
        if why := self.setting.why_not(having, "cards"):
            yield from (not_run(test, why) for test in CARD_TESTS)
            return
        shoe, codes = self.setting.shoe, self.setting.starting_cards
        level, doubt = self.setting.detail, self.setting.doubt_with(having)

        def fit(test: str, observed: Ints, stock: Sequence[int] | Ints, names: list[str]) -> Fit:
            chances, in_cards = np.array(stock) / shoe.size, len(self.setting.starts) * doubt
            by_cell = test != "card values"
            return Fit(test, shoe, observed, chances, in_cards, names, by_cell)

        values = [f"starting cards worth {points}" for points in POINTS]
        yield fit("card values", codes @ belongs(Detail.POINTS), shoe.counts, values)
        yield self._pairs(level, doubt)
        if level >= Detail.RANK:
            names = [f"starting {card.plural}" for card in kinds(level)]
            each = fit("card frequencies", codes @ belongs(level), counts_by(shoe, level), names)
            ranks = np.array([card.rank for card in kinds(level)])
            by_rank = {f"starting {card.plural}": ranks == card.rank for card in kinds(Detail.RANK)}
            yield replace(each, margins=by_rank)
        else:
            why = "the cards read do not always tell 10, J, Q and K apart"
            yield not_run("card frequencies", why)
        if codes[SUITS[:-1] < 0].any() or detail(shoe) < Detail.CARD:
            yield not_run("suits", "it needs a suit to be read for every card")
        else:
            counts = (codes[-len(DECK) :], counts_by(shoe, Detail.CARD))
            observed, stock = (np.reshape(each, (len(Suit), -1)).sum(axis=1) for each in counts)
            yield fit("suits", observed, stock, [f"starting {suit.name.lower()}" for suit in Suit])
        yield self._places(level, doubt * len(self.setting.starts))
        yield self._steps(level, doubt * 2)

    def _pairs(self, level: Detail, doubt: int) -> Outcome:
        if self.setting.printed:
            return not_run("pairs", _IS_PRINTED)
        by_rank = level >= Detail.RANK
        cards = np.array(list(Rank) if by_rank else POINTS)
        four = cards[np.indices([len(cards)] * len(STARTS))].reshape(len(STARTS), -1)
        ways = weigh(four, self.setting.shoe).astype(float)
        chances = np.bincount(_pair_cases(four), ways) / ways.sum()
        observed = self._rank_pairs if by_rank else self._points_pairs
        names = _PAIRS if by_rank else [f"{name} by points" for name in _PAIRS]
        return Fit("pairs", self.setting.shoe, observed, chances, doubt, names)

    def _places(self, level: Detail, doubt: int) -> Outcome:
        shoe, dealt = self.setting.shoe, self._by_place.sum(axis=1)
        if dealt[0] < _FEWEST_SHOES * len(self.setting.starts):
            return not_run(_BY_PLACE, f"it needs a shoe column with {_FEWEST_SHOES} shoes or more")
        reached = int((dealt >= _REACHED * dealt[0]).sum())
        chances = np.array(counts_by(shoe, level)) / shoe.size
        # A poor shuffle shows most at the top of the shoe, so the stretches grow from there.
        first = int(np.ceil(LEAST_EXPECTED / (chances[chances > 0].min() * _REACHED * dealt[0])))
        starts = [0, *(start for n in range(7) if (start := first << n) <= reached - first)]
        observed = np.add.reduceat(self._by_place[:reached] @ belongs(level), starts)
        shares = np.outer(observed.sum(axis=1) / observed.sum(), chances).ravel()
        stretches = [f"a shoe's coups {a + 1}-{b}" for a, b in pairwise([*starts, reached])]
        names = [f"{card.plural} in {where}" for where in stretches for card in kinds(level)]
        fit = Fit(_BY_PLACE, shoe, observed.ravel(), shares, doubt, names, by_cell=True)
        return replace(fit, constraints=len(starts))

    def _steps(self, level: Detail, doubt: int) -> Outcome:
        """How far apart two cards dealt to opposite hands are, in rank and in suit."""
        if self.setting.printed:
            return not_run(_NEIGHBOURS, _IS_PRINTED)
        shoe = self.setting.shoe
        stock = np.array(counts_by(shoe, level), float)
        ways = np.outer(stock, stock) - (0 if shoe.replacement else np.diag(stock))
        observed = belongs(level).T @ self._neighbours @ belongs(level)
        steps, names = _step_numbers(level)
        counts, chances = (np.bincount(steps.ravel(), each.ravel()) for each in (observed, ways))
        return Fit(_NEIGHBOURS, shoe, counts, chances / ways.sum(), doubt, names, by_cell=True)


def _pair_cases(four: Ints) -> Ints:
    return np.asarray(2 * (four[0] == four[1]) + (four[2] == four[3]))


def _step_numbers(level: Detail) -> tuple[Ints, list[str]]:
    ranks, unit = (len(Rank), "ranks") if level >= Detail.RANK else (level.value, "points")
    suit, rank = np.divmod(np.arange(level), ranks)
    steps = (suit - suit[:, None]) % len(Suit) * ranks + (rank - rank[:, None]) % ranks
    suits = [f" and {n} suits" for n in range(len(Suit))] if level == Detail.CARD else [""]
    words = "sampled neighbours with Banker's card {} {}{} on from Player's, counting round"
    apart = [words.format(n, unit, and_suits) for and_suits in suits for n in range(ranks)]
    return steps, ["sampled neighbours that are alike", *apart[1:]]
