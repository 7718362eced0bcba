"""A polytope as its inequalities, and its pieces over which one variable has one pair of bounds."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from typing import Any, TypeAlias

from exactdice.arithmetic import whole_if_possible

Ratio: TypeAlias = int | Fraction
Terms: TypeAlias = tuple[tuple[int, Any], ...]
"""(variable, scale) pairs, in order."""
Affine: TypeAlias = tuple[Terms, Ratio]
"""The sum of the terms and a constant. As an inequality, it says that this is above 0."""
Polytope: TypeAlias = dict[Terms, Ratio]
"""The tightest inequality in each direction. The scales of each are whole and coprime."""


def affine(*parts: tuple[Ratio, Affine]) -> Affine:
    """The sum of some multiples of forms.

    >>> affine((2, (((0, 1), (1, 1)), 1)), (-1, (((1, 2),), 0)))
    (((0, 2),), 2)
    """
    scales: dict[int, Ratio] = {}
    for times, (terms, _) in parts:
        for variable, scale in terms:
            scales[variable] = scales.get(variable, 0) + times * scale
    constant = sum(times * own for times, (_, own) in parts)
    return tuple(sorted(pair for pair in scales.items() if pair[1])), constant


def extent(polytope: Mapping[Terms, Ratio], form: Affine) -> tuple[Any, Any]:
    """Bounds on a form, from those of each variable alone. They may be infinite."""
    low: Any = form[1]
    high: Any = form[1]
    for variable, scale in form[0]:
        sign = 1 if scale > 0 else -1
        low -= abs(scale) * polytope.get(((variable, sign),), math.inf)
        high += abs(scale) * polytope.get(((variable, -sign),), math.inf)
    return low, high


def cut(polytope: Mapping[Terms, Ratio], inequalities: Iterable[Affine]) -> Polytope | None:
    """The part where they hold. It is None if that is plainly empty."""
    made = dict(polytope)
    for form in inequalities:
        low, high = extent(made, form)
        if high <= 0:
            return None
        if low >= 0:
            continue
        terms, constant = _coprime(form)
        if constant + made.get(tuple([(x, -scale) for x, scale in terms]), math.inf) <= 0:
            return None
        made[terms] = min(constant, made.get(terms, constant))
    return made


def _coprime(form: Affine) -> Affine:
    terms, constant = form
    top = math.gcd(*[scale.numerator for _, scale in terms])
    bottom = math.lcm(*[scale.denominator for _, scale in terms])
    if top == bottom and type(constant) is int:
        return tuple([(x, scale.numerator) for x, scale in terms]), constant
    whole = tuple([(x, scale * bottom // top) for x, scale in terms])
    return whole, whole_if_possible(Fraction(constant * bottom, top))


def cheapest(polytopes: Iterable[Iterable[Affine]], variables: Iterable[int]) -> int:
    """The variable with the fewest pairs of a lower and an upper bound."""
    signs = Counter([(x, s > 0) for own in polytopes for terms, _ in own for x, s in terms])
    return min(variables, key=lambda x: signs[x, True] * signs[x, False])


def slices(polytope: Iterable[Affine], variable: int) -> Iterator[tuple[Polytope, Affine, Affine]]:
    """(piece, low, high): on that piece of the other variables, this one runs from low to high."""
    rest: Polytope = {}
    lows: list[tuple[int, Affine]] = []
    highs: list[tuple[int, Affine]] = []
    for form in polytope:
        for own, scale in form[0]:
            if own == variable:
                (lows if scale > 0 else highs).append((scale, form))
                break
        else:
            rest[form[0]] = form[1]

    def on(bound: tuple[int, Affine], others: Iterable[tuple[int, Affine]]) -> Iterator[Affine]:
        """The other inequalities, where this one is tight."""
        size, sign = abs(bound[0]), 1 if bound[0] > 0 else -1
        return (affine((size, x[1]), (-sign * x[0], bound[1])) for x in others if x is not bound)

    def solved(bound: tuple[int, Affine]) -> Affine:
        factor = -bound[0] if abs(bound[0]) == 1 else Fraction(-1, bound[0])
        return affine((factor, bound[1]), (1, (((variable, 1),), 0)))

    for low in lows:
        if (above := cut(rest, on(low, lows))) is not None:
            for high in highs:
                if (piece := cut(above, on(high, [low, *highs]))) is not None:
                    yield piece, solved(low), solved(high)
