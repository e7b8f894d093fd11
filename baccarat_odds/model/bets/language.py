"""The condition language. Python's parser gives a tree, which is translated and never run."""

import ast
import re
from collections.abc import Callable, Collection
from functools import lru_cache, partial
from typing import NoReturn

from ...support.errors import InputError, argument, quoted, suggestion
from ..cards import MOST_CARDS, RANK_WORDS, SIDES, SUIT_WORDS
from ..readings import Arithmetic, Logic, Reading, Relation, constant, steps
from ..seats import SEATS, STARTS
from . import vocabulary as words
from .vocabulary import CARD_WORDS, FUNCTIONS, HAND_WORDS, HANDS, OF_NUMBERS, CardWord, Sort, Value

MAX_LENGTH = 2_000
MAX_DEPTH = 40
MAX_STEPS = 3_000
MAX_NUMBER = 1_000
MAX_VALUE = 10**9  # of any step, so that none can overflow

_TWO_TOTALS = ["player.total", "banker.total"]

WORDS = [*HANDS, words.FIRST_FOUR, *words.COUP_WORDS, *FUNCTIONS, *OF_NUMBERS]
SIGNS: dict[type, Relation] = {
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
}
OPERATORS: dict[type, Arithmetic] = {
    ast.Add: "+",
    ast.UAdd: "+",
    ast.Sub: "-",
    ast.USub: "-",
    ast.Mult: "*",
}
_SLIPS = {
    r"\b(player|banker) +(?!and\b|or\b)[a-z]": "Use a dot, as in player.natural.",
    r"[^=!<>]=[^=]": "Compare with ==, not =.",
    r"\d(:| to | for )\d": "In an expression, a pay of 8:1 is just 8.",
    r"\bif\b(?!.*\belse\b)": "An `if` needs an `else`.",
}
_NAMED: dict[Sort, tuple[dict[str, int], str]] = {
    "rank": ({word: n for word, n in RANK_WORDS.items() if word != "1"}, '"A", "2" to "K"'),
    "suit": (SUIT_WORDS, '"c", "d", "h" or "s"'),
    "color": ({"black": 0, "red": 1}, '"red" or "black"'),
}


@lru_cache(maxsize=1024)
def condition(text: str) -> Reading:
    """A reading that is true for the coups that meet a condition."""
    return Translator(text).whole("condition").reading


def expression(text: str) -> Value:
    """A value of any sort, to group coups by. Only here may "winner" stand alone."""
    return words.winner() if text.strip() == "winner" else Translator(text).whole()


def check_reads_cards_alone(text: str, names: Collection[str]) -> None:
    """Refuse a condition that uses one of a game's parameters or draws."""
    translator = Translator(text)
    for node in ast.walk(translator.tree):
        if isinstance(node, ast.Name) and node.id in names:
            remedy = f'Use it in the pay, as in "5 if {node.id} == 3 else -1".'
            translator.fail(node, f"A condition reads the cards alone, and not {node.id}. {remedy}")


def check_steps(reading: Reading) -> None:
    if (cost := len(steps(reading))) > MAX_STEPS:
        raise InputError(
            f"It takes {cost:,} steps for each coup, and the limit is {MAX_STEPS:,}. Simplify it."
        )


def on_one_line(text: str) -> str:
    # Line breaks are spaces, so a comment must end at its own.
    return " ".join(re.sub(r"#.*", "", text).split())


