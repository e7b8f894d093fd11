"""From a path, a stream or a Python object to the sources that it holds, and their text."""

import bz2
import gzip
import io
import lzma
import os
import re
import sys
import tarfile
import tempfile
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import IO, Any

from ...support.errors import InputError, quoted
from ...support.files import checksum, encoding_for, expanded, open_file, reason_for
from .values import too_deep

HEAD = 1 << 20  # bytes that are looked at before a source is read
MAX_MEMBERS = 1_000
# An archive may unpack to this many bytes, or to this many times its own size if that is more.
ALWAYS_UNPACKED, MAX_GROWTH = 200_000_000, 200

_DEFLATE64 = 9  # a zip member's method
_DEEPEST = 4  # archives within archives
_MAC_FILE = re.compile(r"(^|/)(\._|__MACOSX|\.DS_)")
JOURNALS = ("-wal", "-journal")  # of an SQLite database
_COMPRESSIONS: dict[bytes, tuple[str, Callable[[Any], Any]]] = {
    b"\x1f\x8b": ("gzip", gzip.open),
    b"\xfd7zXZ": ("xz", lzma.open),
    **{b"BZh%d1AY" % level: ("bz2", bz2.open) for level in range(1, 10)},
}
_BROKEN = (
    *(EOFError, zlib.error, lzma.LZMAError, gzip.BadGzipFile, zipfile.BadZipFile),
    *(tarfile.TarError, NotImplementedError),
)

Opener = Callable[[], IO[bytes]]

MAX_LINE = 10_000_000  # characters
_MOST_LINES = 200_000  # in a piece, since each takes memory however short it is
PIECE = 1 << 22  # characters read at a time
SAMPLE_LINES = 2_000
_FIRST_PIECE = 20_000  # with any header, so that the long run after it is regular
_START = 100_000  # characters, by which the encoding is told, and JSON from other text

JSON_START = re.compile(r"""\s*(\{\s*["'}]|\[\s*([\[\]{"']|-?\d+\s*,|null))""")

OLD_WORKBOOK = b"\xd0\xcf\x11\xe0"  # how an xls file begins
_BINARY = (OLD_WORKBOOK, b"%PDF", b"PAR1", b"SQLite format", b"PK\x03\x04")
_CONTROL = re.compile(r"[\x01\x02\x07\x08\x0e-\x19\x1c\x1d]")  # 3 to 6 are suits, in DOS
_NOISE = {
    "\x1b": (r"\x1b\[[0-9;?]*[A-Za-z]", ""),
    "np.": (r"\bnp\.(?:u?int|float|str_)\d*\(([^()\n]{0,60})\)", r"\1"),  # as in np.int64(7)
    "\x00": ("\x00", ""),
    "\x1a": ("\x1a", ""),
    "\ufeff": ("\ufeff", ""),
    "\xa0": ("\xa0", " "),
    "–": ("–", "-"),
    "—": ("—", "-"),
    "`": (r"(?m)^```\w*", ""),
}


@dataclass
class Source:
    """A file, which can be read again and again; or else a Python object."""

    stack: ExitStack
    file: Path = Path(os.devnull)
    member: str = ""  # its name within an archive
    packing: tuple[str, ...] = ()
    data: Any = None
    report: Callable[[int], None] = lambda done: None  # of the bytes read

    @cached_property
    def head(self) -> bytes:
        with open_file(self.file) as file:
            return file.read(HEAD)


def name_of(log: Any) -> str:
    if isinstance(log, str | os.PathLike):
        return "standard input" if log == "-" else str(log)
    return "the data" if isinstance(log, dict) else f"the {type(log).__name__}"


def sources_of(log: Any, stack: ExitStack) -> list[Source]:
    """The log itself, or an archive's members. They last as long as the stack."""
    if isinstance(log, str | os.PathLike | io.IOBase) or hasattr(log, "read"):
        path = _on_disk(log, stack)
        limit = max(ALWAYS_UNPACKED, MAX_GROWTH * path.stat().st_size)
        return list(_unpacked(Source(stack, path), limit, Counter()))
    if hasattr(log, "to_pandas"):  # as polars and Arrow have
        log = log.to_pandas()
    if hasattr(log, "iloc"):
        return [Source(stack, data=log)]
    if isinstance(log, Iterable) and not isinstance(log, bytes):
        return [Source(stack, data=dict(log) if hasattr(log, "items") else list(log))]
    raise InputError("This is no log. Give a path, a DataFrame or a dict of counts.")


