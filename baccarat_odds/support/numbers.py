"""What a typed number stands for (a count, an amount, a rate or a pay), and how one is printed."""

import re
from decimal import Decimal
from fractions import Fraction
from numbers import Rational
from typing import Any

from .errors import InputError, quoted
from .numerals import in_plain_characters, read_numeral

Number = int | float | str | Fraction | Decimal
Whole = int | str

MAX_LENGTH = 60  # digits above or below the line
MAX_PAY = 10**9
NAMED_PAYS = {"push": 0, "even": 1, "evens": 1, "even money": 1, "lose": -1, "loses": -1}
# From here up, a number with no % is likelier to be a percentage than a share.
IMPLAUSIBLE = {
    "commission": Fraction(1, 4),
    "rebate": Fraction(1, 2),
    "rolling rate": Fraction(1, 10),
    "house edge": Fraction(3, 10),
}

_FOR = re.compile(r"(?i)[ -]for[ -]")


def exact(value: object, what: str) -> Fraction:
    """Read 5, "0.05", "5 %", "1/20" or "1:20". A float means the decimal that it prints as."""
    try:
        if isinstance(value, Rational) and not isinstance(value, bool):
            number = Fraction(int(value.numerator), int(value.denominator))
        else:
            number = _ratio(in_plain_characters(str(value).replace("½", " 1/2")))
        if max(abs(number.numerator), number.denominator) >= 10**MAX_LENGTH:
            raise OverflowError
    except OverflowError:
        raise InputError(
            f"Cannot use {quoted(value)} as {what}: a number may have at most {MAX_LENGTH} "
            "digits, written out. Use a plainer number."
        ) from None
    except (ValueError, ZeroDivisionError):
        raise InputError(
            f"Cannot read {quoted(value)} as {what}. Write a number such as 8, 0.05, 5% or 1/20."
        ) from None
    return number


def _ratio(text: str) -> Fraction:
    text = text.strip().lower()
    if len(text) > 4 * MAX_LENGTH or re.fullmatch(r"[-+\d.]+e[-+]?[1-9]\d{3,}", text):
        raise OverflowError
    if mixed := re.fullmatch(r"(\d+) +(\d/\d)", text):
        return int(mixed[1]) + Fraction(mixed[2])
    if text.endswith("%") and text.count("%") == 1:
        return _ratio(text[:-1]) / 100
    top, *bottom = re.split(r"[/:]|[ -]to[ -]", text, maxsplit=1)
    return _decimal(top) / _decimal(bottom[0]) if bottom else _decimal(top)


def _decimal(text: str) -> Fraction:
    numeral = read_numeral(text)
    if numeral is None or not numeral.is_plain or numeral.is_percent:
        raise ValueError(text)
    return numeral.value


def whole(value: object, what: str, low: int, high: int) -> int:
    number = exact(value, what)
    if number.denominator != 1 or not low <= number <= high:
        raise InputError(
            f"Cannot use {quoted(value)} as {what}. Give a whole number from {low:,} to {high:,}."
        )
    return int(number)


def signed_amount(value: object, what: str) -> Fraction:
    """Money as people type it: 25, "$1,000", "-HK$50", "20 €", "500 USD", "10k" or "1m"."""
    if not isinstance(value, str):
        return exact(value, what)
    if "%" in in_plain_characters(value):
        raise InputError(f"Cannot use {quoted(value)} as {what}. Give an amount, not a share.")
    numeral, with_comma = read_numeral(value), read_numeral(value, ",")
    if numeral is None or with_comma is None:
        return exact(value, what)
    if numeral.has_currency and abs(with_comma.value) > abs(numeral.value):
        raise InputError(
            f"{quoted(value)} could be {plain(with_comma.value)} or "
            f"{rounded(numeral.value, max(numeral.places, 0))}. Write {what} with no mark between "
            "the thousands, or with no currency."
        )
    return exact(value if numeral.is_plain else numeral.value, what)


def amount(value: object, what: str) -> Fraction:
    """A stake, a chip or other money."""
    number = signed_amount(value, what)
    if number <= 0:
        raise InputError(f"Cannot use {quoted(value)} as {what}. Give an amount above 0.")
    return number


def share(value: object, what: str) -> Fraction:
    """A part of one."""
    number = exact(value, what)
    if not 0 <= number <= 1:
        lacks_sign = 1 < number <= 100 and "%" not in str(value)
        spellings = f"{value}% or {plain(number / 100)}"
        remedy = f"For a percentage, write {spellings}." if lacks_sign else "Write it like 5%."
        raise InputError(
            f"Cannot use {quoted(value)} as {what}: it must be from 0 to 1 (100%). {remedy}"
        )
    return number


