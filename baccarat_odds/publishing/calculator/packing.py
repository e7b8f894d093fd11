"""Polynomials as short text. `data.js` reads it.

A term is some cards, each coded as its kind times `ROLES`, plus its role. A role of 0 is any card
of that kind; `polynomials.py` says what the others mean.
"""

import numpy as np

from ...engine.arrays import Ints
from ...model.cards import MOST_CARDS

ROLES = MOST_CARDS + 1

# Printable, and safe in JSON and in HTML. A number is some leading digits, and then a last one.
_DIGITS = [digit for digit in map(chr, range(32, 127)) if digit not in '"\\<']
LEADING_DIGITS, LAST_DIGITS = "".join(_DIGITS[:12]), "".join(_DIGITS[12:])


def packed_terms(codes: Ints) -> str:
    """Each sorted term as how many cards it shares with the one before, its size, and the rest.

    `codes` has a column for each term, which ends with negative codes if the term is short.
    """
    is_card = codes >= 0
    is_same = np.zeros_like(is_card)
    is_same[:, 1:] = codes[:, 1:] == codes[:, :-1]
    is_shared = np.logical_and.accumulate(is_same & is_card)
    heads = is_shared.sum(axis=0) * ROLES + is_card.sum(axis=0)
    is_written = np.vstack([np.ones(len(heads), bool), is_card & ~is_shared])
    return _packed(np.vstack([heads, codes]).T[is_written.T])


def packed_coefficients(coefficients: Ints) -> str:
    """A coefficient c as 2c, and a run of n zeros as 2n - 1."""
    places = np.flatnonzero(coefficients > 0)
    zeros = np.diff(places, prepend=-1) - 1
    numbers = np.column_stack([2 * zeros - 1, 2 * coefficients[places]]).ravel()
    return _packed(numbers[numbers > 0])


def _packed(numbers: Ints) -> str:
    leading, last = (np.frombuffer(d.encode(), np.uint8) for d in (LEADING_DIGITS, LAST_DIGITS))
    rest, digit = np.divmod(numbers, len(last))
    places = [last.take(digit)]
    while rest.any():
        is_written = rest > 0
        rest, digit = np.divmod(rest - is_written, len(leading))
        places.insert(0, leading.take(digit) * is_written)
    return np.column_stack(places).tobytes().replace(b"\0", b"").decode()
