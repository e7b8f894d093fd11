"""The verdict on a log, how it is shown, and the advice with which it may end."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any

from ..coup.assumptions import Assumptions
from ..display import charts
from ..display.result import Audience
from ..display.table import Cell, Estimate, Label, Table, percent
from ..support.errors import argument, listed, plural, quoted
from .findings import Checked, Suspect, Unseen
from .read.account import NotChecked
from .read.formats.keyed_lines import CoupLines
from .read.options import counts_as_a_log
from .verdict import INTEGER_KEYS, Verdict, listing

COUP_LINE = 'print(f"@coup player={player} banker={banker} winner={winner}")'
_ITS_FORM = (
    "the final hands in the order dealt, as in Kh 4d or [0, 4]. To have a bet checked, add bet=, "
    f"stake= and net=.\n    {COUP_LINE}"
)
BY_COUP_LINES = (
    "To have any program's output read for certain, make it print a line like this for each coup "
    f"that it deals at random, with {_ITS_FORM}"
)

SHOE = "shoe in use"  # stands among what was not checked, where it is in doubt

_MOST_NAMED = 20  # unused columns
_ENOUGH_FOR_A_CAUSE = 1_000  # coups, which show nearly every cell of the drawing table


def advice(by_lines: str = BY_COUP_LINES, *, with_counts: bool = True) -> str:
    by_counts = f"If you have only counts that cover every coup, pass {counts_as_a_log('NNN')}."
    others = f"To prove the code that deals, use `check-dealer`. {by_lines}"
    return f"{by_counts} {others}" if with_counts else others


@dataclass(frozen=True, repr=False)
class Validation(Verdict):
    """The verdict on a log. It has the attributes of a `Verdict` too.

    - `coups`, `counts`: the coups that were read, and how many each side won.
    - `illegal_coups`: how many have cards, totals or a winner that contradict the rules or each
      other.
    - `checks`: a `Checked` for each check, whether or not it could be run.
    - `suspects`: a `Suspect` for each known fault that fits.
    - `unseen_faults`: an `Unseen` for each known fault that this sample could miss.
    - `unread`: a `NotChecked` for whatever looked like evidence and was not checked. With any, the
      log cannot pass.
    - `other_readings`: ways to read the log under which every coup would be legal.
    - `plot()`: a chart of the winners' shares against the exact ones.
    """

    coups: int
    illegal_coups: int
    counts: dict[str, int]
    suspects: tuple[Suspect, ...]
    other_readings: tuple[str, ...]
    checks: tuple[Checked, ...]
    unseen_faults: tuple[Unseen, ...]
    unread: tuple[NotChecked, ...]
    _basis: dict[str, int]  # the coups with cards, the totals, and the bets settled
    _implied: int  # winners that were not read, but follow from the totals
    _no_ties: bool
    _is_learnt: bool  # whether its coups were put together from sentences
    _allowances: tuple[str, ...]  # what a pass takes on trust
    _expected: tuple[float, ...]
    _logs: list[dict[str, Any]]
    _assumed: Assumptions
    _settings: dict[str, Any]

    _in_brief = ("verdict", "coups")

    def plot(self) -> "charts.Plot":
        """The winners' observed shares against the exact ones."""
        coups = max(1, self.coups)
        rows: list[list[Cell]] = [
            [
                name.title(),
                percent(count / coups),
                percent(Estimate(p, math.sqrt(p * (1 - p) / coups))),
            ]
            for (name, count), p in zip(self.counts.items(), self._expected)
        ]
        columns = {key: key.title() for key in ("winner", "observed", "expected")}
        note = f"{plural(self.coups, 'coup')}. Whiskers: three standard errors. {self._assumed}"
        table = Table(f"Observed against expected: {self.verdict}", columns, rows, note)
        return charts.bars(table, "Share of coups, %")

    @property
    def _is_partly_read(self) -> bool:
        return any(entry.name != SHOE for entry in self.unread)

    def _headline(self) -> str:
        coups = plural(self.coups, "coup")
        if self.verdict == "inconsistent" and self.illegal_coups:
            at_least = "at least " if self._is_partly_read else ""
            return f"Inconsistent: {coups}, {at_least}{self.illegal_coups:,} illegal"
        if self.verdict == "inconsistent":
            failed = dict.fromkeys(finding.check for finding in self.findings)
            return f"Inconsistent: {coups}, failed on {listed(failed)}"
        if self.verdict == "consistent":
            return f"Consistent: no fault in {coups} ({', '.join(self._rests_on())})"
        if any(entry.name == SHOE for entry in self.unread):
            return f"Inconclusive: {coups}, which may come from another shoe"
        if self.unread:
            return f"Inconclusive: {coups} read, but not all of the log was understood"
        return f"Inconclusive: no fault in {coups}, which is too few"

    def _rests_on(self) -> Iterator[str]:
        cards, totals, bets = (self._basis[key] for key in ("cards", "totals", "bets"))
        if cards:
            yield "cards replayed" + (f" in {cards:,}" if cards < self.coups else "")
        elif totals:
            yield "totals but no cards"
        else:
            yield "winners only"
        if self._no_ties:
            yield "ties left out"
        if bets:
            yield f"{plural(bets, 'bet')} settled"
        if all(check.status == "not run" for check in self.checks):
            yield "and so few that no check could run"
        if ignored := list(dict.fromkeys(name for log in self._logs for name in _ignored(log))):
            yield f"{listed(ignored) if len(ignored) < 4 else f'{len(ignored)} names'} ignored"

    def _winners_table(self) -> Table:
        rows: list[list[Cell]] = []
        for (name, count), expected in zip(self.counts.items(), self._expected):
            shares = count / self.coups if self.coups else None, expected
            rows.append([Label(name.title(), name), count, *(percent(each, 2) for each in shares)])
        columns = {key: key.title() for key in ("winner", "coups", "observed", "expected")}
        return Table(self._headline(), columns, rows, str(self._assumed))

    def _suspects_table(self) -> list[Table]:
        rows = [[suspect.description, suspect.evidence] for suspect in self.suspects]
        columns = {"known_fault": "Known fault", "why": "Why"}
        note = "Other faults may fit too."
        if any(suspect.p_value is not None for suspect in self.suspects):
            note = "Counts alone prove none of these, and other faults may fit too."
        return listing("Known faults that fit", columns, rows, note)

    def _details(self) -> list[Table]:
        checks = [[check.name, check.status, check.detail] for check in self.checks]
        unseen: list[list[Cell]] = [
            [fault.description, fault.coups_needed or "perhaps no number"]
            for fault in self.unseen_faults
        ]
        return [
            *listing("Checks", {"check": "Check", "result": "Result", "detail": "Detail"}, checks),
            *listing(
                "Known faults that this sample could miss",
                {"known_fault": "Known fault", "coups_needed": "Coups needed"},
                unseen,
                "That many coups show the fault nine times in ten, and fewer may do.",
                *(
                    []
                    if self._basis["cards"]
                    else ["A log with cards shows most faults far sooner."]
                ),
            ),
            *_accounts(self._logs),
        ]

    def _tables(self, audience: Audience) -> list[Table]:
        if audience not in (Audience.CSV, Audience.FRAME):
            return self._verdict_first()
        unread = [list(entry) for entry in self.unread]
        return [
            self._winners_table(),
            *self._findings_table(),
            *self._suspects_table(),
            *self._details(),
            *(self._as_dealt.tables() if self._as_dealt else ()),
            *listing("Not checked", {"unread": "Name", "why_unread": "Why"}, unread),
        ]

    def _verdict_first(self) -> list[Table]:
        notes = [f"Not checked: {entry.message}" for entry in self.unread]
        if not self.findings:
            notes += self._allowances
        if self._as_dealt:
            notes += self._as_dealt.headline()
            notes += self._as_dealt.caveat(
                self._assumed.shoe, has_winners=self._implied < self.coups
            )
        notes += (f"What was read would all be legal if {way}." for way in self.other_readings)
        implied = f", with {self._implied:,} as the totals imply" if self._implied else ""
        to_do = "\n".join(self._advice()).splitlines()
        return [
            Table(self._headline(), notes=notes),
            *self._findings_table(),
            *self._suspects_table(),
            *(self._as_dealt.tables() if self._as_dealt else ()),
            replace(self._winners_table(), title=f"Winners{implied}"),
            *self._details(),
            *([Table("What to do", notes=to_do)] if to_do else ()),
        ]

    def _advice(self) -> Iterator[str]:
        """Its paragraphs."""
        has_lines = all(log["layout"].startswith(CoupLines.in_words) for log in self._logs)
        by_lines = f"See that each coup line has {_ITS_FORM}" if has_lines else BY_COUP_LINES
        failed, has_cards = {finding.check for finding in self.findings}, self._basis["cards"]
        says_enough = has_lines and (failed or (has_cards and self._basis["bets"]))
        causes = {finding.cause for finding in self.findings}
        if "wrong-total" in causes and failed & {"draws", "winner"}:
            yield "Mend the totals first, as wrong draws and winners may come of them."
        if "wrong-winner" in causes and not self._basis["totals"]:
            yield "A hand may be added up wrongly. To see, log player_total and banker_total too."
        if self.verdict == "inconclusive" and not self.unread:
            more = f"Log {max(1, self._settings['min_coups']):,} coups or more."
            yield more if has_cards else f"{more} Cards show faults sooner. {by_lines}"
        elif self._is_learnt and "draws" in failed:
            yield f"A card that the game draws and does not print looks like a fault. {by_lines}"
        elif self._is_partly_read and not says_enough:
            yield advice(by_lines, with_counts=not (failed or any(self._basis.values())))
        elif "draws" in failed and self.coups < _ENOUGH_FOR_A_CAUSE and not self.edges_as_dealt:
            yield f"With {_ENOUGH_FOR_A_CAUSE:,} coups or more, the cause may be plainer."
        elif "winners" in failed and not has_cards:
            if not (self.counts["tie"] or self._no_ties):
                yield f"If ties are dealt but not counted, pass {argument('no_ties', True)}."
            yield f"Cards may show the cause. If they pass, see how wins are counted. {by_lines}"

    def _data(self) -> dict[str, Any]:
        lists = {
            key: getattr(self, key) for key in ("suspects", "checks", "unseen_faults", "unread")
        }
        return {
            **self._assumed.data(),
            **self._settings,
            "verdict": self.verdict,
            "coups": self.coups,
            "illegal_coups": self.illegal_coups,
            "counts": self.counts,
            **self._diagnosis_data(),
            **{key: [item._asdict() for item in items] for key, items in lists.items()},
            "other_readings": self.other_readings,
            "advice": "\n".join(self._advice()) or None,
            "logs": self._logs,
        }

    _integer_keys = (
        "coups",
        "illegal_coups",
        "counts",
        "unseen_faults",
        "logs",
        *INTEGER_KEYS,
    )


