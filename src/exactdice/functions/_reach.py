"""`Reach`: all that a user's function could read or call, found without calling it."""

import gc
import sys
from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from importlib import import_module
from types import BuiltinMethodType, CodeType, FunctionType, MethodType, ModuleType
from typing import Any, NamedTuple

from exactdice.functions._anatomy import (
    CACHE_WRAPPER,
    Anatomy,
    Contents,
    Pickled,
    Variable,
    anatomy_of,
)
from exactdice.functions._bytecode import mentions
from exactdice.functions._libraries import REWINDING, is_generator, is_library, is_sealed

ATOMS = frozenset({int, bool, float, complex, str, bytes, range, Fraction, type(None)})
"""The types that hold nothing, and whose equal values are interchangeable."""

_INERT = ATOMS | {tuple}
_ITEMS_PER_OBJECT = 32  # So many numbers are passed over in the time that one object takes.
_PLAIN_COLLECTIONS = (tuple, list, dict, set, frozenset)
_REFLECTION = ("getattr", "vars", "globals", "eval", "exec", "attrgetter", "methodcaller")
_MACHINERY = ("__dataclass_", "__annotat", "__orig_", "__parameters__", "__abstractmethods__")


class Reached(NamedTuple):
    """An object, its name for messages, its contents, and the objects that it leads to."""

    value: Any
    name: str
    anatomy: Anatomy
    contents: Contents
    leads_to: list[Any]


class LibraryName(NamedTuple):
    """A function or a class of a library, whose code is not read."""

    module: str
    name: str
    alias: str
    """What the user's code calls it. An attribute has a leading dot."""


class _Import(NamedTuple):
    """A module that a function imports for itself, so that no replica can stand for it."""

    module: ModuleType

    def _held(self) -> list[ModuleType]:
        return [self.module]


@dataclass
class Findings:
    """The code, the classes and the generators in a reach, without its data."""

    codes: list[CodeType] = field(default_factory=list)
    attributes: set[str] = field(default_factory=set)
    operations: set[str] = field(default_factory=set)
    natives: set[LibraryName] = field(default_factory=set)
    classes: set[type] = field(default_factory=set)
    generators: dict[int, tuple[Any, str]] = field(default_factory=dict)
    """Each random generator, with its name."""
    is_partial: bool = False
    has_unread_code: bool = False
    """Whether some code imports a module that is not yet loaded."""

    def joined(self, other: "Findings") -> "Findings":
        return Findings(
            self.codes + other.codes,
            self.attributes | other.attributes,
            self.operations | other.operations,
            self.natives | other.natives,
            self.classes | other.classes,
            other.generators | self.generators,
            self.is_partial or other.is_partial,
            self.has_unread_code or other.has_unread_code,
        )


