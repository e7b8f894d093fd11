"""How coups end, against the exact odds: winners, totals, cards per coup, and third cards of 0."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy import special

from ...engine.arrays import sizes_of
from ...model.cards import BASE, FEWEST_CARDS, MOST_CARDS, POINTS, SIDES, WINNERS
from ...model.seats import NO_CARD, THIRDS
from ...support.parts import parted
from ..diagnosis.cells import SPOTS, played_wrongly, spot_numbers, way_of
from ..diagnosis.conduct import Conduct
from ..read.evidence import Evidence
from ..read.options import Reading
from ..statistics import Fit, Tested, in_words, independence, successions
from . import Check, Outcome, not_run

_SIZES = range(FEWEST_CARDS, MOST_CARDS + 1)

_NAME = "third cards of 0"
_LEEWAY = 1.1  # the cards that were dealt before it may leave the shoe a little richer in tens


class Outcomes(Check):
    depends_on_the_shoe = True

    def start(self) -> None:
        self.winners, self._sizes = np.zeros(len(WINNERS), int), np.zeros(len(_SIZES), int)
        self.implied = 0  # coups whose winner was not read, but follows from the totals
        self._totals = np.zeros(BASE * BASE, int)
        self._successions = np.zeros((len(WINNERS), len(WINNERS)), int)

    def begin(self, reading: Reading) -> None:
        self._last = np.zeros(0, int)

    def add(self, coups: Evidence) -> None:
        self._successions += successions(np.append(self._last, coups.best_winner))
        self._last = coups.best_winner[-1:]
        self.implied += int((coups.winner < 0).sum())
        player, banker = coups.best_totals
        self.winners += np.bincount(coups.best_winner, minlength=len(WINNERS))
        self._totals += np.bincount((player * BASE + banker)[player >= 0], minlength=BASE * BASE)
        sizes = sizes_of(coups.codes)[coups.has_cards]
        self._sizes += np.bincount(sizes - FEWEST_CARDS, minlength=len(_SIZES))

    def winners_fit(self) -> Fit:
        setting, implied = self.setting, ", with those that totals imply" if self.implied else ""
        names = [f"{name.title()} results{implied}" for name in WINNERS]
        return Fit(
            "winners", setting.shoe, self.winners, setting.right.winners, setting.doubt, names
        )

    def results(self) -> Iterator[Outcome]:
        setting = self.setting
        yield self.winners_fit() if setting.coups else not_run("winners", "no coups were read")
        by = " by their cards" if self._sizes.any() else ""
        totals = [f"coups of Player {p}, Banker {b}{by}" for p in POINTS for b in POINTS]
        margins = {
            f"coups of {side.title()} {total}{by}": own.ravel() == total
            for side, own in zip(SIDES, np.indices((BASE, BASE)))
            for total in POINTS
        }
        sizes = [f"coups of {size} cards" for size in _SIZES]
        of_totals = Fit("final totals", setting.shoe, self._totals, setting.right.totals, 0, totals)
        of_sizes = Fit("cards per coup", setting.shoe, self._sizes, setting.right.sizes, 0, sizes)
        for fit, needs in [(replace(of_totals, margins=margins), "totals"), (of_sizes, "cards")]:
            having = int(fit.observed.sum())
            why = setting.why_not(having, needs)
            yield not_run(fit.test, why) if why else replace(fit, doubt=setting.doubt_with(having))
        if self._successions.any():
            yield independence(self._successions, setting.shoe, setting.doubt)
        else:
            yield not_run("serial dependence", "no run of coups was read")


class Zeros(Check):
    """Where 0 may be a ten or no card, a hand that wrongly stands shows as a ten."""

    depends_on_the_shoe = True

    def start(self) -> None:
        self._drawn, self._zeros = np.zeros((2, len(SPOTS)), int)

    def begin(self, reading: Reading) -> None:
        self._is_needed = reading.layout.zero_third == "as due"

    def add(self, coups: Evidence) -> None:
        if self._is_needed:
            coups = coups.where(coups.has_cards)
            spots = spot_numbers(coups.cards, Conduct(self.setting.drawing))
            thirds = coups.codes[list(THIRDS)]
            self._drawn += np.bincount(spots[thirds != NO_CARD], minlength=len(SPOTS))
            self._zeros += np.bincount(spots[thirds == 0], minlength=len(SPOTS))

    def results(self) -> Iterator[Outcome]:
        """Each cell of the drawing table is tested, and each run of cells in one row."""
        drawing, shoe = self.setting.drawing, self.setting.shoe
        numbers = np.flatnonzero(self._drawn).tolist()
        rows = parted(numbers, lambda n: (SPOTS[n].total, way_of(SPOTS[n], drawing)))
        groups = [*rows, *([n] for row in rows if len(row) > 1 for n in row)]
        if not groups:
            return
        drawn, zeros = (np.array([n[g].sum() for g in groups]) for n in (self._drawn, self._zeros))
        tens = shoe.counts[0] / shoe.size
        richest = tens if shoe.replacement else shoe.counts[0] / max(1, shoe.size - MOST_CARDS)
        tails = np.where(zeros, special.bdtrc(zeros - 1, drawn, min(1, richest * _LEEWAY)), 1)
        worst = int(tails.argmin())
        p = min(1, len(groups) * float(tails[worst]))
        what, rule = played_wrongly([SPOTS[number] for number in groups[worst]], drawing)
        yield Tested(
            _NAME,
            p,
            f"{what}, it seems, and {rule}. The third card there is 0 in {zeros[worst]:,} of "
            f"{drawn[worst]:,} coups, where about {tens * drawn[worst]:,.0f} tens were expected "
            f"({in_words(p)}). Log no card as a blank.",
        )
