"""Reading one log: choose its layout, settle its columns, and stream its evidence."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, islice
from os import PathLike
from typing import Any

from ..game.errors import InputError, listed, plural, quoted
from ..game.rules import Drawing
from .headless import name_columns
from .reading import cells
from .reading.blocks import Block, Layout, Skips
from .reading.columns import Plan, plan_columns
from .reading.decoder import Decoder
from .reading.evidence import Evidence
from .reading.names import read_name
from .reading.options import AmbiguityError, Options
from .reading.sources import name_of, opened
from .reading.tallies import Tally, pivoted, read_tallies

_MOST_LOST = 0.05  # of the rows, before the log is refused as not understood
_HANDFUL = 12


class _UnrecognisedError(InputError):
    """Nothing in a layout could be recognised."""


@dataclass
class Log:
    """One source, and how it was read."""

    source: Any
    options: Options
    drawing: Drawing
    layout: str = "empty"
    unit: str = "line"
    plan: Plan = field(default_factory=lambda: Plan({}, {}))
    skips: Skips = field(default_factory=Skips)
    rows: int = 0
    passed_over: list[str] = field(default_factory=list)  # other sheets or lists with coups

    @property
    def name(self) -> str:
        return name_of(self.source)

    @property
    def is_file(self) -> bool:
        return isinstance(self.source, str | PathLike)

    def read(self) -> Iterator[Tally | tuple[Evidence, bool]]:
        """A tally, or blocks of evidence with whether each may be cut short."""
        with opened(self.source) as layouts:
            layout = self._choose(layouts)
            if layout is None:
                return
            self.layout, self.unit = layout.description, layout.unit
            blocks = layout.blocks(False, self.skips)
            start = list(islice(blocks, 2))
            summary, self.plan = self._settle(start)
            if self.plan.strength == 1:
                yield read_tallies(
                    summary or chain(start, blocks), self.plan, self.options, self.skips
                )
                return
            decoder = Decoder(self.plan, self.options, self.drawing, self.skips)
            for block in chain(start, blocks):
                self._add_late_columns(block)
                evidence = decoder.decode(block)
                self.rows += len(evidence)
                self._check_understood(decoder)
                yield evidence, block.open_end
            if self.options.coups is not None:
                self.plan.notes.append("--coups was not used, as the log lists its coups.")
            for heading, (count, line, text) in decoder.unreadable.items():
                self.plan.notes.append(
                    f"{plural(count, 'cell')} in {quoted(heading)} could not be read, first {text} "
                    f"at {self.unit} {line:,}. The rest of such a row is used where it can be."
                )

    def _choose(self, layouts: list[Layout]) -> Layout | None:
        """The layout that reads the best evidence, and the most, from a sample; None if empty."""
        scores: dict[Layout, tuple[float, int, int]] = {}
        errors: list[tuple[int, int, InputError]] = []
        by_the_coup = []
        for layout in layouts:
            start: list[Block] = []
            try:
                skips = Skips()
                start = list(islice(layout.blocks(True, skips), 2))
                if any(any(map(str.strip, c)) for b in start for c in b.columns.values()):
                    plan = self._settle(start)[1]
                    scores[layout] = self._score(plan, start, skips)
                    by_the_coup += [layout] * (plan.strength > 1 and not plan.has("road"))
                elif skips.reasons.keys() <= {"blank"} and any(
                    read_name(n).meanings for b in start for n in b.columns
                ):
                    scores[layout] = (0, 0, 0)  # a header and no rows
            except InputError as error:
                telling = {AmbiguityError: 2, _UnrecognisedError: 0}.get(type(error), 1)
                errors.append((telling, max((len(b.columns) for b in start), default=0), error))
        # Earlier winners inside each coup's record are no further coups.
        scores = {
            layout: score
            for layout, score in scores.items()
            if not any(_inside(layout, o) and scores[o][0] >= score[0] for o in by_the_coup)
        }
        best = max(scores, key=scores.__getitem__, default=None)
        if errors:
            telling, _, worst = max(errors, key=lambda entry: entry[:2])
            if best is None or (telling and scores[best][0] < 1):
                raise worst
        if best is None or scores[best] == (0, 0, 0):
            return None
        self.passed_over = [
            layout.description
            for layout, (strength, _, _) in scores.items()
            if strength > 1
            and (layout.unit != "line" or layout.path)
            and not (layout == best or _inside(layout, best) or _inside(best, layout))
        ]
        return best

    def _score(self, plan: Plan, start: list[Block], skips: Skips) -> tuple[float, int, int]:
        if plan.strength == 1:
            return 1, 1, len(plan.roles)
        decoder = Decoder(plan, self.options, self.drawing, skips)
        coups = sum(len(decoder.decode(block)) for block in start)
        # A handful of "coups" may be the labels of a summary, so they rank below any tally.
        strength = plan.strength if coups > max(_HANDFUL, skips.lost) else plan.strength / 10
        return strength, coups, len(plan.roles)

    def _settle(self, start: list[Block]) -> tuple[list[Block], Plan]:
        """The plan for a log's first blocks; and, if it is a summary, the block to read instead."""
        names = dict.fromkeys(name for block in start for name in block.columns)
        first = start[0]
        if sum(len(block.lines) for block in start) < 5_000:
            blank = {id(block): [""] * len(block.lines) for block in start}
            merged = {n: [t for b in start for t in b.columns.get(n, blank[id(b)])] for n in names}
            first = Block(dict(merged), [n for b in start for n in b.lines], first.headed)
        summary = pivoted(first, self.options)
        if summary is not first:
            return [summary], plan_columns(summary, Options(labels=self.options.labels))
        plan = plan_columns(first, self.options)
        if not first.headed and not self.options.in_order and not self.options.by_role:
            plan = name_columns(first, plan, self.options, self.drawing)
        if not plan.strength:
            raise _not_recognised(plan)
        return [], plan

    def _add_late_columns(self, block: Block) -> None:
        """Columns that were missing or blank at first may have values now."""
        plan = self.plan
        unknown = block.columns.keys() - plan.roles.values()
        late = [n for n in unknown if not (n in plan.columns and plan.columns[n].values)]
        if not self.options.in_order and any(
            not cells.is_blank(text) for name in late for text in set(block.columns[name])
        ):
            later = plan_columns(block, self.options)
            plan.columns |= {name: later.columns[name] for name in late}
            plan.roles |= {
                r: n for r, n in later.roles.items() if n in late and r not in plan.roles
            }

    def _check_understood(self, decoder: Decoder) -> None:
        if self.skips.lost > max(5, _MOST_LOST * self.rows):
            cells_seen = (f"{t} in {quoted(n)}" for n, (_, _, t) in decoder.unreadable.items())
            reasons = (f"{why} at {self.unit} {n:,}" for why, (_, n) in self.skips.reasons.items())
            raise AmbiguityError(
                f"{self.skips.lost:,} rows could not be read, against {self.rows:,} that could: "
                f"{'; '.join([*cells_seen, *reasons])}. Leaving them out could frame a correct "
                "simulator. Say what the values mean with --labels (VALUE=tie, VALUE=skip), choose "
                "other --columns, or log CSV like that of `baccarat-odds deal`."
            )

    def account(self) -> dict[str, Any]:
        """How the log was read."""
        used = self.plan.roles.values()
        return {
            "source": self.name,
            "layout": self.layout,
            "columns": dict(self.plan.roles),
            "unused_columns": [name for name in self.plan.columns if name not in used],
            "skipped": [
                {"reason": reason, "rows": count, "first": f"{self.unit} {line:,}"}
                for reason, (count, line) in self.skips.reasons.items()
            ],
            "notes": self.plan.notes
            + [f"Not read, though it also holds coups: {p}." for p in self.passed_over],
        }


