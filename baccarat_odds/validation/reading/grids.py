"""Rows of cells, from delimited text or a worksheet: find the header, and square the rest."""

import csv
import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, chain, islice
from statistics import median

from ...game.errors import InputError
from . import cells
from .blocks import CUT_SHORT, ROWS, Block, Skips, check_width, unique
from .names import read_name

SEPARATORS = {
    ",": "commas",
    ";": "semicolons",
    "\t": "tabs",
    "|": "bars",
    " - ": "dashes",
    " ": "spaces",
}
_HEADER_WITHIN = 40  # rows

Rows = tuple[list[list[str]], Sequence[int], bool]  # rows, their lines, and Block.open_end


def split(lines: Iterable[str], separator: str) -> Iterator[Rows]:
    """Rows of delimited text. A last row with no line break comes alone."""
    if separator == " ":
        lines = (re.sub(r"^[ \t]+|[ \t]+(?=\n|$)", "", line).replace("\t", " ") for line in lines)
    elif len(separator) > 1:
        lines = (line.replace(separator, "\x1f") for line in lines)
    delimiter = separator if len(separator) == 1 else "\x1f"
    lines, done = iter(lines), 0
    while batch := list(islice(lines, ROWS)):
        # A quoted cell may run on past the batch.
        reader = csv.reader(chain(batch, lines), delimiter=delimiter, skipinitialspace=True)
        try:
            rows = list(islice(reader, len(batch)))
        except csv.Error:
            raise InputError(
                f"A cell near line {done + reader.line_num:,} is over the limit of "
                f"{csv.field_size_limit():,} characters. Look above it for an unclosed quote."
            ) from None
        numbers: Sequence[int] = range(done + 1, done + len(rows) + 1)
        if reader.line_num > len(rows):
            heights = (1 + sum(cell.count("\n") for cell in row) for row in rows[:-1])
            numbers = list(accumulate(heights, initial=done + 1))
        done += reader.line_num
        if batch[-1].endswith("\n") or len(rows) == 1:
            yield rows, numbers, not batch[-1].endswith("\n") and numbers[0] > 1
        else:
            yield rows[:-1], numbers[:-1], False
            yield rows[-1:], numbers[-1:], True


def blocks(source: Iterator[Rows], skips: Skips, *, ragged: bool = True) -> Iterator[Block]:
    """Blocks of the rows below the header. With `ragged`, a short row lacks its last cells."""
    start = list(islice(source, 2))
    top = [row for rows, _, _ in start for row in rows[:500]]
    widths = Counter(len(row) for row in top if any(row))
    if not widths:
        return
    usual = widths.most_common(1)[0][0]
    place = _header_place(top, usual)
    if place is None:
        header, width = None, max(w for w, n in widths.items() if w == usual or n * 10 > len(top))
    else:
        header = top[place]
        # R and pandas may leave the first column, of row names, out of the header.
        indexed = usual == len(header) + 1 and all(row[-1] for row in top if len(row) == usual)
        width = len(header) + indexed
    check_width(width)
    names = unique(["row"] * (width - len(header)) + header if header else [""] * width)

    above = 0 if place is None else place + 1
    for rows, lines, open_end in chain(start, source):
        for row, line in zip(rows[: max(0, above - 1)], lines):
            skips.add("above the header" if any(row) else "blank", line)
        rows, lines, above = rows[above:], lines[above:], max(0, above - len(rows))
        if set(map(len, rows)) != {width} or header in rows:
            kept = []
            for row, line in zip(rows, lines):
                if row == header or not "".join(row).strip():
                    skips.add("a repeated header" if row == header else "blank", line)
                elif open_end and len(row) < usual:
                    skips.add(CUT_SHORT, line)
                elif "".join(row[width:]).strip() or (len(row) < width and not ragged):
                    skips.add("the wrong number of cells", line, lost=True)
                else:
                    kept.append((row[:width] + [""] * (width - len(row)), line))
            rows, lines = [row for row, _ in kept], [line for _, line in kept]
        flat = list(chain.from_iterable(rows))
        columns: dict[str, Sequence[str]] = {name: flat[n::width] for n, name in enumerate(names)}
        yield Block(columns, lines, header is not None, open_end)


def _header_place(rows: list[list[str]], width: int) -> int | None:
    """The row that names the most columns, or else a row of words above rows of data."""

    def is_data(place: int, column: int) -> bool:
        cell = rows[place][column]
        if cells.winner(cell) < 0:
            return not math.isnan(cells.amount(cell))
        below = [row[column] for row in rows[place + 1 : place + 9] if len(row) > column]
        others = [c for c in below if c != cell and c.strip()] or below
        return any(cells.winner(other) >= 0 for other in others)

    filled_usually = median(sum(bool(cell.strip()) for cell in row) for row in rows if any(row))
    best, best_score = None, 0.0
    for place, row in enumerate(rows[:_HEADER_WITHIN]):
        filled = [column for column, cell in enumerate(row[:200]) if cell.strip()]
        if any(is_data(place, column) for column in filled):
            if len(filled) * 2 > width and best_score >= 1:
                break
            continue
        named = [c for c in filled if read_name(row[c]).meanings and not _is_hand(row[c])]
        wide = len(row) >= width - 1 and len(filled) * 2 >= filled_usually
        score = (len(named) + len(filled) / 1000) * wide
        # Of two single cells, the lower is the header and the upper a title.
        if score > best_score or (score and score == best_score and row != rows[best or 0]):
            best, best_score = place, score
    if best is not None and best_score < 1 and (best > 5 or any(map(_is_hand, rows[best]))):
        return None
    return best


def _is_hand(cell: str) -> bool:
    return not re.fullmatch(r"(?i)\s*(c\d|.?)", cell) and bool(cells.cards(cell, {}))
