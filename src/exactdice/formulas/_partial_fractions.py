"""A rational series as a sum of parts A(z) / h(z^s)^e, each with h irreducible.

A part's coefficients obey a short recurrence on each residue class modulo its stride s. Factors
whose roots differ only by roots of unity share a part: (2 - z^2)(2 + z^2) stays 4 - z^4.
"""

import math
from fractions import Fraction
from typing import NamedTuple

from exactdice.arithmetic import Exact, Polynomial, Polynomials, Weight
from exactdice.kernels.series import Series, series_head

# The highest degree, in z^stride, of a factor that is searched for a power z^s that is constant.
_MOST_SEARCHED, _MOST_SEARCHED_WITH_SYMBOLS = 24, 4


class PartialFraction(NamedTuple):
    """A series whose denominator divides h(z^stride)^multiplicity, and outranks its numerator."""

    series: Series
    h: list[Weight]
    stride: int
    multiplicity: int

    @property
    def order(self) -> int:
        """The order of the recurrence on one residue class."""
        return (len(self.h) - 1) * self.multiplicity


class _Binomial(NamedTuple):
    """z^exponent = top / bottom."""

    exponent: int
    top: Weight
    bottom: Weight

    def raised_to(self, exponent: int) -> "_Binomial":
        times = exponent // self.exponent
        return _Binomial(exponent, self.top**times, self.bottom**times)


def parts(series: Series) -> list[PartialFraction]:
    """The parts of a series in lowest terms. Their total differs from it by a polynomial."""
    top, bottom, polys = series
    found = []
    for factors, binomial in _grouped(polys.factors(bottom), polys):
        below = math.prod((g**count for g, count in factors), start=polys.of({0: 1}))
        above, scale = polys.quotient_modulo(top, bottom // below, below)
        if binomial:
            h, stride = [-binomial.top, binomial.bottom], binomial.exponent
        else:
            stride = polys.stride(factors[0][0])
            h = polys.coefficients(factors[0][0])[::stride]
        multiplicity = max(count for _, count in factors)
        found.append(
            PartialFraction(Series(above, below * scale, polys).reduced(), h, stride, multiplicity)
        )
    return found


def first_terms(series: Series, length: int) -> list[Exact]:
    """The first `length` coefficients."""
    if length <= 0:
        return []
    top, total = series_head(series, length)
    terms, ring = series.polys.terms(top), series.polys.ring
    return [ring.value(terms[k], total) if k in terms else Fraction(0) for k in range(length)]


_Group = tuple[list[tuple[Polynomial, int]], _Binomial | None]


def _grouped(factors: list[tuple[Polynomial, int]], polys: Polynomials) -> list[_Group]:
    """The factors in groups, each with the binomial that they all divide, if there is one."""
    groups: list[_Group] = []
    for factor in factors:
        ours = _binomial(factor[0], polys)
        for place, (members, theirs) in enumerate(groups):
            if ours and theirs and (common := _common(ours, theirs)):
                groups[place] = [*members, factor], common
                break
        else:
            groups.append(([factor], ours))
    return groups


def _binomial(g: Polynomial, polys: Polynomials) -> _Binomial | None:
    """The least power of z that is constant modulo g, if a short search finds one."""
    stride, one = polys.stride(g), polys.of({0: 1})
    h = polys.of_list(polys.coefficients(g)[::stride])
    degree = polys.degree(h)
    if degree > (_MOST_SEARCHED_WITH_SYMBOLS if polys.ring.symbols else _MOST_SEARCHED):
        return None
    for exponent in range(degree, 6 * degree + 1):
        rest, scale = polys.quotient_modulo(polys.of({exponent: 1}), one, h)
        if polys.degree(rest) == 0:
            return _Binomial(exponent * stride, polys.constant(rest), scale)
    return None


def _common(a: _Binomial, b: _Binomial) -> _Binomial | None:
    """The binomial that both divide, if their roots have one modulus."""
    exponent = math.lcm(a.exponent, b.exponent)
    ours, theirs = a.raised_to(exponent), b.raised_to(exponent)
    left, right = ours.top * theirs.bottom, theirs.top * ours.bottom
    return ours if left == right else a.raised_to(2 * exponent) if left == -right else None
