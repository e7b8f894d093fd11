"""What each table says that it is about, and which tables the options ask for."""

import re
from collections.abc import Iterator, Sequence
from functools import reduce
from typing import NamedTuple

from ...display.choosing import named_by
from ...model.bets.catalogue import known_bet
from ...model.games.files import USUAL
from ...model.rules import game_bets
from ...support.errors import InputError, argument
from .exact import Options
from .labels import Facts, words_of
from .prose import sentences_in
from .tables import PrintedTable

_ASSUMPTIONS = ("Assumes ", "Wins on a stake ")  # how our own begin
_READ_ELSEWHERE = re.compile(
    r"[\d.]+% commission|Tie pays [\d.]+:\d+|(each game's own )?full shoes?"
)


class Caption(NamedTuple):
    """`assumed` is our own wording for its facts. `doubt` says why those may not be all."""

    number: int
    table: PrintedTable
    facts: Facts
    assumed: str
    doubt: str
    disagreements: list[str]
    is_bet_guessed: bool  # if its rows and columns name none
    is_ours: bool  # whether it states its assumptions as we do

    @property
    def name(self) -> str:
        return f"{self.number} ({self.table.title or ', '.join(self.table.headings[:3])})"


def chosen_captions(
    tables: Sequence[PrintedTable], options: Options, part: str | None
) -> list[Caption]:
    captions, assumption = [], ""
    wanted = range(len(tables)) if part is None else [_part(tables, part)]
    for index, table in enumerate(tables):
        own = (text for text in sentences_in(table.prose) if text.startswith(_ASSUMPTIONS))
        assumption = " ".join(own) or assumption  # which we print only where it changes
        if index in wanted:
            captions.append(_caption(index + 1, table, assumption, options, len(wanted) == 1))
    return [caption for caption in captions if not caption.disagreements] or captions


def _part(tables: Sequence[PrintedTable], part: str) -> int:
    found = named_by(part, [table.title for table in tables])
    if len(found) != 1:
        titles = (table.title or ", ".join(table.column(0)[:3]) for table in tables)
        menu = "".join(f"\n    {number}: {title}" for number, title in enumerate(titles, 1))
        raise InputError(f"{argument('part', part)} fits no single table. Give one's number:{menu}")
    return found[0]


def _caption(
    number: int, table: PrintedTable, assumption: str, options: Options, is_alone: bool
) -> Caption:
    title, bet = options.facts_in(table.title), options.bet
    sections = [options.facts_in(text)._replace(terms=None) for text in table.sections]
    stated = options.facts_in(assumption)._replace(bet=None, pay=None, terms=None)
    facts = reduce(Facts.under, [*sections, stated._replace(without_pushes=None), title])
    is_bet_guessed = not (title.bet and title.is_understood)
    if bet is not None:
        named = known_bet(title.bet or "", options.rules)
        if is_bet_guessed or (is_alone and named and named.reading == bet.reading):
            is_plain = title.is_understood and bool(title.stated) and not facts.bet
            is_bet_guessed = not (is_alone or is_plain or title.bet == bet.name)
            facts = facts._replace(bet=bet.name if facts.bet == bet.name else None)

    assumed = options.assumed(facts.game, facts.decks)
    bets = game_bets(assumed.rules) | ({bet.name: bet} if bet else {})
    ours = str(assumed.with_bets(bets.values()))
    doubt = ""
    if not set(words_of(_READ_ELSEWHERE.sub("", assumption))) <= set(words_of(ours)):
        doubt = "the table assumes something that the options do not give"
    if "commission" in title.rest:
        doubt = "the title's commission is not understood"
    if disagreements := list(_disagreements(facts, options)):
        doubt = "the caption and the options disagree"
    is_ours = " cards)" in assumption or " draws" in assumption
    return Caption(number, table, facts, ours, doubt, disagreements, is_bet_guessed, is_ours)


def _disagreements(facts: Facts, options: Options) -> Iterator[str]:
    """Only what the user gave can disagree, and a default gives way."""
    rules, usual = options.rules, options.rules.unchanged.numbers
    if options.bet and facts.bet not in (None, options.bet.name):
        yield "bet"
    if options.shoe and facts.decks not in (None, options.decks):
        yield "shoe"
    if rules.game != USUAL and not options.is_in_force(facts.game):
        yield "game"
    is_given = rules.commission != usual.get("commission", 0)
    if is_given and facts.commission not in (None, rules.commission):
        yield "commission"
    if facts.tie_pay not in (None, rules.tie_pays) and rules.tie_pays != usual.get("tie_pays"):
        yield "Tie pay"
