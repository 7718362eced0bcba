"""`functools.cache` and `lru_cache`. A cache is state, unless nothing could tell it from a call."""

import ast
from collections.abc import Callable, Hashable, Iterator
from functools import partial
from types import MethodType
from typing import Any, Protocol, cast

from exactdice.simulations.abstractions import identity, is_atom
from exactdice.simulations.core import Abstraction, Refusal, current, not_covered
from exactdice.simulations.runtime._attributes import Settable
from exactdice.simulations.runtime._callables import Function
from exactdice.simulations.snapshots import Freezer, Heap, is_inert, is_value, parts_of


class _HasHeap(Protocol):
    heap: Heap


class Cached(Settable):
    """`entries` is the cache as Python has it. It stays empty while the guess holds.

    The guess is that the function draws and changes nothing, gives atoms for atoms, and always
    finds the same values in all that it can reach.
    """

    def __init__(
        self, function: Any, maxsize: int | None, typed: bool, *, is_filled: bool = False
    ) -> None:
        self.__wrapped__, self.maxsize, self.typed, self.is_filled = (
            function,
            maxsize,
            typed,
            is_filled,
        )
        self.__name__ = getattr(function, "__name__", "")
        self.entries: dict[Hashable, object] = {}

    def _where(self) -> Hashable:
        function = self.__wrapped__
        if type(function) is not Function:
            return Cached
        return function.program.namespace.lowering.file, getattr(
            function.program.definition.node, "lineno", 0
        )

    def __call__(self, /, *arguments: object, **options: object) -> object:
        if current().settings.allows(Abstraction.CACHES, self._where()):
            return self._as_a_call(arguments, options)
        if self.is_filled:
            raise Refusal(
                f"the cache of {self.__name__} has entries from earlier calls, which could matter",
                f"Call {self.__name__}.cache_clear() first",
            )
        key = self._key(arguments, options)
        if key in self.entries:
            if self.maxsize is not None:
                self.entries[key] = self.entries.pop(key)
            return self.entries[key]
        result = self.__wrapped__(*arguments, **options)
        self.entries.setdefault(key, result)
        if self.maxsize is not None and len(self.entries) > max(self.maxsize, 0):
            del self.entries[next(iter(self.entries))]
        return result

    def _key(self, arguments: tuple[Any, ...], options: dict[str, object]) -> Hashable:
        if len(arguments) == 1 and type(arguments[0]) in (int, str) and not (options or self.typed):
            return arguments[0]  # type: ignore[no-any-return]
        kinds = tuple(map(type, (*arguments, *options.values()))) if self.typed else ()
        return arguments, tuple(options.items()), kinds

    def _as_a_call(self, arguments: tuple[object, ...], options: dict[str, object]) -> object:
        run, where = current(), self._where()
        memo = run.root.aspect((Cached, where)).memo
        is_outermost = not memo.get("is running")
        if is_outermost and memo.setdefault("surroundings", now := self._surroundings(memo)) != now:
            run.settings.give_up(Abstraction.CACHES, where)
        if not is_atom(given := (arguments, tuple(options.items()))):
            run.settings.give_up(Abstraction.CACHES, where)
        # Python takes 1.0 for True, and gives the result of whichever came first.
        if memo.setdefault((Cached, self._key(arguments, options)), key := identity(given)) != key:
            run.settings.give_up(Abstraction.CACHES, where)
        if key not in memo:
            made, memo["is running"] = run.made, True
            try:
                result = self.__wrapped__(*arguments, **options)
            finally:
                memo["is running"] = not is_outermost
            has_changed = is_outermost and self._surroundings(memo) != now
            if run.made != made or not is_atom(result) or has_changed:
                run.settings.give_up(Abstraction.CACHES, where)
            memo[key] = result
        return memo[key]

    def _surroundings(self, memo: dict[Hashable, Any]) -> Hashable:
        heap = cast(_HasHeap, current()).heap
        if "reach" not in memo:
            memo["reach"] = list(_reach(self.__wrapped__, {}))
        ids = set(map(id, memo["reach"]))
        roots, changes, later = Freezer(heap).snapshot([self.__wrapped__])
        return roots, later, tuple(change for change in changes if id(change[1].value) in ids)  # type: ignore[index]

    def cache_clear(self) -> None:
        self.entries.clear()
        self.is_filled = False

    def cache_info(self) -> object:
        raise not_covered("`cache_info`", "Leave it out")

    def __get__(self, instance: object, owner: object = None) -> object:
        return self if instance is None else MethodType(self, instance)

    def __deepcopy__(self, memo: object = None) -> "Cached":
        return self

    __copy__ = __deepcopy__


def _reach(value: Any, seen: dict[int, object]) -> Iterator[object]:
    """All the objects that code could come to from a value."""
    waiting = [value]
    while waiting:
        if id(value := waiting.pop()) in seen or is_value(value):
            continue
        seen[id(value)] = value
        yield value
        if type(value) is Function:
            names = {
                x.id for x in ast.walk(value.program.definition.node) if isinstance(x, ast.Name)
            }
            waiting += map(value.program.namespace.cell, sorted(names))
        if issubclass(type(value), Settable) and is_inert(value):  # A module.
            waiting += value.known_cells()
        elif not is_inert(value) and (parts := parts_of(value)):
            waiting += (type(value), *parts.core, *parts.items, *parts.attributes.values())


def lru_cache(maxsize: Any = 128, typed: bool = False) -> Callable[..., object]:
    return (
        Cached(maxsize, 128, typed)
        if callable(maxsize)
        else partial(Cached, maxsize=maxsize, typed=typed)
    )
