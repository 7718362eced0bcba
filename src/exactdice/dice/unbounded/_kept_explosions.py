"""Keeping some of several rolls of a die that, past some outcome, is an exploding die."""

import math
from collections.abc import Callable

from exactdice.dice.finite import Die, Distribution, rolled
from exactdice.dice.unbounded._explode import explode
from exactdice.dice.unbounded._unbounded import Unbounded, of_mapping
from exactdice.dice.unbounded.laws import Law
from exactdice.dice.unbounded.mapping import Partition

Keeper = Callable[[Distribution, int, int, int], Distribution]
"""(die, count, skip, keep): the sum of `keep` of `count` rolls, below the `skip` highest."""


def kept_sum(
    die: Unbounded, count: int, skip: int, keep: int, keeper: Keeper
) -> Distribution | None:
    """What `keeper` would give, though it takes only finite dice and plain exploding ones.

    If the generating function's denominator is a - b z^e, then from some outcome T on, X - T is a
    die that explodes on e, its highest face. The j rolls that reach T take the highest j ranks, and
    j is binomial. For any other denominator the result is None.
    """
    if not isinstance(law := die._law, Law):
        return None
    (top, bottom, polys), (origin, stride, _) = law.series(), law.grid()
    if len(polys.terms(bottom)) != 2:
        return None
    face = stride * polys.degree(bottom)
    threshold = origin + max(stride * (polys.degree(top) + 1) - face, 0)
    parts = Partition(law, lambda n: n >= threshold)
    upper = explode((of_mapping(parts.outcomes(True)) - threshold).capped(face), on=face)
    shares, total, ring = parts.shares
    lower = of_mapping(parts.outcomes(False)) if False in shares else Die([0])
    cases = []
    for high in range(count + 1) if False in shares else [count]:
        kept = min(max(high - skip, 0), keep)
        value: Distribution = Die([threshold * kept])
        if kept:
            value += keeper(upper, high, skip, kept)
        if kept < keep:
            value += keeper(lower, count - high, max(skip - high, 0), keep - kept)
        ways = ring.power(shares[True], high) * ring.power(shares.get(False, 1), count - high)
        cases.append((value, ways * math.comb(count, high)))
    return rolled(cases, ring.power(total, count), ring)
