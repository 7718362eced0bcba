"""An unknown whole number, on which a user's function is run to learn it for every outcome at once.

The unknown stands for `slope * i + offset`, where the index i ranges over a progression. When a
comparison, `//` or `%` does not come out alike for all of them, the progression is narrowed to a
part on which it does, and the other parts are set aside for runs of their own.
"""

import math
import operator
import sys
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from numbers import Integral, Rational
from typing import Any

from exactdice.dice.finite import Distribution
from exactdice.dice.unbounded.mapping._containers import HASHED, searched
from exactdice.dice.unbounded.mapping._progressions import Run
from exactdice.dice.unbounded.mapping._stand_ins import (
    ROUNDING,
    NearestFloat,
    PlusDice,
    StandIn,
    is_short,
    is_stand_in,
)

_WIDENING = (int, Fraction, float)
_PLAIN = (int, float, Fraction, str, type(None))
_LONGEST_RANGE = 1_000_000


def in_range(n: Any, faces: range) -> bool:
    """`n in faces`, without comparing n with each."""
    faces = faces[:: 1 if faces.step > 0 else -1]
    return bool(faces.start <= n < faces.stop and (n - faces.start) % faces.step == 0)


def _comparing(test: Callable[[Any, Any], bool]) -> Callable[["Unknown", Any], Any]:
    def compare(self: "Unknown", other: Any) -> Any:
        if type(other) is Unknown:
            self._require_same_run(other)
            return self._compared(test, self._slope - other._slope, self._offset - other._offset)
        if is_stand_in(other):
            return NotImplemented
        if isinstance(other, (float, Decimal)) and not math.isfinite(other):
            return test(0, other)
        if isinstance(other, (float, Decimal)):
            other = Fraction(other)  # Python compares these with an int exactly.
        if (line := self._line(other)) is None:
            return NotImplemented
        return self._compared(test, self._slope, self._offset - line[1])

    return compare


