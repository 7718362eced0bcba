"""`Uniform`: a uniform float, of which no more is decided than the code has asked."""

import math
import sys
from collections.abc import Sequence
from fractions import Fraction
from types import WrapperDescriptorType
from typing import Any, NoReturn

from exactdice.arithmetic import is_formula
from exactdice.kernels.finite import whole_weights
from exactdice.simulations.abstractions._floats import is_float, required_exact, tagged
from exactdice.simulations.abstractions._lazy import (
    ARITHMETIC,
    Lazy,
    Options,
    define,
    is_lazy,
    plain_type_of,
    reflections,
)
from exactdice.simulations.abstractions._unknowns import Unknown, continuous, is_unknown
from exactdice.simulations.core import Refusal, current
from exactdice.simulations.snapshots import is_numpy_scalar, is_users

_RATIOS = (int, Fraction)
_ROUNDINGS = {"numpy.floor": math.floor, "numpy.ceil": math.ceil, "numpy.round": round}


class UnitInterval:
    """The part of [0, 1) in which a draw is known to lie. The ends may be formulas."""

    def __init__(self) -> None:
        self.low: Any = 0
        self.high: Any = 1

    def below(self, cut: object) -> bool:
        """Decide whether the draw is below `cut`."""
        under, over = cut - self.low, self.high - cut
        if type(under) in _RATIOS and type(over) in _RATIOS:
            if under <= 0 or over <= 0:
                return bool(under > 0)
            weights = under.numerator * over.denominator, over.numerator * under.denominator
        elif _never_negative(-under) or _never_negative(-over):
            return not _never_negative(-under)
        elif (self.low == 0 or _never_negative(under)) and (
            self.high == 1 or _never_negative(over)
        ):
            weights = under, over
        else:
            raise Refusal(
                "one draw is compared with two formulas whose order is not known",
                "Compare it with rising sums, as in p and then p + q, or use random.choices",
            )
        is_below = current().weighted(weights) == 0
        self.low, self.high = (self.low, cut) if is_below else (cut, self.high)
        return is_below


def _never_negative(value: Any) -> bool:
    """Whether a polynomial in probabilities has no negative coefficient."""
    if not is_formula(value):
        return bool(value >= 0)
    terms = value.expand().as_coefficients_dict()
    return bool(value.is_polynomial()) and all(c >= 0 for c in terms.values())


def chance_of(value: Any) -> Any:
    """A number as a ratio, a formula as it is, and None for anything else."""
    if type(value) in (int, float, Fraction):
        return required_exact(value)
    if is_lazy(value) and (type(value) is Uniform or is_unknown(value)):
        return None
    if not is_lazy(value) and is_formula(value):
        return value
    if is_users(type(value)) and type(type(value).__gt__) is not WrapperDescriptorType:
        return None  # Python would let it make the comparison.
    if type(value).__name__ == "Decimal" and value.is_finite():
        return Fraction(value)
    if (number := required_exact(value)) is None and is_lazy(value) and not value.can_change:
        value.plain()
    return number


