"""A bet: lines, each with a condition and a pay."""

import unicodedata
from collections.abc import Callable, Collection, Iterable, Mapping, Set
from copy import copy
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import permutations
from typing import Any, TypeVar

from ...support.errors import InputError, about, argument, listed, quoted, suggests_keywords
from ...support.numbers import Number, is_for_one, plain, with_separators
from ...support.titles import Titled, title_of, titled
from ...support.toml_files import check_keys
from ..cards import SIDES, WINNERS
from ..readings import Reading, apply, constant
from .amounts import Bonus, FromCards, names_in, unknowns
from .language import check_reads_cards_alone, check_steps, condition
from .pays import Expression, Pay, amount_of, filled, pay_data, pay_in_words, read_pay, stored_pay
from .words import condition_in_words

MAX_LINES = 100
MAX_TEXT = 200
MAX_BETS = 200
LOSS = Fraction(-1)  # the pay of a coup that meets no line

Frozen = TypeVar("Frozen", "Line", "Bet")


@dataclass(frozen=True, init=False)
class Line:
    """One line of a pay table.

    - `label`, `when`: what tables call it, and the condition that meets it.
    - `pays`: the net win per unit staked, or an expression for it.
    """

    label: str
    when: str
    pays: Pay
    written: Pay = field(compare=False)  # before a game's parameters were filled in
    for_one: bool = field(compare=False)  # as in "250 for 1"
    reading: Reading = field(compare=False)  # its condition, compiled
    has_assumed_pay: bool = field(compare=False)
    has_assumed_draws: bool = field(compare=False)

    def __init__(
        self, label: str, when: str, pays: Number | Pay, names: Collection[str] = ()
    ) -> None:
        if not isinstance(when, str):
            raise InputError(f'The condition {quoted(when)} must be text, such as "tie".')
        if names:
            check_reads_cards_alone(when, names)
        vars(self).update(reading=condition(when), label=short_text(label, "label"), when=when)
        vars(self).update(_paying(pays, names))

    def __repr__(self) -> str:
        pays = plain(self.pays) if isinstance(self.pays, Fraction) else self.pays.text
        return f"Line({self.label!r}, {self.when!r}, {pays!r})"


LineLike = Line | tuple[str, str, Number | Pay] | Mapping[str, Any]


@dataclass(frozen=True, init=False)
class Bet:
    """A bet. A coup is paid by the first line that it meets, and loses if it meets none.

    - `name`: what commands, CSV, JSON and DataFrames call it.
    - `title`: what tables for people call it, such as "Dragon 7". By default it is the name.
    - `lines`: its pay table. Give each as (label, when, pays), or as a dict with those keys. They
      are kept as `Line`s.
    - `source`: where a published figure for it can be found.

    >>> Bet("dragon-7", [("Dragon", "banker.wins and banker.total == 7 and banker.size == 3", 40)])
    Bet('dragon-7', [
        Line('Dragon', 'banker.wins and banker.total == 7 and banker.size == 3', '40'),
    ])
    """

    name: str
    lines: tuple[Line, ...]
    source: str = field(compare=False)  # where a published figure agrees, if anywhere
    fee: Fraction  # of each stake, in the game that it is placed in
    reading: Reading = field(compare=False)  # the index of the line that a coup meets

    @suggests_keywords
    def __init__(
        self, name: str, lines: Iterable[LineLike], *, title: str = "", source: str = ""
    ) -> None:
        name, source = name_with_title(name, title), source and short_text(source, "source")
        built = read_lines(name, lines)
        reading = apply("first", *(line.reading for line in built))
        vars(self).update(name=name, fee=Fraction(0), source=source, lines=built, reading=reading)
        with about(f"Bet {self.name!r}:"):
            check_steps(self.reading)

    @property
    def title(self) -> str:
        return title_of(self.name)

    def with_pay(self, pays: Number, line: int | str | None = None) -> "Bet":
        """This bet with one pay changed.

        - `pays`: the new pay, as in 30 or "30:1".
        - `line`: the line's number from 1, or its label. It is needed where several lines win.
        """
        return repriced(self, {line_index(self, line): pays})

    def __repr__(self) -> str:
        lines = "".join(f"    {line!r},\n" for line in self.lines)
        return f"Bet({self.name!r}, [\n{lines}])"


def line_data(line: Line) -> dict[str, Any]:
    return {"label": line.label, "when": line.when, "pays": pay_data(line.pays)}


def placed(bet: Bet, parameters: Mapping[str, Fraction], fee: Fraction) -> Bet:
    """The bet as it stands in a game with these parameters and this fee."""
    if fee == bet.fee and not varies(bet):
        return bet
    lines = []
    for number, line in enumerate(bet.lines, 1):
        with about(f"Bet {bet.name!r}, line {number}:"):
            lines.append(_changed(line, pays=filled(line.pays, parameters)))
    return _changed(bet, lines=tuple(lines), fee=fee)