class Reach:
    """The objects that some values lead to, through closures, globals, attributes and items.

    Of a module or a class, it follows only the attributes that the code found so far mentions.
    With `most`, it takes only so many of the nearest objects, and no long collection.
    """

    def __init__(
        self,
        roots: Iterable[Any],
        *,
        most: int | None = None,
        variables: dict[tuple[int, str], Variable] | None = None,
    ) -> None:
        self.nodes: dict[int, Reached] = {}
        self.findings = Findings()
        self.assigned: set[str] = set()
        self.size = 0
        """The work of the walk, in objects."""
        self.variables = {} if variables is None else variables
        self._most, self._reflects = most, False
        self._namespaces: list[tuple[Reached, set[str]]] = []
        self._waiting = deque((root, "") for root in roots)
        while self._waiting:
            while self._waiting:
                self._visit(*self._waiting.popleft())
            for node, followed in self._namespaces:
                self._follow_mentions(node, followed)
        if any(x.module.endswith("random") or "random." in x.module for x in self.findings.natives):
            self._find_cached_generators()

    def contents(self, value: Any, anatomy: Anatomy) -> Contents:
        """What an object is taken to hold."""
        return anatomy.contents(value)

    def _visit(self, value: Any, name: str) -> None:
        kind: Any = type(value)
        if kind in ATOMS or id(value) in self.nodes:
            return
        if kind is tuple and ATOMS.issuperset(map(type, value)):
            return
        if callable(value) and self._is_opaque(value, name):
            return
        anatomy = anatomy_of(kind)
        if kind is not Variable and is_generator(kind):
            self.findings.generators.setdefault(id(value), (value, name))
            return
        if anatomy is None:
            return
        if self._most is not None and self._is_too_much(value, anatomy, self._most):
            self.findings.is_partial = True
            if self.size >= self._most:
                self._waiting.clear()
            return
        contents = self.contents(value, anatomy)
        self.size += 1 + len(contents.items) // _ITEMS_PER_OBJECT
        if type(anatomy) is Pickled:
            self.size += len(contents.items[0]) // _ITEMS_PER_OBJECT**2
        node = self.nodes[id(value)] = Reached(value, name, anatomy, contents, [])
        if kind is FunctionType:
            self._follow_code(node)
        if issubclass(kind, (type, ModuleType)):
            self._namespaces.append((node, set()))
            if issubclass(kind, type):
                self.findings.classes.add(value)
        else:
            for key, part in contents.named.items():
                self._follow(node, part, name if kind is Variable or not key else f"{name}.{key}")
        items = contents.items[kind in _PLAIN_COLLECTIONS :]  # Without their class.
        for part in () if are_inert(items) else items:
            if type(part) not in ATOMS:
                self._follow(node, part, "" if part is kind else name)

    def _is_too_much(self, value: Any, anatomy: Anatomy, most: int) -> bool:
        is_long = isinstance(value, _PLAIN_COLLECTIONS) and len(value) > most
        return self.size >= most or is_long or type(anatomy) is Pickled

    def _find_cached_generators(self) -> None:
        """A cache is no part of a replica, so what it holds is walked apart."""
        for node in self.nodes.values():
            if type(node.value) is CACHE_WRAPPER and self._most is None:
                held = (x for x in gc.get_referents(node.value) if not callable(x))
                values = [x for part in held for x in _values(part) if not callable(x)]
                inner = Reach(values, most=len(values) * _ITEMS_PER_OBJECT)
                self.size += len(values) // _ITEMS_PER_OBJECT + inner.size
                for key, (generator, _) in inner.findings.generators.items():
                    self.findings.generators.setdefault(key, (generator, node.name))

    def _follow(self, node: Reached, value: Any, name: str) -> None:
        node.leads_to.append(value)
        self._waiting.append((value, name))

    def _is_opaque(self, value: Any, name: str) -> bool:
        """Note what a library defines, and say whether it holds nothing more to follow."""
        kind, alias = type(value), name[max(name.rfind("."), 0) :]
        owner = value.__self__ if kind in (MethodType, BuiltinMethodType) else None
        if owner is not None and type(owner) is not ModuleType:
            if is_generator(type(owner)):
                self.findings.generators.setdefault(id(owner), (owner, name))
                if value.__name__ in REWINDING:
                    self.findings.natives.add(LibraryName("random", value.__name__, alias))
            return is_generator(type(owner))
        if kind is FunctionType:
            module = str(value.__globals__.get("__name__"))
        elif issubclass(kind, (type, BuiltinMethodType)) or kind.__name__.startswith("cython"):
            module = str(value.__module__)
        else:
            return False
        if not is_library(module):
            return False
        self.findings.natives.add(LibraryName(module, value.__name__, alias))
        self._reflects |= value.__name__ in _REFLECTION
        # A library's decorator keeps the user's function in a closure.
        return kind is not FunctionType or is_sealed(module) or not value.__closure__

    def _follow_code(self, node: Reached) -> None:
        function: FunctionType = node.value
        code, scope = function.__code__, function.__globals__
        cells = zip(code.co_freevars, function.__closure__ or (), strict=True)
        parameters = reversed(code.co_varnames[: code.co_argcount])
        defaults = zip(parameters, reversed(function.__defaults__ or ()), strict=False)
        for name, value in (*cells, *defaults, *(function.__kwdefaults__ or {}).items()):
            self._visit(value, name)  # So that it has its own name, and not the function's.
        if is_library(str(scope.get("__name__"))):
            return
        named = mentions(code)
        self.findings.codes += named.codes
        self.findings.attributes |= named.attributes
        self.findings.operations |= named.operations
        self.assigned |= named.assigned
        names = named.globals
        if not names.isdisjoint(("eval", "exec", "globals")):
            names = names | {name for name in scope if not name.startswith("_")}
        for name in names:
            self._follow(node, self._variable(scope, name), name)
        for name in {x for path in named.imports for x in (path, path.partition(".")[0])}:
            if is_library(name):
                with suppress(ImportError):
                    import_module(name)
            if name in sys.modules:
                self._follow(node, _Import(sys.modules[name]), name)
            else:
                self.findings.has_unread_code = True

    def _variable(self, scope: dict[str, Any], name: str) -> Variable:
        if (variable := self.variables.get((id(scope), name))) is None:
            variable = self.variables[id(scope), name] = Variable(scope, name)
        return variable

    def _follow_mentions(self, node: Reached, followed: set[str]) -> None:
        value, is_class = node.value, isinstance(node.value, type)
        is_users = is_class or not is_library(value.__name__)
        if value is sys.modules.get("numpy") and "random" in self.findings.attributes:
            import_module("numpy.random")  # NumPy loads it on first use.
        held = node.contents.named if is_class else vars(value)
        names = held.keys() & self.findings.attributes
        if self._reflects and (is_users or value.__name__.endswith("random")):
            names |= {name for name in held if not name.startswith("__")}
        if is_class:  # Python calls its special methods by itself.
            names |= {x for x in held if x.startswith("__") and not x.startswith(_MACHINERY)}
        for name in names - followed:
            path = f"{node.name or value.__name__}.{name}"
            if is_users and not is_class:
                self._waiting.append((held[name], path))  # The variable may have its name already.
                self._follow(node, self._variable(held, name), path)
            else:
                self._follow(node, held[name], path)
        followed |= names


def are_inert(values: Any) -> bool:
    """Whether they are only atoms and tuples of those. It is tested a level at a time."""
    while not (kinds := set(map(type, values))) <= ATOMS:
        if not kinds <= _INERT:
            return False
        values = gc.get_referents(*(x for x in values if type(x) is tuple))
    return True


def _values(part: Any) -> Iterable[Any]:
    return part.values() if type(part) is dict else [part]
