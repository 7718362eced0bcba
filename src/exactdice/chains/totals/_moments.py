"""The moments of a chain's total reward, each from one linear solve."""

import math

from exactdice.arithmetic import Exact, Ratios, Weight, cleared, common_ring
from exactdice.chains._graph import Graph, RewardEdges
from exactdice.dice import Die
from exactdice.kernels.graphs import Row, System
from exactdice.models import Reward


def moments(graph: Graph, earning: RewardEdges, order: int) -> list[Exact]:
    """M(k) at the start, where M(k) is the k-th raw moment of the reward still to come.

    totals[i] M(k)[i] is the sum, over edges and over m from 0 to k, of
    weight C(k, m) E[reward^m] M(k - m)[target]. The terms with m = 0 are the same system for
    every k, and the others are its constants. M(0) is h, by which the answer is divided.
    """
    rewards = {id(reward): reward for edges in earning.values() for _, _, reward in edges}
    places = {key: place * order for place, key in enumerate(rewards)}
    powers = _powers(list(rewards.values()), order)
    ring = common_ring([graph.ring, powers.ring])
    _, tops, bottom = powers.lifted(ring)
    system = graph.system
    if graph.ring.symbols != ring.symbols:
        rows = [{t: ring.lift(w, graph.ring) for t, w in row.items()} for row in graph.rows]
        system = System(rows, [ring.lift(t, graph.ring) for t in graph.totals], ring, graph.order)
        earning = {
            n: [(t, ring.lift(w, graph.ring), r) for t, w, r in row] for n, row in earning.items()
        }
    # M(k) is solved[k] over scales[k], and each scale divides the next.
    h, scale = graph.h
    if graph.ring.symbols != ring.symbols:
        h = {node: ring.lift(weight, graph.ring) for node, weight in h.items()}
    solved: list[Row] = [h]
    scales: list[Weight] = [ring.lift(scale, graph.ring)]
    for k in range(1, order + 1):
        constants: Row = dict.fromkeys(earning, 0)
        for m in range(1, k + 1):
            factor, known = math.comb(k, m) * (scales[-1] // scales[k - m]), solved[k - m]
            for node, edges in earning.items():
                terms = [w * tops[places[id(r)] + m - 1] * known[t] for t, w, r in edges]
                constants[node] += factor * sum(terms)
        solution, scale = system.solve(constants, None if k < order else [0])
        solved.append(solution)
        scales.append(scales[-1] * bottom * scale)
    pairs = zip(solved, scales, strict=True)
    return [ring.value(values[0], scale // scales[0] * h[0]) for values, scale in pairs]


def _powers(rewards: list[Reward], order: int) -> Ratios:
    """E[reward^m] for each reward, and m from 1 to `order`, over one denominator."""
    values = [
        reward.moment(m) if isinstance(reward, Die) else reward**m
        for reward in rewards
        for m in range(1, order + 1)
    ]
    return cleared(values, what="a reward")
