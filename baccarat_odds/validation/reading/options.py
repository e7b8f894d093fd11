"""What the user can say to settle an ambiguous log."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ...game.cards import WINNERS
from ...game.errors import InputError, choose, quoted
from . import cells

SIDES = ("player", "banker")
SEAT_ROLES = tuple(f"{side}_{n}" for side in SIDES for n in (1, 2, 3))
DEALT_ROLES = tuple(f"card_{n}" for n in range(1, 7))
HAND_ROLES = ("player_cards", "banker_cards")
TOTAL_ROLES = ("player_total", "banker_total")
TALLY_ROLES = ("banker_wins", "player_wins", "ties")
CARD_ROLES = (*HAND_ROLES, *SEAT_ROLES, "cards", *DEALT_ROLES)
ROLES = (
    *("winner", "road", *TOTAL_ROLES, *CARD_ROLES, "shoe", "table", "coup"),
    *("bet", "stake", "payout", "commission", *TALLY_ROLES, "coups", "count"),
)
_ALIASES = {"player_hand": "player_cards", "banker_hand": "banker_cards", "outcome": "winner"}
_UNUSED = ("", "_", "-", "skip", "ignore")

Columns = str | Sequence[str | None] | Mapping[str, str | int | None]
Labels = str | Mapping[Any, str]


class AmbiguityError(InputError):
    """The log was understood well enough to say which option would settle it."""


@dataclass(frozen=True)
class Options:
    in_order: tuple[str | None, ...] = ()  # a role for each column
    by_role: Mapping[str, str] = field(default_factory=dict)  # a column for some roles
    labels: Mapping[str, str] = field(default_factory=dict)
    coups: int | None = None
    no_ties: bool = False

    def label(self, text: str) -> str:
        """A cell's text, after --labels."""
        return self.labels.get(_label_key(text), text) if self.labels else text


def read_columns(columns: Columns | None) -> tuple[tuple[str | None, ...], dict[str, str]]:
    """Either "winner,_,player_total" or "winner=Result,shoe=3"."""
    if isinstance(columns, str):
        columns = _pairs(columns, "winner=Result") if "=" in columns else columns.split(",")
    if isinstance(columns, Mapping):
        pairs = [(str(a), "" if b is None else str(b)) for a, b in columns.items()]
        pairs = [(b, a) if _key(a) not in ROLES and _key(b) in ROLES else (a, b) for a, b in pairs]
        return (), {choose(_key(role), ROLES, "column role"): name for role, name in pairs}
    words = [_key(word or "") for word in columns or ()]
    roles = tuple(None if w in _UNUSED else choose(w, ROLES, "column role") for w in words)
    for role in filter(None, roles):
        if roles.count(role) > 1:
            raise InputError(f"--columns names {role} twice. Write _ for a column to leave out.")
    return roles, {}


def read_labels(labels: Labels | None) -> dict[str, str]:
    """As in "0=player,1=banker,2=tie". A label can also stand for a card, "none" or "skip"."""
    pairs = _pairs(labels, "0=player,1=banker,2=tie") if isinstance(labels, str) else labels or {}
    result = {}
    for label, meaning in pairs.items():
        label, meaning = str(label), cells.clean(str(meaning))
        if cells.clean(label) in WINNERS and cells.winner(meaning) < 0 and meaning != "skip":
            label, meaning = meaning, cells.clean(label)
        if cells.winner(meaning) == cells.UNREADABLE and cells.card(meaning, {}) < 0:
            raise InputError(
                f"A label cannot stand for {quoted(meaning)}. "
                "Use banker, player, tie, a card, none or skip, as in 0=player."
            )
        result[_label_key(label)] = meaning
    return result


def _label_key(text: str) -> str:
    return re.sub(r"(?<=\d)[.,]0+$", "", cells.clean(text))


def _key(role: str) -> str:
    role = re.sub(r"[ -](?=\w)", "_", role.strip().lower())
    return _ALIASES.get(role, role)


def _pairs(text: str, example: str) -> dict[str, str]:
    pairs = {}
    for item in text.split(","):
        left, equals, right = item.partition("=")
        if not equals:
            raise InputError(f"Cannot read {quoted(item)}: it has no =. Write it like {example}.")
        pairs[left.strip()] = right.strip()
    return pairs
