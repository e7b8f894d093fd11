"""What the text in a cell means: a winner, a total, cards or an amount."""

import ast
import math
import re
import unicodedata
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from ...game.cards import RANK_WORDS, SUIT_WORDS, WINNERS
from ...game.errors import InputError
from ...game.numbers import exact

BLANK, UNREADABLE, VOID = -1, -2, -3

SIDE_WORDS = {
    "banker": "banker bankers bank banco banko banca banque banquier dealer 庄家 莊家 庄 莊 b",
    "player": "player players punto ponte joueur jugador 闲家 閒家 閑家 闲 閒 閑 p",
    "tie": "tie ties tied draw draws push pushes egalite empate standoff 和局 和 t",
}
_WINNERS = {word: WINNERS.index(s) for s, words in SIDE_WORDS.items() for word in words.split()}
_WINS = re.compile(r"winner|wins?|won|victory|gana|gagne|hand|game|bet$|the|its?a|[赢贏胜勝]|[\W_]")
_BLANKS = {"", "-", "--", "–", "—", "_", ".", "[]", "()", "\\n", "-1", "-1.0", "x", "no card"}
_BLANKS |= {"na", "n/a", "#n/a", "<na>", "nan", "none", "null", "nil", "stand", "stood"}
_SCORE = re.compile(r"(?<=[a-z]) (with |on )?\(?\d( ?(to|over|vs|[:-]) ?\d)?\)?\W*$")
_VOIDS = {"void", "voided", "cancelled", "canceled", "misdeal", "skip", "shuffle", "burn"}

_RANKS = RANK_WORDS | {"0": 0, "11": 11, "12": 12, "13": 13, "14": 1}
_NAMES = "|".join(sorted((w for w in [*_RANKS, *SUIT_WORDS] if not w.isdigit()), key=len)[::-1])
_FILLER = re.compile(
    r"\b(np\.u?int\d+|(rank|suit)\.?|of|and|card|none|null|nan?|x)\b|(?<![\w♠-♧])-1\b|(?<=\d)\.0+\b"
)
_SEPARATORS = re.compile(r"[\s,;|/+&=:_'\"\[\](){}<>\ufe0e\ufe0f-]+")
_SHOWN_TOTAL = re.compile(r"(?<=[^\s,(\[])\s*(\(\d+\)|=\s*\d+)$")


def clean(text: str) -> str:
    return (
        unicodedata.normalize("NFKC", text)
        .strip(" \t\r\n'\"\u200b\ufeff")
        .lower()
        .replace("−", "-")
    )


def is_blank(text: str) -> bool:
    return clean(text) in _BLANKS


def winner(text: str) -> int:
    """An index into WINNERS, or BLANK, UNREADABLE or VOID."""
    text = clean(text)
    if text in _BLANKS or text in _VOIDS:
        return BLANK if text in _BLANKS else VOID
    if len(text) > 40:
        return UNREADABLE
    text = re.sub(r"^\w+\.(?=\w)", "", text)  # an enum, as in Outcome.BANKER
    text = _SCORE.sub("", text) if re.search(r"with|\d\D+\d", text) else text
    word = re.sub(r"^.?galit.?$", "egalite", _WINS.sub("", text))
    return _WINNERS.get(word, UNREADABLE)


def road(text: str, labels: Mapping[str, str]) -> bytes | None:
    """The winners in a cell such as "BPPT" or "banker, tie", as indexes into WINNERS."""
    words = [labels.get(word, word) for word in _SEPARATORS.split(clean(text)) if word]
    known = {word: _road_word(word, labels) for word in set(words)}
    if not words or None in known.values():
        return None
    return b"".join(known[word] or b"" for word in words)


def _road_word(word: str, labels: Mapping[str, str]) -> bytes | None:
    if word in _WINNERS or (len(set(word)) > 3 and winner(word) >= 0):
        return bytes([winner(word)])
    letters = {letter: _WINNERS.get(labels.get(letter, letter)) for letter in set(word)}
    if None in letters.values():
        return None
    return word.translate({ord(letter): code for letter, code in letters.items()}).encode()


def amount(text: str) -> float:
    """A sum of money or a count, however it is written; NaN if it is none."""
    try:
        return float(text)
    except ValueError:
        text = re.sub(r"[$€£¥]|\b(usd|eur|gbp|hkd)\b", "", clean(text)).strip()
        text = re.sub(r"^\((.*)\)$|^(.*\d)-$", r"-\1\2", text).replace("’", "'")
    if re.fullmatch(r"[+-]?\d{1,3}(\.\d{3})+,\d+", text):
        text = text.replace(".", "")
    try:
        return math.nan if re.search("[/:]", text) else float(exact(re.sub(r"^- ", "-", text), ""))
    except InputError:
        return math.nan


