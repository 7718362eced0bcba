"""The law of one of several rolls, chosen at random, and of a rolled number of rolls."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import reduce
from typing import Any

from exactdice.arithmetic import Exact, Ring, Weight, common_ring, polynomials, tidy
from exactdice.dice.shared import Weights, substituted
from exactdice.dice.unbounded.laws._basic_laws import Rational, constant_law
from exactdice.dice.unbounded.laws._law import Grid, Law, linear_bounds
from exactdice.dice.unbounded.laws._law_algebra import common_grid, law_weights, random_sum_law
from exactdice.dice.unbounded.laws._two_tailed import (
    AnyLaw,
    KnownSides,
    Sides,
    TwoTailed,
    sides_at,
    summed,
)
from exactdice.errors import InputError
from exactdice.kernels.series import Head, Series

_DEEPEST = 40


class Mixture(Law):
    """G = the sum of p[i] G[i]. The outcomes of `shares` are laws."""

    def __init__(self, shares: Weights) -> None:
        super().__init__(_ring_of(shares))
        self._shares = shares
        self.depth = _depth(shares)

    def grid(self) -> Grid:
        if not hasattr(self, "_grid"):
            origin, stride = common_grid(self._shares.of)
            ends = [law.ends()[1] for law in self._shares.of]
            last = None if None in ends else (max(ends) - origin) // stride
            self._grid = Grid(origin, stride, last)
        return self._grid

    def substituted(self, values: Mapping[Any, Any]) -> Law:
        return Mixture(_substituted(self._shares, values))

    def head(self, length: int) -> Head:
        (origin, stride, _), ring, heads = self.grid(), self.ring, []
        shares = self._shares.lifted(ring)
        for law, share in shares.of.items():
            start, ratio = (law.grid().origin - origin) // stride, law.ratio(stride)
            if start < length:
                top, total = law.head(-((start - length) // ratio))
                terms = polynomials(law.ring).terms(top).items()
                moved = {start + e * ratio: ring.lift(w, law.ring) * share for e, w in terms}
                heads.append(Head(polynomials(ring).of(moved), ring.lift(total, law.ring)))
        scale = ring.lcm(total for _, total in heads)
        tops = [top * (scale // total) for top, total in heads]
        return Head(sum(tops[1:], tops[0]), scale * shares.total)

    def _build(self) -> Series:
        (origin, stride, _), (shares, total, ring) = self.grid(), self._shares.lifted(self.ring)
        parts = (law.series_on(origin, stride, ring).scaled(w, 1) for law, w in shares.items())
        series: Series = reduce(Series.plus, parts)
        return series.scaled(1, total)

    def _expected_reach(self) -> int:
        laws: list[Law] = list(self._shares.of)
        return max(law.reach() * law.ratio(self.grid().stride) for law in laws)

    def _find_moments(self, order: int) -> list[Exact]:
        return _moments(self._shares, order)

    def mean_bounds(self, width: Fraction) -> tuple[Fraction, Fraction]:
        return linear_bounds(_chances(self._shares), width)

    def __reduce__(self) -> tuple[Any, ...]:
        return Mixture, (self._shares,)


class TwoTailedMixture(KnownSides):
    """A mixture that has a part with no lower end. Each side is the mixture of the parts' sides."""

    def __init__(self, shares: Weights) -> None:
        TwoTailed.__init__(self, _ring_of(shares))
        self._shares, self.depth = shares, _depth(shares)

    def substituted(self, values: Mapping[Any, Any]) -> AnyLaw:
        return mixed(_substituted(self._shares, values))

    def ends(self) -> tuple[None, int | None]:
        ends = [end for law in self._shares.of if (end := law.ends()[1]) is not None]
        return None, max(ends) if len(ends) == len(self._shares.of) else None

    def _find_sides(self) -> Sides:
        laws = list(self._shares.of)
        pivots = sorted(law.sides().pivot for law in laws if isinstance(law, TwoTailed))
        _, *sides = zip(*(sides_at(law, pivots[len(pivots) // 2]) for law in laws), strict=True)
        above, below = (_mixture(_relabelled(self._shares, side)) for side in sides)
        return Sides(pivots[len(pivots) // 2], above, below)

    def _find_moments(self, order: int) -> list[Exact]:
        return _moments(self._shares, order)

    def mean_bounds(self, width: Fraction) -> tuple[Fraction, Fraction]:
        return linear_bounds(_chances(self._shares), width)

    def __reduce__(self) -> tuple[Any, ...]:
        return TwoTailedMixture, (self._shares,)


def mixed(shares: Weights) -> AnyLaw:
    """The law of a roll of one of the laws that are the outcomes of `shares`."""
    if all(isinstance(law, Law) for law in shares.of):
        return _mixture(shares)
    mixture = TwoTailedMixture(shares)
    return mixture if mixture.depth < _DEEPEST else KnownSides(mixture.sides())


def _mixture(shares: Weights) -> Law:
    if len(shares.of) == 1 and not shares.ring.symbols:
        (law,) = shares.of
        assert isinstance(law, Law)
        return law
    law = Mixture(shares)
    return law if law.depth < _DEEPEST else Rational(*law.series(), *law.grid()[:2])


def _depth(shares: Weights) -> int:
    """Parts often share their own parts, so many count as deep: that bounds the paths to a leaf."""
    deepest: int = max(law.depth for law in shares.of)
    return deepest + 4 * len(shares.of).bit_length()


def _ring_of(shares: Weights) -> Ring:
    return common_ring([shares.ring, *(law.ring for law in shares.of)])


def _chances(shares: Weights) -> list[tuple[AnyLaw, Exact]]:
    return [(law, shares.ring.value(weight, shares.total)) for law, weight in shares.of.items()]


def _moments(shares: Weights, order: int) -> list[Exact]:
    rows = [[chance * m for m in law.moments(order)] for law, chance in _chances(shares)]
    return [tidy(sum(column)) for column in zip(*rows, strict=True)]


def _relabelled(shares: Weights, laws: Sequence[AnyLaw]) -> Weights:
    """The same shares, of other laws, which need not be distinct."""
    weight_of: dict[AnyLaw, Weight] = {}
    for law, weight in zip(laws, shares.of.values(), strict=True):
        weight_of[law] = weight_of.get(law, 0) + weight
    return shares._replace(of=weight_of)


def _substituted(shares: Weights, values: Mapping[Any, Any]) -> Weights:
    """The shares go first: a law that can no longer be chosen may have no meaning left."""
    shares = substituted(shares, values)
    return _relabelled(shares, [law.substituted(values) for law in shares.of])


def random_sum(counts: AnyLaw, law: AnyLaw) -> AnyLaw:
    """The law of the sum of as many rolls of `law` as one roll of `counts` shows."""
    if not isinstance(counts, Law) or counts.grid().origin < 0:
        raise InputError(
            "the number of dice can be negative",
            remedy="highest(count, 0) rolls none in that case, if that is the rule",
        )
    endless = counts.grid().last is None
    if isinstance(law, Law) and (law.grid().origin >= 0 or not endless):
        return random_sum_law(counts, law)
    if not endless:
        shares = law_weights(counts)
        sums = [summed([(law, 1, n)]) if n else constant_law(0) for n in shares.of]
        return mixed(_relabelled(shares, sums))
    if (most := law.ends()[1]) is not None and most <= 0:
        return summed([(random_sum(counts, summed([(law, -1, 1)])), -1, 1)])
    raise InputError(
        "any number of dice that can be either positive or negative have a sum whose chances "
        "need not be fractions",
        remedy="count.capped(20) @ die rolls at most 20, which changes the answer",
    )
