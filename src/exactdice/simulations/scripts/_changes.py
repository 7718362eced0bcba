"""What a statement that is left out could have changed, which must then be unknown.

This reads the statement, and every function that it names. Where it cannot tell which object is
written to, it takes every one that could be meant.
"""

import ast
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, cast

from exactdice.simulations.abstractions import Cause, Lazy, Pile, Unknown, is_lazy, plain_type_of
from exactdice.simulations.loading import ModuleView, Simulation
from exactdice.simulations.lowering import dotted, names_in
from exactdice.simulations.runtime import Function
from exactdice.simulations.scripts._carried import LeftOver, PackOrder
from exactdice.simulations.scripts._effects import CHANGERS, Effects, Surroundings
from exactdice.simulations.snapshots import (
    Cell,
    Fixed,
    Replaced,
    form_of,
    is_inert,
    is_users,
    is_value,
    parts_of,
    refill,
)

_FRESH = (ast.List, ast.Dict, ast.Set, ast.ListComp, ast.DictComp, ast.SetComp, ast.BinOp)
_FRESH += (ast.Constant, ast.JoinedStr, ast.Compare, ast.UnaryOp)  # type: ignore[assignment]
_MAKERS = {"list", "dict", "set", "sorted", "copy", "Counter", "defaultdict", "deque", "zeros"}
_MAKERS |= {"sample", "choices", "randint", "sum", "len"}
_ON_ARGUMENT = {"shuffle", "heappush", "heappop", "heapify", "insort", "setattr", "next"}


class Changes:
    def __init__(self, node: ast.AST, names: Surroundings) -> None:
        self._targets: list[object] = []
        """The objects that are written to by name."""
        self._within: list[object] = []
        """Those of which only a part is."""
        self._shuffled: list[object] = []
        self._cells: list[Cell] = []
        self._set: set[str] = set()
        """The attributes that are set."""
        self._initial: set[str] = set()
        """Those that are set on new objects."""
        self._held: set[str] = set()
        """Those whose values are written to."""
        self._named: list[object] = []
        self._passed: list[object] = []
        """The objects that may come to have another name."""
        self.is_indirect = False
        """Whether anything is written to under a name that does not say what it is."""
        for root, own in Effects(node, names).bodies:
            self._read(root, own)

    def _read(self, root: ast.AST, names: Surroundings) -> None:
        is_function = isinstance(root, (ast.FunctionDef, ast.Lambda))
        every = list(ast.walk(root))
        shared = {x for n in every if isinstance(n, (ast.Global, ast.Nonlocal)) for x in n.names}
        bound = {*names_in([root], ast.Store), *(n.arg for n in every if type(n) is ast.arg)}
        self._cells += filter(None, map(names.cell_of, shared & bound))
        local = bound - shared if is_function else set()
        fresh, read = _only_fresh(every), set(_only_read(every, names))
        is_new = getattr(root, "name", "") == "__init__"
        for node in every:
            if type(node) is ast.Name and node.id not in local:
                self._named.append(value := names.value_of(node))
                self._passed += [] if node in read else [value]
                self._targets += [value] * hasattr(type(value), "__next__") * (not is_lazy(value))
            elif type(node) is ast.Attribute and type(node.ctx) is not ast.Load:
                is_initial = is_new and dotted(node.value) == ["self"]
                (self._initial if is_initial else self._set).add(node.attr)
            for written in _written(node, names):
                holder, is_deep = written, False
                while type(holder) is ast.Subscript:
                    holder, is_deep = holder.value, True
                if (
                    type(holder) is ast.Attribute
                    and type(names.value_of(holder.value)) is not ModuleView
                ):
                    self._held.add(holder.attr)
                    continue
                name = "".join(dotted(holder)[:1])
                is_sum = type(node) is ast.AugAssign and _is_arithmetic(node)
                self.is_indirect |= not is_sum and (
                    not name or (name in bound and (is_deep or name not in fresh))
                )
                if name not in local:
                    is_shuffle = type(node) is ast.Call and dotted(node.func)[-1:] == ["shuffle"]
                    found = self._shuffled if is_shuffle else self._targets
                    (self._within if is_deep else found).append(names.value_of(holder))

    def attributes(self) -> set[str]:
        """The names of those that it may set, or whose values it may write to."""
        return self._set | self._held | self._initial

    def has_aliases(self) -> bool:
        """Whether it may change an object that it reaches in some other way than by its name."""
        return bool(self.is_indirect or self._set or self._held)

    def forget(self, cause: Cause, simulation: Simulation) -> None:
        """Put unknowns in place of it all."""
        for cell in self._cells:
            cell.value = Unknown(cause)
        lost = [*filter(_can_change, self._targets), *_reached(self._within)]
        lost += _reached(self._passed) if self.is_indirect else ()
        for value in _reached(self._named) if self._set or self._held else ():
            if _has_attributes(value) and (parts := parts_of(value)):
                lost += _reached(x for name, x in parts.attributes.items() if name in self._held)
                unknowns = dict.fromkeys(_settable(value, self._set), Unknown(cause))
                refill(value, parts.items, parts.attributes | unknowns)
        lost += [x for x in self._shuffled if type(x) not in (list, Pile) and _can_change(x)]
        lost += [alias for x in lost if is_lazy(x) for alias in cast("Lazy", x).aliases]
        new: Replaced = {id(x): (x, unordered(x, cause)) for x in self._shuffled if type(x) is list}
        new |= {id(x): (x, left_over(cause, x)) for x in lost if not _has_attributes(x)}
        simulation.replace(new.values())