def as_written(bet: Bet, parameters: Mapping[str, Fraction]) -> Bet:
    """The bet with the names of these parameters back in the pays that they filled in."""
    return _restored(bet, lambda line: filled(line.written, parameters) == line.pays)


def reopened(bet: Bet, changing: Collection[str], known: Collection[str]) -> Bet:
    """The bet with the names back in each pay that reads a changing parameter, if all are known."""

    def is_open(line: Line) -> bool:
        names = set(names_in(amount_of(line.written)))
        return not names.isdisjoint(changing) and names.issubset(known)

    return _restored(bet, is_open) if changing else bet


def _restored(bet: Bet, wanted: Callable[[Line], bool]) -> Bet:
    lines = (_changed(line, pays=line.written) if wanted(line) else line for line in bet.lines)
    return _changed(bet, lines=tuple(lines))


def with_guesses(bet: Bet, parameters: Set[str], draws: Set[str]) -> Bet:
    """The bet with a note, on each line, of whether it reads these assumed parameters or draws."""
    has_assumed_bonus = any(name.startswith("bonus_cards.") for name in draws)

    def noted(line: Line) -> Line:
        amount = amount_of(line.written)
        names, has_bonus = names_in(amount), Bonus in map(type, unknowns(amount))
        by_draws = (has_bonus and has_assumed_bonus) or not draws.isdisjoint(names)
        by_pay = not parameters.isdisjoint(names)
        return _changed(line, has_assumed_pay=by_pay, has_assumed_draws=by_draws)

    return _changed(bet, lines=tuple(map(noted, bet.lines)))


def is_assumed(lines: Iterable[Line]) -> bool:
    """Whether what these lines are worth rests on an assumption."""
    return any(line.has_assumed_pay or line.has_assumed_draws for line in lines)


def narrowed(line: Line, numbers: Mapping[FromCards, int], pay: Fraction) -> Line:
    """The part of a line in which the cards give these numbers, and so this pay."""
    tests = [apply("==", number.reading, constant(value)) for number, value in numbers.items()]
    values = ", ".join(f"{number.text} is {value}" for number, value in numbers.items())
    return _changed(
        line,
        label=titled("{}, at {}", line.label, pay_in_words(pay)),
        when=f"{line.when}, where {values}",
        reading=apply("and", line.reading, *tests),
        **_paying(pay) | {"has_assumed_pay": line.has_assumed_pay},
    )


def with_lines(bet: Bet, lines: Iterable[LineLike]) -> Bet:
    """Another bet of the same name, in the same game."""
    return _changed(Bet(bet.name, lines), fee=bet.fee)


def renamed(bet: Bet, name: str) -> Bet:
    return _changed(bet, name=name)


def _changed(value: Frozen, **fields: object) -> Frozen:
    changed = copy(value)
    vars(changed).update(fields)
    return changed


def _paying(pays: Number | Pay, names: Collection[str] = ()) -> dict[str, object]:
    """The fields of a line that follow from its pay."""
    written = read_pay(pays, names)
    fields = {"written": written, "pays": filled(written, {}), "for_one": is_for_one(pays)}
    return fields | {"has_assumed_pay": False, "has_assumed_draws": False}


def name_key(name: str) -> str:
    """What two names share if they are the same name: "Big Tie", "big_tie" and "big-tie"."""
    return "-".join(unicodedata.normalize("NFC", name).lower().replace("_", " ").split())


def by_name(bets: Iterable[Bet]) -> dict[str, Bet]:
    """Bets by `name_key`. No two may share one."""
    found: dict[str, Bet] = {}
    for bet in bets:
        if twin := found.get(name_key(bet.name)):
            names = listed(dict.fromkeys(map(repr, [twin.name, bet.name])))
            raise InputError(
                f"Two bets are named {names}, and case, spaces, - and _ do not tell names apart. "
                "Rename one."
            )
        found[name_key(bet.name)] = bet
    return found


def varies(bet: Bet) -> bool:
    """Whether some line pays more on one coup than on another."""
    return any(isinstance(line.pays, Expression) for line in bet.lines)


def line_pays(bet: Bet) -> list[Fraction]:
    """The net result of each line, and last of the loss, once any fee is paid."""
    pays = [line.pays for line in bet.lines if isinstance(line.pays, Fraction)]
    if len(pays) < len(bet.lines):
        raise InputError(
            f"The pay of {bet.name!r} varies from coup to coup, and this needs one pay for each "
            "line. Use `odds`, or a bet with fixed pays."
        )
    return [pay - bet.fee for pay in (*pays, LOSS)]


def pays_in_words(bet: Bet) -> str:
    pays = listed(title_of(pay_in_words(line.pays)) for line in bet.lines)
    is_a_condition = bet.name == bet.lines[0].when and not bet.name.isalpha()
    name = f'"{bet.title}"' if is_a_condition else bet.title
    return f"{name} pays {with_separators(pays)}"