@contextmanager
def reading() -> Iterator[None]:
    """Turn the ways in which reading can fail into bad input."""
    try:
        yield
    except RecursionError:
        raise too_deep() from None
    except _BROKEN as error:
        raise InputError(f"The archive is broken ({error}). Copy or write it again.") from None
    except OSError as error:
        raise InputError(f"Reading failed: {reason_for(error)}. Check the file.") from None


def _on_disk(log: Any, stack: ExitStack) -> Path:
    if isinstance(log, str) and log == "-":
        if sys.stdin is None:
            raise InputError("Standard input is closed. Name a file.")
        return _spooled(sys.stdin.buffer, stack)
    if not isinstance(log, str | os.PathLike):
        return _spooled(log, stack)
    with open_file(log) as file:
        return expanded(log) if expanded(log).is_file() else _spooled(file, stack)


def _temporary_folder(stack: ExitStack) -> Path:
    return Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="baccarat-odds-")))


def _spooled(file: Any, stack: ExitStack) -> Path:
    path = _temporary_folder(stack) / "log"
    with path.open("wb") as copy:
        while piece := file.read(HEAD):
            copy.write(piece.encode(errors="replace") if isinstance(piece, str) else piece)
    return path


def check_unpacked(size: int, limit: int) -> None:
    if size > limit:
        raise InputError(
            f"The archive unpacks to over {limit:,} bytes, which is the limit for one of its size. "
            "Unpack it yourself, and give the log inside."
        )


def _unpacked(source: Source, limit: int, sizes: Counter[int]) -> Iterator[Source]:
    """`sizes` has the bytes that were unpacked so far, by their depth."""
    (packing, members), depth = _members(source), len(source.packing)
    if not packing:
        yield source
        return
    if depth >= _DEEPEST:
        raise InputError(f"Archives are nested over {_DEEPEST} deep. Unpack them first.")
    if len(members) > MAX_MEMBERS:
        raise InputError(f"The archive has over {MAX_MEMBERS:,} files. Unpack it, and name some.")
    folder = _temporary_folder(source.stack)
    for name, opened in (each for each in members if not _MAC_FILE.search(each[0])):
        while (file := folder / _safe_name(name)).exists():  # a name may come twice
            name += "'"
        with opened() as packed, file.open("wb") as copy:
            while piece := packed.read(HEAD):
                sizes[depth] += copy.write(piece)
                check_unpacked(sizes[depth], limit)
        member = "/".join(filter(None, [source.member, name]))
        inner = Source(source.stack, file, member, (*source.packing, packing))
        yield from _unpacked(inner, limit, sizes)


def _safe_name(name: str) -> str:
    """One that leads nowhere else. A database's journal is still named after it."""
    journal = next(filter(name.endswith, JOURNALS), "")
    return checksum(ascii(name.removesuffix(journal)).encode()) + journal


def _members(source: Source) -> tuple[str, list[tuple[str, Opener]]]:
    """The kind of archive, and each file's name and opener."""
    for magic, (packing, unpack) in _COMPRESSIONS.items():
        if source.head.startswith(magic):
            return packing, [("", partial(unpack, source.file))]
    if source.head.startswith(b"PK\x03\x04"):
        zipped = source.stack.enter_context(zipfile.ZipFile(source.file))
        files = [entry for entry in zipped.infolist() if not entry.is_dir()]
        for entry in (entry for entry in files if entry.flag_bits & 1):
            raise InputError(f"{quoted(entry.filename)} has a password. Unpack it first.")
        for entry in (entry for entry in files if entry.compress_type == _DEFLATE64):
            raise InputError(
                f"{quoted(entry.filename)} is packed with Deflate64, as Windows packs large "
                "files, and Python cannot unpack that. Unpack it first."
            )
        if {"[Content_Types].xml", "mimetype"}.isdisjoint(zipped.namelist()):  # not a workbook
            return "zip", [(entry.filename, partial(zipped.open, entry)) for entry in files]
    elif source.head[257:262] == b"ustar":
        tar = source.stack.enter_context(tarfile.open(source.file, "r:"))  # noqa: SIM115
        extract: Any = tar.extractfile
        regular = (entry for entry, _ in zip(tar, range(10 * MAX_MEMBERS + 1)) if entry.isfile())
        return "tar", [(each.name.removeprefix("./"), partial(extract, each)) for each in regular]
    return "", []


