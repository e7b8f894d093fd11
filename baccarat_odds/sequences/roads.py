"""How often runs, chops and patterns come up in a road: the winners of coups, as in "BBPTP".

One automaton finds them all. It looks for some words, and its state is the open match: the longest
end of the road so far that begins one of them.
"""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Any, Literal

from ..coup.assumptions import Assumptions
from ..coup.settling.groups import winner_ways
from ..display import charts
from ..display.result import Audience, Result
from ..display.table import Cell, Figure, Label, Table
from ..model.bets.vocabulary import winner
from ..support import bounds
from ..support.bounds import Sure, between, span
from ..support.errors import InputError, argument, plural
from .counts import SHOWN, Counted, chart_of_counts, counted, dealing_for
from .dealing import FIGURES, Dealing, figure_cell
from .process.doubling import chances_of_reaching
from .process.ends import ExactSpread, Reckoned, sure
from .process.process import Demand, Process
from .real_shoes import Results

MAX_LENGTH = 300

Ties = Literal["ignore", "break"]

# What each kind of run is called, and the cycles of winners that make one.
RUNS = {
    "banker": ("Banker", ["B"]),
    "player": ("Player", ["P"]),
    "tie": ("Tie", ["T"]),
    "either": ("either side", ["B", "P"]),
    "chop": ("the chop", ["BP", "PB"]),
}
_MOST_EXACT = 100  # coups
_THIN = 1e-20  # what the runs that are not counted may add to the mean of the longest
_RARE = "Rows in which every chance is under one in a million are left out."


@dataclass(frozen=True)
class Road:
    """The ways of each winner's letter. Those in `passed_over` leave a match as it is."""

    ways: Mapping[str, int]
    passed_over: str = ""

    @property
    def letters(self) -> list[str]:
        """Those that can be dealt."""
        return [letter for letter, ways in self.ways.items() if ways]

    def matches(self, words: tuple[str, ...], length: int) -> Process:
        """Counts each time that the open match comes to this length.

        A run is counted once, as its words are longer. A whole word is counted each time it ends.
        """
        words = tuple(word[: length + 1] for word in words)

        def step(match: str, letter: str) -> tuple[str, int]:
            match = _open_match(words, match + letter)
            return match, int(len(match) == length)

        return self._process("", step)

    def longest(self, words: tuple[str, ...]) -> Process:
        """Counts the letters of the longest match."""

        def step(state: tuple[str, int], letter: str) -> tuple[tuple[str, int], int]:
            match, record = _open_match(words, state[0] + letter), state[1]
            return (match, max(record, len(match))), int(len(match) > record)

        return self._process(("", 0), step)

    def opening_run(self, words: tuple[str, ...]) -> Process:
        """Counts the letters for which the road begins as one of the words does, and then halts."""

        def step(road: str, letter: str) -> tuple[str | None, int]:
            if any(word.startswith(road + letter) for word in words):
                return road + letter, 1
            return None, 0

        return self._process("", step)

    def _process(self, start: Hashable, step: Callable[[Any, str], tuple[Any, int]]) -> Process:
        """It steps on each letter that is not passed over, and halts in a state of None."""
        letters = self.letters

        def on_result(state: Hashable, result: int) -> tuple[Hashable, int]:
            letter = letters[result]
            return (state, 0) if letter in self.passed_over else step(state, letter)

        ways = [self.ways[letter] for letter in letters]
        return Process(ways, start, on_result, lambda state: Demand(halts=state is None))


def repeated(*cycles: str) -> tuple[str, ...]:
    """Words that go round these cycles for longer than any run that is asked about."""
    return tuple(cycle * (MAX_LENGTH + 1) for cycle in cycles)


@lru_cache(maxsize=4_096)
def _open_match(words: tuple[str, ...], road: str) -> str:
    ends = (road[start:] for start in range(len(road) + 1))
    return next(end for end in ends if any(word.startswith(end) for word in words))


