"""Questions about the outcomes of a law, with a lower end or without."""

from collections.abc import Hashable
from fractions import Fraction
from random import Random
from typing import Any

from exactdice.arithmetic import INTEGERS, Weight, common_ring, fraction, polynomials
from exactdice.dice.finite import of_signs
from exactdice.dice.shared import (
    Weights,
    certain,
    gathered,
    mixed_weights,
    open_order,
    require_arithmetic,
    symbols_in,
)
from exactdice.dice.unbounded.laws._law import Law
from exactdice.dice.unbounded.laws._law_algebra import capped_weights, law_sign_weights
from exactdice.dice.unbounded.laws._two_tailed import AnyLaw, ending_ring, summed
from exactdice.kernels.series import Sections, coefficient_bits, reflected
from exactdice.limits import require_memory, table_bytes

_MOST_EXTRA_BITS = 2**14


def _index(law: Law, x: int | Fraction) -> int:
    """The index of the last grid point up to `x`."""
    origin, stride, _ = law.grid()
    return (x - origin) // (stride or 1)


def _outcome(law: Law, index: int) -> int:
    origin, stride, _ = law.grid()
    return origin + stride * index


def at_most(law: AnyLaw, x: int | Fraction) -> tuple[Weight, Weight]:
    """P(X <= x), as a numerator and a denominator."""
    if isinstance(law, Law):
        return law.at_most(_index(law, x))
    pivot, above, below = law.sides()
    side, x = (above, x - pivot) if x >= pivot else (below, pivot - x // 1 - 1)
    top, bottom = (law.ring.lift(part, side.ring) for part in at_most(side, x))
    return (top, bottom) if side is above else (bottom - top, bottom)


def exactly(law: AnyLaw, x: int | Fraction) -> tuple[Weight, Weight]:
    """P(X = x), as a numerator and a denominator."""
    if isinstance(law, Law):
        return law.exactly(index if _outcome(law, index := _index(law, x)) == x else -1)
    pivot, above, below = law.sides()
    if x == pivot:
        (a, b), (c, d) = at_most(law, x), at_most(law, x - 1)
        return a * d - c * b, b * d
    side = above if x > pivot else below
    top, bottom = exactly(side, max(x - pivot, pivot - x))
    return law.ring.lift(top, side.ring), law.ring.lift(bottom, side.ring)


def clipped_weights(law: AnyLaw, low: int | Fraction, high: int | Fraction) -> Weights:
    """The weights of min(max(X, low), high). The two sides count the pivot once too often."""
    if isinstance(law, Law):
        weights = capped_weights(law, high)
    else:
        pivot, above, below = law.sides()
        parts: list[tuple[Weights, Weight]] = [(certain(pivot), -1)]
        for side, sign, end in ((above, 1, high), (below, -1, low)):
            own = capped_weights(side, max(sign * (end - pivot), 0))
            parts.append((own._replace(of={pivot + sign * x: w for x, w in own.of.items()}), 1))
        weights = mixed_weights(parts, 1, INTEGERS).lifted(ending_ring(law))
    pairs = ((min(max(x, low), high), weight) for x, weight in weights.of.items())
    return gathered(pairs, weights.total, weights.ring)


def cdf_bounds(law: AnyLaw, x: int | Fraction, bits: int) -> tuple[Fraction, Fraction]:
    """Bounds on P(X <= x) that agree to so many significant bits."""
    if isinstance(law, Law):
        return law.bounds(_index(law, x), bits)
    pivot, above, below = law.sides()
    if x >= pivot:
        return cdf_bounds(above, x - pivot, bits)
    index, extra = _index(below, pivot - x // 1 - 1), 64
    while extra <= _MOST_EXTRA_BITS:  # The leading bits cancel in 1 - P(below <= k).
        low, high = below.bounds(index, bits + extra)
        if (high - low) * 2**bits <= 1 - high:
            return 1 - high, 1 - low
        extra *= 4
    size = 8 * coefficient_bits(below.series(), index)
    require_memory(size, "a fraction as small as this chance", "Ask about a nearer outcome")
    chance = 1 - fraction(*below.at_most(index))
    return chance, chance


def quantile(law: AnyLaw, share: Fraction) -> int:
    """The least x with P(X <= x) >= `share`, for a share under 1."""
    if isinstance(law, Law):
        return _outcome(law, law.quantile(share))
    pivot, above, below = law.sides()
    if share > fraction(*at_most(law, pivot - 1)):
        return pivot + quantile(above, share)
    # P(X <= pivot - j) >= share for each j up to the least with P(below <= j) > 1 - share.
    index = below.quantile(rest := 1 - share)
    low, high = below.bounds(index, share.denominator.bit_length() + 64)
    if low <= rest <= high and fraction(*below.at_most(index)) == rest:
        later, _ = Sections(below.series()).top(index + 1, 1)
        index += 1 + min(polynomials(below.ring).terms(later))
    return pivot - _outcome(below, index)


def draw(law: AnyLaw, rng: Random) -> int:
    """The quantile of a uniform number, of which only enough bits to decide it are drawn."""
    low, scale = 0, 1
    while True:
        low, scale = low << 64 | rng.getrandbits(64), scale << 64
        if 0 < low < scale - 1:
            result = quantile(law, Fraction(low, scale))
            if result == quantile(law, Fraction(low + 1, scale)):
                return result


def mean_bounds(law: AnyLaw, digits: int) -> tuple[Fraction, Fraction]:
    """Bounds that agree to so many significant digits, or are far closer than that around 0."""
    unit = width = Fraction(1, 10 ** (digits + 2))
    while True:
        low, high = law.mean_bounds(width)
        size = max(low, -high, Fraction(0))
        if high - low <= 10 * unit * size or (not size and width < unit):
            return low, high
        width = min(width / 2, unit * (size or unit))


def sign_weights(a: AnyLaw, b: AnyLaw) -> Weights:
    """The weights of the sign of A - B."""
    if isinstance(a, Law) and isinstance(b, Law):
        return law_sign_weights(a, b)
    difference = summed([(a, 1, 1), (b, -1, 1)])
    if isinstance(difference, Law):
        return sign_weights_against(difference, Weights({0: 1}, 1, difference.ring))
    return law_sign_weights(*difference.factors())


def sign_weights_against(law: AnyLaw, weights: Weights) -> Weights:
    """The weights of the sign of a roll of the law less a roll of a finite die."""
    if not require_arithmetic(weights.of) and symbols_in(weights.of):
        raise open_order()
    ring = common_ring([law.ring, weights.ring])
    weights = weights.lifted(ring)
    terms: list[tuple[Weight, Weight]] = []  # P(face) P(X <= face), then P(face) P(X < face).
    for face in sorted(weights.of, reverse=True):  # The farthest first: one list then serves all.
        whole, rest = divmod(face, 1)
        for edge in (int(whole), int(whole) - (rest == 0)):
            top, bottom = (ring.lift(part, law.ring) for part in at_most(law, edge))
            terms.append((top * weights.of[face], bottom))
        require_memory(table_bytes(4 * len(weights.of), ring.bits(bottom)), "this comparison")
    scale = ring.lcm(bottom for _, bottom in terms)
    up_to, below = (sum(top * (scale // bottom) for top, bottom in terms[i::2]) for i in (0, 1))
    total = scale * weights.total
    result = of_signs(up_to - below, total - up_to, total, ring)
    return result if ring.lowest([1], total) == 1 else result.in_lowest_terms()


def _pgf_terms(law: AnyLaw) -> tuple[dict[int, Weight], dict[int, Weight]]:
    """The top and the bottom of the generating function of the outcome, in lowest terms."""
    if isinstance(law, Law):
        (top, bottom, polys), (origin, stride, _) = law.series(), law.grid()
    else:
        (plus, minus), stride = law.factors(), law.stride()
        a, b = (part.series_on(part.grid().origin, stride, law.ring) for part in (plus, minus))
        polys, (top, bottom) = a.polys, reflected(b)
        powers = min(polys.terms(bottom))
        b = b._replace(top=top, bottom=polys.section(bottom, 1, powers))
        top, bottom, _ = a.times(b).reduced()
        origin = plus.grid().origin - minus.grid().origin - stride * powers
    above = {origin + stride * e: weight for e, weight in polys.terms(top).items()}
    return above, {stride * e: weight for e, weight in polys.terms(bottom).items()}


def pgf(law: AnyLaw, z: Any) -> Any:
    polys, parts = polynomials(law.ring, sparse=True), _pgf_terms(law)
    shift = max(-min(parts[0]), 0)
    top, bottom = (polys.of({e + shift: w for e, w in part.items()}) for part in parts)
    return polys.formula(top, bottom, z)


def canonical_form(law: AnyLaw) -> Hashable:
    """Plain data that is equal for equal laws, and for no others."""
    freeze = law.ring.frozen
    parts = (tuple((e, freeze(w)) for e, w in part.items()) for part in _pgf_terms(law))
    return *parts, isinstance(law, Law)
