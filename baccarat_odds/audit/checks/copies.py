"""Columns that say again what the others do must agree with them."""

from collections import Counter
from collections.abc import Iterator

from ...support.errors import listed, quoted
from ..findings import Frequency
from ..infer import Draft
from ..infer.leftovers import Unread
from ..read import roles
from ..read.echoes import Facts
from ..read.evidence import Evidence
from . import Check, CheckResult

_NAME = "other columns"


class Copies(Check):
    position = 20

    def start(self) -> None:
        self._seen: Counter[str] = Counter()  # by heading
        self._wrong: Counter[str] = Counter()
        self._first: dict[str, int] = {}
        self._marks: set[str] = set()

    def begin(self, draft: Draft) -> None:
        self._draft = draft
        self._marks |= {draft.layout.columns[role] for role in draft.layout.of_kind(*roles.MARKS)}

    def add_rows(self, rows: Evidence, open_end: bool) -> None:
        layout = self._draft.layout
        facts = Facts(rows, layout, self._draft.book)
        for role, logged in rows.extras.items():
            if (roles.is_echo(role) or role == "score") and (logged >= 0).any():
                heading = layout.columns.get(role) or layout.columns["winner"]
                if open_end and heading == list(self._draft.profiles)[-1] and role in roles.SO_FAR:
                    continue  # its last digits may be missing
                checked, wrong = facts.compare(role, logged)
                self._seen[heading] += int(checked.sum())
                self._wrong[heading] += int(wrong.sum())
                if wrong.any():
                    self._first.setdefault(heading, int(rows.lines[wrong][0]))

    def results(self) -> Iterator[CheckResult]:
        findings = [
            Frequency(self._wrong[heading], self._seen[heading], self.setting.place(line)).finding(
                _NAME,
                "columns-disagree",
                f"Column {quoted(heading)} contradicts the rest of its coup",
                "all of a coup's columns must agree",
            )
            for heading, line in self._first.items()
        ]
        unread = [
            Unread(heading, f"The log does not show enough to check column {quoted(heading)}")
            for heading, seen in self._seen.items()
            if not seen and heading in self._marks
        ]
        if unread:
            yield CheckResult.not_run("marks", "the log does not show enough", *unread)
        if +self._seen:
            yield CheckResult(
                _NAME, f"{listed(map(quoted, +self._seen))}, with the rest", findings=findings
            )
