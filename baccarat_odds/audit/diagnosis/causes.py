"""Root causes: the fewest faults that explain the most of what is illegal.

Starting from a dealer who makes no mistake, take whichever fault explains most and contradicts
little, and go on until none does. What is left over is reported as it stands. If that is much, the
true faults are not among those known, so it is told only as the coups show it.
"""

from collections.abc import Iterable, Iterator
from functools import cached_property, reduce
from typing import NamedTuple

import numpy as np

from ...engine.arrays import Flags, Floats, Ints, starts_of
from ...model.cards import NATURAL, TEN_RANKS
from ...model.drawing import Drawing
from ...model.seats import NO_CARD, THIRDS
from ...support.parts import parted
from .cells import TABLE_SPOTS, LearnedRules, Spot, played_wrongly, way_of
from .conduct import BANKER_DRAW, Conduct, DistinctCoups
from .faults import (
    ALWAYS_FULL,
    KNOWN,
    LEFT_OVER,
    OWN_THIRD,
    SLIPS,
    Aspect,
    Fault,
    general_faults,
)

_SEARCHED = {True: 2_500, False: 5_000}  # distinct coups, illegal and legal
_CONTRADICTED = 0.1  # the most that a fault may get wrong, for each thing that it explains
_FEW_SLIPS = 0.05  # of the wrong draws, totals or winners, which the faults found may leave
# Things explained, before a fault wider than one cell is believed. Many could explain a few.
FEWEST: dict[Aspect, int] = {"draws": 8, "totals": 8, "winner": 3}
_MOST_CAUSES = 100
_THOROUGH = 3  # causes, for each of which every guess is tried afresh
ROWS: dict[Aspect, slice] = {"draws": slice(0, 2), "totals": slice(2, 4), "winner": slice(4, 5)}


class Guess(NamedTuple):
    fault: Fault
    fewest: int
    spot: Spot | None = None


def changed_by(guesses: Iterable[Guess], conduct: Conduct) -> Conduct:
    return reduce(lambda so_far, guess: guess.fault.change(so_far), guesses, conduct)


