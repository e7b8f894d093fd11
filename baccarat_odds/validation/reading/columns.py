"""Which column plays which role, judged by its name and its values together."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from ...game.cards import WINNERS
from ...game.errors import InputError, listed, quoted, suggestion
from . import cells
from .blocks import Block
from .names import Name, is_shoe, read_name
from .options import (
    CARD_ROLES,
    DEALT_ROLES,
    HAND_ROLES,
    SEAT_ROLES,
    SIDES,
    TALLY_ROLES,
    TOTAL_ROLES,
    AmbiguityError,
    Options,
)

_DISTINCT = 200  # values looked at in a column
_MOST = 0.7  # the share of a column's values that must fit a role
_PLAIN_NUMBER = re.compile(r"\s*\d+([,. ]\d{3})*(\.\d+)?( ?%| \(.*%\))?\s*")


class Column:
    """A column's name and its commonest values."""

    def __init__(self, heading: str, texts: Sequence[str], options: Options) -> None:
        self.heading, self.texts, self.options = heading, texts, options
        self.name = read_name(heading)

    @cached_property
    def values(self) -> dict[str, int]:
        common = Counter(self.texts).most_common(_DISTINCT)
        return {text: n for text, n in common if not cells.is_blank(self.options.label(text))}

    def mostly(self, fits: Callable[[str], object], share: float = _MOST) -> bool:
        fitting = sum(n for text, n in self.values.items() if fits(text))
        return bool(fitting) and fitting >= share * sum(self.values.values())

    @cached_property
    def winners(self) -> bool:
        return self.mostly(lambda text: cells.winner(self.options.label(text)) >= 0)

    @cached_property
    def roads(self) -> bool:
        return self.mostly(lambda text: cells.road(text, self.options.labels), 0.5)

    @cached_property
    def totals(self) -> bool:
        return self.mostly(lambda text: cells.total(text) >= 0, 0.9)

    @cached_property
    def single_cards(self) -> bool:
        return self.mostly(lambda text: cells.card(text, self.options.labels) >= 0)

    @cached_property
    def digits(self) -> bool:
        """Whether hands are points run together, as in "705"."""
        runs = [text.strip() for text in self.values if re.fullmatch(r"\s*\d{2,6}\s*", text)]
        return len(runs) * 2 > len(self.values) and any(re.search(r"(?<!1)0", run) for run in runs)

    @cached_property
    def hands_as_digits(self) -> bool:
        """Whether values such as "70" and "359" are too varied to be counts."""
        starts = {(len(text), text[0]) for text in map(str.strip, self.values) if text.isdigit()}
        return min(sum(size == length for size, _ in starts) for length in (2, 3)) >= 7 and not all(
            a <= b for a, b in pairwise(map(cells.amount, self.texts[:200]))
        )

    @property
    def lost_zeros(self) -> bool:
        """Whether a spreadsheet took such hands for numbers, so that 087 became 87."""
        return (
            self.digits and len(self.values) > 30 and not any(t[0] == "0" != t for t in self.values)
        )

    def hands(self, fewest: int = 2, most: int = 3) -> bool:
        def fits(text: str) -> bool:
            return fewest <= len(cells.cards(text, self.options.labels, self.digits) or ()) <= most

        return not self.totals and self.mostly(fits, 0.6)

    @cached_property
    def numbers(self) -> bool:
        return self.mostly(lambda text: not math.isnan(cells.amount(text)))

    @cached_property
    def tallies(self) -> bool:
        return self.mostly(lambda text: re.match(r"(?i)\W*(\d|true|false)", text))

    def seen(self) -> str:
        return f"{quoted(self.heading)} ({', '.join(quoted(v, 14) for v in list(self.values)[:3])})"


@dataclass
class Plan:
    """How a log's columns are read."""

    roles: dict[str, str]  # role to heading
    columns: dict[str, Column]
    guessed: set[str] = field(default_factory=set)  # the roles that no name or option vouches for
    notes: list[str] = field(default_factory=list)

    def has(self, *roles: str) -> bool:
        return all(role in self.roles for role in roles)

    def column(self, block: Block, role: str) -> Sequence[str]:
        """A role's cells in a block; none if the log or this block lacks it."""
        return block.columns.get(self.roles[role], ()) if role in self.roles else ()

    @property
    def has_cards(self) -> bool:
        return any(role in self.roles for role in CARD_ROLES)

    @property
    def strength(self) -> int:
        """4 for cards, 3 for totals, 2 for winners, 1 for tallies and 0 for nothing."""
        winners = self.has("winner") or self.has("road")
        found = (self.has(*TALLY_ROLES[:2]), winners, self.has(*TOTAL_ROLES), self.has_cards)
        return max((n for n, present in enumerate(found, 1) if present), default=0)


