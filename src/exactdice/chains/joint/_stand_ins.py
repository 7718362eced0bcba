"""`Count`: what a predicate is given in place of a number that depends on unbounded counts."""

import math
import operator
import sys
from collections.abc import Callable
from fractions import Fraction
from typing import Any, NoReturn, Protocol

from exactdice.arithmetic import is_number, to_rational
from exactdice.chains.totals import Linear, as_linear
from exactdice.dice import HASHED, in_range, searched


class Oracle(Protocol):
    """The two questions to which all that is done with a `Count` comes down."""

    def sign(self, part: Linear) -> Any: ...
    def remainder(self, part: Linear, divisor: Any) -> Any: ...


class Unfollowed(BaseException):
    """A predicate did something else with a count. Its `except Exception` does not catch this."""


def _comparison(compare: Callable[[Any, int], bool]) -> Callable[["Count", object], Any]:
    def method(self: "Count", other: object) -> Any:
        if type(other) is not Count and not is_number(other):
            return NotImplemented
        if type(other) is float and math.isinf(other):
            return compare(-other, 0)
        return compare(self._oracle.sign((self - other)._part), 0)

    return method


def _unfollowed(what: str) -> Callable[..., NoReturn]:
    def method(*_: object) -> NoReturn:
        raise Unfollowed(f"it {what}")

    return method


class Count:
    """A stand-in for a number that depends on the counts."""

    __slots__ = ("_oracle", "_part")

    def __init__(self, oracle: Oracle, part: Linear) -> None:
        self._oracle, self._part = oracle, part

    def __add__(self, other: Any) -> "Count":
        part = other._part if type(other) is Count else as_linear(other)
        return Count(self._oracle, self._part.plus(part))

    def __mul__(self, other: Any) -> "Count":
        return Count(self._oracle, self._part.times(_constant(other)))

    def __sub__(self, other: Any) -> "Count":
        return self.__add__(-other)

    def __rsub__(self, other: Any) -> "Count":
        return (-self).__add__(other)

    def __neg__(self) -> "Count":
        return self * -1

    def __pos__(self) -> "Count":
        return self

    def __abs__(self) -> "Count":
        return -self if self < 0 else self

    def __truediv__(self, other: Any) -> "Count":
        return self * (1 / Fraction(_constant(other)))

    def __mod__(self, other: Any) -> Any:
        return self._oracle.remainder(self._part, _constant(other))

    def __floordiv__(self, other: Any) -> "Count":
        return self.__sub__(self % other).__truediv__(other)

    def __divmod__(self, other: Any) -> tuple["Count", Any]:
        return self // other, self % other

    def __bool__(self) -> bool:
        return bool(self._oracle.sign(self._part))

    def __floor__(self) -> "Count":
        return self // 1

    def __ceil__(self) -> "Count":
        return -(-self // 1)

    def __eq__(self, other: object) -> Any:
        """A range asks this of each member in turn, so it is answered for all at once."""
        if type(members := searched(sys._getframe(1))) is range and other == members[0]:
            return in_range(self, members)
        return False if type(members) is range else self._equals(other)

    def __hash__(self) -> int:
        """In a set or a dict, it is compared with each key. If it is none, any hash will do."""
        keys = searched(sys._getframe(1))
        if type(keys) not in HASHED or not all(is_number(k) or type(k) is str for k in keys):
            raise Unfollowed("it looks a count up in a set or a dict, where a list would do")
        return next((hash(key) for key in keys if self._equals(key) is True), 0)

    __radd__, __rmul__ = __add__, __mul__
    __lt__, __le__ = _comparison(operator.lt), _comparison(operator.le)
    __gt__, __ge__ = _comparison(operator.gt), _comparison(operator.ge)
    _equals, __ne__ = _comparison(operator.eq), _comparison(operator.ne)
    __index__ = __float__ = _unfollowed("needs a count's value")
    __repr__ = __format__ = _unfollowed("turns a count into text")
    __class__ = property(_unfollowed("asks for a count's type"))


def _constant(value: Any) -> Any:
    if type(value) is Count:
        raise Unfollowed("it multiplies or divides one count by another")
    return to_rational(value, "a constant")