@dataclass(frozen=True)
class Sought:
    """What is looked for, and in which road."""

    assumed: Assumptions
    side: str | None  # of a run
    pattern: str | None
    ties: Ties
    by_decisions: bool = False
    reshuffle: bool = False

    @cached_property
    def words(self) -> tuple[str, ...]:
        return (self.pattern,) if self.pattern else repeated(*RUNS[self.side or ""][1])

    @property
    def names_ties(self) -> bool:
        return any("T" in word for word in self.words)

    @cached_property
    def road(self) -> Road:
        ways = dict(zip("BPT", winner_ways(self.assumed)))
        if self.by_decisions:
            return Road(ways | {"T": 0})
        return Road(ways, "T" if self.ties == "ignore" and not self.names_ties else "")

    def results(self, road: Road) -> Results:
        """Each is the place of a winner's letter among the road's. Other coups are passed over."""
        places = {"BPT".index(letter): place for place, letter in enumerate(road.letters)}
        return Results.of(self.assumed, [winner().reading], lambda event: places.get(event[0]))

    @property
    def heeded_road(self) -> Road:
        """Without the coups that are passed over."""
        return Road({**self.road.ways, **dict.fromkeys(self.road.passed_over, 0)})

    def chances_of_runs(self, most: int, coups: int) -> list[Sure]:
        """In so many independent coups, of a run of each length or more, from 0 to `most`."""
        reached = chances_of_reaching(self.road.matches(self.words, most), coups, len)[:most]
        return [Fraction(1), *reached, *[Fraction(0)] * (most - len(reached))]

    def opening_run(self, most: int, dealing: Dealing) -> Counted:
        """The length of the run that starts at the next coup, up to `most`."""
        road = self.heeded_road
        if not road.letters:  # every coup is passed over, so no run ever starts
            return Counted(ExactSpread.of({0: 1}), dealing)
        return counted(road.opening_run(self.words), self.results(road), most, dealing, exact=True)

    def __str__(self) -> str:
        if self.by_decisions:
            ties = "A decision is a coup that is not a tie. "
        elif self.names_ties:
            ties = "Every tie is part of the road. " if self.pattern else ""
        else:
            broken = f"A tie breaks a {'pattern' if self.pattern else 'run'}. "
            ties = "Ties are ignored. " if self.ties == "ignore" else broken
        return f"{self.assumed} {ties}".strip()

    def data(self) -> dict[str, Any]:
        sought = {"side": self.side} | ({"pattern": self.pattern} if self.pattern else {})
        return self.assumed.data() | sought | {"ties": self.ties}


class Occurrences(Result):
    """How often a pattern comes up.

    - `method`: "exact", "bounded" or "simulated", as for a `Session`.
    - `at_least_one`: the chance that it does.
    - `number`, `number_chances`: the mean number of times, and a list of the chances of exactly 0,
      1, 2 and so on.
    - `plot()`: a chart of those chances.
    """

    _in_brief = ("at_least_one", "number")

    def __init__(self, subject: Sought, length: int, coups: int) -> None:
        self._subject, self._length, self._coups = subject, length, coups
        self._results = subject.results(subject.road)
        dealing = dealing_for(self._results, coups, subject.reshuffle)
        matches = subject.road.matches(subject.words, length)
        found = counted(matches, self._results, coups, dealing, exact=coups <= _MOST_EXACT)
        self._dealing, self.method = found.dealing, found.spread.method
        self._assumptions = f"{subject} {self._dealing}"
        self.number_chances = found.chances(self._most)
        self.at_least_one, self.number = found.spread.chance_of(1, coups), found.mean(self._most)

    def plot(self) -> "charts.Plot":
        """The chance of each number of occurrences."""
        return chart_of_counts(self._title, self._assumptions, self.number_chances, self.number)

    @property
    def _most(self) -> int:
        """That there is room for."""
        return max(0, self._coups - self._length + 1)

    @property
    def _road_length(self) -> str:
        return plural(self._coups, "decision" if self._subject.by_decisions else "coup")

    @property
    def _title(self) -> str:
        return f"The pattern {self._subject.pattern} in {self._road_length}"

    def _summary(self, *more: list[Cell], notes: tuple[str, ...] = ()) -> Table:
        rows: list[list[Cell]] = [
            [Label("Chance of at least one", "at_least_one"), figure_cell(self.at_least_one)],
            [Label("Number, on average", "number"), figure_cell(self.number)],
            *more,
        ]
        notes = (*notes, *self._dealing.notes(self.method))
        return Table(self._title, FIGURES, rows, self._assumptions, notes)

    def _how_many(self, key: str) -> Table:
        rows: list[list[Cell]] = [
            [n, figure_cell(chance)]
            for n, chance in enumerate(self.number_chances)
            if float(chance) >= SHOWN
        ]
        columns = {key: key.title(), "chance": "Chance"}
        return Table("How many", columns, rows, self._assumptions, [_RARE], is_detail=True)

    def _tables(self, audience: Audience) -> list[Table]:
        return [self._summary(notes=("Occurrences may overlap.",)), self._how_many("occurrences")]

    def _data(self) -> dict[str, Any]:
        by_decisions = self._subject.by_decisions
        asked = {"length": self._length, "coups": None if by_decisions else self._coups}
        if by_decisions:
            asked["decisions"] = self._coups
        keys = "method", "at_least_one", "number", "number_chances"
        figures = {key: getattr(self, key) for key in keys}
        return self._subject.data() | self._dealing.data() | asked | figures