class Unknown(StandIn):
    """`slope * i + offset`, where a plain call would have a number of the type `kind`."""

    __slots__ = ("_offset", "_slope")

    def __init__(self, run: Run, slope: Any, offset: Any, kind: type = int) -> None:
        self._run, self._slope, self._offset, self._kind = run, slope, offset, kind

    def _made(self, slope: Any, offset: Any, kind: type) -> Any:
        """A result. One that no longer depends on the index is a plain number."""
        kind = max(kind, self._kind, key=_WIDENING.index)
        return Unknown(self._run, slope, offset, kind) if slope else kind(offset)

    def _require_same_run(self, other: "Unknown") -> None:
        if other._run is not self._run:
            deed = "combines the outcome with that of another call or another unbounded die"
            other._run.refusal = other._run.refusal or deed
            self._run.refuse(deed)

    def _line(self, other: Any) -> tuple[Any, Any, type] | None:
        """The slope, offset and kind of another operand, or None if it is no number."""
        if type(other) is Unknown:
            self._require_same_run(other)
            return other._slope, other._offset, other._kind
        if type(other) is NearestFloat:
            self._run.refuse(ROUNDING)
        if isinstance(other, Distribution):
            self._run.refuse("does more with the outcome and a die than add or subtract them")
        if isinstance(other, (int, Integral)):
            return 0, int(other), int
        if isinstance(other, Rational):
            return 0, Fraction(int(other.numerator), int(other.denominator)), Fraction
        if isinstance(other, float) and math.isfinite(other):
            return 0, Fraction(other), float
        if hasattr(other, "__complex__") or hasattr(other, "__float__"):
            self._run.refuse(f"combines the outcome with a {type(other).__name__}")
        return None

    def _arithmetic(self, slope: Any, offset: Any, other: tuple[Any, Any, type], kind: type) -> Any:
        """The result of an operation with the line `other`, which a float may have to round."""
        if float not in (kind, self._kind):
            return self._made(slope, offset, kind)
        self._require_floats(other)
        if is_short(slope, offset):
            return self._made(slope, offset, kind)
        return NearestFloat(Unknown(self._run, slope, offset, Fraction)) if slope else float(offset)

    def _require_floats(self, other: tuple[Any, Any, type]) -> None:
        """Refuse an operand that is rounded on its way into a float."""
        for slope, offset, kind in ((self._slope, self._offset, self._kind), other):
            if kind is Fraction and not is_short(slope, offset):
                self._run.refuse(ROUNDING)

    def _compared(self, test: Callable[[Any, Any], bool], slope: Any, offset: Any) -> bool:
        """`test(slope * i + offset, 0)`, on indexes that are narrowed until they agree on it."""
        run = self._run
        start, step, size = indexes = run.indexes
        if slope and size != 1:
            root, rest = divmod(-(slope * start + offset), slope * step)
            if test not in (operator.eq, operator.ne):
                run.cut(root + bool(rest or test(0, 0) != test(slope, 0)))
            elif not rest and root + 1 == size:
                run.keep(indexes._replace(size=root), indexes.rest(root))
            elif not rest:
                run.cut(root + 1)
        return test(slope * run.indexes.start + offset, 0)

    __lt__, __le__ = _comparing(operator.lt), _comparing(operator.le)
    __gt__, __ge__ = _comparing(operator.gt), _comparing(operator.ge)
    _equals, __ne__ = _comparing(operator.eq), _comparing(operator.ne)

    def __eq__(self, other: object) -> Any:
        """A range asks this of each face in turn, so a long one is answered for all at once."""
        run = self._run
        run.equality_tests += 1
        if run.equality_tests % 64 == 0 and type(faces := searched(sys._getframe(1))) is range:
            if faces[_LONGEST_RANGE:]:
                deed = f"searches a range of over {_LONGEST_RANGE:,} faces, where < would do"
                run.refuse(deed, endless=True)
            return in_range(self, faces)
        return self._equals(other)

    def __bool__(self) -> bool:
        return self._compared(operator.ne, self._slope, self._offset)

    def __add__(self, other: Any) -> Any:
        if type(other) is PlusDice:
            return other + self
        if isinstance(other, Distribution):
            return PlusDice(self, other)
        if (line := self._line(other)) is None:
            return NotImplemented
        return self._arithmetic(self._slope + line[0], self._offset + line[1], line, line[2])

    def __sub__(self, other: Any) -> Any:
        known = isinstance(other, Distribution) or self._line(other) is not None
        return -(-self + other) if known else NotImplemented

    def __rsub__(self, other: Any) -> Any:
        return (-self).__add__(other)

    def __mul__(self, other: Any) -> Any:
        if (line := self._line(other)) is None:
            return NotImplemented
        if line[0]:
            self._run.refuse("multiplies the outcome by itself")
        return self._arithmetic(self._slope * line[1], self._offset * line[1], line, line[2])

    __radd__, __rmul__ = __add__, __mul__

    def _divisor(self, other: Any) -> tuple[Fraction, type]:
        if (line := self._line(other)) is None:
            raise TypeError(f"a number cannot be divided by a {type(other).__name__}")
        if line[0]:
            self._run.refuse("divides by the outcome")
        if not line[1]:
            raise ZeroDivisionError("division by zero")
        return Fraction(line[1]), line[2]

    def __truediv__(self, other: Any) -> Any:
        divisor, kind = self._divisor(other)
        line, kind = (0, divisor, kind), float if kind is self._kind is int else kind
        return self._arithmetic(self._slope / divisor, self._offset / divisor, line, kind)

    def _floor(self, divisor: Fraction | int) -> tuple[Any, Any]:
        """The slope and offset of floor(self / divisor), once the indexes make it linear."""
        slope, offset = Fraction(self._slope, divisor), Fraction(self._offset, divisor)
        start, step, size = indexes = self._run.indexes
        first = math.floor(slope * start + offset)
        if size and first == math.floor(slope * indexes.at(size - 1) + offset):
            return 0, first
        if (period := (slope * step).denominator) > 1:
            self._run.thin(period)
        return slope, first - slope * start

    def __divmod__(self, other: Any) -> tuple[Any, Any]:
        divisor, kind = self._divisor(other)
        if float in (kind, self._kind) and not is_short(self._slope, self._offset, divisor):
            self._run.refuse(ROUNDING)
        slope, offset = self._floor(divisor)
        rest = self._made(self._slope - slope * divisor, self._offset - offset * divisor, kind)
        whole = float if float in (kind, self._kind) else int
        return Unknown(self._run, slope, offset, whole) if slope else whole(offset), rest

    def __floordiv__(self, other: Any) -> Any:
        return divmod(self, other)[0]

    def __mod__(self, other: Any) -> Any:
        return divmod(self, other)[1]

    def __floor__(self) -> Any:
        slope, offset = self._floor(1)
        return Unknown(self._run, slope, offset) if slope else int(offset)

    def __ceil__(self) -> Any:
        return -math.floor(-self)

    def __trunc__(self) -> Any:
        return math.floor(self) if self >= 0 else math.ceil(self)

    def __round__(self, digits: int | None = None) -> Any:
        if digits is not None:
            self._run.refuse("rounds the outcome to a number of digits")
        nearest = math.floor(self + Fraction(1, 2))
        return nearest - 1 if nearest - self == Fraction(1, 2) and nearest % 2 else nearest

    def __neg__(self) -> "Unknown":
        return Unknown(self._run, -self._slope, -self._offset, self._kind)

    def __pos__(self) -> "Unknown":
        return self

    def __abs__(self) -> "Unknown":
        return self if self >= 0 else -self

    def __and__(self, mask: Any) -> Any:
        if not (type(mask) is self._kind is int and mask >= 0):
            self._run.refuse("works on the outcome's bits")
        low = self % (1 << mask.bit_length())
        return low & mask if type(low) is int else self._run.refuse("works on the outcome's bits")

    __rand__ = __and__

    def __lshift__(self, places: int) -> Any:
        return self * (1 << places)

    def __rshift__(self, places: int) -> Any:
        return self // (1 << places)

    def __hash__(self) -> int:
        """In a set or a dict, n is compared with each key. If it is none, any hash will do."""
        keys = searched(sys._getframe(1))
        if type(keys) not in HASHED or not all(issubclass(type(key), _PLAIN) for key in keys):
            self._run.refuse(
                "hands the outcome to a cache, a die or a formula, or looks it up in a set or a "
                "dict that cannot be read (keep a plain set or dict of numbers in a variable)"
            )
        return next((hash(key) for key in keys if self._equals(key) is True), 0)
