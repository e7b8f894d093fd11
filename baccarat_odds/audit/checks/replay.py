"""Replay: draws against the rules, totals against cards, and the winner against totals."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import product

import numpy as np

from ...engine.arrays import Flags, Ints, draws_due, points_of, starts_of, totals_of, winners_of
from ...model.cards import BASE, MOST_CARDS, SIDES, WINNERS, Rank
from ...model.drawing import Drawing
from ...model.seats import BANKER, NO_CARD, PLAYER, THIRDS, TIE, printed_seats
from ...support.errors import argument, listed, plural
from ..diagnosis.causes import Diagnosis
from ..diagnosis.conduct import DistinctCoups
from ..diagnosis.faults import Aspect
from ..diagnosis.telling import findings_of
from ..findings import Checked, Frequency, Suspect
from ..read.cells import BLANK
from ..read.evidence import KINDS, Evidence, illegal, in_seats, wrong_draws
from . import Check, Outcome, not_run, ran

_KINDS = len(Rank) + 2  # with a bare ten, and no card
_STARTS = _KINDS - 1  # a starting card is never missing
_LEGAL = (_STARTS, _STARTS, _KINDS) * 2
# A coup is odd if it is illegal, has a stale third card, or lacks a total or winner that others
# have. It is kept as one number: its cards, stale third cards, totals and winner.
_ODD = (*[_KINDS] * MOST_CARDS, 2, 2, 128, 128, len(WINNERS) + 1)
_MOST_ODD = 1_000_000  # distinct ones kept for the diagnosis; any more are only counted
_NEEDS: dict[Aspect, str] = {
    "draws": "no cards were read",
    "totals": "no totals were read",
    "winner": "no winner was read beside cards or totals",
}

_SWAP = [*BANKER, *PLAYER]


class Replay(Check):
    def start(self) -> None:
        self.illegal = 0
        self.seen = dict.fromkeys(_NEEDS, 0)
        self.readings: list[str] | None = None  # others that make every faulty block legal
        self._overlong, self._unprinted = {side: Frequency() for side in SIDES}, Frequency()
        self._last_thirds = np.full((2, 1), NO_CARD, np.int8)
        self._legal = np.zeros(np.prod(_LEGAL), np.int32)  # coups with cards
        self._legal_totals = np.zeros(BASE * BASE, np.int64)  # and without
        self._odd = np.zeros((3, 0), np.int64)  # each one's number, times and first line

    def add(self, coups: Evidence) -> None:
        drawing = self.setting.drawing
        is_illegal = illegal(coups, drawing)
        totalled = (coups.best_totals[0] >= 0) & ~coups.overlong
        self.illegal += int(is_illegal.sum())
        self.seen["draws"] += int((coups.has_cards | coups.overlong).sum())
        self.seen["totals"] += int(((coups.totals >= 0) & totalled).sum())
        self.seen["winner"] += int(((coups.winner >= 0) & totalled).sum())
        for times, is_long in zip(self._overlong.values(), coups.long_hands):
            times.add(coups.lines, is_long, coups.has_cards | coups.overlong)
        if printed := printed_seats(drawing):
            lacks = [points_of(coups.cards[seat]) != card.points for seat, card in printed.items()]
            self._unprinted.add(coups.lines, np.any(lacks, 0) & coups.has_cards, coups.has_cards)

        logged = np.vstack([coups.totals, coups.winner]) >= 0
        is_odd = is_illegal | (logged.any(axis=1, keepdims=True) & ~logged).any(axis=0)
        thirds = np.hstack([self._last_thirds, coups.codes[list(THIRDS)]])
        self._last_thirds = thirds[:, -1:]
        stale = (thirds[:, 1:] == thirds[:, :-1]) & (thirds[:, 1:] != NO_CARD)
        if self.illegal:  # a card that is left over may happen to look legal
            is_odd |= stale.any(axis=0)
        self._add_usual(coups.where(~is_odd & totalled))
        rows = is_odd & totalled
        self._add_odd(coups.where(rows), stale[:, rows])
        if is_illegal.any() and self.readings != []:
            legal = _legal_readings(coups, drawing)
            self.readings = [words for words in legal if words in (self.readings or legal)]

    @property
    def has_every_coup(self) -> bool:
        """Whether the diagnosis has each coup's cards, so that it can replay them all."""
        coups = self._coups
        return bool(coups.times[coups.has_cards].sum() == self.setting.coups)

    def _add_usual(self, coups: Evidence) -> None:
        cards = coups.cards.compress(coups.has_cards, axis=1)
        np.add.at(self._legal, np.ravel_multi_index(tuple(cards), _LEGAL, mode="wrap"), np.int32(1))
        player, banker = coups.best_totals[:, ~coups.has_cards]
        self._legal_totals += np.bincount(player * BASE + banker, minlength=BASE * BASE)

    def _add_odd(self, coups: Evidence, stale: Flags) -> None:
        if self._odd.shape[1] < _MOST_ODD and len(coups):
            parts = [*(coups.cards + 1), *stale, *(coups.totals + 1), coups.winner + 1]
            fresh = [np.ravel_multi_index(parts, _ODD), np.ones(len(coups), int), coups.lines]
            numbers, times, lines = np.hstack([self._odd, fresh])
            distinct, first, place = np.unique(numbers, return_index=True, return_inverse=True)
            self._odd = np.array([distinct, np.bincount(place, times).astype(int), lines[first]])

    @cached_property
    def _coups(self) -> DistinctCoups:
        """Every distinct coup. A usual one gets the totals and winner that it must have had."""
        numbers, by_totals = np.flatnonzero(self._legal), np.flatnonzero(self._legal_totals)
        odd = np.array(np.unravel_index(self._odd[0], _ODD), np.int16) - 1
        legal = np.full((len(_ODD), len(numbers) + len(by_totals)), BLANK, np.int8)
        dealt = legal[:MOST_CARDS, : len(numbers)]
        dealt[:] = np.unravel_index(numbers, _LEGAL)
        dealt[dealt == _KINDS - 1] = NO_CARD
        of_cards = [totals_of(dealt, PLAYER), totals_of(dealt, BANKER)]
        totals = np.hstack([of_cards, np.divmod(by_totals, BASE)])
        legal[-3:-1] = totals if self.seen["totals"] else BLANK
        legal[-1] = winners_of(*totals) if self.seen["winner"] else BLANK
        both = np.hstack([odd.astype(np.int8), legal])
        cards, stale, totals, (winner,) = np.split(both, [MOST_CARDS, -3, -1])
        times = np.hstack([self._odd[1], self._legal[numbers], self._legal_totals[by_totals]])
        lines = np.append(self._odd[2], np.zeros(legal.shape[1], int))
        six = np.broadcast_to(np.int8(NO_CARD), cards.shape)
        return DistinctCoups(cards, stale != BLANK, totals, winner, six, times, lines)

    @cached_property
    def diagnosis(self) -> Diagnosis:
        return Diagnosis(self._coups, self.setting.drawing)

    def results(self) -> Iterator[Outcome]:
        for name, needs in _NEEDS.items():
            if not self.seen[name]:
                yield not_run(name, needs)
                continue
            failed = self.illegal and self.diagnosis.failed(name)  # whatever its cause stands under
            detail = plural(self.seen[name], "total" if name == "totals" else "coup")
            if name == "totals" and not self.seen["draws"]:
                detail += ", only for being 0 to 9"
            yield Checked(name, "failed" if failed else "passed", detail)
        if self.illegal:
            yield from self._causes()
        if self.setting.printed:
            yield from self._printed_cards()

    def _causes(self) -> Iterator[Outcome]:
        findings = findings_of(self.diagnosis, self.setting.place)
        for side, times in self._overlong.items():
            if times.wrong:
                what, place = f"{side.title()} took more than three cards", self.setting.place
                rule = "a hand draws at most once. Those coups were not replayed"
                findings.append(times.finding(place, "draws", "too-many-cards", what, rule))
        known = self.diagnosis.known_faults()
        for name in (name for name in _NEEDS if self.seen[name]):
            why = "the cards fit it" if name == "draws" else "the winners fit it"
            yield from (finding for finding in findings if finding.check == name)
            yield from (Suspect(f.name, f.description, why) for f in known if f.aspect == name)

    def _printed_cards(self) -> Iterator[Outcome]:
        """A card that is printed on the table must be in its seat in every coup."""
        name, times = "printed cards", self._unprinted
        if not times.seen:
            yield not_run(name, _NEEDS["draws"])
            return
        yield ran(name, plural(times.seen, "coup"))
        if times.wrong:
            printed, what = self.setting.drawing.printed, "A hand lacks its printed card"
            rule = listed(f"{side.title()}'s first card is {card}" for side, card in printed)
            yield times.finding(self.setting.place, name, "printed-card", what, rule)


