"""What a line pays: a number, or an expression whose value varies from coup to coup.

An expression is in the condition language, with names, decimals and division.
"""

import ast
import re
import warnings
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from fractions import Fraction

from ...support import numbers
from ...support.errors import InputError, quoted
from ...support.numbers import MAX_PAY, Number, plain
from ...support.titles import Titled
from ..seats import SEATS_OF
from . import language
from .amounts import Amount, Bonus, Calculation, FromCards, filled_in
from .language import OPERATORS, SIGNS, WORDS, Translator, condition, on_one_line
from .vocabulary import OF_NUMBERS, SHOE_CARD
from .words import amount_in_words

_PLAYER_WINS, _TIE = (FromCards(text, condition(text), None) for text in ("player.wins", "tie"))


class PercentPayWarning(UserWarning):
    """A pay such as "10%" in a file, which may have been meant as a share of a meter."""


@dataclass(frozen=True)
class Expression:
    text: str = field(compare=False)
    amount: Amount
    numbers: tuple[tuple[str, Fraction], ...] = field(default=(), compare=False)  # filled in

    @property
    def words(self) -> str:
        return amount_in_words(self.text, self.numbers)

    def __str__(self) -> str:
        return self.text


Pay = Fraction | Expression


def read_pay(value: object, names: Collection[str] = ()) -> Pay:
    """A net pay as people write it, or an expression that may use these names."""
    if isinstance(value, Expression):
        return value
    try:
        return numbers.net_pay(value, lowest=-MAX_PAY)
    except InputError:
        if not isinstance(value, str) or not _is_expression(value):
            raise
    return Expression(on_one_line(value), read_amount(value, names))


def stored_pay(value: Number) -> Number:
    """A pay in a file, where "10%" has always meant 0.1 to 1."""
    if numbers.is_percentage(value) and isinstance(pay := numbers.as_stored(value), Fraction):
        warnings.warn(
            f"A pay of {quoted(value)} means {plain(pay)} to 1 on the stake. For a share of a "
            "meter, name the meter under [parameters] in a game file, and write "
            f'"meter * {plain(pay)} - 1".',
            PercentPayWarning,
            stacklevel=2,
        )
        return pay
    return value


def _is_expression(text: str) -> bool:
    """It has a name, a product or a sum with decimals. "8-1" may be meant as 8 to 1."""
    words = set(re.findall(r"[^\W\d]+", text.lower())) - {"to", "for", "e"}
    return bool(words or re.search(r"[*(]|\d [-+] \d*\.\d", text))


def filled(pay: Pay, parameters: Mapping[str, Fraction]) -> Pay:
    """With numbers in place of these parameters."""
    if isinstance(pay, Fraction):
        return pay
    amount = filled_in(pay.amount, parameters)
    if isinstance(amount, Fraction):
        return checked_pay(amount)
    return Expression(pay.text, amount, (*parameters.items(), *pay.numbers))


def amount_of(pay: Pay) -> Amount:
    return pay if isinstance(pay, Fraction) else pay.amount


def pay_in_words(pay: Pay) -> str:
    if isinstance(pay, Fraction):
        return numbers.pay_text(pay)
    return Titled(f"({pay.text})" if " " in pay.text else pay.text, f"({pay.words})")


def pay_data(pay: Pay) -> Fraction | str:
    """For JSON or a bet file."""
    return pay if isinstance(pay, Fraction) else pay.text


def checked_pay(pay: Fraction) -> Fraction:
    if abs(pay) > MAX_PAY:
        raise InputError(f"It can win or lose over {MAX_PAY:,} stakes, which is the limit. Cap it.")
    return pay


def read_amount(text: str, names: Collection[str] = (), *, of_coup: bool = True) -> Amount:
    """An expression in these names, and if `of_coup`, in the cards and their bonuses."""
    translator = _AmountTranslator(text, names, of_coup)
    return translator.amount(translator.tree, 0)


