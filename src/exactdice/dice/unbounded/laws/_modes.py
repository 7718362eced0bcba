"""The likeliest outcomes of a law with integer weights, with proof that no other is as likely."""

from fractions import Fraction
from itertools import pairwise
from typing import cast

from exactdice.arithmetic import fraction
from exactdice.dice.unbounded.laws._law import ALWAYS_NEAR, Law
from exactdice.dice.unbounded.laws._law_queries import exactly
from exactdice.dice.unbounded.laws._two_tailed import AnyLaw
from exactdice.errors import LimitError
from exactdice.kernels.series import Peak, Sections, peaks

_LONG_LIST = 256


def modes(law: AnyLaw) -> list[int]:
    """Bounds leave a few outcomes in the running, and their exact chances settle any tie."""
    if isinstance(law, Law):
        found = _contenders(law, Fraction(0), skip=None)
    else:
        pivot, above, below = law.sides()
        chance = fraction(*exactly(law, pivot))
        found = [Peak(pivot, chance, chance)]
        for side, sign in ((above, 1), (below, -1)):
            own = _contenders(side, max(peak.low for peak in found), skip=0)
            found += [peak._replace(place=pivot + sign * peak.place) for peak in own]
    floor = max(peak.low for peak in found)
    found = sorted(peak for peak in found if peak.high >= floor)
    if len(found) == 1:
        return [found[0].place]
    try:
        chances = {x: low if low == high else fraction(*exactly(law, x)) for x, low, high in found}
    except LimitError as error:
        raise LimitError(
            f"the likeliest outcome is among {[peak.place for peak in found[:10]]}, whose chances "
            f"are too close for bounds to part, and {error.cause}",
            remedy="Raise the limit: `with exactdice.limits(memory=...):`",
            option=error.option,
        ) from None
    best = max(chances.values())
    return [x for x, chance in chances.items() if chance == best]


def _contenders(law: Law, floor: Fraction, skip: int | None) -> list[Peak]:
    """Outcomes other than `skip`, among which are the likeliest, unless all are under `floor`.

    The list grows until all later outcomes together are less likely than the best so far. A tail
    that falls too slowly for that is searched by `peaks`.
    """
    (origin, stride, _), length = law.grid(), ALWAYS_NEAR
    while True:
        totals, total = cast("tuple[list[int], int]", law.running_totals(length))
        weights = [now - before for before, now in pairwise([0, *totals[:length]])]
        weights[0] *= origin != skip
        most = max(weights)
        best, beyond = fraction(most, total), fraction(total - totals[length - 1], total)
        found = [Peak(origin + stride * i, best, best) for i, w in enumerate(weights) if w == most]
        floor = max(floor, best)
        if not beyond or beyond < floor:
            return found
        if floor and length >= max(_LONG_LIST, law.reach()) and length >= 2 * law.series().degree:
            end = law.quantile(1 - floor / 2)
            if end > 8 * length:
                later = peaks(Sections(law.series()).section(length, 1), end - length, floor)
                return found + [
                    p._replace(place=origin + stride * (length + p.place)) for p in later
                ]
        length *= 2
