"""A plain count of the evidence in a log's raw text and cells. It shares no guess with the reader.

It is the last guard. If the log keeps showing some kind of evidence, and no check was given any of
that kind, the log cannot pass.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from ...support.errors import argument, quoted
from ..read import cells, roles, text
from ..read.layout import STATED_TALLIES
from .draft import Draft
from .leftovers import Unread
from .tried import TriedReading

_LONGEST = 2_000  # characters of a passage that are looked at
_CARDS_A_COUP = 2  # a log with more card-like words than this for each coup shows its cards
_OFTEN = 5  # times
_LEAD = 16  # characters that lead up to a figure
_MOST_MARKED = 0.6  # a word that comes in more of the coups than this belongs to a menu

_CARD = re.compile(
    r"[♠-♧🂡-🃞]|(?<![\w#/.-])(?:10|[2-9JQK])[cdhsCDHS](?![\w-])|[黑红紅]桃|[红紅]心|梅花|方[块塊]"
    r"|(?i:\b(?:clubs|diamonds|hearts|spades)\b)"
)
_DIGITS = r"\d[\d.,]{0,30}"
_NUMBER = re.compile(rf"[+-]?{_DIGITS}")
_MONEY = re.compile(
    rf"[$€£¥₩₽] ?[+-]?{_DIGITS}|{_DIGITS} ?(?:[$€£¥₩₽元円원]|(?:chips|dollars|coins|credits)\b)"
    r"|(?<![a-z])(?:balances?|bankroll|profit|payout|winnings|wallet|money|cash|funds|chips|saldo"
    r"|solde|fichas|earnings|you (?:have )?(?:won|win|lost|lose)|余额|餘額|所持金|баланс)"
    rf"[a-z _]{{0,12}}\W{{0,5}}{_DIGITS}"
)
_STAKE = re.compile(r"(?:bet|stake|wager)[^\d.!]{0,30}\d[\d.,]*")  # which alone shows no result
_SIDE = rf"(?<![a-z])(?:{cells.ANY_SIDE})"
_TALLY = re.compile(
    rf"{_SIDE}(?: has)?[ _]?(?:wins|won)(?:\W{{0,2}}[:=] ?\d\d+(?![\d.:-])| \d+ times)"
    r"|\b[bp][ :=]?(?:[3-9]\d|\d{3,})[ ,|/]{1,3}[bp][ :=]?\d{2,}\b"
)
_MARK = re.compile(r"(?<![a-z])(?<!no )(?:natural|pair)(?![a-z])|天牌|例牌|对子|對子|ナチュラル")


class Passage(NamedTuple):
    """A line of the log, or a cell after its heading."""

    text: str
    place: str


def _shows_cards(passages: Sequence[Passage], coups: int) -> Passage | None:
    played = [each for each in passages if not cells.NOT_PLAYED.search(each.text)]
    cards = [each for each in played for _ in _CARD.findall(each.text)]
    return cards[0] if len(cards) > _CARDS_A_COUP * coups else None


def _shows_money(passages: Sequence[Passage], coups: int) -> Passage | None:
    return _changing(_MONEY, passages)


def _shows_tallies(passages: Sequence[Passage], coups: int) -> Passage | None:
    return _changing(_TALLY, passages)


def _shows_marks(passages: Sequence[Passage], coups: int) -> Passage | None:
    marks = (p for p in passages if _MARK.search(p.text.lower()) and cells.may_be_a_mark(p.text))
    alike = defaultdict(list)
    for passage in marks:
        alike[_NUMBER.sub("", passage.text)].append(passage)
    some = (same for same in alike.values() if _OFTEN <= len(same) <= _MOST_MARKED * coups)
    return next((same[0] for same in some), None)


def _changing(figure: re.Pattern[str], passages: Iterable[Passage]) -> Passage | None:
    """The first figure that comes often after the same words, and is not always the same."""
    alike: dict[tuple[int, str], list[tuple[str, Passage]]] = defaultdict(list)
    for passage in passages:
        words = _STAKE.sub("", passage.text.lower())
        for place, found in enumerate(figure.finditer(words)):
            lead = _NUMBER.sub("", words[: found.end()])[-_LEAD:]
            alike[place, lead].append((found[0], passage))
    often = (same for same in alike.values() if len(same) >= _OFTEN)
    return next((same[0][1] for same in often if len(dict(same)) > 1), None)


class _Kind(NamedTuple):
    name: str  # by which it can be ignored, as a column can
    roles: Collection[str]  # any of which has it checked
    first_shown: Callable[[Sequence[Passage], int], Passage | None]


_KINDS = [
    _Kind("cards", roles.CARDS, _shows_cards),
    _Kind("money", roles.LEDGERS, _shows_money),
    _Kind(STATED_TALLIES, roles.SO_FAR, _shows_tallies),
    _Kind("marks", roles.MARKS, _shows_marks),
]


def unused_evidence(
    draft: Draft, reading: TriedReading, others: Sequence[TriedReading]
) -> Iterator[Unread]:
    """`others` are the parts of the log that are not read."""
    layout, coups = draft.layout, max(1, len(reading.winners))
    # A winner's cell may hold more than the winner.
    given = {*layout.columns.values(), *layout.ignore} - {layout.columns.get("winner")}
    unused = [heading for heading in reading.sample.columns if heading not in given]
    views = [
        list(_lines(reading)) if draft.options.part is None else [],
        list(_cells(reading, unused)),
        *(list(_cells(other, other.sample.columns)) for other in others),
    ]
    for kind in _KINDS:
        if layout.of_kind(*kind.roles) or _is_left_out(kind, draft, reading):
            continue
        if first := next(filter(None, (kind.first_shown(view, coups) for view in views)), None):
            what = f"The log shows {kind.name} that no check used, first {quoted(first.text, 60)}"
            remedy = f"Read them with {argument('pattern')}" * (kind.name == "cards")
            yield Unread(kind.name, f"{what} at {first.place}", remedy * bool(layout.encoding))


def _is_left_out(kind: _Kind, draft: Draft, reading: TriedReading) -> bool:
    """Whether it is accounted for in another way: by the user, by a bet's name or as a remark."""
    layout = draft.layout
    if kind.name == STATED_TALLIES and reading.skips.remarks.tallies:
        return True
    ignored = [draft.profiles[heading] for heading in layout.ignore if heading in draft.profiles]
    if kind.name != "marks":
        return any(p.any_cards if kind.name == "cards" else p.numbers for p in ignored)
    money = (draft.profiles.get(layout.columns[role]) for role in layout.of_kind(*roles.MONEY))
    words = (" ".join([p.heading, *p.values]) for p in [*ignored, *filter(None, money)])
    return any(_MARK.search(each.lower()) for each in words)


def _lines(reading: TriedReading) -> Iterator[Passage]:
    """A JSON document may be one line, too long to sample. Its parts' cells show all of it."""
    layout = reading.part.offer.layout
    if layout.encoding and layout.format != "json":
        for number, line in enumerate(text.sample(reading.part.format.source, layout.encoding), 1):
            yield Passage(line[:_LONGEST].strip(), f"line {number:,}")


def _cells(reading: TriedReading, headings: Iterable[str]) -> Iterator[Passage]:
    part, lines = reading.part, reading.sample.lines.tolist()
    within = f" of {quoted(part.name)}" * bool(part.name)
    for heading in headings:
        for line, cell in zip(lines, reading.sample.column(heading).texts()):
            if cell.strip() and cells.flag(cell) != 0:
                place = f"{part.format.unit} {line:,}{within}"
                yield Passage(f"{heading}: {cell[:_LONGEST]}", place)
