"""One log: its layout, its evidence, and an account of what was and was not read."""

from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import replace
from os import PathLike
from typing import Any

import numpy as np

from ..display.progress import progress
from ..support.errors import InputError, argument, plural, quoted, suggestion
from .infer import Draft
from .infer.census import unused_evidence
from .infer.choice import choose_reading
from .infer.leftovers import Unread, leftovers
from .infer.questions import label_remedy
from .infer.remedies import tried_labels
from .infer.tried import SAMPLE_ROWS, TriedReading
from .read import cells, roles
from .read.blocks import Skips, TextBlock
from .read.book import Book
from .read.decode import Decoder, UnreadCells
from .read.evidence import Evidence
from .read.layout import UNREADABLE_ROWS, Layout
from .read.options import Options
from .read.remarks import StatedTally
from .read.sources import name_of, sources_of
from .read.tallies import LoggedTally, read_tallies, rows_of

_MOST_SURPRISES = 20
_AFTER_ANY_LINE = 1 << 39


class LateEvidenceError(Exception):
    """A column with a role began after the sample. The layout has it now: read the log again."""


class Log:
    def __init__(self, source: Any, options: Options, book: Book, stack: ExitStack) -> None:
        self.name, self.is_file = name_of(source), isinstance(source, str | PathLike)
        self._options, self._book = options, book
        self._choice = choose_reading(sources_of(source, stack), options, book)
        self.parts = [LogPart(self, reading) for reading in self._choice.readings]
        self._later: list[TextBlock] = []
        self.draft: Draft | None = None
        if self.parts:
            self.draft = self._choice.readings[0].draft
            _check_followable(self.draft)

    @property
    def layout(self) -> Layout:
        """What to save, so that the log can be read just so again."""
        if self.draft is None:
            raise InputError(f"{self.name} has no coups, and so no layout to save.")
        names = tuple(filter(None, (part.reading.part.name for part in self.parts)))
        return replace(self.draft.layout, parts=names)

    def unread(self) -> list[Unread]:
        if self.draft is None:
            return []
        found = [*leftovers(self.draft), *self._choice.unread]
        found += [entry for part in self.parts for entry in part.unread()]
        found = [entry for entry in found if entry.name not in self.draft.layout.ignore]
        if not found and self.draft.layout.strength != "counts":
            found += unused_evidence(self.draft, self._choice.readings[0], self._choice.others)
        return [entry for entry in found if entry.name not in self.draft.layout.ignore]

    def summaries(self) -> Iterator[StatedTally]:
        for reading in self._choice.summaries:
            layout, name = reading.draft.layout, quoted(reading.part.name)
            rows = list(rows_of([reading.sample], layout, Options(), Skips()))
            if layout.tallies == "shares" and len(rows) == 1:
                shares = {
                    side: f"{float(n):g}{'%' * (sum(rows[0].numbers) > 2)}"
                    for side, n in enumerate(rows[0].numbers)
                }
                yield StatedTally(_AFTER_ANY_LINE, {}, shares, name)
            with suppress(InputError):
                if not (tally := read_tallies(iter(rows), layout, Options())).doubt:
                    yield StatedTally(_AFTER_ANY_LINE, dict(enumerate(tally.counts)), {}, name)

    def notes(self) -> list[str]:
        return [*(self.draft.notes if self.draft else ()), *self._choice.notes]

    def watch(self, block: TextBlock) -> None:
        """Look again at columns that were blank or constant in the sample, once they change."""
        draft = self.draft
        if draft is None or len(self._later) >= _MOST_SURPRISES:
            return
        fresh = np.zeros(len(block), bool)
        for heading in block.columns.keys() - {
            *draft.layout.columns.values(),
            *draft.layout.ignore,
        }:
            known = draft.profiles[heading].values if heading in draft.profiles else {}
            if len(known) < 2:
                texts, places = block.columns[heading].encoded
                fresh |= np.array([t not in known and not cells.is_blank(t) for t in texts])[places]
        if fresh.any():
            first = int(fresh.argmax())
            self._later.append(block.take(slice(first, first + SAMPLE_ROWS // 2)))
            self.draft = self._choice.readings[0].settle(self._options, self._book, self._later)
            if {*self.draft.layout.columns.values()} - {*draft.layout.columns.values()}:
                raise LateEvidenceError
            self.draft.layout = draft.layout


class LogPart:
    """A file, or one sheet, table or member of it."""

    def __init__(self, log: Log, reading: TriedReading) -> None:
        self.log, self.reading = log, reading
        self.skips = Skips()
        self.notes: list[str] = []
        self._unread_cells: dict[str, UnreadCells] = {}
        self._missed: list[Unread] = []

    @property
    def draft(self) -> Draft:
        assert self.log.draft is not None
        return self.log.draft

    @property
    def name(self) -> str:
        part = self.reading.part.name
        return f"{self.log.name} ({part})" if len(self.log.parts) > 1 else self.log.name

    def place(self, line: int) -> str:
        return f"{self.reading.part.format.unit} {line:,}"

    def read(self) -> Iterator[LoggedTally | tuple[Evidence, bool]]:
        """A tally, or blocks of evidence with whether each may be cut short."""
        draft, source = self.draft, self.reading.part.format.source
        self.skips, self.notes, self._missed = Skips(), [], []
        size = source.file.stat().st_size if source.file and draft.layout.encoding else None
        with progress("Reading", size) as source.report:
            blocks = self.reading.part.blocks(self.skips)
            if draft.layout.strength == "counts":
                yield self._tally(blocks)
                return
            decoder = Decoder(draft.layout, draft.book, self.skips)
            self._unread_cells = decoder.unread_cells
            for block in filter(len, blocks):
                self.log.watch(block)
                yield from ((e, block.open_end) for e in decoder.decode(block) if len(e))
        if draft.options.coups is not None:
            self.notes.append(f"{argument('coups')} was not used, as the log lists its coups.")

    def _tally(self, blocks: Iterator[TextBlock]) -> LoggedTally:
        layout, options = self.draft.layout, self.draft.options
        tally = read_tallies(rows_of(blocks, layout, options, self.skips), layout, options)
        self.notes += tally.notes
        counted, stated = sum(tally.counts), tally.stated
        if stated and stated not in (counted, sum(tally.counts[:2])) and 0.5 < counted / stated < 2:
            what = f"The counts add up to {counted:,}, but the log speaks of {stated:,} coups"
            self._missed.append(Unread(layout.columns.get("coups", "coups"), what))
        return tally

    def stated_tallies(self) -> list[StatedTally]:
        """Those in its text; and after the last part, those in parts of their own."""
        summaries = list(self.log.summaries()) if self is self.log.parts[-1] else []
        return [*self.skips.remarks.tallies, *summaries]

    def unread(self) -> Iterator[Unread]:
        yield from self._missed
        for heading, unread in self._unread_cells.items():
            what = f"{plural(unread.count, 'cell')} in {quoted(heading)} could not be read, first"
            what += f" {quoted(unread.text)} at {self.place(unread.line)}"
            yield Unread(UNREADABLE_ROWS, what, self._remedy(heading, unread))
        if self.skips.first_lost and not self._unread_cells:
            line, words = self.skips.first_lost
            what = f"{plural(self.skips.lost, 'row')} that may hold coups could not be read, first"
            yield Unread(UNREADABLE_ROWS, f"{what} {quoted(words, 60)} at {self.place(line)}")

    def _remedy(self, heading: str, unread: UnreadCells) -> str:
        profile = self.draft.profiles[heading]
        if heading != self.draft.layout.columns.get("winner") or set(unread.text) & set(",="):
            return ""
        if unread.text in profile.values:
            return label_remedy(self.draft, profile)
        option = tried_labels(self.draft, {unread.text.strip(): "skip"})
        return option and f"Say what it means, as in {option}"

    def account(self) -> dict[str, Any]:
        """How the part was read."""
        layout, part = self.draft.layout, self.reading.part
        columns = dict(layout.columns)
        for role in layout.of_kind(*roles.LEDGERS)[:1]:
            columns["payout"] = columns[role]
        encoding = [layout.encoding] * (layout.encoding not in ("", "utf-8"))
        details = [*encoding, *part.format.source.packing[::-1], part.format.source.member]
        return {
            "source": self.name,
            "layout": ", ".join(filter(None, [part.format.description(part.offer), *details])),
            "columns": columns,
            "unused_columns": [h for h in self.draft.profiles if h not in columns.values()],
            "ignored": list(layout.ignore),
            "skipped": [
                {"reason": reason, "rows": count, "first": self.place(line)}
                for reason, (count, line) in self.skips.reasons.items()
            ],
            "notes": [*self.log.notes(), *self.notes],
        }


def _check_followable(draft: Draft) -> None:
    """A layout from a file must fit this log, and leave nothing to guess."""
    layout = draft.layout
    for role, heading in layout.columns.items():
        if heading not in draft.profiles and layout.format not in ("json", "json-lines", "console"):
            raise InputError(
                f"The layout reads {role} from {quoted(heading)}, and the log has no such column. "
                f"{suggestion(heading, draft.profiles)}"
            )
    for role in layout.of_kind("payout"):
        if draft.options.layout or layout.of_kind("bet") or roles.parts(role)[1]:
            choices = ", ".join(roles.LEDGERS)
            raise InputError(
                f"Cannot tell how {role} is logged. In its place, use one of {choices}."
            )
        raise InputError(
            f"No column says which bet {quoted(layout.columns[role])} settles. If it is always "
            f"Banker, pass {draft.option({'payout:banker': layout.columns[role]})}"
        )
