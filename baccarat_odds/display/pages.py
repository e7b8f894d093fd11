"""Tables for people: text, Markdown, HTML and LaTeX."""

import html
import re
import textwrap
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import chain, count, zip_longest

from .table import Maths, Table, printable

WIDTH = 80
_GAP = 2
_NARROWEST_TEXT = 22
_LATEX_LINES = 45


def _fit(table: Table, rows: list[list[str]], width: int) -> Iterator[dict[int, int]]:
    """Column widths for panels of at most `width`, each of which repeats the first column.

    Headings wrap first, then text. Numbers never do.
    """
    columns = range(len(table.columns))
    full = [max((len(row[c]) for row in rows), default=1) for c in columns]
    unwrapped = {c: max(full[c], len(table.columns[c])) for c in columns}
    if sum(unwrapped.values()) + _GAP * (len(full) - 1) <= width:
        yield unwrapped
        return
    heading = [max(map(len, name.split()), default=1) for name in table.columns]
    least = [
        max(heading[c], full[c] if table.numeric[c] else min(full[c], _NARROWEST_TEXT))
        for c in columns
    ]
    two_lines = [
        next(n for n in count(shortest) if len(textwrap.wrap(name, n)) <= 2)
        for name, shortest in zip(table.columns, heading)
    ]
    panels = [{0: least[0]}]
    for c in columns[1:]:
        used = sum(panels[-1].values()) + _GAP * len(panels[-1])
        if used + least[c] > width and len(panels[-1]) > 1:
            panels.append({0: least[0]})
        panels[-1][c] = least[c]
    for panel in panels:
        for wanted in (full, two_lines, unwrapped):
            for c in sorted(panel, key=wanted.__getitem__):
                spare = width - sum(panel.values()) - _GAP * (len(panel) - 1)
                if wanted is full or wanted[c] - panel[c] <= spare:
                    panel[c] += max(0, min(spare, wanted[c] - panel[c]))
        yield panel


def _wrap(text: str, width: int) -> str:
    return textwrap.fill(text, width, break_on_hyphens=False) if len(text) > width else text


def _wrapped(cells: Sequence[str], panel: dict[int, int]) -> Iterator[tuple[str, ...]]:
    """A row's cells, line by line."""
    wrapped = (_wrap(cells[column], width).split("\n") for column, width in panel.items())
    return zip_longest(*wrapped, fillvalue="")


def _text_row(table: Table, cells: Sequence[str], panel: dict[int, int]) -> list[str]:
    """A row's lines. tabulate could do this, but would add a fifth to the start-up time."""

    def padded(text: str, column: int) -> str:
        wide = sum(unicodedata.east_asian_width(char) in "WF" for char in text)
        return (text.rjust if table.numeric[column] else text.ljust)(panel[column] - wide)

    return [(" " * _GAP).join(map(padded, line, panel)) for line in _wrapped(cells, panel)]


def text(tables: Sequence[Table], digits: int | None) -> str:
    blocks = []
    for table in tables:
        rows, panels = table.shown(digits), []
        for panel in _fit(table, rows, WIDTH) if rows else ():
            rule = ["-" * panel.get(column, 0) for column in range(len(table.columns))]
            lines = (_text_row(table, cells, panel) for cells in (table.columns, rule, *rows))
            panels.append("\n".join(chain.from_iterable(lines)))
        body = ["\n\n".join(panels)] if panels else []
        notes = [_wrap(note, WIDTH) for note in table.footer]
        blocks.append("\n".join([_wrap(printable(table.title), WIDTH), *body, *notes]))
    return re.sub(r"(?m) +$", "", "\n\n".join(blocks)) + "\n"


def _markdown_text(text: str) -> str:
    if isinstance(text, Maths):
        return f"${text.latex}$"
    text = re.sub(r"[\\`*_\[\]|~$]", r"\\\g<0>", html.escape(printable(text), quote=False))
    return re.sub(r"^[#+=-](?=\D|$)|(?<=\s)#(?=#*$)", r"\\\g<0>", text)


def _sides(table: Table) -> list[str]:
    return ["right" if numeric else "left" for numeric in table.numeric]