def rate(value: object, name: str) -> Fraction:
    """One of the rates in IMPLAUSIBLE, as a user types it."""
    number = share(value, f"the {name}")
    check_percent_sign(value, f"the {name}", IMPLAUSIBLE[name])
    return number


def wanted_edge(value: object) -> Fraction:
    """A rate that may be below 0, or above 1."""
    check_percent_sign(value, "the house edge", IMPLAUSIBLE["house edge"])
    return exact(value, "the house edge")


def check_percent_sign(value: object, what: str, implausible: Fraction) -> None:
    """Refuse a bare number that is too large for a share. 1/2 and a Fraction are not bare."""
    numeral = None if isinstance(value, Fraction) else read_numeral(str(value))
    if numeral and not numeral.is_percent and abs(numeral.value) >= implausible:
        raise InputError(
            f"Cannot tell whether {quoted(value)} is a percentage. Write {what} as "
            f"{plain(numeral.value)}% or as {plain(numeral.value * 100)}%."
        )


def as_stored(value: object) -> Any:
    """A number in a file, which means what it always has: 1 is 100%, and a pay of 10% is 0.1."""
    try:
        return exact(value, "a number")
    except InputError:
        return value


def is_percentage(value: object) -> bool:
    return isinstance(value, str) and in_plain_characters(value).endswith("%")


def is_for_one(pay: object) -> bool:
    """Whether a pay is written with the stake in it, as in "41 for 1"."""
    return isinstance(pay, str) and bool(_FOR.search(pay))


def net_pay(value: object, what: str = "a pay", lowest: int = -1) -> Fraction:
    """The net win per unit staked, from 40, "40:1", "19/20", "41 for 1" or "push"."""
    words = value.strip().lower() if isinstance(value, str) else ""
    if words in NAMED_PAYS:
        return Fraction(NAMED_PAYS[words])
    pay = exact(_FOR.sub("/", words), what) - 1 if is_for_one(value) else exact(value, what)
    if is_percentage(value):
        raise InputError(
            f"Cannot use {quoted(value)} as {what}, since it does not say of what. For that share "
            f'of the stake, write {plain(pay)}. For a share of a meter, write "meter * '
            f'{plain(pay)} - 1", in a game that has the parameter meter.'
        )
    if not lowest <= pay <= MAX_PAY:
        raise InputError(
            f"Cannot use {quoted(value)} as {what}: it must be from {lowest:,} to {MAX_PAY:,}, "
            'where -1 loses the stake. Write it like 8, "8:1", "9 for 1" or "push".'
        )
    return pay


def number_list(values: object, what: str) -> list[object]:
    """The items of a sequence, or of text such as "128, 32 32"."""
    if isinstance(values, str):
        return list(re.findall(r"[^\s,;\[\]()]+", values))
    if hasattr(values, "__iter__") and not isinstance(values, dict | bytes):
        return list(values)
    raise InputError(f"Cannot read {quoted(values)} as {what}. Give a list of numbers.")


def rounded(value: Fraction | int, places: int) -> str:
    """The one rounding: to `places` decimals, halves to even."""
    scaled, rest = divmod(value.numerator * 10**places, value.denominator)  # ints are quicker
    scaled += 2 * rest + scaled % 2 > value.denominator
    digits = _digits(abs(scaled)).rjust(places + 1, "0")
    point = len(digits) - places
    sign = "-" if scaled < 0 else ""
    return f"{sign}{digits[:point]}.{digits[point:]}".rstrip(".")


def exact_text(value: Fraction | int) -> str:
    """The whole number, or n/d."""
    top = _digits(value.numerator)
    return top if value.denominator == 1 else f"{top}/{_digits(value.denominator)}"


def plain(value: Fraction | int) -> str:
    """A short decimal where one is exact (0.95), and else the fraction (1/3)."""
    for places in range(7):
        if 10**places % value.denominator == 0:
            return rounded(value, places)
    return exact_text(value)


def with_separators(text: str) -> str:
    """Commas between the thousands of each number, unless it is a fraction such as 1000/3."""
    return re.sub(r"(?<![\d./])\d{4,}(?![\d/])", lambda digits: f"{Decimal(digits[0]):,}", text)


def pay_text(pay: Fraction) -> str:
    if pay <= 0:
        return "push" if pay == 0 else plain(pay)
    return text.replace("/", ":") if "/" in (text := plain(pay)) else f"{text}:1"


def _digits(number: int) -> str:
    return format(Decimal(number), "f")  # str() refuses very long integers
