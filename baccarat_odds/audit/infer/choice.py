"""Choosing how to read a log: every offer of every format is tried on a sample."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...model.cards import WINNERS
from ...support.errors import InputError, argument, choose, quoted, suggestion
from ..read import cells, roles, text
from ..read.blocks import Skips, TextBlock, joined
from ..read.book import Book
from ..read.decode import Decoder
from ..read.formats import LogFormat, Offer, formats
from ..read.formats.console import Console
from ..read.formats.pattern import compiled
from ..read.layout import STRENGTHS, Layout
from ..read.names import read_name
from ..read.options import AmbiguityError, Options
from ..read.reshape import reshaped
from ..read.sources import Source
from . import Draft, sniff
from .console.learner import learnt_layout
from .draft import AGREES
from .leftovers import Unread, leftovers, not_recognised
from .rows import dotted_thousands, reshapings

SAMPLE_ROWS = 2_000

_PUNCTUATION = " \t\n,;[]{}"
_HANDFUL = 12  # fewer "coups" than this may be the labels of a summary


@dataclass(frozen=True)
class OfferedPart:
    """One place in a log, and one way to read it into rows."""

    format: LogFormat
    offer: Offer

    @property
    def name(self) -> str:
        return "/".join(filter(None, [self.format.source.member, self.offer.part]))

    def is_named(self, name: str) -> bool:
        member = self.format.source.member
        names = [self.name, self.offer.part, member, member.rpartition("/")[2]]
        return _part_key(name) in map(_part_key, filter(None, names)) or name == self.name

    def shaped(self, layout: Layout) -> "OfferedPart":
        return OfferedPart(self.format, Offer(layout, self.offer.part))

    def blocks(self, skips: Skips, *, only_sample: bool = False) -> Iterator[TextBlock]:
        blocks = self.format.blocks(self.offer, skips, only_sample)
        return reshaped(blocks, self.offer.layout, skips)

    def holds(self, other: "OfferedPart") -> bool:
        """Whether the other lies within this one's records."""
        same = self.format.source is other.format.source and self.format.name == other.format.name
        ours, theirs = self.offer.part, other.offer.part
        nested = self.format.name.startswith("json") and theirs != ours
        return same and nested and (not ours or theirs.startswith((f"{ours}.", f"{ours}[")))


