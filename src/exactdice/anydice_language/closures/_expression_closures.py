"""An expression's tree as a closure that gives its value. No Python source is ever made."""

import operator
from collections.abc import Callable
from functools import reduce
from itertools import pairwise, repeat
from typing import Any, cast

from exactdice._lark import Token
from exactdice.anydice_language.calls import LIBRARY, Expression, RunState, Uses, Variables, call
from exactdice.anydice_language.closures._infix_closures import infix
from exactdice.anydice_language.syntax import PRECEDENCE, place_of, require_nesting, sign_of
from exactdice.anydice_language.values import (
    MOST_DIGITS,
    SEQUENCES,
    SHORT,
    DiceGroup,
    Rolled,
    Value,
    Work,
    dice_ops,
    exactly,
    kind_of,
    listed,
    too_long,
    unary,
)
from exactdice.arithmetic import brief, text_int
from exactdice.dice import Die
from exactdice.dice.metered import long_steps
from exactdice.errors import ExactDiceError, NotationError

PASS_THE_DIE = "to act on each outcome, pass the die to a function that takes a number, as in N:n"


class Expressions:
    """Reads expressions, and notes their `uses` of names, their `steps` and their `nesting`."""

    def __init__(self, machine: RunState, uses: Uses) -> None:
        self.machine, self.uses = machine, uses
        self.steps = self.nesting = 0
        self._varying = 0  # The parts so far whose value may differ from one time to the next.

    def read(self, node: Any, depth: int) -> Expression:
        require_nesting(depth, self.machine.source, node)
        self.steps += 1
        self.nesting = max(self.nesting, depth)
        if isinstance(node, Token):
            return self._variable(node) if node.type == "VARIABLE" else self._number(node)
        if node.data == "call":
            return self._call(node, depth)
        varying = self._varying
        if node.data == "expression":
            expression = self._grouped(node.children, depth)
        elif node.data == "unary":
            expression = self._unary(node.children[0], self.read(node.children[1], depth + 1))
        else:
            expression = self._sequence(node, depth)
        return _constant(expression) if self._varying == varying else expression

    def _number(self, token: Token) -> Expression:
        if len(token.lstrip("0")) > MOST_DIGITS:
            raise self.machine.source.pointing(too_long(), place_of(token))
        number = self.machine.work.number(text_int(token.value))
        self.steps += long_steps(number.bit_length())

        def literal(variables: Variables) -> int:
            return number

        self.machine.literals[literal] = number
        return literal

    def _variable(self, token: Token) -> Expression:
        name, source = token.value, self.machine.source
        self._varying += 1
        if name in self.uses.assigned:
            return operator.itemgetter(name)
        self.uses.reads.add(name)

        def variable(variables: Variables) -> Any:
            try:
                return variables[name]
            except KeyError:
                cause = f"the variable {brief(name)} has no value here"
                raise source.error(place_of(token), cause, "assign it first, as in X: 3") from None

        return variable

    def _grouped(self, parts: list[Any], depth: int) -> Expression:
        """Operands with operators between them, split at the operators that bind loosest."""
        if len(parts) == 1:
            return self.read(parts[0], depth)
        signs = {i: sign_of(parts[i]) for i in range(1, len(parts), 2)}
        loosest = min(map(PRECEDENCE.__getitem__, signs.values()))
        splits = [i for i, sign in signs.items() if PRECEDENCE[sign] == loosest]
        bounds = pairwise([-1, *splits, len(parts)])
        first, *others = (self._grouped(parts[i + 1 : j], depth + 1) for i, j in bounds)
        self.steps += 3 * len(splits)
        self._varying += signs[splits[0]] == "@"  # It depends on the position order.
        return infix(
            self.machine, first, [(parts[i], x) for i, x in zip(splits, others, strict=True)]
        )

    def _unary(self, token: Token, operand: Expression) -> Expression:
        work, source, sign = self.machine.work, self.machine.source, token.value
        self.steps += 3

        def operation(variables: Variables) -> Value:
            value = operand(variables)
            if sign == "#" and type(value) is tuple:
                return len(value)
            try:
                return unary(work, sign, value)
            except ExactDiceError as error:
                raise source.pointing(error, place_of(token)) from None

        return operation

    def _sequence(self, node: Any, depth: int) -> Expression:
        work, source = self.machine.work, self.machine.source
        parts = node.children[1:-1:2]
        elements = [self._element(part, depth) for part in parts]
        self.steps += 4 + 3 * len(elements)
        if len(parts) == 1 and [sign.type for sign in parts[0].children[1::2]] == ["RANGE"]:
            return elements[0]

        def sequence(variables: Variables) -> tuple[int, ...]:
            try:
                numbers: list[int] = []
                for element in elements:
                    value = element(variables)
                    if type(value) is int:
                        numbers.append(value)
                    else:
                        numbers += value if type(value) is tuple else _spliced(work, value)
                        if len(numbers) > SHORT:
                            work.require_length(len(numbers))
                if len(numbers) > SHORT:
                    work.spend(len(numbers) // 2)
            except ExactDiceError as error:
                raise source.pointing(error, place_of(node)) from None
            return tuple(numbers)

        return sequence

    def _element(self, node: Any, depth: int) -> Expression:
        work, (first, *rest) = self.machine.work, node.children
        parts = {sign.type: part for sign, part in zip(rest[::2], rest[1::2], strict=True)}
        last = parts.get("RANGE")
        once = self.read(first, depth + 1) if last is None else self._range(first, last, depth + 1)
        if "COLON" not in parts:
            return once
        count = self.number(parts["COLON"], depth + 1, "a number of repeats")

        def repeated(variables: Variables) -> tuple[int, ...]:
            value, times = once(variables), count(variables)
            numbers = (value,) if type(value) is int else _spliced(work, value)
            work.require_length(len(numbers) * times)
            return numbers * times if numbers and times > 0 else ()

        return repeated

    def _range(self, first: Any, last: Any, depth: int) -> Expression:
        work = self.machine.work
        start, end = (self.number(node, depth, "a range's end") for node in (first, last))

        def numbers(variables: Variables) -> tuple[int, ...]:
            low, high = start(variables), end(variables)
            every, length = range(low, high + 1), high + 1 - low
            if length > SHORT:
                try:
                    work.require_length(length)
                    work.spend(length * (1 + long_steps(high.bit_length())))
                except ExactDiceError as error:
                    raise self.machine.source.pointing(error, place_of(first)) from None
            elif length > 0:
                work.left -= length * work.per_number
            return tuple(every)

        return numbers

    def number(self, node: Any, depth: int, what: str) -> Callable[[Variables], int]:
        """An expression that may give nothing but a number."""
        expression, source = self.read(node, depth), self.machine.source
        if expression in self.machine.literals:
            return cast("Callable[[Variables], int]", expression)

        def number(variables: Variables) -> int:
            value = expression(variables)
            if type(value) is not int and isinstance(value, (DiceGroup, *SEQUENCES)):
                raise source.pointing(not_a_number(what, value), place_of(node))
            return value

        return number

    def _call(self, node: Any, depth: int) -> Expression:
        machine, words, arguments = self.machine, [], []
        for part in node.children[1:-1]:
            is_word = isinstance(part, Token) and part.type not in ("NUMBER", "VARIABLE")
            words.append(part.value if is_word else "?")
            if not is_word:
                arguments.append(self.read(part, depth + 1))
        signature = " ".join(words)
        self.uses.call(machine.work, signature)
        self.steps += 10
        self._varying += 1
        built_in, functions, count = LIBRARY.get(signature), machine.functions, len(arguments)

        def result(variables: Variables) -> Value:
            try:
                if built_in is None or signature in functions:
                    values = []
                    for argument in arguments:
                        values.append(argument(variables))
                    return call(machine, signature, values, variables)
                if count == 1:  # Here and below, Python calls a fixed number of arguments quicker.
                    return built_in(machine, arguments[0](variables))
                if count == 2:
                    return built_in(machine, arguments[0](variables), arguments[1](variables))
                return built_in(machine, *map(operator.call, arguments, repeat(variables)))
            except ExactDiceError as error:
                raise machine.source.pointing(error, place_of(node)) from None

        names = _variables_in(node.children[2]) if signature == "sort ?" else []
        if not names:
            return result
        self.uses.merges, first = True, names[0]

        def merged(variables: Variables) -> Value:
            """A mixed pool, [sort {A, B}], which is read no more than its parts would be."""
            if type(variables.get(first)) is Rolled and signature not in functions:
                rolls = [variables.get(name) for name in names]
                if all(type(roll) is Rolled for roll in rolls):
                    machine.work.spend(20 * len(rolls))
                    return reduce(Rolled.merged, cast("list[Rolled]", rolls))
            return result(variables)

        return merged


def _variables_in(node: Any) -> list[str]:
    """The names in a sequence that is written as different variables and nothing else."""
    if isinstance(node, Token) or node.data != "sequence":
        return []
    parts = [part for element in node.children[1:-1:2] for part in element.children]
    names = [part.value for part in parts if isinstance(part, Token) and part.type == "VARIABLE"]
    return names if len(set(names)) == len(parts) else []


def _constant(expression: Expression) -> Expression:
    """The same expression, evaluated only the first time."""
    value = None

    def constant(variables: Variables) -> Value:
        nonlocal value
        if value is None:
            value = expression(variables)
        return value

    return constant


def not_a_number(what: str, value: Value) -> NotationError:
    remedy = PASS_THE_DIE if isinstance(value, DiceGroup) else "add 0 to it to take its sum"
    return NotationError(f"{what} must be a number, and this is {kind_of(value)}", remedy=remedy)


def _spliced(work: Work, value: Value) -> tuple[int, ...]:
    """The numbers that a value puts into a sequence. Dice put in each outcome of their sum once."""
    if not isinstance(value, DiceGroup):
        return listed(work, value) if isinstance(value, SEQUENCES) else (value,)
    return () if value.die is None else work.once(_outcomes, value)


def _outcomes(work: Work, dice: DiceGroup) -> tuple[int, ...]:
    die = dice_ops.total(work, dice)
    with exactly(die):
        return tuple((die if isinstance(die, Die) else Die(die)).outcomes())
