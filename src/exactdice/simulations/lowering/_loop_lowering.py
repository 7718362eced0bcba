"""Loops, and comprehensions, which become loops in the same frame."""

import ast
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from exactdice.simulations.core import FOR_LARGE_GAMES, MULTISET, SUMMARY, Abstraction
from exactdice.simulations.lowering._expression_lowering import OPERATORS, ExpressionLowering
from exactdice.simulations.lowering._name_scopes import Comprehension, dotted, names_in
from exactdice.simulations.lowering._nodes import (
    Advance,
    Apply,
    Binding,
    Branch,
    JumpTarget,
    LikePasses,
    Loop,
    LoopEntry,
    LoopHead,
    Op,
    PassEnd,
    PassStart,
    RegionEnd,
    SinkUse,
)
from exactdice.simulations.lowering._optional_passes import (
    Fold,
    as_search,
    mapped_parts,
    only_names,
    sink_of,
)

_STARTS = {Fold.SUM: 0, Fold.LEN: 0, Fold.JOIN: "", Fold.ANY: False, Fold.ALL: True}
_NEEDED = {
    SinkUse.ADDS: Abstraction.COMPOUNDS,
    SinkUse.APPENDS: Abstraction.DEFERRED_CELLS,
    SinkUse.CELLS: Abstraction.INDEPENDENT_CELLS,
}
_MAPPED, _ITEM = ".function", ".item"


