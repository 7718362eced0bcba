"""Closed forms for a recurrence with polynomial coefficients, from its hypergeometric solutions.

Those are the solutions h for which h(n + 1)/h(n) is rational. Petkovšek's algorithm writes that
ratio as z A(n)/B(n) C(n + 1)/C(n), where A divides c[0](n), B divides c[r](n - r + 1), and C is a
polynomial. Here z is rational, and A and B have only linear factors.
"""

import math
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate, islice, pairwise, product
from operator import mul
from typing import Any, NamedTuple

import sympy

from exactdice.arithmetic import brief, is_finite, tidy, to_sympy
from exactdice.formulas._combinations import Term, combination, harmonic, plain_term
from exactdice.formulas._fits import elementary, from_start, running_product
from exactdice.formulas._holonomic import Recurrence, integer_roots
from exactdice.formulas._relations import Values, first_relation
from exactdice.formulas._symbols import bound_symbol, tidy_in, with_factorials_cancelled

_MOST_DEGREE = 8  # Of C.
_MOST_PAIRS = 300  # Of A and B.
_SPARE = 10  # The values that a closed form must match, beyond those that fix it.


class _HypergeometricTerm(NamedTuple):
    """h(n) = C(n) times the running product of z A(n)/B(n)."""

    z: Any
    above: Any
    below: Any
    polynomial: Any


def closed(recurrence: Recurrence, values: list[Any], n: Any) -> Any | None:
    """The sequence as a total of hypergeometric terms, or as one of them times a `Sum`."""
    one, start = sympy.Poly(1, n), recurrence.start
    solutions = list(_solutions(recurrence.c)) if recurrence.c[0].domain.is_QQ else []
    if solutions and (formula := _total(solutions, values, n, start)) is not None:
        return formula
    for solution in [_HypergeometricTerm(sympy.Integer(1), one, one, one), *solutions]:
        if (formula := _times_sum(solution, values, n, start)) is not None:
            return formula
    return None


def _solutions(c: list[Any]) -> Iterator[_HypergeometricTerm]:
    order, c = len(c) - 1, [x.to_ring() for x in c]
    if c[0].is_zero:
        return
    pairs = product(_divisors(c[0]), _divisors(c[-1].shift(1 - order)))
    for above, below in islice(sorted(pairs, key=lambda x: (x[0] * x[1]).degree()), _MOST_PAIRS):
        if above.gcd(below).degree() > 0:
            continue
        # C solves the sum of z^i p[i](n) C(n + i) = 0, whose leading terms must cancel.
        p = [
            math.prod((above.shift(j) if j < i else below.shift(j) for j in range(order)), start=x)
            for i, x in enumerate(c)
        ]
        top = max(x.degree() for x in p)
        for z in sympy.Poly([x.nth(top) for x in reversed(p)], sympy.Dummy("z")).ground_roots():
            scaled = [x * (z.p**i * z.q ** (order - i)) for i, x in enumerate(p)]
            if z and (polynomial := _polynomial_solution(scaled, top)) is not None:
                yield _HypergeometricTerm(z, above, below, polynomial)


def _divisors(polynomial: Any) -> list[Any]:
    """The products of its linear factors, or the first few hundred."""
    powers = [
        [f**i for i in range(e + 1)] for f, e in polynomial.factor_list()[1] if f.degree() == 1
    ]
    return [math.prod(x, start=polynomial.one) for x in islice(product(*powers), _MOST_PAIRS)]


def _polynomial_solution(p: list[Any], degree: int) -> Any | None:
    """The polynomial C of least degree with the sum of p[i](n) C(n + i) = 0."""
    points = [[int(x.eval(row)) for x in p] for row in range(degree + _MOST_DEGREE + 2)]

    def entry(_: list[Any], row: int, column: int) -> int:
        return sum(x * int((row + i) ** column) for i, x in enumerate(points[row]))

    relation = first_relation(Values([]), entry, len(points), _MOST_DEGREE + 1)
    return relation and sympy.Poly.from_list(relation.coefficients[::-1], p[0].gen, domain=sympy.QQ)


