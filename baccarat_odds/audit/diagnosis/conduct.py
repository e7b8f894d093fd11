"""How a dealer behaves, rightly or wrongly, and what that leaves unexplained in some coups."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Literal

import numpy as np

from ...engine.arrays import Flags, Ints, remainder, winners_of
from ...model.cards import BASE, CODED, NATURAL, POINTS, SIDES, Rank
from ...model.drawing import STOOD, TOTALS, Drawing
from ...model.seats import BANKER, BANKER_WINS, NO_CARD, PLAYER, PLAYER_WINS, THIRDS, TIE

SeatArrays = Sequence[Ints]  # kinds of card: Player's three, then Banker's
Read = Literal["third", "final total", "first total", "second", "own second", "own third"]
RIGHT_VALUES = (0, *(rank.points for rank in Rank))  # by kind

PLAYER_DRAW, BANKER_DRAW, PLAYER_TOTAL, BANKER_TOTAL, WINNER = range(5)  # rows of `misses`


@dataclass(frozen=True)
class Conduct:
    """With only its drawing table given, a dealer who makes no mistake."""

    drawing: Drawing
    values: tuple[int, ...] = RIGHT_VALUES
    cut: Literal["always", "once", "never", "to ten"] = "always"  # how a sum is brought down
    naturals: Literal["both", "neither", "player", "banker"] = "both"  # whose end the coup
    three_card_natural: bool = False
    follows_player: bool = False  # Banker draws, on any total, whenever Player did
    # What Banker's table is read with, in place of Player's third card.
    reads: Read = "third"
    by_rank: frozenset[tuple[int, int, bool]] = frozenset()  # total, third card's rank, draws
    compares: Literal["totals", "starts", "sums", "naturals"] = "totals"
    # A side stands for the one whose natural always wins.
    naturals_meet: Literal["fairly", "in a tie", "player", "banker", "above three cards"] = "fairly"
    verdicts: frozenset[tuple[int, int, int]] = frozenset()  # the two totals, and their winner
    swaps_winners: bool = False
    # Slips in the log, which change no coup.
    logs: Literal["totals", "sums", "starts", "swapped totals"] = "totals"
    leftovers: Literal["none", "stale", "undue"] = "none"

    @property
    def sees_ranks(self) -> bool:
        tens = {self.values[kind] for kind, right in enumerate(RIGHT_VALUES) if not right}
        return bool(self.by_rank) or len(tens) > 1

    @property
    def miscounts(self) -> bool:
        return self.values != RIGHT_VALUES or self.cut != "always"

    @property
    def sees_only_starts(self) -> bool:
        """Whether a starting hand matters only through its total."""
        plain = not self.miscounts and self.compares != "sums"
        return plain and not self.by_rank and self.reads not in ("second", "own second")

    @cached_property
    def _worth(self) -> Ints:
        return np.array([*self.values, 0], np.int8)

    @cached_property
    def _banker_table(self) -> Flags:
        """By his total, and the kind of card that he reads, with a stand last."""
        thirds = [*(value % BASE for value in self.values), STOOD]
        table = np.array([[(start, t) in self.drawing.banker for t in thirds] for start in POINTS])
        for start, rank, draws in self.by_rank:
            table[start, rank] = draws
        return table

    def sum_of(self, cards: SeatArrays) -> Ints:
        return np.asarray(sum(self._worth.take(card) for card in cards))

    def total(self, cards: SeatArrays) -> Ints:
        points = self.sum_of(cards)
        if self.cut == "always":
            return remainder(points, BASE)
        if self.cut == "to ten":
            return np.where(points > 0, remainder(points - 1, BASE) + 1, points)
        return points if self.cut == "never" else np.where(points >= BASE, points - BASE, points)

    def starts(self, seats: SeatArrays) -> tuple[Ints, Ints]:
        return self.total(seats[:2]), self.total(seats[3:5])

    def _goes_on(self, player: Ints, banker: Ints) -> Flags:
        player_ends = is_8_or_9(player) & (self.naturals in ("both", "player"))
        banker_ends = is_8_or_9(banker) & (self.naturals in ("both", "banker"))
        return np.asarray(~player_ends & ~banker_ends)

    def player_draws(self, seats: SeatArrays) -> Flags:
        player, banker = self.starts(seats)
        table = np.array([start in self.drawing.player for start in POINTS])
        return np.asarray(self._goes_on(player, banker) & table.take(player, mode="clip"))

    def banker_draws(self, seats: SeatArrays) -> Flags:
        """After what Player did. His own third seat holds the card on offer, if that is known."""
        player, banker = self.starts(seats)
        third, row = seats[2], np.minimum(banker, POINTS[-1])
        stood = third == NO_CARD
        if self.reads == "second":
            third = np.where(stood, seats[1], third)
        elif self.reads in ("final total", "first total"):
            total = player if self.reads == "first total" else self.total(seats[:3])
            third = np.where(stood, third, remainder(total, BASE))
        elif self.reads != "third":
            third = np.where(stood, third, seats[4] if self.reads == "own second" else seats[5])
        draws = self._banker_table[row, third]
        if self.reads == "own third":  # unseen, that card may have been any that he stands against
            always = self._banker_table[:, :-1].all(axis=1).take(row)
            draws = np.where(~stood & (seats[5] == NO_CARD), always, draws)
        if self.three_card_natural:
            draws = draws & ~is_8_or_9(self.total(seats[:3]))
        draws = (draws & (banker <= TOTALS[-1])) | (~stood & self.follows_player)
        return np.asarray(self._goes_on(player, banker) & draws)

    @property
    def turns(self) -> list[tuple[int, tuple[int, ...], Callable[[SeatArrays], Flags]]]:
        """Each hand's number, its seats, and whether it draws."""
        return [(0, PLAYER, self.player_draws), (1, BANKER, self.banker_draws)]

    def play(self, six: SeatArrays) -> SeatArrays:
        """The seats, from six cards in dealing order."""
        none = np.int8(NO_CARD)
        seats = [six[0], six[2], six[4], six[1], six[3], six[5]]
        player_draws = self.player_draws(seats)
        seats[2] = np.where(player_draws, six[4], none)
        seats[5] = np.where(player_draws, six[5], six[4])
        seats[5] = np.where(self.banker_draws(seats), seats[5], none)
        return seats

    def totals(self, seats: SeatArrays) -> tuple[Ints, Ints]:
        return self.total(seats[:3]), self.total(seats[3:])

    def sums(self, seats: SeatArrays) -> tuple[Ints, Ints]:
        return self.sum_of(seats[:3]), self.sum_of(seats[3:])

    def logged_totals(self, seats: SeatArrays) -> tuple[Ints, Ints]:
        if self.logs == "sums":
            return self.sums(seats)
        player, banker = self.starts(seats) if self.logs == "starts" else self.totals(seats)
        return (banker, player) if self.logs == "swapped totals" else (player, banker)

    def winner(self, seats: SeatArrays) -> Ints:
        compared = {"starts": self.starts, "sums": self.sums}.get(self.compares, self.totals)
        winner = self._higher(*compared(seats))
        if self.compares == "naturals":
            player, banker = self.starts(seats)
            has_a_natural = is_8_or_9(player) | is_8_or_9(banker)
            winner = np.where(has_a_natural, self._higher(player, banker), winner)
        if self.naturals_meet != "fairly":
            winner = self._among_naturals(seats, winner)
        return self._named(winner)

    def winner_by_totals(self, player: Ints, banker: Ints) -> Ints:
        """For coups whose cards are not known."""
        if self.compares != "sums" and self.cut == "always":
            player, banker = remainder(player, BASE), remainder(banker, BASE)
        return self._named(self._higher(player, banker))

    def _higher(self, player: Ints, banker: Ints) -> Ints:
        winner = winners_of(player, banker)
        for player_total, banker_total, named in self.verdicts:
            is_the_case = (player == player_total) & (banker == banker_total)
            winner = np.where(is_the_case, np.int8(named), winner)
        return winner

    def _among_naturals(self, seats: SeatArrays, winner: Ints) -> Ints:
        player, banker = map(is_8_or_9, self.starts(seats))
        if self.naturals_meet == "in a tie":
            return np.where(player & banker, np.int8(TIE), winner)
        if self.naturals_meet == "player":
            return np.where(player, np.int8(PLAYER_WINS), winner)
        if self.naturals_meet == "banker":
            return np.where(banker, np.int8(BANKER_WINS), winner)
        side = np.where(player, np.int8(PLAYER_WINS), np.int8(BANKER_WINS))
        return np.where((winner == TIE) & (player != banker), side, winner)

    def _named(self, winner: Ints) -> Ints:
        return np.where(winner == TIE, winner, 1 - winner) if self.swaps_winners else winner


