"""`compare`: bets, pay tables and decks in one table."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import chain, cycle
from typing import Any, NamedTuple, Unpack

from ...display import charts
from ...display.progress import tracked
from ...display.result import Audience, Result
from ...display.table import Cell, Figure, Table, grid, label, line_pay, pay_table, probability
from ...model.bets.bet import Bet, line_index, name_key, pay_list, repriced, winning_lines
from ...model.bets.catalogue import MAIN_BETS, Bets, listed_bets
from ...model.bets.pays import Pay, pay_data
from ...model.keywords import ManyShoesKeywords, takes_keywords
from ...model.orders import check_pays_order, labelled_entries
from ...model.rules import (
    Rules,
    RulesLike,
    assumed_text,
    drawing_text,
    rules_in_full,
    rules_or_default,
)
from ...model.shoe import Decks, Shoe, differ_only_in_decks, read_shoes, shoe_data
from ...support.errors import InputError, listed, plural, quoted
from ...support.numbers import Number, net_pay
from ...support.titles import title_of, titled
from ..assumptions import Assumptions
from .return_tables import edge_cell
from .returns import BetOdds, price_bet

MAX_ROWS = 2_000
_MOST_ACROSS = 30  # pay tables

PaysLike = str | Iterable[Number] | Mapping[int, Number]

_FIGURES = {
    "house_edge": "House edge",
    "hit_rate": "Hit rate",
    "standard_deviation": "Standard deviation",
}
_COLUMNS = {"bet": "Bet", "pays": "Pays", "decks": "Decks"} | _FIGURES


class ComparisonRow(NamedTuple):
    """One bet with one pay table, on one shoe.

    - `bet`, `pays`: its name, and the pay of each line.
    - `decks`: as in "8" or "inf", and None for a shoe that was given by its counts.
    - `house_edge`, `hit_rate`, `variance`: its edge, its chance of a win, and its spread.
    """

    bet: str
    decks: str | None
    pays: tuple[Pay, ...]
    house_edge: Fraction
    hit_rate: Fraction
    variance: Fraction


@dataclass(frozen=True, repr=False)
class Comparison(Result):
    """Bets, pay tables and shoes side by side.

    - `rows`: a `ComparisonRow` for each bet, pay table and shoe.
    - `plot()`: a chart of the house edges, in lines where the decks vary.
    """

    rows: tuple[ComparisonRow, ...]
    _shoes: tuple[Shoe, ...]
    _rules: Rules
    _versions: tuple[Bet, ...]  # each has a row for each shoe
    _figures: tuple[list[Cell], ...]  # of each row

    def plot(self) -> "charts.Plot":
        """The house edges: as lines over numbers of decks, and otherwise as bars."""
        table = self._by_shoe()
        if len(self._shoes) > 1 and all(each.isdecimal() or each == "inf" for each in self._labels):
            rows = sorted(table.rows, key=lambda row: float(str(row[0])))
            return charts.lines(replace(table, rows=rows), "House edge, %", levels={})
        names = [bet + words for bet in table.headings[1:] for words in self._shoes_in_words]
        edges = [(name, edge) for name, (edge, *_) in zip(names, self._figures)]
        table = Table("House edge", {"bet": "", "edge": ""}, edges, table.assumptions)
        return charts.bars(table, "House edge, %", sideways=True)

    @property
    def _labels(self) -> list[str]:
        """Of the shoes, which the rows go through in turn."""
        if differ_only_in_decks(self._shoes):
            return [_decks(shoe) or "-" for shoe in self._shoes]
        return list(map(str, self._shoes))

    @property
    def _shoes_in_words(self) -> list[str]:
        """To follow a label, if there are several."""
        return [f", {shoe}" for shoe in self._shoes] if len(self._shoes) > 1 else [""]

    @property
    def _has_pay_tables(self) -> bool:
        return len({bet.name for bet in self._versions}) < len(self._versions)

    @property
    def _shoes_text(self) -> str:
        are_full = all(shoe == Shoe(_decks(shoe) or 1) for shoe in self._shoes)
        return "full shoes" if are_full and len(self._shoes) > 1 else listed(self._shoes)

    def _assumptions(self, *, with_pays: bool = False) -> str:
        assumed = Assumptions(Shoe(), self._rules).with_bets(self._versions)
        is_stated = with_pays and not self._has_pay_tables
        rules = assumed.rules_text if is_stated else drawing_text(self._rules)
        guess = assumed_text(self._rules, is_marked=assumed.is_guessed)
        return f"Assumes {self._shoes_text}; {rules}.{guess}"

    def _tables(self, audience: Audience) -> list[Table]:
        notes = ["The hit rate is the chance that the bet wins."]
        notes += Assumptions(self._shoes[0], self._rules).fee_notes
        if audience.is_people and self._has_pay_tables and len(self._versions) <= _MOST_ACROSS:
            kinds = dict.fromkeys((bet.name, bet.reading) for bet in self._versions)
            return [self._pay_tables_of(kind, notes) for kind in kinds]
        rows = [
            [row.bet, _pays_cell(row.pays), label(decks), *figures]
            for row, decks, figures in zip(self.rows, cycle(self._labels), self._figures)
        ]
        notes.insert(0, "Pays are to 1, line by line.")
        if self._has_pay_tables:
            for bet in {bet.name: bet for bet in self._versions if len(bet.lines) > 1}.values():
                lines = "; ".join(title_of(line.label) for line in bet.lines)
                notes.append(f"The lines of {bet.title}, in order: {lines}.")
        naming = ["bet", "pays", "decks"] if self._has_pay_tables else ["bet", "decks"]
        table = Table("Edge, hit rate and spread", _COLUMNS, rows, self._assumptions(), notes)
        tables = [replace(table, row_names={key: key for key in naming})]
        if audience.is_people and len(self._shoes) > 1 and 1 < len(self._versions) <= _MOST_ACROSS:
            tables.append(self._by_shoe())
        return tables

    def _by_shoe(self) -> Table:
        columns = {"shoe": "Decks"}
        for number, bet in enumerate(self._versions):
            if self._has_pay_tables:
                pays = pay_list(line.pays for line in bet.lines)
                columns[str(number)] = titled("{}, paying {}", bet.name, pays)
            else:
                columns[f"{bet.name}_edge"] = bet.name
        edges = [edge for edge, *_ in self._figures]
        across = (edges[shoe :: len(self._shoes)] for shoe in range(len(self._shoes)))
        table = grid("House edge by number of decks", columns, self._labels, across)
        return replace(table, assumptions=self._assumptions(with_pays=True))

    def _pay_tables_of(self, kind: object, notes: Sequence[str]) -> Table:
        """Of the bets with one name and the same events."""
        own = {n: bet for n, bet in enumerate(self._versions) if (bet.name, bet.reading) == kind}
        figures = {
            heading + words: [self._figures[n * len(self._shoes) + shoe][place] for n in own]
            for place, heading in enumerate(_FIGURES.values())
            for shoe, words in enumerate(self._shoes_in_words)
        }
        table = side_by_side(list(own.values()), figures)
        return replace(table, assumptions=self._assumptions(), notes=notes)

    def _data(self) -> dict[str, Any]:
        first, *others = shoes = list(map(shoe_data, self._shoes))
        return {
            "shoe": {"description": self._shoes_text} if others else first,
            "shoes": shoes,
            **rules_in_full(self._rules),
            "rows": [
                row._asdict()
                | {"pays": list(map(pay_data, row.pays))}
                | {"standard_deviation": Figure(row.variance, 15, root=True).decimal()}
                for row in self.rows
            ],
        }


@takes_keywords
def compare(
    bets: Bets = MAIN_BETS,
    shoe: Shoe | None = None,
    rules: RulesLike = None,
    *,
    decks: Decks | None = None,
    pay_tables: Iterable[PaysLike] = (),
    **keywords: Unpack[ManyShoesKeywords],
) -> Comparison:
    """The exact edge, hit rate and spread of each bet, under each pay table, on each shoe.

    - `bets`: the bets to compare.
    - `decks`: numbers of decks, or Shoes, as in [1, 6, 8, "inf"].
    - `pay_tables`: lists of pays, as in [[12, 20], [12, 23]]. Each goes to every side bet with that
      many winning lines, and to a main bet only if it fits no side bet. A bet that none fits keeps
      its own pays. Pays may be labelled with their lines' numbers, as in {2: 23, 1: 12}.

    >>> [f"{float(row.house_edge):.2%}" for row in compare("tie", decks=[1, 8]).rows]
    ['15.75%', '14.36%']
    """
    rules = rules_or_default(rules)
    shoes = read_shoes(shoe, decks, rules.in_force.shoe)
    tables = [pay_tables] if isinstance(pay_tables, str | Mapping) else list(pay_tables)
    named = list(dict.fromkeys(listed_bets(bets, rules, any_pay=bool(tables))))
    versions = _versions(named, [_read_table(table, named) for table in tables])
    size = len(versions) * len(shoes)
    if not 1 <= size <= MAX_ROWS:
        raise InputError(
            f"This would compare {size:,} rows. Name bets, pay tables and decks that make from 1 "
            f"to {MAX_ROWS:,}."
        )
    rows, cells = [], []
    for bet in tracked("Pricing bets", versions):
        for each in shoes:
            found = price_bet(bet, Assumptions(each, rules))
            pays = tuple(line.pays for line in bet.lines)
            figures = found.house_edge, found.win_probability, found.variance
            rows.append(ComparisonRow(bet.name, _decks(each), pays, *figures))
            cells.append(_figures(found))
    return Comparison(tuple(rows), tuple(shoes), rules, tuple(versions), tuple(cells))


def side_by_side(versions: Sequence[Bet], figures: Mapping[str, Sequence[Cell]]) -> Table:
    """One bet's pay tables, as regulators print them: events down, and then some figures."""
    numbers = range(1, len(versions) + 1)
    columns = {"event": "Event"} | {f"pay_table_{n}": f"Pay table {n}" for n in numbers}
    events = zip(*(bet.lines for bet in versions))
    rows: list[list[Cell]] = [[lines[0].label, *map(line_pay, lines)] for lines in events]
    rows += [[name, *cells] for name, cells in figures.items()]
    return Table(titled("Pay tables: {}", versions[0].name), columns, rows)


