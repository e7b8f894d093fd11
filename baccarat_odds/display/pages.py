"""Tables for people: text, Markdown and HTML."""

import html
import re
import textwrap
from collections.abc import Sequence

from ..support.errors import printable, printable_lines
from .layout import WIDTH, across, measured, on_screen, padded, width_of
from .table import Hint, Maths, Shown, Table, plain_text

_OPTION_AND_VALUE = re.compile(r"(?<!\S)--\S+ (?:'[^']*')?")
_GLUE = "\0"  # stands for a space at which no line may break
_MARKDOWN_SIGNS = re.compile(r"[\\`*_\[\]|~$]")
_MARKDOWN_BLOCK_SIGNS = re.compile(r"^[#+=](?=\D|$)|^-(?=\D)|(?<=\s)#(?=#*$)")
_MARKDOWN_LIST_NUMBER = re.compile(r"^\d+(?=[.)] )")
_LONGEST_UNBROKEN = 32  # characters of a cell that a page's styles keep on one line


def text(tables: Sequence[Table], digits: int | None) -> str:
    blocks = []
    for table in tables:
        parts = [
            _paragraph(table.caption),
            on_screen(table, digits) if table.rows else "",
            *map(_paragraph, table.footer),
            *(_paragraph(note) for note in table.notes if isinstance(note, Hint)),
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
            blocks.append(f"{'#' * table.level} {markdown_text(table.caption)}")
        if table.rows:
            columns = map(_markdown_column, zip(table.headings, *table.shown(digits)), table.sides)
            blocks.append("\n".join(f"|{'|'.join(row)}|" for row in zip(*columns)))
        blocks += map(markdown_text, table.footer)
        if table.code:
            blocks.append(_indented(table.code))
    return "\n\n".join(blocks) + "\n"


def _markdown_column(column: Sequence[Shown], side: str) -> list[str]:
    """From its heading and cells. It is at least two places wider than the heading."""
    heading, *cells = map(markdown_text, column)
    rule, *texts = padded(["-" * (width_of(heading) + 2), heading, *cells], side)
    heading, *cells = (f" {text} " for text in texts)
    dashes = "-" * (len(rule) + 1)
    return [heading, f"{dashes}:" if side == "right" else f":{dashes}", *cells]


def html_text(text: Shown) -> str:
    # The span keeps a notebook's MathJax from pairing dollar signs.
    return html.escape(printable(plain_text(text))).replace("$", "<span>$</span>")


def inline_frame(page: str, title: str) -> str:
    """A whole page inside a notebook, whose styles and scripts it then cannot disturb."""
    attributes = f'title="{html.escape(title)}" style="width:100%;height:44rem;border:0"'
    return f'<div><iframe srcdoc="{html.escape(page)}" {attributes}></iframe></div>'


def html_tables(tables: Sequence[Table], digits: int | None) -> str:
    lines = []
    for table in tables:
        lines.append('<div class="baccarat-table">')
        if table.title:
            lines.append(f"<p><b>{html_text(table.caption)}</b></p>")
        if table.rows:
            lines += _html_table(table, table.shown(digits))
        paragraph = "<p><small>{}</small></p>" if table.rows else "<p>{}</p>"
        lines += [paragraph.format(html_text(note)) for note in table.footer]
        if table.code:
            lines.append(f"<pre>{html.escape(printable_lines(table.code))}</pre>")
        lines.append("</div>")
    return "\n".join(lines) + "\n"


def _html_table(table: Table, rows: Sequence[Sequence[Shown]]) -> list[str]:
    """A wide one scrolls. It says how many characters it needs, for styles that would shrink it."""
    needed = across(min(column.least, _LONGEST_UNBROKEN) for column in measured(table, rows))
    start = f'<div style="overflow-x:auto;--across:{needed}"><table>'
    head = f"<thead>{_html_row('th', table.headings, table.sides)}</thead>"
    body = [_html_row("td", row, table.sides) for row in rows]
    return [start, head, "<tbody>", *body, "</tbody>", "</table></div>"]


def _html_row(tag: str, row: Sequence[Shown], sides: Sequence[str]) -> str:
    cells = ""
    for cell, side in zip(row, sides):
        classes = f"{side} long" if len(plain_text(cell)) > _LONGEST_UNBROKEN else side
        cells += f'<{tag} class="{classes}" style="text-align:{side}">{html_text(cell)}</{tag}>'
    return f"<tr>{cells}</tr>"
