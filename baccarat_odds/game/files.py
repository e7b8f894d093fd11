"""Reading users' text files, and writing files whole or not at all."""

import codecs
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from .errors import InputError, about, quoted, suggestion

FilePath = str | os.PathLike[str]

MAX_TOML_BYTES = 1_000_000
FILE_SCHEMA = 1


def unicode_encoding(start: bytes) -> str | None:
    """The Unicode encoding of a file that begins with these bytes, if it has one."""
    if start.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    for offset, encoding in enumerate(("utf-16-be", "utf-16-le")):
        if start[offset::2].count(0) > len(start) / 4 > 10 * start[1 - offset :: 2].count(0):
            return encoding
    try:
        codecs.getincrementaldecoder("utf-8")().decode(start)
    except UnicodeDecodeError:
        return None
    return "utf-8-sig"


def open_file(path: FilePath) -> BinaryIO:
    try:
        return Path(path).expanduser().open("rb")
    except (OSError, ValueError, RuntimeError) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"Cannot read {quoted(path, 200)}: {reason}. Check the path.") from None


@contextmanager
def toml_file(path: FilePath, keys: Iterable[str]) -> Iterator[dict[str, Any]]:
    """A rules or bets file's contents. Errors raised while using them name the file."""
    import tomllib

    with open_file(path) as file:
        raw = file.read(MAX_TOML_BYTES + 1)
    with about(f"{path}:"):
        if len(raw) > MAX_TOML_BYTES:
            raise InputError(f"The file is over the limit of {MAX_TOML_BYTES:,} bytes. Split it.")
        try:
            text = raw.decode(unicode_encoding(raw) or "cp1252").lstrip("\ufeff")
            text = re.sub(r"\r+\n?", "\n", text).replace("\xa0", " ")
            data = tomllib.loads(text, parse_float=_float)
        except (ValueError, RecursionError) as error:
            raise InputError(
                f"This is not valid TOML: {error}. Save it as plain UTF-8 text, with anything but "
                'a plain number in straight quotes, as in "5%" or "8:1".'
            ) from None
        if (schema := data.pop("schema", FILE_SCHEMA)) != FILE_SCHEMA:
            raise InputError(
                f"The file has schema {quoted(schema)}, and this release reads {FILE_SCHEMA}. "
                "Upgrade baccarat-odds."
            )
        check_keys(data, keys)
        yield data


def _float(text: str) -> str:
    return text.replace("_", "")  # kept as text, to be read exactly


def check_keys(table: Mapping[Any, object], keys: Iterable[str]) -> None:
    keys = list(keys)
    for key in table:
        if key not in keys:
            raise InputError(f"Unknown key {quoted(key)}. {suggestion(key, keys)}")


@contextmanager
def replacing(path: FilePath) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is complete."""
    target = Path(path).expanduser()
    try:
        if target.exists() and not target.is_file():  # a pipe or device cannot be replaced
            with target.open("wb") as file:
                yield file
            return
        target = Path(os.path.realpath(target))
        draft = target.with_name(f".{os.urandom(8).hex()}.tmp")
        try:
            with draft.open("xb") as file:
                yield file
            if target.exists():
                draft.chmod(target.stat().st_mode)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(
            f"Cannot write {quoted(path, 200)}: {error.strerror}. Name a file in a folder that "
            "exists, has room and may be written to."
        ) from None


def write_files(contents: Mapping[Path, bytes]) -> None:
    """Write every file in full before any takes the place of an old one."""
    with ExitStack() as drafts:
        for path, content in contents.items():
            file = drafts.enter_context(replacing(path))
            file.write(content)
            file.flush()
