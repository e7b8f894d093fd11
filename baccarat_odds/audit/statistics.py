"""Tests of counts against the exact odds. Floats serve here: nothing that they give is exact."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
from scipy import special

from ..engine.arrays import Flags, Floats, Ints
from ..model.cards import WINNERS
from ..model.shoe import Shoe

LEAST_EXPECTED = 10  # in a cell, after pooling
_POWER = 0.9
_PATTERN = 0.001  # a p-value
# A cut card favours some coups over others. It moves a share p by less than these constants times
# sqrt(p (1 - p)) over the cards in the shoe. See "Statistics" in docs/maintainers/method.md.
_CUT_CARD_BIAS = {
    "winners": 0.02,
    "final totals": 0.05,
    "cards per coup": 0.1,
    "card values": 0.25,
    "pairs": 0.16,
    "serial dependence": 0.045,  # this also covers the shoe's own, which is known exactly
}


@dataclass(frozen=True)
class Fit:
    """Observed counts, and the chances that they should follow."""

    test: str
    shoe: Shoe
    observed: Ints | Floats
    chances: Floats
    doubt: float = 0  # how far a count may be off through no fault of the simulator
    names: Sequence[str] = ()  # of what each cell counts
    by_cell: bool = False  # whether one cell far off is enough to fail it
    constraints: int = 1
    margins: Mapping[str, Flags] = field(default_factory=dict)  # cells that may be off together


class Tested(NamedTuple):
    """A statistical test's result. All of them share alpha."""

    name: str
    p: float | None  # None with too few coups
    departure: str = ""  # what it found, if it fails
    doubt: float = 0


def tested(fit: Fit) -> Tested:
    p = p_value(fit)
    return Tested(fit.test, p, "" if p is None else _departure(fit, p), fit.doubt)


def _allowance(fit: Fit, chances: Floats) -> Floats:
    """How far the cut card alone may move each share."""
    constant = _CUT_CARD_BIAS.get(fit.test, max(_CUT_CARD_BIAS.values()))
    bias = 0 if fit.shoe.replacement else constant / fit.shoe.size
    return np.asarray(bias * np.sqrt(chances * np.maximum(0, 1 - chances)))


def p_value(fit: Fit) -> float | None:
    """Cressie and Read's chi-squared test, or None with too few counts to make two cells."""
    coups = float(fit.observed.sum())
    if fit.observed[fit.chances == 0].sum() > fit.doubt:
        return 0.0
    cell = _pooled(fit.chances * coups)
    observed = np.bincount(cell, fit.observed)
    chances = np.bincount(cell, fit.chances).astype(float)
    freedom = len(observed) - fit.constraints
    if freedom < 1:
        return None
    expected = chances * coups
    excess = _shrunk(observed - expected, fit.doubt + coups * _allowance(fit, chances))
    # The power divergence with lambda = 2/3, in a form that stays right when the sums differ.
    grown = np.expm1(5 / 3 * np.log1p(np.maximum(excess / expected, 1e-12 - 1)))
    statistic = 1.8 * float((expected * grown - 5 / 3 * excess).sum())
    overall = float(special.chdtrc(freedom, max(0, statistic)))
    if not fit.by_cell:
        return overall
    return min(1, 2 * overall, 2 * _furthest_cell(expected + excess, expected))


def _furthest_cell(observed: Floats, expected: Floats) -> float:
    """Poisson tails, which are wider than the true ones, times the number of them."""
    at_most = special.pdtr(np.ceil(observed), expected)
    at_least = np.where(observed < 1, 1, special.pdtrc(np.floor(observed) - 1, expected))
    return 2 * len(expected) * float(np.where(observed < expected, at_most, at_least).min())


def in_words(p: float) -> str:
    return f"p = {p:.2g}" if p > 1e-300 else "p < 1e-300"


