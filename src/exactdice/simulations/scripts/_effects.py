"""What a script would miss by leaving out a statement that depends on an unknown."""

import ast
from collections.abc import Iterable
from types import MethodType
from typing import Any

from exactdice.simulations.abstractions import DISPLAYS, exact_number, is_lazy, is_set, is_unknown
from exactdice.simulations.draws import Dealer, Draw, Maker
from exactdice.simulations.loading import ModuleView
from exactdice.simulations.lowering import Loop, dotted, names_in
from exactdice.simulations.runtime import Cached, Frame, Function, Namespace
from exactdice.simulations.snapshots import Cell, is_users, is_value

CHANGERS = {"append", "extend", "insert", "pop", "remove", "clear", "add", "discard", "update"}
CHANGERS |= {"sort", "reverse", "setdefault", "popleft", "appendleft", "rotate", "popitem"}
CHANGERS |= {"shuffle", "heappush", "heappop", "heapify", "insort", "setattr", "fill", "subtract"}
_WRITES = (ast.Global, ast.Nonlocal, ast.Delete)


class Surroundings:
    """What the names in a function mean."""

    def __init__(self, variables: dict[str, object], namespace: Namespace) -> None:
        self._variables, self._namespace = variables, namespace

    @classmethod
    def of_frame(cls, frame: Frame) -> "Surroundings":
        bindings = frame.program.code.variables.items()
        return cls(
            {name: frame.values[own.register] for name, own in bindings}, frame.program.namespace
        )

    def cell_of(self, name: str) -> Cell | None:
        """The cell of a name that a function shares."""
        found = self._variables[name] if name in self._variables else self._namespace.cell(name)
        return found if type(found) is Cell else None

    def value_of(self, node: ast.AST | None) -> Any:
        """The object at the root of a dotted name, or None."""
        if not (names := dotted(node)):
            return None
        value = (
            self._variables[names[0]]
            if names[0] in self._variables
            else self._namespace.cell(names[0])
        )
        value = vars(value).get("value") if type(value) is Cell else value
        for name in names[1:]:
            value = getattr(value, name, None) if type(value) is ModuleView else value
        return value


def _holder(node: ast.AST) -> ast.expr | None:
    """The expression for the object that a node changes in place, or None."""
    match node:
        case ast.Attribute(owner, _, ast.Store()) | ast.Subscript(owner, _, ast.Store()):
            return owner
        case ast.Attribute(owner, name) if name in CHANGERS:
            return owner
    return None


def _is_container(value: object) -> bool:
    return type(value) in (list, dict) or is_set(value)


def gathered_by(root: ast.stmt) -> list[str]:
    """The variables in which a statement counts or gathers something, in a loop."""
    if isinstance(root, ast.Assign):
        has_loop = ast.comprehension in map(type, ast.walk(root.value))
        return names_in(root.targets, ast.Store) if has_loop else []
    nodes = ast.walk(root) if isinstance(root, (ast.For, ast.While)) else ()
    holders = (x.target if type(x) is ast.AugAssign else _holder(x) for x in nodes)
    return list(dict.fromkeys(filter(None, (".".join(dotted(x)) for x in holders))))


def sampled(node: ast.AST, names: Surroundings) -> list[object]:
    """The lists of an `if` that only appends to them, as to plot every hundredth running mean."""
    if not isinstance(node, ast.If) or node.orelse:
        return []
    lists = []
    for part in node.body:
        match part:
            case ast.Expr(ast.Call(ast.Attribute(ast.Name() as name, "append"), [item], [])):
                lists.append(names.value_of(name))
                effects = Effects(ast.Tuple([node.test, item]), names)
                if effects.draws or effects.writes:
                    return []
            case _:
                return []
    return lists


def is_record(node: ast.AST, names: Surroundings) -> bool:
    """Whether an `if` only replaces what it tests, as in `if top is None or n > top: top = n`."""
    parts = [part for part in ast.walk(node) if isinstance(part, ast.stmt)]
    if type(node) is not ast.If or any(type(part) not in (ast.If, ast.Assign) for part in parts):
        return False
    stored = {n.id for n in ast.walk(node) if type(n) is ast.Name and type(n.ctx) is ast.Store}

    def reads(root: ast.AST) -> bool:
        return any(type(n) is ast.Name and n.id in stored for n in ast.walk(root))

    effects = Effects(node, names)
    adds = any(reads(part.value) for part in parts if type(part) is ast.Assign)
    return reads(node.test) and not (adds or effects.draws or effects.writes)


