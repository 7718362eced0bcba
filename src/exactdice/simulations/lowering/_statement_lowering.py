"""Statements, and `lowered`, which gives the code of a whole definition."""

import ast
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from exactdice.simulations.core import Abstraction
from exactdice.simulations.lowering._block_lowering import BlockLowering
from exactdice.simulations.lowering._dataflow import needless_checks
from exactdice.simulations.lowering._emitter import NAMESPACE, Exits, FileLowering
from exactdice.simulations.lowering._expression_lowering import OPERATORS, literals_of
from exactdice.simulations.lowering._name_scopes import dotted, names_in
from exactdice.simulations.lowering._nodes import (
    Apply,
    Code,
    Definition,
    JumpTarget,
    Loop,
    Op,
    Raise,
    RegionEnd,
    Return,
    StatementSpan,
    Uncovered,
)
from exactdice.simulations.lowering._optional_passes import as_comprehension

_OUTPUT_NAMES = ("print", "pprint", "write", "flush", "sleep", "debug", "info", "warning")


def lowered(definition: Definition, file: FileLowering) -> Code:
    lowering, node = _StatementLowering(definition, file), definition.node
    if isinstance(node, ast.Lambda):
        lowering.emit(Return(lowering.value(node.body)))
    else:
        lowering.block(node.body)
        lowering.emit(Return(lowering.constant(None)))
    lowering.register()
    return lowering.without(needless_checks(lowering.code))


def _seems_output(node: ast.stmt) -> bool:
    """Whether a statement looks as if it only prints. What it does is found by running it."""
    match node:
        case ast.Expr(ast.Call(callee)):
            return "".join(dotted(callee)[-1:]) in _OUTPUT_NAMES
        case ast.If(_, body, otherwise):
            return all(map(_seems_output, (*body, *otherwise)))
    return isinstance(node, ast.Pass)


