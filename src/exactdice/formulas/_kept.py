"""`kept_mean`: the mean of the highest or lowest dice of a pool, derived by summation.

The k highest of n dice total the sum over i = 0, ..., s - 1 of how many of them are above i. That
is k, less k - j if only j < k of all the dice are above i. So with x = i/s the mean is

    k s - sum over 0 < i < s and j < k of (k - j) C(n, j) (1 - x)^j x^(n-j).

Turning each face f into s + 1 - f gives the k lowest: k (s + 1) less that mean.
"""

from fractions import Fraction
from math import comb
from typing import Any

from exactdice.arithmetic import Exact, brief, is_formula, tidy, to_integer, to_sympy
from exactdice.dice import d
from exactdice.dice.pools import Pool
from exactdice.errors import InputError
from exactdice.formulas._symbols import bound_symbol
from exactdice.limits import require_memory

_TERM_BYTES = 2000  # One term of a SymPy sum, without the digits of its numbers.
_REMEDY = "Give the count and the sides both as symbols, for a sum that is not written out"


def kept_mean(count: Any, sides: Any, *, keep: Any = 1, lowest: bool = False) -> Exact:
    """The mean total of the `keep` highest, or lowest, of `count` fair dice with so many `sides`.

    With a symbol for the count or the sides the result is a closed form. With one for both, or
    for `keep`, it is a SymPy `Sum`. It holds for all whole numbers with `count >= keep`.

    >>> import sympy
    >>> from exactdice import formulas
    >>> n, s = sympy.symbols("n s")
    >>> formulas.kept_mean(2, s, keep=1)
    (s + 1)*(4*s - 1)/(6*s)
    >>> formulas.kept_mean(n, 4, keep=1)
    4 - (2**n + 3**n + 1)/4**n
    >>> formulas.kept_mean(4, 6, keep=3)
    Fraction(15869, 1296)
    """
    n = _read(count, "the number of dice", least=0)
    s = _read(sides, "the number of sides", least=1)
    k = _read(keep, "the number to keep", least=0)
    if (n - k).is_negative if is_formula(n - k) else n - k < 0:
        raise InputError(
            f"cannot keep {brief(k)} of {brief(n)} dice", remedy="keep fewer, or roll more"
        )
    if not any(map(is_formula, (n, s, k))):
        pool = Pool(d(s), n)
        return (pool.keep_lowest(k) if lowest else pool.keep_highest(k)).sum().mean()
    if is_formula(k) or (is_formula(n) and is_formula(s)):
        shortfall = _as_sum(n, s, k)
    elif is_formula(n):
        shortfall = _in_count(n, s, k)
    else:
        shortfall = _in_sides(n, s, k)
    mean = k + shortfall if lowest else k * s - shortfall
    return mean if is_formula(n) or is_formula(k) else to_sympy(tidy(mean))


def _read(value: Any, what: str, least: int) -> Any:
    if not is_formula(value):
        return to_integer(value, what, least=least)
    import sympy

    if (
        not value.free_symbols
        or value.has(sympy.Float)
        or value.is_integer is False
        or (value - least).is_negative
    ):
        raise InputError(
            f"{what} must be able to be a whole number, {least} or more, not {brief(value)}",
            remedy="give an int or a plain symbol",
        )
    return value


def _as_sum(n: Any, s: Any, k: Any) -> Any:
    """The module's double sum, as a SymPy `Sum`."""
    import sympy

    i, j = (bound_symbol(name, n, s, k) for name in "ij")
    if k == 1:
        return sympy.Sum((i / s) ** n, (i, 1, s - 1))
    term = (k - j) * sympy.binomial(n, j) * (1 - i / s) ** j * (i / s) ** (n - j)
    return sympy.Sum(term, (j, 0, k - 1), (i, 1, s - 1))


def _in_count(n: Any, s: int, k: int) -> Any:
    """The double sum for a symbolic count: for each i, it is x^n times a polynomial in n."""
    import sympy

    require_memory(s * k * (_TERM_BYTES + k * (s * k).bit_length()), "this formula", _REMEDY)
    count = sympy.Dummy("count")
    binomials = [sympy.Poly(1, count, domain=sympy.QQ)]
    for j in range(1, k):
        binomials.append(binomials[-1] * sympy.Poly((count - j + 1) / j, count))
    terms = []
    for i in range(1, s if k else 1):
        odds = sympy.Rational(s - i, i)
        factor: Any = sum(binomial * ((k - j) * odds**j) for j, binomial in enumerate(binomials))
        terms.append(tidy(factor.as_expr(n)) * sympy.Integer(i) ** n)
    return sympy.Add(*terms) / sympy.Integer(s) ** n


def _in_sides(n: int, s: Any, k: int) -> Any:
    """The double sum for symbolic sides: over j a polynomial g(x), then over i by Faulhaber.

    For m > 0, (i/s)^m sums to the sum over r <= m of C(m + 1, r) B[r] s^(1-r) / (m + 1), with
    Bernoulli's numbers B = 1, -1/2, 1/6, ...
    """
    import sympy

    require_memory(n * (_TERM_BYTES + 64 * n * n.bit_length()), "this formula", _REMEDY)
    g = [0] * (n + 1)
    for j in range(k):
        weight = (k - j) * comb(n, j)
        for r in range(j + 1):
            g[n - j + r] += weight
            weight = -weight * (j - r) // (r + 1)
    terms = []
    for r in range(n + 1):
        if bernoulli := (sympy.Rational(-1, 2) if r == 1 else sympy.bernoulli(r)):
            powers = (m for m in range(r, n + 1) if g[m])
            total = sum(Fraction(g[m] * comb(m + 1, r), m + 1) for m in powers)
            terms.append(bernoulli * to_sympy(total) * s ** (1 - r))
    return sympy.Add(*terms)