def cleared(loop: Loop, names: Surroundings) -> list[object]:
    """The containers that a loop's body begins by emptying."""
    found = []
    for part in loop.node.body if isinstance(loop.node, ast.For) else ():
        match part:
            case ast.Expr(ast.Call(ast.Attribute(ast.Name() as name, "clear"), [], [])):
                found.append(names.value_of(name))
            case ast.Assign([ast.Name()], ast.Constant()):
                pass
            case _:
                break
    return list(filter(_is_container, found))


def added_to(loop: Loop, names: Surroundings) -> list[str]:
    """The numbers that a loop changes only with `+=`."""
    nodes = list(ast.walk(loop.node))
    sums = [n.target for n in nodes if type(n) is ast.AugAssign and type(n.op) is ast.Add]
    stores = [n for n in nodes if type(n) is ast.Name and type(n.ctx) is ast.Store]
    others = {n.id for n in stores if n not in sums}
    return [
        n.id for n in stores if n.id not in others and exact_number(names.value_of(n)) is not None
    ]


class Effects:
    """Whether a statement, or any function that it names, may draw, jump or change an object."""

    def __init__(self, node: ast.AST, names: Surroundings) -> None:
        self.draws = self.writes = self.prints = False
        self.bodies: list[tuple[ast.AST, Surroundings]] = []
        """The statement and those functions."""
        inside = [n for n in ast.walk(node) if n is not node]
        is_loop = type(node) in (ast.For, ast.While)
        jumps = (ast.Return,) if is_loop else (ast.Return, ast.Break, ast.Continue)
        self.jumps = any(isinstance(n, (*jumps, ast.Yield, ast.YieldFrom)) for n in inside)
        returns = [n for n in inside if type(n) is ast.Return]
        is_last = type(node) is ast.If and not node.orelse and returns == node.body[-1:]
        self.is_guard = is_last and returns[0].value is None
        """Whether it is an `if` that ends in a bare `return`, as when input is checked."""
        self._seen: set[int] = set()
        self._read(node, names)

    def _read(self, root: ast.AST, names: Surroundings) -> None:
        self.bodies.append((root, names))
        given = {node.arg for node in ast.walk(root) if type(node) is ast.arg}
        for node in ast.walk(root):
            if type(node) in (ast.Name, ast.Attribute):
                self._reach([names.value_of(node)])
                self.prints |= "".join(dotted(node)[-1:]) in {*DISPLAYS, "stdout"}
            if (holder := _holder(node)) is not None:
                self.writes |= not is_unknown(names.value_of(holder))
            if type(node) is ast.AugAssign and type(node.target) is ast.Name:
                held = type(names.value_of(node.target))
                self.writes |= node.target.id in given or hasattr(held, "copy")  # As `x += [1]`.
            self.writes |= isinstance(node, _WRITES) or getattr(node, "id", "") in CHANGERS

    def _reach(self, values: Iterable[Any]) -> None:
        for value in values:
            if id(value) in self._seen or is_lazy(value):
                continue
            self._seen.add(id(value))
            kind = type(value)
            self.writes |= hasattr(kind, "__next__")
            self.draws |= kind in (Draw, Dealer, Maker)
            if kind is Function:
                definition = value.program.definition
                cells = dict(zip(definition.free, value.cells, strict=True))
                self._read(definition.node, Surroundings(cells, value.program.namespace))
            elif kind in (MethodType, staticmethod, classmethod, Cached):
                self._reach([value.__wrapped__ if kind is Cached else value.__func__])
            elif kind in (list, tuple, dict):
                self._reach(
                    x for x in (value.values() if kind is dict else value) if not is_value(x)
                )
            elif is_users(kind := value if issubclass(kind, type) else kind):
                members = (x for own in kind.__mro__ for x in vars(own).values())
                self._reach(x for x in members if type(x) in (Function, staticmethod, classmethod))
                self._reach(getattr(value, "__dict__", {}).values() if kind is not value else ())
