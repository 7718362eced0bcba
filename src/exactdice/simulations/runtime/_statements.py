"""The parts of statements that are no operator: classes, `except`, `with`, `match` and imports."""

import types
from collections.abc import Mapping, Sequence
from enum import EnumType
from functools import cached_property
from typing import Any

from exactdice.simulations.abstractions import (
    FrozenSet,
    Set,
    for_library,
    is_unknown,
    plain_type_of,
)
from exactdice.simulations.core import not_covered
from exactdice.simulations.runtime._attributes import TYPE, get_attribute
from exactdice.simulations.runtime._callables import Function, Generator
from exactdice.simulations.runtime._gate import Native
from exactdice.simulations.snapshots import Cell

_IMPLICIT = {
    "__new__": staticmethod,
    "__init_subclass__": classmethod,
    "__class_getitem__": classmethod,
}
_SELF_MATCHING = (bool, bytearray, bytes, dict, float, frozenset, int, list, set, str, tuple)
_MISSING = object()


def require_followable(name: str, bases: Sequence[object], members: Mapping[str, object]) -> None:
    """Refuse a class whose instances would do something that is not followed."""
    if "__del__" in members:
        raise not_covered(f"`__del__`, which {name} defines,", "Call a method in its place")
    is_enum = any(isinstance(base, EnumType) for base in bases)
    if is_enum and cached_property in map(type, members.values()):
        raise not_covered(f"a `cached_property` of the enum {name}", "Use `property`")
    for base in bases:
        is_class = issubclass(type(base), type)
        if base in (Set, FrozenSet) or not (
            is_class or hasattr(type(base), "__mro_entries__") or hasattr(base, "__mro_entries__")
        ):
            raise not_covered(f"the base class of {name}", "Keep such an object in an attribute")
        if is_class and issubclass(base, type):  # type: ignore[arg-type]
            raise not_covered(f"the metaclass {name}", "Use a plain class")


def new_class(body: Function, bases: list[object], options: dict[str, object]) -> type:
    name, own = body.program.name, Cell("__class__")
    bases = [base.real if type(base) is Native else base for base in for_library(bases)]
    require_followable(name, bases, {})

    def fill(members: dict[str, object]) -> None:
        members["__module__"], members["__annotations__"] = body.program.namespace.name, {}
        members["__qualname__"] = body.program.definition.qualname
        body(members, own)
        require_followable(name, bases, members)
        for key in _IMPLICIT.keys() & members.keys():
            if type(members[key]) is Function:
                members[key] = _IMPLICIT[key](members[key])

    own.value = made = types.new_class(name, tuple(bases), options, fill)
    return made


def class_name(members: dict[str, object], name: str, cell: Cell) -> object:
    return members[name] if name in members else read_cell(cell)


def read_cell(cell: Cell) -> object:
    try:
        return cell.value
    except AttributeError:
        raise NameError(f"name {cell.name!r} is not defined") from None


def catches(kinds: object, error: BaseException) -> bool:
    kinds = for_library(kinds) if type(kinds) is tuple else (for_library(kinds),)
    if not all(isinstance(kind, type) and issubclass(kind, BaseException) for kind in kinds):
        raise TypeError("catching classes that do not inherit from BaseException is not allowed")
    return isinstance(error, kinds)


def raised(error: Any, cause: Any = _MISSING) -> BaseException:
    """The exception of a `raise` statement."""
    error, cause = (x() if issubclass(type(x), type) else for_library(x) for x in (error, cause))
    if not isinstance(error, BaseException):
        return TypeError("exceptions must derive from BaseException")
    if cause is not _MISSING:
        error.__cause__ = cause
    return error


def special_method(manager: Any, name: str) -> object:
    """`__enter__` or `__exit__`, which Python looks for in the class."""
    if is_unknown(manager) and not hasattr(type(manager), name):
        manager.plain()
    if not all(hasattr(type(manager), x) for x in ("__enter__", "__exit__")):
        kind = plain_type_of(manager).__name__
        raise TypeError(f"{kind!r} object does not support the context manager protocol")
    return types.MethodType(getattr(type(manager), name), manager)


def delegated(items: object) -> object:
    """The value of a `yield from`."""
    return items.result if type(items) is Generator else None


def merge_keywords(options: dict[str, object], more: Any) -> None:
    if not hasattr(more, "keys"):
        raise TypeError(f"argument after ** must be a mapping, not {plain_type_of(more).__name__}")
    for key in more.keys():  # noqa: SIM118
        if key in options:
            raise TypeError(f"got multiple values for keyword argument {key!r}")
        options[key] = more[key]


def imported_name(module: object, name: str) -> object:
    try:
        return get_attribute(module, name)
    except AttributeError:
        raise ImportError(f"cannot import name {name!r}") from None


def exports(module: object, name: str) -> bool:
    """Whether `from module import *` binds a name."""
    if is_unknown(module) or not hasattr(module, "__all__"):
        raise not_covered("`import *` from this library", "Import the names")
    return name in module.__all__


def _subject(value: Any) -> Any:
    return value.plain() if is_unknown(value) else value


def match_sequence(subject: Any, count: int, star: int | None) -> object:
    kind = plain_type_of(_subject(subject))
    if not kind.__flags__ & _SEQUENCE_FLAG:
        return None
    size = len(subject)
    if star is None:
        return list(subject) if size == count else None
    if size < count - 1:
        return None
    items, end = list(subject), size - (count - 1 - star)
    return [*items[:star], items[star:end], *items[end:]]


_SEQUENCE_FLAG, _MAPPING_FLAG = 1 << 5, 1 << 6


def match_mapping(subject: Any, *keys: object) -> object:
    """The value of each key, and then the rest."""
    if not plain_type_of(_subject(subject)).__flags__ & _MAPPING_FLAG or len(subject) < len(keys):
        return None
    values = [subject.get(key, _MISSING) for key in keys]
    if any(value is _MISSING for value in values):
        return None
    return [*values, {key: value for key, value in dict(subject).items() if key not in keys}]


def match_class(subject: object, kind: Any, count: int, names: tuple[str, ...]) -> object:
    if not isinstance(_subject(subject), kind):
        return None
    itself = (
        not hasattr(kind, "__match_args__")
        and kind is not TYPE
        and issubclass(kind, _SELF_MATCHING)
    )
    places = getattr(kind, "__match_args__", ())
    if count > len(places) + itself:
        raise TypeError(f"{kind.__name__}() accepts {len(places) + itself} positional sub-patterns")
    try:
        found = [get_attribute(subject, name) for name in (*places[:count], *names)]
    except AttributeError:
        return None
    return [subject] * (count if itself else 0) + found
