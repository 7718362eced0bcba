"""How to take each kind of object apart, and how to make one like it from other parts."""

import builtins
import functools
import gc
import sys
from abc import ABCMeta
from collections import OrderedDict, defaultdict, deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from types import (
    BuiltinMethodType,
    CellType,
    FunctionType,
    GetSetDescriptorType,
    MemberDescriptorType,
    MethodType,
    MethodWrapperType,
    ModuleType,
)
from typing import Any, NamedTuple, Protocol

from exactdice.functions._libraries import is_library, is_sealed, is_standard

CACHE_WRAPPER: type = type(functools.cache(abs))
_COLLECTIONS: tuple[type, ...] = (OrderedDict, defaultdict, dict, list, set, deque)
_HOLDING = ("builtins", "itertools", "operator", "functools", "_thread", "_contextvars")
_WRAPPERS: dict[type, tuple[str, ...]] = {
    MethodType: ("__func__", "__self__"),
    staticmethod: ("__func__",),
    classmethod: ("__func__",),
    property: ("fget", "fset", "fdel"),
}


class Contents(NamedTuple):
    """What an object holds: by name, as its attributes, and in order, as its items."""

    named: dict[str, Any]
    items: Any = ()


class Variable:
    """A global variable, as a cell is an outer one."""

    __slots__ = ("name", "namespace")

    def __init__(self, namespace: dict[str, Any], name: str) -> None:
        self.namespace, self.name = namespace, name


class Copier(Protocol):
    """The making of a replica, in which only some objects are replaced."""

    def __call__(self, value: Any) -> Any:
        """What stands for a value in the replica."""

    def globals(self, namespace: dict[str, Any]) -> dict[str, Any]:
        """What stands for a module's variables."""


class NoReplicaError(Exception):
    """An object of this kind cannot be made anew."""


class Anatomy:
    """For an object that holds something and cannot be made anew, as an iterator cannot.

    A replica is made by `start` and then `finish`, so that objects can hold each other.
    """

    mutable = False

    def contents(self, value: Any) -> Contents:
        return Contents({}, gc.get_referents(value))

    def start(self, value: Any, contents: Contents, copy: Copier) -> Any:
        raise NoReplicaError

    def finish(self, new: Any, contents: Contents, copy: Copier) -> None:
        pass


class _Holder(Anatomy):
    """One of our own values that holds a user's, as a die holds its faces."""

    def contents(self, value: Any) -> Contents:
        return Contents({}, value._held())


class _Global(Anatomy):
    mutable = True

    def contents(self, value: Variable) -> Contents:
        name = value.name
        scope = value.namespace if name in value.namespace else vars(builtins)
        return Contents({name: scope[name]} if name in scope else {})

    def start(self, value: Variable, contents: Contents, copy: Copier) -> Any:
        return Variable(copy.globals(value.namespace), value.name)

    def finish(self, new: Variable, contents: Contents, copy: Copier) -> None:
        new.namespace.update({name: copy(x) for name, x in contents.named.items()})


class _Cell(Anatomy):
    mutable = True

    def contents(self, value: CellType) -> Contents:
        try:
            return Contents({"": value.cell_contents})
        except ValueError:  # The variable has no value yet.
            return Contents({})

    def start(self, value: CellType, contents: Contents, copy: Copier) -> Any:
        return CellType()

    def finish(self, new: CellType, contents: Contents, copy: Copier) -> None:
        for value in contents.named.values():
            new.cell_contents = copy(value)


class _Function(Anatomy):
    """The walk adds the globals that it names."""

    mutable = True

    def contents(self, value: FunctionType) -> Contents:
        keywords = (value.__kwdefaults__ or {}).values()
        return Contents(
            dict(vars(value)), [*(value.__closure__ or ()), *(value.__defaults__ or ()), *keywords]
        )

    def start(self, value: FunctionType, contents: Contents, copy: Copier) -> Any:
        cells = tuple(map(copy, value.__closure__ or ()))
        new = FunctionType(value.__code__, copy.globals(value.__globals__), None, None, cells)
        new.__kwdefaults__ = dict(value.__kwdefaults__ or {})
        return new

    def finish(self, new: FunctionType, contents: Contents, copy: Copier) -> None:
        defaults = list(map(copy, contents.items[len(new.__closure__ or ()) :]))
        keywords = new.__kwdefaults__ or {}
        positional = len(defaults) - len(keywords)
        new.__defaults__ = tuple(defaults[:positional])
        keywords.update(zip(list(keywords), defaults[positional:], strict=True))
        vars(new).update({name: copy(x) for name, x in contents.named.items()})


class _Made(Anatomy):
    """An immutable object, which is made from its parts at once."""

    def __init__(
        self, parts: Callable[[Any], Iterable[Any]], made: Callable[[Any, list[Any]], Any]
    ) -> None:
        self._parts, self._made = parts, made

    def contents(self, value: Any) -> Contents:
        return Contents({}, list(self._parts(value)))

    def start(self, value: Any, contents: Contents, copy: Copier) -> Any:
        return self._made(value, list(map(copy, contents.items)))


class _Module(Anatomy):
    """The walk adds the variables that any code names."""

    def contents(self, value: ModuleType) -> Contents:
        return Contents({})

    def start(self, value: ModuleType, contents: Contents, copy: Copier) -> Any:
        if is_library(value.__name__):
            raise NoReplicaError
        return _Namespace(copy.globals(vars(value)))


class _Namespace:
    def __init__(self, variables: dict[str, Any]) -> None:
        self.__dict__ = variables


