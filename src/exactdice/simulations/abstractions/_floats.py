"""Floats. Each is Python's own, and so is every decision on it. It also has an exact value.

That is what arithmetic on the written decimals would give, and it serves as a chance or a result.
A plain float means the decimal or the small fraction that rounds to it. Any other is a `Real`.
"""

import functools
import math
import operator
import sys
from collections.abc import Callable, Hashable
from fractions import Fraction
from numbers import Rational
from typing import Any

from exactdice.arithmetic import whole_if_possible
from exactdice.simulations.abstractions._lazy import Lazy
from exactdice.simulations.abstractions._unknowns import Cause, Unknown
from exactdice.simulations.core import Site, current
from exactdice.simulations.snapshots import Freezer, SelfFreezing, constant, is_numpy_scalar

Ratio = int | Fraction
_WRITTEN_DIGITS, _LARGEST_DENOMINATOR, _LARGEST_POWER = 12, 10**6, 100_000


class Tagged(SelfFreezing):
    """A float with its `exact` value, or with None if that is irrational or has been lost."""

    exact: Ratio | None
    plain_type: type

    def frozen(self, freezer: Freezer, site: Site) -> Hashable:
        if freezer.less and self.exact is not None:
            return freezer.less[float](freezer, self, site)
        return self.whole()

    def whole(self) -> Hashable:
        return constant, (Tagged.__name__, self.plain_type.__name__, self.exact), self

    def __deepcopy__(self, memo: object = None) -> "Tagged":
        return self

    __copy__ = __deepcopy__


class Real(Tagged, float):
    plain_type = float


@functools.cache
def _tagged_type(kind: type) -> Any:
    return Real if kind is float else type(kind.__name__, (kind, Tagged), {"plain_type": kind})


def is_float(value: object) -> bool:
    """Whether it is Python's float or NumPy's, and is not lazy."""
    return issubclass(type(value), float)


def untagged(value: Any) -> Any:
    return value.plain_type(value) if issubclass(type(value), Tagged) else value


def tagged(value: object, exact: Ratio | None) -> Any:
    """A float that has this exact value."""
    value = untagged(value)
    if not math.isfinite(value) or (exact is not None and _decimal(value) == exact):
        return value
    made = _tagged_type(value.__class__)(value)
    made.exact = None if exact is None else whole_if_possible(Fraction(exact))
    return made


def computed(value: Any) -> Any:
    """A float from a function that may be irrational. Only a short decimal is taken for exact."""
    return tagged(value, _decimal(value)) if math.isfinite(value) else value


def written(value: object) -> Any:
    """A constant of the source, in which a float is the decimal that was written."""
    if type(value) is tuple:
        return tuple(map(written, value))
    if type(value) is str:
        return sys.intern(value)
    return (
        tagged(value, Fraction(repr(value)))
        if type(value) is float and math.isfinite(value)
        else value
    )


@functools.lru_cache(maxsize=4096)
def _decimal(value: float) -> Ratio | None:
    text = f"{value:.{_WRITTEN_DIGITS}g}"
    if float(text) == value:
        return whole_if_possible(Fraction(text))
    return int(value) if value.is_integer() and abs(value) < 2**53 else None


@functools.lru_cache(maxsize=4096)
def _read(value: float) -> Ratio | None:
    if not math.isfinite(value):
        return None
    if (decimal := _decimal(value)) is not None:
        return decimal
    near = Fraction(value).limit_denominator(_LARGEST_DENOMINATOR)
    return near if float(near) == value and abs(near.numerator) < 10**9 else None


def exact_number(value: Any) -> Ratio | None:
    """The exact value of a number, or None if it has none that is known."""
    kind = type(value)
    if kind is int or kind is Fraction:
        return value  # type: ignore[no-any-return]
    if kind is float:
        return _read(value)
    if issubclass(kind, (Tagged, Lazy)):
        exact = vars(value).get("exact") if kind.__dictoffset__ else None
        return exact if type(exact) in (int, Fraction) else None
    if issubclass(kind, Rational):
        return whole_if_possible(Fraction(int(value.numerator), int(value.denominator)))
    if issubclass(kind, float):
        return _read(float.__float__(value))
    if is_numpy_scalar(kind) and value.dtype.kind in "bf":
        return _read(float(value))
    return None


def required_exact(value: Any) -> Ratio | None:
    """The same, for a chance or a result. A float with no exact value is refused."""
    exact = exact_number(value)
    if exact is None and is_float(value) and math.isfinite(value):
        reason = f"the float {float(value)!r} is rounded, and its exact value is not known"
        Unknown(Cause(reason, "Write it as a Fraction, or as a short decimal")).plain()
    return exact


def is_unrounded(value: float) -> bool:
    """Whether a float is its exact value, with bits to spare for sums."""
    exact = exact_number(value)
    return (
        exact is not None and exact == value and exact.denominator <= 2**20 and abs(value) < 2**32
    )


def with_exact(function: Callable[..., Any], result: float, *operands: object) -> Any:
    """The float that an operator has given, with the exact value of that operation."""
    exact = [exact_number(operand) for operand in operands]
    if None in exact or not math.isfinite(result):
        return computed(result)
    values: list[Any] = exact
    if function is operator.floordiv or function is operator.mod:
        if not (values[1] and math.isfinite(quotient := operator.floordiv(*operands))):
            return computed(result)
        note_rounding(quotient, values[0] // values[1])
        values = [int(quotient), values[0] - int(quotient) * values[1]]
        return tagged(result, values[function is operator.mod])
    if function is operator.truediv:
        return tagged(result, Fraction(*values) if values[1] else None)
    return tagged(result, _power(*values) if function is operator.pow else function(*values))


def _power(base: Ratio, exponent: Ratio) -> Ratio | None:
    bits = base.numerator.bit_length() + base.denominator.bit_length()
    if bits * abs(exponent.numerator) > _LARGEST_POWER * exponent.denominator or (
        not base and exponent < 0
    ):
        return None
    if exponent.denominator > 1:
        if base < 0 or bits > sys.float_info.max_exp:
            return None
        root = Fraction(*(round(n ** (1 / exponent.denominator)) for n in base.as_integer_ratio()))
        if exponent.denominator > 100 or root**exponent.denominator != base:
            return None
        base = root
    return Fraction(base) ** exponent.numerator


def note_rounding(decided: object, exactly: object) -> None:
    """Note the line, if rounding has changed a decision there."""
    if decided != exactly:
        run = current()
        run.roundings.add(run.place())
