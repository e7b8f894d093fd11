"""Calls with a keyword that the function does not have."""

import inspect
from collections.abc import Callable, Collection, Iterable
from functools import wraps
from typing import ParamSpec, TypeVar

from .errors import InputError, suggestion

P = ParamSpec("P")
R = TypeVar("R")


class UnknownKeywordError(InputError, TypeError):
    """Bad input, which Python itself would report as a TypeError."""


def check_keywords(function: str, given: Iterable[str], known: Collection[str]) -> None:
    for name in given:
        if name not in known:
            takes = f"It takes {', '.join(known)}."
            nearest = suggestion(name, known, otherwise=takes)
            raise UnknownKeywordError(f"{function}() has no keyword {name!r}. {nearest}")


def suggests_keywords(function: Callable[P, R]) -> Callable[P, R]:
    """Answer a misspelt keyword with the right one."""
    name = function.__qualname__.removesuffix(".__init__")
    known = [key for key in inspect.signature(function).parameters if key not in ("self", "cls")]

    @wraps(function)
    def checked(*args: P.args, **kwargs: P.kwargs) -> R:
        check_keywords(name, kwargs, known)
        return function(*args, **kwargs)

    return checked
