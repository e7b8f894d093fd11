"""One way to read one part of a log, tried on a sample, and how well it did."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...support.errors import InputError
from ..read import roles
from ..read.blocks import Skips, TextBlock, joined
from ..read.book import Book
from ..read.decode import Decoder
from ..read.layout import STRENGTHS
from ..read.options import AmbiguityError, Options
from . import Draft, sniff
from .parts import OfferedPart
from .questions import not_recognised

SAMPLE_ROWS = 2_000
HANDFUL = 12  # fewer "coups" than this may be the labels of a summary


class TriedReading:
    """A part, tried on its sample."""

    def __init__(self, part: OfferedPart) -> None:
        self.part, self.skips = part, Skips()
        blocks, rows = [], 0
        for block in part.blocks(self.skips, only_sample=True):
            blocks.append(block.take(slice(SAMPLE_ROWS)))
            if (rows := rows + len(block)) >= SAMPLE_ROWS:
                break
        self.sample = joined(blocks)
        self.error: InputError | None = None
        self._tried: Options | None = None

    def settle(self, options: Options, book: Book, later: Sequence[TextBlock] = ()) -> Draft:
        """The roles, as sniffed or as given. `later` has rows from beyond the sample."""
        draft = Draft(
            self.part.offer.layout,
            joined([self.sample, *later]) if later else self.sample,
            options,
            book,
        )
        if options.layout is None:
            sniff(draft)
        _switch_off(draft, self, book)
        return draft

    def attempt(self, options: Options, book: Book) -> None:
        if options == self._tried:
            return
        self._tried = options
        self.__dict__.pop("winners", None)
        try:
            self.draft, self.error = self.settle(options, book), None
            if self.draft.layout.strength == "nothing":
                first_line = " ".join(self.sample.row(0)) if len(self.sample) else ""
                self.error = not_recognised(self.draft, first_line)
        except InputError as error:
            self.error = error

    @cached_property
    def winners(self) -> bytes:
        if self.error or self.draft.layout.strength == "counts":
            return b""
        decoder = Decoder(self.draft.layout, self.draft.book, self.skips, self.draft.parsers())
        blocks = (e.best_winner[~e.again].astype(np.int8) for e in decoder.decode(self.sample))
        return b"".join(block.tobytes() for block in blocks)

    @property
    def merit(self) -> "Merit":
        if self.error:
            width = len(self.sample.columns)
            if not isinstance(self.error, AmbiguityError):
                return Merit(False, 0, 0, 0, width)
            solid = len(self.sample) > HANDFUL
            return Merit(solid, STRENGTHS.index(self.error.strength), 0, 0, width)
        layout, coups = self.draft.layout, len(self.winners)
        solid = layout.strength == "counts" or coups > max(HANDFUL, self.skips.lost)
        solid |= layout.has_cards and coups > max(HANDFUL // 4, self.skips.lost)
        used = len(layout.columns) * (layout.strength == "counts" or coups > 0)
        return Merit(
            solid, STRENGTHS.index(layout.strength), max(1, coups - self.skips.lost), used, 0
        )


class Merit(NamedTuple):
    """The best reading is the greatest."""

    solid: bool  # it has counts, cards, or more than a handful of coups
    strength: int
    coups: int
    roles: int
    width: int  # of a reading that failed: the widest has the most telling error


def _switch_off(draft: Draft, reading: TriedReading, book: Book) -> None:
    """A column whose role the user switched off, or gave to another, is left out on purpose."""
    if not draft.given or draft.options.in_order:
        return
    try:
        usual = reading.settle(replace(draft.options, by_role={}), book).layout.columns
    except InputError:
        return
    kinds = {*draft.given, *(roles.LEDGERS if "payout" in draft.given else ())}
    dropped = [
        h for role, h in usual.items() if role in kinds and h not in draft.layout.columns.values()
    ]
    draft.change(ignore=tuple(dict.fromkeys([*draft.layout.ignore, *dropped])))
