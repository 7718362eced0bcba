"""The kinds of law: a finite die, a known series, an exploding die, and a sum of others."""

import math
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property, reduce
from typing import Any, NamedTuple

from exactdice.arithmetic import (
    Exact,
    Polynomial,
    Polynomials,
    Ring,
    Substitution,
    Weight,
    common_ring,
    polynomials,
    tidy,
)
from exactdice.dice.finite import SET_TIMES, EndlessError, raw_moment, require_powers
from exactdice.dice.shared import Weights, certain, substituted
from exactdice.dice.unbounded.laws._law import Grid, Law, linear_bounds
from exactdice.kernels.series import (
    Head,
    LongRewards,
    Series,
    head_product,
    power_by_recurrence,
    power_by_squaring,
)


class Finite(Law):
    """A die whose outcomes are whole numbers."""

    def __init__(self, weights: Weights) -> None:
        super().__init__(weights.ring)
        self._weights = weights
        origin = int(min(weights.of))
        stride = math.gcd(*[face - origin for face in weights.of])
        self._terms: dict[int, Weight] = {
            (face - origin) // (stride or 1): w for face, w in weights.of.items()
        }
        self._grid = Grid(origin, stride, max(self._terms))

    def substituted(self, values: Mapping[Any, Any]) -> Law:
        return Finite(substituted(self._weights, values))

    def head(self, length: int) -> Head:
        terms = {index: weight for index, weight in self._terms.items() if index < length}
        return Head(polynomials(self.ring).of(terms), self._weights.total)

    def _build(self) -> Series:
        polys = polynomials(self.ring)
        return Series(polys.of(self._terms), polys.of({0: self._weights.total}), polys)

    def _expected_reach(self) -> int:
        return 4 * max(self._terms)

    def _find_moments(self, order: int) -> list[Exact]:
        require_powers([max(map(abs, self._weights.of))] * order, order, "this moment")
        return [raw_moment(self._weights, k) for k in range(order + 1)]

    def __reduce__(self) -> tuple[Any, ...]:
        return Finite, (self._weights,)


class Rational(Law):
    """A generating function that is known, of `(outcome - origin) / stride`."""

    def __init__(
        self, top: Polynomial, bottom: Polynomial, polys: Polynomials, origin: int, stride: int
    ) -> None:
        """`top` and `bottom` may each be zero at 0."""
        super().__init__(polys.ring)
        above, below = min(polys.terms(top)), min(polys.terms(bottom))
        series = Series(polys.section(top, 1, above), polys.section(bottom, 1, below), polys)
        self._built = series = series.reduced()
        last = None if polys.degree(series.bottom) else series.degree
        self._grid = Grid(origin + (above - below) * stride, stride, last)

    def _build(self) -> Series:
        return self.series()  # It was built with the law.

    def substituted(self, values: Mapping[Any, Any]) -> Law:
        top, bottom, polys = self.series()
        change, above = Substitution(values, self.ring), polys.coefficients(top)
        weights = change.weights([*above, *polys.coefficients(bottom)])
        above, below = weights[: len(above)], weights[len(above) :]
        if not (sum(below) and below[0]):
            raise EndlessError(
                "with these values the dice may be rolled for ever", remedy="choose others"
            )
        polys = polynomials(change.ring)
        return Rational(polys.of_list(above), polys.of_list(below), polys, *self._grid[:2])

    def __reduce__(self) -> tuple[Any, ...]:
        *parts, polys = self.series()
        top, bottom = ([*map(self.ring.frozen, polys.coefficients(part))] for part in parts)
        return _thawed_rational, (top, bottom, self.ring, *self._grid[:2])


def _thawed_rational(top: list[Any], bottom: list[Any], ring: Ring, *place: int) -> Rational:
    polys = polynomials(ring)
    above, below = (polys.of_list([*map(ring.thawed, part)]) for part in (top, bottom))
    return Rational(above, below, polys, *place)


