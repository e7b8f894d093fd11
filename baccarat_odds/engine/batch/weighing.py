"""One polynomial on very many shoes, exactly, though the kernels, in C and numpy, work in floats.

Floats are exact while a shoe's sequences are fewer than 2^53. Past that their error is bounded, and
the same sums modulo a few numbers say which whole number is meant. The proof is in
docs/maintainers/method.md.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from ...model.cards import MOST_CARDS
from ...model.drawing import Drawing
from ...model.readings import Reading
from ..arrays import Counts, Floats, Ints, Ways, remainder
from ..cores import on_all_cores
from ..exact.weights import integer_type
from .expansion import Expansion, each_event, lead_and_tie, with_total
from .paths import NUMPY
from .plan import KernelPlan, laid_out, plan_of

# From a row of counts for each shoe, and a modulus, to a row of sums for each event.
Kernel = Callable[[Counts, int], Floats]
NO_MODULUS = 0

_NUMBERS_AT_A_TIME = 100_000  # in numpy, so that they stay in the processor's cache
_FEWEST_AT_A_TIME = 128  # shoes, or reading a large matrix would take longer than using it
_SLAB = 1 << 13  # shoes in one thread's task
_MODULI = (2**26, 2**26 - 1, 2**26 - 3, 2**26 - 5)  # no two have a common factor


def extent(counts: Counts, path: str) -> tuple[int, int] | None:
    """The sizes of the smallest and largest shoe. None if a count is negative, or past 2^31."""
    if path != NUMPY:
        from . import _kernel

        return _kernel.extent(_readable(counts))
    if counts.min() < 0 or counts.max() >= 2**31:
        return None
    sizes = sizes_of_shoes(counts)
    return int(sizes.min()), int(sizes.max())


def sizes_of_shoes(counts: Counts) -> Ints:
    return np.asarray(np.einsum("sk->s", counts.astype(np.int64, copy=False)))  # quicker than sum


def _readable(counts: Counts) -> Counts:
    """As the compiled kernel takes them. The usual arrays are not copied."""
    whole = np.int32 if counts.dtype == np.int32 else np.int64
    return np.array(counts, whole, order="C", copy=None if counts.flags.aligned else True)


def in_c(plan: KernelPlan, path: str) -> Kernel:
    from . import _kernel

    arrays = laid_out(plan, _kernel.paths()[path])
    loaded = _kernel.load(path, plan.kinds, plan.events, *arrays)

    def compiled(counts: Counts, modulus: int) -> Floats:
        sums = np.empty((plan.events, len(counts)))
        _kernel.weigh(loaded, modulus, _readable(counts), sums)
        return sums

    return compiled


def in_numpy(plan: KernelPlan) -> Kernel:
    first = plan.first_product
    size = first + sum(map(len, plan.steps))
    matrices = [block.matrix.astype(float) for block in plan.blocks]
    by_event = [np.eye(plan.events)[:, block.rows[:, 1]] for block in plan.blocks]

    def chunk_sums(counts: Counts, modulus: int) -> Floats:
        def reduced(numbers: Floats) -> Floats:
            if modulus:
                numbers -= np.rint(numbers / modulus) * modulus
            return numbers

        slots = np.empty((size, len(counts)))
        slots[0], slots[1 : first - 1], slots[first - 1] = 1, counts.T, sizes_of_shoes(counts)
        left = slots[:first, None] - np.arange(plan.degree)[:, None]  # by count, and cards taken
        filled = first
        for start, count, taken in map(np.transpose, plan.steps):
            made = slots[filled : filled + len(start)]
            reduced(np.multiply(slots[start], left[count, taken], made))
            filled += len(start)
        sums = np.zeros((plan.events, len(counts)))
        for block, matrix, events in zip(plan.blocks, matrices, by_event):
            rows = reduced(matrix @ slots[block.columns])
            rows *= slots[block.rows[:, 0]]
            sums += events @ reduced(rows)
        return reduced(sums)

    def all_sums(counts: Counts, modulus: int) -> Floats:
        at_a_time = max(_FEWEST_AT_A_TIME, _NUMBERS_AT_A_TIME // size)
        chunks = np.array_split(counts, 1 + len(counts) // at_a_time)
        return np.hstack([chunk_sums(chunk, modulus) for chunk in chunks])

    return all_sums


class Sums:
    """The values of a polynomial's events, and last the number of all sequences of as many cards.

    Each has a row, and each shoe a column.
    """

    def __init__(self, terms: Expansion, path: str) -> None:
        terms = with_total(terms)
        # A term is rounded in its coefficient, for each card, and as each other term joins it.
        roundings = terms.degree + int(np.bincount(terms.event).max())
        self.relative_error = 1.01 * roundings / 2**53
        self._degree, plan = terms.degree, plan_of(terms)
        self._kernel = in_numpy(plan) if path == NUMPY else in_c(plan, path)

    def roughly(self, counts: Counts) -> Floats:
        """Each is off by at most `relative_error` times the sum of its terms, signs aside."""
        return self._kernel(counts, NO_MODULUS)

    def exactly(self, counts: Counts, largest: int) -> Ways:
        """No shoe has more than `largest` cards."""
        most = math.perm(largest, self._degree)
        rough = self.roughly(counts)
        if most < 2**53:
            return rough.astype(np.int64)
        moduli = self.moduli(most)
        # The lowest digits of each sum, in the moduli as bases. They leave a number so much smaller
        # that its error is below a half.
        digits: list[Ints] = []
        for modulus in moduli:
            digit: Ints = self._kernel(counts, modulus).astype(np.int64)
            for lower, base in zip(digits, moduli):
                digit = remainder((digit - lower) * pow(base, -1, modulus), modulus)
            digits.append(digit)
            rough = (rough - digit) / modulus
        sums: Ways = np.rint(rough).astype(np.int64).astype(integer_type(most))
        for digit, base in reversed(list(zip(digits, moduli))):
            sums = sums * base + digit
        return sums

    def moduli(self, sequences: int) -> tuple[int, ...]:
        """Enough to make the floats' error less than an eighth of their product.

        That leaves room for the two roundings that each adds in `exactly`.
        """
        choices = (_MODULI[: last + 1] for last in range(len(_MODULI)))
        needed = 8 * self.relative_error * sequences
        return next(moduli for moduli in choices if math.prod(moduli) > needed)


class Batch:
    """The ways of each value of a reading, for shoes given as a count for each kind."""

    def __init__(self, reading: Reading, drawing: Drawing, path: str) -> None:
        shortcut = lead_and_tie(reading, drawing)
        terms = shortcut or each_event(reading, drawing)
        self.level, self.size, self._degree = terms.level, terms.events + 1, terms.degree
        self.path, self.sums, self._by_lead = path, Sums(terms, path), bool(shortcut)

    def one(self, counts: Counts, size: int) -> Ways:
        """The ways for one shoe of `size` cards."""
        sums = self.sums.exactly(counts[None], size)[:, 0].tolist()
        padding = math.perm(size - self._degree, MOST_CARDS - self._degree)
        return np.array([ways * padding for ways in self._events(sums)], _type_for(size))

    def many(self, counts: Counts, largest: int) -> Ways:
        """The ways for each row of counts, on all cores. No shoe has more than `largest` cards."""
        ways = np.empty((len(counts), self.size), _type_for(largest))

        def fill(start: int) -> None:
            slab = slice(start, start + _SLAB)
            self._fill(ways[slab], counts[slab], largest)

        list(on_all_cores(fill, range(0, len(counts), _SLAB)))
        return ways

    def some(self, counts: Counts) -> Ways:
        """As `many`, on this thread."""
        largest = int(sizes_of_shoes(counts).max())
        ways = np.empty((len(counts), self.size), _type_for(largest))
        self._fill(ways, counts, largest)
        return ways

    def _fill(self, ways: Ways, counts: Counts, largest: int) -> None:
        for event, row in enumerate(self._events(self.sums.exactly(counts, largest))):
            ways[:, event] = row
        if self._degree < MOST_CARDS:
            sizes = sizes_of_shoes(counts).astype(ways.dtype)
            ways *= math.prod(sizes[:, None] - dealt for dealt in range(self._degree, MOST_CARDS))

    def _events(self, sums: Any) -> list[Any]:
        """Each event's ways, from the sums for one shoe or from rows of them."""
        if not self._by_lead:
            *events, total = sums
            return [*events, total - sum(events)]
        lead, tie, total = sums
        decided = total - tie
        second = (decided >> 1) - (lead >> 1)  # both are odd or both even, and this cannot overflow
        return [decided - second, second, tie]


def _type_for(largest: int) -> Any:
    return integer_type(math.perm(largest, MOST_CARDS))
