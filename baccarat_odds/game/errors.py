"""The one error that bad input raises, and help with wording it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """Input that cannot be used. The message names the value, the limit and the remedy."""


@contextmanager
def about(subject: str) -> Iterator[None]:
    """Say what an error is about."""
    try:
        yield
    except InputError as error:
        raise type(error)(f"{subject} {error}") from None


def quoted(value: object, limit: int = 40) -> str:
    """A user's value, short and safe to put in a message."""
    if isinstance(value, int) and value.bit_length() > 200:
        return "a number of over 60 digits"
    text = str(value)
    return repr(text if len(text) <= limit else text[:limit] + "...")


def suggestion(word: object, choices: Iterable[str], otherwise: str = "") -> str:
    """Name the nearest choice, or else list them all."""
    from difflib import get_close_matches

    choices = list(choices)
    nearest = get_close_matches(str(word)[:100].lower(), choices, n=1)
    if nearest:
        return f"Did you mean {nearest[0]!r}?"
    return otherwise or f"Choose from {', '.join(choices)}."


def choose(word: object, choices: Iterable[str], what: str) -> str:
    """One of a fixed set of words, in any case."""
    choices = list(choices)
    chosen = str(word).strip().lower()
    if chosen not in choices:
        raise InputError(f"Unknown {what} {quoted(word)}. {suggestion(word, choices)}")
    return chosen


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(words: Iterable[object], last: str = "and") -> str:
    *rest, final = map(str, words)
    return f"{', '.join(rest)} {last} {final}" if rest else final
