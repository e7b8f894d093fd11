"""No shoe may deal more than it holds, and no card or coup may come again."""

import math
from collections.abc import Iterator

import numpy as np
from scipy import special

from ...engine.arrays import Floats, Ints
from ...model.cards import CODED, POINTS, SIDES
from ...model.seats import BANKER, NO_CARD, PLAYER, SEATS
from ...model.shoe import Detail, Shoe, counts_by, kinds
from ...support.errors import argument, plural
from ..diagnosis.suspects import FITS, WITH_REPLACEMENT
from ..findings import Finding, Suspect
from ..read.evidence import Evidence, illegal
from ..read.options import Reading
from . import Check, Outcome, belongs, not_run, ran, shown_detail

_CODES = len(CODED)

_COINCIDENCE = 1e-19  # the chance that two given stretches agree; 10^7 coups make 10^13 pairs
_KEPT = np.uint64(3)  # the bits that must be zero
_MIXER = np.uint64(0x9E3779B97F4A7C15)

_STUCK_BY_CHANCE = 1e-13  # the chance of a run of one coup, from any row
_ORDERS = 4  # of the starting cards, which look alike if each hand is sorted
_CHECK, _NAME = "repeated rows", "repeated-rows"

_ENOUGH = 2_000  # coups, in which a card that is always dealt again has long since shown
_SEATS = [f"{side.title()}'s {nth} card" for side in SIDES for nth in ("first", "second", "third")]


class Stock(Check):
    def start(self) -> None:
        self._shoe = self.setting.shoe
        self._are_put_back = self._shoe.replacement or self.setting.assumed.is_reshuffled
        self._shoes = self._overdrawn = self._longest = 0
        self._scatter = 0.0  # the chi-squared of each shoe's points, summed
        self._seen = np.zeros(_CODES, int)
        self._open = (-1, np.zeros(_CODES, int), 0)  # a shoe's number, cards and first line
        self._example: tuple[int, str] | None = None
        self._most = {level: np.zeros(level, int) for level in Detail}  # of each kind, in one shoe

    def could_come_from(self, shoe: Shoe) -> bool:
        """Whether another shoe holds enough of each card."""
        levels = (level for level in Detail if level <= shown_detail(self._seen, shoe))
        return shoe.replacement or all((self._most[n] <= counts_by(shoe, n)).all() for n in levels)

    @property
    def dealt_deep(self) -> bool:
        return bool(self._seen.sum() > 0.75 * self._shoes * self._shoe.size)

    def add(self, coups: Evidence) -> None:
        """An illegal coup may show cards that were never dealt, so it is not counted."""
        are_legal = ~illegal(coups, self.setting.drawing)
        coups = coups.where(coups.has_cards & (coups.shoe >= 0) & are_legal)
        if self._are_put_back or not len(coups):
            return
        number, open_cards, open_line = self._open
        starts = np.diff(coups.shoe, prepend=number) != 0
        shoe = np.cumsum(starts)
        codes = np.delete(coups.codes, self.setting.printed, axis=0)
        width = 1 + _CODES  # with a first column for empty seats
        keys = (shoe * width + 1 + codes).ravel()
        dealt = np.bincount(keys, minlength=(shoe[-1] + 1) * width).reshape(-1, width)[:, 1:]
        self._seen += dealt.sum(axis=0)
        dealt[0] += open_cards
        lines = [open_line, *coups.lines[starts].tolist()]
        self._check(dealt[:-1], lines)
        self._open = coups.shoe[-1], dealt[-1], lines[-1]

    def end(self) -> None:
        _, cards, line = self._open
        self._check(cards[None], [line])
        self._open = (-1, np.zeros(_CODES, int), 0)

    def _check(self, dealt: Ints, lines: list[int]) -> None:
        self._shoes += int(dealt.any(axis=1).sum())
        self._longest = max(self._longest, int(dealt.sum(axis=1).max(initial=0)))
        over = np.zeros(len(dealt), bool)
        for level in (level for level in Detail if level <= shown_detail(self._seen, self._shoe)):
            counts = (dealt.astype(float) @ belongs(level)).astype(int)  # exact, and far quicker
            stock = counts_by(self._shoe, level)
            if level == Detail.POINTS:
                even = np.outer(counts.sum(axis=1), stock) / self._shoe.size
                self._scatter += ((counts - even)[even > 0] ** 2 / even[even > 0]).sum()
            self._most[level] = np.maximum(self._most[level], counts.max(axis=0, initial=0))
            for row, kind in np.argwhere(counts > stock)[:1]:
                words = f"{counts[row, kind]:,} {kinds(level)[kind].plural}, of {stock[kind]:,}"
                self._example = min(self._example or (lines[row], words), (lines[row], words))
            over |= (counts > stock).any(axis=1)
        self._overdrawn += int(over.sum())

    def results(self) -> Iterator[Outcome]:
        if not self._shoes:
            why = "cards are put back" if self._are_put_back else "it needs cards and a shoe column"
            yield not_run("stock", why)
            return
        yield ran("stock", plural(self._shoes, "shoe"))
        if self._example:
            # Cards that are put back would not come out as evenly as a shoe's do.
            are_even = special.chdtr(self._shoes * (len(POINTS) - 1), self._scatter) < FITS
            yield self._finding(*self._example, are_even=are_even)
            if not are_even:
                yield Suspect(*WITH_REPLACEMENT, "shoes deal more cards than they hold")

    def _finding(self, line: int, words: str, *, are_even: bool) -> Finding:
        put_back = "" if are_even else ", or cards may be dealt with replacement"
        remedy = f"The shoe may be larger (see {argument('decks')}){put_back}."
        if are_even or self._longest > self._shoe.size * 1.5:
            remedy += (
                f" If several tables share shoe numbers, pass {argument('columns', 'table=NAME')}; "
                f"if the shoe column does not mark shuffles, {argument('columns', 'shoe=')}"
            )
        shoes = f"{self._overdrawn:,} of {plural(self._shoes, 'shoe')}"
        what = f"In their legal coups alone, {shoes} dealt more of a card"
        example = f"the one from {self.setting.place(line)} dealt at least {words}"
        message = f"{what} than there is in {self._shoe}: {example}. {remedy}"
        return Finding("stock", message, self._overdrawn, self._shoes, cause="overdrawn-shoe")


