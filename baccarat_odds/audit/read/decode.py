"""From a block's text to evidence. It follows the layout, and never guesses."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from ...engine.arrays import Array, Flags, Ints, draws_due, points_of
from ...model.cards import BASE, CODED, FEWEST_CARDS, MOST_CARDS, SIDES
from ...model.seats import BANKER, BANKER_WINS, NO_CARD, PLAYER, PLAYER_WINS, STARTS, THIRDS, TIE
from . import cells, roles, spellings
from .account import GARBLED, NO_COUP, NOTE, SKIPPED, Account
from .blocks import Column, Parser, TextBlock
from .cells import BLANK, UNREADABLE, VOID
from .evidence import KINDS, Evidence, in_seats, lacks_a_draw
from .layout import Layout
from .money import Book
from .neighbours import LOOKED_AT, Neighbours
from .reshape import news

_UNFILLED = "after the last coup, and not filled in"
_ROAD_AT_A_TIME = 200_000  # coups
_HAND = np.dtype((np.void, 8))  # six codes, how many cards there are, and any total shown
_NO_HAND = bytes([UNREADABLE % 256] * MOST_CARDS + [0, BLANK % 256])


class Parsers:
    """A parser for each kind of cell, under one set of labels and one coding of cards."""

    def __init__(self, layout: Layout, book: Book) -> None:
        labels, card_labels = layout.labels, spellings.card_labels(layout.cards, layout.labels)
        digits = layout.cards == spellings.DIGITS
        self.winners = Parser(lambda text: cells.winner(cells.labelled(text, labels)))
        self.bets = Parser(lambda text: book.number(cells.labelled(text, labels)), np.int16)
        self.totals = Parser(lambda text: cells.total(_unless_none(text, labels)))
        self.amounts = Parser(lambda text: _amount(_unless_none(text, labels)), float)
        self.cards = Parser(partial(spellings.card, labels=card_labels))
        self.scores, self.flags, self.fates = map(Parser, (cells.score, cells.flag, cells.fate))
        self.naturals = Parser(cells.says_natural)
        self._hands = Parser(partial(_hand, labels=card_labels, digits=digits), _HAND)
        self._listed_cards = Parser(partial(spellings.listed_card, labels=card_labels))

    def hands(self, column: Column) -> tuple[Ints, Ints, Ints]:
        """Each cell's first six codes, its number of cards, and any total that it shows.

        Hands are many and cards are few, so a cell is read whole only if it is no plain list.
        """
        items, starts, sizes = column.words
        is_listed = (sizes > 1) & (sizes <= MOST_CARDS)
        hands = np.full((_HAND.itemsize, len(sizes)), BLANK, np.int8)
        if is_listed.any():
            codes = self._listed_cards(items)
            for n in range(sizes[is_listed].max()):
                np.copyto(hands[n], codes.take(starts + n, mode="clip"), where=sizes > n)
        hands[-2] = sizes
        others = np.flatnonzero(~is_listed | (hands == UNREADABLE).any(axis=0))
        if len(others):
            whole = self._hands(Column.of(column.texts(others)))
            hands[:, others] = whole.view(np.int8).reshape(len(others), -1).T
        return hands[:MOST_CARDS], hands[-2], hands[-1]


class Decoder:
    """Turns the blocks of one log into evidence."""

    def __init__(
        self, layout: Layout, book: Book, account: Account, parsers: Parsers | None = None
    ):
        self.layout, self.account, self.parse = layout, account, parsers or Parsers(layout, book)
        self._drawing, self._numbering, self._road = book.rules.drawing, Numbering(layout), b""
        self._last = TextBlock.of({}, []), np.zeros(0, int)  # a block, and rows with coups

    def decode(self, block: TextBlock, *, has_only_coups: bool = False) -> Iterator[Evidence]:
        if self.layout.has("road"):
            yield from self._from_roads(block)
        elif len(block):
            yield self._usable(block, self.rows(block), has_only_coups)

    def rows(self, block: TextBlock) -> Evidence:
        """Evidence for every row, whether or not it holds a coup."""
        self._block = block
        self._bad: dict[str, Flags] = {}  # by role, the rows that could not be read
        self._winner = self._read("winner", self.parse.winners)
        if self.layout.winner_follows_from_the_bet:
            self._winner = self._implied_by_the_bet()
        totals = np.array([self._read(role, self.parse.totals) for role in roles.TOTALS])
        codes, long_hands = self._read_cards(totals)
        totals, winner = np.maximum(totals, BLANK), np.maximum(self._winner, BLANK)
        evidence = Evidence.of(block.lines, codes=codes, totals=totals, winner=winner)
        evidence = replace(evidence, long_hands=long_hands, extras=dict(self._extras()))
        return self._numbering.number(block, evidence)

    def _implied_by_the_bet(self) -> Ints:
        """A lost bet on Tie does not say who won."""
        bet, fate = self._read("bet", self.parse.bets), self._read("bet_result", self.parse.fates)
        on_a_side = (bet == BANKER_WINS) | (bet == PLAYER_WINS)
        cases = [
            (fate == cells.WON) & (bet >= 0) & (bet <= TIE),
            (fate == cells.PUSHED) & (bet >= 0) & (bet <= TIE),
            (fate == cells.LOST) & on_a_side,
        ]
        winner = np.select(cases, [bet, TIE, BANKER_WINS + PLAYER_WINS - bet], BLANK)
        return winner.astype(np.int8)

    def _read(self, role: str, parser: Parser) -> Ints:
        if not self.layout.has(role):
            return np.full(len(self._block), BLANK, np.int8)
        values = parser(self._block.column(self.layout.columns[role]))
        self._mark_unread(role, np.isinf(values) if values.dtype == float else values == UNREADABLE)
        return values

    def _mark_unread(self, role: str, rows: Flags) -> None:
        if rows.any():
            self._bad[role] = self._bad.get(role, False) | rows

    def _read_hand(self, role: str) -> tuple[Ints, Ints, Ints]:
        codes, sizes, shown = self.parse.hands(self._block.column(self.layout.columns[role]))
        self._mark_unread(role, codes[0] == UNREADABLE)
        return codes, sizes, shown

    def _extras(self) -> Iterator[tuple[str, Ints]]:
        parse = self.parse
        parsers = {"bet": parse.bets, "winner": parse.winners, "bet_result": parse.fates}
        parsers |= dict.fromkeys([*roles.FLAGS, *roles.MARKS], parse.flags)
        parsers["says_natural"] = parse.naturals
        parsers |= dict.fromkeys([*roles.TOTALS, *roles.STARTS], parse.totals)
        for role in self.layout.columns:
            kind = roles.parts(role)[0]
            if kind == "cards" and roles.is_echo(role):
                yield role, self._read_hand(role)[0]
            elif kind in roles.MONEY or roles.is_echo(role):
                values = self._read(role, parsers.get(kind, parse.amounts))
                yield (
                    role,
                    values if kind in parsers else np.where(np.isinf(values), np.nan, values),
                )
        if self.layout.has("winner"):
            yield "score", self._read("winner", parse.scores)

    def _read_cards(self, totals: Ints) -> tuple[Ints, Flags]:
        """The seats' codes, and which hands are too long. Totals beside cards are filled in."""
        layout, size = self.layout, len(self._block)
        codes: Ints = np.full((MOST_CARDS, size), NO_CARD, np.int8)
        long_hands: Flags = np.zeros((len(SIDES), size), bool)
        if layout.has("cards"):
            six, sizes, _ = self._read_hand("cards")
            self._mark_unread("cards", sizes > MOST_CARDS)
            unfinished = (sizes < FEWEST_CARDS) & (self._winner < 0) & (six[0] != UNREADABLE)
            six = np.where(unfinished | (sizes > MOST_CARDS), NO_CARD, six)
            codes = in_seats(self._unpadded(six, [4, 5]), layout.order, self._drawing, totals)
        elif layout.has("card_1"):
            six = np.array([self._read(role, self.parse.cards) for role in roles.DEALT])
            codes = in_seats(self._unpadded(six, [4, 5]), layout.order, self._drawing, totals)
        elif layout.has_cards:
            long_hands = self._seat_hands(codes, totals)
            codes = self._unpadded(codes, list(THIRDS))
        else:
            return codes, long_hands
        whole = (codes[list(STARTS)] >= 0).all(axis=0) & (codes != UNREADABLE).all(axis=0)
        codes = np.where(whole & ~long_hands.any(axis=0), codes, NO_CARD).astype(np.int8)
        if layout.zero_third == "as due":
            for hand, seat in enumerate(THIRDS):
                due = draws_due(self._drawing, KINDS.take(codes))[hand]
                codes[seat, (codes[seat] == 0) & ~due] = NO_CARD
        return codes, long_hands & whole

    def _seat_hands(self, codes: Ints, totals: Ints) -> Flags:
        long_hands, hands = np.zeros(totals.shape, bool), {}
        for hand, (side, seats) in enumerate(zip(SIDES, (PLAYER, BANKER))):
            if self.layout.has(f"{side}_cards"):
                cards, sizes, shown = self._read_hand(f"{side}_cards")
                codes[list(seats)] = cards[: len(seats)]
                long_hands[hand] = sizes > len(seats)
                hands[hand] = cards
                # Beside a hand whose third card comes later, the total shown may be of two cards.
                if not self.layout.has(f"{side}_3"):
                    np.copyto(totals[hand], shown, where=totals[hand] == BLANK)
            for number, seat in enumerate(seats, 1):
                if self.layout.has(f"{side}_{number}"):
                    single = self._read(f"{side}_{number}", self.parse.cards)
                    both = (single >= 0) & (codes[seat] >= 0)
                    two = points_of(KINDS.take(np.maximum([single, codes[seat]], NO_CARD)))
                    self._mark_unread(f"{side}_{number}", both & (two[0] != two[1]))
                    codes[seat] = np.where(codes[seat] == NO_CARD, single, codes[seat])
        for hand, cards in hands.items():
            rows = np.flatnonzero(long_hands.any(axis=0) & (totals[hand] < 0))
            kinds = KINDS.take(np.maximum(cards[:, rows], NO_CARD))
            totals[hand, rows] = points_of(kinds).sum(axis=0) % BASE
        return long_hands

    def _unpadded(self, codes: Ints, late: list[int]) -> Ints:
        if self.layout.zero_third == "no card":
            codes[late] = np.where(codes[late] == 0, NO_CARD, codes[late])
        return codes

    def _usable(self, block: TextBlock, evidence: Evidence, has_only_coups: bool) -> Evidence:
        """The rows that hold coups. Each of the others is entered as a note, or as lost."""
        void = self._winner == VOID
        early = (evidence.winner < 0) & evidence.has_cards & self.layout.stages
        for reason, rows in [(SKIPPED, void), ("an earlier stage of the next coup", early)]:
            if rows.any():
                self.account.note(reason, int(block.lines[rows.argmax()]), count=int(rows.sum()))
        usable = (evidence.best_winner >= 0) & ~void & ~early
        if not has_only_coups:
            usable &= ~self._unfinished(evidence)
        settled = np.zeros(len(block), bool)
        for role in self.layout.of_kind(*roles.PER_BET):
            settled |= np.nan_to_num(evidence.extras[role]) != 0

        if usable.any():
            self._last = block, np.flatnonzero(usable)[:LOOKED_AT]
            if holes := self.account.notes.pop(_UNFILLED, None):  # they were not the end after all
                self.account.lose(GARBLED, holes.line, holes.text, holes.count)
        lost, last = np.zeros(len(block), bool), np.flatnonzero(usable).max(initial=0)
        if others := np.flatnonzero(~usable & ~void & ~early).tolist():
            take_turns = len(others) * 3 > len(block)
            neighbours = Neighbours(self.layout, TextBlock.take(*self._last), take_turns=take_turns)
        for row in others:
            texts, line = dict(zip(block.columns, block.row(row))), int(block.lines[row])
            text = " ".join(texts.values()).strip()
            look = neighbours.look_of(texts, is_settled=settled[row])
            is_a_hole = look == "not filled in" and row < last
            lost[row] = look == "a coup" or is_a_hole or (has_only_coups and text != "")
            if lost[row]:
                self.account.lose(GARBLED, line, text)
            elif look == "not filled in":
                self.account.note(_UNFILLED, line, text)
            else:
                self.account.note(NOTE if text else NO_COUP, line, text)
        for role, rows in self._bad.items():
            if (garbled := rows & (usable | lost)).any():
                heading, row = self.layout.columns[role], int(garbled.argmax())
                text = block.column(heading)[row]
                self.account.garble(heading, int(block.lines[row]), text, int(garbled.sum()))
        return evidence.where(usable)

    def _unfinished(self, evidence: Evidence) -> Flags:
        """The coups that break off where a card is due, with no result, as after a crash."""
        is_open = (self._winner == BLANK) & (evidence.totals < 0).all(axis=0)
        if not (self.layout.has("winner") and is_open.any()):
            return np.zeros(len(evidence), bool)
        return np.asarray(is_open & lacks_a_draw(evidence, self._drawing))

    def _from_roads(self, block: TextBlock) -> Iterator[Evidence]:
        roads, lines = [], []
        texts = block.column(self.layout.columns["road"]).texts()
        for line, text in zip(block.lines.tolist(), texts):
            road = cells.road(text, self.layout.labels)
            if road is not None:
                roads.append(news(self._road, road) if self.layout.snapshots else road)
                lines.append(line)
                self._road = road
            else:
                is_in_a_table = (
                    text.strip() and len(block.columns) > 1 and not cells.is_note([text])
                )
                is_like_one = sum(map(text.upper().count, "BPT")) * 3 > len(text)
                is_lost = bool(is_in_a_table or is_like_one)
                self.account.leave_out("not a road", line, text, is_lost=is_lost)
        winners = np.frombuffer(b"".join(roads), np.int8)
        ends = np.cumsum(list(map(len, roads)))
        for start in range(0, len(winners), _ROAD_AT_A_TIME):
            some = winners[start : start + _ROAD_AT_A_TIME]
            rows = np.searchsorted(ends, np.arange(start, start + len(some)), "right")
            yield Evidence.of(np.array(lines)[rows], winner=some)


