"""The generating function of a total that rises on some loops and falls on others.

No component has loops of both kinds. So the denominator is A(z) B(1/z), where A comes from the
components that rise and B from those that fall, and neither has a root in the unit disc.
"""

from collections.abc import Collection, Sequence
from itertools import count
from random import Random

from exactdice.arithmetic import Polynomial, Polynomials, Ring, Weight, polynomials
from exactdice.kernels.graphs import Row, System
from exactdice.kernels.series import Series
from exactdice.limits import require_memory

_Edges = Sequence[Sequence[tuple[int, int, Weight]]]


def factors(
    edges: _Edges, totals: Sequence[Weight], falling: Collection[int], ring: Ring
) -> tuple[Series, int, Series]:
    """(U, k, V) with G(z) = U(z) V(1/z) / z^k and V(1) = 1. The last node is the end.

    `falling` has the nodes of the components that have a loop with a negative total.

    >>> from exactdice.arithmetic import INTEGERS
    >>> up, down = [(0, 1, 1), (1, 0, 1)], [(1, -1, 1), (2, 0, 2)]
    >>> factors([up, down, []], [2, 3, 1], {1}, INTEGERS)[2][:2]
    (2, (-1)*x + 3)
    """
    polys, rows, diagonals = polynomials(ring), list[Row](), list[Weight]()
    size = sum(abs(reward) + 256 for row in edges for _, reward, _ in row)
    require_memory(64 * size, "the distribution of this total", "Ask for its moments")
    for row, total in zip(edges, totals, strict=True):
        lift = -min([0, *(reward for _, reward, _ in row)])  # Each equation is times z^lift.
        rows.append({})
        for target, reward, weight in row:
            rows[-1][target] = polys.of({reward + lift: weight}) + rows[-1].get(target, 0)
        diagonals.append(polys.of({lift: total}))
    one, system = polys.of_list([1]), System(rows, diagonals, polys)
    tops, bottom = system.solve({len(rows) - 1: one}, [0])
    shift = min(polys.terms(one * bottom))
    rest = polys.section(one * bottom, 1, shift)
    for seed in count():  # Constants that hide a factor are all but impossible, and are noticed.
        source = Random(seed)
        rising = _without(rest, _denominator(system, polys, falling, True, source), polys)
        others = _denominator(system, polys, falling, False, source)
        if not polys.degree(_without(rising, others, polys)):
            break
    mirror = polys.coefficients(rest // rising)[::-1]
    whole = sum(mirror)
    upper = Series(one * tops[0], rising * whole, polys)
    return upper, shift + len(mirror) - 1, Series(one * whole, polys.of_list(mirror), polys)


def _denominator(
    system: System, polys: Polynomials, nodes: Collection[int], inside: bool, source: Random
) -> Polynomial:
    """Some factors of the determinants of the components inside `nodes`, or outside them."""
    one, denominator = polys.of_list([1]), polys.of_list([1])
    for members in system.order:
        if (members[0] in nodes) == inside:
            places = {node: place for place, node in enumerate(members)}
            rows = [
                {places[t]: w for t, w in system.rows[n].items() if t in places} for n in members
            ]
            constants = {place: one * (source.getrandbits(32) + 1) for place in places.values()}
            part = System(rows, [system.totals[node] for node in members], polys)
            bottom = one * part.solve(constants)[1]
            denominator = polys.times(denominator, bottom // polys.gcd(denominator, bottom))
    return denominator


def _without(polynomial: Polynomial, other: Polynomial, polys: Polynomials) -> Polynomial:
    """The polynomial with every factor that it shares with `other` taken out."""
    while polys.degree(common := polys.gcd(polynomial, other)) > 0:
        polynomial = polynomial // common
    return polynomial
