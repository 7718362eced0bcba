"""The values that can be cited and checked: numbers, intervals and SymPy expressions."""

from fractions import Fraction
from typing import Any, TypeAlias

from exactdice.arithmetic import (
    Exact,
    Interval,
    Number,
    brief,
    is_number,
    is_sympy,
    power,
    to_rational,
    without_floats,
)
from exactdice.errors import InputError

Citable: TypeAlias = Number | Interval | Exact
"""What users may pass as an exact value."""

_GUARD_DIGITS = 15


def exact_value(value: Citable, what: str) -> Exact | Interval:
    """A user's value as a `Fraction`, an `Interval` of some width, or a formula with no float."""
    if isinstance(value, Interval):
        return value if value.low < value.high else value.low
    if is_number(value) and not isinstance(value, bool):
        return Fraction(to_rational(value, what))
    if is_sympy(value):
        return _formula(value, what)
    remedy = "such as Fraction(1, 3)"
    if hasattr(value, "cdf"):
        remedy = "such as P(die >= 4) or die.mean()"
    raise TypeError(
        f"{what} must be a number, a SymPy expression or an Interval, {remedy}, "
        f"not {brief(value)} ({type(value).__name__})"
    )


def is_infinite(value: Any) -> bool:
    """Whether it is SymPy's oo or -oo."""
    return is_sympy(value) and bool(value.is_Number and value.is_infinite)


def _formula(value: Any, what: str) -> Exact:
    import sympy

    if not isinstance(value, sympy.Expr) or value.is_Matrix:
        raise TypeError(f"{what} must be a single expression, such as 1 - p, not {brief(value)}")
    if value.has(sympy.nan, sympy.zoo):
        raise InputError(
            f"{what} {brief(value)} is undefined", remedy="look for a division by zero"
        )
    value = without_floats(value, f"a number in {what}")
    return exact_value(value, what) if value.is_Number else value


def worked_out(constant: Any) -> Exact | None:
    """A formula without symbols, with its sums done. None if one of them cannot be done.

    SymPy's numerical value of a sum is an extrapolation, which no digit here may rest on.
    """
    import sympy

    value = constant.doit()
    if value.has(sympy.Sum, sympy.Product, sympy.Integral, sympy.Limit):
        return None
    return exact_value(value, "the value")


def enclosure(constant: Any, digits: int) -> Interval:
    """Bounds on a value. For a worked-out formula they agree to about so many digits."""
    if isinstance(constant, (Fraction, Interval)):
        return constant if isinstance(constant, Interval) else Interval(constant, constant)
    import sympy

    try:
        near = constant.evalf(digits + _GUARD_DIGITS, strict=True, maxn=10 * digits + 2000)
    except sympy.PrecisionExhausted:  # Its terms cancel, most likely to nothing.
        near = sympy.simplify(constant)
    if not (near.is_Float or near.is_Rational):
        raise InputError(
            f"{brief(constant)} could not be evaluated as a real number",
            remedy="simplify it, or give an Interval that holds it",
        )
    middle = Fraction(to_rational(sympy.Rational(near), "the value"))
    reach = abs(middle) / power(10, digits) if near.is_Float else 0
    return Interval(middle - reach, middle + reach)
