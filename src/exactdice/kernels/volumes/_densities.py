"""The law of some real variables, conditioned and integrated in exact arithmetic.

A variable is integrated out by Fourier and Motzkin's elimination: the polytope is cut into pieces
on each of which it has one lower and one upper bound.
"""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

from flint import fmpq, fmpq_mpoly_ctx

from exactdice.arithmetic import whole_if_possible
from exactdice.errors import LimitError
from exactdice.kernels.volumes._regions_of_space import Affine, Ratio, affine, cheapest, cut, slices

_MOST_PIECES = 3000
_Pieces = dict[frozenset[Affine], Any]
"""A polynomial on each polytope."""


class Density(NamedTuple):
    """A polynomial in `size` variables, whose integral over the `polytope` is 1."""

    size: int
    polytope: frozenset[Affine]
    terms: tuple[tuple[tuple[int, ...], int, int], ...]
    """(exponents, numerator, denominator)."""

    def degree(self) -> int:
        return max(sum(exponents) for exponents, _, _ in self.terms)


def uniform_density(low: Ratio, high: Ratio) -> Density:
    height = 1 / Fraction(high - low)
    ends = frozenset([(((0, 1),), -low), (((0, -1),), high)])
    return Density(1, ends, (((0,), height.numerator, height.denominator),))


def order_statistics(size: int) -> Density:
    """n! on 0 < x[0] < x[1] < ... < 1."""
    ends = [x for i in range(size) for x in ((((i, 1),), 0), (((i, -1),), 1))]
    steps = [(((i, -1), (i + 1, 1)), 0) for i in range(size - 1)]
    return Density(size, frozenset([*ends, *steps]), (((0,) * size, math.factorial(size), 1),))


def product_density(a: Density, b: Density) -> Density:
    """The two as independent, with the variables of `b` after those of `a`."""
    moved = [(tuple([(x + a.size, s) for x, s in terms]), c) for terms, c in b.polytope]
    pairs = [(x + y, Fraction(p * r, q * s)) for x, p, q in a.terms for y, r, s in b.terms]
    terms = tuple([(powers, c.numerator, c.denominator) for powers, c in pairs])
    return Density(a.size + b.size, a.polytope.union(moved), terms)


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
    whole, polynomial = dict(density.polytope), _polynomial(density)
    parts = [(i, x) for i, case in enumerate(cases) if (x := cut(whole, case)) is not None]
    found, left = [], Fraction(1)
    for index, part in parts:
        polytope = frozenset(part.items())
        chance = left if index == parts[-1][0] or not left else _mass(polytope, polynomial)
        if chance:
            found.append((index, chance, _density(polytope, polynomial, chance)))
            left -= chance
    return found if found[1:] else [(found[0][0], found[0][1], density)]


@lru_cache(maxsize=2048)
def marginal(
    density: Density, forms: tuple[Affine, ...]
) -> tuple[tuple[Affine, ...], list[tuple[Fraction, Density]]]:
    """The law of these forms alone, as a mixture. The first independent ones are its variables.

    >>> square = product_density(*[uniform_density(0, 1)] * 2)
    >>> forms, parts = marginal(square, ((((0, 1), (1, 1)), 0),))
    >>> forms, sorted(part.terms for _, part in parts)
    (((((0, 1),), 0),), [(((1,), -2, 1), ((0,), 4, 1)), (((1,), 2, 1),)])
    """
    polytope, polynomial = density.polytope, _polynomial(density)
    kept: dict[int, int] = {}
    for place in range(len(forms)):
        terms, _ = form = forms[place]
        variable, scale = next((x for x in reversed(terms) if x[0] not in kept), (None, 0))
        if variable is None:
            continue
        kept[variable], own = len(kept), (((variable, 1),), 0)
        if form != own:
            old = affine((1 + Fraction(1, scale), own), (Fraction(-1, scale), form))
            forms = tuple([_substituted(x, variable, old) for x in forms])
            moved = cut({}, [_substituted(x, variable, old) for x in sorted(polytope, key=_width)])
            assert moved is not None
            polytope, polynomial = frozenset(moved.items()), _at(polynomial, variable, old)

    def renamed(form: Affine) -> Affine:
        terms = sorted([(kept[x], whole_if_possible(scale)) for x, scale in form[0]])
        return tuple(terms), whole_if_possible(form[1])

    context, found = _context(len(kept)), []
    pieces = _integrated({polytope: polynomial}, set(range(density.size)) - kept.keys())
    for piece, part in sorted(pieces.items(), key=lambda pair: sorted(pair[0])):
        piece = frozenset(map(renamed, piece))
        part = context.from_dict({tuple([e[x] for x in kept]): c for e, c in part.terms()})
        is_whole = len(kept) == density.size and polytope is density.polytope
        if mass := Fraction(1) if is_whole else _mass(piece, part):
            found.append((mass, _density(piece, part, mass)))
    total = sum(mass for mass, _ in found)
    return tuple(map(renamed, forms)), [(mass / total, part) for mass, part in found]


def _width(form: Affine) -> tuple[int, Affine]:
    return len(form[0]), form


def _substituted(form: Affine, variable: int, value: Affine) -> Affine:
    scale = dict(form[0]).get(variable)
    return affine((1, form), (scale, value), (-scale, (((variable, 1),), 0))) if scale else form


def _context(size: int) -> Any:
    return fmpq_mpoly_ctx.get(("x", size))


def _polynomial(density: Density) -> Any:
    return _context(density.size).from_dict({e: fmpq(p, q) for e, p, q in density.terms})


def _density(polytope: frozenset[Affine], polynomial: Any, mass: Fraction) -> Density:
    scaled = polynomial / fmpq(mass.numerator, mass.denominator)
    terms = [(tuple(map(int, e)), int(c.p), int(c.q)) for e, c in scaled.terms()]
    return Density(polynomial.context().nvars(), polytope, tuple(terms))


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
    left: Sequence[int] = sorted(variables)
    while left:
        variable, found = cheapest(pieces, left), _Pieces()
        for polytope, polynomial in pieces.items():
            primitive = polynomial.integral(variable)
            for piece, low, high in slices(sorted(polytope), variable):
                part = _at(primitive, variable, high) - _at(primitive, variable, low)
                key = frozenset(piece.items())
                found[key] = found.get(key, 0) + part
            if len(found) > _MOST_PIECES:
                raise LimitError(
                    "too many uniform floats are added or compared at once", remedy="Use fewer"
                )
        pieces, left = found, [x for x in left if x != variable]
    return pieces


def _mass(polytope: frozenset[Affine], polynomial: Any) -> Fraction:
    pieces = _integrated({polytope: polynomial}, range(polynomial.context().nvars()))
    return sum(
        (Fraction(int(c.p), int(c.q)) for x in pieces.values() for c in x.coeffs()), Fraction()
    )
