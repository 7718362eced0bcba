"""Laws with no lower end, and the sums and extremes that may have one or not.

Such a law has two forms, each made of ordinary laws. Its *sides* about a pivot c are max(X - c, 0)
and max(c - X, 0), which give its chances. Its *factors* are A and B with X = A - B, which give its
sums. Factors need only have the right generating functions, so their terms may be negative.
"""

import math
from abc import abstractmethod
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple, NoReturn, TypeAlias

from exactdice.arithmetic import Exact, Ring, common_ring, tidy, with_proviso
from exactdice.dice.shared import Weights
from exactdice.dice.unbounded.laws._basic_laws import (
    Finite,
    Rational,
    Sum,
    Summand,
    constant_law,
    shifted,
    sum_moments,
)
from exactdice.dice.unbounded.laws._extremes import extreme_law
from exactdice.dice.unbounded.laws._law import BaseLaw, Law, linear_bounds
from exactdice.dice.unbounded.laws._law_algebra import (
    combination,
    law_weights,
    on_one_grid,
    quotient_law,
    shortfall,
)
from exactdice.errors import InputError
from exactdice.kernels.series import Series, reflected, split


class Sides(NamedTuple):
    """X = pivot + above - below, where in each roll one of the two is 0 and neither is negative."""

    pivot: int
    above: Law
    below: Law


class TwoTailed(BaseLaw):
    """A law with no lower end. A subclass finds its sides or its factors, and gets the others."""

    def __init__(self, ring: Ring) -> None:
        super().__init__(ring)
        self._sides: Sides | None = None
        self._factors: tuple[Law, Law] | None = None

    @abstractmethod
    def substituted(self, values: Mapping[Any, Any]) -> "AnyLaw": ...

    def grid(self) -> NoReturn:
        raise InputError(
            "this needs a least outcome, and the distribution has none",
            remedy="x.clip(-100, None) gives it one, which changes the answer",
        )

    def sides(self) -> Sides:
        if self._sides is None:
            self._sides = self._find_sides()
        return self._sides

    def factors(self) -> tuple[Law, Law]:
        if self._factors is None:
            self._factors = self._find_factors()
        return self._factors

    def ends(self) -> tuple[None, int | None]:
        """No least outcome, and the greatest if there is one."""
        plus, minus = self.factors()
        most = plus.ends()[1]
        return None, None if most is None else most - minus.ends()[0]

    def stride(self) -> int:
        """It divides the distance between any two outcomes."""
        return math.gcd(*(law.grid().stride for law in self.factors()))

    def _find_sides(self) -> Sides:
        laws, stride = self.factors(), self.stride()
        plus, minus = (law.grid().origin for law in laws)
        above, below = split(*(law.series_on(law.grid().origin, stride, self.ring) for law in laws))
        return Sides(plus - minus, Rational(*above, 0, stride), Rational(*below, 0, stride))

    def _find_factors(self) -> tuple[Law, Law]:
        """G = z^c (U(z) + L(1/z) - 1). With S the denominator of L, B = S(1) / S."""
        pivot, above, below = self.sides()
        (upper, lower, _), _, stride = on_one_grid([above, below, constant_law(0)], self.ring)
        polys, whole = lower.polys, lower.polys.at_one(lower.bottom)
        top, bottom = reflected(lower)
        top = polys.times(upper.top - upper.bottom, bottom) + polys.times(top, upper.bottom)
        plus = Rational(top, upper.bottom * whole, polys, pivot - stride * lower.degree, stride)
        return plus, Rational(*Series(polys.of_list([whole]), lower.bottom, polys), 0, stride)

    def _find_moments(self, order: int) -> list[Exact]:
        plus, minus = self.factors()
        return sum_moments([(plus.moments(order), 1, 1), (minus.moments(order), -1, 1)], order)


AnyLaw: TypeAlias = Law | TwoTailed
SignedTerm: TypeAlias = tuple[AnyLaw, int, int]
"""A law, a scale other than 0, and a positive number of rolls."""


