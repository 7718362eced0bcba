"""`Reach`: all that a user's function could read or call, found without calling it."""

import random
import sys
from collections.abc import Iterable
from contextlib import suppress
from fractions import Fraction
from importlib import import_module
from itertools import islice
from types import BuiltinMethodType, CodeType, FunctionType, MethodType, ModuleType
from typing import Any, NamedTuple

from exactdice.functions._anatomy import Anatomy, Contents, Pickled, Variable, anatomy_of
from exactdice.functions._bytecode import mentions
from exactdice.functions._libraries import REWINDING, is_library, is_sealed

ATOMS = frozenset({int, bool, float, complex, str, bytes, range, Fraction, type(None)})
"""The types that hold nothing, and whose equal values are interchangeable."""

_SAMPLED = 16  # The items that a glance takes from a longer collection.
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


class Native(NamedTuple):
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


class Reach:
    """The objects that some values lead to, through closures, globals, attributes and items.

    Of a module or a class, it follows only the attributes that the code found so far mentions.
    A `glance` takes only the first items of long collections, and says so in `abridged`.
    """

    def __init__(
        self,
        roots: Iterable[Any],
        *,
        glance: bool = False,
        variables: dict[tuple[int, str], Variable] | None = None,
    ) -> None:
        self.nodes: dict[int, Reached] = {}
        self.codes: list[CodeType] = []
        self.attributes: set[str] = set()
        self.operations: set[str] = set()
        self.assigned: set[str] = set()
        self.natives: set[Native] = set()
        self.generators: dict[int, tuple[Any, str]] = {}
        """Each random generator, with its name."""
        self.abridged = self.imports_unread = False
        self.variables = {} if variables is None else variables
        self._glance, self._reflects = glance, False
        self._namespaces: list[tuple[Reached, set[str]]] = []
        self._waiting = [(root, "") for root in roots]
        while self._waiting:
            while self._waiting:
                self._visit(*self._waiting.pop())
            for node, followed in self._namespaces:
                self._follow_mentions(node, followed)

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
        if kind is not Variable and _is_generator(kind):
            self.generators.setdefault(id(value), (value, name))
            return
        if anatomy is None:
            return
        if self._glance and type(anatomy) is Pickled:
            contents = Contents({}, [kind])
        elif self._glance and issubclass(kind, _PLAIN_COLLECTIONS) and len(value) > _SAMPLED:
            items = value.items() if isinstance(value, dict) else value
            contents = Contents(getattr(value, "__dict__", {}), [kind, *islice(items, _SAMPLED)])
            self.abridged = True
        else:
            contents = self.contents(value, anatomy)
        node = self.nodes[id(value)] = Reached(value, name, anatomy, contents, [])
        if kind is FunctionType:
            self._follow_code(node)
        if issubclass(kind, (type, ModuleType)):
            self._namespaces.append((node, set()))
        else:
            for key, part in contents.named.items():
                self._follow(node, part, name if kind is Variable or not key else f"{name}.{key}")
        for part in contents.items:
            if type(part) not in ATOMS and not (part is kind and kind in _PLAIN_COLLECTIONS):
                self._follow(node, part, "" if part is kind else name)

    def _follow(self, node: Reached, value: Any, name: str) -> None:
        node.leads_to.append(value)
        self._waiting.append((value, name))

    def _is_opaque(self, value: Any, name: str) -> bool:
        """Note what a library defines, and say whether it holds nothing more to follow."""
        kind, alias = type(value), name[max(name.rfind("."), 0) :]
        owner = value.__self__ if kind in (MethodType, BuiltinMethodType) else None
        if owner is not None and type(owner) is not ModuleType:
            if _is_generator(type(owner)):
                self.generators.setdefault(id(owner), (owner, name))
                if value.__name__ in REWINDING:
                    self.natives.add(Native("random", value.__name__, alias))
            return _is_generator(type(owner))
        if kind is FunctionType:
            module = str(value.__globals__.get("__name__"))
        elif issubclass(kind, (type, BuiltinMethodType)) or kind.__name__.startswith("cython"):
            module = str(value.__module__)
        else:
            return False
        if not is_library(module):
            return False
        self.natives.add(Native(module, value.__name__, alias))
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
        self.codes += named.codes
        self.attributes |= named.attributes
        self.operations |= named.operations
        self.assigned |= named.assigned
        for name in named.globals:
            self._follow(node, self._variable(scope, name), name)
        for name in {x for path in named.imports for x in (path, path.partition(".")[0])}:
            if is_library(name):
                with suppress(ImportError):
                    import_module(name)
            if name in sys.modules:
                self._follow(node, _Import(sys.modules[name]), name)
            else:
                self.imports_unread = True

    def _variable(self, scope: dict[str, Any], name: str) -> Variable:
        if (variable := self.variables.get((id(scope), name))) is None:
            variable = self.variables[id(scope), name] = Variable(scope, name)
        return variable

    def _follow_mentions(self, node: Reached, followed: set[str]) -> None:
        value, is_class = node.value, isinstance(node.value, type)
        is_users = is_class or not is_library(value.__name__)
        if value is sys.modules.get("numpy") and "random" in self.attributes:
            import_module("numpy.random")  # NumPy loads it on first use.
        held = node.contents.named if is_class else vars(value)
        names = held.keys() & self.attributes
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


def _is_generator(kind: type) -> bool:
    """Whether it is a class of random generators, Python's or NumPy's."""
    if issubclass(kind, random.Random):
        return True
    numpy: Any = sys.modules.get("numpy.random")
    return hasattr(numpy, "RandomState") and issubclass(
        kind, (numpy.Generator, numpy.RandomState, numpy.BitGenerator)
    )
