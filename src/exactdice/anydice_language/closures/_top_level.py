"""The statements outside any function, and which of their outputs a cut may have reached."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from exactdice._lark import Token
from exactdice.anydice_language.calls import (
    Expression,
    RunState,
    Statement,
    Uses,
    Variables,
    evaluated,
    names_read,
)
from exactdice.anydice_language.closures._expression_closures import Expressions, not_a_number
from exactdice.anydice_language.closures._statement_closures import Statements, read_function
from exactdice.anydice_language.syntax import place_of
from exactdice.anydice_language.values import SEQUENCES, DiceGroup, Value, dice_ops, listed, shown
from exactdice.arithmetic import brief
from exactdice.dice import Distribution
from exactdice.errors import ExactDiceError, LimitError

MOST_OUTPUTS = 100_000
_ORDERS = {"highest first": True, "lowest first": False}
_DEPTHS = {"explode depth": "explode_depth", "maximum function depth": "function_depth"}
_NAMED_VARIABLE = re.compile(r"\[([A-Z_]+)\]")


class Result(NamedTuple):
    """An output. It is `suspect` if it was computed from anything that a depth cut off."""

    name: str
    die: Distribution | None
    suspect: bool


class TopLevel(Statements):
    """A run of a program, which fills `results`."""

    def __init__(self, machine: RunState) -> None:
        super().__init__(machine, Uses())
        del self.readers["result"]
        self.readers |= {"output": self._output, "set": self._set, "function": self._function}
        self.results: list[Result] = []
        self._suspects: set[str] = set()
        self._all_suspect = False

    def run(self, tree: Any) -> None:
        self.block(tree, 0).run({})

    def misplaced(self, node: Any) -> ExactDiceError:
        cause = "a result cannot stand outside a function"
        return self.machine.source.error(place_of(node), cause, "write output to show a value")

    def _traced(self, node: Any, depth: int) -> Callable[[Variables], tuple[Value, bool]]:
        """An expression that gives its value, and whether that is suspect."""
        machine, reader = self.machine, Expressions(self.machine, Uses())
        expression = reader.read(node, depth)
        self.expressions.steps += reader.steps + 5

        def traced(variables: Variables) -> tuple[Value, bool]:
            cuts = machine.cuts
            value = evaluated(machine, expression, variables)
            if machine.cuts > cuts or self._all_suspect or not self._suspects:
                return value, machine.cuts > cuts or self._all_suspect
            return value, not self._suspects.isdisjoint(names_read(machine, reader.uses))

        return traced

    def expression(self, node: Any, depth: int) -> Expression:
        traced = self._traced(node, depth)

        def deciding(variables: Variables) -> Value:
            value, self._all_suspect = traced(variables)
            return value

        return deciding

    def assign(self, node: Any, depth: int) -> Statement:
        name, traced = node.children[0].value, self._traced(node.children[1], depth)

        def assign(variables: Variables) -> None:
            variables[name], suspect = traced(variables)
            (self._suspects.add if suspect else self._suspects.discard)(name)

        return assign

    def _output(self, node: Any, depth: int) -> Statement:
        traced, work = self._traced(node.children[1], depth), self.machine.work
        template = node.children[3].value[1:-1] if len(node.children) > 2 else None

        def result(variables: Variables) -> Result:
            number = len(self.results) + 1
            if number > MOST_OUTPUTS:
                cause = f"the program has more than {MOST_OUTPUTS:,} outputs, which is the limit"
                raise LimitError(cause, remedy="loop over fewer numbers")
            value, suspect = traced(variables)
            if isinstance(value, SEQUENCES):
                value = work.once(dice_ops.with_faces, listed(work, value))
            dice = dice_ops.as_dice(work, value)
            name = f"output {number}" if template is None else self._name(template, variables)
            return Result(name, None if dice.die is None else dice_ops.total(work, dice), suspect)

        def output(variables: Variables) -> None:
            try:
                self.results.append(result(variables))
            except ExactDiceError as error:
                raise self.machine.source.pointing(error, place_of(node)) from None

        return output

    def _name(self, template: str, variables: Variables) -> str:
        """The name, with each [VARIABLE] that has a value replaced by it."""
        work = self.machine.work

        def replaced(found: re.Match[str]) -> str:
            value = variables.get(found[1])
            if value is None:
                return found[0]
            text = work.once(shown, value) if isinstance(value, DiceGroup) else shown(work, value)
            work.spend(20 + len(text))
            return text

        work.spend(len(template))
        return _NAMED_VARIABLE.sub(replaced, template)

    def _set(self, node: Any, depth: int) -> Statement:
        machine, (_, setting, _, to) = self.machine, node.children
        source, name = machine.source, setting.value[1:-1]
        text = to.value[1:-1] if isinstance(to, Token) and to.type == "STRING" else None
        expression = self.expression(to, depth) if text is None else None

        def set_(variables: Variables) -> None:
            machine.results.clear()
            if name == "position order":
                if text not in _ORDERS:
                    remedy = 'write "highest first" or "lowest first"'
                    raise source.error(place_of(to), "this is not a position order", remedy)
                machine.descending = _ORDERS[text]
                return
            if name not in _DEPTHS:
                remedy = 'set "position order", "explode depth" or "maximum function depth"'
                raise source.error(place_of(setting), f"there is no setting {brief(name)}", remedy)
            if expression is None:
                raise source.error(place_of(to), "a depth is a number", "leave out the quotes")
            value = expression(variables)
            if isinstance(value, (DiceGroup, *SEQUENCES)):
                raise source.pointing(not_a_number("a depth", value), place_of(to))
            setattr(machine, _DEPTHS[name], max(value, 0))
            machine.results.clear()

        return set_

    def _function(self, node: Any, depth: int) -> Statement:
        machine = self.machine
        signature, function = read_function(machine, node)

        def define(variables: Variables) -> None:
            if machine.functions.get(signature) is not function:
                machine.functions[signature] = function
                machine.outer_names.clear()
                machine.results.clear()

        return define