class Reused(Check):
    """A dealer who loses his place in the shoe deals a card again, in its coup or in the next."""

    def start(self) -> None:
        self._codes = np.zeros((len(SEATS), 0), np.int8)

    def add(self, coups: Evidence) -> None:
        if self._codes.shape[1] < _ENOUGH and coups.has_cards.any():
            legal = np.where(illegal(coups, self.setting.drawing), NO_CARD, coups.codes)
            legal[self.setting.printed] = NO_CARD
            self._codes = np.hstack([self._codes, legal])[:, :_ENOUGH]

    def results(self) -> Iterator[Outcome]:
        in_turn = np.vstack([self._codes[:, :-1], self._codes[:, 1:]])
        before, now = np.split(np.unique(in_turn, axis=1), 2)  # a deal that repeats counts once
        latest_first = before[[BANKER[2], PLAYER[2], BANKER[1]]]
        last = np.select(latest_first != NO_CARD, latest_first, NO_CARD)
        earlier = np.vstack([last, before, now])[:, None]  # each is set beside each seat of `now`
        # A bare 0 may be no card. One seat that repeats is a stuck or a sorted log's.
        names = np.array(["The last card", *_SEATS, *_SEATS])
        other_seat = (names[:, None] != _SEATS)[..., None]
        both = (earlier > 0) & (now != NO_CARD) & other_seat & (before != now).any(axis=0)
        seen, same = both.sum(axis=-1), (both & (earlier == now)).sum(axis=-1)
        if not seen.any():
            yield not_run("reused cards", "it needs a run of different legal coups with cards")
            return
        legal = int((self._codes != NO_CARD).any(axis=0).sum())
        yield ran("reused cards", f"the first {plural(legal, 'legal coup')}")
        # Halfway from chance to always leaves room for hands that are sorted, and shoes dealt deep.
        chance = (1 + max(self.setting.shoe.counts) / self.setting.shoe.size) / 2
        tails = np.where(same, special.bdtrc(same - 1, seen, chance), 1)
        first, second = at = np.unravel_index(tails.argmin(), tails.shape)
        if tails[at] < _STUCK_BY_CHANCE:
            again = f"{_SEATS[second]} in the {'same' if first > len(SEATS) else 'next'} coup"
            times = f"{same[at]:,} times in a sample of {seen[at]:,}"
            what = f"{names[first]} comes again as {again}: {times}."
            yield Finding("reused cards", what, int(same[at]), int(seen[at]), True, "reused-card")