def _ignored(log: dict[str, Any]) -> list[str]:
    """To ignore a kind of evidence, and not a column, excuses only what could not be read."""
    kinds = {"cards", "totals", "winners", "money", "marks"} - set(log["unused_columns"])
    return [f"any unread {name}" if name in kinds else quoted(name) for name in log["ignored"]]


def _accounts(logs: Sequence[dict[str, Any]]) -> Iterator[Table]:
    """Files that follow each other and were read alike share one."""
    for rows, (first, *others) in groupby(logs, _reading_of):
        more = f", like {plural(len(others), 'file')} after it," if others else ""
        title = f"How {first['source']}{more} was read"
        yield Table(title, {"part": "Part", "reading": "Reading"}, rows)


def _reading_of(log: dict[str, Any]) -> list[list[str]]:
    rows = [["layout", log["layout"]]]
    roles = log["columns"].items()
    named = (role if role == name else f"{role}={quoted(name)}" for role, name in roles)
    rows.append(["columns", ", ".join(named)])
    if unused := [name for name in log["unused_columns"] if name not in log["ignored"]]:
        more = ", ..." if len(unused) > _MOST_NAMED else ""
        rows.append(["not used", ", ".join(map(quoted, unused[:_MOST_NAMED])) + more])
    if log["ignored"]:
        rows.append(["ignored", listed(_ignored(log))])
    for some in log["skipped"]:
        what = f"{plural(some['rows'], 'row')}: {some['reason']} (first at {some['first']})"
        rows.append(["lost" if some["lost"] else "skipped", what])
    return rows + [["note", note] for note in log["notes"]]