def _total(
    solutions: list[_HypergeometricTerm], values: list[Any], n: Any, start: int
) -> Any | None:
    """A combination of the solutions, of which those with a rational ratio count as one."""
    first = max(start, 0)
    rest, ratios = values[first - start :], dict.fromkeys(_simplest_ratio(x, n) for x in solutions)
    terms: list[Term] = [plain_term(*_product(r, n, first, len(rest))) for r in ratios]
    fit = combination(rest, terms, n, first, len(rest) - _SPARE)
    return fit and from_start(fit.expression, n, values[: first - start], start)


def _simplest_ratio(solution: _HypergeometricTerm, n: Any) -> Any:
    """The ratio of h over a rational function, with each factor as n + s for 0 < s <= 1."""
    shifts: Counter[Any] = Counter()
    for side, direction in ((solution.above, 1), (solution.below, -1)):
        for root, count in side.ground_roots().items():
            shifts[1 - root % 1] += direction * count
    scale = solution.z * solution.above.LC() / solution.below.LC()
    return sympy.Mul(scale, *((n + shift) ** count for shift, count in shifts.items()))


def _product(ratio: Any, n: Any, first: int, length: int) -> tuple[Any, list[Any]]:
    """A sequence with this ratio, without any constant factor, and its values from `first` on."""
    formula = with_factorials_cancelled(running_product(ratio, n, first), n).as_coeff_Mul()[1]
    steps = (ratio.subs(n, i) for i in range(first, first + length - 1))
    return formula, list(accumulate(steps, mul, initial=formula.subs(n, first).doit()))


def _times_sum(solution: _HypergeometricTerm, values: list[Any], n: Any, start: int) -> Any | None:
    """a[n] = h(n) (constant + a sum up to n), if the differences of a[n]/h(n) have a formula."""
    z, above, below, polynomial = solution
    first = max([start - 1, *integer_roots(above * below * polynomial)]) + 1
    rest = values[first - start :]
    if len(rest) < 2 * _SPARE:
        return None
    outside, scales = _product(z * above.as_expr() / below.as_expr(), n, first, len(rest))
    totals = [
        a / (h * polynomial.eval(i))
        for i, (a, h) in enumerate(zip(rest, scales, strict=True), first)
    ]
    steps = [to_sympy(tidy(b - a)) for a, b in pairwise(totals)]
    k = bound_symbol("k", n, *values[: 2 * _SPARE])
    arguments = steps, k, first + 1, len(steps) - _SPARE
    if (fit := elementary(*arguments) or harmonic(*arguments)) is None:
        return None
    if fit.expression.has(sympy.Piecewise):
        return None
    term = with_factorials_cancelled(fit.expression, k)
    low, constant = min(_lower_limits(term, k, first + 1, totals[0]), key=_shortness)
    total = constant + _sum(term, k, low, n)
    formula = sympy.Mul(tidy_in(n, polynomial.as_expr()), outside, total)
    # A sum whose limits are the wrong way round is not what a reader takes it for.
    exact_from = max(low - 1, start)
    formula = from_start(formula, n, values[exact_from - start : first - start], exact_from)
    early = [(a, sympy.Eq(n, i)) for i, a in enumerate(values[: exact_from - start], start)]
    return sympy.Piecewise(*early, (formula, True))


def _lower_limits(term: Any, k: Any, low: int, constant: Any) -> Iterator[tuple[int, Any]]:
    """Places where a sum could start, each with the constant that is then left outside it."""
    yield low, constant
    for index in range(low - 1, max(low - 5, -1), -1):
        if not is_finite(value := term.subs(k, index).doit()):
            return
        constant = to_sympy(tidy(constant - value))
        yield index, constant


def _shortness(start: tuple[int, Any]) -> tuple[bool, int, bool]:
    low, constant = start
    return constant != 0, len(brief(constant)), low > 1


def _sum(term: Any, k: Any, low: int, n: Any) -> Any:
    """The sum of a term for k from `low` to n, by name if it is a harmonic number."""
    scale, rest = term.as_independent(k, as_Add=False)
    base, exponent = rest.as_base_exp()
    if low == 1 and base == k and exponent.is_negative:
        return scale * sympy.harmonic(n, -exponent)
    return sympy.Sum(term, (k, low, n))
