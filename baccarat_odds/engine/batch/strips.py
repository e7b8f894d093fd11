"""A plan laid out for the compiled kernel: in strips that fit the processor's registers, and in as
few slots as will do, so that they stay in its cache.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..arrays import Flags, Floats, Ints, Ways
from .plan import Block, KernelPlan

_MOST_COLUMNS = 112  # that are in use at a time
_ROWS_TRIED = 32  # for each place in a strip
_COLUMN_COST = 0.75  # of loading one, in multiply-adds
_STRIP_COST = 8


class Layout(NamedTuple):
    """The arrays that `_kernel.c` describes."""

    slots: int
    strips: Ints
    steps: Ints
    rows: Ints
    columns: Ints
    coefficients: Floats


class _Strip(NamedTuple):
    """A few rows of a block, which are all of one event."""

    event: int
    rows: Ints  # slots
    columns: Ints  # slots
    matrix: Ways


def laid_out(plan: KernelPlan, most_rows: int) -> Layout:
    strips = [strip for block in plan.blocks for strip in _strips(block, most_rows)]
    first, recipes = plan.first_product, np.concatenate(plan.steps)
    made, spent = _lifetimes(strips, first, recipes[:, 0].tolist())
    place = _places(made, spent, first)
    products = np.array([product for each in made for product in each], int)
    start, count, taken = recipes[products - first].T
    shapes = [(len(new), *strip.matrix.shape, strip.event) for new, strip in zip(made, strips)]
    return Layout(
        int(place.max()) + 1,
        np.array(shapes, np.int32),
        np.column_stack([place[start], count, taken, place[products]]).astype(np.int32),
        place[np.concatenate([strip.rows for strip in strips])],
        place[np.concatenate([strip.columns for strip in strips])],
        np.concatenate([strip.matrix.T.ravel() for strip in strips]).astype(float),
    )


def _lifetimes(
    strips: list[_Strip], first: int, starts: list[int]
) -> tuple[list[list[int]], list[list[int]]]:
    """For each strip, the products that it is the first to need, and those that it is the last to.

    Products are numbered from `first`, and each needs its start to be made before it.
    """
    made: list[list[int]] = []
    last_use = dict.fromkeys(range(first), 0)

    def use(slot: int) -> None:
        if slot not in last_use:
            use(starts[slot - first])
            made[-1].append(slot)
        last_use[slot] = len(made) - 1

    for strip in strips:
        made.append([])
        for slot in (*strip.columns.tolist(), *strip.rows.tolist()):
            use(slot)
    spent: list[list[int]] = [[] for _ in strips]
    for product in range(first, len(last_use)):
        spent[last_use[product]].append(product)
    return made, spent


def _places(made: list[list[int]], spent: list[list[int]], first: int) -> Ints:
    """Where each slot is kept. A product takes the place that was freed last, as that is cached."""
    place = list(range(first + sum(map(len, made))))
    free = place[first:][::-1]
    for new, done in zip(made, spent):
        for product in new:
            place[product] = free.pop()
        free += [place[product] for product in done]
    return np.array(place, np.int32)


def _strips(block: Block, most_rows: int) -> Iterator[_Strip]:
    """The block in pieces, none of which has a row or a column that is all zero."""
    slots, events = block.rows.T
    width = len(block.columns)
    for panel in np.array_split(np.arange(width), -(-width // _MOST_COLUMNS)):
        matrix, columns = block.matrix[:, panel], block.columns[panel]
        used = matrix != 0
        for event in np.unique(events).tolist():
            rows = np.flatnonzero((events == event) & used.any(axis=1))
            for group in _rows_alike(used[rows], most_rows):
                chosen = rows[group]
                kept = used[chosen].any(axis=0)
                yield _Strip(event, slots[chosen], columns[kept], matrix[chosen][:, kept])


def _rows_alike(used: Flags, most_rows: int) -> Iterator[list[int]]:
    """Groups of rows that use much the same columns. A row's columns are the bits of a number."""
    bits = [int.from_bytes(row) for row in np.packbits(used, axis=1)]
    left = sorted(range(len(bits)), key=lambda row: (bits[row].bit_count(), bits[row]))
    while left:
        group = [left.pop(0)]
        columns = bits[group[0]]
        while left and len(group) < most_rows:
            added, row = min(
                (_cost(len(group) + 1, columns | bits[row]) - _cost(1, bits[row]), row)
                for row in left[:_ROWS_TRIED]
            )
            if added > _cost(len(group), columns):
                break
            left.remove(row)
            group.append(row)
            columns |= bits[row]
        yield group


def _cost(rows: int, columns: int) -> float:
    return _STRIP_COST + (rows + _COLUMN_COST) * columns.bit_count()