class Explosion(Rational):
    """G = S / (total - E), with E the polynomial of the faces that explode and S of the others."""

    def __init__(self, weights: Weights, again: frozenset[int]) -> None:
        self.weights, self.again = weights, again.intersection(weights.of)
        stopping = {face: weight for face, weight in weights.of.items() if face not in again}
        if not stopping:
            raise EndlessError(
                "a die that always explodes would be rolled for ever",
                remedy=f"leave a face that does not explode, {SET_TIMES}",
            )
        origin = int(min(stopping))
        stride = math.gcd(*self.again, *[face - origin for face in stopping]) or 1
        polys = polynomials(weights.ring)
        top = polys.of({(face - origin) // stride: weight for face, weight in stopping.items()})
        going = polys.of({face // stride: weights.of[face] for face in self.again})
        super().__init__(top, -going + weights.total, polys, origin, stride)

    @cached_property
    def _long_faces(self) -> LongRewards:
        """The same die as a loop of one state."""
        origin, stride, _ = self.grid()
        weights, total, _ = self.weights
        edges = [
            (0, face // stride, w) if face in self.again else (1, (face - origin) // stride, w)
            for face, w in weights.items()
        ]
        return LongRewards([edges, []], [total, 1])

    def quantile(self, share: Fraction) -> int:
        found = self._long_faces.quantile(share)
        return super().quantile(share) if found is None else found

    def substituted(self, values: Mapping[Any, Any]) -> Law:
        return Explosion(substituted(self.weights, values), self.again)

    def __reduce__(self) -> tuple[Any, ...]:
        return Explosion, (self.weights, self.again)


class Summand(NamedTuple):
    """`scale` times the sum of `rolls` independent rolls. Both are positive."""

    law: Law
    scale: int
    rolls: int


class Sum(Law):
    """A sum of independent terms. Its moments and its first chances come from theirs."""

    def __init__(self, terms: Sequence[Summand]) -> None:
        rolls: dict[tuple[Law, int], int] = {}
        for outer in terms:
            inner = outer.law._terms if isinstance(outer.law, Sum) else [Summand(outer.law, 1, 1)]
            for law, scale, count in inner:
                key = law, scale * outer.scale
                rolls[key] = rolls.get(key, 0) + count * outer.rolls
        self._terms: list[Summand] = [Summand(law, scale, n) for (law, scale), n in rolls.items()]
        self.depth = 1 + max(term.law.depth for term in self._terms)
        super().__init__(common_ring(term.law.ring for term in self._terms))

    def grid(self) -> Grid:
        if not hasattr(self, "_grid"):  # Before 3.12, nested cached properties can deadlock.
            grids = [(law.grid(), scale, rolls) for law, scale, rolls in self._terms]
            origin = sum(grid.origin * scale * rolls for grid, scale, rolls in grids)
            stride = math.gcd(*[grid.stride * scale for grid, scale, _ in grids])
            span = sum((g.last or 0) * g.stride * scale * rolls for g, scale, rolls in grids)
            bounded = all(grid.last is not None for grid, _, _ in grids)
            self._grid = Grid(origin, stride, span // (stride or 1) if bounded else None)
        return self._grid

    def _ratio(self, term: Summand) -> int:
        return term.law.grid().stride * term.scale // (self.grid().stride or 1) or 1

    def substituted(self, values: Mapping[Any, Any]) -> Law:
        return Sum([term._replace(law=term.law.substituted(values)) for term in self._terms])

    def head(self, length: int) -> Head:
        polys, ring, heads = polynomials(self.ring), self.ring, []
        for term in self._terms:
            law, ratio = term.law, self._ratio(term)
            short, own = -(-length // ratio), polynomials(law.ring)
            if isinstance(law, Rational) and not ring.symbols and term.rolls > law.reach():
                top, total = power_by_recurrence(law.series(), term.rolls, short)
            else:
                top, total = power_by_squaring(law.head(short), term.rolls, short, own)
            terms: dict[int, Weight] = own.terms(top)
            top = polys.of({e * ratio: ring.lift(w, law.ring) for e, w in terms.items()})
            heads.append(Head(top, ring.lift(total, law.ring)))
        return reduce(lambda a, b: head_product(a, b, length, polys), heads)

    def quantile(self, share: Fraction) -> int:
        varying = [term for term in self._terms if term.law.grid().last != 0]
        if len(varying) == 1 and varying[0].rolls == 1:  # One law, shifted and scaled.
            return varying[0].law.quantile(share) * self._ratio(varying[0])
        return super().quantile(share)

    def _build(self) -> Series:
        parts = [
            term.law.series().lifted(self.ring).power(term.rolls).moved(0, self._ratio(term))
            for term in self._terms
        ]
        return reduce(Series.times, parts)

    def _expected_reach(self) -> int:
        return sum(term.law.reach() * term.rolls * self._ratio(term) for term in self._terms)

    def _find_moments(self, order: int) -> list[Exact]:
        return sum_moments(((law.moments(order), k, n) for law, k, n in self._terms), order)

    def mean_bounds(self, width: Fraction) -> tuple[Fraction, Fraction]:
        return linear_bounds(((law, scale * rolls) for law, scale, rolls in self._terms), width)

    def __reduce__(self) -> tuple[Any, ...]:
        return Sum, (self._terms,)


def constant_law(outcome: int) -> Law:
    return Finite(certain(outcome))


def shifted(law: Law, amount: int) -> Law:
    """The law of X + `amount`."""
    return Sum([Summand(law, 1, 1), Summand(constant_law(amount), 1, 1)]) if amount else law


def sum_moments(terms: Iterable[tuple[list[Exact], int, int]], order: int) -> list[Exact]:
    """The moments of a sum. A term is the moments of one roll, a scale and a number of rolls."""
    total = None
    for moments, scale, rolls in terms:
        require_powers([scale * rolls] * order, order, "this moment")
        single = part = [m * scale**k for k, m in enumerate(moments)]
        for bit in bin(rolls)[3:]:
            part = _moments_of_sum(part, part)
            part = _moments_of_sum(part, single) if bit == "1" else part
        total = part if total is None else _moments_of_sum(total, part)
    return [tidy(m) for m in total or ()]


def _moments_of_sum(a: list[Exact], b: list[Exact]) -> list[Exact]:
    """E (A + B)^k = the sum over j of C(k, j) E A^j E B^(k-j), for independent A and B."""
    return [
        tidy(sum(math.comb(k, j) * a[j] * b[k - j] for j in range(k + 1))) for k in range(len(a))
    ]