def _figures(odds: BetOdds) -> list[Cell]:
    hit_rate = probability(odds.win_probability, 4, percent=True).marked(odds.has_assumed_wins)
    return [edge_cell(odds), hit_rate, Figure(odds.variance, 4, root=True).marked(odds.is_assumed)]


def _pays_cell(pays: Sequence[Pay]) -> Cell:
    numbers = [pay for pay in pays if isinstance(pay, Fraction)]
    return pay_table(numbers) if len(numbers) == len(pays) else pay_list(pays)


def _decks(shoe: Shoe) -> str | None:
    decks = shoe_data(shoe)["decks"]
    return decks and str(decks)


class _PayTable(NamedTuple):
    pays: list[Fraction]
    labels: list[str]  # of the lines that they are for, if it names them

    def given_to(self, bet: Bet, lines: list[int]) -> Bet:
        if not self.labels:
            check_pays_order(bet, dict(zip(lines, self.pays)))
            return repriced(bet, dict(zip(lines, self.pays)))
        named = [line_index(bet, label) for label in self.labels]
        if sorted(named) != lines:
            numbers = listed(index + 1 for index in lines)
            raise InputError(f"Give {bet.name} one pay for each of its lines {numbers}.")
        return repriced(bet, dict(zip(named, self.pays)))


