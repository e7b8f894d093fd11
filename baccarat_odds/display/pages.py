"""Tables for people: text, Markdown and HTML."""

import html
import re
import textwrap
from collections.abc import Sequence

from ..support.errors import printable, printable_lines
from .layout import WIDTH, on_screen, panels, with_pipes
from .table import Maths, Shown, Table, plain_text

_OPTION_AND_VALUE = re.compile(r"(?<!\S)--\S+ (?:'[^']*')?")
_GLUE = "\0"  # stands for a space at which no line may break
_MARKDOWN_SIGNS = re.compile(r"[\\`*_\[\]|~$]")
_MARKDOWN_BLOCK_SIGNS = re.compile(r"^[#+=-](?=\D|$)|(?<=\s)#(?=#*$)")
_MARKDOWN_LIST_NUMBER = re.compile(r"^\d+(?=[.)] )")
_UNDEFINED = "-"
_LONGEST_UNBROKEN = 32  # characters of a cell that a page's styles keep on one line


def text(tables: Sequence[Table], digits: int | None) -> str:
    blocks = []
    for table in tables:
        parts = [
            _paragraph(printable(table.title)),
            on_screen(table, digits) if table.rows else "",
            *map(_paragraph, table.footer),
            _indented(table.code),
        ]
        blocks.append("\n".join(filter(None, parts)))
    return re.sub(r"(?m) +$", "", "\n\n".join(blocks)) + "\n"


def _paragraph(text: str) -> str:
    """Text to fit the screen. An option stays with its value, so that it can be copied."""
    glued = _OPTION_AND_VALUE.sub(lambda match: match[0].replace(" ", _GLUE), text)
    has_options = glued != text
    lines = textwrap.fill(glued, WIDTH, break_on_hyphens=False, break_long_words=not has_options)
    return lines.replace(_GLUE, " ")


def _indented(code: str) -> str:
    return textwrap.indent(printable_lines(code), "    ").rstrip()


def markdown_text(text: Shown) -> str:
    if isinstance(text, Maths):
        return f"${text.latex}$"
    escaped = html.escape(printable(text), quote=False)
    for signs in (_MARKDOWN_SIGNS, _MARKDOWN_BLOCK_SIGNS):
        escaped = signs.sub(r"\\\g<0>", escaped)
    return _MARKDOWN_LIST_NUMBER.sub(r"\g<0>\\", escaped)


def markdown(tables: Sequence[Table], digits: int | None) -> str:
    blocks = []
    for table in tables:
        if table.title:
            blocks.append(f"{'#' * table.level} {markdown_text(table.title)}")
        if table.rows:
            rows = [list(map(_markdown_cell, row)) for row in table.shown(digits)]
            headings = list(map(markdown_text, table.headings))
            blocks.append(with_pipes(rows, table.sides, headings))
        blocks += map(markdown_text, table.footer)
        if table.code:
            blocks.append(_indented(table.code))
    return "\n\n".join(blocks) + "\n"


def _markdown_cell(cell: Shown) -> str:
    return _UNDEFINED if cell == _UNDEFINED else markdown_text(cell)


def html_text(text: str) -> str:
    # The span keeps a notebook's MathJax from pairing dollar signs.
    return html.escape(printable(text)).replace("$", "<span>$</span>")


def inline_frame(page: str, title: str) -> str:
    """A whole page inside a notebook, whose styles and scripts it then cannot disturb."""
    attributes = f'title="{html.escape(title)}" style="width:100%;height:44rem;border:0"'
    return f'<div><iframe srcdoc="{html.escape(page)}" {attributes}></iframe></div>'


def html_tables(tables: Sequence[Table], digits: int | None, room: int | None = None) -> str:
    """With `room`, a table of more characters across is cut into panels. Else it scrolls."""
    lines = []
    for table in tables:
        lines.append('<div class="baccarat-table">')
        if table.title:
            lines.append(f"<p><b>{html_text(table.title)}</b></p>")
        if rows := table.shown(digits):
            parts = panels(table, rows, room) if room else [range(len(table.columns))]
            lines += [_html_table(table, rows, list(columns)) for columns in parts]
        paragraph = "<p><small>{}</small></p>" if table.rows else "<p>{}</p>"
        lines += [paragraph.format(html_text(note)) for note in table.footer]
        if table.code:
            lines.append(f"<pre>{html.escape(printable_lines(table.code))}</pre>")
        lines.append("</div>")
    return "\n".join(lines) + "\n"


def _html_table(table: Table, rows: Sequence[Sequence[Shown]], columns: Sequence[int]) -> str:
    def row(tag: str, cells: Sequence[Shown]) -> str:
        parts = (_html_cell(tag, plain_text(cells[n]), table.sides[n]) for n in columns)
        return f"<tr>{''.join(parts)}</tr>"

    head = f"<thead>{row('th', table.headings)}</thead>"
    body = "\n".join(row("td", cells) for cells in rows)
    return (
        f'<div style="overflow-x:auto"><table>\n{head}\n<tbody>\n{body}\n</tbody>\n</table></div>'
    )


def _html_cell(tag: str, text: str, side: str) -> str:
    is_long = len(text) > _LONGEST_UNBROKEN
    classes = f"{side} long" if is_long else side
    return f'<{tag} class="{classes}" style="text-align:{side}">{html_text(text)}</{tag}>'
