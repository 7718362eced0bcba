"""The sum of a pool, by the cheapest way that fits each of its parts."""

import math
import operator
from collections.abc import Sequence
from functools import reduce

from exactdice.arithmetic import PEAK, polynomials, require_terms, whole_if_possible
from exactdice.dice.finite import Distribution, die_of, restricted
from exactdice.dice.pools._parts import (
    Kept,
    Part,
    Rolls,
    has_cards,
    has_unbounded,
    leaves,
    one_hand,
)
from exactdice.dice.pools.methods._pool_sweep import Sweep
from exactdice.dice.pools.methods._statistics import folded
from exactdice.dice.shared import (
    Weights,
    aligned,
    are_numbers,
    certain,
    has_vectors,
    normalized,
    require_arithmetic,
    without_zeros,
)
from exactdice.dice.unbounded import (
    Explosion,
    Rational,
    Unbounded,
    highest,
    kept_sum,
    lowest,
    unbounded_of,
)
from exactdice.errors import InputError
from exactdice.kernels.finite import (
    hand_sum,
    highest_sum,
    hypergeometric,
    lowest_sum,
    middle_sum,
    swept_sum,
)
from exactdice.limits import require_memory

_PRODUCT_COST = 8  # Roughly how many moves of a sweep take as long as a product of polynomials.


def pool_sum(parts: Sequence[Part]) -> Distribution:
    """The sum of a pool. Parts are independent, except that those with cards share one sweep."""
    dealt = [has_cards([part]) for part in parts]
    sums = [_of_dice(part) for part, cards in zip(parts, dealt, strict=True) if not cards]
    if any(dealt):
        sums.append(die_of(_of_cards([p for p, cards in zip(parts, dealt, strict=True) if cards])))
    return reduce(operator.add, sums) if sums else die_of(certain(0))


def _of_cards(parts: Sequence[Part]) -> Weights:
    hand = one_hand(parts)
    if hand and are_numbers(copies := dict(hand.shuffle.cards)):
        if len(copies) == 2:
            (a, first), (b, second) = copies.items()
            counts = hypergeometric(first, second, hand.size).items()
            return normalized(
                {whole_if_possible(a * c + b * (hand.size - c)): w for c, w in counts}
            )
        if _PRODUCT_COST * hand.size < sum(min(number, hand.size) for number in copies.values()):
            return normalized(hand_sum(copies, hand.size))
    return _swept(parts)


def _of_dice(part: Part) -> Distribution:
    if isinstance(part, Rolls):
        return part.size @ part.die
    assert isinstance(part, Kept)
    if has_unbounded(part):
        return _of_unbounded(part)
    return die_of(_of_finite(part))


def _of_finite(kept: Kept) -> Weights:
    groups = [part for part in kept.parts if isinstance(part, Rolls) and part.size]
    if not kept.size:
        return certain(0)
    if len(groups) < len(kept.parts):
        return _swept([kept])
    finite = aligned([part.die._all_weights().in_lowest_terms() for part in groups])
    if not all(are_numbers(weights.of) for weights in finite):
        return _swept([kept])
    counted = [(weights.of, part.size) for weights, part in zip(finite, groups, strict=True)]
    ring = finite[0].ring
    if kept.low and kept.high:
        work = len(finite[0].of) * (kept.low * kept.high + 4 * _PRODUCT_COST)
        if groups[1:] or 2 * work > kept.size**2:
            return _swept([kept])
        return normalized(middle_sum(*counted[0], kept.low, kept.high, ring), ring)
    return normalized((lowest_sum if kept.high else highest_sum)(counted, kept.size, ring), ring)


def _swept(parts: Sequence[Part]) -> Weights:
    sweep = Sweep([parts], descending=True)
    if has_vectors(sweep.faces) or not require_arithmetic(sweep.faces):
        return folded(lambda sum_, face, count: sum_ + face * count, 0, [parts])
    sums = swept_sum(sweep.faces, sweep.layers(), sum(part.size for part in parts), sweep.ring)
    return without_zeros(sums, sweep.total, sweep.ring)


