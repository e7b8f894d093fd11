"""From a stream of text to the layouts that it might have."""

import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, islice

from ...game.errors import InputError
from . import cells, documents, grids, prose
from .blocks import Block, Layout, Skips

MAX_LINE = 10_000_000  # characters
MAX_DOCUMENT = 50_000_000  # characters of one JSON document
PIECE = 1 << 20  # read at a time
SAMPLE_LINES = 1_000
_JSON = re.compile(r"""\s*(\{\s*["'}]|\[\s*([\[\]{"']|-?\d+\s*,|null))""")
_NOISE = {
    "\x1b": (r"\x1b\[[0-9;]*[mK]", ""),
    "\x00": ("\x00", ""),
    "\xa0": ("\xa0", " "),
    "–": ("–", "-"),
    "—": ("—", "-"),
    "```": (r"(?m)^```\w*", ""),
}

Reader = Callable[[Iterable[str], Skips], Iterator[Block]]


def text_layouts(pieces: Iterator[str], detail: str) -> list[Layout]:
    """`detail` ends each layout's description."""
    start = next(pieces, "").lstrip("\ufeff")
    more, start, pieces = len(start) >= PIECE - 1, _tidy(start), map(_tidy, pieces)
    sample = list(islice(io.StringIO(start, None), SAMPLE_LINES))
    if more and len(sample) > 1:
        sample.pop()  # it may be cut in two

    def lines(only_sample: bool) -> Iterator[str]:
        return iter(sample) if only_sample else chain.from_iterable(_lines(chain([start], pieces)))

    def values(only_sample: bool, skips: Skips) -> documents.Values:
        return documents.json_lines(lines(only_sample), skips)

    filled = [line.strip(" \t\n,") for line in sample if line.strip()]
    whole = [line[-1:] in ("]", "}") and bool(_JSON.match(line)) for line in filled[:20]]
    whole = [likely and documents.is_value(line) for likely, line in zip(whole, filled)]
    if sum(whole) * 2 >= len(whole) > 1 and (whole[0] or not _JSON.match(start)):
        return list(documents.layouts(f"JSON Lines{detail}", values, "line"))
    if _JSON.match(start):
        parsed = [(None, value) for value in documents.document(_document(start, pieces))]
        return list(documents.layouts(f"JSON{detail}", lambda *_: iter(parsed), "record"))
    embedded = any(line.endswith(("}", "})")) for line in filled[:20])
    in_lines = (
        list(documents.layouts(f"JSON within lines{detail}", values, "line")) if embedded else []
    )

    def blocks(reader: Reader, only_sample: bool, skips: Skips) -> Iterator[Block]:
        return reader(lines(only_sample), skips)

    filled = [line for line in sample if line.strip()]
    readers = _readers(filled)
    return [
        *(Layout(name + detail, partial(blocks, reader)) for name, reader in readers),
        *in_lines,
    ]


def _readers(lines: list[str]) -> Iterator[tuple[str, Reader]]:
    """The ways to read these lines that are worth trying."""

    def most(test: Callable[[str], object]) -> bool:
        return sum(bool(test(line)) for line in lines) * 2 > len(lines)

    table = _is_table(lines)
    if not table:
        yield "a road of winners", prose.roads
    if not (table and most(lambda line: cells.road(line, {}) and cells.winner(line) < 0)):
        yield "one column of text", partial(grids.delimited, "\x1f")
    yield "key: value lines", prose.key_values
    for separator, name in grids.SEPARATORS.items():
        keyed = separator.isspace() and most(re.compile(r"[^\W\d] *[:=]").search)
        if most(re.compile(re.escape(separator)).search) and (separator == "\t" or not keyed):
            yield f"text separated by {name}", partial(grids.delimited, separator)


def _is_table(lines: list[str]) -> bool:
    """Columns of winners, such as a bet beside its result, must not be run together as a road."""
    widths = [len(re.findall(r"[^,;|\s]+", line)) for line in lines]
    ((width, rows),) = Counter(widths).most_common(1) or [(0, 0)]
    regular = width > 1 and rows > max(4, 0.8 * len(lines))
    return regular and (width < 6 or (widths[0] == width and not cells.road(lines[0], {})))


def _tidy(text: str) -> str:
    """Without what terminals, word processors and chat windows add."""
    for mark, (pattern, plain) in _NOISE.items():
        if mark in text:
            text = re.sub(pattern, plain, text)
    return text


def _lines(pieces: Iterable[str]) -> Iterator[list[str]]:
    rest = ""
    for piece in pieces:
        lines = io.StringIO(rest + piece, None).readlines()
        if lines and len(lines[0]) > MAX_LINE:
            raise InputError(
                f"A line is over the limit of {MAX_LINE:,} characters. Log one coup to a line."
            )
        rest = lines.pop() if lines and not lines[-1].endswith("\n") else ""
        yield lines
    yield [rest] if rest.strip("\x1a") else []


def _document(start: str, pieces: Iterator[str]) -> str:
    text = "".join([start, *islice(pieces, MAX_DOCUMENT // PIECE + 1)])
    if len(text) > MAX_DOCUMENT:
        raise InputError(
            f"The JSON document is over the limit of {MAX_DOCUMENT:,} characters. "
            "Write JSON Lines or CSV, which may be any length."
        )
    return text