class _Class(Anatomy):
    mutable = True

    def contents(self, value: type) -> Contents:
        generated = (GetSetDescriptorType, MemberDescriptorType)
        named = {name: x for name, x in vars(value).items() if type(x) not in generated}
        return Contents(named, value.__bases__)

    def start(self, value: type, contents: Contents, copy: Copier) -> Any:
        if type(value) not in (type, ABCMeta):
            raise NoReplicaError
        bases = tuple(map(copy, contents.items))
        return type(value)(value.__name__, bases, {**contents.named})

    def finish(self, new: type, contents: Contents, copy: Copier) -> None:
        for name, value in contents.named.items():
            if (own := copy(value)) is not value:
                setattr(new, name, own)


class _Instance(Anatomy):
    """Its items are its class, and then any that it holds: of a dict, the keys and the values."""

    def __init__(self, kind: type) -> None:
        bases = (*_COLLECTIONS, tuple, frozenset)
        self._base: Any = next((base for base in bases if issubclass(kind, base)), object)
        self._slots = {
            name: slot
            for own in kind.__mro__
            if "__slots__" in vars(own)
            for name, slot in vars(own).items()
            if type(slot) is MemberDescriptorType
        }
        self._has_dict = bool(kind.__dictoffset__)
        self.mutable = self._has_dict or self._base not in (tuple, frozenset)

    def contents(self, value: Any) -> Contents:
        named, base = dict(vars(value)) if self._has_dict else {}, self._base
        for name, slot in self._slots.items():
            with suppress(AttributeError):
                named[name] = slot.__get__(value)
        if base is defaultdict:
            named["default_factory"] = value.default_factory
        if issubclass(base, dict):
            return Contents(named, [type(value), *base.keys(value), *base.values(value)])
        return Contents(named, [type(value), *(() if base is object else base.__iter__(value))])

    def start(self, value: Any, contents: Contents, copy: Copier) -> Any:
        kind, base = copy(contents.items[0]), self._base
        if base in (tuple, frozenset):
            return base.__new__(kind, map(copy, contents.items[1:]))
        if isinstance(kind, type) and type(kind).__call__ is not type.__call__:
            raise NoReplicaError  # Its class decides which instances there are, as an enum does.
        native = next(own for own in kind.__mro__ if type(own.__new__) is BuiltinMethodType)
        if not (issubclass(native, _COLLECTIONS) or native.__module__ == "types"):
            native = object
        try:
            new = native.__new__(kind)
        except TypeError:
            raise NoReplicaError from None
        if base is deque:
            deque.__init__(new, (), value.maxlen)
        return new

    def finish(self, new: Any, contents: Contents, copy: Copier) -> None:
        for name, value in contents.named.items():
            if name in self._slots or not self._has_dict:
                object.__setattr__(new, name, copy(value))
            else:
                vars(new)[name] = copy(value)
        base, items = self._base, list(map(copy, contents.items[1:]))
        if issubclass(base, dict):
            size = len(items) // 2
            base.update(new, zip(items[:size], items[size:], strict=True))
        elif base in _COLLECTIONS:
            (set.update if base is set else base.extend)(new, items)


class Pickled(Anatomy):
    """An array, a data frame or the like, whose contents are not Python objects."""

    mutable = True

    def contents(self, value: Any) -> Contents:
        import pickle

        try:
            return Contents({}, [pickle.dumps(value), type(value)])
        except (pickle.PicklingError, TypeError, AttributeError):
            return Contents({}, [repr(value), type(value)])

    def start(self, value: Any, contents: Contents, copy: Copier) -> Any:
        if type(contents.items[0]) is not bytes:
            raise NoReplicaError
        return sys.modules["pickle"].loads(contents.items[0])


def _partial(value: Any, parts: list[Any]) -> Any:
    function, *rest = parts
    keywords = dict(zip(value.keywords, rest[len(value.args) :], strict=True))
    return functools.partial(function, *rest[: len(value.args)], **keywords)


_OF_BUILT_IN_METHOD = _Made(lambda m: [m.__self__], lambda m, parts: getattr(parts[0], m.__name__))
_BY_TYPE: dict[type, Anatomy] = {
    Variable: _Global(),
    CellType: _Cell(),
    FunctionType: _Function(),
    BuiltinMethodType: _OF_BUILT_IN_METHOD,
    MethodWrapperType: _OF_BUILT_IN_METHOD,
    functools.partial: _Made(lambda f: [f.func, *f.args, *f.keywords.values()], _partial),
    functools.cached_property: _Instance(functools.cached_property),
    CACHE_WRAPPER: _Made(
        lambda f: [f.__wrapped__],
        lambda f, parts: functools.lru_cache(**f.cache_parameters())(parts[0]),
    ),
    **{
        kind: _Made(
            lambda x: [getattr(x, name) for name in _WRAPPERS[type(x)]],
            lambda x, parts: type(x)(*parts),
        )
        for kind in _WRAPPERS
    },
}


@functools.lru_cache(maxsize=1024)
def anatomy_of(kind: type) -> Anatomy | None:
    """How to treat the instances of a class. It is None if they hold nothing of a user's."""
    module, unhashable = str(kind.__module__), kind.__hash__ is None
    if kind in _BY_TYPE:
        return _BY_TYPE[kind]
    if issubclass(kind, (type, ModuleType)):
        return _Class() if issubclass(kind, type) else _Module()
    if not is_library(module) or kind in (*_COLLECTIONS, tuple, frozenset):
        return _Instance(kind)
    if module.startswith("exactdice."):
        return _Holder() if hasattr(kind, "_held") else None
    if not is_standard(module):
        return Pickled() if unhashable else None if is_sealed(module) else _Instance(kind)
    if kind.__name__ in ("bytearray", "array"):
        return Pickled()
    if unhashable and kind.__dictoffset__:  # As a Counter and a SimpleNamespace are.
        return _Instance(kind)
    return Anatomy() if module in _HOLDING else None