class Diagnosis:
    def __init__(self, coups: DistinctCoups, drawing: Drawing) -> None:
        self.coups, self.drawing, self.right = coups, drawing, Conduct(drawing)
        self.misses = coups.misses(self.right)
        self.illegal = self.misses.any(axis=0)
        self.chosen = self._fewest_causes() if self.illegal.any() else []
        self.is_solved = not self.illegal.any() or not self._unsolved(self.chosen)
        if not self.is_solved:
            self.chosen = self._causes(self._plain_guesses())
        self.conduct = self.conduct_with(self.chosen)

    def _fewest_causes(self) -> list[Guess]:
        """Several columns of Banker's table may be only pieces of some rows."""
        guesses = self._guesses()
        chosen = self._causes(guesses)
        if len(chosen) < 2 or all(guess.fault.name != "banker-column" for guess in chosen):
            return chosen
        ways = chosen, self._causes([g for g in guesses if g.fault.name != "banker-column"])
        return min(ways, key=lambda way: (self._unexplained_by(way), len(self._grouped(way))))

    def _causes(self, guesses: list[Guess]) -> list[Guess]:
        """A fault that another must partly undo is not what happened, so it is ruled out."""
        chosen = self._needed(list(self._search(guesses)))
        left = self._unexplained_by(chosen)
        undone = [guess for guess in chosen if self._unexplained_by([*chosen, guess]) > left]
        return self._causes([g for g in guesses if g not in undone]) if undone else chosen

    def _errors(self, guesses: list[Guess], aspect: Aspect) -> float:
        """The coups with an error of one kind that these faults do not explain."""
        sample, weights = self._sample
        return float(sample.misses(self.conduct_with(guesses))[ROWS[aspect]].any(axis=0) @ weights)

    def _unsolved(self, guesses: list[Guess]) -> list[Aspect]:
        return [a for a in ROWS if self._errors(guesses, a) > _FEW_SLIPS * self._errors([], a)]

    def _plain_guesses(self) -> list[Guess]:
        """The faults that did solve one kind of error, those known ones that no coup belies, and
        cards that are plainly left over."""
        chosen, fewest = self.chosen, FEWEST["draws"]
        solved = ROWS.keys() - self._unsolved(chosen)

        def solves(guess: Guess) -> bool:
            others = [other for other in chosen if other is not guess]
            return any(self._errors(others, a) > self._errors(chosen, a) for a in solved)

        def stands(guess: Guess) -> bool:
            alone = self.conduct_with([guess])  # one of mere cells may be a piece of a larger one
            is_a_rule = guess.fault in KNOWN and alone.drawing == self.drawing
            return is_a_rule and not (self.coups.misses(alone) & ~self.misses).any()

        # A card may be the last coup's by chance, but not in a third of those that are illegal.
        a_third = int(self.coups.times[self.illegal].sum()) // 3
        kept = [guess for guess in chosen if solves(guess) or stands(guess)]
        return [*kept, Guess(LEFT_OVER, max(fewest, a_third))]

    def conduct_with(self, guesses: Iterable[Guess]) -> Conduct:
        return changed_by(guesses, self.right)

    @cached_property
    def _sample(self) -> tuple[DistinctCoups, Floats]:
        """Some of the coups, and how many coups each stands for."""
        rows, weights = [], []
        for illegal, most in _SEARCHED.items():
            kind = np.flatnonzero(self.illegal == illegal)
            some = np.random.default_rng(0).permutation(kind)[:most] if len(kind) > most else kind
            rows.append(some)
            weights.append(self.coups.times[some] * len(kind) / max(1, len(some)))
        return self.coups.take(np.concatenate(rows)), np.concatenate(weights)

    def _guesses(self) -> list[Guess]:
        """Narrow ones first, so that a wider fault is believed only if it explains more."""
        spots = list(TABLE_SPOTS)
        tens = [spot for spot in spots if spot.hand == "banker" and spot.third == 0]
        spots += [spot._replace(rank=rank) for spot in tens for rank in TEN_RANKS]
        guesses = []
        for spot in spots:
            cause = "rank-as-third-card" if spot.rank else "wrong-cell"
            what, rule = played_wrongly([spot], self.drawing)
            fault = Fault(cause, what, spot.flipped(self.drawing), rule=rule)
            seen_directly = self.coups.has_cards.any() and not spot.rank
            guesses.append(Guess(fault, 1 if seen_directly else 2, spot))
        guesses += [Guess(fault, FEWEST[fault.aspect]) for fault in general_faults()]
        return [guess for guess in guesses if self._could_show(guess.fault)]

    @cached_property
    def _plays_tens_apart(self) -> bool:
        """Whether Banker, on some one total, both drew and stood against a card worth 0."""
        table = LearnedRules.of(self.coups, self.right, self.drawing)
        return any(0 < table.drew[s] < table.seen[s] for s in TABLE_SPOTS if s.third == 0)

    def _could_show(self, fault: Fault) -> bool:
        """Some faults would excuse too much, unless the log has their own sign."""
        if fault.name == "rank-as-third-card":
            return self._plays_tens_apart or not self.coups.has_cards.any()
        if fault not in (ALWAYS_FULL, OWN_THIRD) or not self.coups.has_cards.any():
            return True
        coups, drew = self.coups, self.coups.cards[list(THIRDS)] != NO_CARD
        if fault == ALWAYS_FULL:
            return bool(drew[:, coups.has_cards].all())
        # Going by a card of his own, Banker draws wrongly as often as he stands wrongly.
        goes_on = np.max(starts_of(coups.cards), axis=0) < NATURAL
        wrong = self.misses[BANKER_DRAW] & drew[0] & goes_on
        return bool(3 * coups.times[wrong & drew[1]].sum() >= coups.times[wrong].sum())

    def _search(self, guesses: list[Guess]) -> Iterator[Guess]:
        (sample, weights), conduct = self._sample, self.right
        explains: dict[int, float] = dict.fromkeys(range(len(guesses)), 0)  # for each guess left
        for causes in range(_MOST_CAUSES):
            before = sample.misses(conduct)
            open_rows = np.flatnonzero(before.any(axis=0))
            if not len(open_rows):
                return
            # In a log with many faults, what each guess last explained is kept while it serves.
            best = self._best(guesses, explains, conduct) if causes >= _THOROUGH else None
            if best is None:
                faulty = sample.take(open_rows)
                for number in explains:
                    after = faulty.misses(guesses[number].fault.change(conduct))
                    explains[number] = (before[:, open_rows] & ~after).sum(0) @ weights[open_rows]
                useless = [number for number, explained in explains.items() if not explained]
                best = self._best(guesses, explains, conduct)
            if best is None:
                return
            yield guesses[best]
            conduct = guesses[best].fault.change(conduct)
            for number in [best, *(useless if guesses[best].spot else ())]:
                explains.pop(number, None)

    def _best(
        self, guesses: list[Guess], explains: dict[int, float], conduct: Conduct
    ) -> int | None:
        """What a guess explains bounds what it can gain. One that is not believed drops to 0."""
        (sample, weights), best, best_gain = self._sample, None, 0.0
        before = sample.misses(conduct)
        # A deal that comes again shows nothing more.
        once_each = np.where(sample.has_cards, weights / sample.times, weights)
        for number in sorted(explains, key=lambda number: -explains[number]):
            if explains[number] <= best_gain:
                break
            after = sample.misses(guesses[number].fault.change(conduct))
            mended, spoilt = (before & ~after).sum(axis=0), (after & ~before).sum(axis=0)
            explained, contradicted = mended @ weights, spoilt @ weights
            shown = mended @ once_each
            believed = shown >= guesses[number].fewest and contradicted <= _CONTRADICTED * explained
            explains[number] = explained * believed
            if believed and explained - contradicted > best_gain:
                best, best_gain = number, explained - contradicted
        return best

    def _needed(self, guesses: list[Guess]) -> list[Guess]:
        """Less any that later ones made needless."""
        for guess in list(guesses):
            others = [other for other in guesses if other is not guess]
            if self._unexplained_by(others) <= self._unexplained_by(guesses):
                guesses = others
        return guesses

    def _unexplained_by(self, guesses: list[Guess]) -> float:
        sample, weights = self._sample
        return float(sample.misses(self.conduct_with(guesses)).sum(axis=0) @ weights)

    def failed(self, aspect: Aspect) -> bool:
        return bool(self.misses[ROWS[aspect]].any())

    @cached_property
    def learned(self) -> LearnedRules:
        return LearnedRules.of(self.coups, self.conduct, self.drawing)

    @cached_property
    def played(self) -> Ints:
        return self.coups.played(self.conduct)

    @cached_property
    def left(self) -> Flags:
        """What the faults that were found do not explain."""
        return self.coups.misses(self.conduct) if self.chosen else self.misses

    @property
    def changes_the_game(self) -> bool:
        return any(guess.fault not in SLIPS for guess in self.chosen)

    @property
    def causes(self) -> list[list[Guess]]:
        return self._grouped(self.chosen)

    def _grouped(self, guesses: list[Guess]) -> list[list[Guess]]:
        """Cells or verdicts that went wrong in one way are one cause."""

        def way(guess: Guess) -> object:
            if guess.spot:
                return way_of(guess.spot, self.drawing)
            return guess.fault.verdict[2] if guess.fault.verdict else guess.fault

        return parted(guesses, way)

    @property
    def explains_all(self) -> bool:
        return not self.left.any()

    @property
    def is_blurred(self) -> bool:
        """Whether other errors leave it unsure which cards were played, or how they were added."""
        is_indirect = self.conduct.leftovers != "none" or self.conduct.miscounts
        return is_indirect and not self.explains_all

    def known_faults(self) -> list[Fault]:
        """Those that were found, or that would explain the same draws just as well."""
        found = [guess.fault for guess in self.chosen]
        others = [g for g in self.chosen if not g.spot]
        unexplained = self._unexplained_by(self.chosen)

        def as_good(fault: Fault) -> bool:
            left = self._unexplained_by([*others, Guess(fault, 0)])
            return left <= unexplained and self._could_show(fault)

        in_cells = self.is_solved and len(others) < len(found)
        return [f for f in KNOWN if f in found or (in_cells and as_good(f))]
