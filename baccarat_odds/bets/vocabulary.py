"""What the words of the condition language mean, as the engine's readings."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial

from ..engine.layout import BANKER, PLAYER, SEATS, THIRDS
from ..engine.readings import Reading, apply, card, constant

Seats = tuple[int, ...]

HANDS = {"player": PLAYER, "banker": BANKER}


@dataclass(frozen=True)
class Value:
    reading: Reading
    sort: str = "number"  # or "condition", "rank", "suit" or "color"
    needs: frozenset[int] = frozenset()  # the third cards without which it has no value


def number(value: int) -> Value:
    return Value(constant(value))


def logic(operation: str, parts: Iterable[Value]) -> Value:
    return Value(apply(operation, *(part.reading for part in parts)), "condition")


def arithmetic(operation: str, *parts: Value) -> Value:
    needs = frozenset[int]().union(*(part.needs for part in parts))
    return Value(apply(operation, *(part.reading for part in parts)), "number", needs)


def compare(left: Value, operation: str, right: Value) -> Value:
    """A comparison, which is false if it reads a third card that was not dealt."""
    result = apply(operation, left.reading, right.reading)
    dealt = [card("dealt", seat) for seat in sorted(left.needs | right.needs)]
    return Value(apply("and", *dealt, result) if dealt else result, "condition")


def card_value(attribute: str, seat: int) -> Value:
    needs = frozenset(THIRDS) & {seat}
    if attribute == "color":  # 1 for red: suits run clubs, diamonds, hearts, spades
        red = apply("!=", apply("%", card("suit", seat), constant(3)), constant(0))
        return Value(red, "color", needs)
    return Value(card(attribute, seat), "number" if attribute == "points" else attribute, needs)


def total(seats: Seats) -> Value:
    return Value(apply("%", apply("+", *(card("points", seat) for seat in seats)), constant(10)))


def size(seats: Seats) -> Value:
    return Value(apply("+", *(card("dealt", seat) for seat in seats)))


def count(seats: Seats, wanted: dict[str, list[Value]]) -> Value:
    """How many cards have, for every attribute given, one of the values wanted."""

    def matches(seat: int) -> Value:
        tests = (
            logic("or", (compare(card_value(attribute, seat), "==", value) for value in values))
            for attribute, values in wanted.items()
        )
        return logic("and", tests)

    return arithmetic("+", *map(matches, seats))


def of_a_kind(seats: Seats, times: Value) -> Value:
    """How many ranks appear exactly so many times."""
    ranks = (count(seats, {"rank": [Value(constant(rank), "rank")]}) for rank in range(1, 14))
    return arithmetic("+", *(compare(rank, "==", times) for rank in ranks))


def _flush(hand: Seats) -> Value:
    first, second, third = (card_value("suit", seat) for seat in hand)
    return logic("and", [compare(first, "==", second), logic("not", [compare(first, "!=", third)])])


CARD_WORDS = ("points", "rank", "suit", "color")
HAND_WORDS: dict[str, Callable[[Seats], Value]] = {
    "total": total,
    "start": lambda hand: total(hand[:2]),
    "size": size,
    "natural": lambda hand: compare(total(hand[:2]), ">=", number(8)),
    "wins": lambda hand: compare(total(hand), ">", total(BANKER if hand == PLAYER else PLAYER)),
    "pair": lambda hand: compare(card_value("rank", hand[0]), "==", card_value("rank", hand[1])),
    "flush": _flush,
}
COUP_WORDS: dict[str, Callable[[], Value]] = {
    "tie": lambda: compare(total(PLAYER), "==", total(BANKER)),
    "margin": lambda: arithmetic("abs", arithmetic("-", total(PLAYER), total(BANKER))),
    "cards": partial(size, SEATS),
}
FUNCTIONS = ("count", "of_a_kind")
