"""What a trial computes from the tallies so far and from its own number, kept as an expression.

No trial may depend on such a value. But the last one of a running mean is wanted after the loop,
and a test such as `hits < 100` says when the loop ends.
"""

import operator
from collections.abc import Callable
from fractions import Fraction
from typing import Any, NamedTuple

from exactdice.simulations.abstractions import (
    Cause,
    Unknown,
    define,
    exact_number,
    is_lazy,
    is_unknown,
    operation,
)

_DEEPEST = 6
_ARITHMETIC = ("add", "sub", "mul", "truediv")
_TESTS = ("lt", "le", "gt", "ge", "eq", "ne")


class Recording(Unknown):
    """An unknown whose arithmetic with numbers, and with others of its kind, is recorded."""

    depth = 0

    def recorded(self, function: Callable[..., object], *operands: object) -> Unknown:
        depths = [x.depth for x in operands if isinstance(x, Recording)]
        others = [x for x in operands if not isinstance(x, Recording)]
        is_test = function.__name__ in _TESTS
        if max(depths) < _DEEPEST and all(
            _is_number(x) or (is_test and is_unknown(x)) for x in others
        ):
            return Running(self.cause, function, operands, max(depths) + 1)
        return self.derived()

    def __round__(self, *digits: object) -> Unknown:
        return self.recorded(round, self, *digits)

    def __hash__(self) -> int:
        self.plain()


def _is_number(value: object) -> bool:
    return not is_lazy(value) and exact_number(value) is not None


def _recorder(name: str) -> Callable[..., object]:
    if name[1:] in _ARITHMETIC:
        return lambda self, other: self.recorded(operation(name[1:]), other, self)
    return lambda self, other: self.recorded(operation(name), self, other)


define(Recording, [*_ARITHMETIC, *(f"r{name}" for name in _ARITHMETIC), *_TESTS], _recorder)


class Running(Recording):
    def __init__(
        self,
        cause: Cause,
        function: Callable[..., object],
        operands: tuple[object, ...],
        depth: int,
    ) -> None:
        self.cause, self.function, self.operands, self.depth = cause, function, operands, depth

    def names_the_trial(self) -> bool:
        unknowns: list[Any] = list(filter(is_unknown, self.operands))
        return (
            self.function in (operator.add, operator.sub, operator.mul)
            and len(unknowns) == 1
            and unknowns[0].names_the_trial()
            and (
                self.function is not operator.mul or all(x for x in self.operands if _is_number(x))
            )
        )


class TallyRead(NamedTuple):
    """In an expression, a tally, or the length of a list of results. With no name, the index."""

    name: str
    is_length: bool = False


class Expression(NamedTuple):
    """Each operand is an `Expression`, a `TallyRead`, a constant, or `...` for an unknown."""

    function: Callable[..., Any]
    operands: tuple[object, ...]


def evaluated(
    part: object, read: Callable[[TallyRead], object], apply: Callable[..., object]
) -> object:
    if type(part) is Expression:
        return apply(part.function, *(evaluated(x, read, apply) for x in part.operands))
    return read(part) if type(part) is TallyRead else part


Linear = dict[TallyRead | None, Fraction]
"""The coefficient of each reading, and under None the constant."""


def linear_form(part: object) -> Linear | None:
    """An unknown counts as 0. It is None for anything but sums and multiples."""
    if type(part) is not Expression:
        if type(part) is TallyRead:
            return {part: Fraction(1)}
        return {None: Fraction(exact_number(part) or 0)}
    forms = list(map(linear_form, part.operands))
    if len(forms) != 2 or forms[0] is None or forms[1] is None:
        return None
    a, b = forms[0], forms[1]
    if part.function is operator.mul and {None} in ({*a}, {*b}):
        a, b = (a, b) if {*b} == {None} else (b, a)
        return {key: scale * b[None] for key, scale in a.items()}
    if part.function not in (operator.add, operator.sub):
        return None
    return {key: part.function(a.get(key, 0), b.get(key, 0)) for key in {*a, *b}}


def has_unknown(part: object) -> bool:
    return any(map(has_unknown, part.operands)) if type(part) is Expression else part is ...
