"""`Mirror`: the copies of the caller's arguments, globals and classes that a simulation works on.

Whatever simulated code can reach has come through here, so no real generator can be called.
"""

import functools
import types
from collections.abc import Callable, Hashable
from enum import Enum, Flag
from typing import Any, NoReturn

from exactdice.simulations.abstractions import Aliased, Cause, is_atom, wrapped_set
from exactdice.simulations.core import Refusal
from exactdice.simulations.draws import modelled, stream_of
from exactdice.simulations.runtime import Cached, Function, Program, native, require_followable
from exactdice.simulations.snapshots import (
    Cell,
    Fixed,
    form_of,
    is_inert,
    is_library_file,
    is_users,
    is_value,
    parts_of,
)

_CACHE_WRAPPER: type = type(functools.cache(abs))
_COPIED_MODULES = ("builtins", "collections", "types", "functools", "itertools", "operator")
_WRAPPING_MODULES = ("contextlib", "dataclasses", "functools", "collections", "reprlib")
_GIVEN_AT_FIRST = ("__module__", "__qualname__", "__slots__", "__orig_bases__")
_MADE_WITH_A_CLASS = ("__dict__", "__weakref__", "_abc_impl", "__slotnames__", *_GIVEN_AT_FIRST)
_MADE_WITH_AN_ENUM = (*_MADE_WITH_A_CLASS, "__new__", "__new_member__")
_MADE_WITH_A_MEMBER = ("_value_", "_name_", "__objclass__", "_sort_order_", "_inverted_")
_PYTHONS_OWN = ("__annotations__", "__abstractmethods__", "__dataclass_fields__")
_PYTHONS_OWN += ("__dataclass_params__", "__parameters__", "__protocol_attrs__")  # type: ignore[assignment]


class Unreadable(Fixed):
    """A function with no source. That matters only if it is called."""

    def __init__(self, refusal: Refusal) -> None:
        self.refusal = refusal

    def __call__(self, *_: object, **__: object) -> NoReturn:
        raise self.refusal

    def __get__(self, instance: object, owner: object = None) -> "Unreadable":
        return self


def _unknown(reason: str, remedy: str) -> Aliased:
    return Aliased(Cause(reason, remedy))


def _is_generated(function: types.FunctionType) -> bool:
    """Whether `dataclass` or `namedtuple` has written it."""
    home = str(function.__globals__.get("__name__"))
    return function.__code__.co_qualname.startswith("__create_fn__.") or home.startswith(
        "namedtuple_"
    )


def _is_written_by_user(value: object) -> bool:
    if type(value) is not types.FunctionType:
        return False
    return not (is_library_file(value.__code__.co_filename) or _is_generated(value))


def _is_made_for_user(function: types.FunctionType) -> bool:
    """Whether it is a library's function that may hold the user's, as a decorator's result does."""
    is_inner = "<locals>" in function.__code__.co_qualname
    return _is_generated(function) or (
        is_inner and function.__globals__.get("__name__") in _WRAPPING_MODULES
    )