class Uniform(Lazy):
    """offset + scale x u, where u is uniform on `interval`."""

    def __init__(
        self, interval: UnitInterval, scale: Any = 1, offset: Any = 0, plain_type: type = float
    ) -> None:
        self.interval, self.scale, self.offset, self.plain_type = (
            interval,
            scale,
            offset,
            plain_type,
        )

    def plain(self) -> NoReturn:
        continuous("a uniform float that is used in this way").plain()

    def example(self) -> object:
        return self.plain_type(0.5)

    def answer(self, name: str, arguments: Sequence[object], options: Options) -> object:
        if arguments or options:
            return NotImplemented
        if name in _ROUNDINGS:
            return sys.modules["numpy"].float64(_ROUNDINGS[name](self))  # type: ignore[operator]
        return (
            Uniform(self.interval, self.scale, self.offset) if name == "float" else NotImplemented
        )

    def _other(self, *_: object) -> Unknown:
        return continuous("this function of a uniform float")

    def _meets_numpy(self, other: object) -> bool:
        return self.plain_type is not float or is_numpy_scalar(plain_type_of(other))

    def _moved(self, scale: object, offset: object, other: object) -> Any:
        kind = sys.modules["numpy"].float64 if self._meets_numpy(other) else float
        return Uniform(self.interval, scale, offset, kind) if scale else kind(0)

    def _truth(self, truth: bool, other: object) -> Any:
        return sys.modules["numpy"].bool_(truth) if self._meets_numpy(other) else truth

    def __add__(self, other: object) -> Any:
        if (number := chance_of(other)) is None:
            return self._other()
        return self._moved(self.scale, self.offset + number, other)

    def __mul__(self, other: object) -> Any:
        if (number := chance_of(other)) is None or is_formula(number):
            return self._other()
        return self._moved(self.scale * number, self.offset * number, other)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Any:
        return self * -1

    def __pos__(self) -> "Uniform":
        return self

    def __sub__(self, other: object) -> Any:
        return -(-self + other)

    def __rsub__(self, other: object) -> Any:
        return -self + other

    def __truediv__(self, other: Any) -> Any:
        if (number := chance_of(other)) is None or is_formula(number):
            return self._other()
        if not number:
            return self.example() / other
        return self._moved(Fraction(self.scale, number), self.offset * Fraction(1, number), other)

    def __floordiv__(self, other: object) -> Any:
        quotient = self / other
        return quotient.plain_type(math.floor(quotient)) if type(quotient) is Uniform else quotient

    def __mod__(self, other: object) -> Any:
        whole = self // other
        return self - int(whole) * chance_of(other) if is_float(whole) else whole

    def __abs__(self) -> Any:
        return -self if self < 0 else self

    def _compared(self, other: Any, is_below: bool) -> Any:
        if (number := chance_of(other)) is None:
            if is_unknown(other):
                return other.derived()
            if is_lazy(other) or (hasattr(other, "__array__") and not is_float(other)):
                return continuous("the comparison of a uniform float with anything but a number")
            if is_users(type(other)):
                return NotImplemented
            example: Any = self.example()  # An infinity, a nan, or no number.
            return example < other if is_below else example > other
        if self.scale != 1 or self.offset != 0:
            number, is_below = (
                (number - self.offset) * Fraction(1, self.scale),
                is_below == (self.scale > 0),
            )
        return self._truth(self.interval.below(number) == is_below, other)

    def __lt__(self, other: object) -> Any:
        return self._compared(other, True)

    def __gt__(self, other: object) -> Any:
        return self._compared(other, False)

    __le__, __ge__ = __lt__, __gt__  # A tie has chance 0.

    def __eq__(self, other: Any) -> Any:
        if type(other) is Uniform:
            mine = self.interval, self.scale, self.offset
            return self._truth(mine == (other.interval, other.scale, other.offset), other)
        if is_unknown(other) or (hasattr(other, "__len__") and hasattr(other, "__array__")):
            return other.derived() if is_unknown(other) else self.plain()
        return NotImplemented if is_users(type(other)) else self._truth(False, other)

    def __ne__(self, other: object) -> Any:
        if is_users(type(other)):
            return NotImplemented
        equal = self == other
        return equal if is_unknown(equal) else self._truth(not equal, other)

    def __bool__(self) -> bool:
        return True

    def __floor__(self) -> int:
        interval = self.interval
        if any(map(is_formula, (interval.low, interval.high, self.offset))):
            self.plain()
        low, high = sorted(self.offset + self.scale * end for end in (interval.low, interval.high))
        first, stop = math.floor(low), math.ceil(high)
        if first == low and stop == high:
            whole: int = first + current().pick(stop - first)
        else:
            sizes = [min(n + 1, high) - max(n, low) for n in range(first, stop)]
            whole = first + current().weighted(whole_weights(sizes))
        ends = max(whole, low), min(whole + 1, high)
        interval.low, interval.high = sorted(Fraction(x - self.offset, self.scale) for x in ends)
        return whole

    def __ceil__(self) -> int:
        return math.floor(self) + 1

    def __int__(self) -> int:
        whole = math.floor(self)
        return whole + (whole < 0)

    __trunc__ = __int__

    def __round__(self, digits: int | None = None) -> Any:
        if digits is None:
            return math.floor(self + Fraction(1, 2))
        unit = Fraction(10) ** digits
        exact = round(self * unit) / unit
        return tagged(self.plain_type(exact), exact)


define(Uniform, [*ARITHMETIC, *reflections(ARITHMETIC)], lambda _: Uniform._other)
define(Uniform, ["hash"], lambda _: Uniform.plain)
