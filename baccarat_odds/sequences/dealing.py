"""Where many coups come from, how a process over them is followed, and how sure that is."""

from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from ..coup.assumptions import INDEPENDENT, Assumptions
from ..display.table import Estimate, Figure, Hint
from ..model.procedure import Procedure
from ..support.errors import InputError, argument
from .process import doubling, in_floats, in_fractions
from .process.ends import Ends, Reckoned
from .process.means import with_means
from .process.process import States, TooCostlyError, chain_of
from .process.trials import IndependentCoups, ResultSource, simulate
from .real_shoes import RealShoes, Results

MOST_MOVED = 0.003  # the largest error that benchmarks/independence.py finds, rounded up
_IN_FLOATS = "Worked out in floats with a proven error bound: only guaranteed digits are shown."
REAL_SHOES = (
    "The figures are for independent coups. Real shoes move no chance by more than about "
    f"{MOST_MOVED}."
)
FIGURES = {"figure": "Figure", "value": "Value"}  # the columns of a summary

# No card is burned, and coups are dealt while there are cards enough for one.
TO_THE_END = Procedure(cut_card=6, last_coup="stop", burn="none")


@dataclass(frozen=True)
class Dealing:
    """The coups are independent, unless real shoes are dealt by some `procedure`."""

    is_reshuffled: bool  # so that they truly are
    procedure: Procedure | None = None
    sessions: int = 0  # that were simulated
    seed: int = 0

    @classmethod
    def of(cls, assumed: Assumptions, reshuffle: bool) -> "Dealing":
        return cls(bool(reshuffle) or assumed.is_reshuffled)

    def __str__(self) -> str:
        size = f"Simulated: {self.sessions:,} sessions, seed {self.seed}"
        if self.procedure == TO_THE_END:
            return (
                f"{size}, each from the top of a new shoe. Its cards are shuffled again when fewer "
                "than six are left."
            )
        if self.procedure:
            return f"{size}, each from the top of a new shoe. Procedure: {self.procedure}."
        coups = INDEPENDENT
        if self.is_reshuffled:
            coups = "Each coup is dealt from the full shoe, so the coups are independent."
        return f"{coups} {size}." if self.sessions else coups

    def notes(self, method: str) -> list[str]:
        if self.sessions:
            note = (
                "± is one standard error. What no session showed may still have a chance of up to "
                f"about 3 in {self.sessions:,}."
            )
        elif method == "exact":
            note = "The figures are exact, and rounded for display."
        else:
            note = _IN_FLOATS
        if self.is_reshuffled:
            return [note]
        if self.procedure:
            reshuffle = argument("reshuffle", True)
            return [note, Hint(f"To deal each coup from the full shoe, give {reshuffle}.")]
        return [note, REAL_SHOES]

    def data(self) -> dict[str, Any]:
        data = {"independent_coups": self.procedure is None, "reshuffle": self.is_reshuffled}
        if not self.sessions:
            return data
        procedure = vars(self.procedure) if self.procedure else None
        return data | {"sessions": self.sessions, "seed": self.seed, "procedure": procedure}


def follow(
    states: States,
    results: Results,
    dealing: Dealing,
    remedy: str,
    *,
    exact: bool | None = None,
    most: int = 0,
) -> tuple[Ends, Dealing]:
    """Work a process out, or else simulate it, in up to `most` sessions if they are not given."""
    if not (dealing.procedure or dealing.sessions):
        with suppress(TooCostlyError):
            return solve(states, exact), dealing
    source: ResultSource = IndependentCoups(results.ways, dealing.seed)
    if dealing.procedure:
        source = RealShoes(results, dealing.procedure, dealing.seed)
        remedy += f"; or give {argument('reshuffle', True)} to deal each coup from the full shoe"
    try:
        ends = simulate(states, source, dealing.sessions, most)
    except TooCostlyError as error:
        where = " on real shoes" if dealing.procedure else ""
        raise InputError(f"Playing this{where} would take {error}. {remedy}.") from None
    return ends, replace(dealing, sessions=int(ends.spread.weights.sum()))


def solve(states: States, exact: bool | None) -> Ends:
    """In fractions where they are cheap, or as `exact` says, and else in floats."""
    chain, coups = chain_of(states), states.stops.coups
    if coups is None:
        with suppress(TooCostlyError):
            return in_fractions.to_the_end(chain)
        from .process import endless

        return endless.to_the_end(chain)
    if exact is not False:
        with suppress(TooCostlyError):
            return in_fractions.coup_by_coup(chain, coups, at_any_cost=bool(exact))
    if doubling.is_best_doubled(chain, coups):
        ends = doubling.by_doubling(chain, coups)
    else:
        ends = in_floats.coup_by_coup(chain, coups)
    return with_means(replace(ends, coups=Fraction(coups)), chain) if chain.is_flat else ends


def figure_cell(figure: Reckoned) -> Figure:
    """A chance, or a mean count. One that was worked out never shows as 0 unless it is."""
    return Figure(figure, never_zero=not isinstance(figure, Estimate))
