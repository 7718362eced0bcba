"""The law of some real variables, conditioned and integrated in exact arithmetic.

A variable is integrated out by Fourier and Motzkin's elimination: the polytope is cut into pieces
on each of which it has one lower and one upper bound.
"""

import itertools
import math
from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

from flint import fmpq, fmpq_mpoly_ctx

from exactdice.arithmetic import whole_if_possible
from exactdice.errors import LimitError
from exactdice.kernels.volumes._regions_of_space import (
    Affine,
    Polytope,
    Ratio,
    affine,
    cheapest,
    cut,
    slices,
)

_MOST_PIECES = _MOST_TERMS = 3000
_Pieces = dict[frozenset[Affine], Any]
"""A polynomial on each polytope."""
_Terms = tuple[tuple[tuple[int, ...], int, int], ...]
"""(exponents, numerator, denominator) for each term of a polynomial."""


class Density(NamedTuple):
    """In `size` variables, a sum of polynomials, each on a polytope. Its integral is 1."""

    size: int
    pieces: frozenset[tuple[frozenset[Affine], _Terms]]

    def degree(self) -> int:
        return max(sum(powers) for _, terms in self.pieces for powers, _, _ in terms)

    def length(self) -> int:
        return sum(len(terms) for _, terms in self.pieces)

    def interval(self) -> tuple[Ratio, Ratio] | None:
        """Its ends, if it is that of one uniform variable."""
        if self.size > 1 or len(self.pieces) > 1 or self.degree():
            return None
        ends = dict(min(self.pieces)[0])
        return -ends[(0, 1),], ends[(0, -1),]


def _flat(size: int, inequalities: Iterable[Affine], height: Fraction) -> Density:
    terms = (((0,) * size, height.numerator, height.denominator),)
    return Density(size, frozenset([(frozenset(inequalities), terms)]))


def uniform_density(low: Ratio, high: Ratio) -> Density:
    return _flat(1, [(((0, 1),), -low), (((0, -1),), high)], 1 / Fraction(high - low))


def order_statistics(size: int) -> Density:
    """n! on 0 < x[0] < x[1] < ... < 1."""
    ends = [x for i in range(size) for x in ((((i, 1),), 0), (((i, -1),), 1))]
    steps = [(((i, -1), (i + 1, 1)), 0) for i in range(size - 1)]
    return _flat(size, [*ends, *steps], Fraction(math.factorial(size)))


def product_density(a: Density, b: Density) -> Density:
    """The two as independent, with the variables of `b` after those of `a`."""
    pieces = []
    for (ours, left), (theirs, right) in itertools.product(a.pieces, b.pieces):
        moved = [(tuple([(x + a.size, s) for x, s in terms]), c) for terms, c in theirs]
        pairs = [(x + y, Fraction(p * r, q * s)) for x, p, q in left for y, r, s in right]
        pieces.append(
            (ours.union(moved), tuple([(e, c.numerator, c.denominator) for e, c in pairs]))
        )
    return Density(a.size + b.size, frozenset(pieces))


@lru_cache(maxsize=2048)
def restricted(
    density: Density, cases: tuple[tuple[Affine, ...], ...]
) -> list[tuple[int, Fraction, Density]]:
    """(index, chance, density given it) for each case that can hold. Just one of them must.

    >>> square = product_density(*[uniform_density(0, 1)] * 2)
    >>> below = ((0, -1), (1, -1)), Fraction(1, 2)
    >>> [chance for _, chance, _ in restricted(square, ((below,), (affine((-1, below)),)))]
    [Fraction(1, 8), Fraction(7, 8)]
    """
    whole, found, left = _pieces(density), [], Fraction(1)
    cuts = [_gathered((cut(dict(x), case), y) for x, y in whole.items()) for case in cases]
    parts = [(index, part) for index, part in enumerate(cuts) if part]
    for index, part in parts:
        if chance := left if index == parts[-1][0] or not left else _mass(part, density.size):
            found.append((index, chance, _density(part, density.size, chance)))
            left -= chance
    return found if found[1:] else [(found[0][0], found[0][1], density)]


