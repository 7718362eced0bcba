"""Statements as closures: blocks, assignments, conditions and loops, and a function's body."""

from collections.abc import Callable
from typing import Any, NamedTuple

from exactdice._lark import Token
from exactdice.anydice_language.calls import (
    DefinedFunction,
    Expression,
    RunState,
    Statement,
    Uses,
    Variables,
)
from exactdice.anydice_language.closures._expression_closures import Expressions, not_a_number
from exactdice.anydice_language.syntax import place_of, require_nesting
from exactdice.anydice_language.values import SEQUENCES, DiceGroup, Value, kind_of, listed
from exactdice.errors import ExactDiceError, NotationError

_FRAMES_PER_CALL = 14
_FRAMES_PER_LEVEL = 3


class StatementBlock(NamedTuple):
    """Some statements as one, and the steps that whoever runs it must spend each time."""

    run: Statement
    steps: int


class Assignment(NamedTuple):
    """The commonest statement, which its block carries out without a call."""

    name: str
    value: Expression


def _in_turn(statements: list[Statement | Assignment]) -> Statement:
    if len(statements) == 1 and not isinstance(statements[0], Assignment):
        return statements[0]
    pairs: list[tuple[str | None, Statement]] = [
        (s.name, s.value) if isinstance(s, Assignment) else (None, s) for s in statements
    ]

    def in_turn(variables: Variables) -> Value | None:
        for name, run in pairs:
            if name is not None:
                variables[name] = run(variables)
            elif (result := run(variables)) is not None:
                return result
        return None

    return in_turn


class Statements:
    """Reads the statements that may stand in a function."""

    def __init__(self, machine: RunState, uses: Uses) -> None:
        self.machine, self.uses = machine, uses
        self.expressions = Expressions(machine, uses)
        self.readers: dict[str, Callable[[Any, int], Statement | Assignment]] = {
            "assign": self.assign,
            "branch": self._branch,
            "loop": self._loop,
            "result": self._result,
        }

    def expression(self, node: Any, depth: int) -> Expression:
        """An expression that decides which statements are run."""
        return self.expressions.read(node, depth)

    def misplaced(self, node: Any) -> ExactDiceError:
        cause = f"{node.data} cannot stand inside a function"
        return self.machine.source.error(place_of(node), cause, "move it out, or add a missing }")

    def block(self, node: Any, depth: int) -> StatementBlock:
        source, expressions = self.machine.source, self.expressions
        outer_steps, expressions.steps = expressions.steps, 4
        statements = []
        for before, child in zip([None, *node.children], node.children, strict=False):
            require_nesting(depth, source, child)
            if child.data not in self.readers:
                raise self.misplaced(child)
            if before is not None and before.data == "result":
                cause = "nothing may follow a result in its block"
                raise source.error(place_of(child), cause, "leave this out, or add a missing }")
            statements.append(self.readers[child.data](child, depth))
        steps, expressions.steps = expressions.steps + len(statements), outer_steps
        return StatementBlock(_in_turn(statements), steps)

    def assign(self, node: Any, depth: int) -> Statement | Assignment:
        name, value = node.children[0].value, self.expressions.read(node.children[1], depth)
        self.uses.write(self.machine.work, name)
        return Assignment(name, value)

    def _result(self, node: Any, depth: int) -> Statement:
        return self.expressions.read(node.children[-1], depth)

    def _branch(self, node: Any, depth: int) -> Statement:
        uses, source, work = self.uses, self.machine.source, self.machine.work
        before, afterwards = uses.assigned, []
        cases: list[tuple[Expression, Statement, int, Any]] = []
        otherwise = None
        for previous, part in zip(node.children, node.children[1:], strict=False):
            if isinstance(part, Token) or part.data != "block":
                continue
            is_else = isinstance(previous, Token) and previous.type == "ELSE"
            condition = None if is_else else self.expression(previous, depth)
            block = self.block(part, depth + 1)
            if not (part.children and part.children[-1].data == "result"):
                afterwards.append(uses.assigned)
            uses.assigned = before
            if condition is None:
                otherwise = block
            else:
                cases.append((condition, *block, previous))
        if otherwise is not None and afterwards:
            work.spend(len(before))
            uses.assigned = frozenset.intersection(*afterwards)

        def branch(variables: Variables) -> Value | None:
            for condition, run, steps, where in cases:
                value = condition(variables)
                if type(value) is not int and isinstance(value, (DiceGroup, *SEQUENCES)):
                    raise source.pointing(not_a_number("a condition", value), place_of(where))
                if value:
                    work.left -= steps
                    return run(variables)
            if otherwise is None:
                return None
            work.left -= otherwise.steps
            return otherwise.run(variables)

        return branch

    def _loop(self, node: Any, depth: int) -> Statement:
        _, variable, _, over, body = node.children
        work, source, name = self.machine.work, self.machine.source, variable.value
        sequence, before = self.expression(over, depth), self.uses.assigned
        self.uses.write(work, name)
        run, steps = self.block(body, depth + 1)
        self.uses.assigned = before  # The sequence may be empty.

        def loop(variables: Variables) -> Value | None:
            value = sequence(variables)
            if type(value) is not tuple and not isinstance(value, SEQUENCES):
                cause = f"a loop runs over a sequence, and this is {kind_of(value)}"
                error = NotationError(cause, remedy="put it in braces, as in {1..N} or {d6}")
                raise source.pointing(error, place_of(over))
            try:
                for variables[name] in value if isinstance(value, tuple) else listed(work, value):
                    work.left -= steps
                    if work.left < 0:
                        work.require(0)
                    result = run(variables)
                    if result is not None:
                        return result
            except ExactDiceError as error:
                raise source.pointing(error, place_of(node)) from None
            return None

        return loop


def read_function(machine: RunState, node: Any) -> tuple[str, DefinedFunction]:
    """A definition's signature, such as "count ? in ?", and its function."""
    words, kinds = [], ""
    parameters: dict[str, None] = {}
    for part in node.children[2:-1]:
        words.append(part.value if isinstance(part, Token) else "?")
        if not isinstance(part, Token):
            name, kind = part.children[0].value, part.children[-1]
            if len(part.children) > 1 and kind not in ("n", "s", "d", "?"):
                cause = "a parameter's type is n, s, d or ?"
                raise machine.source.error(place_of(kind), cause, "write one of them, or no colon")
            kinds += kind.value if len(part.children) > 1 else "?"
            # Of two parameters with one name, only the first can be read.
            parameters[f"{name} {len(kinds)}" if name in parameters else name] = None
    reader = Statements(machine, Uses(frozenset(parameters)))
    body, steps = reader.block(node.children[-1], 1)
    frames = _FRAMES_PER_CALL + _FRAMES_PER_LEVEL * reader.expressions.nesting
    return " ".join(words), DefinedFunction(
        tuple(parameters), kinds, body, steps, reader.uses, frames
    )
