"""Sorting values: which never change, which are the user's, and which are one with their equals."""

import functools
import os
import sys
import sysconfig
from collections.abc import Hashable
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from types import BuiltinMethodType, FunctionType, MethodWrapperType, ModuleType
from typing import Any

from exactdice.arithmetic import is_sympy
from exactdice.simulations.core import Site

_HEAP_TYPE, _IMMUTABLE_TYPE = 1 << 9, 1 << 8
_PLAIN_VALUES = (int, bool, float, complex, str, bytes, range, Fraction, Decimal, type(None))
_INERT_MODULES = ("re", "typing", "numpy", "dataclasses", "decimal", "string")
_INERT_NAMES = ("object", "ellipsis", "NotImplementedType", "GenericAlias", "UnionType", "code")
_DESCRIPTORS = ("_descriptor", "_tuplegetter")


class Fixed:
    """The base of our own objects that never change, which every state shares."""

    __slots__ = ()

    def __deepcopy__(self, memo: object = None) -> "Fixed":
        return self

    __copy__ = __deepcopy__


class SelfFreezing:
    """The base of what decides for itself how much of it a state keeps."""

    __slots__ = ()
    can_change = False

    def frozen(self, freezer: Any, site: Site) -> Hashable:
        raise NotImplementedError


class Same:
    """In a state, an object that is compared by its identity."""

    __slots__ = ("value",)

    def __init__(self, value: object) -> None:
        self.value = value

    def __hash__(self) -> int:
        return id(self.value) >> 4

    def __eq__(self, other: object) -> bool:
        return type(other) is Same and other.value is self.value


class Cell:
    """A variable that is global, or that an inner function uses. It may have no `value` yet."""

    name: str
    value: object

    def __init__(self, name: str, *value: object) -> None:
        self.name = name
        if value:
            (self.value,) = value


def is_array(value: object) -> bool:
    return type(value).__name__ == "ndarray"


def is_numpy_scalar(kind: type) -> bool:
    return kind.__module__ == "numpy" and issubclass(kind, sys.modules["numpy"].generic)


def is_value(value: object) -> bool:
    """Whether it holds nothing, never changes, and can stand for an equal one of its type."""
    kind = type(value)
    if issubclass(kind, SelfFreezing):
        return False
    return kind in _PLAIN_VALUES or is_numpy_scalar(kind) or is_sympy(value)


def is_inert(value: object) -> bool:
    """Whether it never changes, and holds nothing of the user's."""
    kind = type(value)
    if issubclass(kind, type):
        return not is_users(value) or issubclass(value, Enum)  # type: ignore[arg-type]
    if kind is BuiltinMethodType or kind is MethodWrapperType:
        return isinstance(getattr(value, "__self__", None), ModuleType | None)
    if isinstance(value, FunctionType) and kind is FunctionType:
        holds = value.__closure__ or value.__defaults__ or value.__kwdefaults__
        return not holds or value.__code__.co_filename.startswith(_library_folders()[0])
    if issubclass(kind, (Fixed, Enum)) or kind.__name__.endswith(_DESCRIPTORS):
        return True
    if kind.__module__ in ("builtins", "types"):
        return kind.__name__ in _INERT_NAMES
    is_library = kind.__module__.partition(".")[0] in _INERT_MODULES and not is_users(kind)
    return is_library and kind.__hash__ is not None and not hasattr(kind, "__next__")


def is_written_in_python(kind: type) -> bool:
    return bool(kind.__flags__ & _HEAP_TYPE) and not kind.__flags__ & _IMMUTABLE_TYPE


@functools.cache
def _library_folders() -> tuple[str, ...]:
    ours = os.path.dirname(os.path.dirname(os.path.dirname(__file__)))
    folders = ours, os.path.dirname(functools.__file__), sysconfig.get_path("purelib")
    return tuple(folder + os.sep for folder in folders)


def is_library_file(file: str) -> bool:
    installed = "site-packages" in file or "dist-packages" in file
    return installed or file.startswith((*_library_folders(), "<frozen"))


def is_library_module(name: str) -> bool:
    if name == "__main__" or (module := sys.modules.get(name)) is None:
        return False
    file = getattr(module, "__file__", None)
    return is_library_file(file) if file else name.partition(".")[0] in sys.stdlib_module_names


def is_users(kind: type) -> bool:
    """Whether a class is the user's. One that a library made for them is not in its module."""
    if not is_written_in_python(kind) or hasattr(kind, "plain_type"):
        return False
    if not is_library_module(kind.__module__):
        return True
    return kind.__qualname__.partition(".")[0] not in vars(sys.modules[kind.__module__])
