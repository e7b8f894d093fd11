"""One log: its parts, their evidence, and the account of what was and was not read."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from os import PathLike
from typing import Any

import numpy as np

from ..display.progress import progress
from ..support.errors import InputError, argument, quoted, suggestion
from .infer.bystanders import kind_of_evidence, unexplained
from .infer.draft import Draft
from .infer.readers import chosen_parts
from .ledger import Ledger
from .read import cells, roles
from .read.account import CUT_SHORT, Account
from .read.blocks import TextBlock, joined
from .read.decode import Decoder
from .read.echoes import Facts
from .read.evidence import Evidence, lacks_a_draw
from .read.figures import StatedTally
from .read.formats import SAMPLE_ROWS, LogTable
from .read.layout import Layout
from .read.money import wagers_of
from .read.options import Options, Reading
from .read.sources import Source, name_of
from .read.tallies import LoggedTally, rows_of, tally_of

_AFTER_ANY_LINE = 1 << 39

_LOOKED_AT = 100  # rows above a last one


class Log:
    def __init__(self, log: Any, sources: list[Source], options: Options) -> None:
        self.name, self.is_file = name_of(log), isinstance(log, str | PathLike)
        self.account = Account()  # of its parts and their columns; each part has one of its rows
        drafts, self._summaries = chosen_parts(sources, options, self.account)
        self.parts = [LogPart(self, draft.table, drafts[0]) for draft in drafts]
        if drafts:
            _check_followable(drafts[0])
            for heading, what, kind in unexplained(drafts[0]):
                is_evidence = drafts[0].is_learnt or heading in drafts[0].doubts
                self.account.doubt(heading, what, kind, is_evidence=is_evidence)

    @property
    def layout(self) -> Layout:
        """What to save, so that the log can be read just so again."""
        if not self.parts:
            raise InputError(f"{self.name} has no coups, and so no layout to save.")
        names = tuple(filter(None, (part.table.name for part in self.parts)))
        return replace(self.parts[0].layout, parts=names)

    def summaries(self) -> Iterator[StatedTally]:
        """The tallies that stand in parts of their own."""
        for draft in self._summaries:
            name = quoted(draft.table.name)
            rows = list(rows_of([draft.rows], draft.layout, Account()))
            if draft.layout.tallies == "shares" and len(rows) == 1:
                shares, digit = rows[0].shares or ([], 1)
                stated = {side: (float(share), float(digit)) for side, share in enumerate(shares)}
                yield StatedTally(_AFTER_ANY_LINE, {}, stated, name)
            elif draft.layout.tallies != "shares":
                with suppress(InputError):
                    tally = tally_of(rows, draft.layout, Options(draft.book), Account())
                    yield StatedTally(_AFTER_ANY_LINE, dict(enumerate(tally.counts)), {}, name)


class LogPart:
    """A file, or one sheet, table or member of it. Each is read by the first one's draft."""

    def __init__(self, log: Log, table: LogTable, draft: Draft) -> None:
        self.log, self.table, self.account = log, table, Account()
        self._draft, self.layout, self.reading = draft, draft.layout, draft.reading()
        # The columns that have a role, are ignored, or have been seen to vary.
        self._known = {*self.layout.columns.values(), *self.layout.ignore}
        self._known |= {heading for heading, profile in draft.profiles.items() if profile.varies}

    @property
    def name(self) -> str:
        return f"{self.log.name} ({self.table.name})" if len(self.log.parts) > 1 else self.log.name

    def place(self, line: int) -> str:
        return f"{self.table.unit} {line:,}"

    def read(self) -> Iterator[LoggedTally | Evidence]:
        reading, layout, source = self.reading, self.layout, self.table.source
        size = source.file.stat().st_size if layout.encoding else None
        with progress("Reading", size) as source.report:
            blocks = filter(len, self.table.blocks(self.account))
            if layout.strength == "counts":
                rows = rows_of(blocks, layout, self.account)
                yield tally_of(rows, layout, self.table.options, self.account)
                return
            decoder, above = Decoder(layout, reading.book, self.account), None
            for block in blocks:
                if block.open_end and above and _is_cut_short(above, block, reading):
                    self.account.note(CUT_SHORT, int(block.lines[0]))
                    continue
                self._watch(above := block)
                coups = decoder.decode(block, has_only_coups=self.table.has_roles_for_names)
                yield from filter(len, coups)

    def _watch(self, block: TextBlock) -> None:
        """Look again at a column that was blank or constant in the sample, once it changes."""
        draft = self._draft
        for heading in block.columns.keys() - self._known:
            known = draft.profiles[heading].values if heading in draft.profiles else {}
            texts, places = block.columns[heading].encoded
            fresh = np.array([text not in known and not cells.is_blank(text) for text in texts])
            if (rows := np.flatnonzero(fresh[places])).size:
                self._known.add(heading)
                around = slice(max(0, rows[0] - SAMPLE_ROWS // 2), rows[0] + SAMPLE_ROWS // 2)
                if kind := kind_of_evidence(draft, block.take(around), heading):
                    place = self.place(int(block.lines[rows[0]]))
                    what = f"Column {quoted(heading)} first changes at {place}, too late for a role"
                    remedy = "" if known else ". Give it a value in one of the first coups too"
                    self.account.doubt(heading, what + remedy, kind)

    def stated_tallies(self) -> list[StatedTally]:
        """Those in its text; and after the last part, those in parts of their own."""
        summaries = list(self.log.summaries()) if self is self.log.parts[-1] else []
        return [*self.account.remarks.tallies, *summaries]

    def described(self) -> dict[str, Any]:
        """How the part was read."""
        layout, source = self.layout, self.table.source
        columns = dict(layout.columns)
        encoding = "" if layout.encoding == "utf-8" else layout.encoding
        details = [encoding, *source.packing[::-1], source.member]
        notes = list(self._draft.notes)
        if self.table.options.coups is not None and layout.strength != "counts":
            notes.append(f"{argument('coups')} was not used, as the log lists its coups.")
        return {
            "source": self.name,
            "layout": ", ".join(filter(None, [self.table.description(), *details])),
            "columns": columns,
            "unused_columns": [h for h in self._draft.profiles if h not in columns.values()],
            "ignored": list(layout.ignore),
            "skipped": [
                {"reason": why, "rows": rows.count, "first": self.place(rows.line), "lost": is_lost}
                for is_lost, entries in [(False, self.account.notes), (True, self.account.lost)]
                for why, rows in entries.items()
            ],
            "notes": notes,
        }


def _check_followable(draft: Draft) -> None:
    """A layout from a file must fit this log, and leave nothing to guess."""
    layout = draft.layout
    for role, heading in layout.columns.items():
        if heading not in draft.profiles and not draft.table.may_lack_columns:
            raise InputError(
                f"The layout reads {role} from {quoted(heading)}, and the log has no such column. "
                f"{suggestion(heading, draft.profiles)}"
            )
    for role in layout.of_kind("payout"):
        choices = ", ".join(roles.LEDGERS)
        raise InputError(f"Cannot tell how {role} is logged. In its place, use one of {choices}.")


def _is_cut_short(above: TextBlock, last: TextBlock, reading: Reading) -> bool:
    """A last row that no line break ends was, if it has a flaw that a cut would leave."""
    above = above.take(slice(-_LOOKED_AT, None))
    whole = joined([above, last])
    filled = [heading for heading in whole.columns if not cells.is_blank(last.column(heading)[0])]
    columns = reading.layout.columns
    last_roles = [role for role in columns if filled[-1:] == [columns[role]]]
    return _flaws(whole, reading, last_roles) > _flaws(above, reading, last_roles)


def _flaws(rows: TextBlock, reading: Reading, last_roles: list[str]) -> int:
    layout, book, account = reading.layout, reading.book, Account()
    coups = next(Decoder(layout, book, account).decode(rows), None)
    flaws = account.rows_lost + sum(cells.count for cells in account.garbled.values())
    if coups is None or not len(coups) or layout.has("road"):
        return flaws
    flaws += int((~coups.has_cards & layout.has_cards).sum())
    lacks_its_winner = (coups.winner < 0) & layout.has("winner")
    if not reading.may_omit or not lacks_its_winner[:-1].any():
        flaws += int(lacks_its_winner.sum())
    stops_at_cards = lacks_its_winner | any(role in roles.CARDS for role in last_roles)
    if reading.may_omit and not layout.has("winner"):
        stops_at_cards[:] = True
    flaws += int((lacks_a_draw(coups, book.rules.drawing) & stops_at_cards).sum())
    for role in layout.of_kind(*roles.LEDGERS):
        ledger = Ledger(role, reading)
        ledger.judge(coups, wagers_of(coups, layout, book), slice(0, len(coups)))
        flaws += ledger.unsettled + (ledger.wrong if role in last_roles else 0)
    for role in set(last_roles) & set(roles.SO_FAR):
        flaws += int(Facts(coups, layout, book).compare(role, coups.extras[role])[1].sum())
    return flaws