def total(text: str) -> int:
    """A hand's total as logged, which may wrongly be above 9."""
    if is_blank(text):
        return BLANK
    value = amount(text)
    return int(value) if 0 <= value <= 40 and value % 1 == 0 else UNREADABLE


def card(text: str, labels: Mapping[str, str]) -> int:
    """The code of the one card in a cell, or BLANK or UNREADABLE."""
    number = amount(text)
    if number < 0:
        return BLANK if number == -1 else UNREADABLE
    codes = cards(f"{number:g}" if number % 1 == 0 else text, labels)
    return UNREADABLE if codes is None or len(codes) > 1 else codes[0] if codes else BLANK


def _code(rank: int, suit: int | None) -> int:
    """The rank (0 for "a ten or face"), plus 14 times one more than any suit."""
    return rank if suit is None else (rank or 10) + 14 * (suit + 1)


_TRICKY = re.compile(r"[({=]|-1\b")
_USUAL = _RANKS | {r + s: _code(_RANKS[r], SUIT_WORDS[s]) for r in _RANKS for s in "cdhs♣♦♥♠"}


def usual_card(word: str) -> int:
    """The code of a card written as "K" or "10h"; anything less plain is UNREADABLE."""
    return _USUAL.get(word.lower(), UNREADABLE) if word else BLANK


def cards(text: str, labels: Mapping[str, str], digits: bool = False) -> list[int] | None:
    """The codes of the cards in a cell; None if it is not cards.

    With `digits`, cards that run together are one digit each, so "105" is 1, 0, 5.
    """
    text = text.strip().lower() if text.isascii() else clean(text)
    if len(text) > 400:
        return None
    if not labels and not _TRICKY.search(text):  # the usual case, kept quick
        usual = [_USUAL.get(word, UNREADABLE) for word in _SEPARATORS.split(text) if word]
        if len(usual) > 1 and UNREADABLE not in usual:
            return usual
    if "{" in text:
        text = _from_objects(text)
    if text in _BLANKS:
        return []
    text = _FILLER.sub(" ", _SHOWN_TOTAL.sub("", text))
    words = [labels.get(word, word) for word in _SEPARATORS.split(text) if word]
    tokens: list[str] = []
    for word in words:
        parts = () if word in _BLANKS else _tokens(word, len(words) == 1, digits)
        if parts is None:
            return None
        tokens += parts
    if tokens and tokens[0] in SUIT_WORDS and len(tokens) % 2 == 0:  # suits come first
        tokens[::2], tokens[1::2] = tokens[1::2], tokens[::2]
    codes: list[int] = []
    for token in tokens:
        if token in _RANKS:
            codes.append(_RANKS[token])
        elif codes and codes[-1] < 14:
            codes[-1] = _code(codes[-1], SUIT_WORDS[token])
        else:
            return None
    return codes


@lru_cache(maxsize=4096)
def _tokens(word: str, alone: bool, digits: bool) -> tuple[str, ...] | None:
    """A word's ranks and suits. Digits may run together only where nothing separates cards."""
    if word in _RANKS and not (digits and alone):
        return (word,)
    suited = re.search(r"\d[cdhs♠-♧]|[cdhs♠-♧]\d", word)
    number = r"\d" if digits and alone else r"10|\d" if alone and not suited else r"\d+"
    parts = re.findall(f"{_NAMES}|{number}", word)
    known = all(part in _RANKS or part in SUIT_WORDS for part in parts)
    return tuple(parts) if known and "".join(parts) == word else None


def as_text(value: Any) -> str:
    """A value from JSON, a workbook or a DataFrame, as a CSV file would have it."""
    if isinstance(value, str):
        return value
    if isinstance(value, dict):
        return card_object(value) or "?"
    if isinstance(value, list | tuple) or getattr(value, "ndim", False):
        return " ".join(map(as_text, value))
    return "" if value is None else str(value)


def card_object(value: dict[Any, Any]) -> str | None:
    """The text of an object such as {"rank": "K", "suit": "hearts"}."""
    fields = {str(key).lower(): item for key, item in value.items()}
    if "rank" not in fields and "suit" not in fields:
        return None
    keys = ("rank", "face", "value", "number", "name", "points")
    rank = next((fields[key] for key in keys if fields.get(key) is not None), "?")
    suit = str(fields.get("suit")).lower().strip("\ufe0e\ufe0f")
    return f"{rank} {suit}" if suit in SUIT_WORDS else str(rank)


def literal(text: str) -> Any:
    """The value of a Python literal, as print() writes it; None if it is none."""
    try:
        return ast.literal_eval(text) if "\\" not in text and len(text) < 10_000 else None
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return None


def _from_objects(text: str) -> str:
    value = literal(re.sub(r"\b(null|none|true|false)\b", "None", text))
    return text if value is None else as_text(value)