def _legal_readings(evidence: Evidence, drawing: Drawing) -> list[str]:
    """Other ways to read plainly named columns, under which every coup would be legal."""
    readings = list(_of_results(evidence))
    if evidence.has_cards.any():
        readings += _of_cards(evidence, drawing)
    legal = (words for words, other in readings if not illegal(other, drawing).any())
    return list(dict.fromkeys(legal))


def _of_results(e: Evidence) -> Iterator[tuple[str, Evidence]]:
    if (e.winner >= 0).any():
        swapped = np.where((e.winner >= 0) & (e.winner != TIE), 1 - e.winner, e.winner)
        words = f"its winners are the other way round (see {argument('labels')})"
        yield words, replace(e, winner=swapped)
    if (e.totals >= 0).any():
        reduced = np.where(e.totals >= 0, e.totals % BASE, BLANK)
        yield "its totals are sums not yet cut to their last digit", replace(e, totals=reduced)
        words = f"its two totals are the other way round (see {argument('columns')})"
        yield words, replace(e, totals=e.totals[::-1])


def _of_cards(e: Evidence, drawing: Drawing) -> Iterator[tuple[str, Evidence]]:
    words = f"Player's and Banker's cards are the other way round (see {argument('columns')})"
    yield words, replace(e, codes=e.codes[_SWAP])
    yield words, replace(e, codes=e.codes[_SWAP], totals=e.totals[::-1])
    if (np.array(starts_of(e.cards)) == e.totals)[:, e.has_cards].all():
        switched_off = argument("columns", "player_total=,banker_total=")
        words = f"its totals are of the first two cards ({switched_off})"
        yield words, replace(e, totals=np.full_like(e.totals, BLANK))
    if _breaks_rules(e.codes, drawing).mean() > 0.1:
        words = "its hands are sorted or reversed, and not in the order dealt"
        yield words, replace(e, codes=_turned(e.codes, drawing))
    if (e.codes[:4] >= 0).all():
        words = f"its cards are in dealing order (card_1 to card_6 in {argument('columns')})"
        yield words, replace(e, codes=in_seats(e.codes, "PBPB", drawing))

    thirds = e.codes[list(THIRDS)][:, e.has_cards] != NO_CARD
    if thirds.all():
        words = "the third cards that were not due are left over, and were not played"
        yield words, replace(e, codes=_trimmed(e.codes, drawing))
    disputed = ((e.winner >= 0) & (e.winner != e.implied_winner)) | (e.totals > e.best_totals)
    if disputed.any() and not thirds.any():
        words = "it shows only each hand's first two cards, and not the final hands"
        yield words, replace(e, codes=np.where(_breaks_rules(e.codes, drawing), NO_CARD, e.codes))


def _breaks_rules(codes: Ints, drawing: Drawing) -> Flags:
    return np.asarray(np.logical_or(*wrong_draws(drawing, KINDS.take(codes))))


def _trimmed(codes: Ints, drawing: Drawing) -> Ints:
    codes = codes.copy()
    for hand, seat in enumerate(THIRDS):
        codes[seat, ~draws_due(drawing, KINDS.take(codes))[hand]] = NO_CARD
    return codes


def _turned(codes: Ints, drawing: Drawing) -> Ints:
    """Each coup with whichever choice of third cards makes it legal."""
    best = codes
    for turns in product(range(len(PLAYER)), repeat=2):
        turned = codes.copy()
        for hand, turn in zip((list(PLAYER), list(BANKER)), turns):
            drew = codes[hand[2]] != NO_CARD
            turned[hand] = np.where(drew, np.roll(codes[hand], turn, axis=0), codes[hand])
        best = np.where(_breaks_rules(turned, drawing), best, turned)
    return best