class _StatementLowering(BlockLowering):
    def __init__(self, definition: Definition, file: FileLowering) -> None:
        self._targets: set[JumpTarget] = set()
        super().__init__(definition, file)

    def place(self, target: JumpTarget) -> None:
        self._targets.add(target)
        super().place(target)

    def without(self, removed: set[int]) -> Code:
        """The code without some of its nodes."""
        code, places = self.code, [0]
        for pc in range(len(code.nodes)):
            places.append(places[-1] + (pc not in removed))
        for target in self._targets:
            target.pc = places[target.pc]
        for span in code.statements:
            span.start, span.end = places[span.start], places[span.end]
        code.nodes = [node for pc, node in enumerate(code.nodes) if pc not in removed]
        return code

    def block(self, nodes: Sequence[ast.stmt]) -> None:
        for node in self._with_comprehensions(nodes):
            self.line, start = node.lineno, len(self.code.nodes)
            outer, self.shown = self.shown, _seems_output(node)
            self._statement(node)
            self.shown = outer
            if self.file.is_script and not self.is_class:
                self.code.statements.append(StatementSpan(node, start, len(self.code.nodes)))

    def _with_comprehensions(self, nodes: Sequence[ast.stmt]) -> list[ast.stmt]:
        if self.handler is not None or not self.file.settings.allows(Abstraction.APPEND_LOOPS):
            return list(nodes)
        plain = [name for name, binding in self.variables.items() if not binding.in_cell]
        merged = list(nodes[:1])
        for node in nodes[1:]:
            if (one := as_comprehension(merged[-1], node, self.definition.node, plain)) is None:
                merged.append(node)
            else:
                merged[-1] = one
        return merged

    def _statement(self, node: ast.stmt) -> None:
        match node:
            case ast.Expr(value):
                self.value(value)
            case ast.Assign(targets, value):
                self._assignment(targets, value)
            case ast.AnnAssign():
                self._annotated(node)
            case ast.AugAssign():
                self._augmented(node)
            case ast.Delete(targets):
                self._deleted(targets)
            case ast.If():
                self._if(node)
            case ast.While():
                with self._breakable(node.orelse) as body, self.while_loop(node) as loop:
                    body(loop, node.body)
            case ast.For() if (found := self.search(node)) is not None:
                with self.only_if(found[0]):
                    self.block(found[1])
            case ast.For(_, source):
                items = self._iterated(source)
                with (
                    self.like_loop(node, items) as like,
                    self._breakable(node.orelse) as body,
                    self.for_loop(node, items, like) as loop,
                ):
                    body(loop, node.body)
                    if like:
                        self.emit(RegionEnd(like.start, like.sink))
            case ast.Break() | ast.Continue():
                exits = self.unwind(to_loop=True)
                assert exits is not None
                self.jump(exits.broken if isinstance(node, ast.Break) else exits.continued)
            case ast.Return(value):
                result = self.copied(self.value(value)) if self.handler else self.value(value)
                self.unwind(to_loop=False)
                self.line = node.lineno
                self.emit(Return(result)).handler = None
            case ast.Raise(None):
                bare = Uncovered("a bare `raise` outside its `except` block")
                self.emit(bare if self.handling is None else Raise(self.handling))
            case ast.Raise(error, cause):
                self.emit(Raise(self.value(error), None if cause is None else self.value(cause)))
            case ast.Assert(test, message):
                self.test(test, True, end := JumpTarget())
                given = [] if message is None else [self.value(message)]
                self.emit(Raise(self.invoke(self.constant(AssertionError), *given)))
                self.place(end)
            case ast.Try():
                self.try_statement(node)
            case ast.With(items, body):
                self.with_statement(items, body)
            case ast.Match():
                self.match_statement(node)
            case ast.FunctionDef() | ast.ClassDef() if not getattr(node, "type_params", None):
                self._definition(node)
            case ast.Import() | ast.ImportFrom():
                self._import(node)
            case ast.TryStar():
                self.emit(Uncovered("`except*`"))
            case ast.Pass() | ast.Global() | ast.Nonlocal():
                pass
            case _:
                self.uncovered(node)

    def _assignment(self, targets: Sequence[ast.expr], value: ast.expr) -> None:
        first = targets[0]
        self.assigned = value, first.id if isinstance(first, ast.Name) else "result"
        own = dotted(first.value if isinstance(first, ast.Subscript) else first)
        for part in ast.walk(value):
            is_sum = isinstance(part, ast.BinOp) and isinstance(part.op, (ast.Add, ast.Sub))
            if is_sum and any(dotted(x) == own for x in ast.walk(part)):
                for target in first.elts if isinstance(first, ast.Tuple) else [first]:
                    self.grows(target, rises=isinstance(getattr(part, "op", None), ast.Add))
        if not targets[1:] and (pairs := _side_by_side(first, value)):
            sources = [self.copied(self.value(part)) for _, part in pairs]
            for (target, _), source in zip(pairs, sources, strict=True):
                self.assign(target, source)
            return
        source = self.copied(self.value(value)) if targets[1:] else self.value(value)
        for target in targets:
            self.assign(target, source)

    def _annotated(self, node: ast.AnnAssign) -> None:
        if node.value is not None:
            self._assignment([node.target], node.value)
        if self.is_class and isinstance(node.target, ast.Name):
            namespace = self.variables[NAMESPACE].register
            hints = self.apply(Op.GET_ITEM, namespace, self.constant("__annotations__"))
            name = self.constant(self.private(node.target.id))
            self.perform(Op.SET_ITEM, hints, name, self.constant(_field_marker(node.annotation)))
        if ast.NamedExpr in map(type, ast.walk(node.annotation)):
            self.uncovered(node)

    def _augmented(self, node: ast.AugAssign) -> None:
        target, op = node.target, OPERATORS[type(node.op)]
        if op in (Op.ADD, Op.SUB):
            self.grows(target, rises=op is Op.ADD)

        def updated(old: int) -> int:
            return self.result_of(Apply(op, (old, self.value(node.value)), in_place=True))

        if isinstance(target, ast.Name):
            self.store(target.id, updated(self.load(target.id)))
        elif isinstance(target, ast.Attribute):
            place = self.value(target.value), self.constant(self.private(target.attr))
            self.perform(Op.SET_ATTR, *place, updated(self.apply(Op.GET_ATTR, *place)))
        else:
            place = self.value(target.value), self.value(target.slice)
            self.perform(Op.SET_ITEM, *place, updated(self.apply(Op.GET_ITEM, *place)))

    def _deleted(self, targets: Sequence[ast.expr]) -> None:
        for target in targets:
            match target:
                case ast.Name(name):
                    self.delete(name)
                case ast.Attribute(owner, name):
                    self.perform(Op.DEL_ATTR, self.value(owner), self.constant(self.private(name)))
                case ast.Subscript(owner, key):
                    self.perform(Op.DEL_ITEM, *self.values([owner, key]))
                case ast.Tuple(parts) | ast.List(parts):
                    self._deleted(parts)

    def _if(self, node: ast.If) -> None:
        with self.choice(node.test, otherwise := JumpTarget(), end := JumpTarget()):
            self.block(node.body)
            if node.orelse:
                self.jump(end)
            self.place(otherwise)
            self.block(node.orelse)

    def _iterated(self, source: ast.expr) -> int:
        """A set of constants that is only looped over is a frozenset, with the order of one."""
        if isinstance(source, ast.Set) and (literals := literals_of(source.elts)) is not None:
            return self.apply(Op.SET_DISPLAY, self.constant(literals), self.constant(True))
        return self.value(source)

    @contextmanager
    def _breakable(self, otherwise: Sequence[ast.stmt]) -> Iterator["_Body"]:
        broken = JumpTarget()

        def body(loop: Loop, nodes: Sequence[ast.stmt]) -> None:
            self.blocks.append(Exits(broken, loop.top))
            self.block(nodes)
            self.blocks.pop()
            self.line = loop.line

        yield body
        self.block(otherwise)
        self.place(broken)

    def _definition(self, node: ast.FunctionDef | ast.ClassDef) -> None:
        decorators = self.values(node.decorator_list)
        made = self.function(node)
        if isinstance(node, ast.ClassDef):
            made = self.apply(Op.CLASS, made, self.listed(node.bases), self.keywords(node.keywords))
        for decorator in reversed(decorators):
            made = self.invoke(decorator, made)
        self.store(node.name, made)

    def _import(self, node: ast.Import | ast.ImportFrom) -> None:
        def imported(name: str) -> int:
            return self.apply(Op.IMPORT, self.constant(name))

        if isinstance(node, ast.Import):
            for alias in node.names:
                module, top = imported(alias.name), alias.name.partition(".")[0]
                self.store(alias.asname or top, module if alias.asname else imported(top))
        elif node.module != "__future__":
            module = imported("." * node.level + (node.module or ""))
            for alias in node.names:
                if alias.name == "*":
                    self._import_all(module)
                else:
                    part = self.apply(Op.IMPORT_NAME, module, self.constant(alias.name))
                    self.store(alias.asname or alias.name, part)

    def _import_all(self, module: int) -> None:
        """Of all that a module exports, only the names that this file reads can matter."""
        for name in names_in([self.definition.node]):
            with self.only_if(self.apply(Op.EXPORTS, module, key := self.constant(name))):
                self.store(name, self.apply(Op.IMPORT_NAME, module, key))


_Body = Callable[[Loop, Sequence[ast.stmt]], None]


def _field_marker(annotation: ast.expr) -> object:
    """All that `dataclass` reads of an annotation. Annotations are not evaluated."""
    import dataclasses
    import typing

    head = annotation.value if isinstance(annotation, ast.Subscript) else annotation
    markers = {
        "ClassVar": typing.ClassVar,
        "InitVar": dataclasses.InitVar,
        "KW_ONLY": dataclasses.KW_ONLY,
    }
    return markers.get("".join(dotted(head)[-1:]), object)


def _side_by_side(target: ast.expr, value: ast.expr) -> list[tuple[ast.expr, ast.expr]]:
    """The pairs of `a, b = x, y`, which needs no tuple."""
    if not (isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple)):
        return []
    is_plain = len(target.elts) == len(value.elts) and ast.Starred not in map(
        type, target.elts + value.elts
    )
    return list(zip(target.elts, value.elts, strict=True)) if is_plain else []
