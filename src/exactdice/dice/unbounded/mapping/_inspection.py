"""What a user's function names, since plain calls might not show that it matters."""

import builtins
import random
from collections.abc import Callable, Iterator
from functools import partial
from types import FunctionType, MethodType
from typing import Any

from exactdice.dice.shared import closure_values, instructions
from exactdice.dice.unbounded.mapping._progressions import unfollowable


def require_followable(f: Callable[[Any], Any]) -> None:
    """Refuse a function that names what plain calls might not show: `type`, `id`, `random`."""
    waiting: list[Any] = [f]
    seen, modules = set[int](), set[str]()
    while waiting:
        item = waiting.pop()
        if id(item) in seen:
            continue
        seen.add(id(item))
        if item is type or item is id:
            raise unfollowable(f"calls {item.__name__}(), where isinstance or == would do")
        if item is random or isinstance(getattr(item, "__self__", item), random.Random):
            raise unfollowable("draws random numbers, where it could return a die")
        if isinstance(item, partial):
            waiting += [item.func, *item.args, *item.keywords.values()]
        elif isinstance(item, MethodType):
            waiting.append(item.__func__)
        elif isinstance(item, FunctionType):
            modules = modules or {item.__module__}
            if item.__module__ in modules and not str(item.__module__).startswith("exactdice."):
                waiting += _named(item)
        elif callable(item) and isinstance(call := type(item).__call__, FunctionType):
            waiting.append(call)


def _named(function: FunctionType) -> Iterator[Any]:
    """The values that a function reads from its defaults, its closure and its globals."""
    yield from function.__defaults__ or ()
    yield from closure_values(function)
    for operation, name in instructions(function.__code__):
        if operation == "LOAD_GLOBAL":
            yield function.__globals__.get(name, getattr(builtins, name, None))
