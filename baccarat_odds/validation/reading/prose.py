"""Text that is not a table: `key: value` lines, summaries and road strings."""

import re
from collections.abc import Iterable, Iterator

from .blocks import Block, Skips, batches, record_blocks
from .cells import SIDE_WORDS
from .names import is_shoe, read_name

_SIDES = "|".join(w for words in SIDE_WORDS.values() for w in words.split() if len(w) > 1)
# A key is a few words after a separator, or else one word, perhaps after a side.
_KEY = re.compile(
    r"(?:(?:^|[,;|\t(]|  )[\s*#>•-]{0,9}(?![ajqkt][cdhs]? )([^\W\d][\w%#'][\w %#'()/-]{0,40}?)"
    rf"|\b((?:(?:{_SIDES}) (?=total|score|hand|card|point|win))?[^\W\d]\w{{0,40}}))"
    r" {0,40}[:=]",
    re.IGNORECASE,
)
_NUMBERED = re.compile(r"(?i)^\W{0,9}(hand|round|game|coup|shoe) ?#? ?(\d+)\b[\s:.,)=-]*")
_NUMBER = r"\d[\d,.]*(?: ?%)?"
_TALLY = re.compile(
    rf"(?i)\b({_SIDES})\b(?: wins?| won)? {{1,40}}({_NUMBER})|({_NUMBER}) ({_SIDES})\b"
)
_LONGEST = 100_000


def key_values(lines: Iterable[str], skips: Skips) -> Iterator[Block]:
    """Records of `key: value` pairs. A record ends where one of its keys comes again."""
    open_end = False

    def records() -> Iterator[tuple[int, dict[str, str]]]:
        nonlocal open_end
        record: dict[str, str] = {}
        start = 0
        for number, line in enumerate(lines, 1):
            pairs = _pairs(line.strip()) if len(line) < _LONGEST else {}
            if not pairs:
                skips.add("no key and value" if line.strip() else "blank", number)
                continue
            if record and (record.keys() & pairs or is_shoe(read_name(next(iter(pairs))))):
                yield start, record
                record = {}
            start = start if record else number
            record |= pairs
            open_end = not line.endswith("\n")
        if record:
            last.append((start, record))

    last: list[tuple[int, dict[str, str]]] = []
    names: dict[str, None] = {}
    for block in record_blocks(records()):
        names |= dict.fromkeys(block.columns)
        yield block
    for block in record_blocks((n, dict.fromkeys(names, "") | record) for n, record in last):
        block.open_end = open_end and bool(names)
        yield block


def _pairs(line: str) -> dict[str, str]:
    pairs = {}
    if numbered := _NUMBERED.match(line):
        pairs[numbered[1]], line = numbered[2], line[numbered.end() :]
    keys = list(_KEY.finditer(line))
    for key, following in zip(keys, [*keys[1:], None]):
        value = line[key.end() : following.start() if following else None]
        pairs[(key[1] or key[2]).strip()] = value.strip(" \t,;|")
    if not keys and numbered and line:
        pairs["text"] = line
    elif not keys and len(line) < 200:  # as in "Banker won 4,586 times"
        for tally in _TALLY.finditer(line):
            pairs[f"{tally[1] or tally[4]} wins"] = (tally[2] or tally[3]).rstrip(",.")
    return pairs


def roads(lines: Iterable[str], skips: Skips) -> Iterator[Block]:
    """Whole lines, as one column."""
    done = 0
    for batch in batches(lines, 2_000):
        yield Block(
            {"road": [line.strip() for line in batch]}, range(done + 1, done + len(batch) + 1)
        )
        done += len(batch)