@dataclass(frozen=True)
class DistinctCoups:
    """Arrays whose last axis is the coups. Below 0 marks what is not known."""

    cards: Ints  # kinds, by seat
    stale: Flags  # whether each third card is the one that was in that seat a coup ago
    totals: Ints
    winner: Ints
    six: Ints  # the cards on offer in dealing order, where a dealer was given them
    times: Ints
    lines: Ints  # where each first came

    def __len__(self) -> int:
        return len(self.lines)

    def take(self, rows: Ints) -> "DistinctCoups":
        arrays = (getattr(self, entry.name) for entry in fields(self))
        return DistinctCoups(*(array.take(rows, axis=-1) for array in arrays))

    @cached_property
    def has_cards(self) -> Flags:
        return np.asarray(self.cards[0] != NO_CARD)

    def played(self, conduct: Conduct) -> Ints:
        """The cards that this dealer played: less any left over, or else as he would deal."""
        cards = self.cards
        if not self.has_cards.any():
            return np.array(conduct.play(list(self.six))) if (self.six >= 0).any() else cards
        if conduct.leftovers == "none":
            return cards
        cards = cards.copy()
        for hand, seats, due in conduct.turns:
            logged = self.totals[hand]
            counted = logged == conduct.total([cards[seat] for seat in seats])
            left_out = logged == conduct.total([cards[seat] for seat in seats[:2]])
            unplayed = np.where(counted != left_out, left_out, ~due(list(cards)))
            may_be_left = self.stale[hand] | (conduct.leftovers == "undue")
            cards[seats[2], unplayed & may_be_left] = NO_CARD
        return cards

    def misses(self, conduct: Conduct) -> Flags:
        """For each draw, each total and the winner: whether this conduct would give another."""
        cards = self.played(conduct)
        seats, dealt = list(cards), cards[0] != NO_CARD
        drew = cards[list(THIRDS)] != NO_CARD
        draws = np.array([conduct.player_draws(seats), conduct.banker_draws(seats)]) != drew
        may_be_sums = conduct.logs == "sums" or conduct.cut != "always"
        by_themselves = (self.totals >= BASE) & (not may_be_sums)
        totals = np.where(dealt, self.totals != conduct.logged_totals(seats), by_themselves)
        has_totals = (self.totals >= 0).all(axis=0)
        by_totals = np.where(has_totals, conduct.winner_by_totals(*self.totals), self.winner)
        winner = self.winner != np.where(dealt, conduct.winner(seats), by_totals)
        shown = np.vstack([self.has_cards, self.has_cards, self.totals >= 0, self.winner >= 0])
        return np.asarray(np.vstack([draws, totals, winner]) & shown)

    def example(self, row: int, right: Conduct, *, of_the_draws: bool) -> str:
        """One coup as logged, and as its draws, or else its totals and winner, should have gone."""
        seats, six = self.cards[:, row], self.six[:, row]
        logged = _told(seats, self.totals[:, row], self.winner[row])
        if seats[0] == NO_CARD and six[0] == NO_CARD:
            totals = self.totals[:, row] % BASE
            ought = _told(seats, totals, right.winner_by_totals(*totals))
            return f"{logged}. Right: {ought}."
        if six[0] != NO_CARD:
            seats = np.array(right.play(list(six)))
        elif of_the_draws:
            seats = seats.copy()
            for side, hand, due in right.turns:
                if not due(list(seats)):
                    if side == 0 and seats[hand[2]] != NO_CARD:  # it would be Banker's to take
                        seats[BANKER[2]] = seats[hand[2]]
                    seats[hand[2]] = NO_CARD
                elif seats[hand[2]] == NO_CARD:
                    draw = f"{SIDES[side].title()} draws on {_hand(seats[list(hand)])}"
                    return f"{logged}. Right: {draw}."
        ought = _told(seats, np.array(right.totals(list(seats))), right.winner(list(seats)))
        is_legal = all(due(list(seats)) == (seats[hand[2]] >= 0) for _, hand, due in right.turns)
        return f"{logged}. {'Right:' if is_legal else 'Those cards give'} {ought}."


def is_8_or_9(total: Ints) -> Flags:
    """A total that is not cut rightly may be higher."""
    return np.asarray((total >= NATURAL) & (total < BASE))


def _hand(kinds: Ints) -> str:
    return " ".join(str(CODED[kind]) for kind in kinds.tolist() if kind != NO_CARD)


def _told(cards: Ints, totals: Ints, winner: Ints) -> str:
    parts = []
    for side, seats, total in zip(SIDES, (PLAYER, BANKER), totals.tolist()):
        known = [_hand(cards[list(seats)]), str(total) if total >= 0 else ""]
        if shown := " = ".join(filter(None, known)):
            parts.append(f"{side.title()} {shown}")
    if winner >= 0:
        parts.append(("Banker wins", "Player wins", "a tie")[int(winner)])
    return ", ".join(parts)
