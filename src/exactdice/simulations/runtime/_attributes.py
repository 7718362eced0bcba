"""Reading and setting attributes. Nothing leads from here to native code that is not declared."""

import sys
from collections import defaultdict
from enum import Enum
from types import SimpleNamespace
from typing import Any

from exactdice.simulations.abstractions import (
    OUTPUT,
    Sink,
    is_lazy,
    is_unknown,
    plain_type_of,
    unmodelled,
)
from exactdice.simulations.core import Refusal, Site, current, not_covered
from exactdice.simulations.runtime._callables import Function
from exactdice.simulations.runtime._gate import Native, on_plain_values
from exactdice.simulations.snapshots import (
    Freezer,
    SelfFreezing,
    is_array,
    is_numpy_scalar,
    is_users,
)

_OF_ARRAYS = frozenset(
    """T all any argmax argmin argsort astype clip copy cumprod cumsum diagonal dot dtype fill
    flatten imag is_integer item itemsize max mean min nbytes ndim nonzero prod ptp put ravel real
    repeat reshape round searchsorted shape size sort squeeze std sum swapaxes take tobytes tolist
    trace transpose var numerator denominator as_integer_ratio bit_count""".split()  # noqa: SIM905
)
_WRITING = ("tofile", "dump")
_OF_UFUNCS = ("reduce", "accumulate", "outer")
_INTERPRETERS = frozenset(
    """__code__ __globals__ __closure__ __builtins__ __subclasses__ __traceback__ __context__
    __defaults__ __kwdefaults__ __self__ gi_frame gi_code gi_running""".split()  # noqa: SIM905
)
"""The attributes that would show our own workings."""


class Settable:
    """The base of our own objects whose attributes the user's code may set."""

    __slots__ = ()


def is_ordinary_name(name: str) -> bool:
    """Whether reading it on a built-in container or a user's object needs no care."""
    return name not in _INTERPRETERS and name not in ("__class__", "__dict__")


def _type(*arguments: object) -> object:
    if len(arguments) != 1:
        raise not_covered("`type` with three arguments", "Use a class statement")
    return TYPE if (kind := plain_type_of(arguments[0])) is type else kind


TYPE = Native("type", type, _type, is_pure=True)


def get_attribute(owner: Any, name: str) -> object:
    kind = type(owner)
    if name == "__class__":
        return TYPE(owner)
    if is_lazy(owner) and not (kind.__name__ == "Row" and name not in _OF_ARRAYS):
        return owner.attribute(name)
    if name in _INTERPRETERS:
        raise not_covered(f"the attribute `{name}`")
    if name == "__dict__" and not isinstance(owner, type):
        own = owner.__dict__
        current().exposed[id(own)] = own, _Exposed()
        return own
    if kind is Native and name != "__name__":
        return _of_native(owner, name)
    is_numpy = is_lazy(owner) or is_array(owner) or is_numpy_scalar(plain_type_of(owner))
    if (is_numpy and not issubclass(kind, str)) or (kind is type and owner.__module__ == "numpy"):
        hasattr(plain_type_of(owner), name) or getattr(owner, name)
        if name not in _OF_ARRAYS and name != "__name__":
            return OUTPUT if name in _WRITING else unmodelled(f"NumPy's `{name}`").plain()
    return getattr(owner, name)


def _of_native(function: Native, name: str) -> object:
    found = getattr(function.real, name)
    if name in _OF_UFUNCS and isinstance(function.real, sys.modules["numpy"].ufunc):
        return Native(
            f"{function.name}.{name}", found, on_plain_values(found, may_be_irrational=False)
        )
    return unmodelled(f"{function.name}.{name}").plain()


class _Exposed(SelfFreezing):
    """What stands in a state for an object's `__dict__`, which no state can keep apart from it."""

    def frozen(self, freezer: Freezer, site: Site) -> None:
        raise Refusal(
            "an object's `__dict__` is kept across a draw", "Keep the object, or a copy of its dict"
        )


def _require_settable(owner: Any) -> None:
    kind = type(owner)
    if is_unknown(owner):
        owner.plain()
    if issubclass(kind, Enum) and any(owner is x for x in kind._member_map_.values()):
        raise not_covered("a change to a member of an enum", "Keep the value in a dict")
    is_class = issubclass(kind, type) and is_users(owner) and not issubclass(owner, Enum)
    known = (Function, SimpleNamespace, defaultdict, BaseException, Settable)
    if not (is_class or is_users(kind) or issubclass(kind, known)):
        plain = plain_type_of(owner)
        if plain.__module__ == "builtins" and not plain.__dictoffset__:
            raise AttributeError(f"{plain.__name__!r} object has no such attribute that can be set")
        raise not_covered(
            f"a change to an attribute of a {plain.__name__}", "Keep the value in a variable"
        )


def set_attribute(owner: object, name: str, value: object, /) -> None:
    if type(owner) is not Sink:
        _require_settable(owner)
        if name in ("__class__", "__dict__") or (
            name[:2] == "__" == name[-2:] and isinstance(owner, type)
        ):
            raise not_covered(f"setting `{name}`")
        setattr(owner, name, value)


def delete_attribute(owner: object, name: str, /) -> None:
    _require_settable(owner)
    delattr(owner, name)
