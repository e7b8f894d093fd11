"""A line of console output as words, each with what it could stand for."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from enum import StrEnum
from functools import lru_cache
from itertools import groupby

from ....model.cards import Rank, Suit
from ..cells import SIDE_WORDS
from ..spellings import RANKS, SUITS, suit_pictured, with_objects_as_cards

NumberedLine = tuple[int, str]

_WALLS = "|│║┃"
_FRAMED = re.compile(rf"[{_WALLS}]([^{_WALLS}]*)[{_WALLS}]")
_PICTURED_RANK, _PICTURED_SUIT = re.compile(r"\d+|[^\W\d_]+"), re.compile("[♠-♧]")
_TALLEST = 12  # lines


class Mark(StrEnum):
    """What stands for a word in a line's shape. Any other word stands for itself."""

    SUITED = "\0suited"
    FACE = "\0face"
    NUMBER = "\0number"
    MAYBE_RANK = "\0maybe"  # a card only beside another, as "a" and "two" are
    LETTER_T = "\0t"  # a ten or a tie
    SUIT = "\0suit"
    SIDE = "\0side"


RANK_MARKS = (Mark.FACE, Mark.NUMBER, Mark.MAYBE_RANK, Mark.LETTER_T)
GAP = "\t"  # stands for a space so wide that it parts columns
FACES = ("A", "J", "Q", "K")
# "Draw" is more often a third card. Where it is a tie, the totals show that.
_TIES = {word: "tie" for word in SIDE_WORDS["tie"].split() if not word.startswith("draw")}

_UNSPACED = "\u3040-\u30ff\u4e00-\u9fff\uac00-\ud7af"  # scripts whose words run into the next
_RANK = "(?:1[0-4]|[0-9AJQKTajqkt])"
_SUITED = re.compile(rf"({_RANK})([cdhsCDHS])|([CDHS])(1[0-3]|[1-9AJQKT])")
_CLOCK = r"\d{4}-\d\d-\d\dT?|\d\d?:\d\d:\d\d(?:[.,]\d+)?"
_CODE = r"0x[0-9a-fA-F]+|\b(?=\d*[a-f])[0-9a-f]{8,}(?:-[0-9a-f]{4,})*\b"
_SIGN = r"(?:(?<![\w♠-♧)\]-])[-+][$€£¥]?)?"
_NUMBER = rf"{_SIGN}(?:\d{{1,3}}(?:,\d{{3}})+(?!\d)|\d+)(?:\.\d+)*(?:e[+-]\d+)?"
_LATIN = r"(?:[A-ZÀ-Þ]?[a-zß-ɏ]+|[A-ZÀ-Þ]+(?![a-zß-ɏ]))(?:['’](?:[stST]|re|ve)\b)?"
_IS_NUMBER, _IS_NOISE = re.compile(_NUMBER).fullmatch, re.compile(f"{_CLOCK}|{_CODE}").fullmatch
_MOST_REMEMBERED = 20_000  # words


class Vocabulary:
    """Each word's mark and its plain spelling. `sides` has the log's words for the two sides,
    and any of its own for faces."""

    def __init__(self, sides: Mapping[str, str]) -> None:
        self._sides = _TIES | dict(sides)
        unspaced = [word for word in [*self._sides, *SUITS] if re.search(f"[{_UNSPACED}]", word)]
        known = "|".join(map(re.escape, sorted(unspaced, key=len, reverse=True)))
        card = rf"(?<![A-Za-z0-9.])(?:{_RANK}[cdhsCDHS]|[CDHS]{_RANK})(?!'?[A-Za-z0-9])"
        other = rf"[{_UNSPACED}]|[^\W\d_{_UNSPACED}]+|[-=*_~─═]{{2,}}|."
        self._find = re.compile(
            rf"\s+|{card}|{_CLOCK}|{_CODE}|{_LATIN}|{_NUMBER}|{known}|{other}"
        ).findall
        self.meaning = lru_cache(_MOST_REMEMBERED)(self._meaning_of)
        self._outline = lru_cache(_MOST_REMEMBERED)(self._outline_of)

    def words(self, line: str) -> list[tuple[str, str]]:
        return list(map(self.meaning, self.split(line)))

    def split(self, line: str) -> list[str]:
        return self._find(_normalised(line))

    def outline(self, line: str) -> tuple[tuple[str, ...], list[str]]:
        """A key that lines of one shape share, and the spelling of each word that has a mark.

        It is quicker than `words`, as the text between two spaces is looked into only once.
        """
        marks, spellings = zip(*map(self._outline, _normalised(line).split(" ")))
        return marks, "".join(spellings).split()

    def _outline_of(self, text: str) -> tuple[str, str]:
        if text.isdecimal():  # coups' numbers are many, and each comes only once
            return Mark.NUMBER, text + " "
        words = list(map(self.meaning, self._find(text)))
        marks = "\n".join([mark for mark, _ in words])
        return marks, "".join([spelling + " " for _, spelling in words if spelling])

    def _meaning_of(self, word: str) -> tuple[str, str]:
        if _IS_NUMBER(word):
            return Mark.NUMBER, word
        plain = re.sub(r"['’]s$|(?<=^[bpt])n$", "", word.lower())  # Bn wins with a natural
        if word.isspace():
            return (GAP if "\t" in word or len(word) > 3 else " "), ""
        if _IS_NOISE(word):
            return "{time or code}", ""
        if card := _SUITED.fullmatch(word):
            spelt = (card[1] or card[4]).upper() + (card[2] or card[3]).lower()
            return (Mark.MAYBE_RANK if word == "as" else Mark.SUITED), spelt
        if word == "T":
            return Mark.LETTER_T, word
        if plain in self._sides:
            meaning = self._sides[plain]
            return (Mark.FACE if meaning in FACES else Mark.SIDE), meaning
        if plain in RANKS:
            is_face = word[0].isupper() or RANKS[plain] > Rank.TEN or plain == "ace"
            return (Mark.FACE if is_face else Mark.MAYBE_RANK), Rank(RANKS[plain]).symbol
        suit = plain if word[0].isalnum() else suit_pictured(word[0])
        if suit in SUITS and (len(word) > 1 or not word.islower()):
            return Mark.SUIT, Suit(SUITS[suit]).symbol
        return (word.lower() if word[0].isalnum() else word[:2]), ""


def _normalised(line: str) -> str:
    if not line.isascii():
        line = unicodedata.normalize("NFKC", line).replace("\ufe0f", "").replace("\ufe0e", "")
    return with_objects_as_cards(line)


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
        ranks, suits = set(_PICTURED_RANK.findall(picture)), set(_PICTURED_SUIT.findall(picture))
        if len(ranks) > 1 or len(suits) > 1:
            return ""
        cards.append("".join([*ranks, *suits]))
    return " ".join(cards).strip()
