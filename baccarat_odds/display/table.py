"""The table model. Cells keep exact values, which are rounded only when they are shown."""

import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from itertools import count
from typing import Any, Literal, NamedTuple, Self

from ..model.bets.bet import Line, pay_list
from ..model.bets.words import capitalised
from ..model.cards import WINNERS
from ..support.bounds import Bounded, Sure, span
from ..support.errors import printable
from ..support.numbers import exact_text, pay_text, plain, rounded, with_separators
from ..support.titles import Titled, title_of

_MOST_PLACES = 30  # of a bounded figure
_TINY = 1e-18  # below which "<0.000001" says enough
_IN_WORDS = {"inf": "infinite", "true": "yes", "false": "no"} | {w: w.title() for w in WINNERS}
_LARGE_AMOUNT = 1_000
_MEANINGS = {"inf": math.inf, "true": True, "false": False}


class Estimate(NamedTuple):
    """A simulated figure. `float()` and formats such as `.4%` give its mean.

    - `mean`, `standard_error`: the estimate, and how far it may be off by chance.
    """

    mean: float
    standard_error: float

    def __float__(self) -> float:
        return self.mean

    def __format__(self, spec: str) -> str:
        return format(self.mean, spec) if spec else str(self)


@dataclass(frozen=True)
class Figure:
    """A number with the way to show it. A value of None is undefined."""

    value: Sure | Estimate | float | None
    places: int = 6
    percent: bool = False
    root: bool = False  # show the value's square root
    text: str | None = None  # shown in place of the decimal
    never_zero: bool = False  # for what can happen, however seldom
    trimmed: bool = False  # of idle zeros, unless a number of digits is asked for
    assumed: bool = False  # whether it rests on an assumed parameter
    withheld: str = ""  # why it has no value

    def decimal(self, digits: int | None = None) -> str:
        """Correctly rounded, without a unit; empty if undefined."""
        if self.value is None:
            return ""
        if isinstance(self.value, Bounded):
            return self._guaranteed(self.value, digits)
        value = Fraction(self.value.mean if isinstance(self.value, Estimate) else self.value)
        if self.percent:
            value *= 100
        places = self.places if digits is None else digits
        text = rounded(_rounded_root(value, places) if self.root else value, places)
        if digits is None and self.never_zero and not text.strip("0.") and abs(value) > _TINY:
            # Enough places for two significant digits.
            return self.decimal(next(n for n in count(places) if abs(value) * 10**n >= 10))
        return text

    def _guaranteed(self, value: Bounded, digits: int | None) -> str:
        """As many of the places as every figure within the bound rounds to; empty if none."""
        ends = [replace(self, value=end) for end in span(value)]
        if digits is None and ends[0].decimal() == ends[1].decimal():
            return ends[0].decimal()
        for places in range(min(self.places if digits is None else digits, _MOST_PLACES), -1, -1):
            if ends[0].decimal(places) == ends[1].decimal(places):
                return ends[0].decimal(places)
        return ""

    def marked(self, assumed: object) -> Self:
        return replace(self, assumed=True) if assumed and self.value is not None else self

    def shown(self, digits: int | None = None) -> str:
        return f"≈{self._unmarked(digits)}" if self.assumed else self._unmarked(digits)

    def _unmarked(self, digits: int | None) -> str:
        if self.text is not None or self.value is None:
            return with_separators(self.text or "-")
        decimal, unit = with_separators(self.decimal(digits)), "%" if self.percent else ""
        if isinstance(self.value, Bounded) and not decimal:
            scale = 100 if self.percent else 1
            value, bound = self.value.value * scale, self.value.error_bound * scale
            return f"{value!r}{unit} ± {bound * 1.1:.2g}{unit}"
        if isinstance(self.value, Estimate):
            error = Figure(self.value.standard_error, self.places, self.percent)
            return f"{decimal}{unit} ± {error.shown(digits)}"
        most = span(self.value)[1] if isinstance(self.value, Bounded) else self.value
        if self.never_zero and not decimal.strip("0.") and most > 0:
            return f"<{decimal[:-1]}1{unit}"
        if self.trimmed and digits is None and "." in decimal:
            decimal = decimal.rstrip("0").rstrip(".")
        return decimal + unit

    @property
    def python(self) -> Sure | Estimate | float | None:
        if self.root and isinstance(self.value, Fraction):
            return math.sqrt(self.value)
        return self.value


