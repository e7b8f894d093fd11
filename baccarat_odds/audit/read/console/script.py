"""What each sentence of a log is for, and the coups that follow from that."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache, partial
from typing import Literal, NamedTuple, get_args

from ....model.cards import SIDES
from ....support.errors import InputError, choose, quoted
from .. import cells
from ..account import Account
from ..names import read_name
from .sentences import Printed, Sentence, plain

Purpose = Literal["_", "cards", "total", "winner", "tally", "column", "side column"]
# The columns that the script fills.
HANDS: dict[str, str] = {side: f"{side} cards" for side in SIDES}
TOTALS: dict[str, str] = {side: f"{side} total" for side in SIDES}
WINNER = "winner"
_UNNAMED = {"side": "answer", "cards": "cards", "n": "figure"}
_BESIDE_A_BLANK = r"[|│]* ?\{cards\} ?[|│] ?[|│]*"  # in the first of two columns
_MOST_SENTENCES = 100_000


class Use(NamedTuple):
    """What a slot is for. One with a `value` fills no slot: the sentence itself says that."""

    purpose: Purpose = "_"
    column: str = ""
    value: str = ""

    def __str__(self) -> str:
        """As in "total", "column:balance" and "winner=tie"."""
        text = f"{self.purpose}:{self.column}" if self.column else self.purpose
        return f"{text}={self.value}" if self.value else text

    @classmethod
    def read(cls, text: str) -> "Use":
        text, _, value = text.strip().partition("=")
        purpose, _, column = text.partition(":")
        return cls(choose(purpose, get_args(Purpose), "use of a slot"), column, value)


Uses = tuple[Use, ...]
CardsBySide = dict[str, list[str]]


def column_for(sentence: Sentence, place: int) -> str:
    """A slot's name: the words before it, or else after it, or else those that open the line."""
    slot, earlier = sentence.slots[place], sentence.slots[:place]
    opening = next(filter(None, (each.label or plain(each.before) for each in earlier)), "")
    if slot.label or (slot.sequel and (slot.kind == "side" or not opening)):
        name = slot.label or slot.sequel
    elif opening:
        name = f"{opening} amount" if slot.kind == "n" else opening
    else:
        name = _UNNAMED[slot.kind]
    if slot.kind == "n" and name in ("natural", "pair"):  # which are the columns of marks
        name += " amount"
    twins = sum(each.kind == slot.kind and each.label == slot.label != "" for each in earlier)
    return " ".join(name.split()[-8:]) + "'" * twins


class Script:
    """`opens` has the sentences with which a coup begins."""

    def __init__(self, uses: Mapping[str, Uses], opens: Iterable[str] = ()) -> None:
        self.uses, self.opens = dict(uses), frozenset(opens)

    @classmethod
    def read(cls, sentences: Mapping[str, str], opens: Iterable[str]) -> "Script":
        texts = {key: text.split(",") for key, text in sentences.items() if text}
        return cls({key: tuple(map(Use.read, uses)) for key, uses in texts.items()}, opens)

    def written(self) -> dict[str, str]:
        return {template: ", ".join(map(str, uses)) for template, uses in self.uses.items() if uses}

    def uses_of(self, sentence: Sentence) -> Uses | None:
        """None for a sentence that the script does not know."""
        uses = self.uses.get(sentence.template)
        if uses is not None and sum(not use.value for use in uses) != len(sentence.slots):
            raise InputError(
                f"The layout needs {len(sentence.slots)} uses for {quoted(sentence.template, 80)}, "
                "one for each slot. Write _ for a slot that has none."
            )
        return uses

    @cached_property
    def has_cards(self) -> bool:
        return any(Use("cards") in uses for uses in self.uses.values())

    def lacks_its_hand(self, sentence: Sentence) -> bool:
        """Whether it begins as one with a hand does, and then has neither cards nor words."""
        text, starts = sentence.template, self._before_hands
        rests = (text.removeprefix(start) for start in starts if text.startswith(start))
        cut_off = any(text == start.rstrip() for start in starts)
        return cut_off or any(re.match(r"[^\w{]*$|[^\w{(\[\'\"]{2}", rest) for rest in rests)

    @cached_property
    def _before_hands(self) -> set[str]:
        """How sentences with a side's cards begin. One for a third card may rightly have none."""
        with_cards = (template for template, uses in self.uses.items() if Use("cards") in uses)
        starts = {
            template.partition("{cards}")[0] for template in with_cards if "{cards}" in template
        }
        named = {start: read_name(start.replace("{side}", "player")) for start in starts}
        return {start for start, name in named.items() if "{side}" in start and name.number is None}

    def borrowed(self, sentence: Sentence) -> Uses:
        """For a rare sentence: the uses of a known one with all of whose slots it begins."""
        known: Uses = ()
        start = ""
        for count, slot in enumerate(sentence.slots, 1):
            start += f"{slot.before}{{{slot.kind}}}"
            ending = slot.after[:5] if slot.kind == "side" else ""
            for template, uses in self.uses.items():
                of_slots = tuple(use for use in uses if not use.value)
                if template.startswith(start + ending) and len(of_slots) == count:
                    known = of_slots
        return known + tuple(
            Use("column", column_for(sentence, place)) if slot.kind == "n" else Use()
            for place, slot in enumerate(sentence.slots[len(known) :], len(known))
        )


