"""Summaries, and lines of `key: value` pairs.

Stored layouts of console output name the keys that this gives, so those must never change.
Console output that comes with no layout is learnt instead, unless that reads less of it.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import chain, islice

from .. import cells, text
from ..blocks import NO_COUP, NOTE, Skips, TextBlock, record_blocks
from ..cells import ANY_SIDE
from ..layout import Layout
from ..names import is_shoe, read_name
from . import LogFormat, Offer

_LONGEST = 100_000  # characters of a line
_SENTENCE = 200
_FIRST_COUPS = 30  # lines
_NO_CARD = r"(?![ajqkt][cdhs]? )"
# A key is a few words after a separator, or else one word, perhaps after a side.
_KEY = (
    rf"(?:(?:^|[,;|\t(]|  )[\s*#>•-]{{0,9}}{_NO_CARD}([^\W\d](?:[\w%#'/][\w %#'()/-]{{0,40}}?| \d))"
    rf"|\b{_NO_CARD}((?:(?:{ANY_SIDE}) (?=total|score|hand|card|point|win))?[^\W\d]\w{{0,40}}))"
    r" {0,40}[:=]"
)
_NUMBERED = re.compile(r"(?i)^\W{0,9}(hand|round|game|coup|shoe) ?#? ?(\d+)\b[\s:.,)=-]*")
_NUMBER = r"\d[\d,.]{0,40}(?: ?%)?"
# As in "Banker won 45 times".
_TALLY = rf"\b({ANY_SIDE})\b(?: wins?| won)? {{1,40}}({_NUMBER})|({_NUMBER}) ({ANY_SIDE})\b"
_SIZE = re.compile(r"(?i)(?<![\w:=])(?<![:=] )(\d[\d,]*) (hands|games|rounds|coups)\b(?! ?=)")
_BRACKETED = r"\[[^\[\]]{1,200}\]"
_RESULT = r" | result: \1 | "
_SIDE = rf"(?:{ANY_SIDE}|[pb])"
_NEXT_SAYING = rf" \| |[,;] (?=(?:{ANY_SIDE})\b.{{0,9}}(?: \d|win))"
_SIGN_OF_UNKEYED = re.compile(r" [vV]| [dD][rR]|[\[\])>→]")
# Sayings with no key, as in "P3[Kh,3c] vs Banker [9, 2] -> Banker", and the keys that they get.
_UNKEYED = [
    (r" vs\.? (?=\D)", " | "),
    (rf"\b({_SIDE}) ?(\d) ?({_BRACKETED})", r" | \1: \3 (\2)"),
    (rf"\b({_SIDE}(?:'s)?(?: hand| cards)?)(?: has| gets)? ?(?=\[)", r" | \1: "),
    (rf"\b({_SIDE}) (?:draws|drew)(?: an?)?(?: third card)? (?=\S+\W*$)", r"\1 draws: "),
    (rf"(?:->|=>|→) ?((?:{ANY_SIDE}|[bpt])\b(?: wins?\b(?! ?[:=]))?)", _RESULT),
    (rf"(?<=[\])])[\s,;-]{{1,40}}((?:{ANY_SIDE})(?: wins?)?)(?=\W*$|  )", _RESULT),
    (r"(?<=[\])])\s{1,40}(?-i:([BPT])[n\d]?)(?=\s*$|  )", _RESULT),
]


class Prose(LogFormat):
    name = "key-value"

    def offers(self) -> Iterator[Offer]:
        if encoding := text.plain_encoding(self.source):
            start = "".join(line[:_SENTENCE] for line in text.sample(self.source)[:200])
            if re.search(rf"(?i)[^\W\d] *[:=]|\[|(?:{ANY_SIDE}) \w|\d (?:{ANY_SIDE})", start):
                yield Offer(Layout(self.name, encoding=encoding))

    def description(self, offer: Offer) -> str:
        return "key: value lines"

    def blocks(self, offer: Offer, skips: Skips, only_sample: bool) -> Iterator[TextBlock]:
        lines = text.numbered_lines(self.source, offer.layout.encoding, only_sample)
        records = _Records(lines, skips)
        names: dict[str, str] = {}
        for block in record_blocks(records):
            names |= dict.fromkeys(block.columns, "")
            yield block
        for block in record_blocks([(records.line, names | records.last)] if records.last else []):
            yield replace(block, open_end=records.open_end and bool(names))


class _Records:
    """Every record but the last, which is left in `last`.

    A record ends where one of its keys comes again. But if the log announces results, then until
    a record has one, a hand that is printed again has only grown.
    """

    def __init__(self, lines: Iterator[tuple[int, str]], skips: Skips) -> None:
        self._lines, self._skips = lines, skips
        self.last: dict[str, str] = {}
        self.line, self.open_end = 0, False

    def __iter__(self) -> Iterator[tuple[int, dict[str, str]]]:
        start = list(islice(self._lines, 100))
        announces = any(_has_result(_pairs(line)) for _, line in start)
        usual = {key for _, line in start[:_FIRST_COUPS] for key in _pairs(line)}
        for number, line in chain(start, self._lines):
            pairs = _pairs(line)
            if not pairs:
                self._leave_out(number, line)
                continue
            if self.line and usual.isdisjoint(pairs):
                self._skips.remarks.add(number, line)
            again = [read_name(key) for key in self.last.keys() & pairs]
            growing = announces and all(name.side for name in again) and not _has_result(self.last)
            if self.last and ((again and not growing) or is_shoe(read_name(next(iter(pairs))))):
                yield self.line, self.last
                self.last = {}
            self.line = self.line if self.last else number
            self.last |= pairs
            self.open_end = not line.endswith("\n")

    def _leave_out(self, number: int, line: str) -> None:
        if cells.shows_coup(line) or len(line) >= _LONGEST:
            self._skips.lose("no key and value", number, line.strip())
        else:
            self._skips.note(number, line, NOTE if line.strip() else NO_COUP)


def _has_result(pairs: dict[str, str]) -> bool:
    return any(read_name(key).has("result") for key in pairs)


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    """On first use, as every log loads this format and few are in it."""
    return re.compile(pattern, re.IGNORECASE)


def _pairs(line: str) -> dict[str, str]:
    pairs: dict[str, str] = {}
    line = line.strip() if len(line) < _LONGEST and not line.startswith(("# ", "//")) else ""
    if numbered := _NUMBERED.match(line):
        pairs[numbered[1]], line = numbered[2], line[numbered.end() :]
    for pattern, keyed in _UNKEYED if _SIGN_OF_UNKEYED.search(line) else ():
        line = _compiled(pattern).sub(keyed, line)
    keys = list(_compiled(_KEY).finditer(line))
    loose, side = [line[: keys[0].start()] if keys else line], None
    for key, following in zip(keys, [*keys[1:], None]):
        name = (key[1] or key[2]).strip()
        side = read_name(name).side or side
        if side and read_name(name).meanings == {"total"}:  # as in "Player: K 4, score: 4"
            name = f"{side} {name}"
        rest = line[key.end() : following.start() if following else None].strip(" \t,;|")
        value, *others = _compiled(_NEXT_SAYING).split(rest)
        pairs[name] = value.strip() if "(" in value else value.rstrip(") ")
        loose += others
    if len(line) < _SENTENCE and (size := _SIZE.search(line)):
        pairs["coups"] = size[1]
    for words in filter(None, (words.strip(" |") for words in loose)):
        pairs = _said(words, alone=not pairs, numbered=bool(numbered) and not keys) | pairs
    if numbered:  # which says whether a shoe begins, so must lead
        pairs = {numbered[1]: numbered[2]} | pairs
    return pairs


def _said(words: str, *, alone: bool, numbered: bool) -> dict[str, str]:
    """What words with no key say."""
    if cells.winner(words) >= 0 and len(words) > 1:
        return {"result": words}
    if numbered or (not alone and cells.shows_coup(words)):
        return {"text": words}
    tallies = _compiled(_TALLY).finditer(words) if len(words) < _SENTENCE else ()
    if cells.shows_cards(words):
        return {}
    return {f"{t[1] or t[4]} wins": (t[2] or t[3]).rstrip(",.") for t in tallies}
