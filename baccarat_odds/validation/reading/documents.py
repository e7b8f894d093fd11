"""JSON and JSON Lines: find the lists that could hold coups, and flatten their records."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, count, islice
from typing import Any

from ...game.errors import InputError
from . import grids
from .blocks import CUT_SHORT, Block, Layout, Skips, batches, record_blocks
from .cells import as_text, card_object, literal, winner
from .names import is_shoe, read_name

MAX_DEPTH = 32
_MOST_PATHS = 60
_LINES_AT_ONCE = 200
_SAMPLE = 2_000  # records
_SCALARS = {str, int, float, bool, type(None)}
_EACH = None  # a step into every item of a list

Path = tuple[str | None, ...]
Values = Iterator[tuple[int | None, Any]]  # top-level values, with their lines if they have any


def too_deep() -> InputError:
    return InputError(
        f"The JSON is nested over {MAX_DEPTH} deep, which is the limit. "
        "Write one coup to a line, as JSON Lines or CSV."
    )


def document(text: str) -> list[Any]:
    """The values in a JSON document: usually one."""
    decoder, values, place = json.JSONDecoder(), [], 0
    gap = re.compile(r"[\s,\x1a\ufeff]*")
    try:
        while (place := gap.match(text, place).end()) < len(text):  # type: ignore[union-attr]
            value, place = decoder.raw_decode(text, place)
            values.append(value)
    except RecursionError:
        raise too_deep() from None
    except ValueError as error:
        if (value := literal(text.strip())) is not None:
            return [value]
        raise InputError(
            f"The JSON is broken or cut short ({str(error)[:120]}). "
            "Write it again, or write JSON Lines, which survive a cut."
        ) from None
    return values


def json_lines(lines: Iterable[str], skips: Skips) -> Values:
    done = 0
    for batch in batches(lines, _LINES_AT_ONCE):
        numbers = range(done + 1, done + len(batch) + 1)
        done += len(batch)
        try:  # as one list, lines share their keys and parse much faster
            values = json.loads(f"[{','.join(batch)}]") if sum(map(len, batch)) < 10**6 else ()
        except (ValueError, RecursionError):
            values = ()
        if len(values) == len(batch):
            yield from zip(numbers, values)
            continue
        for number, line in zip(numbers, batch):
            text = line.strip(" \t\n,\ufeff\x1a\x1e")
            if text in ("", "[", "]"):
                skips.add("blank", number)
            elif isinstance(value := _loosely(text), dict | list):
                yield number, value
            elif line.endswith("\n"):
                skips.add("not JSON", number, lost=text.startswith(("{", "[")))
            else:
                skips.add(CUT_SHORT, number)


def is_value(line: str) -> bool:
    return isinstance(_loosely(line), dict | list)


def _loosely(text: str) -> Any:
    """A line's value, also as Python prints it, or after a logger's prefix."""
    for part in (text, text[max(0, text.find("{")) : text.rfind("}") + 1]):
        try:
            return json.loads(part)
        except RecursionError:
            raise too_deep() from None
        except ValueError:
            if (value := literal(part)) is not None:
                return value
        if text.startswith(("{", "[{", '["')):
            break
    return None


def layouts(kind: str, values: Callable[[bool, Skips], Values], unit: str) -> Iterator[Layout]:
    """A layout for each place in the values where there are records."""
    paths: dict[Path, None] = {}
    for _, value in islice(values(True, Skips()), 50):
        paths |= dict.fromkeys(_paths(value, ()))
    for path in sorted(paths, key=len)[:_MOST_PATHS]:
        place = "".join("[]" if step is _EACH else f".{step}" for step in path).lstrip(".")
        description = f"{kind}, records at {place}" if place else kind
        yield Layout(description, partial(_blocks, values, path), unit, path)


def _items(value: Any) -> list[Any] | None:
    """A list's items. An object keyed by numbers ("1", "shoe 2") is a list too."""
    if isinstance(value, dict) and value:
        first = str(next(iter(value)))
        stem = first.rstrip("0123456789")
        if stem != first and not read_name(stem).side and not read_name(stem).has("card"):
            numbered = all(str(key).rstrip("0123456789") == stem for key in value)
            return list(value.values()) if numbered else None
    return list(value) if isinstance(value, list | tuple) else None


def _paths(value: Any, path: Path) -> Iterator[Path]:
    if len(path) > MAX_DEPTH:
        raise too_deep()
    items = _items(value)
    if items is not None:
        if not any(isinstance(item, dict) for item in items[:20]):
            yield path
        found = (p for item in items[:20] for p in _paths(item, (*path, _EACH)))
        yield from dict.fromkeys(found)
    elif isinstance(value, dict) and not card_object(value):
        yield path
        for key, item in islice(value.items(), 200):
            if isinstance(item, dict | list | tuple):
                yield from _paths(item, (*path, key))
    elif not path or path[-1] is _EACH:
        yield path


