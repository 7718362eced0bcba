"""Formulas with powers (n + s)^(g n), such as n!/n^n and 1 - (1 - 1/n)^n.

Where n + s has a prime numerator q, that power holds q just g n times, and a factorial or a
rational function holds it only a few times. So each g is read from how often q divides a value.
"""

import math
from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from typing import Any

import sympy

from exactdice.arithmetic import to_sympy
from exactdice.formulas._combinations import Term, combination
from exactdice.formulas._fits import Fit, elementary, from_start, general_case
from exactdice.formulas._symbols import tidy_in, with_factorials_cancelled, with_lowest_terms

_SHIFTS = sorted({Fraction(top, bottom) for top in range(-3, 4) for bottom in (1, 2, 3)}, key=abs)
_MOST_SLOPE = 6
_LEAST_PRIME = 5
_MOST_COMBINED = 36  # The values that may fix a combination. There are many to try.

Slopes = dict[Fraction, int]
"""The g of each shift s, for the product of all (n + s)^(g n)."""


def with_powers(values: list[Any], n: Any, start: int, most: int) -> Fit | None:
    """Powers times an elementary formula, or a combination of powers over one denominator."""
    slopes = {s: g for s in _SHIFTS if (g := _slope(values[:most], start, s))}
    if any(abs(g) > _MOST_SLOPE for g in slopes.values()):
        return None
    skipped = max(math.floor(max((-s for s in slopes), default=0)) + 1, 0, start) - start
    if 2 * skipped > most:
        return None
    rest, first = values[skipped:], start + skipped
    indices = range(first, first + len(rest))
    quotients = [a / _value(slopes, i) for i, a in enumerate(rest, first)]
    if slopes and (fit := elementary(quotients, n, first, most - skipped)):
        factor = with_factorials_cancelled(general_case(fit.expression), n)
        formula, doubtful = _times_powers(slopes, n, factor), skipped + fit.used
    elif most > _MOST_COMBINED:
        return None
    else:
        fits = (combination(rest, x, n, first, most - skipped) for x in _bases(slopes, n, indices))
        if (fit := next(filter(None, fits), None)) is None:
            return None
        formula, doubtful = fit.expression, skipped
    # The slopes were read from all of the first `most` values.
    return Fit(from_start(formula, n, values[:doubtful], start), most)


def _slope(values: list[Any], start: int, shift: Fraction) -> int:
    """The g of (n + shift)^(g n), from the last index at which it shows."""
    for index, value in reversed(list(enumerate(values, start))):
        prime = (index + shift).numerator
        if index > 0 and value != 0 and prime >= _LEAST_PRIME and sympy.isprime(prime):
            content = value.as_content_primitive()[0]
            return round(Fraction(int(sympy.multiplicity(prime, abs(content))), index))
    return 0


def _value(slopes: Slopes, index: int) -> Any:
    return to_sympy(math.prod((index + s) ** g for s, g in slopes.items()) ** index)


def _bases(slopes: Slopes, n: Any, indices: range) -> Iterator[list[Term]]:
    """Terms that inclusion and exclusion gives: chances over (n + s)^(g n), or else counts."""
    shift = min(slopes, key=slopes.__getitem__, default=Fraction(0))
    is_count = slopes.get(shift, 0) >= 0
    shift, slope = (Fraction(0), 1) if is_count else (shift, -slopes[shift])

    def term(above: Fraction | None, g: int) -> Term:
        """(n + shift + above)^(g n) over the denominator; 1 over it if `above` is None."""
        powers = {shift: (slope if is_count else 0) - g}
        if above is not None:
            powers[shift + above] = powers.get(shift + above, 0) + g
        powers = {s: g for s, g in powers.items() if g}
        return Term([_value(powers, i) for i in indices], partial(_times_powers, powers, n))

    one, least, step = term(Fraction(0), slope), term(None, slope), Fraction(1, shift.denominator)
    for above in _SHIFTS[1:]:
        yield [one, term(above * step, slope)]
    yield [one, least]
    factorials = {sympy.factorial(slope * n), sympy.factorial(n) ** slope}
    for top in sorted(factorials, key=str):
        counts = [top.xreplace({n: i}) * x for i, x in zip(indices, least.values, strict=True)]
        yield [one, Term(counts, partial(lambda top, r: least.times(r * top), top))]
    for aboves in ((-1, -2), (-1, 1), (1, 2), (-1, -2, -3)):
        yield [one, *(term(j * step, g) for j in aboves for g in range(1, slope + 1))]


def _times_powers(slopes: Slopes, n: Any, factor: Any) -> Any:
    """`factor` times the powers, whose exponents take in as much of it as shortens the whole."""
    powers = [(n + to_sympy(s), g) for s, g in slopes.items()]
    if slopes and sum(slopes.values()) == 0:  # One base that tends to 1, such as 1 + 1/n.
        slope = math.gcd(*slopes.values())
        base = sympy.Mul(*(x ** (g // slope) for x, g in powers))
        powers = [(tidy_in(n, base), slope)]
    written = []
    for base, g in powers:
        choices = (
            (extra, with_lowest_terms(factor / base**extra, n))
            for extra in (0, -1, 1, -2, 2, -3, 3)
        )
        extra, factor = min(choices, key=lambda x: sympy.count_ops(x[1]) + bool(x[0]) / 2)
        near_one = 1 + tidy_in(n, base - 1) if not base.is_polynomial(n) else base
        written.append(near_one ** (g * n + extra))
    return sympy.Mul(*factor.as_content_primitive(), *written) if written else factor
