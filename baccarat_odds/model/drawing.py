"""How a coup is dealt: the drawing table as data, and any cards that are printed or held."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from ..support.errors import InputError, argument
from ..support.numbers import number_list, whole
from ..support.toml_files import check_keys
from .cards import NATURAL, POINTS, Card, Cards, Hand, Side, is_natural, read_cards, total

TOTALS = range(NATURAL)  # the totals on which a hand may draw
STOOD = -1  # in place of Player's third card


@dataclass(frozen=True)
class Drawing:
    """A drawing table. A hand in `printed` has that first card, which comes from no shoe."""

    player: frozenset[int]  # Player's totals
    banker: frozenset[tuple[int, int]]  # Banker's total, and Player's third card or STOOD
    printed: tuple[tuple[Side, Card], ...] = ()

    def __call__(self, player: Hand, banker: Hand) -> Side | None:
        """Who takes the next card; None when the coup is over."""
        if len(player) < 2 or len(banker) < 2:
            return "player" if len(player) <= len(banker) else "banker"
        if len(banker) == 3 or is_natural(player) or is_natural(banker):
            return None
        if len(player) == 2 and total(player) in self.player:
            return "player"
        third = player[2] if len(player) == 3 else STOOD
        return "banker" if (total(banker), third) in self.banker else None


def redrawn(drawing: Drawing, player_draws: object, banker_draws: object) -> Drawing:
    """The table with the rows that a rules file gives. None leaves a hand's rows as they are."""
    if player_draws is not None:
        drawing = replace(drawing, player=_row(player_draws, "player_draws", TOTALS))
    if banker_draws is None:
        return drawing
    if not isinstance(banker_draws, Mapping):
        raise InputError("banker_draws must be a table, with rows such as 6 = [6, 7].")
    changes = {str(key): row for key, row in banker_draws.items()}
    check_none_strayed(changes, "banker_draws", ("game", "commission", "tie_pays", "player_draws"))
    rows = drawing_data(drawing)["banker_draws"]
    check_keys(changes, rows)
    rows |= changes
    cells = {(start, STOOD) for start in _row(rows["player_stood"], "player_stood", TOTALS)}
    for start in TOTALS:
        thirds = _row(rows[str(start)], f"banker_draws.{start}", POINTS)
        cells |= {(start, third) for third in thirds}
    return replace(drawing, banker=frozenset(cells))


def check_none_strayed(table: Mapping[str, Any], heading: str, top_keys: Iterable[str]) -> None:
    """TOML gives a heading every key below it, even one that belongs at the top of the file."""
    for stray in sorted(table.keys() & top_keys):
        raise InputError(
            f"{stray} stands under [{heading}]. Move it above the file's first [heading]."
        )


def _row(values: object, key: str, allowed: range) -> frozenset[int]:
    what = f"a total in {key}" if allowed == TOTALS else f"a third card, in points, in {key}"
    return frozenset(whole(value, what, 0, allowed[-1]) for value in number_list(values, key))


def drawing_data(drawing: Drawing) -> dict[str, Any]:
    """The arguments of `Rules` that make this table."""
    rows = {"player_stood": [start for start in TOTALS if (start, STOOD) in drawing.banker]}
    for start in TOTALS:
        rows[str(start)] = [third for third in POINTS if (start, third) in drawing.banker]
    return {"player_draws": sorted(drawing.player), "banker_draws": rows}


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
    printed: tuple[Card, ...] = ()  # those of them that are printed on the table

    @classmethod
    def read(cls, player: Cards, banker: Cards, drawing: Drawing) -> "Held":
        hands = {"player": read_cards(player), "banker": read_cards(banker)}
        for side, card in drawing.printed:
            if hands[side] and hands[side][0] != card:
                raise InputError(
                    f"{side.title()}'s first card is the printed {card}. Give that first, as in "
                    f"{argument(side, f'{card} 5')}."
                )
        printed = tuple(card for side, card in drawing.printed if hands[side])
        held = cls(hands["player"], hands["banker"], printed)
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
        """Those that came from the shoe."""
        cards = [*self.player, *self.banker]
        for card in self.printed:
            cards.remove(card)
        return tuple(cards)

    def __str__(self) -> str:
        def told(hand: tuple[Card, ...]) -> str:
            return f"the card {hand[0]}" if len(hand) == 1 else " ".join(map(str, hand))

        hands = {"Player": self.player, "Banker": self.banker}
        return " and ".join(f"{name} holding {told(hand)}" for name, hand in hands.items() if hand)


NOTHING_HELD = Held()
