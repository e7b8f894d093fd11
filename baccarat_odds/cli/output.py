"""The options that say what is printed, in which format, and where."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Annotated, Any, NamedTuple

from ..display.progress import end_progress
from ..display.result import Format, Result, implied_format, read_format
from ..display.view import View
from ..support.errors import InputError
from ..support.files import check_writable
from .process import say, show
from .spelling import Text, option

_collected: ContextVar[list[Result] | None] = ContextVar("collected", default=None)


@contextmanager
def collecting() -> Iterator[list[Result]]:
    """Gives a list that takes the results which subcommands would have shown."""
    results: list[Result] = []
    before = _collected.set(results)
    try:
        yield results
    finally:
        _collected.reset(before)


class Output(NamedTuple):
    format: str | None
    path: str | None
    view: dict[str, Any]  # the keywords of `render`

    def show(self, result: Result, default: Format = "text") -> None:
        format = read_format(self.format, self.path, default)
        if (results := _collected.get()) is not None:
            results.append(result)
        elif self.path is not None:
            result.save(self.path, format, **self.view)
            end_progress()
            unexpected = "" if implied_format(self.path) == format else f", as {format}"
            say(f"Wrote {self.path}{unexpected}")
        else:
            show(result.render(format, **self.view), None if format == "text" else "utf-8")


def read_output(
    digits: Annotated[
        Text, option("N", "Decimal places, halves to even. Edges default to 4.")
    ] = None,
    format: Annotated[
        Text, option("FORMAT", "text, markdown, csv, json, html, latex or xlsx.")
    ] = None,
    out: Annotated[Text, option("FILE", "Write here; its name gives the default format.")] = None,
    only: Annotated[
        Text, option("TABLE", "One table, by its number or words of its title.")
    ] = None,
    show: Annotated[
        list[str] | None, option("KEY,KEY", "These columns, by their CSV keys.")
    ] = None,
    figure: Annotated[Text, option("[ROW:]KEY", "One figure alone, as in house_edge.")] = None,
    out_of: Annotated[Text, option("N", "Count any combinations out of N.")] = None,
    pays_as: Annotated[Text, option("to|for", "Write any pays as 249:1, or 250 for 1.")] = None,
    caption: Annotated[
        Text, option("TEXT", "A single table's title; in LaTeX, its caption.")
    ] = None,
    label: Annotated[Text, option("KEY", "A single LaTeX table's label, as in tab:odds.")] = None,
) -> Output:
    path = None if out == "-" else out
    if path is not None:
        check_writable(path)
    if read_format(format, path) == "xlsx" and path is None:
        raise InputError("A workbook cannot go to the screen. Add --out FILE.xlsx.")
    view: dict[str, Any] = {
        "digits": digits,
        "only": only,
        "show": ",".join(show) if show else None,
        "figure": figure,
        "out_of": out_of,
        "pays_as": pays_as,
        "caption": caption,
        "label": label,
    }
    View.read(**view)  # so that a mistake is refused before any work is done
    return Output(format, path, view)