@dataclass(slots=True)
class Coup:
    """One coup, as far as it has been told."""

    line: int = 0
    hands: CardsBySide = field(default_factory=lambda: {"player": [], "banker": []})
    cells: dict[str, str] = field(default_factory=dict)
    moments: list["Moment"] = field(default_factory=list)  # kept only while a script is learnt

    @property
    def is_dealt(self) -> bool:
        return len(self.hands["player"]) > 1 and len(self.hands["banker"]) > 1

    @property
    def has_totals(self) -> bool:
        return TOTALS["player"] in self.cells and TOTALS["banker"] in self.cells

    def record(self) -> dict[str, str]:
        hands = {HANDS[side]: " ".join(hand) for side, hand in self.hands.items() if hand}
        return hands | self.cells


class Moment(NamedTuple):
    """A sentence, with each slot's side, and the hands as they stood before it and after."""

    printed: Printed
    owners: list[str]
    before: CardsBySide
    after: CardsBySide


class _Steps:
    """A sentence's uses by purpose, each with the place of its slot."""

    def __init__(self, sentence: Sentence, script: Script) -> None:
        known = script.uses_of(sentence)
        uses = list(enumerate(script.borrowed(sentence) if known is None else known))
        self.cards = [n for n, use in uses if use.purpose == "cards"]
        self.totals = [n for n, use in uses if use.purpose == "total"]
        self.winners = [(n, use.value) for n, use in uses if use.purpose == "winner"]
        self.columns = [(n, use) for n, use in uses if use.column]
        self.opens = sentence.template in script.opens
        self.is_of_a_side = bool(sentence.sides or self.cards or self.totals)
        is_a_tally = any(use.purpose == "tally" for _, use in uses)
        self.is_remark = is_a_tally or (known is None and not self.cards)
        self.is_known = known is not None or bool(self.cards or self.winners)
        self.is_damaged = not self.cards and script.lacks_its_hand(sentence)
        self.has_stray_suits = sentence.template.count("{suit}") > 1 and not script.has_cards


