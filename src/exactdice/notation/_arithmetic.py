"""Operators and functions on distributions, of which a number is one with a single outcome.

Whatever would blow up is refused first.
"""

import math
import operator
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import reduce
from typing import Any

from exactdice.arithmetic import power_bits
from exactdice.dice import (
    Die,
    Distribution,
    Fractional,
    P,
    Quotient,
    apply,
    cleared,
    highest,
    lowest,
    multiplied,
    over,
    product_bottom,
    remainder,
    top_and_bottom,
)
from exactdice.errors import InputError
from exactdice.limits import require_memory, require_states, table_bytes
from exactdice.notation._modifier_meanings import COMPARISONS
from exactdice.notation._notation_text import CHANGES

MOST_DIGITS = 100_000

ROUNDINGS: dict[str, Callable[[Any], Any]] = {
    "floor": math.floor,
    "ceil": math.ceil,
    "round": lambda number: math.floor(number + Fraction(1, 2)),
    "abs": abs,
}

_OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "*": operator.mul,
    "/": Fraction,
    "%": lambda a, b: a - b * math.trunc(Fraction(a, b)),
    "**": lambda a, b: Fraction(a) ** b,
}
_MOST_BITS = MOST_DIGITS * 3322 // 1000
_MOST_FACTORS = 20
_CUT = f"give them an upper end, as in min(d6!, 30){CHANGES}"
_FROM_ZERO = f"from 0, as in max(1, d6 - 1){CHANGES}"


def constant(value: Fractional) -> int | Fraction | None:
    """The only outcome of a distribution, or None if it has several."""
    return value.quantile(1) if isinstance(value, Die) and len(value.outcomes()) == 1 else None


def finite(value: Fractional, what: str) -> Die:
    """A distribution that must be a `Die`. `what` names it in the error."""
    if not isinstance(value, Die):
        raise InputError(f"{what} cannot be exploding dice", remedy=_CUT)
    return value


def whole(value: Fractional) -> Distribution:
    """A value that must be a distribution."""
    if isinstance(value, Quotient):
        raise InputError(
            "a total of exploding dice is in whole numbers, and this one has fractions",
            remedy=f"ask for a chance, a mean or a quantile of it, or use floor(...){CHANGES}",
        )
    return value


def total(values: Sequence[Fractional]) -> Fractional:
    """The sum of values, added in pairs so that few of the sums are long."""
    terms, bottom = cleared(values)
    while len(terms) > 1:
        terms = [reduce(_add, terms[i : i + 2]) for i in range(0, len(terms), 2)]
    return over(terms[0], bottom)


def _add(a: Distribution, b: Distribution) -> Distribution:
    if (x := constant(a)) and (y := constant(b)) and x.denominator * y.denominator > 1:
        _require_digits(_bits(x) + _bits(y))
    return a + b


def combined(symbol: str, a: Fractional, b: Fractional, dialect: str | None) -> Fractional:
    """`a * b`, `a / b`, `a % b` or `a ** b`."""
    if not (isinstance(a, Die) and isinstance(b, Die)):
        swap = symbol == "*" and isinstance(a, Die)
        return _with_exploding(symbol, *((b, a) if swap else (a, b)), dialect)
    left, right = a.outcomes(), b.outcomes()
    _require_divisor(symbol, right)
    bits = _power_bits(left, right) if symbol == "**" else _bits(*left) + _bits(*right)
    _require_digits(bits)
    if len(left) > 1 and len(right) > 1:
        require_states(len(left) * len(right), "this pair of rolls")
    require_memory(table_bytes(len(left) * len(right), 4 * bits), "this arithmetic")
    _require_remainder(symbol, min(left[0], right[0]) < 0, dialect)
    return apply(_OPERATORS[symbol], a, b)


def _require_divisor(symbol: str, numbers: Sequence[Any]) -> None:
    if symbol in ("/", "%") and 0 in numbers:
        raise InputError("the divisor can be 0", remedy=f"keep it {_FROM_ZERO}")


