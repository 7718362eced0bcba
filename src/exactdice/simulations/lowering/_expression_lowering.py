"""Expressions, in Python's order of evaluation. Each method returns the register of the value."""

import ast
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from exactdice.simulations.lowering._emitter import CLASS_CELL, Emitter
from exactdice.simulations.lowering._name_scopes import Comprehension, parameters
from exactdice.simulations.lowering._nodes import (
    Advance,
    Branch,
    Close,
    Definition,
    Invoke,
    JumpTarget,
    Op,
    RegionEnd,
    Uncovered,
    Yield,
)

OPERATORS: dict[type, Op] = {
    ast.Add: Op.ADD, ast.Sub: Op.SUB, ast.Mult: Op.MUL, ast.Div: Op.DIV, ast.Mod: Op.MOD,
    ast.FloorDiv: Op.FLOORDIV, ast.Pow: Op.POW, ast.MatMult: Op.MATMUL, ast.BitAnd: Op.AND,
    ast.BitOr: Op.OR, ast.BitXor: Op.XOR, ast.LShift: Op.LSHIFT, ast.RShift: Op.RSHIFT,
    ast.USub: Op.NEG, ast.UAdd: Op.POS, ast.Invert: Op.INVERT, ast.Not: Op.NOT,
    ast.Eq: Op.EQ, ast.NotEq: Op.NE, ast.Lt: Op.LT, ast.LtE: Op.LE, ast.Gt: Op.GT,
    ast.GtE: Op.GE, ast.Is: Op.IS, ast.IsNot: Op.IS_NOT, ast.In: Op.IN, ast.NotIn: Op.NOT_IN,
}  # fmt: skip
_NOT_CONSTANT = object()


def _literal(node: ast.expr) -> object:
    """The value of a constant, a negative one, or a tuple of those, which Python folds."""
    match node:
        case ast.Constant(value):
            return value
        case ast.UnaryOp(ast.USub(), ast.Constant(int() | float() as number)):
            return -number
        case ast.Tuple(parts, ast.Load()):
            values = tuple(map(_literal, parts))
            return _NOT_CONSTANT if _NOT_CONSTANT in values else values
    return _NOT_CONSTANT


def literals_of(nodes: Sequence[ast.expr]) -> tuple[object, ...] | None:
    values = tuple(map(_literal, nodes))
    return None if _NOT_CONSTANT in values else values