def _departure(fit: Fit, p: float) -> str:
    """What a failed test found."""
    if not fit.names:
        return (
            f"Each winner depends on the one before ({in_words(p)}). If the log was sorted or "
            "filtered, give it in the order dealt."
        )
    if (impossible := fit.observed * (fit.chances == 0)).sum() > fit.doubt:
        cell = int(impossible.argmax())
        return f"There are {int(impossible[cell]):,} {fit.names[cell]}, where none can come."
    names = [*fit.names, *fit.margins]
    observed, expected = (
        np.append(cells, [cells[margin].sum() for margin in fit.margins.values()])
        for cells in (fit.observed, fit.chances * fit.observed.sum())
    )
    cell = int(np.argmax((observed - expected) ** 2 / (expected + 5)))
    count = f"{'about ' if fit.doubt else ''}{int(observed[cell]):,} {names[cell]}"
    return (
        f"The counts do not fit the exact odds ({in_words(p)}). Furthest off: {count}, where "
        f"{expected[cell]:,.1f} were expected."
    )


def independence(pairs: Ints, shoe: Shoe, doubt: float) -> Fit:
    """A square table of consecutive winners, against what its margins imply."""
    pairs = pairs[pairs.any(axis=1)][:, pairs.any(axis=1)].astype(float)
    while len(pairs) > 1 and pairs.sum(0).min() * pairs.sum(1).min() < LEAST_EXPECTED * pairs.sum():
        rarest, other = np.argsort(pairs.sum(axis=1))[:2]
        pairs[other] += pairs[rarest]
        pairs[:, other] += pairs[:, rarest]
        pairs = np.delete(np.delete(pairs, rarest, 0), rarest, 1)
    chances = np.outer(pairs.sum(axis=1), pairs.sum(axis=0)) / max(1, pairs.sum()) ** 2
    fit = Fit("serial dependence", shoe, pairs.ravel(), chances.ravel(), doubt)
    return replace(fit, constraints=max(1, 2 * len(pairs) - 1))


def successions(winners: Ints) -> Ints:
    """How often each winner was followed by each."""
    sides = len(WINNERS)
    return np.bincount(winners[:-1] * sides + winners[1:], minlength=sides**2).reshape(sides, -1)


def are_independent(winners: Ints) -> bool:
    """Whether a run of winners is as free of pattern as dealt ones are."""
    p = p_value(independence(successions(winners), Shoe(), 0))
    return p is None or p >= _PATTERN


def size_to_see(fit: Fit, wrong: Floats, alpha: float) -> float:
    """How large a sample rejects `wrong` chances nine times in ten; infinite if none does."""
    right, wrong = fit.chances[fit.chances > 0], wrong[fit.chances > 0]
    excused = _allowance(fit, right) + fit.doubt / max(1, fit.observed.sum())
    distance = (_shrunk(wrong - right, excused) ** 2 / right).sum()
    if len(right) < 2 or distance < 1e-20:
        return math.inf
    freedom = len(right) - 1
    critical = special.chdtri(freedom, alpha / 2 if fit.by_cell else alpha)
    return float(special.chndtrinc(critical, freedom, 1 - _POWER) / distance)


def coups_to_meet(chance: float) -> float:
    """The coups in which something of this chance comes up nine times in ten."""
    return math.log(1 - _POWER) / math.log1p(-min(chance, _POWER)) if chance else math.inf


def _shrunk(differences: Floats, by: Floats) -> Floats:
    return np.asarray(np.sign(differences) * np.maximum(0, np.abs(differences) - by))


def _pooled(expected: Floats) -> Ints:
    """A cell for each count, merging the rarest until every cell expects enough."""
    cell, number, filled = np.zeros(len(expected), int), 0, 0.0
    for index in np.argsort(expected, kind="stable"):
        cell[index], filled = number, filled + expected[index]
        if filled >= LEAST_EXPECTED:
            number, filled = number + 1, 0
    return np.minimum(cell, max(0, number - 1))
