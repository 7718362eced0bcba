"""`Quadratic`: the product of two counts, as in a sum of squares. Only its mean can be found."""

import operator
from collections.abc import Callable
from fractions import Fraction
from typing import Any, NoReturn

from exactdice.simulations.abstractions._counts import Count
from exactdice.simulations.abstractions._drift import Drifted
from exactdice.simulations.abstractions._floats import exact_number
from exactdice.simulations.abstractions._lazy import Lazy, define, is_lazy, operation, plain_type_of


class Quadratic(Lazy):
    """`rest + a * b`, where a and b are counts, and the rest is a count or a ratio."""

    def __init__(self, rest: Any, a: Any, b: Any, plain_type: type) -> None:
        self.rest, self.a, self.b, self.plain_type = rest, a, b, plain_type

    def plain(self) -> NoReturn:
        a: Count = self.a
        a.plain()

    def example(self) -> object:
        return self.plain_type(1)


def linear_value(value: Any) -> Any:
    """A number as an exact ratio, or as a count of ratios. It is None if it is neither."""
    value = value.exact if type(value) is Drifted else value
    if issubclass(type(value), Count):
        return value.as_ratio()
    exact = None if is_lazy(value) else exact_number(value)
    return None if exact is None else Fraction(exact)


def _kind(*values: object) -> type:
    return float if any(issubclass(plain_type_of(x), float) for x in values) else int


def product_of_counts(function: Callable[..., object], a: object, b: object) -> Quadratic | None:
    """`a * b` or `a ** 2`, if both factors hold counts."""
    kind = _kind(a, b)
    if function is operator.pow and not is_lazy(b) and exact_number(b) == 2:
        function, b = operator.mul, a
    factors = linear_value(a), linear_value(b)
    is_product = function is operator.mul and all(map(is_lazy, factors))
    return Quadratic(0, *factors, kind) if is_product else None


def _linear(name: str) -> Callable[..., object]:
    def method(self: Quadratic, other: object) -> object:
        if (number := linear_value(other)) is None:
            return NotImplemented if is_lazy(other) else self.plain()
        kind = float if name == "truediv" else _kind(self, other)
        if name == "rsub":
            return Quadratic(number - self.rest, -self.a, self.b, kind)
        apply = operation(name.removeprefix("r"))
        if apply in (operator.add, operator.sub):
            return Quadratic(apply(self.rest, number), self.a, self.b, kind)
        if is_lazy(number) or not number:
            self.plain()
        return Quadratic(apply(self.rest, number), apply(self.a, number), self.b, kind)

    return method


define(Quadratic, ["add", "radd", "sub", "rsub", "mul", "rmul", "truediv"], _linear)
