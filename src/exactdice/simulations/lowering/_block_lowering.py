"""`try`, `with` and `match`. What runs on the way out of a block is lowered once for each way."""

import ast
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from exactdice.simulations.lowering._emitter import Cleanup, Exits
from exactdice.simulations.lowering._loop_lowering import LoopLowering
from exactdice.simulations.lowering._name_scopes import dotted
from exactdice.simulations.lowering._nodes import Handler, JumpTarget, Op, Raise


class BlockLowering(LoopLowering):
    def block(self, nodes: Sequence[ast.stmt]) -> None:
        raise NotImplementedError

    def unwind(self, *, to_loop: bool) -> Exits | None:
        """Leave the blocks up to the innermost loop, or else all of them."""
        saved = self.blocks, self.handler, self.handling
        try:
            for depth, block in reversed(list(enumerate(saved[0]))):
                if isinstance(block, Cleanup):
                    self.blocks, self.handler = saved[0][:depth], block.handler
                    self.handling = block.handling
                    block.emit()
                elif to_loop:
                    return block
            return None
        finally:
            self.blocks, self.handler, self.handling = saved

    @contextmanager
    def _protected(self, *, on_close: bool) -> Iterator[Handler]:
        outer = self.handler
        on_close |= outer is not None and outer.on_close
        self.handler = Handler(JumpTarget(), self.register(), on_close)
        yield self.handler
        self.handler = outer

    @contextmanager
    def _handling(self, error: int) -> Iterator[None]:
        outer, self.handling = self.handling, error
        yield
        self.handling = outer

    @contextmanager
    def _finally(
        self,
        leave: Callable[[], None],
        on_error: Callable[[int, JumpTarget], None] | None = None,
        *,
        on_close: bool = True,
    ) -> Iterator[None]:
        """`on_error` takes the place of `leave` for an exception, and may jump to swallow it."""
        self.blocks.append(Cleanup(leave, self.handler, self.handling))
        with self._protected(on_close=on_close) as handler:
            yield
        self.blocks.pop()
        leave()
        self.jump(end := JumpTarget())
        self.place(handler.start)
        with self._handling(handler.target):
            if on_error is None:
                leave()
            else:
                on_error(handler.target, end)
        self.emit(Raise(handler.target))
        self.place(end)

    def try_statement(self, node: ast.Try) -> None:
        if node.finalbody:
            with self._finally(lambda: self.block(node.finalbody)):
                self._with_handlers(node)
        else:
            self._with_handlers(node)

    def _with_handlers(self, node: ast.Try) -> None:
        if not node.handlers:
            return self.block(node.body)
        with self._protected(on_close=any(map(_may_catch_close, node.handlers))) as handler:
            self.block(node.body)
        self.block(node.orelse)
        self.jump(end := JumpTarget())
        self.place(handler.start)
        with self._handling(error := handler.target):
            for clause in node.handlers:
                self.line, following = clause.lineno, JumpTarget()
                if clause.type is not None:
                    caught = self.apply(Op.CATCHES, self.value(clause.type), error)
                    self.jump_unless(caught, following)
                self._clause(clause, error)
                self.jump(end)
                self.place(following)
        self.emit(Raise(error))
        return self.place(end)

    def _clause(self, clause: ast.ExceptHandler, error: int) -> None:
        if (name := clause.name) is None:
            return self.block(clause.body)

        def unbind() -> None:
            self.store(name, self.constant(None))
            self.delete(name)

        self.store(name, error)
        with self._finally(unbind, on_close=False):
            return self.block(clause.body)

    def with_statement(self, items: Sequence[ast.withitem], body: Sequence[ast.stmt]) -> None:
        if not items:
            return self.block(body)
        manager, line = self.value(items[0].context_expr), self.line
        enter, leave = self.apply(Op.ENTER, manager), self.apply(Op.EXIT, manager)
        entered = self.invoke(enter)

        def on_exit() -> None:
            self.line = line
            self.invoke(leave, *[self.constant(None)] * 3)

        def on_error(error: int, end: JumpTarget) -> None:
            self.line, kind = line, self.apply(Op.TYPE, error)
            with self.only_if(self.invoke(leave, kind, error, self.constant(None))):
                self.jump(end)

        with self._finally(on_exit, on_error):
            if items[0].optional_vars is not None:
                self.assign(items[0].optional_vars, entered)
            return self.with_statement(items[1:], body)

    def match_statement(self, node: ast.Match) -> None:
        subject, end = self.copied(self.value(node.subject)), JumpTarget()
        for case in node.cases:
            self.line, captures = case.pattern.lineno, dict[str, int]()
            self._pattern(case.pattern, subject, captures, following := JumpTarget())
            for name, register in captures.items():
                self.store(name, register)
            if case.guard is not None:
                self.test(case.guard, False, following)
            self.block(case.body)
            self.jump(end)
            self.place(following)
        self.place(end)

    def _pattern(
        self, pattern: ast.pattern, subject: int, captures: dict[str, int], failed: JumpTarget
    ) -> None:
        """Jump unless the subject fits. Names are bound only once the whole pattern has."""

        def parts(taken: int, patterns: Sequence[ast.pattern]) -> None:
            self.jump_unless(self.apply(Op.IS_NOT, taken, self.constant(None)), failed)
            for place, part in enumerate(patterns):
                item = self.apply(Op.GET_ITEM, taken, self.constant(place))
                self._pattern(part, item, captures, failed)

        match pattern:
            case ast.MatchValue(value):
                self.jump_unless(self.apply(Op.EQ, subject, self.value(value)), failed)
            case ast.MatchSingleton(value):
                self.jump_unless(self.apply(Op.IS, subject, self.constant(value)), failed)
            case ast.MatchSequence(patterns):
                stars = (i for i, x in enumerate(patterns) if isinstance(x, ast.MatchStar))
                shape = map(self.constant, (len(patterns), next(stars, None)))
                parts(self.apply(Op.MATCH_SEQUENCE, subject, *shape), patterns)
            case ast.MatchMapping(keys, patterns, rest):
                taken = self.apply(Op.MATCH_MAPPING, subject, *self.values(keys))
                parts(taken, [*patterns, ast.MatchAs(None, rest)])
            case ast.MatchClass(kind, patterns, names, named):
                shape = map(self.constant, (len(patterns), tuple(names)))
                parts(
                    self.apply(Op.MATCH_CLASS, subject, self.value(kind), *shape), patterns + named
                )
            case ast.MatchOr(options):
                fits = JumpTarget()
                for option in options:
                    self._pattern(option, subject, captures, following := JumpTarget())
                    self.jump(fits)
                    self.place(following)
                self.jump(failed)
                self.place(fits)
            case ast.MatchAs(name=name) | ast.MatchStar(name=name):
                if isinstance(pattern, ast.MatchAs) and pattern.pattern is not None:
                    self._pattern(pattern.pattern, subject, captures, failed)
                if name is not None:
                    self.move(captures.setdefault(name, self.register()), subject)


def _may_catch_close(clause: ast.ExceptHandler) -> bool:
    """Whether a clause may catch `GeneratorExit`. One that names only errors does not."""
    kinds = clause.type.elts if isinstance(clause.type, ast.Tuple) else [clause.type]
    names = ["".join(dotted(kind)[-1:]) for kind in kinds]
    return not all(
        name.endswith("Error") or name in ("Exception", "StopIteration") for name in names
    )