class LoopLowering(ExpressionLowering):
    assigned: tuple[ast.expr | None, str] = None, ""
    """The value of the assignment that is being lowered, and the name that it is given."""

    @contextmanager
    def _inside(self, loop: Loop) -> Iterator[None]:
        outer, self.loops = self.loops, (*self.loops, loop)
        self.place(loop.top)
        if self.file.is_script and not loop.is_while:
            self.emit(PassEnd(loop))
        yield
        self.jump(loop.top)
        self.loops = outer
        self.place(loop.done)
        if self.file.is_script:
            own = {*self.variables, *self.scope.bound, *self.scope.globals}
            loop.stored = tuple(x for x in names_in([loop.node], ast.Store) if x in own)
            loop.registers = {x: self.binding(x) for x in (*loop.index, *loop.stored)}

    @contextmanager
    def for_loop(
        self, node: ast.For | ast.comprehension, source: int, like: LikePasses | None = None
    ) -> Iterator[Loop]:
        loop = Loop(node, self.line, False, index=tuple(names_in([node.target], ast.Store)))
        passes = self.apply(Op.PASSES, source) if self.file.is_script else None
        items, item = self.apply(Op.ITER, source), like.item if like else self.register()
        loop.own = (items,) if passes is None else (items, passes)
        self.emit(LoopEntry(loop))
        with self._inside(loop):
            self.emit(LoopHead(loop))
            self.emit(Advance(items, loop.done, target=item))
            self.place(like.start if like else JumpTarget())
            self.assign(node.target, item)
            if passes is not None:
                self.emit(PassStart(loop, target=passes))
            yield loop

    def _is_local(self, target: ast.expr) -> bool:
        """Whether a loop's target is only variables that no other function can see."""
        own = [self.variables.get(name) for name in names_in([target], ast.Store)]
        return only_names(target) and all(x and not x.in_cell for x in own)

    def search(self, node: ast.For) -> tuple[int, list[ast.stmt]] | None:
        """For a loop that looks for an item: whether there is one, and what is then done."""
        if self.is_class or not self.file.settings.allows(Abstraction.SYMMETRY):
            return None
        if not self._is_local(node.target) or self.handler is not None:
            return None
        found, where = as_search(node, self.definition.node), self.file.position(node.iter)
        if found is None or not self.file.settings.allows(Abstraction.FUSION, ((where,), Fold.ANY)):
            return None
        source = self.copied(self.value(node.iter))
        return self._folded(
            Fold.ANY, found[0], source, self.register(), self.constant((where,))
        ), found[1]

    @contextmanager
    def like_loop(self, node: ast.For, source: int) -> Iterator[LikePasses | None]:
        """Try for all the passes of a statement at once."""
        is_large = any(map(self.file.settings.allows, FOR_LARGE_GAMES))
        name, use = (sink_of(node) if is_large else None) or ("", SinkUse.ADDS)
        binding = None if self.is_class or name in self.scope.globals else self.variables.get(name)
        if not (
            binding
            and not binding.in_cell
            and self._is_local(node.target)
            and self.file.settings.allows(_NEEDED[use])
        ):
            yield None
            return
        repeats = set(names_in([node.target], ast.Store)).isdisjoint(names_in(node.body))
        start, done, sink = JumpTarget(), JumpTarget(), binding.register
        like = LikePasses(
            source, self.register(), start, done, repeats, use is SinkUse.APPENDS, sink, use
        )
        total = self.result_of(like)
        yield like
        self.jump(end := JumpTarget())
        self.place(done)
        if use is SinkUse.ADDS:
            self.emit(Apply(Op.ADD, (sink, total), target=sink))
        self.place(end)

    @contextmanager
    def while_loop(self, node: ast.While) -> Iterator[Loop]:
        loop = Loop(node, self.line, True)
        loop.index = _counters(node.test) if self.file.is_script else ()
        passes = self.move(self.register(), self.constant(True)) if self.file.is_script else None
        if passes is not None:
            loop.own = (passes,)
            self.emit(LoopEntry(loop))
        # Runs merge after a plain test, when what only it reads is no longer needed.
        calls = not loop.index and ast.Call in map(type, ast.walk(node.test))
        with self._inside(loop):
            if calls:
                self.emit(LoopHead(loop))
            if passes is None or not loop.index:
                self.test(node.test, False, loop.done)
            else:
                self._counted_test(node.test, passes, loop)
            if passes is not None:
                self.emit(PassEnd(loop))
            if not calls:
                self.emit(LoopHead(loop))
            if passes is not None:
                self.emit(PassStart(loop, target=passes))
            yield loop

    def _counted_test(self, test: ast.expr, passes: int, loop: Loop) -> None:
        """A test such as `done < n`, which on the first pass says how many there will be."""
        if isinstance(test, ast.Compare):
            sides = self.values([test.left, *test.comparators])
            answer = self.apply(OPERATORS[type(test.ops[0])], *sides)
        else:
            sides = [answer := self.value(test), self.constant(0)]
        self.emit(Apply(Op.DISTANCE, (passes, *sides), target=passes))
        self.jump_unless(self.apply(Op.BEGINS, passes, answer), loop.done)

    def comprehension(self, node: Comprehension) -> int:
        source = self.value(node.generators[0].iter)
        if isinstance(node, ast.GeneratorExp):
            function = self.function(self.file.scopes.function_of(node))
            return self.invoke(function, self.apply(Op.ITER, source))
        result = self._named(node)
        if isinstance(node, ast.ListComp):
            return self._as_list(node, source, result)
        done = JumpTarget()
        if isinstance(node, ast.DictComp):
            self.emit(Apply(Op.DICT, (), target=result))
            with self._clauses(node, source, None):
                self.perform(Op.SET_ITEM, result, *self.values([node.key, node.value]))
            return result
        like = self._like(node, source, lambda items: self.apply(Op.TO_SET, items), result, done)
        self.emit(Apply(Op.SET, (), target=result))
        with self._clauses(node, source, like):
            self.perform(Op.SET_ADD, result, self._element(node.elt, like))
        self.place(done)
        return result

    def _named(self, node: ast.expr) -> int:
        """A register for what a comprehension gathers, under the name that it will be given."""
        return self.register(self.assigned[1] if self.assigned[0] is node else "result")

    def _as_list(self, node: ast.ListComp | ast.GeneratorExp, source: int, result: int) -> int:
        self.code.levels[result] = MULTISET
        like = self._like(node, source, lambda items: items, result, done := JumpTarget())
        if like:
            like.lists = ast.Call in map(type, ast.walk(node.elt))
        self.emit(Apply(Op.LIST, (), target=result))
        with self._clauses(node, source, like):
            self.perform(Op.APPEND, result, self._element(node.elt, like))
        self.place(done)
        return self.copied(result)

    def call(self, node: ast.Call) -> int:
        if (fold := self.file.fold_of(node)) is None:
            return super().call(node)
        callee, where = self.value(node.func), self.constant(self.file.position(node))
        inner, mapper = node.args[0], self.constant(None)
        outer = dict(self.variables)
        if (parts := mapped_parts(inner)) is not None:
            mapper, function = self.values(parts[:2])
            mapper = self.apply(Op.TUPLE, mapper, self.constant(dotted(parts[0])[0]), function)
            self.declare(_MAPPED)
            self.store(_MAPPED, function)
            inner = _as_generator(parts[2], filters=dotted(parts[0]) == ["filter"])
        assert isinstance(inner, (ast.GeneratorExp, ast.ListComp))
        source = self.copied(self.value(inner.generators[0].iter))
        self.perform(Op.FUSES, self.constant(fold), callee, mapper, where)
        others = self.values([*node.args[1:], *(keyword.value for keyword in node.keywords)])
        if fold is Fold.LIST:
            items = self._as_list(inner, source, self._named(node))
            result = self.invoke(callee, items, *others, keywords=node.keywords)
        else:
            result = self._folded(fold, inner, source, self._named(node), where)
        self._restore(outer)
        return result

    def _folded(
        self, fold: Fold, node: ast.ListComp | ast.GeneratorExp, source: int, total: int, where: int
    ) -> int:
        how, done = self.constant(fold), JumpTarget()
        if fold in (Fold.SUM, Fold.LEN, Fold.JOIN):
            self.code.levels[total] = SUMMARY
        like = None
        if fold is not Fold.JOIN or self.shown:
            like = self._like(
                node, source, lambda xs: self.apply(Op.FOLD_ALL, how, xs), total, done
            )
        self.move(total, self.constant(_STARTS.get(fold, ())))
        with self._clauses(node, source, like):
            element = self._element(node.elt, like)
            self.emit(Apply(Op.FOLD, (how, total, element, where), target=total))
            if fold in (Fold.ANY, Fold.ALL):
                self.emit(Branch(total, fold is Fold.ANY, done))
        self.place(done)
        return self.apply(Op.FOLDED, how, total)

    def _like(
        self,
        node: ast.ListComp | ast.SetComp | ast.GeneratorExp,
        source: int,
        finish: Callable[[int], int],
        result: int,
        done: JumpTarget,
    ) -> LikePasses | None:
        """Try for the list at once. A pass must bind nothing outside itself, and must not yield."""
        part, *more = node.generators
        inside = [node.elt, *part.ifs]
        kinds = {type(x) for root in inside for x in ast.walk(root)}
        barred = {ast.NamedExpr, ast.Yield, ast.YieldFrom}
        if more or kinds & barred or not self.file.settings.allows(Abstraction.LIKE_PASSES):
            return None
        own = set(names_in([part.target], ast.Store))
        if own & self.scope.captured or not only_names(part.target):
            return None
        repeats = ast.Call in kinds and own.isdisjoint(names_in(inside))
        like = LikePasses(source, self.register(), JumpTarget(), JumpTarget(), repeats)
        items = self.result_of(like)
        self.jump(otherwise := JumpTarget())
        self.place(like.done)
        self.move(result, finish(items))
        self.jump(done)
        self.place(otherwise)
        return like

    def _element(self, node: ast.expr, like: LikePasses | None) -> int:
        element = self.value(node)
        if like:
            self.emit(RegionEnd(like.start, element))
        return element

    @contextmanager
    def _clauses(self, node: Comprehension, source: int, like: LikePasses | None) -> Iterator[None]:
        outer, was_inside = dict(self.variables), self.in_comprehension
        self.in_comprehension = True
        for name in names_in([part.target for part in node.generators], ast.Store):
            self.declare(name)
        with self._nested(node.generators, source, like):
            yield
        self._restore(outer)
        self.in_comprehension = was_inside

    def _restore(self, variables: dict[str, Binding]) -> None:
        self.variables.clear()
        self.variables.update(variables)

    @contextmanager
    def _nested(
        self, parts: Sequence[ast.comprehension], source: int, like: LikePasses | None
    ) -> Iterator[None]:
        part, failed = parts[0], JumpTarget()
        if part.is_async:
            self.uncovered(part.iter)
        with self.for_loop(part, source, like):
            for test in part.ifs:
                self.test(test, False, failed)
            if parts[1:]:
                with self._nested(parts[1:], self.value(parts[1].iter), None):
                    yield
            else:
                yield
            self.place(failed)
            if like and part.ifs:
                self.emit(RegionEnd(like.start))


def _as_generator(items: ast.expr, *, filters: bool) -> ast.GeneratorExp:
    """`map(function, items)`, or `filter`, where the function has been evaluated."""
    item = ast.Name(_ITEM, ast.Load())
    call = ast.Call(ast.Name(_MAPPED, ast.Load()), [item], [])
    clause = ast.comprehension(ast.Name(_ITEM, ast.Store()), items, [call] if filters else [], 0)
    made = ast.GeneratorExp(item if filters else call, [clause])
    return ast.fix_missing_locations(ast.copy_location(made, items))


def _counters(test: ast.expr) -> tuple[str, ...]:
    """The names that a test such as `done < n` or `len(results) < n` may count passes with."""
    if isinstance(test, ast.Name):
        return (test.id,)
    if not isinstance(test, ast.Compare) or test.ops[1:]:
        return ()
    sides = [
        x.args[0] if isinstance(x, ast.Call) and dotted(x.func) == ["len"] and x.args else x
        for x in (test.left, *test.comparators)
    ]
    if any(isinstance(x, (ast.Call, ast.NamedExpr)) for side in sides for x in ast.walk(side)):
        return ()
    return tuple(side.id for side in sides if isinstance(side, ast.Name))
