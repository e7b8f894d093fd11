"""What one slot of a sentence seems to hold. One that tells of no coup becomes a column."""

import math
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import cache
from typing import NamedTuple

from ....model.cards import BASE, CODED, MOST_CARDS, SIDES, Rank, winner_of
from .. import cells, spellings
from ..names import read_name
from .script import TOTALS, Coup, Moment, Use, column_for
from .sentences import Sentence, SentenceSlot

AGREES, SURE = 0.8, 0.95  # shares of the times that a sentence comes
FEW = 3  # times that a sentence must come before its slots can be judged by their values
VARIED = 5  # distinct values, of cards or totals
OWN_USES = 3  # of what a sentence says by its words: a winner, the fate of a bet, and a mark

_MOST_MARKED = 0.6  # of the coups


class SlotOf(NamedTuple):
    sentence: Sentence
    place: int  # past the last slot, for what the sentence itself says

    @property
    def is_a_side(self) -> bool:
        return self.place in self.sentence.sides

    @property
    def slot(self) -> SentenceSlot:
        return self.sentence.slots[self.place]


class Occurrence(NamedTuple):
    """One time that a sentence came."""

    coup: Coup
    moment: Moment


def is_of_a_bet(at: SlotOf) -> bool:
    return at.slot.name.has("bet", "stake") or read_name(column_for(*at)).has("bet", "stake")


def is_followed_by_a_number(at: SlotOf) -> bool:
    """As in "Banker wins: 45", "Banker won 45 times" and "Ties: 9"."""
    slots = at.sentence.slots
    kinds = [slot.kind for slot in slots[at.place : at.place + 2]]
    if at.place < 0 or kinds != ["side", "n"]:
        return False
    between, unit = slots[at.place].after, slots[at.place + 1].sequel.partition(" ")[0]
    if _is_paid(at):
        return False
    if unit in ("times", "games", "hands", "rounds", "coups"):
        return True
    says_wins = read_name(between).only("win", "count", "share", "hand", "coups")
    return says_wins and not re.search(r"[!(,.-]", between)


def _is_paid(at: SlotOf) -> bool:
    """As in "Player won $10", where that is whoever bets, whichever side won."""
    following = at.sentence.slots[at.place + 1 : at.place + 2]
    numbers = (f"{slot.before}#{slot.after}" for slot in following if slot.kind == "n")
    return any(re.fullmatch(r"[\w :]*([$€£¥]#.*|# ?[$€£¥].*)", text) for text in numbers)


def names_a_result(at: SlotOf) -> bool:
    sentence, slot, name = at.sentence, at.slot, at.slot.name
    words = set(f"{slot.label} {slot.sequel}".split())
    if name.has("stake", "history", "share") or words & {"you", "bet", "if", "who"} or _is_paid(at):
        return False
    has_two_more = len(sentence.slots) > at.place + 2
    is_a_score = has_two_more and len(sentence.sides) < 2 and "%" not in sentence.template
    if is_followed_by_a_number(at) and not is_a_score and not read_name(slot.label).has("result"):
        return False  # it is a tally
    is_bare = sentence.words in ("", "a", "it a", "it is a", "game")
    is_announced = is_bare and slot.after.startswith(("!", " game"))
    return (name.has("win", "result") or is_announced) and name.strange < 4


def holds_cards(at: SlotOf, values: Counter[str], *, bare: bool) -> bool:
    """Unless the log's cards are `bare` of suits, a number alone is no card."""
    slot, cards = at.slot, [card for text in values for card in text.split()]
    if slot.kind == "side" or cells.NOT_PLAYED.search(slot.label + " " + slot.sequel):
        return False
    is_a_deck = sum(each.kind == "cards" for each in at.sentence.slots) > MOST_CARDS
    is_too_long = max(len(text.split()) for text in values) > MOST_CARDS
    never_changes = len(values) == 1 and values.total() >= FEW
    if is_a_deck or is_too_long or never_changes or are_figures(values):
        return False
    if slot.kind == "cards" and not all(card.lstrip("+-").isdigit() for card in cards):
        return True
    name = read_name(f"player {slot.label}")
    if slot.kind == "cards":
        numbers = [int(card) for card in cards if len(card) < 3]
        of_a_side = not name.has("win", "result", "total") or name.has("card", "hand")
        return of_a_side and len(set(numbers)) >= min(VARIED, len(cards) / 2)
    if not bare or any(points_in(card) < 0 for card in cards):
        return False
    has_faces = any(card.isalpha() for card in cards)
    named = (name.has("card") or name.number == 3) and not name.has("total", "other", "coup")
    return has_faces or (named and len(values) >= min(VARIED, values.total()))


