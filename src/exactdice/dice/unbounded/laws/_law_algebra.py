"""Functions of laws: combinations, caps, quotients, random sums and comparisons."""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import reduce

from exactdice.arithmetic import Ring, common_ring
from exactdice.dice.finite import of_signs
from exactdice.dice.shared import Weights, gathered
from exactdice.dice.unbounded.laws._basic_laws import Finite, Rational
from exactdice.dice.unbounded.laws._law import Law
from exactdice.kernels.series import Sections, Series, composed, less_and_equal


def common_grid(laws: Iterable[Law]) -> tuple[int, int]:
    """The origin and the stride of a progression that holds the outcomes of all the laws."""
    grids = [law.grid() for law in laws]
    origin = min(grid.origin for grid in grids)
    return origin, math.gcd(*[n for g in grids for n in (g.stride, g.origin - origin)]) or 1


def on_one_grid(laws: Sequence[Law], ring: Ring) -> tuple[list[Series], int, int]:
    """The laws' generating functions on one grid, with its origin and its stride."""
    origin, stride = common_grid(laws)
    return [law.series_on(origin, stride, ring) for law in laws], origin, stride


def combination(parts: Sequence[tuple[Law, int]]) -> Law:
    """The law whose chances are the sum of each part's times its factor, which may be negative."""
    series, origin, stride = on_one_grid(
        [law for law, _ in parts], common_ring(law.ring for law, _ in parts)
    )
    scaled = (part.scaled(factor, 1) for part, (_, factor) in zip(series, parts, strict=True))
    return Rational(*reduce(Series.plus, scaled), origin, stride)


def capped_weights(law: Law, most: int | Fraction) -> Weights:
    """The weights of min(X, most)."""
    origin, stride, last = law.grid()
    index = (most - origin) // (stride or 1)
    length = max(index if last is None else min(index, last), -1) + 1
    totals, total = law.running_totals(length)
    totals = [0, *totals[:length], total]
    outcomes = [*(origin + stride * i for i in range(length)), most]
    pairs = [(x, totals[i + 1] - totals[i]) for i, x in enumerate(outcomes)]
    return gathered(pairs, total, law.ring)


def shortfall(law: Law, target: int) -> Law:
    """The law of max(target - X, 0)."""
    weight_of, total, ring = capped_weights(law, target)
    return Finite(Weights({target - x: weight for x, weight in weight_of.items()}, total, ring))


def law_weights(law: Law) -> Weights:
    """The weights of a law that has a last outcome."""
    return law._weights if isinstance(law, Finite) else capped_weights(law, law.ends()[1] or 0)


def quotient_law(law: Law, divisor: int) -> Law:
    """The law of X // m for m > 0, by P(X // m > k) = P(X > m k + m - 1)."""
    origin, stride, last = law.grid()
    if last is not None:
        weight_of, total, ring = law_weights(law)
        return Finite(gathered(((x // divisor, w) for x, w in weight_of.items()), total, ring))
    common = math.gcd(stride, divisor)
    step, (least, rest) = divisor // common, divmod(origin // common, divisor // common)
    if step == 1:
        return Rational(*law.series(), least, stride // common)
    survival = law.series().moved(0, stride // common).survival()
    top, bottom, polys = Sections(survival).section(step - 1 - rest, step)
    return Rational(bottom - polys.times(top, polys.of_list([1, -1])), bottom, polys, least, 1)


def random_sum_law(counts: Law, law: Law) -> Law:
    """The sum of a rolled number of rolls, whose generating function is N(G(z)).

    N is not negative, and it has a last outcome if a roll can be.
    """
    origin, stride, _ = law.grid()
    ring, stride = common_ring([counts.ring, law.ring]), math.gcd(origin, stride) or 1
    top, bottom, polys = law.series_on(min(origin, 0), stride, ring)
    inner = Series(top, polys.shifted(bottom, max(-origin, 0) // stride), polys)
    return Rational(*composed(counts.series_on(0, 1, ring), inner), polys, 0, stride)


def law_sign_weights(a: Law, b: Law) -> Weights:
    """The weights of the sign of a - b."""
    ring = common_ring([a.ring, b.ring])
    (first, second), _, _ = on_one_grid([a, b], ring)
    if first.degree < second.degree:
        above, equal, total = less_and_equal(second, first)
    else:
        below, equal, total = less_and_equal(first, second)
        above = total - below - equal
    return of_signs(equal, above, total, ring).in_lowest_terms()