class CoupReader:
    """Follows a script. A hand belongs to the last side named. One card is added to it, and a list
    that extends it replaces it. Any other list starts the next coup."""

    def __init__(self, script: Script, account: Account, *, learning: bool = False) -> None:
        self._script, self._account, self._learning = script, account, learning
        self._steps_for = lru_cache(_MOST_SENTENCES)(partial(_Steps, script=script))
        self._named: list[str] = ["player"]  # by the last sentence that named any side

    def coups(self, transcript: Iterable[Printed]) -> Iterator[Coup]:
        coup = Coup()
        for printed in transcript:
            steps = self._steps_for(printed.sentence)
            owners = self._owners(printed) if steps.is_of_a_side or self._learning else []
            shown: CardsBySide = {}  # the cards that it gives each side
            for place in steps.cards:
                side, cards = owners[place], printed.filling[place].split()
                shown[side] = shown[side] + cards if side in shown else cards
            if self._ends(coup, steps, owners, shown):
                yield coup
                coup = Coup()
            if self._learning:
                before, coup.hands = coup.hands, dict(coup.hands)
                coup.moments.append(Moment(printed, owners, before, coup.hands))
            self._add(coup, printed, steps, owners, shown)
        if coup.line:
            yield coup

    def _owners(self, printed: Printed) -> list[str]:
        sentence, filling = printed.sentence, printed.filling
        if len(sentence.sides) == 1 and (side := filling[sentence.sides[0]]) in HANDS:
            self._named = [side]  # the usual case, kept quick
            return self._named * len(filling)
        if named := [filling[n] for n in sentence.sides if filling[n] in HANDS]:
            self._named = named
            owners = [filling[n or 0] for n in sentence.owners]
            return [owner if owner in HANDS else named[-1] for owner in owners]
        if len(self._named) == len(filling) == len(SIDES) and not sentence.words:
            return self._named  # beneath a heading such as "Player | Banker"
        if len(self._named) == len(SIDES) and re.fullmatch(_BESIDE_A_BLANK, sentence.template):
            return self._named[:1]
        return self._named[-1:] * len(filling)

    def _ends(self, coup: Coup, steps: _Steps, owners: list[str], shown: CardsBySide) -> bool:
        """Whether this sentence belongs to the next coup."""
        decided = WINNER in coup.cells
        if steps.opens and (decided or coup.is_dealt or (coup.has_totals and not steps.cards)):
            return True
        for side in shown:
            hand, cards = coup.hands[side], shown[side]
            if hand and len(cards) > 1 and _grown(hand, cards) is None:
                return True
            if decided and coup.is_dealt and cards != hand and not self._script.opens:
                return True
        if self._script.opens or any(coup.hands.values()):
            return False
        again = any(TOTALS[owners[place]] in coup.cells for place in steps.totals)
        return decided and bool(steps.winners or again)

    def _add(
        self, coup: Coup, printed: Printed, steps: _Steps, owners: list[str], shown: CardsBySide
    ) -> None:
        filling, found = printed.filling, coup.cells
        if not coup.line and (steps.cards or steps.totals or steps.winners):
            coup.line = printed.line
        for side in shown:
            hand, cards = coup.hands[side], shown[side]
            grown = hand + cards if len(cards) == 1 or not hand else _grown(hand, cards) or cards
            if len(grown) > len(hand):
                found.pop(TOTALS[side], None)  # it was of fewer cards
            coup.hands[side] = grown
        for place in steps.totals:
            found[TOTALS[owners[place]]] = filling[place]
        for place, value in steps.winners:
            winner = value or filling[place].replace("T", "tie")
            if found.setdefault(WINNER, winner) != winner:
                found[WINNER] += f" and {winner}"  # a clash is left for the decoder to report
        for place, use in steps.columns:
            column = use.column
            if use.purpose == "side column" and printed.sentence.sides:
                owner = printed.sentence.owners[-1 if use.value else place] or 0
                column = f"{filling[owner]} {column}"
            if steps.is_known or column not in found:  # a closing sum may begin like a result
                found[column] = use.value or filling[place]
        if steps.is_damaged:
            self._account.lose("a hand with no cards", printed.line, printed.text)
        elif steps.has_stray_suits and coup.line:
            what = "The log has suits, but no cards that can be read"
            self._account.doubt("cards", what, "cards", is_evidence=True)
        elif steps.is_remark and not self._learning:
            self._leave_out(printed, steps)

    def _leave_out(self, printed: Printed, steps: _Steps) -> None:
        if not steps.is_known and cells.shows_coup(printed.text):
            self._account.lose("a sentence that was not learnt", printed.line, printed.text)
        elif not steps.winners:
            self._account.remarks.add(printed.line, printed.text)


def _grown(hand: list[str], shown: list[str]) -> list[str] | None:
    """The hand once it is shown so; None if that is another hand. It may be shown in any order."""
    if shown[: len(hand)] == hand:
        return shown
    rest = list(shown)
    for card in hand:
        if card not in rest:
            return None
        rest.remove(card)
    return hand + rest