class Mirror:
    def __init__(
        self,
        program_of: Callable[[types.FunctionType], Program],
        view_of: Callable[[types.ModuleType], object],
    ) -> None:
        self._program_of, self._view_of = program_of, view_of
        self._copies: dict[int, tuple[object, object]] = {}
        self._later: list[Callable[[], None]] = []
        self._streams: set[Hashable] = set()
        self.originals: dict[type, Any] = {}
        """The user's class for each copy of one."""

    def __call__(self, value: object) -> Any:
        copy = self._copy(value)
        while self._later:
            self._later.pop()()
        return copy

    def _copy(self, value: object) -> Any:
        if is_value(value):
            return value
        if id(value) not in self._copies:
            self._note(value, self._made(value))
        return self._copies[id(value)][1]

    def _note(self, value: object, copy: object) -> Any:
        return self._copies.setdefault(id(value), (value, copy))[1]

    def _made(self, value: Any) -> object:
        kind = type(value)
        if (draw := modelled(value)) is not None:
            if (stream := stream_of(value)) in self._streams:
                return _unknown(
                    "two generators are in the same state, so their draws are the same",
                    "Use one generator",
                )
            self._streams.update([stream] if stream else [])
            return draw
        if kind is types.ModuleType:
            return self._view_of(value)
        if _is_written_by_user(value):
            return self._function(value)
        if issubclass(kind, type):
            return self._class(value) if is_users(value) else native(value)
        if issubclass(kind, Enum):
            own = self._copy(kind) if is_users(kind) else kind
            return own(value.value) if isinstance(own, type) else own
        if kind is _CACHE_WRAPPER:
            is_filled = bool(value.cache_info().currsize)
            return Cached(
                self._copy(value.__wrapped__), is_filled=is_filled, **value.cache_parameters()
            )
        if kind is set or kind is frozenset:
            members = list(map(self._copy, value))
            return wrapped_set(value if all(map(is_value, value)) else kind(members))
        return self._by_form(value) if self._can_copy(value) else native(value)

    def _can_copy(self, value: Any) -> bool:
        kind = type(value)
        if kind is types.FunctionType:
            return _is_made_for_user(value)
        if kind in (types.MethodType, types.BuiltinMethodType):
            owner = value.__self__
            if isinstance(owner, type):
                return is_users(owner)
            return not is_inert(value) and (is_value(owner) or self._can_copy(owner))
        is_known = kind.__module__.lstrip("_") in _COPIED_MODULES or kind.__name__ == "ndarray"
        return is_users(kind) or (is_known and not is_inert(value))

    def _by_form(self, value: object) -> object:
        kind = self._copy(type(value)) if is_users(type(value)) else type(value)
        if not isinstance(kind, type):
            return kind
        if (form := form_of(kind)) is None or (parts := parts_of(value)) is None:
            if hasattr(kind, "write") or callable(value):
                return native(value)
            return _unknown(f"a {kind.__name__} cannot be copied", "Make it inside the function")
        copy = (
            self._member
            if kind in (staticmethod, classmethod, property, types.MethodType)
            else self._copy
        )
        made = form.start(kind, parts.detail, list(map(copy, parts.core)))
        if self._note(value, made) is not made:  # It has been copied by way of its own parts.
            return self._copies[id(value)][1]

        def fill() -> None:
            named = {name: self._copy(part) for name, part in parts.attributes.items()}
            form.fill(made, list(map(self._copy, parts.items)), named)

        self._later.append(fill) if kind in (types.CellType, types.FunctionType) else fill()
        return made

    def _function(self, function: types.FunctionType) -> object:
        try:
            made = self._note(function, Function(self._program_of(function)))
        except Refusal as refusal:
            return Unreadable(refusal)
        made.cells = tuple(
            map(self._cell, function.__code__.co_freevars, function.__closure__ or ())
        )

        def fill() -> None:
            made.defaults, made.named = (
                self._copy(function.__defaults__ or ()),
                self._copy(function.__kwdefaults__),
            )
            vars(made).update({name: self._copy(part) for name, part in vars(function).items()})

        self._later.append(fill)
        return made

    def _cell(self, name: str, real: types.CellType) -> object:
        if id(real) not in self._copies:
            cell, parts = self._note(real, Cell(name)), parts_of(real)
            if parts and (parts.items or parts.detail):
                self._later.append(lambda: setattr(cell, "value", self._copy(real.cell_contents)))
        return self._copies[id(real)][1]

    def _member(self, part: object) -> object:
        """A library's function stays a function in a class, so that it is bound as a method."""
        if getattr(getattr(part, "__objclass__", None), "__module__", "") == "builtins":
            return part
        if isinstance(part, types.DynamicClassAttribute):
            return type(part)(self._copy(part.fget))
        if type(part) is not types.FunctionType:
            return self._copy(part)
        if _is_written_by_user(part) or _is_made_for_user(part):
            return self._copy(part)
        is_private = part.__name__.startswith("_") and "<locals>" not in part.__code__.co_qualname
        return part if is_inert(part) or (is_private and not modelled(part)) else self._copy(part)

    def _class(self, kind: Any) -> object:
        name, members = kind.__name__, vars(kind)
        if is_users(type(kind)) or any(
            "__init_subclass__" in vars(x) for x in kind.__mro__ if is_users(x)
        ):
            return _unknown(f"{name} customizes how classes are made", "Use a plain class")
        bases = tuple(map(self._copy, kind.__bases__))
        try:
            require_followable(name, bases, members)
        except Refusal as refusal:
            return _unknown(refusal.reason, refusal.remedy)
        if issubclass(kind, Enum):
            return self._enum(kind, bases)
        first = {key: members[key] for key in _GIVEN_AT_FIRST if key in members}
        made = self._note(
            kind, type(kind)(name, bases, first | {"__qualname__": kind.__qualname__})
        )
        self.originals[made] = kind
        for key, part in members.items():
            if key not in _MADE_WITH_A_CLASS and type(part) is not types.MemberDescriptorType:
                self._give(made, key, part)
        return made

    def _give(self, made: type, name: str, part: object) -> None:
        is_code = callable(part) or hasattr(type(part), "__get__")
        if name.startswith("__") and not is_code:
            is_fixed = name in _PYTHONS_OWN or is_inert(part) or is_atom(part)
            reason = f"the class attribute `{name}` cannot be followed"
            setattr(made, name, part if is_fixed else _unknown(reason, "Give it a plain name"))
        elif is_code and not isinstance(part, type):
            setattr(made, name, self._member(part))
        else:
            self._set_later(functools.partial(setattr, made), name, part)

    def _set_later(self, put: Callable[[str, object], None], name: str, part: object) -> None:
        self._later.append(lambda: put(name, self._copy(part)))

    def _enum(self, kind: Any, bases: tuple[object, ...]) -> object:
        values = {name: member.value for name, member in kind.__members__.items()}
        if not all(map(is_atom, values.values())) or _is_written_by_user(
            vars(kind).get("__new_member__")
        ):
            return _unknown(
                f"the members of {kind.__name__} cannot be copied", "Give them plain values"
            )

        def body(names: Any) -> None:
            """No code of the user's is run again. The members then get what it has left."""
            names["__init__"] = lambda *_: None
            for name, value in values.items():
                names[name] = self._copy(value)

        options = {"boundary": kind._boundary_} if issubclass(kind, Flag) else {}
        made: Any = self._note(kind, types.new_class(kind.__name__, bases, options, body))
        self.originals[made] = kind
        del made.__init__
        for name, part in vars(kind).items():
            is_reserved = name in _MADE_WITH_AN_ENUM or (name[0] == name[-1] == "_" != name[1])
            if name not in values and (not is_reserved or name == "_missing_"):
                self._give(made, name, part)
        for name, member in kind.__members__.items():
            for key in vars(member).keys() - _MADE_WITH_A_MEMBER:
                self._set_later(vars(made[name]).__setitem__, key, vars(member)[key])
        return made
