"""Opening users' files, and writing files whole or not at all."""

import codecs
import math
import os
import re
import stat
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from .errors import InputError, quoted

FilePath = str | os.PathLike[str]

# The likeliest come first. Any bytes at all are valid in the last.
_ENCODINGS = [
    *("utf_8", "utf_16", "utf_32", "utf_16_le", "utf_16_be"),
    *("cp1252", "gb18030", "big5", "cp932", "cp949", "cp1251", "cp850"),
]
_ENOUGH = 65_536  # characters in which to look for words


def encoding_for(raw: bytes, words: Collection[str] = ()) -> str:
    """Of the encodings that the bytes may be in, the one that spells the most of these words.

    The library's own ranking is made for prose, and takes a log with suit signs for Japanese.
    """
    from charset_normalizer import from_bytes

    matches = from_bytes(
        raw,
        steps=1,
        chunk_size=64,
        threshold=math.inf,
        cp_isolation=_ENCODINGS,
        preemptive_behaviour=False,
    )
    texts = {name: str(m)[:_ENOUGH].lower() for m in matches for name in m.could_be_from_charset}

    def merit(name: str) -> tuple[int, bool]:
        spelt = sum(word in texts[name] for word in words)
        return max(spelt, 1), bool(re.search("[a-z]{3}", texts[name]))  # one may be by chance

    return codecs.lookup(max(filter(texts.get, _ENCODINGS), key=merit, default="utf_8")).name


def decoded(raw: bytes) -> str:
    return raw.decode(encoding_for(raw)).lstrip("\ufeff")


def expanded(path: FilePath) -> Path:
    """The path, with any leading ~ spelt out."""
    try:
        return Path(path).expanduser()
    except RuntimeError:
        raise InputError(
            f"Cannot find the home folder in {quoted(path, 200)}. Write the path in full."
        ) from None


def open_file(path: FilePath) -> BinaryIO:
    source = expanded(path)
    try:
        return source.open("rb")
    except (OSError, ValueError) as error:
        raise InputError(
            f"Cannot read {quoted(path, 200)}: {reason_for(error)}. Check the path."
        ) from None


def reason_for(error: Exception) -> str:
    return str(getattr(error, "strerror", None) or error)


def spare_inputs(output: FilePath, inputs: Iterable[FilePath | int]) -> None:
    """Refuse to write over a file that is read, by whatever name or descriptor."""
    target = expanded(output)
    for source in inputs:
        with suppress(OSError):
            status = os.fstat(source) if isinstance(source, int) else expanded(source).stat()
            if target.is_file() and os.path.samestat(status, target.stat()):
                raise InputError(
                    f"Writing {quoted(output, 200)} would destroy an input. Name another file."
                )


@contextmanager
def replacing(path: FilePath) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is complete."""
    target = expanded(path)
    try:
        check_writable(path)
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
        raise _cannot_write(path, reason_for(error)) from None


def check_writable(path: FilePath) -> None:
    """Refuse what is plainly no place for a file, so that no work is wasted."""
    target = expanded(path)
    try:
        if os.fspath(path).endswith(("/", os.sep, "/.")) or target.is_dir():
            raise _cannot_write(path, "It names a folder")
        if "\0" in str(target) or not target.parent.is_dir():
            raise _cannot_write(path, "No such folder")
        if target.is_file():
            may_write = target.stat().st_mode & (stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH)
            if not may_write or not os.access(target, os.W_OK):
                raise _cannot_write(path, "It is read-only")
    except OSError as error:
        raise _cannot_write(path, reason_for(error)) from None


def _cannot_write(path: FilePath, reason: str) -> InputError:
    return InputError(
        f"Cannot write {quoted(path, 200)}: {reason}. Name a file that may be written, in a "
        "folder that exists and has room."
    )


def write_files(contents: Mapping[str, bytes] | Mapping[Path, bytes]) -> None:
    """Write every file in full before any takes the place of an old one."""
    with ExitStack() as drafts:
        for path, content in contents.items():
            file = drafts.enter_context(replacing(path))
            file.write(content)
            file.flush()
