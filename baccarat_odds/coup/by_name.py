"""Results that have an entry for each bet."""

from collections.abc import Iterator, Mapping
from typing import TypeVar

from ..display.result import Result
from ..model.bets.catalogue import matching_name
from ..support.errors import quoted, suggestion

T = TypeVar("T")

_MOST_NAMED = 4  # in a repr


class ByName(Mapping[str, T], Result):
    """A result with an entry for each bet."""

    _entries: Mapping[str, T]

    def __hash__(self) -> int:
        return hash(frozenset(self))

    def __getitem__(self, name: str) -> T:
        known = name if name in self._entries else matching_name(str(name), self._entries)
        if known is None:
            hint = self._where_figure_is(str(name)) or suggestion(name, self._entries)
            raise KeyError(f"No bet {quoted(name)} here. {hint}")
        return self._entries[known]

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)

    def _gist(self) -> str:
        names, more = list(self)[:_MOST_NAMED], len(self) - _MOST_NAMED
        return ", ".join(map(quoted, names)) + (f" and {more} more" if more > 0 else "")

    def _where_to_find(self, name: str) -> str:
        if bet := matching_name(name, self._entries):
            return f"For that bet, use [{bet!r}]."
        return self._where_figure_is(name) or super()._where_to_find(name)

    def _where_figure_is(self, name: str) -> str:
        first = next(iter(self), None)
        if first is None or name not in dir(self[first]):
            return ""
        return f"Each bet has its own, as in [{first!r}].{name}."
