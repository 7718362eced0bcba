"""What a user's function holds in place of a number that depends on the outcome.

A `StandIn` refuses every use, and says which. Each subclass allows the uses that it can follow.
"""

import math
import operator
import sys
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from typing import TYPE_CHECKING, Any, NoReturn

from exactdice.dice.finite import Distribution
from exactdice.dice.unbounded.mapping._progressions import Run

ROUNDING = "does arithmetic with floats that round, where Fraction(1, 3) or // 3 is exact"
_PLAIN_INT = "uses the outcome as an index or a count, or hands it to code that needs a plain int"


def _refusing(deed: str) -> Callable[..., Any]:
    return lambda self, *_, **__: self._run.refuse(deed)


def is_stand_in(value: object) -> bool:
    """`isinstance` would be told the type of the number that it stands for."""
    return issubclass(type(value), StandIn)


def is_short(*numbers: int | Fraction) -> bool:
    """Whether floats hold these exactly, as they do halves, quarters and so on."""
    return all(2**20 % number.denominator == 0 for number in numbers)


class StandIn:
    """A value in one run, where a plain call would have one of the type `_kind`."""

    __slots__ = ("_kind", "_run")
    _kind: type
    _run: Run
    _adds_dice = True  # So a die leaves `die + stand_in` to the stand-in.

    if not TYPE_CHECKING:

        @property
        def __class__(self):
            """`isinstance` reads this. `Fraction` is told the truth, and so defers to us."""
            frame = sys._getframe(1)
            if frame.f_globals.get("__name__") == "abc":
                frame = frame.f_back
            return type(self) if frame.f_globals.get("__name__") == "fractions" else self._kind

        def __getattr__(self, name):
            if name in ("numerator", "denominator"):
                self._run.refuse(_PLAIN_INT)
            if hasattr(self._kind, name):
                self._run.refuse(f"asks for the outcome's {name}")
            raise AttributeError(f"{self._kind.__name__!r} object has no attribute {name!r}")

        __hash__ = _refusing(_PLAIN_INT)
        __str__ = __repr__ = __format__ = _refusing("turns the outcome into text")
        __reduce_ex__ = _refusing("copies or pickles the outcome")

    __index__ = _refusing(_PLAIN_INT)
    __int__ = _refusing("calls int() on the outcome, where math.trunc or // would do")
    __float__ = __complex__ = _refusing("turns the outcome into a float")
    __pow__ = _refusing("raises the outcome to a power")
    __rpow__ = __rlshift__ = __rrshift__ = _refusing("uses the outcome as an exponent")
    __rtruediv__ = __rfloordiv__ = __rmod__ = __rdivmod__ = _refusing("divides by the outcome")
    __or__ = __ror__ = __xor__ = __rxor__ = __invert__ = _refusing("works on the outcome's bits")
    __matmul__ = _refusing("rolls as many dice as the outcome, which x @ die does")


def _comparing(test: Callable[[Any, Any], bool]) -> Callable[["NearestFloat", Any], Any]:
    def compare(self: "NearestFloat", other: Any) -> Any:
        if is_stand_in(other) or not isinstance(other, (int, float, Fraction, Decimal)):
            self._run.refuse(ROUNDING)
        if not math.isfinite(other):
            return test(0, other)
        if self._exact > math.nextafter(other, math.inf):
            return test(1, 0)
        if self._exact < math.nextafter(other, -math.inf):
            return test(0, 1)
        return self._run.refuse(ROUNDING)  # Few outcomes come so close, so they get plain calls.

    return compare


class NearestFloat(StandIn):
    """The float nearest to an exact value, such as `n / 3`. Rounding never changes an order."""

    __slots__ = ("_exact",)

    def __init__(self, exact: Any) -> None:
        self._run, self._kind, self._exact = exact._run, float, exact

    def _near_a_whole(self, rounding: Callable[[Any], Any]) -> Any:
        """A float does not cross a whole number or a half, unless its exact value is very close."""
        if max(self._exact._slope.denominator, self._exact._offset.denominator) > 2**20:
            self._run.refuse(ROUNDING)
        return rounding(self._exact)

    def __floor__(self) -> Any:
        return self._near_a_whole(math.floor)

    def __ceil__(self) -> Any:
        return self._near_a_whole(math.ceil)

    def __trunc__(self) -> Any:
        return self._near_a_whole(math.trunc)

    def __round__(self, digits: int | None = None) -> Any:
        return self._near_a_whole(lambda exact: round(exact, digits))

    def __neg__(self) -> "NearestFloat":
        return NearestFloat(-self._exact)

    def __abs__(self) -> "NearestFloat":
        return NearestFloat(abs(self._exact))

    def __bool__(self) -> bool:
        return bool(self != 0)

    __lt__, __le__ = _comparing(operator.lt), _comparing(operator.le)
    __gt__, __ge__ = _comparing(operator.gt), _comparing(operator.ge)
    __eq__, __ne__ = _comparing(operator.eq), _comparing(operator.ne)
    __hash__ = __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = _refusing(ROUNDING)
    __truediv__ = __floordiv__ = __mod__ = __divmod__ = _refusing(ROUNDING)


class PlusDice(StandIn):
    """An unknown number plus a roll of some dice, such as `n + d(6)`."""

    __slots__ = ("_dice", "_number")

    def __init__(self, number: Any, dice: Distribution) -> None:
        self._run, self._kind, self._number, self._dice = number._run, type(dice), number, dice

    def __add__(self, other: Any) -> Any:
        if type(other) is PlusDice:
            return self._number + other._number + (self._dice + other._dice)
        if isinstance(other, Distribution):
            return self._number + (self._dice + other)
        return self._number + other + self._dice

    def __mul__(self, factor: Any) -> Any:
        if type(factor) is not int:
            self._refuse()
        return self._number * factor + self._dice * factor

    def __neg__(self) -> Any:
        return self * -1

    def __sub__(self, other: Any) -> Any:
        return self + -other

    def __rsub__(self, other: Any) -> Any:
        return -self + other

    def _refuse(self, *_: object) -> NoReturn:
        self._run.refuse("does more with the outcome plus a die than add to it and return it")

    __radd__, __rmul__ = __add__, __mul__
    __lt__ = __le__ = __gt__ = __ge__ = __eq__ = __ne__ = __bool__ = __hash__ = _refuse
    __abs__ = __truediv__ = __floordiv__ = __mod__ = _refuse
