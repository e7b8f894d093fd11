"""`fill`: keep the tables and figures in a writer's own documents true."""

import os
import shlex
import warnings
from collections.abc import Iterable
from contextlib import chdir
from pathlib import Path
from typing import Any, NamedTuple

import click

from ..display.progress import tracked
from ..display.result import Format, Result
from ..display.view import View
from ..publishing.markers import Filling, MarkedDocument
from ..support.errors import InputError, about, arguments_worded, listed, quoted, suggestion
from ..support.files import FilePath, write_files
from .commands import COMMANDS
from .options import OUTPUTS, output_options
from .output import Output
from .process import as_option

# Those whose work ends in a result to print, and that run no program.
_ALLOWED = [name for name, command in COMMANDS.items() if "output" in command.groups]
_ALLOWED.remove("check-dealer")
_WHOLE_PAGES = ("report", "calculator")
_OF_THE_VIEW = {str(option.name) for option in output_options.params} - {"format", "out"}

# Markers that differ only in what they print share one calculation.
Results = dict[str, Result]


class StaleMarker(NamedTuple):
    """A marker whose text was not its command's output.

    - `path`, `line`, `command`: where it stands, and what it runs.
    """

    path: Path
    line: int
    command: str


def fill(files: FilePath | Iterable[FilePath], *, check: bool = False) -> list[StaleMarker]:
    """Put each marker's output into some documents, and list the markers that were stale.

    On any error, nothing is written. While a marker's command runs, the working folder is that of
    its document.

    - `files`: Markdown, HTML or LaTeX files.
    - `check`: whether only to list them, and write nothing.

    >>> fill("README.md", check=True)
    []
    """
    paths = [files] if isinstance(files, str | os.PathLike) else files
    documents = {document.path.resolve(): document for document in map(MarkedDocument.read, paths)}
    slots = {document: document.slots() for document in documents.values()}
    if not any(slots.values()):
        problem = "No marker was found, but for any that stand in code."
        if check:
            raise InputError(f"{problem} So nothing was checked. Name a file that has markers.")
        warnings.warn(problem, stacklevel=2)
    results: Results = {}
    stale, contents = [], {}
    with arguments_worded(as_option):
        for document, own in tracked("Filling", slots.items()):
            fillings = {}
            for slot in own:
                with about(f"{document.path}, line {slot.line}:"), chdir(document.path.parent):
                    fillings[slot] = _filling(slot.command, document.format, results)
            old = [slot for slot in own if not document.is_current(slot, fillings[slot])]
            stale += [StaleMarker(document.path, slot.line, slot.command) for slot in old]
            if old:
                contents[document.path] = document.filled(fillings)
    if not check:
        write_files(contents)
    return stale


def _filling(command: str, format: Format, results: Results) -> Filling:
    context = _parsed(command)
    question = {key: value for key, value in context.params.items() if value is not None}
    _check_options(question)
    view = {key: question.pop(key, None) for key in _OF_THE_VIEW}
    if not View.read(**view).is_partial and context.info_name in _WHOLE_PAGES:
        raise InputError(
            f"`{context.info_name}` is a whole page. Choose a table of it with --only."
        )
    key = repr((Path.cwd(), context.info_name, sorted(question.items())))
    if key not in results:
        kept: list[Result] = []
        context.obj = {"output": Output(None, None, view, kept)}
        context.command.invoke(context)  # a verdict is printed, whatever it is
        if not kept:
            raise InputError("This command prints no table. Choose another.")
        results[key] = kept[0]
    return Filling(results[key].render(format, **view), view["figure"] is not None)


def _parsed(command: str) -> click.Context:
    """Split as a shell would, with nothing expanded. With no subcommand, it is `odds`."""
    try:
        words = shlex.split(command.replace("\N{NO-BREAK SPACE}", " "))
    except ValueError as error:
        raise InputError(f"Cannot read {quoted(command, 200)}: {error}. Mend it.") from None
    name = words.pop(0) if words and not words[0].startswith("-") else "odds"
    if name not in COMMANDS:
        raise InputError(f"Unknown subcommand {quoted(name)}. {suggestion(name, _ALLOWED)}")
    if name not in _ALLOWED:
        raise InputError(
            f"A marker may only read and print, so it cannot run `{name}`. "
            f"Choose from {listed(_ALLOWED)}."
        )
    try:
        return COMMANDS[name].make_context(name, words, help_option_names=[])
    except click.UsageError as error:
        raise InputError(error.format_message()) from None


def _check_options(values: dict[str, Any]) -> None:
    for key, value in values.items():
        option = as_option(key, None)
        if key in OUTPUTS:
            raise InputError(f"A marker may not write a file. Leave out {option}.")
        if key == "format":
            raise InputError(f"A marker is filled in its file's own format. Leave out {option}.")
        if value == "-" or (isinstance(value, list | tuple) and "-" in value):
            raise InputError("A marker cannot read standard input. Name a file.")
