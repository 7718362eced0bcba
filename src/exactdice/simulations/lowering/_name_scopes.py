"""Which names a function binds, and which it takes from outside."""

import ast
from collections.abc import Callable, Iterable, Iterator

ScopeNode = ast.FunctionDef | ast.Lambda | ast.ClassDef | ast.Module
Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp

ITEMS = ".items"
"""The parameter of a generator expression."""


def parameters(node: ScopeNode) -> list[str]:
    if not isinstance(node, (ast.FunctionDef, ast.Lambda)):
        return []
    given = node.args
    every = [*given.posonlyargs, *given.args, given.vararg, *given.kwonlyargs, given.kwarg]
    return [parameter.arg for parameter in every if parameter]


def names_in(nodes: Iterable[ast.AST], context: type = ast.Load) -> list[str]:
    found = (n for node in nodes for n in ast.walk(node) if isinstance(n, ast.Name))
    return list(dict.fromkeys(n.id for n in found if isinstance(n.ctx, context)))


def dotted(node: ast.AST | None) -> list[str]:
    """The names in an expression such as `np.random.choice`, or none if it is anything else."""
    if isinstance(node, ast.Attribute):
        return [*base, node.attr] if (base := dotted(node.value)) else []
    return [node.id] if isinstance(node, ast.Name) else []


class NameScope:
    """The names of a function, a class body or a module. Inline comprehensions are part of it."""

    def __init__(self, node: ScopeNode, scopes: "NameScopes") -> None:
        self._scopes = scopes
        self.bound = set(parameters(node))
        self.used: set[str] = set()
        self.globals: set[str] = set()
        self.nonlocals: set[str] = set()
        self.captured: set[str] = set()
        """The names that inner functions take from here or from further out."""
        self.inner_globals: set[str] = set()
        self.is_generator = self.has_walrus = self.imports_all = False
        for part in [node.body] if isinstance(node, ast.Lambda) else node.body:
            self._visit(part)
        self.bound -= self.globals | self.nonlocals
        self.inner_globals |= self.globals
        if "super" in self.used:
            self.used.add("__class__")
        outer = self.used | self.captured | self.nonlocals
        self.free = outer - ({"__class__"} if isinstance(node, ast.ClassDef) else self.bound)
        self.free -= self.globals

    def _visit(self, node: ast.AST) -> None:
        parts: Iterable[ast.AST] = ast.iter_child_nodes(node)
        match node:
            case ast.Name(name, context):
                (self.used if isinstance(context, ast.Load) else self.bound).add(name)
            case ast.FunctionDef() | ast.Lambda() | ast.ClassDef():
                self._capture(self._scopes.of(node))
                self.bound.update([] if isinstance(node, ast.Lambda) else [node.name])
                parts = _outer_parts(node)
            case ast.GeneratorExp() if node not in self._scopes.inline:
                self._capture(inner := self._scopes.of(self._scopes.function_of(node)))
                self.bound |= inner.nonlocals  # A walrus binds in the function round it.
                parts = [node.generators[0].iter]
            case ast.comprehension():
                parts = [node.iter, *node.ifs]
            case ast.Call() if (inline := self._scopes.fused(node)) is not None:
                self._scopes.inline.add(inline)
            case ast.Global(names):
                self.globals.update(names)
            case ast.Nonlocal(names):
                self.nonlocals.update(names)
            case ast.alias("*"):
                self.imports_all = True
            case ast.alias(name, other):
                self.bound.add((other or name).partition(".")[0])
            case ast.ExceptHandler(name=str(name)) | ast.MatchMapping(rest=str(name)):
                self.bound.add(name)
            case ast.MatchAs(name=str(name)) | ast.MatchStar(name=str(name)):
                self.bound.add(name)
            case ast.Yield() | ast.YieldFrom():
                self.is_generator = True
            case ast.NamedExpr():
                self.has_walrus = True
        for part in parts:
            self._visit(part)

    def _capture(self, inner: "NameScope") -> None:
        self.captured |= inner.free
        self.inner_globals |= inner.inner_globals


def _outer_parts(node: ast.FunctionDef | ast.Lambda | ast.ClassDef) -> Iterator[ast.AST]:
    """The parts of a definition that are evaluated where it stands."""
    if not isinstance(node, ast.Lambda):
        yield from node.decorator_list
    if isinstance(node, ast.ClassDef):
        yield from (*node.bases, *node.keywords)
    else:
        yield from filter(None, (*node.args.defaults, *node.args.kw_defaults))


class NameScopes:
    """The scopes of one file. `fused(call)` is the argument that is lowered inline, if any."""

    def __init__(self, fused: Callable[[ast.Call], ast.expr | None]) -> None:
        self.fused = fused
        self.inline: set[ast.AST] = set()
        self._scopes: dict[ast.AST, NameScope] = {}
        self._functions: dict[ast.AST, ast.FunctionDef] = {}

    def of(self, node: ScopeNode) -> NameScope:
        if node not in self._scopes:
            self._scopes[node] = NameScope(node, self)
        return self._scopes[node]

    def function_of(self, node: ast.GeneratorExp) -> ast.FunctionDef:
        """The generator function that a generator expression means, given its first iterator."""
        if node not in self._functions:
            body: ast.stmt = ast.Expr(ast.Yield(node.elt))
            for part in reversed(node.generators):
                for test in reversed(part.ifs):
                    body = ast.If(test, [body], [])
                source = ast.Name(ITEMS, ast.Load()) if part is node.generators[0] else part.iter
                body = ast.For(part.target, source, [body], [])
            walruses = [x.target.id for x in _own_nodes(node) if isinstance(x, ast.NamedExpr)]
            (function,) = ast.parse("def function(items): pass").body
            assert isinstance(function, ast.FunctionDef)
            function.name, function.args.args[0].arg = "<genexpr>", ITEMS
            function.body = [ast.Nonlocal(walruses), body]
            self._functions[node] = ast.fix_missing_locations(ast.copy_location(function, node))
        return self._functions[node]


def _own_nodes(node: ast.AST) -> Iterator[ast.AST]:
    """The nodes of an expression, but for those of the lambdas in it."""
    yield node
    for part in () if isinstance(node, ast.Lambda) else ast.iter_child_nodes(node):
        yield from _own_nodes(part)
