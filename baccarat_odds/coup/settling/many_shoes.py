"""`outcome_ways` and `bet_ways`: exact counts for one shoe or millions."""

from functools import lru_cache
from typing import Any, Unpack

import numpy as np
from numpy.typing import ArrayLike

from ...engine.arrays import Counts, Ways
from ...engine.batch.expansion import can_expand
from ...engine.batch.paths import chosen_path
from ...engine.batch.weighing import Batch, extent, sizes_of_shoes
from ...model.bets.catalogue import WINNER, BetLike, find_bet
from ...model.cards import MOST_CARDS
from ...model.drawing import Drawing
from ...model.keywords import RulesKeywords, takes_keywords
from ...model.orders import check_counts_order, in_order
from ...model.readings import Reading
from ...model.rules import RulesLike, rules_or_default
from ...model.shoe import MAX_CARDS, Detail, check_size, coarser_kinds
from ...support.errors import InputError

_ROWS = 1 << 13  # checked at a time
_ROWS_JUDGED = 32  # for the order of the columns
_WANTED = {
    Detail.POINTS: "ten counts, by points 0-9, as in shoe.counts",
    Detail.RANK: "13 counts, by rank A-K, since this bet reads ranks",
    Detail.CARD: "52 counts, clubs A-K and then d, h and s, since this bet reads suits",
}


@takes_keywords
def outcome_ways(
    counts: ArrayLike, rules: RulesLike = None, **keywords: Unpack[RulesKeywords]
) -> Ways:
    """The ways of Banker, Player and Tie, on one shoe or on a great many at once.

    The result has shape (3,) or (n, 3). It is int64, or holds Python ints where int64 could
    overflow, which is from 28 decks.

    - `counts`: ten counts by points, or an (n, 10) array of them. Thirteen counts by rank, or 52 by
      card, will do too.

    >>> outcome_ways(Shoe(1).counts).tolist()
    [6737232640, 6548674432, 1372227328]
    """
    return _ways(batch_of(WINNER.reading, rules_or_default(rules).drawing), counts)


@takes_keywords
def bet_ways(
    bet: BetLike, counts: ArrayLike, rules: RulesLike = None, **keywords: Unpack[RulesKeywords]
) -> Ways:
    """The ways of each line of a bet, and last of its loss, on one shoe or a great many.

    - `bet`: the bet. If it reads suits, it may read only the first four cards.
    - `counts`: as for `outcome_ways`. A bet that reads ranks needs 13 counts, A to K, and one that
      reads suits needs 52.

    >>> bet_ways("tie", Shoe(1).counts).tolist()
    [1372227328, 13285907072]
    """
    rules = rules_or_default(rules)
    bet = find_bet(bet, rules, any_pay=True)
    if not can_expand(bet.reading):
        raise InputError(
            f"Bet {bet.name!r} reads suits, and more than the first four cards, which is too much "
            "for a batch. Use `odds`, a shoe at a time."
        )
    return _ways(batch_of(bet.reading, rules.drawing), counts)


@lru_cache(maxsize=16)
def batch_of(reading: Reading, drawing: Drawing) -> Batch:
    return Batch(reading, drawing, chosen_path())


def _ways(batch: Batch, given: ArrayLike) -> Ways:
    ordered = given if isinstance(given, np.ndarray | list) else in_order(given)
    try:
        counts = np.asarray(ordered)
    except ValueError:
        raise InputError(
            f"The rows of counts differ in length. Give {_WANTED[batch.level]}."
        ) from None
    if counts.shape == (batch.level,) and counts.dtype.kind == "i":
        values = counts.tolist()  # the usual case, checked without numpy's overheads
        if min(values) >= 0 and MOST_CARDS <= sum(values) <= MAX_CARDS:
            check_counts_order(given, values)
            return batch.one(counts, sum(values))
    if counts.ndim not in (1, 2) or counts.shape[-1] not in [n for n in Detail if n >= batch.level]:
        raise InputError(
            f"Cannot use counts of shape {counts.shape}. Give {_WANTED[batch.level]}, or an array "
            "with such a row for each shoe."
        )
    if counts.ndim == 1:
        size = _largest(counts[None], batch.path, None)
        check_counts_order(given, counts.astype(int).tolist())
        return batch.one(_merged(counts.astype(np.int64), batch.level), size)
    rows = range(0, len(counts), _ROWS)
    sizes = (_largest(counts[row : row + _ROWS], batch.path, row) for row in rows)
    largest = max(sizes, default=MOST_CARDS)
    if len(counts):  # the rows share one order, and any one may be an odd shoe
        spread = counts[:: max(1, len(counts) // _ROWS_JUDGED)]
        check_counts_order(given, spread.mean(axis=0).astype(int).tolist())
    return batch.many(_merged(counts, batch.level), largest)


def _merged(counts: Counts, level: Detail) -> Counts:
    """Counts that may tell more kinds apart than are needed."""
    if counts.shape[-1] == level:
        return counts
    places = coarser_kinds(Detail(counts.shape[-1]), level)
    return np.asarray(counts.astype(np.int32) @ np.eye(level, dtype=np.int32)[places])


def _largest(counts: Any, path: str, first_row: int | None) -> int:
    """The size of the largest shoe, once all are known to be shoes."""
    if counts.dtype.kind in "iu" and (ends := extent(counts, path)):
        smallest, largest = ends
        if smallest >= MOST_CARDS and largest <= MAX_CARDS:
            return largest
    try:
        if counts.dtype.kind not in "iufO":
            raise TypeError
        bad = ~((counts >= 0) & (counts <= MAX_CARDS))
        if counts.dtype.kind in "fO" and not bad.any():
            bad = counts % 1 != 0
    except (TypeError, ArithmeticError):
        raise InputError("The counts are not all numbers. Give whole numbers of cards.") from None
    sizes = None if bad.any() else sizes_of_shoes(counts)
    row = 0
    try:
        if sizes is None:
            row = int(bad.any(axis=1).argmax())
            raise InputError(
                f"Cannot use {counts[bad][0]} as a count. Give whole numbers, 0 to {MAX_CARDS:,}."
            )
        for row in (int(sizes.argmin()), int(sizes.argmax())):
            check_size(int(sizes[row]))
    except InputError as error:
        place = "" if first_row is None else f"Row {first_row + row:,}: "
        raise InputError(f"{place}{error}") from None
    return int(sizes[row])
