"""The law of the higher or the lower of two rolls.

Its series is long, with a term for each pair of theirs, so it is built only for a far question.
"""

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cache, cached_property
from itertools import pairwise
from typing import Any

from exactdice.arithmetic import Exact, Weight, common_ring, fraction, polynomials, tidy
from exactdice.dice.unbounded.laws._basic_laws import Rational
from exactdice.dice.unbounded.laws._law import ALWAYS_NEAR, Grid, Law
from exactdice.dice.unbounded.laws._law_algebra import on_one_grid
from exactdice.kernels.series import Head, Series, dot, hadamard

_DEEPEST = 40
_SHORT_LIST = 1024


class Extreme(Law):
    """P(min > k) = P(A > k) P(B > k), a Hadamard product, and min + max = A + B."""

    def __init__(self, a: Law, b: Law, lowest: bool) -> None:
        super().__init__(common_ring([a.ring, b.ring]))
        self._pair, self._lowest = (_shallow(a), _shallow(b)), lowest
        self.depth = 1 + max(law.depth for law in self._pair)

    @cached_property
    def _grid(self) -> Grid:  # type: ignore[override]
        a, b = (law.grid() for law in self._pair)
        pick = min if self._lowest else max
        origin = pick(a.origin, b.origin)
        stride = math.gcd(a.stride, b.stride, a.origin - b.origin) or 1
        ends = [grid.origin + grid.stride * grid.last for grid in (a, b) if grid.last is not None]
        bounded = len(ends) >= (1 if self._lowest else 2)
        return Grid(origin, stride, (pick(ends) - origin) // stride if bounded else None)

    def substituted(self, values: Mapping[Any, Any]) -> Law:
        a, b = self._pair
        first = a.substituted(values)
        return Extreme(first, first if b is a else b.substituted(values), self._lowest)

    def head(self, length: int) -> Head:
        (first, s), (second, t) = (self._at_most(law, length) for law in self._pair)
        both = [self.ring.times(x, y) for x, y in zip(first, second, strict=True)]
        if self._lowest:
            both = [x * t + y * s - z for x, y, z in zip(first, second, both, strict=True)]
        weights = [now - before for before, now in pairwise([0, *both])]
        return Head(polynomials(self.ring).of_list(weights), self.ring.times(s, t))

    def _at_most(self, law: Law, length: int) -> tuple[list[Weight], Weight]:
        """One roll's cumulative weights at the first `length` points of our grid, and its total."""
        (origin, stride, _), own = self._grid, law.grid()
        places = [(origin + stride * i - own.origin) // (own.stride or 1) for i in range(length)]
        places = places if own.last is None else [min(place, own.last) for place in places]
        totals, total = law.running_totals(places[-1] + 1)
        lifted = [self.ring.lift(totals[place], law.ring) if place >= 0 else 0 for place in places]
        return lifted, self.ring.lift(total, law.ring)

    def _expected_reach(self) -> int:
        a, b = (max(law.reach(), 4) * law.ratio(self._grid.stride) for law in self._pair)
        return max(a, b, min(a * b // 4, 16 * (a + b)))

    def _build(self) -> Series:
        (a, b), origin, stride = on_one_grid(self._pair, self.ring)
        top, bottom, polys = hadamard(a.survival(), b.survival())
        low = Series(bottom - polys.times(top, polys.of_list([1, -1])), bottom, polys)
        top, bottom, _ = low if self._lowest else a.plus(b).plus(low.scaled(-1, 1))
        unused = (self._grid.origin - origin) // stride
        return Series(polys.section(top, 1, unused), bottom, polys)

    def _find_moments(self, order: int) -> list[Exact]:
        """For the lower roll, E f(X) = f(origin) + the sum of (f(x + stride) - f(x)) P(X > x)."""
        (a, b), origin, stride = on_one_grid(self._pair, self.ring)
        a, b = sorted((a.survival(), b.survival()), key=lambda series: series.degree)
        sums = []  # Of x^j P(X > x).
        for _ in range(order):
            sums.append(self.ring.value(*dot(a, b)))
            a = a.weighted(origin, stride)
        low = [
            origin**k + sum(math.comb(k, j) * stride ** (k - j) * sums[j] for j in range(k))
            for k in range(order + 1)
        ]
        low[0] = self.ring.value(1, 1)
        if not self._lowest:
            first, second = (law.moments(order) for law in self._pair)
            low = [x + y - z for x, y, z in zip(first, second, low, strict=True)]
        return [tidy(moment) for moment in low]

    def mean_bounds(self, width: Fraction) -> tuple[Fraction, Fraction]:
        """E X = E min(X, c) + E (X - c)+, for a c so far out that the second term is small.

        For the higher roll it is at most E (A - c)+ + E (B - c)+. For the lower it is at most
        P(A > c) E (B - c)+, and the same with A and B exchanged.
        """
        (origin, stride, _), length = self._grid, ALWAYS_NEAR
        highs = {law: law.mean_bounds(width / 4)[1] for law in dict.fromkeys(self._pair)}
        while len(self._moments) < 2 and length <= max(self.reach(), _SHORT_LIST):
            cap = origin + stride * length
            (a, over_a), (b, over_b) = (_capped_mean(law, cap) for law in self._pair)
            a, b = highs[self._pair[0]] - a, highs[self._pair[1]] - b
            excess = min(over_a * b, over_b * a) if self._lowest else a + b
            if excess <= width:
                low, _ = _capped_mean(self, cap)
                return low, low + excess
            length *= 2
        return super().mean_bounds(width)

    def __reduce__(self) -> tuple[Any, ...]:
        return Extreme, (*self._pair, self._lowest)


def _capped_mean(law: Law, cap: int) -> tuple[Fraction, Fraction]:
    """E min(X, cap), and P(X > cap)."""
    origin, stride, last = law.grid()
    if cap < origin:
        return Fraction(cap), Fraction(1)
    index = (cap - origin) // (stride or 1)
    index = index if last is None else min(index, last)
    totals, total = law.running_totals(index + 1)
    short = stride * sum(totals[:index]) + (cap - origin - stride * index) * totals[index]
    return cap - fraction(short, total), 1 - fraction(totals[index], total)


def _shallow(law: Law) -> Law:
    """The same law, built at once if it is so deep that recursion through it could overflow."""
    if law.depth < _DEEPEST:
        return law
    origin, stride, _ = law.grid()
    return Rational(*law.series(), origin, stride)


def extreme_law(laws: Sequence[Law], *, lowest: bool) -> Law:
    """The law of the highest or the lowest roll, as a balanced tree that shares equal halves."""

    @cache
    def of(part: tuple[Law, ...]) -> Law:
        half = len(part) // 2
        return Extreme(of(part[:half]), of(part[half:]), lowest) if half else part[0]

    return of(tuple(laws))