def unordered(pack: Any, cause: Cause) -> Pile:
    """A list whose order may not be read until it is shuffled again."""
    cards = list(pack) if type(pack) is list else pack.contents()
    return Pile(cards, forgotten=PackOrder(cause))


def left_over(cause: Cause, old: object) -> LeftOver:
    """An unknown in place of an object. If that was a list or a dict, trials may add to it."""
    if type(old) is defaultdict:
        return LeftOver(cause, Cell("", defaultdict(old.default_factory)))
    return LeftOver(cause, Cell("", type(old)()) if type(old) in (list, dict, Counter) else None)


def _is_array(value: object) -> bool:
    return hasattr(plain_type_of(value), "__array__")


def _written(node: ast.AST, names: Surroundings) -> list[ast.expr]:
    """The expressions for the containers that a node changes in place."""
    match node:
        case ast.Subscript(holder, _, ast.Store() | ast.Del()) | ast.keyword("out", holder):
            return [holder]
        case ast.Call(callee, [holder, *_]) if "".join(dotted(callee)[-1:]) in _ON_ARGUMENT:
            return [holder]
        case ast.Attribute(holder, name) if name in CHANGERS - _ON_ARGUMENT:
            return [holder]
        case ast.AugAssign(ast.Name() | ast.Attribute() as holder):
            return [holder]
        case ast.Expr(ast.Call(ast.Attribute(owner, name), arguments)) if name != "shuffle":
            # A call of NumPy, or of an array's method, whose result is dropped changes an array.
            given = arguments if type(names.value_of(owner)) is ModuleView else [owner]
            return [x for x in given if _is_array(names.value_of(x))]
    return []


def _is_arithmetic(node: ast.AugAssign) -> bool:
    """Whether it is taken for a sum of numbers, where its variable has no value to go by."""
    return not isinstance(node.value, (ast.List, ast.ListComp, ast.Set, ast.Dict))


def _only_fresh(every: list[ast.AST]) -> set[str]:
    """The names that are only ever given new objects."""
    made = {
        target
        for node in every
        if type(node) is ast.Assign and _is_fresh(node.value)
        for target in node.targets
    }
    made |= {node.target for node in every if type(node) is ast.AugAssign}
    stores = [node for node in every if type(node) is ast.Name and type(node.ctx) is ast.Store]
    others = {n.id for n in stores if n not in made} | {n.arg for n in every if type(n) is ast.arg}
    return {node.id for node in stores} - others


def _is_fresh(value: ast.expr) -> bool:
    if isinstance(value, ast.Call):
        return "".join(dotted(value.func)[-1:]) in _MAKERS
    return isinstance(value, _FRESH) or (
        isinstance(value, ast.Subscript) and isinstance(value.slice, ast.Slice)
    )


def _only_read(every: list[ast.AST], names: Surroundings) -> Iterator[ast.expr]:
    """The uses of flat containers that cannot give them another name."""
    for node in every:
        found: list[ast.expr] = []
        match node:
            case ast.Subscript(value) | ast.Attribute(value) | ast.For(_, value):
                found = [value]
            case ast.comprehension(_, value) | ast.FormattedValue(value):
                found = [value]
            case ast.Compare(left, _, others):
                found = [left, *others]
            case ast.Call(callee, arguments) if isinstance(names.value_of(callee), Fixed):
                found = arguments
        for use in found:
            held = names.value_of(use) if type(use) is ast.Name else None
            if not _has_attributes(held) and len(_reached([held])) == 1:
                yield use


def _has_attributes(value: object) -> bool:
    return not is_lazy(value) and is_users(value if isinstance(value, type) else type(value))


def _settable(value: Any, names: set[str]) -> set[str]:
    if isinstance(value, type) or not hasattr(value, "__dict__"):
        return {name for name in names if hasattr(value, name)}
    return {name for name in names if not isinstance(getattr(type(value), name, None), property)}


def _can_change(value: Any) -> bool:
    if is_lazy(value):
        if issubclass(type(value), Unknown):
            return bool(value.knows_parts)
        return bool(value.can_change or hasattr(value.plain_type, "__setitem__"))
    form = None if is_value(value) or is_inert(value) else form_of(type(value))
    return (
        form is not None and (form.is_watched or form.is_volatile) and type(value) is not Function
    )


def _reached(roots: Iterable[object]) -> list[object]:
    """The objects that can change among these and all that they hold."""
    waiting, seen = list(roots), set[int]()
    found = []
    for value in waiting:  # The list grows as it is read.
        if id(value) in seen or is_value(value) or is_inert(value) or type(value) is Function:
            continue
        seen.add(id(value))
        found += [value] * _can_change(value)
        if not is_lazy(value) and (parts := parts_of(value)):
            waiting += [*parts.core, *parts.items, *parts.attributes.values(), type(value)]
    return found