class _Ends(NamedTuple):
    """The proviso that a law's dice stop rolling, which cancelling can hide in its results."""

    law: AnyLaw

    def substituted(self, values: Mapping[Any, Any]) -> "_Ends | None":
        law = self.law.substituted(values)
        return _Ends(law) if law.ring.symbols else None


def ending_ring(law: AnyLaw) -> Ring:
    """The law's ring, which now refuses any substitution that the law itself refuses."""
    return with_proviso(law.ring, _Ends(law)) if law.ring.symbols else law.ring


class KnownSides(TwoTailed):
    """A law whose sides are known."""

    def __init__(self, sides: Sides) -> None:
        super().__init__(common_ring([sides.above.ring, sides.below.ring]))
        self._sides, self.depth = sides, 1 + max(sides.above.depth, sides.below.depth)

    def substituted(self, values: Mapping[Any, Any]) -> AnyLaw:
        pivot, above, below = self.sides()
        return joined(pivot, above.substituted(values), below.substituted(values))

    def ends(self) -> tuple[None, int | None]:
        pivot, above, below = self.sides()
        most = above.ends()[1]
        return None, None if most is None else pivot + most - below.ends()[0]

    def stride(self) -> int:
        return math.gcd(*(n for law in self.sides()[1:] for n in law.grid()[:2]))

    def mean_bounds(self, width: Fraction) -> tuple[Fraction, Fraction]:
        pivot, above, below = self.sides()
        low, high = linear_bounds([(above, 1), (below, -1)], width)
        return pivot + low, pivot + high

    def _find_moments(self, order: int) -> list[Exact]:
        """E (X - c)^k = E above^k + E (-below)^k, for k > 0."""
        pivot, above, below = self.sides()
        pairs = enumerate(zip(above.moments(order), below.moments(order), strict=True))
        about = [tidy(a + (-1) ** k * b) if k else a for k, (a, b) in pairs]
        return sum_moments([(about, 1, 1), (constant_law(pivot).moments(order), 1, 1)], order)

    def __reduce__(self) -> tuple[Any, ...]:
        return KnownSides, (self.sides(),)


class Difference(TwoTailed):
    """A sum of independent terms, of which one at least has no lower end."""

    def __init__(self, terms: Sequence[SignedTerm]) -> None:
        super().__init__(common_ring(law.ring for law, _, _ in terms))
        self.terms, self.depth = terms, 1 + max(law.depth for law, _, _ in terms)

    def substituted(self, values: Mapping[Any, Any]) -> AnyLaw:
        return summed([(law.substituted(values), k, n) for law, k, n in self.terms])

    def mean_bounds(self, width: Fraction) -> tuple[Fraction, Fraction]:
        return linear_bounds(((law, scale * rolls) for law, scale, rolls in self.terms), width)

    def ends(self) -> tuple[None, int | None]:
        ends = [(law.ends()[scale > 0], scale * rolls) for law, scale, rolls in self.terms]
        known = [end * factor for end, factor in ends if end is not None]
        return None, sum(known) if len(known) == len(ends) else None

    def _find_factors(self) -> tuple[Law, Law]:
        plus, minus = [Summand(constant_law(0), 1, 1)], [Summand(constant_law(0), 1, 1)]
        for law, scale, rolls in self.terms:
            parts = [law] if isinstance(law, Law) else law.factors()
            for part, side in zip(parts, (plus, minus)[:: 1 if scale > 0 else -1], strict=False):
                side.append(Summand(part, abs(scale), rolls))
        return Sum(plus), Sum(minus)

    def _find_moments(self, order: int) -> list[Exact]:
        return sum_moments(((law.moments(order), k, n) for law, k, n in self.terms), order)

    def __reduce__(self) -> tuple[Any, ...]:
        return Difference, (self.terms,)