def _require_remainder(symbol: str, negative: bool, dialect: str | None) -> None:
    if symbol == "%" and dialect is None and negative:
        raise InputError(
            "tools differ over the remainder of a negative number",
            remedy="add a multiple of the divisor first for a remainder of 0 or more, or choose "
            "the dialect 'roll20' or 'foundry', in which -3 % 2 is -1",
        )


def _with_exploding(
    symbol: str, exploding: Fractional, other: Fractional, dialect: str | None
) -> Fractional:
    """`*`, `/` or `%`, with exploding dice on the left."""
    if symbol == "**" or not isinstance(other, Die):
        raise InputError(
            f"this use of {symbol} is not supported on exploding dice, which may only be "
            "multiplied or divided by numbers and by dice that do not explode",
            remedy=_CUT,
        )
    if len(numbers := other.outcomes()) > _MOST_FACTORS:
        most = f"a roll of {_MOST_FACTORS} outcomes at most"
        raise InputError(f"exploding dice may be multiplied or divided by {most}", remedy=_CUT)
    _require_divisor(symbol, numbers)
    if symbol == "%":
        is_negative = numbers[0] < 0 or bool(top_and_bottom(exploding)[0].cdf(-1))
        _require_remainder(symbol, is_negative, dialect)
        return remainder(exploding, other)
    factors = other if symbol == "*" else other.map(lambda number: 1 / Fraction(number))
    _require_digits(_bits(*numbers) + _bits(product_bottom(exploding, factors)))
    return multiplied(exploding, factors)


def _power_bits(bases: Sequence[Any], exponents: Sequence[Any]) -> int:
    if any(exponent.denominator > 1 for exponent in exponents):
        raise InputError("a root is seldom a fraction", remedy="make the exponent a whole number")
    if exponents[0] < 0 and 0 in bases:
        raise InputError("0 has no negative power", remedy=f"keep the base {_FROM_ZERO}")
    base = max(max(abs(number.numerator), number.denominator) for number in bases)
    return power_bits(base, max(-exponents[0], exponents[-1]))


def _bits(*numbers: int | Fraction) -> int:
    return max(part.bit_length() for number in numbers for part in number.as_integer_ratio())


def _require_digits(bits: int) -> None:
    if bits > _MOST_BITS:
        cause = f"this would make a number of more than about {MOST_DIGITS:,} digits"
        raise InputError(f"{cause}, which is the limit", remedy="use smaller numbers")


def rounded(name: str, value: Fractional) -> Fractional:
    """`floor`, `ceil`, `round` or `abs` of a value."""
    if isinstance(value, Die):
        return value.map(ROUNDINGS[name])
    if name == "abs":
        return abs(value)
    if not isinstance(value, Quotient):
        return value
    return {"floor": value.floor, "ceil": value.ceil, "round": value.round}[name]()


def max_or_min(name: str, values: Sequence[Fractional]) -> Fractional:
    """`max` or `min` of values."""
    tops, bottom = cleared(values)
    return over(highest(*tops) if name == "max" else lowest(*tops), bottom)


def compared(symbols: Sequence[str], values: Sequence[Fractional]) -> Die:
    """The die of 1 for true and 0 for false, for `a < b`, or `a < b < c` with one roll of `b`."""
    ends = [constant(value) for value in values[::2]]
    if symbols[1:] and ({symbol[0] for symbol in symbols} not in ({"<"}, {">"}) or None in ends):
        raise InputError("a range has a number at each end, in order, as in 3 <= 2d6 <= 5")
    rolls = [roll for roll in values if not isinstance(roll, Quotient)]
    if len(rolls) < len(values):
        rolls, _ = cleared(values)
    # Unless a range is empty, a roll fails one comparison at most: P(A and B) = P(A) + P(B) - 1.
    failing = min(1, sum(1 - chance for chance in map(_chance, symbols, rolls, rolls[1:])))
    return Die({0: failing, 1: 1 - failing})


def _chance(symbol: str, a: Distribution, b: Distribution) -> Fraction:
    """P(a < b), or the chance of another comparison."""
    if symbol in ("=", "!="):
        return P(a.eq(b) if symbol == "=" else a.ne(b))
    return P(COMPARISONS[symbol](a, b))
