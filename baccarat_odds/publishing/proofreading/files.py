"""A published file of any format, as rows of cells in the order in which they are read."""

import csv
import io
import json
import re
import sys
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from ...support.errors import InputError, quoted
from ...support.files import FilePath, decoded, open_file
from ...support.workbooks import sheets_as_shown
from .numbers import FIGURE_IN_PROSE, is_number
from .pasted import CAPTION, PrintedRow, pasted_rows

MAX_BYTES = 5_000_000

_SAMPLE = 20_000  # characters, by which a text's separator is told
_MOST_COLUMNS = 60  # that a cell may span, or that are read of a sheet
_MOST_ROWS = 20_000  # of a sheet
_UNSEEN = re.compile(r"\0|\x1b\[[0-9;]*m|[\u200b\ufeff]")  # with a terminal's colours
_ZIP = b"PK\x03\x04"
_NOT_READ = {
    b"%PDF": "a PDF",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"\xd0\xcf\x11": "an old Office file",
}
_BLOCKS = {"p", "div", "li", "pre", "br", "dd", "dt", "figcaption", "blockquote", "section"}
_HEADINGS = {f"h{level}": level for level in range(1, CAPTION)} | {"caption": CAPTION}
_NOT_SHOWN = "//script | //style | //head | //svg | //nav | //comment()"
_LATEX_PLAIN = {
    r".*\\resizebox.*|\\parbox\[t\]\{[^}]*\}": "",
    r"(?<!\\)%.*|\\(?:begin|end)\{\w+\*?\}(?:\[\w+\]|\{[^{}]*(?:\{[^{}]*\}[^{}]*)*\})?": "",
    r"\\setlength\{[^}]*\}\{[^}]*\}|\\(?:label|cline|cmidrule)\{[^}]*\}|\\\\\*?(?:\[\w+\])?": "",
    r"\\multicolumn\{\d+\}\{[^}]*\}": "",
    r"(?<!\\)&": "\t",
    r"\\times": "×",
    r"\\[a-zA-Z]+|\\,|(?<!\\)[{}$]": "",
    r"\\(.)": r"\1",
    "~": " ",
}


def read_rows(path: FilePath) -> list[PrintedRow]:
    """The file may be "-", for standard input."""
    with sys.stdin.buffer if path == "-" else open_file(path) as file:
        raw = file.read(MAX_BYTES + 1)
    if len(raw) > MAX_BYTES:
        raise InputError(f"It is over the limit of {MAX_BYTES:,} bytes. Save the table alone.")
    if raw.startswith(_ZIP):
        return list(_workbook_rows(raw))
    for start, kind in _NOT_READ.items():
        if raw.startswith(start):
            raise InputError(f"It is {kind}. Copy the table into a text file, or save it as xlsx.")
    text = re.sub(r"\r+\n?", "\n", _UNSEEN.sub("", decoded(raw)))
    suffix = Path(path).suffix.lower()
    if suffix in (".md", ".markdown"):
        from markdown_it import MarkdownIt

        # Its text keeps its lines, as a table may have been pasted into it.
        return _html_rows(MarkdownIt(options_update={"breaks": True}).enable("table").render(text))
    if suffix in (".html", ".htm") or re.search(r"(?i)<table\b", text):
        return _html_rows(text)
    if r"\begin{tabular" in text:
        return _latex_rows(text)
    if suffix == ".json":
        return _json_rows(text)
    readers: list[Callable[[str], list[PrintedRow]]] = [pasted_rows]
    readers += [partial(_delimited_rows, delimiter=sign) for sign in ",;\t"]
    return max(readers, key=lambda read: _length_of_numbers(read(text[:_SAMPLE])))(text)


def _length_of_numbers(rows: list[PrintedRow]) -> int:
    """The right way to cut a text into cells leaves its numbers whole."""
    cells = (cell for row in rows if len(row.cells) > 1 for cell in row.cells)
    return sum(len(cell) for cell in cells if is_number(cell))


def _delimited_rows(text: str, delimiter: str) -> list[PrintedRow]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter)
    try:
        return [PrintedRow.of(cells or [""]) for cells in reader]
    except csv.Error:
        return []


