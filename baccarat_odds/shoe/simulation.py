"""What the simulations share: dealt shoes, the cards unseen before each coup, and estimates."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import asdict, dataclass, replace
from fractions import Fraction
from functools import reduce
from typing import Any, TypeVar

import numpy as np

from ..coup.assumptions import Assumptions
from ..display.progress import progress
from ..display.table import Estimate
from ..engine.arrays import Counts, Floats, Ints
from ..engine.cores import on_all_cores
from ..engine.dealer import Dealer, Dealt, read_seed
from ..model.procedure import Procedure, procedure_for
from ..model.rules import RulesLike
from ..model.shoe import Detail, Shoe, coarser_kinds, counts_by, detail
from ..support.errors import InputError, argument
from ..support.numbers import whole

MAX_SHOES = 10**8
LARGE_SHOE = 1_450  # cards
MAX_CARDS_DEALT = 200_000_000  # from large shoes, where the default run could take hours

T = TypeVar("T")

_FEWEST_APART = 2_000  # shoes
_MOST_CARDS_APART = 4_160_000


@dataclass(frozen=True)
class Simulation:
    assumed: Assumptions
    procedure: Procedure
    shoes: int
    seed: int
    first: int = 0  # the number of its first shoe
    rolling: Fraction | None = None  # what is paid back on each chip lost

    @classmethod
    def of(
        cls, shoe: Shoe | None, rules: RulesLike, procedure: object, shoes: object, seed: object
    ) -> "Simulation":
        assumed = Assumptions.of(shoe, rules)
        if assumed.shoe.replacement:
            raise InputError(
                "An infinite shoe is never dealt down, so its odds never move. "
                f"Give a number of {argument('decks')}."
            )
        if assumed.rules.in_force.reshuffle:
            raise InputError(
                f"The game {assumed.rules.in_force.name} deals each coup from the full shoe, so it "
                "has no cut card and its odds never move. To deal it down, write "
                "reshuffle = false in a game file."
            )
        count = whole(shoes, "the number of shoes", 2, MAX_SHOES)
        most = MAX_CARDS_DEALT // assumed.shoe.size
        if assumed.shoe.size > LARGE_SHOE and count > most:
            raise InputError(
                f"{count:,} shoes of {assumed.shoe} would take too long: the limit is {most:,} "
                f"such shoes. Lower {argument('decks')} or {argument('shoes')}."
            )
        return cls(assumed, procedure_for(assumed.shoe, procedure), count, read_seed(seed))

    def apart(self) -> "Simulation":
        """A run on other shoes, to choose what this one then scores."""
        shoes = min(max(self.shoes, _FEWEST_APART), _MOST_CARDS_APART // self.assumed.shoe.size)
        return replace(self, shoes=max(2, shoes), first=MAX_SHOES)

    def each(self, work: Callable[[Dealt], T]) -> Iterator[T]:
        """What `work` makes of each batch of shoes, in order. They are dealt on all cores."""
        dealer = Dealer(self.assumed.shoe, self.assumed.rules.drawing, self.procedure, self.seed)

        def deal(first: int) -> tuple[T, int]:
            end = min(first + dealer.batch, self.shoes)
            return work(dealer.deal(self.first + first, end - first)), end

        with progress("Dealing shoes", self.shoes) as report:
            for made, done in on_all_cores(deal, range(0, self.shoes, dealer.batch)):
                yield made
                report(done)

    def moments(self, work: Callable[[Dealt], Mapping[str, Floats | Ints]]) -> "Moments":
        """Of the values that `work` gives each shoe."""
        return reduce(Moments.plus, self.each(lambda dealt: Moments.of(work(dealt))))

    def unseen(self, dealt: Dealt, level: Detail, coups: Ints | slice = slice(None)) -> Counts:
        """The counts of the cards not yet seen as each coup begins. Burned cards are unseen."""
        shoe = self.assumed.shoe
        # Several kinds are counted at once, each in its own part of a 64-bit number.
        part = np.min_scalar_type(max(counts_by(shoe, level)))
        together = np.uint64().nbytes // part.itemsize
        ones = np.eye(level, -(-level // together) * together, dtype=part)
        packed = ones[coarser_kinds(detail(shoe), level)].view(np.uint64)

        stock = (np.array(counts_by(shoe, level), part) @ ones).view(np.uint64)

        # A row for the stock and then for each place, from which each row's card is taken in turn.
        shoes, size = dealt.cards.shape
        passed = np.zeros((size + 1, shoes, packed.shape[1]), np.uint64)
        packed.take(dealt.cards.T, axis=0, out=passed[1:], mode="clip")
        first_starts = dealt.start[np.searchsorted(dealt.shoe, np.arange(shoes))]
        burn = passed[2 : first_starts.max() + 1]  # all of it but the card that is shown
        burn[np.arange(2, 2 + len(burn))[:, None] <= first_starts] = 0
        passed[0] = stock
        np.subtract.accumulate(passed, out=passed)
        places = dealt.start[coups] * shoes + dealt.shoe[coups]
        left = passed.reshape(-1, packed.shape[1]).take(places, axis=0)
        return np.array(left.view(part)[:, :level], np.int32)

    def __str__(self) -> str:
        return (
            f"Simulated: {self.shoes:,} shoes, seed {self.seed}; ± is one standard error. "
            f"Procedure: {self.procedure}."
        )

    def data(self) -> dict[str, Any]:
        settings = {"shoes": self.shoes, "seed": self.seed}
        return self.assumed.data() | {"procedure": asdict(self.procedure), **settings}


@dataclass(frozen=True)
class Moments:
    """Sums over shoes, which are independent though their coups are not. Batches add up."""

    names: tuple[str, ...]
    products: Floats

    @classmethod
    def of(cls, values: Mapping[str, Floats | Ints]) -> "Moments":
        """From each named value, for every shoe of a batch."""
        rows = np.array([np.ones(len(next(iter(values.values())))), *values.values()], float)
        return cls(("shoes", *values), rows @ rows.T)

    def plus(self, other: "Moments") -> "Moments":
        return Moments(self.names, self.products + other.products)

    def total(self, name: str) -> float:
        return float(self.products[0, self.names.index(name)])

    def ratio(self, top: str, bottom: str = "shoes", times: float = 1) -> Estimate | None:
        """A ratio of totals. There is none if it would rest on one shoe."""
        total, place = self.total(bottom), self.names.index(bottom)
        if not total or math.isclose(self.products[place, place], total**2):
            return None
        ratio = self.total(top) / total
        return self.estimate(times * ratio, [top, bottom], np.array([1, -ratio]) * times / total)

    def estimate(self, value: float, names: list[str], slopes: Floats) -> Estimate:
        """By the delta method, from the value's slope in each total. It must not grow with them."""
        places, shoes = list(map(self.names.index, names)), self.total("shoes")
        spread = max(0, float(slopes @ self.products[np.ix_(places, places)] @ slopes))
        return Estimate(value, math.sqrt(spread * shoes / (shoes - 1)))
