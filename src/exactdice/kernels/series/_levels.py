"""The total reward of a chain with whole rewards: level by level, or as a generating function."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, TypeAlias

from exactdice.arithmetic import INTEGERS, Ring, Weight, polynomials
from exactdice.kernels.graphs import Row, System, stages, transposed
from exactdice.kernels.series._series import FAR_REMEDY, Head, Series
from exactdice.limits import require_memory, table_bytes

Edges: TypeAlias = Sequence[Sequence[tuple[int, int, Weight]]]
"""For each node, (target, reward, weight). Node 0 is the start, and the last node is the end."""

_POLYNOMIAL_BITS = 2**10  # What a polynomial of one short term takes.
_MANY_STAGES = 32
_COPIES = 4  # Of the result, on its way into a polynomial and out to the caller.
_REDUCING_BYTES = 256  # What `Series.reduced` will ask for each power of z.
_WHAT, _MOMENTS = "the distribution of this total", "Ask for its moments"


def reward_series(edges: Edges, totals: Sequence[Weight], ring: Ring) -> Series:
    """G[0], where totals[i] G[i] is the sum of weight z^reward G[target], and G[end] is 1.

    >>> from exactdice.arithmetic import INTEGERS
    >>> reward_series([[(0, 3, 1), (1, 0, 1)], []], [2, 1], INTEGERS)[:2]
    (1, (-1)*x^3 + 2)
    """
    parts = (
        Counter(_stages_of(edges, totals)) if ring is INTEGERS and edges[_MANY_STAGES:] else None
    )
    if parts is None or parts.total() < _MANY_STAGES:
        return _solved(edges, totals, ring)
    # The stages are independent, so G is the product of theirs, and like stages are a power.
    polys, found = polynomials(ring), [(_solved(*part, ring), n) for part, n in parts.items()]
    top = _product([polys.power(series.top, n) for series, n in found], polys)
    bottom = _product([polys.power(series.bottom, n) for series, n in found], polys)
    return Series(top, bottom, polys)


def _stages_of(edges: Edges, totals: Sequence[Weight]) -> Iterator[tuple[Edges, Sequence[Weight]]]:
    """Each as a chain of its own."""
    for nodes in stages([[target for target, _, _ in row] for row in edges], len(edges) - 1):
        places = {node: place for place, node in enumerate(nodes)}
        rows = (tuple((places.get(t, len(nodes)), r, w) for t, r, w in edges[x]) for x in nodes)
        yield (*rows, ()), (*map(totals.__getitem__, nodes), totals[-1])


def _product(factors: Sequence[Any], polys: Any) -> Any:
    if not (half := len(factors) // 2):
        return factors[0]
    return polys.times(_product(factors[:half], polys), _product(factors[half:], polys))


def _solved(edges: Edges, totals: Sequence[Weight], ring: Ring) -> Series:
    polys, rows = polynomials(ring), list[Row]()
    rewards = [reward for row in edges for _, reward, _ in row]
    size = 8 * sum(rewards) + _REDUCING_BYTES * max(rewards, default=0) * (not ring.symbols)
    require_memory(size, "this distribution", _MOMENTS)
    require_memory(table_bytes(len(rewards), _POLYNOMIAL_BITS), _WHAT, _MOMENTS)
    for row in edges:
        terms: dict[int, dict[int, Weight]] = {}
        for target, reward, weight in row:
            entry = terms.setdefault(target, {})
            entry[reward] = entry.get(reward, 0) + weight
        rows.append({target: polys.of(entry) for target, entry in terms.items()})
    one = polys.of_list([1])
    system = System(rows, [one * total for total in totals], polys)
    tops, bottom = system.solve({len(rows) - 1: one}, [0])
    return Series(one * tops[0], one * bottom, polys)


def by_levels(edges: Edges, totals: Sequence[Weight], ring: Ring, length: int) -> Head:
    """The chances of the totals below `length`, by moving the chance of each (total, node) forward.

    Edges with no reward stay on one level, so there the chances come from a linear system.

    >>> from exactdice.arithmetic import INTEGERS
    >>> by_levels([[(0, 3, 1), (1, 0, 1)], []], [2, 1], INTEGERS, 4)
    Head(top=x^3 + 2, total=4)
    """
    end, common = len(edges) - 1, ring.lcm(totals)
    free = _zero_reward_system(edges, totals, ring)
    if not free:  # Every weight is brought to the common total.
        require_memory(table_bytes(sum(map(len, edges)), ring.bits(common)), _WHAT, _MOMENTS)
    earning = [
        [(t, r, w if free else w * (common // total)) for t, r, w in row if r]
        for row, total in zip(edges, totals, strict=True)
    ]
    pending: dict[int, Row] = {0: {0: 1}}
    scale: Weight = 1
    ended, growth = {}, {}
    # Only a loop leads past this level, so the levels further on are as crowded as those before.
    looping = 2**10 + 2 * sum(max([0, *(r for _, r, _ in row if r < length)]) for row in earning)
    while pending:
        level = min(pending)
        mass, factor = pending.pop(level), common
        if free:  # The solution is each node's chance over its total, so the weights apply as is.
            mass, factor = free.solve(mass)
            ended[level] = mass[end]
        else:
            ended[level] = mass.get(end, 0) * factor
        scale, growth[level] = ring.times(scale, factor), factor
        entries = _COPIES * len(ended) + len(mass) + sum(map(len, pending.values()))
        bits = ring.bits(scale)
        if level > looping:
            entries += _COPIES * len(ended) * (length - level) // level
            bits = bits * length // level
        require_memory(table_bytes(entries, bits), "stepping this chain", FAR_REMEDY)
        if factor != 1:
            pending = {n: {t: w * factor for t, w in row.items()} for n, row in pending.items()}
        for node, chance in mass.items():
            for target, reward, weight in earning[node] if chance else ():
                if level + reward < length:
                    row = pending.setdefault(level + reward, {})
                    row[target] = row.get(target, 0) + chance * weight
    later: Weight = 1
    for level in reversed(ended):
        ended[level], later = ended[level] * later, later * growth[level]
    return Head(polynomials(ring).of(ended), scale)


def _zero_reward_system(edges: Edges, totals: Sequence[Weight], ring: Ring) -> System | None:
    rows: list[Row] = [{} for _ in edges]
    for row, leaving in zip(rows, edges, strict=True):
        for target, reward, weight in leaving:
            if not reward:
                row[target] = row.get(target, 0) + weight
    return System(transposed(rows), totals, ring) if any(rows) else None


def break_even(edges: Edges, totals: Sequence[Weight], ring: Ring) -> int:
    """The `length` at which `by_levels` costs about as much as `reward_series`.

    The unit is one product of small weights. This only chooses between two exact methods.
    """
    rows: list[Row] = [{target: 1 for target, _, _ in row} for row in edges]
    degree = sum(max((reward for _, reward, _ in row), default=0) for row in edges)
    height = sum(map(ring.bits, totals))
    budget = System(rows, totals, polynomials(ring)).work() * (20 + degree * height // 400)
    per_level, bits = sum(map(len, edges)), max(map(ring.bits, totals))
    # Stepping n levels costs per_level * n * (1 + n * bits / 2000).
    return min(budget // per_level, math.isqrt(2000 * budget // (per_level * bits)))