def _latex_rows(text: str) -> list[PrintedRow]:
    for pattern, replacement in _LATEX_PLAIN.items():
        text = re.sub(pattern, replacement, text)
    rows: list[PrintedRow] = []
    for line in filter(str.strip, text.split("\n")):
        row = PrintedRow.of(line.split("\t"))
        is_alike = rows and len(row.cells) == len(rows[-1].cells) > 1
        goes_on = is_alike and not any(map(FIGURE_IN_PROSE.search, row.cells[1:]))
        goes_on = goes_on and not (row.cells[0] and any(row.cells[1:]))
        rows.append(rows.pop().continued(row) if goes_on else row)
    return rows


def _html_rows(text: str) -> list[PrintedRow]:
    import lxml.html

    parser = lxml.html.HTMLParser(encoding="utf-8")
    page = lxml.html.document_fromstring(f"<html>{text}<p>".encode(), parser)
    for hidden in page.xpath(_NOT_SHOWN):
        if hidden.getparent() is not None:
            hidden.drop_tree()
    for raised in page.xpath("//sup"):  # a power of ten, or else the mark of a footnote
        is_power = (raised.xpath("string(preceding-sibling::node()[1])") or "").endswith("10")
        is_power &= bool(re.search(r"[×x]\s*10", raised.getparent().text_content()))
        text = raised.text_content()
        raised.clear(keep_tail=True)
        raised.text = f"^{text}" if is_power else ""
    rows, prose = [], ""
    for piece in [*_html_pieces(page), PrintedRow(())]:
        if isinstance(piece, str):
            prose += piece
        else:
            rows += [*pasted_rows(prose), piece]
            prose = ""
    return rows


def _html_pieces(element: Any, keeps_lines: bool = False) -> Iterator[PrintedRow | str]:
    """The page's headings and rows, and the text between them."""

    def shown(text: str | None) -> str:
        return text or "" if keeps_lines else (text or "").replace("\n", " ")

    if element.tag in _HEADINGS:
        yield PrintedRow.of([element.text_content()], _HEADINGS[element.tag])
    elif element.tag == "tr" and not element.xpath(".//table"):
        yield PrintedRow.of(
            text for cell in element.xpath("./td | ./th") for text in _spanned(cell)
        )
    else:
        keeps_lines |= element.tag == "pre"
        edge = PrintedRow(()) if element.tag == "table" else "\n" * (element.tag in _BLOCKS)
        yield edge
        yield shown(element.text)
        for child in element:
            yield from _html_pieces(child, keeps_lines)
            yield shown(child.tail)
        yield edge if isinstance(edge, str) and element.tag != "br" else ""


def _spanned(cell: Any) -> list[str]:
    for gap in cell.iter("br"):
        gap.tail = f" {gap.tail or ''}"
    span = re.fullmatch(r"[0-9]{1,4}", cell.get("colspan", "").strip())
    return [cell.text_content(), *[""] * (min(int(span[0]), _MOST_COLUMNS) - 1 if span else 0)]


def _workbook_rows(raw: bytes) -> Iterator[PrintedRow]:
    for title, sheet in sheets_as_shown(raw).items():
        rows = [row[:_MOST_COLUMNS] for _, row in islice(sheet(), _MOST_ROWS + 1)]
        if len(rows) > _MOST_ROWS:
            raise InputError(
                f"Sheet {quoted(title)} has over {_MOST_ROWS:,} rows. Save the table alone."
            )
        yield PrintedRow.of([title], CAPTION)
        width = max(map(len, rows), default=0)
        for cells in rows:
            yield PrintedRow.of(cells + [""] * (width - len(cells)))


def _json_rows(text: str) -> list[PrintedRow]:
    """The bets of a document from `odds`, each as its return table and its own figures."""
    try:
        data = json.loads(text, parse_float=str, parse_int=str)
        known = " ".join(data.keys() & {"held", "given", "after", "chip"})
        rows = [PrintedRow.of([data["rules"]["game"].title() + " Baccarat"], 1)]
        rows.append(PrintedRow.of([f"Assumes {data['shoe']['description']} {known}."]))
        for name, bet in data["bets"].items():
            figures = {key: value for key, value in bet.items() if isinstance(value, str)}
            rows.append(PrintedRow.of([name], CAPTION))
            rows.append(PrintedRow.of([*bet["lines"][0], *figures]))
            for line in bet["lines"]:
                rows.append(PrintedRow.of(map(str, [*line.values(), *figures.values()])))
                figures = dict.fromkeys(figures, "")
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise InputError("It is not JSON as `odds` writes it. Give the table as CSV.") from None
    return rows