def _blocks(
    values: Callable[[bool, Skips], Values], path: Path, sample: bool, skips: Skips
) -> Iterator[Block]:
    numbers, groups = count(1), count(1)

    def records() -> Iterator[tuple[int, dict[str, Any]]]:
        for line, value in values(sample, skips):
            flat = type(value) is dict and _SCALARS.issuperset(map(type, value.values()))
            if flat and line and not path:  # the usual case, kept quick
                yield line, value
                continue
            for item, name, context in _descend(value, path, "", {}, groups):
                for record in _records(item, name):
                    yield line or next(numbers), context | record

    return _named(record_blocks(islice(records(), _SAMPLE if sample else None)))


def _named(blocks: Iterator[Block]) -> Iterator[Block]:
    for block in blocks:
        block.headed = "column 1" not in block.columns
        yield block


def _descend(
    value: Any, path: Path, name: str, context: dict[str, str], groups: Iterator[int]
) -> Iterator[tuple[Any, str, dict[str, str]]]:
    """What lies at a path, with its name and what the enclosing levels say about its shoe."""
    if not path:
        yield value, name, context
    elif path[0] is _EACH:
        for item in _items(value) or ():
            inner = {f"{name} number".strip(): str(next(groups))} if _EACH in path[1:] else {}
            yield from _descend(item, path[1:], name, context | inner, groups)
    elif isinstance(value, dict) and path[0] in value:
        shoe = {
            str(key): str(item)
            for key, item in value.items()
            if isinstance(item, str | int) and is_shoe(read_name(str(key)))
        }
        yield from _descend(value[path[0]], path[1:], str(path[0]), context | shoe, groups)


def _records(value: Any, name: str) -> Iterable[dict[str, str]]:
    """The records in one value: an object, a table held by rows or by columns, or a plain value."""
    if not isinstance(value, dict):
        items = _items(value) or []
        if items and all(isinstance(row, list | tuple) for row in items[:20]):
            return _table(None, items)
        if 1 < len(items) <= 20 and len({type(item) for item in items}) > 1:
            return _table(None, [items])
        return [{name or "value": as_text(value)}]
    record: dict[str, str] = {}
    if not _flatten(value, "", record, 0):
        return [record]
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        return _table(value["columns"], value["data"])
    columns = {str(key): items for key, item in value.items() if (items := _items(item) or [])}
    lengths = set(map(len, columns.values()))
    if len(columns) > 1 and len(lengths) == 1 and lengths.pop() > 6:
        return _table(list(columns), zip(*columns.values()))
    return [record]


def _table(names: list[Any] | None, rows: Iterable[Any]) -> Iterator[dict[str, str]]:
    texts = ([as_text(cell) for cell in _items(row) or [row]] for row in rows)
    header = [] if names is None else [[as_text(name) for name in names]]
    for block in grids.blocks(chain(header, texts), Skips()):
        yield from (dict(zip(block.columns, row)) for row in zip(*block.columns.values()))


def _labelled(name: str, item: Any) -> dict[str, Any]:
    """The objects in a list of hands, by side; or the first in a list of bets."""
    if not (isinstance(item, list) and item and isinstance(item[0], dict)) or card_object(item[0]):
        return {}
    if read_name(name).has("bet", "stake"):
        return {name: item[0]}
    hands = {
        text: hand
        for hand in item
        if isinstance(hand, dict) and len(item) == 2
        for key, text in hand.items()
        if isinstance(text, str) and winner(text) >= 0 and not read_name(str(key)).has("result")
    }
    return hands if len(hands) == 2 else {}


def _flatten(value: dict[Any, Any], prefix: str, record: dict[str, str], depth: int) -> bool:
    """Put an object's fields in a record, under dotted names. True if any could be a column."""
    if depth > MAX_DEPTH:
        raise too_deep()
    long = False
    for key, item in value.items():
        name = f"{prefix}{key}"
        if type(item) is str:
            record[name] = item
        elif type(item) is int:
            record[name] = str(item)
        elif isinstance(item, dict) and not card_object(item):
            if len(item) > 6 and _items(item):
                long = True
            else:
                _flatten(item, f"{name}.", record, depth + 1)
        elif parts := _labelled(name, item):
            _flatten(parts, "", record, depth + 1)
        else:
            long = long or (isinstance(item, list) and (len(item) > 6 or key == "data"))
            record[name] = as_text(item)
    return long