def _part_key(name: str) -> str:
    return name.lower().replace("[]", "").strip("$./")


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
            solid = len(self.sample) > _HANDFUL
            return Merit(solid, STRENGTHS.index(self.error.strength), 0, 0, width)
        layout, coups = self.draft.layout, len(self.winners)
        solid = layout.strength == "counts" or coups > max(_HANDFUL, self.skips.lost)
        solid |= layout.has_cards and coups > max(_HANDFUL // 4, self.skips.lost)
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


class ChosenParts(NamedTuple):
    readings: list[TriedReading]  # the parts to read, all in the layout of the first
    unread: list[Unread]
    notes: list[str]
    summaries: list[TriedReading]  # other parts, which count the same coups


def choose_reading(sources: Sequence[Source], options: Options, book: Book) -> ChosenParts:
    broken: dict[str, InputError] = {}  # by member
    parts, readings = _wanted(list(_parts(sources, options, broken)), options), []
    for part in parts:
        try:
            first = TriedReading(part)
            if options.layout is None and (dotted := dotted_thousands(first.sample)):
                part = part.shaped(replace(part.offer.layout, dotted_thousands=dotted))
                first = TriedReading(part)
            readings.append(first)
            if options.layout is None:
                shapes = reshapings(part.offer.layout, first.sample)
                readings += [TriedReading(part.shaped(layout)) for layout in shapes]
        except InputError as error:
            broken.setdefault(part.format.source.member, error)
    if options.layout is None and options.pattern is None:
        readings = _with_consoles(readings, sources, options, book)
    failures = list(broken.values())
    filled = [reading for reading in readings if _has_values(reading.sample)]
    if not failures and _is_empty(sources, readings):
        return ChosenParts([], [], [], [])
    best = _best_of_each_part(filled, options, book)
    ranked = sorted(best, key=lambda reading: reading.merit, reverse=True)
    if not ranked or (failures and (ranked[0].error or not ranked[0].merit.solid)):
        raise failures[0] if failures else _no_log(sources, options)
    if ranked[0].error:
        raise ranked[0].error
    choice = _with_other_parts(ranked, options)
    read = {reading.part.format.source.member for reading in choice.readings}
    for member in broken.keys() - read:
        why = str(broken[member]).rstrip(".")
        choice.unread.append(Unread(member, f"{quoted(member)} could not be read ({why})"))
    return choice


def _with_consoles(
    readings: list[TriedReading], sources: Sequence[Source], options: Options, book: Book
) -> list[TriedReading]:
    """Text that is no table is learnt as console output, which then displaces looser readings."""
    plain = replace(options, in_order=(), by_role={})
    for source in sources:
        own = [reading for reading in readings if reading.part.format.source is source]
        encoding = text.plain_encoding(source) if own else None
        if not encoding:
            continue
        tables = []
        for reading in filter(_is_a_table, own):
            reading.attempt(plain, book)
            tables.append(reading)
            if options == plain and _leaves_no_doubt(reading):
                readings = [r for r in readings if r is reading or r not in own]
                break
        if any(map(_reads_it_all, tables)):
            continue
        console = Console(source)
        lines = [line for _, line in console.lines(encoding, only_sample=True)]
        shape = Layout(console.name, encoding=encoding)
        if not (layout := learnt_layout(shape, lines, options.labels, book.rules.drawing)):
            continue
        learnt = TriedReading(OfferedPart(console, Offer(layout)))
        learnt.attempt(plain, book)
        loose = [reading for reading in own if reading not in tables]
        if not learnt.merit.solid:  # a few coups may be the lines of a summary
            for reading in loose:
                reading.attempt(plain, book)
            loose = [r for r in loose if not r.merit.solid and r.merit[:3] <= learnt.merit[:3]]
        if not _can_take(learnt, options, [learnt, *loose]):
            loose = []  # the user names the columns of another reading
        readings = [*(reading for reading in readings if reading not in loose), learnt]
    return readings


def _is_a_table(reading: TriedReading) -> bool:
    """Whether nearly every line is a row, and is cut into cells or is nothing but winners."""
    layout = reading.part.offer.layout
    lines = [line for line in text.sample(reading.part.format.source) if line.strip()]
    if layout.format == "road" or (layout.format == "delimited" and layout.width == 1):
        return sum(bool(cells.road(line[:99], {})) for line in lines[:200]) > AGREES * len(
            lines[:200]
        )
    if (
        layout.format == "delimited"
        and layout.separator in (" ", "  ", " - ")
        and not layout.header
    ):
        return False
    return layout.format == "json-lines" or len(reading.sample) > AGREES * len(lines)


def _leaves_no_doubt(reading: TriedReading) -> bool:
    """Whether every row of a table with a header has its cards, so that nothing can beat it."""
    if reading.error or not reading.part.offer.layout.header or not reading.draft.layout.has_cards:
        return False
    return len(reading.winners) == len(reading.sample) > _HANDFUL and not reading.skips.reasons


def _reads_it_all(reading: TriedReading) -> bool:
    if reading.error:
        return isinstance(reading.error, AmbiguityError) and reading.part.offer.layout.header > 0
    headed = reading.part.offer.layout.header and reading.part.offer.layout.separator.strip()
    kept = (
        len(reading.winners) >= AGREES * len(reading.sample)
        or reading.draft.layout.strength == "counts"
    )
    return reading.merit.solid and kept and bool(headed or not any(leftovers(reading.draft)))


def _parts(
    sources: Sequence[Source], options: Options, broken: dict[str, InputError]
) -> Iterator[OfferedPart]:
    layout = options.layout
    for source in sources:
        if options.pattern is not None:
            compiled(options.pattern)
            shape = replace(layout or Layout(""), format="pattern", pattern=options.pattern)
            if encoding := text.encoding_of(source):
                yield OfferedPart(
                    formats()["pattern"](source), Offer(replace(shape, encoding=encoding))
                )
        elif layout is None:
            for format in (kind(source) for kind in formats().values()):
                try:
                    yield from (OfferedPart(format, offer) for offer in format.offers())
                except InputError as error:
                    broken.setdefault(source.member, error)
        else:
            format = formats()[choose(layout.format, formats(), "format")](source)
            names = [offer.part for offer in format.offers()]
            if not names and layout.encoding and text.encoding_of(source):
                names = [""]  # the layout knows better than the format's own guess
            yield from (OfferedPart(format, Offer(layout, name)) for name in dict.fromkeys(names))


def _wanted(parts: list[OfferedPart], options: Options) -> list[OfferedPart]:
    saved = options.layout.parts if options.layout else ()
    for name in saved if options.part is None else [options.part]:
        if parts and not any(part.is_named(name) for part in parts):
            known = list(dict.fromkeys(filter(None, (part.name for part in parts))))
            hint = (
                suggestion(name, known) if known else f"It has none: leave out {argument('part')}."
            )
            raise InputError(f"The log has no part {quoted(name)}. {hint}")
    if options.part is not None:
        return [part for part in parts if part.is_named(options.part)]
    ignored = [*options.ignore, *(options.layout.ignore if options.layout else ())]
    return [part for part in parts if not part.name or part.name not in ignored]


def _has_values(sample: TextBlock) -> bool:
    return any(text.strip() for column in sample.columns.values() for text in column.encoded[0])


def _is_empty(sources: Sequence[Source], readings: list[TriedReading]) -> bool:
    """Whether the log holds nothing at all, or nothing but a header that names its columns."""
    if any(len(reading.sample) > _HANDFUL and _has_values(reading.sample) for reading in readings):
        return False
    texts = [s for s in sources if s.data is None and text.encoding_of(s)]
    lines = [line for s in texts for line in text.sample(s) if line.strip(_PUNCTUATION)]
    tables = [reading for reading in readings if reading.part.format.source not in texts]
    if len(lines) > 1 or any(_has_values(reading.sample) for reading in tables):
        return False
    if lines:
        has_figures = re.search(r"[:=]\s*\d|\s\d[\d.%]", lines[0])
        is_road = len(cells.road(lines[0], {}) or b"") > len(WINNERS)
        return not has_figures and not is_road and any(map(_is_bare_header, readings))
    return bool(readings) or all(s in texts or s.data is not None for s in sources)


def _is_bare_header(reading: TriedReading) -> bool:
    names = [read_name(heading) for heading in reading.sample.columns if len(heading) > 1]
    return not _has_values(reading.sample) and any(n.meanings and not n.strange for n in names)


def _best_of_each_part(
    readings: list[TriedReading], options: Options, book: Book
) -> list[TriedReading]:
    """The columns that the user names never change how the rows are cut."""
    by_part: dict[str, list[TriedReading]] = {}
    for reading in readings:
        by_part.setdefault(reading.part.name, []).append(reading)
    best = []
    for rivals in by_part.values():
        if len(rivals) > 1 and (options.in_order or options.by_role):
            for reading in rivals:
                reading.attempt(replace(options, in_order=(), by_role={}), book)
            usual = max(rivals, key=lambda reading: reading.merit)
            if usual.merit.solid and _can_take(usual, options, rivals):
                rivals = [usual]
        for reading in rivals:
            reading.attempt(options, book)
        best.append(max(rivals, key=lambda reading: reading.merit))
    # Earlier winners inside each coup's record are no further coups.
    by_coup = [r for r in best if r.winners and not r.draft.layout.has("road") and r.merit.solid]
    return [
        r
        for r in best
        if not any(o.part.holds(r.part) and o.merit.strength >= r.merit.strength for o in by_coup)
    ]


def _can_take(usual: TriedReading, options: Options, rivals: list[TriedReading]) -> bool:
    """Whether the usual reading has the columns named, or at least no other has."""

    def has_them(reading: TriedReading) -> bool:
        try:
            return options.given_roles(reading.sample.columns) is not None
        except InputError:
            return False

    return has_them(usual) or not any(map(has_them, rivals))


def _no_log(sources: Sequence[Source], options: Options) -> InputError:
    start = sources[0].head[:8] if sources else b""
    if options.pattern is not None and text.encoding_of(sources[0]):
        first = quoted("".join(text.sample(sources[0])[:1]).strip(), 80)
        return InputError(f"The pattern matches nothing. The log begins {first}.")
    if options.layout:
        return InputError(f"The log is not in the layout's format, {options.layout.format}.")
    if sources and text.encoding_of(sources[0]):
        return InputError(f"No rows were found in this text. Read it with {argument('pattern')}.")
    return InputError(
        f"This is binary data, or has no rows (it begins {start!r}). Save it as CSV, JSON or xlsx."
    )


def _with_other_parts(ranked: list[TriedReading], options: Options) -> ChosenParts:
    """Parts with the very same columns are one log. Others that hold coups are left unread."""
    best = ranked[0]
    named = options.layout.parts if options.layout and options.part is None else ()
    if named:
        best = next((r for r in ranked if r.part.is_named(named[0])), best)
        if best.error:
            raise best.error
    choice = ChosenParts([best], [], [], [])
    for other in ranked:
        part = other.part
        if other is best or part.holds(best.part) or best.part.holds(part) or not part.name:
            continue
        shorter, longer = sorted([other.winners, best.winners], key=len)
        if any(map(part.is_named, named)):
            choice.readings.append(other)
        elif len(shorter) > _HANDFUL and (longer.startswith(shorter) or longer.endswith(shorter)):
            choice.notes.append(f"{part.name!r} has the same winners, so was not read again.")
        elif not named and _continues(other, best):
            choice.readings.append(other)
        elif not other.error and other.draft.layout.strength == "counts" and best.winners:
            choice.summaries.append(other)
        elif _holds_coups(other):
            remedy = f"Check it by itself with {argument('part', part.name)}"
            choice.unread.append(Unread(part.name, f"{quoted(part.name)} also holds coups", remedy))
    return choice


def _continues(other: TriedReading, first: TriedReading) -> bool:
    """Two lists in one JSON document are two things, however alike."""
    ours, theirs = first.part, other.part
    if theirs.format.name.startswith("json") and theirs.format.source is ours.format.source:
        return False
    same_columns = list(other.sample.columns) == list(first.sample.columns)
    return same_columns and theirs.offer.layout == ours.offer.layout and not other.error


def _holds_coups(reading: TriedReading) -> bool:
    coups = reading.merit.solid and reading.merit.strength > STRENGTHS.index("counts")
    return coups and not read_name(reading.part.offer.part).has("other")