def _inside(inner: Layout, outer: Layout) -> bool:
    if inner.path is None or outer.path is None:
        return False
    return len(inner.path) > len(outer.path) and inner.path[: len(outer.path)] == outer.path


def _not_recognised(plan: Plan) -> InputError:
    columns = [column for column in plan.columns.values() if column.values]
    named = [c for c in columns if c.name.has("result", "win") and not c.name.has("other")]
    for column in named or columns:
        known = [text for text in column.values if cells.winner(column.options.label(text)) >= 0]
        if len(known) < len(column.values) <= min(6, sum(column.values.values()) / 2) and (
            named or known or (len(columns) < 3 and len(column.values) == 3)
        ):
            values = sorted(column.values.keys() - known)[:3]
            example = ",".join(
                f"{v.strip()[:20]}={w}" for v, w in zip(values, ("player", "banker", "tie"))
            )
            return AmbiguityError(
                f"Column {quoted(column.heading)} holds "
                f"{listed(map(quoted, sorted(column.values)))}, "
                "and simulators differ on which winner each means. Say so with --labels, in "
                f"the form {quoted(example, 100)}."
            )
    return _UnrecognisedError(
        "No column holds winners, totals, cards or counts that can be recognised. Seen: "
        f"{', '.join(column.seen() for column in columns[:6]) or 'nothing'}. Name the columns with "
        "--columns (such as winner=Result), and coded winners with --labels."
    )
