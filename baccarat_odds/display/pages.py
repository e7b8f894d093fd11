"""Tables for people: text, Markdown, HTML and LaTeX."""

import html
import re
import textwrap
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import chain, count, zip_longest

from .table import Table, printable

WIDTH = 80
_GAP = 2
_NARROWEST_TEXT = 22
_LATEX_WIDTH = 72
_LATEX_ROWS = 40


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


def _text_row(table: Table, cells: Sequence[str], panel: dict[int, int]) -> list[str]:
    """A row's lines. tabulate could do this, but would add a fifth to the start-up time."""

    def padded(text: str, column: int) -> str:
        wide = sum(unicodedata.east_asian_width(char) in "WF" for char in text)
        return (text.rjust if table.numeric[column] else text.ljust)(panel[column] - wide)

    wrapped = [_wrap(cells[column], width).split("\n") for column, width in panel.items()]
    lines = zip_longest(*wrapped, fillvalue="")
    return [(" " * _GAP).join(map(padded, line, panel)) for line in lines]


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


def markdown_text(text: str) -> str:
    text = re.sub(r"[\\`*_\[\]|~$]", r"\\\g<0>", html.escape(printable(text), quote=False))
    return re.sub(r"^[#+=-](?=\D|$)|(?<=\s)#(?=#*$)", r"\\\g<0>", text)


def _sides(table: Table) -> list[str]:
    return ["right" if numeric else "left" for numeric in table.numeric]


def markdown(tables: Sequence[Table], digits: int | None) -> str:
    from tabulate import tabulate

    blocks = []
    for table in tables:
        blocks.append(f"## {markdown_text(table.title)}")
        if table.rows:
            rows = [[c if c == "-" else markdown_text(c) for c in r] for r in table.shown(digits)]
            headings, sides = list(map(markdown_text, table.columns)), _sides(table)
            # Left to itself, tabulate turns long numbers into six-digit floats.
            blocks.append(tabulate(rows, headings, "pipe", colalign=sides, disable_numparse=True))
        blocks += map(markdown_text, table.footer)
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


def latex(tables: Sequence[Table], digits: int | None) -> str:
    """Plain tabular environments, which need no package and fit an article's page."""

    def row(cells: Sequence[str], panel: dict[int, int]) -> str:
        return " & ".join(cells[c].translate(_LATEX) for c in panel) + r" \tabularnewline"

    def specification(table: Table, rows: list[list[str]], column: int, width: int) -> str:
        if table.numeric[column]:
            return "r"
        wraps = any(len(cells[column]) > width for cells in rows)
        return f"p{{{width * 0.45:.1f}em}}" if wraps else "l"

    lines = []
    for table in tables:
        rows = table.shown(digits)
        lines += [
            r"\begin{flushleft}\small",
            rf"\textbf{{{printable(table.title).translate(_LATEX)}}}",
        ]
        for panel in _fit(table, rows, _LATEX_WIDTH) if rows else ():
            specifications = "".join(specification(table, rows, *item) for item in panel.items())
            headings = [
                r"\shortstack[%s]{%s}"  # noqa: UP031
                % (
                    "r" if table.numeric[c] else "l",
                    _wrap(table.columns[c], width).translate(_LATEX).replace("\n", r"\\"),
                )
                for c, width in panel.items()
            ]
            for start in range(0, len(rows), _LATEX_ROWS):
                lines += [
                    rf"\par\nopagebreak[3]\smallskip\begin{{tabular}}{{{specifications}}}\hline",
                    " & ".join(headings) + r" \tabularnewline\hline",
                    *(row(cells, panel) for cells in rows[start : start + _LATEX_ROWS]),
                    r"\hline\end{tabular}",
                ]
        lines += [rf"\par\nopagebreak\smallskip {note.translate(_LATEX)}" for note in table.footer]
        lines += [r"\end{flushleft}", ""]
    return "\n".join(lines)
