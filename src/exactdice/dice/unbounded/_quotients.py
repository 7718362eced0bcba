"""Unbounded totals with fractions in them, such as half of an exploding die.

An `Unbounded` has whole outcomes, so such a total is held over a denominator until it is rounded,
compared or asked about.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias

from exactdice.arithmetic import Exact
from exactdice.dice.finite import Die, Distribution
from exactdice.dice.unbounded._scores import by_cases
from exactdice.dice.unbounded._unbounded import Unbounded


@dataclass(frozen=True)
class Quotient:
    """An unbounded `top` over a whole number above 1.

    >>> from exactdice import d, explode
    >>> half = Quotient(explode(d(6)), 2)
    >>> half.mean(), half.floor().prob(0)
    (Fraction(21, 10), Fraction(1, 6))
    """

    top: Distribution
    bottom: int

    def mean(self) -> Exact:
        return self.top.mean() / self.bottom

    def variance(self) -> Exact:
        return self.top.variance() / self.bottom**2

    def quantile(self, share: int | Fraction) -> Fraction:
        return Fraction(self.top.quantile(share), self.bottom)

    def __neg__(self) -> "Quotient":
        return Quotient(-self.top, self.bottom)

    def __abs__(self) -> "Fractional":
        return over(abs(self.top), self.bottom)

    def floor(self) -> Distribution:
        return self.top // self.bottom

    def ceil(self) -> Distribution:
        return (self.top + (self.bottom - 1)) // self.bottom

    def round(self) -> Distribution:
        """The nearest whole number. A half goes up."""
        return (self.top + self.bottom // 2) // self.bottom


Fractional: TypeAlias = Distribution | Quotient
"""A random number that may be both unbounded and fractional."""


def top_and_bottom(value: Fractional) -> tuple[Distribution, int]:
    return (value.top, value.bottom) if isinstance(value, Quotient) else (value, 1)


def over(top: Distribution, bottom: int) -> Fractional:
    """`top / bottom`, as a distribution wherever one can hold it."""
    if bottom == 1:
        return top
    if not isinstance(top, Unbounded) or top._bounded():
        return Die(top) / bottom
    if top._stride() % bottom == 0 and top.median() % bottom == 0:
        return top // bottom
    return Quotient(top, bottom)


def cleared(values: Sequence[Fractional]) -> tuple[list[Distribution], int]:
    """Numerators over one denominator. They are whole if any of the values is unbounded."""
    pairs = [top_and_bottom(value) for value in values]
    if all(isinstance(value, Die) for value in values):
        return [top for top, _ in pairs], 1
    faces = [x for value in values if isinstance(value, Die) for x in value.outcomes()]
    common = math.lcm(*(bottom for _, bottom in pairs), *(face.denominator for face in faces))
    return [top if bottom == common else top * (common // bottom) for top, bottom in pairs], common


def product_bottom(value: Fractional, factors: Die) -> int:
    """The denominator that `multiplied` works over."""
    return top_and_bottom(value)[1] * math.lcm(*(x.denominator for x in factors.outcomes()))


def multiplied(value: Fractional, factors: Die) -> Fractional:
    """An unbounded value times a roll of `factors`."""
    (top, bottom), common = top_and_bottom(value), product_bottom(value, factors)
    return over(
        by_cases(factors * (common // bottom), lambda n: top * n if n else Die([0])), common
    )


def remainder(value: Fractional, divisors: Die) -> Fractional:
    """What a roll of `divisors` leaves of an unbounded value. It has the sign of that value."""
    (top, moduli), bottom = cleared([value, divisors])

    def modulo(modulus: int) -> Distribution:
        size = abs(modulus)
        return top.map(lambda n: n % size if n >= 0 else -(-n % size))

    return over(by_cases(Die(moduli), modulo), bottom)
