"""`catalogue` and `games`: the bets and the games that are built in, with their edges."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, Unpack, overload

from ...display.result import Audience, Result
from ...display.table import Cell, Table, label, line_pay, percent
from ...model.bets.bet import Bet, is_assumed, line_data, name_key
from ...model.bets.catalogue import MAIN_BETS, Bets, all_bets, find_bets
from ...model.bets.words import condition_in_words
from ...model.games.files import built_in_file, built_in_name, built_in_names
from ...model.keywords import Keywords, ShoeKeywords, takes_keywords
from ...model.rules import STANDARD, Rules, RulesLike, game_bets, rules_in_full
from ...model.shoe import Shoe, shoe_data, shoe_or_default
from ...support.titles import Titled, title_of
from ..assumptions import Assumptions, bets_may_lead
from ..by_name import ByName
from .odds import EDGE_COLUMNS, left_out_notes, odds

_NOTE = (
    "A coup is paid by the first line that it meets, and loses if it meets none. "
    "Every edge is computed here; the source is where a published figure agrees."
)
_COLUMNS = {
    "bet": "Bet",
    "rule": "Rule",
    "when": "When",
    "pays": "Pays",
    "house_edge": "House edge",
    "source": "Source",
}


class Catalogue(ByName[Bet]):
    """Like a dict, it gives each `Bet` by name. It prints their rules, pays, edges and sources."""

    def __init__(self, bets: Iterable[Bet], assumed: Assumptions) -> None:
        self._entries = {bet.name: bet for bet in bets}
        self._assumed = assumed.with_bets(self.values())

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Catalogue):
            ours, theirs = self._assumed, other._assumed
            if (ours.shoe, ours.rules) != (theirs.shoe, theirs.rules):
                return False
        return super().__eq__(other)

    @cached_property
    def _edges(self) -> dict[str, Any]:
        priced = odds(self._assumed.shoe, self.values(), self._assumed.rules, skip_unknown=True)
        return {name: priced[name].house_edge if name in priced else None for name in self}

    def _source(self, bet: Bet) -> str:
        rules = self._assumed.rules
        if bet == game_bets(rules).get(name_key(bet.name)):
            return "the rules in force"
        as_published = (
            self._assumed.shoe == Shoe() and rules.drawing == STANDARD.drawing and not bet.fee
        )
        return bet.source if bet.source and as_published else "none: computed only"

    def _tables(self, audience: Audience) -> list[Table]:
        sources = list(dict.fromkeys(map(self._source, self.values())))
        rows: list[list[Cell]] = []
        for name, bet in self.items():
            edge = percent(self._edges[name]).marked(is_assumed(bet.lines))
            source = self._source(bet)
            for line in bet.lines:
                pay = line_pay(line)
                if not audience.is_people:
                    when = Titled(line.when, condition_in_words(line.when))
                    rows.append([name, line.label, when, pay, edge, source])
                elif line is bet.lines[0]:  # a bet is named once, and its source is a note
                    rows.append([name, line.label, pay, edge, f"[{sources.index(source) + 1}]"])
                else:
                    rows.append([None, line.label, pay, None, None])
        unpriced = [name for name, edge in self._edges.items() if edge is None]
        columns = dict(_COLUMNS)
        notes = [_NOTE, *self._assumed.fee_notes, *left_out_notes(unpriced)]
        if audience.is_people:
            del columns["when"]
            notes += [f"[{number}] {source}" for number, source in enumerate(sources, 1)]
        return [Table("Bets", columns, rows, str(self._assumed), notes)]

    def _data(self) -> dict[str, Any]:
        bets = {
            name: {
                "house_edge": self._edges[name],
                "source": self._source(bet),
                "lines": [line_data(line) for line in bet.lines],
            }
            for name, bet in self.items()
        }
        return self._assumed.data() | {"bets": bets}


@bets_may_lead
@takes_keywords
def catalogue(
    shoe: Shoe | None = None,
    bets: Bets | None = None,
    rules: RulesLike = None,
    **keywords: Unpack[Keywords],
) -> Catalogue:
    """Bets by name, with their edges on the shoe.

    - `bets`: the bets to list, by default all that come with the package.

    >>> catalogue()["dragon-7"].lines[0].pays
    Fraction(40, 1)
    """
    assumed = Assumptions.of(shoe, rules)
    return Catalogue(
        find_bets(all_bets(assumed.rules) if bets is None else bets, assumed.rules), assumed
    )


@dataclass(frozen=True, repr=False)
class Games(Result):
    """The built-in games.

    - `house_edges`: for each game by name, the edges of its Banker, Player and Tie bets.
    """

    _games: dict[str, Rules]
    _shoe: Shoe | None

    def _shoe_data(self, rules: Rules) -> dict[str, Any]:
        return shoe_data(shoe_or_default(self._shoe, rules.in_force.shoe))

    @cached_property
    def house_edges(self) -> dict[str, dict[str, Fraction]]:
        priced = {name: odds(self._shoe, MAIN_BETS, rules) for name, rules in self._games.items()}
        return {
            name: {bet: figures.house_edge for bet, figures in bets.items()}
            for name, bets in priced.items()
        }

    def _tables(self, audience: Audience) -> list[Table]:
        rows: list[list[Cell]] = []
        notes = ["Figures marked ≈ rest on an assumption."]
        for name, rules in self._games.items():
            game, decks = rules.in_force, self._shoe_data(rules)["decks"]
            edges = [
                percent(edge).marked(is_assumed(game_bets(rules)[bet].lines))
                for bet, edge in self.house_edges[name].items()
            ]
            own = [bet.name for key, bet in game_bets(rules).items() if key not in MAIN_BETS]
            others = Titled(", ".join(own), ", ".join(map(title_of, own)))
            shoe = label(decks) if decks == "inf" else decks
            rows.append([game.name, shoe, percent(game.fee, 0), *edges, others])
            if game.assumed:
                notes.append(f"In {title_of(game.name)}, {game.assumed.removesuffix('.')}.")
        columns = {"game": "Game", "decks": "Decks", "fee": "Fee"} | EDGE_COLUMNS
        columns |= {"own_bets": "Its own side bets"}
        shoes = self._shoe or "each game's own full shoe"
        fees = (
            "An edge is per unit put down: the stake and any fee, though some bets can lose more."
        )
        return [Table("Games", columns, rows, f"Assumes {shoes}.", [fees, *notes])]

    def _data(self) -> dict[str, Any]:
        listed = {
            name: {
                "shoe": self._shoe_data(rules),
                **rules_in_full(rules),
                "house_edges": self.house_edges[name],
            }
            for name, rules in self._games.items()
        }
        return {"shoe": None, "rules": None, "games": listed}


@overload
def games(
    name: None = None, shoe: Shoe | None = None, **keywords: Unpack[ShoeKeywords]
) -> Games: ...
@overload
def games(name: str) -> str: ...
@takes_keywords
def games(
    name: str | None = None, shoe: Shoe | None = None, **keywords: Unpack[ShoeKeywords]
) -> Games | str:
    """The built-in games, with their main edges.

    - `name`: one game. The result is then the text of its file, to copy and edit.

    >>> f"{float(games().house_edges['ez']['banker']):.2%}"
    '1.02%'
    """
    if name is not None:
        return built_in_file(built_in_name(name)).read_text("utf-8")
    return Games({name: Rules(game=name) for name in built_in_names()}, shoe)