def plan_columns(block: Block, options: Options) -> Plan:
    plan = Plan({}, {name: Column(name, texts, options) for name, texts in block.columns.items()})
    if options.in_order:
        if len(options.in_order) > len(plan.columns):
            raise InputError(
                f"--columns gives {len(options.in_order)} roles, but the log has "
                f"{len(plan.columns)} columns. Give one for each, with _ to leave one out."
            )
        plan.roles = {role: name for role, name in zip(options.in_order, plan.columns) if role}
    else:
        given = {role: _find(plan, name) for role, name in options.by_role.items() if name}
        _recognise(plan, given, options)
    _drop_incomplete(plan, options)
    if plan.strength > 1 and not options.in_order:
        plan.notes += _passed_over(plan, options)
    return plan


def _passed_over(plan: Plan, options: Options) -> Iterator[str]:
    """Notes on columns that look like evidence, but could not be used."""
    unread = [
        column
        for heading, column in plan.columns.items()
        if heading not in plan.roles.values() and column.values and not column.name.has("other")
    ]
    if not plan.has("winner") and "winner" not in options.by_role:
        for column in (c for c in unread if c.name.meanings == {"result"}):
            yield f"To check {column.seen()}, say what its values mean with --labels."
    cards = [
        c
        for c in unread
        if c.name.has("card")
        or (c.name.side and c.name.has("hand"))
        or (c.name.side and c.lost_zeros)
    ]
    if cards and not plan.has_cards:
        yield (
            f"The cards were not replayed: {cards[0].seen()} and its like do not give both whole "
            "hands in a known spelling. See --columns and --labels."
        )


def _find(plan: Plan, wanted: str) -> str:
    headings = {heading.lower(): heading for heading in plan.columns}
    headings = {str(n): heading for n, heading in enumerate(plan.columns, 1)} | headings
    if wanted.lower() not in headings:
        raise InputError(f"No column is named {quoted(wanted)}. {suggestion(wanted, plan.columns)}")
    return headings[wanted.lower()]


def _recognise(plan: Plan, given: dict[str, str], options: Options) -> None:
    free = [column for column in plan.columns.values() if column.heading not in given.values()]
    from_zero = any(c.name.number == 0 and (c.name.side or c.name.has("card")) for c in free)
    with_ties = any(column.name.side == "tie" and column.tallies for column in free)
    offers: dict[str, list[tuple[float, Column]]] = {}
    for column in free:
        for role, doubt in _roles(column, from_zero, with_ties):
            offers.setdefault(role, []).append((doubt + _vagueness(column.name), column))

    plan.roles = given
    for role, offered in offers.items():
        if role in options.by_role:
            continue
        least = min(doubt for doubt, _ in offered)
        first, *rivals = (column for doubt, column in offered if doubt == least)
        rivals = [rival for rival in rivals if rival.values and _differ(role, first, rival)]
        if rivals and role in ("winner", *TALLY_ROLES):
            raise AmbiguityError(
                f"Columns {listed(c.seen() for c in [first, *rivals[:3]])} could each be the "
                f"{role}. Say which, as in --columns {quoted(f'{role}={first.heading}')}."
            )
        plan.roles[role] = first.heading
        if least >= 1 or rivals:
            plan.guessed.add(role)


def _vagueness(name: Name) -> float:
    return name.strange / 10 + 0.3 * name.has("history") - 0.55 * name.has("final")


def _differ(role: str, first: Column, second: Column) -> bool:
    read = cells.winner if role == "winner" else str
    return any(read(a) != read(b) for a, b in set(zip(first.texts, second.texts)))


def _roles(column: Column, from_zero: bool, with_ties: bool) -> Iterator[tuple[str, float]]:
    """The roles that a column could play, each with a doubt: 1 or more where it is a guess."""
    name, side = column.name, column.name.side
    if name.has("other"):
        return
    if column.winners:
        if name.has("result", "win"):
            yield "winner", 0.5 * name.has("bet") + 0.2 * (not name.has("result"))
        elif name.has("bet", "stake"):
            yield "bet", 0
        elif not name.has("history"):
            yield "winner", 1 + (len(column.values) == 1)
    elif column.roads and not side:
        yield "road", 0
    elif side and not name.has("bet", "stake", "payout", "amount", "commission", "balance"):
        yield from _side_roles(column, side, from_zero, with_ties)
    elif name.has("card", "hand") and not name.has("id", "count") and column.hands(4, 6):
        yield "cards", 1
    elif name.has("card") and name.number is not None and name.only("card", "total"):
        if column.single_cards or not column.values:
            yield f"card_{name.number + from_zero}", 1
    elif not side:
        yield from _other_roles(name, column)


