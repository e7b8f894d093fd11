"""What is printed, in which format, and where."""

import sys
from typing import Any, NamedTuple

from ..display.progress import end_progress
from ..display.result import Format, Result, implied_format, read_format, written
from ..display.view import View
from .process import say, show

_MOST_OFFERED = 5  # of the tables that a terminal leaves out


class Output(NamedTuple):
    format: str | None
    path: str | None
    view: dict[str, Any]  # the keywords of `render`
    kept: list[Result] | None = None  # takes the results, where they are not to be shown

    def show(self, result: Result, default: Format = "text") -> None:
        format = read_format(self.format, self.path, default)
        if self.kept is not None:
            self.kept.append(result)
        elif self.path is not None:
            result.save(self.path, format, **self.view)
            end_progress()
            unexpected = "" if implied_format(self.path) == format else f", as {format}"
            say(f"Wrote {self.path}{unexpected}")
        elif self.format is None and format == "text" and sys.stdout and sys.stdout.isatty():
            show(_in_short(result, View.read(**self.view)))
        else:
            show(result.render(format, **self.view), None if format == "text" else "utf-8")


def _in_short(result: Result, view: View) -> str:
    """The main tables, and how to get the others."""
    if view.is_partial:
        return result._render("text", view)
    tables = result._viewed("text", view)
    text = written([table for table in tables if not table.is_detail], "text", view)
    numbered = enumerate((table for table in tables if table.columns), 1)
    others = [f"  --only {n}       {table.caption}\n" for n, table in numbered if table.is_detail]
    if not others:
        return text
    everything = f"  --format text  All {len(tables)} tables\n"
    return "".join([text, "\nFor more, add:\n", *others[:_MOST_OFFERED], everything])