def _unless_none(text: str, labels: cells.LabelMeanings) -> str:
    return "" if labels and cells.labelled(text, labels) in ("none", "skip") else text


def _amount(text: str) -> float:
    """NaN for a blank, and infinite for what cannot be read."""
    number = cells.amount(text)
    return math.inf if math.isnan(number) and not cells.is_blank(text) else number


def _hand(text: str, labels: cells.LabelMeanings, digits: bool) -> bytes:
    if (codes := spellings.cards(text, labels, digits)) is None:
        return _NO_HAND
    shown = spellings.shown_total(text, CODED[codes[-1]]) if codes else BLANK
    if len(codes) > MOST_CARDS and shown == BLANK:  # so that six would not give its total
        shown = sum(CODED[code].points for code in codes) % BASE
    six = bytes(codes[:MOST_CARDS]).ljust(MOST_CARDS, b"\xff")
    return six + bytes([min(len(codes), 99), shown % 256])


def name_parser() -> Parser:
    """Numbers that are equal where texts name the same thing, and 0 for a blank."""

    def number(text: str) -> int:
        if text.isascii() and text.isdigit() and text[0] != "0":  # the usual case, kept quick
            return hash(text) | 1
        return 0 if cells.is_blank(text) else hash(cells.label_key(text)) | 1

    return Parser(number, np.int64)


