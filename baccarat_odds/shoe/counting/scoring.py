"""What a count returns on some coups, and the search for the best one."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from ...engine.arrays import Flags, Floats, Ints
from ...engine.batch.expansion import can_expand, detail_read
from ...engine.cores import one_matrix_thread
from ...engine.dealer import Dealt
from ...engine.exact.evaluation import evaluate
from ...engine.exact.weights import number_type
from ...model.bets.bet import Bet
from ...model.cards import DECK, Suit
from ...model.shoe import Detail, coarser_kinds, counts_by
from ..expectation import Expectation, line_results
from ..simulation import Simulation
from .tags import Tags

_LARGEST_TAGS = (1, 2, 3, 6, 12)
_COST_OF_SIZE = 0.03  # the share of its earnings that a count must gain by tags twice as large
_TRIGGERS = 2_000  # that are tried on each side of zero
_NUDGE = 1e-3  # keeps a count that is exactly a trigger from rounding below it
_CAUTION = 2  # standard errors, taken from what a trigger earned


class CountingSystem(NamedTuple):
    tags: Tags
    trigger: Fraction | None = None  # None never bets
    start: Fraction | None = None  # of a running count; None for a true count


class ScoredCoups(NamedTuple):
    unseen: Ints  # a row of counts for each coup, by the kinds that the tags tell apart
    for_the_bet: Ints  # the same, by those that the bet does
    returns: Floats


class Scorer:
    """Scores a coup by its exact expectation. A bet too costly for that is scored by its result."""

    def __init__(self, bet: Bet, run: Simulation, tags: Tags | None) -> None:
        self._bet, self._run, self._drawing = bet, run, run.assumed.rules.drawing
        is_cheap, self.bet_level = can_expand(bet.reading), detail_read(bet.reading)
        self.expected = Expectation(bet, self._drawing, run.rolling) if is_cheap else None
        self.level = max(self.bet_level, tags.level if tags else Detail.POINTS)
        self.stock = np.array(counts_by(run.assumed.shoe, self.level))

    def coups(self, dealt: Dealt) -> ScoredCoups:
        run, unseen = self._run, self._run.unseen(dealt, self.level)
        if self.expected is None:
            lines = evaluate(self._bet.reading, *dealt.seated(self._drawing, self.level))
            results = np.array(line_results(self._bet, run.rolling), float)
            return ScoredCoups(unseen, unseen, results.take(lines))
        own = unseen if self.level == self.bet_level else run.unseen(dealt, self.bet_level)
        return ScoredCoups(unseen, own, self.expected(own))

    def squares(self, coups: ScoredCoups, chosen: Flags) -> Floats:
        """The square of each chosen coup's result, scored in the same way. The others have 0."""
        squares = np.where(chosen, coups.returns**2, 0)
        if self.expected and chosen.any():
            squares[chosen] = self.expected.squares(coups.for_the_bet[chosen])
        return squares

    def triggered(self, system: CountingSystem, unseen: Ints) -> Flags:
        """Whether the count is at least the trigger, worked out in whole numbers."""
        tags, trigger, start = system
        if trigger is None:
            return np.zeros(len(unseen), bool)
        # The running count is the whole shoe's, less what the unseen cards weigh.
        weights, most = tags.by(self.level), tags.sum_over(self.stock.tolist(), self.level)
        if start is None:  # 52 x running count >= trigger x unseen cards
            weights, most = [len(DECK) * tag + trigger for tag in weights], len(DECK) * most
        else:
            most += start - trigger
        scale = math.lcm(*(weight.denominator for weight in weights))
        whole, limit = [int(weight * scale) for weight in weights], math.floor(most * scale)
        kind = number_type(max(map(abs, whole)) * int(self.stock.sum()) + abs(limit))
        return np.asarray(np.einsum("sk,k->s", unseen, np.array(whole, kind)) <= limit, bool)