class Repeats(Check):
    """Every long stretch is hashed. The first hashes are kept, and then a quarter of them."""

    def start(self) -> None:
        right = self.setting.right
        self._by_winners, self._by_totals = _long_enough(right.winners), _long_enough(right.totals)
        self._tail = np.zeros((2, 0), np.uint64)  # the last coups' signatures and lines
        self._hashes: list[Ints] = []
        self._lines: list[Ints] = []
        self._length = 0

    def add(self, coups: Evidence) -> None:
        signature = np.zeros(len(coups), np.uint64)
        for row in (*coups.codes, *coups.best_totals, coups.best_winner):
            signature = signature << np.uint64(7) | (row + 1).astype(np.uint64)
        length = self._by_totals if (coups.best_totals >= 0).all() else self._by_winners
        run = np.hstack([self._tail, [signature, coups.lines.astype(np.uint64)]])
        signatures, lines = run
        stretches = len(lines) - length + 1
        self._tail = run[:, max(0, stretches) :].copy()
        if stretches > 0:
            self._length = max(self._length, length)
            hashes = np.zeros(stretches, np.uint64)
            for offset in range(length):
                hashes ^= signatures[offset : offset + stretches]
                hashes *= _MIXER
                hashes ^= hashes >> np.uint64(29)
            kept = hashes & _KEPT == 0
            kept[: 0 if self._hashes else _ENOUGH] = True
            self._hashes.append(hashes[kept])
            self._lines.append(lines[:stretches][kept])

    def results(self) -> Iterator[Outcome]:
        if not self._length or self.setting.doubt > self.setting.coups:  # the rest may be all alike
            yield not_run("repeats", "it needs a longer unbroken run of single coups")
            return
        yield ran("repeats", f"stretches of {self._length} coups")
        hashes, place = np.concatenate(self._hashes), self.setting.place
        ordered = np.sort(hashes)
        twice = ordered[1:][ordered[1:] == ordered[:-1]]
        if not len(twice):
            return
        # Sorted, since the table method of numpy 2.0 overflows on 64 unsigned bits.
        earliest = hashes[np.isin(hashes, twice, kind="sort").argmax()]
        first, second = np.concatenate(self._lines)[hashes == earliest][:2].tolist()
        message = (
            f"Coups repeat: {self._length} or more in a row from {place(first)} come again from "
            f"{place(second)}. Perhaps a shoe is not reshuffled, or the generator is seeded again. "
            "If the log just holds some history twice, remove the copies."
        )
        yield Finding("repeats", message, cause="repeated-coups")


def _long_enough(chances: Floats) -> int:
    agree = float((chances**2).sum())
    return math.ceil(math.log(_COINCIDENCE) / math.log(agree)) if 0 < agree < 0.9 else 10**18


class Stuck(Check):
    def start(self) -> None:
        self._longest = {True: (0, 0), False: (0, 0)}  # with cards and without: length, last line
        self._doubles = np.zeros(2, int)  # coups like the one before: without cards, and with
        self._has_bets = self._has_totals = self._ignored = False

    def begin(self, reading: Reading) -> None:
        self._last, self._run = np.int64(-1), 0
        self._has_bets |= bool(reading.layout.of_kind("bet", "stake"))
        self._ignored |= _NAME in reading.layout.ignore

    def add(self, coups: Evidence) -> None:
        facts = np.ascontiguousarray(np.vstack([coups.codes, coups.best_totals]).T, np.int8)
        keys, rows = facts.view(np.int64).ravel(), np.arange(len(coups))
        fresh = (np.diff(keys, prepend=self._last) != 0) | (coups.best_totals[0] < 0)
        runs = rows + 1 - np.maximum.accumulate(np.where(fresh, rows, -self._run))
        self._has_totals |= bool((coups.best_totals >= 0).any())
        self._last, self._run = keys[-1], int(runs[-1])
        self._doubles += np.bincount(coups.has_cards[~fresh], minlength=2)
        for with_cards, (longest, _) in self._longest.items():
            row = int((runs * (coups.has_cards == with_cards)).argmax())
            if runs[row] > longest and coups.has_cards[row] == with_cards:
                self._longest[with_cards] = int(runs[row]), int(coups.lines[row])

    def _runs(self) -> Iterator[str]:
        """Those that are too long or too many to be chance, even of the likeliest coup."""
        setting = self.setting
        likeliest_card = max(counts_by(setting.shoe, setting.detail)) / setting.shoe.size
        for with_cards, (length, line) in self._longest.items():
            chance = setting.right.totals.max()
            if with_cards:
                chance = likeliest_card ** len(setting.starts)
            if length > 1 and (length - 1) * math.log(chance) < math.log(_STUCK_BY_CHANCE):
                yield f"One coup is logged {length:,} times running, up to {setting.place(line)}"
                continue
            doubles, chance = int(self._doubles[int(with_cards)]), min(1, _ORDERS * chance)
            if special.bdtrc(doubles - 1, setting.coups, chance) < _STUCK_BY_CHANCE:
                yield f"{doubles:,} coups repeat the one before, as at {setting.place(line)}"

    def results(self) -> Iterator[Outcome]:
        runs = list(self._runs())
        if self._ignored or not self._has_totals:
            why = "it is ignored" if self._ignored else "no cards or totals were read"
            yield not_run(_CHECK, why)
        elif self._has_bets and runs:  # each row may be another bet on it
            yield not_run(_CHECK, runs[0])
            for run in runs:
                self.setting.account.doubt(_NAME, run)
        else:
            yield ran(_CHECK, runs[0] if runs else plural(self.setting.coups, "coup"))
            yield from (Finding(_CHECK, f"{run}.", cause="repeated-coups") for run in runs)
