"""Cards as logs spell them. A card comes out as its code: its place in `CODED`."""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache

from ...model.cards import CODE_OF, CODED, DECK, RANK_WORDS, SUIT_WORDS, Card, Rank, Suit, card_of
from . import cells
from .cells import BLANK, UNREADABLE, LabelMeanings
from .values import as_text, card_object, literal

NAMES, DIGITS = "names", "digits"  # "Kh 4d" or "13 4"; and points run together, as in "047"

_OTHER_SUITS = {
    Suit.CLUBS: "tréboles treboles trébol trèfle trefle fiori kreuz paus трефы треф "
    "梅花 草花 クラブ 클로버 클럽",
    Suit.DIAMONDS: "diamantes diamante carreau quadri karo ouros бубны бубен "
    "方块 方塊 方片 ダイヤ 다이아",
    Suit.HEARTS: "corazones corazón coeur cœur cuori herz copas червы червей "
    "红桃 紅桃 红心 紅心 ハート 하트",
    Suit.SPADES: "picas espadas pique picche pik пики пик 黑桃 スペード 스페이드",
}
_OTHER_FACES = {
    Rank.ACE: "ass asso ás туз",
    Rank.JACK: "valet jota sota fante bube valete валет",
    Rank.QUEEN: "dame reina dama donna regina rainha дама",
    Rank.KING: "roi rey könig rei король",
}
SUITS = SUIT_WORDS | {word: suit for suit, words in _OTHER_SUITS.items() for word in words.split()}
RANKS = RANK_WORDS | {word: rank for rank, words in _OTHER_FACES.items() for word in words.split()}

_LONGEST = 400  # characters of a hand
_RANKS = RANKS | {"0": 0} | {str(rank.value): rank.value for rank in Rank} | {"14": Rank.ACE}
_WORDS = sorted((w for w in [*_RANKS, *SUITS] if not w.isdigit()), key=len, reverse=True)
_FILLER = re.compile(
    r"\b(np\.u?int\d+|(rank|suit)[._]?|of|de|di|and|et?|y|card|struct|list|vector|array|deque"
    r"|none|null|nan?|x)(\b|(?<=[._]))"
    r"|(?<![\w♠-♧])-1\b|(?<=\d)\.0+\b|(?<=[cdhs])\.(?=\w)|#(?=<)"
)
_QUOTED = re.compile(r"""(?<=[\[ ,])['"]([^'"]+)['"](?=[,\]])""")
_AN_ACE = re.compile(r"\bas(?= d[ei] )")  # and not the ace of spades
_SIGN = re.compile(r"[^\w\x00-\x7f♠-♧\ufffd]")
_SHOWN_TOTAL = re.compile(r"(?<=[^\s,(\[]) ?(?:\((?:total:? ?)?(\d\d?)\)|= ?(\d\d?))$")
_IN_BRACKETS = re.compile(r"(?<=[^\s,(\[]) ?\(\d\d?\)")
_ITEM = re.compile(r"""[\s\['"]*(\w[\w♠-♧ -]{0,20}|[♠-♧]\w\w?)[\s\]'"]*""")
_OBJECT = re.compile(r"(?:\b[A-Z]\w* ?)?[({]([^(){}]{0,120}(?i:suit)[^(){}]{0,120})[)}]")
_FIELD = re.compile(r"""(\w+)['"]?\s*[:=]>?\s*['"<:]?(?:[A-Z]\w+\.)?([^\s,'":>]+)""")


def _numbered(first: int, card: Callable[[int], Card]) -> dict[str, str]:
    labels = {str(first + number): str(card(number)).lower() for number in range(len(DECK))}
    return {"0": "none"} | labels


def _codings() -> dict[str, LabelMeanings]:
    codings: dict[str, LabelMeanings] = {NAMES: {}, DIGITS: {}, "11 is an ace": {"11": "a"}}
    for lowest, ranks in {"ace": [*Rank], "two": [*list(Rank)[1:], Rank.ACE]}.items():
        codings[f"0-12 from the {lowest}"] = {str(n): r.symbol.lower() for n, r in enumerate(ranks)}
        for first in (0, 1):
            name = f"{first}-{first + len(DECK) - 1} from the {lowest}"
            by_suit = [card_of(rank, suit) for suit in Suit for rank in ranks]
            by_rank = [card_of(rank, suit) for rank in ranks for suit in Suit]
            codings[f"{name}, suit by suit"] = _numbered(first, by_suit.__getitem__)
            codings[f"{name}, rank by rank"] = _numbered(first, by_rank.__getitem__)
    return codings


CODINGS = _codings()  # each way of numbering cards, as labels


def numbers_suits(coding: str) -> bool:
    """Whether suits are told apart by number, so that nobody knows which is which."""
    return len(CODINGS[coding]) >= len(DECK)


def card_labels(coding: str, labels: LabelMeanings) -> LabelMeanings:
    """A coding's labels and the user's, less those that stand for winners or bets."""
    own = {key: word for key, word in labels.items() if card(word, {}) != UNREADABLE}
    return {**CODINGS[coding], **own}


