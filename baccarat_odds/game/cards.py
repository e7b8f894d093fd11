"""Cards, hands and totals."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from .errors import InputError, quoted

POINTS = range(10)
RANKS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
SUITS = ("c", "d", "h", "s")
WINNERS = ("banker", "player", "tie")

Hand = tuple[int, ...]  # points, in the order dealt
Cards = str | Iterable["str | int | Card"]

_RANK_NAMES = "ace two three four five six seven eight nine ten jack queen king"
RANK_WORDS = {
    **{word: rank for rank, word in enumerate(_RANK_NAMES.split(), 1)},
    **{word.lower(): rank for rank, word in enumerate(RANKS, 1)},
    "1": 1,
    "t": 10,
}
SUIT_WORDS = {
    word: suit
    for suit, words in enumerate(
        [
            ("clubs", "club", "c", "♣", "♧"),
            ("diamonds", "diamond", "d", "♦", "♢"),
            ("hearts", "heart", "h", "♥", "♡"),
            ("spades", "spade", "s", "♠", "♤"),
        ]
    )
    for word in words
}


class Card(NamedTuple):
    """A card, as far as it is known."""

    points: int
    rank: int | None = None  # 1 to 13
    suit: int | None = None  # an index into SUITS

    def __str__(self) -> str:
        rank = "0" if self.rank is None else RANKS[self.rank - 1]
        return rank + ("" if self.suit is None else SUITS[self.suit])

    @property
    def plural(self) -> str:
        if self.rank is None:
            return "tens and faces"
        name = _RANK_NAMES.split()[self.rank - 1].replace("six", "sixe") + "s"
        suits = ("clubs", "diamonds", "hearts", "spades")
        return name if self.suit is None else f"{name} of {suits[self.suit]}"


def card_of(rank: int, suit: int | None = None) -> Card:
    """The card of a rank. Rank 0 is any ten or face; with a suit, as in "0D", it is the ten."""
    if rank == 0 and suit is None:
        return Card(0)
    return Card(rank if rank < 10 else 0, rank or 10, suit)


def total(hand: Hand) -> int:
    return sum(hand) % 10


def is_natural(hand: Hand) -> bool:
    return (hand[0] + hand[1]) % 10 >= 8


def winner_of(player_total: int, banker_total: int) -> str:
    if player_total == banker_total:
        return "tie"
    return "player" if player_total > banker_total else "banker"


_RANK_WORDS = RANK_WORDS | {"0": 0}
_RANK = "|".join(sorted(_RANK_WORDS, key=len, reverse=True))
_SUIT = "|".join(SUIT_WORDS)


def read_card(word: str) -> Card | None:
    """One card, such as "k", "T", "10", "9♥", "SA" or "ace of spades"; None if it is no card."""
    word = re.sub(r"\sof\s|[\s\ufe0e\ufe0f]", "", word.lower())
    match = re.fullmatch(f"(?P<rank>{_RANK})(?P<suit>{_SUIT})?", word) or re.fullmatch(
        f"(?P<suit>{_SUIT})(?P<rank>{_RANK})", word
    )
    return card_of(_RANK_WORDS[match["rank"]], SUIT_WORDS.get(match["suit"])) if match else None


def _is_tally(cards: Any) -> bool:
    """Whether this is a pandas Series of counts, such as value_counts() gives."""
    is_series = hasattr(cards, "iloc") and cards.ndim == 1
    return is_series and (cards.name == "count" or cards.index.dtype.kind not in "iu")


def read_cards(cards: Cards) -> tuple[Card, ...]:
    """Cards from text ("5 5 K 9h") or from a list."""
    if isinstance(cards, str):
        cards = re.findall(r"(?i)[^\s,;]+(?: of [a-z]+)?", cards)
    elif isinstance(cards, Mapping) or _is_tally(cards):
        raise InputError(
            "These look like counts of cards. List each card as often as it is meant, as in "
            '"5 5 5 K K" or counter.elements().'
        )
    elif isinstance(cards, Card) or not isinstance(cards, Iterable):
        cards = [cards]
    result = []
    for word in cards:
        card = word if isinstance(word, Card) else read_card(str(word))
        if card is None:
            raise InputError(
                f"Cannot read {quoted(word)} as a card. Write A, 2-10, J, Q or K, with a suit "
                '(c, d, h or s) if you know it, and spaces between cards: "5 5 K 9h".'
            )
        result.append(card)
    return tuple(result)
