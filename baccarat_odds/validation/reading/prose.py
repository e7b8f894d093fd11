"""Text that is not a table: `key: value` lines, summaries and road strings."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from .blocks import Block, Skips, batches, record_blocks
from .cells import SIDE_WORDS, winner
from .names import is_shoe, read_name

_SIDES = "|".join(w for words in SIDE_WORDS.values() for w in words.split() if len(w) > 1)
# A key is a few words after a separator, or else one word, perhaps after a side.
_KEY = re.compile(
    r"(?:(?:^|[,;|\t(]|  )[\s*#>•-]{0,9}(?![ajqkt][cdhs]? )([^\W\d][\w%#'][\w %#'()/-]{0,40}?)"
    r"|\b(?![ajqkt][cdhs]? )"
    rf"((?:(?:{_SIDES}) (?=total|score|hand|card|point|win))?[^\W\d]\w{{0,40}}))"
    r" {0,40}[:=]",
    re.IGNORECASE,
)
_NUMBERED = re.compile(r"(?i)^\W{0,9}(hand|round|game|coup|shoe) ?#? ?(\d+)\b[\s:.,)=-]*")
_NUMBER = r"\d[\d,.]*(?: ?%)?"
_TALLY = re.compile(
    rf"(?i)\b({_SIDES})\b(?: wins?| won)? {{1,40}}({_NUMBER})|({_NUMBER}) ({_SIDES})\b"
)
_SIZE = re.compile(r"(?i)(?<![\w:=])(?<![:=] )(\d[\d,]*) (hands|games|rounds|coups)\b(?! ?=)")
_UNKEYED = [  # as in "Player [K, 4] vs Banker [9, 2] -> Player"
    (re.compile(r" vs\.? (?=\D)"), " | "),
    (re.compile(rf"(?i)\b({_SIDES}) ?(?=\[)"), r"\1: "),
    (re.compile(rf"(?i)(?:->|=>|→) ?(?=(?:{_SIDES})\b)"), " | result: "),
]
_LONGEST = 100_000


def key_values(lines: Iterable[str], skips: Skips) -> Iterator[Block]:
    """Records of `key: value` pairs.

    A record ends where one of its keys comes again. But if the log announces results, then until
    a record has one, a hand that is printed again has only grown.
    """
    lines = iter(lines)
    start = list(islice(lines, 100))
    announced = any(map(_has_result, map(_pairs, start)))
    last: dict[str, str] = {}
    first_line, open_end = 0, False

    def records() -> Iterator[tuple[int, dict[str, str]]]:
        nonlocal last, first_line, open_end
        for number, line in enumerate(chain(start, lines), 1):
            if not (pairs := _pairs(line)):
                skips.add("no key and value" if line.strip() else "blank", number)
                continue
            again = [read_name(key) for key in last.keys() & pairs]
            growing = announced and all(name.side for name in again) and not _has_result(last)
            if last and ((again and not growing) or is_shoe(read_name(next(iter(pairs))))):
                yield first_line, last
                last = {}
            first_line, open_end = first_line if last else number, not line.endswith("\n")
            last |= pairs

    names: dict[str, str] = {}
    for block in record_blocks(records()):
        names |= dict.fromkeys(block.columns, "")
        yield block
    for block in record_blocks([(first_line, names | last)] if last else []):
        block.open_end = open_end and bool(names)
        yield block


def _has_result(pairs: dict[str, str]) -> bool:
    return any(read_name(key).has("result") for key in pairs)


def _pairs(line: str) -> dict[str, str]:
    pairs: dict[str, str] = {}
    line = line.strip() if len(line) < _LONGEST else ""
    if numbered := _NUMBERED.match(line):
        pairs[numbered[1]], line = numbered[2], line[numbered.end() :]
    for pattern, plain in _UNKEYED:
        line = pattern.sub(plain, line)
    keys, side = list(_KEY.finditer(line)), None
    for key, following in zip(keys, [*keys[1:], None]):
        name = (key[1] or key[2]).strip()
        side = read_name(name).side or side
        if side and read_name(name).meanings == {"total"}:  # as in "Player: K 4, score: 4"
            name = f"{side} {name}"
        value = line[key.end() : following.start() if following else None].strip(" \t,;|")
        pairs[name] = value if "(" in value else value.rstrip(")")
    if len(line) < 200 and (size := _SIZE.search(line)):
        pairs["coups"] = size[1]
    if keys or not line:
        return pairs
    if winner(line) >= 0 and len(line) > 1:
        pairs["result"] = line
    elif numbered:
        pairs["text"] = line
    elif len(line) < 200:  # as in "Banker won 4,586 times"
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