def card(text: str, labels: LabelMeanings) -> int:
    """The code of the one card in a cell, or BLANK or UNREADABLE."""
    text, number = cells.labelled(text, labels), cells.amount(text)
    if cells.amount(text) < 0:
        return BLANK if number == -1 else UNREADABLE
    codes = cards(cells.label_key(text), {})
    if codes is None or len(codes) > 1:
        return UNREADABLE
    return codes[0] if codes else BLANK


def shown_total(text: str, last: Card) -> int:
    """The total in "Kh 4d (4)" or "Kh 4d = 4"; or BLANK. In "4d Kh(0)", that is a card's worth."""
    text = cells.clean(text)[-_LONGEST:]
    if not (found := _SHOWN_TOTAL.search(text)):
        return BLANK
    may_be_of_the_last = found[0] == f"({last.points})" and "](" not in text  # and not of a list
    is_worth = may_be_of_the_last or len(_IN_BRACKETS.findall(text)) > 1
    return BLANK if is_worth else int(found[1] or found[2])


def listed_card(item: str, labels: LabelMeanings) -> int:
    """The code of one item of a list, such as "['Kh'"; UNREADABLE unless it is just a card."""
    found = _ITEM.fullmatch(item)
    code = card(found[1], labels) if found else BLANK
    return UNREADABLE if code == BLANK else code


def cards(text: str, labels: LabelMeanings, digits: bool = False) -> list[int] | None:
    """The codes of the cards in a cell; None if it is not cards.

    With `digits`, cards that run together are one digit each, so "105" is 1, 0, 5.
    """
    if len(text) > _LONGEST:
        return None
    items = _QUOTED.findall(text)
    if len(items) > 1 and any(" " in item and cells.label_key(item) in labels for item in items):
        listed = [card(item, labels) for item in items]
        return listed if min(listed) >= 0 else None
    if len(items) > 1 and any(len(cards(item, labels) or ()) > 1 for item in items):
        return None  # as '9 of <3' is no nine and three
    value = literal(text) if "{" in text else None
    text = with_objects_as_cards(text) if value is None else as_text(value)
    text = cells.clean(cells.labelled(text, labels) if "none" in labels.values() else text)
    if text in cells.BLANKS:
        return []
    text = _IN_BRACKETS.sub("", _SHOWN_TOTAL.sub("", text))
    text = _FILLER.sub(" ", _AN_ACE.sub("a", text))
    text = _SIGN.sub(lambda sign: f" {suit_pictured(sign[0])} ", text)
    words = [labels.get(word, word) for word in cells.SEPARATORS.split(text) if word]
    tokens: list[str] = []
    for word in words:
        parts = () if word in cells.BLANKS else _tokens(word, len(words) == 1, digits)
        if parts is None:
            return None
        tokens += parts
    return _paired(tokens)


def suit_pictured(sign: str) -> str:
    """The word for a suit, or nothing. Any sign will do that Unicode names so, such as ◆."""
    words = unicodedata.name(sign, "").lower().split()
    return next((word for word in words if len(word) > 1 and word in SUIT_WORDS), "")


def _paired(tokens: list[str]) -> list[int] | None:
    """Cards from ranks, each with any suit after it or before."""
    if tokens and tokens[0] in SUITS and len(tokens) % 2 == 0:
        tokens[::2], tokens[1::2] = tokens[1::2], tokens[::2]
    codes: list[int] = []
    for token in tokens:
        if token in _RANKS:
            codes.append(CODE_OF[card_of(_RANKS[token])])
        elif codes and CODED[codes[-1]].suit is None:
            codes[-1] = CODE_OF[card_of(CODED[codes[-1]].rank or 0, SUITS[token])]
        else:
            return None
    suited = sum(CODED[code].suit is not None for code in codes)
    are_with_values = suited > 1 and len(codes) == 2 * suited  # as in "Kh:0 4d:4"
    return None if are_with_values else codes


@lru_cache(maxsize=4096)
def _tokens(word: str, alone: bool, digits: bool) -> tuple[str, ...] | None:
    """A word's ranks and suits. Digits may run together only where nothing separates cards."""
    if word in _RANKS and not (digits and alone):
        return (word,)
    number = r"\d+"
    if digits and alone:
        number = r"\d"
    elif alone and not re.search(r"\d[cdhs♠-♧]|[cdhs♠-♧]\d", word):
        number = r"10|\d"
    parts = re.findall("|".join([*_WORDS, number]), word)
    known = all(part in _RANKS or part in SUITS for part in parts)
    return tuple(parts) if known and "".join(parts) == word else None


def with_objects_as_cards(text: str) -> str:
    """With "K of hearts" for a printed object such as Card(rank='K', suit='Hearts')."""
    return _OBJECT.sub(lambda found: _as_card(found[0], found[1]), text) if "uit" in text else text


@lru_cache(maxsize=4096)
def _as_card(printed: str, fields: str) -> str:
    card = card_object(dict(_FIELD.findall(fields)))
    return printed if card is None or card.startswith("?") else re.sub(r"(?<=.)-", " of ", card)
