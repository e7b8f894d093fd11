"""`odds` and `catalogue`: several bets on one shoe."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from ..bets.bet import Bet
from ..bets.catalogue import MAIN_BETS, BetLike, all_bets, find_bets, name_key
from ..display.result import Result
from ..display.table import Cell, Table, pays, percent
from ..engine.tally import UnknownCardsError
from ..game.cards import Cards
from ..game.errors import quoted, suggestion
from ..game.numbers import Number
from ..game.rules import STANDARD, Rules
from ..game.shoe import Shoe
from .game import Game
from .returns import BetOdds, Chips, bet_data, flat_table, price_bet, return_table, summary_table

if TYPE_CHECKING:
    from matplotlib.figure import Figure

T = TypeVar("T")

_MOST_ON_SCREEN = 12  # return tables


class ByName(Result, Mapping[str, T]):
    """A result with an entry for each bet."""

    _entries: Mapping[str, T]

    def __getitem__(self, name: str) -> T:
        for known in [name] if name in self._entries else self._entries:
            if name_key(known) == name_key(str(name)):
                return self._entries[known]
        raise KeyError(f"No bet {quoted(name)} here. {suggestion(name, self._entries)}")

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)


class Odds(ByName[BetOdds]):
    """Each bet's odds, by name. `left_out` names those that this shoe cannot price."""

    def __init__(self, bets: Iterable[BetOdds], left_out: Sequence[str] = ()) -> None:
        self._entries = {odds.name: odds for odds in bets}
        self._first = next(iter(self._entries.values()))
        self.left_out = tuple(left_out)

    @property
    def sequences(self) -> int:
        """All the ordered ways to deal the coup's six places, or those still empty."""
        return sum(line.ways for line in self._first.lines)

    def plot(self) -> "Figure":
        """The house edges as bars."""
        from ..display import charts

        return charts.bars(
            "House edge by bet",
            self._first._assumptions,
            x="House edge, % of the stake",
            y="",
            labels=list(self),
            series={"": [float(odds.house_edge * 100) for odds in self.values()]},
            sideways=True,
        )

    def _tables(self) -> list[Table]:
        summary = summary_table(list(self.values()), left_out_notes(self.left_out))
        return [summary, *map(return_table, self.values())]

    def _tables_as(self, format: str) -> Sequence[Table]:
        if format == "csv":
            return [flat_table(list(self.values()))]
        summary, *returns = self._tables()
        if format == "text" and len(returns) > _MOST_ON_SCREEN:
            hint = "For return tables, name fewer bets or choose another format."
            return [replace(summary, notes=[*summary.notes, hint])]
        return [summary, *returns]

    def _data(self) -> dict[str, Any]:
        bets = {name: bet_data(odds) for name, odds in self.items()}
        return self._first._context | {"bets": bets, "left_out": self.left_out}


def odds(
    shoe: Shoe | None = None,
    bets: BetLike | Iterable[BetLike] | None = None,
    rules: Rules | None = None,
    *,
    player: Cards = (),
    banker: Cards = (),
    stake: Number | None = None,
    chip: Number | None = None,
    skip_unknown: bool = False,
) -> Odds:
    """The exact return table and house edge of each bet: by default Banker, Player and Tie.

    `player` and `banker` are cards already held in this coup. With `stake` and `chip`, wins are
    rounded down to whole chips. `skip_unknown` leaves out bets that read ranks or suits which
    the shoe does not know, rather than refusing them.
    """
    game, chips = Game.of(shoe, rules, player, banker), Chips.read(stake, chip)
    chosen, priced, refusals = find_bets(bets, game.rules), [], {}
    game = game.with_bets(chosen)
    for bet in chosen:
        try:
            priced.append(price_bet(bet, game, chips))
        except UnknownCardsError as error:
            if not skip_unknown:
                raise
            refusals[bet.name] = error
    if not priced:
        raise next(iter(refusals.values()))
    return Odds(priced, list(refusals))


def left_out_notes(names: Sequence[str]) -> list[str]:
    note = f"Left out, as the shoe does not know the ranks or suits they read: {', '.join(names)}."
    return [note] if names else []


class Catalogue(ByName[Bet]):
    """Bets by name. It prints with each one's rule, pays, edge and source."""

    def __init__(self, bets: Iterable[Bet], game: Game) -> None:
        self._entries = {bet.name: bet for bet in bets}
        self._game = game.with_bets(self.values())

    @cached_property
    def _edges(self) -> dict[str, Any]:
        priced = odds(self._game.shoe, self.values(), self._game.rules, skip_unknown=True)
        return {name: priced[name].house_edge if name in priced else None for name in self}

    def _source(self, bet: Bet) -> str:
        if bet.name in MAIN_BETS and bet not in self._game.own_main_bets:
            return "the rules in force"
        as_published = self._game.shoe == Shoe() and self._game.rules.drawing == STANDARD.drawing
        return bet.source if bet.source and as_published else "none: computed only"

    def _tables(self) -> list[Table]:
        edges = self._edges
        rows: list[list[Cell]] = []
        for name, bet in self.items():
            about: list[Cell] = [percent(edges[name]), self._source(bet)]
            rows += [[name, line.label, line.when, pays(line.pays), *about] for line in bet.lines]
        columns = ["Bet", "Rule", "When", "Pays", "House edge", "Source"]
        return [Table("Bets", columns, rows, str(self._game), self._notes(edges))]

    def _tables_as(self, format: str) -> Sequence[Table]:
        if format in ("csv", "xlsx"):
            return self._tables()
        # For reading, a bet is named once and its source is a numbered note.
        edges = self._edges
        sources = list(dict.fromkeys(map(self._source, self.values())))
        rows: list[list[Cell]] = []
        for name, bet in self.items():
            for n, line in enumerate(bet.lines):
                about: list[Cell] = [
                    percent(edges[name]),
                    f"[{sources.index(self._source(bet)) + 1}]",
                ]
                rule: list[Cell] = [line.label, pays(line.pays)]
                rows.append([None, *rule, None, None] if n else [name, *rule, *about])
        notes = [*self._notes(edges), *(f"[{n}] {text}" for n, text in enumerate(sources, 1))]
        columns = ["Bet", "Rule", "Pays", "House edge", "Source"]
        return [Table("Bets", columns, rows, str(self._game), notes)]

    def _notes(self, edges: dict[str, Any]) -> list[str]:
        return [
            "A coup is paid by the first line that it meets, and loses if it meets none. "
            "Every edge is computed here; the source is where a published figure agrees.",
            *left_out_notes([name for name, edge in edges.items() if edge is None]),
        ]

    def _data(self) -> dict[str, Any]:
        edges = self._edges
        bets = {
            name: {
                "house_edge": edges[name],
                "source": self._source(bet),
                "lines": [vars(line) for line in bet.lines],
            }
            for name, bet in self.items()
        }
        return self._game.data() | {"bets": bets}


def catalogue(
    shoe: Shoe | None = None,
    bets: BetLike | Iterable[BetLike] | None = None,
    rules: Rules | None = None,
) -> Catalogue:
    """Bets by name: by default, all that come with the package. The shoe is for their edges."""
    game = Game.of(shoe, rules)
    return Catalogue(find_bets(all_bets(game.rules) if bets is None else bets, game.rules), game)
