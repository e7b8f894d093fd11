"""Figures that are too costly for Fractions: floats, with proven bounds on their error."""

import math
from collections.abc import Iterable
from fractions import Fraction
from typing import TypeVar, cast

from .numbers import exact_text

T = TypeVar("T")

_LONG = 10**600  # Python can be set to refuse to print from 640 digits
_ROUNDING = 2.0**-53  # the most that one operation is off by, as a share of its result
UNDERFLOW = 1e-280  # more than all that a run can lose to numbers too small for a float


class Bounded(float):
    """A float with a proven bound on its error. Arithmetic on it gives plain floats.

    - `value`, `error_bound`: the true figure is within the bound of the value.
    """

    error_bound: float

    def __new__(cls, value: float, error_bound: float) -> "Bounded":
        figure = super().__new__(cls, value)
        figure.error_bound = error_bound
        return figure

    @property
    def value(self) -> float:
        return float(self)

    def __reduce__(self) -> tuple[type, tuple[float, float]]:
        return Bounded, (self.value, self.error_bound)

    def __repr__(self) -> str:
        return f"Bounded(value={self.value!r}, error_bound={self.error_bound!r})"


Sure = Fraction | Bounded


class LongFraction(Fraction):
    """One that prints however long it is. Python's own refuse past 4,300 digits."""

    def __repr__(self) -> str:
        return f"Fraction({exact_text(self.numerator)}, {exact_text(self.denominator)})"

    def __str__(self) -> str:
        return exact_text(self)


def printing(figure: T) -> T:
    """The same figure, in a form that can be printed."""
    if isinstance(figure, Fraction) and max(map(abs, figure.as_integer_ratio())) > _LONG:
        return cast(T, LongFraction(figure))
    return figure


def span(figure: Sure) -> tuple[Fraction, Fraction]:
    """The least and the most that a figure can be."""
    if not isinstance(figure, Bounded):
        return figure, figure
    value, error = Fraction(figure.value), Fraction(figure.error_bound)
    return value - error, value + error


def between(low: Fraction, high: Fraction) -> Sure:
    if low == high:
        return low
    value = float((low + high) / 2)
    error = max(high - Fraction(value), Fraction(value) - low)
    return Bounded(value, math.nextafter(float(error), math.inf))


def scaled(figure: Sure, factor: Fraction) -> Sure:
    return between(*sorted(end * factor for end in span(figure)))


def total(figures: Iterable[Sure]) -> Sure:
    spans = [span(Fraction(0)), *map(span, figures)]
    return between(*(sum(ends, Fraction(0)) for ends in zip(*spans)))


def difference(first: Sure, second: Sure) -> Sure:
    (low, high), (least, most) = span(first), span(second)
    return between(low - most, high - least)


def quotient(top: Sure, bottom: Sure) -> Sure | None:
    """None unless the bottom is surely above 0."""
    if span(bottom)[0] <= 0:
        return None
    ends = [end / divisor for end in span(top) for divisor in span(bottom)]
    return between(min(ends), max(ends))


def square(figure: Sure) -> Sure:
    low, high = span(figure)
    least = Fraction(0) if low <= 0 <= high else min(low**2, high**2)
    return between(least, max(low**2, high**2))


def root(figure: Sure) -> Sure:
    low, high = span(figure)
    scale = 10**40
    below = Fraction(math.isqrt(math.floor(max(low, Fraction(0)) * scale**2)), scale)
    above = Fraction(math.isqrt(math.ceil(high * scale**2)) + 1, scale)
    return below if below**2 == high else between(below, above)


def drift(roundings: float) -> float:
    """The relative error of sums and products of non-negative floats, in whatever order.

    `roundings` is the most operations that any one term passes through. The bound n u / (1 - n u)
    is doubled, which covers the division, and the rounding of the bounds themselves.
    """
    return 2 * (roundings + 4) * _ROUNDING


def from_float(value: float, roundings: float, missing: float = 0) -> Bounded:
    """A non-negative sum, from which terms that add up to at most `missing` were left out."""
    return Bounded(float(value), float(value * drift(roundings) + missing + UNDERFLOW))