def are_figures(values: Counter[str]) -> bool:
    """Whether these are lists of plain numbers, some of which are too high for a rank."""
    sizes = [abs(cells.amount(word)) for text in values for word in text.split()]
    return all(map(math.isfinite, sizes)) and max(sizes) > Rank.KING + 1


def names_a_loser(sentence: Sentence) -> bool:
    """As "You lose" does, where you are one of the sides."""
    return len(sentence.slots) == len(sentence.sides) == 1 and sentence.slots[0].name.only("lose")


def names_a_total(at: SlotOf, values: Counter[str]) -> bool:
    name = read_name(at.slot.label) if at.slot.label else at.slot.name
    if name.is_money or name.has("other", "bet", "win", "count", "coups", "coup", "tie", "lose"):
        return False
    small = sum(times for text, times in values.items() if 0 <= cells.total(text) < 3 * BASE)
    of_a_card = name.has("card") and at.place and at.sentence.slots[at.place - 1].kind != "side"
    varied = len(values) > 1 or values.total() < FEW or "0" in values
    return name.has("total") and not of_a_card and varied and small >= SURE * values.total()


@cache
def points_in(card: str) -> int:
    """Below 0 if it is no card."""
    code = spellings.card(card, {}) if len(card) < 4 else -1
    return CODED[code].points if code >= 0 else -Rank.KING * BASE


def total_of(hand: list[str]) -> int:
    return sum(map(points_in, hand)) % BASE


def implied_winner(coup: Coup) -> str:
    if coup.has_totals:
        player, banker = (cells.total(coup.cells[TOTALS[side]]) % BASE for side in SIDES)
        return winner_of(player, banker)
    return winner_of(*(total_of(coup.hands[side]) for side in SIDES)) if coup.is_dealt else ""


def is_the_total(text: str, before: list[str], after: list[str]) -> bool:
    is_small = text.isdecimal() and len(text) < 3
    return is_small and len(after) > 1 and int(text) % BASE == total_of(after)


def is_shown_again(text: str, before: list[str], after: list[str]) -> bool:
    return text in before


def share_of(
    occurrences: list[Occurrence], at: SlotOf, holds: Callable[[str, list[str], list[str]], bool]
) -> float:
    """How often something holds of a slot's text and of its side's hand, before it and after."""
    place = at.place
    found = (
        holds(moment.printed.filling[place], moment.before[side], moment.after[side])
        for _, moment in occurrences
        for side in moment.owners[place : place + 1]
    )
    return sum(found) / max(1, len(occurrences))