def _side_roles(
    column: Column, side: str, from_zero: bool, with_ties: bool
) -> Iterator[tuple[str, float]]:
    name = column.name
    # Under a bare "Banker", 137 could be a tally or three cards, and 35 a tally or a total.
    bare_number = name.only(side, "total", "id") and column.mostly(_PLAIN_NUMBER.fullmatch)
    too_big = (
        bare_number
        and not column.hands_as_digits
        and not column.mostly(lambda text: 0 <= cells.total(text) <= 9, 0.3)
    )
    counted = name.has("win", "count", "share") or too_big
    counted |= with_ties and name.only(side, "total", "id")
    if counted and name.number is None and not name.has("card") and column.tallies:
        shares = name.has("share") or column.mostly(lambda text: re.match(r"0[.,]|[^(]*%", text))
        yield TALLY_ROLES[WINNERS.index(side)], 0.5 * shares + 0.3 * (not name.has("win", "count"))
    if (
        side == "tie"
        or (too_big and name.number is None)
        or name.has("win", "count", "share", "id", "result")
    ):
        return
    if name.number is not None:
        if 1 <= name.number + from_zero <= 3 and (column.single_cards or not column.values):
            yield f"{side}_{name.number + from_zero}", 0.2 * name.has("total")
    elif column.hands() or (name.has("card", "hand") and not column.values):
        if not name.has("total") and not column.lost_zeros:
            yield f"{side}_cards", 0.5 * name.has("start")
    elif name.has("total") and not name.has("start") and (column.totals or not column.values):
        yield f"{side}_total", 0
    elif name.only(side, "hand") and column.totals and set(column.values) - {"0", "1"}:
        yield f"{side}_total", 0.5


def _other_roles(name: Name, column: Column) -> Iterator[tuple[str, float]]:
    if is_shoe(name):
        yield "shoe", 0
    elif name.has("table") and name.only("table", "id"):
        yield "table", 0
    elif name.meanings and name.only("coup", "hand", "id"):
        yield "coup", 0.5 * (not name.has("coup", "hand"))
    elif not column.numbers:
        return
    elif name.has("commission"):
        yield "commission", 0
    elif name.has("balance"):
        if not name.has("count", "win", "bet", "stake", "start"):
            yield "payout", 0.8
    elif name.has("payout", "win", "result"):
        yield "payout", 0.5 * name.has("total") + 0.2 * (not name.has("payout"))
    elif name.has("stake", "bet", "amount") and not name.has("id", "count"):
        yield "stake", 0.5 * name.has("total") + 0.2 * (not name.has("stake", "bet"))
    elif name.has("coups") or name.only("total", "count"):
        yield "coups", 0.5 * (not name.has("coups"))


def _drop_incomplete(plan: Plan, options: Options) -> None:
    """Keep only the roles that add up to evidence: half a coup would look like a fault."""
    roles = plan.roles

    def hand_known(side: str) -> bool:
        whole = f"{side}_cards" in roles and not (
            read_name(roles[f"{side}_cards"]).has("start") and f"{side}_3" not in roles
        )
        return whole or plan.has(*(f"{side}_{n}" for n in (1, 2, 3)))

    by_side = all(map(hand_known, SIDES))
    dealt = ("cards",) if plan.has("cards") else DEALT_ROLES if plan.has(*DEALT_ROLES) else ()
    keep = (*HAND_ROLES, *SEAT_ROLES) if by_side else dealt
    drop = [role for role in CARD_ROLES if role not in keep]
    tallied = plan.has(*TALLY_ROLES) and roles.get("player_total") == roles["player_wins"]
    if not plan.has(*TOTAL_ROLES) or (tallied and not _tie_is_a_flag(plan)):
        drop += TOTAL_ROLES
    for role in drop:
        if role in roles and (role in options.in_order or options.by_role.get(role)):
            raise InputError(
                f"--columns gives {role} without the rest of the coup. Give both totals, both "
                "hands, all of player_1 to banker_3, or all of card_1 to card_6."
            )
        roles.pop(role, None)
    unused = [role for role in roles if role.startswith("card_") and role not in DEALT_ROLES]
    if plan.strength > 1:
        unused += [*TALLY_ROLES, "coups"]
    if plan.strength > 2 or plan.has("winner"):
        unused.append("road")
    if not plan.has("bet", "payout"):
        unused += ["bet", "stake", "payout", "commission"]
    for role in unused:
        roles.pop(role, None)


def _tie_is_a_flag(plan: Plan) -> bool:
    """Whether columns named Player, Banker and Tie hold totals and a flag, rather than tallies."""
    rows = set(zip(*(plan.columns[plan.roles[role]].texts for role in TALLY_ROLES)))
    flags = [(b == p, cells.clean(tie) in ("1", "true")) for b, p, tie in rows]
    return len(rows) > 5 and all(equal == flagged for equal, flagged in flags)