def winning_lines(bet: Bet) -> list[int]:
    """Those with a fixed pay above 0."""
    pays = enumerate(line.pays for line in bet.lines)
    return [index for index, pay in pays if isinstance(pay, Fraction) and pay > 0]


def repriced(bet: Bet, pays: Mapping[int, Number]) -> Bet:
    """The bet with new pays for the lines at these indexes."""
    lines = list(bet.lines)
    for index, pay in pays.items():
        with about(f"Bet {bet.name!r}, line {index + 1}:"):
            lines[index] = _changed(lines[index], **_paying(pay))
    return with_lines(bet, lines)


def pay_list(pays: Iterable[Pay]) -> str:
    """As in "12, 20, push"."""
    texts = list(map(pay_in_words, pays))
    key = ", ".join(text.removesuffix(":1") for text in texts)
    return Titled(key, ", ".join(title_of(text).removesuffix(":1") for text in texts))


def line_labels(bet: Bet) -> list[str]:
    """The label of each line, and last that of the loss."""
    conditions, loss = [line.reading for line in bet.lines], "Anything else"
    for side, other in permutations(SIDES):
        results = {condition(f"{side}.wins"), condition("tie")}
        if results <= set(conditions) and all(_needs(each, results) for each in conditions):
            loss = f"{other.title()} wins"
    return [*(line.label for line in bet.lines), loss]


def _needs(reading: Reading, results: Collection[Reading]) -> bool:
    """Whether a condition plainly holds only on one of these results."""
    if reading in results:
        return True
    if reading.operation == "and":
        return any(_needs(part, results) for part in reading.parts)
    return reading.operation == "or" and all(_needs(part, results) for part in reading.parts)


def line_index(bet: Bet, line: int | str | None) -> int:
    """The line with this number, label or part of a label; by default the only one that wins."""
    wanted = str(line).strip().lower()
    labels = list(enumerate(entry.label.lower() for entry in bet.lines))
    if line is None:
        paying = [n for n, entry in enumerate(bet.lines) if isinstance(entry.pays, Expression)]
        found = [0] if len(labels) == 1 else winning_lines(bet) + paying
    elif wanted.isdecimal():
        found = [n for n, _ in labels if str(n + 1) == wanted]
    else:
        found = [n for n, label in labels if label == wanted]
        found = found or [n for n, label in labels if wanted in label]
    if len(found) != 1:
        menu = "".join(
            f"\n    {n}: {entry.label} ({pay_in_words(entry.pays)})"
            for n, entry in enumerate(bet.lines, 1)
        )
        problem = "several lines" if line is None else f"no single line {quoted(line)}"
        raise InputError(
            f"Bet {bet.name!r} has {problem}. Choose one by number, as in {argument('line', 2)} "
            f"or {argument('pays', {2: 23})}:{menu}"
        )
    return found[0]


def read_lines(bet: str, lines: Any, names: Collection[str] = ()) -> tuple[Line, ...]:
    is_list = isinstance(lines, Iterable) and not isinstance(lines, str | Mapping)
    given = list(lines) if is_list else []
    if not 1 <= len(given) <= MAX_LINES:
        raise InputError(
            f"Bet {bet!r} needs from 1 to {MAX_LINES} lines, and has {len(given)}. Give "
            "each as [[bet.line]] in a file, or as (label, when, pays) in a list, as in "
            '[("Natural win", "banker.wins and banker.natural", 4)].'
        )
    built = []
    for number, line in enumerate(given, 1):
        with about(f"Bet {bet!r}, line {number}:"):
            built.append(_line(line, names))
    return tuple(built)


def _line(line: object, names: Collection[str]) -> Line:
    if isinstance(line, Line):
        return line
    if isinstance(line, Mapping):
        check_keys(line, ["label", "when", "pays"])
        for key in sorted({"when", "pays"} - line.keys()):
            raise InputError(f'It has no {key}. A line needs both, as in when = "tie", pays = 8.')
        label = line.get("label", str(line["when"])[:MAX_TEXT])
        made = Line(label, line["when"], stored_pay(line["pays"]), names)
        if "label" in line:
            return made
        return _changed(made, label=Titled(made.label, condition_in_words(made.when)))
    if isinstance(line, tuple | list) and len(line) == 3:
        return Line(*line)
    raise InputError(f"Cannot read {quoted(line)} as a line. Give (label, when, pays).")


def name_with_title(name: str, title: str) -> Titled:
    """With no title, people read the name. A main bet's name gets its capital."""
    key = short_text(name, "name")
    if title == "":
        title = key.title() if title_of(name) in WINNERS else title_of(name)
    return Titled(key, short_text(title, "title"))


def short_text(value: object, what: str) -> str:
    text = " ".join(value.split()) if isinstance(value, str) else ""
    if not 1 <= len(text) <= MAX_TEXT:
        raise InputError(
            f"Cannot use {quoted(value)} as a {what}. Give text of 1 to {MAX_TEXT} characters."
        )
    return text