@dataclass(frozen=True)
class PayCell(Figure):
    """A net pay. Its text may count the stake in, as "250 for 1" does for 249."""

    value: Fraction
    for_one: bool = False

    def written(self, *, for_one: bool) -> "PayCell":
        return pays(self.value, for_one).marked(self.assumed)


class PayList(str):
    """A pay table in one cell, as in "12, 20"."""

    pays: tuple[Fraction, ...]

    def written(self, *, for_one: bool) -> str:
        return ", ".join(str(pays(pay, for_one).text) for pay in self.pays)


class Combinations(int):
    """A count of ways, which knows how many there are in all."""

    total: int

    def __new__(cls, count: int, total: int = 1) -> "Combinations":
        made = super().__new__(cls, count)
        made.total = total
        return made


class Label(Titled):
    """Text that stands for something else in a DataFrame, as "8" does for 8."""

    meaning: object

    def __new__(cls, text: str, meaning: object = None) -> "Label":
        made = super().__new__(cls, text)
        made.meaning = text if meaning is None else meaning
        return made


class Hint(str):
    """A note about an option. Only plain text shows it, since it is not for publishing."""


class Maths(NamedTuple):
    """An expression. `flat` is LaTeX with no built-up fraction, so that a line may break in it."""

    text: str
    latex: str
    flat: str


Cell = str | int | Figure | Maths | None
Shown = str | Maths


def probability(value: Sure | None, places: int = 6, *, percent: bool = False) -> Figure:
    return Figure(value, places, percent, never_zero=True)


def money(value: Fraction) -> Figure:
    return Figure(value, text=plain(value))


def mean_money(value: Sure | Estimate | float | None, places: int = 4) -> Figure:
    """An amount that must be rounded. A large one needs no more than its cents."""
    is_large = value is not None and abs(float(value)) >= _LARGE_AMOUNT
    return Figure(value, 2 if is_large else places, trimmed=True)


def percent(value: Sure | Estimate | float | None, places: int = 4) -> Figure:
    return Figure(value, places, percent=True)


def pays(value: Fraction, for_one: bool = False) -> PayCell:
    """A push, and a loss of more than the stake, read the same either way."""
    if not for_one or value == 0 or value < -1:
        return PayCell(value, text=pay_text(value), for_one=for_one)
    back = plain(value + 1)
    text = back.replace("/", " for ") if "/" in back else f"{back} for 1"
    return PayCell(value, text=text, for_one=True)


def line_pay(line: Line) -> Cell:
    if isinstance(line.pays, Fraction):
        return pays(line.pays, line.for_one).marked(line.has_assumed_pay)
    return Titled(line.pays.text, f"{capitalised(line.pays.words)}, to 1")


def pay_table(values: Iterable[Fraction]) -> PayList:
    listed = tuple(values)
    cell = PayList(pay_list(listed))
    cell.pays = listed
    return cell


def label(text: str) -> Label:
    """For our own names of totals, cards, decks and truths. A user's text is never one."""
    meaning = int(text) if text.isdecimal() else _MEANINGS.get(text)
    return Label(Titled(text, _IN_WORDS.get(text, text)), meaning)


def fraction(value: Fraction) -> Figure:
    return Figure(value, text=exact_text(value))