class Trials:
    """Some coups that the report does not use, on which any count can be tried quickly."""

    def __init__(self, scorer: Scorer, run: Simulation) -> None:
        self._scorer, self._stock = scorer, scorer.stock
        smallest = np.min_scalar_type(self._stock.max())

        def kept(dealt: Dealt) -> tuple[Ints, Floats]:
            unseen, _, returns = scorer.coups(dealt)
            return unseen.astype(smallest), returns

        self._batches = list(run.apart().each(kept))

    @one_matrix_thread()
    def with_best_triggers(self, systems: Sequence[CountingSystem]) -> dict[CountingSystem, float]:
        """And what each earned, with caution. One that loses at every trigger gets none."""
        tags = np.array([system.tags.by(self._scorer.level) for system in systems], float)
        steps = [_trigger_step(np.abs(values).max() or 1) for values in tags]
        in_steps = (values / float(step) for values, step in zip(tags, steps))
        weights = np.array([*in_steps, np.ones(len(self._stock))], np.float32)
        sums = np.zeros((len(systems), 2, 2 * _TRIGGERS + 1))
        for unseen, returns in self._batches:
            *weighed, cards = weights @ unseen.astype(np.float32).T
            wholes, scores = weights @ self._stock.astype(np.float32), (returns, returns**2)
            for system, whole, left, own in zip(systems, wholes, weighed, sums):
                counts = (whole - left) * (len(DECK) / cards if system.start is None else 1)
                places = np.clip(counts + (_TRIGGERS + _NUDGE), 0, 2 * _TRIGGERS).astype(np.intp)
                own += [np.bincount(places, each, own.shape[1]) for each in scores]
        return dict(map(_with_best_trigger, systems, steps, sums))

    def best_count(self, effects: Floats) -> CountingSystem:
        """Balanced tags in small whole numbers, with their trigger. `effects` are by kind."""
        best, most = CountingSystem(Tags.of([0] * Detail.POINTS)), -math.inf
        options = dict.fromkeys(
            tags for lead in self._leads(effects) for tags in self._rounded(lead)
        )
        for system, merit in self.with_best_triggers(list(map(CountingSystem, options))).items():
            if system.trigger is not None and any(system.tags.values):
                merit -= abs(merit) * _COST_OF_SIZE * math.log2(max(map(abs, system.tags.values)))
                if merit > most:
                    best, most = system, merit
        return best

    def _leads(self, effects: Floats) -> Iterator[Floats]:
        """Directions in which a shoe may drift to favour the bettor."""
        if effects.any():
            yield effects
        else:  # then only a glut of some kind can help
            for level in (level for level in Detail if level <= self._scorer.bet_level):
                yield -self._merged(level)[:, level - 1]
        if self._scorer.bet_level == Detail.CARD:  # or of a suit
            yield -np.array([card.suit == Suit.SPADES for card in DECK], float)
        if self._scorer.expected and effects.any():  # how the shoes that did favour it had drifted
            gained = [
                (unseen[returns > 0], returns[returns > 0]) for unseen, returns in self._batches
            ]
            if total := sum(gains.sum() for _, gains in gained):
                mean = sum(gains / unseen.sum(axis=1) @ unseen for unseen, gains in gained) / total
                yield 1 - mean * self._stock.sum() / np.maximum(self._stock, 1)

    def _merged(self, level: Detail) -> Floats:
        """A row for each kind that is followed, with a 1 under its kind at this level."""
        return np.eye(level)[coarser_kinds(self._scorer.level, level)]

    def _rounded(self, lead: Floats) -> Iterator[Tags]:
        for level in (level for level in Detail if level <= self._scorer.bet_level):
            cards = self._stock @ self._merged(level)
            means = (lead * self._stock) @ self._merged(level) / np.maximum(cards, 1)
            means = np.where(cards > 0, means - means @ cards / cards.sum(), 0)
            if np.abs(means).max() > 1e-6 * np.abs(lead).max():
                for largest in _LARGEST_TAGS:
                    tags = _balanced(means * largest / np.abs(means).max(), cards)
                    yield Tags.of(map(int, tags)).simplest()


def _with_best_trigger(
    system: CountingSystem, step: Fraction, sums: Floats
) -> tuple[CountingSystem, float]:
    """`sums` are those of the returns and of their squares, at each step of the count."""
    earned, squares = np.cumsum(sums[:, ::-1], axis=1)  # from the highest trigger down
    # Where none is sure to win, the one that came nearest will do.
    merits = np.where(earned > 0, earned - _CAUTION * np.sqrt(squares), -np.inf)
    best = int(merits.argmax())
    trigger = (system.start or 0) + (_TRIGGERS - best) * step
    return system._replace(trigger=trigger if earned[best] > 0 else None), merits[best]


def _trigger_step(largest_tag: float) -> Fraction:
    """How far apart the triggers are tried: 1 for tags of 1 to 99, and in proportion for others."""
    power = math.floor(math.log10(largest_tag))
    return Fraction(10) ** (power - 1 if largest_tag >= 10 else power)


def _balanced(ideal: Floats, cards: Floats) -> Floats:
    """Whole numbers near these, whose sum over the shoe is as near zero as steps of 1 get."""
    tags = np.rint(ideal)
    while True:
        excess = tags @ cards
        step = -np.sign(excess)
        helps = np.abs(excess + step * cards) < abs(excess)
        if not helps.any():
            return tags
        tags[np.where(helps, step * (tags - ideal), np.inf).argmin()] += step
