"""How to read a log: what the user can say about it, and what is known once it has its roles."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ...model.cards import WINNERS
from ...support.errors import InputError, argument, quoted, suggestion
from . import cells, roles, spellings
from .layout import Layout
from .money import Book

Columns = str | Sequence[str | None] | Mapping[str, str | int | None]
GivenLabels = str | Mapping[Any, str]

_UNUSED = ("", "_", "-", "skip", "ignore")


class UnclearLogError(InputError):
    """A reader took the log, and only the user can say what it means."""


def counts_as_a_log(counts: Iterable[int | str]) -> str:
    """The winners' counts, as the caller would give them in place of a file."""
    return argument("log", dict(zip(roles.TALLIES, counts)))


@dataclass(frozen=True)
class Options:
    """Each changes only what it names."""

    book: Book
    chances: Sequence[float] = ()  # of each winner, in the game that the log should follow
    # Whether counts of the winners, each of which may be so far off, are as that game's would be.
    fit_the_odds: Callable[[Sequence[int], int], bool] = lambda counts, doubt: False
    in_order: tuple[str | None, ...] = ()  # a role for each column
    by_role: Mapping[str, str] = field(default_factory=dict)  # a column, or none, for some roles
    labels: Mapping[str, str] = field(default_factory=dict)
    ignore: tuple[str, ...] = ()
    part: str | None = None
    pattern: str | None = None
    layout: Layout | None = None
    coups: int | None = None
    no_ties: bool = False

    def given_roles(self, headings: Collection[str]) -> dict[str, str]:
        """Each role that was named, with its column; "" for one that was switched off."""
        if len(self.in_order) > len(headings):
            raise InputError(
                f"{argument('columns')} gives {len(self.in_order)} roles, but the log has "
                f"{len(headings)} columns. Give one for each, with _ to leave one out."
            )
        given = {role: heading for role, heading in zip(self.in_order, headings) if role}
        for role, name in self.by_role.items():
            given[role] = (name and heading_named(name, headings)) or _no_column(name, headings)
        return given

    def ignored(self, headings: Collection[str]) -> tuple[str, ...]:
        """What to leave out: a column by its heading, and anything else as it was typed."""
        named = [heading_named(name, headings) or name for name in self.ignore]
        if self.in_order:
            used = self.given_roles(headings).values()
            named += [heading for heading in headings if heading not in used]
        return tuple(dict.fromkeys(named))


def heading_named(name: str, headings: Collection[str]) -> str | None:
    """A column by its name in any case, or by its number."""
    known = {str(number): heading for number, heading in enumerate(headings, 1)}
    known |= {heading.lower(): heading for heading in headings}
    return name if name in headings else known.get(" ".join(name.lower().split()))


def _no_column(name: str, headings: Collection[str]) -> str:
    if name:
        raise InputError(f"No column is named {quoted(name)}. {suggestion(name, headings)}")
    return ""


def read_columns(columns: Columns | None) -> tuple[tuple[str | None, ...], dict[str, str]]:
    """From "winner,_,player_total", "winner=Result,shoe=3", or one and then the other."""
    if isinstance(columns, Mapping):
        pairs = [(str(a), "" if b is None else str(b)) for a, b in columns.items()]
        words = []
    else:
        items = columns.split(",") if isinstance(columns, str) else list(columns or ())
        first_pair = next((n for n, item in enumerate(items) if "=" in str(item)), len(items))
        words = [str(item or "").strip().lower() for item in items[:first_pair]]
        pairs = _pairs(map(str, items[first_pair:]), "winner=Result")
    in_order = tuple(None if word in _UNUSED else roles.read_role(word) for word in words)
    for role in filter(None, in_order):
        if in_order.count(role) > 1:
            raise InputError(
                f"{argument('columns')} names {role} twice. Write _ for a column to leave out."
            )
    pairs = [(b, a) if roles.is_role(b) and not roles.is_role(a) else (a, b) for a, b in pairs]
    return in_order, {roles.read_role(role): name for role, name in pairs}


def read_labels(labels: GivenLabels | None, is_bet: Callable[[str], bool]) -> dict[str, str]:
    """As in "0=player,1=banker,2=tie". A label can also stand for a card, a bet, none or skip."""
    if isinstance(labels, str):
        labels = dict(_pairs(labels.split(","), "0=player,1=banker,2=tie"))
    result = {}
    for label, meaning in (labels or {}).items():
        label, meaning = str(label), cells.clean(str(meaning))
        if cells.clean(label) in WINNERS and cells.winner(meaning) < 0 and meaning != "skip":
            label, meaning = meaning, cells.clean(label)
        unknown = cells.winner(meaning) == cells.UNREADABLE and spellings.card(meaning, {}) < 0
        if unknown and not is_bet(meaning):
            raise InputError(
                f"A label cannot stand for {quoted(meaning)}. "
                "Use banker, player, tie, a card, a bet, none or skip, as in 0=player."
            )
        result[cells.label_key(label)] = meaning
    return result


def _pairs(items: Iterable[str], example: str) -> list[tuple[str, str]]:
    pairs: list[tuple[str, str]] = []
    for item in items:
        left, equals, right = item.partition("=")
        if equals:
            pairs.append((left.strip(), right.strip()))
        else:
            raise InputError(f"Cannot read {quoted(item)}: it has no =. Write it like {example}.")
    return pairs


class Reading(NamedTuple):
    layout: Layout
    book: Book
    may_omit: bool = False  # whether the log may say nothing of a tie, or of a push
    guessed: Collection[str] = ()  # roles of money that were proved, and not declared