class Translator:
    """The tree of some text. An error points into that text."""

    example = '"tie and cards == 6"'

    def __init__(self, text: str) -> None:
        if len(text) > MAX_LENGTH:
            raise InputError(
                f"The condition has {len(text):,} characters, and the limit is {MAX_LENGTH:,}. "
                "Shorten it with `in (...)` or count(...), or split it over several lines of the "
                "bet."
            )
        text = on_one_line(text).translate(str.maketrans("“”‘’", "\"\"''"))
        # Python's parser would warn of "7and", and of an unknown escape.
        text = re.sub(r"(?<=[\d.])(?<![a-z\]]\.)(?=(?:and|or|not|in|is|if|else|for)\b)", " ", text)
        self.text, self.depth = text, 0
        if stray := re.search(r"\\[^xuUN0-3]", text):
            self.fail(stray.start(), "A backslash means nothing here. Leave it out.")
        try:
            self.tree = ast.parse(text, mode="eval").body
        except SyntaxError as error:
            if "nested" in error.msg:
                self.too_deep(0)
            hint = "".join(f" {mend}" for slip, mend in _SLIPS.items() if re.search(slip, text))
            column = error.offset - 1 if error.offset else len(text)
            self.fail(column, f"Cannot read this.{hint} Write it like {self.example}.")
        except (ValueError, RecursionError, MemoryError):
            self.too_deep(0)

    def whole(self, sort: Sort | None = None) -> Value:
        return self.typed(self.tree, sort) if sort else self.value(self.tree)

    def fail(self, place: ast.expr | ast.keyword | int, message: str, tail: str = "") -> NoReturn:
        raise InputError(f"{message}\n{self.pointer(place, tail)}") from None

    def pointer(self, place: ast.expr | ast.keyword | int, tail: str = "") -> str:
        """The text, with carets under a node, or under its last characters `tail`."""
        start, end = (place, place + 1) if isinstance(place, int) else self.columns(place)
        start = end - len(tail) if tail else start
        left = max(0, start - 40)
        shown = "".join(c if c.isprintable() else "?" for c in self.text[left : left + 74])
        carets = (" " * (start - left) + "^" * (end - start))[:74]
        return f"    {shown}\n    {carets}"

    def spelling(self, node: ast.expr) -> str:
        return self.text[slice(*self.columns(node))]

    def columns(self, node: ast.expr | ast.keyword) -> tuple[int, int]:
        raw = self.text.encode()  # the tree counts bytes
        return len(raw[: node.col_offset].decode()), len(raw[: node.end_col_offset].decode())

    def too_deep(self, place: ast.expr | int) -> NoReturn:
        self.fail(place, f"This is nested over {MAX_DEPTH} deep, which is the limit. Flatten it.")

    def typed(self, node: ast.expr, sort: Sort) -> Value:
        """A value of the sort wanted. As in Python, a condition counts as 0 or 1."""
        if sort in _NAMED and isinstance(node, ast.Constant):
            names, choices = _NAMED[sort]
            if not isinstance(node.value, str) or node.value.lower() not in names:
                self.fail(node, f"{node.value!r:.40} is no {sort}. Write {choices}, in quotes.")
            return Value(constant(names[node.value.lower()]), sort)
        value = self.value(node)
        if value.sort != sort and (value.sort, sort) != ("condition", "number"):
            remedy = "Compare it with something" if sort == "condition" else "Use like with like"
            self.fail(node, f"This is a {value.sort}, where a {sort} is needed. {remedy}.")
        return value

    def value(self, node: ast.expr) -> Value:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            self.too_deep(node)
        value = self.translate(node)
        self.depth -= 1
        if value.reading.bound > MAX_VALUE:
            self.fail(node, f"This could pass {MAX_VALUE:,}, which is the limit. Multiply less.")
        return value

    def translate(self, node: ast.expr) -> Value:
        match node:
            case ast.Constant(bool(truth)):
                return Value(constant(int(truth)), "condition")
            case ast.Constant(int(number)) if number <= MAX_NUMBER:
                return words.number(number)
            case ast.Constant(str()):
                self.fail(node, "Text can only be compared with a card's .rank, .suit or .color.")
            case ast.Constant():
                self.fail(node, f"Use a whole number up to {MAX_NUMBER:,}.")
            case ast.BoolOp(operator, parts):
                operation: Logic = "and" if isinstance(operator, ast.And) else "or"
                return words.logic(operation, [self.typed(part, "condition") for part in parts])
            case ast.UnaryOp(ast.Not(), part):
                return words.logic("not", [self.typed(part, "condition")])
            case ast.UnaryOp(ast.USub() | ast.UAdd() as sign, part):
                return self.arithmetic(words.number(0), sign, part)
            case ast.BinOp(left, ast.Add() | ast.Sub() | ast.Mult() as sign, right):
                return self.arithmetic(self.typed(left, "number"), sign, right)
            case ast.BinOp(left, ast.Mod(), ast.Constant(int(divisor)) as right) if divisor > 0:
                return words.arithmetic("%", self.typed(left, "number"), self.value(right))
            case ast.BinOp(_, ast.Mod(), right):
                self.fail(right, "After % must come a whole number above 0, as in margin % 2.")
            case ast.Compare(left, operators, rights):
                return words.logic("and", map(self.comparison, [left, *rights], operators, rights))
            case ast.Name() | ast.Attribute() | ast.Subscript():
                return self.word(node)
            case ast.Call():
                return self.call(node)
            case ast.Tuple():
                self.fail(node, f"Give each apart, as in {argument('by', _TWO_TOTALS)}.")
        known = "and, or, not, comparisons, in, +, -, * or %"
        self.fail(node, f"This is not in the language. Use {known}.")

    def arithmetic(self, left: Value, sign: ast.AST, right: ast.expr) -> Value:
        return words.arithmetic(OPERATORS[type(sign)], left, self.typed(right, "number"))

    def comparison(self, left: ast.expr, operator: ast.cmpop, right: ast.expr) -> Value:
        if isinstance(operator, ast.In):
            return words.logic("or", self.compared(left, "==", self.items(right)))
        if isinstance(operator, ast.NotIn):
            return words.logic("and", self.compared(left, "!=", self.items(right)))
        if type(operator) not in SIGNS:
            self.fail(right, "Compare with == or !=, not with `is`.")
        return self.compared(left, SIGNS[type(operator)], [right])[0]

    def compared(self, left: ast.expr, sign: Relation, rights: list[ast.expr]) -> list[Value]:
        # The side that is not a literal says what the literals on the other side mean.
        lead = None if isinstance(left, ast.Constant) else self.value(left)
        results = []
        for right in rights:
            known = lead or self.value(right)
            sort: Sort = "number" if known.sort == "condition" else known.sort
            if sort != "number" and sign not in ("==", "!="):
                hint = ", or .order, from ace 1 to king 13" if sort == "rank" else ""
                self.fail(left, f"A {sort} has no order. Use ==, != or in (...){hint}.")
            pair = (lead, self.typed(right, sort)) if lead else (self.typed(left, sort), known)
            results.append(words.compare(pair[0], sign, pair[1]))
        return results

    def items(self, node: ast.expr) -> list[ast.expr]:
        if not isinstance(node, ast.Tuple | ast.List | ast.Set):
            return [node]
        return node.elts or self.fail(node, "This list is empty. Put a value in it.")

    def word(self, node: ast.expr) -> Value:
        match node:
            case ast.Name(name) if name in words.COUP_WORDS:
                return words.COUP_WORDS[name]()
            case ast.Name(name) if name in HANDS:
                side = name if name in SIDES else "banker"
                totals = f"{name}.start (its two-card total) or {name}.total (its final one)"
                self.fail(node, f"Say what about the hand, as in {side}.wins, {totals}.")
            case ast.Attribute(ast.Name(words.FIRST_FOUR), name) if name in words.FIRST_FOUR_WORDS:
                return HAND_WORDS[name](STARTS)
            case ast.Name(words.FIRST_FOUR) | ast.Attribute(ast.Name(words.FIRST_FOUR)):
                known = ".flush, .straight, .count(...) and .of_a_kind(...)"
                self.fail(node, f"first_four has {known}.")
            case ast.Name(name) if name in FUNCTIONS:
                self.fail(node, 'Say what to count, as in count(rank="K") or of_a_kind(2).')
            case ast.Name(name) if name in OF_NUMBERS:
                self.fail(node, "Say of what, as in max(player.total, banker.total).")
            case ast.Name(words.SHOE_CARD):
                self.fail(node, "Say which of the shoe's next six cards, as in card[4].points.")
            case ast.Name(name):
                of_hands = [f"{hand}.{word}" for hand in HANDS for word in HAND_WORDS]
                self.unknown(node, name, [*WORDS, *of_hands] if "_" in name else WORDS)
            case ast.Attribute(ast.Subscript() as which, name):
                read = self.card(which)
                self.check_not_bonus(node)
                if name not in CARD_WORDS:
                    self.unknown(node, name, list(CARD_WORDS))
                return read(name)
            case ast.Attribute(owner, name):
                hand = self.hand(owner)
                if name in FUNCTIONS:
                    self.fail(node, 'Say what to count, as in player.count(rank="K").')
                self.check_not_bonus(node)
                if name not in HAND_WORDS:
                    self.unknown(node, name, [*HAND_WORDS, *FUNCTIONS])
                return hand(HAND_WORDS[name])
            case ast.Subscript():
                self.card(node)
        self.fail(node, "Say what about the card: .points, .order, .rank, .suit or .color.")

    def check_not_bonus(self, node: ast.Attribute) -> None:
        if node.attr == "bonus":
            remedy = 'Use it in the pay, as in "5 if player.bonus > 1 else -1".'
            self.fail(node, f"A condition reads the cards alone, and no bonus. {remedy}", node.attr)

    def unknown(self, node: ast.expr, name: str, known: list[str]) -> NoReturn:
        self.fail(node, f"Unknown name {quoted(name)}. {suggestion(name, known)}", name)

    def hand(self, node: ast.expr) -> words.Whose:
        if not isinstance(node, ast.Name) or node.id == words.FIRST_FOUR:
            self.fail(node, "Only player, banker, winner or loser can stand here.")
        return HANDS.get(node.id) or self.unknown(node, node.id, list(HANDS))

    def card(self, node: ast.Subscript) -> Callable[[CardWord], Value]:
        match node.value, node.slice:
            case ast.Name(words.SHOE_CARD), ast.Constant(int(place)) if place < MOST_CARDS:
                return partial(words.card_in_shoe, place=place)
            case ast.Name(words.SHOE_CARD | "cards"), _:
                self.fail(node, "The shoe's next six cards are card[0] to card[5].")
        hand, index = self.hand(node.value), self.index(node)
        return lambda word: hand(lambda seats: words.card_value(word, seats[index]))

    def index(self, node: ast.Subscript) -> int:
        match node.slice:
            case ast.Constant(int(index)) if index in (0, 1, 2):
                return index
        self.fail(node.slice, "A hand has at most three cards. Use [0], [1] or [2].")

    def call(self, node: ast.Call) -> Value:
        match node.func:
            case ast.Name(name) if name in OF_NUMBERS:
                self.check_arguments(node, name)
                parts = (self.typed(part, "number") for part in node.args)
                return words.arithmetic(OF_NUMBERS[name], *parts)
            case ast.Name(name) if name in FUNCTIONS:
                return self.counter(node, name)(SEATS)
            case ast.Attribute(ast.Name(words.FIRST_FOUR), name) if name in FUNCTIONS:
                return self.counter(node, name)(STARTS)
            case ast.Attribute(owner, name) if name in FUNCTIONS:
                return self.hand(owner)(self.counter(node, name))
            case ast.Name(name):
                self.unknown(node.func, name, [*FUNCTIONS, *OF_NUMBERS])
            case ast.Attribute(_, name):
                self.unknown(node.func, name, list(FUNCTIONS))
        self.fail(node.func, "Only count, of_a_kind, min, max and abs can be called.")

    def check_arguments(self, node: ast.Call, operation: str) -> None:
        if operation == "abs" and (len(node.args) != 1 or node.keywords):
            self.fail(node, "Give one number, as in abs(player.start - banker.start).")
        if operation != "abs" and (len(node.args) < 2 or node.keywords):
            self.fail(node, f"Give two numbers or more, as in {operation}(player.total, 5).")

    def counter(self, node: ast.Call, name: str) -> words.HandWord:
        if name == "of_a_kind":
            if len(node.args) != 1 or node.keywords:
                self.fail(node, "Give one number, as in of_a_kind(3).")
            return partial(words.of_a_kind, times=self.typed(node.args[0], "number"))
        if node.args or not node.keywords:
            self.fail(node, 'Count by points, rank, suit or color, as in count(rank="K").')
        wanted: dict[CardWord, tuple[Value, ...]] = {}
        for keyword in node.keywords:
            if keyword.arg in wanted:
                self.fail(keyword, f"This is given twice. For either, write {keyword.arg}=(a, b).")
            if keyword.arg not in CARD_WORDS:
                hint = suggestion(keyword.arg, CARD_WORDS)
                self.fail(keyword, f"Cannot count by {quoted(keyword.arg)}. {hint}")
            sort, items = CARD_WORDS[keyword.arg], self.items(keyword.value)
            wanted[keyword.arg] = tuple(self.typed(item, sort) for item in items)
        return partial(words.count, wanted=tuple(wanted.items()))
