"""The known faults that the counts fit, and those that a sample could miss."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import NamedTuple

import numpy as np

from ...coup.assumptions import Assumptions
from ...engine.arrays import Floats
from ...model.cards import MOST_CARDS, POINTS
from ...model.shoe import Shoe
from ...support.errors import plural
from ..findings import Suspect, Unseen
from ..statistics import Fit, coups_to_meet, in_words, p_value, size_to_see
from .conduct import Conduct
from .faults import KNOWN, Fault
from .worth import CoupChances, can_price, chances

FITS = 0.01  # the least p-value, over all tests, at which the counts are said to fit a fault
WITH_REPLACEMENT = "with-replacement", "Cards are dealt with replacement"

_MOST_PAIRS = 5


class FaultSet(NamedTuple):
    """A game with one known fault, or two."""

    name: str
    description: str
    conduct: Conduct
    shoe: Shoe


@dataclass(frozen=True)
class Sample:
    """What the checks had to go on."""

    assumed: Assumptions
    no_ties: bool
    fits: Sequence[Fit]  # the tests that ran
    coups: int
    replayed: int  # coups with cards
    compared: int  # coups with a winner beside cards or totals
    has_winners: bool  # whether any was logged, or counted in a tally
    deep_shoes: bool  # whether numbered shoes were dealt nearly out
    on_another_shoe: Callable[[Shoe], Sequence[object]]  # what the checks would come to

    def odds(self, fault_set: FaultSet) -> CoupChances:
        conduct = fault_set.conduct
        if not self.has_winners:  # so that they are as the totals imply, whatever he would say
            conduct = replace(conduct, naturals_meet="fairly", swaps_winners=False)
        found = chances(conduct, fault_set.shoe, self.assumed.rules.drawing)
        return found.without_ties() if self.no_ties else found

    def caught_by_replay(self, fault_set: FaultSet) -> float:
        """How many illegal coups these faults should have left."""
        odds = self.odds(fault_set)
        return odds.wrong_draws * self.replayed + odds.wrong_winner * self.compared

    def tests_of(self, fault_set: FaultSet) -> list[tuple[Fit, Floats]]:
        """The tests that ran, each with the chances that these faults give it."""
        odds = self.odds(fault_set)
        expected = {fit.test: fit.chances for fit in self.fits if fit.test == "card values"}
        if fault_set.shoe != self.assumed.shoe:
            others = self.on_another_shoe(fault_set.shoe)
            expected = {fit.test: fit.chances for fit in others if isinstance(fit, Fit)}
        expected |= {
            "winners": odds.winners,
            "final totals": odds.totals,
            "cards per coup": odds.sizes,
        }
        tests = ((fit, expected.get(fit.test, ())) for fit in self.fits)
        return [(fit, np.asarray(each)) for fit, each in tests if len(each) == len(fit.chances)]

    def p_value(self, fault_set: FaultSet) -> float:
        fits = (replace(fit, chances=expected) for fit, expected in self.tests_of(fault_set))
        values = [p for fit in fits if (p := p_value(fit)) is not None]
        return min(1, len(values) * min(values, default=0))

    def could_come_of(self, conduct: Conduct, alpha: float) -> bool:
        """Whether the counts fit a dealer. Cards that he leaves over would spoil them."""
        dealer = FaultSet("", "", conduct, self.assumed.shoe)
        if conduct.leftovers != "none" or not can_price(conduct, dealer.shoe):
            return True
        fits = [fit for fit in self.fits if fit.test != "final totals"]  # he may add wrongly
        return replace(self, fits=fits).p_value(dealer) >= alpha


def _fault_set(faults: Sequence[Fault], assumed: Assumptions) -> FaultSet:
    conduct = Conduct(assumed.rules.drawing)
    for fault in faults:
        conduct = fault.change(conduct)
    description = "; and ".join(fault.description for fault in faults)
    return FaultSet("+".join(fault.name for fault in faults), description, conduct, assumed.shoe)


def fault_sets(assumed: Assumptions) -> Iterator[FaultSet]:
    """Each known fault that would change this game."""
    right, shoe = Conduct(assumed.rules.drawing), assumed.shoe
    singles = (_fault_set([fault], assumed) for fault in KNOWN)
    yield from (single for single in singles if single.conduct != right)
    if not shoe.replacement:
        yield FaultSet(*WITH_REPLACEMENT, right, Shoe.infinite())
    if shoe.counts[0] and sum(pips := shoe.counts[1:]) >= MOST_CARDS:
        copies = 1_000 if shoe.replacement else 1
        without_tens = Shoe.from_counts([0, *(n * copies for n in pips)])
        yield FaultSet("no-tens", "Only the cards 1-9 are dealt", right, without_tens)
        even = Shoe.from_counts([max(pips) * copies] * len(POINTS))
        yield FaultSet("even-values", "A card worth 0 is no commoner than any other", right, even)


def _pairs(faults: Sequence[Fault], assumed: Assumptions) -> Iterator[FaultSet]:
    singles = {fault_set.conduct for fault_set in fault_sets(assumed)}
    for two in combinations(faults, 2):
        both, other_way = _fault_set(two, assumed), _fault_set(two[::-1], assumed)
        if both.conduct not in singles and both.conduct == other_way.conduct:
            yield both


def fitting(sample: Sample, *, replay_is_clean: bool) -> list[Suspect]:
    """The faults that the counts fit, unranked; and pairs of those that do not fit alone."""
    most_caught = -math.log(FITS) if replay_is_clean else math.inf

    def those_that_fit(candidates: Iterator[FaultSet]) -> list[tuple[FaultSet, float]]:
        possible = (each for each in candidates if sample.caught_by_replay(each) <= most_caught)
        return [(each, p) for each in possible if (p := sample.p_value(each)) >= FITS]

    singles = those_that_fit(fault_sets(sample.assumed))
    named = {single.name for single, _ in singles}
    pairs = those_that_fit(_pairs([f for f in KNOWN if f.name not in named], sample.assumed))
    others = len(singles) + len(pairs) - 1
    rivals = f", which cannot tell it from {plural(others, 'other')}" if others else ""
    return [
        Suspect(each.name, each.description, f"it fits the counts ({in_words(p)}){rivals}", p)
        for each, p in singles + pairs[:_MOST_PAIRS]
    ]


def unseen(sample: Sample, winners: Fit, alpha: float) -> list[Unseen]:
    """The known faults that a sample like this would miss more than one time in ten."""
    coups, missed = max(1, sample.coups), []
    for fault_set in fault_sets(sample.assumed):
        needs = [coups_to_meet(sample.caught_by_replay(fault_set) / coups)]
        for fit, expected in sample.tests_of(fault_set) or [
            (winners, sample.odds(fault_set).winners)
        ]:
            per_coup = max(1, fit.observed.sum() / coups)
            needs.append(size_to_see(fit, expected, min(alpha, 0.5)) / per_coup)
        if fault_set.shoe.replacement and sample.deep_shoes:
            needs.append(sample.assumed.shoe.size / 2)  # a few shoes
        if min(needs) > sample.coups:
            needed = None if math.isinf(min(needs)) else _round_up(min(needs))
            missed.append(Unseen(fault_set.name, fault_set.description, needed))
    return sorted(missed, key=lambda fault: fault.coups_needed or math.inf)


def _round_up(coups: float) -> int:
    """To two significant figures."""
    step = int(10 ** max(0, math.floor(math.log10(max(1, coups))) - 1))
    return math.ceil(coups / step) * step
