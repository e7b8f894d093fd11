"""Counting the coups that fit what is known: a condition, or who won the coups before."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache, lru_cache, partial
from operator import call
from typing import TypeVar

from ...engine.exact.succession import MOST_EARLIER, NextCoup
from ...engine.exact.tally import (
    Tally,
    TooManyValuesError,
    UnknownCardsError,
    joint_polynomial,
    polynomial,
    tally,
)
from ...engine.exact.twins import NO_TWINS, Twins, tally_twins
from ...model.bets.catalogue import WINNER
from ...model.bets.language import check_steps, condition, expression, on_one_line
from ...model.bets.vocabulary import SPELLINGS, Value
from ...model.cards import MOST_CARDS, WINNERS, Winner
from ...model.drawing import Drawing
from ...model.readings import Reading, apply, constant
from ...support.errors import InputError, about, argument, choose, listed, quoted
from ..assumptions import Assumptions

MAX_ROWS = 10_000
MAX_EXPRESSIONS = 12

T = TypeVar("T")
Seen = tuple[int, ...]  # the value of each of some readings
Labels = tuple[str, ...]
By = str | Iterable[str]

NO_VALUE = "none"  # of a third card that was not dealt, or the winner of a tie


def read_condition(text: object, what: str) -> str:
    """A condition that has been checked, on one line."""
    if not isinstance(text, str):
        raise InputError(f'{what} must be text, such as "player.start == 7", not {quoted(text)}.')
    with about(f"{what}:"):
        check_steps(condition(text))
    return on_one_line(text)


def knowing(assumed: Assumptions, given: str | None) -> Assumptions:
    """With this coup known to meet a condition."""
    if given is None:
        return assumed
    assumed = replace(assumed, given=read_condition(given, argument("given")))
    with about(f"Cannot use {argument('given')}."):
        possible = grouped(assumed, (), constant(0))
    if not possible:
        raise InputError(
            f"No coup meets {quoted(assumed.given, 200)} with this shoe and these rules, so "
            f"nothing follows from it. Check {argument('given')} and any cards held."
        )
    return assumed


def read_by(by: By, assumed: Assumptions) -> Labels:
    """Expressions that have been checked, and do not make too many rows in this game."""
    name = argument("by")
    texts = list(by) if isinstance(by, Iterable) and not isinstance(by, str) else [by]
    if not texts:
        return ()
    if len(texts) > MAX_EXPRESSIONS or not all(isinstance(text, str) for text in texts):
        raise InputError(
            f'{name} takes up to {MAX_EXPRESSIONS} expressions, as text such as "player.start".'
        )
    with about(f"{name}:"):
        check_steps(apply("and", *(expression(text).reading for text in texts)))
    lines = tuple(map(on_one_line, texts))
    if len(set(lines)) < len(lines):
        raise InputError(f"{name} has the same expression twice. Give each once.")
    with about(f"Cannot use {name}."):
        try:
            readings = [expression(line).or_missing() for line in lines]
            rows = len(tally_known(readings, assumed, most=MAX_ROWS))
        except TooManyValuesError:
            rows = MAX_ROWS + 1
        if rows > MAX_ROWS:
            raise InputError(
                f"It gives over {MAX_ROWS:,} rows, which is the limit. Group by less, or narrow it "
                f"with {argument('given')}."
            )
    return lines


def tally_known(
    readings: Sequence[Reading],
    assumed: Assumptions,
    twins: Twins = NO_TWINS,
    most: float = math.inf,
) -> Tally:
    """The ways of each combination of values, among the coups that fit what is known."""
    if assumed.after:
        return _tally_after(readings, assumed, twins)
    given = condition(assumed.given or "True")
    if assumed.given:  # all other coups are counted as one
        readings = [apply("if", given, reading, constant(0)) for reading in readings]
    dealt_from = assumed.shoe, assumed.rules.drawing, assumed.held
    if twins.hands:
        twins = twins._replace(wanted=apply("and", given, twins.wanted))
        found = tally_twins([given, *readings], twins, *dealt_from)
    else:
        found = tally([given, *readings], *dealt_from, most + 1)
    return {values[1:]: ways for values, ways in found.items() if values[0]}


def grouped(assumed: Assumptions, by: Sequence[str], asked: Reading) -> dict[Labels, list[int]]:
    """For each group that can be dealt, in order, the ways of a reading's values, from 0."""
    values, answers = list(map(expression, by)), max(1, asked.bound) + 1
    readings = [*(value.or_missing() for value in values), asked]
    groups: dict[Seen, list[int]] = defaultdict(lambda: [0] * answers)
    for (*seen, answer), ways in tally_known(readings, assumed, most=MAX_ROWS * answers).items():
        groups[tuple(seen)][answer] = ways
    return labelled(values, groups)


