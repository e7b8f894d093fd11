"""Text with no columns and no keys: a road of winners, a game's console, or a pattern's matches."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Any, Self

from ....support.errors import InputError, plural, quoted
from .. import cells
from ..account import Account
from ..blocks import RECORDS, TextBlock, batches, record_blocks
from ..console.learner import learnt_layout
from ..console.script import CoupReader, Script
from ..console.sentences import SentenceReader
from ..sources import SAMPLE_LINES
from . import LogTable

_FEWEST_WINNERS = 4  # for each line of other text
_NARROW = 6  # columns

LEARNT_FROM = 6_000  # lines

_WIDEST = 1_000  # characters in the average line; a game with more redraws its screen

PATIENCE = 5  # seconds, to find one match
_LONGEST_COUP = 100_000  # characters of one match


class Roads(LogTable):
    format = "road"
    in_words = "a road of winners"

    def found(self) -> Iterator[Self]:
        if not self.text.is_plain:
            return
        lines = [line[:999] for line in self.text.first_lines[:500] if line.strip()]
        roads = [cells.road(line, self.options.labels) or b"" for line in lines]
        is_mostly_winners = sum(map(len, roads)) > _FEWEST_WINNERS * roads.count(b"")
        if is_mostly_winners and not _is_table(lines, is_headed=not roads[0]):
            yield self

    def cut(self, account: Account) -> Iterator[TextBlock]:
        for batch in batches(self.lines(), SAMPLE_LINES):
            yield TextBlock.of({"road": [line.strip() for _, line in batch]}, [n for n, _ in batch])


def _is_table(lines: list[str], *, is_headed: bool) -> bool:
    """Columns of winners, such as a bet beside its result, must not be run together as a road."""
    widths = [len(re.findall(r"[^,;|\s]+", line)) for line in lines]
    ((width, rows),) = Counter(widths).most_common(1) or [(0, 0)]
    regular = width > 1 and rows > max(4, 0.8 * len(lines))
    return regular and (width < _NARROW or (widths[0] == width and is_headed))


class Console(LogTable):
    format = "console"
    is_learnt = may_omit = may_lack_columns = True
    has_rows_at_once = False

    def found(self) -> Iterator[Self]:
        lines = (
            [line for _, line in islice(self.lines(), LEARNT_FROM)] if self.text.is_plain else []
        )
        if lines and sum(map(len, lines)) <= _WIDEST * len(lines):
            labels, drawing = self.options.labels, self.options.book.rules.drawing
            if layout := learnt_layout(self.layout, lines, labels, drawing):
                yield self.shaped(**vars(layout))

    def description(self) -> str:
        return f"console output, in {plural(len(self.layout.sentences), 'sentence')}"

    def cut(self, account: Account) -> Iterator[TextBlock]:
        layout, lines = self.layout, islice(self.lines(), LEARNT_FROM if self.is_sample else None)
        transcript = SentenceReader(layout.sides, bare_cards=layout.bare_cards).read(lines)
        coups = CoupReader(Script.read(layout.sentences, layout.opens), account).coups(transcript)
        last: list[tuple[int, dict[str, str]]] = []
        for batch in batches(((coup.line, coup.record()) for coup in coups), RECORDS - 1):
            yield from record_blocks(last + batch[:-1])
            last = batch[-1:]
        # A program may be stopped between any two lines of its last coup.
        yield from (replace(block, open_end=True) for block in record_blocks(last))


class Pattern(LogTable):
    format = "pattern"
    in_words = "text, by the pattern"
    has_roles_for_names = True

    def found(self) -> Iterator[Self]:
        if self.text.encoding:
            yield self.shaped(pattern=self.options.pattern)

    def cut(self, account: Account) -> Iterator[TextBlock]:
        return record_blocks(_matches(compiled(self.layout.pattern), self.text.pieces(), account))


def compiled(pattern: str) -> Any:
    import regex

    example = r"(?P<winner>\w+) wins"
    try:
        found = regex.compile(pattern, regex.MULTILINE)
    except (regex.error, ValueError, KeyError, OverflowError, RecursionError) as error:
        raise InputError(f"Cannot read the pattern: {error}. Write it like {example}") from None
    if not found.groupindex:
        raise InputError(f"The pattern {quoted(pattern)} names no role. Write it like {example}")
    return found


def _matches(
    pattern: Any, pieces: Iterator[str], account: Account
) -> Iterator[tuple[int, dict[str, str]]]:
    line, piece = 1, next(pieces, "")
    while piece:
        following = next(pieces, "")
        # A match that starts near the end may go on in the next piece, so it waits for that.
        safe = piece.rfind("\n", 0, -_LONGEST_COUP) + 1 if following else len(piece)
        done = 0
        for match in _found(pattern, piece):
            if match.start() >= safe:
                break
            if match[0]:
                line = _passed(piece[done : match.start()], line, account)
                yield line, match.groupdict("")
                line, done = line + match[0].count("\n"), match.end()
        line = _passed(piece[done:safe], line, account)
        piece = piece[max(done, safe) :] + following


def _found(pattern: Any, piece: str) -> Iterator[Any]:
    place = 0
    try:
        while place <= len(piece) and (match := pattern.search(piece, place, timeout=PATIENCE)):
            yield match
            place = max(match.end(), match.start() + 1)
    except TimeoutError:
        raise InputError(
            f"The pattern took over {PATIENCE} s to find one match. "
            "Take out any repeat within a repeat, such as (a+)+."
        ) from None


def _passed(gap: str, line: int, account: Account) -> int:
    """Look for coups in text that did not match, and give the line where it ends."""
    parts = gap.split("\n")
    for number, part in enumerate(parts):
        whole_line = 0 < number < len(parts) - 1
        if part and (cells.shows_coup if whole_line else cells.shows_cards)(part):
            account.lose("outside the pattern", line + number, part)
        elif part and whole_line:
            account.remarks.add(line + number, part)
    return line + len(parts) - 1
