"""Bet files, read and written."""

from collections.abc import Collection, Iterable
from fractions import Fraction
from typing import Any

from ...support.errors import InputError
from ...support.files import FilePath
from ...support.titles import Titled
from ...support.toml_files import check_keys, toml_file, toml_text
from .bet import MAX_BETS, Bet, Line, by_name, line_data, read_lines, short_text


def read_bets(path: FilePath) -> list[Bet]:
    """The bets in a bet file.

    - `path`: the TOML file.

    >>> [bet.name for bet in read_bets("examples/my-bets.toml")]
    ['red-seven']
    """
    with toml_file(path, ["bet"]) as data:
        return bets_in(data.get("bet", []))


def bets_in(entries: Any, names: Collection[str] = ()) -> list[Bet]:
    """The bets under a file's [[bet]] headings. Their pays may use these names."""
    entries = entries if isinstance(entries, list) else [entries]
    if not 1 <= len(entries) <= MAX_BETS or not all(isinstance(e, dict) for e in entries):
        raise InputError(f"A file holds from 1 to {MAX_BETS} bets. Begin each with [[bet]].")
    bets = []
    for entry in entries:
        for key in entry.keys() & {"label", "when", "pays"}:
            raise InputError(f"{key} stands under [[bet]]. Put it under [[bet.line]].")
        check_keys(entry, ["name", "title", "line", "source"])
        name, given = short_text(entry.get("name", ""), "name"), entry.get("line", [])
        lines = read_lines(name, [given] if isinstance(given, dict) else given, names)
        bets.append(Bet(name, lines, title=entry.get("title", ""), source=entry.get("source", "")))
    return list(by_name(bets).values())


def bet_file(bets: Iterable[Bet]) -> str:
    """The text of a file that `read_bets` reads these bets from."""
    blocks = []
    for bet in bets:
        title = {"title": bet.title} if bet.title != bet.name else {}
        blocks.append(f"[[bet]]\n{toml_text({'name': bet.name} | title)}")
        blocks += [f"[[bet.line]]\n{toml_text(_as_in_a_file(line))}" for line in bet.lines]
    return "\n".join(blocks)


def _as_in_a_file(line: Line) -> dict[str, Any]:
    data = line_data(line)
    if isinstance(line.label, Titled):  # it was given none
        del data["label"]
    if line.for_one and isinstance(line.pays, Fraction):
        data["pays"] = "{} for {}".format(*(line.pays + 1).as_integer_ratio())
    return data
