"""Reading a log: the first reader that fits takes each source, and the fullest part is the log."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from ...support.errors import InputError, argument, choose, quoted, suggestion
from ..read import cells
from ..read.account import Account
from ..read.decode import Decoder
from ..read.evidence import illegal
from ..read.formats import LogTable
from ..read.formats.delimited import Delimited
from ..read.formats.free_text import Console, Pattern, Roads
from ..read.formats.json_text import Document, Lines
from ..read.formats.keyed_lines import CoupLines, Pairs
from ..read.formats.stores import Database, Frame, Parquet, Workbook
from ..read.formats.summary import Summary
from ..read.layout import STRENGTHS, Layout
from ..read.names import roles_named
from ..read.options import Options, UnclearLogError
from ..read.sources import Source, Text
from .bets import find_bets
from .bystanders import find_echoes, holds_evidence
from .counts import find_counts
from .deals import find_cards
from .draft import Draft
from .results import find_road, find_totals, find_winner
from .rows import find_numbering, reshaped_to_fit, set_aside_mingled_shoes

READERS: list[type[LogTable]] = [
    *(CoupLines, Frame, Workbook, Parquet, Database, Document, Lines),
    *(Delimited, Pairs, Roads, Console, Summary),
]

_HANDFUL = 12  # coups, which may be no more than the labels of a summary


def chosen_parts(
    sources: Sequence[Source], options: Options, account: Account
) -> tuple[list[Draft], list[Draft]]:
    """The parts that are the log, and any that count the same coups. Others go in the account."""
    texts = [Text(source, options.layout.encoding if options.layout else "") for source in sources]
    search = _Search(options)
    drafts = [draft for text in texts for draft in search.by_the_first_reader(text)]
    search.check_parts_exist()
    found = [draft for draft in drafts if draft.has_coups]
    if not found and search.errors:
        raise next(iter(search.errors.values()))
    if not found and not _is_empty(texts, drafts):
        raise _not_understood(texts, drafts, options)
    if not found:
        return [], []
    chosen = _one_log(found, account)
    read = {draft.table.name for draft in found}
    read |= {table.name for table in search.tables if any(_lies_within(table, d) for d in found)}
    for name, error in search.errors.items():
        if name and name not in read:
            why = str(error).partition(". ")[0].rstrip(".")
            account.doubt(name, f"{quoted(name)} could not be read ({why})", "parts")
    for draft in drafts:
        if not any(_overlap(draft.table, other.table) for other in found) and holds_evidence(draft):
            what = f"{quoted(draft.table.name)} may hold cards or money, and was not read"
            account.doubt(draft.table.name, what, "parts")
    return chosen


class _Search:
    """Tries the readers, and remembers each table that they found and each that failed."""

    def __init__(self, options: Options) -> None:
        self._options, self._saved = options, options.layout
        self.tables: list[LogTable] = []
        self.errors: dict[str, InputError] = {}  # by part

    def by_the_first_reader(self, text: Text) -> list[Draft]:
        """The source's parts, by the first reader that finds coups or counts in any."""
        unread: list[Draft] = []
        try:
            for tables in self._by_each_reader(text):
                drafts = self._drafts_of(tables)
                if any(draft.has_coups for draft in drafts):
                    return drafts
                if not unread or (_has_doubts(drafts) and not _has_doubts(unread)):
                    unread = drafts
                errors = [self.errors.get(table.name) for table in tables]
                are_declared = any(table.has_roles_for_names for table in tables)
                if are_declared or any(isinstance(error, UnclearLogError) for error in errors):
                    break
        except InputError as error:
            self.errors[text.source.member] = error
        return unread

    def _by_each_reader(self, text: Text) -> Iterable[list[LogTable]]:
        options, saved = self._options, self._saved
        if saved is None:
            readers = READERS if options.pattern is None else [Pattern]
            return (list(reader(text, options).found()) for reader in readers)
        if options.pattern is not None:
            saved = replace(saved, format=Pattern.format, pattern=options.pattern)
        by_name = {reader.format: reader for reader in READERS} | {Pattern.format: Pattern}
        reader = by_name[choose(saved.format, by_name, "format")](text, options)
        if isinstance(reader, Pairs) and not _are_its_keys(saved, reader):
            labels, ignore = {**saved.labels, **options.labels}, (*saved.ignore, *options.ignore)
            afresh = replace(options, layout=None, labels=labels, ignore=ignore)
            return _Search(afresh)._by_each_reader(text)
        return [reader.following(saved)]

    def _drafts_of(self, tables: list[LogTable]) -> list[Draft]:
        """For each part that is wanted, the first way to cut it that gives coups; or the first."""
        drafts: dict[str, Draft] = {}
        part = self._options.part
        ignored = [*self._options.ignore, *(self._saved.ignore if self._saved else ())]
        for table in tables:
            if table.name and table.name in ignored:
                continue
            self.tables.append(table)
            earlier = drafts.get(table.name)
            if (earlier and earlier.has_coups) or (part is not None and not table.is_named(part)):
                continue
            is_within = any(d.layout.has_cards and _lies_within(table, d) for d in drafts.values())
            if is_within and not (table.part.endswith("[]") and len(table.sample().columns) > 2):
                continue  # it is a hand or a card, and no list of coups
            shaped, sample = (
                (table, table.sample()) if table.options.layout else reshaped_to_fit(table)
            )
            try:
                draft = Draft(shaped, sample)
                if not table.options.layout:
                    _find_roles(draft)
                set_aside_mingled_shoes(draft)
                drafts[table.name] = draft if draft.has_coups else earlier or draft
            except InputError as error:
                self.errors.setdefault(table.name, error)
        return list(drafts.values())

    def check_parts_exist(self) -> None:
        part, saved = self._options.part, self._saved.parts if self._saved else ()
        for name in saved if part is None else [part]:
            if self.tables and not any(table.is_named(name) for table in self.tables):
                known = [table.name for table in self.tables if table.name]
                hint = suggestion(name, known) if known else f"Leave out {argument('part')}."
                raise InputError(f"The log has no part {quoted(name)}. {hint}")
        if part is not None and self.tables:
            wanted = {table.name for table in self.tables if table.is_named(part)}
            self.errors = {name: error for name, error in self.errors.items() if name in wanted}


