"""The quick way through long, regular text, and the way into Parquet: Apache Arrow's readers."""

import re
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from importlib.util import find_spec
from itertools import chain, pairwise
from typing import Any

import numpy as np

from ...engine.arrays import Ints
from .blocks import Column, TextBlock, Words, check_width, distinct_in, separator_in
from .values import as_text, card_object, columns_in, is_keyed_list

IS_INSTALLED = find_spec("pyarrow") is not None  # it has no build for Windows on ARM
WORTHWHILE = 200_000  # characters, below which importing the library costs more than it saves

# Arrow sets no limit to the depth or the width of JSON, so these do.
_LONGEST_LINE, _MOST_KEYS = 2_000, 100


def with_blocks(
    pieces: Iterable[str], parse: Callable[[str], TextBlock | None]
) -> Iterator[tuple[str, TextBlock | None]]:
    """Each piece, and its block if Arrow can read it. The next piece is parsed meanwhile."""

    def parsed(piece: str) -> tuple[str, TextBlock | None]:
        suits = IS_INSTALLED and len(piece) >= WORTHWHILE and piece.endswith("\n")
        return piece, parse(piece) if suits else None

    with ThreadPoolExecutor(1) as pool:
        parsing = (pool.submit(parsed, piece) for piece in pieces)
        yield from (held.result() for held, _ in pairwise(chain(parsing, [None])) if held)


def csv_block(text: str, delimiter: str, width: int) -> TextBlock | None:
    """None unless each line is a row of this width. Columns and lines are numbered from 0."""
    import pyarrow
    from pyarrow import csv

    is_one_sign = len(delimiter) == 1 and delimiter.isascii() and delimiter != " "
    if not is_one_sign or (
        '"' in text and ' "' in text
    ):  # a quote after a space opens no cell here
        return None
    data, names = text.encode(errors="replace"), list(map(str, range(width)))
    as_strings = dict.fromkeys(names, pyarrow.string())
    try:
        table = csv.read_csv(
            pyarrow.BufferReader(data),
            csv.ReadOptions(column_names=names, block_size=len(data) + 1, use_threads=False),
            csv.ParseOptions(delimiter=delimiter, ignore_empty_lines=False),
            csv.ConvertOptions(column_types=as_strings, check_utf8=False),
        )
    except (pyarrow.ArrowException, ValueError):
        return None
    return table_block(table) if len(table) == len(_line_ends(data)) else None


def json_block(text: str) -> TextBlock | None:
    """None unless each line is an object, with no JSON inside its strings."""
    import pyarrow
    from pyarrow import json

    data, start = text.encode(errors="replace"), text[:50_000]
    ends, keys = _line_ends(data), set(re.findall(r'"([^"]*)":', start))
    is_within_limits = np.diff(ends, prepend=0).max() <= _LONGEST_LINE and len(keys) <= _MOST_KEYS
    if not is_within_limits or re.search(r'"\[?\{', text if "\\" in text else start):
        return None
    try:
        options = json.ReadOptions(block_size=len(data) + 1, use_threads=False)
        table = json.read_json(pyarrow.BufferReader(data), options)
    except (pyarrow.ArrowException, ValueError):
        return None
    return table_block(table) if len(table) == len(ends) else None


def _line_ends(data: bytes) -> Ints:
    return np.flatnonzero(np.frombuffer(data, np.uint8) == ord("\n"))


def table_block(table: Any) -> TextBlock:
    """Its lines are numbered from 0."""
    columns: dict[str, Column] = {}
    for name, cells in zip(table.schema.names, table.columns):
        columns |= _columns(name, cells.combine_chunks() if hasattr(cells, "chunks") else cells)
    check_width(len(columns))
    return TextBlock(columns, np.arange(len(table)))


def _columns(name: str, cells: Any) -> dict[str, Column]:
    """Those that `columns_in` would give, with as few Python values as may be."""
    from pyarrow import BaseExtensionType, types

    def is_one_value(kind: Any) -> bool:
        if types.is_struct(kind):
            return card_object({field.name: "?" for field in kind}) is not None
        return not types.is_nested(kind)

    if isinstance(cells.type, BaseExtensionType):  # a UUID, or JSON
        cells = cells.storage
    kind = cells.type
    if is_one_value(kind):
        return {name: _column(cells)}
    if types.is_list(kind) and is_one_value(kind.value_type):
        offsets = _integers(cells.offsets)
        words = Words(_column(cells.values), offsets[:-1], np.diff(offsets))
        return {name: Column.of_lists(words)}
    if types.is_struct(kind) and not is_keyed_list({field.name: {} for field in kind}):
        fields = (_columns(f"{name}.{f.name}", inner) for f, inner in zip(kind, cells.flatten()))
        return {name: column for columns in fields for name, column in columns.items()}
    return columns_in(name, cells.to_pylist())


def _column(cells: Any) -> Column:
    import pyarrow

    is_text = pyarrow.types.is_string(cells.type) and len(cells) and not cells.null_count
    return Column(partial(_encoded, cells), partial(_words, cells) if is_text else None)


def _words(cells: Any) -> Words:
    from pyarrow import compute

    lists = compute.split_pattern(cells, separator_in(cells[0].as_py()))
    offsets = _integers(lists.offsets)
    return Words(_column(lists.values), offsets[:-1], np.diff(offsets))


def _integers(array: Any) -> Ints:
    """to_numpy() would import pandas."""
    return np.frombuffer(array.buffers()[1], np.int32, len(array), 4 * array.offset)


def _encoded(cells: Any) -> tuple[list[str], Ints]:
    from pyarrow import types

    if types.is_dictionary(cells.type):
        cells = cells.dictionary_decode()
    if types.is_decimal(cells.type) or (types.is_timestamp(cells.type) and not cells.type.tz):
        cells = cells.cast("string")
    elif types.is_temporal(cells.type):  # Python may lack its range, or its zone
        cells = cells.view(f"int{cells.type.bit_width}")
    if types.is_struct(cells.type):  # a card, of which there are few
        keys = np.zeros(len(cells), np.int64)
        for distinct, places in map(_encoded, cells.flatten()):
            keys = keys * len(distinct) + places
        _, firsts, places = np.unique(keys, return_index=True, return_inverse=True)
        return [as_text(cells[row].as_py()) for row in firsts.tolist()], places
    if types.is_nested(cells.type) or types.is_null(cells.type):
        return distinct_in(list(map(as_text, cells.to_pylist())))
    encoded = cells.dictionary_encode(null_encoding="encode")
    return list(map(as_text, encoded.dictionary.to_pylist())), _integers(encoded.indices)
