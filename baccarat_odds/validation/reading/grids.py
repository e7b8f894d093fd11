"""Rows of cells, from delimited text or a worksheet: find the header, and square the rest."""

import csv
import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain, islice
from statistics import median

from ...game.errors import InputError
from . import cells
from .blocks import CUT_SHORT, ROWS, Block, Skips, batches, check_width, unique
from .bulk import columns_of
from .names import read_name

SEPARATORS = {
    ",": "commas",
    ";": "semicolons",
    "\t": "tabs",
    "|": "bars",
    " - ": "dashes",
    " ": "spaces",
    "  ": "runs of spaces",
}
_HEADER_WITHIN = 40  # rows


def delimited(separator: str, lines: Iterable[str], skips: Skips) -> Iterator[Block]:
    """Blocks of delimited text. A last row with no line break comes alone."""
    if separator == " ":
        lines = (re.sub(r"^[ \t]+|[ \t]+(?=\n|$)", "", line).replace("\t", " ") for line in lines)
    elif separator == "  ":
        lines = (re.sub("  +", "\x1f", line.lstrip(" ")) for line in lines)
    elif len(separator) > 1:
        lines = (line.replace(separator, "\x1f") for line in lines)
    delimiter = separator if len(separator) == 1 else "\x1f"
    lines, done, grid = iter(lines), 0, None
    while batch := list(islice(lines, ROWS)):
        if grid and separator != " " and (block := grid.quickly(batch, delimiter, done)):
            done += len(batch)
            yield block
            continue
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
        grid = grid or _Grid.of(rows, skips, ragged=separator not in (" ", "  "))
        whole = len(rows) - (not batch[-1].endswith("\n") and numbers[-1] > 1)
        if grid:
            yield grid.block(rows[:whole], numbers[:whole])
            if rows[whole:]:
                yield grid.block(rows[whole:], numbers[whole:], open_end=True)


def blocks(rows: Iterable[list[str]], skips: Skips) -> Iterator[Block]:
    """Blocks of rows that are already split into cells."""
    done, grid = 0, None
    for batch in batches(rows):
        if grid := grid or _Grid.of(batch, skips, ragged=True):
            yield grid.block(batch, range(done + 1, done + len(batch) + 1))
        done += len(batch)


@dataclass
class _Grid:
    """A table's header and width, as its first rows show them."""

    header: list[str] | None
    names: list[str]
    above: int  # rows still to pass before the data, with the header
    usual: int  # cells in most rows
    ragged: bool  # whether a short row just lacks its last cells
    skips: Skips

    @classmethod
    def of(cls, rows: list[list[str]], skips: Skips, *, ragged: bool) -> "_Grid | None":
        top = rows[:500]
        widths = Counter(len(row) for row in top if any(row))
        if not widths:
            return None
        usual = widths.most_common(1)[0][0]
        check_width(usual)
        place = _header_place(top, usual)
        if place is None:
            width = max(w for w, n in widths.items() if w == usual or n * 10 > len(top))
            check_width(width)
            return cls(None, unique([""] * width), 0, usual, ragged, skips)
        header = top[place]
        check_width(len(header))
        # R and pandas may leave the first column, of row names, out of the header.
        indexed = usual == len(header) + 1 and all(row[-1] for row in top if len(row) == usual)
        return cls(header, unique(["row"] * indexed + header), place + 1, usual, ragged, skips)

    def block(self, rows: list[list[str]], lines: Sequence[int], open_end: bool = False) -> Block:
        width, above, skips = len(self.names), self.above, self.skips
        for row, line in zip(rows[: max(0, above - 1)], lines):
            skips.add("above the header" if any(row) else "blank", line)
        rows, lines, self.above = rows[above:], lines[above:], max(0, above - len(rows))
        if set(map(len, rows)) != {width} or self.header in rows:
            kept = []
            for row, line in zip(rows, lines):
                if row == self.header or not "".join(row).strip():
                    skips.add("a repeated header" if row == self.header else "blank", line)
                elif open_end and len(row) < self.usual:
                    skips.add(CUT_SHORT, line)
                elif "".join(row[width:]).strip() or (len(row) < width and not self.ragged):
                    skips.add("the wrong number of cells", line, lost=True)
                else:
                    kept.append((row[:width] + [""] * (width - len(row)), line))
            rows, lines = [row for row, _ in kept], [line for _, line in kept]
        flat = list(chain.from_iterable(rows))
        columns = (flat[n::width] for n in range(width))
        return Block(dict(zip(self.names, columns)), lines, self.header is not None, open_end)

    def quickly(self, batch: list[str], delimiter: str, done: int) -> Block | None:
        """The same block, if these lines need none of that care."""
        text = "".join(batch)
        if self.header and all(name in text for name in self.header):
            return None
        columns = columns_of(text, len(batch), delimiter, len(self.names))
        lines = range(done + 1, done + len(batch) + 1)
        return Block(dict(zip(self.names, columns)), lines, bool(self.header)) if columns else None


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