class ExpressionLowering(Emitter):
    def value(self, node: ast.expr | None) -> int:
        if node is None or (literal := _literal(node)) is not _NOT_CONSTANT:
            return self.constant(None if node is None else literal)
        outer, self.line = self.line, getattr(node, "lineno", self.line)
        register = self._computed(node)
        self.line = outer
        return register

    def values(self, nodes: Sequence[ast.expr | None]) -> list[int]:
        return list(map(self.value, nodes))

    def _computed(self, node: ast.expr) -> int:
        match node:
            case ast.Name(name):
                return self.load(name)
            case ast.Attribute(owner, name):
                return self.apply(Op.GET_ATTR, self.value(owner), self.constant(self.private(name)))
            case ast.Subscript(owner, key):
                return self.apply(Op.GET_ITEM, *self.values([owner, key]))
            case ast.Slice(lower, upper, step):
                return self.apply(Op.SLICE, *self.values([lower, upper, step]))
            case ast.BinOp(left, sign, right):
                return self.apply(OPERATORS[type(sign)], *self.values([left, right]))
            case ast.UnaryOp(sign, operand):
                return self.apply(OPERATORS[type(sign)], self.value(operand))
            case ast.Compare():
                return self._compared(node)
            case ast.BoolOp(sign, operands):
                return self._short_circuit(isinstance(sign, ast.Or), operands)
            case ast.IfExp():
                return self._chosen(node)
            case ast.NamedExpr(ast.Name(name), assigned):
                self.store(name, register := self.copied(self.value(assigned)))
                return register
            case ast.Tuple(parts) if ast.Starred not in map(type, parts):
                return self.apply(Op.TUPLE, *self.values(parts))
            case ast.Tuple(parts):
                return self.apply(Op.TO_TUPLE, self.listed(parts))
            case ast.List(parts):
                return self.listed(parts)
            case ast.Set(parts):
                return self._set(parts)
            case ast.Dict(keys, items):
                return self._dict(keys, items)
            case ast.JoinedStr(parts):
                return self.apply(Op.CONCAT, *self.values(parts))
            case ast.FormattedValue(shown, conversion, spec):
                how = self.value(shown), self.constant(conversion), self.value(spec)
                return self.apply(Op.FORMAT, *how)
            case ast.Lambda():
                return self.function(node)
            case ast.Call():
                return self.call(node)
            case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
                return self.comprehension(node)
            case ast.Yield(given):
                return self.result_of(Yield(self.value(given)))
            case ast.YieldFrom(source):
                return self._delegated(source)
        return self.uncovered(node)

    def comprehension(self, node: Comprehension) -> int:
        raise NotImplementedError

    def uncovered(self, node: ast.AST) -> int:
        self.emit(Uncovered(f"`{ast.unparse(node).splitlines()[0]}`"))
        return self.constant(None)

    def test(self, node: ast.expr, when: bool, target: JumpTarget) -> None:
        """Jump if the truth of an expression is `when`. Each operand is tested once."""
        match node:
            case ast.UnaryOp(ast.Not(), operand):
                self.test(operand, not when, target)
            case ast.BoolOp(sign, [*first, last]):
                deciding, end = isinstance(sign, ast.Or), JumpTarget()
                for operand in first:
                    self.test(operand, deciding, target if deciding == when else end)
                self.test(last, when, target)
                self.place(end)
            case ast.Constant(value):
                if bool(value) == when:
                    self.jump(target)
            case _:
                self.emit(Branch(self.value(node), when, target))

    def _compared(self, node: ast.Compare) -> int:
        left, end = self.value(node.left), JumpTarget()
        result = self.register() if node.ops[1:] else None
        for sign, operand in zip(node.ops, node.comparators, strict=True):
            answer = self.apply(OPERATORS[type(sign)], left, left := self.value(operand))
            if result is None:
                return answer
            self.move(result, answer)
            if operand is not node.comparators[-1]:
                self.jump_unless(result, end)
        self.place(end)
        assert result is not None
        return result

    def _short_circuit(self, is_or: bool, operands: list[ast.expr]) -> int:
        result, end = self.register(), JumpTarget()
        for operand in operands:
            self.move(result, self.value(operand))
            if operand is not operands[-1]:
                self.emit(Branch(result, is_or, end))
        self.place(end)
        return result

    def _chosen(self, node: ast.IfExp) -> int:
        result, otherwise, end = self.register(), JumpTarget(), JumpTarget()
        with self.choice(node.test, otherwise, end):
            self.move(result, self.value(node.body))
            self.jump(end)
            self.place(otherwise)
            self.move(result, self.value(node.orelse))
        return result

    @contextmanager
    def choice(self, test: ast.expr, otherwise: JumpTarget, end: JumpTarget) -> Iterator[None]:
        """A test and its two arms. In output they are a region, so that it may stay undecided."""
        first, prints = len(self.code.nodes), self.shown
        self.test(test, False, otherwise)
        for branch in self.code.nodes[first:] if prints else ():
            if isinstance(branch, Branch) and branch.loops == self.loops and branch.join is None:
                branch.join = end
        yield
        self.place(end)
        if prints:
            self.emit(RegionEnd(end))

    def listed(self, parts: Sequence[ast.expr]) -> int:
        plain = next((i for i, x in enumerate(parts) if isinstance(x, ast.Starred)), len(parts))
        result = self.apply(Op.LIST, *self.values(parts[:plain]))
        self._take_in(result, parts[plain:], Op.APPEND, Op.EXTEND)
        return result

    def _take_in(self, result: int, parts: Sequence[ast.expr], one: Op, many: Op) -> None:
        for part in parts:
            spread = part.value if isinstance(part, ast.Starred) else None
            self.perform(one if spread is None else many, result, self.value(spread or part))

    def _set(self, parts: list[ast.expr]) -> int:
        if parts[2:] and (literals := literals_of(parts)):  # Python builds these in another way.
            return self.apply(Op.SET_DISPLAY, self.constant(literals), self.constant(False))
        self._take_in(result := self.apply(Op.SET), parts, Op.SET_ADD, Op.SET_UPDATE)
        return result

    def _dict(self, keys: Sequence[ast.expr | None], items: Sequence[ast.expr]) -> int:
        plain = keys.index(None) if None in keys else len(keys)
        pairs = list(zip(keys, items, strict=True))
        result = self.apply(Op.DICT, *self.values([x for pair in pairs[:plain] for x in pair]))
        for key, item in pairs[plain:]:
            if key is None:
                self.perform(Op.DICT_UPDATE, result, self.value(item))
            else:
                self.perform(Op.SET_ITEM, result, *self.values([key, item]))
        return result

    def _delegated(self, source: ast.expr) -> int:
        items = self.apply(Op.ITER, self.value(source))
        self.place(top := JumpTarget())
        self.result_of(Yield(self.result_of(Advance(items, done := JumpTarget())), delegating=True))
        self.jump(top)
        self.place(done)
        return self.apply(Op.DELEGATED, items)

    def call(self, node: ast.Call) -> int:
        callee = self.value(node.func)
        match node:
            case ast.Call(ast.Name("super"), [], []) if CLASS_CELL in self.variables:
                if given := parameters(self.definition.node):
                    return self.apply(Op.SUPER, callee, self.load(CLASS_CELL), self.load(given[0]))
            case ast.Call(ast.Attribute(owner, "append" | "extend")):
                self.grows(owner)
        if ast.Starred in map(type, node.args) or not all(k.arg for k in node.keywords):
            spread = self.listed(node.args), self.keywords(node.keywords)
            return self.result_of(Invoke(callee, spread, spread=True))
        arguments = self.values([*node.args, *(keyword.value for keyword in node.keywords)])
        return self.invoke(callee, *arguments, keywords=node.keywords)

    def invoke(self, callee: int, *arguments: int, keywords: Sequence[ast.keyword] = ()) -> int:
        return self.result_of(Invoke(callee, arguments, tuple(k.arg or "" for k in keywords)))

    def keywords(self, keywords: Sequence[ast.keyword]) -> int:
        result = self.apply(Op.DICT)
        for keyword in keywords:
            given = self.value(keyword.value)
            if keyword.arg is not None:
                given = self.apply(Op.DICT, self.constant(keyword.arg), given)
            self.perform(Op.KEYWORDS, result, given)
        return result

    def function(self, node: ast.FunctionDef | ast.Lambda | ast.ClassDef) -> int:
        """A function, or the function that is a class's body."""
        name = "<lambda>" if isinstance(node, ast.Lambda) else node.name
        outer = self.definition.qualname + ("." if self.is_class else ".<locals>.")
        cells = {x: own.register for x, own in self.variables.items() if own.in_cell}
        free = tuple(sorted((self.file.scopes.of(node).free & cells.keys()) - self.scope.globals))
        owner = name if isinstance(node, ast.ClassDef) else self.definition.owner
        definition = Definition(node, name if self.is_module else outer + name, free, owner)
        defaults, named = self.constant(()), self.constant(None)
        if not isinstance(node, ast.ClassDef):
            given = node.args
            defaults = self.value(ast.Tuple(given.defaults, ast.Load()))
            pairs = zip(given.kwonlyargs, given.kw_defaults, strict=True)
            if keywords := [ast.keyword(a.arg, default) for a, default in pairs if default]:
                named = self.keywords(keywords)
        return self.result_of(Close(definition, tuple(cells[x] for x in free), defaults, named))

    def assign(self, target: ast.expr, source: int) -> None:
        match target:
            case ast.Name(name):
                self.store(name, source)
            case ast.Attribute(owner, name):
                key = self.constant(self.private(name))
                self.perform(Op.SET_ATTR, self.value(owner), key, source)
            case ast.Subscript(owner, index):
                self.perform(Op.SET_ITEM, *self.values([owner, index]), source)
            case ast.Tuple(parts) | ast.List(parts):
                star = next((i for i, x in enumerate(parts) if isinstance(x, ast.Starred)), None)
                items = self.apply(Op.UNPACK, source, *map(self.constant, (len(parts), star)))
                for place, part in enumerate(parts):
                    item = self.apply(Op.GET_ITEM, items, self.constant(place))
                    self.assign(part.value if isinstance(part, ast.Starred) else part, item)
            case _:
                self.uncovered(target)