def _find_roles(draft: Draft) -> None:
    """Each step builds on those before."""
    if find_counts(draft, otherwise=False):
        return
    find_cards(draft)
    find_totals(draft)
    find_winner(draft)
    find_road(draft)
    if not draft.has_coups:
        find_counts(draft, otherwise=True)
    elif not draft.layout.has("road"):
        find_numbering(draft)
        find_bets(draft)
        find_echoes(draft)


def _are_its_keys(saved: Layout, reader: Pairs) -> bool:
    """Up to release 1.2.0, `key-value` also took in consoles and summaries, under made-up keys.

    Such a log is read afresh, with whatever its layout says about its values.
    """
    keys = reader.shaped(**vars(saved)).sample().columns if any(reader.found()) else {}
    return bool(keys) and set(saved.columns.values()) <= set(keys)


def _has_doubts(drafts: Iterable[Draft]) -> bool:
    return any(draft.doubts for draft in drafts)


def _one_log(found: list[Draft], account: Account) -> tuple[list[Draft], list[Draft]]:
    """Parts with the very same columns are one log. Others that hold coups are unexplained."""
    winners = {draft: _winners_in(draft) for draft in found}

    def fullness(draft: Draft) -> tuple[int, int, int]:
        coups, strength = len(winners[draft]), draft.layout.strength
        is_more_than_an_example = strength == "counts" or (strength == "cards" and coups > 1)
        weight = 2 if coups > _HANDFUL else int(is_more_than_an_example)
        return weight, STRENGTHS.index(strength), coups

    ranked = sorted(found, key=fullness, reverse=True)
    layout = found[0].options.layout
    saved = layout.parts if layout and found[0].options.part is None else ()
    best = next((d for name in saved[:1] for d in ranked if d.table.is_named(name)), ranked[0])
    as_strong = (d for d in ranked if fullness(d)[1] >= fullness(best)[1])
    best = next((draft for draft in as_strong if _is_the_record_of(draft, best)), best)
    parts, summaries = [best], []
    for other in ranked:
        name = other.table.name
        shorter, longer = sorted([winners[other], winners[best]], key=len)
        if other is best or _overlap(other.table, best.table):
            continue
        if any(map(other.table.is_named, saved)):
            parts.append(other)
        elif len(shorter) > _HANDFUL and (longer.startswith(shorter) or longer.endswith(shorter)):
            best.notes.append(f"{name!r} has the same winners, so was not read again.")
        elif not saved and _continues(other, best):
            parts.append(other)
        elif other.layout.strength == "counts" and winners[best]:
            summaries.append(other)
        elif (len(winners[other]) > _HANDFUL and not _retells(other, best)) or _is_faulty(other):
            alone = argument("part", name)
            account.doubt(name, f"{quoted(name)} also holds coups, which {alone} checks", "parts")
        elif other.layout.has_cards:  # such as the last coup, told again
            best.notes.append(f"{name!r} has a few coups, which are legal and were not counted.")
    return parts, summaries


def _retells(other: Draft, first: Draft) -> bool:
    return other.layout.has_cards and _deals_in(other) <= _deals_in(first)