class _AmountTranslator(Translator):
    example = '"meter * 0.1 - 1"'

    def __init__(self, text: str, names: Collection[str], of_coup: bool) -> None:
        super().__init__(text)
        self.names, self.of_coup = names, of_coup

    def amount(self, node: ast.expr, depth: int) -> Amount:
        if depth > language.MAX_DEPTH:
            self.too_deep(node)
        if self.of_coup and _is_about_cards_alone(node, {*WORDS, SHOE_CARD} - set(self.names)):
            return self.from_cards(node)

        def step(operation: str, *parts: ast.expr) -> Calculation:
            amounts = tuple(self.amount(part, depth + 1) for part in parts)
            return Calculation(operation, amounts, self.pointer(node))

        match node:
            case ast.Constant(int() | float()):
                return self.number(node)
            case ast.Name(name) if name in self.names:
                return name
            case ast.Name(name):
                words = WORDS if self.of_coup else []
                self.unknown(node, name, [*self.names, *words])
            case ast.Attribute(owner, "bonus") if self.of_coup:
                return self.bonus(owner)
            case ast.UnaryOp(ast.Not(), part):
                return step("not", part)
            case ast.UnaryOp(ast.USub() | ast.UAdd() as sign, part):
                parts = Fraction(0), self.amount(part, depth + 1)
                return Calculation(OPERATORS[type(sign)], parts)
            case ast.BinOp(left, ast.Div(), right):
                return step("/", left, right)
            case ast.BinOp(left, ast.Add() | ast.Sub() | ast.Mult() as sign, right):
                return step(OPERATORS[type(sign)], left, right)
            case ast.BoolOp(word, tests):
                return step("and" if isinstance(word, ast.And) else "or", *tests)
            case ast.Compare(left, [comparison], [right]) if type(comparison) in SIGNS:
                return step(SIGNS[type(comparison)], left, right)
            case ast.IfExp(test, when_true, when_false):
                return step("if", test, when_true, when_false)
            case ast.Call(ast.Name(name), arguments) if name in OF_NUMBERS:
                self.check_arguments(node, name)
                return step(name, *arguments)
            case ast.Attribute() | ast.Call() if self.of_coup:
                return self.from_cards(node)  # which says what is wrong with it
            case ast.Attribute():
                self.fail(node, "Only a pay can depend on the coup. Use numbers and parameters.")
        known = "+, -, *, /, min, max, abs, one comparison at a time, or `a if b else c`"
        self.fail(node, f"This is not in the language of amounts. Use {known}.")

    def number(self, node: ast.expr) -> Fraction:
        """Read from its text, since Python's parser has made a float of it."""
        try:
            return numbers.exact(self.spelling(node).replace("_", ""), "a number")
        except InputError as error:
            self.fail(node, str(error))

    def from_cards(self, node: ast.expr) -> FromCards:
        value, text = self.typed(node, "number"), self.spelling(node)
        if value.sort == "condition":
            return FromCards(text, value.reading, None)
        return FromCards(text, value.or_missing(), value.missing)

    def bonus(self, owner: ast.expr) -> Amount:
        """Of a hand, or of one of its cards. On a tie, the winner's and the loser's are 1."""
        hand, cards = owner, slice(None)
        if isinstance(owner, ast.Subscript):
            index = self.index(owner)
            hand, cards = owner.value, slice(index, index + 1)
        player, banker = (Bonus(seats[cards]) for seats in SEATS_OF.values())
        match hand:
            case ast.Name("player" | "banker" as side):
                return player if side == "player" else banker
            case ast.Name("winner" | "loser" as result):
                by_result = (player, banker) if result == "winner" else (banker, player)
                decided = Calculation("if", (_PLAYER_WINS, *by_result))
                return Calculation("if", (_TIE, Fraction(1), decided))
        self.fail(hand, "Only player, banker, winner or loser, or one of their cards, has a bonus.")


def _is_about_cards_alone(node: ast.expr, words: set[str]) -> bool:
    """Whether it reads the coup, and the condition language can say all of it."""
    names = {part.id for part in ast.walk(node) if isinstance(part, ast.Name)}
    reads_coup = bool(names - OF_NUMBERS.keys())
    return reads_coup and names <= words and not any(map(_is_for_amounts, ast.walk(node)))


def _is_for_amounts(node: ast.AST) -> bool:
    match node:
        case ast.Constant(float()) | ast.Div() | ast.IfExp() | ast.Attribute(_, "bonus"):
            return True
        case ast.Constant(int(number)):
            return number > language.MAX_NUMBER
    return False
