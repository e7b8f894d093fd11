"""House rules: the pays, and the drawing table as data."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal

from .cards import POINTS, Card, Cards, Hand, is_natural, read_cards, total
from .errors import InputError, quoted
from .files import FilePath, check_keys, toml_file
from .numbers import Number, net_pay, number_list, pay_text, plain, share, whole

TOTALS = range(8)  # the totals on which a hand may draw
STOOD = -1  # in place of Player's third card

Turn = Literal["player", "banker"] | None

_PLAYER_DRAWS = (0, 1, 2, 3, 4, 5)
_BANKER_DRAWS: dict[str, Iterable[int]] = {
    "player_stood": (0, 1, 2, 3, 4, 5),
    "0": POINTS,
    "1": POINTS,
    "2": POINTS,
    "3": (0, 1, 2, 3, 4, 5, 6, 7, 9),
    "4": (2, 3, 4, 5, 6, 7),
    "5": (4, 5, 6, 7),
    "6": (6, 7),
    "7": (),
}


@dataclass(frozen=True)
class Drawing:
    """A drawing table."""

    player: frozenset[int]  # Player's totals
    banker: frozenset[tuple[int, int]]  # Banker's total, and Player's third card or STOOD

    def __call__(self, player: Hand, banker: Hand) -> Turn:
        """Who takes the next card; None when the coup is over."""
        if len(player) < 2 or len(banker) < 2:
            return "player" if len(player) <= len(banker) else "banker"
        if len(banker) == 3 or is_natural(player) or is_natural(banker):
            return None
        if len(player) == 2 and total(player) in self.player:
            return "player"
        third = player[2] if len(player) == 3 else STOOD
        return "banker" if (total(banker), third) in self.banker else None


@dataclass(frozen=True, init=False, repr=False)
class Rules:
    """House rules. Whatever is left out keeps the standard rule.

    `banker_draws` maps a total to the third cards that Banker draws against, and "player_stood"
    to the totals that Banker draws on when Player stood.
    """

    commission: Fraction
    tie_pays: Fraction
    drawing: Drawing

    def __init__(
        self,
        *,
        commission: Number = "5%",
        tie_pays: Number = 8,
        player_draws: Iterable[int] = _PLAYER_DRAWS,
        banker_draws: Mapping[Any, Iterable[int]] | None = None,
    ) -> None:
        if not isinstance(banker_draws, Mapping | None):
            raise InputError("banker_draws must be a table, with rows such as 6 = [6, 7].")
        changes = {str(key): row for key, row in (banker_draws or {}).items()}
        for key in changes.keys() & {"commission", "tie_pays", "player_draws"}:
            raise InputError(f"{key} stands under [banker_draws]. Move it above that line.")
        check_keys(changes, _BANKER_DRAWS)
        rows = _BANKER_DRAWS | changes
        banker = {(start, STOOD) for start in _row(rows["player_stood"], "player_stood", 7)} | {
            (start, third)
            for start in TOTALS
            for third in _row(rows[str(start)], f"banker_draws.{start}", 9)
        }
        drawing = Drawing(_row(player_draws, "player_draws", 7), frozenset(banker))
        object.__setattr__(self, "commission", share(commission, "the commission"))
        object.__setattr__(self, "tie_pays", net_pay(tie_pays, "the Tie pay"))
        object.__setattr__(self, "drawing", drawing)

    @classmethod
    def from_file(cls, path: FilePath) -> "Rules":
        """Read house rules from TOML."""
        with toml_file(path, rules_data(STANDARD)) as data:
            return cls(**data)

    def __repr__(self) -> str:
        changes = ", ".join(f"{key}={value!r}" for key, value in rule_changes(self).items())
        return f"Rules({changes})"

    def __str__(self) -> str:
        return (
            f"{drawing_text(self)}, {plain(self.commission * 100)}% commission, "
            f"Tie pays {pay_text(self.tie_pays)}"
        )


def _row(values: object, key: str, highest: int) -> frozenset[int]:
    what = f"{'a third card, in points,' if highest == 9 else 'a total'} in {key}"
    return frozenset(whole(value, what, 0, highest) for value in number_list(values, key))


def rules_or_default(rules: object) -> Rules:
    if rules is None:
        return STANDARD
    if not isinstance(rules, Rules):
        raise InputError(
            f"The rules must be a Rules, not {quoted(rules)}. "
            'Try Rules(commission="4%") or Rules.from_file("house.toml").'
        )
    return rules


def rules_data(rules: Rules) -> dict[str, Any]:
    """The arguments that make these rules."""
    cells = sorted(rules.drawing.banker)
    return {
        "commission": rules.commission,
        "tie_pays": rules.tie_pays,
        "player_draws": sorted(rules.drawing.player),
        "banker_draws": {
            "player_stood": [start for start, third in cells if third == STOOD],
            **{str(n): [t for start, t in cells if start == n and t != STOOD] for n in TOTALS},
        },
    }


def rule_changes(rules: Rules) -> dict[str, Any]:
    """What differs from the standard rules, as a rules file would put it."""

    def differences(ours: dict[str, Any], usual: dict[str, Any]) -> dict[str, Any]:
        return {
            key: differences(value, usual[key])
            if isinstance(value, dict)
            else (plain(value) if isinstance(value, Fraction) else value)
            for key, value in ours.items()
            if value != usual[key]
        }

    return differences(rules_data(rules), rules_data(STANDARD))


def drawing_text(rules: Rules) -> str:
    changes = rule_changes(rules)
    notes = [f"Player draws on {spans(rules.drawing.player)}"] * ("player_draws" in changes)
    for key, row in changes.get("banker_draws", {}).items():
        stood = f"on {spans(row)} when Player stood"
        notes.append(f"Banker draws {f'on {key} against {spans(row)}' if key.isdigit() else stood}")
    return f"house draws ({'; '.join(notes)})" if notes else "standard draws"


def spans(values: Iterable[int]) -> str:
    """Numbers in short, such as 0-7, 9."""
    runs: list[list[int]] = []
    for value in sorted(values):
        if runs and runs[-1][1] == value - 1:
            runs[-1][1] = value
        else:
            runs.append([value, value])
    return ", ".join(str(a) if a == b else f"{a}-{b}" for a, b in runs) or "nothing"


@dataclass(frozen=True)
class Held:
    """The cards that each hand already holds in a part-dealt coup."""

    player: tuple[Card, ...] = ()
    banker: tuple[Card, ...] = ()

    @classmethod
    def read(cls, player: Cards, banker: Cards, drawing: Drawing) -> "Held":
        held = cls(read_cards(player), read_cards(banker))
        p, b = held.points
        if len(p) > 3 or len(b) > 3:
            reason = "a hand takes at most three cards. Leave out the extra ones"
        elif max(len(p), len(b)) < 3:
            return held
        elif min(len(p), len(b)) < 2:
            reason = "a third card comes only after both hands have two. Give those too"
        elif is_natural(p) or is_natural(b):
            reason = "a natural ends the coup. Leave out the third card"
        elif len(p) == 3 and drawing(p[:2], b[:2]) != "player":
            reason = f"Player stands on {total(p[:2])}. Leave out Player's third card"
        elif len(b) == 3 and drawing(p, b[:2]) == "player":
            reason = f"Player draws on {total(p)} before Banker acts. Give Player's third card"
        elif len(b) == 3 and drawing(p, b[:2]) is None:
            reason = f"Banker stands on {total(b[:2])} here. Leave out Banker's third card"
        else:
            return held
        raise InputError(f"No coup has {held}: {reason}.")

    @property
    def points(self) -> tuple[Hand, Hand]:
        return tuple(c.points for c in self.player), tuple(c.points for c in self.banker)

    @property
    def cards(self) -> tuple[Card, ...]:
        return self.player + self.banker

    def __str__(self) -> str:
        hands = {"Player": self.player, "Banker": self.banker}
        return " and ".join(
            f"{name} holding {' '.join(map(str, hand))}" for name, hand in hands.items() if hand
        )


STANDARD = Rules()
NOTHING_HELD = Held()