class Streaks(Occurrences):
    """How often a long run comes up. It has the attributes of `Occurrences` too.

    - `longest`, `longest_chances`: the mean length of the longest run, and a list of the chances of
      each length from 0.
    - `from_here`: a list of the chances of a run of exactly each length, starting at the next coup.
    - `plot()`: a chart of the longest run.
    """

    def __init__(self, subject: Sought, length: int, coups: int) -> None:
        super().__init__(subject, length, coups)
        self._at_least: Sequence[Reckoned]
        self.longest_chances: Sequence[Reckoned]
        self.longest: Reckoned
        if self.method == "bounded":
            self._bound_the_longest()
        else:
            self._count_the_longest()
        most = len(self._at_least) - 1
        self.from_here = subject.opening_run(most + 1, self._dealing).chances(most)

    def plot(self) -> "charts.Plot":
        """The chances of the longest run."""
        title = f"The longest run of {self._whose} in {self._road_length}"
        chances = self.longest_chances
        return chart_of_counts(title, self._assumptions, chances, self.longest, "Length")

    def _count_the_longest(self) -> None:
        process = self._subject.road.longest(self._subject.words)
        longest = counted(process, self._results, self._coups, self._dealing, exact=True)
        most = min(self._coups, MAX_LENGTH)
        if self._coups > most and float(longest.spread.chance_of(most + 1, self._coups)):
            raise _too_long()
        self._at_least = [longest.spread.chance_of(length, most) for length in range(most + 1)]
        self.longest_chances, self.longest = longest.chances(most), longest.mean(most)

    def _bound_the_longest(self) -> None:
        most, beyond = self._longest_to_count()
        at_least = self._subject.chances_of_runs(most, self._coups)
        chances = [bounds.difference(this, longer) for this, longer in pairwise(at_least)]
        if most == self._coups:
            chances.append(at_least[-1])
        low, high = span(bounds.total(at_least[1:]))
        self._at_least, self.longest_chances = at_least, chances
        self.longest = between(low, high + beyond)

    def _longest_to_count(self) -> tuple[int, Fraction]:
        """And a bound on what longer runs add to the mean: any coup may start one."""
        coups, room = self._coups, MAX_LENGTH + 1
        run, _ = self._subject.opening_run(room, self._dealing)
        for most in range(1, MAX_LENGTH + 1):
            if most == coups:
                return most, Fraction(0)
            if (beyond := coups**2 * Fraction(sure(run.chance_of(most + 1, room)))) < _THIN:
                return most, beyond
        raise _too_long()

    @property
    def _most(self) -> int:
        """Runs of one side are parted by a coup, and others can follow straight on."""
        gap = 1 if len(self._subject.words) == 1 else 0
        return (self._coups + gap) // (self._length + gap)

    @property
    def _whose(self) -> str:
        return RUNS[self._subject.side or ""][0]

    @property
    def _title(self) -> str:
        return f"Runs of {self._length} or more for {self._whose} in {self._road_length}"

    def _tables(self, audience: Audience) -> list[Table]:
        by_length = self._at_least, self.longest_chances, self.from_here
        lengths: list[list[Cell]] = [
            [length, *map(figure_cell, chances)]
            for length, chances in enumerate(zip(*by_length))
            if float(chances[0]) >= SHOWN
        ]
        columns = {
            "length": "Length",
            "at_least_one": "A run this long or more",
            "longest": "The longest is just this",
            "from_here": "Just this from here",
        }
        here = "From here: the run that starts at the next coup, however many coups it takes."
        chop = ("In a chop the winners alternate: BPBP has a length of 4.",)
        title = f"Runs by length in {self._road_length}"
        return [
            self._summary(
                [Label("Longest run of any length, on average", "longest"), Figure(self.longest)],
                notes=chop if self._subject.side == "chop" else (),
            ),
            self._how_many("runs"),
            Table(title, columns, lengths, self._assumptions, [here, _RARE], is_detail=True),
        ]

    def _data(self) -> dict[str, Any]:
        keys = "longest", "longest_chances", "from_here"
        return super()._data() | {key: getattr(self, key) for key in keys}


def _too_long() -> InputError:
    return InputError(
        f"Runs of over {MAX_LENGTH} are likely on this shoe, and that is the limit. "
        f"Lower {argument('coups')} to {MAX_LENGTH}."
    )
