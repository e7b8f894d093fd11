"""One table with its text, checked against what its labels and the options name."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from fractions import Fraction
from functools import reduce
from typing import NamedTuple

from ...model.shoe import Shoe
from ...support.errors import argument, listed
from ...support.numbers import pay_text
from ...support.numerals import decimal_mark_of
from .captions import Caption
from .claims import Cell, Claim, MarkedFigure
from .events import LOSS_WORDS, TOTAL_WORDS, WINNER_WORDS
from .exact import Options
from .judging import judge, notes_on_reading
from .labels import Facts, words_of
from .numbers import FIGURE_IN_PROSE, is_number, read_number
from .prose import prose_figures
from .tables import PrintedTable

_OTHER_DECKS = ("6", "8", "1", "2", "4", "inf", "3", "5", "7", "10", "12")
# Headings of columns that say what a row is about, and how to read a cell under each.
_SETTINGS = {
    r"(?:number |no )?deck(?: used| in shoe)?|shoe(?: size)?": "{} decks",
    r"(?:banker )?commission(?: rate)?": "{} commission",
    r"(?:baccarat )?(?:game|variant)": "{} baccarat",
}
_BETS = re.compile(r"(?i)(?:\w+ ){0,2}(?:bets?|wagers?)(?: on| type| name)?")


class ChangedPay(NamedTuple):
    """A pay on which a published table and the bet differ.

    - `line`, `table_pays`, `bet_pays`: the label of the line, and the two pays.
    """

    line: str
    table_pays: Fraction
    bet_pays: Fraction


class TableCheck:
    def __init__(self, caption: Caption, options: Options) -> None:
        self.caption, self._options = caption, options
        self._mark = decimal_mark_of(text for row in caption.table.rows for text in row)
        self.found, self.for_other_bets = self._judged(caption.facts)
        self.claims = [each for each in self.found if isinstance(each, Claim)]
        in_cells = {claim.cell.facts.bet for claim in self.claims} - {None, caption.facts.bet}
        is_in_rows = any(claim.cell.line is None and claim.cell.facts.bet for claim in self.claims)
        self.names_its_bet = (
            bool(in_cells or (is_in_rows and options.bet)) or not caption.is_bet_guessed
        )
        self.other_decks = self._explaining_decks()
        self.changed_pays = {
            ChangedPay(line.label, pay, line.pays[0].pays): claim.exact.odds.name
            for claim in self.claims
            if claim.quantity == "pays"
            for n, line in enumerate(claim.exact.odds.by_line)
            if (pay := claim.pays.get(n)) is not None and pay != line.pays[0].pays
        }
        self.doubt = caption.doubt or self._doubt()
        self.mark_cells(())

    def _judged(self, facts: Facts) -> tuple[list[Claim | MarkedFigure], int]:
        """With how many numbers are for other bets."""
        cells, bet = list(cells_of(self.caption.table, facts, self._options)), self._options.name
        own = [cell for cell in cells if not bet or cell.facts.bet in (None, bet)]
        others = sum(is_number(c.text) for c in cells) - sum(is_number(c.text) for c in own)
        return judge(own, self._mark, self._options), others

    def _explaining_decks(self) -> str | None:
        """A number of decks for which most of the faults go."""
        faults, bets = _faults(self.found), {claim.exact.odds.name for claim in self.claims}
        if not faults or (len(bets) > len(_OTHER_DECKS) and 4 * faults < len(self.claims)):
            return None
        tries = {n: self._judged(self.caption.facts._replace(decks=n))[0] for n in _OTHER_DECKS}
        best = min(tries, key=lambda decks: _faults(tries[decks]))
        return best if 2 * _faults(tries[best]) < faults else None

    def _doubt(self) -> str:
        facts, options = self.caption.facts, self._options
        if not self.names_its_bet and (options.bet or facts.bet):
            return "no title says plainly which bet the table is for"
        if self.other_decks and not (facts.decks or options.shoe):
            return "nothing names the shoe"
        if not facts.is_understood and 2 * _faults(self.found) > len(self.claims):
            return "the title is not understood"
        return ""

    def mark_cells(self, repriced: Collection[str]) -> None:
        """`repriced` are the bets whose pays the file changes."""

        def marked(claim: Claim) -> MarkedFigure:
            is_open = claim.exact.odds.name in repriced and not (claim.event or claim.pays)
            doubt = "the file gives other pays too" if is_open else self.doubt
            return claim.reported(self._options, doubt)

        self.cells = [marked(each) if isinstance(each, Claim) else each for each in self.found]
        self.left_because = _left_because(self.cells, self.caption)

    def in_text(self, *, is_alone: bool) -> Iterator[MarkedFigure]:
        table, lines = self.caption.table, [claim for claim in self.claims if claim.event]
        facts = self.caption.facts._replace(terms=None, without_pushes=None)
        unsure = () if is_alone and lines else ("other tables or bets",)
        facts = facts._replace(bet=facts.bet or self._options.name, rest=unsure)
        guesses = {claim.exact.odds.assumed.rules.in_force.assumed for claim in self.claims}
        settings = FIGURE_IN_PROSE.findall(" ".join([self.caption.assumed, *guesses]))
        text, pays = [f"{table.title}.", *table.prose], lines[0].pays if lines else {}
        for figure in prose_figures(text, facts, pays, self._options, self._mark, self.doubt):
            if figure.text not in settings or figure.status == "right":
                yield figure

    def notes(self, table: str) -> Iterator[str]:
        caption, decks = self.caption, self.other_decks
        if caption.disagreements:
            yield f"{table} names another {listed(caption.disagreements)} than the options do."
        if decks:
            remedy = f"Run it again with {argument('decks', decks)}."
            remedy = "Its caption may be wrong." if caption.facts.decks else remedy
            yield f"{table} fits another shoe: {Shoe(decks)}. {remedy}"
        if not self.left_because:
            for change in self.changed_pays:
                yield (
                    f"{table} pays {pay_text(change.table_pays)} for {change.line!r}, where the "
                    f"bet pays {pay_text(change.bet_pays)}. It is checked at its own pays."
                )
            yield from notes_on_reading(self.claims)
        elif not (decks or caption.disagreements):
            yield f"{table} is of a kind that is not checked: {self.left_because}."


def _faults(found: Sequence[Claim | MarkedFigure]) -> int:
    claims = (each for each in found if isinstance(each, Claim))
    return sum(claim.marked().status in ("wrong", "unmatched") for claim in claims)


def _left_because(figures: Sequence[MarkedFigure], caption: Caption) -> str:
    """One of our own tables is checked whole or not at all, unless it needs a correction."""
    reasons = Counter(f.reason.rpartition(", but ")[2] for f in figures if f.status == "unmatched")
    reason = max(reasons, key=reasons.__getitem__, default="")
    is_corrected = any(f.right for f in figures if f.status in ("wrong", "unmatched"))
    if caption.is_ours and (caption.doubt or reason) and not is_corrected:
        return caption.doubt or reason
    return "" if any(map(_is_telling, figures)) else reason or "it has no chance or return to check"


def _is_telling(figure: MarkedFigure) -> bool:
    """Pays, zeros and a total of 1 are right in many a table that is about something else."""
    is_idle = figure.quantity == "pays" or (figure.line, figure.status) == ("Total", "right")
    return figure.status != "unmatched" and not is_idle and figure.exact != 0


def cells_of(table: PrintedTable, caption: Facts, options: Options) -> Iterator[Cell]:
    """Every cell that is not blank, but for those that only say what a row is about."""
    settings = {n: form for n, name in enumerate(table.headings) if (form := _setting(name))}
    columns = {
        place: facts
        for place, facts in enumerate(map(options.facts_in, table.headings))
        if place not in settings and _holds_figures(facts, table.column(place), place)
    }
    names = [place for place in range(min(columns, default=1)) if place not in settings]
    if len(names) > 1 and table.headings[0] in ("#", "No", "No."):
        names = names[1:]
    if not caption.terms and any(facts.rest and not facts.terms for facts in columns.values()):
        caption = caption._replace(terms=(("probability",),))  # "Banker wins", and so "Tie" too
    paid = [facts.bet for facts in columns.values() if facts.quantities == ("pays",)]

    for row, texts in zip(_rows(table, settings, names, columns, options), table.rows):
        own = row.facts
        implied = "tie" if own.tie_pay else None if own.commission is None else "banker"
        facts = caption.under(Facts(implied or next(iter(paid), None))).under(own)
        taken = {*own.stated, "bet"} if row.line is not None else own.stated.keys()
        for place, (text, heading) in enumerate(zip(texts, table.headings)):
            is_label = place in settings or (place <= min(names, default=-1) and is_number(text))
            if not text or is_label:
                continue
            cell = row._replace(text=text, column=heading, measure=row.measure or heading)
            if place in columns and taken.isdisjoint(columns[place].stated):
                named = _in_full(facts.under(columns[place]), caption, options)
                yield cell._replace(facts=named, scope=heading if own.terms else row.scope)
            else:
                problem = "its labels name no figure that is checked"
                yield cell._replace(facts=facts._replace(terms=None), problem=problem)


def _in_full(facts: Facts, caption: Facts, options: Options) -> Facts:
    """A bet's name may be parted, as where "Player" stands under "Dragon Bonus"."""
    whole = options.facts_in(" ".join([*caption.rest, facts.bet or ""]))
    return facts._replace(bet=whole.bet) if whole.bet and whole.is_understood else facts