def summed(terms: Sequence[SignedTerm]) -> AnyLaw:
    """The law of a sum of independent terms."""
    rolls: dict[tuple[AnyLaw, int], int] = {}
    for outer, factor, times in terms:
        for law, scale, count in outer.terms if isinstance(outer, Difference) else [(outer, 1, 1)]:
            scale *= factor
            if scale < 0 and law.ends()[1] is not None:
                law, scale = _negated(law), -scale
            rolls[law, scale] = rolls.get((law, scale), 0) + count * times
    rising = [Summand(law, k, n) for (law, k), n in rolls.items() if isinstance(law, Law) and k > 0]
    if len(rising) == len(rolls):
        return Sum(rising)
    return Difference([(law, scale, count) for (law, scale), count in rolls.items()])


def _negated(law: AnyLaw) -> AnyLaw:
    """Minus a law that has a greatest outcome."""
    if isinstance(law, TwoTailed):
        pivot, above, below = law.sides()
        return joined(-pivot, below, above)
    weight_of, total, ring = law_weights(law)
    return Finite(Weights({-x: weight for x, weight in weight_of.items()}, total, ring))


def joined(pivot: int, above: Law, below: Law) -> AnyLaw:
    """The law with these sides."""
    most = below.ends()[1]
    if most is None:
        return KnownSides(Sides(pivot, above, below))
    if most:
        lower = shifted(shortfall(below, most), -most)
        above = combination([(above, 1), (lower, 1), (constant_law(0), -1)])
    return shifted(above, pivot)


def sides_at(law: AnyLaw, pivot: int) -> Sides:
    """The sides of a law about any pivot."""
    if isinstance(law, Law):
        if pivot <= law.grid().origin:
            return Sides(pivot, shifted(law, -pivot), constant_law(0))
        above = extreme_law([law, constant_law(pivot)], lowest=False)
        return Sides(pivot, shifted(above, -pivot), shortfall(law, pivot))
    own, above, below = law.sides()
    if pivot > own:
        return Sides(pivot, *_moved(above, below, pivot - own))
    return Sides(pivot, *_moved(below, above, own - pivot)[::-1]) if pivot < own else law.sides()


def _moved(ahead: Law, behind: Law, distance: int) -> tuple[Law, Law]:
    """Both sides, once the pivot has moved so far into the side `ahead`."""
    _, rest, passed = sides_at(ahead, distance)
    parts = [(passed, 1), (shifted(behind, distance), 1), (constant_law(distance), -1)]
    return rest, combination(parts)


def extreme(laws: Sequence[AnyLaw], *, lowest: bool) -> AnyLaw:
    """The law of the highest or the lowest roll. Each side of it is an extreme of theirs."""
    ordinary = [law for law in laws if isinstance(law, Law)]
    if len(ordinary) == len(laws):
        return extreme_law(ordinary, lowest=lowest)
    if ordinary:
        pivot = (min if lowest else max)(law.grid().origin for law in ordinary)
    else:
        pivot = next(law.sides().pivot for law in laws if isinstance(law, TwoTailed))
    sides = {law: sides_at(law, pivot) for law in dict.fromkeys(laws)}
    above = _side_extreme([sides[law].above for law in laws], lowest=lowest)
    return joined(pivot, above, _side_extreme([sides[x].below for x in laws], lowest=not lowest))


def _side_extreme(laws: Sequence[Law], *, lowest: bool) -> Law:
    varying = [law for law in laws if law.ends()[1] != 0]
    if not varying or (lowest and len(varying) < len(laws)):
        return constant_law(0)
    return extreme_law(varying, lowest=lowest)


def absolute(law: AnyLaw) -> Law:
    """The law of |X|."""
    if isinstance(law, Law) and law.grid().origin >= 0:
        return law
    _, above, below = sides_at(law, 0)
    return combination([(above, 1), (below, 1), (constant_law(0), -1)])


def quotient(law: AnyLaw, divisor: int) -> AnyLaw:
    """The law of X // m. It never falls as X rises if m > 0, so each side is divided by itself."""
    if divisor < 0:
        law, divisor = summed([(law, -1, 1)]), -divisor
    if isinstance(law, Law):
        return quotient_law(law, divisor)
    pivot, above, below = law.sides()
    pivot, rest = divmod(pivot, divisor)
    above, below = shifted(above, rest), shifted(below, divisor - 1 - rest)
    return joined(pivot, quotient_law(above, divisor), quotient_law(below, divisor))
