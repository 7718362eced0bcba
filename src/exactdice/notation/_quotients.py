"""Exploding totals with fractions in them, such as the `d6!/2` of `floor(d6!/2)`.

An `Unbounded` has whole outcomes, so such a total is held over a denominator until it is rounded,
compared or asked about.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias

from exactdice.arithmetic import Exact
from exactdice.dice import Die, Distribution, Unbounded, is_bounded, stride_of
from exactdice.errors import InputError
from exactdice.notation._text import CHANGES


@dataclass(frozen=True)
class Quotient:
    """An unbounded `top` over a whole number above 1."""

    top: Distribution
    bottom: int

    def mean(self) -> Exact:
        return self.top.mean() / self.bottom

    def variance(self) -> Exact:
        return self.top.variance() / self.bottom**2

    def quantile(self, share: int | Fraction) -> Fraction:
        return Fraction(self.top.quantile(share), self.bottom)


Value: TypeAlias = Distribution | Quotient


def parts(value: Value) -> tuple[Distribution, int]:
    """A numerator and a denominator."""
    return (value.top, value.bottom) if isinstance(value, Quotient) else (value, 1)


def over(top: Distribution, bottom: int) -> Value:
    """`top / bottom`, as a distribution wherever one can hold it."""
    if bottom == 1:
        return top
    if not isinstance(top, Unbounded) or is_bounded(top):
        return Die(top) / bottom
    if stride_of(top) % bottom == 0 and top.median() % bottom == 0:
        return top // bottom
    return Quotient(top, bottom)


def cleared(values: Sequence[Value]) -> tuple[list[Distribution], int]:
    """Numerators over one denominator. They are whole if any of the values explodes."""
    pairs = [parts(value) for value in values]
    if all(isinstance(value, Die) for value in values):
        return [top for top, _ in pairs], 1
    faces = [x for value in values if isinstance(value, Die) for x in value.outcomes()]
    common = math.lcm(*(bottom for _, bottom in pairs), *(face.denominator for face in faces))
    return [top if bottom == common else top * (common // bottom) for top, bottom in pairs], common


def whole(value: Value) -> Distribution:
    """A value that must be a distribution."""
    if isinstance(value, Quotient):
        raise InputError(
            "a total of exploding dice is in whole numbers, and this one has fractions",
            remedy=f"ask for a chance, a mean or a quantile of it, or use floor(...){CHANGES}",
        )
    return value