def _of_unbounded(kept: Kept) -> Distribution:
    groups = [part for part in kept.parts if isinstance(part, Rolls)]
    if not kept.size:
        return 0 @ next(leaf.die for leaf in leaves([kept]) if isinstance(leaf, Rolls))
    if len(groups) == len(kept.parts):
        die = groups[0].die
        law = die._law if isinstance(die, Unbounded) else None
        if isinstance(law, Explosion) and len(groups) == 1 and _outranks(law):
            return _of_explosions(law, groups[0].size, kept.high, kept.size)
        if kept.size == 1 and not (kept.low and kept.high):
            require_memory((kept.low + 1 + kept.high) ** 2 * 1000, "the best of so many dice")
            dice = [part.die for part in groups for _ in range(part.size)]
            return lowest(*dice) if kept.high else highest(*dice)
        if isinstance(die, Unbounded) and len(groups) == 1:
            result = kept_sum(die, groups[0].size, kept.high, kept.size, _of_one_kind)
            if result is not None:
                return result
    raise InputError(
        "unbounded dice keep and drop exactly when they are identical and explode on one face, "
        "or when only the highest or the lowest is kept",
        remedy="Otherwise cap them first, as in x.capped(100), which changes the answer",
    )


def _of_one_kind(die: Distribution, count: int, skip: int, keep: int) -> Distribution:
    return _of_dice(Kept((Rolls(die, count),), count - skip - keep, skip, keep))


def _outranks(law: Explosion) -> bool:
    """Whether a die that explodes always ends at least as high as one that does not."""
    *others, top = sorted(law.weights.of)
    return law.again == {top} and others[0] + top >= others[-1]


def _of_explosions(law: Explosion, count: int, skip: int, keep: int) -> Unbounded:
    """The sum of `keep` of `count` exploding dice below the `skip` highest, by a recurrence.

    T(n) is the generating function of the kept sum still to come, while the n highest roll on.
    If j of them explode, with weight w each, then k(j) of those j are among the kept, and the
    other n - j take the next ranks for good, giving a finite keep K(n, j). With e the highest face,
    total^n T(n) = the sum over j of C(n, j) w^j z^(e k(j)) K(n, j) T(j).
    """
    weights = law.weights.in_lowest_terms()
    ring, (face,), polys = weights.ring, law.again, polynomials(weights.ring)
    stopping = restricted(weights, weights.of.keys() - law.again)
    least, stride, _ = law.grid()
    die = die_of(stopping)
    degree, bits = (count - skip) * keep * face // stride, ring.bits(weights.total) * count**2 // 2
    require_terms(count * degree // PEAK, bits, "this exploding pool")
    kept = [min(max(n - skip, 0), keep) for n in range(count + 1)]
    # Every T(j) so far is held over the one denominator `bottom`.
    tops, bottom = [polys.of_list([1])], polys.of_list([1])
    for n in range(1, count + 1):
        top = polys.of({})
        for j in range(n):
            size, high = kept[n] - kept[j], min(max(skip - j, 0), n - j)
            sums = _of_finite(Kept((Rolls(die, n - j),), n - j - high - size, high, size))
            scale = ring.power(stopping.total, n - j) // sums.total
            scale *= math.comb(n, j) * ring.power(weights.of[face], j)
            shift = face * kept[j] - least * size
            part = polys.of({(x + shift) // stride: w * scale for x, w in sums.of.items()})
            top = top + polys.times(part, tops[j])
        again = polys.of({face * kept[n] // stride: ring.power(weights.of[face], n)})
        loop = -again + ring.power(weights.total, n)
        tops, bottom = [*(polys.times(t, loop) for t in tops), top], polys.times(bottom, loop)
    return unbounded_of(Rational(tops[-1], bottom, polys, least * keep, stride))