def _read_table(table: object, bets: Sequence[Bet]) -> _PayTable:
    if isinstance(table, Mapping) or (isinstance(table, str) and "=" in table):
        entries = labelled_entries(table)
        return _PayTable([net_pay(pay) for _, pay in entries], [label for label, _ in entries])
    return _PayTable(_pays(table, bets), [])


def _pays(table: object, bets: Sequence[Bet]) -> list[Fraction]:
    if isinstance(table, str):
        table = _parted_by_commas(table.strip().strip("[]()"), bets)
        if re.search(r",0\d\d\b", table):
            raise InputError(f"Commas part the pays in {quoted(table)}. Write 1000, not 1,000.")
        table = re.split(r"[,;]|(?<=\d)\s+(?=\d)", table)
    if not isinstance(table, Iterable):
        raise InputError(
            f"Cannot read {quoted(table)} as a pay table. Give a list of lists, as in "
            "pay_tables=[[12, 20], [12, 23]]."
        )
    return list(map(net_pay, table))


def _versions(bets: Sequence[Bet], tables: Sequence[_PayTable]) -> list[Bet]:
    """Each bet under each pay table that fits it. One that fits a side bet is for side bets."""
    found: dict[Bet, list[Bet]] = {bet: [] for bet in bets}
    side_bets = [bet for bet in bets if name_key(bet.name) not in MAIN_BETS]
    for table in tables:
        pays = table.pays
        fits = _fitting(side_bets, len(pays)) or _fitting(bets, len(pays))
        if bets and not fits:
            sizes = listed(f"{bet.name} has {len(winning_lines(bet))}" for bet in bets[:5])
            raise InputError(
                f"The pay table {quoted(pay_list(pays))} has {plural(len(pays), 'pay')}. Give one "
                f"for each winning line with a fixed pay: {sizes}."
            )
        for bet, lines in fits.items():
            found[bet].append(table.given_to(bet, lines))
    versions = [found[bet] or [bet] for bet in bets]
    return list(dict.fromkeys(chain.from_iterable(versions)))


def _fitting(bets: Sequence[Bet], pays: int) -> dict[Bet, list[int]]:
    """The bets with so many winning lines, and those lines; or failing any, with so many lines."""
    winning = {bet: winning_lines(bet) for bet in bets if len(winning_lines(bet)) == pays}
    return winning or {bet: list(range(pays)) for bet in bets if len(bet.lines) == pays}


def _parted_by_commas(table: str, bets: Sequence[Bet]) -> str:
    """ "12/20" and "12-20" are two pays, where the bets leave no doubt. "19/20" may be one."""
    pays = re.split(r"[/-]", table)
    if len(pays) == 1 or not all(re.fullmatch(r" *[\d.]+ *", pay) for pay in pays):
        return table
    side_bets = [bet for bet in bets if name_key(bet.name) not in MAIN_BETS] or bets
    as_several = any(len(winning_lines(bet)) == len(pays) for bet in side_bets)
    as_one = len(pays) == 2 and "/" in table and _fitting(side_bets, 1)
    if as_several and as_one:
        raise InputError(
            f"The pay table {quoted(table)} could be one pay or two. Write {':'.join(pays)} for "
            f"one, or {','.join(pays)} for two."
        )
    return ",".join(pays) if as_several else table