@lru_cache(maxsize=2048)
def marginal(density: Density, forms: tuple[Affine, ...]) -> tuple[Density, tuple[Affine, ...]]:
    """The law of these forms alone, whose variables are the first independent ones, and the forms.

    >>> square = product_density(*[uniform_density(0, 1)] * 2)
    >>> triangle, _ = marginal(square, ((((0, 1), (1, 1)), 0),))
    >>> sorted(terms for _, terms in triangle.pieces)  # 2 - x, and x.
    [(((1,), -1, 1), ((0,), 2, 1)), (((1,), 1, 1),)]
    """
    pieces, volume = _pieces(density), Fraction(1)
    kept: dict[int, int] = {}
    for place in range(len(forms)):
        terms, _ = form = forms[place]
        variable, scale = next((x for x in reversed(terms) if x[0] not in kept), (-1, 0))
        if scale and form != (own := (((variable, 1),), 0)):
            old = affine((1 + Fraction(1, scale), own), (Fraction(-1, scale), form))
            forms = tuple([_substituted(x, variable, old) for x in forms])
            pieces, volume = _changed(pieces, variable, old), volume * abs(scale)
        if scale:
            kept[variable] = len(kept)

    def renamed(form: Affine) -> Affine:
        terms = sorted([(kept[x], whole_if_possible(scale)) for x, scale in form[0]])
        return tuple(terms), whole_if_possible(form[1])

    found = {
        frozenset(map(renamed, polytope)): _context(len(kept)).from_dict(
            {tuple([powers[x] for x in kept]): c for powers, c in polynomial.terms()}
        )
        for polytope, polynomial in _integrated(pieces, set(range(density.size)) - {*kept}).items()
    }
    return _density(found, len(kept), volume), tuple(map(renamed, forms))


def _changed(pieces: _Pieces, variable: int, old: Affine) -> _Pieces:
    """With a form in the place of a variable."""
    return _gathered(
        (
            cut({}, sorted((_substituted(x, variable, old) for x in polytope), key=_width)),
            _at(own, variable, old),
        )
        for polytope, own in pieces.items()
    )


def _gathered(pairs: Iterable[tuple[Polytope | None, Any]]) -> _Pieces:
    found: _Pieces = {}
    for polytope, polynomial in pairs:
        if polytope is not None:
            key = frozenset(polytope.items())
            found[key] = found[key] + polynomial if key in found else polynomial
        if len(found) > _MOST_PIECES or len(polynomial) > _MOST_TERMS:
            raise LimitError("too many uniform floats meet at once", remedy="Use fewer")
    return {polytope: polynomial for polytope, polynomial in found.items() if polynomial}


def _width(form: Affine) -> tuple[int, Affine]:
    return len(form[0]), form


def _substituted(form: Affine, variable: int, value: Affine) -> Affine:
    scale = dict(form[0]).get(variable)
    return affine((1, form), (scale, value), (-scale, (((variable, 1),), 0))) if scale else form


def _context(size: int) -> Any:
    return fmpq_mpoly_ctx.get(("x", size))


def _pieces(density: Density) -> _Pieces:
    make = _context(density.size).from_dict
    return {x: make({e: fmpq(p, q) for e, p, q in terms}) for x, terms in density.pieces}


def _density(pieces: _Pieces, size: int, mass: Fraction) -> Density:
    def terms(polynomial: Any) -> _Terms:
        scaled = polynomial / fmpq(mass.numerator, mass.denominator)
        return tuple([(tuple(map(int, e)), int(c.p), int(c.q)) for e, c in scaled.terms()])

    return Density(size, frozenset([(x, terms(polynomial)) for x, polynomial in pieces.items()]))


def _at(polynomial: Any, variable: int, form: Affine) -> Any:
    constant = fmpq(form[1].numerator, form[1].denominator)
    if not form[0]:
        return polynomial.subs({variable: constant})
    given = list(polynomial.context().gens())
    given[variable] = sum(
        [given[x] * fmpq(s.numerator, s.denominator) for x, s in form[0]], constant
    )
    return polynomial.compose(*given)


def _integrated(pieces: _Pieces, variables: Iterable[int]) -> _Pieces:
    left = sorted(variables)
    while left and pieces:
        left.remove(variable := cheapest(pieces, left))
        pieces = _gathered(
            (piece, _at(primitive, variable, high) - _at(primitive, variable, low))
            for polytope, polynomial in pieces.items()
            for primitive in [polynomial.integral(variable)]
            for piece, low, high in slices(sorted(polytope), variable)
        )
    return pieces


def _mass(pieces: _Pieces, size: int) -> Fraction:
    constants = [c for x in _integrated(pieces, range(size)).values() for c in x.coeffs()]
    return sum((Fraction(int(c.p), int(c.q)) for c in constants), Fraction())