def labelled(values: Sequence[Value], groups: Mapping[Seen, T]) -> dict[Labels, T]:
    """With words in place of the numbers that these values have in each group."""
    labels = [cache(partial(_label, value)) for value in values]
    return {tuple(map(call, labels, seen)): each for seen, each in groups.items()}


def _label(value: Value, number: int) -> str:
    if number == value.missing:
        return NO_VALUE
    return SPELLINGS[value.sort][number] if value.sort in SPELLINGS else str(number)


def winner_ways(assumed: Assumptions) -> list[int]:
    """Of Banker, Player and Tie."""
    ways = tally([WINNER.reading], assumed.shoe, assumed.rules.drawing, assumed.held)
    return [ways.get((winner,), 0) for winner in range(len(WINNERS))]


def read_winners(after: str | Iterable[str]) -> tuple[Winner, ...]:
    text = after if isinstance(after, str) else " ".join(map(str, after))
    words: list[str] = []
    for word in re.findall(r"[^\s,]+", text.lower()):
        is_initials = set(word) <= set("bpt")
        words += list(word) if is_initials else [word]
    if not 1 <= len(words) <= MOST_EARLIER:
        raise InputError(
            f"Cannot use {quoted(text)} as the earlier winners. Give one or two, as in "
            f"{argument('after', 'B T')}"
        )
    initials = {winner[0]: winner for winner in WINNERS}
    return tuple(initials.get(word) or choose(word, WINNERS, "winner") for word in words)


def _tally_after(readings: Sequence[Reading], assumed: Assumptions, twins: Twins) -> Tally:
    """The ways of the earlier winners, and then of each combination of some readings' values."""
    _check_can_follow(apply("and", *readings), assumed, twins)
    events = tuple(sorted(map(WINNERS.index, assumed.after)))  # their order changes nothing
    drawing = assumed.rules.drawing
    if assumed.is_reshuffled:
        earlier = math.prod(winner_ways(assumed)[event] for event in events)
        ways = {key: earlier * n for key, n in tally(readings, assumed.shoe, drawing).items()}
    else:
        values, following = joint_polynomial(readings, drawing)
        ways = dict(zip(values, _next_coup(drawing, events, assumed.shoe.counts).ways(following)))
    if not any(ways.values()):
        raise InputError(
            f"This shoe cannot deal {listed(map(str.title, assumed.after), 'then')}. "
            f"Check {argument('after')} and the shoe."
        )
    return {values: count for values, count in ways.items() if count}


@lru_cache(maxsize=1)
def _next_coup(drawing: Drawing, events: tuple[int, ...], counts: tuple[int, ...]) -> NextCoup:
    return NextCoup(polynomial(WINNER.reading, drawing), events, counts)


def _check_can_follow(reading: Reading, assumed: Assumptions, twins: Twins) -> None:
    after, needed = argument("after"), MOST_CARDS * (len(assumed.after) + 1)
    if reading.ranks or reading.suits or twins.hands:
        what = "Its random draws read" if twins.hands else "It reads"
        raise UnknownCardsError(
            f"{what} ranks or suits, and {after} follows the shoe by points alone. Choose a "
            "points-only bet."
        )
    if not assumed.is_reshuffled and assumed.shoe.size < needed:
        raise InputError(
            f"This shoe could run out: it has {assumed.shoe.size} cards, and so many coups may "
            f"take {needed}. Give a larger one."
        )