class Text:
    """`encoding` is "" if the source is not text. A layout may give it."""

    def __init__(self, source: Source, encoding: str = "") -> None:
        self.source, self.encoding = source, ""
        if source.data is None and not source.head.startswith(_BINARY):
            found = encoding_for(source.head[:_START])
            start = source.head[:8192].decode(found, "replace")
            controls = len(_CONTROL.findall(start))
            if controls * 100 <= len(start) and start.count("\x00") * 2 <= len(start):
                self.encoding = encoding or found

    def raw_pieces(self) -> Iterator[str]:
        """The text as it stands, cut anywhere."""
        with open_file(self.source.file) as file:
            try:
                text, done = io.TextIOWrapper(file, self.encoding, "replace"), 0
                while piece := text.read(PIECE if done else min(PIECE, _FIRST_PIECE)):
                    done += len(piece)
                    self.source.report(done)
                    yield piece
            except (LookupError, UnicodeError):
                encoding = quoted(self.encoding)
                raise InputError(f"Cannot read it as {encoding}. Save it as UTF-8.") from None

    def pieces(self) -> Iterator[str]:
        """Whole lines, many at a time. A last line with no line break is a piece by itself."""
        rest = ""
        for piece in self.raw_pieces():
            cut = piece.rfind("\n") + 1
            if len(rest) + (piece.index("\n") if cut else len(piece)) > MAX_LINE:
                raise InputError(
                    f"A line is over the limit of {MAX_LINE:,} characters. Log one coup to a line."
                )
            if cut:
                yield from _in_parts(tidied(rest + piece[:cut]))
            rest = piece[cut:] if cut else rest + piece
        if rest := tidied(rest):
            yield rest

    @cached_property
    def first_lines(self) -> list[str]:
        """Each with its line break."""
        lines: list[str] = []
        for piece in self.pieces() if self.encoding else ():
            lines += lines_of(piece[: piece.find("\n", HEAD) + 1 or None])
            if len(lines) >= SAMPLE_LINES or sum(map(len, lines)) > HEAD:
                break
        return lines[:SAMPLE_LINES]

    def first(self, size: int) -> str:
        """So many characters as they stand, however long the lines."""
        pieces, length = [], 0
        for piece in self.raw_pieces() if self.encoding else ():
            pieces.append(piece[: size - length])
            if (length := length + len(piece)) >= size:
                break
        return "".join(pieces)

    @cached_property
    def start(self) -> str:
        return tidied(self.first(2 * _START))

    @cached_property
    def is_json(self) -> bool:
        """A program may print one list, such as its deck, and then go on in words."""
        first, *rest = self.start.strip().split("\n")
        in_words = sum(not re.search(r"[\[{]", line) for line in rest) > len(rest) / 2
        is_alone = in_words and JSON_START.match(first) and first.rstrip()[-1] in "]}"
        return bool(JSON_START.match("".join([first, *rest[:20]]))) and not is_alone

    @property
    def is_plain(self) -> bool:
        return bool(self.encoding) and not self.is_json


def tidied(text: str) -> str:
    """Without what terminals, word processors and chat windows add."""
    for mark, (pattern, plain) in _NOISE.items():
        if mark in text:
            text = re.sub(pattern, plain, text)
    return text


def _in_parts(piece: str) -> Iterator[str]:
    """The piece, halved until each part has few enough lines."""
    if piece.count("\n") <= _MOST_LINES:
        yield piece
    else:
        cut = piece.find("\n", len(piece) // 2, -1) + 1 or piece.rfind("\n", 0, -1) + 1
        yield from _in_parts(piece[:cut])
        yield from _in_parts(piece[cut:])


def lines_of(piece: str) -> Iterator[str]:
    return iter(io.StringIO(piece, "\n"))
