"""What the lowering of one function keeps track of: its nodes, registers, names and blocks."""

import ast
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import NamedTuple, TypeVar

from exactdice.simulations.core import SUMMARY, WHOLE, Abstraction, Settings
from exactdice.simulations.lowering._name_scopes import NameScopes, dotted, names_in, parameters
from exactdice.simulations.lowering._nodes import (
    Apply,
    Binding,
    Branch,
    CheckBound,
    Code,
    Copy,
    Definition,
    Handler,
    Jump,
    JumpTarget,
    LoadCell,
    Loop,
    NewCell,
    Node,
    Op,
    StoreCell,
    Unbind,
)
from exactdice.simulations.lowering._optional_passes import Fold, fold_of

_Node = TypeVar("_Node", bound=Node)
NAMESPACE, CLASS_CELL = ".namespace", "__class__"
"""The two parameters of a class body."""


class FileLowering:
    """What the functions of one file share as they are lowered."""

    def __init__(self, file: str, settings: Settings, *, is_script: bool) -> None:
        self.file, self.settings, self.is_script = file, settings, is_script
        self.scopes = NameScopes(lambda call: call.args[0] if self.fold_of(call) else None)

    def position(self, node: ast.expr) -> Hashable:
        return self.file, node.lineno, node.col_offset, node.end_lineno, node.end_col_offset

    def fold_of(self, call: ast.Call) -> Fold | None:
        allows, where = self.settings.allows, self.position(call)
        fold = fold_of(call) if allows(Abstraction.FUSION, where) else None
        return fold if allows(Abstraction.FUSION, (where, fold)) or not fold else Fold.LIST


class Exits(NamedTuple):
    """A loop, as `break` and `continue` see it."""

    broken: JumpTarget
    continued: JumpTarget


class Cleanup(NamedTuple):
    """What must be done on any way out of a block, under the handler from outside it."""

    emit: Callable[[], None]
    handler: Handler | None
    handling: int | None