@dataclass(frozen=True)
class Table:
    """A title, columns and rows, with the assumptions and other notes that go with them.

    `columns` maps keys to headings. The keys name the columns of CSV, JSON and DataFrames, so
    they never change; the headings may. A table with no columns is a passage of text.

    The first column names the rows, unless `row_names` has others: by key, each with the name of
    its level in a DataFrame's index. A column's key alone names the figure in `main_row`.
    """

    title: str
    columns: Mapping[str, str] = field(default_factory=dict)
    rows: Sequence[Sequence[Cell]] = ()
    assumptions: str = ""
    notes: Sequence[str] = ()
    code: str = ""  # shown last, just as it is
    level: int = 2  # of the title, as a heading
    row_names: Mapping[str, str] | None = None
    ends_in_total: bool = False
    main_row: int | None = None
    is_detail: bool = False  # whether a terminal leaves it out, until it is asked for

    @property
    def caption(self) -> str:
        return printable(title_of(self.title))

    @property
    def headings(self) -> list[str]:
        return [printable(title_of(heading)) for heading in self.columns.values()]

    @cached_property
    def numeric(self) -> list[bool]:
        """Whether each column holds numbers."""
        return [any(isinstance(cell, int | Figure) for cell in cells) for cells in zip(*self.rows)]

    @cached_property
    def sides(self) -> list[Literal["left", "right"]]:
        """The side against which each column is set."""
        return ["right" if numeric else "left" for numeric in self.numeric]

    @property
    def is_simulated(self) -> bool:
        figures = (cell for row in self.rows for cell in row if isinstance(cell, Figure))
        return any(isinstance(figure.value, Estimate) for figure in figures)

    @property
    def footer(self) -> list[str]:
        notes = (self.assumptions, *self.notes)
        return [printable(note) for note in notes if note and not isinstance(note, Hint)]

    def marked(self, assumed: bool, *, but: Collection[str] = ()) -> "Table":
        """With every figure marked as assumed, if they are, but those in some columns."""

        def mark(key: str, cell: Cell) -> Cell:
            return cell.marked(key not in but) if isinstance(cell, Figure) else cell

        rows = (list(map(mark, self.columns, row)) for row in self.rows)
        return replace(self, rows=list(rows)) if assumed else self

    def standing_alone(self) -> "Table":
        """For a format that keeps only the assumptions: with the title and notes among those."""
        title = [f"{self.title}."] if self.title else []
        return replace(self, assumptions=" ".join([*title, *self.footer]), notes=())

    def shown(self, digits: int | None) -> list[list[Shown]]:
        return [[shown(cell, digits) for cell in row] for row in self.rows]


def plain_text(cell: Shown) -> str:
    return cell.text if isinstance(cell, Maths) else cell


def json_ready(value: Any, *, integers: bool = False) -> Any:
    """Exact numbers become strings. With `integers`, Python's own ints stay as they are."""
    if isinstance(value, Fraction | Combinations) or (type(value) is int and not integers):
        return exact_text(value)
    if isinstance(value, Bounded):
        return {"value": value.value, "error_bound": value.error_bound}
    if isinstance(value, Estimate):
        return value._asdict()
    if isinstance(value, dict):
        return {str(name): json_ready(item, integers=integers) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [json_ready(item, integers=integers) for item in value]
    return value


def records(table: Table) -> list[dict[str, Any]]:
    """A table's rows for JSON."""

    def exact(cell: Cell) -> Any:
        if isinstance(cell, Figure):
            return cell.decimal() if cell.root else cell.value
        return cell.text if isinstance(cell, Maths) else cell

    return [dict(zip(table.columns, map(exact, row))) for row in table.rows]


def grid(
    title: str,
    columns: Mapping[str, str],
    labels: Iterable[object],
    cells: Iterable[Iterable[Cell]],
) -> Table:
    """A table with labels down its first column."""
    return Table(title, columns, [[label(str(name)), *row] for name, row in zip(labels, cells)])


def shown(cell: Cell, digits: int | None) -> Shown:
    if isinstance(cell, Figure):
        return cell.shown(digits)
    if isinstance(cell, Maths):
        return cell
    return f"{cell:,}" if isinstance(cell, int) else printable(title_of(cell or ""))


def _rounded_root(square: Fraction, places: int) -> Fraction:
    scaled = square * 100**places
    below = math.isqrt(math.floor(scaled))
    half = Fraction(2 * below + 1, 2) ** 2
    rounds_up = scaled > half or (scaled == half and below % 2 == 1)
    return Fraction(below + rounds_up, 10**places)
