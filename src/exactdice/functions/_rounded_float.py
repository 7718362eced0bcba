"""`RoundedFloat`: a float that depends on a symbolic integer, and is rounded as Python rounds it.

Rounding keeps order, and so does a float operation with a constant. So such a float is
rise(float(x)), with x exact and `rise` never falling. It reaches a constant just where x passes one
threshold, which bisection over the floats finds. No decision can then differ from Python's.
"""

import math
import operator
import struct
import sys
from bisect import bisect_left
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from typing import Any

from exactdice.functions._stand_ins import ROUNDING, Comparison, StandIn, is_stand_in, on_value

_LARGEST_DENOMINATOR = 2**20
_HUGE = 2.0**500  # Python cannot put a whole number far past this through float arithmetic.


def _float_at(place: int) -> float:
    """The floats in order, numbered from 0.0."""
    (size,) = struct.unpack("<d", struct.pack("<q", abs(place)))
    return math.copysign(size, place)


(_LAST_PLACE,) = struct.unpack("<q", struct.pack("<d", sys.float_info.max))


def _comparison(test: Comparison) -> Callable[["RoundedFloat", Any], Any]:
    def compare(self: "RoundedFloat", other: Any) -> Any:
        if is_stand_in(other):
            return self._against_stand_in(test, other)
        if not isinstance(other, (int, float, Fraction, Decimal)):
            return NotImplemented
        if other != other:
            return test(0, other)
        if test(-1, 0) != test(0, 0) and not self._reaches(operator.ge, other):
            return test(-1, 0)
        return (
            test(1, 0)
            if test(1, 0) != test(0, 0) and self._reaches(operator.gt, other)
            else test(0, 0)
        )

    return compare


class RoundedFloat(StandIn):
    """`rise(float(exact))`, or with no `rise` the float nearest to `exact`, such as `n / 3`.

    Rounding it to a whole number keeps order too, and gives one of the kind `int`.
    """

    __slots__ = ("_exact", "_rise")

    def __init__(
        self, exact: Any, rise: Callable[[float], float] | None = None, kind: type = float
    ) -> None:
        self.oracle, self.kind, self._exact, self._rise = exact.oracle, kind, exact, rise

    def _at(self, x: float) -> float:
        return self._rise(x) if self._rise else x

    def _plain(self, deed: str) -> float:
        return self._at(float(self._exact._plain(deed)))

    def _reaches(self, test: Comparison, constant: Any) -> bool:
        """`test(self, constant)`, for `>` or `>=`."""
        negative = test(self._at(0.0), constant)
        places = range(-_LAST_PLACE, 1) if negative else range(_LAST_PLACE + 1)
        found = bisect_left(places, True, key=lambda i: test(self._at(_float_at(i)), constant))
        if found in (0, len(places)):
            return negative
        below, least = _float_at(places[found] - 1), _float_at(places[found])
        middle = (Fraction(below) + Fraction(least)) / 2
        return bool(self._exact >= middle if float(middle) == least else self._exact > middle)

    def _is_coarse(self) -> bool:
        """Whether its values are too far apart for rounding to join two, or to pass a half."""
        return not self._rise and self._exact.denominator_of_values() <= _LARGEST_DENOMINATOR

    def _against_stand_in(self, test: Comparison, other: Any) -> bool:
        rounded = type(other) is RoundedFloat
        if self._is_coarse() and (other._is_coarse() if rounded else other.kind in (int, float)):
            return test(self._exact, other._exact if rounded else other)
        return test(self._plain(ROUNDING), other)

    __lt__, __le__ = _comparison(operator.lt), _comparison(operator.le)
    __gt__, __ge__ = _comparison(operator.gt), _comparison(operator.ge)
    __eq__, __ne__ = _comparison(operator.eq), _comparison(operator.ne)
    __hash__ = on_value(hash, ROUNDING)

    def __bool__(self) -> bool:
        return bool(self != 0)

    def _then(self, operation: Callable[[Any, Any], Any], other: Any) -> Any:
        if is_stand_in(other) or not isinstance(other, (int, float, Fraction)):
            return operation(self._plain(ROUNDING), other)
        if operation is not operator.add and other < 0:
            return -self._then(operation, -other)
        if not (other and math.isfinite(other)) and operation is not operator.add:
            return operation(self._plain(ROUNDING), other)
        kind = type(operation(self.kind(1), other))
        return RoundedFloat(self._exact, lambda x: operation(self._at(x), other), kind)

    def __add__(self, other: Any) -> Any:
        return self._then(operator.add, other)

    def __mul__(self, other: Any) -> Any:
        return self._then(operator.mul, other)

    def __truediv__(self, other: Any) -> Any:
        return self._then(operator.truediv, other)

    def __sub__(self, other: Any) -> Any:
        return self + -other

    def __rsub__(self, other: Any) -> Any:
        return -self + other

    __radd__, __rmul__ = __add__, __mul__
    __floordiv__, __mod__ = on_value(operator.floordiv, ROUNDING), on_value(operator.mod, ROUNDING)
    __divmod__ = on_value(divmod, ROUNDING)

    def __neg__(self) -> "RoundedFloat":
        return RoundedFloat(-self._exact, self._rise and (lambda x: -self._at(-x)), self.kind)

    def __pos__(self) -> "RoundedFloat":
        return self

    def __abs__(self) -> "RoundedFloat":
        return self if self >= 0 else -self

    def _whole(self, rounding: Callable[[Any], Any]) -> Any:
        if self._is_coarse():
            return rounding(self._exact)

        def rise(x: float) -> Any:
            return rounding(y) if abs(y := self._at(x)) < _HUGE else math.copysign(math.inf, y)

        return RoundedFloat(self._exact, rise, int)

    def __floor__(self) -> Any:
        return self._whole(math.floor)

    def __ceil__(self) -> Any:
        return self._whole(math.ceil)

    def __trunc__(self) -> Any:
        return self._whole(math.trunc)

    def __round__(self, digits: int | None = None) -> Any:
        return self._whole(round) if digits is None else round(self._plain(ROUNDING), digits)