def markdown(tables: Sequence[Table], digits: int | None) -> str:
    from tabulate import tabulate

    blocks = []
    for table in tables:
        blocks.append(f"## {_markdown_text(table.title)}")
        if table.rows:
            rows = [[c if c == "-" else _markdown_text(c) for c in r] for r in table.shown(digits)]
            headings, sides = list(map(_markdown_text, table.columns)), _sides(table)
            # Left to itself, tabulate turns long numbers into six-digit floats.
            blocks.append(tabulate(rows, headings, "pipe", colalign=sides, disable_numparse=True))
        blocks += map(_markdown_text, table.footer)
    return "\n\n".join(blocks) + "\n"


def html_text(text: str) -> str:
    # The span keeps a notebook's MathJax from pairing dollar signs.
    return html.escape(printable(text)).replace("$", "<span>$</span>")


def html_tables(tables: Sequence[Table], digits: int | None) -> str:
    lines = []
    for table in tables:
        sides = _sides(table)

        def row(tag: str, cells: Sequence[str], sides: list[str] = sides) -> str:
            pattern = '<{0} class="{1}" style="text-align:{1}">{2}</{0}>'
            parts = (pattern.format(tag, side, html_text(c)) for side, c in zip(sides, cells))
            return f"<tr>{''.join(parts)}</tr>"

        lines.append(f'<div class="baccarat-table">\n<p><b>{html_text(table.title)}</b></p>')
        if table.rows:
            lines += [
                '<div style="overflow-x:auto"><table>',
                f"<thead>{row('th', table.columns)}</thead>\n<tbody>",
                *(row("td", cells) for cells in table.shown(digits)),
                "</tbody>\n</table></div>",
            ]
        lines += [f"<p><small>{html_text(note)}</small></p>" for note in table.footer]
        lines.append("</div>")
    return "\n".join(lines) + "\n"


_LATEX = str.maketrans(
    {
        **{char: f"\\{char}" for char in "&%$#_{}"},
        **{char: f"{{{char}}}" for char in "[]*"},
        **{char: f"${char}$" for char in "<>|"},
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        '"': r"\texttt{\char34}",
        "±": r"$\pm$",
        "≥": r"$\geq$",
        "≤": r"$\leq$",
        "♣": r"$\clubsuit$",
        "♦": r"$\diamondsuit$",
        "♥": r"$\heartsuit$",
        "♠": r"$\spadesuit$",
    }
)


def _latex_text(text: str) -> str:
    return f"${text.latex}$" if isinstance(text, Maths) else printable(text).translate(_LATEX)


def latex(tables: Sequence[Table], digits: int | None) -> str:
    """Plain tabular environments, which need no package and fit an article's page."""
    blocks = []
    for table in tables:
        rows = table.shown(digits)
        panels = _fit(table, rows, WIDTH) if rows else ()
        tabulars = "\n\\par\\smallskip\n".join(t for p in panels for t in _tabulars(table, rows, p))
        title = rf"\textbf{{{_latex_text(table.title)}}}"
        parts = [title, tabulars, *map(_latex_text, table.footer)]
        body = " \\\\*[3pt]\n".join(filter(None, parts))
        start = r"\begin{flushleft}\footnotesize\setlength{\tabcolsep}{4pt}"
        blocks.append(f"{start}\n{body}\n\\end{{flushleft}}\n")
    return "\n".join(blocks)


def _tabulars(table: Table, rows: list[list[str]], panel: dict[int, int]) -> Iterator[str]:
    """A panel, in pieces no taller than a page. Text is wrapped as it is on a screen."""
    sides = "".join(_sides(table)[column][0] for column in panel)

    def lines(cells: Sequence[str]) -> list[str]:
        if any(isinstance(cell, Maths) for cell in cells):  # which cannot be wrapped
            return [" & ".join(_latex_text(cells[column]) for column in panel) + r" \\[5pt]"]
        escaped = (map(_latex_text, line) for line in _wrapped(cells, panel))
        return [" & ".join(line) + r" \\" for line in escaped]

    pieces: list[list[str]] = [[]]
    for row in map(lines, rows):
        if pieces[-1] and len(pieces[-1]) + len(row) > _LATEX_LINES:
            pieces.append([])
        pieces[-1] += row
    for piece in pieces:
        start = [rf"\begin{{tabular}}{{{sides}}}", r"\hline", *lines(table.columns), r"\hline"]
        yield "\n".join([*start, *piece, r"\hline", r"\end{tabular}"])