def _is_faulty(draft: Draft) -> bool:
    return bool(illegal(draft.evidence(), draft.book.rules.drawing).any())


def _lies_within(inner: LogTable, outer: Draft) -> bool:
    is_by_coup = len(outer.rows) > _HANDFUL and not outer.layout.has("road")
    return is_by_coup and outer.table.holds(inner)


def _is_the_record_of(outer: Draft, inner: Draft) -> bool:
    """What lies within each coup's record is no further coups, unless it has other cards."""
    if not _lies_within(inner.table, outer):
        return False
    if not inner.layout.has_cards:
        return True
    deals = _deals_in(inner)
    return 2 * len(deals - _deals_in(outer)) < len(deals)


def _deals_in(draft: Draft) -> set[tuple[int, ...]]:
    return {*map(tuple, draft.evidence().codes.T.tolist())}


def _overlap(one: LogTable, other: LogTable) -> bool:
    return one.name == other.name or one.holds(other) or other.holds(one)


def _winners_in(draft: Draft) -> bytes:
    if draft.layout.strength == "counts":
        return b""
    decoder = Decoder(draft.layout, draft.book, Account(), draft.parsers())
    blocks = decoder.decode(draft.rows)
    return b"".join(coups.best_winner[~coups.again].astype("int8").tobytes() for coups in blocks)


def _continues(other: Draft, first: Draft) -> bool:
    """Two lists in one JSON document are two things, however alike."""
    if other.table.text is first.table.text and other.table.is_nested:
        return False
    same_columns = list(other.profiles) == list(first.profiles)
    return same_columns and other.table.layout == first.table.layout


def _first_lines(text: Text) -> list[str]:
    return [line.strip() for line in text.first_lines if line.strip(" \t\n,;[]{}")]


def _is_empty(texts: list[Text], drafts: list[Draft]) -> bool:
    """Whether the log holds nothing at all, or nothing but a header that names its columns."""
    lines = [line for text in texts for line in _first_lines(text)]
    if len(lines) == 1:
        names = [name for name in cells.SEPARATORS.split(lines[0].replace("_", "")) if name]
        is_named = any(len(name) > 1 and roles_named(name) for name in names)
        return is_named and not any(name[0].isdigit() for name in names)
    is_binary = any(t.source.data is None and not t.encoding for t in texts) and not drafts
    return not lines and not is_binary and not any(draft.free() for draft in drafts)


def _has_two_numbers(line: str) -> bool:
    return bool(re.search(rf"(?i)(?:{cells.ANY_SIDE}).*\d\D+\d", line[:200]))


def _not_understood(texts: list[Text], drafts: list[Draft], options: Options) -> InputError:
    """Say what is missing, and show two lines from the body of the log."""
    lines = next(filter(None, map(_first_lines, texts)), [])
    if not lines and drafts:
        rows = max((draft.rows for draft in drafts), key=len)
        lines = [", ".join(rows.columns), *(", ".join(rows.row(n)) for n in range(len(rows))[:1])]
    elif len(lines) > 2:
        later = dict.fromkeys(lines[len(lines) // 2 :])
        tests = (cells.shows_cards, _has_two_numbers, cells.may_tell)
        telling = (list(filter(tells, later)) for tells in tests)
        lines = next((some for some in telling if len(some) > 1), lines)
    if not lines:
        start = texts[0].source.head[:8] if texts else b""
        return InputError(f"This is binary data (it begins {start!r}). Save it as CSV or JSON.")
    if options.pattern is not None:
        what = "The pattern matches nothing that reads as a winner, totals or cards"
    elif options.layout:
        what = f"The log does not fit the layout, whose format is {options.layout.format}"
    else:
        doubts = (doubt for draft in drafts for doubt in draft.doubts.values())
        what = next(doubts, "No winners, totals or cards could be read in it for certain")
    shown = "".join(f"\n  {quoted(line, 100)}" for line in lines[:2])
    tables = [draft for draft in drafts if not draft.is_learnt and not draft.named("count")]
    tables = [draft for draft in tables if draft.layout.separator != " " or draft.layout.header]
    is_a_table = any(len(draft.free()) > 1 for draft in tables if not draft.given)
    name_it = argument("columns", "winner=NAME")
    remedy = f"\nIf you know what a column holds, say so, as in {name_it}" if is_a_table else ""
    may_be_codes = all(re.fullmatch(r"\d+|[0-3\W]+|[A-Za-z]{20,}", line) for line in lines)
    if may_be_codes and not options.labels:
        remedy = f"\nIf those are codes for the winners, say which with {argument('labels')}"
    return InputError(f"{what}. It has lines such as:{shown}{remedy}")