def _setting(heading: str) -> str | None:
    words = " ".join(words_of(heading))
    forms = (form for pattern, form in _SETTINGS.items() if re.fullmatch(pattern, words))
    return "{}" if _BETS.fullmatch(heading) and "win" not in words.split() else next(forms, None)


def _holds_figures(heading: Facts, cells: Sequence[str], place: int) -> bool:
    has_numbers = any(map(is_number, cells)) or bool(place and heading.terms)
    is_measure = bool(heading.terms) if place == 0 else bool(heading.stated)
    return heading.is_understood and has_numbers and is_measure


def _rows(
    table: PrintedTable,
    settings: dict[int, str],
    names: Sequence[int],
    columns: dict[int, Facts],
    options: Options,
) -> Iterator[Cell]:
    """What all the cells of each row have in common."""
    first = table.column(names[0]) if names else [""] * len(table.rows)
    are_lines = "{}" in settings.values() or _are_lines(table, first, columns, options)
    held: dict[int, str] = {}  # a setting may stand on its first row only
    for number, (cells, name) in enumerate(zip(table.rows, first)):
        held |= {n: cells[n] for n in settings if cells[n]}
        labels = {text: options.facts_in(settings[n].format(text)) for n, text in held.items()}
        named = options.facts_in(name)
        is_setting = named.is_understood and bool(named.stated) and not named.bet
        line = name if are_lines and (name or not settings) and not is_setting else None
        unread = [n for n in names[1:] if line is None or is_number(cells[n])]
        if line is None:
            labels[name] = named
            remarks = (n for n in range(len(cells)) if n not in (*names, *settings, *columns))
            unread += [n for n in remarks if _gives_a_setting(options.facts_in(cells[n]))]
            unread += [n for n in names[:1] if options.facts_in(table.headings[n]).rest]
        unknown = [text for text, facts in labels.items() if not facts.is_understood]
        facts = reduce(Facts.under, labels.values(), Facts())
        label = ", ".join(filter(None, dict.fromkeys([*labels, name])))
        doubt = f"the column {table.headings[unread[0]]!r} is not understood" if unread else ""
        problem = f"the label {unknown[0]!r} is not understood" if unknown else ""
        measure, scope = label if facts.terms else "", number if line is None else facts
        yield Cell("", facts, label, "", doubt, problem, line, number, measure, scope)


def _gives_a_setting(facts: Facts) -> bool:
    return bool(facts.stated.keys() - {"bet", "terms"})


def _are_lines(
    table: PrintedTable, names: Sequence[str], columns: dict[int, Facts], options: Options
) -> bool:
    """A name such as Tie is a line, and not a bet, where the table shows the bet losing."""
    has_pays = any(column.quantities == ("pays",) for column in columns.values())
    signs = LOSS_WORDS if has_pays else [*TOTAL_WORDS, *LOSS_WORDS]
    if any(words_of(name) in signs for name in names):
        return True
    for place, column in columns.items():
        numbers = filter(None, (read_number(cell, ".") for cell in table.column(place)))
        gains = {number.value > 0 for number in numbers}
        is_pay, is_return = (column.quantities[:1] == (key,) for key in ("pays", "contribution"))
        if False in gains and (is_pay or (is_return and True in gains)):
            return True
    is_of_winners = all(WINNER_WORDS.issuperset(words_of(name)) for name in names)
    if is_of_winners and all(column.is_chance for column in columns.values()):
        return True
    bets = [facts for facts in map(options.facts_in, names) if facts.bet and facts.is_understood]
    return any(names) and not bets