class Emitter:
    def __init__(self, definition: Definition, file: FileLowering) -> None:
        self.definition, self.file, node = definition, file, definition.node
        self.scope, self.code = file.scopes.of(node), Code()
        self.is_class, self.is_module = isinstance(node, ast.ClassDef), isinstance(node, ast.Module)
        self.line: int = getattr(node, "lineno", 1)
        self.handler: Handler | None = None
        self.handling: int | None = None
        """The register of the exception that a bare `raise` raises again."""
        self.blocks: list[Exits | Cleanup] = []
        self.loops: tuple[Loop, ...] = ()
        self.shown = False
        self.in_comprehension = False
        self._constants: dict[tuple[type, str], int] = {}
        self._globals: dict[str, int] = {}
        self.variables = self.code.variables
        self._bind_names()

    def _bind_names(self) -> None:
        definition, scope, variables = self.definition, self.scope, self.variables
        given = [NAMESPACE, CLASS_CELL] if self.is_class else parameters(definition.node)
        for name in given:
            in_cell = self.is_class and name == CLASS_CELL
            variables[name] = Binding(self.register(name), in_cell)
        for name in definition.free:
            variables[name] = Binding(self.register(name), True)
        self.code.given, self.code.is_generator = len(self.code.names), scope.is_generator
        own = set() if self.is_class else scope.bound
        if self.is_module:
            everything = set(names_in([definition.node])) if scope.imports_all else set()
            own = set() if definition.shares_all else (own | everything) - scope.captured
            own -= scope.inner_globals | {name for name in own if name.startswith("__")}
        for name in sorted(own):
            argument = variables[name].register if name in given else None
            if name in scope.captured:
                self.declare(name, argument)
            elif argument is None:
                variables[name] = Binding(self.register(name), False)
            if self.is_module:  # Until it is bound, it means Python's own, as in `sum = sum(xs)`.
                self.store(name, self.apply(Op.BUILTIN, self.constant(name)), may_be_unbound=True)

    def declare(self, name: str, source: int | None = None) -> None:
        """Give a name a register of its own, with a cell if an inner function uses it."""
        self.variables[name] = Binding(register := self.register(name), name in self.scope.captured)
        if name in self.scope.captured:
            self.emit(NewCell(name, source, target=register))

    def register(self, name: str = "") -> int:
        self.code.names.append("" if name.startswith(".") else name)
        return len(self.code.names) - 1

    def constant(self, value: object) -> int:
        simple = type(value) in (str, bool, type(None)) or (type(value) is int and value < 2**64)
        key = type(value), repr(value) if simple else str(id(value))
        if key not in self._constants:
            self.code.constants[register := self.register()] = value
            self._constants[key] = register
        return self._constants[key]

    def emit(self, node: _Node) -> _Node:
        node.line, node.handler, node.loops = self.line, self.handler, self.loops
        node.shown = self.shown
        self.code.nodes.append(node)
        return node

    def result_of(self, node: Node) -> int:
        node.target = register = self.register()
        self.emit(node)
        return register

    def apply(self, op: Op, *operands: int) -> int:
        return self.result_of(Apply(op, operands))

    def perform(self, op: Op, *operands: int) -> None:
        self.emit(Apply(op, operands))

    def move(self, target: int, source: int) -> int:
        self.emit(Copy(source, target=target))
        return target

    def copied(self, source: int) -> int:
        """A register that keeps this value, whatever happens to a variable."""
        return self.result_of(Copy(source)) if self.code.names[source] else source

    def place(self, target: JumpTarget) -> None:
        target.pc = len(self.code.nodes)

    def jump(self, target: JumpTarget) -> None:
        self.emit(Jump(target))

    def jump_unless(self, test: int, target: JumpTarget) -> None:
        self.emit(Branch(test, False, target))

    @contextmanager
    def only_if(self, test: int, when: bool = True) -> Iterator[None]:
        self.emit(Branch(test, not when, end := JumpTarget()))
        yield
        self.place(end)

    def private(self, name: str) -> str:
        """A name as it is mangled inside a class."""
        owner = self.definition.owner.lstrip("_")
        return f"_{owner}{name}" if owner and name[:2] == "__" and name[-2:] != "__" else name

    def binding(self, name: str) -> Binding:
        if name in self.variables and name not in self.scope.globals:
            return self.variables[name]
        if (name := self.private(name)) not in self._globals:
            self._globals[name] = register = self.register()
            self.code.globals[register] = name
        return Binding(self._globals[name], True)

    def _is_attribute(self, name: str) -> bool:
        """Whether a name belongs to the class whose body this is."""
        return self.is_class and name in self.scope.bound and not self.in_comprehension

    def load(self, name: str) -> int:
        if self._is_attribute(name):
            key, namespace = self.constant(self.private(name)), self.variables[NAMESPACE].register
            cell = self.binding(name).register
            return self.apply(Op.CLASS_NAME, namespace, key, cell)
        binding = self.binding(name)
        if binding.in_cell:
            return self.result_of(LoadCell(binding.register))
        self.emit(CheckBound(binding.register))
        return self.copied(binding.register) if self.scope.has_walrus else binding.register

    def store(self, name: str, source: int, *, may_be_unbound: bool = False) -> None:
        if self._is_attribute(name):
            key = self.constant(self.private(name))
            self.perform(Op.SET_ITEM, self.variables[NAMESPACE].register, key, source)
        elif (binding := self.binding(name)).in_cell:
            self.emit(StoreCell(binding.register, source))
        elif may_be_unbound:
            with self.only_if(self.apply(Op.IS_NOT, source, self.constant(None))):
                self.move(binding.register, source)
        else:
            self.move(binding.register, source)

    def delete(self, name: str) -> None:
        if self._is_attribute(name):
            key = self.constant(self.private(name))
            self.perform(Op.DEL_ITEM, self.variables[NAMESPACE].register, key)
        elif (binding := self.binding(name)).in_cell:
            self.emit(StoreCell(binding.register, None))
        else:
            self.emit(CheckBound(binding.register))
            self.emit(Unbind(target=binding.register))

    def grows(self, target: ast.expr, *, rises: bool = True) -> None:
        """Note that the code adds or appends to this, so that it may be a count.

        What also falls is nearly always a position, so it is kept whole until a census says more.
        """
        match target:
            case ast.Subscript(_, ast.Constant(str(key))):
                name = f"[{key!r}]"
            case ast.Subscript(base):
                name = "".join(dotted(base)[-1:]) + "[]"
            case ast.Attribute(_, attribute):
                name = self.private(attribute)
            case _:
                name = "".join(dotted(target))
        self.code.hints[name] = self.code.hints.get(name, SUMMARY) if rises else WHOLE