class Columns:
    def __init__(
        self,
        values: Mapping[SlotOf, Counter[str]],
        occurrences: Mapping[Sentence, list[Occurrence]],
        coups: int,
    ) -> None:
        self._values, self._occurrences, self._coups = values, occurrences, coups
        sides = (at for at in values if at.is_a_side)
        self._of_bets = {column_for(*at) for at in sides if is_of_a_bet(at)}

    def uses(self, in_play: Collection[Sentence]) -> Iterator[tuple[SlotOf, Use]]:
        for at, values in self._values.items():
            if at.sentence in in_play and (use := self._use_for(at, values)):
                yield at, use
        for sentence in in_play:
            if len(self._occurrences[sentence]) >= FEW:
                own = enumerate([_fate(sentence), self._mark(sentence)], len(sentence.slots) + 1)
                yield from ((SlotOf(sentence, place), use) for place, use in own if use)

    def _mark(self, sentence: Sentence) -> Use | None:
        """A sentence that announces a natural or a pair. One that comes in most coups is a menu."""
        fillings = (moment.printed.filling for _, moment in self._occurrences[sentence])
        by_sides = Counter(tuple(filling[n] for n in sentence.sides) for filling in fillings)
        is_a_menu = max(by_sides.values()) > _MOST_MARKED * self._coups
        if is_a_menu or not cells.may_be_a_mark(sentence.template):
            return None
        if cells.says_natural(sentence.template) == 1:
            return Use("column", "natural", "yes")
        if "pair" not in sentence.words.split():
            return None
        return Use("side column" if len(sentence.sides) == 1 else "column", "pair", "yes")

    def _use_for(self, at: SlotOf, values: Counter[str]) -> Use | None:
        sentence, place = at
        slot, column = sentence.slots[place], column_for(sentence, place)
        if slot.kind == "n" and column in self._of_bets:  # both prompts may say "bet"
            column += " amount"
        occurrences = self._occurrences[sentence]
        coups = len({id(coup) for coup, _ in occurrences})
        once = coups >= SURE * len(occurrences)
        if slot.kind == "side":
            return Use("column", column) if once and self._is_a_choice(at, coups) else None
        if slot.kind == "cards":
            shown_again = share_of(occurrences, at, is_shown_again) >= SURE
            unplayed = shown_again or len(values) < FEW or cells.NOT_PLAYED.search(sentence.words)
            if unplayed or (are_figures(values) and not self._may_be_numbered_cards(occurrences)):
                return None
            return Use("side column" if sentence.sides and not once else "column", column)
        if is_followed_by_a_number(SlotOf(sentence, place - 1)) and not slot.name.is_money:
            name = read_name(f"{sentence.slots[place - 1].label} {slot.label}")
            are_digits = all(re.fullmatch(r"\d", text) for text in values)
            counts = name.has("win", "count") or not are_digits
            counts |= "tie" in self._values[SlotOf(sentence, place - 1)]
            if counts and not name.has("bet", "other", "stake") and not self._is_a_menu(sentence):
                return Use("tally")
        owner = SlotOf(sentence, sentence.owners[place] or 0)
        several = not once or len(sentence.sides) > 1
        if sentence.sides and several and owner.place == place - 1:
            return Use("side column", column)
        name = read_name(column)
        is_an_amount = bool(slot.label) and (
            name.is_money or name.has("bet", "shoe", "win", "lose")
        )
        is_a_hint = slot.before.endswith(("(", "[")) or not is_an_amount
        return None if len(values) == 1 and is_a_hint else Use("column", column)

    def _may_be_numbered_cards(self, occurrences: list[Occurrence]) -> bool:
        """They come with most coups, which have no other cards."""
        return sum(not coup.is_dealt for coup, _ in occurrences) >= AGREES * self._coups

    def _is_a_menu(self, sentence: Sentence) -> bool:
        """As "1-Player, 2-Banker, 3-Tie: 2" is, in which only the answer changes."""
        *choices, _ = (self._values[SlotOf(sentence, n)] for n in range(len(sentence.slots)))
        steady = all(len(values) == 1 for values in choices)
        return steady and len(sentence.sides) > 2 and len(self._occurrences[sentence]) >= FEW

    def _is_a_choice(self, at: SlotOf, coups: int) -> bool:
        """Whether a side is the user's bet or another result, and not part of a menu or a label."""
        sentence, place = at
        steady = [n for n in sentence.sides if len(self._values[SlotOf(sentence, n)]) == 1]
        if place not in steady:
            return is_of_a_bet(at) or coups >= AGREES * self._coups
        earlier = [self._values[SlotOf(sentence, n)].keys() for n in steady if n < place]
        ends_the_line = place == len(sentence.slots) - 1 and not at.slot.after.strip(".!")
        answers_a_menu = ends_the_line and len(earlier) > 2
        return is_of_a_bet(at) and coups >= FEW and (len(steady) == 1 or answers_a_menu)


def _fate(sentence: Sentence) -> Use | None:
    words = sentence.words.split()
    fates = {cells.fate(word) for word in words if len(word) > 2} & {cells.WON, cells.LOST}
    if "you" in words and len(fates) == 1 and "?" not in sentence.template:
        return Use("column", "result of the bet", "won" if cells.WON in fates else "lost")
    return None
