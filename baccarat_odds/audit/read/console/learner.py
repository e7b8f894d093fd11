"""Learning a console log's script: what each slot holds, and where coups begin.

Names give a first guess. The log is then told as coups, and each slot gets the use that it agrees
with: a number that equals the sum of the cards is a total, and a side that has the higher total is
the result. What is left becomes columns, which are given roles as those of any table are.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from ....engine.arrays import seated
from ....model.cards import SIDES
from ....model.drawing import Drawing
from ....model.seats import PLAYER, TIE
from .. import cells
from ..account import Account
from ..evidence import wrong_draws
from ..layout import Layout
from . import slots
from .guesses import guessed_faces, guessed_sides, known_sides
from .script import WINNER, Coup, CoupReader, Script, Use
from .sentences import Printed, Sentence, SentenceReader
from .slots import AGREES, FEW, OWN_USES, SURE, VARIED, Columns, Occurrence, SlotOf

_FIRST_LINES = 800  # on which the words for the sides, and the start of a coup, are tried
_MOST_OPENERS = 8
_MOST_SENTENCES = 2_000
_OVERLAP = 0.3  # a sentence that mostly comes beside a result is about something else
_ROUNDS = 3
_TWO_DIGITS = re.compile(r"\d \d")


def learnt_layout(
    layout: Layout, lines: Sequence[str], labels: Mapping[str, str], drawing: Drawing
) -> Layout | None:
    """None if the lines do not tell of coups."""
    first = lines[:_FIRST_LINES]
    sides = known_sides(first, labels)
    words = SentenceReader(sides, bare_cards=False).read(enumerate(first))
    texts = (text for printed in words for text in printed.filling)
    suited = sum(bool(re.search(r"[\dAJQKT][cdhs]", text)) for text in texts)
    bare = suited * 20 < len(first) and suited < 20

    def learn(sides: dict[str, str]) -> _Learner:
        transcript = SentenceReader(sides, bare_cards=bare).read(enumerate(lines, 1))
        return _Learner(list(transcript), sides, bare)

    tried = [learn(sides)] if set(sides.values()) >= set(SIDES) else []
    if not tried or not tried[0].whole:
        ways = guessed_sides(first, bare_cards=bare)
        guesses = [learn(way | sides) for way in ways if (way | sides).items() >= way.items()]
        illegal = [guess.illegal(drawing) for guess in guesses]
        if len(guesses) == 1 or (guesses and 3 * min(illegal) <= max(illegal)):
            tried.append(guesses[illegal.index(min(illegal))])
    best = max(tried, key=lambda learner: learner.whole, default=None)
    if best is None:
        return None
    guesses = [learn(best.sides | faces) for faces in guessed_faces(first, best.sides)]
    best = min(guesses, key=lambda learner: learner.illegal(drawing), default=best)
    if not best.whole:
        return None
    sentences, opens = best.script.written(), tuple(best.script.opens)
    return replace(layout, sides=best.sides, bare_cards=bare, sentences=sentences, opens=opens)


class _Learner:
    def __init__(self, transcript: list[Printed], sides: dict[str, str], bare: bool) -> None:
        self._transcript, self.sides, self._bare = transcript, sides, bare
        self._times = Counter(printed.sentence for printed in transcript)
        self._values: dict[SlotOf, Counter[str]] = defaultdict(Counter)
        for printed in transcript:
            for place, text in enumerate(printed.filling):
                self._values[SlotOf(printed.sentence, place)][text] += 1
        self._uses: dict[SlotOf, Use] = {}
        self._opens: list[str] = []
        self._on_trial: list[SlotOf] = []  # taken for results, though no name says so
        self._coups: list[Coup] = []
        self._in_play: set[Sentence] = set()  # not only in the preamble
        if len(self._times) <= _MOST_SENTENCES:
            self._learn()
        self.whole = self._count_whole(self._coups)

    @property
    def script(self) -> Script:
        return self._script_for(self._uses)

    def _script_for(self, by_slot: Mapping[SlotOf, Use]) -> Script:
        def uses(sentence: Sentence) -> tuple[Use, ...]:
            filled = [by_slot.get(SlotOf(sentence, n), Use()) for n in range(len(sentence.slots))]
            own = (by_slot.get(SlotOf(sentence, len(filled) + n)) for n in range(OWN_USES))
            return (*filled, *filter(None, own))

        return Script({sentence.template: uses(sentence) for sentence in self._times}, self._opens)

    def illegal(self, drawing: Drawing) -> int:
        def points(hand: list[str]) -> tuple[int, ...]:
            return tuple(max(0, slots.points_in(card)) for card in hand[:3])

        dealt = (coup.hands for coup in self._coups if coup.is_dealt)
        cards = seated((points(hands["player"]), points(hands["banker"])) for hands in dealt)
        return int(np.logical_or(*wrong_draws(drawing, cards)).sum())

    def _learn(self) -> None:
        self._uses = dict(self._by_name())
        self._drop_the_menus()
        self._drop_the_preamble()
        if self._has("cards"):
            self._try_unnamed_results()
        self._drop_a_false_hand()
        self._find_coups()
        if self._has("cards"):
            for _ in range(_ROUNDS):
                if not self._settle_numbers():
                    break
                self._find_coups()
        before = dict(self._uses)
        for at in self._on_trial:
            del self._uses[at]
        self._settle_results()
        if self._uses != before:
            self._find_coups()
        rest = Columns(self._values, self._occurrences, len(self._coups))
        self._uses = dict(rest.uses(self._in_play)) | self._uses

    def _has(self, purpose: str) -> bool:
        return any(use.purpose == purpose for use in self._uses.values())

    def _by_name(self) -> Iterator[tuple[SlotOf, Use]]:
        for at, values in self._values.items():
            if at.is_a_side:
                if slots.names_a_result(at) or (set(values) == {"tie"} and self._stands_alone(at)):
                    yield at, Use("winner")
            elif slots.holds_cards(at, values, bare=self._bare):
                yield at, Use("cards")
            elif at.slot.kind == "n" and slots.names_a_total(at, values):
                yield at, Use("total")
        for sentence in self._times:
            winner = cells.winner(re.sub("results?|outcome", "", sentence.words))
            if winner == TIE and not sentence.sides:
                yield SlotOf(sentence, len(sentence.slots)), Use("winner", value="tie")
        yield from ((at, Use("total")) for at in self._bare_digits())

    def _stands_alone(self, at: SlotOf) -> bool:
        """Whether a word is all of its line, or ends one that has both sides' totals."""
        sentence, slot = at.sentence, at.slot
        others = (SlotOf(sentence, place) for place in range(at.place))
        totals = sum(slots.names_a_total(other, self._values[other]) for other in others)
        is_last = slot is sentence.slots[-1] and not slot.sequel
        return is_last and (totals == len(SIDES) or not (at.place or sentence.words))

    def _bare_digits(self) -> list[SlotOf]:
        """With no cards in the log, a digit straight after each side is its total."""
        if any(
            slots.holds_cards(at, values, bare=self._bare) for at, values in self._values.items()
        ):
            return []
        return [
            at
            for at, values in self._values.items()
            if at.sentence.sides and not at.slot.name.meanings - {"hand"}
            if len(values) >= VARIED and set(values) <= set("0123456789")
        ]

    def _drop_the_menus(self) -> None:
        """Two results with no cards between them are choices, as "(P) Player wins" is."""
        results = {at.sentence for at, use in self._uses.items() if use.purpose == "winner"}
        results -= {at.sentence for at, use in self._uses.items() if use.purpose == "cards"}
        clashes = Counter(
            printed.sentence
            for one, other in pairwise(self._transcript)
            if one.sentence in results and other.sentence in results
            for printed in (one, other)
            if one.filling != other.filling
        )
        menus = {s for s, times in clashes.items() if times >= max(FEW, SURE * self._times[s])}
        if self._has("cards"):
            self._uses = {at: use for at, use in self._uses.items() if at.sentence not in menus}

    def _drop_the_preamble(self) -> None:
        """A program may begin by explaining the game, with examples."""
        used = {at.sentence for at in self._uses if self._times[at.sentence] >= FEW}
        start = next(
            (n for n, printed in enumerate(self._transcript) if printed.sentence in used), 0
        )
        later = self._in_play = {printed.sentence for printed in self._transcript[start:]}
        self._uses = {
            at: use
            for at, use in self._uses.items()
            if at.sentence in later or (use.purpose == "cards" and self._shows_a_hand(at))
        }

    def _try_unnamed_results(self) -> None:
        """Where cards come one at a time, only the result may show where a coup ends."""
        used, first = {at.sentence for at in self._uses}, self._transcript[:_FIRST_LINES]
        others = [s for s, times in self._times.items() if s not in used and times >= FEW]
        sides = [SlotOf(sentence, place) for sentence in others for place in sentence.sides]
        wins = [{at: Use("winner")} for at in sides if len(self._values[at]) > 1]
        ties = [{at: Use("winner")} for at in sides if set(self._values[at]) == {"tie"}]
        ties += [{SlotOf(s, 0): Use("winner", value="tie")} for s in others if not s.slots]

        has_wins = any(at.is_a_side and len(self._values[at]) > 1 for at in self._uses)
        for tried in [ties] if has_wins else [wins, ties]:
            if tried and self._whole_with({}) < len(self._coups_in(first, self.script)) - 1:
                best = max([{}, *tried[:_MOST_OPENERS]], key=self._whole_with)
                self._uses |= best
                self._on_trial += best

    def _drop_a_false_hand(self) -> None:
        """Two bare numbers may be the two totals. Taken for a hand, they break up most coups."""
        pairs = [at for at, use in self._uses.items() if use.purpose == "cards" and self._bare]
        tried = [{at: Use()} for at in pairs if all(map(_TWO_DIGITS.fullmatch, self._values[at]))]
        best = max(tried[:_MOST_OPENERS], key=self._whole_with, default={})
        if best and self._whole_with(best) > 2 * self._whole_with({}):
            self._uses |= best

    def _whole_with(self, changes: Mapping[SlotOf, Use]) -> int:
        script = self._script_for({**self._uses, **changes})
        return self._count_whole(self._coups_in(self._transcript[:_FIRST_LINES], script))

    def _shows_a_hand(self, at: SlotOf) -> bool:
        return bool(at.sentence.sides) and all(len(text.split()) == 2 for text in self._values[at])

    def _coups_in(self, transcript: list[Printed], script: Script) -> list[Coup]:
        return list(CoupReader(script, Account(), learning=True).coups(transcript))

    def _count_whole(self, coups: list[Coup]) -> int:
        """The coups that are whole, less those that are not."""

        def is_whole(coup: Coup) -> bool:
            if " and " in coup.cells.get(WINNER, ""):
                return False
            if has_cards:
                return coup.is_dealt and max(map(len, coup.hands.values())) <= 4
            return WINNER in coup.cells or coup.has_totals

        def is_new(before: Coup, coup: Coup) -> bool:
            return not has_cards or any(before.hands[s][:2] != coup.hands[s][:2] for s in SIDES)

        has_cards = self._has("cards")
        whole = [is_whole(coup) and is_new(last, coup) for last, coup in pairwise([Coup(), *coups])]
        overlong = sum(max(map(len, coup.hands.values())) > len(PLAYER) for coup in coups)
        return max(0, sum(whole) - whole[:-1].count(False) - overlong // 2)

    def _find_coups(self) -> None:
        """Choose the sentence that opens a coup: the earliest that gives the most whole coups."""
        first, used = self._transcript[:_FIRST_LINES], {at.sentence for at in self._uses}
        start = next((n for n, printed in enumerate(first) if printed.sentence in used), -1)
        times = Counter(printed.sentence for printed in first)
        earliest = dict.fromkeys(printed.sentence for printed in first[: start + 1])
        repeated = [sentence for sentence in earliest if times[sentence] > 1]
        candidates = sorted(repeated, key=lambda sentence: not sentence.slots)[:_MOST_OPENERS]
        uses = self.script.uses
        of_one_side = {s for s in used if len(s.sides) == 1 or len(s.slots) == 1}

        def score(opener: Sentence | None) -> tuple[int, bool]:
            script = Script(uses, [opener.template] if opener else [])
            coups = self._coups_in(first, script)
            whole = self._count_whole(coups)
            once_a_coup = opener is not None and times[opener] >= SURE * whole
            most = whole * (len(SIDES) if opener in of_one_side else 1) / AGREES + FEW
            fits = opener is None or (once_a_coup and times[opener] <= most)
            # A winner that is told twice makes two coups, unless an opener shows that it is one.
            if opener and whole >= max(FEW, len(coups) - 1) and not script.has_cards:
                whole *= 2
            return whole * fits, opener is not None and fits

        best = max([*candidates, None], key=score)
        self._opens = [best.template] if best else []
        self._coups = self._coups_in(self._transcript, self.script)
        self._occurrences: dict[Sentence, list[Occurrence]] = defaultdict(list)
        for coup in self._coups:
            for moment in coup.moments:
                self._occurrences[moment.printed.sentence].append(Occurrence(coup, moment))

    def _settle_numbers(self) -> bool:
        """Find totals, third cards and cards that are shown again. Say if the hands changed."""
        changed = False
        drawn: set[tuple[int, str]] = set()  # the coups and sides that have been given a card
        for at, values in self._values.items():
            occurrences, use = self._occurrences[at.sentence], self._uses.get(at, Use())
            if at.is_a_side or not occurrences:
                continue
            if use.purpose == "cards":
                if (
                    slots.share_of(occurrences, at, slots.is_shown_again) >= SURE
                    and len(occurrences) >= FEW
                ):
                    del self._uses[at]
                    changed = True
            elif (
                at.slot.kind == "n"
                and slots.share_of(occurrences, at, slots.is_the_total) >= AGREES
            ):
                if len(occurrences) >= FEW or at.sentence.sides:
                    self._uses[at] = Use("total")
            elif use.purpose == "_" and self._may_be_a_third_card(at, values):
                draws = {(id(coup), moment.owners[at.place]) for coup, moment in occurrences}
                if not draws & drawn:  # a number after that one may be the new total
                    self._uses[at], changed = Use("cards"), True
                    drawn |= draws
        return changed

    def _may_be_a_third_card(self, at: SlotOf, values: Counter[str]) -> bool:
        slot, occurrences = at.slot, self._occurrences[at.sentence]
        if slot.name.is_money or slot.name.has("win", "bet") or len(values) < VARIED:
            return False
        due = slots.share_of(
            occurrences, at, lambda _, __, hand: len(hand) == 2 and slots.total_of(hand) < 8
        )
        return due >= SURE and self._bare and all(slots.points_in(text) >= 0 for text in values)

    def _settle_results(self) -> None:
        implied = {id(coup): slots.implied_winner(coup) for coup in self._coups}
        if not any(implied.values()):
            self._settle_a_lone_side()
            return
        wins = Counter(implied.values())
        rated, last_resorts = [], []
        for sentence, occurrences in self._occurrences.items():
            occurrences = [each for each in occurrences if implied[id(each.coup)]]
            truth = [implied[id(coup)] for coup, _ in occurrences]
            sides = () if slots.names_a_loser(sentence) else sentence.sides
            if not occurrences:
                continue
            for place in sides or [len(sentence.slots)]:
                at, usual = SlotOf(sentence, place), Counter(truth).most_common(1)[0][0]
                named = self._uses.pop(at, None)
                value = "" if sides else named.value if named else usual
                texts = (value or moment.printed.filling[place] for _, moment in occurrences)
                told = [text.replace("T", "tie") for text in texts]
                right = sum(map(str.__eq__, told, truth))
                precision, recall = (
                    right / len(told),
                    right / max(1, sum(wins[w] for w in set(told))),
                )
                enough = AGREES if sides else 1
                if len(sides) > len(SIDES):  # it tells whole coups, as others like it may
                    recall = 1
                coups = {id(coup) for coup, _ in occurrences}
                agrees = precision >= enough and recall >= AGREES and right >= (2 if sides else FEW)
                if named or agrees:
                    rank = precision >= AGREES, bool(sides), bool(named), len(coups)
                    rated.append((rank, at, value, coups))
                elif sides and not slots.is_of_a_bet(at):
                    last_resorts.append((at, coups))
        covered: set[int] = set()
        for _, at, value, coups in sorted(rated, key=lambda entry: entry[0], reverse=True):
            if len(coups & covered) <= _OVERLAP * len(coups):
                self._uses[at] = Use("winner", value=value)
                covered |= coups
        # A side that is named only where no result is, is the result, however wrong.
        are_most_told = len(covered) > AGREES * len(self._coups)
        for at, coups in last_resorts:
            if (
                are_most_told
                and len(coups) >= FEW
                and not coups & covered
                and len(at.sentence.sides) == 1
            ):
                self._uses[at] = Use("winner")
                covered |= coups

    def _settle_a_lone_side(self) -> None:
        """With nothing to agree with, the only side that varies is the result, as is a lone tie."""
        sides = {at: values for at, values in self._values.items() if at.is_a_side}
        varying = [at for at, words in sides.items() if len(words) > 1 and words.total() >= VARIED]
        if len(varying) == 1 and not any(at.is_a_side for at in self._uses):
            (at,) = varying
            if not slots.is_of_a_bet(at) and not slots.is_followed_by_a_number(at):
                self._uses[at] = Use("winner")
        ties = [at for at in sides if "tie" in sides[at] and not slots.is_of_a_bet(at)]
        lone = [at for at in ties if len(at.sentence.slots) == len(sides[at]) == 1]
        if len(lone) == 1 and self._has("winner") and self._uses.keys().isdisjoint(ties):
            self._uses[lone[0]] = Use("winner")
