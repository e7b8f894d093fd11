"""Cards that are drawn as pictures, each in a frame that takes several lines."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

NumberedLine = tuple[int, str]

_WALLS = "|│║┃"
_FRAMED = re.compile(rf"[{_WALLS}]([^{_WALLS}]*)[{_WALLS}]")
_RANK, _SUIT = re.compile(r"\d+|[^\W\d_]+"), re.compile("[♠-♧]")
_TALLEST = 12  # lines


def without_pictures(lines: Iterable[NumberedLine]) -> Iterator[NumberedLine]:
    """The lines, with one that lists the cards in place of each row of pictures."""
    for is_walled, run in groupby(lines, lambda line: line[1].lstrip().startswith((*_WALLS,))):
        if not is_walled:
            yield from run
            continue
        start = [line for _, line in zip(range(_TALLEST), run)]
        cards = _pictured([text for _, text in start]) if 1 < len(start) < _TALLEST else ""
        yield from [(start[0][0], cards)] if cards else start
        yield from run


def _pictured(rows: list[str]) -> str:
    """A picture may show its rank and suit many times over. A card face down shows neither."""
    frames = [_FRAMED.findall(row) for row in rows]
    if len(set(map(len, frames))) > 1 or any(_FRAMED.sub("", row).strip() for row in rows):
        return ""
    cards = []
    for picture in map(" ".join, zip(*frames)):
        ranks, suits = set(_RANK.findall(picture)), set(_SUIT.findall(picture))
        if len(ranks) > 1 or len(suits) > 1:
            return ""
        cards.append("".join([*ranks, *suits]))
    return " ".join(cards).strip()