def facts_of(evidence: Evidence) -> Ints:
    return np.vstack([evidence.codes, evidence.totals, evidence.winner])


class Numbering:
    """Which rows belong to one coup, and which coups to one shoe."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._names, self._amounts = name_parser(), Parser(cells.amount, float)
        self._last_row: Ints | int = 0
        self._shoe, self._shoe_name, self._coup = 0, 0, np.nan

    def number(self, block: TextBlock, evidence: Evidence) -> Evidence:
        """The evidence for a whole block, with its shoes and repeated coups marked."""
        if self._layout.several_rows:
            evidence = self._mark_again(block, evidence)
        if self._layout.has("shoe"):
            evidence = replace(evidence, shoe=self._shoes(block, evidence.again))
        return evidence

    def _column(self, parser: Parser, block: TextBlock, role: str) -> Array:
        return parser(block.column(self._layout.columns[role]))

    def _mark_again(self, block: TextBlock, evidence: Evidence) -> Evidence:
        named = self._layout.has("coup")
        coup = self._column(self._names, block, "coup") if named else np.ones(len(block), int)
        rows = np.vstack([coup, facts_of(evidence)])
        rows = np.hstack([np.broadcast_to(self._last_row, (len(rows), 1)), rows])
        # A later bet's row may leave its coup blank.
        bare = np.append(False, (rows[1:, 1:] < 0).all(axis=0) & (np.diff(rows[0]) == 0) & named)
        rows = rows[:, np.maximum.accumulate(np.where(bare, 0, np.arange(len(bare))))]
        again = (np.diff(rows) == 0).all(axis=0) & (coup != 0)
        self._last_row, facts = rows[:, -1:], rows[1:, 1:].astype(np.int8)
        codes, totals, (winner,) = np.split(facts, [MOST_CARDS, -1])
        return replace(evidence, codes=codes, totals=totals, winner=winner, again=again)

    def _shoes(self, block: TextBlock, again: Flags) -> Ints:
        names = self._column(self._names, block, "shoe")
        named = np.flatnonzero(names)  # a blank is the shoe above
        if self._layout.has("table"):
            names = names + 2 * self._column(self._names, block, "table")
        changes = np.zeros(len(names), bool)
        changes[named] = np.diff(names[named], prepend=self._shoe_name) != 0
        if self._layout.restarts and self._layout.has("coup"):
            coups = self._column(self._amounts, block, "coup")
            changes |= (np.diff(coups, prepend=self._coup) <= 0) & ~again
            self._coup = coups[-1]
        numbers = self._shoe + np.cumsum(changes)
        self._shoe = int(numbers[-1])
        self._shoe_name = names[named[-1]] if len(named) else self._shoe_name
        return np.where(numbers > 0, numbers, cells.BLANK)
